/* Every PMU that is not a core's. */
#include "catalog/hardware/design.h"

/* clang-format off */
#define EVENTS PCAT_EVENTS
#define EVENT PCAT_EVENT
#define RULES(name, ...) static const struct pcat_counter_rule name[] = { __VA_ARGS__, { 0 } }
#define REGISTERS(name, ...) static const struct pcat_register_rule name[] = { __VA_ARGS__, { 0 } }

/* The events whose config has the code under the mask put those bits in the register. */
#define FILTER(which, config_mask, config, filter_bits) \
	{ .kind = (which), .mask = (config_mask), .code = (config), .bits = (filter_bits), .first_try = 1 }
/* Every event that has the bit in config1 does. */
#define FILTER_IF(which, enable, filter_bits) \
	{ .kind = (which), .when = (enable), .bits = (filter_bits), .first_try = 1 }

/* ---- Intel ---- */

RULES(box_fixed, PCAT_RULE(UINT64_MAX, 0xff, 0xff, PCAT_FIXED(0)));

RULES(sandy_bridge_cbox, EVENT(0x01, 0x1), EVENT(0x02, 0x3), EVENTS(0x04, 0x05, 0x3),
      EVENT(0x07, 0x3), EVENT(0x09, 0x3), EVENT(0x11, 0x1), EVENTS(0x12, 0x13, 0x3),
      EVENTS(0x1b, 0x1e, 0xc), EVENT(0x1f, 0xe), EVENT(0x21, 0x3), EVENT(0x23, 0x3),
      EVENT(0x36, 0x1), EVENTS(0x31, 0x39, 0x3), EVENT(0x3b, 0x1));
RULES(haswell_cbox, EVENT(0x01, 0x1), EVENT(0x09, 0x1), EVENT(0x11, 0x1), EVENT(0x36, 0x1),
      EVENT(0x38, 0x3), EVENT(0x3b, 0x1), EVENT(0x3e, 0x1));
RULES(broadwell_cbox, EVENT(0x09, 0x3), EVENT(0x11, 0x1), EVENT(0x36, 0x1), EVENT(0x3e, 0x1));
RULES(cha, EVENT(0x11, 0x1), EVENT(0x36, 0x1));
RULES(skylake_iio, EVENT(0x83, 0x3), EVENT(0x88, 0xc), EVENT(0x95, 0xc), EVENT(0xc0, 0xc),
      EVENT(0xc5, 0xc), EVENTS(0xd4, 0xd5, 0xc));
RULES(ice_lake_iio, EVENTS(0x02, 0x03, 0x3), EVENT(0x83, 0x3), EVENT(0x88, 0xc),
      EVENT(0xc0, 0xc), EVENT(0xc5, 0xc), EVENT(0xd5, 0xc));
RULES(skylake_m2pcie, EVENT(0x23, 0x3));
RULES(ice_lake_m2pcie, EVENT(0x14, 0x3), EVENT(0x23, 0x3), EVENT(0x2d, 0x3));
RULES(sapphire_rapids_m2pcie, EVENT(0x14, 0x3), EVENT(0x2d, 0x3));
RULES(skylake_m3upi, EVENTS(0x1d, 0x1e, 0x1));
RULES(ice_lake_m3upi, EVENTS(0x1c, 0x1f, 0x1), EVENT(0x40, 0x7), EVENTS(0x4e, 0x50, 0x7));

#define TID_ENABLE (1 << 19)
#define STATE(mask, code) FILTER(PCAT_STATE_FILTER, mask, code, 0x7fe0000)
#define OPCODE(mask, code) FILTER(PCAT_OPCODE_FILTER, mask, code, 0xffffffff00000000)

/* An event that leaves its filter at zero needs the zero. tid_en takes all three. */
REGISTERS(skylake_cha_filters,
	  FILTER(PCAT_THREAD_FILTER, TID_ENABLE, TID_ENABLE, 0x1ff),
	  FILTER(PCAT_THREAD_FILTER, 0xff, 0x38, 0x1ff),
	  STATE(TID_ENABLE, TID_ENABLE), STATE(0xffff, 0x0334), STATE(0xffff, 0x0534),
	  STATE(0xffff, 0x0934), STATE(0xffff, 0x1134), STATE(0xffff, 0x3134), STATE(0xffff, 0x9134),
	  OPCODE(TID_ENABLE, TID_ENABLE), OPCODE(0xff, 0x35), OPCODE(0xff, 0x36));
REGISTERS(ice_lake_cha_filters, FILTER(PCAT_UNGUARDED_FILTER, TID_ENABLE, TID_ENABLE, 0x1ff));
REGISTERS(sapphire_rapids_cha_filters, FILTER(PCAT_THREAD_FILTER, 1 << 16, 1 << 16, 0x3ff));

/* ---- Arm servers and SoCs ---- */

