/* The families that PMU names form, and the words that select them. */
#include <string.h>

#include "tests/support/answers.h"

/* Uncore PMUs of these names, with blanks between. */
static struct pmucat *open_boxes(const char *names)
{
	for (int type = 20; *names; type++) {
		int length = (int)strcspn(names, " ");

		write_box("tree", text_of("%.*s", length, names), type, "0");
		names += length + (names[length] == ' ');
	}
	return open_tree("");
}

/* "FAMILY INDEX SOCKET ROOT_COMPLEX" */
static const char *parts_of(struct pmucat *cat, const char *name)
{
	const struct pmucat_pmu *pmu;
	struct pmucat_pmus *pmus;
	const char *text;

	assert_int_equal(pmucat_list_pmus(cat, name, &pmus), 0);
	assert_int_equal(pmucat_pmus_get_count(pmus), 1);
	pmu = pmucat_pmus_get(pmus, 0);
	text = text_of("%s %d %d %d", pmucat_pmu_get_family(pmu),
		       (int)pmucat_pmu_get_index(pmu), (int)pmucat_pmu_get_socket(pmu),
		       (int)pmucat_pmu_get_root_complex(pmu));
	pmucat_pmus_free(pmus);
	return text;
}

static const char *selected_by(struct pmucat *cat, const char *word)
{
	const struct pmucat_configs *configs =
		configs_of(cat, text_of("%s//", word), NULL, NULL);
	const char *names = "";

	for (size_t i = 0; pmucat_configs_get_pmu(configs, i); i++)
		names = text_of("%s%s%s", names, i ? " " : "",
				pmucat_configs_get_pmu(configs, i));
	return names;
}

static void a_root_complex_has_a_socket_and_an_index(void **state)
{
	struct pmucat *cat =
		open_boxes("acme_pcie_1_rc_5 acme_pcie_0_rc_63 acme_pcie_0_rc_64");

	(void)state;
	assert_string_equal(parts_of(cat, "acme_pcie_1_rc_5"), "acme_pcie 69 1 5");
	assert_string_equal(parts_of(cat, "acme_pcie_0_rc_63"), "acme_pcie 63 0 63");
	assert_string_equal(parts_of(cat, "acme_pcie_0_rc_64"), "acme_pcie -1 0 64");
}

static void a_socket_selects_its_root_complexes(void **state)
{
	struct pmucat *cat = open_boxes("p_1_rc_0 p_1_rc_1 p_10_rc_0");

	(void)state;
	assert_string_equal(selected_by(cat, "p_1"), "p_1_rc_0 p_1_rc_1");
	assert_string_equal(selected_by(cat, "p_1_rc"), "p_1_rc_0 p_1_rc_1");
}

static void a_decimal_suffix_is_an_index(void **state)
{
	(void)state;
	assert_string_equal(parts_of(open_boxes("uncore_imc_3"), "uncore_imc_3"),
			    "uncore_imc 3 -1 -1");
}

static void a_long_hex_suffix_is_an_address_except_on_a_core(void **state)
{
	struct pmucat *cat;

	(void)state;
	write_tree("tree", "PMU/cortex_a55/cpus: 0");
	cat = open_boxes("pmcg_e0202 cortex_a55");
	assert_string_equal(parts_of(cat, "pmcg_e0202"), "pmcg -1 -1 -1");
	assert_string_equal(parts_of(cat, "cortex_a55"), "cortex_a55 -1 -1 -1");
}

static void a_short_hex_suffix_needs_a_numbered_sibling(void **state)
{
	struct pmucat *cat = open_boxes("port_a8 port_100 amd_df");

	(void)state;
	assert_string_equal(parts_of(cat, "port_a8"), "port -1 -1 -1");
	assert_string_equal(parts_of(cat, "amd_df"), "amd_df -1 -1 -1");
}

static void attached_digits_need_a_sibling_numbered_zero(void **state)
{
	struct pmucat *cat = open_boxes("ddr0 ddr1 amd_l3 hv_24x7");

	(void)state;
	assert_string_equal(parts_of(cat, "ddr1"), "ddr 1 -1 -1");
	assert_string_equal(parts_of(cat, "amd_l3"), "amd_l3 -1 -1 -1");
	assert_string_equal(parts_of(cat, "hv_24x7"), "hv_24x7 -1 -1 -1");
}

