#include "io/tracks/audit_check.h"

#include "io/tracks/openmc_nudge.h"
#include "io/tracks/particles.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Of a tally's largest bin: what rounding in the positions may move between bins. */
#define ROUNDING_FLOOR 1e-12
/* Of a tally's total: far more than rounding, or the length of a periodic flight, can be off. */
#define LACK 1e-4

/* Filtered segments carry the number of their group in place of an energy. */
static tt_status create_tally(tt_check *task, int64_t groups, const char *kernel, tt_error *error)
{
    const tt_flux_tally *flux = task->flux;
    if (groups < 1 || groups > TT_MAX_GROUPS) {
        return TT_FAIL(error, TT_BAD_INPUT, "its groups times materials are more than %d",
                       TT_MAX_GROUPS);
    }
    double *numbers = malloc((groups + 1) * sizeof *numbers);
    if (numbers == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    for (int64_t edge = 0; edge <= groups; edge++) {
        numbers[edge] = (double)edge;
    }
    const bool filtered = tt_filters_exist(&flux->filters);
    const tt_tally_options options = {.mesh = flux->mesh,
                                      .kernel = kernel,
                                      .groups = (int32_t)(filtered ? groups : flux->groups),
                                      .energy_edges = filtered ? numbers : flux->energy_edges,
                                      .edge_rule = TT_EDGE_LOWER};
    const tt_tally_details details = {.size = sizeof details,
                                      .time_bins = (int32_t)flux->time_bins,
                                      .time_edges = flux->time_edges};
    tt_status status = TT_OK;
    if (tt_mesh_tetrahedra(flux->mesh) != NULL) {
        status = tt_tally_create(&options, &task->nudge_tally, error);
    }
    if (status == TT_OK) {
        status = tt_tally_create_with(&options, &details, &task->tally, error);
    }
    free(numbers);
    return status;
}

tt_status tt_check_prepare(tt_check *task, const tt_flux_tally *flux, int64_t particle,
                           const char *kernel, tt_error *error)
{
    if (flux->particles != NULL &&
        (task->kind = tt_particle_code(flux->particles[particle])) == 0) {
        return TT_FAIL(error, TT_BAD_INPUT, "that kind of particle is not known");
    }
    task->flux = flux;
    task->groups = tt_max(flux->groups, 1);
    task->materials = tt_max(flux->filters.material_count, 1);
    const int64_t all_groups = task->groups * task->materials;
    TT_TRY(create_tally(task, all_groups, kernel, error));
    for (int axis = 0; axis < 3; axis++) {
        task->counts[axis] = tt_mesh_describe(flux->mesh)->axis[axis].count;
    }
    task->voxels = task->counts[0] * task->counts[1] * task->counts[2];
    task->bins_per_time = task->voxels * all_groups;
    task->bins = task->bins_per_time * tt_max(flux->time_bins, 1);
    task->reported = calloc((task->nudge_tally != NULL ? 3 : 2) * task->bins, sizeof(double));
    if (task->reported == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    task->recomputed = task->reported + task->bins;
    task->nudges = task->nudge_tally != NULL ? task->recomputed + task->bins : NULL;
    for (int64_t bin = 0; bin < task->bins; bin++) {
        const int64_t group = bin / task->voxels;
        task->reported[bin] =
            flux->means[bin % task->voxels * flux->voxel_stride +
                        group % task->groups * flux->group_stride +
                        group % all_groups / task->groups * flux->material_stride +
                        group / all_groups * flux->time_stride + particle * flux->particle_stride];
    }
    return TT_OK;
}

static tt_status score_kept(const tt_check *task, const tt_arrays *segments, tt_error *error)
{
    const tt_extended_segments extended = tt_extended_of(segments);
    TT_TRY(tt_tally_score_extended(task->tally, &extended, error));
    return task->nudge_tally != NULL ? tt_score_nudges(task->nudge_tally, &extended.segments, error)
                                     : TT_OK;
}

tt_status tt_check_score(const tt_check *task, const tt_arrays *segments, tt_array_buffer *filtered,
                         tt_error *error)
{
    const tt_flux_tally *flux = task->flux;
    if (!tt_filters_exist(&flux->filters)) {
        return score_kept(task, segments, error);
    }
    TT_TRY(tt_filters_apply(&flux->filters, task->groups, flux->energy_edges, segments, filtered,
                            error));
    const tt_arrays kept = tt_arrays_in(filtered);
    return score_kept(task, &kept, error);
}

static tt_status read_scores(const tt_check *task, tt_tally *tally, int64_t histories,
                             double *scores, tt_error *error)
{
    TT_TRY(tt_tally_end_batch(tally, histories, error));
    const int64_t bins = tally == task->tally ? task->bins : task->bins_per_time;
    for (int32_t group = 0; group < bins / task->voxels; group++) {
        TT_TRY(tt_tally_read(tally, NULL, group, 0, scores + group * task->voxels, NULL, error));
    }
    return TT_OK;
}

tt_status tt_check_finish(tt_check *task, int64_t histories, tt_error *error)
{
    task->scored = true;
    TT_TRY(read_scores(task, task->tally, histories, task->recomputed, error));
    return task->nudge_tally != NULL
               ? read_scores(task, task->nudge_tally, histories, task->nudges, error)
               : TT_OK;
}

double tt_check_nudge(const tt_check *task, int64_t bin)
{
    return task->nudges != NULL ? task->nudges[bin % task->bins_per_time] : 0;
}

void tt_check_compare(const tt_check *task, double strength, double tolerance,
                      tt_audit_finding *finding)
{
    double largest = 0;
    for (int64_t bin = 0; bin < task->bins; bin++) {
        largest = fmax(largest, fabs(strength * task->recomputed[bin]));
    }
    for (int64_t bin = 0; bin < task->bins; bin++) {
        tt_agreement_add(&finding->agreement, bin, task->reported[bin],
                         strength * task->recomputed[bin], tolerance,
                         ROUNDING_FLOOR * largest + strength * tt_check_nudge(task, bin));
    }
    int64_t rest = tt_max(finding->agreement.worst_bin, 0);
    for (int axis = 0; axis < 3; axis++) {
        finding->worst_voxel[axis] = rest % task->counts[axis];
        rest /= task->counts[axis];
    }
    finding->worst_group = (int32_t)(rest % task->groups);
}

void tt_check_name_filters(const tt_check *task, int64_t bin, char *text, size_t size)
{
    const tt_segment_filters *filters = &task->flux->filters;
    const int64_t outer_bin = bin / task->voxels / task->groups;
    for (int64_t n = 0; n < filters->material_count; n++) {
        if (filters->materials[n].bin == outer_bin % task->materials) {
            snprintf(text, size, "material=%.0f", filters->materials[n].id);
        }
    }
    const size_t used = strlen(text);
    if (task->flux->time_bins > 0) {
        snprintf(text + used, size - used, "%stime_bin=%" PRId64, used > 0 ? " " : "",
                 outer_bin / task->materials);
    }
}

/* Equal totals mean that length only lies in other bins, and equal shapes that the strength may
 * be another than was inferred. A tally with a negative flux is itself at fault: OpenMC scores one
 * for a particle that is born after its time cutoff. */
bool tt_check_lacks_flux(const tt_check *task, const tt_agreement *sums)
{
    if (!(sums->total > 0) || fabs(sums->total - sums->reference_total) <= LACK * sums->total) {
        return false;
    }
    double recomputed = 0;
    for (int64_t bin = 0; bin < task->bins; bin++) {
        if (task->reported[bin] < 0) {
            return false;
        }
        recomputed += task->recomputed[bin];
    }
    double misfit = 0;
    for (int64_t bin = 0; bin < task->bins; bin++) {
        misfit += fabs(task->reported[bin] / sums->total - task->recomputed[bin] / recomputed);
    }
    return recomputed == 0 || misfit > LACK;
}

void tt_check_free(tt_check *task)
{
    tt_tally_destroy(task->tally);
    tt_tally_destroy(task->nudge_tally);
    free(task->reported);
}
