/* Every spec against every machine, with the work done once for each kind of machine. */
#include <stdlib.h>

#include "base/digest.h"
#include "base/options.h"
#include "base/text.h"
#include "catalog/encode/configs.h"
#include "catalog/machines/progress.h"
#include "catalog/machines/summary.h"
#include "catalog/metric/metrics.h"
#include "catalog/open.h"
#include "catalog/plan/plan.h"
#include "sysfs/pack.h"

/* A writer must get its turn during a long check. */
#define MACHINES_PER_LOCK 64

struct pmucat_verdict {
	const char *code; /* NULL if the spec passes */
	const char *message;
	struct pcat_strings warnings;
};

struct kind {
	size_t number;
	struct pcat_db_summary hardware;
	struct pcat_strings warnings;
	struct pmucat_verdict *verdicts; /* one for each spec */
	bool depends_on_types; /* so its machines have the same type numbers too */
};

struct member {
	struct pmucat_machine machine;
	const struct kind *kind;
};

struct pmucat_report {
	struct pcat_arena arena;
	size_t spec_count;
	PCAT_VECTOR(struct member) members;
	PCAT_VECTOR(struct kind *) kinds;
};

struct checker {
	struct pmucat *cat;
	struct pcat_finder *finder;
	const char *const *specs;
	const char *const *metrics;
	struct pmucat_report *report;
	struct pcat_map kinds_by_digest;
};

/* Tracepoint ids never decide whether a spec resolves, and types only for TYPE:CONFIG. */
static int digest_kind(const struct pcat_facts *facts, bool with_types,
		       struct pcat_digest *digest)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer bytes = { 0 };

	pcat_pack_hardware(&bytes, facts);
	if (with_types)
		pcat_pack_types(&bytes, facts);
	pcat_buffer_printf(&bytes, "%d", facts->tracepoints.state);
	pcat_for_each(id, &facts->tracepoints.ids) {
		uint64_t number;

		pcat_buffer_add(&bytes,
				pcat_parse_number(id->text, &number) ? "\f" : "\n");
		pcat_buffer_add(&bytes, id->name);
	}
	if (bytes.failed)
		return -ENOMEM;
	*digest = pcat_digest_of(bytes.bytes, bytes.length);
	return 0;
}

/* Events that are neither in braces nor pinned can always take turns. */
static bool needs_plan(const struct pmucat_configs *configs)
{
	pcat_for_each(config, &configs->list) {
		if (config->group || config->settings.modifiers.pinned)
			return true;
	}
	return false;
}

static int refuse_as_driver_would(struct pcat_diag *diag,
				  const struct pmucat_configs *configs)
{
	pcat_for_each(config, &configs->list) {
		if (config->driver_refusal)
			return pcat_refuse(diag, PCAT_UNAVAILABLE, "%s",
					   config->driver_refusal);
	}
	return 0;
}

/* Passes on a failure that is no refusal. */
static int note_refusal(struct pcat_arena *arena, const struct pcat_diag *diag, int err,
			struct pmucat_verdict *verdict)
{
	if (err == -ENOMEM || !diag->refusal)
		return err;
	verdict->code = pcat_refusal_name(diag->refusal);
	verdict->message = pcat_diag_message(diag);
	return pcat_adopt(arena, &verdict->message);
}

static int judge(struct pcat_arena *arena, struct pcat_view *view, const char *spec,
		 struct pmucat_verdict *verdict)
{
	PCAT_SCOPED_CONFIGS struct pmucat_configs *configs = NULL;
	PCAT_SCOPED_PLAN struct pmucat_plan *plan = NULL;
	const struct pcat_strings *warnings;
	int err = pcat_encode_spec(view, spec, &configs);

	if (!err)
		err = refuse_as_driver_would(view->diag, configs);
	if (!err && needs_plan(configs))
		err = pcat_plan_on_view(view, configs, 0, &plan);
	if (err)
		return note_refusal(arena, view->diag, err, verdict);
	warnings = plan ? &plan->warnings : &configs->warnings;
	for (size_t i = 0; !err && i < warnings->count; i++)
		err = pcat_strings_add(arena, &verdict->warnings, "%s",
				       warnings->items[i]);
	return err;
}

static int need_countable(struct pcat_diag *diag, const struct pmucat_metrics *metrics)
{
	int err = pcat_need_usable_metrics(diag, metrics);

	pcat_for_each(metric, &metrics->list) {
		if (!err && metric->driver_refusal)
			err = pcat_refuse(diag, PCAT_UNAVAILABLE, "%s: %s", metric->name,
					  metric->driver_refusal);
	}
	return err;
}

