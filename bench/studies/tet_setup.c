/* What it takes to build a mesh of tetrahedra from arrays, on two threads. */
#include "bench/resident.h"
#include "bench/session.h"
#include "bench/tallies/meshes.h"
#include "core/numbers.h"

#include <inttypes.h>
#include <math.h>
#include <omp.h>

enum { MOST_THREADS = 2 };
/* A run that is cut down to a few histories builds no large mesh either. */
enum { MOST_CELLS_PER_HISTORY = 200 };

typedef struct building {
    const tt_tetrahedra *arrays;
    tt_mesh *built;
} building;

static tt_status build(void *context, tt_error *error)
{
    building *own = context;
    return tt_mesh_create_tetrahedra(own->arrays, &own->built, error);
}

static void measure(session *bench, const tt_tetrahedra *arrays)
{
    const int all_threads = omp_get_max_threads();
    const int threads = (int)tt_min(all_threads, MOST_THREADS);
    building own = {arrays, NULL};
    lap time;
    double bytes = NAN;
    tt_error error;
    omp_set_num_threads(threads);
    const tt_status status =
        task_lap_and_growth(&(task){.run = build, .context = &own}, &time, &bytes, &error);
    omp_set_num_threads(all_threads);
    tt_mesh_destroy(own.built);
    if (session_check(bench, tet_setup_study.name, status, &error)) {
        const double count = (double)arrays->cell_count;
        session_row(bench, &tet_setup_study, "%" PRId64 "\t%d\t%.3g\t%.3g\t%.0f",
                    arrays->cell_count, threads, time.seconds,
                    1e9 * time.seconds / (count * log2(count)), bytes / count);
    }
}

static void run(session *bench)
{
    /* Each has about ten times the cells of the one before. */
    static const int64_t sides[] = {15, 32, SIDE_OF_2E6_TETS};
    for (const int64_t *side = sides; side < sides + LENGTH(sides); side++) {
        const int64_t count = 6 * *side * *side * *side;
        tt_mesh *cube = NULL;
        tt_error error;
        if (count / MOST_CELLS_PER_HISTORY > bench->histories) {
            return;
        }
        if (session_check(bench, tet_setup_study.name, create_shaken_cube(*side, &cube, &error),
                          &error)) {
            measure(bench, tt_mesh_tetrahedra(cube));
        }
        tt_mesh_destroy(cube);
    }
}

const study tet_setup_study = {
    .name = "tet_setup",
    .summary = "Time and peak memory to build a mesh of tetrahedra, on two threads",
    .header = "cells\tthreads\tseconds\tns_per_n_log_n\tbytes_per_cell",
    .keys = 1,
    .figure = "seconds",
    .run = run};
