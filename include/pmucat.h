/*
 * libpmucat: from an event's name to a perf_event_attr and the CPUs to open it on.
 *
 * Errors. A function that returns int gives 0 or a negative errno, and sets its outputs
 * only on success; the _next_cpu functions are the exception. If a function that takes a
 * handle fails, pmucat_get_error() has the reason. A pointer argument may be NULL only
 * where the function's comment says so.
 *
 * Ownership. A list that a function creates belongs to the caller, who frees it, and
 * stays valid after the handle is refreshed or closed. Freeing NULL is harmless.
 * What a _get_ function returns is borrowed from its object. A position past the end of
 * a list gives NULL. A string that an object lacks is "", unless its comment says NULL.
 *
 * Options. An options struct begins with its size, and zero is the default for every
 * other member. NULL stands for all defaults. A flag or a member that this release does
 * not know is refused. Nothing that is passed in need outlive the call.
 *
 * Later releases. They may add members at the end of a struct, values to an enum, and
 * words wherever a string is one of a list, so allow for ones that you do not know.
 * Messages, warnings and descriptions are for people, and their wording may change.
 *
 * Threads. One thread uses a handle at a time; separate handles are independent. Lists
 * do not change, so any number of threads may read one.
 */
#ifndef PMUCAT_H
#define PMUCAT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

struct perf_event_attr;

const char *pmucat_version(void);

/* Frees a string or an array that a function gave the caller to free. Since 1.1. */
void pmucat_free(void *memory);

/* ---- Handles ---- */

/* One machine, with the tables and aliases that applied when it was last refreshed. */
struct pmucat;

enum pmucat_flag {
	/* Load no machine. Use it for work on the catalog alone, such as an import. */
	PMUCAT_NO_MACHINE = 1 << 0,
	/* Neither read nor write a catalog or the cache. */
	PMUCAT_NO_CATALOG = 1 << 1,
	/* Use the catalog that serves all users, in place of this user's. */
	PMUCAT_SYSTEM_CATALOG = 1 << 2,
	/* Skip /etc/pmucat and $XDG_CONFIG_HOME/pmucat. */
	PMUCAT_NO_DEFAULT_ALIASES = 1 << 3,
	/* Has no effect: every handle opens fast, and none holds a lock between calls. */
	PMUCAT_SHORT_LIVED = 1 << 4,
	/*
	 * Read the catalog and the cache, but write nothing anywhere. Calls that would
	 * change the catalog fail with -EROFS. Since 1.1.
	 */
	PMUCAT_READ_ONLY = 1 << 5,
};

struct pmucat_options {
	size_t size;
	/* The machine, as a folder that holds sys/ and proc/, or as a machine file. */
	const char *root;
	/*
	 * The name of a stored or stock machine. If this and root are NULL, the handle is
	 * for the host.
	 */
	const char *machine;
	/* By default $PMUCAT_DB, else $XDG_DATA_HOME/pmucat/catalog.db. */
	const char *catalog;
	/* Paths of alias files, ending in NULL. */
	const char *const *alias_files;
	/* Any of enum pmucat_flag. */
	uint64_t flags;
};

/*
 * Opens a handle. *cat is set even on failure, so that pmucat_get_error() can give the
 * reason, and must be closed either way. *cat is NULL only if memory ran out.
 */
int pmucat_open(const struct pmucat_options *options, struct pmucat **cat);
void pmucat_close(struct pmucat *cat);

/*
 * Picks up changes to the machine, the catalogs, the alias files and libpfm4. Strings and
 * the machine that were borrowed from the handle become invalid; lists stay valid. If the
 * refresh fails, the handle answers as it did before. Until it is refreshed, a call that
 * has to read tables that have changed fails with -ESTALE, rather than mix old and new.
 */
int pmucat_refresh(struct pmucat *cat);

/*
 * Returns true if pmucat_refresh() has something to pick up, or if that cannot be told.
 * It costs a few system calls; a handle with a root reads the whole root. Since 1.1.
 */
bool pmucat_is_stale(struct pmucat *cat);

/*
 * Lets a server bound what a client's question costs. may_go_on is called before each
 * event of a spec, each word of a search and each PMU of a plan, with about the bytes of
 * memory that the call holds by then. If it returns false, the call fails with
 * -ECANCELED. It must not use the handle. NULL removes it. Since 1.1.
 */
void pmucat_set_work_check(struct pmucat *cat,
			   bool (*may_go_on)(void *data, size_t bytes), void *data);

/* Why the last call on the handle failed. Valid until the next call; cat may be NULL. */
const char *pmucat_get_error(const struct pmucat *cat);

/*
 * If the last call refused a spec: "syntax", "unknown-event", "unknown-pmu",
 * "unknown-term", "value-range", "missing-parameter", "unavailable", "no-cpu",
 * "impossible-group" or "unknown-metric". NULL after any other failure.
 */
const char *pmucat_get_error_code(const struct pmucat *cat);

/*
 * Damaged sysfs files, aliases that hide an event, and default catalogs that cannot be
 * read. A later call that reads a catalog may add one at the end.
 */
const char *pmucat_get_warning(const struct pmucat *cat, size_t position);

/* ---- Machines ---- */

struct pmucat_machine;
struct pmucat_machines;

/* The handle's machine, or NULL if it has none. */
const struct pmucat_machine *pmucat_get_machine(const struct pmucat *cat);

/* Lists the stored machines, then each stock machine whose name no stored one has. */
int pmucat_list_machines(struct pmucat *cat, struct pmucat_machines **machines);
void pmucat_machines_free(struct pmucat_machines *machines);
size_t pmucat_machines_get_count(const struct pmucat_machines *machines);
const struct pmucat_machine *pmucat_machines_get(const struct pmucat_machines *machines,
						 size_t position);

const char *pmucat_machine_get_name(const struct pmucat_machine *machine);
/* "host", "path", "stored" or "stock". */
const char *pmucat_machine_get_location(const struct pmucat_machine *machine);
/* "captured", or "modelled" if its type numbers may be made up. */
const char *pmucat_machine_get_origin(const struct pmucat_machine *machine);
/*
 * The architecture and the CPU id are "" if unknown. On Arm, the CPU id lists each
 * distinct MIDR.
 */
const char *pmucat_machine_get_arch(const struct pmucat_machine *machine);
const char *pmucat_machine_get_cpu_id(const struct pmucat_machine *machine);
/* The online CPUs, such as "0-3,8". */
const char *pmucat_machine_get_cpus(const struct pmucat_machine *machine);
size_t pmucat_machine_get_socket_count(const struct pmucat_machine *machine);
size_t pmucat_machine_get_pmu_count(const struct pmucat_machine *machine);

/*
 * A socket's physical_package_id (-1 if there is no such socket) and its online CPUs.
 * Sockets of the handle's machine are numbered from 0.
 */
int64_t pmucat_get_socket_package_id(const struct pmucat *cat, size_t socket);
const char *pmucat_get_socket_cpus(const struct pmucat *cat, size_t socket);

/*
 * Stores the handle's machine in the catalog, replacing any machine of that name. If name
 * is NULL, a machine file is stored under the file's name, and any other machine under
 * its own. The name "host" is reserved for the host.
 */
