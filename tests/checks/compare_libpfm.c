/*
 * Usage: compare_libpfm PERFMON
 *
 * For every CPU in Intel's repository that libpfm4 knows, compares what pmucat gives for
 * libpfm4's names without any table to what Intel's table gives. Each difference is
 * printed as the row that catalog/sources/libpfm/corrections.c lacks.
 */
#include <inttypes.h>
#include <limits.h>
#include <perfmon/pfmlib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/map.h"
#include "base/text.h"
#include "tests/support/tables.h"

#define MODEL_IDS 2048

/* Where libpfm4 is to be trusted more, or gives the same count. */
static const struct {
	const char *model; /* NULL for all */
	const char *name;
} exceptions[] = {
	/* Intel's table lacks the counter mask, so these would count all micro-ops. */
	{ "atom", "UOPS_RETIRED.STALLED_CYCLES" },
	{ "atom", "UOPS_RETIRED.STALLS" },
	/* libpfm4 takes the fixed counter for the same clock. */
	{ NULL, "UNC_M_CLOCKTICKS" },
	/* Intel's is a template that selects no request. */
	{ NULL, "OFFCORE_RESPONSE_0" },
};

/* libpfm4's starts of names, and Intel's for the same. */
static const struct {
	const char *libpfm;
	const char *intel;
} prefixes[] = {
	{ "UNC_C_", "UNC_CHA_" },
	{ "UNC_IO_", "UNC_IIO_" },
	{ "UNC_M2_", "UNC_M2M_" },
	{ "UNC_M3_", "UNC_M3UPI_" },
	{ "OFFCORE_RESPONSE_0", "OFFCORE_RESPONSE" },
	/* Last, since Intel keeps some old names with older encodings. */
	{ "", "" },
};

static const char *const boxes[] = {
	"cbox_0",     "cha_0",	 "edc_eclk_0", "edc_uclk_0", "ha_0",	"iio_0", "imc_0",
	"imc_uclk_0", "irp",	 "m2m_0",      "m2pcie",     "m3upi_0", "pcu",	 "qpi_0",
	"r2pcie",     "r3qpi_0", "sbox_0",     "ubox",	     "upi_0",
};

static char perfmon[PATH_MAX];

struct name {
	const char *text;	/* EVENT or EVENT.UMASK */
	const char *same_as;	/* its equivalent or its default, or NULL */
	const char *intel_spec; /* NULL if Intel has no such event */
};

struct comparison {
	struct pcat_arena arena;
	const char *cpu;
	struct pmucat *plain;
	struct pmucat *imported;
	struct pcat_map intel_specs; /* by key_of() the name */
	PCAT_VECTOR(struct name) names;
	size_t compared;
	size_t corrected;
	size_t different;
};

static const char *key_of(struct pcat_arena *arena, const char *name)
{
	char *key = pcat_name_key(arena, name);

	assert_non_null(key);
	for (char *mark = key; mark && (mark = strpbrk(mark, ".:"));)
		*mark = '_';
	return key;
}

static const char *find_intel_spec(struct comparison *run, const char *name)
{
	const char *spec = NULL;

	for (size_t i = 0; !spec && i < PCAT_COUNT(prefixes); i++) {
		const char *rest = pcat_after_prefix(name, prefixes[i].libpfm);

		if (rest)
			spec = pcat_map_get(
				&run->intel_specs,
				key_of(&run->arena,
				       text_of("%s%s", prefixes[i].intel, rest)));
	}
	return spec;
}

static void add_name(struct comparison *run, const char *text, const char *same_as)
{
	struct name name = { text, same_as, find_intel_spec(run, text) };

	assert_int_equal(pcat_append(&run->arena, &run->names, name), 0);
}

static void add_names_of_event(struct comparison *run, int id)
{
	pfm_event_info_t event = { .size = sizeof(event) };
	const char *default_name = NULL;
	int defaults = 0;

	assert_int_equal(pfm_get_event_info(id, PFM_OS_NONE, &event), PFM_SUCCESS);
	for (int i = 0; i < event.nattrs; i++) {
		pfm_event_attr_info_t umask = { .size = sizeof(umask) };
		const char *same_as = NULL;
		const char *name;

		assert_int_equal(pfm_get_event_attr_info(id, i, PFM_OS_NONE, &umask), 0);
		if (umask.type != PFM_ATTR_UMASK)
			continue;
		name = text_of("%s.%s", event.name, umask.name);
		if (umask.equiv)
			same_as = text_of("%s.%s", event.name, umask.equiv);
		else if (event.equiv)
			same_as = text_of("%s.%s", event.equiv, umask.name);
		add_name(run, name, same_as);
		if (umask.is_dfl && !defaults++)
			default_name = name;
	}
	add_name(run, event.name,
		 event.equiv	 ? event.equiv
		 : defaults == 1 ? default_name
				 : NULL);
}

