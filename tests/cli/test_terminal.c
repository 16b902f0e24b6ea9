/* What a person sees: tables on a narrow terminal, help, suggestions and completion. */
#include <stdlib.h>
#include <string.h>

#include "tests/support/support.h"

#define OFFCORE \
	"'cpu/event=0x2a,umask=1,offcore_rsp=0x3fbfc00001,name=OCR.DEMAND_DATA_RD.L3_MISS/'"
#define LONG_NAME "a_name_that_is_much_longer_than_the_column_for_names"

/* Fails if any line is wider than the terminal. The text must be ASCII. */
static const char *on_terminal(int width, const char *arguments)
{
	const char *text;

	write_file("script",
		   text_of("stty cols %d; pmucat %s 2>errors", width, arguments));
	text = run_ok("NO_COLOR=1 script -qc 'sh script' /dev/null | tr -d '\\r'");
	for (const char *line = text; *line; line += strcspn(line, "\n") + 1) {
		if (strcspn(line, "\n") > (size_t)width)
			fail_msg("a line is wider than %d:\n%s", width, text);
	}
	return text;
}

static int count_lines(const char *text)
{
	int count = 0;

	for (; *text; text++)
		count += *text == '\n';
	return count;
}

static void write_machine(void)
{
	write_file(
		"m.yaml",
		"cpus: {sockets: 2, cores_per_socket: 4}\n"
		"pmus:\n"
		"- {name: cpu, type: 4, format: {event: 'config:0-7', umask: 'config:8-15'},\n"
		"   events: {\"zz$(touch ran)'s \\\"!\": event=1, spins: event=2}}\n"
		"- {name: 'uncore_box_{0..2}', type: 20, cpumask: socket,\n"
		"   format: {event: 'config:0-7', edge: 'config:18'}, events: {reads: event=3}}\n"
		"- name: tracepoint\n"
		"tracepoints: {sched: {sched_switch: 316}}\n");
}

/* Each word of the piped output must be on the terminal too, whole. */
static void no_command_splits_a_value(void **state)
{
	static const char *const commands[] = {
		("-m spr-2s encode " OFFCORE " imc/cas_count_read/"),
		"-m spr-2s plan cha/event=1/ cycles",
		"-m gnr-2s-snc pmus",
		"machines",
		"diff spr-2s skx-2s",
		"--help",
		"help stat",
	};

	(void)state;
	for (size_t i = 0; i < PCAT_COUNT(commands); i++) {
		run_ok("pmucat %s | tr -s ' ,' '\\n' | sort -u >piped", commands[i]);
		for (int width = 80; width <= 120; width += 20) {
			write_file("shown", on_terminal(width, commands[i]));
			assert_string_equal(
				run_ok("tr -s ' ,' '\\n' <shown | sed 'p; s/:$//' | sort -u | comm -13 - piped"),
				"");
		}
	}
}

static void a_short_list_stays_whole_and_a_long_one_breaks_after_commas(void **state)
{
	const char *text;

	(void)state;
	write_file("m.yaml",
		   "cpus: 0-199\npmus:\n- {name: a, cpumask: '0-55,112-167'}\n");
	run_ok("echo \"- {name: b, cpumask: '$(seq -s, 100 2 198)'}\" >>m.yaml");
	text = on_terminal(60, "--sysroot m.yaml encode a// b//");
	assert_contains(text, " 0-55,112-167 ");
	write_file("shown", text);
	assert_string_equal(
		run_ok("grep -o '1[0-9][0-9],[0-9,]*\\| 198' shown | tr -d ' \\n'"),
		run_ok("seq -s, 100 2 198 | tr -d '\\n'"));
}

static void a_word_wider_than_the_terminal_breaks_with_a_mark(void **state)
{
	(void)state;
	assert_contains(
		on_terminal(40, "-m spr-2s encode cpu/event=1,name=" LONG_NAME "/"),
		"\\\n");
}

