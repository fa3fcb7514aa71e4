/* Warnings about a result that the user probably did not mean, and the extent that they quote. */
#include "cli/job/report.h"
#include "cli/ranks/ranks.h"

#include <inttypes.h>
#include <math.h>

/* Energies up to the first look like MeV beside edges that reach the second. */
#define HIGHEST_LIKELY_MEV 100.0
#define LOWEST_LIKELY_TOP_EV 1e6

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

static void warn_of_energies(const tally_job *job, const tt_counts *counts)
{
    const tt_tally_options *options = tt_tally_describe(job->tally);
    const double *edges = options->energy_edges;
    const double highest = job->extent.high[EXTENT_ENERGY];
    const char *remedy = "are both in eV, or is one in MeV?";
    if (counts->segments_outside_energy > counts->segments / 2) {
        fprintf(stderr, "warning: %" PRId64 " of %" PRId64 " segments miss the energy groups; %s\n",
                counts->segments_outside_energy, counts->segments, remedy);
    } else if (options->groups > 1 && highest > 0 && highest <= HIGHEST_LIKELY_MEV &&
               edges[options->groups] >= LOWEST_LIKELY_TOP_EV) {
        fprintf(stderr, "warning: the tracks miss the upper energy groups by far; %s\n", remedy);
    } else {
        return;
    }
    fprintf(stderr, "  groups  %g to %g eV\n", edges[0], edges[options->groups]);
    print_track_energies(&job->extent);
}

void print_warnings(const tally_job *job, const tt_summary *summary)
{
    const tt_counts *counts = &summary->counts;
    if (counts->segments == 0) {
        fputs("warning: nothing hit the mesh, as the histories left no segments\n", stderr);
        return;
    }
    const int64_t in_groups = counts->segments - counts->segments_outside_energy;
    if (counts->crossings == 0 && in_groups > 0) {
        warn_of_empty_mesh(job);
    }
    warn_of_energies(job, counts);
    if (in_groups > 0 && counts->segments_without_response >= in_groups) {
        fputs("warning: every segment misses a response's energies (eV or MeV?) or materials\n",
              stderr);
        print_track_energies(&job->extent);
    }
}
