#include "catalog/import/formats/record.h"

#include <inttypes.h>
#include <string.h>

#include "base/limits.h"
#include "base/terms.h"
#include "base/text.h"
#include "catalog/import/formats/units.h"

#define UNCORE_FIXED_EVENT 0xff
#define FIRST_OFFCORE_REGISTER 0x1a6
#define SECOND_OFFCORE_REGISTER 0x1a7
#define OCCUPANCY_EVENT "UNC_P_POWER_STATE_OCCUPANCY"
#define OCCUPANCY_SHIFT 6
#define FILTER1_SHIFT 32
#define FIRST_FIXED_COUNTER 32 /* where older tables number them with the rest */

/* Members that are a term as they stand. */
static const struct {
	const char *key;
	const char *term;
} plain_terms[] = {
	{ "CounterMask", "cmask" },
	{ "Invert", "inv" },
	{ "EdgeDetect", "edge" },
	{ "AnyThread", "any" },
	{ "Equal", "eq" },
	{ "PortMask", "ch_mask" },
	{ "FCMask", "fc_mask" },
	{ "NodeType", "type" },
	{ "RdWrMask", "rdwrmask" },
	{ "EnAllCores", "enallcores" },
	{ "EnAllSlices", "enallslices" },
	{ "SliceId", "sliceid" },
	{ "ThreadMask", "threadmask" },
};

/* The term that carries the value of an extra register. */
static const struct {
	uint64_t first;
	uint64_t last;
	const char *term;
} extra_registers[] = {
	{ 0x1a6, 0x1a7, "offcore_rsp" },
	{ 0x3e0, 0x3e3, "offmodule_rsp" },
	{ 0x3f6, 0x3f6, "ldlat" },
	{ 0x3f7, 0x3f7, "frontend" },
};

/* The tables' codes for these fixed counters vary; every kernel understands these. */
static const struct {
	const char *name;
	const char *terms;
	bool may_be_general; /* on some Atoms, where the table's code then stands */
} fixed_events[] = {
	{ "INST_RETIRED.ANY", "event=0xc0", false },
	{ "INST_RETIRED.ANY_P", "event=0xc0", false },
	{ "CPU_CLK_UNHALTED.THREAD", "event=0x3c", false },
	{ "CPU_CLK_UNHALTED.CORE", "event=0x3c", false },
	{ "CPU_CLK_UNHALTED.THREAD_ANY", "event=0x3c,any=0x1", false },
	{ "CPU_CLK_UNHALTED.REF", "event=0x0,umask=0x3", true },
};

/* The kernel numbers free-running counters itself. A digit after the part is added. */
static const struct {
	const char *part;
	unsigned int umask;
} free_running_counters[] = {
	{ "_CLOCKTICKS", 0x10 },	 { "_BANDWIDTH_IN.PART", 0x20 },
	{ "_BANDWIDTH_OUT.PART", 0x30 }, { "_TOTAL_REQCOUNT", 0x10 },
	{ "_RDCAS_COUNT", 0x20 },	 { "_WRCAS_COUNT", 0x30 },
};

/* "Filters" that are bits of the event's own register, and so part of its encoding. */
static const char *const inline_filters[] = { "fc", "chnl", "CtrCtrl" };

struct translation {
	struct pcat_record *record;
	const struct pcat_table_style *style;
	struct pcat_definition definition;
	struct pcat_buffer *terms;
	const char *counter; /* as the table has it, or NULL */
	bool is_core;
	bool is_fixed;
};

static void add_term(struct translation *event, const char *name, uint64_t value)
{
	pcat_buffer_separate(event->terms, ",");
	pcat_buffer_printf(event->terms, "%s=0x%" PRIx64, name, value);
}

static void add_unless_zero(struct translation *event, const char *name, uint64_t value)
{
	if (value)
		add_term(event, name, value);
}

static uint64_t shifted(struct pcat_record *record, const char *key, unsigned int shift)
{
	uint64_t value = pcat_record_number(record, key);

	if (value >> (64 - shift))
		pcat_record_fail(record, key, "%s is wider than %u bits", key,
				 64 - shift);
	return value << shift;
}

