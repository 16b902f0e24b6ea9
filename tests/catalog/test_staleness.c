/* pmucat_is_stale() and pmucat_refresh() see a change in each input, and only that. */
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/text.h"
#include "tests/support/answers.h"
#include "tests/support/disk.h"

#define BOOTED "proc/sys/kernel/random/boot_id: first\nsys/kernel/uevent_seqnum: 1"
#define MOUNTS "proc/thread-self/mountinfo: "
#define IMPORT "import --cpu GenuineIntel-6-EE table.json"
#define LIBPFM_NAME "MEM_LOAD_RETIRED.L3_MISS"
#define SKYLAKE_SERVER 0x55

static const char *this_program;

/* A command to run once, just after the next look at a path with that ending. */
static struct {
	const char *ending;
	const char *command;
} after_look;

int statx(int dirfd, const char *path, int flags, unsigned int mask, struct statx *buf)
{
	int result = (int)syscall(SYS_statx, dirfd, path, flags, mask, buf);

	if (!result && after_look.ending && pcat_has_suffix(path, after_look.ending)) {
		after_look.ending = NULL;
		run_ok("%s", after_look.command);
	}
	return result;
}

static void write_inputs(void)
{
	write_server();
	write_intel_cpuinfo("tree", 0xee);
	write_event_file("table.json", 1, 0x11);
}

static struct pmucat *open_root(void)
{
	struct pmucat *cat = must_open((struct pmucat_options){ .root = "tree" });

	assert_false(pmucat_is_stale(cat));
	return cat;
}

static void refresh_once(struct pmucat *cat)
{
	assert_true(pmucat_is_stale(cat));
	assert_true(pmucat_is_stale(cat));
	if (pmucat_refresh(cat))
		fail_msg("%s", pmucat_get_error(cat));
	assert_false(pmucat_is_stale(cat));
}

static void follow_imports(const char *options)
{
	struct pmucat *cat;

	write_inputs();
	cat = open_root();
	run_ok("pmucat " IMPORT " %s", options);
	assert_refused(cat, "EV.0", "unknown-event", "EV.0");
	refresh_once(cat);
	assert_opens(cat, "EV.0", "cpu 4 0x11 @0-7");
	write_event_file("table.json", 1, 0x12);
	run_ok("pmucat " IMPORT " %s", options);
	assert_opens(cat, "EV.0", "cpu 4 0x11 @0-7");
	refresh_once(cat);
	assert_opens(cat, "EV.0", "cpu 4 0x12 @0-7");
	run_ok("rm -rf .local system.db");
	refresh_once(cat);
	assert_refused(cat, "EV.0", "unknown-event", "EV.0");
}

static void the_users_catalog_comes_changes_and_goes(void **state)
{
	(void)state;
	follow_imports("");
}

static void the_systems_catalog_comes_changes_and_goes(void **state)
{
	(void)state;
	follow_imports("--system");
}

static void import_event_and_metric(int code)
{
	write_quoted("table.json",
		     text_of("[{'EventName': 'EV.0', 'EventCode': '%d'},"
			     " {'MetricName': 'mine', 'MetricExpr': 'EV.0 * %d'}]",
			     code, code));
	run_ok("pmucat " IMPORT);
}

static void new_metrics_are_not_mixed_with_old_events(void **state)
{
	const struct pmucat_filter filter = { .size = sizeof(filter), .pattern = "mine" };
	struct pmucat_metrics *metrics;
	struct pmucat *cat;

	(void)state;
	write_inputs();
	import_event_and_metric(1);
	cat = open_root();
	import_event_and_metric(2);
	assert_int_equal(pmucat_list_metrics(cat, &filter, NULL, &metrics), -ESTALE);
	assert_contains(pmucat_get_error(cat), "refresh the handle");
	assert_opens(cat, "EV.0", "cpu 4 0x1 @0-7");
	refresh_once(cat);

	/* Storing a machine leaves the tables as they are. */
	run_ok("pmucat scan tree");
	assert_int_equal(pmucat_list_metrics(cat, &filter, NULL, &metrics), 0);
	assert_string_equal(pmucat_metric_get_formula(pmucat_metrics_get(metrics, 0)),
			    "EV.0 * 2");
	pmucat_metrics_free(metrics);
}

static void a_catalog_is_restored_from_a_backup(void **state)
{
	struct pmucat *cat;

	(void)state;
	write_inputs();
	run_ok("pmucat " IMPORT " --system && cp -p system.db backup");
	write_event_file("table.json", 1, 0x12);
	run_ok("pmucat " IMPORT " --system");
	cat = open_root();
	run_ok("cp -p backup system.db");
	refresh_once(cat);
	assert_opens(cat, "EV.0", "cpu 4 0x11 @0-7");
}

