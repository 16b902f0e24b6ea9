#include "catalog/hardware/design.h"
#include "catalog/hardware/intel_generic.h"

/* clang-format off */
#define EVENTS PCAT_EVENTS
#define EVENT PCAT_EVENT
#define UMASKED PCAT_UMASKED

#define ANY_THREAD (UINT64_C(1) << 21)
#define IN_TX (UINT64_C(1) << 32)
#define IN_TX_CHECKPOINTED (UINT64_C(1) << 33)
/* edge, inv, cmask, in_tx and in_tx_cp; with these an event cannot use a fixed counter. */
#define QUALIFIERS (UINT64_C(0xff840000) | IN_TX | IN_TX_CHECKPOINTED)
/* Those, and pc and any. */
#define FLAGS (QUALIFIERS | UINT64_C(0x80000) | ANY_THREAD)

/* ---- Fixed and top-down counters ---- */

#define PLAIN(code, set) PCAT_RULE(0xffff | QUALIFIERS, code, code, set)
#define ALSO_FIXED(code, number) PLAIN(code, PCAT_FIXED(number) | PCAT_GENERAL)
/* Event 0 is no real code: its umask names a fixed or a top-down counter. */
#define ONLY_FIXED(number) PLAIN(((number) + 1) << 8, PCAT_FIXED(number))
#define TOPDOWN(number) UMASKED(0x8000 + ((number) << 8), PCAT_TOPDOWN(number))

#define THREE_FIXED ALSO_FIXED(0x00c0, 0), ALSO_FIXED(0x003c, 1), ONLY_FIXED(2)
#define THREE_NEWER_FIXED THREE_FIXED, ONLY_FIXED(0), ONLY_FIXED(1)
#define SLOTS_AND_LEVEL_1 ONLY_FIXED(3), TOPDOWN(0), TOPDOWN(1), TOPDOWN(2), TOPDOWN(3)
#define LEVEL_2 TOPDOWN(4), TOPDOWN(5), TOPDOWN(6), TOPDOWN(7)
#define REFERENCE_CYCLES ALSO_FIXED(0x013c, 2)

static const struct pcat_counter_rule three_fixed[] = { THREE_FIXED, { 0 } };

static const struct pcat_counter_rule sunny_cove_fixed[] = {
	THREE_NEWER_FIXED, ALSO_FIXED(0x01c0, 0), SLOTS_AND_LEVEL_1,
	{ 0 },
};

static const struct pcat_counter_rule golden_cove_fixed[] = {
	THREE_NEWER_FIXED, REFERENCE_CYCLES, SLOTS_AND_LEVEL_1, LEVEL_2,
	{ 0 },
};

static const struct pcat_counter_rule gracemont_fixed[] = {
	THREE_NEWER_FIXED, REFERENCE_CYCLES,
	{ 0 },
};

static const struct pcat_counter_rule skymont_fixed[] = {
	THREE_NEWER_FIXED, REFERENCE_CYCLES,
	ALSO_FIXED(0x0073, 4), ALSO_FIXED(0x019c, 5), ALSO_FIXED(0x02c2, 6),
	ONLY_FIXED(4), ONLY_FIXED(5), ONLY_FIXED(6),
	{ 0 },
};

/* Whichever of these an unknown core has, their codes mean nothing else. */
static const struct pcat_counter_rule any_fixed[] = {
	THREE_NEWER_FIXED, SLOTS_AND_LEVEL_1, LEVEL_2,
	ONLY_FIXED(4), ONLY_FIXED(5), ONLY_FIXED(6),
	{ 0 },
};

/* ---- General counters. Up to Skylake, rules that allow the first four are left out ---- */

static const struct pcat_counter_rule nehalem[] = {
	EVENTS(0x40, 0x43, 0x3), EVENT(0x48, 0x3), EVENT(0x4e, 0x3), EVENT(0x51, 0x3),
	EVENT(0x63, 0x3),
	{ 0 },
};

