#include "catalog/list/umask_groups.h"

#include <inttypes.h>
#include <string.h>

#include "base/terms.h"
#include "base/text.h"

#define FEWEST_SHARED_WORDS 3

static int name_group(struct pcat_arena *arena, struct pmucat_event *event)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	const struct pcat_definition *definition = event->entry.definition;
	size_t length = strcspn(definition->name, ".");
	struct pcat_terms terms = { 0 };
	bool has_code = false;
	uint64_t code = 0;
	int err;

	event->group = definition->name;
	event->group_terms = definition->terms;
	if (!length || !definition->name[length])
		return 0;
	err = pcat_terms_parse(&scratch, definition->terms, &terms);
	if (err)
		return err == -ENOMEM ? err : 0;
	pcat_for_each(term, &terms) {
		if (strcmp(term->name, "event") && strcmp(term->name, "config"))
			continue;
		code |= term->value;
		has_code = true;
	}
	event->group = pcat_copy_bytes(arena, definition->name, length);
	event->group_terms = has_code ? pcat_format(arena, "event=0x%" PRIx64, code) : "";
	return event->group && event->group_terms ? 0 : -ENOMEM;
}

static int compare_groups(const struct pmucat_event *first,
			  const struct pmucat_event *second)
{
	int order = pcat_compare_nocase(first->group, second->group);

	return order ? order : strcmp(first->group_terms, second->group_terms);
}

static int compare_members(const void *left, const void *right)
{
	int order = compare_groups(left, right);

	return order ? order
		     : pcat_compare_nocase(pmucat_event_get_name(left),
					   pmucat_event_get_name(right));
}

/* The whole words that all the descriptions start with, if they say enough. */
static const char *common_start(struct pcat_arena *arena,
				const struct pmucat_event *members, size_t count)
{
	const char *first = pmucat_event_get_description(members);
	size_t length = strlen(first);
	bool are_equal = true;
	size_t words = 1;

	for (size_t i = 1; i < count; i++) {
		const char *other = pmucat_event_get_description(&members[i]);
		size_t same = 0;

		while (same < length && other[same] == first[same])
			same++;
		are_equal &= !first[same] && !other[same];
		length = same;
	}
	if (are_equal)
		return first;
	while (length && first[length] && !strchr(" :;,.", first[length]))
		length--;
	while (length && strchr(" :;,-", first[length - 1]))
		length--;
	for (size_t i = 0; i < length; i++)
		words += first[i] == ' ';
	/* "TOR Inserts : Hits" names its event before the colon, in however few words. */
	if (words < FEWEST_SHARED_WORDS &&
	    first[length + strspn(first + length, " ")] != ':')
		length = 0;
	return pcat_copy_bytes(arena, first, length);
}

static int describe_group(struct pcat_arena *arena, struct pmucat_event *members,
			  size_t count)
{
	const char *shared = NULL;

	/* libpfm4 describes an event apart from its umasks. */
	for (size_t i = 0; !shared && i < count; i++) {
		if (members[i].entry.source == PCAT_SOURCE_LIBPFM)
			shared = members[i].entry.definition->long_description;
	}
	if (!shared)
		shared = common_start(arena, members, count);
	for (size_t i = 0; i < count; i++) {
		members[i].group = members[0].group;
		members[i].group_description = shared;
	}
	return shared ? 0 : -ENOMEM;
}

static int group_one_pmu(struct pcat_arena *arena, struct pmucat_event *events,
			 size_t count)
{
	size_t end;

	pcat_sort_items(events, count, sizeof(*events), compare_members);
	for (size_t start = 0; start < count; start = end) {
		end = start + 1;
		while (end < count && !compare_groups(&events[start], &events[end]))
			end++;
		if (describe_group(arena, events + start, end - start))
			return -ENOMEM;
	}
	return 0;
}

int pcat_group_events(struct pmucat_events *events)
{
	struct pmucat_event *items = events->list.items;
	size_t end;

	pcat_for_each(event, &events->list) {
		if (name_group(&events->arena, event))
			return -ENOMEM;
	}
	for (size_t start = 0; start < events->list.count; start = end) {
		end = start + 1;
		while (end < events->list.count &&
		       !strcmp(items[start].pmu, items[end].pmu))
			end++;
		if (group_one_pmu(&events->arena, items + start, end - start))
			return -ENOMEM;
	}
	return 0;
}
