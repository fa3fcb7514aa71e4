/* Scores a case in rounds. Each round's mesh has only the voxels that are not yet precise, so the
 * long rounds, for the farthest points, cost little more than the walk. */
#include "core/error.h"
#include "validation/validation.h"

#include <math.h>
#include <time.h>

/* Enough batches for a deviation that is itself good to 6%. */
enum { BATCHES = 128, RESOLVING_TRACKS = 50 };

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double point_value(const check_case *owner, const check_point *point)
{
    return owner->scale * point->sum / (double)point->histories;
}

double point_sd(const check_case *owner, const check_point *point)
{
    return owner->scale * sqrt(point->variance) / (double)point->histories;
}

/* From the reference alone: a tally that wrongly scores nothing cannot excuse itself. */
static double expected_tracks(const check_case *owner, const check_point *point)
{
    return (double)point->histories * point->reference / (owner->scale * owner->chord);
}

bool point_is_resolved(const check_case *owner, const check_point *point)
{
    return expected_tracks(owner, point) >= RESOLVING_TRACKS;
}

/* The factor by which a point's histories must grow for it to be precise. */
static double shortfall(const check_case *owner, const check_point *point)
{
    if (!point_is_resolved(owner, point)) {
        return 2 * RESOLVING_TRACKS / expected_tracks(owner, point);
    }
    const double wanted = point->wanted_sd * fmin(point->reference, point_value(owner, point));
    return wanted > 0 ? pow(point_sd(owner, point) / wanted, 2) : 0;
}

bool point_is_precise(const check_case *owner, const check_point *point)
{
    return point->histories > 0 && shortfall(owner, point) <= 1;
}

static int64_t edges_below(const tt_axis *axis, double position)
{
    int64_t count = 0;
    while (count <= axis->count && axis->edges[count] < position) {
        count++;
    }
    return count;
}

/* The points' lowest face above `last` on an axis, or infinity. */
static double next_face(check_point *const *points, int count, int axis, double last)
{
    double next = INFINITY;
    for (int index = 0; index < count; index++) {
        const double low = points[index]->low[axis];
        const double face = low > last ? low : points[index]->high[axis];
        next = face > last ? fmin(next, face) : next;
    }
    return next;
}

/* The smallest mesh that has the points' voxels, which on each axis are equal or apart. */
static tt_status make_mesh(tt_mesh_kind kind, check_point *const *points, int count, tt_mesh **mesh,
                           tt_error *error)
{
    double edges[3][2 * MAX_POINTS + 1];
    tt_mesh_options options = {.kind = kind};
    for (int axis = 0; axis < 3; axis++) {
        int found = 0;
        edges[axis][0] = next_face(points, count, axis, -INFINITY);
        for (; isfinite(edges[axis][found]); found++) {
            edges[axis][found + 1] = next_face(points, count, axis, edges[axis][found]);
        }
        options.axis[axis] = (tt_axis){.count = found - 1, .edges = edges[axis]};
    }
    return tt_mesh_create(&options, mesh, error);
}

static tt_status add_score(tt_tally *tally, int64_t histories, check_point *point, tt_error *error)
{
    const tt_mesh_options *mesh = tt_mesh_describe(tt_tally_describe(tally)->mesh);
    tt_box voxel = {.count = {1, 1, 1}};
    for (int axis = 0; axis < 3; axis++) {
        voxel.first[axis] = edges_below(&mesh->axis[axis], point->low[axis]);
    }
    double mean = 0;
    double deviation = 0;
    TT_TRY(tt_tally_read(tally, &voxel, 0, 0, &mean, &deviation, error));
    point->histories += histories;
    point->sum += mean * (double)histories;
    point->variance += pow(deviation * (double)histories, 2);
    return TT_OK;
}

/* The open points have all had the same histories so far, and the round takes the next ones. */
static tt_status score_round(tt_tally *tally, const tt_walk *walk, check_point *const *open,
                             int count, int64_t histories, tt_error *error)
{
    TT_TRY(tt_tally_plan(tally, histories, BATCHES, 0, error));
    TT_TRY(tt_tally_run(tally, walk, open[0]->histories, histories, error));
    for (int index = 0; index < count; index++) {
        TT_TRY(add_score(tally, histories, open[index], error));
    }
    return TT_OK;
}

static tt_status run_round(const check_case *owner, check_point *const *open, int count,
                           int64_t histories, tt_error *error)
{
    tt_mesh *mesh = NULL;
    tt_tally *tally = NULL;
    TT_TRY(make_mesh(owner->mesh_kind, open, count, &mesh, error));
    tt_status status = tt_tally_create(&(tt_tally_options){.mesh = mesh}, &tally, error);
    if (status == TT_OK) {
        status = score_round(tally, owner->walk, open, count, histories, error);
    }
    tt_tally_destroy(tally);
    tt_mesh_destroy(mesh);
    return status;
}

static int list_open_points(check_case *owner, check_point **open)
{
    int count = 0;
    for (int index = 0; index < owner->point_count; index++) {
        if (!point_is_precise(owner, &owner->points[index])) {
            open[count++] = &owner->points[index];
        }
    }
    return count;
}

/* What the worst point seems to need and a tenth more, but at most twice as many as so far. */
static double histories_wanted(const check_case *owner, check_point *const *open, int count)
{
    double growth = 0;
    for (int index = 0; index < count; index++) {
        growth = fmax(growth, 1.1 * shortfall(owner, open[index]) - 1);
    }
    return count > 0 ? fmin(growth, 2) * (double)open[0]->histories : 0;
}

tt_status case_sample(check_case *sampled, int64_t first_round, double seconds, tt_error *error)
{
    const double deadline = seconds_now() + seconds;
    check_point *open[MAX_POINTS];
    int count = list_open_points(sampled, open);
    for (int64_t histories = first_round; count > 0 && histories >= first_round;) {
        const double start = seconds_now();
        TT_TRY(run_round(sampled, open, count, histories, error));
        const double end = seconds_now();
        const double affordable = (deadline - end) * (double)histories / (end - start);
        count = list_open_points(sampled, open);
        const double wanted = fmax(histories_wanted(sampled, open, count), (double)first_round);
        histories = (int64_t)fmin(wanted, fmax(affordable, 0));
    }
    return TT_OK;
}
