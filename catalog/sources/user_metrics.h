/* The metrics of alias files. Their formulas are parsed only when they are used. */
#pragma once

#include "base/yaml.h"
#include "catalog/handle/view.h"

/* Adds an item of a file's "metrics" to the view: NAME: ..., or a map with a name. */
int pcat_read_user_metric(struct pcat_view *view, const struct pcat_yaml *node);
