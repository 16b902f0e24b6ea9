/* PMUs as callers see them. */
#include <stdlib.h>

#include "base/text.h"
#include "catalog/handle/view.h"
#include "sysfs/machine/families.h"

struct pmucat_pmu {
	const struct pcat_pmu *pmu;
	int64_t socket;
	const char *cpus;
	const char *associated_cpus;
};

struct pmucat_pmus {
	struct pcat_arena arena;
	PCAT_VECTOR(struct pmucat_pmu) list;
};

static int add_pmu(const struct pcat_view *view, const struct pcat_pmu *pmu,
		   struct pmucat_pmus *pmus)
{
	struct pmucat_pmu added = {
		.pmu = pmu,
		.socket = pcat_pmu_socket(pmu, &view->sockets),
		.cpus = pcat_set_text(&pmus->arena, &pmu->cpus),
		.associated_cpus = pcat_set_text(&pmus->arena, &pmu->associated),
	};

	return added.cpus && added.associated_cpus
		       ? pcat_append(&pmus->arena, &pmus->list, added)
		       : -ENOMEM;
}

static int list_pmus(struct pmucat *cat, const char *pattern, struct pmucat_pmus *pmus)
{
	struct pcat_set selected = { 0 };
	int err = pcat_need_view(cat);

	if (!err && pattern)
		err = pcat_select_pmus(&pmus->arena, &cat->view->machine, pattern,
				       &selected);
	if (err)
		return err;
	pcat_for_each(pmu, &cat->view->machine.pmus) {
		bool wanted = pcat_set_has(&selected, pmu->position);

		if (pcat_set_is_empty(&selected))
			wanted = !pattern || pcat_contains_nocase(pmu->name, pattern);
		if (wanted && add_pmu(cat->view, pmu, pmus))
			return -ENOMEM;
	}
	return pcat_view_lend(cat->view, &pmus->arena);
}

int pmucat_list_pmus(struct pmucat *cat, const char *pattern, struct pmucat_pmus **pmus)
{
	struct pmucat_pmus *list = calloc(1, sizeof(*list));
	int err = list ? list_pmus(cat, pattern, list) : -ENOMEM;

	if (err)
		pmucat_pmus_free(list);
	else
		*pmus = list;
	return pcat_done(&cat->diag, err);
}

void pmucat_pmus_free(struct pmucat_pmus *pmus)
{
	if (pmus)
		pcat_arena_release(&pmus->arena);
	free(pmus);
}

size_t pmucat_pmus_get_count(const struct pmucat_pmus *pmus)
{
	return pmus->list.count;
}

const struct pmucat_pmu *pmucat_pmus_get(const struct pmucat_pmus *pmus, size_t position)
{
	return position < pmus->list.count ? &pmus->list.items[position] : NULL;
}

static const char *file_at(const struct pmucat_pmu *pmu, enum pcat_folder folder,
			   size_t position, const char **value)
{
	const struct pcat_files *files = &pmu->pmu->layout->folders->files[folder];

	if (position >= files->count)
		return NULL;
	*value = files->items[position].text;
	return files->items[position].name;
}

const char *pmucat_pmu_get_format(const struct pmucat_pmu *pmu, size_t position,
				  const char **value)
{
	return file_at(pmu, PCAT_FOLDER_FORMAT, position, value);
}

const char *pmucat_pmu_get_cap(const struct pmucat_pmu *pmu, size_t position,
			       const char **value)
{
	return file_at(pmu, PCAT_FOLDER_CAPS, position, value);
}

const char *pmucat_pmu_get_name(const struct pmucat_pmu *pmu)
{
	return pmu->pmu->name;
}

const char *pmucat_pmu_get_family(const struct pmucat_pmu *pmu)
{
	return pmu->pmu->family->name;
}

const char *pmucat_pmu_get_kind(const struct pmucat_pmu *pmu)
{
	return pcat_pmu_kind_name(pmu->pmu->kind);
}

int64_t pmucat_pmu_get_type(const struct pmucat_pmu *pmu)
{
	return pmu->pmu->type;
}

int64_t pmucat_pmu_get_index(const struct pmucat_pmu *pmu)
{
	return pmu->pmu->index;
}

int64_t pmucat_pmu_get_socket(const struct pmucat_pmu *pmu)
{
	return pmu->socket;
}

int64_t pmucat_pmu_get_root_complex(const struct pmucat_pmu *pmu)
{
	return pmu->pmu->root_complex;
}

const char *pmucat_pmu_get_cpus(const struct pmucat_pmu *pmu)
{
	return pmu->cpus;
}

const char *pmucat_pmu_get_domain(const struct pmucat_pmu *pmu)
{
	return pcat_level_names[pmu->pmu->domain];
}

const char *pmucat_pmu_get_associated_cpus(const struct pmucat_pmu *pmu)
{
	return pmu->associated_cpus;
}

const char *pmucat_pmu_get_alias(const struct pmucat_pmu *pmu)
{
	return pmu->pmu->alias ? pmu->pmu->alias : "";
}

const char *pmucat_pmu_get_identifier(const struct pmucat_pmu *pmu)
{
	return pmu->pmu->identifier ? pmu->pmu->identifier : "";
}

const char *pmucat_pmu_get_problem(const struct pmucat_pmu *pmu)
{
	return pmu->pmu->problem ? pmu->pmu->problem : "";
}
