#include "io/results/judge.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The floor, as a share of the largest score in or next to a bin. */
#define ROUNDING 1e-13
/* Below this share of a neighbour, a score is no sliver of its tracks but one of far less weight.
 */
#define FAINTEST_SLIVER 1e-20

static double *entry_at(const tt_judge *judge, int64_t n)
{
    return &judge->window.values[n * judge->window.width];
}

static const double *parts_of(const double *entry, int quantity)
{
    return &entry[TT_INDICES + TT_ENTRY_PARTS * quantity];
}

/* Whether the entries are two or more planes apart. */
static bool is_far_behind(const double *entry, const double *later)
{
    bool far = entry[2] + 1 < later[2];
    for (int a = TT_GROUP; a < TT_INDICES; a++) {
        far |= entry[a] != later[a];
    }
    return far;
}

static double size_around(const tt_judge *judge, const double *entry, int quantity)
{
    const double own = parts_of(entry, quantity)[TT_ENTRY_SIZE];
    double largest = own;
    for (int n = 0; n < 3 * 3 * 3 && !judge->lacks_neighbours; n++) {
        const int step[3] = {n % 3 - 1, n / 3 % 3 - 1, n / 9 - 1};
        const double key[TT_INDICES] = {entry[0] + step[0],     entry[1] + step[1],
                                        entry[2] + step[2],     entry[TT_GROUP],
                                        entry[TT_MATERIAL_BIN], entry[TT_TIME_BIN]};
        const double *neighbour = bsearch(key, judge->window.values, judge->window.count,
                                          judge->window.width * sizeof *key, tt_row_order);
        const double size = neighbour ? parts_of(neighbour, quantity)[TT_ENTRY_SIZE] : 0;
        if (own >= FAINTEST_SLIVER * size) {
            largest = fmax(largest, size);
        }
    }
    return largest;
}

/* Judges the means (part 0) or the deviations (1) of a bin. */
static void judge_part(tt_judge *judge, const double *entry, int quantity, int part)
{
    const double *parts = parts_of(entry, quantity);
    const double value = parts[TT_ENTRY_VALUE + part];
    const double reference = parts[TT_ENTRY_REFERENCE + part];
    const double difference = fabs(value - reference);
    const double size = parts[TT_ENTRY_SIZE];
    double floor = ROUNDING * size;
    if (part == 1 && difference > 0) {
        /* A variance is a difference of squares, so it is the variance that has this rounding. */
        floor *= fmax(1, fmin(size / (value + reference), 1 / sqrt(ROUNDING)));
    }
    if (difference > floor && difference <= ROUNDING * judge->largest_size) {
        floor = fmax(floor, ROUNDING * size_around(judge, entry, quantity));
    }
    tt_compared *compared = &judge->quantities[quantity];
    tt_agreement *agreement = part == 0 ? &compared->agreement : &compared->deviation_agreement;
    int64_t *worst_index = part == 0 ? compared->worst_index : compared->worst_deviation_index;
    const int64_t number = agreement->bins;
    tt_agreement_add(agreement, number, value, reference, judge->relative_tolerance, floor);
    if (agreement->worst_bin != number) {
        return;
    }
    for (int a = 0; a <= TT_GROUP; a++) {
        worst_index[a] = (int64_t)entry[a];
    }
    tt_further_index *further = part == 0 ? judge->details.worst : judge->details.worst_deviation;
    further[quantity] =
        (tt_further_index){(int64_t)entry[TT_MATERIAL_BIN], (int64_t)entry[TT_TIME_BIN]};
}

static void judge_entry(tt_judge *judge, const double *entry)
{
    for (int quantity = 0; quantity < judge->count; quantity++) {
        judge_part(judge, entry, quantity, 0);
        if (judge->quantities[quantity].has_deviations) {
            judge_part(judge, entry, quantity, 1);
        }
    }
}

tt_status tt_judge_add(tt_judge *judge, const double *entry, tt_error *error)
{
    tt_row_list *window = &judge->window;
    window->width = parts_of(entry, judge->count) - entry;
    while (judge->judged < window->count && is_far_behind(entry_at(judge, judge->judged), entry)) {
        judge_entry(judge, entry_at(judge, judge->judged++));
    }
    const double *waiting = judge->judged < window->count ? entry_at(judge, judge->judged) : entry;
    int64_t stale = 0;
    while (stale < judge->judged && is_far_behind(entry_at(judge, stale), waiting)) {
        stale++;
    }
    if (stale > 0) {
        window->count -= stale;
        judge->judged -= stale;
        memmove(window->values, entry_at(judge, stale),
                window->count * window->width * sizeof *entry);
    }
    for (int quantity = 0; quantity < judge->count; quantity++) {
        judge->largest_size = fmax(judge->largest_size, parts_of(entry, quantity)[TT_ENTRY_SIZE]);
    }
    return tt_row_list_add(window, entry, error);
}

void tt_judge_finish(tt_judge *judge)
{
    while (judge->judged < judge->window.count) {
        judge_entry(judge, entry_at(judge, judge->judged++));
    }
}
