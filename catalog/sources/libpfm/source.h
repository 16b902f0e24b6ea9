/* libpfm4's models for one machine, on that machine's PMUs. */
#pragma once

#include "catalog/sources/libpfm/library.h"
#include "catalog/sources/request.h"

/* One model: a core's, or one uncore box's. */
struct pcat_libpfm_unit {
	struct pcat_libpfm_model model;
	const char *stem;   /* its name without the box's number */
	const char *family; /* the kernel's name for its PMUs; "" for a core */
	uint64_t control_bits;
	struct pcat_set pmus; /* what "model::" names */
	struct pcat_set
		family_pmus; /* what a name without it does; only in a family's first */
	bool is_first;	     /* of its family */
	struct pcat_libpfm_items events; /* empty until they are needed */
};

struct pcat_libpfm_source {
	struct pcat_arena *arena;
	const struct pcat_machine *machine;
	PCAT_VECTOR(struct pcat_libpfm_unit) units; /* cores first */
	const struct pcat_libpfm
		*library;	    /* NULL if it is not needed, or has a problem */
	const char *problem;	    /* why it cannot be loaded, or NULL */
	const char *identity;	    /* see pcat_libpfm_identity() */
	struct pcat_map attributes; /* of the events that were asked for */
};

/* It loads libpfm4 only for a CPU that some build of it has tables for. */
int pcat_libpfm_source_new(struct pcat_diag *diag, struct pcat_arena *arena,
			   const struct pcat_machine *machine,
			   struct pcat_libpfm_source **source);
int pcat_view_libpfm(struct pcat_view *view, struct pcat_libpfm_source **source);

/* Sets *event to NULL if the unit has none of that name. */
int pcat_libpfm_find_event(struct pcat_libpfm_source *source,
			   struct pcat_libpfm_unit *unit, const char *name,
			   const struct pcat_libpfm_item **event);
int pcat_libpfm_find_attributes(struct pcat_libpfm_source *source,
				const struct pcat_libpfm_item *event,
				struct pcat_libpfm_attributes *attributes);
/* The PMUs of a first unit's family whose own model has the event too. */
int pcat_libpfm_event_pmus(struct pcat_libpfm_source *source, struct pcat_arena *arena,
			   const struct pcat_libpfm_unit *unit, const char *event,
			   const struct pcat_set **pmus);

/* libpfm4's codes as the words of a perf_event_attr. */
void pcat_libpfm_words(const struct pcat_libpfm_unit *unit,
		       const struct pcat_libpfm_encoding *encoding, uint64_t *words);
/* Sets the terms for those words on the first of the PMUs, and any problem with them. */
int pcat_libpfm_set_terms(struct pcat_arena *arena, const struct pcat_machine *machine,
			  const struct pcat_set *pmus, const uint64_t *words,
			  struct pcat_definition *definition);
/* All but the terms and the long description. umask may be NULL. */
int pcat_libpfm_define(struct pcat_arena *arena, const struct pcat_libpfm_unit *unit,
		       const struct pcat_libpfm_item *event,
		       const struct pcat_libpfm_item *umask,
		       struct pcat_definition **definition);

/* Appends each event that has no umasks, and each event with each of its umasks. */
int pcat_libpfm_list(struct pcat_libpfm_source *source, struct pcat_arena *arena,
		     struct pcat_entries *entries);

/*
 * Appends the events of each family's first model, without their umasks; and each of
 * their modifiers once, with a colon in front, so that the index can tell one from a
 * slip.
 */
int pcat_libpfm_list_event_names(struct pcat_libpfm_source *source,
				 struct pcat_arena *arena, struct pcat_strings *names);

pcat_source_reader pcat_read_libpfm;
