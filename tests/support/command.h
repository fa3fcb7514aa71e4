/* Running the built command from a cmocka test. Each function fails the test if it cannot work. */
#ifndef TT_TESTS_COMMAND_H
#define TT_TESTS_COMMAND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A cmocka setup and teardown, for a test or a group: makes an empty temporary folder the working
 * folder, and removes it. In between, $TT_ROOT is the repository and $TT_BUILD is absolute. */
int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);
#define scratch_test(test)                                                                         \
    cmocka_unit_test_setup_teardown(test, enter_scratch_folder, leave_scratch_folder)

typedef struct command_result {
    int status;                  /* 128 + the signal, if one ended it */
    char out[16384], err[16384]; /* the start of standard output and error */
} command_result;

/* Runs a shell line, printf style, in which `tracktally` is the built command.
 * The result is valid until the next call. */
const command_result *run_shell(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Like run_shell, and fails the test, showing the output, unless the status is `status`. */
const command_result *expect_status(int status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Fails the test unless `text` holds `part`. */
void expect_text(const char *text, const char *part);

/* What `tracktally plot` hands gnuplot, from a stand-in that gives it back as the picture. */
const char *script_of(const char *arguments);

void write_text_file(const char *path, const char *text);
bool file_exists(const char *path);
/* Reads a column of a result CSV, an empty field as NaN, and returns the number of rows. */
size_t read_csv_column(const char *path, const char *name, double *values, size_t capacity);

#endif
