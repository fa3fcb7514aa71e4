#include "io/tracks/openmc_cut.h"

#include "io/core.h"
#include "io/tracks/openmc_splits.h"

/* A sign counts if a whole run shows it by chance no more often than this. */
#define RARE 1e-3

/* So many histories show whether any was split, and how often one has secondaries. */
enum { SAMPLED_HISTORIES = 1000 };

/* What the last batch holds and, for comparison, a few before it. */
typedef struct families {
    int64_t secondaries; /* of the last batch */
    tt_copies copies;
    tt_splits splits;
    tt_number_set births;                  /* of secondaries, by site */
    int64_t sources, parents, last_parent; /* the last is counted among the sources, from 1 */
} families;

static int64_t site_of(const tt_state *state)
{
    return tt_hash_on(0, 3, state->position);
}

static tt_status add_birth(families *batch, const tt_openmc_track *track, tt_error *error)
{
    if (!tt_is_secondary(track) || track->offsets[track->particles] == 0) {
        return TT_OK;
    }
    return tt_number_set_add(&batch->births, site_of(track->states), site_of(track->states), error);
}

static void add_source(families *batch, const tt_openmc_track *track)
{
    bool is_parent = false;
    /* From 1, as all of a point source's particles start at one site. */
    for (int32_t at = 1; at < track->offsets[1]; at++) {
        is_parent |= tt_number_set_holds(&batch->births, site_of(&track->states[at]));
    }
    batch->sources++;
    batch->parents += is_parent;
    batch->last_parent = is_parent ? batch->sources : batch->last_parent;
}

/* Reads the datasets from `first` to `end`, of which the last batch starts at `last_batch`. */
static tt_status read_families(tt_openmc_index *index, int64_t first, int64_t last_batch,
                               int64_t end, tt_openmc_track *track, families *batch,
                               tt_error *error)
{
    for (int64_t n = first; n < end; n++) {
        TT_TRY(tt_openmc_read(index, n, true, track, error));
        TT_TRY(tt_splits_learn(&batch->splits, track, error));
        TT_TRY(add_birth(batch, track, error));
    }
    int64_t sites;
    TT_TRY(tt_number_set_count(&batch->births, &sites, error));
    TT_TRY(tt_splits_finish(&batch->splits, error));
    for (int64_t n = first; n < end; n++) {
        TT_TRY(tt_openmc_read(index, n, true, track, error));
        if (!tt_is_secondary(track)) {
            add_source(batch, track);
        }
        batch->secondaries += n >= last_batch ? track->particles - 1 : 0;
        TT_TRY(tt_splits_examine(&batch->splits, track, n >= last_batch, error));
    }
    return tt_splits_judge(&batch->splits, batch->secondaries, &batch->copies, error);
}

/* Secondaries are run in the order of their parents, so a cut leaves the later source particles
 * with none. This is the chance that all parents come so early in a whole run. */
static double chance_of_early_parents(const families *batch)
{
    double chance = 1;
    for (int64_t n = 0; n < batch->parents; n++) {
        chance *= (double)(batch->last_parent - n) / (double)(batch->sources - n);
    }
    return chance;
}

/* A cut file holds just max_tracks datasets, which people set to a round number, or to a multiple
 * of the particles. This is the chance that a whole file's count looks so. */
static double chance_of_round_count(int64_t datasets, int64_t particles)
{
    int64_t step = datasets % particles == 0 ? particles : 1;
    for (int64_t power = 100; power <= datasets && datasets % power == 0; power *= 10) {
        step = tt_max(step, power);
    }
    return 1 / (double)step;
}

static tt_cut judge(const tt_openmc_batches *run, const tt_openmc_index *index,
                    const families *batch)
{
    static const char lacks_copies[] =
        "its last batch lacks particles that weight windows split off";
    if (batch->copies == TT_COPIES_ARE_MISSING) {
        return (tt_cut){.sign = lacks_copies, .is_proof = true};
    }
    /* Without a shared bank, a dataset holds all of a history's secondaries. */
    if (batch->copies == TT_COPIES_ARE_THERE || (!run->shared_bank && batch->secondaries > 0)) {
        return (tt_cut){0};
    }
    const int64_t mean_secondaries = (index->datasets - run->sources) / run->batches;
    const double round =
        run->batches == 1 || batch->secondaries < mean_secondaries
            ? chance_of_round_count(index->first_file_datasets, run->sources / run->batches)
            : 1;
    if (batch->copies == TT_COPIES_SEEM_MISSING && (round < 1 || !run->shared_bank)) {
        return (tt_cut){.sign = lacks_copies};
    }
    if (!run->shared_bank) {
        return (tt_cut){0};
    }
    const double early = chance_of_early_parents(batch);
    if (early < RARE) {
        return (tt_cut){.sign = "the later source particles of its last batch have no secondaries"};
    }
    /* Few runs have one batch, and many cut files do. */
    if (early * round <= RARE || (run->batches == 1 && round < 1)) {
        return (tt_cut){.sign = "it ends among secondaries, at a round number of tracks"};
    }
    return (tt_cut){0};
}

/* The first dataset of the nth one's batch. */
static int64_t start_of_batch(const tt_openmc_index *index, int64_t n)
{
    const tt_run *ids = tt_runs_nth(&index->set, n);
    while (ids > index->set.runs && tt_run_batch(ids - 1) == tt_run_batch(ids)) {
        ids--;
    }
    return ids->rank;
}

tt_status tt_openmc_find_cut(const tt_openmc_batches *run, tt_openmc_index *index,
                             tt_openmc_track *track, tt_cut *cut, tt_error *error)
{
    *cut = (tt_cut){0};
    if (index->has_later_batches) {
        return TT_OK;
    }
    if (!run->shared_bank && run->batches > 1) {
        /* In a small run, the last batch may have been the first with secondaries. */
        cut->is_plausible = index->datasets <= SAMPLED_HISTORIES;
        return TT_OK;
    }
    const int64_t last_batch = start_of_batch(index, index->datasets - 1);
    const int64_t earlier = tt_max(last_batch - SAMPLED_HISTORIES, 0);
    const int64_t end =
        run->shared_bank ? index->datasets : tt_min(index->datasets, SAMPLED_HISTORIES);
    families batch = {0};
    const tt_status status =
        read_families(index, start_of_batch(index, earlier), last_batch, end, track, &batch, error);
    tt_splits_free(&batch.splits);
    tt_number_set_free(&batch.births);
    if (status == TT_OK) {
        *cut = judge(run, index, &batch);
        const bool is_round =
            chance_of_round_count(index->first_file_datasets, run->sources / run->batches) < 1;
        cut->is_plausible =
            cut->sign != NULL || (is_round && (run->shared_bank || batch.secondaries == 0));
    }
    return status;
}
