/* What the name of a file says about the format that it may belong to. */
#ifndef TOPAJE_FORMAT_NAMES_H
#define TOPAJE_FORMAT_NAMES_H

#include "common/model/reader.h"

bool format_has_main_name(const struct format *format, const char *path);
/* Whether a file of that name may be part of a trace in the format. */
bool format_has_name(const struct format *format, const char *path);
/* The same, but also for the side files, whose names do not tell the format. */
bool format_may_have_name(const struct format *format, const char *path);

#endif
