/* Runs a fuzz target on the files that are named, without libFuzzer. */
#include <fcntl.h>
#include <stdio.h>

#include "base/file.h"
#include "tests/fuzz/harness.h"

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		PCAT_SCOPED_BUFFER struct pcat_buffer input = { 0 };
		PCAT_SCOPED_FD int fd = open(argv[i], O_RDONLY | O_CLOEXEC);

		fprintf(stderr, "%s\n", argv[i]);
		require(fd >= 0 && !pcat_read_fd(fd, SIZE_MAX, &input));
		LLVMFuzzerTestOneInput((const uint8_t *)input.bytes, input.length);
	}
	return argc > 1 ? 0 : 1;
}
