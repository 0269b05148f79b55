#include "common/write/otf2/library.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum {
    LONGEST_TEXT = 1 << 17, /* A record must fit into a chunk. */
    BYTES_PER_MEMBER = 10,
    STRINGS_REMEMBERED = 1 << 18,
};

static OTF2_FlushType always_flush(void *user, OTF2_FileType type, OTF2_LocationRef location, void *writer,
                                   bool last)
{
    (void)user, (void)type, (void)location, (void)writer, (void)last;
    return OTF2_FLUSH;
}

struct only_chunk {
    bool in_use;
    max_align_t bytes[];
};

/* Each file gets one chunk at a time. When the library is refused a second, it writes the first. */
static void *lend_chunk(void *user, OTF2_FileType type, OTF2_LocationRef location, void **kept, uint64_t size)
{
    (void)user, (void)type, (void)location;
    struct only_chunk *chunk = *kept;
    if (chunk && chunk->in_use)
        return NULL;
    if (!chunk)
        *kept = chunk = mem_resize(NULL, 1, sizeof *chunk + size);
    chunk->in_use = true;
    return chunk->bytes;
}

static void take_chunk_back(void *user, OTF2_FileType type, OTF2_LocationRef location, void **kept, bool last)
{
    (void)user, (void)type, (void)location;
    struct only_chunk *chunk = *kept;
    if (chunk)
        chunk->in_use = false;
    if (last) {
        free(chunk);
        *kept = NULL;
    }
}

static OTF2_ErrorCode leave_on_error(void *user, const char *file, uint64_t line, const char *function,
                                     OTF2_ErrorCode code, const char *format, va_list arguments)
{
    (void)file, (void)line, (void)function, (void)format, (void)arguments;
    struct otf2_out *out = user;
    if (code == OTF2_WARNING || code == OTF2_DEPRECATED)
        return code;
    bool of_system = code >= OTF2_ERROR_E2BIG && code <= OTF2_ERROR_EXDEV;
    out->failure = of_system ? strerror(errno) : OTF2_Error_GetDescription(code);
    longjmp(out->on_failure, 1);
}

/* Readers hold a chunk for each location, so chunks are as small as the largest record allows. */
static void open_archive(struct otf2_out *out, const char *folder, const char *name, size_t members)
{
    static const OTF2_FlushCallbacks flushing = {always_flush, NULL};
    static const OTF2_MemoryCallbacks memory = {lend_chunk, take_chunk_back};
    uint64_t definition_chunk = OTF2_CHUNK_SIZE_MIN;
    while (definition_chunk < BYTES_PER_MEMBER * members)
        definition_chunk *= 2;
    out->archive = OTF2_Archive_Open(folder, name, OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN, definition_chunk,
                                     OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    OTF2_Archive_SetFlushCallbacks(out->archive, &flushing, NULL);
    OTF2_Archive_SetMemoryCallbacks(out->archive, &memory, NULL);
    OTF2_Archive_SetSerialCollectiveCallbacks(out->archive);
    OTF2_Archive_SetCreator(out->archive, "topaje " TOPAJE_VERSION);
    OTF2_Archive_OpenEvtFiles(out->archive);
    OTF2_Archive_OpenDefFiles(out->archive);
    out->definitions = OTF2_Archive_GetGlobalDefWriter(out->archive);
}

const char *otf2_out_write(struct otf2_out *out, const char *folder, const char *name, size_t members,
                           void (*fill)(void *user), void *user)
{
    OTF2_Error_RegisterCallback(leave_on_error, out);
    if (!setjmp(out->on_failure)) {
        open_archive(out, folder, name, members);
        fill(user);
        OTF2_Archive_CloseEvtFiles(out->archive);
        OTF2_Archive_CloseDefFiles(out->archive);
        OTF2_Archive_Close(out->archive);
    }
    OTF2_Error_RegisterCallback(NULL, NULL);
    map_free(&out->strings);
    return out->failure;
}

/* The cut does not go through a character of UTF-8. */
static void define_cut_string(struct otf2_out *out, const char *text)
{
    int length = LONGEST_TEXT;
    while (length > LONGEST_TEXT - 3 && (text[length] & 0xc0) == 0x80)
        length--;
    char *start = mem_printf("%.*s", length, text);
    OTF2_GlobalDefWriter_WriteString(out->definitions, out->string_count, start);
    free(start);
    out->cut_texts++;
}

/* To keep memory flat, all strings are forgotten now and then. One that comes again is just defined again. */
OTF2_StringRef otf2_out_string(struct otf2_out *out, const char *text)
{
    if (out->strings.count == STRINGS_REMEMBERED)
        map_free(&out->strings);
    size_t length = strlen(text);
    struct key key = key_of_text(0, text, length);
    struct map_slot *slot = map_slot(&out->strings, key);
    if (slot->value != MAP_ABSENT)
        return (OTF2_StringRef)slot->value;
    if (length > LONGEST_TEXT)
        define_cut_string(out, text);
    else
        OTF2_GlobalDefWriter_WriteString(out->definitions, out->string_count, text);
    map_fill(&out->strings, slot, key, out->string_count);
    return out->string_count++;
}

OTF2_StringRef otf2_out_printf(struct otf2_out *out, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        mem_exhausted();
    OTF2_StringRef ref = otf2_out_string(out, text);
    free(text);
    return ref;
}
