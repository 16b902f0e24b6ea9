/*
 * Fails each allocation and each read in turn, and leaves few or no descriptors. The
 * result must be the right answer or an error that names the cause, and the same handle
 * must give the right answer afterwards.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "tests/faults/inject.h"
#include "tests/faults/jobs.h"
#include "tests/support/disk.h"

struct trial {
	const struct job *job;
	enum fault_kind kind;
	struct saved_file start;
	struct answer right;
	uint64_t right_catalog;
};

static int count_descriptors(void)
{
	int count = 0;

	for (int fd = 0; fd < 64; fd++)
		count += fcntl(fd, F_GETFD) >= 0;
	return count;
}

static void start_job(const struct trial *trial, struct workbench *bench)
{
	if (trial->job->use == BUILDS || trial->job->use == CACHES)
		pcat_remove_tree(".cache");
	if (trial->job->use == WRITES || trial->job->use == CACHES)
		restore_catalog(trial->start);
	*bench = (struct workbench){ 0 };
	if (trial->job->prepare)
		assert_int_equal(trial->job->prepare(bench), 0);
	bench->answer = (struct answer){ 0 };
}

static bool names_cause(const struct trial *trial, const struct pmucat *cat, int err)
{
	const char *message = pmucat_get_error(cat);

	if (trial->kind == FAULT_ALLOCATION)
		return err == -ENOMEM && (!cat || !strcmp(message, "out of memory"));
	if (trial->kind == FAULT_DESCRIPTORS)
		return err == -EMFILE && strstr(message, strerror(EMFILE));
	return err != -ENOMEM &&
	       (strstr(message, strerror(EIO)) || strstr(message, "I/O error") ||
		count_warnings(cat) > trial->right.warnings);
}

static void check_failure(const struct trial *trial, const struct workbench *bench,
			  int err, long point)
{
	const char *message = pmucat_get_error(bench->cat);

	if (!names_cause(trial, bench->cat, err))
		fail_msg("%s, fault %ld: error %d blames something else: %s",
			 trial->job->name, point, err, message);
	if (trial->job->use == WRITES && !catalog_is_unchanged(trial->start))
		fail_msg("%s, fault %ld: it failed, but changed the catalog",
			 trial->job->name, point);
}

static void check_success(const struct trial *trial, const struct workbench *bench,
			  long point)
{
	if (strcmp(bench->answer.text, trial->right.text))
		fail_msg("%s, fault %ld: the answer is\n%s\nand not\n%s",
			 trial->job->name, point, bench->answer.text, trial->right.text);
	if (trial->job->use == WRITES && hash_catalog() != trial->right_catalog)
		fail_msg("%s, fault %ld: the catalog differs", trial->job->name, point);
}

/* Returns whether the job came to that point. */
static bool try_point(const struct trial *trial, struct workbench *bench, long point)
{
	bool was_hit;
	int err;

	start_job(trial, bench);
	arm_fault(trial->kind, point);
	err = trial->job->run(bench);
	was_hit = disarm_fault();
	if (err)
		check_failure(trial, bench, err, point);
	/* A sysfs file that cannot be read costs what needs it, and gives a warning. */
	if (err || (trial->kind == FAULT_READ &&
		    count_warnings(bench->cat) > trial->right.warnings)) {
		bench->answer = (struct answer){ 0 };
		if (trial->job->run(bench))
			fail_msg("%s, after fault %ld: %s", trial->job->name, point,
				 pmucat_get_error(bench->cat));
	}
	check_success(trial, bench, point);
	pmucat_close(bench->cat);
	return was_hit;
}

static void fail_each(const struct job *job, enum fault_kind kind)
{
	struct trial trial = { .job = job, .kind = kind, .start = save_catalog() };
	struct workbench bench = { 0 };
	int descriptors = count_descriptors();
	/* Storing the host repeats what write_store and build_names sweep in full. */
	long step = job->use == CACHES && kind == FAULT_ALLOCATION ? 11 : 1;
	long point = 0;

	start_job(&trial, &bench);
	if (job->run(&bench))
		fail_msg("%s: %s", job->name, pmucat_get_error(bench.cat));
	assert_contains(bench.answer.text, job->expected);
	trial.right = bench.answer;
	trial.right.warnings = count_warnings(bench.cat);
	pmucat_close(bench.cat);
	trial.right_catalog = hash_catalog();
	while (try_point(&trial, &bench, point))
		point += step;
	print_message("%ld points\n", point);
	assert_true(point || kind == FAULT_READ);
	assert_int_equal(count_descriptors(), descriptors);
	restore_catalog(trial.start);
	free(trial.start.bytes);
}

static int fail_catalog_read(enum disk_call call)
{
	return call == DISK_READ && is_fault_due(FAULT_READ) ? EIO : 0;
}

static void survives_each_fault(void **state)
{
	const struct job *job = *state;
	void *simulation;

	assert_int_equal(enter_bench(&simulation), 0);
	use_test_disk()->fault = fail_catalog_read;
	write_job_inputs(&simulation);
	fail_each(job, FAULT_DESCRIPTORS);
	fail_each(job, FAULT_READ);
	fail_each(job, FAULT_ALLOCATION);
	assert_int_equal(leave_bench(&simulation), 0);
}

/* An argument is a glob for the jobs to run. */
int main(int argc, char **argv)
{
	struct CMUnitTest tests[JOB_COUNT];

	for (size_t i = 0; i < JOB_COUNT; i++)
		tests[i] = (struct CMUnitTest){ .name = jobs[i].name,
						.test_func = survives_each_fault,
						.initial_state = (void *)&jobs[i] };
	if (argc > 1)
		cmocka_set_test_filter(argv[1]);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
