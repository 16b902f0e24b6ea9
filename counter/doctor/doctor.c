#include "counter/doctor/doctor.h"

#include <inttypes.h>
#include <stdlib.h>

#include "catalog/hardware/vendor_tables.h"
#include "catalog/sources/tracepoints.h"
#include "counter/opener.h"
#include "counter/perf/descriptors.h"

/* The descriptor limit is judged by whether this many events fit on every CPU. */
#define USUAL_EVENT_COUNT 12

enum verdict {
	OK,
	LIMITED,
	FAILED,
};

struct pmucat_finding {
	const char *check;
	enum verdict verdict;
	struct pcat_advice advice;
};

struct pmucat_findings {
	struct pcat_arena arena;
	PCAT_VECTOR(struct pmucat_finding) list;
};

struct examination {
	const struct pcat_system *system; /* NULL unless the machine is the host */
	struct pmucat *cat;
	const struct pcat_machine *machine;
	struct pmucat_findings *findings;
	struct pcat_arena *arena;
	const char *check;
	bool can_count;
};

/* The strings are constant or in the arena, or NULL if memory ran out. */
static int find(struct examination *exam, enum verdict verdict, const char *cause,
		const char *remedy)
{
	struct pmucat_finding finding = { exam->check, verdict, { cause, remedy } };

	return cause && remedy ? pcat_append(exam->arena, &exam->findings->list, finding)
			       : -ENOMEM;
}

static int find_denial(struct examination *exam, const struct pcat_access *access,
		       enum pcat_reach reach)
{
	struct pcat_advice advice = pcat_explain_denial(exam->arena, access, reach);

	return find(exam, reach == PCAT_REACH_USER_MODE ? FAILED : LIMITED, advice.cause,
		    advice.remedy);
}

/* Only an open proves a right: security modules and sandboxes show nowhere else. */
static int try_reach(const struct examination *exam, enum pcat_reach reach)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
		.read_format = PCAT_READ_FORMAT,
		.disabled = 1,
		.exclude_kernel = reach == PCAT_REACH_USER_MODE,
	};
	int first_cpu = pcat_set_next(&exam->machine->online, -1);
	int fd = reach == PCAT_REACH_CPUS
			 ? pcat_system_open_event(exam->system, &attr, -1,
						  first_cpu < 0 ? 0 : first_cpu, -1, 0)
			 : pcat_system_open_event(exam->system, &attr, 0, -1, -1, 0);

	return fd < 0 ? fd : pcat_system_close(exam->system, &fd);
}

static int check_access(struct examination *exam)
{
	struct pcat_access access;
	int err = pcat_read_access(exam->system, &access);
	bool is_limited = false;

	for (int reach = PCAT_REACH_USER_MODE; !err && reach <= PCAT_REACH_CPUS;
	     reach++) {
		int refusal = try_reach(exam, reach);

		if (refusal && !pcat_is_denial(refusal)) {
			const char *text = pcat_errno_text(exam->arena, refusal);

			return find(
				exam, exam->can_count ? LIMITED : FAILED,
				text ? pcat_format(exam->arena,
						   "not even a software event opens: %s",
						   text)
				     : NULL,
				"");
		}
		if (refusal)
			err = find_denial(exam, &access, reach);
		if (refusal && !exam->can_count)
			return err;
		exam->can_count = true;
		is_limited |= refusal != 0;
	}
	if (err || is_limited)
		return err;
	return find(exam, OK,
		    "this user may count processes and whole CPUs, in every mode", "");
}

static int check_pmu(struct examination *exam)
{
	const struct pcat_set *cores = &exam->machine->cores;
	struct pcat_advice advice = { "the machine has no hardware PMU", "" };
	const char *names;
	int err;

	if (pcat_set_is_empty(cores)) {
		if (exam->system)
			advice = pcat_explain_no_pmu(exam->system);
		return find(exam, LIMITED, advice.cause, advice.remedy);
	}
	names = pcat_describe_pmus(exam->arena, exam->machine, cores);
	if (!names)
		return -ENOMEM;
	if (!exam->can_count)
		return find(exam, OK, pcat_format(exam->arena, "core PMU: %s", names),
			    "");
	err = pcat_probe(exam->system, exam->cat, "cycles");
	if (err == -ENOMEM)
		return err;
	if (err)
		return find(exam, LIMITED,
			    pcat_copy(exam->arena, pcat_diag_message(&exam->cat->diag)),
			    "");
	return find(exam, OK, pcat_format(exam->arena, "cycles open on %s", names), "");
}