static const struct pcat_counter_rule westmere[] = {
	EVENT(0x51, 0x3), EVENT(0x60, 0x1), EVENT(0x63, 0x3), EVENT(0xb3, 0x1),
	{ 0 },
};

static const struct pcat_counter_rule sandy_bridge[] = {
	EVENT(0x48, 0x4), UMASKED(0x02a3, 0x4), UMASKED(0x06a3, 0x4),
	UMASKED(0x01c0, 0x2), EVENT(0xcd, 0x8),
	{ 0 },
};

static const struct pcat_counter_rule ivy_bridge[] = {
	UMASKED(0x0148, 0x4), UMASKED(0x08a3, 0x4), UMASKED(0x0ca3, 0x4),
	UMASKED(0x01c0, 0x2),
	{ 0 },
};

static const struct pcat_counter_rule haswell[] = {
	UMASKED(0x0148, 0x4), UMASKED(0x08a3, 0x4), UMASKED(0x0ca3, 0x4),
	UMASKED(0x01c0, 0x2), EVENT(0xcd, 0x8),
	{ 0 },
};

static const struct pcat_counter_rule broadwell[] = {
	UMASKED(0x0148, 0x4), PCAT_RULE(0x08ff, 0x08a3, 0x08a3, 0x4),
	{ 0 },
};

/* The last three matter where a machine file states eight counters. */
static const struct pcat_counter_rule skylake[] = {
	UMASKED(0x01c0, 0x2), EVENTS(0xd0, 0xd2, 0xf), EVENT(0xcd, 0xf), EVENT(0xc6, 0xf),
	{ 0 },
};

static const struct pcat_counter_rule sunny_cove[] = {
	UMASKED(0x04a3, 0xff), UMASKED(0x10a3, 0xff), UMASKED(0x14a3, 0xff),
	EVENTS(0x03, 0x0a, 0xf), EVENTS(0x1f, 0x28, 0xf), EVENT(0x32, 0xf),
	EVENTS(0x48, 0x56, 0xf), EVENTS(0x60, 0x8b, 0xf), EVENT(0xa3, 0xf),
	EVENTS(0xa8, 0xb0, 0xf), EVENTS(0xb7, 0xbd, 0xf), EVENTS(0xd0, 0xe6, 0xf),
	EVENTS(0xef, 0xf4, 0xf),
	{ 0 },
};

static const struct pcat_counter_rule golden_cove[] = {
	EVENT(0x2e, 0xff), EVENT(0x3c, 0xff), EVENTS(0x01, 0x8f, 0xf),
	UMASKED(0x01a3, 0xf), UMASKED(0x02a3, 0xf), UMASKED(0x05a3, 0xf),
	UMASKED(0x06a3, 0xf), UMASKED(0x08a3, 0xf), UMASKED(0x0ca3, 0xf),
	UMASKED(0x04a4, 0x1), UMASKED(0x08a4, 0x1),
	UMASKED(0x01cd, 0xfe), UMASKED(0x02cd, 0x1),
	EVENT(0xce, 0x1), EVENTS(0xd0, 0xdf, 0xf),
	{ 0 },
};

static const struct pcat_counter_rule lion_cove[] = {
	EVENT(0x20, 0xf), UMASKED(0x0148, 0x4), UMASKED(0x0175, 0x4),
	UMASKED(0x08a3, 0x4), UMASKED(0x0ca3, 0x4),
	UMASKED(0x04a4, 0x1), UMASKED(0x08a4, 0x1), UMASKED(0x10a4, 0x8),
	UMASKED(0x01b1, 0x8), UMASKED(0x01cd, 0x3fc), UMASKED(0x02cd, 0x3),
	UMASKED(0x87d0, 0x3ff), EVENTS(0xd0, 0xdf, 0xf),
	{ 0 },
};