#define CORESIGHT_CYCLES (UINT64_C(1) << 32)
#define BDF_ENABLE (1 << 24)

RULES(coresight_fixed, PCAT_RULE(CORESIGHT_CYCLES, CORESIGHT_CYCLES, CORESIGHT_CYCLES, PCAT_FIXED(0)));
RULES(pcie_target_fixed, PCAT_RULE(0x7, 0x4, 0x4, PCAT_FIXED(0)));
RULES(dsu_fixed, PCAT_UMASKED(0x11, PCAT_FIXED(0) | PCAT_GENERAL));
RULES(imx8_fixed, EVENT(0x00, PCAT_FIXED(0)));

/* Any event but cycles needs the filter, if only to keep it off. */
REGISTERS(vera_pcie_filters, FILTER_IF(PCAT_DEVICE_FILTER, BDF_ENABLE, 0x1ffff00),
	  FILTER(PCAT_DEVICE_FILTER, CORESIGHT_CYCLES, 0, 0));
REGISTERS(smmu_filters, FILTER_IF(PCAT_STREAM_FILTER, UINT64_C(1) << 33, 0x3ffffffff),
	  FILTER(PCAT_STREAM_FILTER, 0, 0, 0));
REGISTERS(ampere_filters, FILTER(PCAT_BOX_FILTER, 0, 0, 0xffffffffffffff));
REGISTERS(imx8_filters, FILTER(PCAT_BOX_FILTER, 0xff, 0x41, 0xffffffff),
	  FILTER(PCAT_BOX_FILTER, 0xff, 0x42, 0xffffffff));
REGISTERS(hisilicon_filters,
	  { .kind = PCAT_UNGUARDED_FILTER, .bits = UINT64_MAX, .config2_bits = 0xffff, .first_try = 1 });

static const struct pcat_conflict vera_pcie_conflicts[] = {
	{ CORESIGHT_CYCLES, 0, 1, 0xff, BDF_ENABLE, "src_rp_mask and src_bdf_en exclude each other" },
	{ 0 },
};

#define KNOWN(count) .general = (count), .flags = PCAT_ONLY_COUNTS
#define ASSUMED(count) .general = (count), .flags = PCAT_ONLY_COUNTS | PCAT_COUNT_IS_ASSUMED
#define UNLIMITED KNOWN(0)
#define SKYLAKE PCAT_UNCORE_SKYLAKE_SP
#define ICE_LAKE PCAT_UNCORE_ICE_LAKE_SP
#define SAPPHIRE PCAT_UNCORE_SAPPHIRE_RAPIDS
#define GRANITE PCAT_UNCORE_GRANITE_RAPIDS

