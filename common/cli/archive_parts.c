#include "common/cli/archive_parts.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/cli/overwrite.h"

char *archive_part_path(const char *path, const struct writer *writer, size_t part)
{
    int stem = (int)(strlen(path) - strlen(writer->parts[0]));
    return mem_printf("%.*s%s", stem, path, writer->parts[part]);
}

/* Whether the folder holds nothing but files that the writer could have made, if `of_archive`; else nothing.
 */
static bool holds_only_own_files(const char *path, const struct writer *writer, bool of_archive)
{
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    bool own = true;
    for (const struct dirent *entry; own && (entry = readdir(folder));)
        own = !strcmp(entry->d_name, ".") || !strcmp(entry->d_name, "..") ||
              (of_archive && entry->d_type != DT_DIR && writer->owns_file(entry->d_name));
    closedir(folder);
    return own;
}

void archive_parts_check(const struct registry *registry, struct files *files, const char *path,
                         const struct writer *writer)
{
    bool of_archive = path_is_regular(path);
    for (size_t i = 0; writer->parts[i] && !files->diagnostics->refusal; i++) {
        char *part = archive_part_path(path, writer, i);
        struct stat status;
        if (!lstat(part, &status)) {
            bool replaceable =
                *writer->parts[i] ? of_archive && S_ISREG(status.st_mode)
                                  : S_ISDIR(status.st_mode) && holds_only_own_files(part, writer, of_archive);
            if (!replaceable)
                diagnostics_usage(
                    files->diagnostics,
                    "-O %s would also replace %s, which is not just part of an earlier archive; "
                    "choose another name",
                    path, part);
            else if (access(part, W_OK))
                diagnostics_refuse(files->diagnostics, "%s: %s", part, strerror(errno));
            else
                check_overwrite(registry, files, part, writer);
        }
        free(part);
    }
}

struct move {
    char *from, *to;
};

/* The first part is the one that readers open. So it leaves first and comes last. */
int archive_parts_install(const char *temporary, const char *path, const struct writer *writer)
{
    struct move moves[2 * COUNT_OF(writer->parts)];
    size_t parts = 0, count = 0, done = 0;
    char *made = mem_printf("%s/%s", temporary, path_base(path));
    for (; writer->parts[parts]; parts++) {
        char *earlier = archive_part_path(path, writer, parts);
        if (path_exists(earlier))
            moves[count++] = (struct move){earlier, mem_printf("%s/.earlier-%zu", temporary, parts)};
        else
            free(earlier);
    }
    while (parts--)
        moves[count++] =
            (struct move){archive_part_path(made, writer, parts), archive_part_path(path, writer, parts)};
    while (done < count && !rename(moves[done].from, moves[done].to))
        done++;
    int error = done < count ? errno : 0;
    while (error && done--)
        rename(moves[done].to, moves[done].from);
    while (count--) {
        free(moves[count].from);
        free(moves[count].to);
    }
    free(made);
    return error;
}

/* The folder is read with the system call, since readdir() needs malloc(), which a handler must not call. */
static void remove_at(int parent, const char *name)
{
    if (!unlinkat(parent, name, 0))
        return;
    int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0)
        return;
    _Alignas(struct dirent64) char entries[4096];
    /* NOLINTNEXTLINE(bugprone-signal-handler): the bare system call touches no state of the library. */
    for (long size; (size = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0;) {
        for (const char *at = entries; at < entries + size; at += ((const struct dirent64 *)at)->d_reclen) {
            const char *entry = at + offsetof(struct dirent64, d_name);
            if (strcmp(entry, ".") != 0 && strcmp(entry, "..") != 0)
                remove_at(folder, entry);
        }
    }
    close(folder);
    unlinkat(parent, name, AT_REMOVEDIR);
}

/* A handler may run on another thread than the writer, which can add one more file meanwhile. */
void remove_tree(const char *path)
{
    for (int tries = 0; tries < 8 && !access(path, F_OK); tries++)
        remove_at(AT_FDCWD, path);
}

uint64_t tree_bytes(const char *path)
{
    uint64_t bytes = 0;
    FTS *tree = fts_open((char *[]){(char *)path, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    if (!tree)
        mem_exhausted();
    for (const FTSENT *entry; (entry = fts_read(tree));)
        bytes += entry->fts_info == FTS_F ? (uint64_t)entry->fts_statp->st_size : 0;
    fts_close(tree);
    return bytes;
}
