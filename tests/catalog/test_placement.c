/* Domains, and the CPUs that are left after a list, a scope or cpu=. */
#include "tests/support/answers.h"

#define ONLINE "sys/devices/system/cpu/online"

static const char *domain_of(struct pmucat *cat, const char *spec)
{
	return pmucat_config_get_domain(
		pmucat_configs_get(configs_of(cat, spec, NULL, NULL), 0));
}

static void the_domain_is_the_largest_part_that_separates_the_mask(void **state)
{
	static const char *const rows[][2] = { { "0", "host" },	  { "0,64", "socket" },
					       { "0,32", "die" }, { "0,16", "node" },
					       { "0,8", "l3" },	  { "0,4", "cluster" },
					       { "0,2", "core" }, { "0,1", "cpu" } };
	struct pmucat *cat;

	(void)state;
	write_topology("tree", (struct topology){ 65, 64, 32, 16, 8, 4, 2 });
	for (size_t i = 0; i < PCAT_COUNT(rows); i++)
		write_box("tree", text_of("%s_box", rows[i][1]), 20 + (int)i, rows[i][0]);
	cat = open_tree("");
	for (size_t i = 0; i < PCAT_COUNT(rows); i++)
		assert_string_equal(domain_of(cat, text_of("%s_box//", rows[i][1])),
				    rows[i][1]);
}

static void the_masks_of_a_whole_family_decide_the_domain(void **state)
{
	struct pmucat *cat = open_server("PMU/uncore_imc_0/cpumask: 0\n"
					 "PMU/uncore_imc_1/cpumask: 2");

	(void)state;
	assert_string_equal(domain_of(cat, "imc_0//"), "node");
	assert_string_equal(domain_of(cat, "cycles"), "cpu");
}

static void a_list_keeps_the_cpu_of_each_domain_that_it_touches(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_string_equal(placed_opens(cat, "imc_0/reads/", "5,6", NULL),
			    "uncore_imc_0 20 0x304 @4");
	assert_string_equal(placed_opens(cat, "imc_0/reads/", "3-4", NULL),
			    "uncore_imc_0 20 0x304 @0,4");
	assert_string_equal(placed_opens(cat, "cycles", "5,6", NULL), "cpu 0 0x0 @5-6");
}

static void associated_cpus_give_the_domain_exactly(void **state)
{
	struct pmucat *cat = open_server(
		"PMU/dsu_0/type: 30\nPMU/dsu_0/cpumask: 0\nPMU/dsu_0/associated_cpus: 0-2\n"
		"PMU/dsu_1/type: 31\nPMU/dsu_1/cpumask: 4\nPMU/dsu_1/associated_cpus: 3-7");

	(void)state;
	assert_string_equal(placed_opens(cat, "dsu//", "3", NULL), "dsu_1 31 0x0 @4");
}

static void sockets_count_in_the_order_of_their_package_ids(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_int_equal(pmucat_get_socket_package_id(cat, 1), 8442);
	assert_int_equal(pmucat_get_socket_package_id(cat, 2), -1);
	assert_string_equal(pmucat_get_socket_cpus(cat, 1), "4-7");
	assert_string_equal(placed_opens(cat, "cycles,imc_1/reads/", NULL, "socket:1"),
			    "cpu 0 0x0 @4-7; uncore_imc_1 21 0x304 @4");
}

static void dies_count_across_sockets(void **state)
{
	struct pmucat *cat;

	(void)state;
	write_topology("tree", (struct topology){ .cpus = 8, .socket = 4, .die = 2 });
	cat = open_tree("PMU/cpu/type: 4");
	assert_string_equal(placed_opens(cat, "cycles", NULL, "die:2"), "cpu 0 0x0 @4-5");
	assert_string_equal(placed_opens(cat, "cycles", NULL, "host"), "cpu 0 0x0 @0-7");
}

static void a_list_and_a_scope_both_apply(void **state)
{
	(void)state;
	assert_string_equal(placed_opens(open_server(""), "cycles", "1-2,7", "node:1"),
			    "cpu 0 0x0 @2");
}

static void a_domain_wider_than_the_scope_gets_a_warning(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_string_equal(
		spec_warnings(cat, "reads", NULL, "node:0"),
		"uncore_imc counts for its whole socket, which is wider than node:0\n");
	assert_string_equal(spec_warnings(cat, "reads", NULL, "socket:0"), "");
}

static void no_cpu_left_says_where_the_event_counts(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_string_equal(placed_opens(cat, "reads", NULL, "node:1"),
			    "no-cpu: reads has no CPU left in node:1; it counts on 0,4");
	assert_string_equal(placed_opens(cat, "cycles", "9", NULL),
			    "no-cpu: cycles has no CPU left for 9; it counts on 0-7");
	assert_string_equal(
		placed_opens(cat, "cycles", NULL, "socket:36"),
		"no-cpu: this machine has no CPU in socket:36 (socket:0 has CPUs 0-3; socket:1 has CPUs 4-7)");
}

