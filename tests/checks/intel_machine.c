#include "tests/checks/intel_machine.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "sysfs/machine/cpu_models.h"
#include "tests/support/support.h"

/* clang-format off */
#define EVENT "event=config:0-7 edge=config:18 inv=config:23 "
#define UMASK "umask=config:8-15 "
#define THRESH "thresh=config:24-31 "
#define SHORT_THRESH "thresh=config:24-28 "
#define PLAIN EVENT UMASK THRESH
#define TID "tid_en=config:19 "
#define BANDS "filter_band0=config1:0-7 filter_band1=config1:8-15 filter_band2=config1:16-23 filter_band3=config1:24-31 "
#define RING_PCU EVENT SHORT_THRESH BANDS "occ_sel=config:14-15 occ_invert=config:30 occ_edge=config:14-51"
#define QPI "event=config:0-7,21 edge=config:18 " UMASK THRESH "match0=config1:0-31 match1=config1:32-63 mask0=config2:0-31 mask1=config2:32-63 "
#define RING_CBOX "event=config:0-7 edge=config:18 " UMASK THRESH TID "filter_nid=config1:32-47 filter_opc=config1:52-60 filter_c6=config1:61 filter_nc=config1:62 filter_isoc=config1:63 "
#define CHA_FILTER "filter_tid=config1:0-8 filter_all_op=config1:35 filter_nc=config1:62 filter_isoc=config1:63 "
#define MESH_PCU PLAIN BANDS "occ_invert=config:30 occ_edge_det=config:31"
#define WIDE_UMASK EVENT THRESH "umask=config:8-15,32-55"

#define CORE EVENT UMASK "pc=config:19 any=config:21 cmask=config:24-31 in_tx=config:32 in_tx_cp=config:33 offcore_rsp=config1:0-63 ldlat=config1:0-15 frontend=config1:0-23"

/* From arch/x86/events/intel/uncore_snb.c, uncore_snbep.c and uncore_discovery.c. */
static const struct {
	const char *uncores; /* as libpfm4 calls them */
	const char *pmus;
	const char *fields;
} formats[] = {
	{ "nhm_unc wsm_unc", "uncore", EVENT UMASK "cmask=config:24-31" },
	{ "snb_unc ivb_unc", "uncore_cbox_0", EVENT UMASK "cmask=config:24-28" },

	{ "snbep_unc", "uncore_ha uncore_r2pcie uncore_r3qpi_0 uncore_imc_0", PLAIN },
	{ "snbep_unc", "uncore_cbox_0", PLAIN TID "filter_tid=config1:0-4 filter_nid=config1:10-17 filter_state=config1:18-22 filter_opc=config1:23-31" },
	{ "ivbep_unc", "uncore_cbox_0", RING_CBOX "filter_tid=config1:0-4 filter_link=config1:5-8 filter_state=config1:17-22" },
	{ "hswep_unc bdx_unc", "uncore_cbox_0", RING_CBOX "filter_tid=config1:0-5 filter_link=config1:6-8 filter_state=config1:17-23" },
	{ "ivbep_unc hswep_unc bdx_unc", "uncore_ha_0 uncore_imc_0 uncore_irp uncore_r2pcie uncore_r3qpi_0", PLAIN },
	{ "snbep_unc ivbep_unc hswep_unc bdx_unc", "uncore_pcu", RING_PCU },
	{ "snbep_unc hswep_unc bdx_unc", "uncore_qpi_0", QPI "inv=config:23" },
	{ "ivbep_unc", "uncore_qpi_0", QPI },
	{ "hswep_unc bdx_unc", "uncore_sbox_0", PLAIN TID },
	{ "snbep_unc ivbep_unc hswep_unc bdx_unc skx_unc icx_unc", "uncore_ubox", EVENT UMASK SHORT_THRESH },

	{ "knl_unc knm_unc", "uncore_imc_0 uncore_imc_uclk_0 uncore_edc_eclk_0 uncore_edc_uclk_0 uncore_m2pcie", PLAIN },
	{ "knl_unc knm_unc", "uncore_cha_0", PLAIN TID CHA_FILTER "qor=config:16 filter_link=config1:12 filter_state=config1:18-20 filter_local=config1:33 filter_nnm=config1:37 filter_opc=config1:41-60" },

	{ "skx_unc", "uncore_cha_0", PLAIN TID CHA_FILTER "filter_state=config1:17-26 filter_rem=config1:32 filter_loc=config1:33 filter_nm=config1:36 filter_not_nm=config1:37 filter_opc0=config1:41-50 filter_opc1=config1:51-60" },
	{ "skx_unc", "uncore_iio_0", EVENT UMASK "thresh=config:24-35 ch_mask=config:36-43 fc_mask=config:44-46" },
	{ "skx_unc", "uncore_m2m_0", PLAIN },
	{ "skx_unc", "uncore_upi_0", EVENT THRESH "umask=config:8-15,32-43,45-55" },
	{ "skx_unc icx_unc", "uncore_imc_0 uncore_irp_0 uncore_m2pcie_0 uncore_m3upi_0", PLAIN },
	{ "skx_unc icx_unc", "uncore_pcu", MESH_PCU },
	{ "icx_unc", "uncore_cha_0", EVENT THRESH TID "umask=config:8-15,32-57 filter_tid=config1:0-9" },
	{ "icx_unc", "uncore_iio_0", EVENT UMASK "thresh=config:24-35 ch_mask=config:36-47 fc_mask=config:48-50" },
	{ "icx_unc", "uncore_m2m_0", EVENT THRESH "umask=config:8-15,32-39" },
	{ "icx_unc", "uncore_upi_0", WIDE_UMASK },

	{ "spr_unc gnr_unc", "uncore_cha_0", EVENT THRESH "umask=config:8-15,32-63 tid_en=config:16 filter_tid=config1:0-9" },
	{ "spr_unc gnr_unc", "uncore_imc_0 uncore_upi_0", WIDE_UMASK },
};
/* clang-format on */

