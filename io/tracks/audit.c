/* Scores OpenMC's tracks on the meshes of its statepoint, and compares. */
#include "io/tracks/audit.h"

#include "io/core.h"
#include "io/tracks/openmc_nudge.h"
#include "io/tracks/particles.h"
#include "io/tracks/reader.h"
#include "io/tracks/statepoint.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Of a tally's largest bin: what rounding in the positions may move between bins. */
#define ROUNDING_FLOOR 1e-12
/* Ratios of OpenMC's bins to ours that are this close stand for one source strength. */
#define SAME_RATIO 1e-9
/* Of a tally's total: far more than rounding, or the length of a periodic flight, can be off. */
#define LACK 1e-4
enum { MAX_RATIOS = 1 << 16 };

/* tt_audit_finding has no room for it, so one for each follows the findings in their block. */
typedef char worst_filters[64];

/* The work behind one finding. The arrays are in the order of our bins, in which each time bin
 * has materials, and each material groups, of its own. */
typedef struct check {
    const tt_flux_tally *flux;
    tt_tally *tally; /* NULL if there is an obstacle */
    int32_t kind;
    bool scored;
    int64_t counts[3], voxels, groups, materials, bins_per_time, bins;
    double *reported, *recomputed;
    /* On tetrahedra, how far OpenMC's nudges may move each bin, at any time; else NULL. */
    tt_tally *nudge_tally;
    double *nudges;
} check;

typedef struct auditor {
    const tt_audit_options *options;
    bool plain_only; /* Cartesian, and with no filter on the segments or their times */
    tt_statepoint statepoint;
    tt_audit *audit;
    tt_flux_tally *tallies; /* one for each of the statepoint's */
    check *checks;          /* one for each finding */
    tt_array_buffer filtered;
} auditor;

static tt_status add_finding(auditor *work, int32_t id, const char *name, tt_error *error)
{
    tt_audit *audit = work->audit;
    const int32_t count = audit->finding_count;
    if ((count & (count - 1)) == 0) {
        const size_t capacity = 2 * (size_t)count + 1;
        check *checks = realloc(work->checks, capacity * sizeof *checks);
        work->checks = checks != NULL ? checks : work->checks;
        tt_audit_finding *findings = realloc(audit->findings, capacity * sizeof *findings);
        audit->findings = findings != NULL ? findings : audit->findings;
        if (checks == NULL || findings == NULL) {
            return TT_OUT_OF_MEMORY(error);
        }
    }
    work->checks[count] = (check){0};
    audit->findings[count] = (tt_audit_finding){.id = id};
    snprintf(audit->findings[count].name, sizeof audit->findings->name, "%s", name);
    audit->finding_count++;
    return TT_OK;
}

/* Filtered segments carry the number of their group in place of an energy. */
static tt_status create_tally(check *task, int64_t groups, const char *kernel, tt_error *error)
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

