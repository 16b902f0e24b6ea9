#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "cli/arguments.h"
#include "cli/output.h"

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

int main(int argc, char **argv)
{
	struct invocation call;
	int status;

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
