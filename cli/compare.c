/* tracktally compare */
#include "cli/command.h"

#include <inttypes.h>

#define DEFAULT_TOLERANCE 1e-9

static void print_agreement(const char *name, const char *suffix, const tt_agreement *agreement,
                            const int64_t index[4], tt_further_index further)
{
    printf("%s%s: %" PRId64 " of %" PRId64 " scored bins differ; totals %.12g and %.12g\n", name,
           suffix, agreement->disagreeing, agreement->bins, agreement->total,
           agreement->reference_total);
    if (agreement->worst_bin >= 0) {
        printf("  worst bin i=%" PRId64 " j=%" PRId64 " k=%" PRId64 " group=%" PRId64, index[0],
               index[1], index[2], index[3]);
        if (further.material_bin >= 0) {
            printf(" material_bin=%" PRId64, further.material_bin);
        }
        if (further.time_bin >= 0) {
            printf(" time_bin=%" PRId64, further.time_bin);
        }
        printf(": %.17g and %.17g, %.3g times the allowed difference\n", agreement->worst_value,
               agreement->worst_reference, agreement->worst_excess);
    }
}

/* Other batches give the same means but other deviations, so these count only on request. */
static bool report_quantity(const tt_comparison *comparison, const tt_comparison_details *details,
                            int32_t n, bool with_deviations)
{
    const tt_compared *compared = &comparison->quantities[n];
    print_agreement(compared->name, "", &compared->agreement, compared->worst_index,
                    details->worst[n]);
    const int64_t differing =
        compared->has_deviations ? compared->deviation_agreement.disagreeing : 0;
    if (with_deviations && !compared->has_deviations) {
        printf("%s_sd: missing from a result, as with one batch\n", compared->name);
        return false;
    }
    if (with_deviations) {
        print_agreement(compared->name, "_sd", &compared->deviation_agreement,
                        compared->worst_deviation_index, details->worst_deviation[n]);
    } else if (differing > 0 && compared->agreement.disagreeing == 0) {
        printf("  the deviations differ in %" PRId64
               " of the bins, as with other batches; --deviations counts that\n",
               differing);
    }
    return compared->agreement.disagreeing == 0 && (!with_deviations || differing == 0);
}

static int compare_results(const command_line *line, tt_error *error)
{
    double tolerance = DEFAULT_TOLERANCE;
    TRY(option_real(line, "rtol", &tolerance, error));
    tt_comparison comparison;
    tt_comparison_details details = {.size = sizeof details};
    TRY(tt_results_compare_with(line->operands[0], line->operands[1], tolerance, &comparison,
                                &details, error));
    bool agree = true;
    for (int32_t n = 0; n < comparison.count; n++) {
        const tt_compared *compared = &comparison.quantities[n];
        if (compared->found[0] && compared->found[1]) {
            agree &=
                report_quantity(&comparison, &details, n, option_text(line, "deviations") != NULL);
        } else {
            printf("%s: only in %s, so not compared\n", compared->name,
                   line->operands[compared->found[1]]);
        }
    }
    printf("The results %s (relative tolerance %g).\n", agree ? "agree" : "disagree", tolerance);
    return agree ? TT_OK : EXIT_DISAGREEMENT;
}

static const option_row compare_options[] = {
    {.name = "rtol", .value = "R", .help = "the difference allowed in a bin, relative to B (1e-9)"},
    {.name = "deviations", .help = "the deviations must agree too, not only the means"},
    {0}};

const command compare_command = {
    .name = "compare",
    .usage = "A B [--rtol R] [--deviations]",
    .summary = "Compare two results bin by bin, and give the worst bin and a verdict.",
    .details = "Each result is .csv or .h5. Differences of rounding size do not count.\n"
               "Exit status: 0 they agree, 1 they disagree, 2 they have different meshes or bins.",
    .groups = {{"Options", compare_options}},
    .min_operands = 2,
    .max_operands = 2,
    .run = compare_results,
};
