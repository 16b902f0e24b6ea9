#include "cli/serve/server.h"

#include <ctype.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "cli/records/json.h"
#include "cli/serve/limits.h"
#include "cli/serve/routes.h"
#include "cli/serve/workers.h"
#include "cli/text/output.h"

#define DRAIN_STEP_MICROSECONDS 10000

struct server {
	const struct listener *listener;
	struct workers *workers;
	struct MHD_Daemon *daemon;
	atomic_size_t unsent_replies;
};

/* One request, from its first line to the last byte of its reply. */
struct exchange {
	struct job job;
	bool has_headers;
	bool is_submitted;
};

static const struct parameter fixed_headers[] = {
	{ "Cache-Control", "no-store" },
	{ "Content-Security-Policy",
	  "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
	  "connect-src 'self'; base-uri 'none'; form-action 'none'; "
	  "frame-ancestors 'none'; require-trusted-types-for 'script'" },
	{ "Cross-Origin-Resource-Policy", "same-origin" },
	{ "Referrer-Policy", "no-referrer" },
	{ "X-Content-Type-Options", "nosniff" },
};

/* Once it is decoded, a %00 would cut a name short without a trace. */
static bool check_target(struct request *request, const char *target)
{
	if (strlen(target) > MOST_TARGET_BYTES)
		return refuse(
			request, TOO_LONG,
			"the path and query have more than %d bytes; ask for less at a time",
			MOST_TARGET_BYTES);
	for (const char *at = strchr(target, '%'); at; at = strchr(at + 1, '%')) {
		if (!isxdigit((unsigned char)at[1]) || !isxdigit((unsigned char)at[2]))
			return refuse(
				request, BAD_REQUEST,
				"a %% is not followed by two hex digits; write %%25 for the sign itself");
		if (at[1] == '0' && at[2] == '0')
			return refuse(request, BAD_REQUEST, "a request cannot hold %%00");
	}
	return true;
}

static void *begin_exchange(void *data, const char *target,
			    struct MHD_Connection *connection)
{
	struct exchange *exchange = must(calloc(1, sizeof(*exchange)));

	(void)data;
	exchange->job.connection = connection;
	check_target(&exchange->job.request, target ? target : "");
	return exchange;
}

static void end_exchange(void *data, struct MHD_Connection *connection, void **state,
			 enum MHD_RequestTerminationCode reason)
{
	struct exchange *exchange = *state;
	struct server *server = data;

	(void)connection;
	(void)reason;
	if (!exchange)
		return;
	server->unsent_replies -= exchange->is_submitted;
	release_request(&exchange->job.request);
	free(exchange);
	*state = NULL;
}

static const char *header_of(struct MHD_Connection *connection, const char *name)
{
	return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static bool has_body(struct MHD_Connection *connection)
{
	const char *length = header_of(connection, MHD_HTTP_HEADER_CONTENT_LENGTH);

	return (length && strcmp(length, "0")) ||
	       header_of(connection, MHD_HTTP_HEADER_TRANSFER_ENCODING);
}

static bool check_head(const struct server *server, struct job *job, const char *method)
{
	const char *host = header_of(job->connection, MHD_HTTP_HEADER_HOST);
	struct request *request = &job->request;

	if (host && !is_own_host(server->listener, host))
		return refuse(
			request, FOREIGN_HOST,
			"the Host header '%s' does not name this machine's loopback; use %s",
			host, server->listener->address);
	if (strcmp(method, MHD_HTTP_METHOD_GET) && strcmp(method, MHD_HTTP_METHOD_HEAD))
		return refuse(request, BAD_METHOD,
			      "the service is read-only: it takes GET and HEAD, not %s",
			      method);
	if (has_body(job->connection))
		return refuse(request, HAS_BODY,
			      "a request has no body; put the parameters in the query");
	if (MHD_get_connection_values(job->connection, MHD_GET_ARGUMENT_KIND, NULL,
				      NULL) > MOST_PARAMETERS)
		return refuse(
			request, TOO_LONG,
			"the query has more than %d parameters; ask for less at a time",
			MOST_PARAMETERS);
	return true;
}

static enum MHD_Result take_parameter(void *request, enum MHD_ValueKind kind,
				      const char *name, const char *value)
{
	(void)kind;
	if (*name || value)
		add_parameter(request, name, value ? value : "");
	return MHD_YES;
}

static bool add_headers(struct MHD_Response *response, const struct reply *reply)
{
	const char *type = reply->asset ? reply->asset->type : "application/json";
	bool is_added =
		MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, type);

	for (size_t i = 0; i < COUNT_OF(fixed_headers); i++)
		is_added &= MHD_add_response_header(response, fixed_headers[i].name,
						    fixed_headers[i].value);
	if (reply->status == MHD_HTTP_METHOD_NOT_ALLOWED)
		is_added &= MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW,
						    "GET, HEAD");
	if (reply->is_paged) {
		char *total = format_text("%zu", reply->total);

		is_added &= MHD_add_response_header(response, "X-Total-Count", total);
		free(total);
	}
	return is_added;
}

