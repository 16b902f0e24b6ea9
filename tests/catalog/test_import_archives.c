/* Importing archives, which tar and CMake make for the tests. */
#include "tests/support/tables.h"

#define ARCH "top/tools/perf/pmu-events/arch"

static void write_sources(void)
{
	write_file("top/Makefile", "#\nVERSION = 9\nPATCHLEVEL = 1\nSUBLEVEL = 2\n");
	write_file("top/kernel/main.c", "\xff");
	write_file(ARCH "/x86/mapfile.csv", "GenuineIntel-6-EE,v1,d,core\n");
	write_quoted(ARCH "/x86/d/core.json", "[{'EventName': 'a', 'EventCode': '1'}]");
	write_quoted(ARCH "/x86/other/core.json",
		     "[{'EventName': 'b', 'EventCode': '2'}]");
	run_ok("ln -s ../other/core.json " ARCH "/x86/d/link.json");
	write_x86_machine("m", "GenuineIntel", 6, 0xee, 0);
}

static void every_kind_gives_what_the_folder_does(void **state)
{
	static const char *const packers[] = {
		"tar -cf t top",
		"tar -czf t ./top",
		"tar -cJf t --format=pax -C top .",
		"cmake -E tar cf t --format=zip top",
		"cmake -E tar cjf t top",
		"cmake -E tar cf t --zstd top",
	};

	(void)state;
	write_sources();
	for (size_t i = 0; i < PCAT_COUNT(packers); i++) {
		run_ok("rm -f t " TEST_CATALOG " && %s", packers[i]);
		assert_string_equal(import_ok("t"), "");
		assert_string_equal(opens_on("m", "a,b"), "cpu=0x1 cpu=0x2");
		assert_string_equal(
			ask_catalog("SELECT name || ' ' || version FROM import"),
			"linux 9.1.2");
		run_ok("cat t | pmucat --db piped.db import -");
	}
}

static void a_hard_link_is_followed(void **state)
{
	(void)state;
	write_sources();
	run_ok("cd " ARCH "/x86 && mv other a && ln -f a/core.json d/link.json");
	run_ok("tar -cf t.tar --sort=name top");
	import_ok("t.tar");
	assert_string_equal(opens_on("m", "b"), "cpu=0x2");
}

static void one_file_may_be_compressed_or_wrapped(void **state)
{
	(void)state;
	write_sources();
	run_ok("cp " ARCH
	       "/x86/d/core.json . && tar -czf one.tgz core.json && gzip core.json");
	import_ok("--sysroot m core.json.gz");
	import_ok("--sysroot m one.tgz");
	assert_string_equal(ask_catalog("SELECT group_concat(name) FROM import"),
			    "linux-core@GenuineIntel-6-EE");
	assert_string_equal(opens_on("m", "a"), "cpu=0x1");
}

static void no_name_or_link_leads_outside(void **state)
{
	static const char *const targets[] = { "$PWD/outside.json",
					       "../../../../../../../outside.json" };

	(void)state;
	write_sources();
	write_quoted("outside.json", "[{'EventName': 'c', 'EventCode': '3'}]");
	run_ok("cd top && tar -cPf ../up.tar ../outside.json");
	assert_contains(import_refused("up.tar"), "'../outside.json' leads out");
	for (size_t i = 0; i < PCAT_COUNT(targets); i++) {
		run_ok("ln -sf %s " ARCH "/x86/d/link.json && tar -cf t.tar -C top .",
		       targets[i]);
		assert_contains(import_refused("t.tar"),
				"link.json: a link leads out of the archive");
	}
	run_ok("rm " ARCH "/x86/d/link.json && ln -s link.json " ARCH
	       "/x86/d && tar -cf t.tar top");
	assert_contains(import_refused("t.tar"), "link.json: Too many levels");
}

static void damage_names_its_place(void **state)
{
	(void)state;
	write_sources();
	run_ok("tar -cJf whole top && head -c -100 whole > cut.tar.xz");
	assert_contains(import_refused("cut.tar.xz"),
			"cut.tar.xz: the archive is damaged or incomplete");
	/* With blocks of 512 bytes, the last two are the end mark. */
	run_ok("tar -b 1 -cf - top | head -c -1024 > cut.tar");
	assert_contains(import_refused("cut.tar"), "cut.tar: the archive is incomplete");
	run_ok("tar -czf none.tar.gz top/kernel");
	assert_contains(import_refused("none.tar.gz"),
			"no event tables, as no member ends in .json");
	write_file(ARCH "/x86/d/core.json", "[\n{]");
	run_ok("tar -czf t.tar.gz top");
	assert_contains(import_refused("t.tar.gz"),
			"t.tar.gz/" ARCH "/x86/d/core.json:2: not valid JSON");
}

static void a_wrong_gzip_checksum_is_noticed(void **state)
{
	/* The second pads so much that the tables end long before the file does. */
	static const char *const packers[] = { "tar -cf - top", "tar -b 1024 -cf - top",
					       "cat " ARCH "/x86/d/core.json" };

	(void)state;
	write_sources();
	for (size_t i = 0; i < PCAT_COUNT(packers); i++) {
		/* Changed contents, with the last 8 bytes, the checksum and size, as
		 * before. */
		run_ok("%s | sed 's/\"1\"/\"3\"/' | gzip | head -c -8 > t.gz",
		       packers[i]);
		run_ok("%s | gzip | tail -c 8 >> t.gz", packers[i]);
		assert_contains(run("gzip -t t.gz").err, "crc error");
		assert_contains(import_refused("--sysroot m t.gz"),
				"fails gzip's checks");
		assert_contains(import_refused("--sysroot m - < t.gz"),
				"fails gzip's checks");
	}
}

static void size_is_bounded(void **state)
{
	(void)state;
	write_sources();
	run_ok("truncate -s 65M " ARCH "/x86/d/big.json && tar -cSf big.tar top");
	assert_contains(import_refused("big.tar"),
			"big.json: larger than the limit of 64 MiB");
	run_ok("truncate -s 5G huge && tar -cSf huge.tar huge");
	assert_contains(import_refused("huge.tar"), "or 4 GiB");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCRATCH_TEST(every_kind_gives_what_the_folder_does),
		SCRATCH_TEST(a_hard_link_is_followed),
		SCRATCH_TEST(one_file_may_be_compressed_or_wrapped),
		SCRATCH_TEST(no_name_or_link_leads_outside),
		SCRATCH_TEST(damage_names_its_place),
		SCRATCH_TEST(a_wrong_gzip_checksum_is_noticed),
		SCRATCH_TEST(size_is_bounded),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
