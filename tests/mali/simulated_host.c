/*
 * Linked into a copy of the command with --wrap=pcat_real_system, this gives the host a
 * simulated /dev/mali0 of the model $SIMULATED_MALI. The file "work" makes it do that
 * many units of work, of 10 ms each, and is then removed. The file "hang-up" makes the
 * driver hang up, and "closed" denies access to the device.
 */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/simulated_mali.h"

#define MS_PER_UNIT 10

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
const struct pcat_system *__real_pcat_real_system(void);
const struct pcat_system *__wrap_pcat_real_system(void);
/* NOLINTEND(bugprone-reserved-identifier) */

static struct simulated_mali gpu;
static struct pcat_system host;

static int work_then_ioctl(void *context, int fd, unsigned long request,
			   uintptr_t argument)
{
	FILE *file = fopen("work", "re");
	char text[32];

	if (file && fgets(text, sizeof(text), file)) {
		uint64_t units = strtoull(text, NULL, 10);

		mali_work(&gpu, units, units * MS_PER_UNIT);
		unlink("work");
	}
	if (file)
		fclose(file);
	if (!access("hang-up", F_OK))
		gpu.faults.poll_events = POLLHUP;
	return gpu.system.ioctl(context, fd, request, argument);
}

const struct pcat_system *__wrap_pcat_real_system(void)
{
	const struct pcat_system *kernel = __real_pcat_real_system();
	const char *model = getenv("SIMULATED_MALI");

	if (!model)
		return kernel;
	if (!gpu.kernel) {
		simulate_mali(&gpu, mali_model_named(model), kernel);
		if (!access("closed", F_OK))
			gpu.faults.open_error = -EACCES;
		host = gpu.system;
		host.ioctl = work_then_ioctl;
		host.now = kernel->now;
	}
	return &host;
}
