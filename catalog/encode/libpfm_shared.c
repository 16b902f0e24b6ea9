#include "catalog/encode/libpfm_shared.h"

#include <string.h>

#include "base/text.h"
#include "catalog/encode/unknown.h"
#include "catalog/sources/generic.h"
#include "catalog/sources/libpfm/architectural.h"
#include "sysfs/machine/cpu_models.h"

enum model_kind {
	ARCHITECTURAL,
	GENERIC, /* the event stands for a generic name */
	CACHE,	 /* for a generic cache; its umasks are the operation and result */
	ENERGY,	 /* for an event of the power PMU */
	RAW,
	KERNELS, /* the model is called after a PMU, and has that PMU's events */
};

static const struct model {
	const char *name; /* for KERNELS, the start of the name */
	enum model_kind kind;
	enum pcat_vendor vendor; /* PCAT_VENDOR_UNKNOWN for all */
} models[] = {
	{ PCAT_ARCHITECTURAL_MODEL, ARCHITECTURAL, PCAT_VENDOR_INTEL },
	{ "rapl", ENERGY, PCAT_VENDOR_INTEL },
	{ "amd64_rapl", ENERGY, PCAT_VENDOR_AMD },
	{ "cpum_cf", KERNELS, PCAT_VENDOR_S390 },
	{ "cpum_sf", KERNELS, PCAT_VENDOR_S390 },
	{ "hisi_sccl", KERNELS, PCAT_VENDOR_ARM },
	{ "perf", GENERIC, PCAT_VENDOR_UNKNOWN },
	{ "perf_raw", RAW, PCAT_VENDOR_UNKNOWN },
};

/* clang-format off */
static const struct event {
	const char *name;
	enum model_kind kind;
	const char *meaning;
} events[] = {
	{ "RAPL_ENERGY_CORES", ENERGY, "energy-cores" },
	{ "RAPL_ENERGY_PKG", ENERGY, "energy-pkg" },
	{ "RAPL_ENERGY_DRAM", ENERGY, "energy-ram" },
	{ "RAPL_ENERGY_GPU", ENERGY, "energy-gpu" },
	{ "RAPL_ENERGY_PSYS", ENERGY, "energy-psys" },

	{ "PERF_COUNT_HW_CPU_CYCLES", GENERIC, "cpu-cycles" },
	{ "PERF_COUNT_HW_INSTRUCTIONS", GENERIC, "instructions" },
	{ "PERF_COUNT_HW_CACHE_REFERENCES", GENERIC, "cache-references" },
	{ "PERF_COUNT_HW_CACHE_MISSES", GENERIC, "cache-misses" },
	{ "PERF_COUNT_HW_BRANCH_INSTRUCTIONS", GENERIC, "branch-instructions" },
	{ "PERF_COUNT_HW_BRANCH_MISSES", GENERIC, "branch-misses" },
	{ "PERF_COUNT_HW_BUS_CYCLES", GENERIC, "bus-cycles" },
	{ "PERF_COUNT_HW_STALLED_CYCLES_FRONTEND", GENERIC, "stalled-cycles-frontend" },
	{ "PERF_COUNT_HW_STALLED_CYCLES_BACKEND", GENERIC, "stalled-cycles-backend" },
	{ "PERF_COUNT_HW_REF_CPU_CYCLES", GENERIC, "ref-cycles" },
	{ "PERF_COUNT_SW_CPU_CLOCK", GENERIC, "cpu-clock" },
	{ "PERF_COUNT_SW_TASK_CLOCK", GENERIC, "task-clock" },
	{ "PERF_COUNT_SW_PAGE_FAULTS", GENERIC, "page-faults" },
	{ "PERF_COUNT_SW_CONTEXT_SWITCHES", GENERIC, "context-switches" },
	{ "PERF_COUNT_SW_CPU_MIGRATIONS", GENERIC, "cpu-migrations" },
	{ "PERF_COUNT_SW_PAGE_FAULTS_MIN", GENERIC, "minor-faults" },
	{ "PERF_COUNT_SW_PAGE_FAULTS_MAJ", GENERIC, "major-faults" },
	{ "PERF_COUNT_SW_CGROUP_SWITCHES", GENERIC, "cgroup-switches" },

	{ "PERF_COUNT_HW_CACHE_L1D", CACHE, "L1-dcache" },
	{ "PERF_COUNT_HW_CACHE_L1I", CACHE, "L1-icache" },
	{ "PERF_COUNT_HW_CACHE_LL", CACHE, "LLC" },
	{ "PERF_COUNT_HW_CACHE_DTLB", CACHE, "dTLB" },
	{ "PERF_COUNT_HW_CACHE_ITLB", CACHE, "iTLB" },
	{ "PERF_COUNT_HW_CACHE_BPU", CACHE, "branch" },
	{ "PERF_COUNT_HW_CACHE_NODE", CACHE, "node" },
};
/* clang-format on */

