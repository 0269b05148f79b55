/* What costs most, in plain words. */
#ifndef TOPAJE_FINDINGS_H
#define TOPAJE_FINDINGS_H

#include "common/analyse/suspects.h"

/* Puts the largest suspects, and the calls with most unexplained time, in the results. */
void make_findings(struct analyser *analyser, const struct suspects *suspects);

#endif
