/* A machine's facts, understood. It borrows the facts, and does not change once built. */
#pragma once

#include "sysfs/machine/layout.h"
#include "sysfs/machine/maskless.h"

enum pcat_pmu_kind {
	PCAT_PMU_CORE,
	PCAT_PMU_UNCORE,
	PCAT_PMU_SOFTWARE, /* the kernel's own: software, tracepoint and breakpoint */
	PCAT_PMU_OTHER,
	PCAT_PMU_GPU,
	PCAT_PMU_TOOL, /* see pcat_machine_tool_pmu() */
};

#define PCAT_TOOL_PMU "tool"

struct pcat_cpu_model;
struct pcat_mali_product;

struct pcat_family {
	const char *name;
	struct pcat_set pmus;
	size_t size;
};

struct pcat_pmu {
	const struct pcat_pmu_facts *facts;
	const struct pcat_layout *layout;
	const struct pcat_family *family;
	const char *name;
	int position; /* in pcat_machine.pmus */
	enum pcat_pmu_kind kind;
	int64_t type;	   /* or PCAT_UNKNOWN */
	const char *alias; /* NULL if absent or damaged, as is the identifier */
	const char *identifier;
	int stated_counters; /* general ones, if a machine file tells; else 0 */
	const char *problem; /* why nothing can be opened on it, or NULL */
	const struct pcat_mali_product *product; /* of a GPU that has no problem */

	/* From the name; each may be PCAT_UNKNOWN or NULL. */
	int64_t index;
	int64_t named_socket;
	int64_t root_complex;
	const char *group_names[2]; /* select a part of the family */

	enum pcat_maskless maskless;
	struct pcat_set mask;	    /* where to open it, offline CPUs included */
	struct pcat_set cpus;	    /* the online ones of those */
	struct pcat_set associated; /* its domain, if sysfs says so */
	enum pcat_level domain;	    /* what one descriptor counts */
};

struct pcat_machine {
	const struct pcat_facts *facts;
	const struct pcat_cpu_model *model_of_cpu_id; /* use pcat_cpu_model_of() */
	PCAT_VECTOR(struct pcat_pmu)
	pmus; /* in the order of the facts, as the layouts are */
	PCAT_VECTOR(struct pcat_layout) layouts; /* then one for each GPU */
	PCAT_VECTOR(struct pcat_family *) families;
	struct pcat_set cores;	      /* the core PMUs */
	struct pcat_set online;	      /* empty if the machine does not tell */
	struct pcat_strings warnings; /* about damaged files */
};

int pcat_machine_build(struct pcat_arena *arena, const struct pcat_facts *facts,
		       struct pcat_machine *machine);

const char *pcat_pmu_kind_name(enum pcat_pmu_kind kind);
const struct pcat_pmu *pcat_machine_find_pmu(const struct pcat_machine *machine,
					     const char *name);
/*
 * The PMU of events such as duration_time, which no kernel has. It lies just past the end
 * of pmus, so its position finds it but no list shows it.
 */
const struct pcat_pmu *pcat_machine_tool_pmu(const struct pcat_machine *machine);
/* What lists call it: a core PMU's name, or any other's family. */
const char *pcat_pmu_label(const struct pcat_pmu *pmu);
/* The MIDR of the PMU's first online CPU, or of the machine's for NULL; 0 if unknown. */
uint32_t pcat_machine_midr(const struct pcat_machine *machine,
			   const struct pcat_pmu *pmu);
/* Whether it is an Arm core PMU whose CPUs do not all have the same MIDR. */
bool pcat_pmu_has_mixed_cores(const struct pcat_machine *machine,
			      const struct pcat_pmu *pmu);
/* The CPU id, or the distinct MIDRs; "" if unknown, and NULL without memory. */
const char *pcat_machine_describe_cpu(struct pcat_arena *arena,
				      const struct pcat_machine *machine);
