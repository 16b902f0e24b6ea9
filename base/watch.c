#include "base/watch.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>

#include "base/digest.h"
#include "base/packing.h"

#define SECOND INT64_C(1000000000)
#define PAUSE (SECOND / 1000)
/* Longer than a tick of the kernel's clock, which is 10 ms at most. */
#define MOST_PAUSES 25
/* FAT has the coarsest times. */
#define COARSEST_TICK (2 * SECOND)

static int64_t nanoseconds_of(struct statx_timestamp time)
{
	return (int64_t)((uint64_t)time.tv_sec * SECOND + time.tv_nsec);
}

/* A failure such as EIO says nothing of the file, which may change unseen. */
static struct pcat_file_stamp stamp_of_failure(int cause)
{
	bool is_lasting = cause == ENOENT || cause == ENOTDIR || cause == EACCES ||
			  cause == ELOOP || cause == ENAMETOOLONG;

	return (struct pcat_file_stamp){ .err = -cause, .is_unsettled = !is_lasting };
}

static struct pcat_file_stamp look_at(const char *path)
{
	struct statx status;

	/* NFS would otherwise answer from what it saw up to a minute ago. */
	if (statx(AT_FDCWD, path, AT_STATX_FORCE_SYNC, STATX_BASIC_STATS, &status))
		return stamp_of_failure(errno);
	return (struct pcat_file_stamp){
		.mode = status.stx_mode,
		.device = (uint64_t)status.stx_dev_major << 32 | status.stx_dev_minor,
		.inode = status.stx_ino,
		.size = status.stx_size,
		.modified = nanoseconds_of(status.stx_mtime),
		.changed = nanoseconds_of(status.stx_ctime),
	};
}

/* The clock from which the kernel takes the times of files. */
static int64_t coarse_time(void)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME_COARSE, &now);
	return now.tv_sec * SECOND + now.tv_nsec;
}

struct pcat_file_stamp pcat_stamp_file(const char *path)
{
	const struct timespec pause = { .tv_nsec = PAUSE };

	for (int pauses = 0;; pauses++) {
		int64_t now = coarse_time();
		struct pcat_file_stamp stamp = look_at(path);
		int64_t tick = stamp.changed % SECOND ? 0 : COARSEST_TICK;
		int64_t wait = stamp.changed + tick - now;

		/* A later change gets another time unless the file's is about now. */
		if (wait < 0 || wait > 2 * COARSEST_TICK)
			return stamp;
		stamp.is_unsettled = true;
		if (pauses == MOST_PAUSES || wait > MOST_PAUSES * PAUSE)
			return stamp;
		nanosleep(&pause, NULL);
	}
}

bool pcat_file_stamps_equal(const struct pcat_file_stamp *left,
			    const struct pcat_file_stamp *right)
{
	return !left->is_unsettled && !right->is_unsettled && left->err == right->err &&
	       left->mode == right->mode && left->device == right->device &&
	       left->inode == right->inode && left->size == right->size &&
	       left->modified == right->modified && left->changed == right->changed;
}

void pcat_confirm_file_stamp(const char *path, struct pcat_file_stamp *stamp)
{
	struct pcat_file_stamp now = look_at(path);

	stamp->is_unsettled = !pcat_file_stamps_equal(stamp, &now);
}

void pcat_put_file_stamp(struct pcat_buffer *bytes, const struct pcat_file_stamp *stamp)
{
	const uint64_t numbers[] = { -stamp->err,   stamp->mode, stamp->device,
				     stamp->inode,  stamp->size, stamp->modified,
				     stamp->changed };

	for (size_t i = 0; i < PCAT_COUNT(numbers); i++)
		pcat_put_number(bytes, numbers[i]);
}

int pcat_digest_file_stamp(struct pcat_arena *arena, const char *path,
			   const struct pcat_file_stamp *stamp, const char **digest)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer bytes = { 0 };

	*digest = NULL;
	if (stamp->is_unsettled)
		return 0;
	pcat_put_string(&bytes, path);
	pcat_put_file_stamp(&bytes, stamp);
	return pcat_digest_buffer(arena, &bytes, digest);
}

int pcat_watch_file(struct pcat_arena *arena, struct pcat_watch *watch, const char *path,
		    struct pcat_file_stamp *stamp)
{
	struct pcat_watched_file file = { path, pcat_stamp_file(path) };

	if (stamp)
		*stamp = file.stamp;
	return pcat_append(arena, watch, file);
}

bool pcat_watch_sees_change(const struct pcat_watch *watch)
{
	pcat_for_each(file, watch) {
		struct pcat_file_stamp now = look_at(file->path);

		if (!pcat_file_stamps_equal(&file->stamp, &now))
			return true;
	}
	return false;
}
