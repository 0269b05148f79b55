/* From the inputs as they were typed to the files of a trace. */
#ifndef TOPAJE_FIND_H
#define TOPAJE_FIND_H

#include "common/io/files.h"

/* Adds each input, or for a folder its files that end in `suffix`. A folder with none is damage. */
void find_files(const char *const *inputs, size_t count, const char *suffix, struct paths *paths,
                struct diagnostics *diagnostics);
/*
 * For a trace whose files are found through one that ends in `suffix`: returns its path, for the caller to
 * free. The input may be that file, its name without the suffix, or its folder; any other file is returned as
 * it is. NULL once a fault is reported, which for a folder with no such file ends in `advice`.
 */
char *find_main_file(const char *const *inputs, size_t count, const char *suffix, const char *advice,
                     struct diagnostics *diagnostics);
/* For two inputs where one is wanted. It says so if one of them does not exist. */
void refuse_two_traces(const char *one, const char *other, struct diagnostics *diagnostics);

#endif
