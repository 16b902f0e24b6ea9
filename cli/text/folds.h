/* Rows that differ only in which box of a family they are for, folded into one. */
#pragma once

#include "cli/records/json.h"
#include "pmucat.h"

struct fold {
	const void *first; /* the item that the row is made from */
	char *pmu;	   /* the box's name, or the family's once there are two */
	size_t count;
	int64_t *types; /* of its items, from the lowest */
};

/* All zeroes has no rows, and folds nothing until fold_families() is called. */
struct folds {
	struct fold *rows;
	size_t count;
	size_t capacity;
	json_t *families; /* by the names of PMUs */
	json_t *rows_by_key;
	json_t *repeats;
};

/* Learns which PMUs can fold: all of the machine's but GPUs and unusable ones. */
void fold_families(struct folds *folds, struct pmucat *cat);
/*
 * Adds an item to the row of its family's items with the same details, or starts a row.
 * type is negative if there is none.
 */
void fold_item(struct folds *folds, const void *item, const char *pmu, int64_t type,
	       const char *details);
/* "4", "20..27", "20..21,30" or ""; free() it. */
char *describe_types(const struct fold *row);
void release_folds(struct folds *folds);

#define UNFOLD_OPTION                                                     \
	{                                                                 \
		"unfold", 0, NULL, "show each box of a family on its own" \
	}
