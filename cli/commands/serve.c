#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/arguments.h"
#include "cli/records/json.h"
#include "cli/text/output.h"

#define SERVICE_PROGRAM "pmucat-serve"

/* Beside this program, so that the two are of one build wherever they were put. */
static char *find_service(void)
{
	char *own_path = realpath("/proc/self/exe", NULL);
	char *path;

	if (!own_path) {
		complain("cannot find " SERVICE_PROGRAM
			 " without /proc/self/exe: %s; run it directly",
			 strerror(errno));
		return NULL;
	}
	path = format_text("%s/" SERVICE_PROGRAM, dirname(own_path));
	free(own_path);
	return path;
}

static int run(const struct invocation *call)
{
	char **words;

	if (has_option(call, "machine"))
		return usage_error(
			call,
			"the service has every machine, and each request names one");
	if (call->json)
		return usage_error(call,
				   "the service has no --json; its replies are JSON");
	words = must(calloc(call->option_count + 2, sizeof(*words)));
	words[0] = find_service();
	if (words[0]) {
		for (size_t i = 0; i < call->option_count; i++)
			words[i + 1] =
				format_text("--%s=%s", call->options[i].option->name,
					    call->options[i].value);
		execv(words[0], words);
		complain("cannot run %s: %s; it is installed with pmucat", words[0],
			 strerror(errno));
	}
	for (char **word = words; *word; word++)
		free(*word);
	free(words);
	return STATUS_TROUBLE;
}

static const struct command_option options[] = {
	{ "listen", 0, "ADDRESS", "HOST:PORT or unix:PATH; by default 127.0.0.1:7450" },
	{ 0 },
};

const struct command serve_command = {
	.name = "serve",
	.arguments = "",
	.summary = "Give the same answers over HTTP, with a page to browse them",
	.details =
		"It prints its address when it is ready, and stops on SIGTERM or SIGINT. Port 0 is\n"
		"any free port. The page is at /, and /openapi.json describes the routes. With\n"
		"--sysroot, that tree or file is the machine called host.\n",
	.options = options,
	.run = run,
};
