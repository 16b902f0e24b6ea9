#include "sysfs/machine/cpu_id.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "sysfs/constants.h"

#define MAX_ID_PARTS 6
#define LARGEST_X86_MODEL 0xff
#define LARGEST_X86_STEPPING 0xf
#define HZ_PER_GHZ 1000000000

/* Parts that the id lacks are NULL. */
struct id {
	const char *parts[MAX_ID_PARTS];
	size_t count;
	uint64_t tsc_frequency; /* for the name of an x86 CPU; 0 if unknown */
};

struct style {
	const char *arch;
	const char *prefix; /* of every name for it */
	const char *example;
	const char *separator;
	/* Returns the id as a scan spells it, "" if it is malformed, or NULL. */
	const char *(*respell)(struct pcat_arena *arena, const char *text,
			       const struct id *id);
	void (*describe_cpu)(struct pcat_buffer *cpuinfo, const struct id *id,
			     const struct pcat_cpu *cpu);
	void (*describe_machine)(struct pcat_identity_files *files, const struct id *id,
				 const struct pcat_facts *facts);
};

/* The family, the model and the stepping, which may be missing. */
static bool read_x86_numbers(const struct id *id, uint64_t numbers[3])
{
	if (id->count < 3 || id->count > 4)
		return false;
	for (size_t i = 1; i < id->count; i++) {
		if (pcat_parse_digits(id->parts[i], i == 1 ? 10 : 16, &numbers[i - 1]))
			return false;
	}
	return true;
}

static const char *respell_x86(struct pcat_arena *arena, const char *text,
			       const struct id *id)
{
	static const char *const vendors[] = { "GenuineIntel", "AuthenticAMD" };
	const char *vendor = id->parts[0];
	uint64_t numbers[3] = { 0 };

	(void)text;
	/* A larger number was copied from /proc/cpuinfo, which has them in decimal. */
	if (!read_x86_numbers(id, numbers) || numbers[1] > LARGEST_X86_MODEL ||
	    numbers[2] > LARGEST_X86_STEPPING)
		return "";
	for (size_t i = 0; i < PCAT_COUNT(vendors); i++) {
		if (pcat_equal_nocase(vendor, vendors[i]))
			vendor = vendors[i];
	}
	return pcat_format(arena,
			   id->count == 3 ? "%s-%" PRIu64 "-%" PRIX64
					  : "%s-%" PRIu64 "-%" PRIX64 "-%" PRIX64,
			   vendor, numbers[0], numbers[1], numbers[2]);
}

static void describe_x86_cpu(struct pcat_buffer *cpuinfo, const struct id *id,
			     const struct pcat_cpu *cpu)
{
	uint64_t numbers[3] = { 0 };

	if (!read_x86_numbers(id, numbers))
		return;
	pcat_buffer_printf(cpuinfo,
			   "vendor_id\t: %s\ncpu family\t: %" PRIu64
			   "\nmodel\t\t: %" PRIu64 "\nmodel name\t: unknown",
			   id->parts[0], numbers[0], numbers[1]);
	if (id->tsc_frequency)
		pcat_buffer_printf(cpuinfo, " @ %" PRIu64 ".%09" PRIu64 "GHz",
				   id->tsc_frequency / HZ_PER_GHZ,
				   id->tsc_frequency % HZ_PER_GHZ);
	pcat_buffer_add(cpuinfo, "\n");
	if (id->count > 3)
		pcat_buffer_printf(cpuinfo, "stepping\t: %" PRIu64 "\n", numbers[2]);
	if (cpu->place[PCAT_LEVEL_SOCKET] != PCAT_UNKNOWN)
		pcat_buffer_printf(cpuinfo, "physical id\t: %d\n",
				   cpu->place[PCAT_LEVEL_SOCKET]);
}

