#include "cli/text/folds.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

void fold_families(struct folds *folds, struct pmucat *cat)
{
	const struct pmucat_pmu *pmu;
	struct pmucat_pmus *pmus;

	/* With a machine, it can fail only for lack of memory. */
	pmus = must(pmucat_list_pmus(cat, NULL, &pmus) ? NULL : pmus);
	folds->families = new_object();
	folds->rows_by_key = new_object();
	folds->repeats = new_object();
	for (size_t i = 0; (pmu = pmucat_pmus_get(pmus, i)); i++) {
		if (strcmp(pmucat_pmu_get_kind(pmu), "gpu") &&
		    !*pmucat_pmu_get_problem(pmu))
			put_string(folds->families, pmucat_pmu_get_name(pmu),
				   pmucat_pmu_get_family(pmu));
	}
	pmucat_pmus_free(pmus);
}

/* An item that comes twice for one box, as in `encode a a`, belongs to a second row. */
static int64_t count_repeats(struct folds *folds, const char *pmu, const char *details)
{
	char *key = format_text("%s/%s", pmu, details);
	int64_t repeats = json_integer_value(json_object_get(folds->repeats, key));

	put_integer(folds->repeats, key, repeats + 1);
	free(key);
	return repeats;
}

/* The position of the item's row, which is the count of rows if it needs a new one. */
static size_t find_row(struct folds *folds, const char *pmu, const char *details)
{
	const char *family = text_at(folds->families, pmu);
	const json_t *known;
	char *key;

	if (!*family)
		return folds->count;
	key = format_text("%s/%" PRId64 "/%s", family, count_repeats(folds, pmu, details),
			  details);
	known = json_object_get(folds->rows_by_key, key);
	if (!known)
		put_integer(folds->rows_by_key, key, (int64_t)folds->count);
	free(key);
	return known ? (size_t)json_integer_value(known) : folds->count;
}

static void add_type(struct fold *row, int64_t type)
{
	size_t position = row->count++;

	row->types = must(reallocarray(row->types, row->count, sizeof(*row->types)));
	for (; position && row->types[position - 1] > type; position--)
		row->types[position] = row->types[position - 1];
	row->types[position] = type;
}

void fold_item(struct folds *folds, const void *item, const char *pmu, int64_t type,
	       const char *details)
{
	size_t position = find_row(folds, pmu, details);
	struct fold *row;

	if (position == folds->capacity) {
		folds->capacity = 2 * folds->capacity + 16;
		folds->rows =
			must(reallocarray(folds->rows, folds->capacity, sizeof(*row)));
	}
	row = &folds->rows[position];
	if (position == folds->count) {
		*row = (struct fold){ .first = item, .pmu = must(strdup(pmu)) };
		folds->count++;
	} else {
		free(row->pmu);
		row->pmu = must(strdup(text_at(folds->families, pmu)));
	}
	add_type(row, type);
}

/* A gap stays visible, since the types in it are other PMUs'. */
char *describe_types(const struct fold *row)
{
	const int64_t *types = row->types;
	char *text = NULL;

	if (types[0] < 0)
		return must(strdup(""));
	for (size_t first = 0, last = 0; first < row->count; first = ++last) {
		char *run;

		while (last + 1 < row->count && types[last + 1] <= types[last] + 1)
			last++;
		run = types[last] > types[first] ? format_text("%" PRId64 "..%" PRId64,
							       types[first], types[last])
						 : format_text("%" PRId64, types[first]);
		extend_list(&text, ",", run);
		free(run);
	}
	return text;
}

void release_folds(struct folds *folds)
{
	for (size_t i = 0; i < folds->count; i++) {
		free(folds->rows[i].pmu);
		free(folds->rows[i].types);
	}
	free(folds->rows);
	json_decref(folds->families);
	json_decref(folds->rows_by_key);
	json_decref(folds->repeats);
}
