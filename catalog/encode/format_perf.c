/* Configs as a string for `perf stat -e`. */
#include <inttypes.h>
#include <linux/hw_breakpoint.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "catalog/encode/configs.h"
#include "catalog/handle/view.h"

struct writer {
	const struct pcat_machine *machine;
	struct pcat_buffer text;
	struct pcat_buffer terms;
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
	};
	static const char letters[] = "ukhGHIDeppp";

	for (size_t i = 0; i < PCAT_COUNT(flags); i++) {
		if (flags[i]) {
			pcat_buffer_printf(text, "%s%c", lead, letters[i]);
			lead = "";
		}
	}
}

/* Without cpu=, perf would count on all the PMU's CPUs. */
static void add_settings(struct pcat_buffer *terms, const struct pmucat_config *config)
{
	const struct pcat_settings *settings = &config->settings;

	for (const char *range = config->cpus_text; config->is_narrowed && *range;) {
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
	if (settings->label) {
		pcat_buffer_separate(terms, ",");
		pcat_buffer_printf(terms, "name='%s'", settings->label);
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

/* Adds what comes before the slashes, and starts the terms. */
static void add_head(struct writer *writer, const struct pmucat_config *config,
		     const struct pcat_pmu *pmu)
{
	const struct pcat_entry *entry = &config->event->entry;
	const struct pcat_definition *definition = entry->definition;
	const uint64_t *words = config->settings.words;
	bool is_plain = !config->has_own_terms;

	if (config->settings.breakpoint_type) {
		add_breakpoint(&writer->text, &config->settings);
	} else if (config->is_generic && pcat_set_count(&writer->machine->cores) > 1) {
		pcat_buffer_add(&writer->text, pmu->name);
		pcat_buffer_add(&writer->terms, definition->name);
	} else if (is_plain && (entry->source == PCAT_SOURCE_GENERIC ||
				entry->source == PCAT_SOURCE_TRACEPOINT)) {
		pcat_buffer_add(&writer->text, definition->name);
	} else if (is_plain && config->settings.type != pmu->type) {
		add_raw(&writer->text, words[0]);
	} else {
		pcat_buffer_add(&writer->text, pmu->name);
		/* By its name, perf applies the scale and unit too. */
		if (is_plain && entry->source == PCAT_SOURCE_SYSFS &&
		    (definition->unit || definition->scale > 0) &&
		    !pcat_layout_find_field(pmu->layout, definition->name))
			pcat_buffer_add(&writer->terms, definition->name);
		else
			pcat_describe_words(&writer->terms, pmu->layout, words);
	}
}

static void add_config(struct writer *writer, const struct pmucat_config *config)
{
	pcat_buffer_clear(&writer->terms);
	add_head(writer, config, pcat_machine_find_pmu(writer->machine, config->pmu));
	add_settings(&writer->terms, config);
	if (writer->terms.length)
		pcat_buffer_printf(&writer->text, "/%s/", writer->terms.bytes);
	add_modifiers(&writer->text, &config->settings.modifiers,
		      writer->terms.length ? "" : ":");
}

static bool is_first_on_its_pmu(const struct pmucat_config *members, size_t position)
{
	for (size_t i = 0; i < position; i++) {
		if (members[i].pmu_position == members[position].pmu_position)
			return false;
	}
	return true;
}

/* pmu is negative for a group of software events alone. */
static void add_braces(struct writer *writer, const struct pmucat_config *members,
		       size_t count, int pmu, bool with_software)
{
	const char *lead = writer->text.length ? ",{" : "{";

	for (size_t i = 0; i < count; i++) {
		if (members[i].pmu_kind == PCAT_PMU_SOFTWARE
			    ? with_software
			    : members[i].pmu_position == pmu) {
			pcat_buffer_add(&writer->text, lead);
			add_config(writer, &members[i]);
			lead = ",";
		}
	}
	pcat_buffer_add(&writer->text, "}");
}

/* A group cannot span PMUs, so each gets its own; software events join the first. */
static void add_group(struct writer *writer, const struct pmucat_config *members,
		      size_t count)
{
	bool is_first = true;

	for (size_t i = 0; i < count; i++) {
		if (members[i].pmu_kind != PCAT_PMU_SOFTWARE &&
		    is_first_on_its_pmu(members, i)) {
			add_braces(writer, members, count, members[i].pmu_position,
				   is_first);
			is_first = false;
		}
	}
	if (is_first)
		add_braces(writer, members, count, -1, true);
}

static int format_perf(struct pmucat *cat, const struct pmucat_configs *configs,
		       char **text)
{
	const struct pmucat_config *items = configs->list.items;
	struct writer writer = { .machine = &cat->view->machine };
	size_t end;

	pcat_for_each(config, &configs->list) {
		int err = pcat_need_perf_event(&cat->diag, config);

		if (err)
			return err;
		if (!pcat_machine_find_pmu(writer.machine, config->pmu))
			return pcat_fail(&cat->diag, -ENODEV,
					 "the handle's machine has no PMU %s",
					 config->pmu);
	}
	for (size_t start = 0; start < configs->list.count; start = end) {
		end = start + 1;
		while (items[start].group && end < configs->list.count &&
		       items[end].group == items[start].group)
			end++;
		if (items[start].group) {
			add_group(&writer, items + start, end - start);
		} else {
			pcat_buffer_separate(&writer.text, ",");
			add_config(&writer, &items[start]);
		}
	}
	writer.text.failed |= writer.terms.failed;
	*text = pcat_buffer_take(&writer.text);
	pcat_buffer_release(&writer.text);
	pcat_buffer_release(&writer.terms);
	return *text ? 0 : -ENOMEM;
}

int pmucat_configs_format_perf(struct pmucat *cat, const struct pmucat_configs *configs,
			       char **text)
{
	int err = pcat_need_view(cat);

	return pcat_done(&cat->diag, err ? err : format_perf(cat, configs, text));
}
