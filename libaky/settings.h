/* The variables of the environment that libaky(3) lists. */
#ifndef LIBAKY_SETTINGS_H
#define LIBAKY_SETTINGS_H

/* Stores them in `tracer`. A value that cannot be used is reported, and the default stays. */
void settings_read(void);

#endif
