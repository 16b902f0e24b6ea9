/* The socket that the service listens on. */
#pragma once

#include <stdbool.h>
#include <sys/stat.h>

#define DEFAULT_ADDRESS "127.0.0.1:7450"

struct listener {
	int socket;
	char *address; /* "http://HOST:PORT/" with the real port, or "unix:PATH" */
	char *host;    /* as it was given; NULL for a Unix socket */
	bool is_loopback;
	const char *path; /* of a Unix socket, borrowed from the text */
	struct stat file;
};

/*
 * Takes HOST:PORT or unix:PATH. Prints why if it fails; release the listener either way.
 */
bool open_listener(struct listener *listener, const char *text);
/* Does nothing unless it is a Unix socket. */
void remove_socket_file(const struct listener *listener);
/* The socket itself is closed by whoever took it over. */
void release_listener(struct listener *listener);

/*
 * Whether a request with this Host header is meant for us. On loopback, another name is
 * a web page that has pointed its own domain at this machine.
 */
bool is_own_host(const struct listener *listener, const char *header);
