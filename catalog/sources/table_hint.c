#include "catalog/sources/table_hint.h"

#include "catalog/hardware/vendor_tables.h"

static bool has_table(const struct pcat_view *view, const struct pcat_pmu *core)
{
	pcat_for_each(binding, &view->bindings) {
		if (pcat_set_has(&binding->pmus, core->position))
			return true;
	}
	return false;
}

const char *pcat_table_hint(const struct pcat_view *view)
{
	const struct pcat_machine *machine = &view->machine;

	pcat_set_for_each(position, &machine->cores) {
		const struct pcat_pmu *core = &machine->pmus.items[position];

		if (!has_table(view, core) && pcat_could_have_table(machine, core))
			return "no vendor table is imported for this CPU; `pmucat update` fetches one";
	}
	return NULL;
}

const char *pmucat_get_table_hint(const struct pmucat *cat)
{
	return cat->view ? pcat_table_hint(cat->view) : NULL;
}
