#include "catalog/import/read/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <dlfcn.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "catalog/import/read/gzip.h"

#define SONAME "libarchive.so.13"
#define GZIP_MAGIC "\x1f\x8b"
#define BLOCK_SIZE 65536
#define MEMBERS_PER_REPORT 64
#define DEEPEST_MAKEFILE 2 /* Linux's top one, which has the version */

/* clang-format off */
#define FUNCTIONS(X) \
	X(read_new) X(read_free) X(read_open_fd) X(read_open_memory) X(read_next_header) \
	X(read_data) X(read_support_format_tar) X(read_support_format_zip) \
	X(read_support_format_raw) X(format) X(error_string) X(entry_pathname) \
	X(entry_filetype) X(entry_size) X(entry_symlink) X(entry_hardlink) \
	X(read_open) X(read_header_position) X(filter_bytes)
/* clang-format on */

struct libarchive {
/* NOLINTNEXTLINE(*-macro-parentheses) */
#define DECLARE(name) __typeof__(archive_##name) *name;
	FUNCTIONS(DECLARE)
	int (*error_number)(struct archive *archive);
};

#define MAGIC(offset, text) (offset), (text), sizeof(text) - 1

/* Only the filter that is needed is turned on, since others would run programs. */
static const struct signature {
	size_t offset;
	const char *bytes;
	size_t length;
	const char *filter;
} signatures[] = {
	{ MAGIC(0, GZIP_MAGIC), "archive_read_support_filter_gzip" },
	{ MAGIC(0, "\xfd\x37zXZ"), "archive_read_support_filter_xz" },
	{ MAGIC(0, "BZh"), "archive_read_support_filter_bzip2" },
	{ MAGIC(0, "\x28\xb5\x2f\xfd"), "archive_read_support_filter_zstd" },
	{ MAGIC(0, "PK\3\4"), "archive_read_support_filter_none" },
	{ MAGIC(257, "ustar\0"), "archive_read_support_filter_none" },
	{ MAGIC(257, "ustar  \0"), "archive_read_support_filter_none" },
};

static const char *const table_suffixes[] = { ".json", ".csv", ".xml" };

struct reader {
	struct pcat_import *import;
	const char *path;
	struct pcat_arena *arena;
	struct pcat_member *top;
	struct libarchive call;
	struct archive *archive;
	struct pcat_gzip *gzip; /* NULL for another compression */
	int gzip_error;
	struct pcat_buffer contents; /* of the member that is being read */
	uint64_t members;
	uint64_t unpacked_bytes;
	size_t kept_members;
	size_t kept_bytes;
};

static const struct signature *signature_of(struct pcat_bytes start)
{
	for (size_t i = 0; i < PCAT_COUNT(signatures); i++) {
		const struct signature *signature = &signatures[i];

		if (start.length >= signature->offset + signature->length &&
		    !memcmp(start.start + signature->offset, signature->bytes,
			    signature->length))
			return signature;
	}
	return NULL;
}

bool pcat_is_archive(struct pcat_bytes start)
{
	return signature_of(start);
}

static bool find_functions(void *library, struct libarchive *call)
{
	bool found = true;

#define FIND(name) found &= !!(call->name = dlsym(library, "archive_" #name));
	FUNCTIONS(FIND)
	call->error_number = dlsym(library, "archive_errno");
	return found && call->error_number;
}

static int fail_damaged(const struct reader *reader)
{
	const char *reason = reader->call.error_string(reader->archive);

	if (reader->gzip_error == -EBADMSG)
		reason = "it fails gzip's checks";
	else if (reader->gzip_error)
		return pcat_fail_path(reader->import->diag, reader->gzip_error,
				      reader->path);
	else if (reader->call.error_number(reader->archive) == ENOMEM)
		return -ENOMEM;
	return pcat_fail(reader->import->diag, -EINVAL,
			 "%s: the archive is damaged or incomplete%s%s", reader->path,
			 reason ? ": " : "", reason ? reason : "");
}

static size_t depth_of(const char *name)
{
	size_t depth = 0;

	for (; *name; name++)
		depth += *name == '/';
	return depth;
}

static bool may_be_table(const char *name)
{
	for (size_t i = 0; i < PCAT_COUNT(table_suffixes); i++) {
		if (pcat_has_suffix(name, table_suffixes[i]))
			return true;
	}
	return !strcmp(name, "Makefile") ||
	       (pcat_has_suffix(name, "/Makefile") && depth_of(name) <= DEEPEST_MAKEFILE);
}