static void add_code(struct translation *event, size_t position)
{
	struct pcat_record *record = event->record;

	if (pcat_record_text(record, "ConfigCode"))
		add_term(event, "config", pcat_record_number(record, "ConfigCode"));
	else if (pcat_record_text(record, "EventidCode"))
		add_term(event, "eventid", pcat_record_number(record, "EventidCode"));
	else
		add_term(event, "event",
			 pcat_record_nth_number(record, "EventCode", position) |
				 shifted(record, "ExtSel", 8));
}

static void add_umask(struct translation *event, size_t position)
{
	struct pcat_record *record = event->record;
	uint64_t umask = pcat_record_nth_number(record, "UMask", position);

	/* Beside a port or class mask, the extension only repeats those. */
	if (!pcat_record_number(record, "PortMask") &&
	    !pcat_record_number(record, "FCMask"))
		umask |= shifted(record, "UMaskExt", 8) | shifted(record, "UMask2", 8);
	if (event->style->quirks & PCAT_OCCUPANCY_SELECTOR &&
	    pcat_after_prefix(event->definition.name, OCCUPANCY_EVENT)) {
		add_unless_zero(event, "occ_sel", umask >> OCCUPANCY_SHIFT);
		umask &= (1U << OCCUPANCY_SHIFT) - 1;
	}
	add_unless_zero(event, "umask", umask);
}

/* Adds a sentence, which may be NULL for lack of memory, to the long description. */
static void add_note(struct translation *event, const char *note)
{
	struct pcat_definition *definition = &event->definition;
	const char *prose = definition->long_description ? definition->long_description
							 : definition->description;

	if (note && prose)
		note = pcat_format(event->record->scratch, "%s %s", prose, note);
	definition->long_description = pcat_record_need(event->record, note);
}

static void warn_of_unplaced_value(struct translation *event, uint64_t value)
{
	struct pcat_record *record = event->record;

	add_note(event, pcat_format(record->scratch,
				    "Its MSRValue 0x%" PRIx64
				    " has no register, and is left out.",
				    value));
	if (pcat_import_warn(record->file->import,
			     "%s: %s has the MSRValue 0x%" PRIx64
			     " but no register for it, so the value is left out",
			     record->file->path, event->definition.name, value))
		pcat_record_need(record, NULL);
}

static void add_extra_register(struct translation *event, uint64_t address)
{
	struct pcat_record *record = event->record;
	uint64_t value = pcat_record_number(record, "MSRValue");

	/* Some rows name no register, but say that the value is an offcore response. */
	if (!address && value && pcat_record_number(record, "Offcore"))
		address = FIRST_OFFCORE_REGISTER;
	if (!address && value)
		warn_of_unplaced_value(event, value);
	if (!address)
		return;
	for (size_t i = 0; i < PCAT_COUNT(extra_registers); i++) {
		if (address >= extra_registers[i].first &&
		    address <= extra_registers[i].last) {
			add_unless_zero(event, extra_registers[i].term, value);
			return;
		}
	}
	event->definition.problem = pcat_record_need(
		record, pcat_format(record->scratch,
				    "it needs 0x%" PRIx64 " in register 0x%" PRIx64
				    ", and pmucat knows no term for that register",
				    value, address));
}

void pcat_shift_cha_filter(const char *target, unsigned int quirks,
			   struct pcat_term *term)
{
	if (quirks & PCAT_UNSHIFTED_CHA_FILTER &&
	    pcat_after_prefix(target, "uncore_cha") && !strcmp(term->name, "config1") &&
	    term->value <= UINT32_MAX)
		term->value <<= FILTER1_SHIFT;
}

static void add_filter_terms(struct translation *event, const char *filter)
{
	struct pcat_record *record = event->record;
	struct pcat_terms terms = { 0 };
	int err = pcat_terms_parse(record->scratch, filter, &terms);

	if (err == -ENOMEM)
		record->err = err;
	else if (err)
		pcat_record_fail(
			record, "Filter",
			"Filter is '%s', which is no list of terms such as a=1,b=0x2",
			filter);
	pcat_for_each(term, &terms) {
		pcat_shift_cha_filter(event->definition.target, event->style->quirks,
				      term);
		if (term->is_parameter)
			pcat_buffer_printf(event->terms, ",%s=?", term->name);
		else
			add_unless_zero(event, term->name, term->value);
	}
}

