/*
 * tests/checks/compare_libpfm.c finds these rows, by comparing libpfm4 with Intel's
 * tables. Names that libpfm4 declares equivalent, or uses by default, have rows too.
 * The rows cover libpfm4 4.13.0 and 4.13.0+git99, so either one has some of them right.
 */
#include "catalog/sources/libpfm/corrections.h"

#include <string.h>

#include "base/text.h"
#include "sysfs/machine/cpu_models.h"

struct correction {
	const char *name;
	const char *terms;
};

static const struct correction adl_glc[] = {
	{ "CPU_CLK_UNHALTED.C01", "event=0xec,umask=0x10" },
	{ "CPU_CLK_UNHALTED.C02", "event=0xec,umask=0x20" },
	{ "CPU_CLK_UNHALTED.C0_WAIT", "event=0xec,umask=0x70" },
	{ "CPU_CLK_UNHALTED.DISTRIBUTED", "event=0xec,umask=0x2" },
	{ "CPU_CLK_UNHALTED.PAUSE", "event=0xec,umask=0x40" },
	{ "CPU_CLK_UNHALTED.PAUSE_INST", "event=0xec,umask=0x40,cmask=0x1,edge=0x1" },
	{ "CPU_CLK_UNHALTED.REF_TSC", "event=0x0,umask=0x3" },
	{ "CPU_CLK_UNHALTED.THREAD", "event=0x3c" },
	{ "INST_RETIRED.ANY", "event=0xc0" },
	{ "INST_RETIRED.PREC_DIST", "event=0x0,umask=0x1" },
	{ "INT_MISC.UNKNOWN_BRANCH_CYCLES", "event=0xad,umask=0x40,frontend=0x7" },
	{ "MEM_TRANS_RETIRED.LOAD_LATENCY_GT_512", "event=0xcd,umask=0x1,ldlat=0x200" },
	{ "MEM_TRANS_RETIRED.STORE_SAMPLE", "event=0xcd,umask=0x2" },
	{ "TOPDOWN.BACKEND_BOUND_SLOTS", "event=0xa4,umask=0x2" },
	{ "TOPDOWN.BAD_SPEC_SLOTS", "event=0xa4,umask=0x4" },
	{ "TOPDOWN.BR_MISPREDICT_SLOTS", "event=0xa4,umask=0x8" },
	{ "TOPDOWN.MEMORY_BOUND_SLOTS", "event=0xa4,umask=0x10" },
	{ "UOPS_RETIRED.MS", "event=0xc2,umask=0x4,frontend=0x8" },
};

static const struct correction adl_grt[] = {
	{ "CPU_CLK_UNHALTED.CORE", "event=0x3c" },
	{ "CPU_CLK_UNHALTED.THREAD", "event=0x3c" },
	{ "INST_RETIRED.ANY", "event=0xc0" },
	{ "OCR0.DEMAND_DATA_RD_L3_HIT", "event=0xb7,umask=0x1,offcore_rsp=0x1f803c0001" },
	{ "OCR0.DEMAND_RFO_L3_HIT", "event=0xb7,umask=0x1,offcore_rsp=0x1f803c0002" },
	{ "OCR1.DEMAND_DATA_RD_L3_HIT", "event=0xb7,umask=0x1,offcore_rsp=0x1f803c0001" },
	{ "OCR1.DEMAND_RFO_L3_HIT", "event=0xb7,umask=0x1,offcore_rsp=0x1f803c0002" },
};

static const struct correction atom[] = {
	{ "BOGUS_BR", "event=0xe4,umask=0x1" },
	{ "BR_INST_RETIRED.MISPRED", "event=0xc5" },
	{ "BUS_LOCK_CLOCKS.ALL_AGENTS", "event=0x63,umask=0xe0" },
	{ "BUS_REQUEST_OUTSTANDING.ALL_AGENTS", "event=0x60,umask=0xe0" },
	{ "BUS_TRANS_ANY.SELF", "event=0x70,umask=0x40" },
	{ "BUS_TRANS_BRD.ALL_AGENTS", "event=0x65,umask=0xe0" },
	{ "BUS_TRANS_BURST.SELF", "event=0x6e,umask=0x40" },
	{ "BUS_TRANS_DEF.SELF", "event=0x6d,umask=0x40" },
	{ "BUS_TRANS_IFETCH.ALL_AGENTS", "event=0x68,umask=0xe0" },
	{ "BUS_TRANS_INVAL.SELF", "event=0x69,umask=0x40" },
	{ "BUS_TRANS_IO.SELF", "event=0x6c,umask=0x40" },
	{ "BUS_TRANS_MEM.SELF", "event=0x6f,umask=0x40" },
	{ "BUS_TRANS_P.ALL_AGENTS", "event=0x6b,umask=0xe0" },
	{ "BUS_TRANS_PWR.SELF", "event=0x6a,umask=0x40" },
	{ "BUS_TRANS_RFO.SELF", "event=0x66,umask=0x40" },
	{ "BUS_TRANS_WB.SELF", "event=0x67,umask=0x40" },
	{ "CYCLES_DIV_BUSY", "event=0x14,umask=0x1" },
	{ "HW_INT_RCV", "event=0xc8" },
	{ "L1D_CACHE.LD", "event=0x40,umask=0xa1" },
	{ "L1D_CACHE.ST", "event=0x40,umask=0xa2" },
	{ "PREFETCH.PREFETCHNTA", "event=0x7,umask=0x88" },
	{ "PREFETCH.PREFETCHT0", "event=0x7,umask=0x81" },
	{ "PREFETCH.SW_L2", "event=0x7,umask=0x86" },
	{ "SNOOP_STALL_DRV.SELF", "event=0x7e,umask=0x40" },
};

