/* Which format an input is in. */
#ifndef TOPAJE_DETECT_H
#define TOPAJE_DETECT_H

#include "common/io/files.h"
#include "common/model/registry.h"

/*
 * A file is known by its first bytes, else by its name; a folder by the names in it, and where it suits
 * several formats, `preferred` wins. NULL if there is none. Reports no damage.
 */
const struct format *detect_format(const struct registry *registry, struct files *files, const char *path,
                                   const struct format *preferred);
/* The same for a file, by its first bytes alone. */
const struct format *format_by_content(const struct registry *registry, struct files *files,
                                       const char *path);
/* The writer whose outputs have names like this one, or NULL. */
const struct writer *writer_of_path(const struct registry *registry, const char *path);
/* For an input in no format: what to do about it, for the caller to free; or NULL. */
char *advise_on_input(const struct registry *registry, struct files *files, const char *path);
/* Refuses the run because the input is in no format, with the cause as far as it can be told. */
void refuse_unknown_input(const struct registry *registry, struct files *files, const char *path);
/* "TAU, OTF2 or rastro", for the caller to free. */
char *format_names(const struct registry *registry);

/* Whether the file is one that --index put beside a trace. */
bool is_index(const char *path);

#endif
