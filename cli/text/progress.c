#include "cli/text/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/clock.h"
#include "cli/text/output.h"

#define QUIET_NS (300 * NS_PER_MS)
#define REDRAW_NS (100 * NS_PER_MS)
#define LINE_SIZE 80
#define CLEAR_LINE "\r\033[K"

struct progress start_progress(const char *unit)
{
	return (struct progress){ .unit = unit,
				  .next_ns = isatty(STDERR_FILENO)
						     ? monotonic_ns() + QUIET_NS
						     : NO_DEADLINE };
}

static bool begin_drawing(struct progress *progress)
{
	if (monotonic_ns() < progress->next_ns)
		return false;
	progress->next_ns = monotonic_ns() + REDRAW_NS;
	progress->is_shown = true;
	return true;
}

bool show_progress(void *data, const char *step, uint64_t done, uint64_t total)
{
	struct progress *progress = data;

	if (!begin_drawing(progress))
		return true;
	if (total)
		fprintf(stderr, CLEAR_LINE "%s: %" PRIu64 " of %" PRIu64 " %s", step,
			done, total, progress->unit);
	else
		fprintf(stderr, CLEAR_LINE "%s: %" PRIu64 " files", step, done);
	fflush(stderr);
	return true;
}

void show_progress_text(struct progress *progress, const char *label, const char *text)
{
	char line[LINE_SIZE];

	if (!begin_drawing(progress))
		return;
	snprintf(line, sizeof(line), "%s: %s", label, text);
	fputs(CLEAR_LINE, stderr);
	print_safely(stderr, line);
	fflush(stderr);
}

void end_progress(struct progress *progress)
{
	if (progress->is_shown)
		fputs(CLEAR_LINE, stderr);
	progress->is_shown = false;
	fflush(stderr);
}