static const struct correction glm[] = {
	{ "CPU_CLK_UNHALTED", "event=0x3c" },
	{ "CPU_CLK_UNHALTED.CORE", "event=0x3c" },
	{ "CPU_CLK_UNHALTED.CORE_P", "event=0x3c" },
	{ "CPU_CLK_UNHALTED.REF", "event=0x3c,umask=0x1" },
};

static const struct correction gnr[] = {
	{ "CPU_CLK_UNHALTED.THREAD", "event=0x3c" },
	{ "EXE", "event=0xb7,umask=0x2" },
	{ "EXE.AMX_BUSY", "event=0xb7,umask=0x2" },
	{ "FRONTEND_RETIRED.MISP_ANT", "event=0xc6,umask=0x2,frontend=0x9" },
	{ "INST_RETIRED", "event=0xc0" },
	{ "INST_RETIRED.ANY", "event=0xc0" },
	{ "INT_MISC.UNKNOWN_BRANCH_CYCLES", "event=0xad,umask=0x40,frontend=0x7" },
	{ "MEM_TRANS_RETIRED.STORE_SAMPLE", "event=0xcd,umask=0x2" },
	{ "TOPDOWN.BACKEND_BOUND_SLOTS", "event=0xa4,umask=0x2" },
	{ "TOPDOWN.BAD_SPEC_SLOTS", "event=0xa4,umask=0x4" },
	{ "TOPDOWN.BR_MISPREDICT_SLOTS", "event=0xa4,umask=0x8" },
	{ "TOPDOWN.MEMORY_BOUND_SLOTS", "event=0xa4,umask=0x10" },
	{ "UOPS_RETIRED.MS", "event=0xc2,umask=0x4,frontend=0x8" },
};

static const struct correction hsw[] = {
	{ "L2_RQSTS.CODE_RD_HIT", "event=0x24,umask=0xc4" },
	{ "L2_RQSTS.DEMAND_DATA_RD_HIT", "event=0x24,umask=0xc1" },
	{ "L2_RQSTS.DEMAND_RFO_HIT", "event=0x24,umask=0xc2" },
	{ "L2_RQSTS.L2_PF_HIT", "event=0x24,umask=0xd0" },
	{ "L2_RQSTS.L2_PF_MISS", "event=0x24,umask=0x30" },
	{ "L2_RQSTS.PF_HIT", "event=0x24,umask=0xd0" },
	{ "L2_RQSTS.PF_MISS", "event=0x24,umask=0x30" },
	{ "L2_RQSTS.RFO_HIT", "event=0x24,umask=0xc2" },
	{ "UOPS_RETIRED.TOTAL_CYCLES", "event=0xc2,umask=0x1,cmask=0x10,inv=0x1" },
};

static const struct correction icl[] = {
	{ "INST_RETIRED.ANY", "event=0xc0" },
	{ "MEM_LOAD_MISC_RETIRED", "event=0xd4,umask=0x4" },
	{ "MEM_LOAD_MISC_RETIRED.UC", "event=0xd4,umask=0x4" },
	{ "TOPDOWN.BACKEND_BOUND_SLOTS", "event=0xa4,umask=0x2" },
};

static const struct correction ivb[] = {
	{ "MOVE_ELIMINATION.INT_ELIMINATED", "event=0x58,umask=0x1" },
	{ "MOVE_ELIMINATION.INT_NOT_ELIMINATED", "event=0x58,umask=0x4" },
};

static const struct correction ivb_ep[] = {
	{ "MEM_LOAD_UOPS_LLC_MISS_RETIRED", "event=0xd3,umask=0x3" },
	{ "MEM_LOAD_UOPS_LLC_MISS_RETIRED.LOCAL_DRAM", "event=0xd3,umask=0x3" },
	{ "MOVE_ELIMINATION.INT_ELIMINATED", "event=0x58,umask=0x1" },
	{ "MOVE_ELIMINATION.INT_NOT_ELIMINATED", "event=0x58,umask=0x4" },
};

static const struct correction knl[] = {
	{ "PAGE_WALKS.D_SIDE_WALKS", "event=0x5,umask=0x1,edge=0x1" },
	{ "PAGE_WALKS.I_SIDE_WALKS", "event=0x5,umask=0x2,edge=0x1" },
	{ "PAGE_WALKS.WALKS", "event=0x5,umask=0x3,edge=0x1" },
};

static const struct correction nhm[] = {
	{ "BRANCH_INSTRUCTIONS_RETIRED", "event=0xc4,umask=0x4" },
	{ "BR_INST_RETIRED", "event=0xc4,umask=0x4" },
	{ "BR_INST_RETIRED.ALL_BRANCHES", "event=0xc4,umask=0x4" },
	{ "MACRO_INSTS.FUSIONS_DECODED", "event=0xa6,umask=0x1" },
};

