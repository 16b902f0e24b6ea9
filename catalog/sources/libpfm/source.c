#include "catalog/sources/libpfm/source.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "catalog/hardware/libpfm_models.h"
#include "catalog/sources/libpfm/architectural.h"
#include "catalog/sources/libpfm/corrections.h"
#include "catalog/sources/libpfm/installation.h"
#include "sysfs/machine/cpu_models.h"
#include "sysfs/machine/words.h"

/* These boxes keep both of their filter registers in config1. */
static const char *const two_filter_families[] = { "uncore_cbox", "uncore_cha" };

static int add_core(struct pcat_libpfm_source *source,
		    const struct pcat_libpfm_models *known, const struct pcat_pmu *core)
{
	struct pcat_libpfm_cpu models = pcat_libpfm_models_of(source->machine, core);

	pcat_for_each(model, known) {
		struct pcat_libpfm_unit unit = {
			.model = *model,
			.stem = model->name,
			.family = "",
			.control_bits = models.core_control_bits,
			.is_first = true,
		};

		if (!pcat_equal(model->name, models.core))
			continue;
		if (core && pcat_set_add(source->arena, &unit.pmus, core->position))
			return -ENOMEM;
		unit.family_pmus = unit.pmus;
		return pcat_append(source->arena, &source->units, unit);
	}
	return 0;
}

static int add_box(struct pcat_libpfm_source *source,
		   const struct pcat_libpfm_cpu *models,
		   const struct pcat_libpfm_model *model)
{
	struct pcat_libpfm_unit unit = { .model = *model,
					 .stem = model->name,
					 .control_bits = models->uncore_control_bits };
	size_t length = strlen(model->name);
	int64_t index;
	int err = pcat_libpfm_uncore_box(source->arena, models, model->name, &unit.family,
					 &index);

	if (err || !unit.family)
		return err;
	while (index != PCAT_UNKNOWN && pcat_is_digit(model->name[length - 1]))
		length--;
	unit.stem = pcat_copy_bytes(source->arena, model->name, length);
	unit.is_first = true;
	pcat_for_each(other, &source->units)
		unit.is_first &= strcmp(other->family, unit.family) != 0;
	pcat_for_each(pmu, &source->machine->pmus) {
		if (strcmp(pmu->family->name, unit.family))
			continue;
		if ((index == PCAT_UNKNOWN ||
		     index == (pmu->index == PCAT_UNKNOWN ? 0 : pmu->index)) &&
		    pcat_set_add(source->arena, &unit.pmus, pmu->position))
			return -ENOMEM;
		unit.family_pmus = pmu->family->pmus;
	}
	return unit.stem ? pcat_append(source->arena, &source->units, unit) : -ENOMEM;
}

static int add_units(struct pcat_libpfm_source *source)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	const struct pcat_machine *machine = source->machine;
	struct pcat_libpfm_cpu models = pcat_libpfm_models_of(machine, NULL);
	struct pcat_libpfm_models known;
	int err = pcat_libpfm_list_models(source->library, &scratch, &known);

	if (!err && pcat_set_is_empty(&machine->cores))
		err = add_core(source, &known, NULL);
	pcat_set_for_each(core, &machine->cores) {
		if (!err)
			err = add_core(source, &known, &machine->pmus.items[core]);
	}
	for (size_t i = 0; !err && i < known.count; i++)
		err = add_box(source, &models, &known.items[i]);
	return err;
}

int pcat_libpfm_source_new(struct pcat_diag *diag, struct pcat_arena *arena,
			   const struct pcat_machine *machine,
			   struct pcat_libpfm_source **source)
{
	struct pcat_libpfm_source *made = pcat_new(arena, struct pcat_libpfm_source);
	int err = 0;

	if (!made)
		return -ENOMEM;
	*made = (struct pcat_libpfm_source){ .arena = arena, .machine = machine };
	if (pcat_libpfm_has_cpu(machine))
		err = pcat_libpfm_load(diag, arena, &made->library, &made->problem);
	if (!err)
		err = pcat_libpfm_identity(made->library, arena, &made->identity);
	if (!err && made->library)
		err = add_units(made);
	if (!err)
		*source = made;
	return err;
}