static int judge_metrics(struct pcat_arena *arena, struct pcat_view *view,
			 const char *names, struct pmucat_verdict *verdict)
{
	PCAT_SCOPED_METRICS struct pmucat_metrics *metrics = NULL;
	int err = pcat_select_metrics(view, (const char *[]){ names, NULL }, NULL,
				      &metrics);

	if (!err)
		err = need_countable(view->diag, metrics);
	if (err)
		return note_refusal(arena, view->diag, err, verdict);
	pcat_for_each(metric, &metrics->list) {
		for (size_t i = 0; !err && i < metric->warnings.count; i++)
			err = pcat_strings_add(arena, &verdict->warnings, "%s: %s",
					       metric->name, metric->warnings.items[i]);
	}
	return err;
}

static int check_kind(struct checker *checker, const struct pcat_found_machine *found,
		      struct kind *kind)
{
	struct pcat_arena *arena = &checker->report->arena;
	PCAT_SCOPED_VIEW struct pcat_view *view = NULL;
	struct pmucat_verdict *verdict;
	int err;

	pcat_finder_close(checker->finder);
	err = pcat_open_view(checker->cat, found, &view);

	if (err)
		return err;
	kind->hardware = view->summary.hardware;
	kind->verdicts =
		pcat_alloc(arena, checker->report->spec_count, sizeof(*kind->verdicts));
	if (!kind->verdicts || pcat_adopt(arena, &kind->hardware.arch) ||
	    pcat_adopt(arena, &kind->hardware.cpu_id) ||
	    pcat_adopt(arena, &kind->hardware.cpus))
		return -ENOMEM;
	pcat_for_each(warning, &view->warnings) {
		const char *copy = pcat_copy(arena, *warning);

		if (!copy || pcat_append(arena, &kind->warnings, copy))
			return -ENOMEM;
	}
	verdict = kind->verdicts;
	for (const char *const *spec = checker->specs; !err && spec && *spec; spec++)
		err = judge(arena, view, *spec, verdict++);
	for (const char *const *name = checker->metrics; !err && name && *name; name++)
		err = judge_metrics(arena, view, *name, verdict++);
	kind->depends_on_types = view->was_asked_by_type;
	return err;
}

static int add_kind(struct checker *checker, const struct pcat_found_machine *found,
		    const struct kind **kind)
{
	struct pmucat_report *report = checker->report;
	struct kind *added = pcat_new(&report->arena, struct kind);
	struct pcat_digest digest;
	const char *key;
	int err;

	if (!added || pcat_append(&report->arena, &report->kinds, added))
		return -ENOMEM;
	added->number = report->kinds.count - 1;
	*kind = added;
	err = check_kind(checker, found, added);
	if (!err)
		err = digest_kind(&found->facts, added->depends_on_types, &digest);
	if (err)
		return err;
	key = pcat_copy(&report->arena, digest.text);
	return key ? pcat_map_put(&report->arena, &checker->kinds_by_digest, key, added)
		   : -ENOMEM;
}

static int find_kind(struct checker *checker, const struct pcat_found_machine *found,
		     const struct kind **kind)
{
	for (int with_types = 0; with_types <= 1; with_types++) {
		struct pcat_digest digest;

		if (digest_kind(&found->facts, with_types, &digest))
			return -ENOMEM;
		*kind = pcat_map_get(&checker->kinds_by_digest, digest.text);
		if (*kind)
			return 0;
	}
	return add_kind(checker, found, kind);
}

static int check_machine(struct checker *checker, const char *word)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	struct pmucat_report *report = checker->report;
	struct pcat_found_machine found;
	struct member member;
	int err = pcat_find_machine(checker->finder, &scratch, word, PCAT_LOOK_EVERYWHERE,
				    &found);

	if (!err)
		err = find_kind(checker, &found, &member.kind);
	if (err)
		return err;
	member.machine = (struct pmucat_machine){
		.name = pcat_copy(&report->arena, word),
		.origin = pcat_origin_name(found.facts.origin),
		.location = found.location,
		.hardware = member.kind->hardware,
	};
	return member.machine.name ? pcat_append(&report->arena, &report->members, member)
				   : -ENOMEM;
}