static void describe_arm_cpu(struct pcat_buffer *cpuinfo, const struct id *id,
			     const struct pcat_cpu *cpu)
{
	(void)id;
	if (cpu->midr)
		pcat_buffer_printf(
			cpuinfo,
			"CPU implementer\t: 0x%02x\nCPU architecture: 8\nCPU variant\t: 0x%x\n"
			"CPU part\t: 0x%03x\nCPU revision\t: %u\n",
			cpu->midr >> 24, cpu->midr >> 20 & 0xf, cpu->midr >> 4 & 0xfff,
			cpu->midr & 0xf);
}

static bool read_pvr(const struct id *id, uint64_t *pvr)
{
	return id->count == 1 && !pcat_parse_number(id->parts[0], pvr) &&
	       *pvr <= UINT32_MAX;
}

static const char *respell_power(struct pcat_arena *arena, const char *text,
				 const struct id *id)
{
	uint64_t pvr;

	(void)text;
	return read_pvr(id, &pvr) ? pcat_format(arena, "0x%08" PRIx64, pvr) : "";
}

static void describe_power_cpu(struct pcat_buffer *cpuinfo, const struct id *id,
			       const struct pcat_cpu *cpu)
{
	uint64_t pvr;

	(void)cpu;
	if (read_pvr(id, &pvr))
		pcat_buffer_printf(cpuinfo,
				   "cpu\t\t: unknown\nrevision\t: %" PRIu64 ".%" PRIu64
				   " (pvr %04" PRIx64 " %04" PRIx64 ")\n",
				   pvr >> 8 & 0xf, pvr & 0xff, pvr >> 16, pvr & 0xffff);
}

static const char *respell_riscv(struct pcat_arena *arena, const char *text,
				 const struct id *id)
{
	(void)arena;
	return id->count == 3 && pcat_after_prefix(text, "0x") ? text : "";
}

static void describe_riscv_cpu(struct pcat_buffer *cpuinfo, const struct id *id,
			       const struct pcat_cpu *cpu)
{
	pcat_buffer_printf(cpuinfo, "hart\t\t: %d\n", cpu->place[PCAT_LEVEL_CPU]);
	if (id->count == 3)
		pcat_buffer_printf(cpuinfo,
				   "mvendorid\t: %s\nmarchid\t\t: %s\nmimpid\t\t: %s\n",
				   id->parts[0], id->parts[1], id->parts[2]);
}

static const char *respell_s390(struct pcat_arena *arena, const char *text,
				const struct id *id)
{
	(void)arena;
	return id->count >= 3 && !strpbrk(text, " \t=") ? text : "";
}

/* The id ends in the counter facility's version and authorization, if there is one. */
static void describe_s390(struct pcat_identity_files *files, const struct id *id,
			  const struct pcat_facts *facts)
{
	size_t model_end = id->count > 4 ? id->count - 2 : id->count;

	pcat_buffer_printf(&files->cpuinfo,
			   "vendor_id       : IBM/S390\n# processors    : %zu\n",
			   facts->cpus.count);
	if (id->count < 3)
		return;
	pcat_buffer_printf(
		&files->sysinfo,
		"Manufacturer:         %s\nType:                 %s\nModel:               ",
		id->parts[0], id->parts[1]);
	for (size_t i = 2; i < model_end; i++)
		pcat_buffer_printf(&files->sysinfo, " %s", id->parts[i]);
	pcat_buffer_add(&files->sysinfo, "\n");
	if (model_end < id->count)
		pcat_buffer_printf(
			&files->service_levels,
			"CPU-MF: Counter facility: version=%s authorization=%s\n",
			id->parts[model_end], id->parts[model_end + 1]);
}

#define X86_STYLE "GenuineIntel-6-8F-8", "-", respell_x86, describe_x86_cpu, NULL

static const struct style styles[] = {
	{ "riscv64", "riscv", "0x489-0x8000000000000008-0x6220425", "-", respell_riscv,
	  describe_riscv_cpu, NULL },
	{ "x86_64", "x86", X86_STYLE },
	{ "i686", "i686", X86_STYLE },
	{ "i586", "i586", X86_STYLE },
	{ "i386", "i386", X86_STYLE },
	{ "s390x", "s390", "IBM,3931,704,A01,3.7,002f", ",", respell_s390, NULL,
	  describe_s390 },
	{ "ppc64le", "ppc", "0x00800200", "", respell_power, describe_power_cpu, NULL },
	{ "aarch64", "aarch64", NULL, "", NULL, describe_arm_cpu, NULL },
};

