/* From --during and --nth to times. */
#ifndef TOPAJE_NAMED_WINDOW_H
#define TOPAJE_NAMED_WINDOW_H

#include "common/run/first_reading.h"

/* Reads the whole trace, and sets `from` and `to` of the settings. If no state is found, that is wrong usage.
 */
void find_named_window(struct first_reading reading, struct settings *settings);

#endif
