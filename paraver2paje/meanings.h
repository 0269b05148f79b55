/* What the states of a Paraver trace mean, by the numbers and names that Extrae gives them. */
#ifndef TOPAJE_PARAVER_MEANINGS_H
#define TOPAJE_PARAVER_MEANINGS_H

#include "common/model/defs.h"
#include "paraver2paje/labels.h"

/* The threads of COMPSs, a task runtime, always show Running, and an event tells when they run a task. */
bool meanings_are_of_compss(const struct labels *labels);
enum type_role meanings_of_type(uint64_t type, bool of_compss);
/* Whether --analyse needs the events of this type, even if an option hides them. */
bool meanings_tell_time(uint64_t type, bool of_compss);

/* Each corrects the meaning that the name has given: to a state, or to a value of a type of event. */
void meanings_set_state(struct value *value, uint64_t state, bool of_compss);
void meanings_set_event(struct value *value, uint64_t type, uint64_t number, bool of_compss);
/* Finds the streams of GPUs among the threads, once those have their labels. */
void meanings_set_gpus(struct defs *defs);

#endif
