#include "catalog/hardware/vendor_tables.h"

#include <fnmatch.h>
#include <string.h>

#include "base/text.h"
#include "sysfs/machine/cpu_models.h"

#define IMPLEMENTER_SHIFT 24
#define LONGEST_PATTERN 63

/* Arm, Broadcom, Cavium, Fujitsu, HiSilicon, NVIDIA, Applied Micro and Ampere. */
static const uint8_t arm_implementers[] = {
	0x41, 0x42, 0x43, 0x46, 0x48, 0x4e, 0x50, 0xc0
};
/* SiFive, T-Head, OpenHW, StarFive and Andes. */
static const char *const riscv_vendors[] = { "0x489-", "0x5b7-", "0x602-", "0x67e-",
					     "0x31e-" };

/* A member of Intel's tables, and the bits of config that are all zero without it. */
struct member {
	const char *name;
	uint64_t bits;
};

static const struct member ext_sel = { "ExtSel", 0x200000 };
/* The extension is lost where the UMask is zero. */
static const struct member umask_ext = { "UMaskExt", 0xffffffff0000ff00 };
static const struct member umask = { "UMask", 0xff00 };
static const struct member second_umask = { "UMask", 0x200 };
static const struct member port_mask = { "PortMask", 0xfff000000000 };
static const struct member counter_mask = { "CounterMask", 0xff000000 };
static const struct member counter_type = { "CounterType", 0xff };

#define QPI_EVENTS                                                              \
	"UNC_Q_CTO_COUNT UNC_Q_MATCH_MASK UNC_Q_MESSAGE.* UNC_Q_RxL_CREDITS_* " \
	"UNC_Q_RxL_CYCLES_NE_* UNC_Q_?xL_FLITS_G[12].* UNC_Q_RxL_INSERTS_* "    \
	"UNC_Q_RxL_OCCUPANCY_* UNC_Q_VNA_*"
#define LATER_QPI_EVENTS QPI_EVENTS " UNC_Q_RxL_STALLS_* UNC_Q_TxR_*"

/*
 * From comparing Intel's tables with those of Linux 6.1 and 7.3; tests/checks/lost_bits
 * does that. A row with neither a core nor an uncore is for any Intel CPU.
 */
/* clang-format off */
static const struct loss {
	enum pcat_microarch core;
	enum pcat_uncore uncore;
	const struct member *member;
	const char *events; /* globs, with blanks between them */
} losses[] = {
#define CORE(name) PCAT_##name, PCAT_UNCORE_UNKNOWN
#define UNCORE(name) PCAT_MICROARCH_UNKNOWN, PCAT_UNCORE_##name
	{ UNCORE(SANDY_BRIDGE_EP), &ext_sel,
	  QPI_EVENTS " UNC_P_CORE?_TRANSITION_CYCLES UNC_P_FREQ_MIN_* UNC_P_FREQ_TRANS_CYCLES "
	  "UNC_P_TOTAL_TRANSITION_CYCLES UNC_U_MSG_* UNC_U_PHOLD_* UNC_U_RACU_REQUESTS.*" },
	{ UNCORE(IVY_BRIDGE_EP), &ext_sel, LATER_QPI_EVENTS " UNC_P_DELAYED_* UNC_P_PKG_*" },
	{ UNCORE(HASWELL_EP), &ext_sel, LATER_QPI_EVENTS },
	{ UNCORE(BROADWELL_EP), &ext_sel, LATER_QPI_EVENTS },
	{ UNCORE(SKYLAKE_SP), &umask_ext, "UNC_UPI_TxL_HDR_MATCH.*" },
	{ UNCORE(ICE_LAKE_SP), &umask_ext,
	  "UNC_CHA_LLC_* UNC_CHA_PIPE_REJECT.* UNC_CHA_READ_NO_CREDITS.* UNC_CHA_TOR_* "
	  "UNC_CHA_WRITE_NO_CREDITS.* UNC_M2M_IMC_WRITES.* UNC_M2M_PREFCAM_DEALLOCS.* "
	  "UNC_M2M_PREFCAM_DROP_REASONS_*" },
	{ UNCORE(SAPPHIRE_RAPIDS), &umask_ext,
	  "UNC_CHA_LLC_* UNC_CHA_TOR_* UNC_IIO_NUM_TGT_MATCHED_REQ_OF_CPU "
	  "UNC_M2*M_CMS_CLOCKTICKS UNC_M2*M_IMC_WRITES.*" },
	{ UNCORE(SAPPHIRE_RAPIDS), &port_mask, "UNC_IIO_COMP_BUF_OCCUPANCY.CMPD.ALL_PARTS" },
	{ UNCORE(GRANITE_RAPIDS), &umask_ext, "UNC_B2CMI_IMC_WRITES.* UNC_CHA_REMOTE_SF.*" },
	{ UNCORE(UNKNOWN), &umask, "UNC_P_POWER_STATE_OCCUPANCY.*" },
	{ UNCORE(UNKNOWN), &counter_type, "UNC_*_FREERUN" },

	{ CORE(GOLDEN_COVE), &counter_mask, "ARITH.IDIV_ACTIVE" },
	{ CORE(GOLDEN_COVE_SERVER), &counter_mask, "ARITH.IDIV_ACTIVE" },
	{ CORE(LION_COVE_ARROW_LAKE), &umask_ext,
	  "BR_*_RETIRED.COND_TAKEN_FWD MEM_LOAD_RETIRED.L1_HIT_L1" },
	{ CORE(LION_COVE), &umask_ext,
	  "BR_INST_RETIRED.FAR_BRANCH BR_MISP_RETIRED.ALL_BRANCHES_[CT]* "
	  "MEM_*_RETIRED.MEMSIDE_CACHE MEM_LOAD_RETIRED.L1_HIT_L1" },
	{ CORE(COYOTE_COVE), &umask_ext,
	  "BR_INST_RETIRED.FAR_BRANCH BR_MISP_RETIRED.ALL_BRANCHES_TPEBS MEM_LOAD_RETIRED.L2_MISS" },
	{ CORE(DARKMONT), &umask_ext, "UOPS_RETIRED.X87" },
	{ CORE(ARCTIC_WOLF), &umask_ext, "UOPS_RETIRED.X87" },
	/* These may use only the second offcore register, which has its own umask. */
	{ CORE(KNIGHTS_LANDING), &second_umask,
	  "OFFCORE_RESPONSE.PARTIAL_STREAMING_STORES.ANY_RESPONSE OFFCORE_RESPONSE.PARTIAL_WRITES.* "
	  "OFFCORE_RESPONSE.STREAMING_STORES.ANY_RESPONSE" },
};
/* clang-format on */

