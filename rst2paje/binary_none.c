/* Stands in for binary_libdw.c in a build without elfutils. */
#include "rst2paje/binary.h"

struct binary *binary_open(const char *path, const struct build *build, enum binary_status *status)
{
    (void)path, (void)build;
    *status = BINARY_UNSUPPORTED;
    return NULL;
}

uint32_t binary_site(struct binary *binary, struct defs *defs, uint64_t return_address, bool calls_mpi,
                     uint32_t caller)
{
    (void)binary, (void)defs, (void)return_address, (void)calls_mpi, (void)caller;
    return NO_SITE;
}

void binary_close(struct binary *binary)
{
    (void)binary;
}