int pmucat_store(struct pmucat *cat, const char *name);
/* Removes a stored machine; -ENOENT if there is none of that name. */
int pmucat_forget(struct pmucat *cat, const char *name);

/* ---- PMUs ---- */

struct pmucat_pmu;
struct pmucat_pmus;

/*
 * Lists the PMUs that pattern would select in a spec. If it selects none, lists those
 * whose name contains it. If pattern is NULL, lists all PMUs.
 */
int pmucat_list_pmus(struct pmucat *cat, const char *pattern, struct pmucat_pmus **pmus);
void pmucat_pmus_free(struct pmucat_pmus *pmus);
size_t pmucat_pmus_get_count(const struct pmucat_pmus *pmus);
const struct pmucat_pmu *pmucat_pmus_get(const struct pmucat_pmus *pmus, size_t position);

const char *pmucat_pmu_get_name(const struct pmucat_pmu *pmu);
const char *pmucat_pmu_get_family(const struct pmucat_pmu *pmu);
/* "core", "uncore", "software", "gpu" or "other". */
const char *pmucat_pmu_get_kind(const struct pmucat_pmu *pmu);
/* The type, index, socket and root complex are -1 if the PMU has none. */
int64_t pmucat_pmu_get_type(const struct pmucat_pmu *pmu);
int64_t pmucat_pmu_get_index(const struct pmucat_pmu *pmu);
int64_t pmucat_pmu_get_socket(const struct pmucat_pmu *pmu);
int64_t pmucat_pmu_get_root_complex(const struct pmucat_pmu *pmu);
const char *pmucat_pmu_get_cpus(const struct pmucat_pmu *pmu);
/*
 * The part of the machine that one open counter covers: "host", "socket", "die", "node",
 * "l3", "cluster", "core" or "cpu".
 */
const char *pmucat_pmu_get_domain(const struct pmucat_pmu *pmu);
const char *pmucat_pmu_get_associated_cpus(const struct pmucat_pmu *pmu);
const char *pmucat_pmu_get_alias(const struct pmucat_pmu *pmu);
const char *pmucat_pmu_get_identifier(const struct pmucat_pmu *pmu);
/* Why the PMU cannot be used; "" if it can. */
const char *pmucat_pmu_get_problem(const struct pmucat_pmu *pmu);
/*
 * Returns the name of a file in the PMU's format/ or caps/ folder, and sets *value to its
 * text, such as "config:0-7".
 */
const char *pmucat_pmu_get_format(const struct pmucat_pmu *pmu, size_t position,
				  const char **value);
const char *pmucat_pmu_get_cap(const struct pmucat_pmu *pmu, size_t position,
			       const char **value);

/* ---- Events ---- */

/* One name on one core PMU or one family of PMUs. */
struct pmucat_event;
struct pmucat_events;

enum pmucat_list_flag {
	/* Include deprecated and unavailable events. */
	PMUCAT_LIST_ALL = 1 << 0,
	/* Group events such as L2_RQSTS.* by event code, and list each group together. */
	PMUCAT_LIST_GROUPED = 1 << 1,
};

struct pmucat_filter {
	size_t size;
	/* A substring of the name, or a glob for the whole name. Case is ignored. */
	const char *pattern;
	/* A word that selects PMUs, as in a spec. */
	const char *pmu;
	/* As pmucat_event_get_source() gives it. */
	const char *source;
	/* Any of enum pmucat_list_flag. */
	uint64_t flags;
};

int pmucat_list_events(struct pmucat *cat, const struct pmucat_filter *filter,
		       struct pmucat_events **events);
void pmucat_events_free(struct pmucat_events *events);
size_t pmucat_events_get_count(const struct pmucat_events *events);
const struct pmucat_event *pmucat_events_get(const struct pmucat_events *events,
					     size_t position);
/* Reasons why the list may lack events, such as an unreadable tracefs. */
const char *pmucat_events_get_hint(const struct pmucat_events *events, size_t position);

const char *pmucat_event_get_name(const struct pmucat_event *event);
const char *pmucat_event_get_pmu(const struct pmucat_event *event);
/*
 * A spec that selects exactly this event: its name, with its PMU if the name alone would
 * select others.
 */
const char *pmucat_event_get_spec(const struct pmucat_event *event);
/*
 * "alias", "user", "intel", "arm", "linux", "sysfs", "perf-list", "generic", "builtin",
 * "tracepoint", "libpfm4", or "spec" for one that has no name.
 */
const char *pmucat_event_get_source(const struct pmucat_event *event);
/* Such as "event=0xd1,umask=0x20"; for an alias, the spec that it stands for. */
const char *pmucat_event_get_terms(const struct pmucat_event *event);
const char *pmucat_event_get_description(const struct pmucat_event *event);
const char *pmucat_event_get_long_description(const struct pmucat_event *event);
const char *pmucat_event_get_topic(const struct pmucat_event *event);
const char *pmucat_event_get_errata(const struct pmucat_event *event);
/* The hardware counters that the event may use: a list such as "0-3", or "fixed". */
const char *pmucat_event_get_counters(const struct pmucat_event *event);
/* Precise sampling: "supported" or "required". */
const char *pmucat_event_get_precise(const struct pmucat_event *event);
/* Why the event is unavailable on this machine; "" if it is available. */
const char *pmucat_event_get_problem(const struct pmucat_event *event);
/* With PMUCAT_LIST_GROUPED: the name, event code and description of its group. */
const char *pmucat_event_get_group(const struct pmucat_event *event);
const char *pmucat_event_get_group_terms(const struct pmucat_event *event);
const char *pmucat_event_get_group_description(const struct pmucat_event *event);
/* Multiply a raw count by the scale to get a value in the event's unit. */
double pmucat_event_get_scale(const struct pmucat_event *event);
const char *pmucat_event_get_unit(const struct pmucat_event *event);
/* The sampling period that its table suggests, or 0. */
uint64_t pmucat_event_get_period(const struct pmucat_event *event);
bool pmucat_event_is_deprecated(const struct pmucat_event *event);
/* True if the event counts for a whole package. Add one reading for each package. */
bool pmucat_event_is_per_pkg(const struct pmucat_event *event);
/* True if the event is a gauge: a reading is a level, so never subtract two. */
bool pmucat_event_is_snapshot(const struct pmucat_event *event);

/* ---- Your own events and aliases: they last as long as the handle ---- */

struct pmucat_event_definition {
	size_t size;
	const char *name;
	const char *terms;
	/* A PMU, family or glob; by default the core PMUs. */
	const char *pmu;
	/* Only for this CPU: a MIDR, or an id such as "GenuineIntel-6-8F". */
	const char *cpu;
	const char *description;
	const char *unit;
	double scale;
};

/*
 * Defines an event. Fails with -EEXIST if the name is defined already, and with -EINVAL
 * for bad terms.
 */
int pmucat_add_event(struct pmucat *cat,
		     const struct pmucat_event_definition *definition);
/*
 * Defines an alias for the first of specs that resolves on the machine. specs ends in
 * NULL. Fails with -EEXIST if the name is defined already, and with -EINVAL for a loop.
 */