int pcat_view_libpfm(struct pcat_view *view, struct pcat_libpfm_source **source)
{
	int err = pcat_find_libpfm(view);

	if (!err && !view->libpfm)
		err = pcat_libpfm_source_new(view->diag, &view->arena, &view->machine,
					     &view->libpfm);
	*source = view->libpfm;
	return err;
}

static int need_events(struct pcat_libpfm_source *source, struct pcat_libpfm_unit *unit)
{
	struct pcat_libpfm_items events;
	int err;

	if (unit->events.count)
		return 0;
	err = pcat_libpfm_list_events(source->library, source->arena, &unit->model,
				      &events);
	if (!err)
		unit->events = events;
	return err;
}

int pcat_libpfm_find_event(struct pcat_libpfm_source *source,
			   struct pcat_libpfm_unit *unit, const char *name,
			   const struct pcat_libpfm_item **event)
{
	int err = need_events(source, unit);

	*event = NULL;
	pcat_for_each(candidate, &unit->events) {
		if (!*event && pcat_equal_nocase(candidate->name, name))
			*event = candidate;
	}
	return err;
}

/* Newer models describe an event by one umask's text, which misleads for the rest. */
static const char *shared_description(const struct pcat_libpfm_item *event,
				      const struct pcat_libpfm_items *umasks)
{
	pcat_for_each(umask, umasks) {
		if (pcat_equal(umask->description, event->description))
			return NULL;
	}
	return event->description;
}

/* libpfm4 goes through all of an event's umasks to give each one, so they are kept. */
int pcat_libpfm_find_attributes(struct pcat_libpfm_source *source,
				const struct pcat_libpfm_item *event,
				struct pcat_libpfm_attributes *attributes)
{
	char id[sizeof("ffffffff")];
	struct pcat_libpfm_attributes *kept;
	const char *key = id;

	snprintf(id, sizeof(id), "%x", (unsigned int)event->id);
	kept = pcat_map_get(&source->attributes, id);
	if (!kept) {
		kept = pcat_new(source->arena, struct pcat_libpfm_attributes);
		if (!kept ||
		    pcat_libpfm_list_attributes(source->library, source->arena, event,
						kept) ||
		    pcat_adopt(source->arena, &key) ||
		    pcat_map_put(source->arena, &source->attributes, key, kept))
			return -ENOMEM;
		kept->shared_description = shared_description(event, &kept->umasks);
	}
	*attributes = *kept;
	return 0;
}

int pcat_libpfm_event_pmus(struct pcat_libpfm_source *source, struct pcat_arena *arena,
			   const struct pcat_libpfm_unit *unit, const char *event,
			   const struct pcat_set **pmus)
{
	struct pcat_set *set = pcat_new(arena, struct pcat_set);

	if (!set || pcat_set_copy(arena, set, &unit->family_pmus))
		return -ENOMEM;
	*pmus = set;
	pcat_for_each(other, &source->units) {
		const struct pcat_libpfm_item *found;

		/* Boxes share one table, but the first may add a fixed counter. */
		if (other->model.event_count == unit->model.event_count ||
		    strcmp(other->stem, unit->stem))
			continue;
		if (pcat_libpfm_find_event(source, other, event, &found))
			return -ENOMEM;
		if (!found)
			pcat_set_remove_all(set, &other->pmus);
	}
	return 0;
}

void pcat_libpfm_words(const struct pcat_libpfm_unit *unit,
		       const struct pcat_libpfm_encoding *encoding, uint64_t *words)
{
	memset(words, 0, PCAT_WORD_COUNT * sizeof(*words));
	words[0] = encoding->codes[0] & ~unit->control_bits;
	words[1] = encoding->codes[1];
	words[2] = encoding->codes[2];
	for (size_t i = 0; i < PCAT_COUNT(two_filter_families); i++) {
		if (!strcmp(unit->family, two_filter_families[i])) {
			words[1] |= words[2] << 32;
			words[2] = 0;
		}
	}
}

