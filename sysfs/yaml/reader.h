/* What the parts of reading a machine file share. */
#pragma once

#include "base/yaml.h"
#include "sysfs/machine/machine.h"
#include "sysfs/yaml/format.h"

/* A PMU while the file is being read. */
struct pcat_pending_pmu {
	struct pcat_pmu_facts pmu;
	const struct pcat_folders *folders; /* shared, so never changed */
	const struct pcat_yaml *entry;	    /* that added it; NULL if it is inherited */
	/* Where this file set or removed each of its files, or NULL. */
	const struct pcat_yaml *given[PCAT_FILE_COUNT];
	bool is_verbatim[PCAT_FILE_COUNT];
	bool is_copied[PCAT_FILE_COUNT]; /* from the PMU that it is like */
	const char *ancestor; /* the base machine's PMU that it took its files from */
	bool is_removed;
};

struct pcat_reader {
	struct pcat_diag *diag;
	struct pcat_arena *arena;
	struct pcat_facts *facts;
	const struct pcat_facts *base; /* what the file extends, or NULL */
	PCAT_VECTOR(struct pcat_pending_pmu *) pmus;
	struct pcat_map pmus_by_name;
	const struct pcat_yaml *cpus; /* a null if the file leaves it out */
	bool may_be_snapshot;	      /* it states its origin and extends nothing */
	bool has_new_cpus;	      /* in place of the base machine's */
	struct pcat_set gone_offline; /* CPUs of the base machine */
	size_t size;		      /* so far, with patterns expanded */
};

#define pcat_reader_fail(reader, node, ...) \
	pcat_yaml_fail((reader)->diag, (node), __VA_ARGS__)

/* Counts bytes against the limit on a machine's size. */
int pcat_reader_spend(struct pcat_reader *reader, const struct pcat_yaml *node,
		      size_t bytes);
/* A scalar that has a value, and one that a sysfs file could hold. */
int pcat_read_word(struct pcat_reader *reader, const struct pcat_yaml *node,
		   const char **text);
/* The same, or {verbatim: TEXT}, or null, which gives NULL. */
int pcat_read_contents(struct pcat_reader *reader, const struct pcat_yaml *node,
		       const char **text, bool *is_verbatim);
/* Reports that the text is not what is expected there. */
int pcat_reject_contents(struct pcat_reader *reader, const struct pcat_yaml *node,
			 const char *text, const char *expected);
int pcat_check_entry_name(struct pcat_reader *reader, const struct pcat_yaml *node,
			  const char *name);
/* The value of a map whose only key is that word, or NULL. */
const struct pcat_yaml *pcat_marked_value(const struct pcat_yaml *node, const char *word);
/* A copy of the sorted files with the sorted changes made. A NULL text removes. */
int pcat_merge_files(struct pcat_arena *arena, const struct pcat_files *files,
		     const struct pcat_files *changes, struct pcat_files *merged);

/* The steps, in their order. A list that the file leaves out is NULL. */
int pcat_read_pmus(struct pcat_reader *reader, const struct pcat_yaml *remove,
		   const struct pcat_yaml *pmus);
/* The CPUs that are to go offline stay among the others until the masks are settled. */
int pcat_read_cpus(struct pcat_reader *reader);
int pcat_settle_gpus(struct pcat_reader *reader, const struct pcat_yaml *pmus);
int pcat_settle_masks(struct pcat_reader *reader);
int pcat_drop_offline_cpus(struct pcat_reader *reader);
int pcat_settle_types(struct pcat_reader *reader);
int pcat_read_tracepoints(struct pcat_reader *reader, const struct pcat_yaml *node);
int pcat_read_constants(struct pcat_reader *reader, const struct pcat_yaml *node);
