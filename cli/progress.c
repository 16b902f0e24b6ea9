#include "cli/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define QUIET_MS 300
#define REDRAW_MS 100
#define CLEAR_LINE "\r\033[K"

static int64_t now_ms(void)
{
	struct timespec now = { 0 };

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

struct progress start_progress(const char *unit)
{
	return (struct progress){ .unit = unit,
				  .next_ms = isatty(STDERR_FILENO) ? now_ms() + QUIET_MS
								   : INT64_MAX };
}

bool show_progress(void *data, const char *step, uint64_t done, uint64_t total)
{
	struct progress *progress = data;

	if (now_ms() < progress->next_ms)
		return true;
	progress->next_ms = now_ms() + REDRAW_MS;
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
