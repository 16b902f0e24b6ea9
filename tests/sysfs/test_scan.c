/* Reading a tree: the CPU's identity, and files that are not what they should be. */
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/answers.h"

#define BUS "tree/sys/bus/event_source/devices"
#define BOTH_READS "uncore_imc_0 20 0x304 @0,4; uncore_imc_1 21 0x304 @0,4"
#define SECOND_READS "uncore_imc_1 21 0x304 @0,4"

static const char *identity_of(const char *cpuinfo)
{
	const struct pmucat_machine *machine;

	write_file("tree/proc/cpuinfo", cpuinfo);
	machine = pmucat_get_machine(open_tree("PMU/software/type: 1"));
	return text_of("%s %s", pmucat_machine_get_arch(machine),
		       pmucat_machine_get_cpu_id(machine));
}

/* Writes the server, and returns the path of a file that it then removes. */
static const char *without_first_reads(void)
{
	write_server();
	assert_int_equal(unlink(BUS "/uncore_imc_0/events/reads"), 0);
	return BUS "/uncore_imc_0/events/reads";
}

static void assert_only_first_reads_is_lost(void)
{
	struct pmucat *cat = open_tree("");

	assert_contains(handle_warnings(cat),
			"sys/bus/event_source/devices/uncore_imc_0/events/reads");
	assert_refused(cat, "imc_0/reads/", "unavailable", "events/reads");
	assert_opens(cat, "imc/reads/", SECOND_READS);
	assert_contains(spec_warnings(cat, "imc/reads/", NULL, NULL),
			"left out uncore_imc_0");
	assert_opens(cat, "imc_0/event=1/", "uncore_imc_0 20 0x1 @0,4");
}

static void an_x86_id_has_a_decimal_family_and_a_hex_model(void **state)
{
	(void)state;
	assert_string_equal(
		identity_of(
			"vendor_id\t: AuthenticAMD\ncpu family\t: 25\nmodel\t\t: 17\nmodel name\t: 9654\nstepping\t: 10\n"),
		"x86_64 AuthenticAMD-25-11-A");
	assert_string_equal(
		identity_of(
			"vendor_id : GenuineIntel\ncpu family : 6\nmodel : 143\nstepping : unknown\n"),
		"x86_64 GenuineIntel-6-8F");
}

static void an_x86_id_without_a_model_is_not_guessed(void **state)
{
	(void)state;
	assert_string_equal(
		identity_of(
			"vendor_id : GenuineIntel\ncpu family : 6\nmodel name : 85\n"),
		"x86_64 ");
	assert_contains(handle_warnings(open_tree("")), "proc/cpuinfo");
}

static void an_arm_id_is_each_distinct_midr(void **state)
{
	(void)state;
	write_tree("tree/sys/devices/system/cpu",
		   "online: 0-2\n"
		   "cpu0/regs/identification/midr_el1: 0x00000000412fd050\n"
		   "cpu1/regs/identification/midr_el1: 0x00000000414fd0b0\n"
		   "cpu2/regs/identification/midr_el1: 0x00000000412fd050");
	assert_string_equal(
		identity_of("processor : 0\nCPU implementer : 0x41\nCPU revision : 0\n"),
		"aarch64 0x412fd050 0x414fd0b0");
}

static void without_midr_files_an_arm_id_comes_from_cpuinfo(void **state)
{
	static const char a15[] =
		"CPU implementer\t: 0x41\nCPU architecture: 7\nCPU variant\t: 0x2\nCPU part\t: 0xc0f\nCPU revision\t: 3\n\n";
	static const char a7[] =
		"CPU implementer\t: 0x41\nCPU architecture: 7\nCPU variant\t: 0x0\nCPU part\t: 0xc07\nCPU revision\t: 3\n\n";

	(void)state;
	write_tree("tree/sys/devices/system/cpu", "online: 0,2");
	assert_string_equal(
		identity_of(text_of("processor : 0\n%sprocessor : 2\n%s", a7, a15)),
		"armv7l 0x410fc073 0x412fc0f3");
	/* Old kernels give one id, after the last CPU. */
	assert_string_equal(
		identity_of(text_of(
			"Processor : ARMv7\nprocessor : 0\n\nprocessor : 1\n\n%s", a15)),
		"armv7l 0x412fc0f3");
	assert_string_equal(
		identity_of("processor : 0\nCPU implementer : 0x41\nCPU part : 0xd03\n"),
		"aarch64 ");
}

