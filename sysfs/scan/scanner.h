/* What the parts of a scan share. They fail only for lack of resources. */
#pragma once

#include "sysfs/facts.h"
#include "sysfs/scan/tree.h"

#define PCAT_DEVICES_PATH "sys/bus/event_source/devices"
#define PCAT_CPUS_PATH "sys/devices/system/cpu"
#define PCAT_NODES_PATH "sys/devices/system/node"
#define PCAT_WATCHDOG_PATH "proc/sys/kernel/nmi_watchdog"

struct pcat_scanner {
	struct pcat_arena *arena; /* for what the facts keep */
	struct pcat_arena *scratch;
	struct pcat_dir root;
	struct pcat_facts *facts;
	struct pcat_map gpu_names; /* those that a PMU or a GPU has taken */
};

/* Records that an entry of dir is damaged. */
int pcat_scanner_note_damage(struct pcat_scanner *scanner, const struct pcat_dir *dir,
			     const char *name);

/*
 * Opens and lists a folder. If it is absent or damaged, which is recorded, then the
 * list is empty and dir->fd is negative.
 */
int pcat_scanner_enter(struct pcat_scanner *scanner, const struct pcat_dir *parent,
		       const char *path, struct pcat_dir *dir,
		       struct pcat_strings *names);

/* Reads a number up to max, or gives PCAT_UNKNOWN for none, -1 or damage. */
int pcat_scanner_read_number(struct pcat_scanner *scanner, const struct pcat_dir *dir,
			     const char *path, int64_t max, int64_t *number);

int pcat_scan_pmus(struct pcat_scanner *scanner);
int pcat_scan_gpus(struct pcat_scanner *scanner);
int pcat_scan_cpus(struct pcat_scanner *scanner);
/* The architecture and the CPU's identity. Call it after pcat_scan_cpus(). */
int pcat_scan_identity(struct pcat_scanner *scanner);
/* Call it after pcat_scan_identity(). */
int pcat_scan_constants(struct pcat_scanner *scanner);
