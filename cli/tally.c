/* tracktally tally */
#include "cli/job/origin.h"
#include "cli/job/report.h"
#include "cli/job/same_input.h"
#include "cli/job/selection.h"
#include "cli/job/share.h"
#include "cli/options/mesh.h"
#include "cli/options/scoring.h"
#include "cli/options/sections.h"
#include "cli/options/tracks.h"
#include "cli/progress.h"
#include "cli/ranks/ranks.h"

#include <string.h>
#include <sys/stat.h>

typedef struct tally_state {
    tally_job job;
    tt_track_reader *reader;
    rank_share share;
    tt_extended_segments chunk;
    int64_t scored; /* segments of the chunk */
    particle_selection selection;
} tally_state;

static tt_status read_chunk(tally_state *state, tt_error *error)
{
    tally_job *job = &state->job;
    job_enter(job, STAGE_READ);
    TRY(ranks_poll(error));
    const tt_track_info info = tt_track_reader_info(state->reader);
    progress_show((double)info.bytes_read / 1e6, (double)info.bytes / 1e6, "MB");
    state->scored = 0;
    return tt_track_reader_next_extended(state->reader, &state->chunk, error);
}

/* Turns the index of a segment that the tally refused into a file and line. */
static tt_status locate_failure(const tally_state *state, tt_error *error)
{
    const tt_error cause = *error;
    if (cause.status != TT_BAD_INPUT) {
        return cause.status;
    }
    char place[512];
    tt_track_reader_locate(state->reader, cause.segment < 0 ? -1 : state->scored + cause.segment,
                           place, sizeof place);
    const char *after_index = cause.segment >= 0 ? strstr(cause.message, ": ") : NULL;
    return FAIL(error, cause.status, "%s: %s", place,
                after_index ? after_index + 2 : cause.message);
}

static bool is_diagnosed(const job_tally *part)
{
    return tt_tally_describe_details(part->tally)->diagnose;
}

typedef enum destination { TO_PLAN, TO_OPEN_BATCH, TO_HEAD } destination;

static tt_status score_segments(tally_state *state, job_tally *part, destination to,
                                const tt_extended_segments *slice, tt_error *error)
{
    const bool selects = part->particle != TT_ALL_PARTICLES;
    if (selects) {
        TRY(select_particle(&state->selection, slice, part->particle, error));
        slice = &state->selection.chosen;
    }
    const tt_segments *segments = &slice->segments;
    tt_tally *tally = to == TO_HEAD ? part->head : part->tally;
    if (is_diagnosed(part)) {
        TRY(tt_track_reader_number_histories(state->reader, segments, tally, error));
    }
    const tt_status status = to == TO_PLAN ? tt_tally_score_histories_extended(tally, slice, error)
                                           : tt_tally_score_extended(tally, slice, error);
    if (status != TT_OK) {
        if (selects && error->segment >= 0) {
            error->segment = state->selection.index[error->segment];
        }
        return locate_failure(state, error);
    }
    if (!part->has_hit_mesh) { /* only an empty result needs the tracks' bounding box */
        tt_counts counts;
        TRY(tt_tally_counts(tally, &counts, error));
        part->has_hit_mesh = counts.crossings > 0;
        extent_add_positions(&part->extent, segments);
    }
    job_enter(&state->job, STAGE_READ);
    extent_add_times(&part->extent, slice);
    if (tt_tally_describe_details(tally)->response_particles != NULL) {
        seen_kinds_add(&part->kinds, slice);
    }
    TRY(tt_energy_watch_add(part->energies, segments, error));
    return origin_add(part, segments, error);
}

/* Scores segments up to the first whose position is `end` or later, or to the end of the files. */
static tt_status score_until(tally_state *state, int64_t end, destination to, tt_error *error)
{
    tally_job *job = &state->job;
    const tt_segments *chunk = &state->chunk.segments;
    while (chunk->count > 0) {
        int64_t stop = end == INT64_MAX ? chunk->count : state->scored;
        while (stop < chunk->count && chunk->history[stop] < end) {
            stop++;
        }
        const tt_extended_segments slice =
            tt_extended_slice(&state->chunk, state->scored, stop - state->scored);
        for (int n = 0; n < job->tally_count && stop > state->scored; n++) {
            job_tally *part = &job->tallies[n];
            job_enter(job, STAGE_SCORE);
            TRY(job_blame(job, part, score_segments(state, part, to, &slice, error), error));
        }
        state->scored = stop;
        if (stop < chunk->count) {
            break;
        }
        TRY(read_chunk(state, error));
    }
    return TT_OK;
}

