/* Finds in DWARF debugging information what lies around an address. */
#ifndef TOPAJE_RASTRO_SCOPES_H
#define TOPAJE_RASTRO_SCOPES_H

#include <elfutils/libdw.h>
#include <stdbool.h>

enum {
    MAX_SCOPES = 256
};

/* A function, then the blocks and inlined functions in it that hold one address, from the outermost. */
struct scopes {
    Dwarf_Die unit;
    bool has_unit; /* Its lines are then known, even if no function is. */
    bool is_split; /* The unit has only the lines, and -gsplit-dwarf has put the rest in a .dwo file. */
    Dwarf_Die items[MAX_SCOPES];
    size_t count;
};

/* The file is NULL and the line 0 where they are not known. The file lives as long as the information. */
struct source_line {
    const char *file;
    uint32_t line;
};

/* Returns false if no function has the address. */
bool scopes_find(struct scopes *scopes, Dwarf *dwarf, Dwarf_Addr address);

/* The line of the instruction at an address that the scopes hold. */
struct source_line scopes_line(struct scopes *scopes, Dwarf_Addr address);

/* The file of the outermost function, or NULL. */
const char *scopes_file(struct scopes *scopes);

/* The line from which the inlined function at that index was called. */
struct source_line scopes_call_line(struct scopes *scopes, size_t index);

/* The function of the call that returns to that address, if the compiler has described the call. */
bool scopes_find_callee(struct scopes *scopes, Dwarf_Addr return_address, Dwarf_Die *callee);

/* Counts the jumps to MPI with which the function ends, and gives an address inside the last. */
size_t scope_count_jumps_to_mpi(Dwarf_Die *function, Dwarf_Addr *address);

/* The name of a function as its symbol spells it for C++, and as the source does for C and Fortran; or NULL.
 */
const char *scope_name(Dwarf_Die *function);

/* Whether the name is that of an MPI function, in any language. */
bool scope_name_is_of_mpi(const char *name);

#endif
