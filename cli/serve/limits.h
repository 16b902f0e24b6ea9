/* Bounds on what clients can ask of the service. docs/limits.md lists them for users. */
#pragma once

#define MOST_CONNECTIONS 256
#define MOST_IDLE_SECONDS 30
#define MOST_TARGET_BYTES 16384
#define MOST_PARAMETERS 512
/* A pattern is matched against every name, in time that grows with its length. */
#define MOST_PATTERN_BYTES 512
/* For a connection's request line, headers and libmicrohttpd's index of them. */
#define MOST_HEAD_BYTES ((size_t)96 << 10)
#define MOST_WORKERS 4
#define MOST_OPEN_HANDLES 16
/* How long the requests under way may take once the service is told to stop. */
#define MOST_STOP_SECONDS 3

/* What one request may cost. */
#define MOST_CPU_SECONDS 2
#define MOST_WORKING_MIB 16
#define MOST_REPLY_MIB 16
/* For the replies that clients have yet to read. A small one is always sent. */
#define MOST_UNSENT_MIB 128
#define SMALL_REPLY_BYTES ((size_t)256 << 10)

#define MIB ((size_t)1 << 20)