static int check_tracefs(struct examination *exam)
{
	struct pcat_tracepoints tracepoints;
	int err = pcat_view_tracepoints(exam->cat->view, exam->arena, "sched",
					&tracepoints);

	if (err)
		return err;
	if (tracepoints.state == PCAT_TRACEFS_READ)
		return find(exam, OK, "tracefs is readable, so tracepoints have names",
			    "");
	if (!exam->system)
		return find(exam, LIMITED,
			    pcat_tracepoints_hint(exam->cat->view, &tracepoints), "");
	if (tracepoints.state == PCAT_TRACEFS_UNREADABLE)
		return find(
			exam, LIMITED,
			"tracefs is unreadable, so tracepoints are unknown",
			"run as root, or have root run 'mount -o remount,mode=750,gid=GROUP /sys/kernel/tracing'");
	return find(exam, LIMITED, "tracefs is not mounted, so tracepoints are unknown",
		    "have root run 'mount -t tracefs nodev /sys/kernel/tracing'");
}

static int check_descriptors(struct examination *exam)
{
	size_t cpus = pcat_set_count(&exam->machine->online);
	struct pcat_descriptors descriptors;
	struct pcat_advice advice = { 0 };
	int err = pcat_read_descriptors(exam->system, &descriptors);

	if (!err)
		err = pcat_descriptors_allow(exam->arena, &descriptors,
					     (uint64_t)cpus * USUAL_EVENT_COUNT, &advice);
	if (err == -ENOMEM)
		return err;
	if (err)
		return find(exam, LIMITED,
			    pcat_format(exam->arena, "for %d events on each CPU, %s",
					USUAL_EVENT_COUNT, advice.cause),
			    advice.remedy);
	return find(exam, OK,
		    pcat_format(exam->arena,
				"the limit is %" PRIu64
				"; each event takes one for each CPU or thread",
				descriptors.soft_limit),
		    "");
}

static int check_watchdog(struct examination *exam)
{
	int watchdog = exam->machine->facts->nmi_watchdog;

	if (watchdog == PCAT_UNKNOWN)
		return find(exam, OK, "the kernel shows no NMI watchdog", "");
	if (!watchdog)
		return find(exam, OK, "the NMI watchdog is off", "");
	if (pcat_set_is_empty(&exam->machine->cores))
		return find(exam, OK,
			    "the NMI watchdog is on, but has no counter to hold", "");
	return find(
		exam, LIMITED,
		"the NMI watchdog holds a counter on every CPU, so fewer events fit in a group",
		"run 'sysctl kernel.nmi_watchdog=0' as root while you count");
}

/* Adds the names of the vendor tables that have events for the PMU, or any for -1. */
static int list_tables(struct examination *exam, int pmu, struct pcat_strings *names)
{
	pcat_for_each(binding, &exam->cat->view->bindings) {
		if ((pmu < 0 || pcat_set_has(&binding->pmus, pmu)) &&
		    pcat_strings_add(exam->arena, names, "%s (%s)", binding->table.name,
				     pcat_source_name(binding->table.source)))
			return -ENOMEM;
	}
	return 0;
}

