/* The snapshot and mock commands. */
#include <unistd.h>

#include "sysfs/stock.h"
#include "tests/support/support.h"

static const char *const odd_machines[] = { "odd-broken", "odd-names", "odd-no-pmu",
					    "odd-topology", "odd-typed-by-hand" };

static void assert_round_trip(const char *machine)
{
	run_ok("pmucat %s snapshot -o first.yaml && pmucat --sysroot first.yaml mock tree",
	       machine);
	assert_string_equal(run_ok("pmucat --sysroot tree snapshot && rm -r tree"),
			    read_file("first.yaml"));
}

static void snapshot_mock_snapshot_gives_the_same_bytes(void **state)
{
	(void)state;
	assert_round_trip("");
	for (size_t i = 0; pcat_stock_machines[i].name; i++)
		assert_round_trip(text_of("-m %s", pcat_stock_machines[i].name));
	for (size_t i = 0; i < PCAT_COUNT(odd_machines); i++) {
		run_ok("mkdir %s && tar -xf '%s/%s.tar.gz' -C %s", odd_machines[i],
		       source_path("test-fixtures/odd"), odd_machines[i],
		       odd_machines[i]);
		assert_round_trip(text_of("--sysroot %s", odd_machines[i]));
	}
}

static void what_is_unknown_or_damaged_stays_so(void **state)
{
	(void)state;
	write_file("m.yaml",
		   "arch: unknown\n"
		   "cpus: {online: 0-5, offline: 2, sockets: {7: 0-2, unknown: 3-5}}\n"
		   "pmus:\n"
		   "- {name: system, cpumask: <damaged>, caps: {a: <damaged>}}\n"
		   "- {name: mali0, gpu_driver: panfrost}\n"
		   "- {name: mali1, gpuinfo: Mali-G71 2 cores r0p0 0x6000}\n"
		   "tracepoints: unreadable\n"
		   "damaged: [../outside]\n");
	assert_round_trip("--sysroot m.yaml");
	assert_contains(read_file("first.yaml"), "  cpumask: <damaged>\n");
	assert_contains(read_file("first.yaml"), "tracepoints: unreadable\n");
	assert_contains(
		run("pmucat --sysroot m.yaml mock in/tree && pmucat --sysroot in/tree pmus")
			.err,
		"../outside is damaged");
	assert_string_equal(run_ok("ls -A in"), "tree\n");
}

static void a_tree_is_modelled_unless_the_user_says_otherwise(void **state)
{
	const char *text;

	(void)state;
	write_tree("rack7", "PMU/software/type: 1");
	assert_contains(run_ok("pmucat --sysroot rack7/ snapshot"),
			"name: rack7\norigin: modelled\n");
	text = run_ok("pmucat --sysroot rack7 snapshot --origin captured --name web");
	assert_contains(text, "name: web\norigin: captured\n");
	assert_lacks(text, "rack7");
	assert_int_equal(run("pmucat --sysroot rack7 snapshot --origin real").status, 2);
}

static void the_host_is_captured_without_its_name(void **state)
{
	(void)state;
	assert_contains(run_ok("pmucat snapshot"), "\nname: host\norigin: captured\n");
}

static void a_snapshot_replaces_its_file_whole_or_not_at_all(void **state)
{
	(void)state;
	write_file("real.yaml", "old\n");
	run_ok("ln -s real.yaml link.yaml && chmod 600 real.yaml");
	assert_int_equal(
		run("trap '' XFSZ; ulimit -f 1; pmucat -m z16 snapshot -o link.yaml")
			.status,
		2);
	assert_string_equal(read_file("real.yaml"), "old\n");
	run_ok("pmucat -m z16 snapshot -o link.yaml");
	assert_contains(read_file("real.yaml"), "name: z16\n");
	assert_string_equal(run_ok("stat -c %%a real.yaml; ls -A -I .cache"),
			    "600\nlink.yaml\nreal.yaml\n");
}

static void a_folder_in_use_is_refused(void **state)
{
	struct outcome outcome;

	(void)state;
	write_file("used/.hidden", "mine\n");
	outcome = run("pmucat -m z16 mock used");
	assert_int_equal(outcome.status, 2);
	assert_contains(outcome.err, "used is not empty");
	assert_int_equal(run("pmucat -m z16 mock missing/../used").status, 2);
	assert_int_equal(run("pmucat -m z16 mock used/.hidden").status, 2);
	assert_string_equal(run_ok("ls -A used"), ".hidden\n");
	assert_string_equal(
		run_ok("mkdir empty && cd empty && pmucat -m z16 mock . >/dev/null && ls -A"),
		"pmucat-mock.yaml\nproc\nsys\n");
}

static void a_mock_that_would_differ_is_not_left(void **state)
{
	struct outcome outcome;

	(void)state;
	write_file("m.yaml", "arch: aarch64\ncpu_id: {verbatim: x}\npmus: []\n");
	outcome = run("pmucat --sysroot m.yaml mock tree");
	assert_int_equal(outcome.status, 2);
	assert_contains(outcome.err, "no sysfs tree can show this machine");
	assert_int_equal(access("tree", F_OK), -1);
}

static void lscpu_accepts_a_mock(void **state)
{
	(void)state;
	need_command("lscpu --version");
	write_file(
		"m.yaml",
		"cpu_id: GenuineIntel-6-8F-8\n"
		"cpus: {sockets: 2, cores_per_socket: 20, threads_per_core: 2, nodes: 4, offline: 1}\n"
		"pmus: []\n");
	run_ok("pmucat --sysroot m.yaml mock tree");
	assert_string_equal(
		run_ok("lscpu --sysroot tree -p=cpu,socket,node | grep -E '^(0|1|10|39|79),'"),
		"0,0,0\n10,0,1\n39,1,3\n79,1,3\n");
	assert_contains(run_ok("LC_ALL=C lscpu --sysroot tree | tr -s ' '"),
			"Thread(s) per core: 2\n");
}

static void perf_accepts_a_mock(void **state)
{
	const char *shown;

	(void)state;
	need_command("perf --version");
	write_file("m.yaml", "pmus:\n"
			     "- name: demo_0\n"
			     "  type: 4242\n"
			     "  format: {event: 'config:0-7', umask: 'config:8-15'}\n"
			     "  events: {reads: 'event=0x5,umask=0xcf'}\n");
	run_ok("pmucat --sysroot m.yaml mock tree");
	/* perf shows the attr, which the running kernel then refuses. */
	shown = run("SYSFS_PATH=$PWD/tree/sys perf stat -vv -e demo_0/reads/ true 2>&1 | tr -s ' '")
			.out;
	assert_contains(shown, " type 4242");
	assert_contains(shown, " config 0xcf05");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCRATCH_TEST(snapshot_mock_snapshot_gives_the_same_bytes),
		SCRATCH_TEST(what_is_unknown_or_damaged_stays_so),
		SCRATCH_TEST(a_tree_is_modelled_unless_the_user_says_otherwise),
		SCRATCH_TEST(the_host_is_captured_without_its_name),
		SCRATCH_TEST(a_snapshot_replaces_its_file_whole_or_not_at_all),
		SCRATCH_TEST(a_folder_in_use_is_refused),
		SCRATCH_TEST(a_mock_that_would_differ_is_not_left),
		SCRATCH_TEST(lscpu_accepts_a_mock),
		SCRATCH_TEST(perf_accepts_a_mock),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
