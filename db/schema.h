/* The catalog's tables and views, and the steps between their versions. */
#pragma once

#include "db/db.h"

#define PCAT_APPLICATION_ID 0x504d5543 /* "PMUC" */
#define PCAT_SCHEMA_VERSION 2

/* Brings a catalog that is being written up to date; version 0 is an empty file. */
int pcat_schema_upgrade(struct pcat_db *db, int version);

/* Makes an older catalog read like a current one, without writing to it. */
int pcat_schema_adapt(struct pcat_db *db, int version);
