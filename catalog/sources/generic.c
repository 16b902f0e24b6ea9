#include "catalog/sources/generic.h"

#include <linux/perf_event.h>
#include <string.h>

#include "base/text.h"
#include "catalog/hardware/generic_events.h"

#define MOST_SPELLINGS 5

enum {
	LOAD,
	STORE,
	PREFETCH,
	OPERATION_COUNT
};
enum {
	ACCESS,
	MISS,
	RESULT_COUNT
};

/* A row's position is its config. */
struct generic_event {
	const char *names[2];
	const char *description;
	bool is_clock;
};

#define EVENT(text, ...)                                        \
	{                                                       \
		.names = { __VA_ARGS__ }, .description = (text) \
	}
#define CLOCK(text, name)                                                  \
	{                                                                  \
		.names = { name }, .description = (text), .is_clock = true \
	}

static const struct generic_event hardware_events[] = {
	EVENT("Core cycles, which follow the CPU's frequency", "cpu-cycles", "cycles"),
	EVENT("Instructions retired", "instructions"),
	EVENT("Cache accesses, usually of the last level", "cache-references"),
	EVENT("Cache misses, usually of the last level", "cache-misses"),
	EVENT("Branch instructions retired", "branches", "branch-instructions"),
	EVENT("Branches that were mispredicted", "branch-misses"),
	EVENT("Cycles of the bus clock", "bus-cycles"),
	EVENT("Cycles in which the front end stalled", "stalled-cycles-frontend",
	      "idle-cycles-frontend"),
	EVENT("Cycles in which the back end stalled", "stalled-cycles-backend",
	      "idle-cycles-backend"),
	EVENT("Cycles at a constant reference frequency", "ref-cycles"),
};

static const struct generic_event software_events[] = {
	CLOCK("Time that passed on the CPU", "cpu-clock"),
	CLOCK("Time that the task ran", "task-clock"),
	EVENT("Page faults", "page-faults", "faults"),
	EVENT("Switches from one task to another", "context-switches", "cs"),
	EVENT("Moves of a task to another CPU", "cpu-migrations", "migrations"),
	EVENT("Page faults served from memory", "minor-faults"),
	EVENT("Page faults that waited for I/O", "major-faults"),
	EVENT("Unaligned accesses that the kernel handled", "alignment-faults"),
	EVENT("Instructions that the kernel emulated", "emulation-faults"),
	EVENT("Counts nothing; carries side-band records", "dummy"),
	EVENT("Samples that BPF programs write", "bpf-output"),
	EVENT("Switches to a task of another cgroup", "cgroup-switches"),
};

static const struct cache {
	const char *spellings[MOST_SPELLINGS];
	const char *description;
	bool has[OPERATION_COUNT];
} caches[] = {
	{ { "L1-dcache", "l1-d", "l1d", "L1-data" },
	  "Level 1 data cache",
	  { true, true, true } },
	{ { "L1-icache", "l1-i", "l1i", "L1-instruction" },
	  "Level 1 instruction cache",
	  { true, false, true } },
	{ { "LLC", "L2" }, "Last-level cache", { true, true, true } },
	{ { "dTLB", "d-tlb", "Data-TLB" }, "Data TLB", { true, true, true } },
	{ { "iTLB", "i-tlb", "Instruction-TLB" },
	  "Instruction TLB",
	  { true, false, false } },
	{ { "branch", "branches", "bpu", "btb", "bpc" },
	  "Branch predictor",
	  { true, false, false } },
	{ { "node" }, "Local NUMA node", { true, true, true } },
};

/* The singular, the plural, and then any others. */
static const char *const operations[OPERATION_COUNT][MOST_SPELLINGS] = {
	{ "load", "loads", "read" },
	{ "store", "stores", "write" },
	{ "prefetch", "prefetches", "speculative-read", "speculative-load" },
};

static const char *const results[RESULT_COUNT][MOST_SPELLINGS] = {
	{ "refs", "reference", "ops", "access" },
	{ "misses", "miss" },
};