static const struct correction skl[] = {
	{ "UOPS_RETIRED.STALL_CYCLES", "event=0xc2,umask=0x2,cmask=0x1,inv=0x1" },
	{ "UOPS_RETIRED.TOTAL_CYCLES", "event=0xc2,umask=0x2,cmask=0x10,inv=0x1" },
};

static const struct correction snb[] = {
	{ "BRANCH_INSTRUCTIONS_RETIRED", "event=0xc4" },
	{ "BR_INST_RETIRED", "event=0xc4" },
	{ "BR_INST_RETIRED.ALL_BRANCHES", "event=0xc4" },
	{ "BR_MISP_RETIRED", "event=0xc5" },
	{ "BR_MISP_RETIRED.ALL_BRANCHES", "event=0xc5" },
	{ "MISPREDICTED_BRANCH_RETIRED", "event=0xc5" },
};

static const struct correction spr[] = {
	{ "ARITH.IDIV_ACTIVE", "event=0xb0,umask=0x8,cmask=0x1" },
	{ "ARITH.INT_DIVIDER_ACTIVE", "event=0xb0,umask=0x8,cmask=0x1" },
	{ "CPU_CLK_UNHALTED.THREAD", "event=0x3c" },
	{ "EXE", "event=0xb7,umask=0x2" },
	{ "EXE.AMX_BUSY", "event=0xb7,umask=0x2" },
	{ "INST_RETIRED", "event=0xc0" },
	{ "INST_RETIRED.ANY", "event=0xc0" },
	{ "INT_MISC.UNKNOWN_BRANCH_CYCLES", "event=0xad,umask=0x40,frontend=0x7" },
	{ "MEM_TRANS_RETIRED.STORE_SAMPLE", "event=0xcd,umask=0x2" },
	{ "TOPDOWN.BACKEND_BOUND_SLOTS", "event=0xa4,umask=0x2" },
	{ "TOPDOWN.BAD_SPEC_SLOTS", "event=0xa4,umask=0x4" },
	{ "TOPDOWN.BR_MISPREDICT_SLOTS", "event=0xa4,umask=0x8" },
	{ "TOPDOWN.MEMORY_BOUND_SLOTS", "event=0xa4,umask=0x10" },
	{ "UOPS_RETIRED.MS", "event=0xc2,umask=0x4,frontend=0x8" },
};

static const struct correction tmt[] = {
	{ "OCR.DEMAND_DATA_RD_L3_MISS", "event=0xb7,umask=0x1,offcore_rsp=0x2184000001" },
	{ "OCR.DEMAND_RFO_L3_MISS", "event=0xb7,umask=0x1,offcore_rsp=0x2184000002" },
	{ "OFFCORE_RESPONSE_0.DEMAND_DATA_RD_L3_MISS",
	  "event=0xb7,umask=0x1,offcore_rsp=0x2184000001" },
	{ "OFFCORE_RESPONSE_0.DEMAND_RFO_L3_MISS",
	  "event=0xb7,umask=0x1,offcore_rsp=0x2184000002" },
};

static const struct correction wsm[] = {
	{ "BRANCH_INSTRUCTIONS_RETIRED", "event=0xc4,umask=0x4" },
	{ "BR_INST_RETIRED", "event=0xc4,umask=0x4" },
	{ "BR_INST_RETIRED.ALL_BRANCHES", "event=0xc4,umask=0x4" },
	{ "BR_MISP_RETIRED.ALL_BRANCHES", "event=0xc5,umask=0x4" },
	{ "INST_RETIRED", "event=0xc0" },
	{ "INST_RETIRED.ANY", "event=0xc0" },
	{ "INST_RETIRED.ANY_P", "event=0xc0" },
	{ "MISPREDICTED_BRANCH_RETIRED", "event=0xc5,umask=0x4" },
};

static const struct correction bdx_unc_qpi[] = {
	{ "UNC_Q_RXL_FLITS_G0.IDLE", "event=0x1,umask=0x1" },
};

static const struct correction bdx_unc_sbo[] = {
	{ "UNC_S_RING_AD_USED.DOWN", "event=0x1b,umask=0xc" },
	{ "UNC_S_RING_AK_USED.DOWN", "event=0x1c,umask=0xc" },
	{ "UNC_S_RING_BL_USED.DOWN", "event=0x1d,umask=0xc" },
};

static const struct correction gnr_unc_imc[] = {
	{ "UNC_M_CLOCKTICKS", "event=0x1,umask=0x1" },
};

static const struct correction hswep_unc_cbo[] = {
	{ "UNC_C_RING_AD_USED.ALL", "event=0x1b,umask=0xf" },
	{ "UNC_C_RING_AD_USED.DOWN", "event=0x1b,umask=0xc" },
	{ "UNC_C_RING_AD_USED.UP", "event=0x1b,umask=0x3" },
	{ "UNC_C_RING_AK_USED.ALL", "event=0x1c,umask=0xf" },
	{ "UNC_C_RING_AK_USED.DOWN", "event=0x1c,umask=0xc" },
	{ "UNC_C_RING_AK_USED.UP", "event=0x1c,umask=0x3" },
	{ "UNC_C_RING_BL_USED.ALL", "event=0x1d,umask=0xf" },
	{ "UNC_C_RING_BL_USED.DOWN", "event=0x1d,umask=0xc" },
	{ "UNC_C_RING_BL_USED.UP", "event=0x1d,umask=0x3" },
	{ "UNC_C_RING_BOUNCES.AK", "event=0x5,umask=0x2" },
	{ "UNC_C_RING_BOUNCES.BL", "event=0x5,umask=0x4" },
	{ "UNC_C_RXR_IRQ_RETRY2.BL_SBO", "event=0x29,umask=0x2" },
	{ "UNC_C_RXR_ISMQ_RETRY2.BL_SBO", "event=0x2a,umask=0x2" },
};

