/* The library inside other programs: with fork(), dlopen(), or linked statically. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/answers.h"

#define LIBPFM_NAME "skx::MEM_LOAD_RETIRED:L3_MISS:c=1"
/* A process has 16 namespaces for dlmopen(). */
#define LOADS 20
#define FORKS 20
#define HANG_SECONDS 120

static const struct pmucat_options on_stored = { .size = sizeof(on_stored),
						 .machine = "tree" };
static atomic_bool must_stop;

static void store_skylake(void)
{
	need_x86_libpfm4();
	write_server();
	write_intel_cpuinfo("tree", 0x55);
	run_ok("pmucat scan tree");
}

/* Takes the process-wide locks of SQLite and of libpfm4. */
static int use_library(void)
{
	struct pmucat_imports *imports = NULL;
	struct pmucat_configs *configs = NULL;
	struct pmucat *cat;
	int err = pmucat_open(&on_stored, &cat);

	if (!err)
		err = pmucat_list_imports(cat, &imports);
	if (!err)
		err = pmucat_encode(cat, LIBPFM_NAME, NULL, &configs);
	pmucat_imports_free(imports);
	pmucat_configs_free(configs);
	pmucat_close(cat);
	return err;
}

static void *keep_using_library(void *unused)
{
	while (!must_stop)
		use_library();
	return unused;
}

static void a_child_works_although_a_thread_was_in_the_library(void **state)
{
	pthread_t thread;
	int status = 0;

	(void)state;
#ifdef PCAT_SEPARATE_ALLOCATIONS
	print_message("a sanitizer's own allocator can be left locked by fork()\n");
	skip();
#endif
	store_skylake();
	assert_int_equal(pthread_create(&thread, NULL, keep_using_library, NULL), 0);
	for (int i = 0; !status && i < FORKS; i++) {
		pid_t child = fork();

		if (!child) {
			alarm(HANG_SECONDS);
			_exit(!!use_library());
		}
		waitpid(child, &status, 0);
	}
	must_stop = true;
	assert_int_equal(pthread_join(thread, NULL), 0);
	assert_int_equal(status, 0);
}

#define CALL(library, function) ((__typeof__(function) *)dlsym((library), #function))

static void libpfm4_still_loads_after_many_dlopens(void **state)
{
	(void)state;
	store_skylake();
	for (int i = 0; i < LOADS; i++) {
		void *library = dlopen(build_path("libpmucat.so"), RTLD_NOW);
		struct pmucat_configs *configs = NULL;
		struct pmucat *cat;

		assert_non_null(library);
		if (CALL(library, pmucat_open)(&on_stored, &cat) ||
		    CALL(library, pmucat_encode)(cat, LIBPFM_NAME, NULL, &configs))
			fail_msg("load %d: %s", i, CALL(library, pmucat_get_error)(cat));
		CALL(library, pmucat_configs_free)(configs);
		CALL(library, pmucat_close)(cat);
		dlclose(library);
	}
}

static void a_static_program_is_told_why_it_has_no_libpfm4(void **state)
{
	(void)state;
#ifdef PCAT_SEPARATE_ALLOCATIONS
	print_message("a sanitizer cannot be linked statically\n");
	skip();
#endif
	store_skylake();
	write_file(
		"static.c",
		"#include <pmucat.h>\n"
		"#include <stdio.h>\n"
		"int main(void) {\n"
		"  struct pmucat_options options = { sizeof(options), .machine = \"tree\" };\n"
		"  struct pmucat_configs *configs;\n"
		"  struct pmucat *cat;\n"
		"  if (pmucat_open(&options, &cat) || pmucat_encode(cat, \"cycles\", 0, &configs))\n"
		"    return 1;\n"
		"  pmucat_encode(cat, \"" LIBPFM_NAME "\", 0, &configs);\n"
		"  puts(pmucat_get_error(cat));\n"
		"}\n");
	assert_contains(
		run_ok("cc -static -I'%s' -o static static.c '%s' " STATIC_LIBRARIES
		       " -pthread -ldl -lm && ./static",
		       source_path("include"), build_path("libpmucat.a")),
		"libpfm4 cannot be loaded into a statically linked program");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		HANDLE_TEST(a_child_works_although_a_thread_was_in_the_library),
		HANDLE_TEST(libpfm4_still_loads_after_many_dlopens),
		HANDLE_TEST(a_static_program_is_told_why_it_has_no_libpfm4),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
