#include "common/cli/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/base/scan.h"
#include "common/base/spill.h"
#include "common/cli/archive_parts.h"
#include "common/cli/descriptors.h"
#include "common/cli/overwrite.h"
#include "common/io/input.h"

struct destination {
    struct destination *older;
    const struct destination_folder *owner; /* The output that it is a file of. */
    char *shown;                            /* For messages. */
    char *path;      /* Once links are followed. NULL if it is written in place, as a pipe or a device is. */
    char *temporary; /* What it is called until then. */
    int descriptor;
    struct output *output;        /* NULL for a folder. */
    bool in_new_folder;           /* It is unfinished for as long as its folder is. */
    const struct writer *archive; /* The writer that makes its parts in the temporary folder, or NULL. */
    /* What may yet be discarded cannot be written in place. It waits in this file, and is copied there at the
     * end. */
    struct spill staged;
    char *staged_for;
};

/* For the signal handler. A destination is whole before it is listed, and is freed while signals are blocked.
 */
static struct destination *volatile newest;

static void remove_unfinished(void)
{
    for (const struct destination *destination = newest; destination; destination = destination->older)
        if (destination->temporary)
            remove_tree(destination->temporary);
}

static void on_signal(int number)
{
    remove_unfinished();
    signal(number, SIG_DFL);
    raise(number);
}

static void catch_signals(void)
{
    static const int endings[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE,
                                  SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU};
    struct sigaction before;
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (!sigaction(endings[i], NULL, &before) && before.sa_handler == SIG_DFL)
            signal(endings[i], on_signal);
}

static void fail(struct destinations *destinations, const char *shown, int error)
{
    if (error && !destinations->error) {
        destinations->error = error;
        destinations->failed = mem_printf("%s", shown);
    }
}

static struct destination *add_destination(const struct destination_folder *owner, const char *shown)
{
    struct destination *destination = mem_zeroed(1, sizeof *destination);
    *destination = (struct destination){newest, owner, mem_printf("%s", shown), .descriptor = -1};
    return newest = destination;
}

static mode_t allowed(mode_t mode)
{
    mode_t mask = umask(0);
    umask(mask);
    return mode & ~mask;
}

/* Makes a file or a folder under a temporary name beside the path. Returns 0, or errno. */
static int create_beside(struct destination *destination, const char *typed, bool folder, mode_t mode)
{
    char *path = destination->path = follow_links(typed);
    char *temporary = mem_printf("%.*s.topaje-XXXXXX", (int)(path_base(path) - path), path);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    catch_signals();
    mem_on_exhaustion(remove_unfinished);
    bool made =
        folder ? mkdtemp(temporary) != NULL : (destination->descriptor = mkostemp(temporary, O_CLOEXEC)) >= 0;
    int error = made ? 0 : errno;
    struct stat status;
    if (made && folder && !stat(temporary, &status))
        mode |= status.st_mode & S_ISGID; /* Inherited, so that its files get the group of a shared folder. */
    if (made)
        chmod(destination->temporary = temporary, mode);
    else
        free(temporary);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}

/* Whether two paths, which need not exist, have one name in one folder. */
static bool is_same_place(const char *one, const char *other)
{
    struct stat folders[2];
    char *paths[2] = {path_folder(one), path_folder(other)};
    bool same = !strcmp(path_base(one), path_base(other)) && !stat(paths[0], &folders[0]) &&
                !stat(paths[1], &folders[1]) && folders[0].st_dev == folders[1].st_dev &&
                folders[0].st_ino == folders[1].st_ino;
    free(paths[0]);
    free(paths[1]);
    return same;
}

/* The path of one of the files or folders that it will replace, for the caller to free. NULL past the last.
 */
static char *place_of(const struct destination *destination, size_t index)
{
    const struct writer *archive = destination->archive;
    if (!destination->path || (archive ? !archive->parts[index] : index > 0))
        return NULL;
    return archive ? archive_part_path(destination->path, archive, index)
                   : mem_printf("%s", destination->path);
}

static bool takes_place(const struct destination *destination, const char *path)
{
    bool takes = false;
    char *place;
    for (size_t i = 0; !takes && (place = place_of(destination, i)); i++) {
        takes = is_same_place(place, path);
        free(place);
    }
    return takes;
}

/* An archive replaces its folder with all that is in it. */
static bool lies_in_archive(const struct destination *inner, const struct destination *outer)
{
    if (!outer->archive || !inner->path)
        return false;
    size_t length = (size_t)(path_base(inner->path) - inner->path);
    while (length && inner->path[length - 1] == '/')
        length--;
    char *typed = mem_printf("%.*s", (int)length, inner->path), *folder = follow_links(typed);
    bool inside = takes_place(outer, folder);
    free(typed);
    free(folder);
    return inside;
}