static const struct correction hswep_unc_ha[] = {
	{ "UNC_H_RING_AD_USED.CCW", "event=0x3e,umask=0xc" },
	{ "UNC_H_RING_AD_USED.CW", "event=0x3e,umask=0x3" },
	{ "UNC_H_RING_AK_USED.CCW", "event=0x3f,umask=0xc" },
	{ "UNC_H_RING_AK_USED.CW", "event=0x3f,umask=0x3" },
	{ "UNC_H_RING_BL_USED.CCW", "event=0x40,umask=0xc" },
	{ "UNC_H_RING_BL_USED.CW", "event=0x40,umask=0x3" },
};

static const struct correction hswep_unc_imc[] = {
	{ "UNC_M_CAS_COUNT.RD_RMM", "event=0x4,umask=0x20" },
	{ "UNC_M_CAS_COUNT.RD_WMM", "event=0x4,umask=0x10" },
	{ "UNC_M_RD_CAS_RANK0.BANK12", "event=0xb0,umask=0xc" },
	{ "UNC_M_RD_CAS_RANK0.BANK13", "event=0xb0,umask=0xd" },
	{ "UNC_M_RD_CAS_RANK0.BANK14", "event=0xb0,umask=0xe" },
	{ "UNC_M_RD_CAS_RANK0.BANK15", "event=0xb0,umask=0xf" },
	{ "UNC_M_RD_CAS_RANK0.BANKG1", "event=0xb0,umask=0x12" },
	{ "UNC_M_RD_CAS_RANK0.BANKG2", "event=0xb0,umask=0x13" },
	{ "UNC_M_RD_CAS_RANK0.BANKG3", "event=0xb0,umask=0x14" },
	{ "UNC_M_RD_CAS_RANK1.BANK12", "event=0xb1,umask=0xc" },
	{ "UNC_M_RD_CAS_RANK1.BANK13", "event=0xb1,umask=0xd" },
	{ "UNC_M_RD_CAS_RANK1.BANK14", "event=0xb1,umask=0xe" },
	{ "UNC_M_RD_CAS_RANK1.BANK15", "event=0xb1,umask=0xf" },
	{ "UNC_M_RD_CAS_RANK1.BANKG1", "event=0xb1,umask=0x12" },
	{ "UNC_M_RD_CAS_RANK1.BANKG2", "event=0xb1,umask=0x13" },
	{ "UNC_M_RD_CAS_RANK1.BANKG3", "event=0xb1,umask=0x14" },
	{ "UNC_M_RD_CAS_RANK4.BANK12", "event=0xb4,umask=0xc" },
	{ "UNC_M_RD_CAS_RANK4.BANK13", "event=0xb4,umask=0xd" },
	{ "UNC_M_RD_CAS_RANK4.BANK14", "event=0xb4,umask=0xe" },
	{ "UNC_M_RD_CAS_RANK4.BANK15", "event=0xb4,umask=0xf" },
	{ "UNC_M_RD_CAS_RANK4.BANKG1", "event=0xb4,umask=0x12" },
	{ "UNC_M_RD_CAS_RANK4.BANKG2", "event=0xb4,umask=0x13" },
	{ "UNC_M_RD_CAS_RANK4.BANKG3", "event=0xb4,umask=0x14" },
	{ "UNC_M_RD_CAS_RANK5.BANK12", "event=0xb5,umask=0xc" },
	{ "UNC_M_RD_CAS_RANK5.BANK13", "event=0xb5,umask=0xd" },
	{ "UNC_M_RD_CAS_RANK5.BANK14", "event=0xb5,umask=0xe" },
	{ "UNC_M_RD_CAS_RANK5.BANK15", "event=0xb5,umask=0xf" },
	{ "UNC_M_RD_CAS_RANK5.BANKG1", "event=0xb5,umask=0x12" },
	{ "UNC_M_RD_CAS_RANK5.BANKG2", "event=0xb5,umask=0x13" },
	{ "UNC_M_RD_CAS_RANK5.BANKG3", "event=0xb5,umask=0x14" },
	{ "UNC_M_RD_CAS_RANK6.BANK12", "event=0xb6,umask=0xc" },
	{ "UNC_M_RD_CAS_RANK6.BANK13", "event=0xb6,umask=0xd" },
	{ "UNC_M_RD_CAS_RANK6.BANK14", "event=0xb6,umask=0xe" },
	{ "UNC_M_RD_CAS_RANK6.BANK15", "event=0xb6,umask=0xf" },
	{ "UNC_M_RD_CAS_RANK6.BANKG1", "event=0xb6,umask=0x12" },
	{ "UNC_M_RD_CAS_RANK6.BANKG2", "event=0xb6,umask=0x13" },
	{ "UNC_M_RD_CAS_RANK6.BANKG3", "event=0xb6,umask=0x14" },
	{ "UNC_M_RD_CAS_RANK7.BANK12", "event=0xb7,umask=0xc" },
	{ "UNC_M_RD_CAS_RANK7.BANK13", "event=0xb7,umask=0xd" },
	{ "UNC_M_RD_CAS_RANK7.BANK14", "event=0xb7,umask=0xe" },
	{ "UNC_M_RD_CAS_RANK7.BANK15", "event=0xb7,umask=0xf" },
	{ "UNC_M_RD_CAS_RANK7.BANKG1", "event=0xb7,umask=0x12" },
	{ "UNC_M_RD_CAS_RANK7.BANKG2", "event=0xb7,umask=0x13" },
	{ "UNC_M_RD_CAS_RANK7.BANKG3", "event=0xb7,umask=0x14" },
	{ "UNC_M_WR_CAS_RANK0.BANK12", "event=0xb8,umask=0xc" },
	{ "UNC_M_WR_CAS_RANK0.BANK13", "event=0xb8,umask=0xd" },
	{ "UNC_M_WR_CAS_RANK0.BANK14", "event=0xb8,umask=0xe" },
	{ "UNC_M_WR_CAS_RANK0.BANK15", "event=0xb8,umask=0xf" },
	{ "UNC_M_WR_CAS_RANK0.BANKG1", "event=0xb8,umask=0x12" },
	{ "UNC_M_WR_CAS_RANK0.BANKG2", "event=0xb8,umask=0x13" },
	{ "UNC_M_WR_CAS_RANK0.BANKG3", "event=0xb8,umask=0x14" },
	{ "UNC_M_WR_CAS_RANK1.BANK12", "event=0xb9,umask=0xc" },
	{ "UNC_M_WR_CAS_RANK1.BANK13", "event=0xb9,umask=0xd" },
	{ "UNC_M_WR_CAS_RANK1.BANK14", "event=0xb9,umask=0xe" },
	{ "UNC_M_WR_CAS_RANK1.BANK15", "event=0xb9,umask=0xf" },
	{ "UNC_M_WR_CAS_RANK1.BANKG1", "event=0xb9,umask=0x12" },
	{ "UNC_M_WR_CAS_RANK1.BANKG2", "event=0xb9,umask=0x13" },
	{ "UNC_M_WR_CAS_RANK1.BANKG3", "event=0xb9,umask=0x14" },
	{ "UNC_M_WR_CAS_RANK4.BANK12", "event=0xbc,umask=0xc" },
	{ "UNC_M_WR_CAS_RANK4.BANK13", "event=0xbc,umask=0xd" },
	{ "UNC_M_WR_CAS_RANK4.BANK14", "event=0xbc,umask=0xe" },
	{ "UNC_M_WR_CAS_RANK4.BANK15", "event=0xbc,umask=0xf" },
	{ "UNC_M_WR_CAS_RANK4.BANKG1", "event=0xbc,umask=0x12" },
	{ "UNC_M_WR_CAS_RANK4.BANKG2", "event=0xbc,umask=0x13" },
	{ "UNC_M_WR_CAS_RANK4.BANKG3", "event=0xbc,umask=0x14" },
	{ "UNC_M_WR_CAS_RANK5.BANK12", "event=0xbd,umask=0xc" },
	{ "UNC_M_WR_CAS_RANK5.BANK13", "event=0xbd,umask=0xd" },
	{ "UNC_M_WR_CAS_RANK5.BANK14", "event=0xbd,umask=0xe" },
	{ "UNC_M_WR_CAS_RANK5.BANK15", "event=0xbd,umask=0xf" },
	{ "UNC_M_WR_CAS_RANK5.BANKG1", "event=0xbd,umask=0x12" },
	{ "UNC_M_WR_CAS_RANK5.BANKG2", "event=0xbd,umask=0x13" },
	{ "UNC_M_WR_CAS_RANK5.BANKG3", "event=0xbd,umask=0x14" },
	{ "UNC_M_WR_CAS_RANK6.BANK12", "event=0xbe,umask=0xc" },
	{ "UNC_M_WR_CAS_RANK6.BANK13", "event=0xbe,umask=0xd" },
	{ "UNC_M_WR_CAS_RANK6.BANK14", "event=0xbe,umask=0xe" },
	{ "UNC_M_WR_CAS_RANK6.BANK15", "event=0xbe,umask=0xf" },
	{ "UNC_M_WR_CAS_RANK6.BANKG1", "event=0xbe,umask=0x12" },
	{ "UNC_M_WR_CAS_RANK6.BANKG2", "event=0xbe,umask=0x13" },
	{ "UNC_M_WR_CAS_RANK6.BANKG3", "event=0xbe,umask=0x14" },
	{ "UNC_M_WR_CAS_RANK7.BANK12", "event=0xbf,umask=0xc" },
	{ "UNC_M_WR_CAS_RANK7.BANK13", "event=0xbf,umask=0xd" },
	{ "UNC_M_WR_CAS_RANK7.BANK14", "event=0xbf,umask=0xe" },
	{ "UNC_M_WR_CAS_RANK7.BANK15", "event=0xbf,umask=0xf" },
	{ "UNC_M_WR_CAS_RANK7.BANKG1", "event=0xbf,umask=0x12" },
	{ "UNC_M_WR_CAS_RANK7.BANKG2", "event=0xbf,umask=0x13" },
	{ "UNC_M_WR_CAS_RANK7.BANKG3", "event=0xbf,umask=0x14" },
};

