#include "catalog/sources/sysfs.h"

int pcat_read_pmu_events(const struct pcat_request *request, struct pcat_entries *entries)
{
	pcat_for_each(layout, &request->machine->layouts) {
		if (layout->source != request->source)
			continue;
		pcat_for_each(event, &layout->events) {
			struct pcat_entry entry = { .definition = event,
						    .source = layout->source,
						    .pmus = &layout->pmus,
						    .generic_type = PCAT_OWN_TYPE };

			if (pcat_append(request->arena, entries, entry))
				return -ENOMEM;
		}
	}
	return 0;
}
