/*
 * The message of the last failure. The function that detects a failure leaves it;
 * callers pass the code up. Running out of memory is a bare -ENOMEM.
 */
#pragma once

#include <stdbool.h>

#include "base/macros.h"

/* Why a spec has no answer. Every other failure is PCAT_NO_REFUSAL. */
enum pcat_refusal {
	PCAT_NO_REFUSAL,
	PCAT_SYNTAX,
	PCAT_UNKNOWN_EVENT,
	PCAT_UNKNOWN_PMU,
	PCAT_UNKNOWN_TERM,
	PCAT_VALUE_RANGE,
	PCAT_MISSING_PARAMETER,
	PCAT_UNAVAILABLE,
	PCAT_NO_CPU,
	PCAT_IMPOSSIBLE_GROUP,
	PCAT_UNKNOWN_METRIC,
};

struct pcat_diag {
	char *message;
	enum pcat_refusal refusal;
	bool is_out_of_memory; /* then there is no message */
};

void pcat_diag_clear(struct pcat_diag *diag);
const char *pcat_diag_message(const struct pcat_diag *diag);
const char *pcat_refusal_name(enum pcat_refusal refusal);
int pcat_refusal_errno(enum pcat_refusal refusal);

/* The arguments may include the current message, to add context to it. */
void pcat_diag_set(struct pcat_diag *diag, enum pcat_refusal refusal, const char *format,
		   ...) PCAT_PRINTF(3, 4);

/* Tells the compiler and the analyser that a failure's code is negative. */
static inline int pcat_negative(int err)
{
	return err < 0 ? err : -1;
}

/* Leaves a message and returns err, a negative errno that is not read from errno. */
#define pcat_fail(diag, err, ...) \
	(pcat_diag_set((diag), PCAT_NO_REFUSAL, __VA_ARGS__), pcat_negative(err))

/* Leaves a message and returns the errno that stands for the refusal. */
#define pcat_refuse(diag, refusal, ...)                 \
	(pcat_diag_set((diag), (refusal), __VA_ARGS__), \
	 pcat_negative(pcat_refusal_errno(refusal)))

/* Leaves "PATH: the text of err" and returns err. */
int pcat_fail_path(struct pcat_diag *diag, int err, const char *path);

/* Every public function returns through this, so that no older message is shown. */
int pcat_done(struct pcat_diag *diag, int err);
