#include "libaky/mpi/modules.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
    MAX_PATH_PIECES = RECORD_MAX_CODES - 4,
    MAX_PATH_LENGTH = MAX_PATH_PIECES * RASTRO_MAX_STRING,
};

_Atomic uint32_t modules_epoch;
bool modules_need_polling;

static int read_unloads(struct dl_phdr_info *info, size_t size, void *argument)
{
    (void)size, (void)argument;
    if (modules_epoch != (uint32_t)info->dlpi_subs)
        modules_epoch = (uint32_t)info->dlpi_subs;
    return 1;
}

void modules_poll(void)
{
    dl_iterate_phdr(read_unloads, NULL);
}

#if !SIMULATED
EXPORT int dlclose(void *handle)
{
    int (*real)(void *) = (int (*)(void *))dlsym(RTLD_NEXT, "dlclose");
    int result = real(handle);
    modules_epoch += !modules_need_polling;
    return result;
}

/* The program finds the C library's dlclose first if libaky has come in through dlopen. */
__attribute__((constructor)) static void check_dlclose(void)
{
    Dl_info found, own;
    void *program = dlopen(NULL, RTLD_LAZY);
    modules_need_polling = !program || !dladdr(dlsym(program, "dlclose"), &found) ||
                           !dladdr(&modules_need_polling, &own) || found.dli_fbase != own.dli_fbase;
}
#endif

static bool holds(const struct module *module, uintptr_t address)
{
    for (size_t i = 0; i < module->segment_count; i++) {
        const ElfW(Phdr) *segment = &module->segments[i];
        if (segment->p_type == PT_LOAD && address - module->bias - segment->p_vaddr < segment->p_memsz)
            return true;
    }
    return false;
}

struct search {
    uintptr_t address;
    struct module *module;
};

static int try_module(struct dl_phdr_info *info, size_t size, void *argument)
{
    (void)size;
    struct search *search = argument;
    *search->module = (struct module){info->dlpi_addr, info->dlpi_name, info->dlpi_phdr, info->dlpi_phnum};
    return holds(search->module, search->address);
}

bool module_find(uintptr_t address, struct module *module)
{
    return dl_iterate_phdr(try_module, &(struct search){address, module});
}

static size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

/* Writes the build id in hexadecimal, if these notes have one. */
static void find_build_id(const uint8_t *notes, size_t size, size_t alignment, char *text)
{
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= size;) {
        const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)(notes + at);
        size_t content = round_up(at + sizeof *note + note->n_namesz, alignment);
        at = round_up(content + note->n_descsz, alignment);
        if (at > size || note->n_type != NT_GNU_BUILD_ID || note->n_namesz != sizeof "GNU" ||
            memcmp(note + 1, "GNU", sizeof "GNU") != 0 || note->n_descsz > RASTRO_MAX_STRING / 2)
            continue;
        for (size_t i = 0; i < note->n_descsz; i++)
            sprintf(text + 2 * i, "%02x", notes[content + i]);
    }
}

/* It is read from memory, since the file may have been replaced already. */
static void read_build_id(const struct module *module, char text[RASTRO_MAX_STRING + 1])
{
    *text = '\0';
    for (size_t i = 0; i < module->segment_count; i++) {
        const ElfW(Phdr) *segment = &module->segments[i];
        uintptr_t notes = module->bias + segment->p_vaddr;
        if (segment->p_type == PT_NOTE && holds(module, notes))
            /* NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers. */
            find_build_id((const uint8_t *)notes, segment->p_memsz, segment->p_align == 8 ? 8 : 4, text);
    }
}

/* SMPI runs temporary copies of the program, which is the first argument of its process. */
static const char *simulated_program(char arguments[PATH_MAX])
{
    FILE *file = fopen("/proc/self/cmdline", "re");
    size_t size = file ? fread(arguments, 1, PATH_MAX - 2, file) : 0;
    if (file)
        fclose(file);
    arguments[size] = arguments[size + 1] = '\0';
    return arguments + strlen(arguments) + 1;
}

/* The loader keeps a name as it was given, and the program may have changed its directory since. */
static const char *mapped_file(const struct module *module, char line[PATH_MAX])
{
    FILE *maps = fopen("/proc/self/maps", "re");
    char *path = NULL;
    while (maps && !path && fgets(line, PATH_MAX, maps)) {
        line[strcspn(line, "\n")] = '\0';
        path = holds(module, strtoul(line, NULL, 16)) ? strchr(line, '/') : NULL;
    }
    if (maps)
        fclose(maps);
    return path && access(path, F_OK) == 0 ? path : module->name;
}

/* The path is absolute, and `status` is that of the file, unless the file cannot be found. */
static void find_file(const struct module *module, char path[PATH_MAX], struct stat *status)
{
    char text[PATH_MAX];
    const char *name = *module->name ? module->name : "/proc/self/exe";
    if (SIMULATED && holds(module, (uintptr_t)module_find))
        name = simulated_program(text);
    else if (*name != '/')
        name = mapped_file(module, text);
    if (stat(name, status) != 0)
        *status = (struct stat){0};
    if (!realpath(name, path))
        snprintf(path, PATH_MAX, "%s", *module->name ? module->name : program_invocation_name);
}

void module_record(struct stream *stream, const struct module *module, uint32_t number)
{
    char build_id[RASTRO_MAX_STRING + 1], whole_path[PATH_MAX];
    struct stat status;
    read_build_id(module, build_id);
    find_file(module, whole_path, &status);
    const char *path = strlen(whole_path) <= MAX_PATH_LENGTH ? whole_path : basename(whole_path);
    size_t length = strlen(path);

    uint64_t codes = codes_with_text(RASTRO_MODULE_CODES, length);
    char *at = put_long_head(stream_reserve(stream), RASTRO_MODULE, codes, stream_time(stream));
    at = put_l(at, (uint64_t)status.st_size);
    at = put_l(at, (uint64_t)status.st_mtim.tv_sec * NANOSECONDS + (uint64_t)status.st_mtim.tv_nsec);
    at = put_s(put_i(at, number), build_id, strlen(build_id));
    stream_commit(stream, put_text(at, path, length));
}
