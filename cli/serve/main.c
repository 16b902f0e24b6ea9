/* The program that `pmucat serve` becomes. */
#include <errno.h>
#include <getopt.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/commands/commands.h"
#include "cli/records/json.h"
#include "cli/serve/server.h"
#include "cli/text/output.h"

#define USAGE                                                                \
	"usage: pmucat-serve [--listen HOST:PORT | unix:PATH] [--db FILE]\n" \
	"                    [--sysroot PATH] [--aliases FILE]...\n\n"       \
	"This is the program behind `pmucat serve`; see `pmucat serve --help`.\n"

struct settings {
	const char *address;
	struct pmucat_options options;
	const char **alias_files;
	bool wants_help;
};

static bool read_settings(int argc, char **argv, struct settings *settings)
{
	static const struct option known[] = {
		{ "listen", required_argument, NULL, 'l' },
		{ "db", required_argument, NULL, 'd' },
		{ "sysroot", required_argument, NULL, 's' },
		{ "aliases", required_argument, NULL, 'a' },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	const char **next_alias_file = settings->alias_files;
	int code;

	while ((code = getopt_long(argc, argv, "h", known, NULL)) != -1) {
		if (code == 'l')
			settings->address = optarg;
		else if (code == 'd')
			settings->options.catalog = optarg;
		else if (code == 's')
			settings->options.root = optarg;
		else if (code == 'a')
			*next_alias_file++ = optarg;
		else if (code == 'h')
			settings->wants_help = true;
		else
			return false;
	}
	return optind == argc;
}

/* Each handle reads the file anew, and all but the first would find a pipe empty. */
static bool can_be_read_again(const char *path)
{
	struct stat status;

	if (strcmp(path, "-") && (stat(path, &status) || !S_ISFIFO(status.st_mode)))
		return true;
	complain(
		"%s is a pipe, but the service reads its files again and again; save it to a file",
		path);
	return false;
}

static bool check_files(const struct pmucat_options *options)
{
	for (const char *const *path = options->alias_files; *path; path++) {
		if (!can_be_read_again(*path))
			return false;
	}
	return !options->root || can_be_read_again(options->root);
}

/* A bad catalog or alias file is better told now than in every reply. */
static bool check_options(const struct pmucat_options *options)
{
	struct pmucat *cat;
	int err = pmucat_open(options, &cat);

	if (err)
		complain("%s", pmucat_get_error(cat));
	for (size_t i = 0; !err && pmucat_get_warning(cat, i); i++)
		complain("warning: %s", pmucat_get_warning(cat, i));
	pmucat_close(cat);
	return !err;
}

static bool announce(const struct listener *listener)
{
	fputs("listening on ", stdout);
	print_safely(stdout, listener->address);
	if (putchar('\n') != EOF && !fflush(stdout))
		return true;
	complain("cannot write the output: %s", strerror(errno));
	return false;
}

static int serve(const struct settings *settings)
{
	struct server *server = NULL;
	struct listener listener;
	sigset_t stop_signals;
	int status = STATUS_TROUBLE;
	int received;

	/* Threads inherit the mask, so these signals reach sigwait() alone. */
	sigemptyset(&stop_signals);
	sigaddset(&stop_signals, SIGTERM);
	sigaddset(&stop_signals, SIGINT);
	sigprocmask(SIG_BLOCK, &stop_signals, NULL);
	signal(SIGPIPE, SIG_IGN);

	if (open_listener(&listener, settings->address))
		server = start_server(&listener, &settings->options);
	if (server && announce(&listener) && !sigwait(&stop_signals, &received))
		status = STATUS_YES;
	remove_socket_file(&listener);
	if (server && !stop_server(server)) {
		complain("stopping with requests unanswered");
		_exit(status);
	}
	release_listener(&listener);
	return status;
}

int main(int argc, char **argv)
{
	const char **alias_files = must(calloc(argc + 1, sizeof(*alias_files)));
	struct settings settings = {
		.address = DEFAULT_ADDRESS,
		.options = { .size = sizeof(settings.options),
			     .alias_files = alias_files },
		.alias_files = alias_files,
	};
	int status = STATUS_TROUBLE;

	if (!read_settings(argc, argv, &settings))
		fputs(USAGE, stderr);
	else if (settings.wants_help)
		status = fputs(USAGE, stdout) < 0 ? STATUS_TROUBLE : STATUS_YES;
	else if (check_files(&settings.options) && check_options(&settings.options))
		status = serve(&settings);
	free(alias_files);
	return status;
}
