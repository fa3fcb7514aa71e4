#include "io/output.h"

#include "io/core.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };
#define DESCRIPTORS "/proc/self/fd/"

bool tt_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

static tt_status fail(const char *path, int cause, tt_error *error)
{
    const bool resource = cause == ENOSPC || cause == EDQUOT || cause == EFBIG || cause == EIO ||
                          cause == ENOMEM || cause == EMFILE || cause == ENFILE || cause == EPIPE;
    return TT_FAIL(error, resource ? TT_NO_RESOURCE : TT_BAD_INPUT, "%s: cannot write: %s%s", path,
                   strerror(cause), cause == ENOENT ? "; create its folder first" : "");
}

/* The path of `name` in the folder of `path`. */
static char *beside(const char *path, const char *name)
{
    const char *slash = strrchr(path, '/');
    const int folder = slash && name[0] != '/' ? (int)(slash - path) + 1 : 0;
    char *joined = NULL;
    return asprintf(&joined, "%.*s%s", folder, path, name) < 0 ? NULL : joined;
}

/* Such a path stands for a file that is already open, as /dev/stdout does. */
static bool names_descriptor(const char *path)
{
    return strncmp(path, "/proc/", strlen("/proc/")) == 0 ||
           strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0;
}

/* Unlike realpath, also follows a link to a file that does not exist yet. */
static char *follow_links(const char *path)
{
    char *current = strdup(path);
    for (int links = 0; links < MAX_LINKS && current && !names_descriptor(current); links++) {
        char link[PATH_MAX] = "";
        if (readlink(current, link, sizeof link - 1) < 0) {
            break;
        }
        char *next = beside(current, link);
        free(current);
        current = next;
    }
    return current;
}

/* Sets the path and the target. Returns an errno, or 0. */
static int locate(tt_output *output, const char *path)
{
    *output = (tt_output){.path = strdup(path), .target = follow_links(path)};
    if (!output->path || !output->target) {
        return ENOMEM;
    }
    struct stat file;
    if (stat(path, &file) != 0) {
        return errno == ENOENT && path[0] ? 0 : errno;
    }
    if (S_ISDIR(file.st_mode)) {
        return EISDIR;
    }
    if (!S_ISREG(file.st_mode) || names_descriptor(output->target)) {
        free(output->target);
        output->target = NULL;
    }
    return access(path, W_OK) == 0 ? 0 : errno;
}

/* Gives the open file a temporary name or, if none is open, creates one under that name. Not
 * mkstemp, whose files only their owner can read. Returns an errno, or 0. */
static int name_temporary(tt_output *output)
{
    char unnamed[32];
    (void)snprintf(unnamed, sizeof unnamed, DESCRIPTORS "%d",
                   output->stream ? fileno(output->stream) : -1);
    static _Atomic unsigned attempts; /* of all outputs, as a series has many that wait */
    int cause = EEXIST;
    while (cause == EEXIST) {
        char name[64];
        (void)snprintf(name, sizeof name, ".tracktally-%ld-%u.part", (long)getpid(), attempts++);
        char *temporary = beside(output->target, name);
        if (!temporary) {
            return ENOMEM;
        }
        const bool linked = output->stream;
        if (!linked) {
            output->stream = fopen(temporary, "w+xe");
        }
        if (linked ? linkat(AT_FDCWD, unnamed, AT_FDCWD, temporary, AT_SYMLINK_FOLLOW) == 0
                   : output->stream != NULL) {
            output->temporary = temporary;
            return 0;
        }
        cause = errno;
        free(temporary);
    }
    return cause;
}

/* A file with no name vanishes if the process is killed, but network file systems have none.
 * Returns an errno, or 0. */
static int create_temporary(tt_output *output)
{
    char *folder = beside(output->target, ".");
    const int file = folder && access(DESCRIPTORS, X_OK) == 0
                         ? open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, DEFFILEMODE)
                         : -1;
    free(folder);
    output->stream = file >= 0 ? fdopen(file, "w+") : NULL;
    if (file >= 0 && !output->stream) {
        close(file);
    }
    const int cause = output->stream ? 0 : name_temporary(output);
    if (cause) {
        return cause;
    }
    struct stat earlier;
    if (stat(output->target, &earlier) == 0) {
        (void)fchmod(fileno(output->stream), earlier.st_mode & ACCESSPERMS);
    }
    return 0;
}

tt_status tt_output_check(const char *path, tt_error *error)
{
    tt_output output;
    int cause = locate(&output, path);
    if (!cause && output.target) {
        cause = create_temporary(&output);
    }
    tt_output_close(&output);
    return cause ? fail(path, cause, error) : TT_OK;
}

tt_status tt_output_open(tt_output *output, const char *path, tt_error *error)
{
    int cause = locate(output, path);
    if (!cause && output->target) {
        cause = create_temporary(output);
    } else if (!cause) {
        output->stream = fopen(path, "ae");
        cause = output->stream ? 0 : errno;
    }
    return cause ? fail(path, cause, error) : TT_OK;
}

static void note(tt_output *output, bool succeeded)
{
    if (!succeeded && !output->failure) {
        output->failure = errno ? errno : EIO;
    }
}

void tt_output_write(tt_output *output, const void *bytes, size_t size)
{
    note(output, output->failure || size == 0 || fwrite(bytes, 1, size, output->stream) == size);
}

void tt_output_print(tt_output *output, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    note(output, output->failure || vfprintf(output->stream, format, arguments) >= 0);
    va_end(arguments);
}

tt_status tt_output_status(const tt_output *output, tt_error *error)
{
    return output->failure ? fail(output->path, output->failure, error) : TT_OK;
}

tt_status tt_output_finish(tt_output *output, tt_error *error)
{
    if (output->stream) {
        note(output, fflush(output->stream) == 0);
        note(output, !output->target || fsync(fileno(output->stream)) == 0);
        if (output->target && !output->temporary && !output->failure) {
            output->failure = name_temporary(output);
        }
        note(output, fclose(output->stream) == 0);
        output->stream = NULL;
    }
    return tt_output_status(output, error);
}

tt_status tt_output_commit(tt_output *output, tt_error *error)
{
    TT_TRY(tt_output_finish(output, error));
    if (output->temporary && rename(output->temporary, output->target) != 0) {
        return fail(output->path, errno, error);
    }
    free(output->temporary);
    output->temporary = NULL;
    return TT_OK;
}

void tt_output_close(tt_output *output)
{
    if (output->stream) {
        (void)fclose(output->stream);
    }
    if (output->temporary) {
        (void)unlink(output->temporary);
    }
    free(output->path);
    free(output->target);
    free(output->temporary);
    *output = (tt_output){0};
}

tt_status tt_file_write(const char *path, const void *bytes, size_t size, tt_error *error)
{
    TT_NEED(path, error);
    if (size > 0) {
        TT_NEED(bytes, error);
    }
    tt_output output;
    tt_status status = tt_output_open(&output, path, error);
    if (status == TT_OK) {
        tt_output_write(&output, bytes, size);
        status = tt_output_commit(&output, error);
    }
    tt_output_close(&output);
    return status;
}
