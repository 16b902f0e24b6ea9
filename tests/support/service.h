/* A `pmucat serve` of the test's own, and curl to ask it. */
#pragma once

#include "tests/support/support.h"

/* Like SCRATCH_TEST, and the service must stop cleanly afterwards. */
#define SERVICE_TEST(function) \
	cmocka_unit_test_setup_teardown(function, enter_scratch, leave_service)
int leave_service(void **state);

/* Listens on a free loopback port, unless told otherwise. Returns the printed address. */
const char *start_service(const char *arguments);
int service_pid(void);
/* Returns its status, or 128 plus the signal that ended it. */
int stop_service(int signal_number);

struct response {
	int status;
	const char *headers;
	const char *body;
};

/* The target is sent as it is written. */
struct response fetch_with(const char *curl_options, const char *target);
/* The body of a reply that must have status 200. */
const char *fetch_ok(const char *target);
/* What the jq filter makes of that body, without the last line's end. */
const char *fetch_part(const char *target, const char *filter);
/* Checks the status and the error's code, and returns its message. */
const char *refusal_of(struct response response, int status, const char *code);

/* For a long request. The text has no single quote. */
const char *repeated(const char *text, int count);
