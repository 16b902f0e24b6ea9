/*
 * usage: bench_names MACHINE NAME...
 *
 * What peer_libpfm does, through libpmucat.so and with no flags, as the README shows.
 */
#include <linux/perf_event.h>
#include <pmucat.h>
#include <stdio.h>

int main(int argc, char **argv)
{
	const struct pmucat_options options = { .size = sizeof(options),
						.machine = argv[1] };
	struct pmucat *cat;
	int err = pmucat_open(&options, &cat);

	for (int i = 2; !err && i < argc; i++) {
		struct pmucat_configs *configs = NULL;
		struct perf_event_attr attr;

		err = pmucat_encode(cat, argv[i], NULL, &configs);
		if (!err)
			err = pmucat_fill_attr(cat, pmucat_configs_get(configs, 0), &attr,
					       sizeof(attr));
		if (!err)
			printf("%u 0x%llx\n", attr.type, (unsigned long long)attr.config);
		pmucat_configs_free(configs);
	}
	pmucat_close(cat);
	return err != 0;
}
