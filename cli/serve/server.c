#include "cli/serve/server.h"

#include <ctype.h>
#include <errno.h>
#include <malloc.h>
#include <microhttpd.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/records/json.h"
#include "cli/serve/limits.h"
#include "cli/serve/routes.h"
#include "cli/text/output.h"

#define DRAIN_STEPS_A_SECOND 100

/*
 * Each connection has a thread, which also works out its replies: handing a request to
 * another thread would cost more than encoding a name.
 */
struct server {
	const struct listener *listener;
	struct pool *pool;
	struct MHD_Daemon *daemon;
	atomic_bool is_stopping;
	atomic_size_t requests_under_way;
	atomic_size_t unsent_bytes;
};

/* One request, from its first line to the last byte of its reply. */
struct exchange {
	struct request request;
	struct MHD_Connection *connection;
	bool has_headers;
	bool is_under_way;
	size_t unsent_bytes;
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
	exchange->connection = connection;
	check_target(&exchange->request, target ? target : "");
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
	server->requests_under_way -= exchange->is_under_way;
	server->unsent_bytes -= exchange->unsent_bytes;
	release_request(&exchange->request);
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

static bool check_head(const struct server *server, struct exchange *exchange,
		       const char *method)
{
	const char *host = header_of(exchange->connection, MHD_HTTP_HEADER_HOST);
	struct request *request = &exchange->request;

	if (host && !is_own_host(server->listener, host))
		return refuse(
			request, FOREIGN_HOST,
			"the Host header '%s' does not name this machine's loopback; use %s",
			host, server->listener->address);
	if (strcmp(method, MHD_HTTP_METHOD_GET) && strcmp(method, MHD_HTTP_METHOD_HEAD))
		return refuse(request, BAD_METHOD,
			      "the service is read-only: it takes GET and HEAD, not %s",
			      method);
	if (has_body(exchange->connection))
		return refuse(request, HAS_BODY,
			      "a request has no body; put the parameters in the query");
	if (MHD_get_connection_values(exchange->connection, MHD_GET_ARGUMENT_KIND, NULL,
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
	const char *type =
		reply->asset ? media_type_of(reply->asset) : "application/json";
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
static enum MHD_Result send_reply(const struct exchange *exchange)
{
	const struct reply *reply = &exchange->request.reply;
	struct MHD_Response *response = must(MHD_create_response_from_buffer(
		reply->asset ? reply->asset->size : reply->length,
		reply->asset ? (void *)reply->asset->bytes : reply->json,
		MHD_RESPMEM_PERSISTENT));
	enum MHD_Result result = MHD_NO;

	if (add_headers(response, reply))
		result =
			MHD_queue_response(exchange->connection, reply->status, response);
	MHD_destroy_response(response);
	return result;
}

/* Clients that never read their replies must not fill the memory with them. */
static void reserve_room(struct server *server, struct exchange *exchange)
{
	size_t length = exchange->request.reply.length;

	if (length <= SMALL_REPLY_BYTES)
		return;
	if (atomic_fetch_add(&server->unsent_bytes, length) + length <=
	    MOST_UNSENT_MIB * MIB) {
		exchange->unsent_bytes = length;
		return;
	}
	server->unsent_bytes -= length;
	refuse(&exchange->request, UNAVAILABLE,
	       "%d MiB of replies are waiting for other clients to read them",
	       MOST_UNSENT_MIB);
}

static void answer(struct server *server, struct exchange *exchange)
{
	/* Counted first, so that stop_server() waits for all that did not see it. */
	server->requests_under_way++;
	exchange->is_under_way = true;
	if (server->is_stopping) {
		refuse(&exchange->request, UNAVAILABLE, "the service is stopping");
		return;
	}
	answer_request(&exchange->request, server->pool);
	reserve_room(server, exchange);
}

/* Called after the headers, and again after the whole request. */
static enum MHD_Result continue_exchange(void *data, struct MHD_Connection *connection,
					 const char *path, const char *method,
					 const char *version, const char *body,
					 size_t *body_size, void **state)
{
	struct exchange *exchange = *state;
	struct request *request = &exchange->request;
	struct server *server = data;

	(void)version;
	(void)body;
	(void)body_size;
	if (!exchange->has_headers) {
		exchange->has_headers = true;
		/* A reply this early also closes the connection, with any body unread. */
		return check_head(server, exchange, method) ? MHD_YES
							    : send_reply(exchange);
	}
	if (!request->reply.status) {
		MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND,
					  take_parameter, request);
		route_request(request, path);
	}
	if (!request->reply.status)
		answer(server, exchange);
	return send_reply(exchange);
}

/*
 * Left alone, glibc gives each thread a heap that stays at its peak, and moves ever
 * larger blocks into those heaps.
 */
static void keep_memory_flat(void)
{
#ifdef __GLIBC__
	mallopt(M_ARENA_MAX, 1);
	mallopt(M_MMAP_THRESHOLD, SMALL_REPLY_BYTES);
#endif
}

static void free_server(struct server *server)
{
	free_pool(server->pool);
	free(server);
}

struct server *start_server(const struct listener *listener,
			    const struct pmucat_options *options)
{
	struct server *server = must(calloc(1, sizeof(*server)));

	keep_memory_flat();
	server->listener = listener;
	server->pool = new_pool(options);
	/* With select(), a connection past the limit waits; with poll() it is closed. */
	/* clang-format off */
	server->daemon = MHD_start_daemon(
		MHD_USE_INTERNAL_POLLING_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC,
		0, NULL, NULL, continue_exchange, server,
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
	free_server(server);
	return NULL;
}

bool stop_server(struct server *server)
{
	server->is_stopping = true;
	for (int step = 0; server->requests_under_way; step++) {
		if (step == MOST_STOP_SECONDS * DRAIN_STEPS_A_SECOND)
			return false;
		usleep(1000000 / DRAIN_STEPS_A_SECOND);
	}
	MHD_stop_daemon(server->daemon);
	free_server(server);
	return true;
}
