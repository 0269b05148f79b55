/* The file of --hostfile. */
#ifndef TOPAJE_READ_HOSTFILE_H
#define TOPAJE_READ_HOSTFILE_H

#include "common/io/files.h"
#include "common/model/hostfile.h"

/* Lines are "NAME", "NAME:N" or "NAME slots=N", and # starts a comment. Refuses the run if one is not. */
void read_hostfile(struct hostfile *hostfile, struct files *files, const char *path);

#endif