static const struct correction hswep_unc_r2pcie[] = {
	{ "UNC_R2_RING_IV_USED", "event=0xa,umask=0xf" },
	{ "UNC_R2_RING_IV_USED.ANY", "event=0xa,umask=0xf" },
	{ "UNC_R2_STALL_NO_SBO_CREDIT.SBO0_BL", "event=0x2c,umask=0x4" },
	{ "UNC_R2_STALL_NO_SBO_CREDIT.SBO1_AD", "event=0x2c,umask=0x2" },
	{ "UNC_R2_STALL_NO_SBO_CREDIT.SBO1_BL", "event=0x2c,umask=0x8" },
};

static const struct correction hswep_unc_r3qpi[] = {
	{ "UNC_R3_STALL_NO_SBO_CREDIT.SBO0_BL", "event=0x2c,umask=0x4" },
	{ "UNC_R3_STALL_NO_SBO_CREDIT.SBO1_AD", "event=0x2c,umask=0x2" },
	{ "UNC_R3_STALL_NO_SBO_CREDIT.SBO1_BL", "event=0x2c,umask=0x8" },
};

static const struct correction hswep_unc_sbo[] = {
	{ "UNC_S_RING_AD_USED.DOWN", "event=0x1b,umask=0xc" },
	{ "UNC_S_RING_AD_USED.UP", "event=0x1b,umask=0x3" },
	{ "UNC_S_RING_AK_USED.DOWN", "event=0x1c,umask=0xc" },
	{ "UNC_S_RING_AK_USED.UP", "event=0x1c,umask=0x3" },
	{ "UNC_S_RING_BL_USED.DOWN", "event=0x1d,umask=0xc" },
	{ "UNC_S_RING_BL_USED.UP", "event=0x1d,umask=0x3" },
};

