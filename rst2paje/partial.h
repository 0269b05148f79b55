/* libaky's .part files: those of a process that was killed before it gave them the name of its rank. */
#ifndef TOPAJE_RASTRO_PARTIAL_H
#define TOPAJE_RASTRO_PARTIAL_H

#include "rst2paje/trace.h"

/* Fills `paths` and `leftovers` from the inputs. A folder with no .rst file gives its .part files. */
void rastro_list_files(struct rastro_trace *trace, const struct reading *reading);

/* Once the headers of `paths` are read: adds the leftovers that belong to their run, and gives a number to
 * each process that did not know its rank. */
void rastro_place_partial_files(struct rastro_trace *trace, const struct reading *reading);

#endif
