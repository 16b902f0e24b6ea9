/* Tracepoint globs, such as "syscalls:sys_enter_*". */
#pragma once

#include "catalog/encode/resolve.h"

/* pcat_spec_parse(), and then each glob gives way to an event for each of its matches. */
int pcat_read_spec(struct pcat_resolver *resolver, const char *text,
		   struct pcat_spec *spec);

bool pcat_is_tracepoint_glob(const char *head);
/* For a glob that pcat_read_spec() left: it has no match, or an alias stands for it. */
int pcat_refuse_glob(struct pcat_resolver *resolver, const char *head);
