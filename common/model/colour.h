/* Colours, as 0xRRGGBB, that depend on nothing but the name. */
#ifndef TOPAJE_COLOUR_H
#define TOPAJE_COLOUR_H

#include <stddef.h>
#include <stdint.h>

/* From magenta through red to orange. */
uint32_t colour_of_mpi_call(const char *name, size_t length);
/* From yellow through green and blue to violet. */
uint32_t colour_of_name(const char *name, size_t length);

#endif
