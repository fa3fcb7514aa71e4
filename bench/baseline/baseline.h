/* cuda-plain: a kernel outside the library, so that no speed-up is over the library's overheads. */
#ifndef TT_BENCH_BASELINE_BASELINE_H
#define TT_BENCH_BASELINE_BASELINE_H

#include "bench/baseline/trace.h"
#include "bench/trial.h"

#define BASELINE_NAME "cuda-plain"

tt_kernel_info baseline_describe(void);
/* Whether the mesh is Cartesian and even. */
bool baseline_takes(const tt_mesh_options *mesh);
baseline_job baseline_job_for(const tt_mesh_options *mesh, const tt_segments *segments,
                              double *sums);
/* Times it on the largest sample, and checks it. */
tt_status baseline_run(tracks *loaded, outcome *result, tt_error *error);

#endif
