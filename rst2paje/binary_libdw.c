#include "rst2paje/binary.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <elfutils/libdwfl.h>
#include <string.h>

#include "common/io/files.h"
#include "rst2paje/scopes_libdw.h"

/* The C++ ABI's demangler, which no header of C declares. */
char *demangle(const char *symbol, char *buffer, size_t *size, int *status) __asm__("__cxa_demangle");

struct binary {
    Dwfl *session;
    Dwfl_Module *module;
    Dwarf *dwarf;    /* NULL without debugging information. */
    Dwarf_Addr bias; /* What the addresses in the file are above those in `dwarf`. */
};

/* Looks for separate debugging information under /usr/lib/debug only. The standard callback would also send
 * the build id to any debuginfod server that the environment names. */
static const Dwfl_Callbacks local_files = {.find_debuginfo = dwfl_build_id_find_debuginfo};

void binary_close(struct binary *binary)
{
    if (binary)
        dwfl_end(binary->session);
    free(binary);
}

static bool is_build(Dwfl_Module *module, const struct stat *file, const struct build *build)
{
    if (!*build->id)
        return (uint64_t)file->st_size == build->size &&
               (uint64_t)file->st_mtim.tv_sec * 1000000000 + (uint64_t)file->st_mtim.tv_nsec ==
                   build->modified;
    const unsigned char *bytes;
    GElf_Addr place;
    int size = dwfl_module_build_id(module, &bytes, &place);
    bool same = size > 0 && strlen(build->id) == 2 * (size_t)size;
    for (size_t i = 0; same && i < (size_t)size; i++) {
        char digits[3];
        snprintf(digits, sizeof digits, "%02x", bytes[i]);
        same = memcmp(digits, build->id + 2 * i, 2) == 0;
    }
    return same;
}

static struct binary *open_build(const char *path, const struct build *build, enum binary_status *status)
{
    struct stat file;
    *status = BINARY_MISSING;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return NULL;
    struct binary *binary = mem_zeroed(1, sizeof *binary);
    binary->session = dwfl_begin(&local_files);
    binary->module = dwfl_report_elf(binary->session, path, path, -1, 0, true);
    if (binary->module && dwfl_report_end(binary->session, NULL, NULL) == 0)
        *status = is_build(binary->module, &file, build) ? BINARY_FOUND : BINARY_REBUILT;
    if (*status != BINARY_FOUND) {
        binary_close(binary);
        return NULL;
    }
    binary->dwarf = dwfl_module_getdwarf(binary->module, &binary->bias);
    return binary;
}

/* A stripped file may name the one that has its debugging information, beside it or in a folder .debug. */
static struct binary *open_debug_link(struct binary *stripped, const char *path, const struct build *build)
{
    static const char *const folders[] = {"", ".debug/"};
    GElf_Addr bias;
    GElf_Word checksum;
    enum binary_status status;
    const char *name = dwelf_elf_gnu_debuglink(dwfl_module_getelf(stripped->module, &bias), &checksum);
    struct binary *linked = NULL;
    for (size_t i = 0; name && !linked && i < COUNT_OF(folders); i++) {
        char *candidate = mem_printf("%.*s%s%s", (int)(path_base(path) - path), path, folders[i], name);
        linked = open_build(candidate, build, &status);
        free(candidate);
    }
    return linked;
}

struct binary *binary_open(const char *path, const struct build *build, enum binary_status *status)
{
    struct binary *binary = open_build(path, build, status);
    struct binary *linked = binary && !binary->dwarf ? open_debug_link(binary, path, build) : NULL;
    if (linked)
        binary_close(binary);
    return linked ? linked : binary;
}

/* The length without a version, and without what a compiler adds to the copies and parts of a function. */
static size_t plain_length(const char *symbol)
{
    static const char *const endings[] = {".isra.", ".constprop.", ".part.", ".cold", ".lto_priv.", ".llvm."};
    size_t length = strcspn(symbol, "@");
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        const char *ending = strstr(symbol, endings[i]);
        length = ending ? MIN(length, (size_t)(ending - symbol)) : length;
    }
    return length;
}

static uint32_t define_site(struct defs *defs, const char *symbol, struct source_line place, uint32_t caller)
{
    char *plain = mem_printf("%.*s", symbol ? (int)plain_length(symbol) : 0, symbol ? symbol : "");
    char *demangled = strncmp(plain, "_Z", 2) == 0 ? demangle(plain, NULL, NULL, NULL) : NULL;
    /* What calls main is the same in every program. */
    caller = strcmp(plain, "main") == 0 ? NO_SITE : caller;
    uint32_t site = defs_site(defs, demangled ? demangled : plain, place.file, place.line, caller);
    free(demangled);
    free(plain);
    return site;
}