int pmucat_add_alias(struct pmucat *cat, const char *name, const char *const *specs);

/* ---- From specs to configs ---- */

/* One perf_event_attr, and the CPUs to open it on. */
struct pmucat_config;
struct pmucat_configs;

struct pmucat_placement {
	size_t size;
	/* Keep only the configs that count for these CPUs, such as "0-3,8". */
	const char *cpus;
	/* Keep only those within "host", "socket:N", "die:N" or "node:N". */
	const char *scope;
};

/*
 * Turns a spec into one config or more, ordered by the spec's events and then by PMU. The
 * spec may be a list, with groups. If it is refused, pmucat_get_error_code() tells why.
 * placement may be NULL.
 */
int pmucat_encode(struct pmucat *cat, const char *spec,
		  const struct pmucat_placement *placement,
		  struct pmucat_configs **configs);
/*
 * Encodes several specs into one list. specs ends in NULL. If any spec is refused, the
 * whole call fails.
 */
int pmucat_encode_all(struct pmucat *cat, const char *const *specs,
		      const struct pmucat_placement *placement,
		      struct pmucat_configs **configs);

void pmucat_configs_free(struct pmucat_configs *configs);
size_t pmucat_configs_get_count(const struct pmucat_configs *configs);
const struct pmucat_config *pmucat_configs_get(const struct pmucat_configs *configs,
					       size_t position);
/* Reasons why the counts may mislead, such as CPUs that are left out. */
const char *pmucat_configs_get_warning(const struct pmucat_configs *configs,
				       size_t position);

/*
 * Iterates over the CPUs that any of the configs opens on. Pass -1 for the first, then
 * the last result. Returns -1 at the end.
 */
int pmucat_configs_next_cpu(const struct pmucat_configs *configs, int after);
/* The distinct PMUs of the configs, in order of first use. */
const char *pmucat_configs_get_pmu(const struct pmucat_configs *configs, size_t position);
/*
 * Gives a new list of the configs that open on one CPU, or on one PMU. It may be empty.
 */
int pmucat_configs_for_cpu(const struct pmucat_configs *configs, int cpu,
			   struct pmucat_configs **selected);
int pmucat_configs_for_pmu(const struct pmucat_configs *configs, const char *pmu,
			   struct pmucat_configs **selected);

/*
 * Overwrites all size bytes of attr; pass sizeof(*attr). Fails with -E2BIG if the config
 * needs a member that an attr of that size lacks. The error message goes to cat, which
 * may be NULL.
 */
int pmucat_fill_attr(struct pmucat *cat, const struct pmucat_config *config,
		     struct perf_event_attr *attr, size_t size);

/* Iterates over the CPUs to open the config on, as pmucat_configs_next_cpu() does. */
int pmucat_config_next_cpu(const struct pmucat_config *config, int after);
const char *pmucat_config_get_cpus(const struct pmucat_config *config);
const char *pmucat_config_get_domain(const struct pmucat_config *config);
/* The PMU that counts; for a generic or raw event, the core PMU. */
const char *pmucat_config_get_pmu(const struct pmucat_config *config);
uint32_t pmucat_config_get_type(const struct pmucat_config *config);
/* Word 0 is config, word 1 is config1, and so on. A word past the last is 0. */
uint64_t pmucat_config_get_word(const struct pmucat_config *config, size_t word);
/* The event that the config came from, which has the scale and unit. */
const struct pmucat_event *pmucat_config_get_event(const struct pmucat_config *config);
/*
 * The text of the event that the config came from, and that event's position among the
 * events of all the specs.
 */
const char *pmucat_config_get_spec(const struct pmucat_config *config);
size_t pmucat_config_get_spec_position(const struct pmucat_config *config);
/* The value of the name= term, or "". */
const char *pmucat_config_get_label(const struct pmucat_config *config);
/* Configs from one {} group have the same number, from 1 up. 0 means no group. */
unsigned int pmucat_config_get_group(const struct pmucat_config *config);

/*
 * An event on a GPU has no CPUs and no attr: its type and words mean nothing to
 * perf_event_open(), and pmucat_fill_attr() refuses it as "unavailable". It is the sum
 * of count counters, from index up, over every instance of the block "frontend", "tiler",
 * "memory" or "shader". For any other event these give NULL and 0.
 */
const char *pmucat_config_get_gpu_block(const struct pmucat_config *config);
unsigned int pmucat_config_get_gpu_index(const struct pmucat_config *config);
unsigned int pmucat_config_get_gpu_count(const struct pmucat_config *config);

/*
 * Writes the configs as one string for `perf stat -e`, or as a C initialiser for each.
 * Release *text with pmucat_free().
 */
int pmucat_configs_format_perf(struct pmucat *cat, const struct pmucat_configs *configs,
			       char **text);
int pmucat_configs_format_c(struct pmucat *cat, const struct pmucat_configs *configs,
			    char **text);

/*
 * Reads a file, or standard input for "-", with one spec on each line; blank lines and
 * those that start with # are skipped. The array ends in NULL; pmucat_free() releases it.
 */
int pmucat_read_specs(struct pmucat *cat, const char *path, char ***specs);

/* ---- Vendor tables ---- */

/* The tables from one imported path. Each table is for some CPU models or devices. */
struct pmucat_import;
struct pmucat_imports;
struct pmucat_table;

struct pmucat_import_options {
	size_t size;
	/*
	 * Some table files name no CPU. This is the CPU for those: a MIDR, or an id such
	 * as "GenuineIntel-6-8F". The default is the handle's machine, or else the host.
	 */
	const char *cpu;
	/* The core PMU that such a file is for, where a CPU has several. */
	const char *core_pmu;
	/*
	 * The step is "reading" (files) or "storing" (events), and the total is 0 if it
	 * is unknown. Return false to give up, with -ECANCELED. It must not use the
	 * catalog.
	 */
	bool (*progress)(void *data, const char *step, uint64_t done, uint64_t total);
	void *progress_data;
	/*
	 * For files that the caller fetched: the URL to record in place of their path,
	 * and their commit and its date, as YYYY-MM-DD. Each may be NULL. Since 1.1.
	 */
	const char *origin;
	const char *commit;
	const char *date;
};

/*
 * Imports folders, files and archives into the catalog. If one fails, none is imported.
 * paths ends in NULL, and "-" is standard input. An import replaces an earlier one of the
 * same name. Every handle, this one included, sees the new events after pmucat_refresh().
 * imported may be NULL.
 */
int pmucat_import_tables(struct pmucat *cat, const char *const *paths,
			 const struct pmucat_import_options *options,
			 struct pmucat_imports **imported);
/*
 * A line for people if the handle's CPU has no imported table and one could help, else
 * NULL. A list of events has it among its hints. Since 1.1.
 */
const char *pmucat_get_table_hint(const struct pmucat *cat);
/*
 * Removes imports by name. names ends in NULL. If one is unknown, the call fails with
 * -ENOENT and removes none.
 */
int pmucat_remove_imports(struct pmucat *cat, const char *const *names);

/*
 * Lists the imports in the handle's catalog, then those in the system's catalog if the
 * handle uses that too.
 */
