#include "catalog/encode/tool_events.h"

#include "base/text.h"

#define TOOL_EVENT(event, text)                                             \
	{                                                                   \
		.name = (event), .target = PCAT_TOOL_PMU, .terms = "",      \
		.description = (text), .topic = PCAT_TOOL_PMU, .unit = "ns" \
	}

static const struct pcat_definition tool_events[] = {
	[PCAT_DURATION_TIME] =
		TOOL_EVENT("duration_time", "Time that passed while counting"),
	[PCAT_USER_TIME] = TOOL_EVENT("user_time", "CPU time in user mode"),
	[PCAT_SYSTEM_TIME] = TOOL_EVENT("system_time", "CPU time in kernel mode"),
};

static enum pcat_tool_event find_tool_event(const char *name)
{
	for (size_t event = PCAT_DURATION_TIME; event < PCAT_COUNT(tool_events);
	     event++) {
		if (pcat_equal_loosely(name, tool_events[event].name))
			return (enum pcat_tool_event)event;
	}
	return PCAT_NO_TOOL_EVENT;
}

bool pcat_is_tool_event(const char *name)
{
	return find_tool_event(name) != PCAT_NO_TOOL_EVENT;
}

const char *pcat_tool_event_name(enum pcat_tool_event event)
{
	return tool_events[event].name;
}

int pcat_draft_tool_event(struct pcat_resolver *resolver, const char *name,
			  struct pcat_drafts *drafts)
{
	enum pcat_tool_event event = find_tool_event(name);
	const struct pcat_draft draft = {
		.pmu = pcat_machine_tool_pmu(resolver->machine),
		.entry = { .definition = &tool_events[event],
			   .source = PCAT_SOURCE_GENERIC,
			   .generic_type = PCAT_OWN_TYPE },
		.settings.tool_event = event,
	};

	if (!event)
		return pcat_refuse(
			resolver->diag, PCAT_UNKNOWN_EVENT,
			"the tool event '%s' is not supported; there are duration_time, user_time and system_time",
			name);
	return pcat_append(resolver->arena, drafts, draft);
}
