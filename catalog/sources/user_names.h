/* The user's aliases and events, from files or from code. */
#pragma once

#include "catalog/sources/request.h"

struct pcat_user_name {
	/* An event's target is a word that selects PMUs, or "" for the core PMUs. */
	struct pcat_definition definition;
	struct pcat_entry entry; /* give it the source, and "FILE:LINE" as the origin */
	struct pcat_strings targets; /* an alias's specs */
	const char *cpu;	     /* may be NULL */

	/* For user_names.c. */
	const char *key;
	size_t last_walk;
};

/* Checks the name against the view's others, and gives a copy that the view owns. */
int pcat_check_user_name(struct pcat_view *view, const struct pcat_user_name *name,
			 struct pcat_user_name **checked);
/* Adds the name that was checked last. */
int pcat_add_user_name(struct pcat_view *view, struct pcat_user_name *name);

pcat_source_reader pcat_read_user_names;