int pmucat_list_imports(struct pmucat *cat, struct pmucat_imports **imports);
void pmucat_imports_free(struct pmucat_imports *imports);
size_t pmucat_imports_get_count(const struct pmucat_imports *imports);
const struct pmucat_import *pmucat_imports_get(const struct pmucat_imports *imports,
					       size_t position);
/* What an import left out or doubts, or what importing again would add. */
const char *pmucat_imports_get_warning(const struct pmucat_imports *imports,
				       size_t position);

const char *pmucat_import_get_name(const struct pmucat_import *import);
/* As pmucat_event_get_source() gives it. */
const char *pmucat_import_get_source(const struct pmucat_import *import);
/* The release of the tables, or else the date of the newest file, or else "". */
const char *pmucat_import_get_version(const struct pmucat_import *import);
/* Where the import was read from, and the catalog that holds it. */
const char *pmucat_import_get_path(const struct pmucat_import *import);
const char *pmucat_import_get_catalog(const struct pmucat_import *import);
/* As the options gave them, or "". Since 1.1. */
const char *pmucat_import_get_commit(const struct pmucat_import *import);
const char *pmucat_import_get_date(const struct pmucat_import *import);
/* Whether importing the same files again would add to it. Since 1.1. */
bool pmucat_import_is_outdated(const struct pmucat_import *import);
size_t pmucat_import_get_event_count(const struct pmucat_import *import);
/* Since 1.1. */
size_t pmucat_import_get_metric_count(const struct pmucat_import *import);
size_t pmucat_import_get_table_count(const struct pmucat_import *import);
const struct pmucat_table *pmucat_import_get_table(const struct pmucat_import *import,
						   size_t position);

const char *pmucat_table_get_name(const struct pmucat_table *table);
/* The version that the vendor gave the table, or "". */
const char *pmucat_table_get_version(const struct pmucat_table *table);
/* The CPU ids, MIDRs or PMU identifiers that the table is for, separated by blanks. */
const char *pmucat_table_get_patterns(const struct pmucat_table *table);
size_t pmucat_table_get_event_count(const struct pmucat_table *table);
/* Since 1.1. */
size_t pmucat_table_get_metric_count(const struct pmucat_table *table);
/* True if the table applies to the handle's machine. */
bool pmucat_table_is_selected(const struct pmucat_table *table);

/* ---- Search, explain and decode ---- */

/*
 * Finds the events whose name, PMU or description has every word of the query, best
 * first. Any text is a valid query: characters other than letters and digits only
 * separate words. The filter is as for pmucat_list_events(), but cannot have
 * PMUCAT_LIST_GROUPED. The first search for a kind of machine builds an index, which
 * later searches use.
 */
int pmucat_search_events(struct pmucat *cat, const char *query,
			 const struct pmucat_filter *filter,
			 struct pmucat_events **events);

/* What pmucat_explain() or pmucat_decode() found: one encoding or more. */
struct pmucat_inspection;
/* The config words of one event, on the PMUs of a family that have the same format. */
struct pmucat_encoding;
/* Some bits of a config word, with the name that the PMU's format gives them. */
struct pmucat_field;
/* The definition that one source has for a name. */
struct pmucat_origin;
/* An event whose config words are those of an encoding, or close to them. */
struct pmucat_match;

/*
 * Shows how a spec is encoded. It accepts the same specs as pmucat_encode(). Each
 * encoding lists its origins.
 */
int pmucat_explain(struct pmucat *cat, const char *spec,
		   const struct pmucat_placement *placement,
		   struct pmucat_inspection **inspection);
/*
 * Finds the names of an encoding. spec is any spec, a config such as "0x20d1", or terms
 * with no PMU, such as "type=3,config=0x10000". Without a type, the core PMUs are meant.
 * Each encoding lists its matches; the call succeeds even if there are none.
 */
int pmucat_decode(struct pmucat *cat, const char *spec,
		  struct pmucat_inspection **inspection);
void pmucat_inspection_free(struct pmucat_inspection *inspection);
const struct pmucat_encoding *
pmucat_inspection_get_encoding(const struct pmucat_inspection *inspection,
			       size_t position);
/* What pmucat_encode() gives for the spec; NULL after pmucat_decode(). */
const struct pmucat_configs *
pmucat_inspection_get_configs(const struct pmucat_inspection *inspection);
/*
 * Returns the names of PMUs that the spec could have meant but does not use, and sets
 * *reason.
 */
const char *pmucat_inspection_get_left_out(const struct pmucat_inspection *inspection,
					   size_t position, const char **reason);

/* The text of the event that the encoding came from. */
const char *pmucat_encoding_get_spec(const struct pmucat_encoding *encoding);
/*
 * The PMU, or the family if there are several PMUs. "" if the machine has no PMU for it.
 */
const char *pmucat_encoding_get_pmu(const struct pmucat_encoding *encoding);
/* The name of each of the encoding's PMUs. */
const char *pmucat_encoding_get_instance(const struct pmucat_encoding *encoding,
					 size_t position);
/* The attr's type. -1 if the PMUs have different types, and for a GPU. */
int64_t pmucat_encoding_get_type(const struct pmucat_encoding *encoding);
/* False for a GPU's counter, whose words mean nothing to perf_event. */
bool pmucat_encoding_has_attr(const struct pmucat_encoding *encoding);
/*
 * Word 0 is config, word 1 is config1, and so on. Stray bits are those that are set but
 * belong to no field.
 */
uint64_t pmucat_encoding_get_word(const struct pmucat_encoding *encoding, size_t word);
uint64_t pmucat_encoding_get_stray_bits(const struct pmucat_encoding *encoding,
					size_t word);
/* The words written as terms, without any stray bits. */
const char *pmucat_encoding_get_terms(const struct pmucat_encoding *encoding);
/* The CPUs of all the PMUs together, and the domain, as for pmucat_pmu_get_domain(). */
const char *pmucat_encoding_get_cpus(const struct pmucat_encoding *encoding);
const char *pmucat_encoding_get_domain(const struct pmucat_encoding *encoding);
/* Remarks on the bits, such as fields that overlap. */
const char *pmucat_encoding_get_note(const struct pmucat_encoding *encoding,
				     size_t position);
/*
 * The fields, ordered by word and lowest bit. A field that overlaps one of the terms is
 * left out.
 */
const struct pmucat_field *
pmucat_encoding_get_field(const struct pmucat_encoding *encoding, size_t position);
/* The definition that was used; NULL after pmucat_decode(). */
const struct pmucat_event *
pmucat_encoding_get_event(const struct pmucat_encoding *encoding);
/* The origins, in order of precedence. */
const struct pmucat_origin *
pmucat_encoding_get_origin(const struct pmucat_encoding *encoding, size_t position);
/* The matches, with the exact ones first. */
const struct pmucat_match *
pmucat_encoding_get_match(const struct pmucat_encoding *encoding, size_t position);

const char *pmucat_field_get_name(const struct pmucat_field *field);
size_t pmucat_field_get_word(const struct pmucat_field *field);
/* The field's bits in its word: as a mask, and as text such as "8-15,32-55". */
uint64_t pmucat_field_get_mask(const struct pmucat_field *field);
const char *pmucat_field_get_bits(const struct pmucat_field *field);
uint64_t pmucat_field_get_value(const struct pmucat_field *field);