/* A name that Intel lacks takes the event of one that libpfm4 says is the same. */
static void share_between_equivalents(struct comparison *run)
{
	struct pcat_map by_key = { 0 };
	bool changed = true;

	pcat_for_each(name, &run->names)
		assert_int_equal(pcat_map_put(&run->arena, &by_key,
					      key_of(&run->arena, name->text), name),
				 0);
	while (changed) {
		changed = false;
		pcat_for_each(name, &run->names) {
			struct name *other =
				name->same_as
					? pcat_map_get(&by_key,
						       key_of(&run->arena, name->same_as))
					: NULL;

			if (!other || !name->intel_spec == !other->intel_spec)
				continue;
			if (name->intel_spec)
				other->intel_spec = name->intel_spec;
			else
				name->intel_spec = other->intel_spec;
			changed = true;
		}
	}
}

struct encoding {
	bool is_valid;
	bool is_core;
	bool is_generic;
	uint64_t config;
	uint64_t config1;
	const char *terms;
};

static struct encoding encode(struct pmucat *cat, const char *spec)
{
	struct pmucat_configs *configs;
	const struct pmucat_config *config;
	struct encoding encoding = { 0 };

	if (pmucat_encode(cat, spec, NULL, &configs))
		return encoding;
	config = pmucat_configs_get(configs, 0);
	encoding = (struct encoding){
		.is_valid = true,
		.is_core = !strcmp(pmucat_config_get_pmu(config), "cpu"),
		.is_generic =
			!strcmp(pmucat_event_get_source(pmucat_config_get_event(config)),
				"generic"),
		.config = pmucat_config_get_word(config, 0),
		.config1 = pmucat_config_get_word(config, 1),
		.terms = text_of("%s",
				 pmucat_event_get_terms(pmucat_config_get_event(config))),
	};
	pmucat_configs_free(configs);
	return encoding;
}

/* libpfm4 fills in a box's filter where Intel leaves that to the user. */
static bool agrees(struct encoding found, struct encoding intel)
{
	return found.is_valid && found.config == intel.config &&
	       (found.config1 == intel.config1 || (!intel.is_core && !intel.config1));
}

static bool is_exception(const char *model, const char *name)
{
	for (size_t i = 0; i < PCAT_COUNT(exceptions); i++) {
		if ((!exceptions[i].model || !strcmp(exceptions[i].model, model)) &&
		    !strcmp(exceptions[i].name, name))
			return true;
	}
	return false;
}

static void compare_name(struct comparison *run, const char *model,
			 const struct name *name)
{
	struct encoding own = encode(run->plain, text_of("%s::%s", model, name->text));
	struct encoding intel = encode(run->imported, name->intel_spec);
	struct encoding found = encode(run->plain, name->text);

	/* Some names encode only with a companion, and most models are another CPU's. */
	if (!own.is_valid || !intel.is_valid || is_exception(model, name->text))
		return;
	/* L1D and ITLB are generic caches first. */
	if (found.is_generic)
		return;
	run->compared++;
	if (agrees(found, intel)) {
		run->corrected += !agrees(own, intel);
		return;
	}
	run->different++;
	printf("%s on %s: { \"%s\", \"%s\" }; libpfm4 has 0x%" PRIx64 "\n", model,
	       run->cpu, name->text, intel.terms, own.config);
}

static bool has_model(struct comparison *run, const pfm_pmu_info_t *model)
{
	const char *end = strchr(model->name, '\0');
	pfm_event_info_t event = { .size = sizeof(event) };

	/* A unit's boxes repeat the first one's table. */
	if (strstr(model->name, "_unc_") && pcat_is_digit(end[-1]) &&
	    (end[-1] != '0' || pcat_is_digit(end[-2])))
		return false;
	for (int id = model->first_event; id >= 0; id = pfm_get_event_next(id)) {
		assert_int_equal(pfm_get_event_info(id, PFM_OS_NONE, &event),
				 PFM_SUCCESS);
		if (encode(run->plain, text_of("%s::%s", model->name, event.name))
			    .is_valid)
			return true;
	}
	return false;
}

