/* GPUs and their events, as the command shows them. */
#include "tests/support/support.h"

#define G610 "Mali-G610 4 cores r0p0 0xA867"

static void write_machine(const char *gpuinfo)
{
	write_tree("root", text_of("sys/devices/system/cpu/online: 0-3\n"
				   "PMU/software/type: 1\n"
				   "sys/class/misc/mali0/device/gpuinfo: %s",
				   gpuinfo));
}

/* The JSON without any blanks, so that a test can look for several keys at once. */
static const char *json_of(const char *arguments)
{
	return run_ok("pmucat --sysroot root -j %s | tr -d ' \\n\\t'", arguments);
}

static void assert_counter(const char *spec, const char *block, int index, int count)
{
	assert_contains(json_of(text_of("encode %s", spec)),
			text_of("\"block\":\"%s\",\"index\":%d,\"count\":%d,", block,
				index, count));
}

static void assert_refused(const char *spec, const char *code, const char *message)
{
	struct outcome outcome = run("pmucat --sysroot root -j encode '%s'", spec);

	assert_int_equal(outcome.status, 1);
	assert_contains(outcome.out, text_of("\"%s\"", code));
	assert_contains(outcome.out, message);
}

static void pmus_shows_the_gpu_with_its_caps(void **state)
{
	const char *json;

	(void)state;
	write_machine(G610);
	json = json_of("pmus mali");
	assert_contains(json, "\"name\":\"mali0\"");
	assert_contains(json, "\"family\":\"mali\"");
	assert_contains(json, "\"kind\":\"gpu\"");
	assert_contains(json, "\"product\":\"Mali-G610\"");
	assert_contains(json, "\"revision\":\"r0p0\"");
	assert_contains(json, "\"cores\":\"4\"");
}

static void built_in_events_follow_the_generation(void **state)
{
	static const char *const names[] = { "GPU_ACTIVE",     "FRAG_ACTIVE",
					     "COMPUTE_ACTIVE", "ARITH_WORDS",
					     "LS_ISSUE",       "TEX_ISSUE" };
	static const struct {
		const char *id;
		int indexes[6];
		int arithmetic_count;
		int load_store_count;
	} gpus[] = {
		{ "0x0720", { 4, 4, 17, 21, 24, 29 }, 1, 1 },
		{ "0x0860", { 6, 4, 22, 27, 32, 42 }, 1, 1 },
		{ "0x6221", { 6, 4, 22, 28, 44, 40 }, 1, 5 },
		{ "0x7211", { 6, 4, 22, 28, 44, 43 }, 1, 5 },
		{ "0x9093", { 6, 4, 22, 27, 44, 39 }, 3, 5 },
		{ "0xa867", { 4, 4, 22, 27, 44, 39 }, 3, 5 },
		{ "0xc870", { 4, 4, 22, 27, 44, 39 }, 3, 5 },
	};

	(void)state;
	for (size_t i = 0; i < PCAT_COUNT(gpus); i++) {
		int counts[] = {
			1, 1, 1, gpus[i].arithmetic_count, gpus[i].load_store_count, 1
		};

		write_machine(text_of("Mali 2 cores r0p0 %s", gpus[i].id));
		for (size_t event = 0; event < PCAT_COUNT(names); event++)
			assert_counter(text_of("mali/%s/", names[event]),
				       event ? "shader" : "frontend",
				       gpus[i].indexes[event], counts[event]);
	}
}

static void stand_in_says_that_it_is_one(void **state)
{
	(void)state;
	write_machine(G610);
	assert_contains(json_of("list LS_ISSUE"), "Nearestequivalent");
	assert_contains(json_of("list LS_ISSUE"), "\"unit\":\"cycles\"");
	assert_contains(json_of("list LS_ISSUE"), "\"source\":\"builtin\"");
	assert_contains(run_ok("pmucat --sysroot root list LS_ISSUE"), "Nearest");
	assert_contains(run_ok("pmucat --sysroot root list --source builtin"),
			"stands for");
	write_machine("Mali-T86x 4 cores r2p0 0x0860");
	assert_lacks(json_of("list LS_ISSUE"), "Nearestequivalent");
	assert_contains(json_of("list LS_ISSUE"), "\"unit\":\"instructions\"");
}

