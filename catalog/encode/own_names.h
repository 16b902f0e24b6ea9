/* Where the user's names meet the machine's. */
#pragma once

#include "catalog/handle/view.h"

/* Gives the view a warning for each of the user's names that hides an event. */
int pcat_warn_of_hidden_events(struct pcat_view *view);