static int check_tables_of(struct examination *exam, const struct pcat_pmu *pmu)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer list = { 0 };
	uint32_t midr = pcat_machine_midr(exam->machine, pmu);
	const char *id = midr ? pcat_format(exam->arena, "0x%08" PRIx32, midr)
			      : pcat_machine_describe_cpu(exam->arena, exam->machine);
	const char *subject =
		id ? pcat_format(exam->arena, "CPU %s%s%s", *id ? id : "(unidentified)",
				 pmu ? " on PMU " : "", pmu ? pmu->name : "")
		   : NULL;
	struct pcat_strings names = { 0 };

	if (!subject || list_tables(exam, pmu ? pmu->position : -1, &names))
		return -ENOMEM;
	if (!names.count && !(pmu && pcat_could_have_table(exam->machine, pmu)))
		return find(exam, OK,
			    pcat_format(exam->arena,
					"no imported table is for %s, and %s", subject,
					pmu ? "none is known to exist"
					    : "without a core PMU none is needed"),
			    "");
	if (!names.count)
		return find(
			exam, LIMITED,
			pcat_format(
				exam->arena,
				"no imported table is for %s; sysfs and generic events work without one",
				subject),
			"run 'pmucat update', or without a network 'pmucat update --offline'");
	pcat_for_each(name, &names) {
		pcat_buffer_separate(&list, ", ");
		pcat_buffer_add(&list, *name);
	}
	if (!pcat_buffer_text(&list))
		return -ENOMEM;
	return find(exam, OK, pcat_format(exam->arena, "%s has %s", subject, list.bytes),
		    "");
}

static int check_tables(struct examination *exam)
{
	if (pcat_set_is_empty(&exam->machine->cores))
		return check_tables_of(exam, NULL);
	pcat_set_for_each(position, &exam->machine->cores) {
		int err = check_tables_of(exam, &exam->machine->pmus.items[position]);

		if (err)
			return err;
	}
	return 0;
}

static const struct {
	const char *name;
	int (*run)(struct examination *exam);
	bool needs_kernel;
} checks[] = {
	{ "access", check_access, true },      { "pmu", check_pmu, false },
	{ "tracefs", check_tracefs, false },   { "descriptors", check_descriptors, true },
	{ "watchdog", check_watchdog, false }, { "tables", check_tables, false },
};

int pcat_diagnose(const struct pcat_system *system, struct pmucat *cat,
		  struct pmucat_findings **findings)
{
	struct examination exam = {
		.system = system,
		.cat = cat,
		.machine = &cat->view->machine,
		.findings = calloc(1, sizeof(*exam.findings)),
	};
	int err = 0;

	if (!exam.findings)
		return -ENOMEM;
	exam.arena = &exam.findings->arena;
	for (size_t i = 0; !err && i < PCAT_COUNT(checks); i++) {
		exam.check = checks[i].name;
		if (system || !checks[i].needs_kernel)
			err = checks[i].run(&exam);
	}
	if (err)
		pmucat_findings_free(exam.findings);
	else
		*findings = exam.findings;
	return err;
}

int pmucat_diagnose(struct pmucat *cat, struct pmucat_findings **findings)
{
	int err = pcat_need_view(cat);

	if (!err)
		err = pcat_diagnose(pcat_view_is_host(cat->view) ? pcat_real_system()
								 : NULL,
				    cat, findings);
	return pcat_done(&cat->diag, err);
}

void pmucat_findings_free(struct pmucat_findings *findings)
{
	if (!findings)
		return;
	pcat_arena_release(&findings->arena);
	free(findings);
}

size_t pmucat_findings_get_count(const struct pmucat_findings *findings)
{
	return findings->list.count;
}

const struct pmucat_finding *pmucat_findings_get(const struct pmucat_findings *findings,
						 size_t position)
{
	return position < findings->list.count ? &findings->list.items[position] : NULL;
}

const char *pmucat_finding_get_check(const struct pmucat_finding *finding)
{
	return finding->check;
}

const char *pmucat_finding_get_status(const struct pmucat_finding *finding)
{
	static const char *const names[] = {
		[OK] = "ok",
		[LIMITED] = "limited",
		[FAILED] = "failed",
	};

	return names[finding->verdict];
}

const char *pmucat_finding_get_message(const struct pmucat_finding *finding)
{
	return finding->advice.cause;
}

const char *pmucat_finding_get_remedy(const struct pmucat_finding *finding)
{
	return finding->advice.remedy;
}
