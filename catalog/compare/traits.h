/* What a comparison looks at: the traits of a machine, and those of one of its PMUs. */
#pragma once

#include "catalog/handle/view.h"
#include "catalog/sources/entry.h"

/* In the order in which differences are shown. */
enum pcat_trait_subject {
	PCAT_SUBJECT_MACHINE,
	PCAT_SUBJECT_PMU,
	PCAT_SUBJECT_PROPERTY,
	PCAT_SUBJECT_FORMAT,
	PCAT_SUBJECT_CAP,
	PCAT_SUBJECT_EVENT,
};

struct pcat_trait {
	enum pcat_trait_subject subject;
	const char *name;
	const char *text;
	const char *meaning; /* equal for two texts that only differ in spelling */
};

/* Sorted by pcat_compare_traits(). */
struct pcat_traits {
	struct pcat_trait *items;
	size_t count;
	size_t capacity;
};

int pcat_compare_traits(const void *left, const void *right);

int pcat_machine_traits(struct pcat_arena *arena, const struct pcat_view *view,
			struct pcat_traits *traits);
/* entries is the view's merge, sorted. The traits borrow from it. */
int pcat_pmu_traits(struct pcat_arena *arena, const struct pcat_view *view,
		    const struct pcat_entries *entries, const struct pcat_pmu *pmu,
		    struct pcat_traits *traits);
