#include "catalog/import/read/members.h"

#include <limits.h>
#include <string.h>

#define MOST_LINKS 40 /* in one path, as in Linux */

int pcat_member_add(struct pcat_arena *arena, struct pcat_member *top, const char *path,
		    struct pcat_member **member)
{
	char *rest = pcat_copy(arena, path);
	struct pcat_member *folder = top;

	if (!rest)
		return -ENOMEM;
	while (rest) {
		const char *name = strsep(&rest, "/");
		struct pcat_member *child;

		if (!*name || !strcmp(name, "."))
			continue;
		if (!strcmp(name, "..") || folder->kind != PCAT_MEMBER_FOLDER)
			return -EINVAL;
		child = pcat_map_get(&folder->by_name, name);
		if (!child) {
			child = pcat_new(arena, struct pcat_member);
			if (!child ||
			    pcat_map_put(arena, &folder->by_name, name, child) ||
			    pcat_append(arena, &folder->names, name))
				return -ENOMEM;
			child->parent = folder;
		}
		folder = child;
	}
	*member = folder;
	return folder == top ? -EINVAL : 0;
}

/* Moves *place from a folder to its member, whose name need not end in a NUL. */
static int step(const struct pcat_member **place, const char *start, size_t length)
{
	char name[NAME_MAX + 1];

	if ((*place)->kind != PCAT_MEMBER_FOLDER)
		return -ENOTDIR;
	if (length > NAME_MAX)
		return -ENOENT;
	memcpy(name, start, length);
	name[length] = '\0';
	if (!strcmp(name, "..")) {
		*place = (*place)->parent;
		return *place ? 0 : -EXDEV;
	}
	if (strcmp(name, "."))
		*place = pcat_map_get(&(*place)->by_name, name);
	return *place ? 0 : -ENOENT;
}

static int walk(const struct pcat_member **place, const char *path, bool follow,
		int *links)
{
	while (*(path += strspn(path, "/"))) {
		size_t length = strcspn(path, "/");
		int err = step(place, path, length);

		path += length;
		if (!err && (*place)->kind == PCAT_MEMBER_LINK && (follow || *path)) {
			const char *target = (*place)->contents.start;

			if (++*links > MOST_LINKS)
				return -ELOOP;
			*place = (*place)->parent;
			err = *target == '/' ? -EXDEV : walk(place, target, true, links);
		}
		if (err)
			return err;
	}
	return 0;
}

int pcat_member_find(const struct pcat_member *top, const char *path, bool follow,
		     const struct pcat_member **member)
{
	int links = 0;

	*member = top;
	return walk(member, path, follow, &links);
}
