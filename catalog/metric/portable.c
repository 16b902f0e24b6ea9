/*
 * Recipes use only the kernel's names and raw terms, so they need no table. A recipe with
 * raw terms would resolve on any CPU, and so must say which it is for.
 */
#include "catalog/metric/portable.h"

#include "base/text.h"
#include "sysfs/machine/cpu_models.h"

#define MOST_RECIPES 8

/* The CPU must match each member after the formula that is not zero. */
struct recipe {
	const char *formula;
	const char *cpu; /* its name in the table of CPUs */
	enum pcat_microarch microarch;
	enum pcat_uncore uncore;
};

/* clang-format off */
#define PER_SECOND " / duration_time"

/* Since Ice Lake and Tremont, the kernel has the four shares of the slots. */
#define INTEL_SHARE(name) { .formula = "topdown\\-" name " / (topdown\\-retiring" \
	" + topdown\\-bad\\-spec + topdown\\-fe\\-bound + topdown\\-be\\-bound)" }

/* With SMT, Skylake's slots and recovery cycles are a core's, counted by each thread. */
#define SKYLAKE_WIDTH "(4 if #smt_on < 1 else 2 if #core_wide else NaN)"
#define SKYLAKE_SLOTS "(" SKYLAKE_WIDTH " * topdown\\-total\\-slots)"
#define SKYLAKE_RECOVERY SKYLAKE_WIDTH " * topdown\\-recovery\\-bubbles"
#define SKYLAKE(text) { .formula = text " / " SKYLAKE_SLOTS, .microarch = PCAT_SKYLAKE }

#define ZEN_RETIRED "cpu@event\\=0xc1@"
#define ZEN_SHARE(slots) \
	{ .formula = slots " / (6 * cpu@event\\=0x76@)", .cpu = "Zen 4" }, \
	{ .formula = slots " / (8 * cpu@event\\=0x76@)", .cpu = "Zen 5" }
#define ZEN_CAS(mask) "64 * amd_umc@event\\=0xa\\,rdwrmask\\=" mask "@" PER_SECOND

/* Before r0p3, Neoverse N2 counts one stalled frontend slot too many in each cycle. */
#define ARM_SLOTS "(#slots * cpu_cycles)"
#define N2_LESS(event) "(" event " - (0 if strcmp_cpuid_str(0x410fd493) else cpu_cycles))"
#define ARM_SHARE(start, event, end) \
	{ .formula = start N2_LESS(event) " / " ARM_SLOTS end, .cpu = "Neoverse N2" }, \
	{ .formula = start event " / " ARM_SLOTS end }

#define IIO_BYTES(umask) "4 * uncore_iio@event\\=0x83\\,umask\\=" umask \
	"\\,ch_mask\\=0xff\\,fc_mask\\=7@" PER_SECOND
/* Older kernels count no root port unless they are told which. */
#define GRACE_PCIE(event) "nvidia_pcie_pmu@" event "\\,root_port\\=0x3ff@"

#define NEEDS_CORE "It needs a core PMU."
#define NEEDS_SLOTS "It needs a core PMU that counts pipeline slots: Intel's since Skylake," \
	" Zen 4 or 5, or an Arm core that tells its slots."
#define NEEDS_MEMORY "It needs the memory controller's PMU of Intel, Zen 4 or 5, Grace or Vera."
#define NEEDS_PCIE "It needs the PCIe PMU of Grace or Vera, or the I/O PMU of Sapphire or" \
	" Granite Rapids."
#define TOPDOWN .groups = "topdown", .level = 1, .long_description = NEEDS_SLOTS

