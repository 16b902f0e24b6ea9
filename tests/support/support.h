/* What every test program shares. A helper that fails, fails the test. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/macros.h"

/*
 * Runs the tests, each in an empty folder of its own that is also its home, so that no
 * catalog or alias file of the user or the system plays a part.
 */
#define SCRATCH_TEST(function) \
	cmocka_unit_test_setup_teardown(function, enter_scratch, leave_scratch)
int enter_scratch(void **state);
int leave_scratch(void **state);

/* These strings last until the test ends. */
const char *text_of(const char *format, ...) PCAT_PRINTF(1, 2);
const char *source_path(const char *path);
const char *build_path(const char *path);
const char *read_file(const char *path);

/* These create the folders on the way. */
void write_file(const char *path, const char *text);
void write_bytes(const char *path, const void *bytes, size_t length);

/* Writes a tree under root from lines of "path: contents"; "PMU/" stands for the bus. */
void write_tree(const char *root, const char *lines);

struct outcome {
	int status; /* 128 plus the signal, if one ended it */
	const char *out;
	const char *err;
};

/* Runs a shell command, with the programs of this build first on its PATH. */
struct outcome run(const char *format, ...) PCAT_PRINTF(1, 2);
/* The same for a command that must succeed; returns its standard output. */
const char *run_ok(const char *format, ...) PCAT_PRINTF(1, 2);

/* These skip the test. They never ask pmucat, so that no fault of its own can hide. */
void need_root(void);
void need_command(const char *command); /* one that must succeed here */
void need_x86_libpfm4(void);

#define assert_contains(text, part) check_contains((text), (part), 1, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains((text), (part), 0, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, int wanted, const char *file,
		    int line);