static void any_counter_can_be_named_raw(void **state)
{
	(void)state;
	write_machine(G610);
	assert_counter("mali/block=shader,index=27/", "shader", 27, 1);
	assert_counter("mali0/index=0x3f,block=Tiler/", "tiler", 63, 1);
	assert_counter("mali/block=2,index=60,count=4/", "memory", 60, 4);
	assert_counter("gpu_active", "frontend", 4, 1);
	write_machine("Mali-G720 4 cores r0p0 0xc870");
	assert_counter("mali/block=shader,index=127/", "shader", 127, 1);
}

static void what_selects_no_counter_is_refused(void **state)
{
	(void)state;
	write_machine(G610);
	assert_refused("mali/block=shader,index=64/", "value-range", "maximum 63");
	assert_refused("mali/block=shader,index=62,count=3/", "value-range", "index 64");
	assert_refused("mali/block=shader,index=3/", "value-range", "minimum is 4");
	assert_refused("mali/block=shader,index=8,count=0/", "value-range", "count");
	assert_refused("mali/block=4,index=8/", "value-range", "block");
	assert_refused("mali/block=l2,index=8/", "syntax",
		       "frontend, tiler, memory or shader");
	assert_refused("mali/index=8/", "missing-parameter", "'block'");
	assert_refused("mali/block=shader/", "missing-parameter", "'index'");
	assert_refused("mali/GPU_ACTIVE/u", "unknown-term", "no modifiers");
	assert_refused("mali/GPU_ACTIVE,cpu=1/", "unknown-term", "no cpu=");
	assert_refused("mali/GPU_ACTIVE,period=9/", "unknown-term", "no period");
	assert_refused("mali/GPU_ACTIVE,config1=1/", "unknown-term", "no config words");
	assert_refused("mali/GPU_ACTIV/", "unknown-event", "GPU_ACTIVE");
}

static void gpu_event_has_no_perf_attr(void **state)
{
	static const char *const formats[] = { "perf", "c" };

	(void)state;
	write_machine(G610);
	assert_lacks(json_of("encode GPU_ACTIVE"), "\"type\"");
	assert_lacks(json_of("encode GPU_ACTIVE"), "\"config\"");
	for (size_t i = 0; i < PCAT_COUNT(formats); i++) {
		struct outcome outcome = run(
			"pmucat --sysroot root encode --format %s task-clock,GPU_ACTIVE",
			formats[i]);

		assert_int_not_equal(outcome.status, 0);
		assert_string_equal(outcome.out, "");
		assert_contains(outcome.err, "has no perf_event_attr");
	}
}

static void unusable_gpu_gives_its_reason(void **state)
{
	(void)state;
	write_tree("root", "PMU/software/type: 1\n"
			   "sys/bus/platform/drivers/panfrost/ff9a0000.gpu/uevent: ");
	assert_contains(run_ok("pmucat --sysroot root pmus"), "panfrost");
	assert_refused("mali/GPU_ACTIVE/", "unavailable", "driven by panfrost");
	assert_refused("mali/block=shader,index=27/", "unavailable",
		       "driven by panfrost");
	write_machine("Mali-X 4 cores r0p0 0xf00f");
	assert_refused("mali0/GPU_ACTIVE/", "unavailable", "unknown product id 0xf00f");
}

