#include "tests/support/command.h"

#include <ftw.h>
#include <limits.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

static char root[PATH_MAX], scratch[PATH_MAX];

int enter_scratch_folder(void **state)
{
    (void)state;
    const char *build = getenv("TT_BUILD");
    const char *temporary = getenv("TMPDIR");
    char absolute[PATH_MAX];
    snprintf(scratch, sizeof scratch, "%s/tracktally-XXXXXX", temporary ? temporary : "/tmp");
    return getcwd(root, sizeof root) == NULL || !realpath(build ? build : "build", absolute) ||
           setenv("TT_ROOT", root, 1) || setenv("TT_BUILD", absolute, 1) || !mkdtemp(scratch) ||
           chdir(scratch);
}

static int remove_entry(const char *path, const struct stat *file, int kind, struct FTW *place)
{
    (void)file;
    (void)kind;
    (void)place;
    return remove(path);
}

int leave_scratch_folder(void **state)
{
    (void)state;
    return chdir(root) || nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static void take_text(FILE *file, char *text, size_t size)
{
    assert_int_equal(fseek(file, 0, SEEK_SET), 0);
    text[fread(text, 1, size - 1, file)] = '\0';
    fclose(file);
}

static char last_line[8192];

__attribute__((format(printf, 1, 0))) static const command_result *run_line(const char *format,
                                                                            va_list arguments)
{
    static command_result result;
    assert_true(vsnprintf(last_line, sizeof last_line, format, arguments) < (int)sizeof last_line);
    FILE *out = tmpfile();
    FILE *err = tmpfile();
    assert_true(out != NULL && err != NULL);
    const pid_t child = fork();
    if (child == 0) {
        dup2(fileno(out), STDOUT_FILENO);
        dup2(fileno(err), STDERR_FILENO);
        execlp("sh", "sh", "-c", "PATH=$TT_BUILD:$PATH; exec </dev/null; eval \"$1\"", "sh",
               last_line, NULL);
        _exit(127);
    }
    int status = 0;
    assert_true(child > 0 && waitpid(child, &status, 0) == child);
    result.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    take_text(out, result.out, sizeof result.out);
    take_text(err, result.err, sizeof result.err);
    return &result;
}

const command_result *run_shell(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const command_result *result = run_line(format, arguments);
    va_end(arguments);
    return result;
}

const command_result *expect_status(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const command_result *result = run_line(format, arguments);
    va_end(arguments);
    if (result->status != status) {
        fail_msg("status %d, not %d, from: %s\n%s%s", result->status, status, last_line,
                 result->err, result->out);
    }
    return result;
}

void expect_text(const char *text, const char *part)
{
    if (strstr(text, part) == NULL) {
        fail_msg("no \"%s\" in:\n%s", part, text);
    }
}

void write_text_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_true(file != NULL && fputs(text, file) >= 0 && fclose(file) == 0);
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

size_t read_csv_column(const char *path, const char *name, double *values, size_t capacity)
{
    FILE *file = fopen(path, "r");
    char line[8192] = "";
    assert_true(file != NULL && fgets(line, sizeof line, file) != NULL);
    int column = 0;
    char *rest = line;
    while (rest != NULL && strcmp(strsep(&rest, ",\n"), name) != 0) {
        column++;
    }
    assert_non_null(rest);
    size_t rows = 0;
    while (fgets(line, sizeof line, file) != NULL) {
        rest = line;
        for (int n = 0; n < column; n++) {
            strsep(&rest, ",");
        }
        const char *field = strsep(&rest, ",\n");
        assert_true(field != NULL && rows < capacity);
        values[rows++] = field != NULL && *field != '\0' ? strtod(field, NULL) : NAN;
    }
    fclose(file);
    return rows;
}

const char *script_of(const char *arguments)
{
    write_text_file("gnuplot", "#!/bin/sh\ncat\n");
    return expect_status(0,
                         "chmod +x gnuplot && PATH=$PWD:$PATH tracktally plot %s -o p.svg && "
                         "cat p.svg",
                         arguments)
        ->out;
}
