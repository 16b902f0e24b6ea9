#include "catalog/sources/libpfm/loader.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/fork_guard.h"

#define SONAME "libpfm.so.4"

/* The library's one piece of shared state: a process can hold only a few namespaces. */
static struct {
	pthread_mutex_t lock;
	const struct pcat_libpfm *newest;
	/* The places in which the loader looked for that one. */
	struct pcat_arena arena;
	struct pcat_watch search;
} shared = { .lock = PTHREAD_MUTEX_INITIALIZER };

void pcat_libpfm_lock(void)
{
	pcat_hold_forks();
	pthread_mutex_lock(&shared.lock);
}

void pcat_libpfm_unlock(void)
{
	pthread_mutex_unlock(&shared.lock);
	pcat_allow_forks();
}

/* The program or shared object that holds this code; NULL in a static program. */
static struct link_map *own_object(void)
{
	struct link_map *object = NULL;
	Dl_info info;

	return dladdr1(&shared, &info, (void **)&object, RTLD_DL_LINKMAP) ? object : NULL;
}

static int list_search_folders(struct pcat_arena *arena, Dl_serinfo **folders)
{
	struct link_map *object = own_object();
	Dl_serinfo sizes;

	*folders = NULL;
	if (!object || dlinfo(object, RTLD_DI_SERINFOSIZE, &sizes))
		return 0;
	*folders = pcat_alloc(arena, 1,
			      sizes.dls_size > sizeof(sizes) ? sizes.dls_size
							     : sizeof(sizes));
	if (!*folders)
		return -ENOMEM;
	(*folders)->dls_size = sizes.dls_size;
	(*folders)->dls_cnt = sizes.dls_cnt;
	return dlinfo(object, RTLD_DI_SERINFO, *folders) ? -ENOMEM : 0;
}

int pcat_libpfm_watch_search(struct pcat_arena *arena, struct pcat_watch *watch)
{
	Dl_serinfo *folders;
	int err;

	pcat_hold_forks();
	err = list_search_folders(arena, &folders);
	pcat_allow_forks();
	for (unsigned int i = 0; !err && folders && i < folders->dls_cnt; i++) {
		const Dl_serpath *folder = &folders->dls_serpath[0] + i;
		const char *path = pcat_format(arena, "%s/" SONAME, folder->dls_name);

		err = path ? pcat_watch_file(arena, watch, path, NULL) : -ENOMEM;
	}
	return err ? err : pcat_watch_file(arena, watch, "/etc/ld.so.cache", NULL);
}

#define find_function(handle, function, name) \
	((function) = (__typeof__(function))dlsym((handle), (name)))

static bool initialise(void *handle, struct pcat_libpfm *library)
{
	/*
	 * Every model must encode, and libpfm4 must not look at this host's perf setup.
	 */
	static const char *environment[] = { "LIBPFM_ENCODE_INACTIVE=1",
					     "LIBPFM_DISABLED_PMUS=perf", NULL };
	const char ***its_environment = dlsym(handle, "environ");
	__typeof__(pfm_initialize) *start;

	if (!its_environment || !find_function(handle, start, "pfm_initialize") ||
	    !find_function(handle, library->use_locale, "uselocale") ||
	    !find_function(handle, library->describe_error, "pfm_strerror") ||
	    !find_function(handle, library->get_model, "pfm_get_pmu_info") ||
	    !find_function(handle, library->next_event, "pfm_get_event_next") ||
	    !find_function(handle, library->get_event, "pfm_get_event_info") ||
	    !find_function(handle, library->get_attribute, "pfm_get_event_attr_info") ||
	    !find_function(handle, library->encode, "pfm_get_os_event_encoding"))
		return false;
	*its_environment = environment;
	return start() == PFM_SUCCESS;
}

/* Not having libpfm4 is normal. Lacking the memory or a descriptor for it is an error. */
static int explain_failure(struct pcat_diag *diag, struct pcat_arena *arena,
			   const char **problem)
{
	int cause = errno;
	const char *reason;

	errno = 0;
	reason = dlerror();
	cause = cause == ENOMEM || !errno ? cause : errno;
	if (cause == ENOMEM || !reason)
		return -ENOMEM;
	if (cause == EMFILE || cause == ENFILE)
		return pcat_fail_path(diag, -cause, "loading " SONAME);
	if (!own_object())
		*problem = "libpfm4 cannot be loaded into a statically linked program";
	else if (cause == ENOENT && !strncmp(reason, SONAME, strlen(SONAME)))
		*problem = "libpfm4 (" SONAME ") is not installed";
	else
		*problem = pcat_format(arena, "libpfm4 cannot be loaded (%s)", reason);
	return *problem ? 0 : -ENOMEM;
}

/* If our own object were unloaded, each later dlopen() of it would use up a namespace. */
static void pin_own_object(void)
{
	const struct link_map *object = own_object();

	if (object && *object->l_name)
		dlopen(object->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

/* Makes the handle the newest library, or closes it. */
static int take_handle(void *handle, struct pcat_arena *arena, const char **problem)
{
	struct pcat_libpfm *library = calloc(1, sizeof(*library));
	struct link_map *file = NULL;
	int err = 0;

	if (!library || dlinfo(handle, RTLD_DI_LINKMAP, &file)) {
		err = -ENOMEM;
	} else {
		library->path = file->l_name;
		library->stamp = pcat_stamp_file(library->path);
		library->predecessor = shared.newest;
	}
	if (!err && !(shared.newest &&
		      pcat_file_stamps_equal(&library->stamp, &shared.newest->stamp))) {
		if (initialise(handle, library)) {
			pin_own_object();
			shared.newest = library;
			return 0;
		}
		*problem = pcat_format(arena, "%s is no working libpfm4", library->path);
		err = *problem ? 0 : -ENOMEM;
	}
	free(library);
	dlclose(handle);
	return err;
}

static int load(struct pcat_diag *diag, struct pcat_arena *arena, const char **problem)
{
	PCAT_SCOPED_ARENA struct pcat_arena fresh = { 0 };
	struct pcat_watch search = { 0 };
	int err = pcat_libpfm_watch_search(&fresh, &search);
	void *handle;

	if (err)
		return err;
	errno = 0;
	handle = dlmopen(LM_ID_NEWLM, SONAME, RTLD_LAZY | RTLD_LOCAL);
	err = handle ? take_handle(handle, arena, problem)
		     : explain_failure(diag, arena, problem);
	if (!err && !*problem)
		err = pcat_watch_file(&fresh, &search, shared.newest->path, NULL);
	if (err || *problem)
		return err;
	pcat_arena_release(&shared.arena);
	shared.arena = fresh;
	shared.search = search;
	fresh = (struct pcat_arena){ 0 };
	return 0;
}

int pcat_libpfm_load(struct pcat_diag *diag, struct pcat_arena *arena,
		     const struct pcat_libpfm **library, const char **problem)
{
	int err = 0;

	*problem = NULL;
	pcat_libpfm_lock();
	if (!shared.search.count || pcat_watch_sees_change(&shared.search))
		err = load(diag, arena, problem);
	*library = err || *problem ? NULL : shared.newest;
	pcat_libpfm_unlock();
	return err;
}

const char *pcat_libpfm_path(const struct pcat_libpfm *library)
{
	return library->path;
}

int pcat_libpfm_identity(const struct pcat_libpfm *library, struct pcat_arena *arena,
			 const char **identity)
{
	*identity = "";
	return library ? pcat_digest_file_stamp(arena, library->path, &library->stamp,
						identity)
		       : 0;
}
