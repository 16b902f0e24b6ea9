#include "catalog/hardware/counters.h"

/* clang-format off */
const struct pcat_register_kind pcat_register_kinds[PCAT_REGISTER_KINDS] = {
	[PCAT_OFFCORE] = { 2, "its offcore events need more than the 2 response registers", false },
	[PCAT_OFFCORE_OUTSTANDING] = { 1, "its offcore events count outstanding requests, which only 1 response register can", false },
	[PCAT_OFFMODULE] = { 4, "its off-module events need more than the 4 response registers", false },
	[PCAT_SNOOP_0] = { 1, "its events differ in snoop_rsp, which has 1 register for each umask", false },
	[PCAT_SNOOP_1] = { 1, "its events differ in snoop_rsp, which has 1 register for each umask", false },
	[PCAT_LOAD_LATENCY] = { 1, "its events differ in ldlat, which has 1 register", false },
	[PCAT_FRONTEND] = { 1, "its events differ in frontend, which has 1 register", false },
	[PCAT_SLOTS_MODE] = { 1, "its top-down events are shares of one slots count, so they and slots need the same modifiers", false },
	[PCAT_THREAD_FILTER] = { 1, "its events differ in the thread filter, which the box has once", false },
	[PCAT_STATE_FILTER] = { 1, "its events differ in the state filter, which the box has once", false },
	[PCAT_OPCODE_FILTER] = { 1, "its events differ in the opcode filter, which the box has once", false },
	[PCAT_DEVICE_FILTER] = { 1, "its events differ in src_bdf, which the PMU has once, and an event without it would silently take its leader's", false },
	[PCAT_STREAM_FILTER] = { 1, "its events differ in the stream filter, which many SMMUs have once", true },
	[PCAT_BOX_FILTER] = { 1, "its events differ in their filter, which the PMU has once", false },
	[PCAT_UNGUARDED_FILTER] = { 1, "its events differ in their filter, which the PMU has once", false },
};
/* clang-format on */
