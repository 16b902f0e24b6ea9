/*
 * The agent's unit test. It needs no root and no PMU; run it in this folder.
 *
 *	cc test_agent.c agent.c $(pkg-config --cflags --libs pmucat) -lm -o test_agent
 */
#include <math.h>

#include "agent.h"

#define NS_PER_SECOND UINT64_C(1000000000)
#define MAX_SOCKETS 2
#define LINE 64 /* the bytes that one CAS command moves */

/* Each expected value follows from the file's rates and the machine's shape. */
static const struct test_case {
	const char *machine;
	const char *simulation;
	int second;
	size_t socket_count;
	double expected[MAX_SOCKETS][AGENT_METRIC_COUNT];
} cases[] = {
	/* clang-format off */
	/* 8 memory controllers in each socket. Two rates change after the first second. */
	{ "spr-2s", "intel.yaml", 1, 2, {
		{ 6e9 / 3e9,   8 * 1e8 * LINE,   8 * 1e7 * LINE },
		{ 1.5e9 / 3e9, 8 * 2.5e7 * LINE, 8 * 1e7 * LINE } } },
	{ "spr-2s", "intel.yaml", 2, 2, {
		{ 6e9 / 2e9,   8 * 1e8 * LINE,   8 * 5e7 * LINE },
		{ 1.5e9 / 2e9, 8 * 2.5e7 * LINE, 8 * 5e7 * LINE } } },
	/* 12 in each socket, and each is a PMU of that socket alone. */
	{ "zen4-2s", "amd.yaml", 1, 2, {
		{ 3e9 / 2e9, 12 * 5e7 * LINE, 12 * 2e7 * LINE },
		{ 5e9 / 2e9, 12 * 1e8 * LINE, 12 * 2e7 * LINE } } },
	{ "vera-2s", "nvidia.yaml", 1, 2, {
		{ 9e9 / 3e9, 2e11, 4e10 },
		{ 3e9 / 3e9, 5e10, 4e10 } } },
	/* What cannot be counted is no 0, and does not cost the rest. */
	{ "qemu-arm64", "no-memory.yaml", 1, 2, {
		{ 7.5e8 / 1e9, NAN, NAN },
		{ 7.5e8 / 1e9, NAN, NAN } } },
	/* Neither kind of core's IPC may pass for the socket's. */
	{ "adl-hybrid", "hybrid.yaml", 1, 1, { { NAN, 0, 0 } } },
	/* clang-format on */
};

static bool is_near(double value, double expected)
{
	return isnan(expected) ? isnan(value) : fabs(value - expected) <= 1e-6 * expected;
}

static bool has_expected_values(const struct agent *agent, const struct test_case *test)
{
	bool is_right = true;

	if (agent->socket_count != test->socket_count) {
		printf("%zu sockets, not %zu\n", agent->socket_count, test->socket_count);
		return false;
	}
	for (size_t socket = 0; socket < agent->socket_count; socket++) {
		for (int metric = 0; metric < AGENT_METRIC_COUNT; metric++) {
			double value = agent->sockets[socket].values[metric];
			double expected = test->expected[socket][metric];

			if (is_near(value, expected))
				continue;
			printf("socket %zu, metric %d: %g, not %g\n", socket, metric,
			       value, expected);
			is_right = false;
		}
	}
	return is_right;
}

static bool passes(const struct test_case *test)
{
	/* The flags keep this user's tables and aliases out of the test. */
	const struct pmucat_options options = {
		.size = sizeof(options),
		.machine = test->machine,
		.flags = PMUCAT_NO_CATALOG | PMUCAT_NO_DEFAULT_ALIASES | PMUCAT_READ_ONLY,
	};
	struct pmucat_simulation *simulation = NULL;
	struct agent agent = { 0 };
	struct pmucat *cat;
	bool is_right;
	int err = pmucat_open(&options, &cat);

	if (!err)
		err = pmucat_simulation_open(cat, test->simulation, &simulation);
	if (err)
		printf("%s\n", pmucat_get_error(cat));
	else
		err = agent_start(&agent, cat, simulation, stdout);
	for (int second = 0; !err && second < test->second; second++) {
		err = pmucat_simulation_advance(simulation, NS_PER_SECOND);
		if (!err)
			err = agent_sample(&agent);
	}
	is_right = !err && has_expected_values(&agent, test);
	agent_stop(&agent);
	pmucat_simulation_close(simulation);
	pmucat_close(cat);
	return is_right;
}

int main(void)
{
	int status = 0;

	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
		bool is_right = passes(&cases[i]);

		printf("%s: %s, second %d\n", is_right ? "ok" : "FAILED",
		       cases[i].machine, cases[i].second);
		status |= !is_right;
	}
	return status;
}
