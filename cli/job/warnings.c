/* Warnings about a result that the user probably did not mean, and the extent that they quote. */
#include "cli/job/report.h"
#include "cli/ranks/ranks.h"

#include <inttypes.h>
#include <math.h>

/* As numbers, energies in MeV seldom pass the first and never the second. */
#define HIGHEST_LIKELY_MEV 100.0
#define HIGHEST_MEV 1e4
#define EV_PER_MEV 1e6

track_extent extent_empty(void)
{
    return (track_extent){.low = {INFINITY, INFINITY, INFINITY, INFINITY},
                          .high = {-INFINITY, -INFINITY, -INFINITY, -INFINITY}};
}

static void widen(track_extent *extent, int axis, double value)
{
    if (value < extent->low[axis]) {
        extent->low[axis] = value;
    }
    if (value > extent->high[axis]) {
        extent->high[axis] = value;
    }
}

void extent_add_positions(track_extent *extent, const tt_segments *segments)
{
    const double *start[3] = {segments->x, segments->y, segments->z};
    const double *direction[3] = {segments->u, segments->v, segments->w};
    for (int a = 0; a < 3; a++) {
        for (int64_t n = 0; n < segments->count; n++) {
            widen(extent, a, start[a][n]);
            widen(extent, a, start[a][n] + direction[a][n] * segments->length[n]);
        }
    }
}

void extent_add_energies(track_extent *extent, const tt_segments *segments)
{
    for (int64_t n = 0; segments->energy != NULL && n < segments->count; n++) {
        widen(extent, EXTENT_ENERGY, segments->energy[n]);
    }
}

static void negate(double *values)
{
    for (int a = 0; a < EXTENT_AXES; a++) {
        values[a] = -values[a];
    }
}

tt_status extent_gather(track_extent *extent, tt_error *error)
{
    TRY(ranks_minimum(extent->low, EXTENT_AXES, error));
    negate(extent->high);
    TRY(ranks_minimum(extent->high, EXTENT_AXES, error));
    negate(extent->high);
    return TT_OK;
}

static void print_box(const char *name, const double *low, const double *high)
{
    fprintf(stderr, "  %-8sx %g to %g, y %g to %g, z %g to %g cm", name, low[0], high[0], low[1],
            high[1], low[2], high[2]);
}

static void end_track_line(const track_extent *extent)
{
    if (extent->sample > 0) {
        fprintf(stderr, " (the first %" PRId64 " histories)", extent->sample);
    }
    fputc('\n', stderr);
}

static void warn_of_empty_mesh(const tally_job *job)
{
    double low[3];
    double high[3];
    tt_mesh_bounds(tt_tally_describe(job->tally)->mesh, low, high);
    fputs("warning: nothing hit the mesh; compare the bounding boxes\n", stderr);
    print_box("mesh", low, high);
    fputc('\n', stderr);
    print_box("tracks", job->extent.low, job->extent.high);
    end_track_line(&job->extent);
}

static void print_track_energies(const track_extent *extent)
{
    fprintf(stderr, "  tracks  %g to %g eV", extent->low[EXTENT_ENERGY],
            extent->high[EXTENT_ENERGY]);
    end_track_line(extent);
}

/* Whether tracks whose unit is only assumed lie as far below a table's top as MeV would. */
static bool tracks_look_like_mev(const track_extent *extent, double top)
{
    const double highest = extent->high[EXTENT_ENERGY];
    return !extent->has_energy_unit && highest > 0 &&
           (highest <= HIGHEST_LIKELY_MEV ? top >= EV_PER_MEV
                                          : highest <= HIGHEST_MEV && top >= highest * EV_PER_MEV);
}

static bool table_looks_like_mev(const track_extent *extent, double top)
{
    const double highest = extent->high[EXTENT_ENERGY];
    return top <= HIGHEST_MEV && highest > HIGHEST_MEV && highest <= top * EV_PER_MEV;
}

static bool warn_of_groups(const tally_job *job, const tt_counts *counts)
{
    const tt_tally_options *options = tt_tally_describe(job->tally);
    const double *edges = options->energy_edges;
    const char *remedy = "are both in eV, or is one in MeV?";
    if (counts->segments_outside_energy > counts->segments / 2) {
        fprintf(stderr, "warning: %" PRId64 " of %" PRId64 " segments miss the energy groups; %s\n",
                counts->segments_outside_energy, counts->segments, remedy);
    } else if (options->groups > 1 && tracks_look_like_mev(&job->extent, edges[options->groups])) {
        fprintf(stderr, "warning: the tracks miss the upper energy groups by far; %s\n", remedy);
    } else {
        return false;
    }
    fprintf(stderr, "  groups  %g to %g eV\n", edges[0], edges[options->groups]);
    print_track_energies(&job->extent);
    return true;
}

static bool warn_of_response(const tally_job *job, const tt_response *response, bool most_miss)
{
    double low = INFINITY;
    double top = -INFINITY;
    for (int64_t row = 0; row < response->rows; row++) {
        low = fmin(low, response->energy[row]);
        top = fmax(top,
                   (response->energy_high != NULL ? response->energy_high : response->energy)[row]);
    }
    if (tracks_look_like_mev(&job->extent, top)) {
        fprintf(stderr,
                "warning: the tracks lie far below the top of response %s; if their "
                "energies are in MeV, give --energy-unit MeV\n",
                response->name);
    } else if (most_miss && table_looks_like_mev(&job->extent, top)) {
        fprintf(stderr,
                "warning: the tracks reach far above response %s; its energies must be in "
                "eV, not MeV\n",
                response->name);
    } else {
        return false;
    }
    fprintf(stderr, "  table   %g to %g eV\n", low, top);
    print_track_energies(&job->extent);
    return true;
}

void print_warnings(const tally_job *job, const tt_summary *summary)
{
    const char *obstacle = tt_tally_gpu_obstacle(job->tally);
    if (obstacle != NULL) {
        fprintf(stderr, "warning: the CPU did the scoring: %s\n", obstacle);
    }
    const tt_counts *counts = &summary->counts;
    if (counts->segments == 0) {
        fputs("warning: nothing hit the mesh, as the histories left no segments\n", stderr);
        return;
    }
    const int64_t in_groups = counts->segments - counts->segments_outside_energy;
    if (counts->crossings == 0 && in_groups > 0) {
        warn_of_empty_mesh(job);
    }
    bool warned = warn_of_groups(job, counts);
    if (in_groups > 0 && counts->segments_without_response >= in_groups) {
        fputs("warning: every segment misses a response's energies (eV or MeV?) or materials\n",
              stderr);
        print_track_energies(&job->extent);
        return;
    }
    const tt_tally_options *options = tt_tally_describe(job->tally);
    for (int32_t n = 0; n < options->response_count && !warned; n++) {
        warned = warn_of_response(job, &options->responses[n],
                                  counts->segments_without_response > in_groups / 4);
    }
}
