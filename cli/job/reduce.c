#include "cli/job/reduce.h"

#include "cli/command.h"
#include "cli/ranks/ranks.h"

#include <stdlib.h>

enum { MESSAGE_WORDS = 1 << 18, WORD = sizeof(int64_t) };

tally_reducer reducer_create(tt_error *error)
{
    tally_reducer reducer = {
        .bins = calloc(MESSAGE_WORDS, WORD), .words = calloc(MESSAGE_WORDS, WORD), .error = error};
    if (reducer.bins == NULL || reducer.words == NULL) {
        reducer.status = FAIL(error, TT_NO_RESOURCE, "out of memory");
    }
    return reducer;
}

void reducer_free(tally_reducer *reducer)
{
    free(reducer->bins);
    free(reducer->words);
}

/* What is sent ahead of the bins. */
typedef struct state_header {
    tt_counts counts; /* of ended batches only */
    tt_filter_counts outside;
    int64_t extras;
} state_header;

static state_header header_of(tally_reducer *reducer, tt_tally *tally, tt_part part)
{
    tt_counts counts = {0};
    tt_filter_counts outside = {.size = sizeof outside};
    unsigned extras = 0;
    if (reducer->status == TT_OK && part == TT_ENDED_BATCHES) {
        reducer->status = tt_tally_counts(tally, &counts, reducer->error);
    }
    if (reducer->status == TT_OK && part == TT_ENDED_BATCHES) {
        reducer->status = tt_tally_filter_counts(tally, &outside, reducer->error);
    }
    if (reducer->status == TT_OK) {
        reducer->status = tt_tally_extras(tally, part, &extras, reducer->error);
    }
    return (state_header){counts, outside, extras};
}

/* A message that is not full is the last. */
static void send_tally(tally_reducer *reducer, tt_tally *tally, tt_part part, int to)
{
    const state_header header = header_of(reducer, tally, part);
    ranks_send(to, &header, sizeof header);
    const unsigned extras = (unsigned)header.extras;
    const int64_t words = tt_tally_state_width(tally, part, extras);
    const int64_t capacity = MESSAGE_WORDS / words;
    int64_t count = 0;
    do {
        if (reducer->status == TT_OK) {
            const int64_t first_bin = count > 0 ? reducer->bins[count - 1] + 1 : 0;
            reducer->status =
                tt_tally_export_state(tally, part, extras, first_bin, capacity, reducer->bins,
                                      reducer->words, &count, reducer->error);
        }
        if (reducer->status != TT_OK) {
            count = 0;
        }
        ranks_send(to, reducer->bins, count * WORD);
        ranks_send(to, reducer->words, count * words * WORD);
    } while (count == capacity);
}

static void receive_tally(tally_reducer *reducer, tt_tally *tally, tt_part part, int from)
{
    state_header header;
    ranks_receive(from, &header, sizeof header);
    const unsigned extras = (unsigned)header.extras;
    const int64_t capacity = MESSAGE_WORDS / tt_tally_state_width(tally, part, extras);
    int64_t count = 0;
    do {
        count = (int64_t)ranks_receive(from, reducer->bins, MESSAGE_WORDS * WORD) / WORD;
        ranks_receive(from, reducer->words, MESSAGE_WORDS * WORD);
        if (reducer->status == TT_OK) {
            reducer->status = tt_tally_import_state(tally, part, extras, &header.counts, count,
                                                    reducer->bins, reducer->words, reducer->error);
        }
    } while (count == capacity);
    tt_tally_add_counts(tally, &header.counts);
    if (reducer->status == TT_OK) {
        reducer->status = tt_tally_add_filter_counts(tally, &header.outside, reducer->error);
    }
}

void reduce_tally(tally_reducer *reducer, tt_tally *tally, tt_part part, int first, int end)
{
    const int rank = rank_index();
    for (int step = 1; step < end - first; step *= 2) {
        if ((rank - first) & step) {
            send_tally(reducer, tally, part, rank - step);
            return;
        }
        if (rank + step < end) {
            receive_tally(reducer, tally, part, rank + step);
        }
    }
}
