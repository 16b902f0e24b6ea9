#include "catalog/list/filter.h"

#include "base/options.h"
#include "base/text.h"
#include "catalog/encode/unknown.h"
#include "sysfs/machine/families.h"

static int fail_unknown_source(struct pcat_diag *diag, const char *name)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer sources = { 0 };

	for (enum pcat_source source = 0; source < PCAT_SOURCE_SPEC; source++)
		pcat_buffer_printf(&sources, "%s%s", source ? ", " : "",
				   pcat_source_name(source));
	if (sources.failed)
		return -ENOMEM;
	return pcat_fail(diag, -EINVAL, "unknown source '%s'; there are %s", name,
			 sources.bytes);
}

int pcat_read_filter(struct pmucat *cat, struct pcat_arena *arena,
		     const struct pmucat_filter *given, struct pcat_filter *filter)
{
	struct pcat_resolver resolver;
	int err = pcat_need_view(cat);

	*filter = (struct pcat_filter){ 0 };
	if (!err)
		err = pcat_copy_options(&cat->diag, &filter->given, sizeof(filter->given),
					given);
	if (err)
		return err;
	given = &filter->given;
	if (given->flags & ~(uint64_t)(PMUCAT_LIST_ALL | PMUCAT_LIST_GROUPED))
		return pcat_fail(&cat->diag, -EINVAL,
				 "a flag is set that this libpmucat does not know");
	if (given->source && pcat_source_from_name(given->source) == PCAT_SOURCE_COUNT)
		return fail_unknown_source(&cat->diag, given->source);
	if (!given->pmu)
		return 0;
	resolver = pcat_resolver_for(cat->view, arena);
	if (pcat_select_pmus(arena, resolver.machine, given->pmu, &filter->pmus))
		return -ENOMEM;
	return pcat_set_is_empty(&filter->pmus)
		       ? pcat_refuse_unknown_pmu(&resolver, given->pmu)
		       : 0;
}

bool pcat_filter_wants(const struct pcat_filter *filter, const struct pmucat_event *event)
{
	const struct pmucat_filter *given = &filter->given;

	if (!(given->flags & PMUCAT_LIST_ALL) &&
	    (event->problem || event->entry.definition->deprecated))
		return false;
	if (given->pattern &&
	    !pcat_matches_pattern(event->entry.definition->name, given->pattern))
		return false;
	if (given->source && event->entry.source != pcat_source_from_name(given->source))
		return false;
	return !given->pmu || pcat_set_intersects(event->entry.pmus, &filter->pmus);
}
