#include "catalog/encode/mixed_cores.h"

#include <string.h>

#include "base/text.h"
#include "catalog/hardware/cpu_match.h"

/* libpfm4's model is that of the PMU's first CPU. */
static int add_cores_like_first(struct pcat_resolver *resolver,
				const struct pcat_pmu *pmu, struct pcat_set *cores)
{
	uint32_t first = pcat_machine_midr(resolver->machine, pmu);

	pcat_for_each(cpu, &resolver->machine->facts->cpus) {
		if (!((cpu->midr ^ first) & PCAT_MIDR_PART_BITS) &&
		    pcat_set_add(resolver->arena, cores, cpu->place[PCAT_LEVEL_CPU]))
			return -ENOMEM;
	}
	return 0;
}

/* The CPUs of the PMU that the entry is for. */
static int find_cores(struct pcat_resolver *resolver, const struct pcat_entry *entry,
		      const struct pcat_pmu *pmu, struct pcat_set *cores)
{
	*cores = (struct pcat_set){ 0 };
	if (entry->source == PCAT_SOURCE_LIBPFM &&
	    add_cores_like_first(resolver, pmu, cores))
		return -ENOMEM;
	pcat_for_each(binding, &resolver->view->bindings) {
		if (binding->table.source == entry->source &&
		    pcat_equal(binding->table.name, entry->origin) &&
		    pcat_set_add_all(resolver->arena, cores, &binding->cores))
			return -ENOMEM;
	}
	pcat_set_keep(cores, &pmu->cpus);
	return pcat_set_is_empty(cores)
		       ? pcat_set_copy(resolver->arena, cores, &pmu->cpus)
		       : 0;
}

static bool have_same_attr(const struct pcat_draft *left, const struct pcat_draft *right)
{
	return left->refusal == right->refusal &&
	       left->settings.type == right->settings.type &&
	       !memcmp(left->settings.words, right->settings.words,
		       sizeof(left->settings.words));
}

/* Gives the entry those of its cores that are left. The PMU's drafts start at first. */
static int take_cores(struct pcat_resolver *resolver, const struct pcat_entry *entry,
		      struct pcat_set *left, struct pcat_drafts *drafts, size_t first)
{
	const struct pcat_pmu *pmu = drafts->items[first].pmu;
	struct pcat_set *cores = pcat_new(resolver->arena, struct pcat_set);
	struct pcat_draft draft;

	if (!cores || find_cores(resolver, entry, pmu, cores) ||
	    pcat_draft_start(resolver->arena, resolver->machine, entry, pmu, &draft))
		return -ENOMEM;
	pcat_set_keep(cores, left);
	if (pcat_set_is_empty(cores))
		return 0;
	pcat_set_remove_all(left, cores);
	for (size_t i = first; i < drafts->count; i++) {
		const struct pcat_set *earlier = drafts->items[i].cores;

		if (have_same_attr(&drafts->items[i], &draft)) {
			drafts->items[i].cores = cores;
			return earlier ? pcat_set_add_all(resolver->arena, cores, earlier)
				       : 0;
		}
	}
	draft.cores = cores;
	return pcat_append(resolver->arena, drafts, draft);
}

int pcat_share_out_cores(struct pcat_resolver *resolver, struct pcat_drafts *drafts)
{
	size_t first = drafts->count - 1;
	const struct pcat_entry winner = drafts->items[first].entry;
	const struct pcat_pmu *pmu = drafts->items[first].pmu;
	const char *name = winner.definition->name;
	struct pcat_entries entries = { 0 };
	struct pcat_set left;
	int err = pcat_set_copy(resolver->arena, &left, &pmu->cpus);

	if (!err)
		err = take_cores(resolver, &winner, &left, drafts, first);
	if (err || pcat_set_is_empty(&left) || winner.source == PCAT_SOURCE_LIBPFM)
		return err;
	err = pcat_merge(resolver->view, resolver->arena, PCAT_STEP_PMUS, name, &entries);
	pcat_for_each(entry, &entries) {
		if (!err && pcat_equal_nocase(entry->definition->name, name) &&
		    pcat_set_has(entry->pmus, pmu->position))
			err = take_cores(resolver, entry, &left, drafts, first);
	}
	return err;
}
