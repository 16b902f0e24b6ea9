/* What the driver says of its GPU. */
#pragma once

#include "sysfs/mali/device.h"

/* Fills in the product, the revision, the L2 slices and the cores of an open device. */
int pcat_mali_read_properties(struct pcat_diag *diag, struct pcat_mali_device *device);
