#include "io/tracks/openmc_batches.h"

#include "io/core.h"
#include "io/tracks/audit.h"
#include "io/tracks/openmc_cut.h"
#include "io/tracks/statepoint.h"

#include <inttypes.h>

static int64_t size_of(const tt_run *run)
{
    return run->last - run->first + 1;
}

/* Secondaries are numbered after their batch's source particles, so the last datasets tell. */
static tt_status find_shared_bank(tt_openmc_batches *run, tt_openmc_index *index,
                                  tt_openmc_track *track, tt_error *error)
{
    for (int64_t at = 0; at < index->set.count && !run->shared_bank; at++) {
        const tt_run *ids = &index->set.runs[at];
        TT_TRY(tt_openmc_read(index, ids->rank + size_of(ids) - 1, false, track, error));
        run->shared_bank = tt_is_secondary(track);
    }
    return TT_OK;
}

static tt_status count_sources(tt_openmc_batches *run, tt_openmc_index *index,
                               tt_openmc_track *track, tt_error *error)
{
    run->first_batch = tt_run_batch(index->set.runs);
    run->even = true;
    int64_t per_batch = 0;
    for (int64_t at = 0; at < index->set.count; at++) {
        const tt_run *ids = &index->set.runs[at];
        run->sources += size_of(ids);
        for (int64_t n = 0; run->shared_bank && n < size_of(ids); n++) {
            TT_TRY(tt_openmc_read(index, ids->rank + n, false, track, error));
            run->sources -= tt_is_secondary(track);
            if ((ids->rank + n) % TT_TRACKS_PER_REPORT == 0) {
                tt_track_reader_show(index->reader, (double)(ids->rank + n),
                                     (double)index->datasets, "tracks counted");
            }
        }
        if (at + 1 == index->set.count || tt_run_batch(ids + 1) != tt_run_batch(ids)) {
            per_batch = run->batches++ == 0 ? run->sources : per_batch;
            run->even = run->even && run->sources % run->batches == 0 &&
                        run->sources / run->batches == per_batch &&
                        tt_run_batch(ids) == run->first_batch + run->batches - 1;
        }
    }
    return TT_OK;
}

/* Ids start at 1 in each generation or, with a shared bank, go on from the one before. Returns the
 * first run that does neither, or that repeats ids; NULL if there is none. */
static const tt_run *find_odd_ids(const tt_openmc_index *index, bool shared_bank)
{
    const tt_run *runs = index->set.runs;
    const tt_run *last = &runs[index->set.count - 1];
    const bool all_go_on =
        last->group != runs->group && last->last - runs->first + 1 == index->datasets;
    if (runs->first != 1 && !(tt_run_batch(runs) > 1 && (shared_bank || all_go_on))) {
        return runs;
    }
    for (const tt_run *ids = runs + 1; ids <= last; ids++) {
        if (ids->first != ids[-1].last + 1 && (ids->first != 1 || ids[-1].group == ids->group)) {
            return ids;
        }
    }
    return NULL;
}

static void warn_about_ids(tt_track_reader *reader, const tt_openmc_index *index, const tt_run *ids)
{
    if (ids > index->set.runs && ids[-1].group == ids->group && ids->first <= ids[-1].last) {
        tt_track_reader_warn(reader, "%s and %s name the same tracks; they count as separate runs",
                             index->inputs[ids[-1].file].path, index->inputs[ids->file].path);
    } else {
        tt_track_reader_warn(reader,
                             "batch %" PRId64 " lacks some tracks before number %" PRId64
                             "; is max_tracks too low, or a file of an MPI run missing?",
                             tt_run_batch(ids), ids->first);
    }
}

#define RERUN "raise max_tracks, which counts secondaries too, and run OpenMC again"

/* OpenMC writes a dataset for every source particle, also for one that goes nowhere. */
static tt_status check_histories(const tt_openmc_batches *run, const tt_track_reader *reader,
                                 const tt_stated_run *stated, bool odd_ids, tt_error *error)
{
    const char *path = reader->inputs->path;
    if (reader->statepoint != NULL && (run->sources != stated->histories || !run->even || odd_ids ||
                                       run->batches != stated->last_batch - stated->inactive)) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "the track files hold %" PRId64
                       " active histories and the statepoint %" PRId64
                       "%s; give each file of that run once, or " RERUN,
                       run->sources, stated->histories,
                       run->sources == stated->histories ? ", but not the same ones" : "");
    }
    if (stated->histories > run->sources) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s holds only %" PRId64 " of the %" PRId64
                       " source particles of --histories; give every file of the run, or " RERUN,
                       path, run->sources, stated->histories);
    }
    if (stated->histories > 0 && stated->histories < run->sources) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s holds %" PRId64 " source histories, more than --histories %" PRId64
                       "; give the total of all active batches, or leave it out",
                       path, run->sources, stated->histories);
    }
    return TT_OK;
}

