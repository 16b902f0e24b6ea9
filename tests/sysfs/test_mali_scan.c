/* Finding Mali GPUs in a tree. */
#include "tests/support/support.h"

#include "sysfs/mali/gpu.h"
#include "sysfs/scan/scan.h"

#define GPUINFO "sys/class/misc/mali0/device/gpuinfo: "

struct scanned {
	struct pcat_arena arena;
	struct pcat_facts facts;
	struct pcat_machine machine;
};

static void release(struct scanned *scanned)
{
	pcat_arena_release(&scanned->arena);
}

#define SCANNED PCAT_CLEANUP(release) struct scanned

static const struct pcat_pmu *scan(struct scanned *scanned, const char *lines)
{
	struct pcat_diag diag = { 0 };

	write_tree("root", lines);
	assert_int_equal(pcat_scan(&diag, &scanned->arena, "root", &scanned->facts), 0);
	assert_int_equal(
		pcat_machine_build(&scanned->arena, &scanned->facts, &scanned->machine),
		0);
	return pcat_machine_find_pmu(&scanned->machine, "mali0");
}

static const char *cap(const struct pcat_pmu *gpu, const char *name)
{
	const char *text =
		pcat_files_get(&gpu->layout->folders->files[PCAT_FOLDER_CAPS], name);

	return text ? text : "(none)";
}

static void gpuinfo_gives_product_revision_and_cores(void **state)
{
	static const char *const cases[][5] = {
		{ "Mali-G71 2 cores r0p0 0x6000", "Mali-G71", "r0p0", "2", "mali-6000" },
		{ "Mali-T86x MP4 r2p0 0x0860", "Mali-T86x", "r2p0", "4", "mali-0860" },
		{ "Mali-T60x 4 cores r0p1 0x6956", "Mali-T60x", "r0p1", "4",
		  "mali-6956" },
		{ "Mali-G31 1 core r0p0 0x7093", "Mali-G31", "r0p0", "1", "mali-7003" },
		{ "(Unknown Mali GPU) 4 cores r0p0 0xA867", "Mali-G610", "r0p0", "4",
		  "mali-a007" },
		{ "Mali-G610 4 cores r1p12 0x0A080607", "Mali-G610", "r1p12", "4",
		  "mali-a007" },
	};

	(void)state;
	for (size_t i = 0; i < PCAT_COUNT(cases); i++) {
		SCANNED scanned = { 0 };
		const struct pcat_pmu *gpu =
			scan(&scanned, text_of(GPUINFO "%s", cases[i][0]));

		assert_int_equal(gpu->kind, PCAT_PMU_GPU);
		assert_string_equal(gpu->family->name, "mali");
		assert_null(gpu->problem);
		assert_string_equal(cap(gpu, "product"), cases[i][1]);
		assert_string_equal(cap(gpu, "revision"), cases[i][2]);
		assert_string_equal(cap(gpu, "cores"), cases[i][3]);
		assert_string_equal(gpu->identifier, cases[i][4]);
	}
}

static void damaged_gpuinfo_is_never_guessed_at(void **state)
{
	static const char *const lines[] = {
		"",
		"0x6000",
		"Mali-G71 2 cores r0p0",
		"Mali-G71 2 cores r0p0 6000",
		"Mali-G71 2 cores r0 0x6000",
		"Mali-G71 two cores r0p0 0x6000",
		"Mali-G71 2 cores r0p0 0x100006000",
		"Mali-G71 \x01 cores r0p0 0x6000",
	};

	(void)state;
	for (size_t i = 0; i < PCAT_COUNT(lines); i++) {
		SCANNED scanned = { 0 };
		const struct pcat_pmu *gpu =
			scan(&scanned, text_of(GPUINFO "%s", lines[i]));

		assert_null(gpu->product);
		assert_contains(gpu->problem, "sys/class/misc/mali0/device/gpuinfo");
		assert_int_equal(scanned.machine.warnings.count, 1);
	}
}

static void unknown_product_is_listed_with_its_id(void **state)
{
	SCANNED scanned = { 0 };
	const struct pcat_pmu *gpu =
		scan(&scanned, GPUINFO "Mali-X 8 cores r0p0 0x1A000007");

	(void)state;
	assert_null(gpu->product);
	assert_contains(gpu->problem, "unknown product id 0x1a000007");
	assert_string_equal(cap(gpu, "cores"), "8");
}

static void mainline_driver_is_named_as_the_reason(void **state)
{
	SCANNED scanned = { 0 };
	const struct pcat_pmu *gpu =
		scan(&scanned,
		     GPUINFO "Mali-G71 2 cores r0p0 0x6000\n"
			     "sys/class/misc/mali/dev: 10:1\n"
			     "sys/bus/platform/drivers/panfrost/bind: \n"
			     "sys/bus/platform/drivers/panfrost/module/refcnt: 0\n"
			     "sys/bus/platform/drivers/panthor/fb000000.gpu/uevent: ");

	(void)state;
	assert_null(gpu->problem);
	assert_int_equal(scanned.machine.pmus.count, 2);
	assert_string_equal(gpu[1].name, "mali1");
	assert_contains(gpu[1].problem, "driven by panthor");
	assert_string_equal(cap(&gpu[1], "driver"), "panthor");
}

static const char *stamp_of(struct pcat_arena *arena)
{
	struct pcat_diag diag = { 0 };
	const char *stamp;

	assert_int_equal(pcat_scan_stamp(&diag, arena, "root", &stamp), 0);
	assert_non_null(stamp);
	return stamp;
}

static void stamp_notices_a_device_that_sysfs_does_not_show(void **state)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	const char *before;

	(void)state;
	write_tree("root", "proc/sys/kernel/random/boot_id: 1\n"
			   "sys/kernel/uevent_seqnum: 7\n"
			   "sys/devices/system/cpu/online: 0\n"
			   "PMU/software/type: 1");
	before = stamp_of(&arena);
	assert_string_equal(stamp_of(&arena), before);
	write_file("root/dev/mali1", "");
	assert_string_not_equal(stamp_of(&arena), before);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCRATCH_TEST(gpuinfo_gives_product_revision_and_cores),
		SCRATCH_TEST(damaged_gpuinfo_is_never_guessed_at),
		SCRATCH_TEST(unknown_product_is_listed_with_its_id),
		SCRATCH_TEST(mainline_driver_is_named_as_the_reason),
		SCRATCH_TEST(stamp_notices_a_device_that_sysfs_does_not_show),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
