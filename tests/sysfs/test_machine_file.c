/* The machine file's format, from text to facts and back. */
#include <string.h>

#include "sysfs/load.h"
#include "sysfs/stock.h"
#include "sysfs/yaml/pattern.h"
#include "sysfs/yaml/write.h"
#include "tests/support/support.h"

#define MACHINE_TEST(function) \
	cmocka_unit_test_setup_teardown(function, enter_scratch, clean_up)

static struct pcat_arena arena;
static struct pcat_diag diag;
static struct pcat_facts facts;

static const char two_sockets[] =
	"cpus: {sockets: 2, cores_per_socket: 4, threads_per_core: 2}\n"
	"pmus:\n"
	"- name: [software, breakpoint]\n"
	"- name: cpu\n"
	"  format: {event: 'config:0-7'}\n"
	"- name: pcie_{0..1}_rc_{0..5}\n"
	"  format: {event: 'config:0-9', port: 'config1:0-3'}\n"
	"  events: {rd: event=0x2, wr: event=0x3}\n"
	"- name: imc_{0..1}\n"
	"  type: 40\n"
	"  cpumask: socket\n";

static int clean_up(void **state)
{
	pcat_arena_release(&arena);
	pcat_diag_clear(&diag);
	return leave_scratch(state);
}

static void load(const char *text)
{
	write_file("m.yaml", text);
	if (pcat_load_file(&diag, &arena, "m.yaml", NULL, &facts))
		fail_msg("%s", pcat_diag_message(&diag));
}

static void load_extension(const char *text)
{
	write_file("base.yaml", two_sockets);
	load(text_of("extends: base.yaml\n%s", text));
}

static const struct pcat_pmu_facts *find_pmu(const char *name)
{
	pcat_for_each(pmu, &facts.pmus) {
		if (!strcmp(pmu->name, name))
			return pmu;
	}
	return NULL;
}

static const char *file_of(const char *name, enum pcat_pmu_file file)
{
	const struct pcat_pmu_facts *pmu = find_pmu(name);

	return !pmu ? "no such PMU" : pmu->files[file] ? pmu->files[file] : "absent";
}

static const char *event_of(const char *name, const char *event)
{
	const struct pcat_pmu_facts *pmu = find_pmu(name);
	const char *text = pmu ? pcat_files_get(&facts.folders.items[pmu->folders]
							 .files[PCAT_FOLDER_EVENTS],
						event)
			       : "no such PMU";

	return text ? text : "absent";
}

/* Each CPU's place at that level. */
static const char *places(enum pcat_level level)
{
	const char *text = "";

	pcat_for_each(cpu, &facts.cpus)
		text = text_of("%s%s%d", text, *text ? " " : "", cpu->place[level]);
	return text;
}

/* The writer itself fails unless its text reads back as the same facts. */
static const char *written(void)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };

	if (pcat_write_machine(&diag, &facts, &text))
		fail_msg("%s", pcat_diag_message(&diag));
	return text_of("%s", text.bytes);
}

static void topology_and_types_are_filled_in(void **state)
{
	(void)state;
	load(two_sockets);
	assert_string_equal(facts.name, "m");
	assert_int_equal(facts.origin, PCAT_MODELLED);
	assert_int_equal(facts.pmus.count, 17);
	assert_string_equal(places(PCAT_LEVEL_SOCKET), "0 0 0 0 1 1 1 1 0 0 0 0 1 1 1 1");
	assert_string_equal(places(PCAT_LEVEL_NODE), "0 0 0 0 1 1 1 1 0 0 0 0 1 1 1 1");
	assert_string_equal(places(PCAT_LEVEL_L3), "0 0 0 0 4 4 4 4 0 0 0 0 4 4 4 4");
	assert_string_equal(places(PCAT_LEVEL_CORE), "0 1 2 3 4 5 6 7 0 1 2 3 4 5 6 7");
	assert_string_equal(file_of("software", PCAT_FILE_TYPE), "1");
	assert_string_equal(file_of("cpu", PCAT_FILE_TYPE), "4");
	assert_string_equal(file_of("imc_1", PCAT_FILE_TYPE), "41");
	assert_string_equal(file_of("pcie_0_rc_0", PCAT_FILE_TYPE), "42");
	assert_string_equal(file_of("pcie_1_rc_5", PCAT_FILE_TYPE), "53");
	assert_string_equal(file_of("imc_0", PCAT_FILE_CPUMASK), "0,4");
	assert_string_equal(file_of("pcie_0_rc_5", PCAT_FILE_CPUMASK), "0");
	assert_string_equal(file_of("pcie_1_rc_0", PCAT_FILE_CPUMASK), "4");
	assert_string_equal(file_of("pcie_1_rc_0", PCAT_FILE_ASSOCIATED_CPUS),
			    "4-7,12-15");
}

