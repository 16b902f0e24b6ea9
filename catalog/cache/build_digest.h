/* A digest of the library's source and its target, written by build_digest.cmake. */
#pragma once

extern const char pcat_build_digest[];