/* In a stripped file, the nearest symbol before an address may be that of another function. */
static const char *symbol_at(struct binary *binary, uint64_t address)
{
    GElf_Off offset;
    GElf_Sym symbol;
    const char *name = dwfl_module_addrinfo(binary->module, address, &offset, &symbol, NULL, NULL, NULL);
    return name && offset < symbol.st_size ? name : NULL;
}

/* gcc gives a function of C++ that is private to its file, or a lambda, its whole name only in the symbol. */
static const char *function_name(struct binary *binary, struct scopes *scopes, Dwarf_Addr address)
{
    const char *name = scope_name(&scopes->items[0]), *symbol = symbol_at(binary, address + binary->bias);
    return symbol && (!name || (strncmp(symbol, "_Z", 2) == 0 && strncmp(name, "_Z", 2) != 0)) ? symbol
                                                                                               : name;
}

static uint32_t define_scopes(struct binary *binary, struct defs *defs, struct scopes *scopes,
                              Dwarf_Addr address, uint32_t caller)
{
    const char *function = function_name(binary, scopes, address);
    for (size_t i = 1; i < scopes->count; i++) {
        if (dwarf_tag(&scopes->items[i]) != DW_TAG_inlined_subroutine)
            continue;
        caller = define_site(defs, function, scopes_call_line(scopes, i), caller);
        function = scope_name(&scopes->items[i]);
    }
    return define_site(defs, function, scopes_line(scopes, address), caller);
}

static const char *symbol_of(Dwarf_Die *function)
{
    Dwarf_Attribute attribute;
    const char *symbol = dwarf_formstring(dwarf_attr_integrate(function, DW_AT_linkage_name, &attribute));
    return symbol ? symbol : scope_name(function);
}

/* A function of another source file is only declared here, and so is found by its symbol, if that is unique.
 */
static bool find_code(struct binary *binary, Dwarf_Die *function, Dwarf_Addr *address)
{
    Dwarf_Addr base, end;
    if (dwarf_ranges(function, 0, &base, address, &end) > 0)
        return true;
    const char *wanted = symbol_of(function);
    size_t found = 0, length = strlen(wanted);
    for (int i = 1, count = dwfl_module_getsymtab(binary->module); i < count; i++) {
        GElf_Sym symbol;
        GElf_Addr start;
        const char *name = dwfl_module_getsym_info(binary->module, i, &symbol, &start, NULL, NULL, NULL);
        if (name && symbol.st_size && strncmp(name, wanted, length) == 0 && plain_length(name) == length &&
            !strstr(name, ".cold")) {
            *address = start - binary->bias;
            found++;
        }
    }
    return found == 1;
}

/* An optimised function whose last act is to call MPI jumps there, and leaves no return address of its own.
 * The line is known if the function has only one such jump. */
static uint32_t define_jump(struct binary *binary, struct defs *defs, Dwarf_Die *function, uint32_t caller)
{
    struct scopes scopes;
    Dwarf_Addr start, jump;
    if (!find_code(binary, function, &start) || !scopes_find(&scopes, binary->dwarf, start))
        return define_site(defs, scope_name(function), (struct source_line){0}, caller);
    const char *name = function_name(binary, &scopes, start);
    struct source_line file = {scopes_file(&scopes), 0};
    if (scope_count_jumps_to_mpi(&scopes.items[0], &jump) == 1 && scopes_find(&scopes, binary->dwarf, jump))
        return define_scopes(binary, defs, &scopes, jump, caller);
    return define_site(defs, name, file, caller);
}

uint32_t binary_site(struct binary *binary, struct defs *defs, uint64_t return_address, bool calls_mpi,
                     uint32_t caller)
{
    struct scopes scopes = {0};
    Dwarf_Addr address = return_address - 1 - binary->bias;
    if (!binary->dwarf || !scopes_find(&scopes, binary->dwarf, address)) {
        const char *symbol = symbol_at(binary, return_address - 1);
        struct source_line place = scopes.has_unit ? scopes_line(&scopes, address) : (struct source_line){0};
        return symbol ? define_site(defs, symbol, place, caller) : NO_SITE;
    }
    uint32_t site = define_scopes(binary, defs, &scopes, address, caller);
    Dwarf_Die callee;
    bool jumps = calls_mpi && scopes_find_callee(&scopes, address + 1, &callee) && scope_name(&callee) &&
                 !scope_name_is_of_mpi(scope_name(&callee));
    return jumps ? define_jump(binary, defs, &callee, site) : site;
}