static void a_die_number_in_the_middle_selects_part_of_a_family(void **state)
{
	struct pmucat *cat = open_boxes(
		"hisi_sccl1_ddrc0_0 hisi_sccl3_ddrc0_0 hisi_sccl3_ddrc1_0 hisi_sccl3_l3c0");

	(void)state;
	assert_contains(parts_of(cat, "hisi_sccl3_l3c0"), "hisi_sccl_l3c ");
	assert_string_equal(selected_by(cat, "hisi_sccl_ddrc"),
			    "hisi_sccl1_ddrc0_0 hisi_sccl3_ddrc0_0 hisi_sccl3_ddrc1_0");
	assert_string_equal(selected_by(cat, "hisi_sccl3_ddrc"),
			    "hisi_sccl3_ddrc0_0 hisi_sccl3_ddrc1_0");
	assert_string_equal(selected_by(cat, "hisi_sccl3_ddrc1"), "hisi_sccl3_ddrc1_0");
}

static void a_prefix_selects_nothing(void **state)
{
	struct pmucat *cat = open_boxes(
		"uncore_iio_1 uncore_iio_2 uncore_iio_10 uncore_iio_free_running_0");

	(void)state;
	assert_string_equal(selected_by(cat, "iio_1"), "uncore_iio_1");
	assert_string_equal(selected_by(cat, "uncore_iio"),
			    "uncore_iio_1 uncore_iio_2 uncore_iio_10");
	assert_refused(cat, "iio_free//", "unknown-pmu", "'iio_free'");
}

static void a_glob_selects_with_or_without_the_uncore_prefix(void **state)
{
	struct pmucat *cat = open_boxes("uncore_cha_0 uncore_cha_1 uncore_cha_2");

	(void)state;
	assert_string_equal(selected_by(cat, "cha_[02]"), "uncore_cha_0 uncore_cha_2");
	assert_string_equal(selected_by(cat, "uncore_*_1"), "uncore_cha_1");
}

static void an_exact_name_wins_over_a_family_and_over_another_case(void **state)
{
	struct pmucat *cat = open_boxes("ring ring_0 Mesh mesh");

	(void)state;
	assert_string_equal(selected_by(cat, "ring"), "ring");
	assert_string_equal(selected_by(cat, "Mesh"), "Mesh");
	assert_string_equal(selected_by(cat, "RING_0"), "ring_0");
}

static void an_alias_file_counts_like_the_name(void **state)
{
	struct pmucat *cat;

	(void)state;
	write_tree("tree", "PMU/uncore_type_0_0/alias: uncore_cha_0\n"
			   "PMU/uncore_type_0_1/alias: uncore_cha_1");
	cat = open_boxes("uncore_type_0_0 uncore_type_0_1");
	assert_string_equal(selected_by(cat, "cha_1"), "uncore_type_0_1");
	assert_string_equal(selected_by(cat, "cha"), "uncore_type_0_0 uncore_type_0_1");
}

static void default_core_selects_every_core_pmu(void **state)
{
	(void)state;
	assert_string_equal(selected_by(open_hybrid(""), "default_core"),
			    "cpu_atom cpu_core");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		HANDLE_TEST(a_root_complex_has_a_socket_and_an_index),
		HANDLE_TEST(a_socket_selects_its_root_complexes),
		HANDLE_TEST(a_decimal_suffix_is_an_index),
		HANDLE_TEST(a_long_hex_suffix_is_an_address_except_on_a_core),
		HANDLE_TEST(a_short_hex_suffix_needs_a_numbered_sibling),
		HANDLE_TEST(attached_digits_need_a_sibling_numbered_zero),
		HANDLE_TEST(a_die_number_in_the_middle_selects_part_of_a_family),
		HANDLE_TEST(a_prefix_selects_nothing),
		HANDLE_TEST(a_glob_selects_with_or_without_the_uncore_prefix),
		HANDLE_TEST(an_exact_name_wins_over_a_family_and_over_another_case),
		HANDLE_TEST(an_alias_file_counts_like_the_name),
		HANDLE_TEST(default_core_selects_every_core_pmu),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
