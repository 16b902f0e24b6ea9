/* The answer to a spec. It owns all that it points to, and does not change once given. */
#pragma once

#include <linux/perf_event.h>
#include <stdatomic.h>

#include "catalog/encode/draft.h"
#include "catalog/encode/events.h"

/* Has room for config4, however old the kernel's headers are. */
union pcat_whole_attr {
	struct perf_event_attr attr;
	char bytes[144];
};

struct pmucat_config {
	const char *pmu;
	int pmu_position; /* in the machine that it was made for */
	enum pcat_pmu_kind pmu_kind;
	struct pcat_settings settings;
	bool is_generic;    /* of type 0 or 3 */
	bool has_own_terms; /* the spec changed the definition's words */
	bool is_narrowed;   /* its CPUs are not its PMU's */
	/* Why the kernel will refuse to open it, as a whole sentence; or NULL. */
	const char *driver_refusal;
	struct pcat_set cpus;
	const char *cpus_text;
	enum pcat_level domain;
	const struct pmucat_event *event;
	const char *spec;
	size_t spec_position;
	unsigned int group;
	const char *group_name; /* may be NULL */
};

/* An event of the specs that is known, but that the machine lacks. */
struct pcat_absent_event {
	const char *spec;
	const char *reason;
	bool lacks_core_pmu;
};

struct pmucat_configs {
	atomic_size_t references;
	struct pcat_arena arena;
	PCAT_VECTOR(struct pmucat_config) list;
	/* They have the spec positions that list skips. */
	PCAT_VECTOR(struct pcat_absent_event) absent;
	struct pcat_strings warnings;
	struct pcat_strings pmus;
	struct pcat_set pmu_positions;
	struct pcat_set cpus;
	struct pmucat_configs *parent; /* whose strings a selection borrows */
};

struct pcat_view;

/* pmucat_encode() on any view. */
int pcat_encode_spec(struct pcat_view *view, const char *spec,
		     struct pmucat_configs **configs);

struct pcat_encode_options {
	bool skips_unavailable; /* such an event is listed as absent, not refused */
	bool is_for_counting;	/* so what only sampling uses is left out */
	/*
	 * How many of the specs the user wrote. The rest are for metrics, which on a
	 * hybrid are each for one kind of core, so missing the others draws no warning.
	 */
	size_t user_specs;
};

/* pmucat_encode_all() with those options. */
int pcat_encode_with(struct pmucat *cat, const char *const *specs,
		     const struct pmucat_placement *placement,
		     struct pcat_encode_options options, struct pmucat_configs **configs);

struct pmucat_configs *pcat_configs_new(void);
/* Returns the list, with one more reference to free. */
struct pmucat_configs *pcat_configs_share(const struct pmucat_configs *configs);
/* The arena takes over one reference. If that fails, the reference is freed. */
int pcat_configs_give(struct pmucat_configs *configs, struct pcat_arena *arena);
/* Appends a config whose strings and sets the list owns already. */
int pcat_configs_add(struct pmucat_configs *configs, const struct pmucat_config *config);

/* Refuses a config that is on a GPU, or is a tool event. */
int pcat_need_perf_event(struct pcat_diag *diag, const struct pmucat_config *config);

#define PCAT_SCOPED_CONFIGS PCAT_CLEANUP(pcat_configs_release)
void pcat_configs_release(struct pmucat_configs **configs);
