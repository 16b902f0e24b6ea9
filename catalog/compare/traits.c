#include "catalog/compare/traits.h"

#include <inttypes.h>
#include <string.h>

#include "base/terms.h"
#include "base/text.h"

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
		     enum pcat_subject subject, const char *name, const char *text)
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

/* The config words, and then the terms that set no known bits, such as parameters. */
static int describe_bits(struct pcat_buffer *text, const struct pcat_layout *layout,
			 const char *terms_text)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	uint64_t words[PCAT_WORD_COUNT] = { 0 };
	struct pcat_strings others = { 0 };
	struct pcat_terms terms = { 0 };
	int err = pcat_terms_parse(&scratch, terms_text, &terms);

	if (err)
		return err;
	pcat_for_each(term, &terms) {
		const struct pcat_field *field =
			pcat_layout_find_field(layout, term->name);
		int word = pcat_word_from_name(term->name);

		if (err)
			return err;
		if (term->is_parameter)
			err = pcat_strings_add(&scratch, &others, "%s=?", term->name);
		else if (field && field->bits && term->value <= pcat_field_max(field))
			words[field->word] |= pcat_field_pack(field, term->value);
		else if (word >= 0)
			words[word] |= term->value;
		else if (term->value)
			err = pcat_strings_add(&scratch, &others, "%s=0x%" PRIx64,
					       term->name, term->value);
	}
	for (int word = 0; word < PCAT_WORD_COUNT; word++) {
		if (!word || words[word])
			pcat_buffer_printf(text, "%s%s=0x%" PRIx64, word ? "," : "",
					   pcat_word_names[word], words[word]);
	}
	pcat_sort(&others, pcat_compare_strings);
	pcat_for_each(other, &others)
		pcat_buffer_printf(text, ",%s", *other);
	return err;
}

static int add_event(struct pcat_arena *arena, const struct pcat_pmu *pmu,
		     const struct pcat_definition *event, bool is_generic,
		     struct pcat_traits *traits)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer bits = { 0 };
	PCAT_SCOPED_BUFFER struct pcat_buffer more = { 0 };
	struct pcat_trait trait = { .subject = PCAT_SUBJECT_EVENT, .name = event->name };
	int err = describe_bits(&bits, pmu->layout, event->terms);

	if (err)
		pcat_buffer_add(&bits, event->terms);
	pcat_buffer_add(&more, is_generic ? " generic" : "");
	if (event->scale != 0 && event->scale != 1)
		pcat_buffer_printf(&more, " scale=%.15g", event->scale);
	if (event->unit && *event->unit)
		pcat_buffer_printf(&more, " unit=%s", event->unit);
	pcat_buffer_add(&more, event->per_pkg ? " per-pkg" : "");
	pcat_buffer_add(&more, event->snapshot ? " snapshot" : "");
	pcat_buffer_add(&more, event->problem ? " damaged" : "");
	if (err == -ENOMEM || bits.failed || more.failed)
		return -ENOMEM;
	trait.text = pcat_format(arena, "%s%s", event->terms, pcat_buffer_text(&more));
	trait.meaning = pcat_format(arena, "%s%s", pcat_buffer_text(&bits),
				    pcat_buffer_text(&more));
	return add_trait(arena, traits, trait);
}

/* Adds what the tables and the like give the PMU, and notes their names. */
static int add_listed_events(struct pcat_arena *arena, const struct pmucat_events *events,
			     const struct pcat_pmu *pmu, struct pcat_map *names,
			     struct pcat_traits *traits)
{
	const struct pmucat_event *event;

	for (size_t i = 0; (event = pmucat_events_get(events, i)); i++) {
		enum pcat_source source;
		struct pcat_definition definition;
		const char *key;

		if (strcmp(pmucat_event_get_pmu(event), pcat_pmu_label(pmu)))
			continue;
		source = pcat_source_from_name(pmucat_event_get_source(event));
		if (*pmucat_event_get_problem(event) || source == PCAT_SOURCE_SYSFS ||
		    source == PCAT_SOURCE_TRACEPOINT || source == PCAT_SOURCE_ALIAS ||
		    source == PCAT_SOURCE_BUILTIN)
			continue;
		definition = (struct pcat_definition){
			.name = pmucat_event_get_name(event),
			.terms = pmucat_event_get_terms(event),
			.scale = pmucat_event_get_scale(event),
			.unit = pmucat_event_get_unit(event),
			.per_pkg = pmucat_event_is_per_pkg(event),
			.snapshot = pmucat_event_is_snapshot(event),
		};
		key = pcat_name_key(arena, definition.name);
		if (!key ||
		    (source < PCAT_SOURCE_SYSFS &&
		     pcat_map_put(arena, names, key, traits)) ||
		    add_event(arena, pmu, &definition, source == PCAT_SOURCE_GENERIC,
			      traits))
			return -ENOMEM;
	}
	return 0;
}

int pcat_pmu_traits(struct pcat_arena *arena, const struct pcat_view *view,
		    const struct pmucat_events *events, const struct pcat_pmu *pmu,
		    struct pcat_traits *traits)
{
	struct pcat_map hiding_sysfs = { 0 };

	if (add_properties(arena, pmu, traits) ||
	    add_formats_and_caps(arena, pmu->layout, traits) ||
	    add_listed_events(arena, events, pmu, &hiding_sysfs, traits))
		return -ENOMEM;
	pcat_for_each(event, &pmu->layout->events) {
		const char *key = pcat_name_key(arena, event->name);

		if (!key || (!pcat_map_get(&hiding_sysfs, key) &&
			     add_event(arena, pmu, event, false, traits)))
			return -ENOMEM;
	}
	/* Like type numbers, tracepoint ids change from boot to boot. */
	pcat_for_each(id, &view->facts.tracepoints.ids) {
		if (!strcmp(pmu->name, "tracepoint") &&
		    add_plain(arena, traits, PCAT_SUBJECT_EVENT, id->name, "tracepoint"))
			return -ENOMEM;
	}
	pcat_sort(traits, pcat_compare_traits);
	return 0;
}
