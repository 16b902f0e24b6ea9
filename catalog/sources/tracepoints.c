#include "catalog/sources/tracepoints.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "sysfs/scan/scan.h"

int pcat_view_tracepoints(const struct pcat_view *view, struct pcat_arena *arena,
			  const char *category, struct pcat_tracepoints *tracepoints)
{
	*tracepoints = view->facts.tracepoints;
	if (!view->live_root)
		return 0;
	return pcat_scan_tracepoints(view->diag, arena, view->live_root, category,
				     tracepoints);
}

static int define(struct pcat_arena *arena, const struct pcat_file *id,
		  const struct pcat_definition **defined)
{
	struct pcat_definition *definition = pcat_new(arena, struct pcat_definition);
	uint64_t number;

	if (!definition)
		return -ENOMEM;
	*definition = (struct pcat_definition){
		.name = id->name,
		.target = "tracepoint",
		.terms = "",
		.topic = pcat_copy_bytes(arena, id->name, strcspn(id->name, ":")),
	};
	if (pcat_parse_number(id->text, &number))
		definition->problem = "its id file in tracefs is damaged or unreadable";
	else
		definition->terms = pcat_format(arena, "config=0x%" PRIx64, number);
	*defined = definition;
	return definition->topic && definition->terms ? 0 : -ENOMEM;
}

int pcat_read_tracepoint_events(const struct pcat_request *request,
				struct pcat_entries *entries)
{
	struct pcat_entry entry = { .source = PCAT_SOURCE_TRACEPOINT,
				    .generic_type = PCAT_OWN_TYPE };
	struct pcat_arena *arena = request->arena;
	const char *name = request->name;
	const char *category =
		name ? pcat_copy_bytes(arena, name, strcspn(name, ":")) : NULL;
	struct pcat_tracepoints tracepoints;
	int err;

	if (name && !strchr(name, ':'))
		return 0;
	if ((name && !category) ||
	    pcat_only_pmu(arena, request->machine, "tracepoint", &entry.pmus))
		return -ENOMEM;
	err = pcat_view_tracepoints(request->view, arena, category, &tracepoints);
	if (err)
		return err;
	pcat_for_each(id, &tracepoints.ids) {
		if (name && !pcat_equal_loosely(id->name, name))
			continue;
		if (define(arena, id, &entry.definition) ||
		    pcat_append(arena, entries, entry))
			return -ENOMEM;
	}
	return 0;
}

const char *pcat_tracepoints_hint(const struct pcat_view *view,
				  const struct pcat_tracepoints *tracepoints)
{
	bool is_unreadable = tracepoints->state == PCAT_TRACEFS_UNREADABLE;

	if (tracepoints->state == PCAT_TRACEFS_READ)
		return NULL;
	if (!pcat_view_is_host(view))
		return is_unreadable
			       ? "this machine's tracefs was unreadable, so its tracepoints are unknown"
			       : "this machine comes without tracepoints";
	return is_unreadable
		       ? "tracepoints are unknown, since only root may read /sys/kernel/tracing here"
		       : "tracepoints are unknown, since tracefs is not mounted (mount -t tracefs nodev /sys/kernel/tracing)";
}