struct lister {
	struct pcat_arena *arena;
	const struct pcat_machine *machine;
	struct pcat_entries *entries;
};

static bool is_unverified(const struct pcat_machine *machine, int type,
			  unsigned int config)
{
	pcat_set_for_each(core, &machine->cores) {
		if (pcat_map_generic(machine, &machine->pmus.items[core], type, config)
			    .support == PCAT_GENERIC_UNVERIFIED)
			return true;
	}
	return false;
}

static int add_event(const struct lister *lister, struct pcat_definition event, int type,
		     unsigned int config)
{
	struct pcat_definition *definition =
		pcat_new(lister->arena, struct pcat_definition);
	struct pcat_entry entry = { .definition = definition,
				    .source = PCAT_SOURCE_GENERIC,
				    .pmus = &lister->machine->cores,
				    .generic_type = type };

	event.terms = pcat_format(lister->arena, "config=0x%x", config);
	event.target = "";
	if (event.description && type != PERF_TYPE_SOFTWARE &&
	    is_unverified(lister->machine, type, config))
		event.description = pcat_format(
			lister->arena, "%s (unverified on this CPU)", event.description);
	if (!definition || !event.name || !event.description || !event.terms)
		return -ENOMEM;
	if (type == PERF_TYPE_SOFTWARE) {
		event.target = "software";
		entry.generic_type = PCAT_OWN_TYPE;
		if (pcat_only_pmu(lister->arena, lister->machine, event.target,
				  &entry.pmus))
			return -ENOMEM;
	}
	*definition = event;
	return pcat_append(lister->arena, lister->entries, entry);
}

/* Adds the events that are loosely called wanted, or all for NULL. */
static int add_named(const struct lister *lister, const struct generic_event *events,
		     size_t count, int type, const char *wanted)
{
	for (size_t i = 0; i < count * PCAT_COUNT(events->names); i++) {
		size_t config = i / PCAT_COUNT(events->names);
		const struct generic_event *event = &events[config];
		struct pcat_definition definition = {
			.name = event->names[i % PCAT_COUNT(events->names)],
			.description = event->description,
			.topic = type == PERF_TYPE_SOFTWARE ? "software" : "hardware",
			.scale = event->is_clock ? 1e-6 : 1,
			.unit = event->is_clock ? "msec" : NULL,
		};

		if (!definition.name ||
		    (wanted && !pcat_equal_loosely(wanted, definition.name)))
			continue;
		if (add_event(lister, definition, type, config))
			return -ENOMEM;
	}
	return 0;
}

static int add_cache_event(const struct lister *lister, const char *name, size_t cache,
			   int operation, int result)
{
	struct pcat_definition definition = {
		.name = name,
		.topic = "cache",
		.description =
			pcat_format(lister->arena, "%s %s%s", caches[cache].description,
				    operations[operation][result == ACCESS],
				    result == MISS ? " misses" : ""),
	};

	return add_event(lister, definition, PERF_TYPE_HW_CACHE,
			 cache | operation << 8 | result << 16);
}

/*
 * Moves past one of the spellings, if it is a whole word at the start of the text, and
 * gives that word the spelling's case, which perf insists on.
 */
static bool take_word(char **text, const char *const *spellings)
{
	for (size_t i = 0; i < MOST_SPELLINGS && spellings[i]; i++) {
		const char *rest = pcat_after_prefix_nocase(*text, spellings[i]);

		if (rest && (!*rest || (*rest == '-' && rest[1]))) {
			*text = mempcpy(*text, spellings[i], rest - *text);
			*text += **text == '-';
			return true;
		}
	}
	return false;
}

/* The row whose word the text starts with, or the first if it has none. */
static int take_optional(char **text, const char *const (*rows)[MOST_SPELLINGS],
			 int count)
{
	for (int row = 0; row < count; row++) {
		if (take_word(text, rows[row]))
			return row;
	}
	return 0;
}

