#include "base/diag.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
	const char *name;
	int code;
} refusals[] = {
	[PCAT_NO_REFUSAL] = { NULL, -EIO },
	[PCAT_SYNTAX] = { "syntax", -EINVAL },
	[PCAT_UNKNOWN_EVENT] = { "unknown-event", -ENOENT },
	[PCAT_UNKNOWN_PMU] = { "unknown-pmu", -ENOENT },
	[PCAT_UNKNOWN_TERM] = { "unknown-term", -ENOENT },
	[PCAT_VALUE_RANGE] = { "value-range", -ERANGE },
	[PCAT_MISSING_PARAMETER] = { "missing-parameter", -EINVAL },
	[PCAT_UNAVAILABLE] = { "unavailable", -EOPNOTSUPP },
	[PCAT_NO_CPU] = { "no-cpu", -ENODEV },
	[PCAT_IMPOSSIBLE_GROUP] = { "impossible-group", -EINVAL },
	[PCAT_UNKNOWN_METRIC] = { "unknown-metric", -ENOENT },
};

void pcat_diag_clear(struct pcat_diag *diag)
{
	free(diag->message);
	*diag = (struct pcat_diag){ 0 };
}

const char *pcat_diag_message(const struct pcat_diag *diag)
{
	if (diag->message)
		return diag->message;
	return diag->is_out_of_memory ? "out of memory" : "";
}

const char *pcat_refusal_name(enum pcat_refusal refusal)
{
	return refusals[refusal].name;
}

int pcat_refusal_errno(enum pcat_refusal refusal)
{
	return refusals[refusal].code;
}

void pcat_diag_set(struct pcat_diag *diag, enum pcat_refusal refusal, const char *format,
		   ...)
{
	va_list args;
	char *message;

	va_start(args, format);
	if (vasprintf(&message, format, args) < 0)
		message = NULL;
	va_end(args);
	free(diag->message);
	diag->message = message;
	diag->is_out_of_memory = !message;
	diag->refusal = message ? refusal : PCAT_NO_REFUSAL;
}

int pcat_fail_path(struct pcat_diag *diag, int err, const char *path)
{
	char text[128];

	return pcat_fail(diag, err, "%s: %s", path, strerror_r(-err, text, sizeof(text)));
}

int pcat_done(struct pcat_diag *diag, int err)
{
	if (err < 0 && diag->is_out_of_memory && !diag->message)
		err = -ENOMEM;
	if (err >= 0 || err == -ENOMEM) {
		pcat_diag_clear(diag);
		diag->is_out_of_memory = err == -ENOMEM;
	} else if (!diag->message) {
		return pcat_fail_path(diag, err, "libpmucat");
	}
	return err;
}
