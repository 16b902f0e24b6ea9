#include "cli/serve/routes.h"

#include <errno.h>
#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>

#include "cli/records/json.h"
#include "cli/serve/answers.h"
#include "cli/serve/budget.h"
#include "cli/serve/limits.h"

#define MACHINES_PATH "/v1/machines"
#define MOST_ROUTE_PARAMETERS 8
#define MOST_TRIES 3

struct route {
	const char *name;
	void (*answer)(struct request *request, struct pmucat *cat);
	const char *parameters[MOST_ROUTE_PARAMETERS + 1];
};

static const struct route machines_route = {
	.name = "machines",
	.answer = answer_machines,
};

/* What follows /v1/machines/NAME. */
static const struct route machine_routes[] = {
	{ "", answer_machine, { NULL } },
	{ "pmus", answer_pmus, { "pattern" } },
	{ "events",
	  answer_events,
	  { "q", "pattern", "pmu", "source", "all", "limit", "offset" } },
	{ "metrics",
	  answer_metrics,
	  { "q", "pattern", "pmu", "source", "all", "limit", "offset" } },
	{ "encode",
	  answer_encode,
	  { "spec", "metric", "set", "cpus", "scope", "format" } },
	{ "explain", answer_explain, { "spec", "metric", "set", "cpus", "scope" } },
	{ "decode", answer_decode, { "spec" } },
	{ "plan", answer_plan, { "spec", "metric", "set", "cpus", "scope" } },
};

static bool takes(const struct route *route, const char *name)
{
	for (const char *const *known = route->parameters; *known; known++) {
		if (!strcmp(*known, name))
			return true;
	}
	return false;
}

static bool refuse_parameter(struct request *request, const char *name)
{
	char *list = NULL;

	for (const char *const *known = request->route->parameters; *known; known++)
		extend_list(&list, ", ", *known);
	refuse(request, BAD_REQUEST, "unknown parameter '%s'; this route takes %s", name,
	       list ? list : "none");
	free(list);
	return false;
}

static bool is_too_long_a_pattern(const struct parameter *parameter)
{
	return (!strcmp(parameter->name, "pattern") || !strcmp(parameter->name, "pmu")) &&
	       strlen(parameter->value) > MOST_PATTERN_BYTES;
}

static bool may_repeat(const char *name)
{
	return !strcmp(name, "spec") || !strcmp(name, "metric") || !strcmp(name, "set");
}

static bool check_subject(struct request *request)
{
	bool has_metric = has_parameter(request, "metric");

	if (has_metric && has_parameter(request, "spec"))
		return refuse(request, BAD_REQUEST, "give spec or metric, not both");
	if (!has_metric && has_parameter(request, "set"))
		return refuse(request, BAD_REQUEST,
			      "set gives a constant of a metric, so it needs metric");
	if (has_metric || has_parameter(request, "spec") ||
	    !takes(request->route, "spec"))
		return true;
	return refuse(request, BAD_REQUEST, "name an event, as in %s?spec=cycles",
		      request->route->name);
}

/* A misspelt or doubled parameter must not yield the answer to another question. */
static bool check_parameters(struct request *request)
{
	for (size_t i = 0; i < request->parameter_count; i++) {
		const char *name = request->parameters[i].name;

		if (!takes(request->route, name))
			return refuse_parameter(request, name);
		if (is_too_long_a_pattern(&request->parameters[i]))
			return refuse(request, TOO_LONG, "%s has more than %d bytes",
				      name, MOST_PATTERN_BYTES);
		for (size_t j = 0; !may_repeat(name) && j < i; j++) {
			if (!strcmp(request->parameters[j].name, name))
				return refuse(request, BAD_REQUEST, "%s is given twice",
					      name);
		}
	}
	return check_subject(request);
}

/* The name ends at a slash, even an escaped one, so it is never a path. */
static void find_machine_route(struct request *request, const char *path)
{
	size_t length = strcspn(path, "/");
	const char *rest = path + length + (path[length] == '/');

	for (size_t i = 0; length && i < COUNT_OF(machine_routes); i++) {
		if (!strcmp(machine_routes[i].name, rest)) {
			request->route = &machine_routes[i];
			request->machine = must(strndup(path, length));
		}
	}
}

void route_request(struct request *request, const char *path)
{
	const struct asset *asset = find_asset(path);

	if (!strcmp(path, MACHINES_PATH) || !strcmp(path, MACHINES_PATH "/"))
		request->route = &machines_route;
	else if (!strncmp(path, MACHINES_PATH "/", strlen(MACHINES_PATH "/")))
		find_machine_route(request, path + strlen(MACHINES_PATH "/"));

	if (request->route)
		check_parameters(request);
	else if (asset)
		request->reply = (struct reply){ .status = MHD_HTTP_OK, .asset = asset };
	else if (!strcmp(path, "/healthz"))
		answer_health(request);
	else
		refuse(request, UNKNOWN_ROUTE,
		       "there is no route %s; /openapi.json describes them", path);
}

/* An alias file that has gone gives -ENOENT too, which is no fault of the client's. */
static bool is_unknown_machine(struct pmucat *cat, const char *name)
{
	struct pmucat_machines *machines;
	bool is_known = false;

	if (!name || !strcmp(name, "host") || pmucat_list_machines(cat, &machines))
		return false;
	for (size_t i = 0; i < pmucat_machines_get_count(machines); i++)
		is_known |= !strcmp(
			name, pmucat_machine_get_name(pmucat_machines_get(machines, i)));
	pmucat_machines_free(machines);
	return !is_known;
}

static void refuse_to_open(struct request *request, struct pmucat *cat, int err)
{
	char *message = format_text("%s", pmucat_get_error(cat));
	enum failure failure = err == -EBUSY || err == -ENOMEM ? UNAVAILABLE : BROKEN;

	if (err == -ENOENT && is_unknown_machine(cat, request->machine))
		failure = UNKNOWN_MACHINE;
	refuse(request, failure, "%s", message);
	free(message);
}

static void try_to_answer(struct request *request, struct pool *pool)
{
	struct pmucat *cat;
	int err = borrow_handle(pool, request->machine, &cat);

	if (err) {
		refuse_to_open(request, cat, err);
	} else {
		begin_budget(request, cat);
		request->route->answer(request, cat);
		end_budget(request, cat);
	}
	return_handle(pool, request->machine, cat, !err);
}

/* An import may commit between the refresh of the handle and its first use of metrics. */
void answer_request(struct request *request, struct pool *pool)
{
	for (int tries = 0; tries < MOST_TRIES; tries++) {
		request->budget = (struct budget){ 0 };
		request->met_newer_tables = false;
		try_to_answer(request, pool);
		if (!request->met_newer_tables)
			return;
	}
}
