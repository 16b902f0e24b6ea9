/* Past each limit of docs/limits.md, the refusal names it and takes little to reach. */
#include <string.h>

#include "tests/support/tables.h"

/* A sanitizer reserves terabytes of addresses, and is many times slower. */
#ifdef PCAT_SEPARATE_ALLOCATIONS
#define CAPS ""
#else
#define CAPS "ulimit -v 524288; ulimit -t 20; "
#endif

/* `repeat N TEXT` writes the text N times, with each & as the count so far. */
#define TOOLS "repeat() { seq \"$1\" | sed \"s|.*|$2|\" | tr -d '\\n' | tr '~' '\\n'; }; "

#define ENCODE "--sysroot m encode "
#define ALIASES "--sysroot m --aliases f encode a1"
#define MACHINE "--sysroot f pmus"
#define IMPORT "--sysroot m import f"
#define LINUX_MAP \
	"mkdir -p arch/x86/x; echo '[]' >arch/x86/x/a.json; >arch/x86/mapfile.csv "
#define LINUX_TREE LINUX_MAP "echo GenuineIntel-6-EE,v1,x,core; cd arch/x86/x; "
#define MALI "mkdir -p f/hardwarelayout; cd f; >Mali-ProductInfo.xml; cd hard*; >a.xml "

static const struct excess {
	const char *name;
	const char *setup; /* a shell command, in whose text ~ ends a line */
	const char *arguments;
	const char *message;
} excesses[] = {
	{ "spec_length", "repeat 10000 cycles, >f", ENCODE "\"$(cat f)\"",
	  "limit of 65536 bytes" },
	{ "name_parts", ":", ENCODE "a$(repeat 64 :b)", "limit of 64 parts" },
	{ "spec_file", ":", ENCODE "-f /dev/zero", "limit of 16 MiB" },
	{ "query", ":", "--sysroot m search $(repeat 1025 a)", "1024" },
	{ "cpu_option", ":", ENCODE "--cpus 0-4000000000 cycles", "65535" },
	{ "cpu_term", ":", ENCODE "cpu/event=1,cpu=65536/", "65535" },
	{ "planned_events", "repeat 8193 r1~ >f", "--sysroot m plan -f f", "8192" },
	{ "group_members", ":", "--sysroot m plan \"{$(repeat 1022 cs,)cs}\"", "1022" },

	{ "alias_depth",
	  "(echo aliases:; for i in $(seq 17); do echo \" a$i: a$((i + 1))\"; done) >f",
	  ALIASES, "limit of 16 aliases deep" },
	{ "alias_steps",
	  "(echo aliases:; for i in $(seq 12); do"
	  " echo \" a$i: [$(repeat 9 a$((i + 1)),)]\"; done) >f",
	  ALIASES, "4096 in all" },
	{ "alias_count", "(echo aliases:; repeat 10001 ' a&: cycles~') >f", ALIASES,
	  "limit of 10000 aliases" },
	{ "yaml_file", "ln -s /dev/zero f", ALIASES, "limit of 16 MiB" },
	{ "yaml_depth", "repeat 100000 [ >f", ALIASES, "limit of 32 levels" },
	{ "yaml_values", "(echo [; repeat 1000000 1,~) >f", MACHINE,
	  "limit of 1000000 values" },
	{ "yaml_aliases",
	  "(echo '- &a0 x'; for i in $(seq 20); do"
	  " echo \"- &a$i [$(repeat 9 \"*a$((i - 1)), \")]\"; done) >f",
	  MACHINE, "limit of 1000000 values" },

	{ "extends", "echo 'extends: ./f' >f", MACHINE, "limit of 16 files" },
	{ "pattern_range", "echo 'pmus: [name: \"a{0..9999999999}\"]' >f", MACHINE,
	  "limit of 65536 names" },
	{ "pattern_product", "echo \"pmus: [name: 'a$(repeat 40 {0,1})']\" >f", MACHINE,
	  "limit of 65536 names" },
	{ "pmus", "echo 'pmus: [name: \"a{1..40000}\", name: \"b{1..40000}\"]' >f",
	  MACHINE, "limit of 65536" },
	{ "gpus", "echo 'pmus: [{name: \"mali{0..64}\", gpu_driver: kbase}]' >f", MACHINE,
	  "limit of 64" },
	{ "machine_size",
	  "echo \"pmus: [{name: 'a{1..60000}', caps: {b: $(repeat 9999 c)}}]\" >f",
	  MACHINE, "limit of 128 MiB" },
	{ "machine_value", "echo \"pmus: [{name: a, alias: $(repeat 262144 c)}]\" >f",
	  MACHINE, "256 KiB" },
	{ "cpu_list", "echo '{cpus: 0-4000000000, pmus: []}' >f", MACHINE, "65535" },
	{ "cpu_count",
	  "echo '{cpus: {sockets: 60000, cores_per_socket: 60000}, pmus: []}' >f",
	  MACHINE, "limit of 65536" },
	{ "machine_name", ":", "--sysroot m scan --name $(repeat 256 a)", "1 to 255" },
	{ "sysfs_file", "truncate -s 8G m/sys/bus/event_source/devices/cpu/type",
	  ENCODE "cpu/event=1/", "cpu/type is missing, unreadable or not text" },
	{ "sysfs_cpus", "echo 0-4000000000 >m/sys/bus/event_source/devices/cpu/cpus",
	  ENCODE "cpu/event=1/", "from 0 to 65535" },

	{ "table_file", "truncate -s 8G f", IMPORT, "limit of 64 MiB" },
	{ "json_depth", "(echo '{\"Events\":'; repeat 100000 [) >f", IMPORT,
	  "maximum parsing depth" },
	{ "json_values", "(echo '{\"Events\": ['; yes '{},' | head -c 60000000) >f",
	  IMPORT, "limit of 2000000 values" },
	{ "xml_depth", MALI "repeat 100000 '<a>'", "import f", "deeper than the limit" },
	{ "xml_elements", MALI "echo '<a>'; yes '<b/>' | head -n 1000000 >>a.xml",
	  "import f", "more elements than the limit" },
	{ "event_name",
	  "echo '{\"Events\": [{\"EventCode\": \"1\", \"EventName\": \"'$(repeat 513 a)'\"}]}' >f",
	  IMPORT, "limit of 512 bytes" },
	{ "counters",
	  LINUX_TREE "echo '[{\"Unit\": \"core\", \"CountersNumGeneric\": 257}]' >a.json",
	  "import arch", "limit of 256" },
	{ "import_depth", LINUX_TREE "mkdir -p $(repeat 9 d/)", "import arch",
	  "limit of 8 folders" },
	{ "import_files", LINUX_TREE "seq -f %g.json 50001 | xargs touch", "import arch",
	  "limit of 50000 files" },
	{ "import_events",
	  LINUX_TREE
	  "(echo [; repeat 50000 '{\"EventName\":\"E&\",\"EventCode\":\"1\"},';"
	  " echo '{\"EventName\":\"E\",\"EventCode\":\"1\"}]') >a.json; cd ..;"
	  " for i in $(seq 20); do cp -rl x x$i;"
	  " echo GenuineIntel-6-$i,v1,x$i,core >>mapfile.csv; done",
	  "import arch", "limit of 1000000 events" },
	{ "map_rows", LINUX_MAP "repeat 5001 GenuineIntel-6-\\&,v1,x,core~",
	  "import arch", "limit of 5000" },
	{ "map_line", LINUX_MAP "echo GenuineIntel-6-1,v$(repeat 4096 1),x,core",
	  "import arch", "longer than 4096 bytes" },
	{ "regex_length", LINUX_MAP "echo GenuineIntel-$(repeat 256 a),v1,x,core",
	  "import arch", "limit of 256 characters" },
	{ "regex_repeats", LINUX_MAP "echo 'GenuineIntel-((a{999}){999}){999},v1,x,core'",
	  "import arch", "limit of 4096" },
	{ "regex_pluses", LINUX_MAP "echo \"GenuineIntel-a$(repeat 60 +),v1,x,core\"",
	  "import arch", "limit of 4096" },
	{ "regex_back_reference",
	  LINUX_MAP "printf '%s\\n' 'GenuineIntel-(a*)*\\2,v1,x,core'", "import arch",
	  "back-references" },
};

