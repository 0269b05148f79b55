#include "libaky/mpi/sites.h"

#include "libaky/mpi/modules.h"

#include <errno.h>
#include <stdlib.h>
#include <unwind.h>

enum {
    FIRST_SLOTS = 1 << 8,
    MAX_SLOTS = 1 << 17, /* A table that would grow past this is emptied, and its sites are recorded anew. */
};

#define MODULE_KEY \
    UINT32_MAX /* In place of a caller: the slot holds a module, by the address of its segments. */

struct slot {
    uintptr_t address;
    uint32_t caller;
    uint32_t number; /* 0 in a free slot. */
};

/* A hash table that is at most half full. */
struct site_table {
    uint32_t epoch;          /* The modules_epoch for which the slots are right. */
    uint32_t sites, modules; /* How many the thread has recorded. */
    uint32_t used, mask;
    struct slot slots[];
};

static inline struct slot *find_slot(struct site_table *table, uintptr_t address, uint32_t caller)
{
    uint32_t at = (uint32_t)((address + ((uint64_t)caller << 20)) * 0x9E3779B97F4A7C15U >> 40);
    for (;; at++) {
        struct slot *slot = &table->slots[at & table->mask];
        if ((slot->address == address && slot->caller == caller) || !slot->number)
            return slot;
    }
}

/* Gives the thread a table that is up to date, and has room for a site and its module. */
static bool make_room(struct stream *stream)
{
    struct site_table *old = stream->sites;
    uint32_t epoch = modules_epoch;
    if (old && old->epoch == epoch && 2 * (old->used + 2) <= old->mask)
        return true;
    bool grows = old && old->epoch == epoch && old->mask + 1 < MAX_SLOTS;
    uint32_t slots = grows ? 2 * (old->mask + 1) : FIRST_SLOTS;
    struct site_table *table = calloc(1, sizeof *table + slots * sizeof *table->slots);
    if (!table)
        return false;
    *table = (struct site_table){epoch, old ? old->sites : 0, old ? old->modules : 0, grows ? old->used : 0,
                                 slots - 1};
    for (uint32_t i = 0; grows && i <= old->mask; i++)
        if (old->slots[i].number)
            *find_slot(table, old->slots[i].address, old->slots[i].caller) = old->slots[i];
    free(old);
    stream->sites = table;
    return true;
}

static uint32_t module_number(struct stream *stream, const struct module *module)
{
    struct site_table *table = stream->sites;
    struct slot *slot = find_slot(table, (uintptr_t)module->segments, MODULE_KEY);
    if (!slot->number) {
        *slot = (struct slot){(uintptr_t)module->segments, MODULE_KEY, ++table->modules};
        table->used++;
        module_record(stream, module, slot->number);
    }
    return slot->number;
}

static uint32_t record_site(struct stream *stream, uintptr_t address, uint32_t caller)
{
    struct site_table *table = stream->sites;
    struct module module;
    /* A call can be the last instruction of its module. */
    uint32_t in_module = module_find(address - 1, &module) ? module_number(stream, &module) : 0;
    *find_slot(table, address, caller) = (struct slot){address, caller, ++table->sites};
    table->used++;
    char *at = put_head(stream_reserve(stream), RASTRO_SITE, RASTRO_FIELDS_LIII, stream_time(stream));
    at = put_l(at, in_module ? address - module.bias : address);
    stream_commit(stream, put_i(put_i(put_i(at, table->sites), in_module), caller));
    return table->sites;
}

static __attribute__((noinline)) uint32_t add_site(struct stream *stream, uintptr_t address, uint32_t caller)
{
    int program_errno = errno;
    uint32_t number = make_room(stream) ? record_site(stream, address, caller) : 0;
    errno = program_errno;
    return number;
}

static inline uint32_t site_number(struct stream *stream, uintptr_t address, uint32_t caller)
{
    struct site_table *table = stream->sites;
    bool usable = table && table->epoch == atomic_load_explicit(&modules_epoch, memory_order_relaxed);
    uint32_t number = usable ? find_slot(table, address, caller)->number : 0;
    return UNLIKELY(!number) ? add_site(stream, address, caller) : number;
}

/* Return addresses, from the innermost. */
struct stack {
    uintptr_t addresses[TRACER_MAX_CALLERS];
    uint32_t count;
    bool in_program; /* The frames of libaky have been passed. */
};

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *argument)
{
    struct stack *stack = argument;
    uintptr_t address = _Unwind_GetIP(context);
    if (stack->in_program && address)
        stack->addresses[stack->count++] = address;
    stack->in_program |= address == stack->addresses[0];
    return stack->count < tracer.callers ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static __attribute__((noinline)) uint32_t site_with_callers(struct stream *stream)
{
    struct stack stack = {{this_thread.caller}, 1, false};
    _Unwind_Backtrace(add_frame, &stack);
    uint32_t site = 0;
    while (stack.count)
        site = site_number(stream, stack.addresses[--stack.count], site);
    return site;
}

uint32_t site_of_call(struct stream *stream)
{
    if (UNLIKELY(modules_need_polling) && tracer.callers)
        modules_poll();
    if (UNLIKELY(tracer.callers != 1))
        return tracer.callers ? site_with_callers(stream) : 0;
    return site_number(stream, this_thread.caller, 0);
}
