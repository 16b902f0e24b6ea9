#include "catalog/hardware/libpfm_models.h"

#include <string.h>

#include "base/text.h"

/* User, kernel, interrupt and enable; AMD's guest and host; Arm's level filters. */
#define INTEL_CONTROL UINT64_C(0x530000)
#define CLIENT_UNCORE_CONTROL UINT64_C(0x500000)
#define AMD_CONTROL (INTEL_CONTROL | UINT64_C(3) << 40)
#define ARM_CONTROL UINT64_C(0xfc000000)

#define CASCADE_LAKE_STEPPING 5

/* Family 6. models lists two hex digits each. */
static const struct intel_row {
	const char *models;
	const char *core;
	const char *uncore;
	uint64_t uncore_control_bits;
	const char *core_pmu;
	unsigned int first_stepping;
	unsigned int steppings; /* how many from the first; 0 for any */
} intel_rows[] = {
	{ .models = "1A 1E 1F",
	  .core = "nhm",
	  .uncore = "nhm_unc",
	  .uncore_control_bits = CLIENT_UNCORE_CONTROL },
	{ .models = "2E", .core = "nhm_ex" },
	{ .models = "25",
	  .core = "wsm",
	  .uncore = "wsm_unc",
	  .uncore_control_bits = CLIENT_UNCORE_CONTROL },
	{ .models = "2C",
	  .core = "wsm_dp",
	  .uncore = "wsm_unc",
	  .uncore_control_bits = CLIENT_UNCORE_CONTROL },
	{ .models = "2F", .core = "wsm_dp" },
	{ .models = "2A",
	  .core = "snb",
	  .uncore = "snb_unc",
	  .uncore_control_bits = CLIENT_UNCORE_CONTROL },
	{ .models = "2D", .core = "snb_ep", .uncore = "snbep_unc" },
	{ .models = "3A",
	  .core = "ivb",
	  .uncore = "ivb_unc",
	  .uncore_control_bits = CLIENT_UNCORE_CONTROL },
	{ .models = "3E", .core = "ivb_ep", .uncore = "ivbep_unc" },
	{ .models = "3C 45 46", .core = "hsw" },
	{ .models = "3F", .core = "hsw_ep", .uncore = "hswep_unc" },
	{ .models = "3D 47", .core = "bdw" },
	{ .models = "4F 56", .core = "bdw_ep", .uncore = "bdx_unc" },
	{ .models = "4E 5E 8E 9E A5 A6", .core = "skl" },
	{ .models = "55",
	  .core = "skx",
	  .uncore = "skx_unc",
	  .steppings = CASCADE_LAKE_STEPPING },
	{ .models = "55",
	  .core = "clx",
	  .uncore = "skx_unc",
	  .first_stepping = CASCADE_LAKE_STEPPING,
	  .steppings = 16 },
	{ .models = "7D 7E 8C 8D 9D A7", .core = "icl" },
	/* libpfm4 takes 6C for a client, but it is Ice Lake-D, a server. */
	{ .models = "6A 6C", .core = "icx", .uncore = "icx_unc" },
	{ .models = "8F", .core = "spr", .uncore = "spr_unc" },
	{ .models = "CF", .core = "emr", .uncore = "spr_unc" },
	{ .models = "AD AE", .core = "gnr", .uncore = "gnr_unc" },
	{ .models = "97 9A B7 BA BF", .core = "adl_glc", .core_pmu = "cpu_core" },
	{ .models = "97 9A B7 BA BF", .core = "adl_grt", .core_pmu = "cpu_atom" },
	{ .models = "57", .core = "knl", .uncore = "knl_unc" },
	{ .models = "85", .core = "knm", .uncore = "knm_unc" },
	{ .models = "1C 26 27 35 36", .core = "atom" },
	{ .models = "37 4C 4D", .core = "slm" },
	{ .models = "5C 5F", .core = "glm" },
	{ .models = "86 96", .core = "tmt" },
};

static const struct amd_row {
	unsigned int family;
	unsigned int first_model;
	unsigned int last_model;
	const char *core;
	const char *uncore;
} amd_rows[] = {
	{ 0x12, 0x00, 0xff, "amd64_fam12h_llano", NULL },
	{ 0x14, 0x00, 0xff, "amd64_fam14h_bobcat", NULL },
	{ 0x15, 0x00, 0xff, "amd64_fam15h_interlagos", "amd64_fam15h_nb" },
	{ 0x16, 0x00, 0xff, "amd64_fam16h", NULL },
	{ 0x17, 0x00, 0x2f, "amd64_fam17h_zen1", NULL },
	{ 0x17, 0x30, 0xff, "amd64_fam17h_zen2", NULL },
	{ 0x19, 0x00, 0x0f, "amd64_fam19h_zen3", "amd64_fam19h_zen3_l3" },
	{ 0x19, 0x10, 0x1f, "amd64_fam19h_zen4", NULL },
	{ 0x19, 0x20, 0x5f, "amd64_fam19h_zen3", "amd64_fam19h_zen3_l3" },
	{ 0x19, 0x60, 0xff, "amd64_fam19h_zen4", NULL },
	/* The other models of this family are Zen 6. */
	{ 0x1a, 0x00, 0x2f, "amd64_fam1ah_zen5", "amd64_fam1ah_zen5_l3" },
	{ 0x1a, 0x40, 0x4f, "amd64_fam1ah_zen5", "amd64_fam1ah_zen5_l3" },
	{ 0x1a, 0x60, 0x7f, "amd64_fam1ah_zen5", "amd64_fam1ah_zen5_l3" },
};

