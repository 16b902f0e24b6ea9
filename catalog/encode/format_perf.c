/*
 * Configs as a string for `perf stat -e`. Apart from cpu=, it holds only what perf 6.1
 * parses.
 */
#include <inttypes.h>
#include <linux/hw_breakpoint.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "catalog/encode/configs.h"
#include "catalog/encode/numbered.h"
#include "catalog/handle/view.h"
#include "catalog/spec/perf_terms.h"

/* config, config1 and config2. */
#define WORDS_IN_PERF 3

struct writer {
	const struct pcat_machine *machine;
	struct pcat_buffer text;
	struct pcat_buffer terms;
	struct pcat_buffer label; /* for a head that does not say what it counts */
	const char *too_new;	  /* the first thing that perf 6.1 lacks, or NULL */
	const char *too_new_spec;
};

static void add_modifiers(struct pcat_buffer *text,
			  const struct pcat_modifiers *modifiers, const char *lead)
{
	const bool flags[] = {
		modifiers->levels & PCAT_USER,
		modifiers->levels & PCAT_KERNEL,
		modifiers->levels & PCAT_HYPERVISOR,
		modifiers->guest,
		modifiers->host,
		modifiers->exclude_idle,
		modifiers->pinned,
		modifiers->exclusive,
		modifiers->precise > 0,
		modifiers->precise > 1,
		modifiers->precise > 2,
		modifiers->perf_flags & PCAT_MOST_PRECISE_POSSIBLE,
		modifiers->perf_flags & PCAT_SAMPLE_READ,
		modifiers->perf_flags & PCAT_BPF_COUNTER,
	};
	static const char letters[] = "ukhGHIDepppPSb";

	for (size_t i = 0; i < PCAT_COUNT(flags); i++) {
		if (flags[i]) {
			pcat_buffer_printf(text, "%s%c", lead, letters[i]);
			lead = "";
		}
	}
}

/* As in "cpu_core/cycles/". perf 6.1 reads that form only on Intel's hybrids. */
static bool is_generic_on_hybrid(const struct pmucat_config *config)
{
	return config->is_generic && config->settings.words[0] > UINT32_MAX &&
	       pcat_after_prefix(config->pmu, "cpu_");
}

static bool takes_no_terms(const struct pmucat_config *config)
{
	return config->settings.breakpoint_type || is_generic_on_hybrid(config);
}

/* Without cpu=, perf would count on all the PMU's CPUs. */
static void add_settings(struct writer *writer, const struct pmucat_config *config,
			 const struct pcat_pmu *pmu)
{
	bool needs_cpus = config->is_narrowed || pmu->maskless == PCAT_COUNTS_ITS_DEVICE;
	const struct pcat_settings *settings = &config->settings;
	const char *label = settings->label ? settings->label : writer->label.bytes;
	struct pcat_buffer *terms = &writer->terms;

	for (const char *range = config->cpus_text; needs_cpus && *range;) {
		int length = (int)strcspn(range, ",");

		pcat_buffer_separate(terms, ",");
		pcat_buffer_printf(terms, "cpu=%.*s", length, range);
		range += length + (range[length] == ',');
	}
	if (settings->period) {
		pcat_buffer_separate(terms, ",");
		pcat_buffer_printf(terms, "%s=%" PRIu64,
				   settings->is_frequency ? "freq" : "period",
				   settings->period);
	}
	/* With cpu= or a period, the string is for a newer perf anyway. */
	if (takes_no_terms(config) && !config->is_narrowed && !settings->period)
		return;
	if (settings->perf_terms) {
		pcat_buffer_separate(terms, ",");
		pcat_buffer_add(terms, settings->perf_terms);
	}
	if (label && *label) {
		pcat_buffer_separate(terms, ",");
		pcat_buffer_add(terms, "name=");
		pcat_quote_for_perf(terms, label);
	}
}

static void add_breakpoint(struct pcat_buffer *text, const struct pcat_settings *settings)
{
	pcat_buffer_printf(text, "mem:0x%" PRIx64 "/%" PRIu64 ":%s%s%s",
			   settings->words[1], settings->words[2],
			   settings->breakpoint_type & HW_BREAKPOINT_R ? "r" : "",
			   settings->breakpoint_type & HW_BREAKPOINT_W ? "w" : "",
			   settings->breakpoint_type & HW_BREAKPOINT_X ? "x" : "");
}

