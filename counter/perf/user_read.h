/* Reading a group with no system call, from the pages that the kernel shares. */
#pragma once

#include "counter/counters.h"

struct pcat_user_group;

/*
 * Maps the page of each of the group's descriptors. Sets *result to NULL if the kernel
 * lets this thread read the counters of only some, or none.
 */
int pcat_map_group(struct pmucat_counters *counters, const int *fds, size_t count,
		   struct pcat_user_group **result);
void pcat_unmap_group(const struct pcat_system *system, struct pcat_user_group *group);

/*
 * Only for the thread that the group counts. Returns false, and leaves the reading alone,
 * if it takes a read() this time: the group is stopped, or waits for its counters.
 */
bool pcat_read_in_user_space(const struct pcat_system *system,
			     struct pcat_user_group *group, struct pcat_reading *reading);
/*
 * Call it after each read(), which it corrects so that no time goes backwards. is_own
 * says that the counted thread made the read, and that it succeeded.
 */
void pcat_note_kernel_read(const struct pcat_system *system,
			   struct pcat_user_group *group, struct pcat_reading *reading,
			   bool is_own);
