#include "catalog/encode/placement.h"

#include <string.h>

#include "base/options.h"
#include "base/text.h"

static int parse_scope(struct pcat_resolver *resolver, const char *text,
		       struct pcat_placement *place)
{
	for (enum pcat_level level = PCAT_LEVEL_SOCKET; level <= PCAT_LEVEL_NODE;
	     level++) {
		const char *rest =
			pcat_after_prefix_nocase(text, pcat_level_names[level]);
		uint64_t number;

		if (!rest || *rest != ':' || pcat_parse_digits(rest + 1, 10, &number))
			continue;
		place->scope_text = text;
		place->scope_level = level;
		if (pcat_list_parts(resolver->arena, resolver->machine, level,
				    &place->parts))
			return -ENOMEM;
		pcat_for_each(part, &place->parts) {
			if ((uint64_t)part->number == number)
				place->scope = part;
		}
		return 0;
	}
	return pcat_fail(resolver->diag, -EINVAL,
			 "'%s' is no scope; give host, socket:N, die:N or node:N", text);
}

int pcat_placement_parse(struct pcat_resolver *resolver,
			 const struct pmucat_placement *placement,
			 struct pcat_placement *place)
{
	struct pmucat_placement given;
	int err = pcat_copy_options(resolver->diag, &given, sizeof(given), placement);

	*place = (struct pcat_placement){ .cpus_text = given.cpus };
	if (!err && given.cpus) {
		err = pcat_set_parse(resolver->arena, &place->cpus, given.cpus);
		if (err != -ENOMEM && (err || !*given.cpus))
			return pcat_fail(
				resolver->diag, -EINVAL,
				"'%s' is no list of CPUs from 0 to %d, such as 0-3,8",
				given.cpus, PCAT_MAX_CPU);
	}
	if (err || !given.scope || pcat_equal_nocase(given.scope, "host"))
		return err;
	return parse_scope(resolver, given.scope, place);
}

int pcat_placement_wanted(struct pcat_resolver *resolver,
			  const struct pcat_placement *place, struct pcat_set *cpus)
{
	*cpus = (struct pcat_set){ 0 };
	if (place->scope_text && !place->scope)
		return 0;
	if (pcat_set_copy(resolver->arena, cpus, &resolver->machine->online))
		return -ENOMEM;
	if (place->cpus_text)
		pcat_set_keep(cpus, &place->cpus);
	if (place->scope)
		pcat_set_keep(cpus, &place->scope->cpus);
	return 0;
}

static int warn_of_cpus(struct pcat_resolver *resolver, struct pcat_strings *warnings,
			const struct pcat_set *cpus, const struct pcat_set *except,
			const char *format, const char *subject)
{
	struct pcat_set rest;
	const char *text;

	if (pcat_set_is_within(cpus, except))
		return 0;
	if (pcat_set_copy(resolver->arena, &rest, cpus))
		return -ENOMEM;
	pcat_set_remove_all(&rest, except);
	text = pcat_set_text(resolver->arena, &rest);
	return text ? pcat_strings_add(resolver->arena, warnings, format, subject, text)
		    : -ENOMEM;
}

/* The kernel moves each descriptor to its domain's one counter. */
static int warn_of_shared_domain(struct pcat_resolver *resolver,
				 const struct pcat_pmu *pmu, const struct pcat_set *cpus,
				 struct pcat_strings *warnings)
{
	pcat_set_for_each(cpu, cpus) {
		PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
		struct pcat_set domain;

		if (pcat_domain_cpus(&scratch, resolver->machine, pmu, cpu, &domain))
			return -ENOMEM;
		pcat_set_keep(&domain, cpus);
		if (pcat_set_count(&domain) > 1)
			return pcat_strings_add(
				resolver->arena, warnings,
				"cpu= names several CPUs of one %s, and %s gives the same count on each; do not add them up",
				pcat_level_names[pmu->domain], pcat_pmu_label(pmu));
	}
	return 0;
}

static int warn_of_missing_mask(struct pcat_resolver *resolver,
				const struct pcat_pmu *pmu, struct pcat_strings *warnings)
{
	if (pmu->maskless == PCAT_COUNTS_ITS_DEVICE)
		return pcat_strings_add(
			resolver->arena, warnings,
			"%s has no cpumask, but counts for its whole device; it is opened on one CPU, since a sum over CPUs would multiply the count",
			pcat_pmu_label(pmu));
	if (pmu->maskless == PCAT_COUNTS_UNKNOWN && pcat_set_count(&pmu->cpus) > 1)
		return pcat_strings_add(
			resolver->arena, warnings,
			"%s has no cpumask, so it is opened on each CPU; if it counts for a whole device, the sum is too large, and cpu=N opens it once",
			pcat_pmu_label(pmu));
	return 0;
}

static int own_cpus(struct pcat_resolver *resolver, const struct pcat_draft *draft,
		    struct pcat_set *cpus, struct pcat_strings *warnings)
{
	const struct pcat_set *online = &resolver->machine->online;
	const struct pcat_pmu *pmu = draft->pmu;