/* The first is the default. */
static const struct cache_operation {
	const char *umask;
	const char *accesses;
	const char *misses;
} cache_operations[] = {
	{ "READ", "loads", "load-misses" },
	{ "WRITE", "stores", "store-misses" },
	{ "PREFETCH", "prefetches", "prefetch-misses" },
};

/* One name while it is looked up. */
struct shared_lookup {
	struct pcat_resolver *resolver;
	struct pcat_lookup *lookup;
	struct pcat_words parts; /* split at dots too */
	bool has_model;
	struct pcat_drafts found;
};

static bool is_on_machine(const struct model *model, const struct pcat_machine *machine)
{
	return model->vendor == PCAT_VENDOR_UNKNOWN ||
	       model->vendor == pcat_cpu_model_of(machine, NULL)->vendor;
}

static const struct model *find_model(const struct pcat_machine *machine,
				      const char *name)
{
	for (size_t i = 0; i < PCAT_COUNT(models); i++) {
		const char *rest = pcat_after_prefix_nocase(name, models[i].name);

		if (rest && (!*rest || models[i].kind == KERNELS) &&
		    is_on_machine(&models[i], machine))
			return &models[i];
	}
	return NULL;
}

static bool model_has(const struct model *model, const struct event *event)
{
	return model->kind == (event->kind == CACHE ? GENERIC : event->kind);
}

static bool machine_has(const struct pcat_machine *machine, const struct event *event)
{
	for (size_t i = 0; i < PCAT_COUNT(models); i++) {
		if (model_has(&models[i], event) && is_on_machine(&models[i], machine))
			return true;
	}
	return false;
}

static const struct pcat_architectural_event *find_architectural_event(const char *name)
{
	for (size_t i = 0; i < pcat_architectural_event_count; i++) {
		if (pcat_equal_nocase(pcat_architectural_events[i].plain.name, name))
			return &pcat_architectural_events[i];
	}
	return NULL;
}

/* One row stands for all the architectural events, which have a table of their own. */
static const struct event *find_event(const char *name)
{
	static const struct event architectural = { .kind = ARCHITECTURAL };

	for (size_t i = 0; i < PCAT_COUNT(events); i++) {
		if (pcat_equal_nocase(events[i].name, name))
			return &events[i];
	}
	return find_architectural_event(name) ? &architectural : NULL;
}

static void offer_events(const struct model *model, struct pcat_nearest *nearest)
{
	for (size_t i = 0; i < PCAT_COUNT(events); i++) {
		if (model_has(model, &events[i]))
			pcat_nearest_offer(nearest, events[i].name);
	}
	for (size_t i = 0;
	     model->kind == ARCHITECTURAL && i < pcat_architectural_event_count; i++)
		pcat_nearest_offer(nearest, pcat_architectural_events[i].plain.name);
}