static void a_scope_is_not_guessed_from_a_damaged_topology(void **state)
{
	struct pmucat *cat = open_server(
		"sys/devices/system/cpu/cpu5/topology/physical_package_id: ?");

	(void)state;
	assert_contains(placed_opens(cat, "cycles", NULL, "socket:1"),
			"no-cpu: this machine does not tell which socket");
	assert_opens(cat, "cycles", "cpu 0 0x0 @0-7");
}

static void a_malformed_list_or_scope_is_no_refusal_of_the_spec(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_contains(placed_opens(cat, "cycles", "", NULL),
			"failure: '' is no list of CPUs");
	assert_contains(placed_opens(cat, "cycles", "3-1", NULL),
			"failure: '3-1' is no list of CPUs");
	assert_contains(placed_opens(cat, "cycles", NULL, "core:1"),
			"failure: 'core:1' is no scope");
	assert_contains(placed_opens(cat, "cycles", NULL, "socket:-1"),
			"failure: 'socket:-1' is no scope");
}

static void offline_cpus_are_left_out_with_a_warning(void **state)
{
	struct pmucat *cat = open_server(ONLINE ": 0-3,5-7");

	(void)state;
	assert_opens(cat, "cycles", "cpu 0 0x0 @0-3,5-7");
	assert_opens(cat, "imc_0/reads/", "uncore_imc_0 20 0x304 @0");
	assert_contains(spec_warnings(cat, "reads", NULL, NULL), "offline CPU 4");
	assert_contains(spec_warnings(cat, "cycles", "3-4", NULL), "not online: 4");
	assert_contains(placed_opens(cat, "reads", "5", NULL), "no-cpu: ");
}

static void cpu_narrows_a_core_pmu(void **state)
{
	struct pmucat *cat = open_hybrid("");

	(void)state;
	assert_opens(cat, "instructions/cpu=1,cpu=3-4/",
		     "cpu_atom 10 0xc0 @4; cpu_core 4 0xc0 @1,3");
	assert_opens(cat, "task-clock/cpu=cpu_atom/", "software 1 0x1 @4-7");
	assert_refused(cat, "cpu_atom/event=1,cpu=0/", "no-cpu", "it counts on 4-7");
	assert_refused(cat, "cycles/cpu=65536/", "value-range", "65535");
	assert_refused(cat, "cycles/cpu=cpu_atomm/", "unknown-pmu", "'cpu_atom'");
}

static void cpu_does_not_revive_a_core_pmu_without_cpus(void **state)
{
	struct pmucat *cat = open_hybrid("PMU/cpu_atom/cpus: \n" ONLINE ": 0-3");

	(void)state;
	assert_refused(cat, "cpu_atom/event=1,cpu=0/", "no-cpu", "no online CPU");
	assert_opens(cat, "instructions/cpu=0/", "cpu_core 4 0xc0 @0");
}

static void cpu_replaces_an_uncore_mask(void **state)
{
	struct pmucat *cat = open_server("");

	(void)state;
	assert_opens(cat, "imc_0/reads,cpu=2/", "uncore_imc_0 20 0x304 @2");
	assert_string_equal(spec_warnings(cat, "imc_0/reads,cpu=3-4/", NULL, NULL), "");
	assert_contains(spec_warnings(cat, "imc_0/reads,cpu=2-3/", NULL, NULL),
			"several CPUs of one socket");
}

static void uncovered_cores_get_a_warning(void **state)
{
	struct pmucat *cat = open_hybrid("");

	(void)state;
	assert_contains(spec_warnings(cat, "slots", NULL, NULL),
			"slots does not count on CPUs 4-7");
	assert_string_equal(spec_warnings(cat, "slots", "0-3", NULL), "");
	assert_string_equal(spec_warnings(cat, "cycles", NULL, NULL), "");
}

static void cores_that_have_no_pmu_get_a_warning_too(void **state)
{
	struct pmucat *cat = open_server("PMU/cpu/cpus: 0-5");

	(void)state;
	assert_contains(spec_warnings(cat, "cycles", NULL, NULL),
			"does not count on CPUs 6-7");
}

static void sub_numa_clusters_move_the_masks(void **state)
{
	struct pmucat *cat;

	(void)state;
	write_topology("tree",
		       (struct topology){ .cpus = 12, .socket = 6, .node = 2, .l3 = 6 });
	write_intel_cpuinfo("tree", 0xae);
	for (int box = 0; box < 6; box++) {
		write_box("tree", text_of("uncore_cha_%d", box), 20 + box, "0,6");
		write_box("tree", text_of("uncore_imc_%d", box), 30 + box, "0,6");
	}
	cat = open_tree("");
	assert_opens(
		cat, "cha_[125]//",
		"uncore_cha_1 21 0x0 @0,6; uncore_cha_2 22 0x0 @2,8; uncore_cha_5 25 0x0 @4,10");
	assert_opens(
		cat, "imc_[024]//",
		"uncore_imc_0 30 0x0 @2,8; uncore_imc_2 32 0x0 @0,6; uncore_imc_4 34 0x0 @4,10");
	assert_string_equal(domain_of(cat, "cha//"), "node");
}

