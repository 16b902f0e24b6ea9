/* Small machines for tests of imported tables, and short ways to ask about them. */
#pragma once

#include "pmucat.h"
#include "tests/support/support.h"

#define TEST_CATALOG "catalog.db"

/* These write a machine into that folder. Model and stepping are decimal. */
void write_x86_machine(const char *root, const char *vendor, int family, int model,
		       int stepping);
/* GenuineIntel-6-97, with cpu_core and cpu_atom. */
void write_hybrid_machine(const char *root);
/* One CPU for each MIDR, with the PMUs armv8_pmuv3_0 and armv8_pmuv3_1. */
void write_arm_machine(const char *root, const char *first_midr, const char *second_midr);
/* Adds a PMU with a cpumask and the fields of Intel's server boxes. */
void add_uncore_pmu(const char *root, const char *name, int type);

/* Writes a file in which ' stands for ". */
void write_quoted(const char *path, const char *text);

/* Runs pmucat on the test's catalog. */
struct outcome run_pmucat(const char *arguments);
/* Both check the status. They return standard error: the warnings, or the reason. */
const char *import_ok(const char *arguments);
const char *import_refused(const char *arguments);

/* "PMU=0xCONFIG[/0xCONFIG1] ..." for the spec's opens, or "CODE: message". */
const char *opens_on(const char *root, const char *spec);
/* "description|long|topic|errata|counters|precise|period|scale unit|flags". */
const char *details_on(const char *root, const char *name);
/* The one value that the query gives on the test's catalog, as text. */
const char *ask_catalog(const char *sql);
