#include "cli/serve/request.h"

#include <errno.h>
#include <microhttpd.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "cli/records/json.h"

/* Their names in libmicrohttpd depend on the version. */
#define HTTP_CONTENT_TOO_LARGE 413
#define HTTP_UNPROCESSABLE_CONTENT 422

static const struct {
	unsigned int status;
	const char *code;
} failures[] = {
	[BAD_REQUEST] = { MHD_HTTP_BAD_REQUEST, "bad-request" },
	[FOREIGN_HOST] = { MHD_HTTP_FORBIDDEN, "foreign-host" },
	[UNKNOWN_ROUTE] = { MHD_HTTP_NOT_FOUND, "unknown-route" },
	[UNKNOWN_MACHINE] = { MHD_HTTP_NOT_FOUND, "unknown-machine" },
	[BAD_METHOD] = { MHD_HTTP_METHOD_NOT_ALLOWED, "bad-method" },
	[HAS_BODY] = { HTTP_CONTENT_TOO_LARGE, "too-large" },
	[TOO_LONG] = { MHD_HTTP_URI_TOO_LONG, "too-large" },
	[TOO_COSTLY] = { HTTP_UNPROCESSABLE_CONTENT, "too-costly" },
	[BROKEN] = { MHD_HTTP_INTERNAL_SERVER_ERROR, "internal" },
	[UNAVAILABLE] = { MHD_HTTP_SERVICE_UNAVAILABLE, "try-again" },
};

void release_request(struct request *request)
{
	free(request->parameters);
	free(request->machine);
	free(request->reply.json);
}

void add_parameter(struct request *request, const char *name, const char *value)
{
	request->parameters =
		must(reallocarray(request->parameters, request->parameter_count + 1,
				  sizeof(*request->parameters)));
	request->parameters[request->parameter_count++] =
		(struct parameter){ name, value };
}

bool has_parameter(const struct request *request, const char *name)
{
	for (size_t i = 0; i < request->parameter_count; i++) {
		if (!strcmp(request->parameters[i].name, name))
			return true;
	}
	return false;
}

const char *parameter_value(const struct request *request, const char *name)
{
	for (size_t i = 0; i < request->parameter_count; i++) {
		const struct parameter *parameter = &request->parameters[i];

		if (!strcmp(parameter->name, name) && *parameter->value)
			return parameter->value;
	}
	return NULL;
}

const char **parameter_values(const struct request *request, const char *name)
{
	const char **values = must(calloc(request->parameter_count + 1, sizeof(*values)));
	size_t count = 0;

	for (size_t i = 0; i < request->parameter_count; i++) {
		if (!strcmp(request->parameters[i].name, name))
			values[count++] = request->parameters[i].value;
	}
	return values;
}

bool read_number(struct request *request, const char *name, size_t *value)
{
	const char *text = parameter_value(request, name);
	uint64_t number;
	int err;

	if (!text)
		return true;
	err = parse_whole_number(text, SIZE_MAX, &number);
	if (err == -EINVAL)
		return refuse(request, BAD_REQUEST,
			      "%s must be a whole number from 0 up, not '%s'", name,
			      text);
	if (err)
		return refuse(request, BAD_REQUEST, "%s=%s is too large", name, text);
	*value = number;
	return true;
}

bool read_flag(struct request *request, const char *name, bool *value)
{
	const char *text = parameter_value(request, name);

	if (!text)
		return true;
	*value = !strcmp(text, "true") || !strcmp(text, "1");
	if (*value || !strcmp(text, "false") || !strcmp(text, "0"))
		return true;
	return refuse(request, BAD_REQUEST, "%s must be true or false, not '%s'", name,
		      text);
}

FILE *begin_reply(struct request *request)
{
	struct reply *reply = &request->reply;

	free(reply->json);
	*reply = (struct reply){ .status = MHD_HTTP_OK };
	return must(open_memstream(&reply->json, &reply->length));
}

void end_reply(FILE *stream)
{
	bool has_failed = ferror(stream);

	if (fclose(stream) || has_failed)
		must(NULL);
}

bool refuse(struct request *request, enum failure failure, const char *format, ...)
{
	FILE *stream = begin_reply(request);
	json_t *record = new_object();
	json_t *error = new_object();
	va_list args;
	char *message;

	va_start(args, format);
	message = format_text_list(format, args);
	va_end(args);
	put_string(error, "code", failures[failure].code);
	put_string(error, "message", message);
	put(record, "error", error);
	write_json(stream, record);
	fputc('\n', stream);
	end_reply(stream);
	request->reply.status = failures[failure].status;
	json_decref(record);
	free(message);
	return false;
}

bool refuse_for(struct request *request, const struct pmucat *cat, int err)
{
	enum failure failure = BROKEN;

	if (pmucat_get_error_code(cat) || err == -EINVAL || err == -ERANGE ||
	    err == -E2BIG)
		failure = BAD_REQUEST;
	else if (err == -EBUSY || err == -ENOMEM || err == -ESTALE)
		failure = UNAVAILABLE;
	request->met_newer_tables = err == -ESTALE;
	return refuse(request, failure, "%s", pmucat_get_error(cat));
}