static tt_status check_shared_bank(const tt_openmc_batches *run, int64_t asked_batches,
                                   const char *path, tt_error *error)
{
    if (run->sources == 0) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s holds secondaries, but no source particle", path);
    }
    if (!run->even) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s holds only some of the histories, and its secondaries can't be tied to "
                       "them; " RERUN,
                       path);
    }
    if (asked_batches > 0 && run->batches % asked_batches != 0) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s ties secondaries to batches but not to histories, so --batches must "
                       "divide its %" PRId64,
                       path, run->batches);
    }
    return TT_OK;
}

static tt_status check_last_batch(const tt_openmc_batches *run, tt_track_reader *reader,
                                  tt_openmc_index *index, const tt_track_options *options,
                                  tt_openmc_track *track, tt_error *error)
{
    const char *path = reader->inputs->path;
    if (!run->even) {
        tt_track_reader_warn(reader,
                             "the batches of %s differ in size, so it holds only some of the run's "
                             "histories (see max_tracks); results are per history that it holds",
                             path);
        return TT_OK;
    }
    tt_cut cut;
    TT_TRY(tt_openmc_find_cut(run, index, track, &cut, error));
    if (cut.is_proof && (reader->statepoint != NULL || options->histories > 0)) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s is cut short: %s; " RERUN, path, cut.sign);
    }
    /* This reads all tracks once more, so it is spared where nothing points to a cut. */
    int32_t tally;
    if (cut.is_plausible && reader->statepoint != NULL && !reader->audits &&
        tt_audit_shows_lack(options, reader->statepoint, &tally)) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s is cut short, or of another run: its tracks do not add up to tally %d "
                       "of %s; give that run's statepoint, or " RERUN,
                       path, tally, reader->statepoint);
    }
    if (cut.sign != NULL) {
        tt_track_reader_warn(reader,
                             "%s seems cut short, which makes the results too low: %s; " RERUN,
                             path, cut.sign);
    }
    return TT_OK;
}

tt_status tt_openmc_plan(tt_openmc_batches *run, tt_track_reader *reader, tt_openmc_index *index,
                         const tt_track_options *options, tt_openmc_track *track, tt_error *error)
{
    const char *path = reader->inputs->path;
    tt_stated_run stated;
    TT_TRY(tt_read_stated_run(reader->statepoint, options, &stated, error));
    reader->inactive = stated.inactive;
    TT_TRY(tt_openmc_index_create(index, reader, tt_min(stated.inactive, INT32_MAX) + 1,
                                  stated.last_batch, error));
    if (index->datasets == 0) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s holds no tracks after %" PRId64
                       " inactive batches, which count against max_tracks too",
                       path, stated.inactive);
    }
    TT_TRY(find_shared_bank(run, index, track, error));
    TT_TRY(count_sources(run, index, track, error));
    const tt_run *odd_ids = find_odd_ids(index, run->shared_bank);
    TT_TRY(check_histories(run, reader, &stated, odd_ids != NULL, error));
    if (run->shared_bank) {
        TT_TRY(check_shared_bank(run, options->batches, path, error));
    }
    TT_TRY(check_last_batch(run, reader, index, options, track, error));
    if (odd_ids != NULL) {
        warn_about_ids(reader, index, odd_ids);
    }
    return tt_track_reader_plan(reader, run->sources, options->batches,
                                run->even ? run->batches : 0, error);
}

int64_t tt_openmc_position(const tt_openmc_batches *run, const tt_track_reader *reader,
                           const tt_openmc_index *index, int64_t n)
{
    if (run->shared_bank) {
        const int64_t batch = tt_run_batch(tt_runs_nth(&index->set, n)) - run->first_batch;
        return tt_batch_start(reader->info.histories, run->batches, batch);
    }
    return n;
}
