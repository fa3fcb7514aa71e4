/* tracktally run
 *
 * A run goes in rounds of whole batches, after each of which the first rank holds all scores so
 * far. One round does it all, unless a checkpoint or a series wants to see the batches between. */
#include "cli/job/checkpoint.h"
#include "cli/job/report.h"
#include "cli/job/same_input.h"
#include "cli/job/share.h"
#include "cli/options/mesh.h"
#include "cli/options/scoring.h"
#include "cli/options/sections.h"
#include "cli/progress.h"
#include "cli/ranks/ranks.h"

#include <inttypes.h>
#include <math.h>

enum {
    DEFAULT_BATCHES = 10,
    FIRST_STEP = 100,   /* histories, before their cost is known */
    WORK_PER_SAVE = 10, /* a round lasts so many times as long as reducing and saving it */
    MAX_GROWTH = 16,    /* from one round or step to the next: a short timing is a poor guide */
    SAMPLE_SEGMENTS = 4000,
};
#define ROUND_SECONDS 0.5
#define STEP_SECONDS 0.5

typedef struct run_state {
    tally_job job;
    walk_request request;
    run_checkpoint checkpoint; /* has a path on every rank, but only the first uses the file */
    rank_share share;
    double step; /* histories between two looks at the terminal and the other ranks */
} run_state;

/* How much to take on so as to need `wanted` seconds, when `amount` needed `taken`. */
static double scale_to(double amount, double taken, double wanted)
{
    return amount * fmin(wanted / taken, MAX_GROWTH);
}

static tt_status walk_step(run_state *run, bool is_head, int64_t first, int64_t count,
                           tt_error *error)
{
    FOR_EACH_TALLY (part, &run->job) {
        if (share_includes(&run->share, part)) {
            tt_tally *tally = is_head ? part->head : part->tally;
            TRY(tt_tally_run(tally, run->request.walk, run->request.first_history + first, count,
                             error));
            TRY(tt_tally_wait(tally, error));
        }
    }
    return TT_OK;
}

/* Walks this rank's head of a shared batch, or else the rest of its share. */
static tt_status walk_positions(run_state *run, bool is_head, tt_error *error)
{
    const rank_share *share = &run->share;
    int64_t first = is_head ? share->first : share->own;
    const int64_t end = is_head ? share->own : share->end;
    const int64_t round_start =
        tt_batch_start(run->job.histories, run->job.batches, share->first_batch);
    while (first < end) {
        progress_show((double)(round_start + (first - share->first) * rank_count()),
                      (double)run->job.histories, "histories");
        TRY(ranks_poll(error));
        const int64_t count = (int64_t)fmin(run->step, (double)(end - first));
        const double start = clock_seconds();
        TRY(walk_step(run, is_head, first, count, error));
        first += count;
        if (first < end) {
            run->step = fmax(1, scale_to(run->step, clock_seconds() - start, STEP_SECONDS));
        }
    }
    return TT_OK;
}

/* The fewest batches above `floor` that a tally has ended, or else all of the job's. */
static int64_t least_ended(const tally_job *job, int64_t floor)
{
    int64_t least = job->batches;
    FOR_EACH_TALLY (part, job) {
        if (part->ended_batches > floor && part->ended_batches < least) {
            least = part->ended_batches;
        }
    }
    return least;
}

static tt_status save_round(run_state *run, job_tally *part, tt_error *error)
{
    part->ended_batches = run->share.end_batch;
    TRY(job_add_to_series(&run->job, part, error));
    if (run->checkpoint.path == NULL || rank_index() > 0) {
        return TT_OK;
    }
    job_enter(&run->job, STAGE_CHECKPOINT);
    return checkpoint_save(&run->checkpoint, part, error);
}

/* Runs the next `batches` batches, and sets it to a good number for the round after. */
static tt_status run_round(run_state *run, double *batches, tt_error *error)
{
    tally_job *job = &run->job;
    rank_share *share = &run->share;
    const double wanted = job_has_series(job) ? 1 : fmax(1, *batches);
    /* Tallies that resumed behind the others catch up first. */
    const int64_t ended = least_ended(job, -1);
    int64_t count = (int64_t)fmin(wanted, (double)(least_ended(job, ended) - ended));
    TRY(ranks_broadcast(&count, error));

    const double start = clock_seconds();
    TRY(share_begin(share, ended, ended + count, error));
    TRY(walk_positions(run, true, error));
    TRY(walk_positions(run, false, error));
    const double walked = clock_seconds();
    TRY(share_end(share, error));
    FOR_EACH_TALLY (part, job) {
        if (share_includes(share, part)) {
            TRY(job_blame(job, part, save_round(run, part, error), error));
        }
    }
    const double seconds = fmax(ROUND_SECONDS, WORK_PER_SAVE * (clock_seconds() - walked));
    *batches = scale_to((double)count, walked - start, seconds);
    return TT_OK;
}

