/* Facts as the bytes that a catalog keeps. */
#include <string.h>

#include "sysfs/machine/machine.h"
#include "sysfs/pack.h"
#include "tests/support/answers.h"

static const char *draw_text(uint64_t *seed)
{
	static const char *const texts[] = { "",	   "0",		 "0-3,8",
					     "config:0-7", PCAT_DAMAGED, "caf\xc3\xa9",
					     "a\tb" };

	return texts[next_random(seed) % PCAT_COUNT(texts)];
}

static void draw_pmu(struct pcat_arena *arena, uint64_t *seed, struct pcat_facts *facts)
{
	struct pcat_pmu_facts pmu = { .name = text_of("pmu_%zu", facts->pmus.count) };
	struct pcat_folders folders = { 0 };

	pmu.files[PCAT_FILE_TYPE] = next_random(seed) % 8
					    ? text_of("%u", (uint32_t)next_random(seed))
					    : PCAT_DAMAGED;
	for (int file = PCAT_FILE_CPUMASK; file <= PCAT_FILE_COUNTERS; file++)
		pmu.files[file] = next_random(seed) & 1 ? draw_text(seed) : NULL;
	for (int folder = 0; folder < PCAT_FOLDER_COUNT; folder++) {
		for (int left = (int)(next_random(seed) % 3); left; left--) {
			struct pcat_file file = { text_of("file%d", left),
						  draw_text(seed) };

			assert_int_equal(pcat_append(arena, &folders.files[folder], file),
					 0);
		}
	}
	assert_int_equal(pcat_facts_add_pmu(arena, facts, &pmu, &folders), 0);
}

static void draw_facts(struct pcat_arena *arena, uint64_t *seed, struct pcat_facts *facts)
{
	pcat_facts_init(facts);
	facts->arch = next_random(seed) & 1 ? "x86_64" : NULL;
	facts->cpu_id = next_random(seed) & 1 ? "Vendor-6-1" : NULL;
	facts->nmi_watchdog = (int)(next_random(seed) % 3) - 1;
	for (int cpu = 0; cpu < 1500; cpu += 1 + (int)(next_random(seed) % 200)) {
		struct pcat_cpu *added;

		if (next_random(seed) % 4 == 0) {
			assert_int_equal(pcat_set_add(arena, &facts->offline, cpu), 0);
			continue;
		}
		assert_int_equal(pcat_facts_add_cpu(arena, facts, cpu), 0);
		added = pcat_facts_find_cpu(facts, cpu);
		added->midr = (uint32_t)next_random(seed);
		for (int level = PCAT_LEVEL_SOCKET; level < PCAT_LEVEL_CPU; level++)
			added->place[level] = (int)(next_random(seed) % 4) * 5000 - 1;
	}
	for (uint64_t left = next_random(seed) % 12; left; left--)
		draw_pmu(arena, seed, facts);
	if (next_random(seed) & 1)
		assert_int_equal(pcat_append(arena, &facts->damaged, "proc/cpuinfo"), 0);
	for (uint64_t left = next_random(seed) % 3; left; left--) {
		struct pcat_file constant = { text_of("c%d", (int)left),
					      draw_text(seed) };

		assert_int_equal(pcat_append(arena, &facts->constants, constant), 0);
	}
	assert_int_equal(pcat_facts_finish(arena, facts), 0);
}

static const char *shown(const char *text)
{
	return text ? text : "(none)";
}

/* Every member, written out without the packer's help. */
static const char *spelled_out(const struct pcat_facts *facts)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };

	pcat_buffer_printf(&text, "%s %s %d ", shown(facts->arch), shown(facts->cpu_id),
			   facts->nmi_watchdog);
	pcat_set_print(&text, &facts->offline);
	pcat_for_each(path, &facts->damaged)
		pcat_buffer_printf(&text, "\n%s", *path);
	pcat_for_each(constant, &facts->constants)
		pcat_buffer_printf(&text, "\n%s=%s", constant->name, constant->text);
	pcat_for_each(cpu, &facts->cpus) {
		pcat_buffer_printf(&text, "\n%x", cpu->midr);
		for (int level = 0; level < PCAT_LEVEL_COUNT; level++)
			pcat_buffer_printf(&text, " %d", cpu->place[level]);
	}
	pcat_for_each(pmu, &facts->pmus) {
		pcat_buffer_printf(&text, "\n%s", pmu->name);
		for (int file = 0; file < PCAT_FILE_COUNT; file++)
			pcat_buffer_printf(&text, "|%s", shown(pmu->files[file]));
		for (int folder = 0; folder < PCAT_FOLDER_COUNT; folder++) {
			pcat_for_each(file,
				      &facts->folders.items[pmu->folders].files[folder])
				pcat_buffer_printf(&text, "|%d/%s=%s", folder, file->name,
						   file->text);
		}
	}
	return text_of("%s", text.bytes);
}