/* A pipe whose histories are known only at its end is one batch. */
static tt_status score_uncounted(tally_state *state, tt_error *error)
{
    tally_job *job = &state->job;
    TRY(read_chunk(state, error));
    TRY(score_until(state, INT64_MAX, TO_OPEN_BATCH, error));
    job_enter(job, STAGE_SCORE);
    job->histories = tt_track_reader_info(state->reader).histories;
    job->batches = 1;
    FOR_EACH_TALLY (part, job) {
        TRY(tt_tally_end_batch(part->tally, job->histories, error));
    }
    return TT_OK;
}

static tt_status score_share(tally_state *state, tt_error *error)
{
    tally_job *job = &state->job;
    rank_share *share = &state->share;
    share->job = job;
    TRY(share_begin(share, 0, job->batches, error));
    if (share->first < share->end) {
        if (rank_count() > 1) {
            TRY(tt_track_reader_select(state->reader, share->first, share->end, error));
        }
        TRY(read_chunk(state, error));
    }
    if (share->first < share->own) {
        TRY(score_until(state, share->own, TO_HEAD, error));
    }
    for (int64_t batch = 1; job_has_series(job) && batch < job->batches; batch++) {
        const int64_t end = tt_batch_start(job->histories, job->batches, batch);
        TRY(score_until(state, end, TO_PLAN, error));
        FOR_EACH_TALLY (part, job) {
            job_enter(job, STAGE_SCORE);
            TRY(tt_tally_advance(part->tally, end, error));
            TRY(job_add_to_series(job, part, error));
        }
    }
    TRY(score_until(state, INT64_MAX, TO_PLAN, error));
    return share_end(share, error);
}

/* A pipe can be read by one process only, and a series needs the batches in their order. */
static bool can_be_shared(const tally_job *job)
{
    for (int n = 0; n < job->line->operand_count; n++) {
        const char *path = job->line->operands[n];
        struct stat file;
        if (strcmp(path, "-") == 0 || (stat(path, &file) == 0 && !S_ISREG(file.st_mode))) {
            return false;
        }
    }
    return !job_has_series(job);
}

static unsigned needed_fields(const tt_tally *tally)
{
    const tt_tally_options *scoring = tt_tally_describe(tally);
    const tt_tally_details *details = tt_tally_describe_details(tally);
    unsigned needed = (scoring->groups > 0 ? TT_ENERGY : 0) |
                      (details->time_bins > 0 ? TT_TIME : 0) |
                      (details->material_bins > 0 ? TT_MATERIAL : 0);
    for (int32_t n = 0; n < scoring->response_count; n++) {
        needed |= TT_ENERGY | (scoring->responses[n].material != NULL ? TT_MATERIAL : 0);
    }
    return needed | (details->response_particles ? TT_PARTICLE : 0);
}

/* The reader leaves out what no tally takes, so tallies of one choice need pick nothing. */
static tt_status list_particles(tally_job *job, const char **names, tt_error *error)
{
    bool are_alike = true;
    FOR_EACH_TALLY (part, job) {
        const char *name = names[part->number - 1] = option_text(&part->line, "particle");
        if (name != NULL) {
            TRY(job_blame(job, part, tt_particle_parse(name, &part->particle, error), error));
        }
        are_alike &= part->particle == job->tallies->particle;
    }
    FOR_EACH_TALLY (part, job) {
        part->particle = are_alike ? TT_ALL_PARTICLES : part->particle;
    }
    return TT_OK;
}

/* A tally that chooses no particle takes a file's one table, which may be another particle's. */
static tt_status check_response_kinds(const tally_job *job, const job_tally *part, tt_error *error)
{
    const char *tracked = tt_track_reader_particle_of(job->reader, part->number - 1);
    int32_t kind = TT_ALL_PARTICLES;
    if (tt_particle_parse(tracked, &kind, NULL) != TT_OK || kind == TT_ALL_PARTICLES) {
        return TT_OK; /* the tracks do not say, or are of several kinds */
    }
    const tt_tally_options *scoring = tt_tally_describe(part->tally);
    for (int32_t n = 0; n < scoring->response_count; n++) {
        const int32_t listed = part->response_kinds[n];
        if (listed != TT_ALL_PARTICLES && listed != kind) {
            char number[16];
            return FAIL(error, TT_BAD_INPUT,
                        "response %s is for the particle %s, but the tracks are of the kind %s; "
                        "give a table for that, or remove its particle column",
                        scoring->responses[n].name, tt_particle_name(listed, number), tracked);
        }
    }
    return TT_OK;
}

