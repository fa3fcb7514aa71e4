/* Two reports side by side. */
#include "bench/publish/publish.h"
#include "bench/study.h"
#include "core/error.h"

#include <string.h>

static void key_of(const study *which, const table *rows, int row, char *key, size_t size)
{
    key[0] = '\0';
    for (int column = 0; column < which->keys && column < rows->columns; column++) {
        const size_t used = strlen(key);
        snprintf(key + used, size - used, "%s%s", used ? " " : "", table_cell(rows, row, column));
    }
}

static int find_key(const study *which, const table *rows, const char *wanted)
{
    for (int row = 0; row < table_rows(rows); row++) {
        char key[256];
        key_of(which, rows, row, key, sizeof key);
        if (strcmp(key, wanted) == 0) {
            return row;
        }
    }
    return -1;
}

/* `rows` are the row in each report, or -1. */
static void add_pair(table *pairs, const study *which, const char *key, const table reports[2],
                     const int rows[2])
{
    const char *a = table_text(&reports[0], rows[0], which->figure);
    const char *b = table_text(&reports[1], rows[1], which->figure);
    if (rows[0] < 0 || rows[1] < 0) {
        table_add(pairs, "%s\t%s\t%s\t\tonly in %c", key, a, b, rows[0] < 0 ? 'B' : 'A');
    } else if (which == &digests_study) {
        table_add(pairs, "%s\t%s\t%s\t\t%s", key, a, b, strcmp(a, b) == 0 ? "" : "* differs");
    } else {
        const double ratio = table_number(&reports[1], rows[1], which->figure) /
                             table_number(&reports[0], rows[0], which->figure);
        const double margin = 1 + table_number(&reports[0], rows[0], "spread") +
                              table_number(&reports[1], rows[1], "spread");
        const char *mark = ratio > margin ? "* higher" : ratio < 1 / margin ? "* lower" : "";
        table_add(pairs, "%s\t%s\t%s\t%.3f\t%s", key, a, b, ratio, mark);
    }
}

static void print_study(const study *which, const table reports[2], FILE *file)
{
    table pairs = {0};
    table_add(&pairs, "%s: %s\tA\tB\tB/A\t", which->name, which->figure);
    for (int side = 0; side < 2; side++) {
        for (int row = 0; row < table_rows(&reports[side]); row++) {
            char key[256];
            key_of(which, &reports[side], row, key, sizeof key);
            const int rows[2] = {find_key(which, &reports[0], key),
                                 find_key(which, &reports[1], key)};
            if (side == 0 || rows[0] < 0) {
                add_pair(&pairs, which, key, reports, rows);
            }
        }
    }
    table_print(&pairs, false, file);
    fputc('\n', file);
    table_free(&pairs);
}

tt_status compare_reports(const char *first, const char *second, FILE *file, tt_error *error)
{
    tt_status status = TT_OK;
    int shared = 0;
    for (int n = 0; n < STUDY_COUNT && status == TT_OK; n++) {
        table reports[2] = {{0}};
        status = table_load(&reports[0], first, studies[n]->name, error);
        status =
            status == TT_OK ? table_load(&reports[1], second, studies[n]->name, error) : status;
        if (status == TT_OK && studies[n]->figure != NULL && table_rows(&reports[0]) > 0 &&
            table_rows(&reports[1]) > 0) {
            print_study(studies[n], reports, file);
            shared++;
        }
        table_free(&reports[0]);
        table_free(&reports[1]);
    }
    TT_TRY(status);
    if (shared == 0) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s and %s have no study in common; name two folders like results/MACHINE",
                       first, second);
    }
    fprintf(file, "A is %s, B is %s. A * marks a difference beyond the two spreads together.\n",
            first, second);
    return TT_OK;
}
