/*
 * Usage: compare_libpfm PERFMON
 *
 * For every CPU in Intel's repository that libpfm4 knows, compares what pmucat gives for
 * libpfm4's names without any table to what Intel's table gives. Each difference is
 * printed as the row that catalog/sources/libpfm/ lacks. It also checks that a model
 * draws the warning "not been compared" just if none of its names could be compared.
 */
#include <limits.h>
#include <perfmon/pfmlib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/map.h"
#include "base/text.h"
#include "tests/checks/intel_machine.h"
#include "tests/support/tables.h"

#define MODEL_IDS 2048
#define FIXED_UNCORE_COUNTER 0xff

/* Where libpfm4 is to be trusted more, or gives the same count. */
static const struct {
	const char *model; /* NULL for all */
	const char *name;
} exceptions[] = {
	/* Intel's table lacks the counter mask, so these would count all micro-ops. */
	{ "atom", "UOPS_RETIRED.STALLED_CYCLES" },
	{ "atom", "UOPS_RETIRED.STALLS" },
	/* Intel's is a template that selects no request. */
	{ NULL, "OFFCORE_RESPONSE_0" },
	{ NULL, "OFFCORE_RESPONSE_1" },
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
	{ "OFFCORE_RESPONSE_1", "OFFCORE_RESPONSE" },
	{ "OCR0", "OCR" },
	{ "OCR1", "OCR" },
	/* Last, since Intel keeps some old names with older encodings. */
	{ "", "" },
};

static char perfmon[PATH_MAX];

struct name {
	const char *text;	/* EVENT or EVENT.UMASK */
	const char *same_as;	/* its equivalent or its default, or NULL */
	const char *intel_spec; /* NULL if Intel has no such event */
};

/* One of libpfm4's models, on all the CPUs that have it. */
struct tally {
	const char *model;
	bool warns;
	size_t compared;
};

