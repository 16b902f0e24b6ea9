/* A tree for any Intel CPU, with the formats that Linux's drivers give its PMUs. */
#pragma once

/*
 * id is a pattern of Intel's map file, such as "GenuineIntel-6-55-[01234]". The tree has
 * each kind of core, and the first box of each family that libpfm4 has a model for.
 * Returns its folder, or NULL for a CPU that no libpfm4 knows.
 */
const char *write_intel_machine(const char *id);