static void is_refused(void **state)
{
	const struct excess *excess = *state;
	struct outcome outcome;

	write_x86_machine("m", "GenuineIntel", 6, 0xee, 1);
	write_tree("m", "PMU/software/type: 1\n");
	run_ok(TOOLS "%s", excess->setup);
	outcome = run(TOOLS CAPS "pmucat --db " TEST_CATALOG " %s", excess->arguments);
	assert_contains(outcome.err, excess->message);
	assert_in_range(outcome.status, 1, 2);
	assert_string_equal(outcome.out, "");
}

/* These take seconds to set up. */
static bool is_slow(const struct excess *excess)
{
	static const char *const names[] = { "yaml_values", "import_files",
					     "import_events" };

	for (size_t i = 0; i < PCAT_COUNT(names); i++) {
		if (!strcmp(excess->name, names[i]))
			return true;
	}
	return false;
}

/* With the argument "slow", it runs the slow cases in place of the others. */
int main(int argc, char **argv)
{
	bool wants_slow = argc > 1 && !strcmp(argv[1], "slow");
	struct CMUnitTest tests[PCAT_COUNT(excesses)];
	size_t count = 0;

	for (size_t i = 0; i < PCAT_COUNT(excesses); i++) {
		if (is_slow(&excesses[i]) == wants_slow)
			tests[count++] =
				(struct CMUnitTest){ excesses[i].name, is_refused,
						     enter_scratch, leave_scratch,
						     (void *)&excesses[i] };
	}
	return _cmocka_run_group_tests("limits", tests, count, NULL, NULL);
}
