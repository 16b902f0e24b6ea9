/*
 * The entries of the indexed sources for one kind of machine, found by name without
 * reading the rest. It never changes once it is built.
 */
#pragma once

#include "catalog/cache/cached.h"
#include "catalog/sources/sources.h"

/* Loads or builds the names, and sets the view's bindings. Other parts come on need. */
int pcat_index_open(struct pcat_view *view);

/*
 * Appends the part's entries that are loosely called name, or all of them for NULL. Those
 * of one name are in order of precedence.
 */
int pcat_index_read(struct pcat_view *view, enum pcat_index_part part,
		    struct pcat_arena *arena, const char *name,
		    struct pcat_entries *entries);

/* Appends the part's distinct names, which is far less work than reading its entries. */
int pcat_index_read_names(struct pcat_view *view, enum pcat_index_part part,
			  struct pcat_arena *arena, struct pcat_strings *names);

/*
 * Sets *count to how many of the machine's libpfm4 models have an event of that name,
 * without loading libpfm4. Sets it to -1 if asking libpfm4 is the cheaper way.
 */
int pcat_index_count_libpfm_models(struct pcat_view *view, struct pcat_arena *arena,
				   const char *event, int *count);

/*
 * Gives a key to data that follows from the whole index, if the index has one.
 * other_input stands for whatever else the data depends on, and may be NULL.
 */
int pcat_index_key_derived(struct pcat_view *view, const char *kind,
			   const char *other_input, struct pcat_cached *derived);
/* The same for data that follows from the kind of machine and its tables alone. */
int pcat_index_key_tables(struct pcat_view *view, const char *kind,
			  struct pcat_cached *part);
