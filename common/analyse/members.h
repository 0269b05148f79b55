/* The members of one instance of a collective. */
#ifndef TOPAJE_MEMBERS_OF_INSTANCE_H
#define TOPAJE_MEMBERS_OF_INSTANCE_H

#include "common/analyse/instances.h"

struct member member_of(const struct call *call, const struct call_notes *notes, uint64_t position);
/* Both take a whole instance. The first finds who is waited for, and returns whether it has a root. */
bool members_choose_leaders(struct instance *instance);
void members_sort(struct instance *instance, struct calls *calls);

#endif