static int unpack(struct pcat_arena *arena, const char *bytes, size_t length,
		  const char *types, struct pcat_facts *facts)
{
	/* A block of just that size, so that a sanitizer sees any read past it. */
	char *copy = pcat_alloc(arena, length, 1);

	memcpy(copy, bytes, length);
	return pcat_unpack_facts(arena, (struct pcat_bytes){ copy, length }, types,
				 facts);
}

static void any_facts_come_back_the_same(void **state)
{
	uint64_t seed = 4;

	(void)state;
	for (int round = 0; round < 300; round++) {
		PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
		PCAT_SCOPED_BUFFER struct pcat_buffer hardware = { 0 };
		PCAT_SCOPED_BUFFER struct pcat_buffer types = { 0 };
		struct pcat_facts facts, unpacked;

		draw_facts(&arena, &seed, &facts);
		pcat_pack_hardware(&hardware, &facts);
		pcat_pack_types(&types, &facts);
		assert_int_equal(unpack(&arena, hardware.bytes, hardware.length,
					types.bytes, &unpacked),
				 0);
		assert_string_equal(spelled_out(&unpacked), spelled_out(&facts));
	}
}

static void bytes_that_are_cut_short_are_refused(void **state)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	PCAT_SCOPED_BUFFER struct pcat_buffer hardware = { 0 };
	PCAT_SCOPED_BUFFER struct pcat_buffer types = { 0 };
	PCAT_SCOPED_BUFFER struct pcat_buffer version_1 = { 0 };
	struct pcat_facts facts;
	uint64_t seed = 5;

	(void)state;
	draw_facts(&arena, &seed, &facts);
	pcat_pack_hardware(&hardware, &facts);
	pcat_pack_types(&types, &facts);
	/* The part of version 1 is a whole machine by itself. */
	facts.constants.count = 0;
	pcat_for_each(pmu, &facts.pmus)
		pmu->files[PCAT_FILE_COUNTERS] = NULL;
	pcat_for_each(folders, &facts.folders)
		folders->files[PCAT_FOLDER_SINKS].count = 0;
	pcat_pack_hardware(&version_1, &facts);
	assert_true(version_1.length < hardware.length);
	for (size_t length = 0; length < hardware.length; length++)
		assert_int_equal(
			unpack(&arena, hardware.bytes, length, types.bytes, &facts),
			length == version_1.length ? 0 : -EBADMSG);
}

static void a_later_version_is_told_from_damage(void **state)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	PCAT_SCOPED_BUFFER struct pcat_buffer hardware = { 0 };
	struct pcat_facts facts;

	(void)state;
	pcat_facts_init(&facts);
	pcat_pack_hardware(&hardware, &facts);
	pcat_buffer_add(&hardware, "\3");
	assert_int_equal(unpack(&arena, hardware.bytes, hardware.length, "[]", &facts),
			 -EPROTONOSUPPORT);
}

static void changed_bytes_are_refused_or_give_a_usable_machine(void **state)
{
	uint64_t seed = 6;
	int refused = 0;

	(void)state;
	for (int round = 0; round < 1000; round++) {
		PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
		PCAT_SCOPED_BUFFER struct pcat_buffer hardware = { 0 };
		PCAT_SCOPED_BUFFER struct pcat_buffer types = { 0 };
		struct pcat_machine machine;
		struct pcat_facts facts;
		size_t at;
		int err;

		draw_facts(&arena, &seed, &facts);
		pcat_pack_hardware(&hardware, &facts);
		pcat_pack_types(&types, &facts);
		at = next_random(&seed) % hardware.length;
		hardware.bytes[at] = (char)next_random(&seed);
		err = unpack(&arena, hardware.bytes, hardware.length, types.bytes,
			     &facts);
		refused += err == -EBADMSG;
		if (err != -EBADMSG && err != -EPROTONOSUPPORT) {
			assert_int_equal(err, 0);
			assert_int_equal(pcat_machine_build(&arena, &facts, &machine), 0);
		}
	}
	assert_true(refused > 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		HANDLE_TEST(any_facts_come_back_the_same),
		HANDLE_TEST(bytes_that_are_cut_short_are_refused),
		HANDLE_TEST(a_later_version_is_told_from_damage),
		HANDLE_TEST(changed_bytes_are_refused_or_give_a_usable_machine),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
