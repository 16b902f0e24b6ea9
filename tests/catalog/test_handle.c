/* A handle's options, its consistent view, and a host that changes under it. */
#include <pthread.h>

#include "tests/support/answers.h"

#define BOOT_ID "proc/sys/kernel/random/boot_id"
#define UEVENTS "sys/kernel/uevent_seqnum"
#define FIRST_BOX "uncore_imc_0 20 0x0 @0,4"

static struct pmucat *open_host(const char *changes)
{
	write_tree("tree", changes);
	return open_as_host((struct pmucat_options){ .catalog = "catalog.db" });
}

static struct pmucat *boot_host(void)
{
	write_server();
	return open_host(BOOT_ID ": first\n" UEVENTS ": 1");
}

/* Returns its argument if every answer was right. */
static void *encode_on_own_handle(void *root)
{
	const struct pmucat_options options = { .size = sizeof(options), .root = root };
	struct pmucat_configs *configs = NULL;
	bool is_right = true;

	for (int round = 0; is_right && round < 20; round++) {
		struct pmucat *cat;

		is_right = !pmucat_open(&options, &cat) &&
			   !pmucat_encode(cat, "mem-loads", NULL, &configs);
		pmucat_close(cat);
		if (is_right) {
			is_right = pmucat_config_get_word(pmucat_configs_get(configs, 0),
							  0) == 0x1cd;
			pmucat_configs_free(configs);
		}
	}
	return is_right ? root : NULL;
}

static void an_unchanged_host_is_not_scanned_again(void **state)
{
	struct pmucat *cat;

	(void)state;
	boot_host();
	/* No kernel does this without a uevent, so only a scan would see it. */
	cat = open_host("PMU/uncore_imc_0/type: 50");
	assert_opens(cat, "imc_0//", FIRST_BOX);
}

static void a_reboot_or_another_node_renumbers_the_types(void **state)
{
	struct pmucat *cat;

	(void)state;
	boot_host();
	cat = open_host(BOOT_ID ": second\nPMU/uncore_imc_0/type: 50");
	assert_opens(cat, "imc_0//", "uncore_imc_0 50 0x0 @0,4");
	cat = open_host(BOOT_ID ": first\nPMU/uncore_imc_0/type: 20");
	assert_opens(cat, "imc_0//", FIRST_BOX);
}

static void a_module_adds_a_pmu(void **state)
{
	struct pmucat *cat;

	(void)state;
	boot_host();
	write_box("tree", "uncore_imc_2", 22, "0,4");
	cat = open_host("");
	assert_opens(cat, "imc_2/reads/", "uncore_imc_2 22 0x304 @0,4");
}

static void a_reloaded_module_has_another_type(void **state)
{
	struct pmucat *cat;

	(void)state;
	boot_host();
	cat = open_host(UEVENTS ": 3\nPMU/uncore_imc_0/type: 50");
	assert_opens(cat, "imc_0//", "uncore_imc_0 50 0x0 @0,4");
}

static void hotplug_moves_a_mask(void **state)
{
	struct pmucat *cat;

	(void)state;
	boot_host();
	cat = open_host(
		"sys/devices/system/cpu/online: 0-3,5-7\nPMU/uncore_imc_0/cpumask: 0,5");
	assert_opens(cat, "imc_0//", "uncore_imc_0 20 0x0 @0,5");
}

static void a_host_that_cannot_tell_of_changes_is_always_scanned(void **state)
{
	struct pmucat *cat;

	(void)state;
	write_server();
	open_host("");
	cat = open_host("PMU/uncore_imc_0/type: 50");
	assert_opens(cat, "imc_0//", "uncore_imc_0 50 0x0 @0,4");
}

static void tracepoints_are_never_taken_from_the_catalog(void **state)
{
	struct pmucat *cat = boot_host();

	(void)state;
	assert_opens(cat, "sched:sched_switch", "tracepoint 2 0x12c @0-7");
	assert_int_equal(pmucat_store(cat, NULL), 0);
	cat = open_host("sys/kernel/tracing/events/sched/sched_switch/id: 1");
	assert_opens(cat, "sched:sched_switch", "tracepoint 2 0x1 @0-7");
}

