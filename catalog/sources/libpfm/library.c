#include "catalog/sources/libpfm/library.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <locale.h>
#include <perfmon/pfmlib.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/buffer.h"
#include "base/digest.h"

/* Newer builds have more models than our header's PFM_PMU_MAX tells. */
#define MOST_MODELS 2048

/* The library's one piece of shared state: a process can hold only a few namespaces. */
static struct {
	pthread_mutex_t lock;
	bool is_loaded;
	char stamp[PATH_MAX + sizeof(struct pcat_digest)];
	__typeof__(uselocale) *use_locale;
	__typeof__(pfm_strerror) *describe_error;
	__typeof__(pfm_get_pmu_info) *get_model;
	__typeof__(pfm_get_event_next) *next_event;
	__typeof__(pfm_get_event_info) *get_event;
	__typeof__(pfm_get_event_attr_info) *get_attribute;
	__typeof__(pfm_get_os_event_encoding) *encode;
} libpfm = { .lock = PTHREAD_MUTEX_INITIALIZER };

#define find_function(handle, function, name) \
	((function) = (__typeof__(function))dlsym((handle), (name)))

static bool initialise(void *handle)
{
	/* Every model must encode, and libpfm4 must not look at this host's perf setup.
	 */
	static const char *environment[] = { "LIBPFM_ENCODE_INACTIVE=1",
					     "LIBPFM_DISABLED_PMUS=perf", NULL };
	const char ***its_environment = dlsym(handle, "environ");
	__typeof__(pfm_initialize) *start;

	if (!its_environment || !find_function(handle, start, "pfm_initialize") ||
	    !find_function(handle, libpfm.use_locale, "uselocale") ||
	    !find_function(handle, libpfm.describe_error, "pfm_strerror") ||
	    !find_function(handle, libpfm.get_model, "pfm_get_pmu_info") ||
	    !find_function(handle, libpfm.next_event, "pfm_get_event_next") ||
	    !find_function(handle, libpfm.get_event, "pfm_get_event_info") ||
	    !find_function(handle, libpfm.get_attribute, "pfm_get_event_attr_info") ||
	    !find_function(handle, libpfm.encode, "pfm_get_os_event_encoding"))
		return false;
	*its_environment = environment;
	return start() == PFM_SUCCESS;
}

/* Of that file, and of what decides which file the loader takes. */
static bool digest_installation(const char *path, struct pcat_digest *digest)
{
	PCAT_SCOPED_BUFFER struct pcat_buffer text = { 0 };
	const char *const files[] = { path, "/etc/ld.so.cache" };
	const char *folders = secure_getenv("LD_LIBRARY_PATH");

	pcat_buffer_add(&text, folders ? folders : "");
	for (size_t i = 0; i < PCAT_COUNT(files); i++) {
		struct stat status;

		if (!stat(files[i], &status))
			pcat_buffer_printf(&text, " %jd %jd", (intmax_t)status.st_size,
					   (intmax_t)status.st_mtime);
	}
	*digest = pcat_digest_of(text.bytes, text.length);
	return !text.failed;
}

/* It is taken on loading, since the file can be replaced while we still use the old one.
 */
static int take_stamp(void *handle)
{
	struct link_map *file = NULL;
	const char *path =
		handle && !dlinfo(handle, RTLD_DI_LINKMAP, &file) ? file->l_name : "";
	struct pcat_digest digest;

	if (!digest_installation(path, &digest))
		return -ENOMEM;
	snprintf(libpfm.stamp, sizeof(libpfm.stamp), "%s %s", digest.text, path);
	return 0;
}

/* Not having libpfm4 is normal; not being able to load it for now is an error. */
static int load(void)
{
	void *handle;
	int err;

	errno = 0;
	handle = dlmopen(LM_ID_NEWLM, "libpfm.so.4", RTLD_LAZY | RTLD_LOCAL);
	if (!handle) {
		err = errno == ENOMEM ? -ENOMEM : 0;
		dlerror();
		return err ? err : take_stamp(NULL);
	}
	err = take_stamp(handle);
	libpfm.is_loaded = !err && initialise(handle);
	if (!libpfm.is_loaded)
		dlclose(handle);
	return err;
}

/* Its libc knows nothing of our threads: it takes no locks, and has no locale in them. */
static void enter(void)
{
	pthread_mutex_lock(&libpfm.lock);
	if (libpfm.is_loaded)
		libpfm.use_locale(
			LC_GLOBAL_LOCALE); /* NOLINT(performance-no-int-to-ptr) */
}