static void check_named_once(struct destinations *destinations, const struct destination *destination)
{
    struct diagnostics *diagnostics = destinations->files->diagnostics;
    for (const struct destination *other = destination->older; other; other = other->older) {
        bool collide = lies_in_archive(destination, other) || lies_in_archive(other, destination);
        char *place;
        for (size_t i = 0; (place = place_of(destination, i)); i++) {
            collide |= takes_place(other, place);
            free(place);
        }
        if (collide && (destination->archive || other->archive))
            diagnostics_usage(diagnostics,
                              "the outputs %s and %s collide, since an archive is several files and a folder "
                              "of one name; give them different names",
                              other->shown, destination->shown);
        else if (collide)
            diagnostics_usage(diagnostics, "%s is named as two outputs", destination->shown);
    }
}

/* Returns false if it fails, which refuses the run. */
static bool stage(struct destination *destination, const char *path)
{
    destination->staged.diagnostics = destination->owner->destinations->files->diagnostics;
    destination->staged_for = mem_printf("%s", path ? path : "-");
    spill_write(&destination->staged, "", 0);
    return destination->staged.open;
}

/* Returns 0, or errno. */
static int open_descriptor(struct destination *destination, const char *path)
{
    if (is_written_in_place(path)) {
        if (destination->owner->may_start_again && !stage(destination, path))
            return 0;
        destination->descriptor = destination->staged.open
                                      ? fcntl(destination->staged.descriptor, F_DUPFD_CLOEXEC, 0)
                                      : open_in_place(path);
        return destination->descriptor < 0 ? errno : 0;
    }
    struct stat status;
    bool exists = !stat(path, &status);
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT)
        return errno;
    return create_beside(destination, path, false, exists ? status.st_mode & 0777 : allowed(0666));
}

/* Where the size is watched, no thread writes, so that it does not depend on their speed. */
static struct output *open_as(const struct destination_folder *owner, const char *path, const char *shown,
                              bool gzip)
{
    struct destinations *destinations = owner->destinations;
    struct destination *destination = add_destination(owner, shown);
    signal(SIGXFSZ, SIG_IGN); /* So that a limit on file size is a failed write. */
    if (!destinations->files->diagnostics->refusal)
        fail(destinations, shown, open_descriptor(destination, path));
    check_named_once(destinations, destination);
    return destination->output =
               output_open(destination->descriptor, gzip, owner->may_start_again ? 1 : destinations->jobs);
}

/* What goes to an inherited descriptor replaces nothing, but it must not be added to an input. */
static void check_target(const struct destination_folder *folder, const char *path)
{
    const struct destinations *destinations = folder->destinations;
    int inherited = descriptor_named(path);
    char *link = mem_printf("/proc/self/fd/%d", inherited);
    if (inherited >= 0)
        files_protect(destinations->files, link);
    else if (!path_is_folder(path))
        check_overwrite(destinations->registry, destinations->files, path, folder->writer);
    free(link);
}

struct output *destination_open(const struct destination_folder *folder, const char *path)
{
    check_target(folder, path);
    return open_as(folder, path, path ? path : "standard output", path && text_ends_with(path, ".gz"));
}

void destination_open_folder(struct destination_folder *folder, const char *path)
{
    struct destinations *destinations = folder->destinations;
    folder->path = folder->build = path;
    if (path_is_folder(path))
        return;
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    char *bare = mem_printf("%.*s", (int)length, path);
    struct destination *destination = add_destination(folder, path);
    fail(destinations, path,
         path_exists(bare) ? ENOTDIR : create_beside(destination, bare, true, allowed(0777)));
    check_named_once(destinations, destination);
    free(bare);
    folder->build = destination->temporary;
}

void destination_open_archive(struct destination_folder *folder, const char *name)
{
    struct destinations *destinations = folder->destinations;
    const char *suffix = folder->writer->parts[0];
    char *path = mem_printf("%s%s", name, text_ends_with(name, suffix) ? "" : suffix);
    struct destination *destination = add_destination(folder, path);
    destination->archive = folder->writer;
    signal(SIGXFSZ, SIG_IGN);
    archive_parts_check(destinations->registry, destinations->files, path, folder->writer);
    if (!destinations->files->diagnostics->refusal)
        fail(destinations, path, create_beside(destination, path, true, 0700));
    check_named_once(destinations, destination);
    folder->path = destination->shown;
    folder->build = destination->temporary;
    free(path);
}

struct output *destination_open_inside(void *user, const char *name)
{
    const struct destination_folder *folder = user;
    char *path = folder->path ? mem_printf("%s/%s", folder->build, name) : mem_printf("%s", name);
    char *shown = folder->path ? mem_printf("%s/%s", folder->path, name) : mem_printf("%s", name);
    check_target(folder, path);
    struct output *output = open_as(folder, path, shown, text_ends_with(name, ".gz"));
    newest->in_new_folder = folder->build != folder->path;
    free(path);
    free(shown);
    return output;
}

