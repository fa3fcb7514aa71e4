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
    return &entry[TT_GROUP + 1 + TT_ENTRY_PARTS * quantity];
}

/* Whether the entries are two or more planes apart. */
static bool is_far_behind(const double *entry, const double *later)
{
    return entry[TT_GROUP] < later[TT_GROUP] || entry[2] + 1 < later[2];
}

static double size_around(const tt_judge *judge, const double *entry, int quantity)
{
    const double own = parts_of(entry, quantity)[TT_ENTRY_SIZE];
    double largest = own;
    for (int n = 0; n < 3 * 3 * 3; n++) {
        const int step[3] = {n % 3 - 1, n / 3 % 3 - 1, n / 9 - 1};
        const double key[4] = {entry[0] + step[0], entry[1] + step[1], entry[2] + step[2],
                               entry[TT_GROUP]};
        const double *neighbour = bsearch(key, judge->window.values, judge->window.count,
                                          judge->window.width * sizeof *key, tt_row_order);
        const double size = neighbour ? parts_of(neighbour, quantity)[TT_ENTRY_SIZE] : 0;
        if (own >= FAINTEST_SLIVER * size) {
            largest = fmax(largest, size);
        }
    }
    return largest;
}

static void judge_entry(const tt_judge *judge, const double *entry)
{
    for (int quantity = 0; quantity < judge->count; quantity++) {
        const double *parts = parts_of(entry, quantity);
        const double difference = fabs(parts[TT_ENTRY_VALUE] - parts[TT_ENTRY_REFERENCE]);
        double floor = ROUNDING * parts[TT_ENTRY_SIZE];
        if (difference > floor && difference <= ROUNDING * judge->largest_size) {
            floor = ROUNDING * size_around(judge, entry, quantity);
        }
        tt_compared *compared = &judge->quantities[quantity];
        const int64_t number = compared->agreement.bins;
        tt_agreement_add(&compared->agreement, number, parts[TT_ENTRY_VALUE],
                         parts[TT_ENTRY_REFERENCE], judge->relative_tolerance, floor);
        for (int a = 0; a < 4 && compared->agreement.worst_bin == number; a++) {
            compared->worst_index[a] = (int64_t)entry[a];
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