/* A zero in front keeps 0xead from reading as the name "read". */
static void add_raw(struct pcat_buffer *text, uint64_t config)
{
	char digits[2 * sizeof(config) + 1];

	snprintf(digits, sizeof(digits), "%" PRIx64, config);
	pcat_buffer_printf(text, "r%s%s", strpbrk(digits, PCAT_DIGITS) ? "" : "0",
			   digits);
}

/* Whether perf's lexer reads the text as one name. more lists what else may be in it. */
static bool is_name_for_perf(const char *text, const char *more)
{
	if (!pcat_is_letter(*text) && *text != '_')
		return false;
	if (*text == 'r' && text[1] && !text[1 + strspn(text + 1, PCAT_HEX_DIGITS)])
		return false;
	for (; *text; text++) {
		if (!pcat_is_letter(*text) && !pcat_is_digit(*text) && *text != '_' &&
		    !strchr(more, *text))
			return false;
	}
	return true;
}

/* perf reads a term such as "time" as its own, even where a PMU has that field. */
static bool is_term_for_perf(const char *name)
{
	return is_name_for_perf(name, ".-") && !pcat_is_perf_term(name) &&
	       !pcat_is_setting(name);
}

static void add_words(struct pcat_buffer *terms, const struct pcat_layout *layout,
		      const uint64_t *words)
{
	static const struct pcat_layout no_fields;
	bool can_name_fields = true;

	pcat_for_each(field, &layout->fields) {
		if (field->bits && (field->bits & words[field->word]))
			can_name_fields &= is_term_for_perf(field->name);
	}
	pcat_describe_words(terms, can_name_fields ? layout : &no_fields, words);
}

static void add_type_and_config(struct writer *writer, const struct pmucat_config *config)
{
	const char *name = config->event->entry.definition->name;
	const uint64_t *words = config->settings.words;

	pcat_buffer_printf(&writer->text, "%" PRIu32 ":0x%" PRIx64, config->settings.type,
			   words[0]);
	for (int word = 1; word < PCAT_WORD_COUNT; word++) {
		if (!words[word])
			continue;
		pcat_buffer_separate(&writer->terms, ",");
		pcat_buffer_printf(&writer->terms, "%s=0x%" PRIx64, pcat_word_names[word],
				   words[word]);
	}
	if (*name)
		pcat_buffer_printf(&writer->label, "%s:%s", config->pmu, name);
}

static void add_generic(struct writer *writer, const struct pmucat_config *config)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	const struct pcat_settings *settings = &config->settings;
	struct pcat_entry entry = config->event->entry;
	bool names_its_pmu = settings->words[0] > UINT32_MAX;

	/* Not every spelling of a cache event is known to every perf. */
	if (settings->type == PERF_TYPE_HW_CACHE)
		writer->text.failed |=
			pcat_find_generic(&scratch, writer->machine, settings->type,
					  (uint32_t)settings->words[0], &entry) != 0;
	if (entry.source != PCAT_SOURCE_GENERIC ||
	    (names_its_pmu && !is_generic_on_hybrid(config))) {
		add_type_and_config(writer, config);
	} else if (names_its_pmu) {
		pcat_buffer_add(&writer->text, config->pmu);
		pcat_buffer_add(&writer->terms, entry.definition->name);
	} else {
		pcat_buffer_add(&writer->text, entry.definition->name);
	}
}

/* After a tracepoint's name, perf takes only some of the sampling terms. */
static bool can_name_tracepoint(const struct pmucat_config *config)
{
	const struct pcat_settings *settings = &config->settings;
	const char *name = config->event->entry.definition->name;
	static const char *const refused[] = { "branch_type=", "metric-id=", "percore=",
					       "time=" };
	const char *colon = strchr(name, ':');

	for (size_t i = 0; settings->perf_terms && i < PCAT_COUNT(refused); i++) {
		if (strstr(settings->perf_terms, refused[i]))
			return false;
	}
	return !config->has_own_terms && !config->is_narrowed && !settings->period &&
	       !settings->label && is_name_for_perf(name, ":") && colon &&
	       is_name_for_perf(colon + 1, "");
}