static int leave(int err)
{
	pthread_mutex_unlock(&libpfm.lock);
	return err;
}

int pcat_libpfm_list_models(struct pcat_arena *arena, struct pcat_libpfm_models *models)
{
	int err;

	*models = (struct pcat_libpfm_models){ 0 };
	enter();
	err = libpfm.is_loaded ? 0 : load();
	for (int id = 0; !err && libpfm.is_loaded && id < MOST_MODELS; id++) {
		pfm_pmu_info_t info = { .size = sizeof(info) };
		struct pcat_libpfm_model model;

		if (libpfm.get_model((pfm_pmu_t)id, &info) != PFM_SUCCESS)
			continue;
		model = (struct pcat_libpfm_model){ info.name, info.first_event,
						    info.nevents };
		err = pcat_append(arena, models, model);
	}
	return leave(err);
}

const char *pcat_libpfm_stamp(struct pcat_arena *arena)
{
	const char *stamp;

	enter();
	stamp = pcat_copy(arena, libpfm.stamp);
	leave(0);
	return stamp;
}

bool pcat_libpfm_stamp_is_current(const char *stamp)
{
	const char *path = strchr(stamp, ' ');
	struct pcat_digest digest;

	return path && digest_installation(path + 1, &digest) &&
	       !strncmp(stamp, digest.text, strlen(digest.text));
}

int pcat_libpfm_list_events(struct pcat_arena *arena,
			    const struct pcat_libpfm_model *model,
			    struct pcat_libpfm_items *events)
{
	int err = 0;

	*events = (struct pcat_libpfm_items){ 0 };
	enter();
	for (int id = model->first_event; !err && id != -1; id = libpfm.next_event(id)) {
		pfm_event_info_t info = { .size = sizeof(info) };
		struct pcat_libpfm_item event;

		if (libpfm.get_event(id, PFM_OS_NONE, &info) != PFM_SUCCESS)
			continue;
		event = (struct pcat_libpfm_item){ info.name, info.desc, id,
						   info.is_precise };
		err = pcat_append(arena, events, event);
	}
	return leave(err);
}

int pcat_libpfm_list_umasks(struct pcat_arena *arena,
			    const struct pcat_libpfm_item *event,
			    struct pcat_libpfm_items *umasks)
{
	pfm_event_info_t parent = { .size = sizeof(parent) };
	int err = 0;

	*umasks = (struct pcat_libpfm_items){ 0 };
	enter();
	if (libpfm.get_event(event->id, PFM_OS_NONE, &parent) == PFM_ERR_NOMEM)
		err = -ENOMEM;
	for (int id = 0; !err && id < parent.nattrs; id++) {
		pfm_event_attr_info_t info = { .size = sizeof(info) };
		struct pcat_libpfm_item umask;

		if (libpfm.get_attribute(event->id, id, PFM_OS_NONE, &info) !=
			    PFM_SUCCESS ||
		    info.type != PFM_ATTR_UMASK)
			continue;
		umask = (struct pcat_libpfm_item){ info.name, info.desc, id,
						   info.is_precise };
		err = pcat_append(arena, umasks, umask);
	}
	return leave(err);
}

static enum pcat_libpfm_verdict verdict_of(int code)
{
	switch (code) {
	case PFM_SUCCESS:
		return PCAT_LIBPFM_ENCODED;
	case PFM_ERR_UMASK:
		return PCAT_LIBPFM_NEEDS_UMASK;
	case PFM_ERR_ATTR:
	case PFM_ERR_NOTFOUND:
		return PCAT_LIBPFM_UNKNOWN_PART;
	case PFM_ERR_ATTR_VAL:
		return PCAT_LIBPFM_BAD_VALUE;
	default:
		return PCAT_LIBPFM_BAD_COMBINATION;
	}
}

int pcat_libpfm_encode(const char *name, struct pcat_libpfm_encoding *encoding)
{
	pfm_pmu_encode_arg_t argument = {
		.size = sizeof(argument),
		.codes = encoding->codes,
		.count = PCAT_LIBPFM_MOST_CODES,
	};
	int code;

	*encoding = (struct pcat_libpfm_encoding){ 0 };
	enter();
	/* Unlike PFM_OS_PERF_EVENT, this reads nothing from the host. */
	code = libpfm.encode(name, PFM_PLM0 | PFM_PLM3, PFM_OS_NONE, &argument);
	encoding->verdict = verdict_of(code);
	encoding->reason = libpfm.describe_error(code);
	return leave(code == PFM_ERR_NOMEM ? -ENOMEM : 0);
}