/* Gives the next word of a list with blanks between, or NULL after the last. */
static const char *take_word(const char **list)
{
	int length = (int)strcspn(*list, " ");
	const char *word = length ? text_of("%.*s", length, *list) : NULL;

	*list += length + ((*list)[length] == ' ');
	return word;
}

static bool has_word(const char *list, const char *wanted)
{
	for (const char *word; (word = take_word(&list));) {
		if (pcat_equal(word, wanted))
			return true;
	}
	return false;
}

static void write_pmu(const char *root, const char *pmu, int type, const char *fields)
{
	write_tree(root, text_of("PMU/%s/type: %d\n", pmu, type));
	for (const char *field; (field = take_word(&fields));) {
		int length = (int)strcspn(field, "=");

		write_tree(root, text_of("PMU/%s/format/%.*s: %s\n", pmu, length, field,
					 field + length + 1));
	}
}

static void write_boxes(const char *root, const char *uncore)
{
	int type = 20;

	for (size_t i = 0; i < PCAT_COUNT(formats); i++) {
		const char *pmus =
			has_word(formats[i].uncores, uncore) ? formats[i].pmus : "";

		for (const char *pmu; (pmu = take_word(&pmus));) {
			write_pmu(root, pmu, type++, formats[i].fields);
			write_tree(root, text_of("PMU/%s/cpumask: 0\n", pmu));
		}
	}
}

const char *write_intel_machine(const char *id)
{
	char *next;
	int family = (int)strtol(strchr(id, '-') + 1, &next, 10);
	int model = (int)strtol(next + 1, &next, 16);
	int stepping = *next ? next[2] - '0' : 0;
	const char *root = text_of("GenuineIntel-%d-%X-%X", family, model, stepping);
	const struct pcat_cpu_model *cpu = pcat_cpu_model_of_id(root);

	if (!cpu->cores[0].libpfm)
		return NULL;
	write_tree(root, "sys/devices/system/cpu/online: 0-1\n"
			 "sys/devices/system/cpu/present: 0-1\n");
	write_file(
		text_of("%s/proc/cpuinfo", root),
		text_of("vendor_id: GenuineIntel\ncpu family: %d\nmodel: %d\nstepping: %d\n",
			family, model, stepping));
	if (cpu->cores[1].pmu) {
		write_pmu(root, "cpu_core", 4, CORE);
		write_pmu(root, "cpu_atom", 10, CORE);
		write_tree(root, "PMU/cpu_core/cpus: 0\nPMU/cpu_atom/cpus: 1\n");
	} else {
		write_pmu(root, "cpu", 4, CORE);
	}
	write_boxes(root, cpu->libpfm_uncore);
	return root;
}