static const struct pcat_counter_rule panther_cove[] = {
	EVENT(0x20, 0xf), UMASKED(0x0446, 0xf), UMASKED(0x0846, 0xf), UMASKED(0x0847, 0xf),
	UMASKED(0x0148, 0xf), UMASKED(0x0275, 0xf), UMASKED(0x0176, 0xf), EVENT(0x79, 0xf),
	UMASKED(0x04a4, 0x1), UMASKED(0x08a4, 0x1), UMASKED(0x01b1, 0x8),
	UMASKED(0x01b2, 0xf), UMASKED(0x02b2, 0xf),
	UMASKED(0x01cd, 0xfc), UMASKED(0x02cd, 0x3), EVENT(0xce, 0x1),
	EVENTS(0xd0, 0xd1, 0xf), EVENT(0xd4, 0xf), EVENT(0xd6, 0xf), EVENT(0xdf, 0xf),
	{ 0 },
};

static const struct pcat_counter_rule arctic_wolf[] = {
	UMASKED(0x01b7, 0x1), UMASKED(0x02b7, 0x2), UMASKED(0x04b7, 0x4), UMASKED(0x08b7, 0x8),
	UMASKED(0x0175, 0x1), UMASKED(0x0275, 0x2), UMASKED(0x21d3, 0x1), UMASKED(0x22d3, 0x1),
	{ 0 },
};

/* ---- Precise events, where they differ from the others ---- */

#define AT_LEVEL(level, bits, code, set) \
	{ .mask = (bits), .first = (code), .last = (code), .counters = (set), .precise = (level) }
#define PRECISE(code, set) AT_LEVEL(1, 0xffff | FLAGS, code, set)
#define MOST_PRECISE(code, set) AT_LEVEL(3, 0xffff | QUALIFIERS, code, set)
#define ONLY_UNQUALIFIED(set) \
	AT_LEVEL(1, FLAGS, 0, set), \
	{ .precise = 1, .refusal = "a precise event on this core cannot have cmask, edge, inv, any or in_tx" }

/* The driver turns precise cycles into one of the two codes with cmask and inv. */
static const struct pcat_counter_rule skylake_precise[] = {
	MOST_PRECISE(0x003c, 0x2), PRECISE(0x01c0, 0x2),
	PRECISE(0x108001c0, 0x2), PRECISE(0x108000c0, 0xf), ONLY_UNQUALIFIED(0xf),
	{ 0 },
};

static const struct pcat_counter_rule sunny_cove_precise[] = {
	MOST_PRECISE(0x00c0, PCAT_FIXED(0)),
	{ 0 },
};

static const struct pcat_counter_rule golden_cove_precise[] = {
	MOST_PRECISE(0x00c0, PCAT_FIXED(0)), AT_LEVEL(1, 0xff | FLAGS, 0xc0, 0xfe),
	{ 0 },
};

static const struct pcat_counter_rule lion_cove_precise[] = {
	MOST_PRECISE(0x00c0, PCAT_FIXED(0)), PRECISE(0x012a, 0x1), PRECISE(0x012b, 0x1),
	{ 0 },
};

static const struct pcat_counter_rule silvermont_precise[] = {
	PRECISE(0x108000c0, 0x1), ONLY_UNQUALIFIED(0x1),
	{ 0 },
};

static const struct pcat_counter_rule goldmont_precise[] = { ONLY_UNQUALIFIED(0x1), { 0 } };
static const struct pcat_counter_rule goldmont_plus_precise[] = { AT_LEVEL(3, 0, 0, 0x1), { 0 } };

#define MOST_PRECISE_ON_FIRST MOST_PRECISE(0x00c0, PCAT_FIXED(0) | 0x1), AT_LEVEL(3, 0, 0, 0x1)

static const struct pcat_counter_rule tremont_precise[] = { MOST_PRECISE_ON_FIRST, { 0 } };

static const struct pcat_counter_rule gracemont_precise[] = {
	MOST_PRECISE_ON_FIRST, PRECISE(0x05d0, 0x3),
	{ 0 },
};

