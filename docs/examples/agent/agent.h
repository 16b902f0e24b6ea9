/* A small monitoring agent: the IPC and memory bandwidth of each socket. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include <pmucat.h>

enum agent_metric {
	AGENT_IPC,
	AGENT_READ_BANDWIDTH, /* bytes a second */
	AGENT_WRITE_BANDWIDTH,
	AGENT_METRIC_COUNT,
};

struct agent_socket {
	/* For the last interval; NaN where there is no value. */
	double values[AGENT_METRIC_COUNT];
	bool is_taken[AGENT_METRIC_COUNT];
};

struct agent {
	struct pmucat_counters *counters;
	struct agent_socket *sockets;
	size_t socket_count;
	FILE *log; /* takes errors, warnings and the reason for each NaN */
};

/*
 * Starts counting on the handle's machine: on the simulation, or for real if that is
 * NULL. Returns 0 or a negative errno. Call agent_stop() either way.
 */
int agent_start(struct agent *agent, struct pmucat *cat,
		struct pmucat_simulation *simulation, FILE *log);
/* Ends an interval, and fills in the sockets. Returns 0 or a negative errno. */
int agent_sample(struct agent *agent);
void agent_stop(struct agent *agent);
