/* The order of a run, and the files that it leaves. */
#include "bench/session.h"

#include <omp.h>
#include <time.h>

/* Written by make: a name, a tab and a value on each line. */
EMBED_TEXT(build_notes, "build_notes.txt");

static void save(session *bench, const char *name, const table *rows)
{
    tt_error error;
    session_check(bench, name, report_save(&bench->folders, name, rows, &error), &error);
}

static void save_machine(session *bench)
{
    const machine_info *machine = &bench->machine;
    table rows = {0};
    table_add(&rows, "name\tvalue");
    table_add(&rows, "gpu\t%s", machine->has_gpu ? machine->gpu : "none");
    table_add(&rows, "gpu_memory_gb\t%.0f", machine->gpu_memory_bytes * 1e-9);
    table_add(&rows, "driver\t%s", machine->has_gpu ? machine->driver : "none");
    table_add(&rows, "cpu\t%s", machine->cpu);
    table_add(&rows, "threads\t%d", machine->threads);
    table_add(&rows, "memory_gb\t%.0f", machine->memory_bytes * 1e-9);
    for (int start = 0, end = 0; build_notes[end] != '\0'; end++) {
        if (build_notes[end] == '\n') {
            table_add(&rows, "%.*s", end - start, &build_notes[start]);
            start = end + 1;
        }
    }
    table_add(&rows, "version\t%s", tt_version());
    char date[32] = "";
    const time_t now = time(NULL);
    strftime(date, sizeof date, "%F", gmtime(&now));
    table_add(&rows, "date\t%s", date);
    for (int index = 0; index <= tt_kernel_count(); index++) {
        const tt_kernel_info kernel = kernel_at(index);
        if (kernel.obstacle != NULL) {
            table_add(&rows, "skipped %s\t%s", kernel.name, kernel.obstacle);
        }
    }
    save(bench, "machine", &rows);
    table_free(&rows);
}

/* Loads each workload once, for all the studies that want it. */
static void run_workloads(session *bench)
{
    const int count =
        bench->chosen[study_index(&kernels_study)] ? WORKLOAD_COUNT : STANDARD_WORKLOADS;
    for (int index = 0; index < count; index++) {
        if (!list_has(bench->workload_list, workloads[index].name) ||
            !session_load(bench, &workloads[index], bench->histories)) {
            continue;
        }
        for (int n = 0; n < STUDY_COUNT; n++) {
            if (bench->chosen[n] && studies[n]->on_workload != NULL) {
                studies[n]->on_workload(bench, index);
            }
        }
    }
}

void session_run(session *bench)
{
    bench->started = omp_get_wtime();
    bench->loaded.use_gpu = bench->machine.has_gpu;
    for (int n = STUDY_COUNT - 1; n >= 0; n--) {
        if (bench->chosen[n] && studies[n]->needs != NULL) {
            bench->chosen[study_index(studies[n]->needs)] = true;
        }
    }
    save_machine(bench);
    if (bench->failures > 0) {
        return; /* nothing measured could be saved either */
    }
    bool workloads_done = false;
    for (int n = 0; n < STUDY_COUNT; n++) {
        if (bench->chosen[n] && studies[n]->run != NULL) {
            studies[n]->run(bench);
        }
        if (bench->chosen[n] && studies[n]->on_workload != NULL && !workloads_done) {
            run_workloads(bench);
            workloads_done = true;
        }
        if (table_rows(&bench->tables[n]) > 0) {
            save(bench, studies[n]->name, &bench->tables[n]);
        }
        table_free(&bench->tables[n]);
    }
    tracks_free(&bench->loaded);
}