/* The link leads to "first" when it is stamped and afterwards, but not when it is read.
 */
static struct pmucat *open_during_swap(struct pmucat_options options, const char *link)
{
	struct pmucat *cat;

	/* The stamp of a file that has only just changed would be taken twice. */
	run_ok("ln -sfn $PWD/first %s && sleep 0.05", link);
	after_look.ending = link;
	after_look.command = text_of("ln -sfn $PWD/second %s", link);
	cat = must_open(options);
	assert_null(after_look.ending);
	run_ok("ln -sfn $PWD/first %s", link);
	return cat;
}

static void a_link_to_a_catalog_is_swapped_and_swapped_back(void **state)
{
	const struct pmucat_options options = { .machine = "tree", .catalog = "link.db" };
	struct pmucat *cat;

	(void)state;
	write_inputs();
	run_ok("pmucat --db first scan tree && pmucat --db first " IMPORT);
	write_event_file("table.json", 1, 0x12);
	write_tree("tree", "PMU/uncore_imc_0/type: 50");
	run_ok("pmucat --db second scan tree && pmucat --db second " IMPORT);
	cat = open_during_swap(options, "link.db");
	refresh_once(cat);
	assert_opens(cat, "EV.0", "cpu 4 0x11 @0-7");
	assert_opens(cat, "imc_0//", "uncore_imc_0 20 0x0 @0,4");
}

static void links_to_aliases_are_swapped_and_swapped_back(void **state)
{
	const char *const files[] = { "link.yaml", NULL };
	struct pmucat_options options = { .root = "tree", .alias_files = files };
	struct pmucat *cat;

	(void)state;
	write_inputs();
	write_file("first", "aliases: {mine: r1}");
	write_file("second", "aliases: {mine: r2}");
	cat = open_during_swap(options, "link.yaml");
	refresh_once(cat);
	assert_opens(cat, "mine", "cpu 4 0x1 @0-7");

	run_ok("mv first a.yaml && mkdir first && mv a.yaml first && rm second");
	options.alias_files = NULL;
	cat = open_during_swap(options, "etc");
	refresh_once(cat);
	assert_opens(cat, "mine", "cpu 4 0x1 @0-7");
}

/* While another program has the file open, commits stay in the WAL. */
static void a_catalog_that_was_switched_to_wal_is_followed(void **state)
{
	const struct pmucat_options options = { .machine = "tree", .catalog = "wal.db" };
	struct pmucat *cat;
	sqlite3 *other;

	(void)state;
	write_inputs();
	run_ok("pmucat --db wal.db scan tree && pmucat --db wal.db " IMPORT);
	assert_int_equal(sqlite3_open("wal.db", &other), 0);
	assert_int_equal(sqlite3_exec(other,
				      "PRAGMA journal_mode = WAL; SELECT * FROM machines",
				      NULL, NULL, NULL),
			 0);
	cat = must_open(options);
	write_event_file("table.json", 1, 0x12);
	write_tree("tree", "PMU/uncore_imc_0/type: 50");
	run_ok("pmucat --db wal.db scan tree && pmucat --db wal.db " IMPORT);
	assert_int_equal(pmucat_refresh(cat), 0);
	assert_opens(cat, "EV.0", "cpu 4 0x12 @0-7");
	assert_opens(cat, "imc_0//", "uncore_imc_0 50 0x0 @0,4");
	sqlite3_close(other);
}

static void a_stored_machine_is_replaced_and_forgotten(void **state)
{
	struct pmucat *cat;

	(void)state;
	write_inputs();
	run_ok("pmucat scan tree");
	cat = must_open((struct pmucat_options){ .machine = "tree" });
	write_tree("tree", "PMU/uncore_imc_0/type: 50");
	assert_false(pmucat_is_stale(cat));
	run_ok("pmucat scan tree");
	refresh_once(cat);
	assert_opens(cat, "imc_0//", "uncore_imc_0 50 0x0 @0,4");
	run_ok("pmucat forget tree");
	assert_int_equal(pmucat_refresh(cat), -ENOENT);
	assert_true(pmucat_is_stale(cat));
	assert_opens(cat, "imc_0//", "uncore_imc_0 50 0x0 @0,4");
}

