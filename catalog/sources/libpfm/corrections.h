/* Names for which libpfm4 gives another event's encoding than the CPU's maker does. */
#pragma once

/*
 * The right terms for "EVENT" or "EVENT.UMASK", or NULL if libpfm4 is right. An uncore
 * model is given without its box's number.
 */
const char *pcat_libpfm_correction(const char *cpu_id, const char *model,
				   const char *name);
