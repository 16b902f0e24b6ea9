/*
 * The members of an archive, as a tree in memory. Nothing is unpacked to disk, so no name
 * or link can reach a file outside it.
 */
#pragma once

#include "base/buffer.h"
#include "base/map.h"

enum pcat_member_kind {
	PCAT_MEMBER_FOLDER,
	PCAT_MEMBER_FILE,
	PCAT_MEMBER_LINK,
	PCAT_MEMBER_TOO_LARGE,
	PCAT_MEMBER_SPECIAL, /* a FIFO or a device */
};

/* All zeroes is an empty top folder. */
struct pcat_member {
	enum pcat_member_kind kind;
	struct pcat_member *parent;
	struct pcat_bytes contents; /* of a link, its target */
	struct pcat_strings names;  /* of a folder's members */
	struct pcat_map by_name;
};

/*
 * Finds or adds the member, and the folders that lead to it. Returns -EINVAL if the path
 * has "..", is empty, or leads through something that is no folder.
 */
int pcat_member_add(struct pcat_arena *arena, struct pcat_member *top, const char *path,
		    struct pcat_member **member);

/*
 * Follows the links on the way, and a link at the end if asked to. Returns -ENOENT,
 * -ENOTDIR, -ELOOP, or -EXDEV for a link that leads out of the tree.
 */
int pcat_member_find(const struct pcat_member *top, const char *path, bool follow,
		     const struct pcat_member **member);