static int find_cache_event(const struct lister *lister, const char *wanted)
{
	char *name = pcat_copy(lister->arena, wanted);

	if (!name)
		return -ENOMEM;
	for (char *at = name; (at = strchr(at, '_'));)
		*at = '-';
	for (size_t cache = 0; cache < PCAT_COUNT(caches); cache++) {
		char *rest = name;
		int operation;
		int result;

		if (!take_word(&rest, caches[cache].spellings))
			continue;
		operation = take_optional(&rest, operations, OPERATION_COUNT);
		result = take_optional(&rest, results, RESULT_COUNT);
		if (!*rest && caches[cache].has[operation])
			return add_cache_event(lister, name, cache, operation, result);
	}
	return 0;
}

static int list_cache_events(const struct lister *lister, size_t cache)
{
	const char *prefix = caches[cache].spellings[0];

	for (int operation = 0; operation < OPERATION_COUNT; operation++) {
		const char *const *words = operations[operation];

		if (!caches[cache].has[operation])
			continue;
		if (add_cache_event(lister,
				    pcat_format(lister->arena, "%s-%s", prefix, words[1]),
				    cache, operation, ACCESS) ||
		    add_cache_event(
			    lister,
			    pcat_format(lister->arena, "%s-%s-misses", prefix, words[0]),
			    cache, operation, MISS))
			return -ENOMEM;
	}
	return 0;
}

static int add_all_named(const struct lister *lister, const char *wanted)
{
	if (add_named(lister, software_events, PCAT_COUNT(software_events),
		      PERF_TYPE_SOFTWARE, wanted))
		return -ENOMEM;
	return add_named(lister, hardware_events, PCAT_COUNT(hardware_events),
			 PERF_TYPE_HARDWARE, wanted);
}

int pcat_read_generic(const struct pcat_request *request, struct pcat_entries *entries)
{
	const struct lister lister = { request->arena, request->machine, entries };
	size_t before = entries->count;
	int err;

	/* Most vendors' names have a dot, and no generic one does. */
	if (request->name && strchr(request->name, '.'))
		return 0;
	err = add_all_named(&lister, request->name);

	/* "branch-misses" would read as a cache event too. */
	if (request->name)
		return err || entries->count > before
			       ? err
			       : find_cache_event(&lister, request->name);
	for (size_t cache = 0; !err && cache < PCAT_COUNT(caches); cache++)
		err = list_cache_events(&lister, cache);
	return err;
}

/* Appends the entry for that core PMU alone, with a problem if its kernel refuses it. */
static int add_on_core(const struct pcat_request *request, struct pcat_entry entry,
		       const struct pcat_pmu *core, struct pcat_entries *entries)
{
	struct pcat_definition *definition =
		pcat_new(request->arena, struct pcat_definition);
	uint64_t config = 0;

	if (!definition ||
	    pcat_only_pmu(request->arena, request->machine, core->name, &entry.pmus))
		return -ENOMEM;
	*definition = *entry.definition;
	entry.definition = definition;
	pcat_parse_number(strchr(definition->terms, '=') + 1, &config);
	if (pcat_map_generic(request->machine, core, entry.generic_type, config)
		    .support == PCAT_GENERIC_REFUSED)
		definition->problem = PCAT_NO_SUCH_GENERIC;
	return pcat_append(request->arena, entries, entry);
}

int pcat_read_generic_by_pmu(const struct pcat_request *request,
			     struct pcat_entries *entries)
{
	const struct pcat_machine *machine = request->machine;
	struct pcat_entries all = { 0 };
	int err = pcat_read_generic(request, &all);

	pcat_for_each(entry, &all) {
		if (!err && (entry->generic_type == PCAT_OWN_TYPE ||
			     pcat_set_is_empty(&machine->cores)))
			err = pcat_append(request->arena, entries, *entry);
	}
	pcat_set_for_each(core, &machine->cores) {
		pcat_for_each(entry, &all) {
			if (!err && entry->generic_type != PCAT_OWN_TYPE)
				err = add_on_core(request, *entry,
						  &machine->pmus.items[core], entries);
		}
	}
	return err;
}
