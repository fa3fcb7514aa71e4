/* Adding up the results of separate runs. All are checked before any sums are read. */
#include "io/core.h"
#include "io/results/hdf5_result.h"
#include "io/results/provenance.h"

#include <stdlib.h>
#include <string.h>

typedef struct merger {
    const char *const *paths;
    tt_tally *tally;
    tt_provenance *provenance;
} merger;

static tt_status check_alike(const merger *merge, const tt_result *result, const char *problem,
                             tt_error *error)
{
    const char *difference =
        tt_options_difference(tt_tally_describe(merge->tally), &result->info.options);
    if (difference) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s and %s have different %s, so they cannot be merged",
                       merge->paths[0], result->path, difference);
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

static tt_status admit(merger *merge, int input, const tt_result *result, tt_provenance *own,
                       tt_error *error)
{
    if (!tt_provenance_read(own, result->file)) {
        return TT_DAMAGED_RESULT(result, "provenance", error);
    }
    if (input == 0) {
        tt_tally_options options = result->info.options;
        options.kernel = "sequential"; /* adding sums is no work for a GPU */
        TT_TRY(tt_tally_create(&options, &merge->tally, error));
        merge->provenance->problem = own->problem;
        own->problem = NULL;
    } else {
        TT_TRY(check_alike(merge, result, own->problem, error));
    }
    for (int64_t n = 0; n < own->count; n++) {
        own->origins[n].input = input;
        TT_TRY(tt_provenance_add(merge->provenance, &own->origins[n], error));
    }
    return TT_OK;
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
    TT_TRY(tt_result_open(path, &result, error));
    tt_provenance *own = calloc(1, sizeof *own);
    const tt_status status =
        own ? admit(merge, input, result, own, error) : TT_OUT_OF_MEMORY(error);
    tt_provenance_destroy(own);
    tt_result_close(result);
    return status;
}

static tt_status merge_all(merger *merge, int count, tt_error *error)
{
    if (count < 1) {
        return TT_FAIL(error, TT_BAD_INPUT, "there are no results to merge");
    }
    for (int n = 0; n < count; n++) {
        TT_TRY(check_input(merge, n, error));
    }
    TT_TRY(tt_provenance_join(merge->provenance, merge->paths, error));
    for (int n = 0; n < count; n++) {
        tt_result *result = NULL;
        TT_TRY(tt_result_open(merge->paths[n], &result, error));
        const tt_status status = tt_result_add_to(result, merge->tally, error);
        tt_result_close(result);
        TT_TRY(status);
    }
    return TT_OK;
}

tt_status tt_results_merge(int count, const char *const *paths, tt_tally **tally,
                           tt_provenance **provenance, tt_error *error)
{
    merger merge = {.paths = paths, .provenance = calloc(1, sizeof *merge.provenance)};
    const tt_status status =
        merge.provenance ? merge_all(&merge, count, error) : TT_OUT_OF_MEMORY(error);
    if (status != TT_OK) {
        tt_tally_destroy(merge.tally);
        tt_provenance_destroy(merge.provenance);
        merge = (merger){0};
    }
    *tally = merge.tally;
    *provenance = merge.provenance;
    return status;
}
