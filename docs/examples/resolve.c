/*
 * Resolves an event's name, opens it on each of its CPUs and counts for a moment.
 *
 *	cc resolve.c $(pkg-config --cflags --libs pmucat) -o resolve
 *	sudo ./resolve imc/cas_count_read/
 */
#include <linux/perf_event.h>
#include <pmucat.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

static int count(const struct pmucat_config *config, struct perf_event_attr *attr,
		 int cpu)
{
	const struct pmucat_event *event = pmucat_config_get_event(config);
	int fd = (int)syscall(SYS_perf_event_open, attr, -1, cpu, -1,
			      PERF_FLAG_FD_CLOEXEC);
	uint64_t value;
	int failed;

	if (fd < 0) {
		perror("perf_event_open");
		return 1;
	}
	usleep(10000);
	failed = read(fd, &value, sizeof(value)) != sizeof(value);
	if (failed)
		perror("read");
	else
		printf("%s on CPU %d: %g %s\n", pmucat_config_get_pmu(config), cpu,
		       (double)value * pmucat_event_get_scale(event),
		       pmucat_event_get_unit(event));
	close(fd);
	return failed;
}

int main(int argc, char **argv)
{
	const char *name = argc > 1 ? argv[1] : "cpu-clock";
	struct pmucat_configs *configs = NULL;
	struct pmucat *cat;
	int failed = 0;
	int err = pmucat_open(NULL, &cat);

	if (!err)
		err = pmucat_encode(cat, name, NULL, &configs);
	for (size_t i = 0; !err && !failed && i < pmucat_configs_get_count(configs);
	     i++) {
		const struct pmucat_config *config = pmucat_configs_get(configs, i);
		struct perf_event_attr attr;
		int cpu = -1;

		err = pmucat_fill_attr(cat, config, &attr, sizeof(attr));
		while (!err && !failed &&
		       (cpu = pmucat_config_next_cpu(config, cpu)) >= 0)
			failed = count(config, &attr, cpu);
	}
	if (err)
		fprintf(stderr, "%s\n", pmucat_get_error(cat));
	pmucat_configs_free(configs);
	pmucat_close(cat);
	return err || failed;
}
