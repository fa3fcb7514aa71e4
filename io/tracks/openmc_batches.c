#include "io/tracks/openmc_batches.h"

#include "io/core.h"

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

/* Ids start at 1 in each generation or, with a shared bank, go on from the one before. */
static void warn_about_ids(tt_track_reader *reader, const tt_openmc_index *index, bool shared_bank)
{
    for (int64_t at = 0; at < index->set.count; at++) {
        const tt_run *ids = &index->set.runs[at];
        const bool leads = at == 0 || ids[-1].group != ids->group;
        if (!leads && ids->first <= ids[-1].last) {
            tt_track_reader_warn(reader,
                                 "%s and %s name the same tracks; they count as separate runs",
                                 index->inputs[ids[-1].file].path, index->inputs[ids->file].path);
        } else if (leads ? ids->first != 1 && !shared_bank : ids->first != ids[-1].last + 1) {
            tt_track_reader_warn(reader,
                                 "batch %" PRId64 " lacks some tracks before number %" PRId64
                                 "; is a file of an MPI run missing?",
                                 tt_run_batch(ids), ids->first);
        }
    }
}

static tt_status check_options(const tt_openmc_batches *run, const tt_track_options *options,
                               const char *path, tt_error *error)
{
    if (run->shared_bank && !run->even) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s holds only some of the histories, and its secondaries can't be tied to "
                       "them; raise max_tracks and run OpenMC again",
                       path);
    }
    if (run->shared_bank && options->batches > 0 && run->batches % options->batches != 0) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s ties secondaries to batches but not to histories, so --batches must "
                       "divide its %" PRId64,
                       path, run->batches);
    }
    if (options->histories > 0 && options->histories < run->sources) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s holds %" PRId64 " source histories, more than --histories %" PRId64
                       "; give the total of all active batches, or leave it out",
                       path, run->sources, options->histories);
    }
    return TT_OK;
}

tt_status tt_openmc_plan(tt_openmc_batches *run, tt_track_reader *reader, tt_openmc_index *index,
                         const tt_track_options *options, tt_openmc_track *track, tt_error *error)
{
    const char *path = reader->inputs->path;
    if (index->datasets == 0) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s holds no tracks after %" PRId64 " inactive batches",
                       path, options->inactive);
    }
    TT_TRY(find_shared_bank(run, index, track, error));
    TT_TRY(count_sources(run, index, track, error));
    TT_TRY(check_options(run, options, path, error));
    if (!run->even) {
        tt_track_reader_warn(reader,
                             "the batches of %s differ in size, so it holds only some of the run's "
                             "histories (see max_tracks); results are per history that it holds",
                             path);
    }
    if (options->histories > run->sources) {
        tt_track_reader_warn(reader,
                             "%s holds %" PRId64 " source histories; the rest of --histories count "
                             "as scoring nothing",
                             path, run->sources);
    }
    warn_about_ids(reader, index, run->shared_bank);
    if (run->sources == 0) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s holds secondaries, but no source particle", path);
    }
    return tt_track_reader_plan(reader, options->histories > 0 ? options->histories : run->sources,
                                options->batches, run->even ? run->batches : 0, error);
}

int64_t tt_openmc_position(const tt_openmc_batches *run, const tt_track_reader *reader,
                           const tt_openmc_index *index, int64_t n)
{
    if (run->shared_bank) {
        const int64_t batch = tt_run_batch(tt_runs_nth(&index->set, n)) - run->first_batch;
        return tt_batch_start(reader->info.histories, run->batches, batch);
    }
    /* Histories that the files lack are spread evenly, so that batches keep their bounds. */
    return tt_batch_start(reader->info.histories, run->sources, n);
}
