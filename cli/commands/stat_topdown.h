/* stat --topdown: which metrics make the tree, and its drawing. */
#pragma once

#include "cli/commands/stat_report.h"

/*
 * Appends the names of the tree's metrics down to report->topdown_level, and sets
 * report->topdown_source. Returns a status, after any message.
 */
int choose_topdown_metrics(struct pmucat *cat, const char *const *constants,
			   struct report *report, json_t *names);

bool is_in_topdown_tree(const struct report *report, const struct pmucat_value *value);
/* One tree for each place and kind of core. */
void print_topdown_trees(const struct report *report, const struct round *round);
