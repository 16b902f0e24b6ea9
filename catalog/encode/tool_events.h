/* perf's tool events: times that whoever counts takes itself, with no attr. */
#pragma once

#include "catalog/encode/resolve.h"

bool pcat_is_tool_event(const char *name);
/* NULL for PCAT_NO_TOOL_EVENT. */
const char *pcat_tool_event_name(enum pcat_tool_event event);
/* Appends the event's draft. Any other name is refused. */
int pcat_draft_tool_event(struct pcat_resolver *resolver, const char *name,
			  struct pcat_drafts *drafts);
