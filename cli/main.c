#include <errno.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cli/arguments.h"
#include "cli/records/json.h"
#include "cli/text/output.h"

#define HEAP_IN_USE (288 << 10)

static int run(const struct invocation *call)
{
	if (has_option(call, "help")) {
		print_help(call->command);
		return STATUS_YES;
	}
	if (has_option(call, "version")) {
		printf("pmucat %s\n", pmucat_version());
		return STATUS_YES;
	}
	if (!call->command)
		return usage_error(call, "name a command, such as pmus, list or encode");
	return call->command->run(call);
}

/*
 * Page faults are a fifth of a short run. One call maps the heap that every command will
 * touch; a kernel that does not know the advice just faults as usual.
 */
static void map_heap_ahead(void)
{
#if defined(MADV_POPULATE_WRITE) && defined(M_TOP_PAD)
	char *start = sbrk(0);

	mallopt(M_TOP_PAD, 2 * HEAP_IN_USE);
	free(must(malloc(1)));
	if ((char *)sbrk(0) - start >= HEAP_IN_USE)
		madvise(start, HEAP_IN_USE, MADV_POPULATE_WRITE);
#endif
}

int main(int argc, char **argv)
{
	static char output_buffer[65536];
	struct invocation call;
	int status;

	map_heap_ahead();
	if (!isatty(STDOUT_FILENO))
		setvbuf(stdout, output_buffer, _IOFBF, sizeof(output_buffer));
	setvbuf(stderr, NULL, _IOLBF, 0);
	status = parse_arguments(argc, argv, &call);

	if (!status)
		status = run(&call);
	release_arguments(&call);
	errno = 0;
	if (fflush(stdout) || ferror(stdout)) {
		complain("cannot write the output%s%s", errno ? ": " : "",
			 errno ? strerror(errno) : "");
		return STATUS_TROUBLE;
	}
	return status;
}
