/* What each route replies. The records are the command's, from cli/records/. */
#pragma once

#include "cli/serve/request.h"

void answer_health(struct request *request);

void answer_machines(struct request *request, struct pmucat *cat);
void answer_machine(struct request *request, struct pmucat *cat);
void answer_pmus(struct request *request, struct pmucat *cat);
void answer_events(struct request *request, struct pmucat *cat);
void answer_metrics(struct request *request, struct pmucat *cat);
void answer_encode(struct request *request, struct pmucat *cat);
void answer_explain(struct request *request, struct pmucat *cat);
void answer_decode(struct request *request, struct pmucat *cat);
void answer_plan(struct request *request, struct pmucat *cat);
