/* The executable and the shared libraries of the process, as a trace describes them. */
#ifndef LIBAKY_MPI_MODULES_H
#define LIBAKY_MPI_MODULES_H

#include "libaky/stream.h"

#include <link.h>

/* Valid while the module is loaded. */
struct module {
    uintptr_t bias; /* What the loader has added to the addresses in the file. */
    const char *name;
    const ElfW(Phdr) * segments;
    size_t segment_count;
};

/* Changes whenever a module may have been unloaded, after which its addresses may be another's. */
extern _Atomic uint32_t modules_epoch;

/* Whether modules_epoch is right only after modules_poll, which asks the loader. */
extern bool modules_need_polling;
void modules_poll(void);

/* Returns false if the address is in no module, as is code that was made at run time. */
bool module_find(uintptr_t address, struct module *module);

/* Records the module's path and what tells this build of it from others, under that number. */
void module_record(struct stream *stream, const struct module *module, uint32_t number);

#endif