static void close_output(struct destinations *destinations, struct destination *destination)
{
    int error = destination->output ? output_close(destination->output) : 0;
    if (destination->descriptor >= 0) /* Else it was never opened, and the cause is known. */
        fail(destinations, destination->shown, error);
    if (destination->descriptor >= 0 && close(destination->descriptor))
        fail(destinations, destination->shown, errno);
    destination->output = NULL;
    destination->descriptor = -1;
}

/* Returns 0, or errno. The run's own `files` belong to the thread that reads the trace. */
static int read_back(const char *path, file_taker *take, void *user)
{
    struct diagnostics diagnostics = {0};
    struct files files = {.diagnostics = &diagnostics};
    struct input *input = input_open(&files, path, 1);
    for (size_t size; input && (size = input_fill(input, 1)); input->at += size)
        take(user, (const char *)input->at, size);
    int error = !input || input->failed ? EIO : 0;
    input_close(input);
    files_free(&files);
    diagnostics_free(&diagnostics);
    return error;
}

void destination_rewrite(void *folder, struct output **output, file_taker *take, void *user)
{
    struct destinations *destinations = ((struct destination_folder *)folder)->destinations;
    struct destination *old = newest;
    while (old->output != *output)
        old = old->older;
    if (!old->temporary) { /* A pipe cannot be read back, and /dev/null need not be. */
        struct stat status;
        fail(destinations, old->shown,
             !fstat(old->descriptor, &status) && S_ISCHR(status.st_mode) ? 0 : ESPIPE);
        return;
    }
    close_output(destinations, old);
    char *path = old->path;
    old->path = NULL;
    *output = open_as(folder, path, old->shown, text_ends_with(old->shown, ".gz"));
    newest->in_new_folder = old->in_new_folder;
    free(path);
    if (!destinations->error)
        fail(destinations, old->shown, read_back(old->temporary, take, user));
    unlink(old->temporary);
    (*output)->error = destinations->error;
}

uint64_t destination_measure(void *user, bool whole)
{
    const struct destination_folder *folder = user;
    uint64_t bytes = 0;
    for (struct destination *destination = newest; destination; destination = destination->older) {
        struct stat status;
        if (destination->owner != folder)
            continue;
        if (whole)
            close_output(folder->destinations, destination);
        if (destination->staged.open && !fstat(destination->staged.descriptor, &status))
            bytes += (uint64_t)status.st_size;
        else if (destination->temporary && !destination->in_new_folder)
            bytes += tree_bytes(destination->temporary);
    }
    return bytes;
}

void destination_discard(struct destination_folder *folder)
{
    for (struct destination *destination = newest; destination; destination = destination->older) {
        if (destination->owner != folder)
            continue;
        char *temporary = destination->temporary;
        close_output(folder->destinations, destination);
        if (temporary)
            remove_tree(temporary);
        free(destination->path);
        destination->temporary = destination->path = NULL;
        destination->archive = NULL;
        free(temporary);
        spill_free(&destination->staged);
        destination->staged.open = false;
    }
    folder->path = folder->build = NULL;
}

/* Gives it its name. One that a rewrite has replaced has none. */
static void finish(struct destinations *destinations, struct destination *destination)
{
    if (!destination->temporary || !destination->path)
        return;
    if (destination->archive) {
        fail(destinations, destination->shown,
             archive_parts_install(destination->temporary, destination->path, destination->archive));
        remove_tree(destination->temporary);
    } else if (rename(destination->temporary, destination->path)) {
        fail(destinations, destination->shown, errno);
        return;
    }
    free(destination->temporary);
    destination->temporary = destination->in_new_folder ? mem_printf("%s", destination->path) : NULL;
}

void destinations_close(struct destinations *destinations, bool keep)
{
    for (struct destination *destination = newest; destination; destination = destination->older) {
        close_output(destinations, destination);
        if (keep && destination->archive) /* Its folder may have got other files during the run. */
            archive_parts_check(destinations->registry, destinations->files, destination->shown,
                                destination->archive);
        keep = keep && !destinations->files->diagnostics->refusal;
    }
    for (struct destination *destination = newest; destination; destination = destination->older)
        if (destination->staged.open && keep && !destinations->error)
            fail(destinations, destination->shown,
                 copy_in_place(destination->staged.descriptor, destination->staged_for));
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    for (struct destination *destination = newest; destination && keep && !destinations->error;
         destination = destination->older)
        finish(destinations, destination);
    if (!keep || destinations->error)
        remove_unfinished();
    for (struct destination *destination = newest; destination; destination = newest) {
        newest = destination->older;
        spill_free(&destination->staged);
        free(destination->staged_for);
        free(destination->shown);
        free(destination->path);
        free(destination->temporary);
        free(destination);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}
