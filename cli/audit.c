/* tracktally audit */
#include "cli/command.h"

#include <inttypes.h>

static void print_finding(const tt_audit_finding *finding, const char *worst_filters)
{
    printf("tally %d", finding->id);
    if (finding->name[0] != '\0') {
        printf(" \"%s\"", finding->name);
    }
    if (finding->particle[0] != '\0') {
        printf(", %s", finding->particle);
    }
    const tt_agreement *agreement = &finding->agreement;
    if (finding->obstacle[0] != '\0') {
        printf(": not checked: %s\n", finding->obstacle);
        return;
    }
    if (agreement->disagreeing > 0) {
        printf(": DISAGREES in %" PRId64 " of %" PRId64 " bins\n", agreement->disagreeing,
               agreement->bins);
    } else {
        printf(": agrees in all %" PRId64 " bins\n", agreement->bins);
    }
    if (agreement->worst_bin >= 0) {
        printf("  worst bin i=%" PRId64 " j=%" PRId64 " k=%" PRId64
               " group=%d%s%s: OpenMC %.15g, tracks %.15g\n",
               finding->worst_voxel[0], finding->worst_voxel[1], finding->worst_voxel[2],
               finding->worst_group, *worst_filters ? " " : "", worst_filters,
               agreement->worst_value, agreement->worst_reference);
    }
    const bool equal = agreement->total == agreement->reference_total;
    printf("  ratio of the totals, OpenMC to tracks: %.12f\n",
           equal ? 1 : agreement->total / agreement->reference_total);
}

static int report(const tt_audit *audit, bool strength_given, tt_error *error)
{
    printf("%" PRId64 " histories in %" PRId64 " active batches, source strength %.10g%s\n",
           audit->histories, audit->batches, audit->strength,
           strength_given || audit->strength == 1 ? "" : " (inferred; --strength sets it)");
    int checked = 0;
    int disagreeing = 0;
    for (int32_t n = 0; n < audit->finding_count; n++) {
        print_finding(&audit->findings[n], tt_audit_worst_filters(audit, n));
        checked += audit->findings[n].obstacle[0] == '\0';
        disagreeing += audit->findings[n].agreement.disagreeing > 0;
    }
    printf("%d agreeing, %d differing, %d skipped\n", checked - disagreeing, disagreeing,
           audit->finding_count - checked);
    if (checked == 0) {
        return FAIL(error, TT_BAD_INPUT,
                    "nothing was checked; an audit needs a track-length flux tally on a mesh");
    }
    return disagreeing > 0 ? EXIT_DISAGREEMENT : TT_OK;
}

static int run_audit(const command_line *line, tt_error *error)
{
    tt_audit_options options = {.track_paths = line->operands,
                                .track_count = line->operand_count - 1,
                                .statepoint_path = line->operands[line->operand_count - 1],
                                .relative_tolerance = 1e-9,
                                .kernel = option_text(line, "kernel")};
    TRY(option_real(line, "rtol", &options.relative_tolerance, error));
    TRY(option_real(line, "strength", &options.strength, error));
    tt_audit audit;
    TRY(tt_audit_run(&options, &audit, error));
    const int status = report(&audit, options.strength > 0, error);
    tt_audit_free(&audit);
    return status;
}

static const option_row audit_rows[] = {
    {"rtol", "R", "relative tolerance per bin (1e-9)", false},
    {"strength", "S", "strength of a fixed source (the ratio that most bins share)", false},
    {"kernel", "NAME", "the kernel that scores (auto)", false},
    {0},
};

const command audit_command = {
    .name = "audit",
    .usage = "TRACKS.h5... STATEPOINT.h5",
    .summary = "Recompute OpenMC's mesh tallies from its tracks, and compare.",
    .details = "Checks each track-length flux tally on a mesh, and lists the others.\n"
               "The exit status is 1 if one disagrees.\n",
    .groups = {{"Options", audit_rows}},
    .min_operands = 2,
    .max_operands = ANY_NUMBER,
    .run = run_audit,
};