static const struct correction icx_unc_imc[] = {
	{ "UNC_M_HCLOCKTICKS", "event=0xff" },
};

static const struct correction icx_unc_ubox[] = {
	{ "UNC_U_CLOCKTICKS", "event=0xff" },
};

static const struct correction ivbep_unc_ha[] = {
	{ "UNC_H_BYPASS_IMC.NOT_TAKEN", "event=0x14,umask=0x2" },
	{ "UNC_H_BYPASS_IMC.TAKEN", "event=0x14,umask=0x1" },
	{ "UNC_H_RING_AD_USED.CCW_VR1_EVEN", "event=0x3e,umask=0x40" },
	{ "UNC_H_RING_AD_USED.CCW_VR1_ODD", "event=0x3e,umask=0x80" },
	{ "UNC_H_RING_AD_USED.CW_VR1_EVEN", "event=0x3e,umask=0x10" },
	{ "UNC_H_RING_AD_USED.CW_VR1_ODD", "event=0x3e,umask=0x20" },
	{ "UNC_H_RING_AK_USED.CCW_VR1_EVEN", "event=0x3f,umask=0x40" },
	{ "UNC_H_RING_AK_USED.CCW_VR1_ODD", "event=0x3f,umask=0x80" },
	{ "UNC_H_RING_AK_USED.CW_VR1_EVEN", "event=0x3f,umask=0x10" },
	{ "UNC_H_RING_AK_USED.CW_VR1_ODD", "event=0x3f,umask=0x20" },
	{ "UNC_H_RING_BL_USED.CCW_VR1_EVEN", "event=0x40,umask=0x40" },
	{ "UNC_H_RING_BL_USED.CCW_VR1_ODD", "event=0x40,umask=0x80" },
	{ "UNC_H_RING_BL_USED.CW_VR1_EVEN", "event=0x40,umask=0x10" },
	{ "UNC_H_RING_BL_USED.CW_VR1_ODD", "event=0x40,umask=0x20" },
};

static const struct correction ivbep_unc_imc[] = {
	{ "UNC_M_CAS_COUNT.RD_RMM", "event=0x4,umask=0x20" },
	{ "UNC_M_CAS_COUNT.RD_WMM", "event=0x4,umask=0x10" },
};

static const struct correction ivbep_unc_pcu[] = {
	{ "UNC_P_FREQ_MIN_PERF_P_CYCLES", "event=0x62" },
};

static const struct correction ivbep_unc_r2pcie[] = {
	{ "UNC_R2_RING_AD_USED.CCW_VR1_EVEN", "event=0x7,umask=0x40" },
	{ "UNC_R2_RING_AD_USED.CCW_VR1_ODD", "event=0x7,umask=0x80" },
	{ "UNC_R2_RING_AD_USED.CW_VR1_EVEN", "event=0x7,umask=0x10" },
	{ "UNC_R2_RING_AD_USED.CW_VR1_ODD", "event=0x7,umask=0x20" },
	{ "UNC_R2_RING_AK_USED.CCW_VR1_EVEN", "event=0x8,umask=0x40" },
	{ "UNC_R2_RING_AK_USED.CCW_VR1_ODD", "event=0x8,umask=0x80" },
	{ "UNC_R2_RING_AK_USED.CW_VR1_EVEN", "event=0x8,umask=0x10" },
	{ "UNC_R2_RING_AK_USED.CW_VR1_ODD", "event=0x8,umask=0x20" },
	{ "UNC_R2_RING_BL_USED.CCW_VR1_EVEN", "event=0x9,umask=0x40" },
	{ "UNC_R2_RING_BL_USED.CCW_VR1_ODD", "event=0x9,umask=0x80" },
	{ "UNC_R2_RING_BL_USED.CW_VR1_EVEN", "event=0x9,umask=0x10" },
	{ "UNC_R2_RING_BL_USED.CW_VR1_ODD", "event=0x9,umask=0x20" },
};