const struct pmucat_event *pmucat_origin_get_event(const struct pmucat_origin *origin);
/* The table, alias file or libpfm4 model, or "". */
const char *pmucat_origin_get_table(const struct pmucat_origin *origin);
/*
 * "chosen" for the definition that is used, and for an alias that led to it. Any other
 * "agrees" with the chosen one or "differs" from it; or is "indirect", if only one of the
 * two is generic, so that the kernel decides; or is "unavailable".
 */
const char *pmucat_origin_get_status(const struct pmucat_origin *origin);
/* How the origin differs, or why it is indirect or unavailable; otherwise "". */
const char *pmucat_origin_get_detail(const struct pmucat_origin *origin);

const struct pmucat_event *pmucat_match_get_event(const struct pmucat_match *match);
/* True if the event gives exactly these words, once its parameters are filled in. */
bool pmucat_match_is_exact(const struct pmucat_match *match);
/*
 * The terms to add to the event to get these words: its parameters, and modifiers such as
 * "cmask=0x1".
 */
const char *pmucat_match_get_added_terms(const struct pmucat_match *match);

/* ---- Machine files, mocks and comparisons ---- */

struct pmucat_export_options {
	size_t size;
	/* In place of the machine's own name. */
	const char *name;
	/* "captured" or "modelled", in place of the machine's own origin. */
	const char *origin;
};

/* Writes the handle's machine as a machine file. Release *text with pmucat_free(). */
int pmucat_format_snapshot(struct pmucat *cat,
			   const struct pmucat_export_options *options, char **text);
/* Writes the machine file to path, which is replaced in one step. */
int pmucat_write_snapshot(struct pmucat *cat, const struct pmucat_export_options *options,
			  const char *path);
/*
 * Writes the handle's machine as a sysfs and procfs tree. Fails with -ENOTEMPTY unless
 * the folder is absent or empty. After a failure, the folder is as it was.
 */
int pmucat_write_mock(struct pmucat *cat, const struct pmucat_export_options *options,
		      const char *folder);

/*
 * The functions below use the handle's catalog and aliases, but not its machine. Where
 * they take a machine, that is "host", a stored or stock machine's name, or else a path.
 */

struct pmucat_fleet_options {
	size_t size;
	/*
	 * Called before each machine; the step is "storing" or "checking". Return false
	 * to give up, with -ECANCELED. It must not use the catalog.
	 */
	bool (*progress)(void *data, const char *step, uint64_t done, uint64_t total);
	void *progress_data;
};

/*
 * Stores machine files and trees, each named as by pmucat_store(). paths ends in NULL. If
 * one fails, none is stored. If stored is not NULL, *stored is set to the list of them.
 */
int pmucat_store_paths(struct pmucat *cat, const char *const *paths,
		       const struct pmucat_fleet_options *options,
		       struct pmucat_machines **stored);

/* Warnings about damaged files in the machines that pmucat_store_paths() stored. */
const char *pmucat_machines_get_warning(const struct pmucat_machines *machines,
					size_t position);

/* One thing that differs, on any number of PMUs of one family. */
struct pmucat_difference;
struct pmucat_differences;

/*
 * Compares two machines. Type numbers and tracepoint ids are ignored. The list is empty
 * if nothing else differs.
 */
int pmucat_diff(struct pmucat *cat, const char *before, const char *after,
		struct pmucat_differences **differences);
void pmucat_differences_free(struct pmucat_differences *differences);
size_t pmucat_differences_get_count(const struct pmucat_differences *differences);
const struct pmucat_difference *
pmucat_differences_get(const struct pmucat_differences *differences, size_t position);

/* "added", "removed" or "changed". */
const char *pmucat_difference_get_change(const struct pmucat_difference *difference);
/*
 * What differs: "machine", "pmu", "property" (of a PMU, such as its cpumask), "format",
 * "cap" or "event".
 */
const char *pmucat_difference_get_subject(const struct pmucat_difference *difference);
/* The name of the event, field or property. For a PMU, the name of its family. */
const char *pmucat_difference_get_name(const struct pmucat_difference *difference);
/* The value on each machine, for people to read. NULL for the machine that lacks it. */
const char *pmucat_difference_get_before(const struct pmucat_difference *difference);
const char *pmucat_difference_get_after(const struct pmucat_difference *difference);
/*
 * The PMUs that have the difference: one by one, or as a pattern such as
 * "uncore_imc_{0..7}".
 */
const char *pmucat_difference_get_pmu(const struct pmucat_difference *difference,
				      size_t position);
const char *pmucat_difference_get_pmu_pattern(const struct pmucat_difference *difference);

/*
 * Whether each spec works on each machine: it resolves, the driver is not known to refuse
 * it, and its {} groups can fit. Machines that differ only in type numbers and tracepoint
 * ids are of one kind, and share their verdicts. Kinds count from 0.
 */
struct pmucat_report;
struct pmucat_verdict;

/*
 * Checks each spec on each machine. Both arrays end in NULL. If machines is NULL or
 * empty, every stored machine except the host is checked, and the call fails with -ENOENT
 * if there is none. A refused spec gives a verdict, and does not fail the call.
 */
int pmucat_check(struct pmucat *cat, const char *const *specs,
		 const char *const *machines, const struct pmucat_fleet_options *options,
		 struct pmucat_report **report);
void pmucat_report_free(struct pmucat_report *report);
size_t pmucat_report_get_machine_count(const struct pmucat_report *report);
size_t pmucat_report_get_kind_count(const struct pmucat_report *report);
/*
 * The machine, named as it was asked for. If kind is not NULL, *kind is set to the
 * machine's kind.
 */
const struct pmucat_machine *pmucat_report_get_machine(const struct pmucat_report *report,
						       size_t position, size_t *kind);
/* As pmucat_get_warning() would give for a machine of that kind. */
const char *pmucat_report_get_warning(const struct pmucat_report *report, size_t kind,
				      size_t position);
const struct pmucat_verdict *pmucat_report_get_verdict(const struct pmucat_report *report,
						       size_t kind, size_t spec);

/*
 * The error code and message that pmucat_encode() would give. Both are NULL if the spec
 * resolves.
 */
const char *pmucat_verdict_get_error_code(const struct pmucat_verdict *verdict);
const char *pmucat_verdict_get_error(const struct pmucat_verdict *verdict);
const char *pmucat_verdict_get_warning(const struct pmucat_verdict *verdict,
				       size_t position);

/* ---- Planning groups ---- */

/* Events that fit one PMU at once, to be opened under one leader on each of some CPUs. */
struct pmucat_group;
struct pmucat_plan;

/*
 * Splits the specs, which end in NULL, into the fewest groups that fit the counters. It
 * opens nothing, so it serves for any machine. Events in {} stay a group of their own; if
 * that cannot work, the call fails with -EINVAL and the code "impossible-group".
 */
int pmucat_plan_groups(struct pmucat *cat, const char *const *specs,
		       const struct pmucat_placement *placement,
		       struct pmucat_plan **plan);
