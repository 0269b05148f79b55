/* The events of one file in order, in small blocks, so that thousands of files can be read side by side. */
#ifndef TOPAJE_CHROME_SPOOL_H
#define TOPAJE_CHROME_SPOOL_H

#include "chrome2paje/run.h"

/* The caller sets the first two fields, and leaves the rest zero. */
struct spool_writer {
    struct attribute_store *store;
    struct rank_file *file;
    struct attribute_list block;
};

/* `attributes` may be NULL. */
void spool_add(struct spool_writer *writer, struct spooled event, const struct attribute_list *attributes);
void spool_finish(struct spool_writer *writer);

/* Takes the event at the file's place. `attributes` then borrows from the file until the next call. Returns
 * false at the end. */
bool spool_next(struct attribute_store *store, struct rank_file *file, struct spooled *event,
                struct attribute_list *attributes);
void spool_go_to(struct rank_file *file, struct spool_place place);

#endif
