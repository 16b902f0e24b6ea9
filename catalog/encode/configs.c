#include "catalog/encode/configs.h"

#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>

#include "catalog/handle/handle.h"
#include "sysfs/mali/gpu.h"

/* Where the kernel's ABI has each word, which our own headers may be too old to tell. */
static const size_t word_offsets[PCAT_WORD_COUNT] = { 8, 56, 64, 128, 136 };

struct pmucat_configs *pcat_configs_new(void)
{
	struct pmucat_configs *configs = calloc(1, sizeof(*configs));

	if (configs)
		atomic_init(&configs->references, 1);
	return configs;
}

struct pmucat_configs *pcat_configs_share(const struct pmucat_configs *configs)
{
	struct pmucat_configs *shared = (struct pmucat_configs *)configs;

	atomic_fetch_add(&shared->references, 1);
	return shared;
}

void pmucat_configs_free(struct pmucat_configs *configs)
{
	while (configs && atomic_fetch_sub(&configs->references, 1) == 1) {
		struct pmucat_configs *parent = configs->parent;

		pcat_arena_release(&configs->arena);
		free(configs);
		configs = parent;
	}
}

void pcat_configs_release(struct pmucat_configs **configs)
{
	pmucat_configs_free(*configs);
	*configs = NULL;
}

static void drop_reference(void *configs)
{
	pmucat_configs_free(configs);
}

int pcat_configs_give(struct pmucat_configs *configs, struct pcat_arena *arena)
{
	return pcat_arena_own(arena, drop_reference, configs);
}

int pcat_configs_add(struct pmucat_configs *configs, const struct pmucat_config *config)
{
	struct pcat_arena *arena = &configs->arena;

	if (!pcat_set_has(&configs->pmu_positions, config->pmu_position) &&
	    (pcat_set_add(arena, &configs->pmu_positions, config->pmu_position) ||
	     pcat_append(arena, &configs->pmus, config->pmu)))
		return -ENOMEM;
	if (pcat_set_add_all(arena, &configs->cpus, &config->cpus))
		return -ENOMEM;
	return pcat_append(arena, &configs->list, *config);
}

size_t pmucat_configs_get_count(const struct pmucat_configs *configs)
{
	return configs->list.count;
}

const struct pmucat_config *pmucat_configs_get(const struct pmucat_configs *configs,
					       size_t position)
{
	return position < configs->list.count ? &configs->list.items[position] : NULL;
}

const char *pmucat_configs_get_warning(const struct pmucat_configs *configs,
				       size_t position)
{
	return pcat_strings_get(&configs->warnings, position);
}

int pmucat_configs_next_cpu(const struct pmucat_configs *configs, int after)
{
	return pcat_set_next(&configs->cpus, after);
}

const char *pmucat_configs_get_pmu(const struct pmucat_configs *configs, size_t position)
{
	return pcat_strings_get(&configs->pmus, position);
}

/* By PMU if one is given, else by CPU. */
static int select_configs(const struct pmucat_configs *configs, const char *pmu, int cpu,
			  struct pmucat_configs **selected)
{
	PCAT_SCOPED_CONFIGS struct pmucat_configs *part = pcat_configs_new();

	if (!part)
		return -ENOMEM;
	part->parent = pcat_configs_share(configs);
	part->warnings = configs->warnings;
	pcat_for_each(config, &configs->list) {
		bool wanted = pmu ? !strcmp(config->pmu, pmu)
				  : pcat_set_has(&config->cpus, cpu);

		if (wanted && pcat_configs_add(part, config))
			return -ENOMEM;
	}
	*selected = pcat_configs_share(part);
	return 0;
}

int pmucat_configs_for_cpu(const struct pmucat_configs *configs, int cpu,
			   struct pmucat_configs **selected)
{
	return select_configs(configs, NULL, cpu, selected);
}

int pmucat_configs_for_pmu(const struct pmucat_configs *configs, const char *pmu,
			   struct pmucat_configs **selected)
{
	return select_configs(configs, pmu, -1, selected);
}

static void fill_flags(const struct pcat_settings *settings, struct perf_event_attr *attr)
{
	const struct pcat_modifiers *modifiers = &settings->modifiers;

	attr->exclude_user = modifiers->levels && !(modifiers->levels & PCAT_USER);
	attr->exclude_kernel = modifiers->levels && !(modifiers->levels & PCAT_KERNEL);
	attr->exclude_hv = modifiers->levels && !(modifiers->levels & PCAT_HYPERVISOR);
	attr->exclude_host = modifiers->guest && !modifiers->host;
	attr->exclude_guest = modifiers->host && !modifiers->guest;
	attr->exclude_idle = modifiers->exclude_idle;
	attr->pinned = modifiers->pinned;
	attr->exclusive = modifiers->exclusive;
	attr->precise_ip = modifiers->precise;
	attr->freq = settings->is_frequency;
}

