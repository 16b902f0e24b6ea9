/* What the fuzz targets share. A broken promise aborts, as a crash would. */
#pragma once

#include <stdint.h>

#include "base/arena.h"
#include "base/diag.h"
#include "pmucat.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define require(condition) \
	((condition) ? (void)0 : fail_requirement(#condition, __FILE__, __LINE__))
void fail_requirement(const char *condition, const char *file, int line)
	__attribute__((noreturn));
/* Input may be refused, but only with a message, and never as lack of memory. */
void require_reason(int err, const char *message);

/* The input as a string, up to any NUL. */
char *input_text(struct pcat_arena *arena, const uint8_t *data, size_t size);

/*
 * Writes the input into an emptied folder, and returns that. A line "== PATH" starts a
 * file; what comes before any goes into the file "input".
 */
const char *write_bundle(const uint8_t *data, size_t size);
/* A path that lasts for the whole run, beside that folder. */
const char *scratch_path(struct pcat_arena *arena, const char *name);

/* Opens a handle that uses no catalog and no default aliases. */
int open_alone(struct pmucat_options options, struct pmucat **cat);
/* Encodes and formats the spec, which may be refused. */
void try_spec(struct pmucat *cat, const char *spec,
	      const struct pmucat_placement *placement);
/* Lists the PMUs and events, and encodes the events of that source. */
void try_machine(struct pmucat *cat, const char *source);
