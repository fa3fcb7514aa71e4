/* tracktally merge */
#include "cli/options/scoring.h"
#include "cli/verdict.h"

#include <inttypes.h>
#include <stdlib.h>

static tt_status write_merged(const command_line *line, tt_tally *tally,
                              const tt_provenance *provenance, int count, const char **outputs,
                              tt_error *error)
{
    const tt_write_options options = {.nonzero = option_text(line, "nonzero") != NULL,
                                      .provenance = provenance};
    double rate = tt_tally_describe_details(tally)->source_rate;
    TRY(option_source_rate(line, &rate, error));
    TRY(tt_tally_set_source_rate(tally, rate, error));
    TRY(tt_results_write(tally, count, outputs, &options, error));
    tt_counts counts;
    TRY(tt_tally_counts(tally, &counts, error));
    fprintf(stderr, "Merged %" PRId64 " histories in %" PRId64 " batches.\n", counts.histories,
            counts.batches);
    named_histories named;
    print_verdict(tally, NULL, &named);
    warn_of_outputs(line, tally);
    return TT_OK;
}

/* An output may also be an input: that is how a total grows. */
static tt_status merge_into(const command_line *line, const char **outputs, tt_error *error)
{
    int count = 0;
    while ((outputs[count] = option_nth(line, "output", count)) != NULL) {
        count++;
    }
    if (count == 0) {
        return FAIL(error, TT_BAD_INPUT, "merge needs an output: add -o total.h5 or -o total.csv");
    }
    tt_tally *tally = NULL;
    tt_provenance *provenance = NULL;
    TRY(tt_results_merge(line->operand_count, line->operands, &tally, &provenance, error));
    const tt_status status = write_merged(line, tally, provenance, count, outputs, error);
    tt_provenance_destroy(provenance);
    tt_tally_destroy(tally);
    return status;
}

static int merge_results(const command_line *line, tt_error *error)
{
    const char **outputs = calloc(line->option_count + 1, sizeof *outputs);
    const tt_status status =
        outputs ? merge_into(line, outputs, error) : FAIL(error, TT_NO_RESOURCE, "out of memory");
    free(outputs);
    return status;
}

static const option_row merge_options[] = {
    {.name = "output",
     .value = "OUT",
     .help = ".csv, .h5, .vtr, .vts, .vtu, or .pvd by time bin; may repeat",
     .repeats = true},
    {.name = "nonzero", .help = "list only the bins that scored in a CSV file"},
    {.name = "source-rate",
     .value = "R",
     .help = "source particles a second (default: the inputs' own)"},
    {0}};

const command merge_command = {
    .name = "merge",
    .usage = "A.h5 B.h5... -o OUT",
    .summary = "Add up the results of separate runs.",
    .details = "The runs must share the problem, particle, mesh and scoring, and no history:\n"
               "give each its own --first-history or --seed. A single input is converted.",
    .groups = {{"Options", merge_options}},
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .run = merge_results,
};