struct comparison {
	struct pcat_arena arena;
	const char *cpu;
	const char *pmu; /* of the model that is being compared */
	struct pmucat *plain;
	struct pmucat *imported;
	struct pcat_map intel_specs; /* by key_of() the name, for that PMU */
	PCAT_VECTOR(struct name) names;
	PCAT_VECTOR(struct tally) tallies;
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

static bool has_umasks(int id)
{
	pfm_event_attr_info_t first = { .size = sizeof(first) };

	return !pfm_get_event_attr_info(id, 0, PFM_OS_NONE, &first) &&
	       first.type == PFM_ATTR_UMASK;
}

/* An event that lists no umasks takes those of its equivalent. */
static pfm_event_info_t find_umask_owner(const char *model, pfm_event_info_t event)
{
	if (event.equiv && !strchr(event.equiv, ':') && !has_umasks(event.idx))
		assert_int_equal(
			pfm_get_event_info(
				pfm_find_event(text_of("%s::%s", model, event.equiv)),
				PFM_OS_NONE, &event),
			PFM_SUCCESS);
	return event;
}

static void add_names_of_event(struct comparison *run, const char *model, int id)
{
	pfm_event_info_t event = { .size = sizeof(event) };
	const char *default_name = NULL;
	pfm_event_info_t owner;
	int defaults = 0;

	assert_int_equal(pfm_get_event_info(id, PFM_OS_NONE, &event), PFM_SUCCESS);
	owner = find_umask_owner(model, event);
	for (int i = 0; i < owner.nattrs; i++) {
		pfm_event_attr_info_t umask = { .size = sizeof(umask) };
		const char *same_as = NULL;
		const char *name;

		assert_int_equal(
			pfm_get_event_attr_info(owner.idx, i, PFM_OS_NONE, &umask), 0);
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
	bool warns; /* that its model was never compared */
	uint64_t config;
	uint64_t config1;
	const char *pmu;
	const char *terms;
};

/* Takes the open on that PMU, or the first for NULL. */
static struct encoding encode(struct pmucat *cat, const char *spec, const char *pmu)
{
	struct pmucat_configs *configs;
	const struct pmucat_config *config;
	const struct pmucat_event *event;
	struct encoding encoding = { 0 };
	const char *warning;

	if (pmucat_encode(cat, spec, NULL, &configs))
		return encoding;
	for (size_t i = 0; (config = pmucat_configs_get(configs, i)); i++) {
		if (encoding.is_valid ||
		    (pmu && strcmp(pmu, pmucat_config_get_pmu(config))))
			continue;
		event = pmucat_config_get_event(config);
		encoding = (struct encoding){
			.is_valid = true,
			.is_core =
				pcat_after_prefix(pmucat_config_get_pmu(config), "cpu"),
			.is_generic = !strcmp(pmucat_event_get_source(event), "generic"),
			.config = pmucat_config_get_word(config, 0),
			.config1 = pmucat_config_get_word(config, 1),
			.pmu = text_of("%s", pmucat_config_get_pmu(config)),
			.terms = text_of("%s", pmucat_event_get_terms(event)),
		};
	}
	for (size_t i = 0; (warning = pmucat_configs_get_warning(configs, i)); i++)
		encoding.warns |= strstr(warning, "not been compared") != NULL;
	pmucat_configs_free(configs);
	return encoding;
}

/* Codes that count the same through the first and the second offcore register. */
static bool is_offcore_twin(uint64_t second, uint64_t first)
{
	return (first == 0x1b7 && (second == 0x1bb || second == 0x2b7)) ||
	       (first == 0x12a && second == 0x12b);
}

/* libpfm4 fills in a box's filter where Intel leaves that to the user. */
static bool agrees(struct encoding found, struct encoding intel)
{
	return found.is_valid &&
	       (found.config == intel.config ||
		(intel.is_core && intel.config1 &&
		 is_offcore_twin(found.config, intel.config))) &&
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
	struct encoding own =
		encode(run->plain, text_of("%s::%s", model, name->text), run->pmu);
	struct encoding intel = encode(run->imported, name->intel_spec, run->pmu);
	struct encoding found = encode(run->plain, name->text, run->pmu);

	/* Some names encode only with a companion, or need a field that Linux lacks. */
	if (!own.is_valid || !intel.is_valid || is_exception(model, name->text))
		return;
	/* libpfm4 takes the fixed counter for the same clock. */
	if (!strcmp(name->text, "UNC_M_CLOCKTICKS") && own.config == FIXED_UNCORE_COUNTER)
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
	printf("%s on %s: { \"%s\", \"%s\" }; libpfm4 has %s\n", model, run->cpu,
	       name->text, intel.terms, own.terms);
}

/* Any of the model's events. It is not valid if the model is another CPU's. */
static struct encoding find_sample(struct comparison *run, const pfm_pmu_info_t *model)
{
	const char *end = strchr(model->name, '\0');
	pfm_event_info_t event = { .size = sizeof(event) };
	struct encoding sample = { 0 };

	/* A unit's boxes repeat the first one's table. */
	if (strstr(model->name, "_unc_") && pcat_is_digit(end[-1]) &&
	    (end[-1] != '0' || pcat_is_digit(end[-2])))
		return sample;
	/* The library fills these from the host, so pmucat has tables of its own. */
	if (!strcmp(model->name, "ix86arch") || !strcmp(model->name, "rapl") ||
	    pcat_after_prefix(model->name, "perf"))
		return sample;
	for (int id = model->first_event; id >= 0 && !sample.is_valid;
	     id = pfm_get_event_next(id)) {
		pfm_event_attr_info_t umask = { .size = sizeof(umask) };
		const char *spec;

		assert_int_equal(pfm_get_event_info(id, PFM_OS_NONE, &event),
				 PFM_SUCCESS);
		spec = text_of("%s::%s", model->name, event.name);
		if (!pfm_get_event_attr_info(id, 0, PFM_OS_NONE, &umask) &&
		    umask.type == PFM_ATTR_UMASK)
			spec = text_of("%s:%s", spec, umask.name);
		sample = encode(run->plain, spec, NULL);
		if (!sample.is_valid &&
		    strcmp(pmucat_get_error_code(run->plain), "unknown-pmu") == 0)
			break;
	}
	return sample;
}

static void list_intel_specs(struct comparison *run)
{
	struct pmucat_filter filter = { .size = sizeof(filter),
					.source = "intel",
					.pmu = run->pmu,
					.flags = PMUCAT_LIST_ALL };
	const struct pmucat_event *event;
	struct pmucat_events *events;

	assert_int_equal(pmucat_list_events(run->imported, &filter, &events), 0);
	run->intel_specs = (struct pcat_map){ 0 };
	for (size_t i = 0; (event = pmucat_events_get(events, i)); i++)
		assert_int_equal(
			pcat_map_put(
				&run->arena, &run->intel_specs,
				key_of(&run->arena, pmucat_event_get_name(event)),
				pcat_copy(&run->arena, pmucat_event_get_spec(event))),
			0);
	pmucat_events_free(events);
}

static struct tally *tally_of(struct comparison *run, const char *model)
{
	struct tally fresh = { .model = model };

	pcat_for_each(tally, &run->tallies) {
		if (tally->model == model)
			return tally;
	}
	assert_int_equal(pcat_append(&run->arena, &run->tallies, fresh), 0);
	return &run->tallies.items[run->tallies.count - 1];
}

static void compare_model(struct comparison *run, const pfm_pmu_info_t *model)
{
	struct encoding sample = find_sample(run, model);
	size_t before = run->compared;
	struct tally *tally;

	if (!sample.is_valid)
		return;
	run->pmu = sample.pmu;
	list_intel_specs(run);
	run->names.count = 0;
	for (int id = model->first_event; id >= 0; id = pfm_get_event_next(id))
		add_names_of_event(run, model->name, id);
	share_between_equivalents(run);
	pcat_for_each(name, &run->names) {
		if (name->intel_spec)
			compare_name(run, model->name, name);
	}
	tally = tally_of(run, model->name);
	tally->warns = sample.warns;
	tally->compared += run->compared - before;
}

static void compare_cpu(struct comparison *run)
{
	struct pmucat_options options = { .size = sizeof(options),
					  .root = write_intel_machine(run->cpu),
					  .catalog = TEST_CATALOG };

	if (!options.root)
		return;
	assert_int_equal(pmucat_open(&options, &run->imported), 0);
	options.flags = PMUCAT_NO_CATALOG;
	assert_int_equal(pmucat_open(&options, &run->plain), 0);
	for (int id = 0; id < MODEL_IDS; id++) {
		pfm_pmu_info_t model = { .size = sizeof(model) };

		if (!pfm_get_pmu_info(id, &model))
			compare_model(run, &model);
	}
	pmucat_close(run->plain);
	pmucat_close(run->imported);
}

static size_t count_wrong_warnings(const struct comparison *run)
{
	size_t wrong = 0;

	pcat_for_each(tally, &run->tallies) {
		if (tally->warns == !tally->compared)
			continue;
		printf("%s: %zu names have a counterpart, so %s corrections.c\n",
		       tally->model, tally->compared,
		       tally->warns ? "add it to" : "remove it from");
		wrong++;
	}
	return wrong;
}

static void libpfm_names_count_what_intel_says(void **state)
{
	struct comparison run = { 0 };
	size_t wrong_warnings;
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
	wrong_warnings = count_wrong_warnings(&run);
	printf("%zu names of %zu models compared: %zu corrected, %zu still different\n",
	       run.compared, run.tallies.count, run.corrected, run.different);
	fflush(stdout);
	pcat_arena_release(&run.arena);
	pfm_terminate();
	assert_true(run.compared > 0);
	assert_int_equal(run.different + wrong_warnings, 0);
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
