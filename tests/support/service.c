#include "tests/support/service.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define READY "listening on "
#define UNIX_PREFIX "unix:"

static pid_t service;
static const char *address;

const char *start_service(const char *arguments)
{
	const char *command = text_of("exec '%s' serve --listen 127.0.0.1:0 %s",
				      build_path("pmucat"), arguments);
	char line[256] = "";
	FILE *output;
	int ends[2];

	assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
	service = fork();
	assert_true(service >= 0);
	if (!service) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		dup2(ends[1], STDOUT_FILENO);
		execlp("sh", "sh", "-c", command, NULL);
		_exit(127);
	}
	close(ends[1]);
	output = fdopen(ends[0], "r");
	assert_non_null(output);
	assert_non_null(fgets(line, sizeof(line), output));
	fclose(output);
	assert_memory_equal(line, READY, strlen(READY));
	line[strcspn(line, "\n")] = '\0';
	address = text_of("%s", line + strlen(READY));
	return address;
}

int service_pid(void)
{
	return service;
}

int stop_service(int signal_number)
{
	int status;

	assert_true(service > 0);
	assert_int_equal(kill(service, signal_number), 0);
	assert_int_equal(waitpid(service, &status, 0), service);
	service = 0;
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int leave_service(void **state)
{
	int status = service > 0 ? stop_service(SIGTERM) : 0;

	return leave_scratch(state) || status;
}

struct response fetch_with(const char *curl_options, const char *target)
{
	const char *place = strncmp(address, UNIX_PREFIX, strlen(UNIX_PREFIX))
				    ? address
				    : text_of("--unix-socket %s http://any/",
					      address + strlen(UNIX_PREFIX));
	const char *status;

	write_file("target", target);
	write_file("body", "");
	status = run_ok(
		"curl -q -sS --noproxy '*' -m 300 -D headers -o body -w '%%{http_code}' "
		"--request-target \"$(cat target)\" %s %s",
		curl_options, place);
	return (struct response){ (int)strtol(status, NULL, 10), read_file("headers"),
				  read_file("body") };
}

const char *fetch_ok(const char *target)
{
	struct response response = fetch_with("", target);

	if (response.status != 200)
		fail_msg("%s gave status %d: %s", target, response.status, response.body);
	return response.body;
}

static const char *part_of(const char *json, const char *filter)
{
	write_file("whole.json", json);
	return run_ok("part=$(jq -rc '%s' whole.json) && printf %%s \"$part\"", filter);
}

const char *fetch_part(const char *target, const char *filter)
{
	return part_of(fetch_ok(target), filter);
}

const char *refusal_of(struct response response, int status, const char *code)
{
	assert_int_equal(response.status, status);
	assert_contains(response.headers, "Content-Type: application/json");
	assert_string_equal(part_of(response.body, ".error.code"), code);
	return part_of(response.body, ".error.message");
}

const char *repeated(const char *text, int count)
{
	return run_ok("for i in $(seq %d); do printf %%s '%s'; done", count, text);
}
