#include "cli/text/folds.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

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
		*row = (struct fold){ item, must(strdup(pmu)), 1, type, type };
		folds->count++;
		return;
	}
	free(row->pmu);
	row->pmu = must(strdup(text_at(folds->families, pmu)));
	row->count++;
	row->lowest_type = MIN(row->lowest_type, type);
	row->highest_type = MAX(row->highest_type, type);
}

char *describe_types(const struct fold *row)
{
	if (row->highest_type > row->lowest_type)
		return format_text("%" PRId64 "..%" PRId64, row->lowest_type,
				   row->highest_type);
	return row->lowest_type < 0 ? must(strdup(""))
				    : format_text("%" PRId64, row->lowest_type);
}

void release_folds(struct folds *folds)
{
	for (size_t i = 0; i < folds->count; i++)
		free(folds->rows[i].pmu);
	free(folds->rows);
	json_decref(folds->families);
	json_decref(folds->rows_by_key);
	json_decref(folds->repeats);
}