static int find_architectural(struct shared_lookup *search)
{
	const struct pcat_architectural_event *event =
		find_architectural_event(search->parts.items[0].text);
	struct pcat_entry entry = pcat_architectural_entry(
		search->has_model ? &event->with_model : &event->plain,
		&search->resolver->machine->cores);
	const struct pcat_entries entries = { &entry, 1, 1 };

	return pcat_draft_entries(search->resolver, search->lookup, &entries,
				  entry.definition->name, &search->found);
}

/* Unlike a plain name, this passes over tables and sysfs. */
static int find_generic(struct shared_lookup *search, const char *name)
{
	struct pcat_resolver *resolver = search->resolver;
	const struct pcat_request request = { .machine = resolver->machine,
					      .arena = resolver->arena,
					      .source = PCAT_SOURCE_GENERIC,
					      .name = name,
					      .view = resolver->view };
	struct pcat_entries entries = { 0 };
	int err = pcat_read_generic(&request, &entries);

	return err ? err
		   : pcat_draft_entries(resolver, search->lookup, &entries, name,
					&search->found);
}

static const struct cache_operation *find_operation(const char *umask)
{
	for (size_t i = 0; i < PCAT_COUNT(cache_operations); i++) {
		if (pcat_equal_nocase(cache_operations[i].umask, umask))
			return &cache_operations[i];
	}
	return NULL;
}

static int refuse_cache_umasks(struct shared_lookup *search, const struct event *event)
{
	return pcat_refuse(
		search->resolver->diag, PCAT_UNKNOWN_EVENT,
		"%s takes one operation that the cache has, of READ, WRITE and PREFETCH, and one of ACCESS and MISS",
		event->name);
}

/* libpfm4's defaults are READ and MISS. Umasks are taken out of the parts. */
static int find_cache(struct shared_lookup *search, const struct event *event)
{
	const struct cache_operation *operation = NULL;
	const char *result = NULL;
	const char *name;
	size_t kept = 1;
	int err;

	for (size_t i = 1; i < search->parts.count; i++) {
		const char *part = search->parts.items[i].text;
		bool is_result = pcat_equal_nocase(part, "ACCESS") ||
				 pcat_equal_nocase(part, "MISS");

		if ((is_result && result) || (find_operation(part) && operation))
			return refuse_cache_umasks(search, event);
		if (is_result)
			result = part;
		else if (find_operation(part))
			operation = find_operation(part);
		else
			search->parts.items[kept++] = search->parts.items[i];
	}
	search->parts.count = kept;
	operation = operation ? operation : cache_operations;
	name = pcat_format(search->resolver->arena, "%s-%s", event->meaning,
			   result && pcat_equal_nocase(result, "ACCESS")
				   ? operation->accesses
				   : operation->misses);
	err = name ? find_generic(search, name) : -ENOMEM;
	return err || search->lookup->elsewhere.definition
		       ? err
		       : refuse_cache_umasks(search, event);
}

/* The kernel's event has the scale and unit, and exists only where the CPU counts it. */
static int find_energy(struct shared_lookup *search, const struct event *event)
{
	struct pcat_resolver *resolver = search->resolver;
	struct pcat_entries entries = { 0 };
	size_t kept = 0;
	int err = pcat_merge(resolver->view, resolver->arena, PCAT_STEP_PMUS,
			     event->meaning, &entries);

	if (err)
		return err;
	pcat_for_each(entry, &entries) {
		int pmu = pcat_set_next(entry->pmus, -1);

		if (pmu >= 0 && !strcmp(resolver->machine->pmus.items[pmu].name, "power"))
			entries.items[kept++] = *entry;
	}
	entries.count = kept;
	if (!kept)
		return pcat_refuse(resolver->diag, PCAT_UNAVAILABLE,
				   "%s is unavailable: this machine has no power/%s/",
				   event->name, event->meaning);
	return pcat_draft_entries(resolver, search->lookup, &entries, event->meaning,
				  &search->found);
}