bool pcat_could_have_table(const struct pcat_machine *machine,
			   const struct pcat_pmu *core)
{
	const struct pcat_cpu_model *model = pcat_cpu_model_of(machine, core);
	enum pcat_microarch microarch = model->cores[0].microarch;
	const char *id = machine->facts->cpu_id;

	switch (model->vendor) {
	case PCAT_VENDOR_INTEL:
	case PCAT_VENDOR_POWER:
	case PCAT_VENDOR_S390:
		return true;
	case PCAT_VENDOR_AMD:
		return microarch != PCAT_AMD_K10 && microarch != PCAT_BULLDOZER;
	case PCAT_VENDOR_ARM:
		return memchr(
			arm_implementers,
			(int)(pcat_machine_midr(machine, core) >> IMPLEMENTER_SHIFT),
			sizeof(arm_implementers));
	default:
		break;
	}
	for (size_t i = 0; id && i < PCAT_COUNT(riscv_vendors); i++) {
		if (pcat_after_prefix(id, riscv_vendors[i]))
			return true;
	}
	return false;
}

static bool matches_any(const char *patterns, const char *event)
{
	while (*patterns) {
		size_t length = strcspn(patterns, " ");
		char pattern[LONGEST_PATTERN + 1] = "";

		memcpy(pattern, patterns,
		       length < LONGEST_PATTERN ? length : LONGEST_PATTERN);
		if (!fnmatch(pattern, event, FNM_CASEFOLD))
			return true;
		patterns += length + (patterns[length] == ' ');
	}
	return false;
}

const char *pcat_find_lost_bits(const struct pcat_machine *machine,
				const struct pcat_pmu *pmu, const char *event,
				uint64_t config)
{
	const struct pcat_cpu_model *model = pcat_cpu_model_of(machine, pmu);
	bool is_core = pmu->kind == PCAT_PMU_CORE;
	enum pcat_microarch core = is_core ? pcat_core_model_of(machine, pmu)->microarch
					   : PCAT_MICROARCH_UNKNOWN;

	for (size_t i = 0; model->vendor == PCAT_VENDOR_INTEL && i < PCAT_COUNT(losses);
	     i++) {
		const struct loss *loss = &losses[i];

		if (loss->core == core &&
		    (!loss->uncore || loss->uncore == model->uncore) &&
		    !(config & loss->member->bits) && matches_any(loss->events, event))
			return loss->member->name;
	}
	return NULL;
}