static const struct style *find_style(const char *arch)
{
	for (size_t i = 0; arch && i < PCAT_COUNT(styles); i++) {
		if (pcat_after_prefix(arch, styles[i].prefix))
			return &styles[i];
	}
	return NULL;
}

static int split_id(struct pcat_arena *arena, const struct style *style, const char *text,
		    struct id *id)
{
	char *rest = text ? pcat_copy(arena, text) : NULL;

	*id = (struct id){ 0 };
	if (text && !rest)
		return -ENOMEM;
	while (rest) {
		bool is_last = id->count == MAX_ID_PARTS - 1;

		id->parts[id->count++] = strsep(&rest, is_last ? "" : style->separator);
	}
	return 0;
}

int pcat_respell_cpu_id(struct pcat_arena *arena, const char *arch, const char **cpu_id,
			const char **example)
{
	const struct style *style = find_style(arch);
	const char *respelled;
	struct id id;

	*example = style ? style->example : NULL;
	if (!*example)
		return -EINVAL;
	if (split_id(arena, style, *cpu_id, &id))
		return -ENOMEM;
	respelled = style->respell(arena, *cpu_id, &id);
	if (!respelled || !*respelled)
		return respelled ? -EINVAL : -ENOMEM;
	*cpu_id = respelled;
	return 0;
}

int pcat_arch_of_cpu_id(const char *cpu_id, const char **arch)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	const char *example;
	uint64_t number;

	*arch = NULL;
	/* A bare number could be a PVR or a MIDR. */
	if (!pcat_parse_number(cpu_id, &number))
		return 0;
	for (size_t i = 0; i < PCAT_COUNT(styles); i++) {
		int err = pcat_respell_cpu_id(&arena, styles[i].arch, &cpu_id, &example);

		if (!err)
			*arch = styles[i].arch;
		if (err != -EINVAL)
			return err;
	}
	return 0;
}

void pcat_identity_files_release(struct pcat_identity_files *files)
{
	pcat_buffer_release(&files->cpuinfo);
	pcat_buffer_release(&files->sysinfo);
	pcat_buffer_release(&files->service_levels);
}

static void describe_cpu(struct pcat_buffer *cpuinfo, const struct style *style,
			 const struct id *id, const struct pcat_cpu *cpu)
{
	pcat_buffer_printf(cpuinfo, "processor\t: %d\n", cpu->place[PCAT_LEVEL_CPU]);
	if (style && style->describe_cpu)
		style->describe_cpu(cpuinfo, id, cpu);
	pcat_buffer_add(cpuinfo, "\n");
}

int pcat_make_identity_files(const struct pcat_facts *facts,
			     struct pcat_identity_files *files)
{
	static const struct pcat_cpu some_cpu = { .place[PCAT_LEVEL_SOCKET] =
							  PCAT_UNKNOWN };
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	const struct style *style = find_style(facts->arch);
	struct id id = { 0 };

	if (style && split_id(&arena, style, facts->cpu_id, &id))
		return -ENOMEM;
	id.tsc_frequency = pcat_facts_constant(facts, PCAT_TSC_FREQUENCY);
	if (style && style->describe_machine)
		style->describe_machine(files, &id, facts);
	pcat_for_each(cpu, &facts->cpus)
		describe_cpu(&files->cpuinfo, style, &id, cpu);
	if (!facts->cpus.count && facts->cpu_id)
		describe_cpu(&files->cpuinfo, style, &id, &some_cpu);
	return files->cpuinfo.failed || files->sysinfo.failed ||
			       files->service_levels.failed
		       ? -ENOMEM
		       : 0;
}
