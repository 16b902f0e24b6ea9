/* What follows a name's colon: perf's letters, and libpfm4's and Intel's words. */
#pragma once

#include "catalog/spec/spec.h"

#define PCAT_MOST_PRECISE 3

enum pcat_privilege {
	PCAT_USER = 1 << 0,
	PCAT_KERNEL = 1 << 1,
	PCAT_HYPERVISOR = 1 << 2,
};

/* Letters that tell perf how to run, and change no attr. */
enum pcat_perf_flag {
	PCAT_MOST_PRECISE_POSSIBLE = 1 << 0,
	PCAT_SAMPLE_READ = 1 << 1,
	PCAT_WEAK_GROUP = 1 << 2,
	PCAT_BPF_COUNTER = 1 << 3,
	PCAT_RETIRE_LATENCY = 1 << 4,
	PCAT_NO_REGROUPING = 1 << 5,
};

/* In the order of their bits. */
#define PCAT_PERF_FLAG_LETTERS "PSWbRX"

struct pcat_modifiers {
	unsigned int levels; /* those to count in; 0 for all */
	unsigned int precise;
	unsigned int perf_flags;
	bool guest;
	bool host;
	bool exclude_idle;
	bool pinned;
	bool exclusive;
};

/* Intel's name for the upper half of config1, which several fields share. */
#define PCAT_SECOND_FILTER "filter1"

struct pcat_field_modifier {
	const char *name;
	const char *core_field;
	const char *uncore_field;
	const char *enabled_by; /* a one-bit field that must be set too, or NULL */
	bool is_libpfms;	/* libpfm4 takes it by that name */
	uint64_t value;
	bool has_value;
};

struct pcat_parsed_modifiers {
	struct pcat_modifiers flags;
	PCAT_VECTOR(struct pcat_field_modifier) fields;
	uint64_t period; /* 0 if neither it nor a frequency is given */
	bool is_frequency;
	int cpu;
	bool has_cpu;
	const char *warning; /* may be NULL */
};

/* It decides the few spellings that perf and libpfm4 read differently. */
enum pcat_dialect {
	PCAT_AFTER_OTHER_NAME,
	PCAT_AFTER_LIBPFM_NAME,
	PCAT_AFTER_LIBPFM_MODEL,
};

bool pcat_looks_like_modifier(const char *part);
int pcat_parse_modifiers(struct pcat_diag *diag, struct pcat_arena *arena,
			 const struct pcat_word *parts, size_t count,
			 enum pcat_dialect dialect, struct pcat_parsed_modifiers *parsed);
void pcat_modifiers_add(struct pcat_modifiers *modifiers,
			const struct pcat_modifiers *more);

/* Refuses a period or a freq with its top bit set, as the kernel does. */
int pcat_check_period(struct pcat_diag *diag, const char *name, uint64_t period);
