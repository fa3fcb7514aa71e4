/* Warnings about a result that the user probably did not mean, and the extent that they quote. */
#include "cli/job/report.h"
#include "cli/ranks/ranks.h"

#include <inttypes.h>
#include <math.h>

track_extent extent_empty(void)
{
    return (track_extent){.low = {INFINITY, INFINITY, INFINITY},
                          .high = {-INFINITY, -INFINITY, -INFINITY}};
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

static void negate(double *values)
{
    for (int a = 0; a < 3; a++) {
        values[a] = -values[a];
    }
}

tt_status gather_for_warnings(job_tally *part, tt_error *error)
{
    track_extent *extent = &part->extent;
    TRY(ranks_minimum(extent->low, 3, error));
    negate(extent->high);
    TRY(ranks_minimum(extent->high, 3, error));
    negate(extent->high);
    double seen[TT_ENERGY_WATCH_VALUES];
    tt_energy_watch_export(part->energies, seen);
    TRY(ranks_minimum(seen, TT_ENERGY_WATCH_VALUES, error));
    tt_energy_watch_import(part->energies, seen);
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

/* Where the groups leave out most segments, they are the likelier cause, unless the boxes are
 * apart. */
static void warn_of_empty_mesh(const job_tally *part, const tt_counts *counts)
{
    double low[3];
    double high[3];
    tt_mesh_bounds(tt_tally_describe(part->tally)->mesh, low, high);
    bool apart = false;
    for (int a = 0; a < 3; a++) {
        apart |= part->extent.high[a] < low[a] || part->extent.low[a] > high[a];
    }
    if (!apart && counts->segments_outside_energy > counts->segments / 2) {
        return;
    }
    fputs("warning: nothing hit the mesh; compare the bounding boxes\n", stderr);
    print_box("mesh", low, high);
    fputc('\n', stderr);
    print_box("tracks", part->extent.low, part->extent.high);
    end_track_line(&part->extent);
}

static void warn_of_energies(const tally_job *job, const job_tally *part, const tt_counts *counts)
{
    char text[1024];
    const char *remedy = job->energy_remedy;
    if (tt_energy_watch_warning(part->energies, counts, remedy, text, sizeof text)) {
        fprintf(stderr, "warning: %s", text);
        end_track_line(&part->extent);
    }
    const double edge = tt_energy_watch_edge(part->energies);
    if (!isnan(edge) && option_text(job->line, "on-edge") == NULL) {
        fprintf(stderr,
                "warning: tracks of exactly %.15g eV lie on the edge of a group or a response's "
                "range, and count as above it; --on-edge lower counts them as below, as OpenMC "
                "does, and --on-edge upper keeps this\n",
                edge);
    }
}

void print_warnings(const tally_job *job, const job_tally *part, const tt_summary *summary)
{
    const char *obstacle = tt_tally_gpu_obstacle(part->tally);
    if (obstacle != NULL) {
        fprintf(stderr, "warning: the CPU did the scoring: %s\n", obstacle);
    }
    const tt_counts *counts = &summary->counts;
    if (counts->segments == 0) {
        fputs("warning: nothing hit the mesh, as the histories left no segments\n", stderr);
        return;
    }
    warn_of_energies(job, part, counts);
    if (counts->crossings == 0) {
        warn_of_empty_mesh(part, counts);
    }
}