	if (pcat_set_copy(resolver->arena, cpus,
			  draft->has_asked_cpus ? &draft->asked_cpus
						: pcat_draft_cpus(draft)))
		return -ENOMEM;
	if (!draft->has_asked_cpus) {
		if (warn_of_missing_mask(resolver, pmu, warnings))
			return -ENOMEM;
		if (pmu->domain >= PCAT_LEVEL_CORE)
			return 0;
		return warn_of_cpus(
			resolver, warnings, &pmu->mask, cpus,
			"%s is also masked to the offline CPU %s, whose part of the machine goes uncounted",
			pcat_pmu_label(pmu));
	}
	if (draft->cores ||
	    (pmu->kind != PCAT_PMU_UNCORE && pmu->facts->files[PCAT_FILE_CPUS]))
		pcat_set_keep(cpus, pcat_draft_cpus(draft));
	if (pcat_set_is_empty(online))
		return 0;
	pcat_set_keep(cpus, online);
	if (pmu->kind == PCAT_PMU_UNCORE &&
	    warn_of_shared_domain(resolver, pmu, cpus, warnings))
		return -ENOMEM;
	return warn_of_cpus(resolver, warnings, &draft->asked_cpus, online,
			    "%s names CPUs that are not online: %s", "cpu=");
}

static int narrow_by_domain(struct pcat_resolver *resolver,
			    const struct pcat_placement *place,
			    const struct pcat_pmu *pmu, struct pcat_set *cpus,
			    struct pcat_strings *warnings)
{
	pcat_set_for_each(cpu, cpus) {
		PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
		struct pcat_set domain;

		if (pcat_domain_cpus(&scratch, resolver->machine, pmu, cpu, &domain))
			return -ENOMEM;
		if (place->cpus_text && !pcat_set_intersects(&domain, &place->cpus))
			pcat_set_remove(cpus, cpu);
		else if (place->scope &&
			 !pcat_set_is_within(&domain, &place->scope->cpus) &&
			 pcat_strings_add(
				 resolver->arena, warnings,
				 "%s counts for its whole %s, which is wider than %s",
				 pcat_pmu_label(pmu), pcat_level_names[pmu->domain],
				 place->scope_text))
			return -ENOMEM;
	}
	return 0;
}

static int narrow_to_scope(struct pcat_resolver *resolver,
			   const struct pcat_placement *place, struct pcat_set *cpus)
{
	const char *level = pcat_level_names[place->scope_level];
	PCAT_SCOPED_BUFFER struct pcat_buffer known = { 0 };

	if (!place->parts.count || pcat_set_intersects(cpus, &place->parts.unplaced))
		return pcat_refuse(
			resolver->diag, PCAT_NO_CPU,
			"this machine does not tell which %s each CPU is in, so %s cannot be placed; name the CPUs instead",
			level, place->scope_text);
	if (place->scope) {
		pcat_set_keep(cpus, &place->scope->cpus);
		return 0;
	}
	pcat_for_each(part, &place->parts) {
		pcat_buffer_separate(&known, "; ");
		pcat_buffer_printf(&known, "%s:%d has CPUs ", level, part->number);
		pcat_set_print(&known, &part->cpus);
	}
	if (known.failed)
		return -ENOMEM;
	return pcat_refuse(resolver->diag, PCAT_NO_CPU,
			   "this machine has no CPU in %s (%s)", place->scope_text,
			   known.bytes);
}

int pcat_place_draft(struct pcat_resolver *resolver, const struct pcat_placement *place,
		     const struct pcat_draft *draft, struct pcat_set *cpus,
		     struct pcat_strings *warnings)
{
	const struct pcat_set *online = &resolver->machine->online;
	int err = own_cpus(resolver, draft, cpus, warnings);

	if (!err && place->scope_text)
		err = narrow_to_scope(resolver, place, cpus);
	if (err || (!place->cpus_text && !place->scope_text))
		return err;
	if (draft->pmu->kind == PCAT_PMU_UNCORE ||
	    draft->pmu->facts->files[PCAT_FILE_CPUMASK])
		err = narrow_by_domain(resolver, place, draft->pmu, cpus, warnings);
	else if (place->cpus_text)
		pcat_set_keep(cpus, &place->cpus);
	if (err || pcat_set_is_empty(online))
		return err;
	return warn_of_cpus(resolver, warnings, &place->cpus, online,
			    "%s names CPUs that are not online: %s", "the list");
}

int pcat_refuse_no_cpu(struct pcat_resolver *resolver, const struct pcat_placement *place,
		       const char *spec, const struct pcat_drafts *drafts)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer asked = { 0 };
	struct pcat_set counting = { 0 };
	const char *text;

	pcat_for_each(draft, drafts) {
		if (!draft->refusal &&
		    pcat_set_add_all(resolver->arena, &counting, pcat_draft_cpus(draft)))
			return -ENOMEM;
	}
	if (pcat_set_is_empty(&counting))
		return pcat_refuse(resolver->diag, PCAT_NO_CPU,
				   "%s counts nowhere: its PMU has no online CPU", spec);
	if (place->cpus_text)
		pcat_buffer_printf(&asked, " for %s", place->cpus_text);
	if (place->scope_text)
		pcat_buffer_printf(&asked, " in %s", place->scope_text);
	text = pcat_set_text(resolver->arena, &counting);
	if (!text || asked.failed)
		return -ENOMEM;
	return pcat_refuse(resolver->diag, PCAT_NO_CPU,
			   "%s has no CPU left%s; it counts on %s", spec,
			   pcat_buffer_text(&asked), text);
}
