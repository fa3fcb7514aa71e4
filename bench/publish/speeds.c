#include "bench/publish/speeds.h"

#include "bench/baseline/baseline.h"
#include "bench/publish/publish.h"
#include "bench/tallies/cases.h"

#include <math.h>
#include <string.h>

static bool matches(const table *rows, int row, const char *column, const char *wanted)
{
    return wanted == NULL || strcmp(table_text(rows, row, column), wanted) == 0;
}

/* The first such row, where NULL stands for any; or -1. */
static int find_row(const table *rows, const char *tally, const char *input, const char *kernel)
{
    for (int row = 0; row < table_rows(rows); row++) {
        if (matches(rows, row, "case", tally) && matches(rows, row, "workload", input) &&
            matches(rows, row, "kernel", kernel)) {
            return row;
        }
    }
    return -1;
}

double speed_of(const table *rows, const char *tally, const char *input, const char *kernel)
{
    return table_number(rows, find_row(rows, tally, input, kernel), "crossings_per_s");
}

double plain_gpu_speed(const table *rows, const char *tally, const char *input)
{
    return fmax(speed_of(rows, tally, input, "cuda-track-naive"),
                speed_of(rows, tally, input, BASELINE_NAME));
}

int count_wrong(const table *rows)
{
    int wrong = 0;
    for (int row = 0; row < table_rows(rows); row++) {
        wrong += strcmp(table_text(rows, row, "agrees"), "yes") != 0;
    }
    return wrong;
}

static void add_text(table *speeds, const char *text)
{
    table_add_cell(speeds, text, strlen(text));
}

static void add_speed(table *speeds, const table *rows, int row)
{
    char text[64] = "-";
    if (row >= 0) {
        snprintf(text, sizeof text, "%.3g%s", table_number(rows, row, "crossings_per_s") * 1e-9,
                 matches(rows, row, "agrees", "yes") ? "" : " WRONG");
    }
    add_text(speeds, text);
}

/* Adds a kernel's speeds or, for NULL, the workloads' names. */
static void add_kernel_row(table *speeds, const table *kernels, const char *kernel)
{
    add_text(speeds, kernel ? kernel : "G crossings/s");
    for (int row = 0; row < table_rows(kernels); row++) {
        const char *name = table_text(kernels, row, "workload");
        if (find_row(kernels, NULL, name, NULL) != row) {
            continue;
        }
        if (kernel == NULL) {
            add_text(speeds, name);
        } else {
            add_speed(speeds, kernels, find_row(kernels, NULL, name, kernel));
        }
    }
}

static void add_ratio_row(table *speeds, const table *kernels)
{
    add_text(speeds, "cuda-track / faster plain kernel");
    for (int column = 1; column < speeds->columns; column++) {
        const char *name = table_cell(speeds, -1, column);
        const double ratio =
            speed_of(kernels, NULL, name, "cuda-track") / plain_gpu_speed(kernels, NULL, name);
        char text[64];
        snprintf(text, sizeof text, "%.2f", ratio);
        add_text(speeds, isnan(ratio) ? "-" : text);
    }
}

void print_headline(const table *kernels, bool markdown, FILE *file)
{
    table speeds = {0};
    add_kernel_row(&speeds, kernels, NULL);
    speeds.columns = speeds.count;
    for (int row = 0; row < table_rows(kernels); row++) {
        const char *kernel = table_text(kernels, row, "kernel");
        if (find_row(kernels, NULL, NULL, kernel) == row) {
            add_kernel_row(&speeds, kernels, kernel);
        }
    }
    if (speed_of(kernels, NULL, NULL, "cuda-track") > 0 &&
        plain_gpu_speed(kernels, NULL, NULL) > 0) {
        add_ratio_row(&speeds, kernels);
    }
    table_print(&speeds, markdown, file);
    table_free(&speeds);
}

/* Adds a case's speeds or, for NULL, the names of the kernels and workloads. */
static void add_case_row(table *speeds, const table *tallies, const tally_case *which)
{
    add_text(speeds, which ? which->name : "G crossings/s");
    add_text(speeds, which ? which->summary : "the tally");
    for (int row = 0; row < table_rows(tallies); row++) {
        const char *name = table_text(tallies, row, "workload");
        const char *kernel = table_text(tallies, row, "kernel");
        if (find_row(tallies, NULL, name, kernel) != row) {
            continue;
        }
        if (which == NULL) {
            char title[128];
            snprintf(title, sizeof title, "%s: %s", name, kernel);
            add_text(speeds, title);
        } else {
            add_speed(speeds, tallies, find_row(tallies, which->name, name, kernel));
        }
    }
}

void print_tally_speeds(const table *tallies, FILE *file)
{
    fputs(
        "Each case differs from `plain` as its row says. Weights are even from 0.25 to 1.25, and "
        "energies even in the logarithm\nfrom 1e-2 to 1e7 eV. Event order is every live history's "
        "first flight, then every second flight, and so on.\n\n",
        file);
    table speeds = {0};
    add_case_row(&speeds, tallies, NULL);
    speeds.columns = speeds.count;
    for (int n = 0; n < tally_case_count; n++) {
        if (find_row(tallies, tally_cases[n].name, NULL, NULL) >= 0) {
            add_case_row(&speeds, tallies, &tally_cases[n]);
        }
    }
    table_print(&speeds, true, file);
    table_free(&speeds);
}