/* The reply's text lasts until the exchange ends. */
static enum MHD_Result send_reply(const struct job *job)
{
	const struct reply *reply = &job->request.reply;
	struct MHD_Response *response = must(MHD_create_response_from_buffer(
		reply->asset ? reply->asset->size : reply->length,
		reply->asset ? (void *)reply->asset->bytes : reply->json,
		MHD_RESPMEM_PERSISTENT));
	enum MHD_Result result = MHD_NO;

	if (add_headers(response, reply))
		result = MHD_queue_response(job->connection, reply->status, response);
	MHD_destroy_response(response);
	return result;
}

/* Called after the headers, after the whole request, and again after a worker. */
static enum MHD_Result continue_exchange(void *data, struct MHD_Connection *connection,
					 const char *path, const char *method,
					 const char *version, const char *body,
					 size_t *body_size, void **state)
{
	struct exchange *exchange = *state;
	struct request *request = &exchange->job.request;
	struct server *server = data;

	(void)version;
	(void)body;
	(void)body_size;
	if (!exchange->has_headers) {
		exchange->has_headers = true;
		/* A reply this early also closes the connection, with any body unread. */
		return check_head(server, &exchange->job, method)
			       ? MHD_YES
			       : send_reply(&exchange->job);
	}
	if (!request->reply.status) {
		MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND,
					  take_parameter, request);
		route_request(request, path);
	}
	if (request->reply.status)
		return send_reply(&exchange->job);
	server->unsent_replies++;
	exchange->is_submitted = true;
	if (submit_job(server->workers, &exchange->job))
		return MHD_YES;
	refuse(request, UNAVAILABLE, "the service is stopping");
	return send_reply(&exchange->job);
}

struct server *start_server(const struct listener *listener,
			    const struct pmucat_options *options)
{
	struct server *server = must(calloc(1, sizeof(*server)));

	server->listener = listener;
	server->workers = start_workers(options);
	if (!server->workers) {
		complain("cannot start a thread: %s", strerror(errno));
		free(server);
		return NULL;
	}
	/* clang-format off */
	server->daemon = MHD_start_daemon(
		MHD_USE_POLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL,
		continue_exchange, server,
		MHD_OPTION_LISTEN_SOCKET, listener->socket,
		MHD_OPTION_URI_LOG_CALLBACK, begin_exchange, server,
		MHD_OPTION_NOTIFY_COMPLETED, end_exchange, server,
		MHD_OPTION_CONNECTION_LIMIT, (unsigned int)MOST_CONNECTIONS,
		MHD_OPTION_CONNECTION_TIMEOUT, (unsigned int)MOST_IDLE_SECONDS,
		MHD_OPTION_CONNECTION_MEMORY_LIMIT, MOST_HEAD_BYTES,
		MHD_OPTION_END);
	/* clang-format on */
	if (server->daemon)
		return server;
	complain("cannot start serving on %s: %s", listener->address, strerror(errno));
	stop_server(server);
	return NULL;
}

bool stop_server(struct server *server)
{
	struct timespec deadline;

	clock_gettime(CLOCK_REALTIME, &deadline);
	deadline.tv_sec += MOST_STOP_SECONDS;
	if (!stop_workers(server->workers, &deadline))
		return false;
	while (server->unsent_replies && time(NULL) < deadline.tv_sec)
		usleep(DRAIN_STEP_MICROSECONDS);
	if (server->daemon)
		MHD_stop_daemon(server->daemon);
	free_workers(server->workers);
	free(server);
	return true;
}