static void note_filter_register(struct translation *event, const char *filter)
{
	add_note(event, pcat_format(event->record->scratch,
				    "The count depends on the filter %s.", filter));
	for (size_t i = 0; i < PCAT_COUNT(inline_filters); i++) {
		if (pcat_after_prefix_nocase(filter, inline_filters[i]))
			return;
	}
	event->definition.filter = filter;
}

/* A filter is terms, a register with its value, or just the register to set. */
static void add_filter(struct translation *event)
{
	struct pcat_definition *definition = &event->definition;
	struct pcat_record *record = event->record;
	const char *filter = pcat_record_name(record, "Filter");
	uint64_t value = shifted(record, "FILTER_VALUE", FILTER1_SHIFT);

	if (value && pcat_equal(filter, "Filter1"))
		add_term(event, "config1", value);
	else if (value)
		definition->problem =
			"it needs a value in a filter register that pmucat cannot place";
	else if (filter && strchr(filter, '='))
		add_filter_terms(event, filter);
	else if (filter)
		note_filter_register(event, filter);
}

static void add_programmed_terms(struct translation *event)
{
	struct pcat_record *record = event->record;
	uint64_t address = pcat_record_nth_number(record, "MSRIndex", 0);
	/* Lists of codes go with the registers, and some events allow only the second. */
	size_t position = address == SECOND_OFFCORE_REGISTER;

	add_code(event, position);
	add_umask(event, position);
	for (size_t i = 0; i < PCAT_COUNT(plain_terms); i++)
		add_unless_zero(event, plain_terms[i].term,
				pcat_record_number(record, plain_terms[i].key));
	add_extra_register(event, address);
	add_filter(event);
}

static void add_free_running_terms(struct translation *event)
{
	struct pcat_definition *definition = &event->definition;
	const char *controller = strstr(definition->name, "_MC");
	bool is_numbered = controller && pcat_is_digit(controller[3]);

	definition->target = pcat_record_need(
		event->record,
		pcat_format(event->record->scratch, "%s_free_running%s%.1s",
			    definition->target, is_numbered ? "_" : "",
			    is_numbered ? controller + 3 : ""));
	add_term(event, "event", UNCORE_FIXED_EVENT);
	for (size_t i = 0; i < PCAT_COUNT(free_running_counters); i++) {
		const char *part =
			strstr(definition->name, free_running_counters[i].part);
		uint64_t number = 0;

		if (!part)
			continue;
		part += strlen(free_running_counters[i].part);
		if (pcat_is_digit(*part) &&
		    (pcat_read_digits(&part, 10, &number) || number > 0xf))
			break;
		add_term(event, "umask", free_running_counters[i].umask + number);
		return;
	}
	definition->problem =
		"pmucat does not know the kernel's number for this free-running counter";
}

static const char *fixed_event_terms(const struct translation *event)
{
	bool is_general = event->counter && !event->is_fixed;

	if (!event->is_core || !event->style->is_x86)
		return NULL;
	for (size_t i = 0; i < PCAT_COUNT(fixed_events); i++) {
		if (pcat_equal_nocase(event->definition.name, fixed_events[i].name))
			return is_general && fixed_events[i].may_be_general
				       ? NULL
				       : fixed_events[i].terms;
	}
	return NULL;
}

static void add_terms(struct translation *event)
{
	struct pcat_record *record = event->record;
	const char *fixed = fixed_event_terms(event);
	bool is_free_running = strstr(event->definition.target, "_free_running");

	if (!is_free_running &&
	    pcat_equal(pcat_record_text(record, "CounterType"), "FREERUN")) {
		is_free_running = true;
		add_free_running_terms(event);
	} else if (event->is_fixed && !event->is_core && !is_free_running) {
		add_term(event, "event", UNCORE_FIXED_EVENT);
	} else {
		/* Also where it is replaced, so that a damaged member is still found. */
		add_programmed_terms(event);
	}
	event->definition.terms =
		fixed ? fixed : pcat_record_need(record, pcat_buffer_text(event->terms));
	/* The number of a free-running counter is no constraint. */
	if (is_free_running)
		event->counter = NULL;
}

/* The lists have stray blanks and commas. */
static int parse_counters(struct pcat_arena *arena, const char *list,
			  struct pcat_set *counters)
{
	char *rest = pcat_copy(arena, list);
	int err = rest ? 0 : -ENOMEM;

