/* The whole of a converter's main(). */
#ifndef TOPAJE_MAIN_H
#define TOPAJE_MAIN_H

#include "common/model/reader.h"

/* The tool that reads this input, or NULL. Where a folder suits several, `preferred` wins. */
typedef const char *tool_detector(struct files *files, const char *path, const char *preferred);

/* Returns the exit status. */
int tool_main(int argc, char **argv, const struct format *format, tool_detector *detect);

#endif