static const struct correction knl_unc_cha[] = {
	{ "UNC_H_VERT_RING_AD_IN_USE.DN_EVEN", "event=0xa6,umask=0x4" },
	{ "UNC_H_VERT_RING_AD_IN_USE.DN_ODD", "event=0xa6,umask=0x8" },
	{ "UNC_H_VERT_RING_AK_IN_USE.DN_EVEN", "event=0xa8,umask=0x4" },
	{ "UNC_H_VERT_RING_AK_IN_USE.DN_ODD", "event=0xa8,umask=0x8" },
	{ "UNC_H_VERT_RING_BL_IN_USE.DN_EVEN", "event=0xaa,umask=0x4" },
	{ "UNC_H_VERT_RING_BL_IN_USE.DN_ODD", "event=0xaa,umask=0x8" },
};

static const struct correction knl_unc_m2pcie[] = {
	{ "UNC_M2P_INGRESS_CYCLES_NE", "event=0x10,umask=0x80" },
	{ "UNC_M2P_INGRESS_CYCLES_NE.ALL", "event=0x10,umask=0x80" },
};

static const struct correction skx_unc_cha[] = {
	{ "UNC_C_LLC_VICTIMS.TOTAL_E", "event=0x37,umask=0x2" },
	{ "UNC_C_LLC_VICTIMS.TOTAL_F", "event=0x37,umask=0x8" },
	{ "UNC_C_LLC_VICTIMS.TOTAL_M", "event=0x37,umask=0x1" },
	{ "UNC_C_LLC_VICTIMS.TOTAL_S", "event=0x37,umask=0x4" },
	{ "UNC_C_TOR_OCCUPANCY.ALL", "event=0x36,umask=0xff" },
};

static const struct correction skx_unc_upi[] = {
	{ "UNC_UPI_RXL_BASIC_HDR_MATCH.RSPCNFLT", "event=0x5,umask=0x1aa" },
	{ "UNC_UPI_RXL_BASIC_HDR_MATCH.RSPI", "event=0x5,umask=0x12a" },
	{ "UNC_UPI_TXL_BASIC_HDR_MATCH.RSPCNFLT", "event=0x4,umask=0x1aa" },
	{ "UNC_UPI_TXL_BASIC_HDR_MATCH.RSPI", "event=0x4,umask=0x12a" },
};

static const struct correction snbep_unc_qpi[] = {
	{ "UNC_Q_CTO_COUNT", "event=0x138" },
};

static const struct correction spr_unc_imc[] = {
	{ "UNC_M_DRAM_PRE_ALL", "event=0x44,umask=0x3" },
};

static const struct correction westmere_ex[] = {
	{ "MEM_UNCORE_RETIRED.REMOTE_DRAM", "event=0xf,umask=0x20" },
	{ "UOPS_EXECUTED.CORE_STALL_COUNT",
	  "event=0xb1,umask=0x3f,cmask=0x1,inv=0x1,edge=0x1" },
	{ "UOPS_EXECUTED.CORE_STALL_COUNT_NO_PORT5",
	  "event=0xb1,umask=0x1f,cmask=0x1,inv=0x1,edge=0x1" },
};

#define ROWS(array) (array), PCAT_COUNT(array)