static int read_contents(struct reader *reader, struct pcat_member *member)
{
	struct pcat_buffer *contents = &reader->contents;
	la_ssize_t got;

	pcat_buffer_clear(contents);
	do {
		if (!pcat_buffer_reserve(contents, BLOCK_SIZE))
			return -ENOMEM;
		got = reader->call.read_data(
			reader->archive, contents->bytes + contents->length, BLOCK_SIZE);
		if (got < 0)
			return fail_damaged(reader);
		contents->length += got;
	} while (got && contents->length <= PCAT_MAX_TEXT_FILE);
	reader->kept_bytes += contents->length;
	member->kind = got ? PCAT_MEMBER_TOO_LARGE : PCAT_MEMBER_FILE;
	member->contents.length = got ? 0 : contents->length;
	member->contents.start =
		pcat_copy_bytes(reader->arena, contents->bytes, member->contents.length);
	return member->contents.start ? 0 : -ENOMEM;
}

/* A hard link names an earlier member, from the top. Here it becomes a symbolic one. */
static int keep_link(struct reader *reader, struct pcat_member *member,
		     const char *target, bool is_hard)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer path = { 0 };

	for (const struct pcat_member *up = member->parent; is_hard && up->parent;
	     up = up->parent)
		pcat_buffer_add(&path, "../");
	pcat_buffer_add(&path, target);
	reader->kept_bytes += path.length;
	member->kind = PCAT_MEMBER_LINK;
	member->contents.start = pcat_buffer_copy(&path, reader->arena);
	return member->contents.start ? 0 : -ENOMEM;
}

static int keep_member(struct reader *reader, struct archive_entry *entry,
		       const char *name)
{
	const char *hard_target = reader->call.entry_hardlink(entry);
	const char *target = reader->call.entry_symlink(entry);
	struct pcat_member *member = NULL;
	int err = strlen(name) > PCAT_MAX_ARCHIVE_PATH
			  ? -EINVAL
			  : pcat_member_add(reader->arena, reader->top, name, &member);

	if (err == -ENOMEM)
		return err;
	if (err || member->names.count)
		return pcat_fail(
			reader->import->diag, -EINVAL,
			"%s: the member '%.200s' leads out of its folder, clashes with another, or has too long a name",
			reader->path, name);
	reader->kept_members += 1 + depth_of(name) / PCAT_MAX_IMPORT_DEPTH;
	if (hard_target || target)
		return keep_link(reader, member, hard_target ? hard_target : target,
				 hard_target);
	if (reader->call.entry_filetype(entry) != AE_IFREG)
		member->kind = PCAT_MEMBER_SPECIAL;
	else if (reader->call.entry_size(entry) > (int64_t)PCAT_MAX_TEXT_FILE)
		member->kind = PCAT_MEMBER_TOO_LARGE;
	else
		return read_contents(reader, member);
	return 0;
}

static int check_limits(const struct reader *reader)
{
	if (reader->members > PCAT_MAX_ARCHIVE_MEMBERS ||
	    reader->unpacked_bytes > PCAT_MAX_ARCHIVE_BYTES)
		return pcat_fail(
			reader->import->diag, -EFBIG,
			"%s: unpacks to more than the limit of %d members, or %d GiB",
			reader->path, PCAT_MAX_ARCHIVE_MEMBERS,
			(int)(PCAT_MAX_ARCHIVE_BYTES >> 30));
	if (reader->kept_members > PCAT_MAX_IMPORT_FILES ||
	    reader->kept_bytes > PCAT_MAX_ARCHIVE_TABLES)
		return pcat_fail(
			reader->import->diag, -EFBIG,
			"%s: its tables are more than the limit of %d files, or %zu MiB",
			reader->path, PCAT_MAX_IMPORT_FILES,
			PCAT_MAX_ARCHIVE_TABLES >> 20);
	return 0;
}

static int read_member(struct reader *reader, struct archive_entry *entry)
{
	const char *name = reader->call.entry_pathname(entry);
	mode_t type = reader->call.entry_filetype(entry);
	int64_t size = reader->call.entry_size(entry);
	int err;

	reader->members++;
	reader->unpacked_bytes += size > 0 ? size : 0;
	err = check_limits(reader);
	if (!err && reader->members % MEMBERS_PER_REPORT == 0)
		err = pcat_import_report(reader->import, "reading", reader->members, 0);
	/* The name is NULL if this locale cannot spell it, and then it is no table's. */
	if (err || !name || type == AE_IFDIR || (type != AE_IFLNK && !may_be_table(name)))
		return err;
	return keep_member(reader, entry, name);
}

static la_ssize_t read_gzip(struct archive *archive, void *data, const void **block)
{
	struct reader *reader = data;
	int got = pcat_gzip_read(reader->gzip, block);

	(void)archive;
	if (got >= 0)
		return got;
	reader->gzip_error = got;
	return ARCHIVE_FATAL;
}