static void a_power_id_is_its_pvr(void **state)
{
	(void)state;
	assert_string_equal(
		identity_of(
			"processor : 0\ncpu : POWER9\nrevision : 2.2 (pvr 004e 1202)\n"),
		"ppc64le 0x004e1202");
}

static void a_riscv_id_joins_three_registers(void **state)
{
	(void)state;
	assert_string_equal(
		identity_of(
			"processor : 0\nhart : 1\nmvendorid : 0x489\nmarchid : 0x8000000000000007\nmimpid : 0x4210427\n"),
		"riscv64 0x489-0x8000000000000007-0x4210427");
}

static void an_s390_id_comes_from_sysinfo_and_service_levels(void **state)
{
	(void)state;
	write_file(
		"tree/proc/sysinfo",
		"Manufacturer:   IBM\nType:   8561\nModel:   703    T01\nModel Capacity: 703 1\n");
	write_file(
		"tree/proc/service_levels",
		"CPU-MF: Counter facility: version=3.6 authorization=002f\nCPU-MF: Sampling facility: min_rate=1\n");
	assert_string_equal(identity_of("vendor_id : IBM/S390\n# processors : 2\n"),
			    "s390x IBM,8561,703,T01,3.6,002f");
}

static void the_arch_file_wins_over_cpuinfo(void **state)
{
	(void)state;
	write_tree("tree", "proc/sys/kernel/arch: ppc64");
	assert_string_equal(identity_of("revision : 2.1 (pvr 004b 0201)\n"),
			    "ppc64 0x004b0201");
}

static void a_tree_with_only_pmus_gives_their_events(void **state)
{
	struct pmucat *cat;

	(void)state;
	write_box("tree", "msr", 9, NULL);
	cat = open_tree("");
	assert_opens(cat, "reads", "msr 9 0x304 @");
	assert_contains(spec_warnings(cat, "reads", NULL, NULL),
			"does not tell its CPUs");
}

static void a_tree_without_the_bus_is_walked(void **state)
{
	struct pmucat *cat = open_tree("sys/devices/box/type: 12\n"
				       "sys/devices/box/cpumask: 3\n"
				       "sys/devices/battery/type: Mains");

	(void)state;
	assert_int_equal(pmucat_machine_get_pmu_count(pmucat_get_machine(cat)), 1);
	assert_opens(cat, "box/config=1/", "box 12 0x1 @3");
}

static void padding_around_a_value_is_trimmed(void **state)
{
	static const char padded[] = "\xef\xbb\xbf event=0x4,umask=0x3 \r\n\0\0";
	struct pmucat *cat;

	(void)state;
	write_bytes(without_first_reads(), padded, sizeof(padded));
	cat = open_tree("");
	assert_string_equal(handle_warnings(cat), "");
	assert_opens(cat, "reads", BOTH_READS);
}

static void an_empty_event_costs_only_itself(void **state)
{
	(void)state;
	write_file(without_first_reads(), "");
	assert_only_first_reads_is_lost();
}

static void a_nul_within_an_event_does_not_cut_it_short(void **state)
{
	static const char text[] = "event=0x4\0,umask=0x3";

	(void)state;
	write_bytes(without_first_reads(), text, sizeof(text));
	assert_only_first_reads_is_lost();
}

