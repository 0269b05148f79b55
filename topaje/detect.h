/* Which tool reads an input. Every tool links this, so that a wrong one can name the right one. */
#ifndef TOPAJE_DETECT_H
#define TOPAJE_DETECT_H

#include "common/cli/main.h"

/* By the first bytes of a file, else by its name; a folder by the names in it. Reports no damage. */
tool_detector detect_tool;

#endif