/* The checksum comes last, after the place where libarchive stops. */
static int finish_gzip(struct reader *reader)
{
	const void *block;
	la_ssize_t got;

	while ((got = read_gzip(reader->archive, reader, &block)) > 0) {
		int err;

		reader->unpacked_bytes += got;
		err = check_limits(reader);
		if (err)
			return err;
	}
	return got ? fail_damaged(reader) : 0;
}

/* libarchive takes a tar that is cut between two members for a whole one. */
static int check_end(const struct reader *reader)
{
	const struct libarchive *call = &reader->call;
	int format = call->format(reader->archive) & ARCHIVE_FORMAT_BASE_MASK;

	if (format == ARCHIVE_FORMAT_TAR &&
	    call->filter_bytes(reader->archive, 0) ==
		    call->read_header_position(reader->archive))
		return pcat_fail(reader->import->diag, -EINVAL,
				 "%s: the archive is incomplete: it lacks tar's end mark",
				 reader->path);
	if (!reader->kept_members)
		return pcat_fail(
			reader->import->diag, -EINVAL,
			"%s: no event tables, as no member ends in .json, .csv or .xml; unpack any other file, such as perf's text, and import that",
			reader->path);
	return check_limits(reader);
}

static int read_members(struct reader *reader, const char *lone_name)
{
	for (;;) {
		struct archive_entry *entry;
		int code = reader->call.read_next_header(reader->archive, &entry);
		int err;

		if (code == ARCHIVE_EOF)
			return check_end(reader);
		if (code != ARCHIVE_OK && code != ARCHIVE_WARN)
			return fail_damaged(reader);
		if (reader->call.format(reader->archive) == ARCHIVE_FORMAT_RAW)
			return keep_member(reader, entry, lone_name);
		err = read_member(reader, entry);
		if (err)
			return err;
	}
}

static int fail_compression(const struct reader *reader)
{
	return pcat_fail(
		reader->import->diag, -ENOTSUP,
		"%s: this libarchive lacks its compression; unpack it, and import the folder",
		reader->path);
}

static int open_gzip(struct reader *reader, const struct pcat_archive_input *input)
{
	int err = pcat_gzip_open(input, &reader->gzip);

	if (err == -ENOTSUP)
		return fail_compression(reader);
	if (err)
		return pcat_fail_path(reader->import->diag, err, reader->path);
	return reader->call.read_open(reader->archive, reader, NULL, read_gzip, NULL)
		       ? fail_damaged(reader)
		       : 0;
}

static int open_archive(struct reader *reader, void *library,
			const struct pcat_archive_input *input)
{
	int (*use_filter)(struct archive *) =
		dlsym(library, signature_of(input->bytes)->filter);
	const struct libarchive *call = &reader->call;
	int code = use_filter ? use_filter(reader->archive) : ARCHIVE_WARN;

	if (code == ARCHIVE_WARN)
		return fail_compression(reader);
	if (code || call->read_support_format_tar(reader->archive) ||
	    call->read_support_format_zip(reader->archive) ||
	    call->read_support_format_raw(reader->archive))
		return -ENOMEM;
	if (!memcmp(input->bytes.start, GZIP_MAGIC, strlen(GZIP_MAGIC)))
		return open_gzip(reader, input);
	code = input->fd >= 0
		       ? call->read_open_fd(reader->archive, input->fd, BLOCK_SIZE)
		       : call->read_open_memory(reader->archive, input->bytes.start,
						input->bytes.length);
	return code ? fail_damaged(reader) : 0;
}

int pcat_read_archive(struct pcat_import *import, const struct pcat_archive_input *input,
		      const char *name, struct pcat_arena *arena, struct pcat_member *top)
{
	struct reader reader = {
		.import = import, .path = input->path, .arena = arena, .top = top
	};
	/* It stays loaded, as some of its dependencies do not unload cleanly. */
	void *library = dlopen(SONAME, RTLD_LAZY | RTLD_NODELETE);
	int err;

	if (!library || !find_functions(library, &reader.call)) {
		const char *reason = dlerror();

		err = pcat_fail(
			import->diag, -ENOTSUP,
			"%s: reading an archive needs libarchive (%s); install it, or unpack the archive and import the folder",
			input->path, reason ? reason : SONAME);
	} else {
		reader.archive = reader.call.read_new();
		err = reader.archive ? open_archive(&reader, library, input) : -ENOMEM;
		if (!err)
			err = read_members(&reader, name);
		if (!err && reader.gzip)
			err = finish_gzip(&reader);
		reader.call.read_free(reader.archive);
		pcat_gzip_close(reader.gzip);
	}
	pcat_buffer_release(&reader.contents);
	if (library)
		dlclose(library);
	return err;
}
