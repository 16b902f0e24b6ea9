/* The user's aliases and events, from files or from code. */
#pragma once

#include "base/diag.h"
#include "catalog/sources/entry.h"

struct pmucat;
struct pcat_view;

struct pcat_user_name {
	/* An event's target is a word that selects PMUs, or "" for the core PMUs. */
	struct pcat_definition definition;
	/* Its source, and "FILE:LINE" as its origin; an event's PMUs, once it is in a
	 * view. */
	struct pcat_entry entry;
	struct pcat_strings targets; /* an alias's specs */
	const char *cpu;	     /* may be NULL */
};

struct pcat_user_names {
	struct pcat_user_name *items;
	size_t count;
	size_t capacity;
};

static inline struct pcat_entry pcat_user_entry(const struct pcat_user_name *name)
{
	struct pcat_entry entry = name->entry;

	entry.definition = &name->definition;
	return entry;
}

/* Checks the name against the view's others, and adds it. Its strings are borrowed. */
int pcat_add_user_name(struct pcat_view *view, const struct pcat_user_name *name);
