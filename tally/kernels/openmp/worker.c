#include "tally/kernels/openmp/worker.h"

void tt_start_worker(tt_worker *worker, const tt_job *job, const tt_routes *routes,
                     const tt_exchange *exchange, int thread, bool prefetch)
{
    worker->job = *job;
    worker->routes = routes;
    worker->exchange = exchange;
    worker->divert = NULL;
    worker->thread = thread;
    worker->prefetch = prefetch;
    worker->fetch_as_listed =
        prefetch && exchange == NULL && !(tt_features_of(job) & (TT_FOR_EXACT | TT_FOR_SPARSE));
    worker->counters = (tt_counters){0};
    worker->paths = (prefetch ? TT_PREFETCH : 0) | (exchange != NULL ? TT_EXCHANGE : 0);
}

static void admit_each(tt_worker *worker, const tt_arrays *segments)
{
    const tt_job *job = &worker->job;
    tt_bundle *bundle = &worker->bundle;
    tt_counters counters = worker->counters;
    for (int n = 0; n < bundle->count; n++) {
        tt_segment segment = tt_segment_in(segments, n);
        const int64_t base = tt_admit(job, &segment, &counters, TT_FOR_ANY_SUMS);
        for (int a = 0; a < 3; a++) {
            bundle->position[a][n] = segment.position[a];
            bundle->direction[a][n] = segment.direction[a];
        }
        bundle->length[n] = base >= 0 ? segment.length : 0;
        bundle->lead[n] = segment.lead;
        bundle->factor[0][n] = segment.weight;
        bundle->base[n] = base;
    }
    worker->counters = counters;
}

/* Copies whole arrays, if tt_admit would do no more than count each segment. */
static bool admit_at_once(tt_worker *worker, const tt_arrays *segments)
{
    const tt_job *job = &worker->job;
    if (job->filters.count > 0 || job->copies.batches > 0) {
        return false;
    }
    tt_bundle *bundle = &worker->bundle;
    const size_t bytes = bundle->count * sizeof(double);
    double *weight = bundle->factor[0];
    if (segments->weight != NULL) {
        memcpy(weight, segments->weight, bytes);
    } else {
        for (int n = 0; n < bundle->count; n++) {
            weight[n] = 1;
        }
    }
    double total = 0;
    double far_ones = 0;
    const double far = job->grid.far_length;
#pragma omp simd reduction(+ : total, far_ones)
    for (int n = 0; n < bundle->count; n++) {
        const double length = segments->length[n];
        total += weight[n] * length;
        far_ones += length > far ? 1.0 : 0.0;
        bundle->length[n] = weight[n] != 0 ? length : 0;
    }
    if (far_ones > 0) {
        return false;
    }
    const double *position[3] = {segments->x, segments->y, segments->z};
    const double *direction[3] = {segments->u, segments->v, segments->w};
    for (int a = 0; a < 3; a++) {
        memcpy(bundle->position[a], position[a], bytes);
        memcpy(bundle->direction[a], direction[a], bytes);
    }
    memset(bundle->base, 0, bytes);
    worker->counters.segments += bundle->count;
    worker->counters.length += total;
    return true;
}

void tt_admit_bundle(tt_worker *worker)
{
    const tt_arrays *segments = &worker->segments;
    tt_bundle *bundle = &worker->bundle;
    bundle->count = (int)segments->count;
    bundle->has_bases = !admit_at_once(worker, segments);
    if (bundle->has_bases) {
        admit_each(worker, segments);
    }
    memset(&bundle->length[bundle->count], 0, TT_LINE_WORDS * sizeof(double));
}

void tt_pass_scores_on(tt_worker *worker)
{
    if (worker->exchange != NULL) {
        if (tt_is_sparse(&worker->job) && !tt_is_sparse(worker->exchange->job)) {
            worker->listed =
                tt_find_places(&worker->job, worker->scores, worker->listed, worker->prefetch);
        }
        if (worker->divert == NULL ||
            !worker->divert(worker->diversion, worker->scores, worker->listed)) {
            tt_exchange_send(worker->exchange, worker->thread, worker->scores, worker->listed);
        }
    } else {
        tt_add_scores(&worker->job, worker->scores, worker->listed,
                      worker->prefetch && !worker->fetch_as_listed);
    }
    worker->listed = 0;
}

void tt_finish_worker(tt_worker *worker)
{
    tt_pass_scores_on(worker);
    tt_report_counters(&worker->job, &worker->counters);
    tt_note_path(&worker->job, worker->paths);
}
