/* OTF2 archives, as Score-P, APEX, EZTrace, TAU and lo2s write them. */
#ifndef TOPAJE_OTF2_FORMAT_H
#define TOPAJE_OTF2_FORMAT_H

#include "common/model/reader.h"

extern const struct format otf2_format;

#endif
