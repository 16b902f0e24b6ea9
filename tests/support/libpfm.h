/* What the installed libpfm4 has, asked of the library itself and not of pmucat. */
#pragma once

/* Skips the test if the library is too old to have that model. */
void need_libpfm_model(const char *model);
