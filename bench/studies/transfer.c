#include "bench/session.h"

/* A pageable copy of the largest sample would take longer to make than the study to run. */
#define MOST_PAGEABLE_SEGMENTS 2e7

static void measure_from(session *bench, origin from, sample *part)
{
    trial setup = {kernel_named("cuda-track"), .part = part, .time_only = true};
    outcome resident;
    if (!session_measure(bench, &setup, &resident)) {
        return;
    }
    setup.from = from;
    setup.time_only = false;
    outcome moved;
    if (!session_measure(bench, &setup, &moved)) {
        return;
    }
    const double bytes_per_s = SEGMENT_BYTES * (double)part->segments / moved.time.seconds;
    session_row(bench, &transfer_study, "%s\t%s\t%s\t%.5g\t%.3g\t%.4g\t%.3g\t%s",
                bench->loaded.input.name, setup.kernel.name,
                from == PINNED_MEMORY ? "pinned" : "pageable", resident.time.seconds,
                1 - resident.time.seconds / moved.time.seconds, bytes_per_s,
                bytes_per_s / bench->host_to_device, outcome_cells(&moved).text);
}

static void on_workload(session *bench, int workload_index)
{
    if (workload_index >= LARGE) {
        return;
    }
    sample *part = tracks_largest(&bench->loaded);
    measure_from(bench, PINNED_MEMORY, part);
    while ((double)part->segments > MOST_PAGEABLE_SEGMENTS) {
        part--;
    }
    measure_from(bench, PAGEABLE_MEMORY, part);
}

static void run(session *bench)
{
    if (!bench->machine.has_gpu) {
        session_skip("the transfer study", "it needs a GPU");
    }
}

EMBED_TEXT(transfer_script, "plots/transfer.gp");
const study transfer_study = {
    .name = "transfer",
    .summary = "Scoring from host memory: the transfer's share of the time, and its speed",
    .header = "workload\tkernel\tmemory\tseconds_on_device\ttransfer_share\tbytes_per_s\t"
              "share_of_host_to_device\t" OUTCOME_HEADER,
    .keys = 3,
    .figure = "bytes_per_s",
    .script = transfer_script,
    .needs = &ceilings_study,
    .run = run,
    .on_workload = on_workload};
