/* One request and its reply, apart from how they travel. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "cli/serve/assets.h"
#include "pmucat.h"

struct parameter {
	const char *name;
	const char *value;
};

/* Each has a status and a stable code. */
enum failure {
	BAD_REQUEST,
	FOREIGN_HOST,
	UNKNOWN_ROUTE,
	UNKNOWN_MACHINE,
	BAD_METHOD,
	HAS_BODY,
	TOO_LONG,
	TOO_COSTLY,
	BROKEN,
	UNAVAILABLE,
};

struct reply {
	unsigned int status; /* 0 until there is a reply */
	const struct asset *asset;
	char *json; /* if there is no asset */
	size_t length;
	bool is_paged;
	size_t total; /* the records on all pages */
};

/* The limit that a request has passed. */
enum excess {
	NO_EXCESS,
	TOO_MUCH_TIME,
	TOO_MUCH_MEMORY,
	TOO_LARGE_A_REPLY,
};

struct budget {
	size_t checks;
	double start; /* on its thread's CPU clock */
	enum excess excess;
};

struct request {
	struct parameter *parameters;
	size_t parameter_count;
	const struct route *route;
	char *machine; /* NULL unless the path names one */
	struct budget budget;
	bool met_newer_tables; /* than its handle has read */
	struct reply reply;
};

void release_request(struct request *request);

/* The strings are borrowed. */
void add_parameter(struct request *request, const char *name, const char *value);
bool has_parameter(const struct request *request, const char *name);
/* NULL if it is missing or empty, as in a form that was left blank. */
const char *parameter_value(const struct request *request, const char *name);
/* All the values, ending in NULL; free() the array. */
const char **parameter_values(const struct request *request, const char *name);
/* These two refuse the request if the value is bad. Without one, *value stays. */
bool read_number(struct request *request, const char *name, size_t *value);
bool read_flag(struct request *request, const char *name, bool *value);

/* A stream for the JSON of a successful reply. */
FILE *begin_reply(struct request *request);
void end_reply(FILE *stream);
/* Replaces any reply with an error. Returns false, for the caller to pass on. */
bool refuse(struct request *request, enum failure failure, const char *format, ...)
	__attribute__((format(printf, 3, 4)));
/* The same for a call on the handle that returned err. */
bool refuse_for(struct request *request, const struct pmucat *cat, int err);
