#include "cli/text/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/clock.h"

#define QUIET_NS (300 * NS_PER_MS)
#define REDRAW_NS (100 * NS_PER_MS)
#define CLEAR_LINE "\r\033[K"

struct progress start_progress(const char *unit)
{
	return (struct progress){ .unit = unit,
				  .next_ns = isatty(STDERR_FILENO)
						     ? monotonic_ns() + QUIET_NS
						     : NO_DEADLINE };
}

bool show_progress(void *data, const char *step, uint64_t done, uint64_t total)
{
	struct progress *progress = data;

	if (monotonic_ns() < progress->next_ns)
		return true;
	progress->next_ns = monotonic_ns() + REDRAW_NS;
	progress->is_shown = true;
	if (total)
		fprintf(stderr, CLEAR_LINE "%s: %" PRIu64 " of %" PRIu64 " %s", step,
			done, total, progress->unit);
	else
		fprintf(stderr, CLEAR_LINE "%s: %" PRIu64 " files", step, done);
	return true;
}

void end_progress(const struct progress *progress)
{
	if (progress->is_shown)
		fputs(CLEAR_LINE, stderr);
}
