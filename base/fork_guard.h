/*
 * Keeps fork() out of code that holds process-wide locks: SQLite's and libpfm4's. A child
 * would inherit such a lock without the thread that releases it. fork() waits until no
 * other thread is between these two calls. They may nest.
 */
#pragma once

void pcat_hold_forks(void);
void pcat_allow_forks(void);

/* A number that differs in a process and in any child that it forks after the call. */
unsigned int pcat_process_generation(void);
