/* The figures of the project's README. */
#include "bench/publish/publish.h"
#include "bench/publish/speeds.h"
#include "bench/study.h"
#include "bench/tallies/cases.h"
#include "core/error.h"

#include <math.h>
#include <string.h>

static void print_speed(double crossings_per_s, FILE *file)
{
    const double speed = crossings_per_s * 1e-9;
    if (isnan(speed)) {
        fputs("-", file);
    } else {
        fprintf(file, speed >= 9.95 ? "%.0f" : "%#.2g", speed);
    }
}

static const char *value_of(const table *machine, const char *name)
{
    for (int row = 0; row < table_rows(machine); row++) {
        if (strcmp(table_text(machine, row, "name"), name) == 0) {
            return table_text(machine, row, "value");
        }
    }
    return "?";
}

static void print_plain_tallies(const table *kernels, FILE *file)
{
    static const char *const shown[][2] = {
        {"cuda-track", ""},
        {"cuda-fused", ", random walk included"},
        {"cuda-plain", ", a thread a track and an atomic add a crossing"},
        {"cuda-track-naive", ", the library's untuned kernel"},
        {"openmp", ""},
        {"sequential", ", the reference"}};
    fputs("| Plain tallies |", file);
    for (int n = 0; n < STANDARD_WORKLOADS; n++) {
        fprintf(file, " %s |", workloads[n].name);
    }
    fputs("\n|---|", file);
    for (int n = 0; n < STANDARD_WORKLOADS; n++) {
        fputs("---|", file);
    }
    for (size_t row = 0; row < sizeof shown / sizeof *shown; row++) {
        if (isnan(speed_of(kernels, NULL, NULL, shown[row][0]))) {
            continue;
        }
        fprintf(file, "\n| `%s`%s |", shown[row][0], shown[row][1]);
        for (int n = 0; n < STANDARD_WORKLOADS; n++) {
            fputc(' ', file);
            print_speed(speed_of(kernels, NULL, workloads[n].name, shown[row][0]), file);
            fputs(" |", file);
        }
    }
    fputs("\n\n", file);
}

static void print_real_tallies(const table *tallies, FILE *file)
{
    const char *kernels[CASE_KERNELS];
    int count = 0;
    fputs("| Real tallies, point / uniform |", file);
    for (int n = 0; n < CASE_KERNELS; n++) {
        if (!isnan(speed_of(tallies, NULL, NULL, case_kernels[n]))) {
            kernels[count++] = case_kernels[n];
            fprintf(file, " `%s` |", case_kernels[n]);
        }
    }
    fputs("\n|---|", file);
    for (int n = 0; n < count; n++) {
        fputs("---|", file);
    }
    for (const tally_case *which = tally_cases; which < tally_cases + tally_case_count; which++) {
        if (strcmp(which->name, "plain") == 0 ||
            isnan(speed_of(tallies, which->name, NULL, NULL))) {
            continue;
        }
        fprintf(file, "\n| %s |", which->summary);
        for (int n = 0; n < count; n++) {
            fputc(' ', file);
            print_speed(speed_of(tallies, which->name, workloads[POINT].name, kernels[n]), file);
            fputs(" / ", file);
            print_speed(speed_of(tallies, which->name, workloads[UNIFORM].name, kernels[n]), file);
            fputs(" |", file);
        }
    }
    fputs("\n\n", file);
}

static void print_figures(const char *name, const table *machine, const table *kernels,
                          const table *tallies, FILE *file)
{
    const bool has_gpu = strcmp(value_of(machine, "gpu"), "none") != 0;
    fprintf(
        file,
        "G voxel crossings a second, in doubles, on [%s with %s cores](results/%s/README.md):\n\n",
        value_of(machine, has_gpu ? "gpu" : "cpu"), value_of(machine, "threads"), name);
    print_plain_tallies(kernels, file);
    if (table_rows(tallies) > 0) {
        print_real_tallies(tallies, file);
    }
    fprintf(file, "![Speed of each kernel on each workload](plots/%s/kernels.png)\n", name);
}

tt_status print_front_page(const report *folders, FILE *file, tt_error *error)
{
    char folder[PATH_MAX];
    report_path(folders, "results", "", "", folder);
    table machine = {0};
    table kernels = {0};
    table tallies = {0};
    tt_status status = table_load(&machine, folder, "machine", error);
    status = status == TT_OK ? table_load(&kernels, folder, kernels_study.name, error) : status;
    status = status == TT_OK ? table_load(&tallies, folder, tallies_study.name, error) : status;
    if (status == TT_OK && table_rows(&kernels) == 0) {
        status =
            TT_FAIL(error, TT_BAD_INPUT, "no kernels.csv in %s; run the benchmark first", folder);
    } else if (status == TT_OK && count_wrong(&kernels) + count_wrong(&tallies) > 0) {
        status =
            TT_FAIL(error, TT_BAD_INPUT,
                    "rows in %s disagree with sequential, so their speeds mean nothing", folder);
    } else if (status == TT_OK) {
        print_figures(folders->machine, &machine, &kernels, &tallies, file);
    }
    table_free(&machine);
    table_free(&kernels);
    table_free(&tallies);
    return status;
}
