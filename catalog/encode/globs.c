#include "catalog/encode/globs.h"

#include <fnmatch.h>
#include <string.h>

#include "base/text.h"
#include "catalog/sources/tracepoints.h"

/* The length of "category:name" at the start of a head, or 0 if it has no such parts. */
static size_t name_length(const char *head)
{
	const char *colon = strchr(head, ':');

	if (!colon || colon[1] == ':')
		return 0;
	return colon + 1 + strcspn(colon + 1, ":") - head;
}

bool pcat_is_tracepoint_glob(const char *head)
{
	return strcspn(head, "*?[") < name_length(head);
}

/* The host's tracefs is read once, however many globs there are. */
static int need_tracepoints(struct pcat_resolver *resolver)
{
	int err;

	if (resolver->has_tracepoints)
		return 0;
	err = pcat_merge(resolver->view, resolver->arena, PCAT_STEP_TRACEPOINTS, NULL,
			 &resolver->tracepoints);
	resolver->has_tracepoints = !err;
	return err;
}

static int add_match(struct pcat_resolver *resolver, struct pcat_spec_event event,
		     const struct pcat_entry *tracepoint, struct pcat_spec *spec)
{
	const char *name = tracepoint->definition->name;
	size_t length = name_length(event.head.text);
	const char *after_glob = strstr(event.text, event.head.text) + length;

	if (++resolver->glob_matches > PCAT_MAX_GLOB_MATCHES)
		return pcat_refuse(
			resolver->diag, PCAT_VALUE_RANGE,
			"with %s, the globs match more than the limit of %d tracepoints",
			event.head.text, PCAT_MAX_GLOB_MATCHES);
	event.tracepoint = tracepoint;
	event.text = pcat_format(resolver->arena, "%s%s%s",
				 *event.text == '\'' ? "'" : "", name, after_glob);
	return event.text ? pcat_append(resolver->arena, spec, event) : -ENOMEM;
}

static int expand(struct pcat_resolver *resolver, const struct pcat_spec_event *event,
		  struct pcat_spec *spec)
{
	const char *head = event->head.text;
	const char *glob = pcat_copy_bytes(resolver->arena, head, name_length(head));
	size_t before = spec->count;
	int err;

	if (++resolver->globs > PCAT_MAX_GLOBS ||
	    strlen(event->text) > PCAT_MAX_GLOB_LENGTH)
		return pcat_syntax_error(
			resolver->diag, event->head.column,
			"the limit is %d tracepoint globs, each of %d bytes with its terms",
			PCAT_MAX_GLOBS, PCAT_MAX_GLOB_LENGTH);
	err = glob ? need_tracepoints(resolver) : -ENOMEM;
	for (size_t i = 0; !err && i < resolver->tracepoints.count; i++) {
		const struct pcat_entry *tracepoint = &resolver->tracepoints.items[i];

		if (!fnmatch(glob, tracepoint->definition->name, FNM_CASEFOLD))
			err = add_match(resolver, *event, tracepoint, spec);
	}
	if (err || spec->count > before)
		return err;
	return pcat_append(resolver->arena, spec, *event);
}

int pcat_read_spec(struct pcat_resolver *resolver, const char *text,
		   struct pcat_spec *spec)
{
	struct pcat_spec parsed;
	int err = pcat_spec_parse(resolver->diag, resolver->arena, text, &parsed);
	bool has_glob = false;

	for (size_t i = 0; !err && i < parsed.count; i++)
		has_glob |= pcat_is_tracepoint_glob(parsed.items[i].head.text);
	*spec = has_glob ? (struct pcat_spec){ 0 } : parsed;
	for (size_t i = 0; !err && has_glob && i < parsed.count; i++) {
		const struct pcat_spec_event *event = &parsed.items[i];

		err = pcat_is_tracepoint_glob(event->head.text)
			      ? expand(resolver, event, spec)
			      : pcat_append(resolver->arena, spec, *event);
	}
	return err;
}

int pcat_refuse_glob(struct pcat_resolver *resolver, const char *head)
{
	struct pcat_tracepoints tracepoints;
	const char *hint;
	int err;

	if (resolver->alias_depth)
		return pcat_refuse(
			resolver->diag, PCAT_UNKNOWN_EVENT,
			"a glob such as '%s' is not supported in an alias, which stands for one event",
			head);
	err = pcat_view_tracepoints(resolver->view, resolver->arena, NULL, &tracepoints);
	if (err)
		return err;
	hint = pcat_tracepoints_hint(resolver->view, &tracepoints);
	return pcat_refuse(resolver->diag, PCAT_UNKNOWN_EVENT,
			   "no tracepoint matches '%.*s' (%s)", (int)name_length(head),
			   head,
			   hint ? hint : "`pmucat list --pmu tracepoint` shows them");
}
