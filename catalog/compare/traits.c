#include "catalog/compare/traits.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "catalog/encode/draft.h"
#include "catalog/index/merge.h"

int pcat_compare_traits(const void *left, const void *right)
{
	const struct pcat_trait *first = left;
	const struct pcat_trait *second = right;

	if (first->subject != second->subject)
		return (int)first->subject - (int)second->subject;
	return first->subject == PCAT_SUBJECT_EVENT
		       ? pcat_compare_nocase(first->name, second->name)
		       : strcmp(first->name, second->name);
}

/* A NULL text or meaning is one that could not be allocated. */
static int add_trait(struct pcat_arena *arena, struct pcat_traits *traits,
		     struct pcat_trait trait)
{
	return trait.text && trait.meaning ? pcat_append(arena, traits, trait) : -ENOMEM;
}

static int add_plain(struct pcat_arena *arena, struct pcat_traits *traits,
		     enum pcat_trait_subject subject, const char *name, const char *text)
{
	return add_trait(arena, traits, (struct pcat_trait){ subject, name, text, text });
}

static const char *describe_parts(struct pcat_arena *arena,
				  const struct pcat_machine *machine,
				  enum pcat_level level)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };
	struct pcat_parts parts;

	if (pcat_list_parts(arena, machine, level, &parts))
		return NULL;
	pcat_for_each(part, &parts) {
		pcat_buffer_separate(&text, " ");
		pcat_buffer_printf(&text, "%d:", part->number);
		pcat_set_print(&text, &part->cpus);
	}
	return parts.count ? pcat_buffer_copy(&text, arena) : "unknown";
}

static const char *or_unknown(const char *text)
{
	return *text ? text : "unknown";
}

int pcat_machine_traits(struct pcat_arena *arena, const struct pcat_view *view,
			struct pcat_traits *traits)
{
	static const char *const tracefs_states[] = { "absent", "readable",
						      "unreadable" };
	const struct pcat_db_summary *hardware = &view->summary.hardware;
	const struct pcat_file values[] = {
		{ "arch", or_unknown(hardware->arch) },
		{ "cpu_id", or_unknown(hardware->cpu_id) },
		{ "cpus", or_unknown(hardware->cpus) },
		{ "nodes", describe_parts(arena, &view->machine, PCAT_LEVEL_NODE) },
		{ "sockets", describe_parts(arena, &view->machine, PCAT_LEVEL_SOCKET) },
		{ "tracefs", tracefs_states[view->facts.tracepoints.state] },
	};

	for (size_t i = 0; i < PCAT_COUNT(values); i++) {
		if (add_plain(arena, traits, PCAT_SUBJECT_MACHINE, values[i].name,
			      values[i].text))
			return -ENOMEM;
	}
	return 0;
}

static int add_properties(struct pcat_arena *arena, const struct pcat_pmu *pmu,
			  struct pcat_traits *traits)
{
	for (int file = PCAT_FILE_CPUMASK; file < PCAT_FILE_COUNT; file++) {
		struct pcat_trait trait = { PCAT_SUBJECT_PROPERTY,
					    pcat_pmu_file_names[file],
					    pmu->facts->files[file],
					    pmu->facts->files[file] };
		struct pcat_set cpus = PCAT_SET_OF_ANY_CPUS;

		if (!trait.text)
			continue;
		if (file <= PCAT_FILE_ASSOCIATED_CPUS &&
		    !pcat_set_parse(NULL, &cpus, trait.text))
			trait.meaning = pcat_set_text(arena, &cpus);
		if (add_trait(arena, traits, trait))
			return -ENOMEM;
	}
	/* Its number is no difference, but the lack of one is. */
	if (pmu->type == PCAT_UNKNOWN && pmu->kind != PCAT_PMU_GPU)
		return add_plain(arena, traits, PCAT_SUBJECT_PROPERTY, "type",
				 PCAT_DAMAGED);
	return 0;
}

static int add_sinks(struct pcat_arena *arena, const struct pcat_layout *layout,
		     struct pcat_traits *traits)
{
	pcat_for_each(sink, &layout->folders->files[PCAT_FOLDER_SINKS]) {
		struct pcat_trait trait = { PCAT_SUBJECT_PROPERTY,
					    pcat_format(arena, "sinks/%s", sink->name),
					    sink->text, sink->text };
		uint64_t id;

		if (!pcat_parse_number(sink->text, &id))
			trait.meaning = pcat_format(arena, "0x%" PRIx64, id);
		if (!trait.name || add_trait(arena, traits, trait))
			return -ENOMEM;
	}
	return 0;
}

static int add_formats_and_caps(struct pcat_arena *arena,
				const struct pcat_layout *layout,
				struct pcat_traits *traits)
{
	pcat_for_each(field, &layout->fields) {
		struct pcat_trait trait = { PCAT_SUBJECT_FORMAT, field->name, field->text,
					    field->text };

		if (field->bits)
			trait.meaning = pcat_format(arena, "%d:%" PRIx64, field->word,
						    field->bits);
		if (add_trait(arena, traits, trait))
			return -ENOMEM;
	}
	pcat_for_each(cap, &layout->folders->files[PCAT_FOLDER_CAPS]) {
		if (add_plain(arena, traits, PCAT_SUBJECT_CAP, cap->name, cap->text))
			return -ENOMEM;
	}
	return 0;
}