static const struct portable_metric {
	struct pcat_metric_definition definition;
	struct recipe recipes[MOST_RECIPES];
} portable_metrics[] = {
	{ { .name = "cpu.ipc", .groups = "cpu", .long_description = NEEDS_CORE,
	    .description = "Instructions retired in each cycle (IPC)" },
	  { { .formula = "instructions / cycles" } } },
	{ { .name = "cpu.branch_miss_ratio", .groups = "cpu", .long_description = NEEDS_CORE,
	    .description = "Fraction of branches that were mispredicted" },
	  { { .formula = "branch\\-misses / branches" } } },
	{ { .name = "cpu.utilization", .groups = "cpu",
	    .description = "Mean number of CPUs that were busy",
	    .long_description = "It needs the kernel's software PMU." },
	  { { .formula = "(user_time + system_time if #counts_idle else cpu\\-clock / 1e9)"
			 PER_SECOND } } },
	{ { .name = "cpu.frequency", .groups = "cpu", .unit = "Hz",
	    .long_description = NEEDS_CORE,
	    .description = "Mean clock frequency; where CPUs are counted, idle time lowers it" },
	  { { .formula = "1e9 * cycles / cpu\\-clock" } } },

	{ { .name = "topdown.retiring", TOPDOWN,
	    .description = "Fraction of pipeline slots that did useful work",
	    .threshold = "topdown.retiring > 0.7" },
	  { INTEL_SHARE("retiring"),
	    SKYLAKE("topdown\\-slots\\-retired"),
	    ZEN_SHARE(ZEN_RETIRED),
	    ARM_SHARE("op_retired / op_spec * (1 - ", "stall_slot", ")") } },
	{ { .name = "topdown.bad_speculation", TOPDOWN,
	    .description = "Fraction of pipeline slots wasted on work that was thrown away",
	    .threshold = "topdown.bad_speculation > 0.15" },
	  { INTEL_SHARE("bad\\-spec"),
	    SKYLAKE("(topdown\\-slots\\-issued - topdown\\-slots\\-retired + " SKYLAKE_RECOVERY ")"),
	    ZEN_SHARE("(cpu@event\\=0xaa\\,umask\\=7@ - " ZEN_RETIRED ")"),
	    ARM_SHARE("(1 - op_retired / op_spec) * (1 - ", "stall_slot", ")") } },
	{ { .name = "topdown.frontend_bound", TOPDOWN,
	    .description = "Fraction of pipeline slots stalled for lack of instructions",
	    .threshold = "topdown.frontend_bound > 0.15" },
	  { INTEL_SHARE("fe\\-bound"),
	    SKYLAKE("topdown\\-fetch\\-bubbles"),
	    ZEN_SHARE("cpu@event\\=0x1a0\\,umask\\=1@"),
	    ARM_SHARE("", "stall_slot_frontend", "") } },
	{ { .name = "topdown.backend_bound", TOPDOWN,
	    .description = "Fraction of pipeline slots stalled on memory or execution units",
	    .threshold = "topdown.backend_bound > 0.2" },
	  { INTEL_SHARE("be\\-bound"),
	    SKYLAKE("1 - (topdown\\-fetch\\-bubbles + topdown\\-slots\\-issued + " SKYLAKE_RECOVERY ")"),
	    ZEN_SHARE("cpu@event\\=0x1a0\\,umask\\=0x1e@"),
	    { .formula = "stall_slot_backend / " ARM_SLOTS } } },

	{ { .name = "memory.read_bandwidth", .groups = "memory", .unit = "B/s",
	    .description = "Bytes read from DRAM in each second",
	    .long_description = NEEDS_MEMORY },
	  { { .formula = "64 * (uncore_imc@cas_count_read_sch0@"
			 " + uncore_imc@cas_count_read_sch1@)" PER_SECOND },
	    { .formula = "64 * uncore_imc@cas_count_read@" PER_SECOND },
	    { .formula = "64 * uncore_imc_free_running@data_read@" PER_SECOND },
	    { .formula = "64 * uncore_imc@data_reads@" PER_SECOND },
	    { .formula = ZEN_CAS("1"), .cpu = "Zen 4" },
	    { .formula = ZEN_CAS("1"), .cpu = "Zen 5" },
	    { .formula = "nvidia_ucf_pmu@mem_bytes_rd@" PER_SECOND },
	    { .formula = "32 * nvidia_scf_pmu@cmem_rd_data@" PER_SECOND } } },
	{ { .name = "memory.write_bandwidth", .groups = "memory", .unit = "B/s",
	    .description = "Bytes written to DRAM in each second",
	    .long_description = NEEDS_MEMORY },
	  { { .formula = "64 * (uncore_imc@cas_count_write_sch0@"
			 " + uncore_imc@cas_count_write_sch1@)" PER_SECOND },
	    { .formula = "64 * uncore_imc@cas_count_write@" PER_SECOND },
	    { .formula = "64 * uncore_imc_free_running@data_write@" PER_SECOND },
	    { .formula = "64 * uncore_imc@data_writes@" PER_SECOND },
	    { .formula = ZEN_CAS("2"), .cpu = "Zen 4" },
	    { .formula = ZEN_CAS("2"), .cpu = "Zen 5" },
	    { .formula = "nvidia_ucf_pmu@mem_bytes_wr@" PER_SECOND },
	    { .formula = "nvidia_scf_pmu@cmem_wr_total_bytes@" PER_SECOND } } },

	{ { .name = "pcie.read_bandwidth", .groups = "pcie", .unit = "B/s",
	    .description = "Bytes that PCIe devices read from memory in each second",
	    .long_description = NEEDS_PCIE },
	  { { .formula = "nvidia_pcie_pmu@rd_bytes@" PER_SECOND },
	    { .formula = "(" GRACE_PCIE("rd_bytes_loc") " + " GRACE_PCIE("rd_bytes_rem") ")" PER_SECOND },
	    { .formula = IIO_BYTES("4"), .uncore = PCAT_UNCORE_SAPPHIRE_RAPIDS },
	    { .formula = IIO_BYTES("4"), .uncore = PCAT_UNCORE_GRANITE_RAPIDS } } },
	{ { .name = "pcie.write_bandwidth", .groups = "pcie", .unit = "B/s",
	    .description = "Bytes that PCIe devices wrote to memory in each second",
	    .long_description = NEEDS_PCIE },
	  { { .formula = "nvidia_pcie_pmu@wr_bytes@" PER_SECOND },
	    { .formula = "(" GRACE_PCIE("wr_bytes_loc") " + " GRACE_PCIE("wr_bytes_rem") ")" PER_SECOND },
	    { .formula = IIO_BYTES("1"), .uncore = PCAT_UNCORE_SAPPHIRE_RAPIDS },
	    { .formula = IIO_BYTES("1"), .uncore = PCAT_UNCORE_GRANITE_RAPIDS } } },
	{ { .name = "pcie.read_latency", .groups = "pcie", .unit = "s",
	    .description = "Mean time that a PCIe device's read of memory took",
	    .long_description = "It needs the PCIe PMU of Vera." },
	  { { .formula = "nvidia_pcie_pmu@rd_cum_outs@ / nvidia_pcie_pmu@rd_req@"
			 " / (nvidia_pcie_pmu@cycles@ / aggr_nr(nvidia_pcie_pmu@cycles@)"
			 PER_SECOND ")" } } },

	/* The kernel counts energy in units of 2^-32 J on every CPU. */
	{ { .name = "power.package", .groups = "power", .unit = "W",
	    .description = "Power that the CPU packages drew",
	    .long_description = "It needs the power PMU of an x86 CPU." },
	  { { .formula = "power@energy\\-pkg@ / 4294967296" PER_SECOND } } },
};
/* clang-format on */

static bool is_for(const struct recipe *recipe, const struct pcat_cpu_model *model)
{
	return recipe->formula &&
	       (!recipe->cpu || pcat_equal(recipe->cpu, model->name)) &&
	       (!recipe->microarch || recipe->microarch == model->cores[0].microarch) &&
	       (!recipe->uncore || recipe->uncore == model->uncore);
}

int pcat_add_portable_metrics(struct pcat_arena *arena,
			      const struct pcat_machine *machine,
			      struct pcat_metric_entries *entries)
{
	const struct pcat_cpu_model *model = pcat_cpu_model_of(machine, NULL);

	for (size_t i = 0; i < PCAT_COUNT(portable_metrics); i++) {
		const struct portable_metric *metric = &portable_metrics[i];
		struct pcat_metric_entry entry = { .definition = metric->definition,
						   .source = PCAT_SOURCE_BUILTIN,
						   .cores = machine->cores };

		for (size_t at = 0; at < MOST_RECIPES; at++) {
			if (is_for(&metric->recipes[at], model) &&
			    pcat_append(arena, &entry.recipes,
					metric->recipes[at].formula))
				return -ENOMEM;
		}
		if (pcat_append(arena, entries, entry))
			return -ENOMEM;
	}
	return 0;
}
