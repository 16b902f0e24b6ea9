/* Events as callers see them, and lists of them. */
#pragma once

#include "catalog/sources/entry.h"
#include "pmucat.h"

struct pmucat_event {
	struct pcat_entry entry; /* its pmus are those of this record; NULL in a config */
	const char *pmu;
	const char *spec;
	bool is_on_core;
	const char *problem; /* these may be NULL */
	const char *group;
	const char *group_terms;
	const char *group_description;
};

struct pcat_event_list {
	struct pmucat_event *items;
	size_t count;
	size_t capacity;
};

struct pmucat_events {
	struct pcat_arena arena;
	struct pcat_event_list list;
	struct pcat_strings hints;
};

/* Makes the event outlive its view, by copies in the arena. It loses its set of PMUs. */
int pcat_event_adopt(struct pcat_arena *arena, struct pmucat_event *event);