int pcat_need_perf_event(struct pcat_diag *diag, const struct pmucat_config *config)
{
	if (config->pmu_kind == PCAT_PMU_TOOL)
		return pcat_refuse(
			diag, PCAT_UNAVAILABLE,
			"%s is a time that pmucat takes itself, so it has no perf_event_attr; count it with `pmucat stat` or pmucat_counters_open()",
			config->spec);
	if (config->pmu_kind != PCAT_PMU_GPU)
		return 0;
	return pcat_refuse(
		diag, PCAT_UNAVAILABLE,
		"%s counts on the GPU %s, so it has no perf_event_attr; count it with `pmucat stat` or pmucat_counters_open()",
		config->spec, config->pmu);
}

static int check_size(struct pcat_diag *diag, const struct pmucat_config *config,
		      size_t size)
{
	if (size < PERF_ATTR_SIZE_VER0 || size > UINT32_MAX)
		return pcat_fail(diag, -EINVAL,
				 "%zu is not the size of a perf_event_attr", size);
	for (int word = 0; word < PCAT_WORD_COUNT; word++) {
		size_t needed = word_offsets[word] + sizeof(uint64_t);

		if (config->settings.words[word] && size < needed)
			return pcat_fail(
				diag, -E2BIG,
				"%s sets %s, which needs a perf_event_attr of %zu bytes, not %zu; build with newer kernel headers",
				config->spec, pcat_word_names[word], needed, size);
	}
	return 0;
}

int pmucat_fill_attr(struct pmucat *cat, const struct pmucat_config *config,
		     struct perf_event_attr *attr, size_t size)
{
	const struct pcat_settings *settings = &config->settings;
	struct pcat_diag unused = { 0 };
	struct perf_event_attr start = {
		.type = settings->type,
		.size = (uint32_t)size,
		.sample_period = settings->period,
		.bp_type = settings->breakpoint_type,
	};
	struct pcat_diag *diag = cat ? &cat->diag : &unused;
	int err = pcat_need_perf_event(diag, config);

	if (!err)
		err = check_size(diag, config, size);
	if (err) {
		pcat_diag_clear(&unused);
		return err;
	}
	fill_flags(settings, &start);
	memset(attr, 0, size);
	memcpy(attr, &start, PERF_ATTR_SIZE_VER0);
	for (int word = 0; word < PCAT_WORD_COUNT; word++) {
		if (settings->words[word])
			memcpy((char *)attr + word_offsets[word], &settings->words[word],
			       sizeof(uint64_t));
	}
	return 0;
}

int pmucat_config_next_cpu(const struct pmucat_config *config, int after)
{
	return pcat_set_next(&config->cpus, after);
}

const char *pmucat_config_get_cpus(const struct pmucat_config *config)
{
	return config->cpus_text;
}

const char *pmucat_config_get_domain(const struct pmucat_config *config)
{
	return pcat_level_names[config->domain];
}

const char *pmucat_config_get_pmu(const struct pmucat_config *config)
{
	return config->pmu;
}

uint32_t pmucat_config_get_type(const struct pmucat_config *config)
{
	return config->settings.type;
}

uint64_t pmucat_config_get_word(const struct pmucat_config *config, size_t word)
{
	return word < PCAT_WORD_COUNT ? config->settings.words[word] : 0;
}

const struct pmucat_event *pmucat_config_get_event(const struct pmucat_config *config)
{
	return config->event;
}

const char *pmucat_config_get_spec(const struct pmucat_config *config)
{
	return config->spec;
}

size_t pmucat_config_get_spec_position(const struct pmucat_config *config)
{
	return config->spec_position;
}

const char *pmucat_config_get_label(const struct pmucat_config *config)
{
	return config->settings.label ? config->settings.label : "";
}

unsigned int pmucat_config_get_group(const struct pmucat_config *config)
{
	return config->group;
}

const char *pmucat_config_get_gpu_block(const struct pmucat_config *config)
{
	if (config->pmu_kind != PCAT_PMU_GPU)
		return NULL;
	return pcat_gpu_block_names[pcat_gpu_counter_of(config->settings.words[0]).block];
}

unsigned int pmucat_config_get_gpu_index(const struct pmucat_config *config)
{
	if (config->pmu_kind != PCAT_PMU_GPU)
		return 0;
	return pcat_gpu_counter_of(config->settings.words[0]).index;
}

unsigned int pmucat_config_get_gpu_count(const struct pmucat_config *config)
{
	if (config->pmu_kind != PCAT_PMU_GPU)
		return 0;
	return pcat_gpu_counter_of(config->settings.words[0]).count;
}