static void a_stored_machine_comes_to_hide_a_stock_one(void **state)
{
	struct pmucat *cat = must_open((struct pmucat_options){ .machine = "z16" });

	(void)state;
	write_inputs();
	run_ok("pmucat --sysroot tree scan --name z16");
	refresh_once(cat);
	assert_opens(cat, "imc_0//", "uncore_imc_0 20 0x0 @0,4");
}

static void alias_folders_and_their_files_come_change_and_go(void **state)
{
	static const char *const paths[] = { "etc/a.yaml", ".config/pmucat/a.yml" };
	struct pmucat *cat;

	(void)state;
	write_inputs();
	cat = open_root();
	for (size_t i = 0; i < PCAT_COUNT(paths); i++) {
		write_file(paths[i], "aliases: {mine: r1}");
		refresh_once(cat);
		assert_opens(cat, "mine", "cpu 4 0x1 @0-7");
		write_file(paths[i], "aliases: {mine: r2}");
		refresh_once(cat);
		assert_opens(cat, "mine", "cpu 4 0x2 @0-7");
		assert_int_equal(unlink(paths[i]), 0);
		refresh_once(cat);
		assert_refused(cat, "mine", "unknown-event", "mine");
	}
}

/* The size stays, and the file's times would too if the stamp were taken at once. */
static void a_change_right_after_a_look_is_seen(void **state)
{
	const char *const files[] = { "a.yaml", NULL };
	struct pmucat *cat;

	(void)state;
	write_file("a.yaml", "aliases: {mine: r10}");
	write_file("m.yaml", "{cpus: 0, pmus: [{name: cpu, type: 4}]}");
	cat = must_open(
		(struct pmucat_options){ .root = "m.yaml", .alias_files = files });
	for (int code = 11; code < 30; code++) {
		write_file("a.yaml", text_of("aliases: {mine: r%d}", code));
		assert_int_equal(pmucat_refresh(cat), 0);
		assert_opens(cat, "mine", text_of("cpu 4 0x%d @0", code));
	}
}

static void piped_aliases_serve_every_refresh_and_every_machine(void **state)
{
	static const char text[] = "aliases: {mine: r1}";
	const char *files[] = { NULL, NULL };
	struct pmucat *cat;
	int ends[2];

	(void)state;
	write_inputs();
	assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
	assert_int_equal(write(ends[1], text, strlen(text)), strlen(text));
	close(ends[1]);
	files[0] = text_of("/proc/self/fd/%d", ends[0]);
	cat = must_open((struct pmucat_options){ .root = "tree", .alias_files = files });
	close(ends[0]);
	assert_false(pmucat_is_stale(cat));
	write_tree("tree", "PMU/uncore_imc_0/type: 50");
	refresh_once(cat);
	assert_opens(cat, "mine", "cpu 4 0x1 @0-7");
	run_ok("echo mine >e.txt; echo '%s' | pmucat --aliases /dev/stdin check -f e.txt spr-2s zen4-2s",
	       text);
}

static void a_machine_file_changes_through_its_base(void **state)
{
	struct pmucat *cat;

	(void)state;
	write_file("base.yaml", "{cpus: 0, pmus: [{name: box, type: 10}]}");
	write_file("m.yaml", "extends: ./base.yaml");
	cat = must_open((struct pmucat_options){ .root = "m.yaml" });
	assert_false(pmucat_is_stale(cat));
	write_file("base.yaml", "{cpus: 0, pmus: [{name: box, type: 11}]}");
	refresh_once(cat);
	assert_contains(placed_opens(cat, "box//", NULL, NULL), "box 11 ");
	assert_int_equal(unlink("base.yaml"), 0);
	assert_true(pmucat_is_stale(cat));
	assert_string_equal(pmucat_get_error(cat), "");
	assert_int_equal(pmucat_refresh(cat), -EINVAL);
}

static void relative_paths_outlast_a_change_of_folder(void **state)
{
	const char *const files[] = { "a.yaml", NULL };
	struct pmucat *cat;

	(void)state;
	write_inputs();
	write_file("a.yaml", "aliases: {mine: r1}");
	run_ok("mkdir elsewhere && pmucat --db c.db " IMPORT);
	cat = must_open((struct pmucat_options){
		.root = "tree", .catalog = "c.db", .alias_files = files });
	assert_int_equal(chdir("elsewhere"), 0);
	assert_false(pmucat_is_stale(cat));
	write_file("../a.yaml", "aliases: {mine: EV.0}");
	refresh_once(cat);
	assert_opens(cat, "mine", "cpu 4 0x11 @0-7");
}

