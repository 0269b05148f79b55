#include "common/io/packing.h"

#include <string.h>

#include "common/base/scan.h"
#include "common/io/files.h"

static const struct packing packings[] = {
    {"gzip", ".gz", "gzip -dk", NULL, 0},
    {"bzip2", ".bz2", "bzip2 -dk", "BZh", 0},
    {"xz", ".xz", "xz -dk", "\xfd\x37zXZ", 0},
    {"lzma", ".lzma", "xz -dk", NULL, 0},
    {"lzip", ".lz", "lzip -dk", "LZIP", 0},
    {"zstd", ".zst", "zstd -d", "\x28\xb5\x2f\xfd", 0},
    {"zstd", ".zst", "zstd -d", "\x50\x2a\x4d\x18", 0}, /* pzstd starts with a frame that is skipped. */
    {"lz4", ".lz4", "lz4 -d", "\x04\x22\x4d\x18", 0},
    {"7-Zip", ".7z", "7z x", "7z\xbc\xaf", 0},
    {"zip", ".zip", "unzip", "PK\x03\x04", 0},
    {"tar", ".tar", "tar -xf", "ustar", 257},
};

const struct packing *packing_by_content(const char *head)
{
    for (const struct packing *packing = packings; packing < packings + COUNT_OF(packings); packing++)
        if (packing->magic && !strncmp(head + packing->offset, packing->magic, strlen(packing->magic)))
            return packing;
    return NULL;
}

const struct packing *packing_by_name(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(packings); i++)
        if (text_ends_with(path, packings[i].suffix))
            return &packings[i];
    return NULL;
}

bool path_has_packed_twin(const char *path)
{
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(packings) && !found; i++) {
        char *twin = mem_printf("%s%s", path, packings[i].suffix);
        found = path_exists(twin);
        free(twin);
    }
    return found;
}
