/* Bounds on what clients can ask of the service. docs/service.md lists them for users. */
#pragma once

#define MOST_CONNECTIONS 256
#define MOST_IDLE_SECONDS 30
#define MOST_TARGET_BYTES 16384
#define MOST_PARAMETERS 512
/* For a connection's request line, headers and libmicrohttpd's index of them. */
#define MOST_HEAD_BYTES ((size_t)96 << 10)
#define MOST_WORKERS 4
/* How long the requests under way may take once the service is told to stop. */
#define MOST_STOP_SECONDS 3