static int find_meaning(struct shared_lookup *search, const struct event *event)
{
	switch (event->kind) {
	case ARCHITECTURAL:
		return find_architectural(search);
	case CACHE:
		return find_cache(search, event);
	case ENERGY:
		return find_energy(search, event);
	default:
		return find_generic(search, event->meaning);
	}
}

static int apply_modifiers(struct shared_lookup *search)
{
	if (!search->found.count)
		return 0;
	return pcat_modify_drafts(
		search->resolver, search->parts.items + 1, search->parts.count - 1,
		search->has_model ? PCAT_AFTER_LIBPFM_MODEL : PCAT_AFTER_LIBPFM_NAME,
		&search->found);
}

static bool has_only_modifiers(const struct pcat_words *parts)
{
	for (size_t i = 1; i < parts->count; i++) {
		if (!pcat_looks_like_modifier(parts->items[i].text))
			return false;
	}
	return true;
}

/* On a hybrid CPU, only one kind of core may have the bare name in its own model. */
static bool leaves_cores_out(const struct pcat_machine *machine,
			     const struct pcat_lookup *lookup,
			     const struct pcat_drafts *drafts)
{
	return drafts->count < pcat_set_count(&machine->cores) && !lookup->allowed;
}

static int add_on_other_pmus(struct pcat_arena *arena, const struct pcat_drafts *found,
			     struct pcat_drafts *drafts)
{
	pcat_for_each(draft, found) {
		bool is_taken = false;

		pcat_for_each(earlier, drafts)
			is_taken |= earlier->pmu == draft->pmu;
		if (!is_taken && pcat_append(arena, drafts, *draft))
			return -ENOMEM;
	}
	pcat_sort_drafts(drafts);
	return 0;
}

int pcat_libpfm_lookup_shared(struct pcat_resolver *resolver, struct pcat_lookup *lookup,
			      struct pcat_drafts *drafts)
{
	struct shared_lookup search = { .resolver = resolver, .lookup = lookup };
	const char *text = lookup->word.text;
	const char *name = pcat_copy_bytes(resolver->arena, text, strcspn(text, ":."));
	const struct event *event = name ? find_event(name) : NULL;
	int err;

	if (!event || !machine_has(resolver->machine, event))
		return name ? 0 : -ENOMEM;
	err = pcat_split_word(resolver->diag, resolver->arena, lookup->word, ":.",
			      &search.parts);
	if (err)
		return err == -ENOMEM ? err : 0;
	/* LLC_MISSES.PCIE_READ, for one, is a name of Linux's tables. */
	if (event->kind != CACHE && !has_only_modifiers(&search.parts))
		return 0;
	lookup->is_libpfms = true;
	if (drafts->count && !leaves_cores_out(resolver->machine, lookup, drafts))
		return 0;
	err = find_meaning(&search, event);
	if (!err)
		err = apply_modifiers(&search);
	return err ? err : add_on_other_pmus(resolver->arena, &search.found, drafts);
}

/* The model perf also has perf's own generic names, and the tracepoints. */
static int find_in_table(struct shared_lookup *search, const struct model *model)
{
	const char *name = search->parts.items[0].text;
	const struct event *event = find_event(name);
	int err = 0;

	if (event && model_has(model, event))
		err = find_meaning(search, event);
	else if (model->kind == GENERIC)
		err = find_generic(search, name);
	if (err || search->found.count || model->kind != GENERIC)
		return err ? err : apply_modifiers(search);
	return pcat_find_in_steps(search->resolver, search->lookup, PCAT_STEP_TRACEPOINTS,
				  &search->found);
}

