/* OTF 1 traces, as VampirTrace writes them. */
#ifndef TOPAJE_OTF_FORMAT_H
#define TOPAJE_OTF_FORMAT_H

#include "common/model/reader.h"

extern const struct format otf_format;

#endif
