/* An archive that OTF2's library is writing, and its table of strings. */
#ifndef TOPAJE_OTF2_LIBRARY_H
#define TOPAJE_OTF2_LIBRARY_H

#include <otf2/otf2.h>
#include <setjmp.h>

#include "common/base/map.h"

struct otf2_out {
    OTF2_Archive *archive;
    OTF2_GlobalDefWriter *definitions;
    uint64_t cut_texts; /* How many texts were too long for a record. */

    struct map strings;
    OTF2_StringRef string_count;
    jmp_buf on_failure;
    const char *failure;
};

/*
 * Makes the archive `name` in the folder, and has `fill` write its events and definitions. No group may have
 * more than `members`. Returns NULL, or why it has failed.
 *
 * The first failure of any call to the library ends `fill` on the spot, so that no result needs checking.
 * That is also the only safe way: the library reports some failed writes to its callback alone, and frees a
 * buffer twice if it goes on after others. What the library and `fill` have allocated by then is lost.
 */
const char *otf2_out_write(struct otf2_out *out, const char *folder, const char *name, size_t members,
                           void (*fill)(void *user), void *user);

/* These define the text if it is new. */
OTF2_StringRef otf2_out_string(struct otf2_out *out, const char *text);
OTF2_StringRef otf2_out_printf(struct otf2_out *out, const char *format, ...) PRINTF_LIKE(2);

#endif