static tt_status prepare(check *task, const tt_flux_tally *flux, int64_t particle,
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

/* What is wrong with one tally becomes its obstacle, and the audit goes on. */
static tt_status add_tally(auditor *work, int32_t id, tt_flux_tally *flux, tt_error *error)
{
    tt_error fault;
    const tt_status read = tt_statepoint_tally(&work->statepoint, id, flux, &fault);
    if (read == TT_OK && work->plain_only &&
        (tt_mesh_describe(flux->mesh)->kind != TT_CARTESIAN || tt_filters_exist(&flux->filters) ||
         flux->time_bins > 0)) {
        return TT_OK;
    }
    const int64_t particles = read == TT_OK ? flux->particle_count : 0;
    for (int64_t particle = 0; particle < tt_max(particles, 1); particle++) {
        TT_TRY(add_finding(work, id, flux->name, error));
        const int32_t last = work->audit->finding_count - 1;
        tt_audit_finding *finding = &work->audit->findings[last];
        snprintf(finding->particle, sizeof finding->particle, "%s",
                 particles > 0 ? flux->particles[particle] : "");
        const tt_status status = read != TT_OK ? read
                                               : prepare(&work->checks[last], flux, particle,
                                                         work->options->kernel, &fault);
        if (status == TT_NO_RESOURCE) {
            return TT_FAIL(error, status, "tally %d: %s", id, fault.message);
        }
        if (status != TT_OK) {
            snprintf(finding->obstacle, sizeof finding->obstacle, "%s", fault.message);
        }
    }
    return TT_OK;
}

static bool takes(const check *task, int32_t kind)
{
    return task->tally != NULL && task->kind == kind;
}

static tt_status score_kept(const check *task, const tt_arrays *segments, tt_error *error)
{
    const tt_extended_segments extended = tt_extended_of(segments);
    TT_TRY(tt_tally_score_extended(task->tally, &extended, error));
    return task->nudge_tally != NULL ? tt_score_nudges(task->nudge_tally, &extended.segments, error)
                                     : TT_OK;
}

static tt_status read_scores(const check *task, tt_tally *tally, int64_t histories, double *scores,
                             tt_error *error)
{
    TT_TRY(tt_tally_end_batch(tally, histories, error));
    const int64_t bins = tally == task->tally ? task->bins : task->bins_per_time;
    for (int32_t group = 0; group < bins / task->voxels; group++) {
        TT_TRY(tt_tally_read(tally, NULL, group, 0, scores + group * task->voxels, NULL, error));
    }
    return TT_OK;
}

static tt_status score(auditor *work, const check *task, const tt_arrays *segments, tt_error *error)
{
    const tt_flux_tally *flux = task->flux;
    if (!tt_filters_exist(&flux->filters)) {
        return score_kept(task, segments, error);
    }
    TT_TRY(tt_filters_apply(&flux->filters, task->groups, flux->energy_edges, segments,
                            &work->filtered, error));
    const tt_arrays kept = tt_arrays_in(&work->filtered);
    return score_kept(task, &kept, error);
}

static tt_status score_all(auditor *work, tt_track_reader *reader, int32_t kind, tt_error *error)
{
    const tt_track_info info = tt_track_reader_info(reader);
    tt_arrays segments;
    do {
        tt_extended_segments chunk = {.size = sizeof chunk};
        TT_TRY(tt_track_reader_next_extended(reader, &chunk, error));
        segments = tt_arrays_of_extended(&chunk);
        for (int32_t at = 0; at < work->audit->finding_count && segments.count > 0; at++) {
            if (takes(&work->checks[at], kind)) {
                TT_TRY(score(work, &work->checks[at], &segments, error));
            }
        }
    } while (segments.count > 0);
    for (int32_t at = 0; at < work->audit->finding_count; at++) {
        check *task = &work->checks[at];
        if (!takes(task, kind)) {
            continue;
        }
        task->scored = true;
        TT_TRY(read_scores(task, task->tally, info.histories, task->recomputed, error));
        if (task->nudge_tally != NULL) {
            TT_TRY(read_scores(task, task->nudge_tally, info.histories, task->nudges, error));
        }
    }
    return TT_OK;
}

/* One pass over the tracks serves every tally of this kind of particle. */
static tt_status recompute(auditor *work, int32_t kind, tt_error *error)
{
    char name[16];
    const tt_track_options options = {
        .paths = work->options->track_paths,
        .path_count = work->options->track_count,
        .particle = kind == TT_ALL_PARTICLES ? "all" : tt_particle_name(kind, name)};
    unsigned needed = 0;
    for (int32_t at = 0; at < work->audit->finding_count; at++) {
        const check *task = &work->checks[at];
        needed |= takes(task, kind) && task->flux->time_bins > 0 ? TT_TIME : 0;
    }
    tt_track_reader *reader;
    TT_TRY(tt_track_reader_create_for_audit(&options, work->options->statepoint_path, needed,
                                            &reader, error));
    const tt_status status = score_all(work, reader, kind, error);
    tt_track_reader_destroy(reader);
    return status;
}

static int by_value(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

static double nudge_of(const check *task, int64_t bin)
{
    return task->nudges != NULL ? task->nudges[bin % task->bins_per_time] : 0;
}

/* Where the most ranges meet: at 1 if it can be, or else their median. Sorts both arrays. */
static double shared_ratio(double *lows, double *highs, int64_t count)
{
    qsort(lows, count, sizeof *lows, by_value);
    qsort(highs, count, sizeof *highs, by_value);
    int64_t most = 1;
    double ratio = 1;
    for (int64_t last = 0, first = 0; last < count; last++) {
        while (highs[first] < lows[last]) {
            first++;
        }
        if (last - first + 1 > most) {
            most = last - first + 1;
            const double low = lows[last] * (1 - SAME_RATIO / 2);
            const double high = highs[first] * (1 + SAME_RATIO / 2);
            const double median = (lows[(first + last) / 2] + highs[(first + last) / 2]) / 2;
            ratio = low <= 1 && high >= 1             ? 1
                    : low <= median && high >= median ? median
                                                      : (low + high) / 2;
        }
    }
    return ratio;
}

/* OpenMC multiplies a fixed source's tallies by its strength, which it does not store. That is
 * the ratio that most bins share; a fault in a tally moves each bin by a ratio of its own. */
static tt_status infer_strength(const auditor *work, double *strength, tt_error *error)
{
    double *lows = malloc(sizeof *lows * 2 * MAX_RATIOS);
    if (lows == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    double *highs = lows + MAX_RATIOS;
    int64_t count = 0;
    for (int32_t at = 0; at < work->audit->finding_count; at++) {
        const check *task = &work->checks[at];
        const int64_t most = tt_min(MAX_RATIOS, count + MAX_RATIOS / 16);
        for (int64_t bin = 0; bin < task->bins && count < most; bin++) {
            const double ratio = task->reported[bin] / task->recomputed[bin];
            const double doubt = SAME_RATIO / 2 + nudge_of(task, bin) / fabs(task->recomputed[bin]);
            lows[count] = ratio * (1 - doubt);
            highs[count] = ratio * (1 + doubt);
            count += ratio > 0 && doubt < 1 && isfinite(highs[count]);
        }
    }
    *strength = shared_ratio(lows, highs, count);
    free(lows);
    return TT_OK;
}

static void compare(const check *task, double strength, double tolerance, tt_audit_finding *finding)
{
    double largest = 0;
    for (int64_t bin = 0; bin < task->bins; bin++) {
        largest = fmax(largest, fabs(strength * task->recomputed[bin]));
    }
    for (int64_t bin = 0; bin < task->bins; bin++) {
        tt_agreement_add(&finding->agreement, bin, task->reported[bin],
                         strength * task->recomputed[bin], tolerance,
                         ROUNDING_FLOOR * largest + strength * nudge_of(task, bin));
    }
    int64_t rest = tt_max(finding->agreement.worst_bin, 0);
    for (int axis = 0; axis < 3; axis++) {
        finding->worst_voxel[axis] = rest % task->counts[axis];
        rest /= task->counts[axis];
    }
    finding->worst_group = (int32_t)(rest % task->groups);
}

static void name_filters(const check *task, int64_t bin, worst_filters text)
{
    const tt_segment_filters *filters = &task->flux->filters;
    const int64_t outer_bin = bin / task->voxels / task->groups;
    for (int64_t n = 0; n < filters->material_count; n++) {
        if (filters->materials[n].bin == outer_bin % task->materials) {
            snprintf(text, sizeof(worst_filters), "material=%.0f", filters->materials[n].id);
        }
    }
    const size_t used = strlen(text);
    if (task->flux->time_bins > 0) {
        snprintf(text + used, sizeof(worst_filters) - used, "%stime_bin=%" PRId64,
                 used > 0 ? " " : "", outer_bin / task->materials);
    }
}

static tt_status note_worst_filters(const auditor *work, tt_error *error)
{
    tt_audit *audit = work->audit;
    const size_t count = audit->finding_count;
    if (count == 0) {
        return TT_OK;
    }
    tt_audit_finding *findings =
        realloc(audit->findings, count * (sizeof *findings + sizeof(worst_filters)));
    if (findings == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    audit->findings = findings;
    worst_filters *texts = memset(findings + count, 0, count * sizeof *texts);
    for (size_t at = 0; at < count; at++) {
        if (work->checks[at].scored && findings[at].agreement.worst_bin >= 0) {
            name_filters(&work->checks[at], findings[at].agreement.worst_bin, texts[at]);
        }
    }
    return TT_OK;
}

const char *tt_audit_worst_filters(const tt_audit *audit, int32_t finding)
{
    if (audit == NULL || finding < 0 || finding >= audit->finding_count) {
        return "";
    }
    return (const char *)(audit->findings + audit->finding_count) + finding * sizeof(worst_filters);
}

static tt_status run(auditor *work, tt_error *error)
{
    const tt_statepoint *statepoint = &work->statepoint;
    tt_audit *audit = work->audit;
    TT_TRY(tt_statepoint_open(&work->statepoint, work->options->statepoint_path, error));
    TT_TRY(tt_statepoint_list_tallies(&work->statepoint, work->options->statepoint_path, error));
    audit->histories = statepoint->histories;
    audit->batches = statepoint->last_batch - statepoint->inactive;
    work->tallies = calloc(statepoint->tally_count, sizeof *work->tallies);
    if (work->tallies == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    for (int32_t at = 0; at < statepoint->tally_count; at++) {
        tt_flux_tally *flux = &work->tallies[at];
        const tt_status status = add_tally(work, statepoint->tally_ids[at], flux, error);
        free(flux->means); /* each check has its copy */
        flux->means = NULL;
        TT_TRY(status);
    }
    for (int32_t at = 0; at < audit->finding_count; at++) {
        if (work->checks[at].tally != NULL && !work->checks[at].scored) {
            TT_TRY(recompute(work, work->checks[at].kind, error));
        }
    }
    audit->strength = work->options->strength > 0 ? work->options->strength : 1;
    if (work->options->strength == 0 && statepoint->fixed_source) {
        TT_TRY(infer_strength(work, &audit->strength, error));
    }
    for (int32_t at = 0; at < audit->finding_count; at++) {
        if (work->checks[at].scored) {
            compare(&work->checks[at], audit->strength, work->options->relative_tolerance,
                    &audit->findings[at]);
        }
    }
    return note_worst_filters(work, error);
}

static void free_work(auditor *work)
{
    for (int32_t at = 0; at < work->audit->finding_count; at++) {
        tt_tally_destroy(work->checks[at].tally);
        tt_tally_destroy(work->checks[at].nudge_tally);
        free(work->checks[at].reported);
    }
    for (int32_t at = 0; work->tallies != NULL && at < work->statepoint.tally_count; at++) {
        tt_flux_tally_free(&work->tallies[at]);
    }
    free(work->tallies);
    free(work->checks);
    tt_array_buffer_free(&work->filtered);
    tt_statepoint_close(&work->statepoint);
}

/* Equal totals mean that length only lies in other bins, and equal shapes that the strength may
 * be another than was inferred. */
static bool lacks_flux(const check *task, const tt_agreement *sums)
{
    if (!(sums->total > 0) || fabs(sums->total - sums->reference_total) <= LACK * sums->total) {
        return false;
    }
    double recomputed = 0;
    for (int64_t bin = 0; bin < task->bins; bin++) {
        recomputed += task->recomputed[bin];
    }
    double misfit = 0;
    for (int64_t bin = 0; bin < task->bins; bin++) {
        misfit += fabs(task->reported[bin] / sums->total - task->recomputed[bin] / recomputed);
    }
    return recomputed == 0 || misfit > LACK;
}

bool tt_audit_shows_lack(const tt_track_options *tracks, const char *statepoint, int32_t *id)
{
    const tt_audit_options options = {.track_paths = tracks->paths,
                                      .track_count = tracks->path_count,
                                      .statepoint_path = statepoint,
                                      .kernel = "openmp"};
    tt_audit audit = {0};
    /* OpenMC itself loses length on some curved meshes. */
    auditor work = {.options = &options, .plain_only = true, .audit = &audit};
    tt_error fault;
    const bool has_run = run(&work, &fault) == TT_OK;
    bool lacks = false;
    for (int32_t at = 0; has_run && !lacks && at < audit.finding_count; at++) {
        const tt_audit_finding *finding = &audit.findings[at];
        lacks = work.checks[at].scored && lacks_flux(&work.checks[at], &finding->agreement);
        *id = finding->id;
    }
    free_work(&work);
    tt_audit_free(&audit);
    return lacks;
}

tt_status tt_audit_run(const tt_audit_options *options, tt_audit *audit, tt_error *error)
{
    if (audit != NULL) {
        *audit = (tt_audit){0};
    }
    if (audit == NULL || options == NULL || options->statepoint_path == NULL) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "an audit needs options with a statepoint, and a place for its findings");
    }
    if (!(options->relative_tolerance >= 0 && options->strength >= 0)) {
        return TT_FAIL(error, TT_BAD_INPUT, "the tolerance and the strength can't be negative");
    }
    auditor work = {.options = options, .audit = audit};
    const tt_status status = run(&work, error);
    free_work(&work);
    if (status != TT_OK) {
        tt_audit_free(audit);
    }
    return status;
}

void tt_audit_free(tt_audit *audit)
{
    if (audit != NULL) {
        free(audit->findings);
        *audit = (tt_audit){0};
    }
}
