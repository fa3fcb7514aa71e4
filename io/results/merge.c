/* Adding up the results of separate runs. All are checked before any sums are read. */
#include "io/core.h"
#include "io/fingerprint.h"
#include "io/paths.h"
#include "io/results/hdf5_result.h"
#include "io/results/particle_lists.h"
#include "io/results/provenance.h"
#include "io/results/scaling.h"

#include <stdlib.h>
#include <string.h>

/* What is left to know a result of track files by if it has no samples, as those of version 1.0. */
typedef struct input_facts {
    bool has_samples;
    int64_t histories, segments;
    uint64_t scores; /* 0 until it is needed */
} input_facts;

typedef struct merger {
    input_facts *facts;
    int particle_input; /* the first that names its particle */
    const char *const *paths;
    tt_tally *tally;
    tt_provenance *provenance;
} merger;

static tt_status check_alike(const merger *merge, const tt_result *result, const char *problem,
                             tt_error *error)
{
    const char *difference = tt_result_difference(result, merge->tally);
    const tt_tally_details *details = tt_tally_describe_details(merge->tally);
    if (difference) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s and %s have different %s, so they cannot be merged",
                       merge->paths[0], result->path, difference);
    }
    if (details->source_rate != result->details.source_rate) {
        char rates[2][48];
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s and %s have different source rates, %s and %s; give one the other's "
                       "first, with: tracktally merge A.h5 --source-rate R -o A.h5",
                       merge->paths[0], result->path, tt_rate_text(details->source_rate, rates[0]),
                       tt_rate_text(result->details.source_rate, rates[1]));
    }
    const char *first = merge->provenance->problem;
    if (first && problem ? strcmp(first, problem) != 0 : first != problem) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s and %s come from different problems, so they cannot be merged: "
                       "(%s) and (%s)",
                       merge->paths[0], result->path, first ? first : "track files",
                       problem ? problem : "track files");
    }
    return TT_OK;
}

static tt_status admit_particle(merger *merge, int input, const char *particle, tt_error *error)
{
    char **known = &merge->provenance->particle;
    if (!tt_particle_lists_match(*known, particle)) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s and %s are of different particles, %s and %s, which have no mean; "
                       "tally the same --particle in each",
                       merge->paths[merge->particle_input], merge->paths[input], *known, particle);
    }
    merge->particle_input = *known ? merge->particle_input : input;
    return tt_particle_list_join(known, particle, error);
}

static tt_status admit(merger *merge, int input, const tt_result *result, tt_provenance *own,
                       tt_error *error)
{
    if (!tt_provenance_read(own, result->file)) {
        return TT_DAMAGED_RESULT(result, "provenance", error);
    }
    if (input == 0) {
        tt_tally_options options = result->info.options;
        options.kernel = "sequential"; /* adding sums is no work for a GPU */
        TT_TRY(tt_tally_create_with(&options, &result->details, &merge->tally, error));
        merge->provenance->problem = own->problem;
        own->problem = NULL;
    } else {
        TT_TRY(check_alike(merge, result, own->problem, error));
    }
    TT_TRY(admit_particle(merge, input, own->particle, error));
    merge->facts[input] = (input_facts){.has_samples = own->sample_count > 0,
                                        .histories = result->info.counts.histories,
                                        .segments = result->info.counts.segments};
    for (int64_t n = 0; n < own->sample_count; n++) {
        TT_TRY(tt_provenance_add_sample(merge->provenance, own->samples[n].sample, input, error));
    }
    for (int64_t n = 0; n < own->count; n++) {
        own->origins[n].input = input;
        TT_TRY(tt_provenance_add(merge->provenance, &own->origins[n], error));
    }
    return TT_OK;
}

static tt_status open_input(const merger *merge, int input, tt_result **result, tt_error *error)
{
    const tt_mesh *mesh = merge->tally ? tt_tally_describe(merge->tally)->mesh : NULL;
    return tt_result_open_on(merge->paths[input], mesh, result, error);
}

static tt_status check_input(merger *merge, int input, tt_error *error)
{
    const char *path = merge->paths[input];
    if (tt_has_extension(path, ".csv")) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s: a CSV result lacks the sums that a merge needs; write results as .h5",
                       path);
    }
    tt_result *result = NULL;
    TT_TRY(open_input(merge, input, &result, error));
    tt_provenance *own = calloc(1, sizeof *own);
    const tt_status status =
        own ? admit(merge, input, result, own, error) : TT_OUT_OF_MEMORY(error);
    tt_provenance_destroy(own);
    tt_result_close(result);
    return status;
}

static tt_status hash_scores(merger *merge, int input, tt_error *error)
{
    uint64_t *scores = &merge->facts[input].scores;
    return *scores != 0 ? TT_OK : tt_fingerprint_result(merge->paths[input], scores, error);
}

static tt_status refuse_equal_scores(merger *merge, int input, tt_error *error)
{
    const input_facts *own = &merge->facts[input];
    for (int n = 0; n < input; n++) {
        const input_facts *other = &merge->facts[n];
        if ((own->has_samples && other->has_samples) || own->histories != other->histories ||
            own->segments != other->segments) {
            continue;
        }
        TT_TRY(hash_scores(merge, n, error));
        TT_TRY(hash_scores(merge, input, error));
        if (own->scores == other->scores && own->scores != TT_NO_SCORES) {
            return TT_FAIL(error, TT_BAD_INPUT,
                           "%s and %s overlap: they have the same counts and scores, as runs with "
                           "one seed do; leave one out, and give each run its own seed",
                           merge->paths[n], merge->paths[input]);
        }
    }
    return TT_OK;
}

static tt_status merge_all(merger *merge, int count, tt_error *error)
{
    for (int n = 0; n < count; n++) {
        TT_TRY(check_input(merge, n, error));
    }
    TT_TRY(tt_provenance_join(merge->provenance, merge->paths, error));
    for (int n = 0; n < count && !merge->provenance->problem; n++) {
        TT_TRY(refuse_equal_scores(merge, n, error));
    }
    for (int n = 0; n < count; n++) {
        tt_result *result = NULL;
        TT_TRY(open_input(merge, n, &result, error));
        const tt_status status = tt_result_add_to(result, merge->tally, error);
        tt_result_close(result);
        TT_TRY(status);
    }
    return TT_OK;
}

tt_status tt_results_merge(int count, const char *const *paths, tt_tally **tally,
                           tt_provenance **provenance, tt_error *error)
{
    TT_NEED(tally, error);
    TT_NEED(provenance, error);
    *tally = NULL;
    *provenance = NULL;
    if (count < 1) {
        return TT_FAIL(error, TT_BAD_INPUT, "there are no results to merge");
    }
    TT_TRY(tt_check_paths(count, paths, error));
    merger merge = {.paths = paths,
                    .provenance = calloc(1, sizeof *merge.provenance),
                    .facts = calloc(count, sizeof *merge.facts)};
    const tt_status status =
        merge.provenance && merge.facts ? merge_all(&merge, count, error) : TT_OUT_OF_MEMORY(error);
    free(merge.facts);
    if (status != TT_OK) {
        tt_tally_destroy(merge.tally);
        tt_provenance_destroy(merge.provenance);
        merge = (merger){0};
    }
    *tally = merge.tally;
    *provenance = merge.provenance;
    return status;
}