/* Adds what comes before the slashes, and starts the terms. */
static void add_head(struct writer *writer, const struct pmucat_config *config,
		     const struct pcat_pmu *pmu)
{
	const struct pcat_entry *entry = &config->event->entry;
	const struct pcat_definition *definition = entry->definition;
	const uint64_t *words = config->settings.words;
	bool is_tracepoint = entry->source == PCAT_SOURCE_TRACEPOINT;
	bool is_plain = !config->has_own_terms;

	if (config->settings.breakpoint_type) {
		add_breakpoint(&writer->text, &config->settings);
	} else if (config->is_generic) {
		add_generic(writer, config);
	} else if ((is_plain && entry->source == PCAT_SOURCE_GENERIC) ||
		   (is_tracepoint && can_name_tracepoint(config))) {
		pcat_buffer_add(&writer->text, definition->name);
	} else if (is_plain && config->settings.type != pmu->type) {
		add_raw(&writer->text, words[0]);
	} else if (!is_name_for_perf(pmu->name, ".")) {
		add_type_and_config(writer, config);
	} else {
		pcat_buffer_add(&writer->text, pmu->name);
		/* By its name, perf applies the scale and unit too. */
		if (is_plain && entry->source == PCAT_SOURCE_SYSFS &&
		    (definition->unit || definition->scale > 0) &&
		    is_term_for_perf(definition->name) &&
		    !pcat_layout_find_field(pmu->layout, definition->name))
			pcat_buffer_add(&writer->terms, definition->name);
		else
			add_words(&writer->terms, pmu->layout, words);
		if (is_tracepoint)
			pcat_buffer_add(&writer->label, definition->name);
	}
}

/* What perf 6.1 cannot say of the config's attr, or NULL. */
static const char *find_too_new(const struct pmucat_config *config)
{
	for (int word = WORDS_IN_PERF; word < PCAT_WORD_COUNT; word++) {
		if (config->settings.words[word])
			return pcat_word_names[word];
	}
	/* perf would replace the type in it, and open it on every kind of core. */
	if (is_generic_on_hybrid(config) &&
	    config->event->entry.source != PCAT_SOURCE_GENERIC)
		return "a nameless generic config on one kind of core";
	return takes_no_terms(config) && config->settings.period ? "a period" : NULL;
}

static void add_config(struct writer *writer, const struct pmucat_config *config)
{
	const struct pcat_pmu *pmu = pcat_machine_find_pmu(writer->machine, config->pmu);

	/* perf 6.1 takes no terms on these. */
	if (config->pmu_kind == PCAT_PMU_TOOL) {
		pcat_buffer_add(&writer->text, config->event->entry.definition->name);
		return;
	}
	if (!writer->too_new && !config->is_narrowed) {
		writer->too_new = find_too_new(config);
		writer->too_new_spec = config->spec;
	}
	pcat_buffer_clear(&writer->terms);
	pcat_buffer_clear(&writer->label);
	add_head(writer, config, pmu);
	add_settings(writer, config, pmu);
	writer->text.failed |= writer->terms.failed || writer->label.failed;
	if (writer->terms.length)
		pcat_buffer_printf(&writer->text, "/%s/", writer->terms.bytes);
	add_modifiers(&writer->text, &config->settings.modifiers,
		      writer->terms.length ? "" : ":");
}

/* The members of a group that are on one PMU. */
struct braces {
	PCAT_VECTOR(const struct pmucat_config *) members;
};

static void add_braces(struct writer *writer, const struct braces *braces,
		       const char *name, bool is_weak)
{
	const char *lead = "{";

	pcat_buffer_separate(&writer->text, ",");
	if (name)
		pcat_quote_for_perf(&writer->text, name);
	pcat_for_each(member, &braces->members) {
		pcat_buffer_add(&writer->text, lead);
		add_config(writer, *member);
		lead = ",";
	}
	pcat_buffer_add(&writer->text, is_weak ? "}:W" : "}");
}

static const char *first_hardware_pmu(const struct pmucat_config *members, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (members[i].pmu_kind != PCAT_PMU_SOFTWARE &&
		    members[i].pmu_kind != PCAT_PMU_TOOL)
			return members[i].pmu;
	}
	return "";
}

/*
 * A group cannot span PMUs, so each gets its own; software events join the first. Tool
 * events follow the braces, since perf 6.1 does not count a group that has one.
 */