static void cpus_follow_from_the_pmus(void **state)
{
	(void)state;
	load("pmus:\n- name: pcie_{0..2}_rc_0\n");
	assert_string_equal(places(PCAT_LEVEL_SOCKET), "0 0 0 0 1 1 1 1 2 2 2 2");
	assert_string_equal(file_of("pcie_2_rc_0", PCAT_FILE_CPUMASK), "8");

	load("cpus: {sockets: 2}\npmus:\n- name: imc\n  cpumask: 0,8\n");
	assert_string_equal(places(PCAT_LEVEL_SOCKET), "0 0 0 0 0 1 1 1 1 1");
}

static void parts_can_be_listed_and_repeated(void **state)
{
	(void)state;
	load("cpus:\n"
	     "  sockets: {36: '0-1,4-5', 8442: '2-3,6-7'}\n"
	     "  nodes: {2: '0,4 x4'}\n"
	     "  l3: [0-1 x3, unknown: 6-7]\n"
	     "  cores: ['0,4 x4']\n"
	     "  midr: {0x410fd050: 0-5, unknown: 6-7}\n"
	     "pmus:\n"
	     "- {name: 'box{08..11}', cpumask: {each: 'socket:{0..1}'}}\n");
	assert_string_equal(facts.arch, "aarch64");
	assert_string_equal(places(PCAT_LEVEL_SOCKET), "36 36 8442 8442 36 36 8442 8442");
	assert_string_equal(places(PCAT_LEVEL_NODE), "2 3 4 5 2 3 4 5");
	assert_string_equal(places(PCAT_LEVEL_L3), "0 0 2 2 4 4 -1 -1");
	assert_string_equal(file_of("box09", PCAT_FILE_CPUMASK), "0");
	assert_string_equal(file_of("box10", PCAT_FILE_CPUMASK), "2");
	assert_contains(written(), "  l3:\n  - unknown: 6-7\n  - 0-1 x3\n");
}

static void an_extension_adds_changes_and_removes(void **state)
{
	(void)state;
	load_extension("remove: [imc_*, 'pcie_{0..1}_rc_4']\n"
		       "pmus:\n"
		       "- name: pcie_0_*\n"
		       "  events: {rd: event=0x7, wr: null}\n"
		       "- name: pcie_1_rc_6\n"
		       "  like: pcie_0_rc_0\n"
		       "  events: {new: event=0x9}\n");
	assert_int_equal(facts.pmus.count, 14);
	assert_null(find_pmu("imc_0"));
	assert_string_equal(event_of("pcie_0_rc_5", "rd"), "event=0x7");
	assert_string_equal(event_of("pcie_0_rc_5", "wr"), "absent");
	assert_string_equal(event_of("pcie_1_rc_5", "rd"), "event=0x2");
	assert_string_equal(event_of("pcie_1_rc_6", "rd"), "event=0x7");
	assert_string_equal(event_of("pcie_1_rc_6", "new"), "event=0x9");
	assert_string_equal(file_of("pcie_1_rc_6", PCAT_FILE_CPUMASK), "4");
	assert_string_equal(file_of("pcie_1_rc_6", PCAT_FILE_TYPE), "54");
}

static void a_mask_moves_off_an_offline_cpu(void **state)
{
	(void)state;
	load_extension("cpus: {offline: '4-5'}\n");
	assert_string_equal(file_of("imc_0", PCAT_FILE_CPUMASK), "0,6");
	assert_string_equal(file_of("pcie_1_rc_0", PCAT_FILE_CPUMASK), "6");
	assert_string_equal(places(PCAT_LEVEL_CORE), "0 1 2 3 6 7 0 1 2 3 12 13 6 7");

	/* No CPU of another socket stands in. */
	load_extension("cpus: {online: '0-3,8-11'}\n");
	assert_string_equal(file_of("imc_0", PCAT_FILE_CPUMASK), "0,4");
	assert_string_equal(pcat_set_text(&arena, &facts.offline), "4-7,12-15");
}

static void a_stock_machine_can_be_extended(void **state)
{
	(void)state;
	load("extends: qemu-arm64\ntracepoints:\n  demo: [start]\n");
	assert_int_equal(facts.origin, PCAT_MODELLED);
	assert_string_equal(facts.name, "m");
	assert_non_null(pcat_files_get(&facts.tracepoints.ids, "demo:start"));
	assert_non_null(pcat_files_get(&facts.tracepoints.ids, "sched:sched_switch"));
}