int pcat_libpfm_set_terms(struct pcat_arena *arena, const struct pcat_machine *machine,
			  const struct pcat_set *pmus, const uint64_t *words,
			  struct pcat_definition *definition)
{
	static const struct pcat_layout no_layout;
	PCAT_SCOPED_BUFFER struct pcat_buffer terms = { 0 };
	int first = pcat_set_next(pmus, -1);
	const struct pcat_layout *layout =
		first < 0 ? &no_layout : machine->pmus.items[first].layout;

	pcat_describe_words(&terms, layout, words);
	definition->terms = pcat_buffer_copy(&terms, arena);
	/* The kernel would drop such bits, and count something else. */
	for (int word = 0; layout->fields.count && word < PCAT_WORD_COUNT; word++) {
		uint64_t stray = words[word];

		pcat_for_each(field, &layout->fields)
			stray &= field->word == word ? ~field->bits : UINT64_MAX;
		if (!stray)
			continue;
		definition->problem =
			pcat_format(arena,
				    "libpfm4 sets the bits 0x%" PRIx64
				    " of %s, which are in none of the kernel's fields",
				    stray, pcat_word_names[word]);
		if (!definition->problem)
			return -ENOMEM;
	}
	return definition->terms ? 0 : -ENOMEM;
}

int pcat_libpfm_define(struct pcat_arena *arena, const struct pcat_libpfm_unit *unit,
		       const struct pcat_libpfm_item *event,
		       const struct pcat_libpfm_item *umask,
		       struct pcat_definition **definition)
{
	const struct pcat_libpfm_item *item = umask ? umask : event;

	*definition = pcat_new(arena, struct pcat_definition);
	if (!*definition)
		return -ENOMEM;
	**definition = (struct pcat_definition){
		.name = umask ? pcat_format(arena, "%s.%s", event->name, umask->name)
			      : event->name,
		.target = unit->family,
		.terms = "",
		.description = item->description,
		.precise =
			item->is_precise ? PCAT_PRECISE_SUPPORTED : PCAT_PRECISE_UNKNOWN,
	};
	return (*definition)->name ? 0 : -ENOMEM;
}

static int list_one(struct pcat_libpfm_source *source, struct pcat_arena *arena,
		    const struct pcat_libpfm_unit *unit,
		    const struct pcat_libpfm_item *event,
		    const struct pcat_libpfm_item *umask, const struct pcat_set *pmus,
		    struct pcat_entries *entries)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer name = { 0 };
	struct pcat_entry entry = { .source = PCAT_SOURCE_LIBPFM,
				    .origin = unit->stem,
				    .pmus = pmus,
				    .generic_type = PCAT_OWN_TYPE };
	struct pcat_libpfm_attributes attributes;
	struct pcat_libpfm_encoding encoding;
	struct pcat_definition *definition;
	uint64_t words[PCAT_WORD_COUNT];
	const char *corrected;

	pcat_buffer_printf(&name, "%s::%s%s%s", unit->model.name, event->name,
			   umask ? ":" : "", umask ? umask->name : "");
	if (name.failed || pcat_libpfm_define(arena, unit, event, umask, &definition) ||
	    pcat_libpfm_find_attributes(source, event, &attributes) ||
	    pcat_libpfm_encode(source->library, name.bytes, &encoding))
		return -ENOMEM;
	if (umask)
		definition->long_description = attributes.shared_description;
	corrected = pcat_libpfm_correction(source->machine, unit->stem, definition->name);
	pcat_libpfm_words(unit, &encoding, words);
	if (encoding.verdict != PCAT_LIBPFM_ENCODED)
		definition->problem =
			"libpfm4 encodes it only with further umasks or modifiers";
	else if (corrected)
		definition->terms = corrected;
	else if (pcat_libpfm_set_terms(arena, source->machine, pmus, words, definition))
		return -ENOMEM;
	entry.definition = definition;
	return pcat_append(arena, entries, entry);
}

static int list_unit(struct pcat_libpfm_source *source, struct pcat_arena *arena,
		     struct pcat_libpfm_unit *unit, struct pcat_entries *entries)
{
	int err = need_events(source, unit);

