#include "catalog/sources/libpfm/library.h"

#include "catalog/sources/libpfm/loader.h"

/* Newer builds have more models than our header's PFM_PMU_MAX tells. */
#define MOST_MODELS 2048

static void enter(const struct pcat_libpfm *library)
{
	pcat_libpfm_lock();
	/* Its libc has no locale in threads that our libc started. */
	library->use_locale(LC_GLOBAL_LOCALE); /* NOLINT(performance-no-int-to-ptr) */
}

static int leave(int err)
{
	pcat_libpfm_unlock();
	return err;
}

int pcat_libpfm_list_models(const struct pcat_libpfm *library, struct pcat_arena *arena,
			    struct pcat_libpfm_models *models)
{
	int err = 0;

	*models = (struct pcat_libpfm_models){ 0 };
	enter(library);
	for (int id = 0; !err && id < MOST_MODELS; id++) {
		pfm_pmu_info_t info = { .size = sizeof(info) };
		struct pcat_libpfm_model model;

		if (library->get_model((pfm_pmu_t)id, &info) != PFM_SUCCESS)
			continue;
		model = (struct pcat_libpfm_model){ info.name, info.first_event,
						    info.nevents };
		err = pcat_append(arena, models, model);
	}
	return leave(err);
}

int pcat_libpfm_list_events(const struct pcat_libpfm *library, struct pcat_arena *arena,
			    const struct pcat_libpfm_model *model,
			    struct pcat_libpfm_items *events)
{
	int err = 0;

	*events = (struct pcat_libpfm_items){ 0 };
	enter(library);
	for (int id = model->first_event; !err && id != -1;
	     id = library->next_event(id)) {
		pfm_event_info_t info = { .size = sizeof(info) };
		struct pcat_libpfm_item event;

		if (library->get_event(id, PFM_OS_NONE, &info) != PFM_SUCCESS)
			continue;
		event = (struct pcat_libpfm_item){ info.name, info.desc, id,
						   info.is_precise, info.equiv };
		err = pcat_append(arena, events, event);
	}
	return leave(err);
}

int pcat_libpfm_list_attributes(const struct pcat_libpfm *library,
				struct pcat_arena *arena,
				const struct pcat_libpfm_item *event,
				struct pcat_libpfm_attributes *attributes)
{
	pfm_event_info_t parent = { .size = sizeof(parent) };
	int err = 0;

	*attributes = (struct pcat_libpfm_attributes){ 0 };
	enter(library);
	if (library->get_event(event->id, PFM_OS_NONE, &parent) == PFM_ERR_NOMEM)
		err = -ENOMEM;
	for (int id = 0; !err && id < parent.nattrs; id++) {
		pfm_event_attr_info_t info = { .size = sizeof(info) };
		struct pcat_libpfm_items *items;
		struct pcat_libpfm_item item;

		if (library->get_attribute(event->id, id, PFM_OS_NONE, &info) !=
		    PFM_SUCCESS)
			continue;
		items = info.type == PFM_ATTR_UMASK ? &attributes->umasks
						    : &attributes->modifiers;
		item = (struct pcat_libpfm_item){ info.name, info.desc, id,
						  info.is_precise, info.equiv };
		err = pcat_append(arena, items, item);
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

int pcat_libpfm_encode(const struct pcat_libpfm *library, const char *name,
		       struct pcat_libpfm_encoding *encoding)
{
	pfm_pmu_encode_arg_t argument = {
		.size = sizeof(argument),
		.codes = encoding->codes,
		.count = PCAT_LIBPFM_MOST_CODES,
	};
	int code;

	*encoding = (struct pcat_libpfm_encoding){ 0 };
	enter(library);
	/* Unlike PFM_OS_PERF_EVENT, this reads nothing from the host. */
	code = library->encode(name, PFM_PLM0 | PFM_PLM3, PFM_OS_NONE, &argument);
	encoding->verdict = verdict_of(code);
	encoding->reason = library->describe_error(code);
	return leave(code == PFM_ERR_NOMEM ? -ENOMEM : 0);
}