static void spelling_makes_no_difference(void **state)
{
	const char *plain;

	(void)state;
	load("cpu_id: GenuineIntel-6-8F-8\nnmi_watchdog: 1\ncpus:\n  sockets: 2\n"
	     "pmus:\n- name: a\n  type: 9\n  cpumask: 4\n  format:\n    event: config:0-7\n");
	plain = written();
	load("\xef\xbb\xbf"
	     "Version: '1'\r\nCPU-ID: genuineintel-6-8f-8\r\nNMI_Watchdog: \"1\"\r\nCPUs:\r\n"
	     "  SOCKETS: '2'\r\nPMUs:\r\n- Name: a\r\n  TYPE: '9'\r\n  CpuMask: \"4\"\r\n"
	     "  Format:\r\n    event: 'config:0-7'\r\n");
	assert_string_equal(written(), plain);
	assert_contains(plain, "arch: x86_64\n");
}

static void awkward_contents_are_kept(void **state)
{
	static const char body[] = "arch: unknown\n"
				   "cpus:\n"
				   "  online: unknown\n"
				   "  offline: 3\n"
				   "pmus:\n"
				   "- name: a\\{1\\}\\\\\\..b\n"
				   "  type: 7\n"
				   "  cpumask: {verbatim: socket}\n"
				   "  identifier: '0x20'\n"
				   "  events:\n"
				   "    bad: <damaged>\n"
				   "    'null': {verbatim: ''}\n"
				   "  caps:\n"
				   "    empty: ''\n"
				   "    tilde: '~'\n"
				   "- name: b_0_rc_0\n"
				   "  type: {verbatim: 7}\n"
				   "  cpumask: null\n"
				   "- name: mali0\n"
				   "  gpuinfo: Mali-G71 2 cores r0p0 0x6000\n"
				   "tracepoints: unreadable\n"
				   "damaged:\n"
				   "- sys/devices/system/cpu/online\n";

	(void)state;
	load(body);
	assert_non_null(find_pmu("a{1}\\..b"));
	assert_string_equal(file_of("b_0_rc_0", PCAT_FILE_CPUMASK), "absent");
	assert_string_equal(file_of("mali0", PCAT_FILE_TYPE), "absent");
	assert_contains(written(), body);
}

static void names_fold_into_patterns(void **state)
{
	static const char *const cases[][2] = {
		{ "[a_0_rc_0, a_0_rc_1, a_1_rc_0, a_1_rc_1]", "a_{0..1}_rc_{0..1}" },
		{ "[a_0_rc_0, a_0_rc_1, a_1_rc_0]", "a_0_rc_{0..1} a_1_rc_0" },
		{ "[m_1, m_2, m_3, m_7, m_010, n]", "m_{1..3,7,010} n" },
		{ "[x18446744073709551615, x0]", "x{18446744073709551615,0}" },
	};

	(void)state;
	for (size_t i = 0; i < PCAT_COUNT(cases); i++) {
		struct pcat_strings patterns = { 0 };
		struct pcat_strings names = { 0 };
		const char *joined = "";
		struct pcat_yaml list;

		assert_int_equal(pcat_yaml_parse(&diag, &arena, "", cases[i][0], &list),
				 0);
		assert_int_equal(pcat_pattern_expand(&diag, &arena, &list, "", &names),
				 0);
		assert_int_equal(pcat_pattern_fold(&arena, &names, &patterns), 0);
		pcat_for_each(pattern, &patterns)
			joined = text_of("%s%s%s", joined, *joined ? " " : "", *pattern);
		assert_string_equal(joined, cases[i][1]);
	}
}

static void stock_files_are_as_the_writer_gives_them(void **state)
{
	size_t count = 0;

	(void)state;
	for (; pcat_stock_machines[count].name; count++) {
		const char *name = pcat_stock_machines[count].name;
		bool found;

		assert_int_equal(pcat_load_stock(&diag, &arena, name, &facts, &found), 0);
		assert_int_equal(facts.origin == PCAT_CAPTURED,
				 !strcmp(name, "qemu-arm64"));
		assert_string_equal(
			written(),
			read_file(source_path(text_of("sysfs/stock/%s.yaml", name))));
	}
	assert_true(count >= 16);
}