/* Only an Arm build of libpfm4 has these. */
static const struct arm_row {
	unsigned int implementer;
	unsigned int part;
	const char *core;
} arm_rows[] = {
	{ 0x41, 0xd03, "arm_ac53" },	  { 0x41, 0xd05, "arm_ac55" },
	{ 0x41, 0xd07, "arm_ac57" },	  { 0x41, 0xd08, "arm_ac72" },
	{ 0x41, 0xd0b, "arm_ac76" },	  { 0x41, 0xd0c, "arm_n1" },
	{ 0x41, 0xd40, "arm_v1" },	  { 0x41, 0xd49, "arm_n2" },
	{ 0x41, 0xd4f, "arm_v2" },	  { 0x41, 0xd84, "arm_v3" },
	{ 0x41, 0xd8e, "arm_n3" },	  { 0x42, 0x516, "arm_thunderx2" },
	{ 0x43, 0x0af, "arm_thunderx2" }, { 0x46, 0x001, "arm_a64fx" },
	{ 0x48, 0xd01, "arm_kunpeng" },	  { 0x50, 0x000, "arm_xgene" },
};

/* Models that are one whole PMU, by the end of their name. */
static const struct pcat_file whole_models[] = {
	{ "_l3", "amd_l3" },
	{ "_nb", "amd_nb" },
	{ "_unc", "uncore" },
};

/* Boxes that the kernel calls otherwise. */
static const struct pcat_file renamed_boxes[] = {
	{ "cbo", "cbox" },
	{ "sbo", "sbox" },
	{ "ubo", "ubox" },
};

struct x86_id {
	uint64_t family;
	uint64_t model;
	uint64_t stepping; /* UINT64_MAX if unknown */
};

static bool parse_id(const char *cpu_id, const char *vendor, struct x86_id *id)
{
	const char *at = cpu_id ? pcat_after_prefix(cpu_id, vendor) : NULL;

	id->stepping = UINT64_MAX;
	if (!at || pcat_read_digits(&at, 10, &id->family) || *at++ != '-' ||
	    pcat_read_digits(&at, 16, &id->model))
		return false;
	return !*at || (*at == '-' && !pcat_parse_digits(at + 1, 16, &id->stepping));
}

static bool intel_row_matches(const struct intel_row *row, const struct x86_id *id,
			      const struct pcat_pmu *core)
{
	uint64_t model;

	if (row->steppings && id->stepping - row->first_stepping >= row->steppings)
		return false;
	if (row->core_pmu && core && strcmp(row->core_pmu, core->name))
		return false;
	for (const char *at = row->models; !pcat_read_digits(&at, 16, &model);
	     at += *at == ' ') {
		if (model == id->model)
			return id->family == 6;
	}
	return false;
}

struct pcat_cpu_models pcat_libpfm_models_of(const struct pcat_machine *machine,
					     const struct pcat_pmu *core)
{
	const char *cpu_id = machine->facts->cpu_id;
	uint32_t midr = pcat_machine_midr(machine, core);
	struct x86_id id;

	if (parse_id(cpu_id, "GenuineIntel-", &id)) {
		for (const struct intel_row *row = intel_rows;
		     row < intel_rows + PCAT_COUNT(intel_rows); row++) {
			if (intel_row_matches(row, &id, core))
				return (struct pcat_cpu_models){
					row->core, INTEL_CONTROL, row->uncore,
					row->uncore_control_bits
				};
		}
	}
	if (parse_id(cpu_id, "AuthenticAMD-", &id)) {
		for (const struct amd_row *row = amd_rows;
		     row < amd_rows + PCAT_COUNT(amd_rows); row++) {
			if (row->family == id.family && id.model >= row->first_model &&
			    id.model <= row->last_model)
				return (struct pcat_cpu_models){ row->core, AMD_CONTROL,
								 row->uncore,
								 AMD_CONTROL };
		}
	}
	for (const struct arm_row *row = arm_rows; row < arm_rows + PCAT_COUNT(arm_rows);
	     row++) {
		if (row->implementer == midr >> 24 && row->part == (midr >> 4 & 0xfff))
			return (struct pcat_cpu_models){ .core = row->core,
							 .core_control_bits =
								 ARM_CONTROL };
	}
	return (struct pcat_cpu_models){ 0 };
}

int pcat_libpfm_uncore_box(struct pcat_arena *arena, const struct pcat_cpu_models *models,
			   const char *model, const char **family, int64_t *index)
{
	const char *rest =
		models->uncore ? pcat_after_prefix(model, models->uncore) : NULL;
	const char *box;
	uint64_t number;
	size_t length;

	*family = NULL;
	*index = PCAT_UNKNOWN;
	for (size_t i = 0; rest && !*rest && i < PCAT_COUNT(whole_models); i++) {
		if (pcat_has_suffix(model, whole_models[i].name))
			*family = whole_models[i].text;
	}
	if (!rest || *rest++ != '_')
		return 0;
	length = strlen(rest);
	while (length && pcat_is_digit(rest[length - 1]))
		length--;
	if (!pcat_parse_digits(rest + length, 10, &number))
		*index = (int64_t)number;
	box = pcat_copy_bytes(arena, rest, length);
	for (size_t i = 0; box && i < PCAT_COUNT(renamed_boxes); i++) {
		if (!strcmp(box, renamed_boxes[i].name))
			box = renamed_boxes[i].text;
	}
	*family = box ? pcat_format(arena, "uncore_%s", box) : NULL;
	return *family ? 0 : -ENOMEM;
}

bool pcat_libpfm_has_cpu(const struct pcat_machine *machine)
{
	pcat_set_for_each(core, &machine->cores) {
		if (pcat_libpfm_models_of(machine, &machine->pmus.items[core]).core)
			return true;
	}
	return pcat_libpfm_models_of(machine, NULL).core;
}