static void a_huge_event_is_not_read_in_part(void **state)
{
	(void)state;
	write_file(without_first_reads(), text_of("event=0x4%*s", 1 << 20, ",umask=0x3"));
	assert_only_first_reads_is_lost();
}

static void a_fifo_is_not_waited_for(void **state)
{
	(void)state;
	assert_int_equal(mkfifo(without_first_reads(), 0600), 0);
	assert_only_first_reads_is_lost();
}

static void a_device_is_not_read(void **state)
{
	struct stat zero;

	(void)state;
	assert_int_equal(stat("/dev/zero", &zero), 0);
	if (mknod(without_first_reads(), S_IFCHR | 0600, zero.st_rdev)) {
		print_message("this user may not make a device\n");
		skip();
	}
	assert_only_first_reads_is_lost();
}

static void an_unreadable_event_is_damaged(void **state)
{
	const char *path = without_first_reads();

	(void)state;
	write_file(path, "event=1");
	assert_int_equal(chmod(path, 0), 0);
	act_as_ordinary_user();
	assert_only_first_reads_is_lost();
}

static void a_link_loop_is_damaged(void **state)
{
	(void)state;
	assert_int_equal(symlink("reads", without_first_reads()), 0);
	assert_only_first_reads_is_lost();
}

static void a_link_that_leaves_the_tree_is_not_followed(void **state)
{
	(void)state;
	write_file("tree-beside/reads", "event=0x77");
	assert_int_equal(
		symlink("../../../../../../../tree-beside/reads", without_first_reads()),
		0);
	assert_string_equal(read_file(BUS "/uncore_imc_0/events/reads"), "event=0x77");
	assert_only_first_reads_is_lost();
}

static void a_link_within_the_tree_is_followed(void **state)
{
	struct pmucat *cat;

	(void)state;
	write_server();
	write_tree("tree/sys/devices/platform/box", "type: 30\ncpumask: 2");
	assert_int_equal(symlink("../../../devices/platform/box", BUS "/box"), 0);
	cat = open_tree("");
	assert_opens(cat, "box//", "box 30 0x0 @2");
}

static void a_pmu_whose_link_leads_nowhere_is_missed_by_its_family(void **state)
{
	struct pmucat *cat;

	(void)state;
	write_server();
	assert_int_equal(symlink("gone", BUS "/uncore_imc_2"), 0);
	cat = open_tree("");
	assert_contains(handle_warnings(cat), "uncore_imc_2/type");
	assert_contains(spec_warnings(cat, "imc/event=1/", NULL, NULL),
			"left out uncore_imc_2");
}

static void a_damaged_type_or_mask_costs_the_pmu(void **state)
{
	struct pmucat *cat = open_server("PMU/uncore_imc_0/cpumask: 0,four\n"
					 "PMU/cpu/type: 4294967300");

	(void)state;
	assert_refused(cat, "imc_0/reads/", "unavailable",
		       "uncore_imc_0/cpumask holds '0,four'");
	assert_refused(cat, "cycles", "unavailable", "cpu/type holds '4294967300'");
	assert_opens(cat, "imc/reads/", SECOND_READS);
}

static void a_damaged_format_costs_what_needs_the_field(void **state)
{
	struct pmucat *cat = open_server("PMU/cpu/format/umask: config:8-");

	(void)state;
	assert_refused(cat, "mem-loads", "unavailable", "cpu/format/umask is damaged");
	assert_refused(cat, "cpu/umask=1/", "unavailable", "cpu/format/umask is damaged");
	assert_opens(cat, "instructions", "cpu 4 0xc0 @0-7");
}

static void a_damaged_scale_is_not_taken_for_one(void **state)
{
	struct pmucat *cat = open_server("PMU/uncore_imc_0/events/reads.scale: 6,1e-5");

	(void)state;
	assert_refused(cat, "imc_0/reads/", "unavailable", "reads.scale holds '6,1e-5'");
}

