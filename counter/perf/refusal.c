/* From the errno of a failed open to its cause and remedy. */
#include <inttypes.h>

#include "counter/opener.h"
#include "counter/perf/attr.h"
#include "counter/perf/descriptors.h"

/* Each takes the PMU's name. */
static const struct {
	int err;
	const char *format;
} plain_causes[] = {
	{ -ENOENT,
	  "PMU %s does not have this event; 'pmucat list --probe' shows which open" },
	{ -EOPNOTSUPP, "PMU %s cannot count this event, or not with these modifiers" },
	{ -EBUSY,
	  "another program has exclusive use of PMU %s; try again when it has ended" },
	{ -ENOSPC,
	  "PMU %s has no free counter or breakpoint register; count fewer events" },
	{ -E2BIG, "this kernel is too old for a field that the event sets on PMU %s" },
};

static enum pcat_reach reach_of(const struct pcat_counter *counter,
				struct pcat_target target)
{
	const struct perf_event_attr *attr = &counter->attr.attr;

	if (target.pid < 0 || target.is_cgroup)
		return PCAT_REACH_CPUS;
	if (pcat_counts_sibling_thread(counter->pmu, attr))
		return PCAT_REACH_SIBLING_THREAD;
	return attr->exclude_kernel ? PCAT_REACH_USER_MODE : PCAT_REACH_KERNEL_MODE;
}

static const char *explain_denial(struct pcat_opener *opener,
				  const struct pcat_counter *counter,
				  struct pcat_target target)
{
	enum pcat_reach reach = reach_of(counter, target);
	struct pcat_access access;

	if (pcat_read_access(opener->system, &access))
		return NULL;
	if (target.pid > 0 && !target.is_cgroup && !pcat_access_forbids(&access, reach))
		return pcat_format(
			&opener->scratch,
			"this user may not observe thread %d; run as its owner, or give the program CAP_PERFMON",
			(int)target.pid);
	return pcat_advice_text(&opener->scratch,
				pcat_explain_denial(&opener->scratch, &access, reach));
}

static const char *explain_shortage(struct pcat_opener *opener, int err)
{
	return pcat_format(
		&opener->scratch,
		"%" PRIu64
		" descriptors are needed, and %s, or count fewer events or CPUs",
		opener->descriptors_needed,
		err == -EMFILE ? "this process ran out; raise 'ulimit -n'"
			       : "the system ran out; raise fs.file-max");
}

static const char *explain_invalid(struct pcat_opener *opener,
				   const struct pcat_counter *counter,
				   struct pcat_target target)
{
	const struct perf_event_attr *attr = &counter->attr.attr;
	enum pcat_pmu_kind kind = counter->pmu->kind;
	const char *hint = "check its terms with 'pmucat explain'";

	if (kind == PCAT_PMU_UNCORE || kind == PCAT_PMU_OTHER) {
		if (pcat_exclusions_of(attr))
			hint = "many such PMUs take no modifiers, so try without";
		else if (target.pid >= 0)
			hint = "it may count only for whole CPUs, so try -a";
	}
	return pcat_format(&opener->scratch, "PMU %s refuses this event as invalid; %s",
			   counter->pmu->name, hint);
}

const char *pcat_explain_refusal(struct pcat_opener *opener,
				 const struct pcat_counter *counter,
				 struct pcat_target target, int err)
{
	struct pcat_arena *arena = &opener->scratch;
	const char *text;

	if (pcat_is_denial(err))
		return explain_denial(opener, counter, target);
	/* The event has opened on this CPU already, so the cgroup is at fault. */
	if (target.is_cgroup && (err == -EBADF || err == -ENOENT || err == -EINVAL))
		return pcat_format(
			arena,
			"the kernel cannot count cgroup '%s'; it has been removed, or the kernel lacks CONFIG_CGROUP_PERF",
			opener->options.cgroup);
	if (err == -EMFILE || err == -ENFILE)
		return explain_shortage(opener, err);
	if (err == -EINVAL)
		return explain_invalid(opener, counter, target);
	if (err == -ENODEV && target.cpu >= 0)
		return pcat_format(
			arena,
			"CPU %d has gone offline, or PMU %s does not count there; try again",
			target.cpu, counter->pmu->name);
	for (size_t i = 0; i < PCAT_COUNT(plain_causes); i++)
		if (plain_causes[i].err == err)
			return pcat_format(arena, plain_causes[i].format,
					   counter->pmu->name);
	text = pcat_errno_text(arena, err);
	return text ? pcat_format(arena, "PMU %s refuses this event: %s",
				  counter->pmu->name, text)
		    : NULL;
}

int pcat_fail_open(struct pcat_opener *opener, const struct pcat_counter *counter,
		   struct pcat_target target, int err)
{
	const char *explanation = pcat_explain_refusal(opener, counter, target, err);

	if (!explanation)
		return -ENOMEM;
	return pcat_fail(opener->diag, err, "cannot count %s: %s", counter->name,
			 explanation);
}
