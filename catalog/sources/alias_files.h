/* YAML files of aliases and events. */
#pragma once

#include "catalog/handle/view.h"

/* Gives the view the names from the default folders, the named files and the program. */
int pcat_load_user_names(struct pmucat *cat, struct pcat_view *view);