static void a_damaged_tracepoint_id_is_no_config(void **state)
{
	struct pmucat *cat =
		open_server("sys/kernel/tracing/events/sched/sched_waking/id: 12x");

	(void)state;
	assert_refused(cat, "sched:sched_waking", "unavailable", "id file");
	assert_opens(cat, "sched:sched_switch", "tracepoint 2 0x12c @0-7");
}

static void an_unreadable_tracefs_is_a_hint(void **state)
{
	struct pmucat *cat;

	(void)state;
	write_server();
	assert_int_equal(chmod("tree/sys/kernel/tracing", 0), 0);
	act_as_ordinary_user();
	cat = open_tree("");
	assert_int_equal(chmod("tree/sys/kernel/tracing", 0700), 0);
	assert_refused(cat, "sched:sched_switch", "unknown-event",
		       "tracefs was unreadable");
	assert_opens(cat, "reads", BOTH_READS);
}

static void a_root_that_is_none_is_named_with_the_cause(void **state)
{
	struct pmucat *cat;

	(void)state;
	assert_int_equal(try_open((struct pmucat_options){ .root = "nowhere" }, &cat),
			 -ENOENT);
	assert_string_equal(pmucat_get_error(cat), "nowhere: No such file or directory");
	write_file("folder/file", "");
	assert_int_equal(try_open((struct pmucat_options){ .root = "folder" }, &cat),
			 -ENOENT);
	assert_contains(pmucat_get_error(cat), "folder: no sys/ folder");
	assert_int_equal(symlink("..", "folder/sys"), 0);
	assert_int_equal(try_open((struct pmucat_options){ .root = "folder" }, &cat),
			 -EXDEV);
	assert_contains(pmucat_get_error(cat), "leaves the tree");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		HANDLE_TEST(an_x86_id_has_a_decimal_family_and_a_hex_model),
		HANDLE_TEST(an_x86_id_without_a_model_is_not_guessed),
		HANDLE_TEST(an_arm_id_is_each_distinct_midr),
		HANDLE_TEST(a_power_id_is_its_pvr),
		HANDLE_TEST(a_riscv_id_joins_three_registers),
		HANDLE_TEST(an_s390_id_comes_from_sysinfo_and_service_levels),
		HANDLE_TEST(the_arch_file_wins_over_cpuinfo),
		HANDLE_TEST(a_tree_with_only_pmus_gives_their_events),
		HANDLE_TEST(a_tree_without_the_bus_is_walked),
		HANDLE_TEST(padding_around_a_value_is_trimmed),
		HANDLE_TEST(an_empty_event_costs_only_itself),
		HANDLE_TEST(a_nul_within_an_event_does_not_cut_it_short),
		HANDLE_TEST(a_huge_event_is_not_read_in_part),
		HANDLE_TEST(a_fifo_is_not_waited_for),
		HANDLE_TEST(a_device_is_not_read),
		HANDLE_TEST(an_unreadable_event_is_damaged),
		HANDLE_TEST(a_link_loop_is_damaged),
		HANDLE_TEST(a_link_that_leaves_the_tree_is_not_followed),
		HANDLE_TEST(a_link_within_the_tree_is_followed),
		HANDLE_TEST(a_pmu_whose_link_leads_nowhere_is_missed_by_its_family),
		HANDLE_TEST(a_damaged_type_or_mask_costs_the_pmu),
		HANDLE_TEST(a_damaged_format_costs_what_needs_the_field),
		HANDLE_TEST(a_damaged_scale_is_not_taken_for_one),
		HANDLE_TEST(a_damaged_tracepoint_id_is_no_config),
		HANDLE_TEST(an_unreadable_tracefs_is_a_hint),
		HANDLE_TEST(a_root_that_is_none_is_named_with_the_cause),
		HANDLE_TEST(without_midr_files_an_arm_id_comes_from_cpuinfo),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
