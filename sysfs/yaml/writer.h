/* The sections of a machine file. They return 0 or -ENOMEM. */
#pragma once

#include "sysfs/yaml/emitter.h"
#include "sysfs/yaml/format.h"

int pcat_write_cpus(struct pcat_emitter *out, const struct pcat_facts *facts);
int pcat_write_pmus(struct pcat_emitter *out, const struct pcat_facts *facts);