static void gpus_survive_snapshot_mock_and_catalog(void **state)
{
	const char *pmus;

	(void)state;
	write_machine(G610);
	write_tree("root", "sys/class/misc/mali1/device/gpuinfo: garbled\n"
			   "sys/class/misc/mali2/dev: 10:1\n"
			   "sys/bus/platform/drivers/panthor/fb000000.gpu/uevent: ");
	pmus = run_ok("pmucat --sysroot root -j pmus");
	assert_contains(pmus, "mali3");
	run_ok("pmucat --sysroot root snapshot -o board.yaml && "
	       "pmucat --sysroot board.yaml mock mocked && pmucat --sysroot root scan");
	assert_string_equal(run_ok("pmucat --sysroot board.yaml -j pmus"), pmus);
	assert_string_equal(run_ok("pmucat --sysroot mocked -j pmus"), pmus);
	assert_string_equal(run_ok("pmucat -m root -j pmus"), pmus);
}

static void machine_file_describes_a_gpu_or_says_what_is_wrong(void **state)
{
	static const char *const mistakes[][2] = {
		{ "{name: mali0, gpuinfo: G610}", "gpuinfo must be a line like" },
		{ "{name: mali0, gpu_driver: pan}", "kbase, lima, panfrost or panthor" },
		{ "{name: gpu, gpuinfo: " G610 "}", "named mali0" },
		{ "{name: mali0, type: 9, gpuinfo: " G610 "}", "no 'type'" },
		{ "{name: mali0, gpu_driver: panthor, gpuinfo: " G610 "}",
		  "one of the two" },
	};

	(void)state;
	write_file("root", "pmus:\n  - {name: mali0, gpuinfo: " G610 "}\n");
	assert_counter("TEX_ISSUE", "shader", 39, 1);
	for (size_t i = 0; i < PCAT_COUNT(mistakes); i++) {
		struct outcome outcome;

		write_file("root", text_of("pmus:\n  - %s\n", mistakes[i][0]));
		outcome = run("pmucat --sysroot root pmus");
		assert_int_equal(outcome.status, 2);
		assert_contains(outcome.err, "root:2: ");
		assert_contains(outcome.err, mistakes[i][1]);
	}
}

static void search_explain_and_decode_cover_gpu_events(void **state)
{
	const char *text;

	(void)state;
	write_machine(G610);
	assert_contains(json_of("search texture"), "\"name\":\"TEX_ISSUE\"");
	text = run_ok("pmucat --sysroot root explain GPU_ACTIVE");
	assert_contains(text, "block=frontend,index=4,count=1");
	assert_lacks(text, "config");
	assert_contains(json_of("decode mali/block=shader,index=44,count=5/"),
			"LS_ISSUE");
}

#define LAYOUT(gpu, counters)                                                        \
	"<HardwareLayout gpu='" gpu "'>\n<CounterBlock type='Shader Core' bank='0' " \
	"size='64'>\n" counters "</CounterBlock></HardwareLayout>"

static void write_database(void)
{
	write_file(
		"db/Mali-ProductInfo.xml",
		"<?xml version='1.0'?><ProductInfoList>"
		"<ProductInfo><Id>0xa002</Id><Id>0xa007</Id>"
		"<DatabaseKey>Key A</DatabaseKey></ProductInfo>"
		"<ProductInfo><Id>0x7001</Id><DatabaseKey>B</DatabaseKey></ProductInfo>"
		"</ProductInfoList>");
	write_file("db/hardwarelayout/a.xml",
		   LAYOUT("Key A", "<Counter name='WIDGETS' index='9' shift='2'/>"
				   "<Counter name='UNTOLD' index='10'/>"));
	write_file("db/hardwarelayout/b.xml",
		   LAYOUT("B", "<Counter name='OLD_WIDGETS' index='12'/>"));
	write_file(
		"db/counterinfo/all.xml",
		"<CounterInfoList><CounterInfo><MachineName>MaliWidgets</MachineName>"
		"<SourceName>WIDGETS</SourceName><SourceAlias>OLD_WIDGETS</SourceAlias>"
		"<Units>widgets</Units><ShortDescription>\n  Widgets made,\n  unlike"
		" {{C::MaliGadgets}} &amp; others.\n</ShortDescription>"
		"<SupportedGPUs><GPU>Key A</GPU><GPU>B</GPU></SupportedGPUs></CounterInfo>"
		"<CounterInfo><MachineName>MaliGadgets</MachineName>"
		"<Equation>MaliWidgets / 2</Equation>"
		"<SupportedGPUs><GPU>Key A</GPU></SupportedGPUs></CounterInfo>"
		"</CounterInfoList>");
}