/* The config words and the missing parameters; or the terms, if they cannot be placed. */
static void describe_bits(struct pcat_buffer *text, struct pcat_draft *draft)
{
	uint64_t *words = draft->settings.words;

	if (draft->refusal) {
		pcat_buffer_add(text, draft->entry.definition->terms);
		return;
	}
	/* The upper half of a generic config is a type number, which is no difference. */
	if (draft->entry.generic_type != PCAT_OWN_TYPE)
		words[0] &= UINT32_MAX;
	for (int word = 0; word < PCAT_WORD_COUNT; word++) {
		if (!word || words[word])
			pcat_buffer_printf(text, "%s%s=0x%" PRIx64, word ? "," : "",
					   pcat_word_names[word], words[word]);
	}
	pcat_sort(&draft->missing, pcat_compare_strings);
	pcat_for_each(name, &draft->missing)
		pcat_buffer_printf(text, ",%s=?", *name);
}

static int add_event(struct pcat_arena *arena, struct pcat_draft *draft,
		     struct pcat_traits *traits)
{
	const struct pcat_definition *event = draft->entry.definition;
	PCAT_SCOPED_BUFFER struct pcat_buffer bits = { 0 };
	PCAT_SCOPED_BUFFER struct pcat_buffer more = { 0 };
	struct pcat_trait trait = { .subject = PCAT_SUBJECT_EVENT, .name = event->name };

	describe_bits(&bits, draft);
	pcat_buffer_add(&more,
			draft->entry.source == PCAT_SOURCE_GENERIC ? " generic" : "");
	if (event->scale != 0 && event->scale != 1)
		pcat_buffer_printf(&more, " scale=%.15g", event->scale);
	if (event->unit && *event->unit)
		pcat_buffer_printf(&more, " unit=%s", event->unit);
	pcat_buffer_add(&more, event->per_pkg ? " per-pkg" : "");
	pcat_buffer_add(&more, event->snapshot ? " snapshot" : "");
	pcat_buffer_add(&more, event->problem ? " damaged" : "");
	if (bits.failed || more.failed)
		return -ENOMEM;
	trait.text = pcat_format(arena, "%s%s", event->terms, pcat_buffer_text(&more));
	trait.meaning = pcat_format(arena, "%s%s", pcat_buffer_text(&bits),
				    pcat_buffer_text(&more));
	return add_trait(arena, traits, trait);
}

/* A PMU's own files count even when they are damaged; other sources only if they work. */
static int add_winner(struct pcat_arena *arena, const struct pcat_machine *machine,
		      const struct pcat_pmu *pmu, const struct pcat_entry *entry,
		      struct pcat_traits *traits)
{
	struct pcat_pmu working = *pmu;
	struct pcat_draft draft;

	/* A PMU's problem is a trait of its own, and changes none of its events. */
	working.problem = pmu->kind == PCAT_PMU_GPU ? pmu->problem : NULL;
	if (pcat_draft_start(arena, machine, entry, &working, &draft))
		return -ENOMEM;
	return draft.refusal && entry->source != pmu->layout->source
		       ? 0
		       : add_event(arena, &draft, traits);
}

static int add_events(struct pcat_arena *arena, const struct pcat_machine *machine,
		      const struct pcat_entries *entries, const struct pcat_pmu *pmu,
		      struct pcat_traits *traits)
{
	const struct pcat_entry *winner = NULL;

	pcat_for_each(entry, entries) {
		if (entry->targets || !pcat_set_has(entry->pmus, pmu->position))
			continue;
		/* Two files whose names differ only in case both count. */
		if (winner &&
		    pcat_equal_nocase(winner->definition->name,
				      entry->definition->name) &&
		    (winner->source != PCAT_SOURCE_SYSFS ||
		     entry->source != PCAT_SOURCE_SYSFS))
			continue;
		winner = entry;
		if (add_winner(arena, machine, pmu, entry, traits))
			return -ENOMEM;
	}
	return 0;
}

int pcat_pmu_traits(struct pcat_arena *arena, const struct pcat_view *view,
		    const struct pcat_entries *entries, const struct pcat_pmu *pmu,
		    struct pcat_traits *traits)
{
	if (add_properties(arena, pmu, traits) || add_sinks(arena, pmu->layout, traits) ||
	    add_formats_and_caps(arena, pmu->layout, traits) ||
	    add_events(arena, &view->machine, entries, pmu, traits))
		return -ENOMEM;
	/* Like type numbers, tracepoint ids change from boot to boot. */
	pcat_for_each(id, &view->facts.tracepoints.ids) {
		if (!strcmp(pmu->name, "tracepoint") &&
		    add_plain(arena, traits, PCAT_SUBJECT_EVENT, id->name, "tracepoint"))
			return -ENOMEM;
	}
	pcat_sort(traits, pcat_compare_traits);
	return 0;
}
