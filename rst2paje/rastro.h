/* The reader of rastro files (docs/rastro.md). */
#ifndef TOPAJE_RASTRO_H
#define TOPAJE_RASTRO_H

#include "common/model/reader.h"

extern const struct format rastro_format;

#endif
