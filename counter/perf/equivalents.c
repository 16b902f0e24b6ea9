/* Older Arm kernels refuse a generic event that names its PMU in the upper bits. */
#include "catalog/hardware/generic_events.h"
#include "counter/opener.h"

int pcat_use_own_event(struct pmucat *cat, const struct pcat_pmu *pmu,
		       struct perf_event_attr *attr)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	const char *name = pcat_arm_event_for(pmu, attr->type, attr->config);
	const struct pmucat_config *config;
	struct pmucat_configs *configs;
	const char *spec;
	int err;

	if (!name || !(attr->config >> PCAT_PMU_TYPE_SHIFT))
		return -ENOENT;
	spec = pcat_format(&arena, "%s/%s/", pmu->name, name);
	err = spec ? pmucat_encode(cat, spec, NULL, &configs) : -ENOMEM;
	if (err)
		return err == -ENOMEM ? err : -ENOENT;
	config = pmucat_configs_get(configs, 0);
	attr->type = pmucat_config_get_type(config);
	attr->config = pmucat_config_get_word(config, 0);
	attr->config1 |= pmucat_config_get_word(config, 1);
	attr->config2 = pmucat_config_get_word(config, 2);
	pmucat_configs_free(configs);
	return 0;
}
