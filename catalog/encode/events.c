#include "catalog/encode/events.h"

#include <stdlib.h>

static const char *or_empty(const char *text)
{
	return text ? text : "";
}

int pcat_event_adopt(struct pcat_arena *arena, struct pmucat_event *event)
{
	struct pcat_definition *definition = pcat_new(arena, struct pcat_definition);

	if (!definition)
		return -ENOMEM;
	*definition = *event->entry.definition;
	event->entry.definition = definition;
	event->entry.pmus = NULL;
	if (pcat_adopt(arena, &event->entry.origin) || pcat_adopt(arena, &event->pmu) ||
	    pcat_adopt(arena, &event->spec) || pcat_adopt(arena, &event->problem))
		return -ENOMEM;
	return pcat_definition_adopt(arena, definition);
}

void pmucat_events_free(struct pmucat_events *events)
{
	if (events)
		pcat_arena_release(&events->arena);
	free(events);
}

size_t pmucat_events_get_count(const struct pmucat_events *events)
{
	return events->list.count;
}

const struct pmucat_event *pmucat_events_get(const struct pmucat_events *events,
					     size_t position)
{
	return position < events->list.count ? &events->list.items[position] : NULL;
}

const char *pmucat_events_get_hint(const struct pmucat_events *events, size_t position)
{
	return pcat_strings_get(&events->hints, position);
}

const char *pmucat_event_get_name(const struct pmucat_event *event)
{
	return or_empty(event->entry.definition->name);
}

const char *pmucat_event_get_terms(const struct pmucat_event *event)
{
	return or_empty(event->entry.definition->terms);
}

const char *pmucat_event_get_description(const struct pmucat_event *event)
{
	return or_empty(event->entry.definition->description);
}

const char *pmucat_event_get_long_description(const struct pmucat_event *event)
{
	return or_empty(event->entry.definition->long_description);
}

const char *pmucat_event_get_topic(const struct pmucat_event *event)
{
	return or_empty(event->entry.definition->topic);
}

const char *pmucat_event_get_errata(const struct pmucat_event *event)
{
	return or_empty(event->entry.definition->errata);
}

const char *pmucat_event_get_counters(const struct pmucat_event *event)
{
	return or_empty(event->entry.definition->counters);
}

const char *pmucat_event_get_unit(const struct pmucat_event *event)
{
	return or_empty(event->entry.definition->unit);
}

const char *pmucat_event_get_pmu(const struct pmucat_event *event)
{
	return or_empty(event->pmu);
}

const char *pmucat_event_get_spec(const struct pmucat_event *event)
{
	return or_empty(event->spec);
}

const char *pmucat_event_get_problem(const struct pmucat_event *event)
{
	return or_empty(event->problem);
}

const char *pmucat_event_get_group(const struct pmucat_event *event)
{
	return or_empty(event->group);
}

const char *pmucat_event_get_group_terms(const struct pmucat_event *event)
{
	return or_empty(event->group_terms);
}

const char *pmucat_event_get_group_description(const struct pmucat_event *event)
{
	return or_empty(event->group_description);
}

const char *pmucat_event_get_source(const struct pmucat_event *event)
{
	return pcat_source_name(event->entry.source);
}

const char *pmucat_event_get_precise(const struct pmucat_event *event)
{
	static const char *const names[] = { "", "supported", "required" };

	return names[event->entry.definition->precise];
}

double pmucat_event_get_scale(const struct pmucat_event *event)
{
	return event->entry.definition->scale > 0 ? event->entry.definition->scale : 1;
}

uint64_t pmucat_event_get_period(const struct pmucat_event *event)
{
	return event->entry.definition->period;
}

bool pmucat_event_is_deprecated(const struct pmucat_event *event)
{
	return event->entry.definition->deprecated;
}

bool pmucat_event_is_per_pkg(const struct pmucat_event *event)
{
	return event->entry.definition->per_pkg;
}

bool pmucat_event_is_snapshot(const struct pmucat_event *event)
{
	return event->entry.definition->snapshot;
}