static const char *const mistakes[][2] = {
	{ "", "m.yaml:1: this is no machine file" },
	{ "name: x\n", "m.yaml:1: a machine file needs 'pmus' or 'extends'" },
	{ "novelty: 1\nversion: 2\n", "m.yaml:2: the file has format version 2" },
	{ "pmus: []\ncpu: 0-3\n", "m.yaml:2: unknown key 'cpu'" },
	{ "pmus: []\norigin: real\n", "m.yaml:2: origin is 'real'" },
	{ "pmus: []\ncpu_id: '0x410fd0c0'\n",
	  "m.yaml:2: cpu_id '0x410fd0c0' needs an arch" },
	{ "pmus: []\narch: x86_64\ncpu_id: Intel\n", "m.yaml:3: cpu_id is 'Intel'" },
	{ "pmus: []\ncpu_id: GenuineIntel-6-143-8\n",
	  "m.yaml:2: cpu_id is 'GenuineIntel-6-143-8', but on x86" },
	{ "pmus: []\ncpus: 64\n", "m.yaml:2: '64' is ambiguous; write 0-63" },
	{ "pmus: []\ncpus: 0-65536\n", "m.yaml:2: '0-65536' is no list of CPUs" },
	{ "pmus: []\ncpus: {sockets: 65536}\n", "m.yaml:2: more CPUs than the limit" },
	{ "pmus: []\ncpus: {online: 0-4, sockets: 2}\n", "5 cores do not divide into 2" },
	{ "pmus: []\ncpus: {sockets: {0: 0-3, 1: 3-5}}\n",
	  "m.yaml:2: CPU 3 is listed twice" },
	{ "pmus: []\ncpus: {online: 0-3, l3: [0-2]}\n", "m.yaml:2: l3 leaves out CPU 3" },
	{ "pmus: []\ncpus: {online: 0-3, l3: [0-1 x3]}\n", "the machine has no CPU 4" },
	{ "pmus: []\ncpus: {offline: 0-3}\n", "m.yaml:2: no CPU is left online" },
	{ "pmus:\n- type: 9\n", "m.yaml:2: this PMU has no 'name'" },
	{ "pmus:\n- name: a\n- name: a\n",
	  "m.yaml:3: PMU 'a' is described already, at line 2" },
	{ "pmus:\n- name: ../a\n", "m.yaml:2: '../a' cannot be a name in sysfs" },
	{ "pmus:\n- name: '{.,x}.'\n", "m.yaml:2: '..' cannot be a name in sysfs" },
	{ "pmus:\n- name: a\n  caps: {b/c: 1}\n", "m.yaml:3: 'b/c' cannot be a name" },
	{ "pmus: []\ntracepoints: {'..': [a]}\n", "m.yaml:2: '..' cannot be a name" },
	{ "pmus:\n- name: a{5..1}\n", "m.yaml:2: '5..1' is no range" },
	{ "pmus:\n- name: a{0..1\n", "m.yaml:2: the braces in 'a{0..1' are" },
	{ "pmus:\n- name: a{0..999}_{0..999}\n",
	  "m.yaml:2: the pattern stands for more" },
	{ "pmus:\n- name: a{0..18446744073709551615}\n", "the pattern stands for more" },
	{ "pmus:\n- name: a\n  type: many\n", "m.yaml:3: type is 'many'" },
	{ "pmus:\n- {name: a, type: 9}\n- {name: b, type: 9}\n",
	  "m.yaml:3: b would have type 9" },
	{ "origin: captured\npmus:\n- name: a\n", "m.yaml:3: a has no type" },
	{ "cpus: 0-3\npmus:\n- name: a\n  cpumask: 56\n",
	  "m.yaml:4: cpumask is '56', which is not a list of CPUs that this machine has" },
	{ "pmus:\n- name: a{0..1}\n  cpumask: [0,2]\n",
	  "m.yaml:3: write cpumask as one value" },
	{ "pmus:\n- name: a{0..2}\n  cpumask: {each: [0, 2]}\n",
	  "2 values cannot be shared out among 3" },
	{ "cpus: {sockets: 2}\npmus:\n- name: a_2_rc_0\n",
	  "m.yaml:3: a_2_rc_0 belongs to a socket" },
	{ "pmus:\n- name: a\n  format:\n    event: confg:0-7\n",
	  "m.yaml:4: event is 'confg:0-7'" },
	{ "pmus:\n- name: a\n  events:\n    rd:\n", "m.yaml:4: 'rd' has no value" },
	{ "pmus:\n- name: a\n  events: {rd: event=1,umask=2}\n",
	  "m.yaml:3: 'umask=2' has no value" },
	{ "pmus:\n- name: a\n  events: {rd.scale: big}\n",
	  "m.yaml:3: rd.scale is 'big'" },
	{ "pmus:\n- name: a\n  events:\n    rd: event=1\n    dr.scale: 0.5\n",
	  "m.yaml:5: 'dr.scale' would have no effect" },
	{ "pmus:\n- {name: a, events: {rd: event=1, rd.Scale: 0.5}}\n",
	  "'rd.Scale' would" },
	{ "pmus:\n- {name: a, events: {rd: event=1, rd.per_pkg: 1}}\n",
	  "'rd.per_pkg' would" },
	{ "pmus:\n- {name: a, events: {rd: event=1, rd.units: MiB}}\n",
	  "'rd.units' would" },
	{ "pmus:\n- {name: a, events: {rd: event=1, rd_unit: MiB}}\n",
	  "'rd_unit' would" },
	{ "pmus:\n- {name: a, events: {rd: event=1, rd-sacle: 4}}\n",
	  "'rd-sacle' would" },
	{ "pmus:\n- {name: a, sinks: {etr0: near}}\n", "etr0 is 'near'" },
	{ "extends: m.yaml\n", "m.yaml:1: 'extends' goes round in a loop" },
	{ "extends: gone.yaml\n", "m.yaml:1: cannot extend gone.yaml: No such file" },
	{ "extends: vera2s\n", "did you mean 'vera-2s'?" },
	{ "extends: base.yaml\nremove: imc_2\n",
	  "m.yaml:2: the machine has no PMU 'imc_2'" },
	{ "extends: base.yaml\npmus:\n- name: cpuu\n",
	  "m.yaml:3: the machine has no PMU 'cpuu'" },
	{ "extends: base.yaml\npmus:\n- {name: cpu, events: {x: null}}\n",
	  "m.yaml:3: cpu has no events/x to remove" },
	{ "extends: base.yaml\ncpus: {offline: 16}\n",
	  "m.yaml:2: the base machine has no online CPU 16" },
	{ "extends: base.yaml\ncpus: {sockets: 4}\n",
	  "m.yaml:2: the CPUs are new, but imc_0 still has" },
};

