/* The numbers are from Linux's intel-family.h, amd.c and cputype.h. */
#include <stdio.h>
#include <stdlib.h>

#include "sysfs/machine/cpu_models.h"
#include "tests/support/support.h"

static void finds_cpus_by_id(void **state)
{
	static const char *const cases[][2] = {
		{ "GenuineIntel-6-8F-8", "Sapphire Rapids" },
		{ "genuineintel-6-8f", "Sapphire Rapids" },
		{ "GenuineIntel-6-9D-0", "Ice Lake" },
		{ "GenuineIntel-6-55-4", "Skylake-SP" },
		{ "GenuineIntel-6-55-B", "Cascade Lake" },
		{ "GenuineIntel-6-55", "Skylake-SP or Cascade Lake" },
		{ "GenuineIntel-6-55-[01234]", "Skylake-SP or Cascade Lake" },
		{ "GenuineIntel-19-1-0", "Diamond Rapids" },
		{ "AuthenticAMD-25-11-1", "Zen 4" },
		{ "AuthenticAMD-25-21-0", "Zen 3" },
		{ "AuthenticAMD-26-2-1", "Zen 5" },
		{ "AuthenticAMD-26-50-0", "Zen 6" },
	};

	(void)state;
	for (size_t i = 0; i < PCAT_COUNT(cases); i++)
		assert_string_equal(pcat_cpu_model_of_id(cases[i][0])->name, cases[i][1]);
}

static void finds_arm_cpus_of_any_revision(void **state)
{
	(void)state;
	assert_string_equal(pcat_cpu_model_of_midr(0x410fd4f0)->name, "Neoverse V2");
	assert_string_equal(pcat_cpu_model_of_midr(0x413fd0c1)->name, "Neoverse N1");
	assert_string_equal(pcat_cpu_model_of_midr(0x4e0f0100)->name, "Olympus");
}

static void keeps_the_vendor_of_an_unknown_cpu(void **state)
{
	const struct pcat_cpu_model *cpu = pcat_cpu_model_of_id("GenuineIntel-7-8F-8");

	(void)state;
	assert_null(cpu->name);
	assert_int_equal(cpu->vendor, PCAT_VENDOR_INTEL);
	assert_int_equal(pcat_cpu_model_of_midr(0x410ffff0)->vendor, PCAT_VENDOR_ARM);
	assert_int_equal(pcat_cpu_model_of_id("0x00800200")->vendor, PCAT_VENDOR_POWER);
	assert_int_equal(pcat_cpu_model_of_id("IBM,3931,704")->vendor, PCAT_VENDOR_S390);
	assert_int_equal(pcat_cpu_model_of_id(NULL)->vendor, PCAT_VENDOR_UNKNOWN);
	assert_int_equal(pcat_cpu_model_of_midr(0)->vendor, PCAT_VENDOR_UNKNOWN);
}

static const struct pcat_cpu_model *look_up(const struct pcat_cpu_model *entry,
					    unsigned int model)
{
	static const char *const vendors[] = { [PCAT_VENDOR_INTEL] = "GenuineIntel",
					       [PCAT_VENDOR_AMD] = "AuthenticAMD",
					       [PCAT_VENDOR_HYGON] = "HygonGenuine" };
	char id[64];

	if (entry->vendor == PCAT_VENDOR_ARM)
		return pcat_cpu_model_of_midr(entry->family << 24 | model << 4);
	if (entry->vendor == PCAT_VENDOR_POWER)
		snprintf(id, sizeof(id), "0x%04x0200", model);
	else if (entry->vendor == PCAT_VENDOR_S390)
		snprintf(id, sizeof(id), "IBM,%x,704,A01", model);
	else
		snprintf(id, sizeof(id), "%s-%u-%X%s%.1s", vendors[entry->vendor],
			 entry->family, model, entry->steppings ? "-" : "",
			 entry->steppings ? entry->steppings : "");
	return pcat_cpu_model_of_id(id);
}

static void no_entry_hides_another(void **state)
{
	(void)state;
	for (size_t i = 0; i < pcat_cpu_model_count; i++) {
		const struct pcat_cpu_model *entry = &pcat_cpu_models[i];
		char *end;

		for (const char *at = entry->models; *at; at = end + (*end != '\0')) {
			unsigned long model = strtoul(at, &end, 16);

			assert_ptr_not_equal(at, end);
			assert_ptr_equal(look_up(entry, model), entry);
		}
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(finds_cpus_by_id),
		cmocka_unit_test(finds_arm_cpus_of_any_revision),
		cmocka_unit_test(keeps_the_vendor_of_an_unknown_cpu),
		cmocka_unit_test(no_entry_hides_another),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