void pmucat_plan_free(struct pmucat_plan *plan);
/* There is at least one group. They come PMU by PMU, in order of first use. */
size_t pmucat_plan_get_count(const struct pmucat_plan *plan);
const struct pmucat_group *pmucat_plan_get(const struct pmucat_plan *plan,
					   size_t position);
/* The number of file descriptors that opening all the groups takes. */
uint64_t pmucat_plan_get_descriptor_count(const struct pmucat_plan *plan);
/* The configs' warnings, what the plan assumed, and what it could not prove. */
const char *pmucat_plan_get_warning(const struct pmucat_plan *plan, size_t position);

/* The leader's PMU. A software event in a {} group may have another. */
const char *pmucat_group_get_pmu(const struct pmucat_group *group);
/*
 * The CPUs to open the group on. If a member has other CPUs too, it is in other groups
 * for those.
 */
const char *pmucat_group_get_cpus(const struct pmucat_group *group);
int pmucat_group_next_cpu(const struct pmucat_group *group, int after);
/* The members, with the leader first. */
size_t pmucat_group_get_count(const struct pmucat_group *group);
const struct pmucat_config *pmucat_group_get(const struct pmucat_group *group,
					     size_t position);
/* True if the leader is a slots event that was added because top-down events need it. */
bool pmucat_group_has_added_leader(const struct pmucat_group *group);
/* The number of members times the number of CPUs; 0 if the CPUs are unknown. */
uint64_t pmucat_group_get_descriptor_count(const struct pmucat_group *group);
/* How many general counters the plan took the PMU to have; 0 if it has no limit. */
size_t pmucat_group_get_counter_count(const struct pmucat_group *group);
/* Where that number is from: "machine" (since 1.1), "table", "built-in" or "assumed". */
const char *pmucat_group_get_counters_source(const struct pmucat_group *group);
/* False if the search gave up before proving that the PMU needs this many groups. */
bool pmucat_group_is_fewest(const struct pmucat_group *group);

/* ---- Metrics. All of this section is since 1.1. ---- */

/* A formula over events, as one machine has it: on a hybrid, often for one core PMU. */
struct pmucat_metric;
struct pmucat_metrics;

struct pmucat_metric_options {
	size_t size;
	/*
	 * Such as "system_tsc_freq=2e9", ending in NULL: constants that the machine does
	 * not tell, or that are to be other than it tells.
	 */
	const char *const *constants;
};

/* In order of name. The filter is as for events, less PMUCAT_LIST_GROUPED. */
int pmucat_list_metrics(struct pmucat *cat, const struct pmucat_filter *filter,
			const struct pmucat_metric_options *options,
			struct pmucat_metrics **metrics);
/* The same for those that pmucat_search_events() would find, best first. */
int pmucat_search_metrics(struct pmucat *cat, const char *query,
			  const struct pmucat_filter *filter,
			  struct pmucat_metrics **metrics);
/*
 * The names end in NULL. Each is a metric, a group, a glob for the usable metrics that it
 * matches, or a comma list of those. A name that the machine does not know is refused as
 * "unknown-metric". A metric that it knows but cannot use is in the list, with a problem.
 */
int pmucat_select_metrics(struct pmucat *cat, const char *const *names,
			  const struct pmucat_metric_options *options,
			  struct pmucat_metrics **metrics);
void pmucat_metrics_free(struct pmucat_metrics *metrics);
size_t pmucat_metrics_get_count(const struct pmucat_metrics *metrics);
const struct pmucat_metric *pmucat_metrics_get(const struct pmucat_metrics *metrics,
					       size_t position);
/* The spec of each distinct event that the metrics need opened. */
const char *pmucat_metrics_get_event(const struct pmucat_metrics *metrics,
				     size_t position);
/* What the list lacks and why, such as tables that were imported without metrics. */
const char *pmucat_metrics_get_hint(const struct pmucat_metrics *metrics,
				    size_t position);

const char *pmucat_metric_get_name(const struct pmucat_metric *metric);
/* The core PMU that it is for, else the PMU or family of all its events, else "". */
const char *pmucat_metric_get_pmu(const struct pmucat_metric *metric);
/* "user", "intel", "arm", "linux" or "builtin"; and the table or file, or "". */
const char *pmucat_metric_get_source(const struct pmucat_metric *metric);
const char *pmucat_metric_get_table(const struct pmucat_metric *metric);
const char *pmucat_metric_get_group(const struct pmucat_metric *metric, size_t position);
/* In Linux's language, whatever the source. Its result times the scale is in the unit. */
const char *pmucat_metric_get_formula(const struct pmucat_metric *metric);
double pmucat_metric_get_scale(const struct pmucat_metric *metric);
const char *pmucat_metric_get_unit(const struct pmucat_metric *metric);
const char *pmucat_metric_get_description(const struct pmucat_metric *metric);
const char *pmucat_metric_get_long_description(const struct pmucat_metric *metric);
/* A formula that holds when the value deserves a look. */
const char *pmucat_metric_get_threshold(const struct pmucat_metric *metric);
/* Its place in the top-down tree. The roots have level 1; a metric outside it has 0. */
const char *pmucat_metric_get_parent(const struct pmucat_metric *metric);
unsigned int pmucat_metric_get_level(const struct pmucat_metric *metric);
/* Why it cannot be counted on this machine; "" if it can. */
const char *pmucat_metric_get_problem(const struct pmucat_metric *metric);
/*
 * How it is refused, as pmucat_get_error_code() would say. NULL if it resolves, and so
 * can be evaluated, even if its problem is that the kernel will not count one of its
 * events.
 */
const char *pmucat_metric_get_error_code(const struct pmucat_metric *metric);
/* Reasons why its value may mislead or be missing. */
const char *pmucat_metric_get_warning(const struct pmucat_metric *metric,
				      size_t position);
/* Its events, each as pmucat_metrics_get_event() spells it. */
const char *pmucat_metric_get_event(const struct pmucat_metric *metric, size_t position);
/* Returns a name, and sets *value: for the whole machine, or NaN if that is unknown. */
const char *pmucat_metric_get_constant(const struct pmucat_metric *metric,
				       size_t position, double *value);

/*
 * These take a list that the handle gave since its last refresh, else -ESTALE, and refuse
 * one with a metric that does not resolve or with no event. A config's spec position is
 * that of its event in the list. A plan keeps a metric's events in one group where they
 * fit and its table allows, so an event may be in several groups.
 */
int pmucat_encode_metrics(struct pmucat *cat, const struct pmucat_metrics *metrics,
			  const struct pmucat_placement *placement,
			  struct pmucat_configs **configs);
int pmucat_plan_metrics(struct pmucat *cat, const struct pmucat_metrics *metrics,
			const struct pmucat_placement *placement,
			struct pmucat_plan **plan);

/*
 * pmucat_check(), with verdicts on metrics after those on the specs: one for each of the
 * names, which are as for pmucat_select_metrics(). Either array may be NULL.
 */
int pmucat_check_metrics(struct pmucat *cat, const char *const *specs,
			 const char *const *names, const char *const *machines,
			 const struct pmucat_fleet_options *options,
			 struct pmucat_report **report);

