/*
 * A file of counts, for all the metrics of a hybrid machine and
 * of one with root complexes.
 */
#include <math.h>

#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const char *const machines[] = { "adl-hybrid", "vera-2s" };
	static struct pmucat_metrics *metrics[PCAT_COUNT(machines)];
	static struct pmucat *cats[PCAT_COUNT(machines)];
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	const char *path = pcat_format(&arena, "%s/input", write_bundle(data, size));

	for (size_t i = 0; i < PCAT_COUNT(machines); i++) {
		struct pmucat_values *values = NULL;
		int err;

		if (!cats[i]) {
			require(!open_alone(
				(struct pmucat_options){ .machine = machines[i] },
				&cats[i]));
			require(!pmucat_list_metrics(cats[i], NULL, NULL, &metrics[i]));
		}
		err = pmucat_evaluate_file(cats[i], metrics[i], path, &values);
		require_reason(err, pmucat_get_error(cats[i]));
		for (size_t at = 0; !err && at < pmucat_values_get_count(values); at++) {
			const struct pmucat_value *value = pmucat_values_get(values, at);

			require(!isfinite(pmucat_value_get_number(value)) ==
				(*pmucat_value_get_reason(value) != '\0'));
		}
		pmucat_values_free(values);
	}
	return 0;
}
