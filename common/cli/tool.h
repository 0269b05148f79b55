/* The whole of main(). */
#ifndef TOPAJE_TOOL_H
#define TOPAJE_TOOL_H

#include "common/model/registry.h"

/* Returns the exit status. */
int tool_main(int argc, char **argv, const struct registry *registry);

#endif