static void list_takes_one_line_for_an_event(void **state)
{
	const char *text;

	(void)state;
	write_machine();
	write_file(
		"a.yaml",
		"events:\n"
		"- {name: " LONG_NAME
		", terms: event=4, description: Counts this and that and more}\n"
		"- name: short\n"
		"  terms: event=5\n"
		"  description: Retired loads that missed every cache, so that memory had to supply the data\n");
	text = on_terminal(80, "--sysroot m.yaml --aliases a.yaml list --source user");
	assert_int_equal(count_lines(text), 3);
	assert_contains(text, LONG_NAME "  cpu  Counts this");
	assert_contains(text, "Retired loads that missed every cache");
	assert_contains(text, "...\n");
	assert_contains(run_ok("pmucat --sysroot m.yaml --aliases a.yaml list short"),
			"supply the data\n");
}

static void a_rare_long_cell_takes_no_room_from_the_descriptions(void **state)
{
	(void)state;
	write_machine();
	write_file("a.yaml",
		   "metrics:\n"
		   "- {name: " LONG_NAME ", formula: reads, unit: reads_of_all_boxes}\n");
	run_ok("for name in a b c d; do echo \"- {name: $name, formula: spins,"
	       " description: Turns of a loop that waits for a lock}\"; done >>a.yaml");
	assert_contains(
		on_terminal(60,
			    "--sysroot m.yaml --aliases a.yaml metrics --source user"),
		"waits for a lock\n");
}

static void the_boxes_of_a_family_fold_unless_asked_not_to(void **state)
{
	(void)state;
	write_machine();
	assert_string_equal(run_ok("pmucat --sysroot m.yaml encode reads spins reads"),
			    "EVENT  PMU         COUNT    TYPE  CONFIG  CPUS  DOMAIN\n"
			    "reads  uncore_box      3  20..22  0x3     0,4   socket\n"
			    "spins  cpu                     4  0x2     0-7   cpu\n"
			    "reads  uncore_box      3  20..22  0x3     0,4   socket\n");
	assert_int_equal(
		count_lines(run_ok("pmucat --sysroot m.yaml encode reads,reads")), 3);
	assert_int_equal(
		count_lines(run_ok("pmucat --sysroot m.yaml encode --unfold reads")), 4);
	assert_contains(run_ok("pmucat --sysroot m.yaml plan reads"),
			"1..3  uncore_box      3");
	assert_contains(run_ok("pmucat --sysroot m.yaml plan --unfold reads"),
			"3  uncore_box_2");
	assert_contains(run_ok("pmucat --sysroot m.yaml explain reads"),
			"uncore_box, 3 of them");
	assert_contains(run_ok("pmucat --sysroot m.yaml explain --unfold reads"),
			"  uncore_box_2\n");
}

static void boxes_that_get_other_configs_do_not_fold(void **state)
{
	(void)state;
	write_file("m.yaml",
		   "pmus:\n"
		   "- {name: 'box_{0..1}', cpumask: socket, events: {reads: config=1}}\n"
		   "- {name: box_2, cpumask: socket, events: {reads: config=2}}\n");
	assert_string_equal(
		run_ok("pmucat --sysroot m.yaml encode reads | awk 'NR > 1 { print $2, $(NF - 2) }'"),
		"box 0x1\nbox_2 0x2\n");
}

static void a_folded_row_has_only_the_types_of_its_boxes(void **state)
{
	(void)state;
	write_file("m.yaml", "pmus:\n"
			     "- {name: 'box_{0..3}', type: {each: [31, 20, 30, 25]},\n"
			     "   cpumask: socket, events: {reads: config=1}}\n");
	assert_contains(run_ok("pmucat --sysroot m.yaml encode reads"), " 20,25,30..31 ");
	assert_contains(run_ok("pmucat --sysroot m.yaml pmus"), " 20,25,30..31 ");
}

static void check_wraps_its_reasons_and_gives_a_warning_once(void **state)
{
	(void)state;
	write_file("events", "{r1,r2}\n{r3,r4}\n{r1d1,r2d1,r4d1,r8d1,r10d1}\n");
	assert_contains(on_terminal(80, "check -f events spr-2s grace-2s"),
			"fails on spr-2s:\n  {r1d1,r2d1,r4d1,r8d1,r10d1} cannot");
	assert_string_equal(run_ok("grep -c 'grace-2s: assumed' errors"), "1\n");
}

