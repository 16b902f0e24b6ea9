#include "base/file.h"

#include <fcntl.h>
#include <ftw.h>
#include <iconv.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

void pcat_close_fd(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

int pcat_read_fd(int fd, size_t limit, struct pcat_buffer *contents)
{
	for (;;) {
		ssize_t got;

		if (!pcat_buffer_reserve(contents, 4096))
			return -ENOMEM;
		got = read(fd, contents->bytes + contents->length,
			   contents->capacity - contents->length - 1);
		if (got < 0 && errno == EINTR)
			continue;
		if (got <= 0)
			return got ? pcat_negative(-errno) : 0;
		contents->length += got;
		contents->bytes[contents->length] = '\0';
		if (contents->length > limit)
			return -EFBIG;
	}
}

static int convert_utf16(struct pcat_diag *diag, const char *path,
			 struct pcat_buffer *text)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer converted = { 0 };
	size_t room = text->length * 2;
	size_t left = text->length;
	char *from = text->bytes;
	iconv_t converter;
	char *to;

	if (!pcat_buffer_reserve(&converted, room))
		return -ENOMEM;
	converter = iconv_open("UTF-8", "UTF-16");
	if ((intptr_t)converter == -1)
		return pcat_fail(diag, -EILSEQ,
				 "%s: cannot convert UTF-16 here; save it as UTF-8",
				 path);
	to = converted.bytes;
	iconv(converter, &from, &left, &to, &room);
	iconv_close(converter);
	if (left)
		return pcat_fail(diag, -EILSEQ, "%s: damaged UTF-16; save it as UTF-8",
				 path);
	pcat_buffer_clear(text);
	pcat_buffer_add_bytes(text, converted.bytes, to - converted.bytes);
	return text->failed ? -ENOMEM : 0;
}

static void unify_line_ends(struct pcat_buffer *text)
{
	char *end = text->bytes + text->length;
	char *to = memchr(text->bytes, '\r', text->length);

	if (!to)
		return;
	for (const char *from = to; from < end; from++) {
		if (*from != '\r')
			*to++ = *from;
		else if (from[1] != '\n')
			*to++ = '\n';
	}
	*to = '\0';
	text->length = to - text->bytes;
}

const char *pcat_skip_byte_order_mark(const char *text)
{
	const char *rest = pcat_after_prefix(text, "\xef\xbb\xbf");

	return rest ? rest : text;
}

int pcat_decode_text(struct pcat_diag *diag, const char *path, struct pcat_buffer *text)
{
	const char *start;
	size_t line = 1;
	size_t valid;

	if (!pcat_buffer_reserve(text, 0))
		return -ENOMEM;
	if (pcat_after_prefix(text->bytes, "\xff\xfe") ||
	    pcat_after_prefix(text->bytes, "\xfe\xff")) {
		int err = convert_utf16(diag, path, text);

		if (err)
			return err;
	}
	start = pcat_skip_byte_order_mark(text->bytes);
	if (start != text->bytes) {
		text->length -= start - text->bytes;
		memmove(text->bytes, start, text->length + 1);
	}
	unify_line_ends(text);
	valid = pcat_utf8_length(text->bytes, text->length);
	if (valid == text->length)
		return 0;
	for (size_t i = 0; i < valid; i++)
		line += text->bytes[i] == '\n';
	return pcat_fail(diag, -EILSEQ,
			 "%s:%zu: byte 0x%02x is not UTF-8 text; save the file as UTF-8",
			 path, line, (unsigned char)text->bytes[valid]);
}

int pcat_read_bytes(struct pcat_diag *diag, const char *path, size_t limit,
		    struct pcat_buffer *bytes)
{
	bool is_stdin = !strcmp(path, "-");
	PCAT_SCOPED_FD int fd =
		is_stdin ? -1 : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
	int err;

	if (fd < 0 && !is_stdin)
		return pcat_fail_path(diag, -errno, path);
	if (is_stdin)
		path = "standard input";
	err = pcat_read_fd(is_stdin ? STDIN_FILENO : fd, limit, bytes);
	if (err == -EFBIG)
		return pcat_fail(diag, err, "%s: larger than the limit of %zu MiB", path,
				 limit >> 20);
	return err ? pcat_fail_path(diag, err, path) : 0;
}

int pcat_read_text(struct pcat_diag *diag, const char *path, size_t limit,
		   struct pcat_buffer *text)
{
	int err = pcat_read_bytes(diag, path, limit, text);

	return err ? err
		   : pcat_decode_text(diag, strcmp(path, "-") ? path : "standard input",
				      text);
}

int pcat_anchor_path(struct pcat_diag *diag, struct pcat_arena *arena, const char **path)
{
	char folder[PATH_MAX];

	if (!*path || !**path || **path == '/' || !strcmp(*path, "-"))
		return pcat_adopt(arena, path);
	if (!getcwd(folder, sizeof(folder)))
		return pcat_fail_path(diag, -errno, *path);
	*path = pcat_format(arena, "%s/%s", folder[1] ? folder : "", *path);
	return *path ? 0 : -ENOMEM;
}

bool pcat_is_in_foreign_folder(const char *path)
{
	char copy[PATH_MAX];
	char *folder = copy;
	struct stat status;

	if (strlen(path) >= sizeof(copy))
		return false;
	memcpy(copy, path, strlen(path) + 1);
	do {
		folder = dirname(folder);
		if (!stat(folder, &status))
			return status.st_uid && status.st_uid != geteuid();
	} while (folder[1]);
	return false;
}

int pcat_make_parents(struct pcat_diag *diag, const char *path)
{
	PCAT_SCOPED_ARENA struct pcat_arena arena = { 0 };
	char *folder = pcat_copy(&arena, path);

	if (!folder)
		return -ENOMEM;
	for (char *slash = folder; *slash && (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		if (mkdir(folder, 0777) && errno != EEXIST)
			return pcat_fail_path(diag, -errno, folder);
		*slash = '/';
	}
	return 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind,
			struct FTW *walk)
{
	(void)status;
	(void)kind;
	(void)walk;
	return remove(path);
}

int pcat_remove_tree(const char *path)
{
	const int most_open_folders = 16;

	return nftw(path, remove_entry, most_open_folders, FTW_DEPTH | FTW_PHYS) ? -errno
										 : 0;
}
