#include "bench/session.h"

#include "bench/baseline/baseline.h"
#include "core/numbers.h"

#include <inttypes.h>
#include <math.h>
#include <omp.h>
#include <stdarg.h>
#include <string.h>

bool list_has(const char *list, const char *name)
{
    if (list == NULL) {
        return true;
    }
    while (*list != '\0') {
        const size_t length = strcspn(list, ", ");
        if (length == strlen(name) && strncmp(list, name, length) == 0) {
            return true;
        }
        list += length + (list[length] != '\0');
    }
    return false;
}

static void show_row(const session *bench, const char *name, const table *rows, int row)
{
    fprintf(stderr, "%5.1f s  %-10s", omp_get_wtime() - bench->started, name);
    for (int column = 0; column < rows->columns; column++) {
        fprintf(stderr, "%c%s", column > 0 ? ',' : ' ', table_cell(rows, row, column));
    }
    fputc('\n', stderr);
}

void session_row(session *bench, const study *which, const char *format, ...)
{
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    table *rows = &bench->tables[study_index(which)];
    const bool first = rows->columns == 0;
    if (first) {
        table_add(rows, "%s", which->header);
    }
    table_add(rows, "%s", line);
    for (int row = first ? -1 : table_rows(rows) - 1; which->figure && row < table_rows(rows);
         row++) {
        show_row(bench, which->name, rows, row);
    }
}

void session_fail(session *bench, int exit_status, const char *format, ...)
{
    fputs("FAILED: ", stderr);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    bench->exit_status = bench->failures++ == 0 ? exit_status : bench->exit_status;
}

void session_skip(const char *what, const char *why)
{
    fprintf(stderr, "skipped %s: %s\n", what, why);
}

bool session_check(session *bench, const char *what, tt_status status, const tt_error *error)
{
    if (status != TT_OK) {
        session_fail(bench, (int)status, "%s: %s", what, error->message);
    }
    return status == TT_OK;
}

bool session_load(session *bench, const workload *input, int64_t histories)
{
    tt_error error;
    return session_check(bench, input->name, tracks_load(&bench->loaded, input, histories, &error),
                         &error);
}

int64_t session_histories(const session *bench, double divisor)
{
    return tt_max((int64_t)((double)bench->histories / divisor), 10);
}

int next_core_count(const session *bench, int cores)
{
    return cores < bench->machine.threads ? (int)tt_min(2 * cores, bench->machine.threads) : 0;
}

tt_kernel_info kernel_at(int index)
{
    return index < tt_kernel_count() ? tt_kernel_describe(index) : baseline_describe();
}

static bool is_baseline(const tt_kernel_info *kernel)
{
    return strcmp(kernel->name, BASELINE_NAME) == 0;
}

tt_kernel_info kernel_named(const char *name)
{
    for (int index = 0; index <= tt_kernel_count(); index++) {
        const tt_kernel_info kernel = kernel_at(index);
        if (strcmp(kernel.name, name) == 0) {
            return kernel;
        }
    }
    return (tt_kernel_info){.name = name, .obstacle = "there is no such kernel"};
}

bool session_can_run(const session *bench, const tt_kernel_info *kernel)
{
    return kernel->obstacle == NULL && list_has(bench->kernel_list, kernel->name) &&
           (kernel->curved_meshes || bench->loaded.input.mesh.kind == TT_CARTESIAN) &&
           (!is_baseline(kernel) || baseline_takes(&bench->loaded.input.mesh));
}

/* Whether dense sums would crowd the memory or, on the host, take seconds just to clear. */
static bool sums_are_too_large(const session *bench, const trial *setup)
{
    const double words = setup->exact ? 36 : 3; /* of the open batch, the sums and the squares */
    const double bytes = 8 * words * (double)workload_voxels(&bench->loaded.input);
    const double most = setup->kernel.on_gpu ? 0.6 * bench->machine.gpu_memory_bytes
                                             : fmin(0.4 * bench->machine.memory_bytes, 4e9);
    return !setup->sparse && bytes > most;
}

void session_judge(session *bench, const char *what, const tt_agreement *agreement)
{
    if (agreement->disagreeing > 0) {
        session_fail(bench, 1,
                     "%s disagrees with sequential in %" PRId64 " bins; bin %" PRId64
                     " has %.17g for %.17g",
                     what, agreement->disagreeing, agreement->worst_bin, agreement->worst_value,
                     agreement->worst_reference);
    }
}

bool session_measure(session *bench, const trial *setup, outcome *result)
{
    if (!session_can_run(bench, &setup->kernel)) {
        return false;
    }
    char what[256];
    snprintf(what, sizeof what, "%s%s on %s", setup->kernel.name, setup->exact ? "+exact" : "",
             bench->loaded.input.name);
    if (sums_are_too_large(bench, setup)) {
        session_skip(what, "its dense sums would take too much memory");
        return false;
    }
    tt_error error;
    const tt_status status = is_baseline(&setup->kernel)
                                 ? baseline_run(&bench->loaded, result, &error)
                                 : trial_run(&bench->loaded, setup, result, &error);
    if (!session_check(bench, what, status, &error)) {
        return false;
    }
    session_judge(bench, what, &result->agreement);
    return true;
}

const char *verdict(const tt_agreement *agreement)
{
    return agreement->disagreeing == 0 ? "yes" : "no";
}

cells outcome_cells(const outcome *result)
{
    cells row;
    snprintf(row.text, sizeof row.text,
             "%" PRId64 "\t%" PRId64 "\t%" PRId64 "\t%.5g\t%.5g\t%.2g\t%.2g\t%s",
             result->part->histories, result->part->segments, result->crossings,
             result->time.seconds, result->crossings_per_s, result->time.spread,
             result->agreement.max_relative_difference, verdict(&result->agreement));
    return row;
}
