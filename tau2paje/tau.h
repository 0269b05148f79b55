/* TAU traces: .trc files of fixed-size records, whose ids an .edf file defines. */
#ifndef TOPAJE_TAU_H
#define TOPAJE_TAU_H

#include "common/model/reader.h"

extern const struct format tau_format;

#endif