	while (!err && rest)
		err = pcat_set_parse(arena, counters, strsep(&rest, ", "));
	return err;
}

/* Sets the event's counters, and adds them to those that its target is known to have. */
static int note_counters(struct translation *event, struct pcat_import_table *table)
{
	struct pcat_record *record = event->record;
	struct pcat_import *import = record->file->import;
	struct pcat_import_target *target =
		pcat_import_target(import, table, event->definition.target);
	const char *list = event->counter;
	struct pcat_set counters = { 0 };
	int err;

	if (!target)
		return -ENOMEM;
	if (event->is_fixed)
		list += strcspn(list, PCAT_DIGITS);
	err = parse_counters(record->scratch, *list ? list : "0", &counters);
	if (err == -ENOMEM)
		return err;
	if (err || pcat_set_next(&counters, PCAT_MAX_COUNTERS - 1) >= 0)
		return pcat_record_fail(
			record, "Counter",
			"Counter is '%s'; expected numbers below %d, such as 0,1,2,3, or 'Fixed counter 1'",
			event->counter, PCAT_MAX_COUNTERS);
	event->definition.counters =
		event->is_fixed ? "fixed" : pcat_set_text(record->scratch, &counters);
	if (!event->definition.counters)
		return -ENOMEM;
	return pcat_set_add_all(import->arena,
				event->is_fixed ? &target->fixed : &target->general,
				&counters);
}

/* "A:request=B:response=C" cannot be written in a spec, and becomes "A.B.C". */
static const char *plain_name(struct pcat_arena *arena, const char *name)
{
	char *plain = pcat_copy(arena, name);
	char *to = plain;

	if (!plain)
		return NULL;
	while (*name) {
		const char *equals = *name == ':' ? strpbrk(name + 1, "=:") : NULL;

		if (equals && *equals == '=') {
			*to++ = '.';
			name = equals + 1;
		} else {
			*to++ = *name++;
		}
	}
	*to = '\0';
	return plain;
}

static bool names_fixed_counter(const struct translation *event)
{
	uint64_t number;

	return pcat_after_prefix_nocase(event->counter, "fixed") ||
	       (event->is_core && !pcat_parse_number(event->counter, &number) &&
		number >= FIRST_FIXED_COUNTER);
}

static void read_properties(struct translation *event)
{
	struct pcat_definition *definition = &event->definition;
	struct pcat_record *record = event->record;
	uint64_t pebs = pcat_record_number(record, "PEBS");

	pcat_record_describe(record, definition);
	definition->topic = event->style->topic;
	definition->period = pcat_record_number(record, "SampleAfterValue");
	definition->per_pkg =
		pcat_record_number(record, "PerPkg") ||
		(record->file->import->source == PCAT_SOURCE_INTEL && !event->is_core);
	if (pebs == 2)
		definition->precise = PCAT_PRECISE_REQUIRED;
	else if (pebs || pcat_record_number(record, "Precise"))
		definition->precise = PCAT_PRECISE_SUPPORTED;
}

int pcat_import_record(struct pcat_record *record, const char *name,
		       const struct pcat_table_style *style,
		       struct pcat_import_table *table)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer terms = { 0 };
	struct translation event = { .record = record, .style = style, .terms = &terms };
	struct pcat_definition *definition = &event.definition;
	struct pcat_latency latency;
	int err;

	definition->name = plain_name(record->scratch, name);
	definition->target =
		pcat_unit_target(record->scratch, pcat_record_name(record, "Unit"),
				 style->is_x86, style->quirks);
	if (!definition->name || !definition->target)
		return -ENOMEM;
	event.is_core =
		!*definition->target || pcat_after_prefix(definition->target, "cpu_");
	event.counter = pcat_record_name(record, "Counter");
	event.is_fixed = event.counter && names_fixed_counter(&event);
	read_properties(&event);
	add_terms(&event);
	latency.event = definition->name;
	latency.target = definition->target;
	err = pcat_record_real(record, "RetirementLatencyMean", &latency.cycles)
		      ? pcat_import_add_latency(record->file->import, table, latency)
		      : record->err;
	if (!err && event.counter)
		err = note_counters(&event, table);
	return err ? err : pcat_import_add(record->file->import, table, definition);
}