/* A run keeps no tracks, so the warnings quote its first few histories. */
static tt_status sample_tracks(walk_request *request, tally_job *job, tt_error *error)
{
    job->energy_remedy = "give them in eV";
    TRY(walk_next_chunk(request, SAMPLE_SEGMENTS, error));
    const tt_segments chunk = request->chunk.segments;
    const int64_t count = chunk.count;
    /* More threads give a longer chunk, which must not change what is said. */
    const int64_t taken = count < SAMPLE_SEGMENTS ? count : SAMPLE_SEGMENTS;
    const tt_extended_segments sample = tt_extended_slice(&request->chunk, 0, taken);
    FOR_EACH_TALLY (part, job) {
        extent_add_positions(&part->extent, &sample.segments);
        extent_add_times(&part->extent, &sample);
        part->extent.sample =
            taken < SAMPLE_SEGMENTS ? 0 : chunk.history[taken - 1] + 1 - chunk.history[0];
        TRY(tt_energy_watch_add(part->energies, &sample.segments, error));
    }
    return TT_OK;
}

static tt_status set_up(run_state *run, const command_line *line, tt_error *error)
{
    tally_job *job = &run->job;
    TRY(walk_from_options(line, &run->request, error));
    TRY(job_open(job, line, error));
    TRY(check_same_walk(line, run->request.walk, error));
    job->histories = run->request.histories;
    job->batches = job->histories < DEFAULT_BATCHES ? job->histories : DEFAULT_BATCHES;
    TRY(option_count(line, "batches", 1, TT_MAX_HISTORIES, &job->batches, error));
    if (job->batches > job->histories) {
        return FAIL(error, TT_BAD_INPUT,
                    "--batches %" PRId64 " is more than the %" PRId64 " histories", job->batches,
                    job->histories);
    }
    run->share.job = job;
    run->checkpoint.path = option_text(line, "checkpoint");
    if (run->checkpoint.path != NULL && rank_index() == 0) {
        TRY(checkpoint_open(&run->checkpoint, job, &run->request, error));
    }
    FOR_EACH_TALLY (part, job) {
        TRY(ranks_broadcast(&part->ended_batches, error));
    }
    /* In one piece, `auto` knows at once whether a GPU would pay. */
    const bool in_steps = rank_count() > 1 || progress_is_watched();
    run->step = in_steps ? FIRST_STEP : (double)job->histories;
    return job_prepare(job, error);
}

static tt_status run_to_end(run_state *run, const command_line *line, tt_error *error)
{
    tally_job *job = &run->job;
    TRY(set_up(run, line, error));
    double batches = run->checkpoint.path != NULL ? 1 : (double)job->batches;
    while (least_ended(job, -1) < job->batches) {
        TRY(run_round(run, &batches, error));
    }
    if (rank_index() > 0) {
        return TT_OK;
    }
    job_enter(job, STAGE_WRITE);
    TRY(sample_tracks(&run->request, job, error));
    FOR_EACH_TALLY (part, job) {
        TRY(tt_provenance_of_walk(run->request.walk, run->request.first_history, job->histories,
                                  &part->provenance, error));
    }
    return job_finish(job, error);
}

static int run_and_free(const command_line *line, tt_error *error)
{
    run_state run = {0};
    const tt_status status = run_to_end(&run, line, error);
    checkpoint_free(&run.checkpoint);
    job_close(&run.job);
    walk_request_free(&run.request);
    return status;
}

static const option_row checkpoint_rows[] = {
    {"checkpoint", "FILE", "save the ended batches here, and go on from them if it exists", false},
    {0},
};

const command run_command = {
    .name = "run",
    .usage = "--histories N [WALK] MESH [SCORING] -o OUT [--and MESH ...]...",
    .summary = "Walk and tally at once, with no track file.",
    .details = "Example:\n  tracktally run --histories 1e6 --mfp 1 --cube 101,0.25 -o flux.vtr",
    .groups = {{"Walk", walk_rows},
               {"Mesh", mesh_rows},
               {"Scoring", scoring_rows},
               {"Output", output_rows},
               {NULL, checkpoint_rows},
               {"More tallies in the same pass", section_rows}},
    .on_every_rank = true,
    .run = run_and_free,
};
