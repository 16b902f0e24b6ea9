#include "catalog/import/request.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "catalog/hardware/cpu_match.h"
#include "catalog/import/formats/units.h"
#include "catalog/machines/finder.h"
#include "sysfs/machine/cpu_id.h"

#define X86_ID "[a-z]+-[0-9]+-[1-9a-f]?[0-9a-f]"
#define X86_ID_WITH_STEPPING X86_ID "-[0-9a-f]"
#define RISCV_ID "0x[0-9a-f]+-0x[0-9a-f]+-0x[0-9a-f]+"
#define S390_ID "IBM(,[0-9a-z.]+)+"
#define NUMBER_ID "0x0*[0-9a-f]{6,8}"
#define LONGEST_ID 100
#define MIDR_MODEL_BITS 0xff0ffff0U

static int add_cpu(struct pcat_arena *arena, struct pcat_import_request *request,
		   const char *id, const char *pmu)
{
	struct pcat_import_cpu cpu = { id, pmu };

	if (!id)
		return -ENOMEM;
	pcat_for_each(known, &request->cpus) {
		if (!strcmp(known->id, id))
			return 0;
	}
	return pcat_append(arena, &request->cpus, cpu);
}

/* One spelling for one CPU, since the id becomes part of the import's name. */
static const char *usual_spelling(struct pcat_arena *arena, const char *id)
{
	const char *example;
	uint64_t number;

	if (!pcat_parse_number(id, &number))
		return pcat_format(arena, "0x%08" PRIx64, number);
	if (pcat_respell_cpu_id(arena, "x86_64", &id, &example) == -ENOMEM)
		return NULL;
	return pcat_copy(arena, id);
}

static int add_named_cpu(struct pmucat *cat, struct pcat_arena *arena, const char *id,
			 struct pcat_import_request *request)
{
	int valid = strlen(id) > LONGEST_ID
			    ? 0
			    : pcat_pattern_matches(X86_ID "|" X86_ID_WITH_STEPPING
							  "|" RISCV_ID "|" S390_ID
							  "|" NUMBER_ID,
						   id);

	if (valid < 0)
		return valid;
	if (!valid)
		return pcat_fail(
			&cat->diag, -EINVAL,
			"'%s' is no CPU id; give one as `pmucat machines` shows it, such as GenuineIntel-6-8F, whose model is in hex, or 0x410fd4f0",
			id);
	return add_cpu(arena, request, usual_spelling(arena, id), NULL);
}

/* A table holds for every stepping of a model, with few exceptions. */
static int add_model(struct pcat_arena *arena, const char *id,
		     struct pcat_import_request *request)
{
	int has_stepping = pcat_pattern_matches(X86_ID_WITH_STEPPING, id);
	size_t length = strlen(id);

	if (has_stepping < 0)
		return has_stepping;
	if (length > LONGEST_ID)
		return 0;
	if (has_stepping && !(pcat_cpu_model_of_id(id)->quirks & PCAT_STEPPING_MATTERS))
		length = strrchr(id, '-') - id;
	return add_cpu(arena, request, pcat_copy_bytes(arena, id, length), NULL);
}

static int add_midr(struct pcat_arena *arena, const struct pcat_machine *machine,
		    const struct pcat_pmu *core, struct pcat_import_request *request)
{
	uint32_t midr = pcat_machine_midr(machine, core);

	if (!midr)
		return 0;
	return add_cpu(arena, request,
		       pcat_format(arena, "0x%08" PRIx32, midr & MIDR_MODEL_BITS),
		       core ? core->name : NULL);
}

static int add_machine(struct pmucat *cat, struct pcat_arena *arena,
		       const struct pcat_machine *machine,
		       struct pcat_import_request *request)
{
	const char *id = machine->facts->cpu_id;
	bool is_hybrid = id && pcat_set_count(&machine->cores) > 1;
	bool has_chosen = false;
	int err = id ? add_model(arena, id, request) : 0;

	request->machine = machine;
	pcat_set_for_each(position, &machine->cores) {
		const struct pcat_pmu *core = &machine->pmus.items[position];

		has_chosen |= pcat_equal(core->name, request->core_pmu);
		if (!err && is_hybrid)
			err = pcat_append(arena, &request->hybrid, core->name);
		if (!err && !id &&
		    (!request->core_pmu || !strcmp(core->name, request->core_pmu)))
			err = add_midr(arena, machine, core, request);
	}
	if (!err && request->core_pmu && !has_chosen)
		return pcat_fail(
			&cat->diag, -EINVAL,
			"the machine has no core PMU '%s'; for another machine, give --cpu too",
			request->core_pmu);
	/* The MIDR now says it, also where the PMUs are numbered otherwise. */
	if (!id)
		request->core_pmu = NULL;
	return err || request->cpus.count ? err : add_midr(arena, machine, NULL, request);
}

/* The host is scanned but not stored, so that a failed import changes nothing. */
static int add_host(struct pmucat *cat, struct pcat_arena *arena,
		    struct pcat_import_request *request)
{
	struct pcat_machine *machine = pcat_new(arena, struct pcat_machine);
	struct pcat_facts *facts = pcat_new(arena, struct pcat_facts);
	const char *stamp;
	int err = machine && facts ? pcat_scan_host(cat, arena, facts, &stamp) : -ENOMEM;

	/* Most imports name their CPUs, and work where the host has no sysfs. */
	if (err)
		return err == -ENOMEM ? err : 0;
	err = pcat_machine_build(arena, facts, machine);
	return err ? err : add_machine(cat, arena, machine, request);
}

int pcat_import_request_build(struct pmucat *cat, struct pcat_arena *arena,
			      const struct pmucat_import_options *options,
			      struct pcat_import_request *request)
{
	*request =
		(struct pcat_import_request){ .core_pmu = options->core_pmu,
					      .origin = options->origin,
					      .commit = options->commit,
					      .date = options->date,
					      .progress = options->progress,
					      .progress_data = options->progress_data };
	if (options->cpu)
		return add_named_cpu(cat, arena, options->cpu, request);
	if (cat->view)
		return add_machine(cat, arena, &cat->view->machine, request);
	return add_host(cat, arena, request);
}