static const struct pcat_counter_rule crestmont_precise[] = { PRECISE(0x05d0, 0x3), { 0 } };

/* ---- Limits on top of those ---- */

#define CHECKPOINTS \
	{ .mask = IN_TX_CHECKPOINTED, .first = IN_TX_CHECKPOINTED, .last = IN_TX_CHECKPOINTED, \
	  .counters = 0x4, .refusal = "in_tx_cp needs counter 2, which this event cannot use" }
#define MOST_PRECISE_ON(set) \
	{ .precise = 3, .counters = PCAT_FIXED(0) | (set), \
	  .refusal = "the counters that can do :ppp cannot count this event; try :pp" }

static const struct pcat_counter_rule haswell_limits[] = { CHECKPOINTS, { 0 } };
static const struct pcat_counter_rule golden_cove_limits[] = { CHECKPOINTS, MOST_PRECISE_ON(0x1), { 0 } };
static const struct pcat_counter_rule crestmont_limits[] = { MOST_PRECISE_ON(0x3), { 0 } };

#define TSX_CONFLICT \
	{ 0, 0, 0, IN_TX | IN_TX_CHECKPOINTED, ANY_THREAD, "in_tx and in_tx_cp cannot go with any" }

static const struct pcat_conflict haswell_conflicts[] = { TSX_CONFLICT, { 0 } };

static const struct pcat_conflict sunny_cove_conflicts[] = {
	TSX_CONFLICT,
	{ 0xffff, PCAT_SLOTS_CODE, 0, UINT64_MAX, FLAGS, "slots cannot have cmask, edge, inv or the like" },
	{ 0xf8ff, 0x8000, 0, UINT64_MAX, FLAGS, "a top-down event cannot have cmask, edge, inv or the like" },
	{ 0 },
};

/* ---- Extra registers ---- */

#define TAKES(which, number, event, allowed) \
	{ .kind = (which), .mask = 0xffff, .code = (event), .bits = UINT64_MAX, \
	  .valid = (allowed), .first_try = (number) }
#define OFFCORE(first, second, allowed) \
	TAKES(PCAT_OFFCORE, 1, first, allowed), TAKES(PCAT_OFFCORE, 2, second, allowed)
#define OFFMODULE(event, allowed) \
	TAKES(PCAT_OFFMODULE, 1, 0x100 | (event), allowed), TAKES(PCAT_OFFMODULE, 2, 0x200 | (event), allowed), \
	TAKES(PCAT_OFFMODULE, 3, 0x400 | (event), allowed), TAKES(PCAT_OFFMODULE, 4, 0x800 | (event), allowed)
#define LOAD_LATENCY(event) TAKES(PCAT_LOAD_LATENCY, 1, event, 0xffff)
#define FRONTEND(event, allowed) TAKES(PCAT_FRONTEND, 1, event, allowed)
#define SNOOPS TAKES(PCAT_SNOOP_0, 1, 0x0127, 0), TAKES(PCAT_SNOOP_1, 1, 0x0227, 0)
/* A small core's first response register has one more bit than its second. */
#define SMALL_OFFCORE(outstanding, allowed) \
	TAKES(PCAT_OFFCORE, 1, 0x01b7, (allowed) | UINT64_C(1) << (outstanding)), \
	TAKES(PCAT_OFFCORE, 2, 0x02b7, allowed), \
	{ .kind = PCAT_OFFCORE_OUTSTANDING, .mask = 0xffff, .code = 0x01b7, .bits = UINT64_MAX, \
	  .when = UINT64_C(1) << (outstanding), .first_try = 1 }
#define REDWOOD_COVE_FRONTEND(allowed) \
	FRONTEND(0x02c6, 0x9), FRONTEND(0x03c6, 0x7fff1f), FRONTEND(0x40ad, allowed), FRONTEND(0x04c2, 0x8)
#define REGISTERS(name, ...) \
	static const struct pcat_register_rule name##_registers[] = { __VA_ARGS__, { 0 } }

