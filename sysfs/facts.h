/*
 * A machine as plain data: what a tree, a machine file or a catalog says, with nothing
 * interpreted or repaired. machine.h turns it into answers.
 */
#pragma once

#include "base/map.h"
#include "base/set.h"

/* Stands for a file that could not be read, or whose bytes are no text. */
#define PCAT_DAMAGED "<damaged>"
#define PCAT_UNKNOWN (-1)

/* Stored in catalogs, so the numbers are fixed. */
enum pcat_origin {
	PCAT_MODELLED = 0,
	PCAT_CAPTURED = 1,
};

/* The parts of a machine, largest first. */
enum pcat_level {
	PCAT_LEVEL_HOST,
	PCAT_LEVEL_SOCKET,
	PCAT_LEVEL_DIE,
	PCAT_LEVEL_NODE,
	PCAT_LEVEL_L3,
	PCAT_LEVEL_CLUSTER,
	PCAT_LEVEL_CORE,
	PCAT_LEVEL_CPU,
	PCAT_LEVEL_COUNT,
};

struct pcat_cpu {
	/*
	 * By level: 0; physical_package_id; die_id; the node's number; the lowest CPU of
	 * the L3, of the cluster and of the core; the CPU's number. Or PCAT_UNKNOWN.
	 */
	int32_t place[PCAT_LEVEL_COUNT];
	uint32_t midr; /* 0 if it has none */
};

struct pcat_file {
	const char *name;
	const char *text; /* trimmed, printable UTF-8 */
};

struct pcat_files {
	struct pcat_file *items;
	size_t count;
	size_t capacity;
};

enum pcat_folder {
	PCAT_FOLDER_FORMAT,
	PCAT_FOLDER_EVENTS, /* NAME.scale and the like are files of their own */
	PCAT_FOLDER_CAPS,
	PCAT_FOLDER_SINKS, /* where CoreSight can send a trace, and the id of each */
	PCAT_FOLDER_COUNT,
};

/* A PMU's folders, each sorted by name. PMUs that are alike share one. */
struct pcat_folders {
	struct pcat_files files[PCAT_FOLDER_COUNT];
};

enum pcat_pmu_file {
	PCAT_FILE_TYPE,
	PCAT_FILE_CPUMASK,
	PCAT_FILE_CPUS,
	PCAT_FILE_ASSOCIATED_CPUS,
	PCAT_FILE_ALIAS,
	PCAT_FILE_IDENTIFIER,
	/* The number of general counters. No kernel has this file, but a mock may. */
	PCAT_FILE_COUNTERS,
	/* A GPU has these in place of a type. They are not in a PMU's directory. */
	PCAT_FILE_GPUINFO,
	PCAT_FILE_GPU_DRIVER,
	PCAT_FILE_COUNT,
};

struct pcat_pmu_facts {
	const char *name;
	const char *files[PCAT_FILE_COUNT]; /* NULL where absent */
	size_t folders;			    /* a position in pcat_facts.folders */
};

enum pcat_tracefs {
	PCAT_TRACEFS_ABSENT = 0,
	PCAT_TRACEFS_READ = 1,
	PCAT_TRACEFS_UNREADABLE = 2,
};

struct pcat_tracepoints {
	enum pcat_tracefs state;
	struct pcat_files ids; /* "category:name" and its id file, sorted by name */
};

/* Start one with pcat_facts_init(), and end with pcat_facts_finish(). */
struct pcat_facts {
	const char *name;
	enum pcat_origin origin;
	const char *arch; /* as uname -m gives it, or NULL */
	/*
	 * As Linux's event tables spell it: "GenuineIntel-6-8F-8", "0x00800200",
	 * "0x489-0x8000000000000008-0x6220425", "IBM,3931,704,A01,3.7,002f". NULL if
	 * unknown, and on Arm, where each CPU has its MIDR.
	 */
	const char *cpu_id;
	int nmi_watchdog;		   /* 0, 1 or PCAT_UNKNOWN */
	PCAT_VECTOR(struct pcat_cpu) cpus; /* those online, in order; none if unknown */
	struct pcat_set offline;
	PCAT_VECTOR(struct pcat_pmu_facts) pmus;  /* in natural order of their names */
	PCAT_VECTOR(struct pcat_folders) folders; /* distinct, in order of first use */
	struct pcat_tracepoints tracepoints;
	struct pcat_files
		constants; /* other values of the whole machine, sorted by name */
	/* Damaged files that no member above can show, as sorted paths from the root. */
	struct pcat_strings damaged;
	bool met_io_error; /* so another scan may find more; it is never stored */
};

extern const char *const pcat_folder_names[PCAT_FOLDER_COUNT];
extern const char *const pcat_pmu_file_names[PCAT_FILE_COUNT];
extern const char *const pcat_level_names[PCAT_LEVEL_COUNT];

const char *pcat_origin_name(enum pcat_origin origin);
/* Returns false for a word that names none. */
bool pcat_origin_from_name(const char *name, enum pcat_origin *origin);

void pcat_facts_init(struct pcat_facts *facts);
/* Adds an online CPU whose places are unknown. Add them in rising order. */
int pcat_facts_add_cpu(struct pcat_arena *arena, struct pcat_facts *facts, int number);
/* Adds a PMU; its strings and files are borrowed. */
int pcat_facts_add_pmu(struct pcat_arena *arena, struct pcat_facts *facts,
		       const struct pcat_pmu_facts *pmu,
		       const struct pcat_folders *folders);
/* Sorts everything and merges equal folders, so that equal machines have equal facts. */
int pcat_facts_finish(struct pcat_arena *arena, struct pcat_facts *facts);

/* NULL if that CPU is not online. */
struct pcat_cpu *pcat_facts_find_cpu(const struct pcat_facts *facts, int number);
bool pcat_facts_has_pmu(const struct pcat_facts *facts, const char *name);
bool pcat_pmu_facts_is_gpu(const struct pcat_pmu_facts *pmu);
size_t pcat_facts_count_gpus(const struct pcat_facts *facts);

#define PCAT_MOST_GENERAL_COUNTERS 48
#define PCAT_COUNTER_COUNT_FORM "a number from 1 to 48"
/* Reads the text of PCAT_FILE_COUNTERS. Returns 0 if it is no such number. */
int pcat_parse_counter_count(const char *text);

void pcat_files_sort(struct pcat_files *files);
/* The text of that file in a sorted list, or NULL. */
const char *pcat_files_get(const struct pcat_files *files, const char *name);
