/* The cache folder: who may use it, what it may hold, and that no answer needs it. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/limits.h"
#include "catalog/cache/folder.h"
#include "tests/support/answers.h"
#include "tests/support/disk.h"

#define CACHE ".cache/pmucat"
#define BOOT_ID "sys/kernel/uevent_seqnum: 1\nproc/sys/kernel/random/boot_id: "
#define SKYLAKE_SERVER 0x55
#define NOBODY 65534

static const struct pmucat_options on_stored = { .machine = "tree" };
static const struct pcat_cache cache = { .folder = CACHE };

static void write_inputs(void)
{
	write_server();
	write_intel_cpuinfo("tree", SKYLAKE_SERVER);
	write_event_file("table.json", 50, 0x11);
	run_ok("pmucat --sysroot tree import table.json && pmucat scan tree && rm -r .cache");
}

static void save(const char *name)
{
	pcat_cache_save(&cache, name, (struct pcat_bytes){ "text", 4 });
}

static bool loads(const char *name)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	struct pcat_bytes bytes;

	return pcat_cache_load(&cache, &arena, name, &bytes);
}

static const char *all_files(void)
{
	return run_ok("find . -printf '%%p %%s %%i %%C@\\n' | sort");
}

static int refuse_reads(enum disk_call call)
{
	return call == DISK_READ ? EIO : 0;
}

static void a_second_run_reads_no_catalog_and_writes_nothing(void **state)
{
	const char *answers;
	const char *files;

	(void)state;
	write_inputs();
	answers = every_kind_of_answer(must_open(on_stored), NULL);
	files = all_files();
	use_test_disk()->fault = refuse_reads;
	assert_string_equal(every_kind_of_answer(must_open(on_stored), NULL), answers);
	use_test_disk();
	assert_string_equal(all_files(), files);
}

static void delete_cache(void)
{
	run_ok("rm -rf .cache");
}

static void deleting_it_before_any_question_changes_no_answer(void **state)
{
	const char *answers;
	struct pmucat *cat;

	(void)state;
	write_inputs();
	answers = every_kind_of_answer(must_open(on_stored), NULL);
	assert_contains(answers, "cpu 4 0x711 @0-7");
	assert_contains(answers, "cpu 4 0x20d1 @0-7");
	cat = must_open(on_stored);
	/* The handle's view is of one moment, even where it has yet to build a part. */
	run_ok("rm -r .local");
	assert_string_equal(every_kind_of_answer(cat, delete_cache), answers);
}

static void no_writable_cache_changes_no_answer(void **state)
{
	const char *answers;

	(void)state;
	write_inputs();
	answers = every_kind_of_answer(must_open(on_stored), NULL);
	run_ok("rm " CACHE "/* && chmod 500 " CACHE);
	act_as_ordinary_user();
	assert_string_equal(every_kind_of_answer(must_open(on_stored), NULL), answers);
	assert_string_equal(run_ok("ls -A " CACHE " && rm -r .cache && touch .cache"),
			    "");
	assert_string_equal(every_kind_of_answer(must_open(on_stored), NULL), answers);
	assert_string_equal(handle_warnings(must_open(on_stored)), "");
}

static void a_limit_on_file_sizes_does_not_end_the_process(void **state)
{
	(void)state;
	write_inputs();
	assert_contains(run_ok("ulimit -f 4; pmucat -m tree encode EV.7"), "0x711");
}

static void a_read_only_handle_writes_nothing_anywhere(void **state)
{
	const struct pmucat_options options = { .flags = PMUCAT_READ_ONLY };
	const char *const tables[] = { "table.json", NULL };
	const char *const trees[] = { "tree", NULL };
	struct pmucat_machines *machines;
	const char *files;
	struct pmucat *cat;

	(void)state;
	write_server();
	files = all_files();
	open_as_host(options);
	assert_string_equal(all_files(), files);

	write_inputs();
	write_tree("tree", BOOT_ID "first");
	files = all_files();
	cat = open_as_host(options);
	assert_contains(every_kind_of_answer(cat, NULL), "cpu 4 0x711 @0-7");
	assert_int_equal(pmucat_list_machines(cat, &machines), 0);
	pmucat_machines_free(machines);
	assert_int_equal(pmucat_store(cat, "copy"), -EROFS);
	assert_contains(pmucat_get_error(cat), "PMUCAT_READ_ONLY");
	assert_int_equal(pmucat_store_paths(cat, trees, NULL, NULL), -EROFS);
	assert_int_equal(pmucat_forget(cat, "tree"), -EROFS);
	assert_int_equal(pmucat_import_tables(cat, tables, NULL, NULL), -EROFS);
	assert_string_equal(all_files(), files);
}