/* A metric's result for one place and time. A list of them keeps its metrics alive. */
struct pmucat_value;
struct pmucat_values;

struct pmucat_sample {
	size_t size;
	/*
	 * One for each event of the metrics: summed over its configs and CPUs, and
	 * extrapolated for multiplexing, but without the event's scale. NaN for none;
	 * a negative count is taken for none too.
	 */
	const double *counts;
	size_t count;
	double seconds; /* for duration_time; 0 if unknown */
	/* For user_time and system_time; NULL if unknown, since either may well be 0. */
	const double *user_seconds;
	const double *system_seconds;
	/*
	 * If the counts are of a part of the machine: its CPUs, such as a socket's, or
	 * its one PMU. Metrics that do not apply to that part get no value.
	 */
	const char *cpus;
	const char *pmu;
};

/* cat takes the message, and may be NULL. */
int pmucat_evaluate(struct pmucat *cat, const struct pmucat_metrics *metrics,
		    const struct pmucat_sample *sample, struct pmucat_values **values);
/*
 * For each interval and place of what `perf stat -x,`, `perf stat -j` or `pmucat stat
 * --json` wrote; "-" is standard input. The metrics must be the handle's, as above.
 */
int pmucat_evaluate_file(struct pmucat *cat, const struct pmucat_metrics *metrics,
			 const char *path, struct pmucat_values **values);
void pmucat_values_free(struct pmucat_values *values);
size_t pmucat_values_get_count(const struct pmucat_values *values);
const struct pmucat_value *pmucat_values_get(const struct pmucat_values *values,
					     size_t position);
/* What holds for all of the values, such as that kernel mode was not counted. */
const char *pmucat_values_get_warning(const struct pmucat_values *values,
				      size_t position);

enum pmucat_threshold {
	/* The metric has none, or what it needs is missing. */
	PMUCAT_THRESHOLD_UNKNOWN,
	PMUCAT_THRESHOLD_NOT_PASSED,
	PMUCAT_THRESHOLD_PASSED,
};

const struct pmucat_metric *pmucat_value_get_metric(const struct pmucat_value *value);
/* In the metric's unit; NaN unless the status is "computed". */
double pmucat_value_get_number(const struct pmucat_value *value);
/*
 * "computed", "missing-count", "missing-constant", "undefined" as after a division by
 * zero, or "unavailable" if the metric does not resolve.
 */
const char *pmucat_value_get_status(const struct pmucat_value *value);
/* Why it has no number; and why its number may mislead. */
const char *pmucat_value_get_reason(const struct pmucat_value *value);
const char *pmucat_value_get_warning(const struct pmucat_value *value);
/* The least fraction of the time for which one of its events was counting. */
double pmucat_value_get_coverage(const struct pmucat_value *value);
enum pmucat_threshold pmucat_value_get_threshold(const struct pmucat_value *value);
/* The end of its interval, in seconds; NaN without intervals. */
double pmucat_value_get_time(const struct pmucat_value *value);
/* The one PMU that it is of, such as a root complex; else the metric's. */
const char *pmucat_value_get_pmu(const struct pmucat_value *value);
/* Returns "cpu", "socket", "node" and so on, and sets *number; NULL if it has none. */
const char *pmucat_value_get_part(const struct pmucat_value *value, int64_t *number);
/* Its place as the file spells it, such as "S0-D0-C3". */
const char *pmucat_value_get_place(const struct pmucat_value *value);

/* ---- Counting ---- */

/* Open counters. They outlive the handle, and one thread uses them at a time. */
struct pmucat_counters;
/*
 * One event's count, or a part of it, as of the last read. It is valid until the counters
 * are closed.
 */
struct pmucat_count;
/* A kernel for any machine, on a virtual clock. Since 1.1. */
struct pmucat_simulation;

enum pmucat_target {
	/* The thread that opens the counters. */
	PMUCAT_TARGET_THREAD,
	/* Every thread of a running process, and all that they go on to start. */
	PMUCAT_TARGET_PROCESS,
	/*
	 * A child that waits to call exec, and all that it goes on to start. Start the
	 * counters, then let it go: they count from its exec.
	 */
	PMUCAT_TARGET_COMMAND,
	/* All that runs on some CPUs, and the uncore PMUs that serve them. */
	PMUCAT_TARGET_CPUS,
	/* All that runs in a cgroup, and in those below it. Since 1.1. */
	PMUCAT_TARGET_CGROUP,
};

/* Since 1.1. */
enum pmucat_counter_flag {
	/* Look at the clock with each read, for pmucat_counters_get_elapsed(). */
	PMUCAT_TIMED = 1 << 0,
	/*
	 * For PMUCAT_TARGET_THREAD: that thread reads its running counters with no system
	 * call. Where the kernel does not allow it, a warning says so and read() is used.
	 */
	PMUCAT_READ_IN_USER_SPACE = 1 << 1,
};

struct pmucat_counter_options {
	size_t size;
	enum pmucat_target target;
	/* The process or command; 0 is this process. */
	int pid;
	/* For CPUs and a cgroup, as in pmucat_placement; by default the whole host. */
	const char *cpus;
	const char *scope;

	/* The rest are since 1.1. */

	/* As /proc/PID/cgroup gives it, such as "/system.slice"; or its folder's path. */
	const char *cgroup;
	/* Count on this in place of the running kernel. */
	struct pmucat_simulation *simulation;
	/* Any of enum pmucat_counter_flag. */
	uint64_t flags;
	/*
	 * Names and constants as for pmucat_select_metrics(), each ending in NULL. The
	 * metrics' events follow those of the specs, and NULL specs then stand for none.
	 */
	const char *const *metrics;
	const char *const *constants;
};

/*
 * Reads a simulation file for the handle's machine, which need not be the host. Counters
 * that are opened on it share its PMUs and its clock, and one thread at a time uses them
 * all. It outlives the handle, and they outlive it. These three are since 1.1.
 */
int pmucat_simulation_open(struct pmucat *cat, const char *path,
			   struct pmucat_simulation **simulation);
void pmucat_simulation_close(struct pmucat_simulation *simulation);
/* Lets time pass, at once. Fails with -EOVERFLOW if a count could pass 63 bits. */
int pmucat_simulation_advance(struct pmucat_simulation *simulation, uint64_t nanoseconds);

/*
 * Opens stopped counters for the specs, which end in NULL; NULL is the default set. An
 * event that this host cannot count is marked so, and the call fails if that is all of
 * them. A failure leaves nothing open. The handle must be for the host, or for the
 * simulation's machine; CPUs that came online since its last refresh are left out. With
 * NULL, the call uses a handle of its own, without a catalog, and a failure has no
 * message.
 */
int pmucat_counters_open(struct pmucat *cat, const char *const *specs,
			 const struct pmucat_counter_options *options,
			 struct pmucat_counters **counters);
/*
 * Closes and frees the counters, even if it fails. The error message goes to cat, which
 * may be NULL.
 */
int pmucat_counters_close(struct pmucat *cat, struct pmucat_counters *counters);