static void imported_counters_go_to_their_product(void **state)
{
	(void)state;
	write_database();
	write_machine(G610);
	run_ok("pmucat import db");
	assert_counter("WIDGETS", "shader", 9, 1);
	assert_counter("MaliWidgets", "shader", 9, 1);
	assert_counter("UNTOLD", "shader", 10, 1);
	assert_contains(json_of("encode WIDGETS"), "\"scale\":4");
	assert_contains(json_of("encode WIDGETS"), "\"unit\":\"widgets\"");
	assert_contains(run_ok("pmucat --sysroot root -j list MaliWidgets"),
			"\"Widgets made, unlike MaliGadgets & others.\"");
	assert_refused("MaliGadgets", "unknown-event", "MaliGadgets");
	write_machine("Mali-G76 4 cores r0p0 0x7211");
	assert_counter("MaliWidgets", "shader", 12, 1);
	assert_counter("OLD_WIDGETS", "shader", 12, 1);
	assert_lacks(json_of("encode MaliWidgets"), "\"scale\":4");
	assert_refused("UNTOLD", "unknown-event", "UNTOLD");
}

static void bad_database_names_file_and_line_and_changes_nothing(void **state)
{
	static const char *const mistakes[][2] = {
		{ LAYOUT("B", "<Counter name='X' index='64'/>"), "b.xml:3: the index" },
		{ LAYOUT("B", "<Counter name='X'/>"), "b.xml:3: the index" },
		{ LAYOUT("B", "<Counter index='5'/>"),
		  "b.xml:3: a <Counter> needs a name" },
		{ LAYOUT("B", "<Counter name='X' index='5' shift='64'/>"), "the shift" },
		{ LAYOUT("B",
			 "<Counter name='X' index='5'/><Counter name='X' index='6'/>"),
		  "X is placed twice" },
		{ LAYOUT("B", "<Counter name='X' index='5'>"),
		  "b.xml:3: mismatched tag" },
		{ LAYOUT("Key A", ""), "in another file too" },
		{ "<!DOCTYPE a [<!ENTITY b 'c'>]><a/>", "b.xml:1: a DOCTYPE" },
		{ "<Other/>", "expected <HardwareLayout>" },
		{ "<a><a><a><a><a><a><a><a><a><a><a><a><a><a><a><a><a/>",
		  "nested deeper" },
		{ "", "b.xml:1: no element found" },
	};

	(void)state;
	write_database();
	write_machine(G610);
	run_ok("pmucat import db");
	for (size_t i = 0; i < PCAT_COUNT(mistakes); i++) {
		struct outcome outcome;

		write_file("db/hardwarelayout/b.xml", mistakes[i][0]);
		outcome = run("pmucat import db");
		assert_int_equal(outcome.status, 2);
		assert_contains(outcome.err, mistakes[i][1]);
	}
	assert_counter("WIDGETS", "shader", 9, 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCRATCH_TEST(pmus_shows_the_gpu_with_its_caps),
		SCRATCH_TEST(built_in_events_follow_the_generation),
		SCRATCH_TEST(stand_in_says_that_it_is_one),
		SCRATCH_TEST(any_counter_can_be_named_raw),
		SCRATCH_TEST(what_selects_no_counter_is_refused),
		SCRATCH_TEST(gpu_event_has_no_perf_attr),
		SCRATCH_TEST(unusable_gpu_gives_its_reason),
		SCRATCH_TEST(gpus_survive_snapshot_mock_and_catalog),
		SCRATCH_TEST(machine_file_describes_a_gpu_or_says_what_is_wrong),
		SCRATCH_TEST(search_explain_and_decode_cover_gpu_events),
		SCRATCH_TEST(imported_counters_go_to_their_product),
		SCRATCH_TEST(bad_database_names_file_and_line_and_changes_nothing),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
