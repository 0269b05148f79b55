/* The options that change what an output says, as a text that a report can show. */
#ifndef TOPAJE_SHAPING_OPTIONS_H
#define TOPAJE_SHAPING_OPTIONS_H

#include "common/model/option.h"

/* Appends the option to settings->shaping_options, if it is such a one. */
void note_shaping_option(struct settings *settings, const struct option_spec *spec, const char *argument);

#endif
