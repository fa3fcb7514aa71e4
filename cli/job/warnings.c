/* Warnings about a result that the user probably did not mean, and the extent that they quote. */
#include "cli/job/report.h"
#include "cli/ranks/ranks.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { TIME = 3, EXTENT_AXES };
enum { LISTED_MATERIALS = 10 };
/* Far less than any use of time bins would leave in them, and far more than a wrong unit does. */
#define SUSPICIOUS_SHARE 1e-3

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

void extent_add_times(track_extent *extent, const tt_extended_segments *segments)
{
    for (int64_t n = 0; segments->time != NULL && n < segments->segments.count; n++) {
        widen(extent, TIME, segments->time[n]);
        widen(extent, TIME, segments->time_end[n]);
    }
}

static void negate(double *values)
{
    for (int a = 0; a < EXTENT_AXES; a++) {
        values[a] = -values[a];
    }
}

tt_status gather_for_warnings(job_tally *part, tt_error *error)
{
    track_extent *extent = &part->extent;
    TRY(ranks_minimum(extent->low, EXTENT_AXES, error));
    negate(extent->high);
    TRY(ranks_minimum(extent->high, EXTENT_AXES, error));
    negate(extent->high);
    double seen[TT_ENERGY_WATCH_VALUES];
    tt_energy_watch_export(part->energies, seen);
    TRY(ranks_minimum(seen, TT_ENERGY_WATCH_VALUES, error));
    tt_energy_watch_import(part->energies, seen);
    return seen_kinds_gather(&part->kinds, error);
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

static void warn_of_times(const job_tally *part, double length, double length_outside)
{
    const tt_tally_details *details = tt_tally_describe_details(part->tally);
    const double *edges = details->time_edges;
    const track_extent *extent = &part->extent;
    if (length != 0 && length_outside / length > 1 - SUSPICIOUS_SHARE) {
        fputs("warning: the time bins hold under 0.1% of the track length", stderr);
    } else if (details->time_bins > 1 && length != 0 &&
               extent->high[TIME] < edges[0] + SUSPICIOUS_SHARE * (edges[1] - edges[0])) {
        fputs("warning: all tracks end at the very start of the first time bin", stderr);
    } else {
        return;
    }
    fprintf(stderr, "; are both in seconds?\n  bins    %g to %g s\n  tracks  %g to %g s", edges[0],
            edges[details->time_bins], extent->low[TIME], extent->high[TIME]);
    end_track_line(extent);
}

/* Marks the material bins that scored, with one search for each that did in each time bin. */
static tt_status find_scored_materials(tt_tally *tally, int64_t bins, bool *has_scored)
{
    const tt_tally_details *details = tt_tally_describe_details(tally);
    const int32_t materials = details->material_bins;
    const int64_t block = bins / materials / (details->time_bins > 0 ? details->time_bins : 1);
    for (int64_t first = 0; first < bins; first += block) {
        if (has_scored[first / block % materials]) {
            continue;
        }
        int64_t bin = 0;
        int64_t count = 0;
        TRY(tt_tally_scored_bins(tally, first, 1, &bin, &count, NULL));
        if (count == 0) {
            break;
        }
        has_scored[bin / block % materials] = true;
        first = bin / block * block;
    }
    return TT_OK;
}

/* A mistyped number gives a bin of zeros. */
static void warn_of_empty_materials(tt_tally *tally, int64_t bins)
{
    const tt_tally_details *details = tt_tally_describe_details(tally);
    bool *has_scored = calloc(details->material_bins, sizeof *has_scored);
    const bool is_known =
        has_scored != NULL && find_scored_materials(tally, bins, has_scored) == TT_OK;
    int empty = 0;
    for (int32_t n = 0; is_known && n < details->material_bins; n++) {
        if (!has_scored[n] && ++empty <= LISTED_MATERIALS) {
            fprintf(stderr, "%s %d",
                    empty > 1 ? "," : "warning: nothing scored in these of --materials:",
                    details->materials[n]);
        }
    }
    if (empty > LISTED_MATERIALS) {
        fprintf(stderr, " and %d more", empty - LISTED_MATERIALS);
    }
    fputs(empty > 0 ? "\n" : "", stderr);
    free(has_scored);
}

/* Returns whether they leave out every segment that is in an energy group. */
static bool warn_of_filters(const job_tally *part, const tt_counts *counts)
{
    const tt_filter_counts outside = job_filter_counts(part);
    const int64_t in_groups = counts->segments - counts->segments_outside_energy;
    if (in_groups > 0 && outside.segments_outside_materials == in_groups) {
        fputs("warning: no segment lies in any of --materials\n", stderr);
    } else if (in_groups > 0 && tt_tally_describe_details(part->tally)->time_bins > 0) {
        warn_of_times(
            part, counts->length - counts->length_outside_energy - outside.length_outside_materials,
            outside.length_outside_time);
    }
    return in_groups > 0 &&
           outside.segments_outside_materials + outside.segments_outside_time == in_groups;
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
    warn_of_unlisted_kinds(&part->kinds, part->tally, option_text(&part->line, "particle"));
    if (!warn_of_filters(part, counts) && counts->crossings == 0) {
        warn_of_empty_mesh(part, counts);
    }
    if (summary->scored_bins > 0 && tt_tally_describe_details(part->tally)->material_bins > 0) {
        warn_of_empty_materials(part->tally, summary->bins);
    }
}
