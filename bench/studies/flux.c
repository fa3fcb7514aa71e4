#include "bench/session.h"
#include "core/error.h"

#include <stdlib.h>

static double centre(const tt_axis *axis, int64_t bin)
{
    return (axis->edges[bin] + axis->edges[bin + 1]) / 2;
}

static tt_status record_slice(session *bench, tt_tally *tally, tt_error *error)
{
    const tracks *loaded = &bench->loaded;
    const int64_t histories = session_histories(bench, 10);
    TT_TRY(tt_tally_run(tally, loaded->walk, 0, histories, error));
    TT_TRY(tt_tally_end_batch(tally, histories, error));

    const tt_axis *axis = tt_mesh_describe(loaded->mesh)->axis;
    const tt_box slice = {{0, 0, axis[2].count / 2}, {axis[0].count, axis[1].count, 1}};
    double *lengths = malloc(window_voxels(&slice) * sizeof *lengths);
    const tt_status status = lengths ? tt_tally_read(tally, &slice, 0, 0, lengths, NULL, error)
                                     : TT_OUT_OF_MEMORY(error);
    for (int64_t n = 0; n < window_voxels(&slice) && status == TT_OK; n++) {
        const int64_t i = n % axis[0].count;
        const int64_t j = n / axis[0].count;
        session_row(bench, &flux_study, "%g\t%g\t%.4g", centre(&axis[0], i), centre(&axis[1], j),
                    lengths[n] / tt_mesh_volume(loaded->mesh, i, j, slice.first[2]));
    }
    free(lengths);
    return status;
}

static void run(session *bench)
{
    tt_tally *tally = NULL;
    tt_error error;
    if (session_load(bench, &workloads[POINT], 1) &&
        session_check(bench, "flux", tt_tally_create(&bench->loaded.scoring, &tally, &error),
                      &error)) {
        session_check(bench, "flux", record_slice(bench, tally, &error), &error);
    }
    tt_tally_destroy(tally);
}

EMBED_TEXT(flux_script, "plots/flux.gp");
const study flux_study = {.name = "flux",
                          .summary = "The flux of the point workload in the plane z = 0",
                          .header = "x\ty\tflux",
                          .script = flux_script,
                          .run = run};
