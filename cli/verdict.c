#include "cli/verdict.h"

#include "cli/options/tracks.h"
#include "cli/options/walk.h"

#include <inttypes.h>
#include <string.h>

static void print_bin(const tt_tally *tally, int64_t bin)
{
    const tt_tally_options *options = tt_tally_describe(tally);
    const tt_mesh_options *mesh = tt_mesh_describe(options->mesh);
    fputs("voxel ", stderr);
    for (int a = 0; a < 3; a++) {
        fprintf(stderr, "%s%" PRId64, a > 0 ? "," : "", bin % mesh->axis[a].count);
        bin /= mesh->axis[a].count;
    }
    if (options->groups > 0) {
        fprintf(stderr, ", group %" PRId64, bin % options->groups);
        bin /= options->groups;
    }
    const tt_tally_details *details = tt_tally_describe_details(tally);
    if (details->material_bins > 0) {
        fprintf(stderr, ", material %d", details->materials[bin % details->material_bins]);
        bin /= details->material_bins;
    }
    if (details->time_bins > 0) {
        fprintf(stderr, ", time bin %" PRId64, bin);
    }
}

static void print_suspect(const tt_tally *tally, tt_track_reader *reader, const tt_suspect *suspect)
{
    fprintf(stderr, "    history %" PRId64, suspect->history);
    /* OpenMC's histories are numbered by their positions. */
    tt_history_identity identity;
    if (reader != NULL &&
        tt_track_reader_identify(reader, suspect->history, &identity, NULL) == TT_OK &&
        identity.batch > 0 && identity.number == suspect->history) {
        fprintf(stderr, " (batch %" PRId64 ", generation %" PRId64 ", particle %" PRId64 ")",
                identity.batch, identity.generation, identity.particle);
    }
    fprintf(stderr, " leads %" PRId64 " of them, with %.3g%% of ", suspect->bins,
            100 * suspect->top_share);
    print_bin(tally, suspect->bin);
    fputc('\n', stderr);
}

static void add_name(named_histories *named, int64_t number)
{
    for (int n = 0; n < named->count; n++) {
        if (named->numbers[n] == number) {
            return;
        }
    }
    named->numbers[named->count++] = number;
}

void print_verdict(tt_tally *tally, tt_track_reader *reader, named_histories *named)
{
    const tt_tally_options *options = tt_tally_describe(tally);
    const int32_t columns =
        tt_tally_describe_details(tally)->diagnose ? 1 + options->response_count : 0;
    named->count = 0;
    for (int32_t column = 0; column < columns; column++) {
        tt_verdict verdict = {.size = sizeof verdict};
        tt_error error;
        if (tt_tally_verdict(tally, column, &verdict, &error) != TT_OK) {
            fprintf(stderr, "warning: the diagnosis is written, but has no summary: %s\n",
                    error.message);
            return;
        }
        fprintf(stderr,
                "  diagnosis of %-6s %" PRId64 " of %" PRId64 " scored bins fail: %" PRId64
                " by a relative error over %g, %" PRId64 " by a variance of the variance over %g\n",
                column > 0 ? options->responses[column - 1].name : "flux", verdict.failing_bins,
                verdict.scored_bins, verdict.high_error_bins, TT_FAILING_LEVEL,
                verdict.high_vov_bins, TT_FAILING_LEVEL);
        for (int64_t n = 0; n < verdict.suspect_count; n++) {
            print_suspect(tally, reader, &verdict.suspects[n]);
            add_name(named, verdict.suspects[n].history);
        }
    }
}

/* As a shell would read it back. */
static void print_word(const char *word)
{
    static const char plain[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_+-=.,:/@";
    const char *quote = *word == '\0' || word[strspn(word, plain)] != '\0' ? "'" : "";
    fprintf(stderr, " %s", quote);
    for (; *word != '\0'; word++) {
        fprintf(stderr, *word == '\'' ? "%c\\''" : "%c", *word);
    }
    fputs(quote, stderr);
}

static void print_options(const command_line *line, const option_row *rows, const char *but,
                          const char *nor)
{
    for (const option_row *row = rows; row->name != NULL; row++) {
        const char *value = option_text(line, row->name);
        if (value != NULL && strcmp(row->name, but) != 0 && strcmp(row->name, nor) != 0) {
            fprintf(stderr, " --%s", row->name);
            print_word(value);
        }
    }
}

void print_way_to_tracks(const command_line *line, const named_histories *named)
{
    if (named->count == 0) {
        return;
    }
    if (line->operand_count == 0) {
        fputs("  to see the first    tracktally walk", stderr);
        print_options(line, walk_rows, "histories", "first-history");
        fprintf(stderr, " --first-history %" PRId64 " --histories 1", named->numbers[0]);
    } else {
        fputs("  to see them         tracktally extract", stderr);
        for (int n = 0; n < line->operand_count; n++) {
            print_word(line->operands[n]);
        }
        print_options(line, track_rows, "particle", "");
        for (int n = 0; n < named->count; n++) {
            fprintf(stderr, "%s%" PRId64, n > 0 ? "," : " --only ", named->numbers[n]);
        }
    }
    fputs(" -o worst.csv\n", stderr);
}
