/*
 * Folds names such as L2_RQSTS.MISS by the part before the first dot, and by event code.
 */
#pragma once

#include "catalog/encode/events.h"

/* Gives each event its group, and sorts a group's members together. */
int pcat_group_events(struct pmucat_events *events);
