/* The least that a program can do to encode its arguments with libpfm4. */
#include <perfmon/pfmlib_perf_event.h>
#include <stdio.h>

int main(int argc, char **argv)
{
	if (pfm_initialize())
		return 1;
	for (int i = 1; i < argc; i++) {
		struct perf_event_attr attr = { .size = sizeof(attr) };
		pfm_perf_encode_arg_t argument = { .attr = &attr,
						   .size = sizeof(argument) };

		if (pfm_get_os_event_encoding(argv[i], PFM_PLM0 | PFM_PLM3,
					      PFM_OS_PERF_EVENT, &argument))
			return 1;
		printf("%u 0x%llx\n", attr.type, (unsigned long long)attr.config);
	}
	return 0;
}
