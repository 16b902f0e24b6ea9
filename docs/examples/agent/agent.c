/* Nothing here names a vendor, a PMU or a CPU: the metrics stand for each machine's. */
#include "agent.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const metric_names[AGENT_METRIC_COUNT + 1] = {
	[AGENT_IPC] = "cpu.ipc",
	[AGENT_READ_BANDWIDTH] = "memory.read_bandwidth",
	[AGENT_WRITE_BANDWIDTH] = "memory.write_bandwidth",
};

static int fail(const struct agent *agent, int err, const char *message)
{
	fprintf(agent->log, "error: %s\n", message);
	return err;
}

int agent_start(struct agent *agent, struct pmucat *cat,
		struct pmucat_simulation *simulation, FILE *log)
{
	const struct pmucat_counter_options options = {
		.size = sizeof(options),
		.target = PMUCAT_TARGET_CPUS,
		.metrics = metric_names,
		.simulation = simulation,
	};
	const char *warning;
	int err;

	*agent = (struct agent){
		.socket_count = pmucat_machine_get_socket_count(pmucat_get_machine(cat)),
		.log = log,
	};
	agent->sockets = calloc(agent->socket_count, sizeof(*agent->sockets));
	if (!agent->sockets)
		return fail(agent, -ENOMEM, strerror(ENOMEM));
	err = pmucat_counters_open(cat, NULL, &options, &agent->counters);
	if (err)
		return fail(agent, err, pmucat_get_error(cat));
	err = pmucat_counters_start(agent->counters);
	if (err)
		return fail(agent, err, pmucat_counters_get_error(agent->counters));
	for (size_t i = 0; (warning = pmucat_counters_get_warning(agent->counters, i));
	     i++)
		fprintf(log, "warning: %s\n", warning);
	return 0;
}

static void take_value(struct agent *agent, const struct pmucat_value *value)
{
	const char *name = pmucat_metric_get_name(pmucat_value_get_metric(value));
	double number = pmucat_value_get_number(value);
	const char *note = isnan(number) ? pmucat_value_get_reason(value)
					 : pmucat_value_get_warning(value);
	int64_t socket = -1;

	/* A metric that no socket can give comes once, for the whole machine. */
	if (!pmucat_value_get_part(value, &socket) || socket < 0 ||
	    (size_t)socket >= agent->socket_count) {
		fprintf(agent->log, "%s: %s\n", name,
			isnan(number) ? note : "it is not counted for each socket");
		return;
	}
	if (*note)
		fprintf(agent->log, "%s on socket %" PRId64 ": %s\n", name, socket, note);
	for (int metric = 0; metric < AGENT_METRIC_COUNT; metric++) {
		struct agent_socket *sample = &agent->sockets[socket];

		if (strcmp(name, metric_names[metric]))
			continue;
		/* A hybrid CPU has a value for each kind of core, and none for both. */
		if (sample->is_taken[metric]) {
			fprintf(agent->log,
				"%s on socket %" PRId64
				": each kind of core has its own\n",
				name, socket);
			number = NAN;
		}
		sample->values[metric] = number;
		sample->is_taken[metric] = true;
	}
}

int agent_sample(struct agent *agent)
{
	struct pmucat_values *values;
	int err;

	for (size_t socket = 0; socket < agent->socket_count; socket++) {
		for (int metric = 0; metric < AGENT_METRIC_COUNT; metric++) {
			agent->sockets[socket].values[metric] = NAN;
			agent->sockets[socket].is_taken[metric] = false;
		}
	}
	/*
	 * What could not be read is marked, so the other metrics still get their values.
	 */
	if (pmucat_counters_read_interval(agent->counters))
		fprintf(agent->log, "warning: %s\n",
			pmucat_counters_get_error(agent->counters));
	err = pmucat_counters_evaluate_parts(agent->counters, PMUCAT_PER_SOCKET, &values);
	if (err)
		return fail(agent, err, strerror(-err));
	for (size_t i = 0; i < pmucat_values_get_count(values); i++)
		take_value(agent, pmucat_values_get(values, i));
	pmucat_values_free(values);
	return 0;
}

void agent_stop(struct agent *agent)
{
	pmucat_counters_close(NULL, agent->counters);
	free(agent->sockets);
}