REGISTERS(nehalem, TAKES(PCAT_BOX_FILTER, 1, 0x01b7, 0), LOAD_LATENCY(0x100b));
REGISTERS(westmere, OFFCORE(0x01b7, 0x01bb, 0), LOAD_LATENCY(0x100b));
REGISTERS(sandy_bridge, OFFCORE(0x01b7, 0x01bb, 0), LOAD_LATENCY(0x01cd));
REGISTERS(skylake, OFFCORE(0x01b7, 0x01bb, 0x3fffff8fff), LOAD_LATENCY(0x01cd), FRONTEND(0x01c6, 0x7fff17));
REGISTERS(sunny_cove, OFFCORE(0x01b7, 0x01bb, 0x3fffffbfff), LOAD_LATENCY(0x01cd), FRONTEND(0x01c6, 0x7fff17));
REGISTERS(golden_cove, OFFCORE(0x012a, 0x012b, 0x3fffffffff), LOAD_LATENCY(0x01cd),
	  FRONTEND(0x01c6, 0x7fff1f), FRONTEND(0x40ad, 0x7), FRONTEND(0x04c2, 0x8));
REGISTERS(redwood_cove, OFFCORE(0x012a, 0x012b, 0x3fffffffff), LOAD_LATENCY(0x01cd), REDWOOD_COVE_FRONTEND(0x7));
REGISTERS(lion_cove, OFFCORE(0x012a, 0x012b, 0xfffffffffff), LOAD_LATENCY(0x01cd), REDWOOD_COVE_FRONTEND(0xf));
REGISTERS(panther_cove, OFFMODULE(0x2a, 0x40ffffff0000ffff), OFFMODULE(0x4f, 0x40ffffff0000ffff),
	  OFFMODULE(0xd6, 0x40ffffff0000ffff), LOAD_LATENCY(0x01cd), REDWOOD_COVE_FRONTEND(0xf));
REGISTERS(silvermont, OFFCORE(0x01b7, 0x02b7, 0));
REGISTERS(goldmont, SMALL_OFFCORE(38, 0x360005ffbf));
REGISTERS(tremont, SMALL_OFFCORE(63, 0xff0ffffff9fff));
REGISTERS(gracemont, SMALL_OFFCORE(63, 0x3f03fffffffff), LOAD_LATENCY(0x05d0));
REGISTERS(crestmont, SMALL_OFFCORE(63, 0xff3ffffffffff), LOAD_LATENCY(0x05d0), SNOOPS);
REGISTERS(arctic_wolf, OFFMODULE(0xb7, 0xc0ffffffffffffff), LOAD_LATENCY(0x05d0), SNOOPS);

/* These codes mean other things on some cores, but then config1 is 0. */
#define IF_SET(which, event) \
	{ .kind = (which), .mask = 0xff, .code = (event), .bits = UINT64_MAX, .when = UINT64_MAX, .first_try = 1 }

REGISTERS(any, IF_SET(PCAT_OFFCORE, 0xb7), IF_SET(PCAT_OFFCORE, 0xbb),
	  IF_SET(PCAT_OFFCORE, 0x2a), IF_SET(PCAT_OFFCORE, 0x2b), IF_SET(PCAT_OFFMODULE, 0xd6),
	  IF_SET(PCAT_LOAD_LATENCY, 0xcd), IF_SET(PCAT_LOAD_LATENCY, 0xd0),
	  IF_SET(PCAT_FRONTEND, 0xc6), IF_SET(PCAT_FRONTEND, 0xad), IF_SET(PCAT_FRONTEND, 0xc2));

/* ---- The cores ---- */

#define WATCHED (PCAT_HAS_WATCHDOG | PCAT_WATCHDOG_IS_USUAL | PCAT_HAS_PEBS)
#define KNOWN (WATCHED | PCAT_RULES_ARE_WHOLE)
#define GENERIC(codes, caches, offcore) \
	.hardware_codes = pcat_##codes##_codes, .cache_codes = &pcat_##caches##_caches, \
	.offcore_values = &pcat_##offcore##_offcore

