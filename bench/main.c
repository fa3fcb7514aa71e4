#include "bench/options.h"
#include "bench/publish/publish.h"
#include "bench/publish/speeds.h"
#include "core/error.h"

#include <dirent.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void print_skipped_kernels(void)
{
    for (int index = 0; index <= tt_kernel_count(); index++) {
        const tt_kernel_info kernel = kernel_at(index);
        if (kernel.obstacle != NULL) {
            printf("skipped %s: %s\n", kernel.name, kernel.obstacle);
        }
    }
}

static void print_closing(const session *bench)
{
    char folder[PATH_MAX];
    report_path(&bench->folders, "results", "", "", folder);
    table kernels = {0};
    putchar('\n');
    if (bench->chosen[study_index(&kernels_study)] &&
        table_load(&kernels, folder, kernels_study.name, NULL) == TT_OK) {
        print_headline(&kernels, false, stdout);
        putchar('\n');
    }
    table_free(&kernels);
    print_skipped_kernels();
    if (bench->failures > 0) {
        printf("Failures: %d. See the lines above that start with FAILED.\n", bench->failures);
    } else {
        puts("Every kernel that was timed agrees with sequential.");
    }
    printf("Report: %sREADME.md (%.0f s)\n", folder, omp_get_wtime() - bench->started);
}

static tt_status check_something_runs(const options *given, tt_error *error)
{
    const char *obstacle = NULL;
    for (int index = 0; index <= tt_kernel_count(); index++) {
        const tt_kernel_info kernel = kernel_at(index);
        if (list_has(given->kernels, kernel.name) && (obstacle = kernel.obstacle) == NULL) {
            return TT_OK;
        }
    }
    return TT_FAIL(error, TT_NO_RESOURCE, "none of the chosen kernels can run here: %s", obstacle);
}

static tt_status measure(const options *given, int *exit_status, tt_error *error)
{
    session bench = {.workload_list = given->workloads,
                     .kernel_list = given->kernels,
                     .case_list = given->cases};
    TT_TRY(options_choose(given, bench.chosen, error));
    TT_TRY(check_something_runs(given, error));
    bench.machine = machine_describe();
    /* The largest workload has 6.4 GB of segments in each memory. */
    const bool roomy = bench.machine.gpu_memory_bytes > 30e9 && bench.machine.memory_bytes > 24e9;
    bench.histories = given->histories > 0 ? given->histories : roomy ? 10000000 : 1000000;
    bench.call_seconds = bench.machine.has_gpu ? 0.3 : 0.6;

    char name[MACHINE_TEXT + 16];
    const bool limited = given->workloads || given->kernels || given->cases || given->histories > 0;
    snprintf(name, sizeof name, "%s%s", bench.machine.name, limited ? "-partial" : "");
    bench.folders = (report){given->root, name};
    session_run(&bench);
    session_check(&bench, "report", publish_report(&bench.folders, error), error);
    print_closing(&bench);
    *exit_status = bench.exit_status;
    return TT_OK;
}

/* Redraws the report of the machine that was named, or of every one. */
static tt_status redraw(const options *given, tt_error *error)
{
    const char *chosen = getenv("TRACKTALLY_MACHINE");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/results", given->root);
    DIR *results = opendir(path);
    tt_status status = TT_OK;
    int found = 0;
    for (const struct dirent *entry = NULL;
         results && status == TT_OK && (entry = readdir(results));) {
        const report folders = {given->root, entry->d_name};
        report_path(&folders, "results", "machine", ".csv", path);
        if ((!chosen || !*chosen || strcmp(chosen, entry->d_name) == 0) &&
            access(path, F_OK) == 0) {
            printf("%s/results/%s/README.md\n", given->root, entry->d_name);
            status = publish_report(&folders, error);
            found++;
        }
    }
    if (results != NULL) {
        closedir(results);
    }
    return found > 0
               ? status
               : TT_FAIL(error, TT_BAD_INPUT, "no report in %s/results/%s; run the benchmark first",
                         given->root, chosen ? chosen : "");
}

static tt_status run(int argc, char **argv, int *exit_status, tt_error *error)
{
    options given;
    TT_TRY(options_parse(argc, argv, &given, error));
    if (given.help) {
        options_print_help();
        return TT_OK;
    }
    if ((given.machine && setenv("TRACKTALLY_MACHINE", given.machine, 1) != 0) ||
        (given.cpu_only && setenv("CUDA_VISIBLE_DEVICES", "", 1) != 0)) {
        return TT_OUT_OF_MEMORY(error);
    }
    const char *first = given.operand_count > 0 ? given.operands[0] : "";
    if (strcmp(first, "compare") == 0) {
        return given.operand_count == 3
                   ? compare_reports(given.operands[1], given.operands[2], stdout, error)
                   : TT_FAIL(error, TT_BAD_INPUT, "compare takes two result folders");
    }
    if (strcmp(first, "readme") == 0) {
        return given.operand_count == 2
                   ? print_front_page(&(report){given.root, given.operands[1]}, stdout, error)
                   : TT_FAIL(error, TT_BAD_INPUT, "readme takes the name of a folder in results/");
    }
    return strcmp(first, "plots") == 0 && given.operand_count == 1
               ? redraw(&given, error)
               : measure(&given, exit_status, error);
}

int main(int argc, char **argv)
{
    int exit_status = 0;
    tt_error error;
    const tt_status status = run(argc, argv, &exit_status, &error);
    if (status != TT_OK) {
        fprintf(stderr, "tracktally-bench: %s\n", error.message);
        return (int)status;
    }
    return exit_status;
}
