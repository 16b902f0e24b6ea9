/* A formula on each line. Line n is the metric mN, so formulas can name each other. */
#include <math.h>
#include <string.h>

#include "base/buffer.h"
#include "tests/fuzz/harness.h"

#define MOST_LINES 8

static void evaluate(struct pmucat *cat, struct pcat_arena *arena,
		     const struct pmucat_metrics *metrics)
{
	struct pmucat_sample sample = { .size = sizeof(sample), .seconds = 1 };
	struct pmucat_values *values;
	double *counts;

	while (pmucat_metrics_get_event(metrics, sample.count))
		sample.count++;
	sample.counts = counts = pcat_alloc(arena, sample.count, sizeof(double));
	require(counts);
	for (size_t i = 0; i < sample.count; i++)
		counts[i] = i % 4 == 3 ? NAN : (double)i;
	require(!pmucat_evaluate(cat, metrics, &sample, &values));
	for (size_t i = 0; i < pmucat_values_get_count(values); i++) {
		const struct pmucat_value *value = pmucat_values_get(values, i);

		require(!isfinite(pmucat_value_get_number(value)) ==
			(*pmucat_value_get_reason(value) != '\0'));
	}
	pmucat_values_free(values);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	PCAT_SCOPED_BUFFER struct pcat_buffer yaml = { 0 };
	const struct pmucat_filter filter = { .size = sizeof(filter),
					      .pattern = "m[0-9]",
					      .flags = PMUCAT_LIST_ALL };
	char *rest = input_text(&arena, data, size);
	struct pmucat_metrics *metrics = NULL;
	const char *files[2] = { NULL };
	struct pmucat *cat;

	pcat_buffer_add(&yaml, "metrics:\n");
	for (int line = 0; rest && line < MOST_LINES; line++)
		pcat_buffer_printf(&yaml, "  m%d: '%s'\n", line, strsep(&rest, "\n"));
	files[0] = pcat_format(&arena, "%s/input",
			       write_bundle((const uint8_t *)yaml.bytes, yaml.length));
	if (!open_alone(
		    (struct pmucat_options){ .machine = "rk3588", .alias_files = files },
		    &cat)) {
		require(!pmucat_list_metrics(cat, &filter, NULL, &metrics));
		evaluate(cat, &arena, metrics);
	}
	pmucat_metrics_free(metrics);
	pmucat_close(cat);
	return 0;
}
