/*
 * A private copy of libpfm4, loaded on first need. Its state is process-wide and is set
 * from the environment, so it gets a link-map namespace and an environment of its own:
 * the program's own libpfm4, if it has one, is not touched. Its strings last forever.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/diag.h"
#include "base/watch.h"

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

/* An event, or one of its umasks or modifiers. */
struct pcat_libpfm_item {
	const char *name;
	const char *description;
	int id;
	bool is_precise;
	const char *equivalent; /* what it is another name for, or NULL */
};

struct pcat_libpfm_items {
	struct pcat_libpfm_item *items;
	size_t count;
	size_t capacity;
};

struct pcat_libpfm_attributes {
	struct pcat_libpfm_items umasks;
	/* Those that set the PMU's bits, such as c; not perf's, such as period. */
	struct pcat_libpfm_items modifiers;
	/* The event's own description, or NULL where it is just one umask's. */
	const char *shared_description;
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

struct pcat_libpfm;

/*
 * Gives the libpfm4 that is installed now, loading it unless that was done. If there is
 * none that works, sets *library to NULL and *problem to the reason.
 */
int pcat_libpfm_load(struct pcat_diag *diag, struct pcat_arena *arena,
		     const struct pcat_libpfm **library, const char **problem);
/* Watches each place in which the loader would look for it. */
int pcat_libpfm_watch_search(struct pcat_arena *arena, struct pcat_watch *watch);
const char *pcat_libpfm_path(const struct pcat_libpfm *library);
/* A word for that build: "" for a NULL library, and NULL if its file was in flux. */
int pcat_libpfm_identity(const struct pcat_libpfm *library, struct pcat_arena *arena,
			 const char **identity);

/* Models and events belong to the library that gave them. */
int pcat_libpfm_list_models(const struct pcat_libpfm *library, struct pcat_arena *arena,
			    struct pcat_libpfm_models *models);
int pcat_libpfm_list_events(const struct pcat_libpfm *library, struct pcat_arena *arena,
			    const struct pcat_libpfm_model *model,
			    struct pcat_libpfm_items *events);
int pcat_libpfm_list_attributes(const struct pcat_libpfm *library,
				struct pcat_arena *arena,
				const struct pcat_libpfm_item *event,
				struct pcat_libpfm_attributes *attributes);
/* The name must start with "model::". */
int pcat_libpfm_encode(const struct pcat_libpfm *library, const char *name,
		       struct pcat_libpfm_encoding *encoding);