static int find_on_pmu(struct shared_lookup *search, const char *model)
{
	struct pcat_resolver *resolver = search->resolver;
	const struct pcat_set *allowed = search->lookup->allowed;
	const char *name = pcat_lower_copy(resolver->arena, model);
	const struct pcat_set *pmu;
	int err;

	if (!name || pcat_only_pmu(resolver->arena, resolver->machine, name, &pmu))
		return -ENOMEM;
	if (pcat_set_is_empty(pmu) || (allowed && !pcat_set_intersects(pmu, allowed)))
		return pcat_refuse(resolver->diag, PCAT_UNAVAILABLE,
				   "'%s::' stands for the PMU of that name, which is %s",
				   model,
				   pcat_set_is_empty(pmu) ? "missing on this machine"
							  : "not the one named");
	search->lookup->allowed = pmu;
	err = pcat_find_in_steps(resolver, search->lookup, PCAT_STEP_PMUS,
				 &search->found);
	return err || search->found.count
		       ? err
		       : pcat_refuse_unknown_name(resolver, search->lookup);
}

static int refuse_event(struct shared_lookup *search, const struct model *model)
{
	struct pcat_resolver *resolver = search->resolver;
	struct pcat_nearest nearest = { .word = search->parts.items[0].text };
	const char *hint;

	if (search->lookup->elsewhere.definition)
		return pcat_refuse_unknown_name(resolver, search->lookup);
	offer_events(model, &nearest);
	hint = model->kind == RAW ? "; it takes r and hex digits, as in r1a8"
				  : pcat_nearest_hint(resolver->arena, &nearest);
	if (!hint)
		return -ENOMEM;
	return pcat_refuse(
		resolver->diag, PCAT_UNKNOWN_EVENT, "libpfm4's %s has no event '%s'%s",
		model->name,
		model->kind == GENERIC ? search->lookup->word.text : nearest.word, hint);
}

int pcat_libpfm_lookup_in_shared_model(struct pcat_resolver *resolver, const char *model,
				       struct pcat_word name,
				       const struct pcat_set *allowed,
				       struct pcat_drafts *drafts)
{
	const struct model *shared = find_model(resolver->machine, model);
	struct pcat_lookup lookup;
	struct shared_lookup search = { .resolver = resolver,
					.lookup = &lookup,
					.has_model = true };
	int err = pcat_start_lookup(resolver, name, allowed, &lookup);

	lookup.dialect = PCAT_AFTER_LIBPFM_MODEL;
	if (!err)
		err = pcat_split_word(resolver->diag, resolver->arena, name, ":.",
				      &search.parts);
	if (err)
		return err;
	/* These models have an h, and libpfm4 ignores case. */
	for (size_t i = 1;
	     shared->vendor == PCAT_VENDOR_UNKNOWN && i < search.parts.count; i++) {
		if (!strcmp(search.parts.items[i].text, "H"))
			search.parts.items[i].text = "h";
	}
	if (shared->kind == RAW) {
		lookup.parts = search.parts;
		err = pcat_find_raw(resolver, &lookup, &search.found);
	} else if (shared->kind == KERNELS) {
		err = find_on_pmu(&search, model);
	} else {
		err = find_in_table(&search, shared);
	}
	*drafts = search.found;
	return err || drafts->count ? err : refuse_event(&search, shared);
}

bool pcat_libpfm_is_shared_model(const struct pcat_machine *machine, const char *model)
{
	return find_model(machine, model) != NULL;
}

void pcat_libpfm_add_shared_models(const struct pcat_machine *machine,
				   struct pcat_buffer *names)
{
	for (size_t i = 0; i < PCAT_COUNT(models); i++) {
		if (!is_on_machine(&models[i], machine) ||
		    (models[i].kind == KERNELS &&
		     !pcat_machine_find_pmu(machine, models[i].name)))
			continue;
		pcat_buffer_separate(names, ", ");
		pcat_buffer_add(names, models[i].name);
	}
}

void pcat_libpfm_offer_shared_names(const struct pcat_machine *machine,
				    struct pcat_nearest *nearest)
{
	for (size_t i = 0; i < PCAT_COUNT(models); i++) {
		if (is_on_machine(&models[i], machine))
			offer_events(&models[i], nearest);
	}
}
