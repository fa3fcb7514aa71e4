/* The sentences that open a report. Each is left out where its rows were not measured. */
#include "bench/publish/publish.h"
#include "bench/publish/speeds.h"

#include <math.h>
#include <string.h>

/* A tuned kernel counts as behind the plain one under this share of its speed. */
#define BEHIND 0.95

typedef struct range {
    double low, high;
    int low_row, count, behind;
} range;

typedef double figure_of(const table *rows, int row);

static double gigacrossings(const table *rows, int row)
{
    return table_number(rows, row, "crossings_per_s") * 1e-9;
}

static double speed_up(const table *rows, int row)
{
    const char *tally = table_text(rows, row, "case");
    const char *workload = table_text(rows, row, "workload");
    const double plain = strcmp(table_text(rows, row, "kernel"), "openmp") == 0
                             ? speed_of(rows, tally, workload, "sequential")
                             : plain_gpu_speed(rows, tally, workload);
    return table_number(rows, row, "crossings_per_s") / plain;
}

/* Over a kernel's rows, but for the case `plain`, which is there to compare the others with. */
static range range_of(const table *rows, const char *kernel, figure_of *figure)
{
    range found = {.low = HUGE_VAL};
    for (int row = 0; row < table_rows(rows); row++) {
        const double value = figure(rows, row);
        if (strcmp(table_text(rows, row, "kernel"), kernel) == 0 &&
            strcmp(table_text(rows, row, "case"), "plain") != 0 && !isnan(value)) {
            found.low_row = value < found.low ? row : found.low_row;
            found.low = fmin(found.low, value);
            found.high = fmax(found.high, value);
            found.behind += value < BEHIND;
            found.count++;
        }
    }
    return found;
}

static void print_range(const range *found, const char *unit, FILE *file)
{
    if (found->count > 1) {
        fprintf(file, "%.3g to ", found->low);
    }
    fprintf(file, "%.3g %s", found->high, unit);
}

static void print_kernel(const table *rows, const char *kind, const char *kernel,
                         const char *baseline, FILE *file)
{
    const range speeds = range_of(rows, kernel, gigacrossings);
    const range ratios = range_of(rows, kernel, speed_up);
    if (speeds.count == 0) {
        return;
    }
    fprintf(file, "- On %s, `%s` does ", kind, kernel);
    print_range(&speeds, "G crossings/s", file);
    if (speeds.count > 1) {
        const char *tally = table_text(rows, speeds.low_row, "case");
        fprintf(file, " (slowest: %s%s%s)", tally, *tally ? " on " : "",
                table_text(rows, speeds.low_row, "workload"));
    }
    if (ratios.count > 0) {
        fputs(", which is ", file);
        print_range(&ratios, "times the speed of ", file);
        fputs(baseline, file);
    }
    if (ratios.behind > 0) {
        fprintf(file, ". It is over %.0f%% slower in %d of %d rows", 100 * (1 - BEHIND),
                ratios.behind, ratios.count);
    }
    fputs(".\n", file);
}

static void print_shares(const table *one_thread, FILE *file)
{
    if (table_rows(one_thread) < 2 || strcmp(table_text(one_thread, 0, "case"), "plain") != 0) {
        return;
    }
    fprintf(file, "- On one thread, `openmp` takes %.3g ns a crossing. Shares of that speed:",
            table_number(one_thread, 0, "ns_per_crossing"));
    for (int row = 1; row < table_rows(one_thread); row++) {
        fprintf(file, " %s %.2f%s", table_text(one_thread, row, "case"),
                table_number(one_thread, row, "share_of_plain"),
                row + 1 < table_rows(one_thread) ? "," : ".\n");
    }
}

void print_findings(const table *kernels, const table *tallies, const table *one_thread, FILE *file)
{
    const int rows = table_rows(kernels) + table_rows(tallies) + table_rows(one_thread);
    if (rows == 0) {
        return;
    }
    const bool has_plain = speed_of(kernels, NULL, NULL, "cuda-plain") > 0;
    const bool has_naive = speed_of(kernels, NULL, NULL, "cuda-track-naive") > 0;
    print_kernel(kernels, "plain tallies", "cuda-track",
                 !has_plain  ? "`cuda-track-naive`"
                 : has_naive ? "the faster of `cuda-plain` and `cuda-track-naive`"
                             : "`cuda-plain`",
                 file);
    print_kernel(tallies, "real tallies", "cuda-track", "`cuda-track-naive`", file);
    print_kernel(kernels, "plain tallies", "openmp", "`sequential`", file);
    print_kernel(tallies, "real tallies", "openmp", "`sequential`", file);
    print_shares(one_thread, file);
    const int wrong = count_wrong(kernels) + count_wrong(tallies) + count_wrong(one_thread);
    if (wrong > 0) {
        fprintf(file, "- **Rows that disagree with `sequential`: %d of %d.**\n\n", wrong, rows);
    } else {
        fprintf(file, "- Every row of these studies (%d) agrees with `sequential`, bin by bin.\n\n",
                rows);
    }
}
