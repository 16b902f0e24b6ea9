#include "catalog/encode/spec_terms.h"

#include "base/text.h"
#include "catalog/encode/gpu.h"
#include "catalog/encode/unknown.h"
#include "catalog/spec/perf_terms.h"
#include "sysfs/machine/families.h"

static int read_cpu_term(struct pcat_resolver *resolver, struct pcat_word value,
			 struct pcat_set *cpus)
{
	struct pcat_set pmus;
	int err;

	if (pcat_is_digit(*value.text)) {
		err = pcat_set_parse(resolver->arena, cpus, value.text);
		if (err == -ERANGE)
			return pcat_refuse(resolver->diag, PCAT_VALUE_RANGE,
					   "cpu=%s is too large; the maximum is %d",
					   value.text, PCAT_MAX_CPU);
		if (err == -EINVAL)
			return pcat_syntax_error(
				resolver->diag, value.column,
				"cpu needs a CPU, a range or a PMU, not '%s'",
				value.text);
		return err;
	}
	if (pcat_select_pmus(resolver->arena, resolver->machine, value.text, &pmus))
		return -ENOMEM;
	if (pcat_set_is_empty(&pmus))
		return pcat_refuse_unknown_pmu(resolver, value.text);
	pcat_set_for_each(pmu, &pmus) {
		if (pcat_set_add_all(resolver->arena, cpus,
				     &resolver->machine->pmus.items[pmu].cpus))
			return -ENOMEM;
	}
	return 0;
}

static int apply_setting(struct pcat_resolver *resolver,
			 const struct pcat_spec_term *term, struct pcat_drafts *drafts)
{
	const char *name = term->name.text;
	struct pcat_set cpus = { 0 };
	uint64_t number = 0;
	int err = 0;

	if (!term->value.text)
		return pcat_syntax_error(resolver->diag, term->name.column,
					 "%s needs a value", name);
	if (pcat_equal_nocase(name, "cpu"))
		err = read_cpu_term(resolver, term->value, &cpus);
	else if (!pcat_equal_nocase(name, "name"))
		err = pcat_word_number(resolver->diag, term->value, name, &number);
	if (!err)
		err = pcat_check_period(resolver->diag, name, number);
	for (size_t i = 0; !err && i < drafts->count; i++) {
		struct pcat_draft *draft = &drafts->items[i];

		if (pcat_equal_nocase(name, "cpu")) {
			draft->has_asked_cpus = true;
			err = pcat_set_add_all(resolver->arena, &draft->asked_cpus,
					       &cpus);
		} else if (pcat_equal_nocase(name, "name")) {
			draft->settings.label = term->value.text;
		} else {
			draft->settings.period = number;
			draft->settings.is_frequency = pcat_equal_nocase(name, "freq");
		}
	}
	return err;
}

static int apply_sink(struct pcat_resolver *resolver, const struct pcat_spec_term *term,
		      struct pcat_drafts *drafts)
{
	if (term->value.text)
		return pcat_syntax_error(
			resolver->diag, term->value.column,
			"a value after %s is not supported; '@' names a CoreSight sink",
			term->name.text);
	pcat_for_each(draft, drafts) {
		if (pcat_draft_set_sink(resolver->arena, draft, term->name.text + 1))
			return -ENOMEM;
	}
	return 0;
}

static int apply_term(struct pcat_resolver *resolver, const struct pcat_spec_term *term,
		      struct pcat_drafts *drafts)
{
	const char *name = term->name.text;
	uint64_t number = 0;
	int err = 0;

	if (pcat_is_setting(name))
		return apply_setting(resolver, term, drafts);
	if (*name == '@')
		return apply_sink(resolver, term, drafts);
	if (pcat_equal(term->value.text, "?"))
		return pcat_refuse(resolver->diag, PCAT_MISSING_PARAMETER,
				   "the parameter '%s' needs a value in place of '?'",
				   name);
	if (term->value.text && drafts->count &&
	    drafts->items[0].pmu->kind == PCAT_PMU_GPU)
		err = pcat_gpu_read_value(resolver->diag, term, &number);
	else if (term->value.text)
		err = pcat_word_number(resolver->diag, term->value, name, &number);
	for (size_t i = 0; !err && i < drafts->count; i++)
		err = pcat_draft_set(resolver->arena, &drafts->items[i], name,
				     term->value.text ? &number : NULL);
	return err;
}

bool pcat_term_is_for_perf(const struct pcat_pmu *pmu, const struct pcat_spec_term *term)
{
	const char *name = term->name.text;

	if (!pcat_is_perf_term(name) || pcat_layout_find_field(pmu->layout, name))
		return false;
	return term->value.text ||
	       !pcat_files_get(&pmu->layout->folders->files[PCAT_FOLDER_EVENTS], name);
}

static bool is_for_perf_on_all(const struct pcat_drafts *drafts,
			       const struct pcat_spec_term *term)
{
	pcat_for_each(draft, drafts) {
		if (!pcat_term_is_for_perf(draft->pmu, term))
			return false;
	}
	return true;
}

int pcat_apply_terms(struct pcat_resolver *resolver, const struct pcat_spec_event *event,
		     const struct pcat_spec_term *naming, struct pcat_drafts *drafts)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer perf_terms = { 0 };
	const char *all_perf_terms;

	/* An alias may have brought some. */
	if (drafts->items[0].settings.perf_terms)
		pcat_buffer_add(&perf_terms, drafts->items[0].settings.perf_terms);
	pcat_for_each(term, &event->terms) {
		int err;

		if (term == naming)
			continue;
		err = is_for_perf_on_all(drafts, term)
			      ? pcat_add_perf_term(resolver->diag, term, &perf_terms)
			      : apply_term(resolver, term, drafts);
		if (err)
			return err;
	}
	if (!perf_terms.length && !perf_terms.failed)
		return 0;
	all_perf_terms = pcat_buffer_copy(&perf_terms, resolver->arena);
	pcat_for_each(draft, drafts)
		draft->settings.perf_terms = all_perf_terms;
	return all_perf_terms ? 0 : -ENOMEM;
}