	for (size_t i = 0; !err && i < unit->events.count; i++) {
		const struct pcat_libpfm_item *event = &unit->events.items[i];
		struct pcat_libpfm_attributes own;
		const struct pcat_set *pmus;

		if (pcat_libpfm_event_pmus(source, arena, unit, event->name, &pmus) ||
		    pcat_libpfm_find_attributes(source, event, &own))
			return -ENOMEM;
		if (!own.umasks.count)
			err = list_one(source, arena, unit, event, NULL, pmus, entries);
		for (size_t j = 0; !err && j < own.umasks.count; j++)
			err = list_one(source, arena, unit, event, &own.umasks.items[j],
				       pmus, entries);
	}
	return err;
}

/* The event is listed for the cores whose own model lacks its name. */
static int list_architectural(struct pcat_libpfm_source *source, struct pcat_arena *arena,
			      const struct pcat_definition *definition,
			      struct pcat_entries *entries)
{
	struct pcat_set *pmus = pcat_new(arena, struct pcat_set);
	bool is_in_a_model = false;

	if (!pmus || pcat_set_copy(arena, pmus, &source->machine->cores))
		return -ENOMEM;
	pcat_for_each(unit, &source->units) {
		const struct pcat_libpfm_item *own = NULL;

		if (!*unit->family &&
		    pcat_libpfm_find_event(source, unit, definition->name, &own))
			return -ENOMEM;
		if (own)
			pcat_set_remove_all(pmus, &unit->pmus);
		is_in_a_model |= own != NULL;
	}
	if (is_in_a_model && pcat_set_is_empty(pmus))
		return 0;
	return pcat_append(arena, entries, pcat_architectural_entry(definition, pmus));
}

int pcat_libpfm_list(struct pcat_libpfm_source *source, struct pcat_arena *arena,
		     struct pcat_entries *entries)
{
	pcat_for_each(unit, &source->units) {
		if (unit->is_first && list_unit(source, arena, unit, entries))
			return -ENOMEM;
	}
	if (!source->library ||
	    pcat_cpu_model_of(source->machine, NULL)->vendor != PCAT_VENDOR_INTEL)
		return 0;
	for (size_t i = 0; i < pcat_architectural_event_count; i++) {
		if (list_architectural(source, arena, &pcat_architectural_events[i].plain,
				       entries))
			return -ENOMEM;
	}
	return 0;
}

static int add_modifier_names(struct pcat_libpfm_source *source, struct pcat_arena *arena,
			      const struct pcat_libpfm_item *event,
			      struct pcat_strings *modifiers)
{
	struct pcat_libpfm_attributes own;

	if (pcat_libpfm_find_attributes(source, event, &own))
		return -ENOMEM;
	pcat_for_each(modifier, &own.modifiers) {
		bool is_listed = false;

		pcat_for_each(listed, modifiers)
			is_listed = is_listed || !strcmp(*listed + 1, modifier->name);
		if (!is_listed &&
		    pcat_strings_add(arena, modifiers, ":%s", modifier->name))
			return -ENOMEM;
	}
	return 0;
}

int pcat_libpfm_list_event_names(struct pcat_libpfm_source *source,
				 struct pcat_arena *arena, struct pcat_strings *names)
{
	struct pcat_strings modifiers = { 0 };

	pcat_for_each(unit, &source->units) {
		if (!unit->is_first)
			continue;
		if (need_events(source, unit))
			return -ENOMEM;
		pcat_for_each(event, &unit->events) {
			if (pcat_append(arena, names, event->name) ||
			    add_modifier_names(source, arena, event, &modifiers))
				return -ENOMEM;
		}
	}
	pcat_for_each(modifier, &modifiers) {
		if (pcat_append(arena, names, *modifier))
			return -ENOMEM;
	}
	return 0;
}

int pcat_read_libpfm(const struct pcat_request *request, struct pcat_entries *entries)
{
	struct pcat_libpfm_source *source;
	int err = pcat_view_libpfm(request->view, &source);

	return err ? err : pcat_libpfm_list(source, request->arena, entries);
}
