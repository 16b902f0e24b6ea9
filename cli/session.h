/* Opening the library as the global options say. */
#pragma once

#include "cli/arguments.h"

#define SCOPED_HANDLE __attribute__((cleanup(close_handle)))

/* Returns a status, after printing any warnings or the failure. */
int open_handle(const struct invocation *call, uint64_t flags, struct pmucat **cat);
void close_handle(struct pmucat **cat);
/* The value of --sysroot or --machine, or NULL. */
const char *chosen_machine(const struct invocation *call);
/* For commands that show type numbers: says so if those are made up. */
void note_modelled_types(const struct invocation *call, const struct pmucat *cat);

/*
 * Prints the handle's error. Returns STATUS_NO if it refused a spec, else STATUS_TROUBLE.
 */
int report_failure(const struct pmucat *cat);

/* From the options "cpus" and "scope". */
struct pmucat_placement placement_of(const struct invocation *call);
#define PLACEMENT_OPTIONS                                                                \
	{ "cpus", 'C', "LIST", "keep what counts for these CPUs, such as 0-3,8" },       \
	{                                                                                \
		"scope", 0, "SCOPE", "keep what lies in host, socket:N, die:N or node:N" \
	}

/* The arguments, then the lines of each file of the option "file". */
struct spec_list {
	const char **specs; /* ends in NULL */
	size_t count;
	char ***files;
};

int gather_specs(const struct invocation *call, char *const *arguments,
		 struct spec_list *list);
void release_specs(struct spec_list *list);
