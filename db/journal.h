/*
 * A write that is killed leaves a half-changed file and a journal of the old pages.
 * SQLite undoes it only for a process that may write; this does it in memory, for all
 * others.
 */
#pragma once

#include "base/buffer.h"

/*
 * Turns the bytes of a database into those of its last commit, by the rules for rollback
 * journals in SQLite's file format. A journal is used up to its first incomplete record.
 */
int pcat_apply_journal(struct pcat_buffer *database, struct pcat_bytes journal);
