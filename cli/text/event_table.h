/* Lists of events as text. */
#pragma once

#include "pmucat.h"

void print_events(const struct pmucat_events *events);
void print_first_events(const struct pmucat_events *events, size_t count);
/* For a list that was made with PMUCAT_LIST_GROUPED. */
void print_event_groups(const struct pmucat_events *events);
