#include "rst2paje/scopes_libdw.h"

#include <dwarf.h>
#include <string.h>

/* The entries that are searched are nested no deeper, even in a damaged file. */
enum {
    MAX_NESTING = 256
};

static bool find_unit(Dwarf *dwarf, Dwarf_Addr address, Dwarf_Die *unit)
{
    if (dwarf_addrdie(dwarf, address, unit))
        return true;
    /* clang writes no table of addresses, so each unit is asked. */
    for (Dwarf_CU *next = NULL; dwarf_get_units(dwarf, next, &next, NULL, NULL, unit, NULL) == 0;)
        if (dwarf_haspc(unit, address) == 1)
            return true;
    return false;
}

static bool first_child(Dwarf_Die *parent, Dwarf_Die *child)
{
    return dwarf_child(parent, child) == 0;
}

static bool next_sibling(Dwarf_Die *child)
{
    return dwarf_siblingof(child, child) == 0;
}

/* A function may be declared inside a namespace, a module, or another function that does not hold its code.
 * dwarf_getscopes() misses those, which include Fortran's contained procedures and OpenMP's regions. */
static bool find_function(Dwarf_Die *parent, Dwarf_Addr address, unsigned room, Dwarf_Die *found)
{
    Dwarf_Die child;
    for (bool more = first_child(parent, &child); more; more = next_sibling(&child)) {
        *found = child;
        if (dwarf_tag(&child) == DW_TAG_subprogram && dwarf_haspc(&child, address) == 1)
            return true;
    }
    for (bool more = room && first_child(parent, &child); more; more = next_sibling(&child))
        if (find_function(&child, address, room - 1, found))
            return true;
    return false;
}

static bool find_inner_scope(Dwarf_Die *parent, Dwarf_Addr address, Dwarf_Die *child)
{
    for (bool more = first_child(parent, child); more; more = next_sibling(child)) {
        int tag = dwarf_tag(child);
        if ((tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block) &&
            dwarf_haspc(child, address) == 1)
            return true;
    }
    return false;
}

bool scopes_find(struct scopes *scopes, Dwarf *dwarf, Dwarf_Addr address)
{
    Dwarf_Die *items = scopes->items;
    Dwarf_Die split;
    uint8_t type;
    scopes->has_unit = find_unit(dwarf, address, &scopes->unit);
    if (!scopes->has_unit)
        return false;
    scopes->is_split = dwarf_cu_info(scopes->unit.cu, NULL, &type, NULL, &split, NULL, NULL, NULL) == 0 &&
                       type == DW_UT_skeleton && split.addr;
    if (!find_function(scopes->is_split ? &split : &scopes->unit, address, MAX_NESTING, items))
        return false;
    scopes->count = 1;
    while (scopes->count < MAX_SCOPES &&
           find_inner_scope(&items[scopes->count - 1], address, &items[scopes->count]))
        scopes->count++;
    return true;
}

struct source_line scopes_line(struct scopes *scopes, Dwarf_Addr address)
{
    Dwarf_Line *row = dwarf_getsrc_die(&scopes->unit, address);
    int line;
    if (!row || dwarf_lineno(row, &line) != 0)
        return (struct source_line){0};
    return (struct source_line){dwarf_linesrc(row, NULL, NULL), (uint32_t)line};
}

static bool read_number(Dwarf_Die *entry, unsigned name, Dwarf_Word *number)
{
    Dwarf_Attribute attribute;
    return dwarf_formudata(dwarf_attr(entry, name, &attribute), number) == 0;
}

static struct source_line read_place(struct scopes *scopes, size_t index, unsigned file_name,
                                     unsigned line_name)
{
    Dwarf_Files *files;
    Dwarf_Word file, line;
    if (!read_number(&scopes->items[index], file_name, &file) ||
        !read_number(&scopes->items[index], line_name, &line) ||
        dwarf_getsrcfiles(&scopes->unit, &files, NULL) != 0)
        return (struct source_line){0};
    return (struct source_line){dwarf_filesrc(files, file, NULL, NULL), (uint32_t)line};
}

struct source_line scopes_call_line(struct scopes *scopes, size_t index)
{
    return read_place(scopes, index, DW_AT_call_file, DW_AT_call_line);
}

/* In a split unit, dwarf_decl_file() of libdw 0.188 aborts. */
const char *scopes_file(struct scopes *scopes)
{
    return scopes->is_split ? read_place(scopes, 0, DW_AT_decl_file, DW_AT_decl_line).file
                            : dwarf_decl_file(&scopes->items[0]);
}

/* DWARF 5 describes a call with the first of two names, and the GNU extension before it with the second. */
static Dwarf_Attribute *either(Dwarf_Die *entry, unsigned name, unsigned older_name,
                               Dwarf_Attribute *attribute)
{
    return dwarf_attr(entry, name, attribute) ? attribute : dwarf_attr(entry, older_name, attribute);
}

struct described_call {
    Dwarf_Die callee;
    Dwarf_Addr inside; /* An address in its instruction. */
    bool is_jump;
};

static bool read_call(Dwarf_Die *entry, struct described_call *call)
{
    Dwarf_Attribute attribute;
    if (dwarf_tag(entry) != DW_TAG_call_site && dwarf_tag(entry) != DW_TAG_GNU_call_site)
        return false;
    if (dwarf_formaddr(either(entry, DW_AT_call_return_pc, DW_AT_low_pc, &attribute), &call->inside) == 0)
        call->inside--;
    else if (dwarf_formaddr(dwarf_attr(entry, DW_AT_call_pc, &attribute), &call->inside) != 0)
        return false;
    call->is_jump = either(entry, DW_AT_call_tail_call, DW_AT_GNU_tail_call, &attribute);
    return dwarf_formref_die(either(entry, DW_AT_call_origin, DW_AT_abstract_origin, &attribute),
                             &call->callee);
}

bool scopes_find_callee(struct scopes *scopes, Dwarf_Addr return_address, Dwarf_Die *callee)
{
    Dwarf_Die child;
    struct described_call call;
    for (size_t i = scopes->count; i-- > 0;) {
        for (bool more = first_child(&scopes->items[i], &child); more; more = next_sibling(&child)) {
            if (read_call(&child, &call) && !call.is_jump && call.inside == return_address - 1) {
                *callee = call.callee;
                return true;
            }
        }
    }
    return false;
}

static size_t count_jumps(Dwarf_Die *scope, unsigned room, Dwarf_Addr *address)
{
    size_t count = 0;
    Dwarf_Die child;
    struct described_call call;
    for (bool more = room && first_child(scope, &child); more; more = next_sibling(&child)) {
        if (read_call(&child, &call) && call.is_jump && scope_name_is_of_mpi(scope_name(&call.callee))) {
            *address = call.inside;
            count++;
        } else if (dwarf_tag(&child) != DW_TAG_subprogram) {
            count += count_jumps(&child, room - 1, address);
        }
    }
    return count;
}

size_t scope_count_jumps_to_mpi(Dwarf_Die *function, Dwarf_Addr *address)
{
    return count_jumps(function, MAX_NESTING, address);
}

static const char *read_text(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(entry, name, &attribute));
}

const char *scope_name(Dwarf_Die *function)
{
    const char *symbol = read_text(function, DW_AT_linkage_name);
    return symbol && strncmp(symbol, "_Z", 2) == 0 ? symbol : read_text(function, DW_AT_name);
}

bool scope_name_is_of_mpi(const char *name)
{
    return name && (strncasecmp(name, "MPI_", 4) == 0 || strncasecmp(name, "PMPI_", 5) == 0);
}