static void help_is_a_command_and_groups_the_others(void **state)
{
	(void)state;
	assert_string_equal(run_ok("pmucat help"), run_ok("pmucat --help"));
	assert_string_equal(run_ok("pmucat help encode"), run_ok("pmucat encode --help"));
	assert_contains(run_ok("pmucat help"), "\nCount:\n  stat ");
}

static void assert_trouble(const char *arguments, const char *message)
{
	struct outcome outcome = run("pmucat %s", arguments);

	assert_contains(outcome.err, message);
	assert_int_equal(outcome.status, 2);
}

static void a_slip_gets_a_suggestion(void **state)
{
	(void)state;
	assert_trouble("encdoe cycles",
		       "unknown command 'encdoe'; did you mean 'encode'?");
	assert_trouble("machine", "did you mean 'machines'?");
	assert_trouble("stats", "did you mean 'stat'?");
	assert_trouble("help Plan", "did you mean 'plan'?");
	assert_trouble("frobnicate", "unknown command 'frobnicate'; see `pmucat --help`");
	assert_trouble("encode --jsno cycles",
		       "unknown option --jsno; did you mean --json?");
	assert_trouble("--sysroot spr-2s pmus", "use -m spr-2s");
	run_ok("pmucat -m z16 scan --name kept");
	assert_trouble("--sysroot kept pmus", "use -m kept");
	assert_lacks(run("pmucat --sysroot absent pmus").err, "-m");
}

static void a_refused_option_is_named_with_the_reason(void **state)
{
	(void)state;
	assert_trouble("encode --json -zq cycles", "unknown option -z;");
	assert_trouble("list --all=1", "--all takes no value");
	assert_trouble("--json=1 pmus", "--json takes no value");
	assert_trouble("--pmu cpu list", "put --pmu after the command 'list'");
	assert_trouble("-M cpu.ipc encode", "put -M after the command 'encode'");
	assert_trouble("--pmu cpu encode", "unknown option --pmu");
}

static void an_error_gives_its_reason_before_a_long_spec(void **state)
{
	(void)state;
	assert_contains(run("pmucat -m z16 encode cpum_cf/name=" LONG_NAME).err,
			"pmucat: column 66: expected a closing '/'");
	assert_contains(run("pmucat -m z16 encode cylces").err,
			"pmucat: cylces: unknown event");
}

static void a_list_of_events_takes_trailing_comments(void **state)
{
	(void)state;
	write_machine();
	write_file("e.txt", "spins  # it's the clock\n  # alone\n"
			    "cpu/event=1,name='a #b'/\t# labelled\n");
	assert_string_equal(
		run_ok("pmucat --sysroot m.yaml -j encode -f e.txt | jq -r '.[].spec'"),
		"spins\ncpu/event=1,name='a #b'/\n");
}

static const char *offers(const char *words)
{
	return run_ok("pmucat complete -- --sysroot m.yaml %s | paste -sd ' '", words);
}

static void completion_knows_what_can_come_next(void **state)
{
	(void)state;
	write_machine();
	write_file("a.yaml",
		   "metrics: [{name: spin_rate, formula: spins / duration_time}]");
	assert_string_equal(offers("enc"), "encode\n");
	assert_string_equal(offers("encode --un"), "--unfold\n");
	assert_string_equal(offers("encode --format ''"), "perf c\n");
	assert_string_equal(offers("encode '{reads,SPI'"), "{reads,spins\n");
	assert_string_equal(offers("encode bo"), "box/\n");
	assert_string_equal(offers("encode box/re"), "box/reads/\n");
	assert_string_equal(offers("encode box/event=1,e"),
			    "box/event=1,edge= box/event=1,event=\n");
	assert_string_equal(offers("stat --event=cpu/event=1/,spi"),
			    "--event=cpu/event=1/,spins\n");
	assert_string_equal(offers("stat -e spins sleep -"), "\n");
	assert_string_equal(offers("--aliases a.yaml eval -M cpu.ipc,spin_"),
			    "cpu.ipc,spin_rate\n");
	assert_string_equal(run_ok("pmucat complete -- -m vera"), "vera-2s\n");
}

static void completion_reads_letters_that_share_a_word(void **state)
{
	(void)state;
	write_machine();
	assert_string_equal(offers("stat -ae spi"), "spins\n");
	assert_string_equal(offers("stat -aI 100 -e spi"), "spins\n");
	assert_string_equal(run_ok("pmucat complete -- -jmvera"), "-jmvera-2s\n");
}

