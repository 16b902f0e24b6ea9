/* The records that --json promises. Each function returns a new reference. */
#pragma once

#include <linux/perf_event.h>

#include "cli/records/json.h"
#include "pmucat.h"

#define CONFIG_WORDS 5

extern const char *const word_names[CONFIG_WORDS];

json_t *machine_record(const struct pmucat_machine *machine);
json_t *pmu_record(const struct pmucat *cat, const struct pmucat_pmu *pmu);
json_t *event_record(const struct pmucat_event *event);
/* For the group that starts at that position of a grouped list. */
json_t *event_group_record(const struct pmucat_events *events, size_t start);
size_t end_of_event_group(const struct pmucat_events *events, size_t start);

json_t *config_record(const struct pmucat_config *config);
/* A spec with its opens and warnings. */
json_t *encoding_record(const char *spec, const struct pmucat_configs *configs);
/* A spec with the reason that the handle has just refused it. */
json_t *refusal_record(const struct pmucat *cat, const char *spec);

/* A way to write configs as text. Its name is also the key of that text in a record. */
struct text_format {
	const char *name;
	int (*write)(struct pmucat *cat, const struct pmucat_configs *configs,
		     char **text);
};

/* NULL for a name that is unknown or NULL. */
const struct text_format *find_format(const char *name);
/* Sets *record to the spec's encoding, or on failure its refusal. format may be NULL. */
int encode_to_record(struct pmucat *cat, const char *spec,
		     const struct pmucat_placement *placement,
		     const struct text_format *format, json_t **record);
