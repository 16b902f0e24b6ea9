/*
 * A private copy of libpfm4, loaded on first need. Its state is process-wide and is set
 * from the environment, so it gets a link-map namespace and an environment of its own:
 * the program's own libpfm4, if it has one, is not touched. Its strings last forever.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

#define PCAT_LIBPFM_MOST_CODES 8

struct pcat_libpfm_model {
	const char *name;
	int first_event;
	int event_count;
};

struct pcat_libpfm_models {
	struct pcat_libpfm_model *items;
	size_t count;
	size_t capacity;
};

/* An event, or one of its umasks. */
struct pcat_libpfm_item {
	const char *name;
	const char *description;
	int id;
	bool is_precise;
};

struct pcat_libpfm_items {
	struct pcat_libpfm_item *items;
	size_t count;
	size_t capacity;
};

enum pcat_libpfm_verdict {
	PCAT_LIBPFM_ENCODED,
	PCAT_LIBPFM_NEEDS_UMASK,
	PCAT_LIBPFM_UNKNOWN_PART,
	PCAT_LIBPFM_BAD_VALUE,
	PCAT_LIBPFM_BAD_COMBINATION,
};

struct pcat_libpfm_encoding {
	enum pcat_libpfm_verdict verdict;
	const char *reason; /* libpfm4's own words */
	uint64_t codes[PCAT_LIBPFM_MOST_CODES];
};

/* Gives none if libpfm4 is not installed. The others need a model or event from here. */
int pcat_libpfm_list_models(struct pcat_arena *arena, struct pcat_libpfm_models *models);
int pcat_libpfm_list_events(struct pcat_arena *arena,
			    const struct pcat_libpfm_model *model,
			    struct pcat_libpfm_items *events);
int pcat_libpfm_list_umasks(struct pcat_arena *arena,
			    const struct pcat_libpfm_item *event,
			    struct pcat_libpfm_items *umasks);
/* The name must start with "model::". */
int pcat_libpfm_encode(const char *name, struct pcat_libpfm_encoding *encoding);

/* Tells the libpfm4 that the last listing of models found, or its absence, from others.
 */
const char *pcat_libpfm_stamp(struct pcat_arena *arena);
/* Whether loading libpfm4 now would give the same. It does not load it. */
bool pcat_libpfm_stamp_is_current(const char *stamp);