static void completion_offers_only_what_the_command_takes(void **state)
{
	(void)state;
	write_machine();
	assert_string_equal(offers("list spi"), "spins\n");
	assert_string_equal(offers("list bo"), "\n");
	run_ok("pmucat -m z16 scan --name zed");
	assert_string_equal(run_ok("pmucat complete -- forget z"), "zed\n");
}

/* Types the keys and Enter, and returns the last argument that the shell then passes. */
static const char *completed_by(const char *shell, const char *setup, const char *keys)
{
	write_file("bin/pmucat",
		   text_of("#!/bin/sh\n[ \"$1\" = complete ] && exec '%s' \"$@\"\n"
			   "for last; do :; done; printf %%s \"$last\" >passed\n",
			   build_path("pmucat")));
	write_file("keys",
		   text_of("%s\npmucat --sysroot m.yaml encode %s\nexit\n", setup, keys));
	run_ok("chmod +x bin/pmucat; rm -f passed;"
	       " PATH=$PWD/bin:$PATH TERM=xterm timeout 60 script -qc '%s' /dev/null <keys; test ! -e ran",
	       shell);
	return read_file("passed");
}

static void check_shell(const char *shell, const char *setup)
{
	static const char *const starts[] = { "zz\t", "'zz\t", "\"zz\t", "zz\\$\\(t\t" };

	write_machine();
	for (size_t i = 0; i < PCAT_COUNT(starts); i++)
		assert_string_equal(completed_by(shell, setup, starts[i]),
				    "zz$(touch ran)'s \"!");
	assert_string_equal(completed_by(shell, setup, "sched:sc\t"),
			    "sched:sched_switch");
	assert_string_equal(completed_by(shell, setup, "cpu/event=1,um\t2/"),
			    "cpu/event=1,umask=2/");
	assert_string_equal(completed_by(shell, setup, "-f m.y\t"), "m.yaml");
	write_file("a.yaml", "aliases: {SPI_WAITS: spins}");
	assert_string_equal(completed_by(shell, setup, "--aliases a.yaml reads,spi\tns"),
			    "reads,spins");
}

static void bash_inserts_a_name_as_text(void **state)
{
	(void)state;
	check_shell("bash --norc -i",
		    text_of(". '%s'", source_path("cli/completion.bash")));
}

static void zsh_inserts_a_name_as_text(void **state)
{
	(void)state;
	write_file("functions/_pmucat", read_file(source_path("cli/completion.zsh")));
	check_shell("zsh -f -i",
		    "fpath=($PWD/functions $fpath); autoload compinit; compinit -u");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCRATCH_TEST(no_command_splits_a_value),
		SCRATCH_TEST(a_short_list_stays_whole_and_a_long_one_breaks_after_commas),
		SCRATCH_TEST(a_word_wider_than_the_terminal_breaks_with_a_mark),
		SCRATCH_TEST(list_takes_one_line_for_an_event),
		SCRATCH_TEST(a_rare_long_cell_takes_no_room_from_the_descriptions),
		SCRATCH_TEST(the_boxes_of_a_family_fold_unless_asked_not_to),
		SCRATCH_TEST(boxes_that_get_other_configs_do_not_fold),
		SCRATCH_TEST(a_folded_row_has_only_the_types_of_its_boxes),
		SCRATCH_TEST(check_wraps_its_reasons_and_gives_a_warning_once),
		SCRATCH_TEST(help_is_a_command_and_groups_the_others),
		SCRATCH_TEST(a_slip_gets_a_suggestion),
		SCRATCH_TEST(a_refused_option_is_named_with_the_reason),
		SCRATCH_TEST(an_error_gives_its_reason_before_a_long_spec),
		SCRATCH_TEST(a_list_of_events_takes_trailing_comments),
		SCRATCH_TEST(completion_knows_what_can_come_next),
		SCRATCH_TEST(completion_reads_letters_that_share_a_word),
		SCRATCH_TEST(completion_offers_only_what_the_command_takes),
		SCRATCH_TEST(bash_inserts_a_name_as_text),
		SCRATCH_TEST(zsh_inserts_a_name_as_text),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
