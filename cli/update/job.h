/* One source of tables, on its way into the catalog. */
#pragma once

#include "cli/text/progress.h"
#include "pmucat.h"

enum job_status {
	JOB_FAILED,
	JOB_ADDED,
	JOB_UPDATED,
	JOB_UNCHANGED,
	JOB_SKIPPED, /* it has nothing to give, which is no failure */
};

/* What all the jobs of a run share. */
struct updater {
	struct pmucat *cat;
	struct pmucat_imports *before; /* the imports at the start */
	uint64_t timeout_seconds;
	struct progress progress;
	bool lacks_git;
	bool lacks_network;
	bool cannot_write;
};

/* It owns its strings, but for the name. */
struct job {
	const char *name;
	enum job_status status;
	char *origin; /* a URL, or what was found on this machine */
	char *reason; /* why it failed or was skipped */
	char *folder; /* a temporary one, or NULL */
	uint64_t deadline_ns;
	const struct pmucat_import *earlier; /* may be NULL */
	struct pmucat_imports *imported;     /* NULL if the catalog was left alone */
};

/* The import that the job made, or else the earlier one. May be NULL. */
const struct pmucat_import *job_import(const struct job *job);
/* The import of that name before the run, or NULL. */
const struct pmucat_import *find_earlier(const struct updater *updater, const char *name);

/* Sets the status and the reason, and returns false. */
bool end_job(struct job *job, enum job_status status, const char *format, ...)
	__attribute__((format(printf, 3, 4)));
/* Sets the job's folder. */
bool make_job_folder(struct job *job);
void remove_job_folder(struct job *job);
/* Imports the path and sets the status. commit and date may be NULL. Returns an errno. */
int import_for_job(struct updater *updater, struct job *job, const char *path,
		   const char *commit, const char *date);
void release_job(struct job *job);