const struct pcat_named_design pcat_other_pmus[] = {
	{ "msr", 0, { .flags = PCAT_IS_SOFTWARE | PCAT_ONLY_COUNTS } },
	{ "[ku]probe", 0, { .flags = PCAT_IS_SOFTWARE } },
	/* These read values that are always there. */
	{ "power", 0, { UNLIMITED } },
	{ "power_core", 0, { UNLIMITED } },
	{ "cstate_*", 0, { UNLIMITED } },
	{ "i915*", 0, { 0 } },
	{ "hv_*", 0, { UNLIMITED } },
	{ "uncore_*_free_running*", 0, { UNLIMITED } },
	/* These trace or sample one event at a time. */
	{ "intel_pt", 0, { .general = 1 } },
	{ "intel_bts", 0, { .general = 1 } },
	{ "ibs_*", 0, { .general = 1, .flags = PCAT_REFUSES_EXCLUDE_IDLE } },
	{ "arm_spe*", 0, { .general = 1, .flags = PCAT_REFUSES_EXCLUDE_IDLE } },
	{ "cs_etm", 0, { .general = 1 } },

	{ "uncore_cbox_*", PCAT_UNCORE_SANDY_BRIDGE_EP, { KNOWN(4), .rules = sandy_bridge_cbox } },
	{ "uncore_cbox_*", PCAT_UNCORE_IVY_BRIDGE_EP, { KNOWN(4), .rules = sandy_bridge_cbox } },
	{ "uncore_cbox_*", PCAT_UNCORE_HASWELL_EP, { KNOWN(4), .rules = haswell_cbox } },
	{ "uncore_cbox_*", PCAT_UNCORE_BROADWELL_EP, { KNOWN(4), .rules = broadwell_cbox } },
	{ "uncore_cha_*", SKYLAKE, { KNOWN(4), .rules = cha, .registers = skylake_cha_filters } },
	{ "uncore_iio_*", SKYLAKE, { KNOWN(4), .rules = skylake_iio } },
	{ "uncore_m2pcie_*", SKYLAKE, { KNOWN(4), .rules = skylake_m2pcie } },
	{ "uncore_m3upi_*", SKYLAKE, { KNOWN(3), .rules = skylake_m3upi } },
	{ "uncore_cha_*", ICE_LAKE, { KNOWN(4), .rules = cha, .registers = ice_lake_cha_filters } },
	{ "uncore_iio_*", ICE_LAKE, { KNOWN(4), .rules = ice_lake_iio } },
	{ "uncore_m2pcie_*", ICE_LAKE, { KNOWN(4), .rules = ice_lake_m2pcie } },
	{ "uncore_m3upi_*", ICE_LAKE, { KNOWN(4), .rules = ice_lake_m3upi } },
	/* From here on, the driver learns most counts from the firmware. */
	{ "uncore_cha_*", SAPPHIRE, { ASSUMED(4), .rules = cha, .registers = sapphire_rapids_cha_filters } },
	{ "uncore_iio_*", SAPPHIRE, { ASSUMED(4), .rules = ice_lake_iio } },
	{ "uncore_m2pcie_*", SAPPHIRE, { ASSUMED(4), .rules = sapphire_rapids_m2pcie } },
	{ "uncore_m3upi_*", SAPPHIRE, { KNOWN(4), .rules = ice_lake_m3upi } },
	{ "uncore_cha_*", GRANITE, { ASSUMED(4), .rules = cha, .registers = sapphire_rapids_cha_filters } },
	{ "uncore_iio_*", GRANITE, { ASSUMED(4), .rules = ice_lake_iio } },
	{ "uncore_arb*", 0, { ASSUMED(2), .fixed = box_fixed } },
	{ "uncore_irp*", 0, { ASSUMED(2), .fixed = box_fixed } },
	{ "uncore_ubox*", 0, { ASSUMED(2), .fixed = box_fixed } },
	{ "uncore_*", 0, { ASSUMED(4), .fixed = box_fixed } },

	{ "amd_l3", PCAT_UNCORE_ZEN, { KNOWN(6) } },
	{ "amd_l3", PCAT_UNCORE_ZEN4, { KNOWN(6) } },
	{ "amd_df", PCAT_UNCORE_ZEN, { KNOWN(4) } },
	{ "amd_df", PCAT_UNCORE_ZEN4, { KNOWN(16) } },
	{ "amd_umc_*", PCAT_UNCORE_ZEN4, { KNOWN(4) } },

	{ "nvidia_pcie_pmu_*_rc_*", 0, { ASSUMED(4), .fixed = coresight_fixed,
					 .registers = vera_pcie_filters, .conflicts = vera_pcie_conflicts } },
	{ "nvidia_pcie_tgt_pmu_*", 0, { ASSUMED(4), .fixed = pcie_target_fixed } },
	/* The drivers of these four share their counters among 32 events. */
	{ "nvidia_cmem_latency_pmu_*", 0, { KNOWN(32) } },
	{ "nvidia_nvlink_c2c_pmu_*", 0, { KNOWN(32) } },
	{ "nvidia_nvclink_pmu_*", 0, { KNOWN(32) } },
	{ "nvidia_nvdlink_pmu_*", 0, { KNOWN(32) } },
	{ "nvidia_*", 0, { ASSUMED(4), .fixed = coresight_fixed } },
	{ "ampere_mcu_pmu_*", 0, { ASSUMED(4), .registers = ampere_filters } },
	{ "smmuv3_pmcg_*", 0, { ASSUMED(4), .registers = smmu_filters } },
	{ "imx8_ddr*", 0, { KNOWN(3), .fixed = imx8_fixed, .registers = imx8_filters } },
	{ "arm_dsu*", 0, { ASSUMED(6), .fixed = dsu_fixed } },
	{ "hisi_s[ci]cl*", 0, { ASSUMED(8), .registers = hisilicon_filters } },

	/* Of these, all that is known is that they only count. */
	{ "amd_*", 0, { ASSUMED(4) } },
	{ "dmar[0-9]*", 0, { ASSUMED(4) } },
	{ "dsa[0-9]*", 0, { ASSUMED(4) } },
	{ "iax[0-9]*", 0, { ASSUMED(4) } },
	{ "cxl_pmu_*", 0, { ASSUMED(4) } },
	{ "dwc_rootport_*", 0, { ASSUMED(4) } },
	{ "arm_cmn*", 0, { ASSUMED(4) } },
	{ "arm_cspmu_*", 0, { ASSUMED(4) } },
	{ "arm_dmc620_*", 0, { ASSUMED(4) } },
	{ "arm_ni_*", 0, { ASSUMED(4) } },
	{ "ali_drw_*", 0, { ASSUMED(4) } },
	{ "hisi_pcie*", 0, { ASSUMED(4) } },
	{ "hns3_pmu_*", 0, { ASSUMED(4) } },
	{ "imx9_ddr*", 0, { ASSUMED(4) } },
	{ "mrvl_*", 0, { ASSUMED(4) } },
	{ "*", 0, { .general = 4, .flags = PCAT_COUNT_IS_ASSUMED } },
};
/* clang-format on */