static const struct {
	const char *model;
	const char *cpu; /* its name in the table of CPUs, where a model's CPUs differ */
	const struct correction *rows;
	size_t count;
} models[] = {
	{ "adl_glc", NULL, ROWS(adl_glc) },
	{ "adl_grt", NULL, ROWS(adl_grt) },
	{ "atom", NULL, ROWS(atom) },
	{ "glm", NULL, ROWS(glm) },
	{ "gnr", NULL, ROWS(gnr) },
	{ "hsw", NULL, ROWS(hsw) },
	{ "hsw_ep", NULL, ROWS(hsw) },
	{ "bdw", NULL, ROWS(hsw) },
	{ "bdw_ep", NULL, ROWS(hsw) },
	{ "icl", NULL, ROWS(icl) },
	{ "icx", NULL, ROWS(icl) },
	{ "ivb", NULL, ROWS(ivb) },
	{ "ivb_ep", NULL, ROWS(ivb_ep) },
	{ "knl", NULL, ROWS(knl) },
	{ "knm", NULL, ROWS(knl) },
	{ "nhm", NULL, ROWS(nhm) },
	{ "nhm_ex", NULL, ROWS(nhm) },
	{ "skl", NULL, ROWS(skl) },
	{ "skx", NULL, ROWS(skl) },
	{ "clx", NULL, ROWS(skl) },
	{ "snb", NULL, ROWS(snb) },
	{ "snb_ep", NULL, ROWS(snb) },
	{ "spr", NULL, ROWS(spr) },
	{ "emr", NULL, ROWS(spr) },
	{ "tmt", NULL, ROWS(tmt) },
	{ "wsm", NULL, ROWS(wsm) },
	{ "wsm_dp", NULL, ROWS(wsm) },
	{ "bdx_unc_qpi", NULL, ROWS(bdx_unc_qpi) },
	{ "bdx_unc_sbo", NULL, ROWS(bdx_unc_sbo) },
	{ "gnr_unc_imc", NULL, ROWS(gnr_unc_imc) },
	{ "hswep_unc_cbo", NULL, ROWS(hswep_unc_cbo) },
	{ "hswep_unc_ha", NULL, ROWS(hswep_unc_ha) },
	{ "hswep_unc_imc", NULL, ROWS(hswep_unc_imc) },
	{ "hswep_unc_r2pcie", NULL, ROWS(hswep_unc_r2pcie) },
	{ "hswep_unc_r3qpi", NULL, ROWS(hswep_unc_r3qpi) },
	{ "hswep_unc_sbo", NULL, ROWS(hswep_unc_sbo) },
	{ "icx_unc_imc", NULL, ROWS(icx_unc_imc) },
	{ "icx_unc_ubox", NULL, ROWS(icx_unc_ubox) },
	{ "ivbep_unc_ha", NULL, ROWS(ivbep_unc_ha) },
	{ "ivbep_unc_imc", NULL, ROWS(ivbep_unc_imc) },
	{ "ivbep_unc_pcu", NULL, ROWS(ivbep_unc_pcu) },
	{ "ivbep_unc_r2pcie", NULL, ROWS(ivbep_unc_r2pcie) },
	{ "knl_unc_cha", NULL, ROWS(knl_unc_cha) },
	{ "knm_unc_cha", NULL, ROWS(knl_unc_cha) },
	{ "knl_unc_m2pcie", NULL, ROWS(knl_unc_m2pcie) },
	{ "knm_unc_m2pcie", NULL, ROWS(knl_unc_m2pcie) },
	{ "skx_unc_cha", NULL, ROWS(skx_unc_cha) },
	{ "skx_unc_upi", NULL, ROWS(skx_unc_upi) },
	{ "snbep_unc_qpi", NULL, ROWS(snbep_unc_qpi) },
	{ "spr_unc_imc", NULL, ROWS(spr_unc_imc) },
	{ "wsm_dp", "Westmere-EX", ROWS(westmere_ex) },
};

/* These were compared too, and need no correction. */
/* clang-format off */
static const char *const faultless_models[] = {
	"bdx_unc_cbo", "bdx_unc_ha", "bdx_unc_imc", "bdx_unc_irp", "bdx_unc_pcu",
	"bdx_unc_r2pcie", "bdx_unc_r3qpi", "bdx_unc_ubo",
	"hswep_unc_irp", "hswep_unc_pcu", "hswep_unc_qpi", "hswep_unc_ubo",
	"icx_unc_cha", "icx_unc_iio", "icx_unc_irp", "icx_unc_m2m", "icx_unc_m2pcie",
	"icx_unc_m3upi", "icx_unc_pcu", "icx_unc_upi",
	"ivbep_unc_cbo", "ivbep_unc_irp", "ivbep_unc_qpi", "ivbep_unc_r3qpi",
	"ivbep_unc_ubo",
	"knl_unc_edc_eclk", "knl_unc_edc_uclk", "knl_unc_imc", "knl_unc_imc_uclk",
	"knm_unc_edc_eclk", "knm_unc_edc_uclk", "knm_unc_imc", "knm_unc_imc_uclk",
	"skx_unc_iio", "skx_unc_imc", "skx_unc_irp", "skx_unc_m2m", "skx_unc_m3upi",
	"skx_unc_pcu", "skx_unc_ubo",
	"slm",
	"snbep_unc_cbo", "snbep_unc_ha", "snbep_unc_imc", "snbep_unc_pcu",
	"snbep_unc_r2pcie", "snbep_unc_r3qpi", "snbep_unc_ubo",
	"spr_unc_cha", "spr_unc_upi",
};
/* clang-format on */

const char *pcat_libpfm_correction(const struct pcat_machine *machine, const char *model,
				   const char *name)
{
	for (size_t i = 0; i < PCAT_COUNT(models); i++) {
		if (strcmp(models[i].model, model) ||
		    (models[i].cpu &&
		     !pcat_equal(models[i].cpu, pcat_cpu_model_of(machine, NULL)->name)))
			continue;
		for (size_t row = 0; row < models[i].count; row++) {
			if (pcat_equal_nocase(models[i].rows[row].name, name))
				return models[i].rows[row].terms;
		}
	}
	return NULL;
}

bool pcat_libpfm_lacks_comparison(const struct pcat_machine *machine, const char *model)
{
	for (size_t i = 0; i < PCAT_COUNT(models); i++) {
		if (!strcmp(models[i].model, model))
			return false;
	}
	for (size_t i = 0; i < PCAT_COUNT(faultless_models); i++) {
		if (!strcmp(faultless_models[i], model))
			return false;
	}
	return pcat_cpu_model_of(machine, NULL)->vendor == PCAT_VENDOR_INTEL;
}