static void a_handle_sees_changes_only_when_refreshed(void **state)
{
	struct pmucat *cat = boot_host();

	(void)state;
	assert_opens(cat, "imc_0//", FIRST_BOX);
	write_file("etc/new.yaml", "aliases: {new: cs}");
	open_host(UEVENTS ": 2\nPMU/uncore_imc_0/type: 50");
	assert_opens(cat, "imc_0//", FIRST_BOX);
	assert_opens(cat, "uncore_imc_0//", FIRST_BOX);
	assert_refused(cat, "new", "unknown-event", "'new'");
	assert_int_equal(pmucat_refresh(cat), 0);
	assert_opens(cat, "imc_0//", "uncore_imc_0 50 0x0 @0,4");
	assert_opens(cat, "new", "software 1 0x3 @0-7");
}

static void a_failed_refresh_keeps_the_answers(void **state)
{
	struct pmucat *cat = boot_host();

	(void)state;
	write_file("etc/bad.yaml", "aliases: [");
	assert_int_equal(pmucat_refresh(cat), -EINVAL);
	assert_contains(pmucat_get_error(cat), "bad.yaml:");
	assert_opens(cat, "imc_0//", FIRST_BOX);
}

static void a_success_leaves_no_error_behind(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_refused(cat, "nothing", "unknown-event", "'nothing'");
	configs_of(cat, "cycles", NULL, NULL);
	assert_string_equal(pmucat_get_error(cat), "");
	assert_null(pmucat_get_error_code(cat));
	assert_contains(pmucat_get_error(NULL), "there is no handle");
}

static void options_that_conflict_or_are_unknown_are_refused(void **state)
{
	struct pmucat *cat;

	(void)state;
	assert_int_equal(
		try_open((struct pmucat_options){ .root = "/", .machine = "m" }, &cat),
		-EINVAL);
	assert_int_equal(try_open((struct pmucat_options){ .catalog = "" }, &cat),
			 -EINVAL);
	assert_int_equal(
		try_open((struct pmucat_options){ .flags = UINT64_C(1) << 63 }, &cat),
		-EINVAL);
	assert_int_equal(pmucat_refresh(cat), -EINVAL);
	assert_string_equal(placed_opens(cat, "cs", NULL, NULL),
			    "failure: the handle has no machine");
}

static void options_of_a_newer_header_work_unless_a_new_one_is_set(void **state)
{
	struct {
		struct pmucat_options known;
		uint64_t later;
	} options = { .known = { .size = sizeof(options), .flags = PMUCAT_NO_MACHINE } };
	struct pmucat *cat;

	(void)state;
	assert_int_equal(pmucat_open(&options.known, &cat), 0);
	pmucat_close(cat);
	options.later = 1;
	assert_int_equal(pmucat_open(&options.known, &cat), -E2BIG);
	pmucat_close(cat);
	options.known.size = 0;
	assert_int_equal(pmucat_open(&options.known, &cat), -EINVAL);
	pmucat_close(cat);
}

static void separate_handles_work_from_separate_threads(void **state)
{
	char root[] = "tree";
	pthread_t threads[4];
	void *results[PCAT_COUNT(threads)];

	(void)state;
	write_server();
	for (size_t i = 0; i < PCAT_COUNT(threads); i++)
		assert_int_equal(
			pthread_create(&threads[i], NULL, encode_on_own_handle, root), 0);
	for (size_t i = 0; i < PCAT_COUNT(threads); i++)
		assert_int_equal(pthread_join(threads[i], &results[i]), 0);
	for (size_t i = 0; i < PCAT_COUNT(threads); i++)
		assert_non_null(results[i]);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		HANDLE_TEST(an_unchanged_host_is_not_scanned_again),
		HANDLE_TEST(a_reboot_or_another_node_renumbers_the_types),
		HANDLE_TEST(a_module_adds_a_pmu),
		HANDLE_TEST(a_reloaded_module_has_another_type),
		HANDLE_TEST(hotplug_moves_a_mask),
		HANDLE_TEST(a_host_that_cannot_tell_of_changes_is_always_scanned),
		HANDLE_TEST(tracepoints_are_never_taken_from_the_catalog),
		HANDLE_TEST(a_handle_sees_changes_only_when_refreshed),
		HANDLE_TEST(a_failed_refresh_keeps_the_answers),
		HANDLE_TEST(a_success_leaves_no_error_behind),
		HANDLE_TEST(options_that_conflict_or_are_unknown_are_refused),
		HANDLE_TEST(options_of_a_newer_header_work_unless_a_new_one_is_set),
		HANDLE_TEST(separate_handles_work_from_separate_threads),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