static void compare_model(struct comparison *run, const pfm_pmu_info_t *model)
{
	run->names.count = 0;
	for (int id = model->first_event; id >= 0; id = pfm_get_event_next(id))
		add_names_of_event(run, id);
	share_between_equivalents(run);
	pcat_for_each(name, &run->names) {
		if (name->intel_spec)
			compare_name(run, model->name, name);
	}
}

/* The id is a row's pattern, such as "GenuineIntel-6-55-[01234]". */
static const char *write_machine(const char *id)
{
	char *next;
	int family = (int)strtol(strchr(id, '-') + 1, &next, 10);
	int model = (int)strtol(next + 1, &next, 16);
	int stepping = *next ? next[2] - '0' : 0;
	const char *root = text_of("cpu-%d-%d-%d", family, model, stepping);

	write_x86_machine(root, "GenuineIntel", family, model, stepping);
	for (size_t i = 0; i < PCAT_COUNT(boxes); i++) {
		const char *pmu = text_of("uncore_%s", boxes[i]);

		add_uncore_pmu(root, pmu, 20 + (int)i);
		write_tree(root, text_of("PMU/%s/format/filter: config1:0-63\n", pmu));
	}
	return root;
}

static void compare_cpu(struct comparison *run)
{
	struct pmucat_options options = { .size = sizeof(options),
					  .root = write_machine(run->cpu),
					  .catalog = TEST_CATALOG };
	struct pmucat_filter filter = { .size = sizeof(filter),
					.source = "intel",
					.flags = PMUCAT_LIST_ALL };
	const struct pmucat_event *event;
	struct pmucat_events *events;

	assert_int_equal(pmucat_open(&options, &run->imported), 0);
	options.flags = PMUCAT_NO_CATALOG;
	assert_int_equal(pmucat_open(&options, &run->plain), 0);
	assert_int_equal(pmucat_list_events(run->imported, &filter, &events), 0);
	run->intel_specs = (struct pcat_map){ 0 };
	for (size_t i = 0; (event = pmucat_events_get(events, i)); i++)
		assert_int_equal(
			pcat_map_put(
				&run->arena, &run->intel_specs,
				key_of(&run->arena, pmucat_event_get_name(event)),
				pcat_copy(&run->arena, pmucat_event_get_spec(event))),
			0);
	for (int id = 0; id < MODEL_IDS; id++) {
		pfm_pmu_info_t model = { .size = sizeof(model) };

		if (!pfm_get_pmu_info(id, &model) && has_model(run, &model))
			compare_model(run, &model);
	}
	pmucat_events_free(events);
	pmucat_close(run->plain);
	pmucat_close(run->imported);
}

static void libpfm_names_count_what_intel_says(void **state)
{
	struct comparison run = { 0 };
	char *cpus;

	(void)state;
	setenv("LIBPFM_DISABLED_PMUS", "perf", 1);
	setenv("LIBPFM_ENCODE_INACTIVE", "1", 1);
	assert_int_equal(pfm_initialize(), PFM_SUCCESS);
	import_ok(text_of("'%s'", perfmon));
	cpus = pcat_copy(
		&run.arena,
		ask_catalog("SELECT group_concat(DISTINCT pattern) FROM selector"));
	while (cpus) {
		run.cpu = strsep(&cpus, ",");
		compare_cpu(&run);
	}
	printf("%zu names compared: %zu corrected, %zu still different\n", run.compared,
	       run.corrected, run.different);
	pcat_arena_release(&run.arena);
	pfm_terminate();
	assert_true(run.compared > 0);
	assert_int_equal(run.different, 0);
}

int main(int argc, char **argv)
{
	const struct CMUnitTest tests[] = { SCRATCH_TEST(
		libpfm_names_count_what_intel_says) };

	if (argc != 2 || !realpath(argv[1], perfmon)) {
		fprintf(stderr, "usage: %s FOLDER, with Intel's perfmon repository\n",
			argv[0]);
		return 2;
	}
	return cmocka_run_group_tests(tests, NULL, NULL);
}