static void mistakes_get_file_line_and_cause(void **state)
{
	(void)state;
	write_file("base.yaml", two_sockets);
	for (size_t i = 0; i < PCAT_COUNT(mistakes); i++) {
		write_file("m.yaml", mistakes[i][0]);
		pcat_diag_clear(&diag);
		if (pcat_load_file(&diag, &arena, "m.yaml", NULL, &facts) != -EINVAL)
			fail_msg("not refused:\n%s", mistakes[i][0]);
		assert_contains(pcat_diag_message(&diag), mistakes[i][1]);
	}
}

/* Release 1.0 takes each of these. */
static void a_file_that_has_an_effect_is_no_lost_property(void **state)
{
	(void)state;
	load("pmus:\n- name: a\n  format: {edge: 'config:18', inv: 'config:23'}\n"
	     "  events: {rd: config=1, rd.edge: edge, per_unit: 'inv,edge'}\n");
	assert_string_equal(event_of("a", "rd.edge"), "edge");
	assert_string_equal(event_of("a", "per_unit"), "inv,edge");
	load_extension("pmus:\n- {name: '*_0', events: {rd.scale: 2}}\n");
	assert_string_equal(event_of("pcie_1_rc_0", "rd.scale"), "2");
	load_extension("pmus:\n- {name: imc_*, events: {rd.scale: 4}}\n"
		       "- {name: imc_*, events: {rd: config=1}}\n");
	assert_string_equal(event_of("imc_1", "rd.scale"), "4");
}

static void a_small_file_cannot_stand_for_a_huge_machine(void **state)
{
	(void)state;
	write_file("m.yaml",
		   text_of("pmus:\n- name: a{1..60000}\n  caps: {wide: %09999d}\n", 1));
	assert_int_equal(pcat_load_file(&diag, &arena, "m.yaml", NULL, &facts), -EINVAL);
	assert_contains(pcat_diag_message(&diag), "m.yaml:2: with its patterns expanded");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		MACHINE_TEST(topology_and_types_are_filled_in),
		MACHINE_TEST(cpus_follow_from_the_pmus),
		MACHINE_TEST(parts_can_be_listed_and_repeated),
		MACHINE_TEST(an_extension_adds_changes_and_removes),
		MACHINE_TEST(a_mask_moves_off_an_offline_cpu),
		MACHINE_TEST(a_stock_machine_can_be_extended),
		MACHINE_TEST(spelling_makes_no_difference),
		MACHINE_TEST(awkward_contents_are_kept),
		MACHINE_TEST(names_fold_into_patterns),
		MACHINE_TEST(stock_files_are_as_the_writer_gives_them),
		MACHINE_TEST(mistakes_get_file_line_and_cause),
		MACHINE_TEST(a_file_that_has_an_effect_is_no_lost_property),
		MACHINE_TEST(a_small_file_cannot_stand_for_a_huge_machine),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
