/* A loaded copy of libpfm4, as loader.c hands it to library.c. */
#pragma once

#include <locale.h>
#include <perfmon/pfmlib.h>

#include "catalog/sources/libpfm/library.h"

struct pcat_libpfm {
	const char *path;
	struct pcat_file_stamp stamp;
	__typeof__(uselocale) *use_locale;
	__typeof__(pfm_strerror) *describe_error;
	__typeof__(pfm_get_pmu_info) *get_model;
	__typeof__(pfm_get_event_next) *next_event;
	__typeof__(pfm_get_event_info) *get_event;
	__typeof__(pfm_get_event_attr_info) *get_attribute;
	__typeof__(pfm_get_os_event_encoding) *encode;
	const struct pcat_libpfm *predecessor; /* stays loaded, since views may use it */
};

/* Its libc knows nothing of our threads, so one thread at a time may be inside. */
void pcat_libpfm_lock(void);
void pcat_libpfm_unlock(void);