/* Leaves out the host, which any command may have stored without the user asking. */
static int list_stored(struct pmucat *cat, struct pcat_arena *arena,
		       struct pcat_strings *names)
{
	PCAT_SCOPED_DB struct pcat_db *db = NULL;
	struct pmucat_machines stored = { 0 };
	int err = pcat_begin_read(cat, PCAT_OF_USER, &db);

	if (!err && db)
		err = pcat_list_stored_machines(db, &stored);

	pcat_for_each(machine, &stored.list) {
		const char *name = pcat_copy(arena, machine->name);

		if (!err && machine->location != PCAT_AT_HOST)
			err = name ? pcat_append(arena, names, name) : -ENOMEM;
	}
	pcat_arena_release(&stored.arena);
	if (err || names->count)
		return err;
	return pcat_fail(
		&cat->diag, -ENOENT,
		"there is no stored machine to check; name some ('host' is this one), or store them with `pmucat scan PATH...`");
}

static int check(struct pmucat *cat, const char *const *specs, const char *const *metrics,
		 const char *const *machines, const struct pmucat_fleet_options *given,
		 struct pmucat_report *report)
{
	PCAT_SCOPED_ARENA struct pcat_arena scratch = { 0 };
	PCAT_SCOPED_FINDER struct pcat_finder finder = { .cat = cat };
	struct checker checker = { .cat = cat,
				   .finder = &finder,
				   .specs = specs,
				   .metrics = metrics,
				   .report = report };
	struct pmucat_fleet_options options;
	struct pcat_strings words = { 0 };
	int err = pcat_copy_options(&cat->diag, &options, sizeof(options), given);

	for (; specs && *specs; specs++)
		report->spec_count++;
	for (; metrics && *metrics; metrics++)
		report->spec_count++;
	for (; !err && machines && *machines; machines++)
		err = pcat_append(&scratch, &words, *machines);
	if (!err && !words.count)
		err = list_stored(cat, &scratch, &words);
	for (size_t i = 0; !err && i < words.count; i++) {
		err = pcat_report_progress(&cat->diag, &options, "checking", i,
					   words.count);
		if (!err)
			err = check_machine(&checker, words.items[i]);
		if (i % MACHINES_PER_LOCK == 0)
			pcat_finder_close(&finder);
	}
	return err;
}

int pmucat_check_metrics(struct pmucat *cat, const char *const *specs,
			 const char *const *names, const char *const *machines,
			 const struct pmucat_fleet_options *options,
			 struct pmucat_report **report)
{
	struct pmucat_report *made = calloc(1, sizeof(*made));
	int err = made ? check(cat, specs, names, machines, options, made) : -ENOMEM;

	if (err)
		pmucat_report_free(made);
	else
		*report = made;
	return pcat_done(&cat->diag, err);
}

int pmucat_check(struct pmucat *cat, const char *const *specs,
		 const char *const *machines, const struct pmucat_fleet_options *options,
		 struct pmucat_report **report)
{
	return pmucat_check_metrics(cat, specs, NULL, machines, options, report);
}

void pmucat_report_free(struct pmucat_report *report)
{
	if (report)
		pcat_arena_release(&report->arena);
	free(report);
}

size_t pmucat_report_get_machine_count(const struct pmucat_report *report)
{
	return report->members.count;
}

size_t pmucat_report_get_kind_count(const struct pmucat_report *report)
{
	return report->kinds.count;
}

const struct pmucat_machine *pmucat_report_get_machine(const struct pmucat_report *report,
						       size_t position, size_t *kind)
{
	if (position >= report->members.count)
		return NULL;
	if (kind)
		*kind = report->members.items[position].kind->number;
	return &report->members.items[position].machine;
}

const char *pmucat_report_get_warning(const struct pmucat_report *report, size_t kind,
				      size_t position)
{
	if (kind >= report->kinds.count)
		return NULL;
	return pcat_strings_get(&report->kinds.items[kind]->warnings, position);
}

const struct pmucat_verdict *pmucat_report_get_verdict(const struct pmucat_report *report,
						       size_t kind, size_t spec)
{
	if (kind >= report->kinds.count || spec >= report->spec_count)
		return NULL;
	return &report->kinds.items[kind]->verdicts[spec];
}

const char *pmucat_verdict_get_error_code(const struct pmucat_verdict *verdict)
{
	return verdict->code;
}

const char *pmucat_verdict_get_error(const struct pmucat_verdict *verdict)
{
	return verdict->message;
}

const char *pmucat_verdict_get_warning(const struct pmucat_verdict *verdict,
				       size_t position)
{
	return pcat_strings_get(&verdict->warnings, position);
}
