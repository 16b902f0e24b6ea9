#include "cli/serve/listener.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netdb.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "cli/records/json.h"
#include "cli/text/output.h"

#define UNIX_PREFIX "unix:"
#define SOCKET_TYPE (SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK)

static bool is_port(const char *text)
{
	uint64_t port;

	return !parse_whole_number(text, UINT16_MAX, &port);
}

/*
 * Returns a copy of the host in HOST[:PORT] or [HOST][:PORT], or NULL if it is neither.
 */
static char *split_address(const char *text, const char **port)
{
	bool is_bracketed = *text == '[';
	const char *host = text + is_bracketed;
	size_t length = strcspn(host, is_bracketed ? "]" : ":");
	const char *rest = host + length;

	if (!length || (is_bracketed && *rest++ != ']'))
		return NULL;
	if (*rest && (*rest != ':' || !is_port(rest + 1)))
		return NULL;
	*port = *rest ? rest + 1 : NULL;
	return must(strndup(host, length));
}

static bool is_loopback_number(const char *host)
{
	struct in6_addr six;
	struct in_addr four;

	if (inet_pton(AF_INET6, host, &six) == 1) {
		if (!IN6_IS_ADDR_V4MAPPED(&six))
			return IN6_IS_ADDR_LOOPBACK(&six);
		four.s_addr = six.s6_addr32[3];
	} else if (inet_pton(AF_INET, host, &four) != 1) {
		return false;
	}
	return ntohl(four.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}

/* The port is not compared, since a tunnel may change it. */
bool is_own_host(const struct listener *listener, const char *header)
{
	const char *port;
	char *host;
	bool is_own;

	if (!listener->is_loopback)
		return true;
	host = split_address(header, &port);
	is_own = host && (!strcasecmp(host, "localhost") ||
			  !strcasecmp(host, listener->host) || is_loopback_number(host));
	free(host);
	return is_own;
}

/* Returns the socket or a negative errno. */
static int listen_at(const struct sockaddr *address, socklen_t length)
{
	int descriptor = socket(address->sa_family, SOCKET_TYPE, 0);
	const int yes = 1;
	int err;

	if (descriptor < 0)
		return -errno;
	if (!setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes)) &&
	    !bind(descriptor, address, length) && !listen(descriptor, SOMAXCONN))
		return descriptor;
	err = -errno;
	close(descriptor);
	return err;
}

static bool fail_to_listen(const char *text, int err)
{
	complain("cannot listen on %s: %s%s", text, strerror(-err),
		 err == -EADDRINUSE ? "; choose another address with --listen" : "");
	return false;
}

/* A socket file that nothing listens on, as a service that was killed leaves. */
static bool is_abandoned(const struct sockaddr_un *address)
{
	struct stat file;
	bool is_refused;
	int probe;

	if (lstat(address->sun_path, &file) || !S_ISSOCK(file.st_mode))
		return false;
	probe = socket(AF_UNIX, SOCKET_TYPE, 0);
	if (probe < 0)
		return false;
	is_refused = connect(probe, (const struct sockaddr *)address, sizeof(*address)) &&
		     errno == ECONNREFUSED;
	close(probe);
	return is_refused;
}

static bool open_unix(struct listener *listener, const char *text)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	const char *path = text + strlen(UNIX_PREFIX);

	if (!*path || strlen(path) >= sizeof(address.sun_path)) {
		complain("cannot listen on %s: a socket's path has 1 to %zu bytes", text,
			 sizeof(address.sun_path) - 1);
		return false;
	}
	memcpy(address.sun_path, path, strlen(path) + 1);
	if (is_abandoned(&address))
		unlink(path);
	listener->socket = listen_at((struct sockaddr *)&address, sizeof(address));
	if (listener->socket < 0)
		return fail_to_listen(text, listener->socket);
	if (!lstat(path, &listener->file))
		listener->path = path;
	listener->address = format_text("%s", text);
	return true;
}

static bool describe_tcp(struct listener *listener, const char *text)
{
	struct sockaddr_storage address = { 0 };
	socklen_t length = sizeof(address);
	char host[NI_MAXHOST];
	char port[NI_MAXSERV];

	if (getsockname(listener->socket, (struct sockaddr *)&address, &length) ||
	    getnameinfo((struct sockaddr *)&address, length, host, sizeof(host), port,
			sizeof(port), NI_NUMERICHOST | NI_NUMERICSERV))
		return fail_to_listen(text, -EADDRNOTAVAIL);
	listener->is_loopback = is_loopback_number(host);
	listener->address = format_text(address.ss_family == AF_INET6 ? "http://[%s]:%s/"
								      : "http://%s:%s/",
					host, port);
	return true;
}

static bool open_tcp(struct listener *listener, const char *text)
{
	const struct addrinfo hints = { .ai_socktype = SOCK_STREAM,
					.ai_flags = AI_NUMERICSERV };
	const char *port = NULL;
	struct addrinfo *found;
	int err;

	listener->host = split_address(text, &port);
	if (!listener->host || !port) {
		complain(
			"cannot listen on '%s': give HOST:PORT with a port up to 65535, such as " DEFAULT_ADDRESS
			" or [::1]:7450, or unix:PATH",
			text);
		return false;
	}
	err = getaddrinfo(listener->host, port, &hints, &found);
	if (err) {
		complain("cannot listen on %s: %s", text, gai_strerror(err));
		return false;
	}
	for (const struct addrinfo *each = found; each; each = each->ai_next) {
		listener->socket = listen_at(each->ai_addr, each->ai_addrlen);
		if (listener->socket >= 0 || listener->socket == -EADDRINUSE)
			break;
	}
	freeaddrinfo(found);
	if (listener->socket < 0)
		return fail_to_listen(text, listener->socket);
	return describe_tcp(listener, text);
}

bool open_listener(struct listener *listener, const char *text)
{
	*listener = (struct listener){ .socket = -EADDRNOTAVAIL };
	return strncmp(text, UNIX_PREFIX, strlen(UNIX_PREFIX))
		       ? open_tcp(listener, text)
		       : open_unix(listener, text);
}

void remove_socket_file(const struct listener *listener)
{
	struct stat file;

	/* By now the path may be another service's. */
	if (listener->path && !lstat(listener->path, &file) &&
	    file.st_dev == listener->file.st_dev && file.st_ino == listener->file.st_ino)
		unlink(listener->path);
}

void release_listener(struct listener *listener)
{
	free(listener->address);
	free(listener->host);
}