static void storing_the_host_does_not_make_it_stale(void **state)
{
	struct pmucat *cat;

	(void)state;
	write_inputs();
	write_tree("tree", BOOTED);
	cat = open_as_host((struct pmucat_options){ 0 });
	assert_false(pmucat_is_stale(cat));
	write_tree("tree", "sys/kernel/uevent_seqnum: 2\nPMU/uncore_imc_0/type: 50");
	refresh_once(cat);
	assert_opens(cat, "imc_0//", "uncore_imc_0 50 0x0 @0,4");
}

static void a_host_without_a_stamp_is_compared_whole(void **state)
{
	struct pmucat *cat;

	(void)state;
	write_inputs();
	cat = open_as_host((struct pmucat_options){ 0 });
	assert_false(pmucat_is_stale(cat));
	write_tree("tree", "PMU/uncore_imc_0/type: 50");
	refresh_once(cat);
	assert_opens(cat, "imc_0//", "uncore_imc_0 50 0x0 @0,4");
}

static void a_scan_in_a_sandbox_does_not_serve_outside_it(void **state)
{
	struct pmucat *cat;

	(void)state;
	write_inputs();
	write_tree("tree", BOOTED "\n" MOUNTS "9 1 0:40 / /sys/devices/system/node rw");
	run_ok("mv tree/sys/devices/system/node hidden");
	cat = open_as_host((struct pmucat_options){ 0 });
	assert_lacks(placed_opens(cat, "cs", NULL, "node:1"), "@2-3");
	run_ok("mv hidden tree/sys/devices/system/node");
	write_tree("tree", MOUNTS "1 1 0:20 / /sys rw");
	cat = open_as_host((struct pmucat_options){ 0 });
	assert_string_equal(placed_opens(cat, "cs", NULL, "node:1"),
			    "software 1 0x3 @2-3");
}

static void the_list_of_machines_shows_the_host_as_it_is_now(void **state)
{
	struct pmucat_machines *machines;
	struct pmucat *cat;

	(void)state;
	write_inputs();
	write_tree("tree", BOOTED);
	open_as_host((struct pmucat_options){ 0 });
	write_tree("tree", "sys/devices/system/cpu/online: 0-5");
	cat = open_as_host((struct pmucat_options){ .flags = PMUCAT_NO_MACHINE });
	assert_int_equal(pmucat_list_machines(cat, &machines), 0);
	assert_string_equal(pmucat_machine_get_name(pmucat_machines_get(machines, 0)),
			    "host");
	assert_string_equal(pmucat_machine_get_cpus(pmucat_machines_get(machines, 0)),
			    "0-5");
	pmucat_machines_free(machines);
}

static void lists_outlive_a_refresh_and_the_handle(void **state)
{
	const struct pmucat_options options = { .size = sizeof(options), .root = "tree" };
	const struct pmucat_filter filter = { .size = sizeof(filter), .pattern = "EV.0" };
	struct pmucat_inspection *inspection;
	struct pmucat_configs *configs;
	struct pmucat_events *events;
	struct pmucat_events *found;
	struct pmucat_pmus *pmus;
	struct pmucat *cat;

	(void)state;
	write_inputs();
	/*
	 * Large enough for the index to be mapped, so that a dangling list would crash.
	 */
	write_event_file("table.json", 100, 0x11);
	run_ok("pmucat " IMPORT " && pmucat --sysroot tree search made-up");
	assert_int_equal(pmucat_open(&options, &cat), 0);
	assert_int_equal(pmucat_list_events(cat, &filter, &events), 0);
	assert_int_equal(pmucat_search_events(cat, "made-up", NULL, &found), 0);
	assert_int_equal(pmucat_list_pmus(cat, "imc_1", &pmus), 0);
	assert_int_equal(pmucat_encode(cat, "EV.0", NULL, &configs), 0);
	assert_int_equal(pmucat_explain(cat, "EV.0", NULL, &inspection), 0);
	run_ok("rm -r .local .cache");
	refresh_once(cat);
	pmucat_close(cat);

	assert_string_equal(pmucat_event_get_name(pmucat_events_get(events, 0)), "EV.0");
	assert_contains(pmucat_event_get_description(pmucat_events_get(found, 99)),
			"made-up");
	assert_string_equal(pmucat_pmu_get_name(pmucat_pmus_get(pmus, 0)),
			    "uncore_imc_1");
	assert_contains(pmucat_event_get_description(
				pmucat_config_get_event(pmucat_configs_get(configs, 0))),
			"made-up");
	assert_contains(
		pmucat_event_get_terms(pmucat_origin_get_event(pmucat_encoding_get_origin(
			pmucat_inspection_get_encoding(inspection, 0), 0))),
		"event=0x11");
	pmucat_events_free(events);
	pmucat_events_free(found);
	pmucat_pmus_free(pmus);
	pmucat_configs_free(configs);
	pmucat_inspection_free(inspection);
}