#define FOUR_COUNTERS(more_flags) .general = 4, .flags = KNOWN | (more_flags), .fixed = three_fixed
#define SANDY_BRIDGE FOUR_COUNTERS(PCAT_DOUBLES_WITHOUT_SMT), .registers = sandy_bridge_registers
#define TSX .limits = haswell_limits, .conflicts = haswell_conflicts
#define SUNNY_COVE \
	.general = 8, .flags = KNOWN | PCAT_HAS_SLOTS, .precise = sunny_cove_precise, \
	.fixed = sunny_cove_fixed, .rules = sunny_cove, .limits = haswell_limits, \
	.registers = sunny_cove_registers, .conflicts = sunny_cove_conflicts
#define BIG_CORE(count, more_flags) \
	.general = (count), .flags = KNOWN | PCAT_HAS_SLOTS | (more_flags), .fixed = golden_cove_fixed, \
	.limits = golden_cove_limits, .conflicts = sunny_cove_conflicts
#define GOLDEN_COVE BIG_CORE(8, 0), .precise = golden_cove_precise, .rules = golden_cove
#define LION_COVE \
	BIG_CORE(10, 0), .precise = lion_cove_precise, .rules = lion_cove, .registers = lion_cove_registers
#define PANTHER_COVE \
	BIG_CORE(8, PCAT_COUNT_IS_ASSUMED), .precise = sunny_cove_precise, .rules = panther_cove, \
	.registers = panther_cove_registers
#define TWO_COUNTERS .general = 2, .flags = KNOWN, .fixed = three_fixed
#define CRESTMONT .general = 8, .flags = KNOWN, .limits = crestmont_limits, .registers = crestmont_registers

