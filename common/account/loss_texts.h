/* Chooses the losses that are worth a finding, and puts them in words. */
#ifndef TOPAJE_LOSS_TEXTS_H
#define TOPAJE_LOSS_TEXTS_H

#include "common/account/losses.h"

/* Fills the losses of an account whose timelines and run time are known. The texts go into the arena. */
void loss_texts_fill(struct account *account, const struct losses *losses, bool of_workers,
                     struct arena *arena);

#endif