/*
 * Counts add up from one start to the next, until they are reset. Stopping also reads.
 * A read that fails leaves what it could not read as not counted, and reads the rest.
 * A forked child gets -EPERM if it stops counters that its parent started, or starts
 * ones that count its parent; it may read and close them.
 */
int pmucat_counters_start(struct pmucat_counters *counters);
int pmucat_counters_stop(struct pmucat_counters *counters);
int pmucat_counters_reset(struct pmucat_counters *counters);
/* Updates the counts. It makes one read() for each group, and allocates nothing. */
int pmucat_counters_read(struct pmucat_counters *counters);
/*
 * Reads, and sets each count to its growth since the previous read. Nothing is lost
 * between intervals.
 */
int pmucat_counters_read_interval(struct pmucat_counters *counters);
/* Why the latest failed start, stop, reset or read failed. */
const char *pmucat_counters_get_error(const struct pmucat_counters *counters);
/*
 * Samples a GPU's 32-bit counters, which otherwise saturate within seconds and are then
 * not counted. Returns the milliseconds after which to call it, or read, again: 0 if
 * these counters never need it. It changes no count; the next read reports a failure.
 */
unsigned int pmucat_counters_tend(struct pmucat_counters *counters);
/* Reasons why a count may mislead. Stopping and reading can add more. */
const char *pmucat_counters_get_warning(const struct pmucat_counters *counters,
					size_t position);

/*
 * The wall time that the counts cover; after an interval's read, that interval's. Fails
 * with -ENODATA unless the counters are timed. These two are since 1.1.
 */
int pmucat_counters_get_elapsed(const struct pmucat_counters *counters,
				uint64_t *nanoseconds);
bool pmucat_counters_are_simulated(const struct pmucat_counters *counters);

/* The totals, in the order of the specs' events. */
size_t pmucat_counters_get_count(const struct pmucat_counters *counters);
const struct pmucat_count *pmucat_counters_get(const struct pmucat_counters *counters,
					       size_t position);
/* The first total of that name, or NULL. */
const struct pmucat_count *pmucat_counters_find(const struct pmucat_counters *counters,
						const char *name);
/* The largest factor by which any raw count was extrapolated; 1 if none was. */
double pmucat_counters_get_extrapolation(const struct pmucat_counters *counters);

enum pmucat_count_status {
	PMUCAT_COUNTED,
	/* The event is open, but has no value. This is not a count of 0. */
	PMUCAT_NOT_COUNTED,
	/* The event could not be opened. */
	PMUCAT_NOT_SUPPORTED,
};

/* The event as it was written, or its name= term. */
const char *pmucat_count_get_name(const struct pmucat_count *count);
enum pmucat_count_status pmucat_count_get_status(const struct pmucat_count *count);
/* Why the count has no value, with the remedy; "" if it has a value. */
const char *pmucat_count_get_problem(const struct pmucat_count *count);
/*
 * The raw count, the nanoseconds for which the event was enabled, and those for which it
 * had a counter.
 */
uint64_t pmucat_count_get_raw(const struct pmucat_count *count);
uint64_t pmucat_count_get_enabled(const struct pmucat_count *count);
uint64_t pmucat_count_get_running(const struct pmucat_count *count);
/*
 * The raw count, scaled up for the time in which the event had no counter. Fails with
 * -ENODATA if there is no value, and with -EOVERFLOW if the result exceeds 64 bits.
 */
int pmucat_count_get_estimate(const struct pmucat_count *count, uint64_t *estimate);
/* The estimate times the scale, in the event's unit; NaN if there is no value. */
double pmucat_count_get_value(const struct pmucat_count *count);
double pmucat_count_get_scale(const struct pmucat_count *count);
const char *pmucat_count_get_unit(const struct pmucat_count *count);
/* True if kernel mode is left out, because this user may not count it. */
bool pmucat_count_is_user_only(const struct pmucat_count *count);
/* Guests are left out, because the PMU cannot count them. Since 1.1. */
bool pmucat_count_is_host_only(const struct pmucat_count *count);
/* It is a gauge's last reading, so never add it up over time. Since 1.1. */
bool pmucat_count_is_snapshot(const struct pmucat_count *count);
/* As for a config. An event with several totals has one position. Since 1.1. */
const char *pmucat_count_get_spec(const struct pmucat_count *count);
size_t pmucat_count_get_spec_position(const struct pmucat_count *count);

enum pmucat_breakdown {
	PMUCAT_PER_CPU,
	PMUCAT_PER_SOCKET,
	/* For a GPU's shader block; a core's number is its bit in the mask. */
	PMUCAT_PER_GPU_CORE,
	/* An uncore box, a root complex or a kind of core. Since 1.1. */
	PMUCAT_PER_PMU,
	/* A NUMA node. Since 1.1. */
	PMUCAT_PER_NODE,
};

/* The parts of a total, in rising order. A thread has no CPUs, sockets or nodes. */
const struct pmucat_count *pmucat_count_get_part(const struct pmucat_count *count,
						 enum pmucat_breakdown breakdown,
						 size_t position);
/*
 * The part's CPU, socket, node or core. -1 for a total, for a PMU's part, and for a part
 * that belongs to no single socket or node.
 */
int64_t pmucat_count_get_part_number(const struct pmucat_count *count);
/* The PMU's name, for a part of PMUCAT_PER_PMU. Since 1.1. */
const char *pmucat_count_get_part_pmu(const struct pmucat_count *count);

/*
 * The values of the counters' metrics for what was last read: for the totals, or for each
 * part with that part's own constants. A metric that no part can give has one value, for
 * the totals. They fail with -EINVAL for counters without metrics. Since 1.1.
 */
struct pmucat_values;
int pmucat_counters_evaluate(const struct pmucat_counters *counters,
			     struct pmucat_values **values);
int pmucat_counters_evaluate_parts(const struct pmucat_counters *counters,
				   enum pmucat_breakdown breakdown,
				   struct pmucat_values **values);

/*
 * Opens the spec's events on the host and closes them again, to learn whether the kernel
 * takes them all. If not, pmucat_get_error() has the cause and the remedy, and the code
 * is "unavailable".
 */
int pmucat_probe(struct pmucat *cat, const char *spec);

/* ---- Why counting works or fails ---- */

struct pmucat_finding;
struct pmucat_findings;

/*
 * Examines why counting works or fails. For a machine other than the host, only its files
 * are examined.
 */
int pmucat_diagnose(struct pmucat *cat, struct pmucat_findings **findings);
void pmucat_findings_free(struct pmucat_findings *findings);
size_t pmucat_findings_get_count(const struct pmucat_findings *findings);
const struct pmucat_finding *pmucat_findings_get(const struct pmucat_findings *findings,
						 size_t position);

/* "access", "pmu", "tracefs", "descriptors", "watchdog" or "tables". */
const char *pmucat_finding_get_check(const struct pmucat_finding *finding);
/* "ok"; "limited" if some events cannot be counted; "failed" if none can. */
const char *pmucat_finding_get_status(const struct pmucat_finding *finding);
const char *pmucat_finding_get_message(const struct pmucat_finding *finding);
/* What to do about the finding; "" if nothing needs doing. */
const char *pmucat_finding_get_remedy(const struct pmucat_finding *finding);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