/* Granite Rapids with three nodes of two CPUs in each of two sockets. */
static struct pmucat *open_clustered(const char *mask, const char *online)
{
	write_topology("tree",
		       (struct topology){ .cpus = 12, .socket = 6, .node = 2, .l3 = 6 });
	write_intel_cpuinfo("tree", 0xad);
	for (int box = 0; box < 3; box++)
		write_box("tree", text_of("uncore_cha_%d", box), 20 + box, mask);
	return open_tree(text_of("sys/devices/system/cpu/online: %s", online));
}

static void a_box_stays_in_its_node_wherever_hotplug_left_the_mask(void **state)
{
	(void)state;
	assert_opens(
		open_clustered("3,11", "0-11"), "cha//",
		"uncore_cha_0 20 0x0 @0,6; uncore_cha_1 21 0x0 @2,8; uncore_cha_2 22 0x0 @4,10");
	assert_opens(
		open_clustered("0,7", "0-1,3-5,7-9,11"), "cha//",
		"uncore_cha_0 20 0x0 @0,7; uncore_cha_1 21 0x0 @3,8; uncore_cha_2 22 0x0 @4,11");
}

static void a_node_without_cpus_moves_only_its_own_boxes(void **state)
{
	struct pmucat *cat = open_clustered("0,8", "0-3,8-11");

	(void)state;
	assert_opens(
		cat, "cha//",
		"uncore_cha_0 20 0x0 @0,8; uncore_cha_1 21 0x0 @2,8; uncore_cha_2 22 0x0 @0,10");
	assert_contains(handle_warnings(cat), "a sub-NUMA cluster has no online CPU");
}

static void a_device_without_a_mask_is_opened_once(void **state)
{
	struct pmucat *cat;

	(void)state;
	write_server();
	write_box("tree", "amdgpu_df_0", 30, NULL);
	cat = open_tree("");
	assert_opens(cat, "amdgpu_df/reads/", "amdgpu_df_0 30 0x304 @0");
	assert_string_equal(placed_opens(cat, "amdgpu_df/reads/", "5-6", NULL),
			    "amdgpu_df_0 30 0x304 @0");
	assert_string_equal(domain_of(cat, "amdgpu_df/reads/"), "host");
	assert_contains(spec_warnings(cat, "amdgpu_df/reads/", NULL, NULL),
			"opened on one CPU");
	assert_contains(
		run_ok("pmucat --sysroot tree encode --format perf amdgpu_df/reads/"),
		",cpu=0/");
}

static void only_an_unknown_pmu_without_a_mask_is_in_doubt(void **state)
{
	struct pmucat *cat;

	(void)state;
	write_server();
	write_box("tree", "novel", 30, NULL);
	write_box("tree", "msr", 31, NULL);
	cat = open_tree("");
	assert_opens(cat, "novel/reads/,msr/reads/",
		     "novel 30 0x304 @0-7; msr 31 0x304 @0-7");
	assert_contains(spec_warnings(cat, "novel/reads/", NULL, NULL),
			"cpu=N opens it once");
	assert_string_equal(
		spec_warnings(cat, "msr/reads/,cs,novel/reads,cpu=0/", NULL, NULL), "");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		HANDLE_TEST(the_domain_is_the_largest_part_that_separates_the_mask),
		HANDLE_TEST(the_masks_of_a_whole_family_decide_the_domain),
		HANDLE_TEST(a_list_keeps_the_cpu_of_each_domain_that_it_touches),
		HANDLE_TEST(associated_cpus_give_the_domain_exactly),
		HANDLE_TEST(sockets_count_in_the_order_of_their_package_ids),
		HANDLE_TEST(dies_count_across_sockets),
		HANDLE_TEST(a_list_and_a_scope_both_apply),
		HANDLE_TEST(a_domain_wider_than_the_scope_gets_a_warning),
		HANDLE_TEST(no_cpu_left_says_where_the_event_counts),
		HANDLE_TEST(a_scope_is_not_guessed_from_a_damaged_topology),
		HANDLE_TEST(a_malformed_list_or_scope_is_no_refusal_of_the_spec),
		HANDLE_TEST(offline_cpus_are_left_out_with_a_warning),
		HANDLE_TEST(cpu_narrows_a_core_pmu),
		HANDLE_TEST(cpu_does_not_revive_a_core_pmu_without_cpus),
		HANDLE_TEST(cpu_replaces_an_uncore_mask),
		HANDLE_TEST(uncovered_cores_get_a_warning),
		HANDLE_TEST(cores_that_have_no_pmu_get_a_warning_too),
		HANDLE_TEST(sub_numa_clusters_move_the_masks),
		HANDLE_TEST(a_box_stays_in_its_node_wherever_hotplug_left_the_mask),
		HANDLE_TEST(a_node_without_cpus_moves_only_its_own_boxes),
		HANDLE_TEST(a_device_without_a_mask_is_opened_once),
		HANDLE_TEST(only_an_unknown_pmu_without_a_mask_is_in_doubt),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
