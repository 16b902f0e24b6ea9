#include "sysfs/mali/events.h"

#define T72X (1U << PCAT_MALI_MIDGARD_T72X)
#define MIDGARD (1U << PCAT_MALI_MIDGARD)
#define BIFROST_EARLY (1U << PCAT_MALI_BIFROST_EARLY)
#define BIFROST_LATE (1U << PCAT_MALI_BIFROST)
#define VALHALL_JM (1U << PCAT_MALI_VALHALL_JM)
#define VALHALL_CSF (1U << PCAT_MALI_VALHALL_CSF)
#define FIFTH (1U << PCAT_MALI_FIFTH)

#define BIFROST (BIFROST_EARLY | BIFROST_LATE)
#define VALHALL (VALHALL_JM | VALHALL_CSF)

static const char gpu_active[] = "Cycles in which the GPU has work queued or running";
static const char frag_active[] = "Cycles in which a shader core has fragment work";
static const char compute_active[] =
	"Cycles in which a shader core has vertex or compute work";
static const char arith_words[] = "Instruction words that the arithmetic pipes complete";
static const char ls_issue[] = "Instructions issued to the load/store pipe";
static const char tex_issue[] = "Instructions issued to the texture pipe";
static const char tex_filter[] =
	"Nearest equivalent: cycles of texture filtering (TEX_FILT_NUM_OPERATIONS), not instructions";

static const struct {
	const char *name;
	unsigned int generations;
	const char *terms;
	const char *unit;
	const char *description;
} events[] = {
	{ "GPU_ACTIVE", MIDGARD | BIFROST | VALHALL_JM, "block=frontend,index=6",
	  "cycles", gpu_active },
	{ "GPU_ACTIVE", T72X | VALHALL_CSF | FIFTH, "block=frontend,index=4", "cycles",
	  gpu_active },

	{ "FRAG_ACTIVE", T72X | MIDGARD | BIFROST | VALHALL, "block=shader,index=4",
	  "cycles", frag_active },
	{ "FRAG_ACTIVE", FIFTH, "block=shader,index=4", "cycles",
	  "Nearest equivalent: cycles in which a shader core has work of the main pass" },

	{ "COMPUTE_ACTIVE", T72X, "block=shader,index=17", "cycles", compute_active },
	{ "COMPUTE_ACTIVE", MIDGARD | BIFROST | VALHALL, "block=shader,index=22",
	  "cycles", compute_active },
	{ "COMPUTE_ACTIVE", FIFTH, "block=shader,index=22", "cycles",
	  "Nearest equivalent: cycles in which a shader core has compute or binning work" },

	{ "ARITH_WORDS", T72X, "block=shader,index=21", "instructions", arith_words },
	{ "ARITH_WORDS", MIDGARD, "block=shader,index=27", "instructions", arith_words },
	{ "ARITH_WORDS", BIFROST, "block=shader,index=28", "instructions",
	  "Nearest equivalent: instructions that the execution engine runs (EXEC_INSTR_COUNT)" },
	{ "ARITH_WORDS", VALHALL | FIFTH, "block=shader,index=27,count=3", "instructions",
	  "Nearest equivalent: instructions of the FMA, CVT and SFU pipes, added up" },

	{ "LS_ISSUE", T72X, "block=shader,index=24", "instructions", ls_issue },
	{ "LS_ISSUE", MIDGARD, "block=shader,index=32", "instructions", ls_issue },
	{ "LS_ISSUE", BIFROST | VALHALL | FIFTH, "block=shader,index=44,count=5",
	  "cycles",
	  "Nearest equivalent: cycles of load/store reads, writes and atomics, not instructions" },

	{ "TEX_ISSUE", T72X, "block=shader,index=29", "instructions", tex_issue },
	{ "TEX_ISSUE", MIDGARD, "block=shader,index=42", "instructions", tex_issue },
	{ "TEX_ISSUE", BIFROST_EARLY, "block=shader,index=40", "cycles",
	  "Nearest equivalent: cycles of texture issue (TEX_COORD_ISSUE), not instructions" },
	{ "TEX_ISSUE", BIFROST_LATE, "block=shader,index=43", "cycles", tex_filter },
	{ "TEX_ISSUE", VALHALL | FIFTH, "block=shader,index=39", "cycles", tex_filter },
};

int pcat_mali_add_events(struct pcat_arena *arena,
			 const struct pcat_mali_product *product,
			 struct pcat_layout *layout)
{
	for (size_t i = 0; i < PCAT_COUNT(events); i++) {
		struct pcat_definition event = {
			.name = events[i].name,
			.target = "",
			.terms = events[i].terms,
			.description = events[i].description,
			.unit = events[i].unit,
		};

		if (events[i].generations >> product->generation & 1 &&
		    pcat_append(arena, &layout->events, event))
			return -ENOMEM;
	}
	return 0;
}