/* Runs in a process that has $SHADOW on its library path, and the real one in $REAL. */
static void follow_libpfm(void **state)
{
	struct pmucat *cat;

	(void)state;
	write_server();
	write_intel_cpuinfo("tree", SKYLAKE_SERVER);
	run_ok("pmucat scan tree");
	cat = must_open((struct pmucat_options){ .machine = "tree" });
	assert_opens(cat, LIBPFM_NAME, "cpu 4 0x20d1 @0-7");
	assert_false(pmucat_is_stale(cat));

	run_ok("echo broken >\"$SHADOW/libpfm.so.4\"");
	refresh_once(cat);
	assert_refused(cat, LIBPFM_NAME, "unknown-event", "libpfm4 cannot be loaded");
	assert_int_equal(run("pmucat -m tree list --source libpfm4").status, 1);

	/* A newer release, which spells one umask in another way. */
	run_ok("rm \"$SHADOW/libpfm.so.4\"; LC_ALL=C sed s/L3_MISS/L9_MISS/g \"$REAL\" >\"$SHADOW/libpfm.so.4\"");
	refresh_once(cat);
	assert_opens(cat, "MEM_LOAD_RETIRED.L9_MISS", "cpu 4 0x20d1 @0-7");
	assert_contains(run_ok("pmucat -m tree list MEM_LOAD_RETIRED"), "L9_MISS");

	run_ok("rm \"$SHADOW/libpfm.so.4\"");
	refresh_once(cat);
	assert_opens(cat, LIBPFM_NAME, "cpu 4 0x20d1 @0-7");
}

static void libpfm4_is_shadowed_broken_and_upgraded(void **state)
{
	void *library = dlopen("libpfm.so.4", RTLD_LAZY);
	struct link_map *file;

	(void)state;
	need_x86_libpfm4();
	assert_non_null(library);
	assert_int_equal(dlinfo(library, RTLD_DI_LINKMAP, &file), 0);
	run_ok("mkdir lib; REAL='%s' SHADOW=$PWD/lib LD_LIBRARY_PATH=$PWD/lib '%s' libpfm4",
	       file->l_name, this_program);
	dlclose(library);
}

int main(int argc, char **argv)
{
	const struct CMUnitTest with_library_path[] = { HANDLE_TEST(follow_libpfm) };
	const struct CMUnitTest tests[] = {
		HANDLE_TEST(the_users_catalog_comes_changes_and_goes),
		HANDLE_TEST(the_systems_catalog_comes_changes_and_goes),
		HANDLE_TEST(new_metrics_are_not_mixed_with_old_events),
		HANDLE_TEST(a_catalog_is_restored_from_a_backup),
		HANDLE_TEST(a_link_to_a_catalog_is_swapped_and_swapped_back),
		HANDLE_TEST(links_to_aliases_are_swapped_and_swapped_back),
		HANDLE_TEST(a_catalog_that_was_switched_to_wal_is_followed),
		HANDLE_TEST(a_stored_machine_is_replaced_and_forgotten),
		HANDLE_TEST(a_stored_machine_comes_to_hide_a_stock_one),
		HANDLE_TEST(alias_folders_and_their_files_come_change_and_go),
		HANDLE_TEST(a_change_right_after_a_look_is_seen),
		HANDLE_TEST(piped_aliases_serve_every_refresh_and_every_machine),
		HANDLE_TEST(a_machine_file_changes_through_its_base),
		HANDLE_TEST(relative_paths_outlast_a_change_of_folder),
		HANDLE_TEST(storing_the_host_does_not_make_it_stale),
		HANDLE_TEST(a_host_without_a_stamp_is_compared_whole),
		HANDLE_TEST(a_scan_in_a_sandbox_does_not_serve_outside_it),
		HANDLE_TEST(the_list_of_machines_shows_the_host_as_it_is_now),
		HANDLE_TEST(lists_outlive_a_refresh_and_the_handle),
		HANDLE_TEST(libpfm4_is_shadowed_broken_and_upgraded),
	};
	static char path[PATH_MAX];

	if (argc > 1)
		return cmocka_run_group_tests(with_library_path, NULL, NULL);
	this_program = realpath(argv[0], path);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