static void two_nodes_that_share_a_home_keep_an_index_each(void **state)
{
	const char *files = NULL;

	(void)state;
	write_server();
	for (int turn = 0; turn < 6; turn++) {
		int node = turn % 2;

		write_tree("tree",
			   text_of(BOOT_ID "%d\nPMU/uncore_imc_0/type: 5%d\n"
					   "PMU/uncore_imc_0/events/reads: event=%d",
				   node, node, node));
		assert_opens(open_as_host((struct pmucat_options){ 0 }), "imc_0/reads/",
			     text_of("uncore_imc_0 5%d 0x%d @0,4", node, node));
		if (turn == 1)
			files = run_ok("find .cache .local -printf '%%p %%C@\\n'");
	}
	assert_string_equal(run_ok("find .cache .local -printf '%%p %%C@\\n'"), files);
}

static void only_a_private_regular_file_is_used(void **state)
{
	(void)state;
	save("a");
	assert_true(loads("a"));
	assert_string_equal(run_ok("stat -c %%a " CACHE " " CACHE "/*"), "700\n600\n");
	run_ok("cd " CACHE
	       "; ln -s a.index link.index; mkfifo pipe.index; mkdir folder.index");
	assert_false(loads("link") || loads("pipe") || loads("folder"));
	assert_int_equal(chmod(CACHE "/a.index", 0620), 0);
	assert_false(loads("a"));
}

static void another_users_cache_is_neither_read_nor_written(void **state)
{
	(void)state;
	need_root();
	save("a");
	assert_int_equal(chown(CACHE "/a.index", NOBODY, NOBODY), 0);
	assert_false(loads("a"));
	assert_int_equal(chown(CACHE, NOBODY, NOBODY), 0);
	save("b");
	assert_string_equal(run_ok("ls " CACHE), "a.index\n");
}

static void old_files_go_and_other_programs_files_stay(void **state)
{
	(void)state;
	run_ok("mkdir -p " CACHE " && cd " CACHE " &&"
	       " touch -d '31 days ago' old.index used.index notes.txt &&"
	       " touch -a used.index && touch -d '29 days ago' recent.index &&"
	       " touch -d '2 hours ago' killed.index-abcdef && touch busy.index-abcdef");
	save("new");
	assert_string_equal(
		run_ok("LC_ALL=C ls " CACHE),
		"busy.index-abcdef\nnew.index\nnotes.txt\nrecent.index\nused.index\n");
}

static void the_least_recently_used_go_past_the_limits(void **state)
{
	(void)state;
	run_ok("mkdir -p " CACHE " && cd " CACHE
	       " && touch -d '2 days ago' oldest.index &&"
	       " seq -f %%g.index %d | xargs touch -d yesterday",
	       PCAT_MAX_CACHE_FILES - 1);
	save("new");
	assert_int_equal(strtol(run_ok("ls " CACHE " | wc -l"), NULL, 10),
			 PCAT_MAX_CACHE_FILES);
	assert_int_equal(access(CACHE "/oldest.index", F_OK), -1);

	run_ok("cd " CACHE " && rm ./* && truncate -s %zu a.index b.index &&"
	       " touch -d yesterday a.index",
	       PCAT_MAX_CACHE_BYTES / 2);
	save("new");
	assert_string_equal(run_ok("ls " CACHE), "b.index\nnew.index\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		HANDLE_TEST(a_second_run_reads_no_catalog_and_writes_nothing),
		HANDLE_TEST(deleting_it_before_any_question_changes_no_answer),
		HANDLE_TEST(no_writable_cache_changes_no_answer),
		HANDLE_TEST(a_limit_on_file_sizes_does_not_end_the_process),
		HANDLE_TEST(a_read_only_handle_writes_nothing_anywhere),
		HANDLE_TEST(two_nodes_that_share_a_home_keep_an_index_each),
		HANDLE_TEST(only_a_private_regular_file_is_used),
		HANDLE_TEST(another_users_cache_is_neither_read_nor_written),
		HANDLE_TEST(old_files_go_and_other_programs_files_stay),
		HANDLE_TEST(the_least_recently_used_go_past_the_limits),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
