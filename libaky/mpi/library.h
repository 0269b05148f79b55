/* Finds the functions of the MPI library, and keeps libaky out of a program that uses another MPI than the
 * one that it was built for. The handles of two MPIs differ in size and meaning, so no hook could work there.
 */
#ifndef LIBAKY_MPI_LIBRARY_H
#define LIBAKY_MPI_LIBRARY_H

#include "libaky/platform.h"

#include <stdatomic.h>
#include <stdbool.h>

typedef void (*any_function)(void);

/* An argument or a result of any of MPI's integer and pointer types, whose bits are passed on unchanged. */
typedef uintptr_t any_word;

/* The comma turns the type of a parameter that is a function into that of a pointer. */
#define FROM_WORD(type, word) ((__typeof__((void)0, *(type *)0))(word))

/* Set once the program is known to use libaky's own MPI. */
extern atomic_bool library_confirmed;

/* Looks at the loaded libraries the first time, and says so if the program's MPI is another. */
bool library_check_foreign(void);

static inline bool library_is_foreign(void)
{
    return UNLIKELY(!atomic_load_explicit(&library_confirmed, memory_order_relaxed)) &&
           library_check_foreign();
}

/* The definition that libaky's own hides. Without one the program cannot run, and is aborted. */
any_function library_find(const char *name);

static inline any_function library_function(_Atomic any_function *cache, const char *name)
{
    any_function function = atomic_load_explicit(cache, memory_order_relaxed);
    if (UNLIKELY(!function)) {
        function = library_find(name);
        atomic_store_explicit(cache, function, memory_order_relaxed);
    }
    return function;
}

#endif
