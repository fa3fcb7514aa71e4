/* Scores OpenMC's tracks on the meshes of its statepoint, and compares. */
#include "io/tracks/audit.h"

#include "io/core.h"
#include "io/tracks/audit_strength.h"
#include "io/tracks/particles.h"
#include "io/tracks/reader.h"

#include <stdlib.h>
#include <string.h>

/* tt_audit_finding has no room for it, so one for each follows the findings in their block. */
typedef char worst_filters[64];

typedef struct auditor {
    const tt_audit_options *options;
    bool plain_only; /* Cartesian, and with no filter on the segments or their times */
    tt_statepoint statepoint;
    tt_audit *audit;
    tt_flux_tally *tallies; /* one for each of the statepoint's */
    tt_check *checks;       /* one for each finding */
    tt_array_buffer filtered;
} auditor;

static tt_status add_finding(auditor *work, int32_t id, const char *name, tt_error *error)
{
    tt_audit *audit = work->audit;
    const int32_t count = audit->finding_count;
    if ((count & (count - 1)) == 0) {
        const size_t capacity = 2 * (size_t)count + 1;
        tt_check *checks = realloc(work->checks, capacity * sizeof *checks);
        work->checks = checks != NULL ? checks : work->checks;
        tt_audit_finding *findings = realloc(audit->findings, capacity * sizeof *findings);
        audit->findings = findings != NULL ? findings : audit->findings;
        if (checks == NULL || findings == NULL) {
            return TT_OUT_OF_MEMORY(error);
        }
    }
    work->checks[count] = (tt_check){0};
    audit->findings[count] = (tt_audit_finding){.id = id};
    snprintf(audit->findings[count].name, sizeof audit->findings->name, "%s", name);
    audit->finding_count++;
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
        const tt_status status = read != TT_OK
                                     ? read
                                     : tt_check_prepare(&work->checks[last], flux, particle,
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

static bool takes(const tt_check *task, int32_t kind)
{
    return task->tally != NULL && task->kind == kind;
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
                TT_TRY(tt_check_score(&work->checks[at], &segments, &work->filtered, error));
            }
        }
    } while (segments.count > 0);
    for (int32_t at = 0; at < work->audit->finding_count; at++) {
        if (takes(&work->checks[at], kind)) {
            TT_TRY(tt_check_finish(&work->checks[at], info.histories, error));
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
        const tt_check *task = &work->checks[at];
        needed |= takes(task, kind) && task->flux->time_bins > 0 ? TT_TIME : 0;
    }
    tt_track_reader *reader;
    TT_TRY(tt_track_reader_create_for_audit(&options, work->options->statepoint_path, needed,
                                            &reader, error));
    const tt_status status = score_all(work, reader, kind, error);
    tt_track_reader_destroy(reader);
    return status;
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
            tt_check_name_filters(&work->checks[at], findings[at].agreement.worst_bin, texts[at],
                                  sizeof *texts);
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
        TT_TRY(tt_infer_strength(work->checks, audit->finding_count, &audit->strength, error));
    }
    for (int32_t at = 0; at < audit->finding_count; at++) {
        if (work->checks[at].scored) {
            tt_check_compare(&work->checks[at], audit->strength, work->options->relative_tolerance,
                             &audit->findings[at]);
        }
    }
    return note_worst_filters(work, error);
}

static void free_work(auditor *work)
{
    for (int32_t at = 0; at < work->audit->finding_count; at++) {
        tt_check_free(&work->checks[at]);
    }
    for (int32_t at = 0; work->tallies != NULL && at < work->statepoint.tally_count; at++) {
        tt_flux_tally_free(&work->tallies[at]);
    }
    free(work->tallies);
    free(work->checks);
    tt_array_buffer_free(&work->filtered);
    tt_statepoint_close(&work->statepoint);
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
        lacks =
            work.checks[at].scored && tt_check_lacks_flux(&work.checks[at], &finding->agreement);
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
