/* Four times the input may take about four times the instructions, and not sixteen. */
#include <stdlib.h>
#include <string.h>

#include "tests/support/support.h"

#define MOST_GROWTH 5.5

#define COUNTED                                                                  \
	"valgrind --tool=cachegrind --cache-sim=no --cachegrind-out-file=counts" \
	" pmucat "
/* `repeat N TEXT` writes a line N times, with each & as the count so far. */
#define TOOLS "repeat() { seq \"$1\" | sed \"s|.*|$2|\"; }; export PMUCAT_DB=c.db; "
#define BOX "cpumask: socket, format: {event: 'config:0-15'}"
#define ONE_FAMILY "echo \"pmus: [{name: 'box_{1..$n}', " BOX "}]\" >m"
#define FAMILIES \
	"(echo pmus:; repeat $n \"- {name: f&x, " BOX ", events: {rd: event=&}}\") >m"
#define FLEET                                                                                                            \
	"mkdir f; for i in $(seq $n); do echo \"{tracepoints: {a: {b: $i}}, pmus: [{name: tracepoint}, {name: box, " BOX \
	", events: {rd: event=$i}}]}\" >f/m$i.yaml; done"

static const struct job {
	const char *name;
	int size;	   /* the smaller $n */
	const char *setup; /* a shell command */
	const char *arguments;
} jobs[] = {
	{ "aliases", 1000, "(echo aliases:; repeat $n ' a&: cs') >a",
	  "-m z16 --aliases a encode cs" },
	{ "explain", 200, ":",
	  "-m z16 explain $(repeat $n cpum_cf/event=\\& | sed 's|$|/|' | paste -sd,)" },
	{ "explain_families", 100, FAMILIES, "--sysroot m explain rd" },
	{ "warnings", 1000,
	  "(echo 'cpus: 0-1'; echo pmus:; repeat $n '- {name: f&x, cpumask: 0}') >m",
	  "--sysroot m plan '*x//'" },
	{ "pmus", 500, FAMILIES, "--sysroot m pmus" },
	{ "encode", 500, FAMILIES, "--sysroot m encode rd" },
	{ "perf_format", 2000, ONE_FAMILY,
	  "--sysroot m encode --format perf '{box/event=1/,box/event=2/}'" },
	{ "scan_families", 500, FAMILIES, "scan ./m" },
	{ "scan_fleet", 100, FLEET, "scan f/*" },
	{ "forget_fleet", 60, FLEET "; pmucat scan f/*", "forget $(repeat $n m\\&)" },
};

static double count_instructions(const struct job *job, int size)
{
	const char *folder =
		text_of("mkdir -p %d && cd %d && n=%d; " TOOLS, size, size, size);

	run_ok("%s %s", folder, job->setup);
	return strtod(run_ok("%s" COUNTED
			     "%s >/dev/null && sed -n 's/^summary: //p' counts",
			     folder, job->arguments),
		      NULL);
}

static void grows_in_step_with_its_input(void **state)
{
	const struct job *job = *state;
	double small;
	double large;

#ifdef PCAT_SEPARATE_ALLOCATIONS
	print_message("Valgrind cannot run a program that has a sanitizer\n");
	skip();
#endif
	small = count_instructions(job, job->size);
	large = count_instructions(job, 4 * job->size);
	print_message("%.1f and %.1f million instructions\n", small / 1e6, large / 1e6);
	assert_true(small > 0 && large < small * MOST_GROWTH);
}

int main(int argc, char **argv)
{
	struct CMUnitTest tests[PCAT_COUNT(jobs)];

	for (size_t i = 0; i < PCAT_COUNT(jobs); i++)
		tests[i] =
			(struct CMUnitTest){ jobs[i].name, grows_in_step_with_its_input,
					     enter_scratch, leave_scratch,
					     (void *)&jobs[i] };
	if (argc > 1)
		cmocka_set_test_filter(argv[1]);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