static int add_group(struct writer *writer, const struct pmucat_config *members,
		     size_t count)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	struct braces *all = pcat_alloc(&arena, count, sizeof(*all));
	const char *first_pmu = first_hardware_pmu(members, count);
	struct pcat_map by_pmu = { 0 };
	bool is_weak = false;

	if (!all)
		return -ENOMEM;
	for (size_t i = 0; i < count; i++) {
		const char *pmu = members[i].pmu_kind == PCAT_PMU_SOFTWARE
					  ? first_pmu
					  : members[i].pmu;
		struct braces *braces = pcat_map_get(&by_pmu, pmu);

		is_weak |= members[i].settings.modifiers.perf_flags & PCAT_WEAK_GROUP;
		if (members[i].pmu_kind == PCAT_PMU_TOOL)
			continue;
		if (!braces)
			braces = &all[by_pmu.used];
		if (pcat_map_put(&arena, &by_pmu, pmu, braces) ||
		    pcat_append(&arena, &braces->members, &members[i]))
			return -ENOMEM;
	}
	for (size_t i = 0; i < by_pmu.used; i++)
		add_braces(writer, &all[i], members->group_name, is_weak);
	for (size_t i = 0; i < count; i++) {
		if (members[i].pmu_kind == PCAT_PMU_TOOL) {
			pcat_buffer_separate(&writer->text, ",");
			add_config(writer, &members[i]);
		}
	}
	return 0;
}

static int check_config(struct pmucat *cat, const struct pmucat_config *config)
{
	int err;

	if (config->pmu_kind == PCAT_PMU_TOOL)
		return 0;
	err = pcat_need_perf_event(&cat->diag, config);
	if (err || pcat_machine_find_pmu(&cat->view->machine, config->pmu))
		return err;
	return pcat_fail(&cat->diag, -ENODEV, "the handle's machine has no PMU %s",
			 config->pmu);
}

/*
 * A generic event that needs terms, and is on every kind of core of a hybrid, is written
 * once with no PMU: perf then opens it on each. Returns how many configs that took.
 */
static size_t add_on_all_cores(struct writer *writer, const struct pmucat_config *configs,
			       size_t count)
{
	size_t cores = pcat_set_count(&writer->machine->cores);
	struct pmucat_config all = configs[0];

	if (count < cores || !is_generic_on_hybrid(&all) ||
	    !(all.settings.label || all.settings.perf_terms || find_too_new(&all)))
		return 0;
	for (size_t i = 0; i < cores; i++) {
		if (configs[i].spec_position != all.spec_position ||
		    !is_generic_on_hybrid(&configs[i]) || configs[i].is_narrowed)
			return 0;
	}
	all.settings.words[0] &= UINT32_MAX;
	add_config(writer, &all);
	return cores;
}

/* Adds the group or the event that starts the configs, and returns how many it took. */
static size_t add_next(struct writer *writer, const struct pmucat_config *configs,
		       size_t count)
{
	size_t taken = 0;

	while (configs->group && taken < count && configs[taken].group == configs->group)
		taken++;
	if (taken) {
		if (add_group(writer, configs, taken))
			writer->text.failed = true;
		return taken;
	}
	pcat_buffer_separate(&writer->text, ",");
	taken = add_on_all_cores(writer, configs, count);
	if (!taken)
		add_config(writer, configs);
	return taken ? taken : 1;
}

static int format_perf(struct pmucat *cat, const struct pmucat_configs *configs,
		       char **text)
{
	const struct pmucat_config *items = configs->list.items;
	struct writer writer = { .machine = &cat->view->machine };
	size_t count = configs->list.count;
	int err = 0;

	for (size_t i = 0; !err && i < count; i++)
		err = check_config(cat, &items[i]);
	for (size_t i = 0; !err && i < count;)
		i += add_next(&writer, items + i, count - i);
	if (!err && writer.too_new && !writer.text.failed)
		err = pcat_refuse(
			&cat->diag, PCAT_UNAVAILABLE,
			"%s sets %s, which is not supported in a string for perf 6.1; a newer perf takes %s",
			writer.too_new_spec, writer.too_new, writer.text.bytes);
	if (!err) {
		*text = pcat_buffer_take(&writer.text);
		err = *text ? 0 : -ENOMEM;
	}
	pcat_buffer_release(&writer.text);
	pcat_buffer_release(&writer.terms);
	pcat_buffer_release(&writer.label);
	return err;
}

int pmucat_configs_format_perf(struct pmucat *cat, const struct pmucat_configs *configs,
			       char **text)
{
	int err = pcat_need_view(cat);

	return pcat_done(&cat->diag, err ? err : format_perf(cat, configs, text));
}
