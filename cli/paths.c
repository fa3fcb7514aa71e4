/* Checks on the name of an output, made before the long work starts. */
#include "cli/command.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_same_file(const struct stat *file, const char *path)
{
    struct stat other;
    const int failed = strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &other) : stat(path, &other);
    return !failed && S_ISREG(other.st_mode) && other.st_dev == file->st_dev &&
           other.st_ino == file->st_ino;
}

static bool is_input(const command_line *line, const struct stat *file)
{
    bool found = false;
    for (int n = 0; n < line->operand_count; n++) {
        found |= is_same_file(file, line->operands[n]);
    }
    for (int n = 0; n < line->option_count; n++) {
        const given_option *option = &line->options[n];
        if (strcmp(option->name, "response") == 0 || strcmp(option->name, "statepoint") == 0 ||
            strcmp(option->name, "problem") == 0 || strcmp(option->name, "mesh") == 0) {
            found |= is_same_file(file, option->value);
        }
    }
    return found;
}

tt_status check_output_path(const command_line *line, const char *path, tt_error *error)
{
    struct stat file;
    if (stat(path, &file) == 0) {
        if (S_ISDIR(file.st_mode)) {
            return FAIL(error, TT_BAD_INPUT, "%s is a folder; name a file to write", path);
        }
        if (is_input(line, &file)) {
            return FAIL(error, TT_BAD_INPUT, "%s is also an input; name another output", path);
        }
    } else if (errno != ENOENT) {
        return FAIL(error, TT_BAD_INPUT, "cannot write %s: %s", path, strerror(errno));
    }
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    const char *folder = dirname(copy);
    if (access(folder, W_OK | X_OK) != 0) {
        return FAIL(error, TT_BAD_INPUT, "cannot write %s: folder %s: %s", path, folder,
                    strerror(errno));
    }
    return TT_OK;
}

void warn_of_outputs(const command_line *line, const tt_tally *tally)
{
    const char *path = NULL;
    for (int n = 0; (path = option_nth(line, "output", n)) != NULL; n++) {
        char warning[3 * PATH_MAX];
        if (tt_results_warning(tt_tally_describe(tally), path, warning, sizeof warning)) {
            fprintf(stderr, "warning: %s\n", warning);
        }
    }
}

/* The absolute name of a file whose folder exists. A link may lead to a file that does not yet. */
static void locate(const char *path, char place[2 * PATH_MAX])
{
    enum { MAX_LINKS = 40 };
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%s", path);
    for (int links = 0; links < MAX_LINKS && realpath(name, place) == NULL; links++) {
        char copy[PATH_MAX];
        char folder[PATH_MAX];
        char target[PATH_MAX] = "";
        snprintf(copy, sizeof copy, "%s", name);
        const char *start = realpath(dirname(copy), folder) ? folder : "";
        const char *slash = strrchr(name, '/');
        snprintf(place, 2 * PATH_MAX, "%s/%s", start, slash != NULL ? slash + 1 : name);
        if (readlink(name, target, sizeof target - 1) < 0) {
            return;
        }
        snprintf(name, sizeof name, "%s/%s", *target == '/' ? "" : start, target);
    }
}

bool is_same_place(const char *path, const char *other)
{
    char places[2][2 * PATH_MAX];
    locate(path, places[0]);
    locate(other, places[1]);
    return strcmp(places[0], places[1]) == 0;
}