const struct pcat_design pcat_intel_cores[PCAT_MICROARCH_COUNT] = {
	[PCAT_MICROARCH_UNKNOWN] = {
		.general = 4, .flags = WATCHED | PCAT_COUNT_IS_ASSUMED | PCAT_HAS_SLOTS,
		.fixed = any_fixed, .registers = any_registers,
		.hardware_codes = pcat_architectural_codes },

	[PCAT_NEHALEM] = {
		FOUR_COUNTERS(0), .rules = nehalem, .registers = nehalem_registers,
		GENERIC(nehalem, nehalem, nehalem) },
	[PCAT_WESTMERE] = {
		FOUR_COUNTERS(0), .rules = westmere, .registers = westmere_registers,
		GENERIC(nehalem, westmere, nehalem) },
	[PCAT_SANDY_BRIDGE] = {
		SANDY_BRIDGE, .rules = sandy_bridge, GENERIC(sandy_bridge, sandy_bridge, sandy_bridge) },
	[PCAT_IVY_BRIDGE] = {
		SANDY_BRIDGE, .rules = ivy_bridge, GENERIC(ivy_bridge, ivy_bridge, sandy_bridge) },
	[PCAT_HASWELL] = {
		SANDY_BRIDGE, TSX, .rules = haswell, GENERIC(architectural, haswell, haswell) },
	[PCAT_BROADWELL] = {
		SANDY_BRIDGE, TSX, .rules = broadwell, GENERIC(architectural, haswell, broadwell) },
	[PCAT_SKYLAKE] = {
		FOUR_COUNTERS(PCAT_DOUBLES_WITHOUT_SMT), TSX, .precise = skylake_precise,
		.rules = skylake, .registers = skylake_registers,
		GENERIC(architectural, skylake, skylake) },
	[PCAT_SUNNY_COVE] = { SUNNY_COVE, GENERIC(architectural, sunny_cove, skylake) },
	[PCAT_SUNNY_COVE_SERVER] = {
		SUNNY_COVE, GENERIC(architectural, sunny_cove, sunny_cove_server) },
	[PCAT_GOLDEN_COVE] = {
		GOLDEN_COVE, .registers = golden_cove_registers,
		GENERIC(golden_cove, golden_cove, golden_cove) },
	[PCAT_GOLDEN_COVE_SERVER] = {
		GOLDEN_COVE, .registers = golden_cove_registers,
		GENERIC(golden_cove, golden_cove_server, sunny_cove_server) },
	[PCAT_REDWOOD_COVE] = {
		GOLDEN_COVE, .registers = redwood_cove_registers,
		GENERIC(golden_cove, golden_cove, golden_cove) },
	[PCAT_REDWOOD_COVE_SERVER] = {
		GOLDEN_COVE, .registers = redwood_cove_registers,
		GENERIC(golden_cove, golden_cove_server, sunny_cove_server) },
	[PCAT_LION_COVE] = { LION_COVE, GENERIC(golden_cove, golden_cove, lunar_lake) },
	[PCAT_LION_COVE_ARROW_LAKE] = { LION_COVE, GENERIC(golden_cove, golden_cove, arrow_lake) },
	[PCAT_PANTHER_COVE] = { PANTHER_COVE, GENERIC(golden_cove, golden_cove, panther_cove) },
	[PCAT_COYOTE_COVE] = { PANTHER_COVE, GENERIC(golden_cove, golden_cove, coyote_cove) },

	[PCAT_BONNELL] = {
		TWO_COUNTERS, .hardware_codes = pcat_architectural_codes,
		.cache_codes = &pcat_bonnell_caches },
	[PCAT_SILVERMONT] = {
		TWO_COUNTERS, .precise = silvermont_precise, .registers = silvermont_registers,
		GENERIC(architectural, silvermont, silvermont) },
	[PCAT_KNIGHTS_LANDING] = {
		TWO_COUNTERS, .precise = silvermont_precise, .registers = silvermont_registers,
		GENERIC(architectural, silvermont, knights_landing) },
	[PCAT_GOLDMONT] = {
		FOUR_COUNTERS(0), .precise = goldmont_precise, .registers = goldmont_registers,
		GENERIC(architectural, goldmont, goldmont) },
	[PCAT_GOLDMONT_PLUS] = {
		FOUR_COUNTERS(0), .precise = goldmont_plus_precise, .registers = goldmont_registers,
		GENERIC(architectural, goldmont_plus, goldmont) },
	[PCAT_TREMONT] = {
		FOUR_COUNTERS(0), .precise = tremont_precise, .registers = tremont_registers,
		GENERIC(architectural, tremont, tremont) },
	[PCAT_GRACEMONT] = {
		.general = 6, .flags = KNOWN, .precise = gracemont_precise, .fixed = gracemont_fixed,
		.registers = gracemont_registers, GENERIC(golden_cove, tremont, gracemont) },
	[PCAT_CRESTMONT] = {
		CRESTMONT, .precise = crestmont_precise, .fixed = gracemont_fixed,
		GENERIC(golden_cove, tremont, golden_cove) },
	[PCAT_SKYMONT] = {
		CRESTMONT, .precise = crestmont_precise, .fixed = skymont_fixed,
		GENERIC(golden_cove, tremont, skymont) },
	[PCAT_DARKMONT] = { CRESTMONT, .fixed = skymont_fixed, GENERIC(golden_cove, tremont, skymont) },
	[PCAT_DARKMONT_SERVER] = {
		CRESTMONT, .fixed = skymont_fixed, GENERIC(golden_cove, tremont, darkmont_server) },
	[PCAT_ARCTIC_WOLF] = {
		.general = 8, .flags = KNOWN | PCAT_COUNT_IS_ASSUMED, .fixed = skymont_fixed,
		.rules = arctic_wolf, .limits = crestmont_limits, .registers = arctic_wolf_registers,
		GENERIC(golden_cove, tremont, arctic_wolf) },
};
/* clang-format on */
