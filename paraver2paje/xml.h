/* A small XML file as a tree. */
#ifndef TOPAJE_PARAVER_XML_H
#define TOPAJE_PARAVER_XML_H

#include "common/io/files.h"

struct element {
    const char *name;
    const char *text; /* Its own, each part without outer blanks. */
    long line;
    const struct element *attributes, *children, *next; /* An attribute has only a name and a text. */
};

/* Returns the root, which lives in the arena; or NULL, having refused the run. An entity is refused too. */
const struct element *xml_read(struct files *files, const char *path, struct arena *arena);

#endif