static tt_status open_tracks(tally_state *state, const command_line *line, tt_error *error)
{
    tt_track_options options;
    tt_track_details details;
    TRY(track_options_from(line, &options, &details, error));
    details.edge_rule = tt_tally_describe(state->job.tallies->tally)->edge_rule;
    FOR_EACH_TALLY (part, &state->job) {
        details.needed |= needed_fields(part->tally);
        details.by_history |= is_diagnosed(part);
    }
    const char *particles[MAX_SECTIONS];
    TRY(list_particles(&state->job, particles, error));
    options.particle = NULL;
    details.particles = particles;
    details.particle_count = state->job.tally_count;
    job_enter(&state->job, STAGE_READ);
    TRY(tt_track_reader_create_with(&options, &details, &state->reader, error));
    const tt_track_info info = tt_track_reader_info(state->reader);
    state->job.reader = state->reader;
    state->job.histories = info.histories;
    state->job.batches = info.batches;
    return job_prepare(&state->job, error);
}

static tt_status tally_to_end(tally_state *state, const command_line *line, tt_error *error)
{
    tally_job *job = &state->job;
    TRY(job_open(job, line, error));
    int64_t is_shared = can_be_shared(job);
    TRY(ranks_broadcast(&is_shared, error));
    if (!is_shared && rank_count() > 1) {
        if (!ranks_split_up()) {
            return TT_OK;
        }
        fputs("warning: one rank does all the work for a pipe or a .pvd series\n", stderr);
    }
    TRY(check_same_files(line->operand_count, line->operands, error));
    const char *statepoint = option_text(line, "statepoint");
    TRY(check_same_files(statepoint != NULL, &statepoint, error));
    TRY(open_tracks(state, line, error));
    FOR_EACH_TALLY (part, job) {
        TRY(job_blame(job, part, check_response_kinds(job, part, error), error));
        TRY(origin_open(part, error));
    }
    TRY(job->histories > 0 ? score_share(state, error) : score_uncounted(state, error));
    if (!tt_track_reader_states_energy_unit(state->reader)) {
        job->energy_remedy = "give --energy-unit MeV";
    }
    FOR_EACH_TALLY (part, job) {
        /* Again, as the kinds in a pipe are known only now. */
        TRY(job_blame(job, part, check_response_kinds(job, part, error), error));
        TRY(gather_for_warnings(part, error));
        TRY(origin_gather(part, state->reader, error));
    }
    if (rank_index() > 0) {
        return TT_OK;
    }
    FOR_EACH_TALLY (part, job) {
        TRY(job_add_to_series(job, part, error));
    }
    TRY(job_finish(job, error));
    const char *warning = tt_track_reader_info(state->reader).warning;
    if (warning != NULL) {
        fprintf(stderr, "warning: %s\n", warning);
    }
    return TT_OK;
}

static int tally_and_free(const command_line *line, tt_error *error)
{
    tally_state state = {.chunk.size = sizeof state.chunk};
    const tt_status status = tally_to_end(&state, line, error);
    selection_free(&state.selection);
    tt_track_reader_destroy(state.reader);
    job_close(&state.job);
    return status;
}

const command tally_command = {
    .name = "tally",
    .usage = "TRACKS... MESH [SCORING] -o OUT... [--and MESH ...]...",
    .summary = "Score track files on a mesh.",
    .details = "TRACKS are CSV, Geant4 ntuples, event_history.txt, our HDF5 or OpenMC's;\n"
               "- is standard input.\n\n"
               "Example:\n"
               "  tracktally tally tracks.h5 --x -5:5:50 --y -5:5:50 --z 0,1,2,5 -o flux.csv",
    .groups = {{"Tracks", track_rows},
               {"Mesh", mesh_rows},
               {"Scoring", scoring_rows},
               {"Output", output_rows},
               {"More tallies in the same pass", section_rows}},
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .on_every_rank = true,
    .run = tally_and_free,
};
