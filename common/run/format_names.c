#include "common/run/format_names.h"

#include "common/io/files.h"

bool format_has_main_name(const struct format *format, const char *path)
{
    return path_has_suffix(path, format->suffixes, COUNT_OF(format->suffixes));
}

bool format_has_name(const struct format *format, const char *path)
{
    return format_has_main_name(format, path) ||
           path_has_suffix(path, format->companions, COUNT_OF(format->companions));
}

bool format_may_have_name(const struct format *format, const char *path)
{
    return format_has_name(format, path) ||
           path_has_suffix(path, format->side_suffixes, COUNT_OF(format->side_suffixes));
}
