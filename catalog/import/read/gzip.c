#include "catalog/import/read/gzip.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include "base/file.h"
#include "base/output.h"

#define SONAME "libz.so.1"
#define BLOCK_SIZE 65536

struct pcat_gzip {
	void *library;
	gzFile file;
	__typeof__(gzdopen) *gzdopen;
	__typeof__(gzread) *gzread;
	__typeof__(gzerror) *gzerror;
	__typeof__(gzclose) *gzclose;
	char block[BLOCK_SIZE];
};

static bool load_zlib(struct pcat_gzip *gzip)
{
	gzip->library = dlopen(SONAME, RTLD_LAZY);
	if (!gzip->library)
		return false;
	gzip->gzdopen = dlsym(gzip->library, "gzdopen");
	gzip->gzread = dlsym(gzip->library, "gzread");
	gzip->gzerror = dlsym(gzip->library, "gzerror");
	gzip->gzclose = dlsym(gzip->library, "gzclose");
	return gzip->gzdopen && gzip->gzread && gzip->gzerror && gzip->gzclose;
}

/* zlib takes a descriptor for its own, so what came through a pipe gets one too. */
static int open_input(const struct pcat_archive_input *input, int *fd)
{
	int err;

	*fd = input->fd >= 0 ? fcntl(input->fd, F_DUPFD_CLOEXEC, 0)
			     : memfd_create("gzip", MFD_CLOEXEC);
	if (*fd < 0)
		return pcat_negative(-errno);
	if (input->fd >= 0)
		return 0;
	err = pcat_write_fd(*fd, input->bytes);
	if (err)
		return err;
	return lseek(*fd, 0, SEEK_SET) ? pcat_negative(-errno) : 0;
}

int pcat_gzip_open(const struct pcat_archive_input *input, struct pcat_gzip **gzip)
{
	PCAT_SCOPED_FD int fd = -1;
	int err;

	*gzip = calloc(1, sizeof(**gzip));
	if (!*gzip)
		return -ENOMEM;
	err = load_zlib(*gzip) ? open_input(input, &fd) : -ENOTSUP;
	if (err)
		return err;
	(*gzip)->file = (*gzip)->gzdopen(fd, "r");
	if (!(*gzip)->file)
		return -ENOMEM;
	fd = -1;
	return 0;
}

int pcat_gzip_read(struct pcat_gzip *gzip, const void **block)
{
	int got = gzip->gzread(gzip->file, gzip->block, sizeof(gzip->block));
	int code = 0;

	*block = gzip->block;
	if (got > 0)
		return got;
	gzip->gzerror(gzip->file, &code);
	if (code == Z_ERRNO)
		return -EIO;
	if (code == Z_MEM_ERROR)
		return -ENOMEM;
	return code ? -EBADMSG : 0;
}

void pcat_gzip_close(struct pcat_gzip *gzip)
{
	if (gzip && gzip->file)
		gzip->gzclose(gzip->file);
	if (gzip && gzip->library)
		dlclose(gzip->library);
	free(gzip);
}
