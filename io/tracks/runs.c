#include "io/tracks/runs.h"

#include "io/core.h"

#include <stdlib.h>

static int compare(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int by_number(const void *left, const void *right)
{
    const tt_run *a = left;
    const tt_run *b = right;
    return 4 * compare(a->group, b->group) + 2 * compare(a->first, b->first) +
           compare(a->file, b->file);
}

static int by_file(const void *left, const void *right)
{
    const int order = compare(((const tt_run *)left)->file, ((const tt_run *)right)->file);
    return order != 0 ? order : by_number(left, right);
}

/* Extends the last run if `next` touches it. */
static bool join(tt_runs *set, const tt_run *next)
{
    tt_run *run = set->count > 0 ? &set->runs[set->count - 1] : NULL;
    if (run == NULL || run->group != next->group || run->file != next->file ||
        next->first < run->first || next->first - 1 > run->last) {
        return false;
    }
    run->last = tt_max(run->last, next->last);
    return true;
}

static void compact(tt_runs *set)
{
    const int64_t count = set->count;
    if (count > 0) {
        qsort(set->runs, count, sizeof *set->runs, by_file);
    }
    set->count = 0;
    for (int64_t index = 0; index < count; index++) {
        if (!join(set, &set->runs[index])) {
            set->runs[set->count++] = set->runs[index];
        }
    }
}

/* Leaves half of the array free, so that sorting stays rare. */
static tt_status make_room(tt_runs *set, tt_error *error)
{
    compact(set);
    if (2 * set->count < set->capacity) {
        return TT_OK;
    }
    if (set->count >= TT_MAX_RUNS) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "the ids of the tracks are scattered over more than %d ranges, the limit",
                       TT_MAX_RUNS);
    }
    const int64_t capacity = tt_max(256, 2 * set->capacity);
    tt_run *runs = realloc(set->runs, capacity * sizeof *runs);
    if (runs == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    set->runs = runs;
    set->capacity = capacity;
    return TT_OK;
}

tt_status tt_runs_add(tt_runs *set, int64_t group, int32_t file, int64_t number, tt_error *error)
{
    const tt_run single = {.group = group, .file = file, .first = number, .last = number};
    if (join(set, &single)) {
        return TT_OK;
    }
    if (set->count == set->capacity) {
        TT_TRY(make_room(set, error));
    }
    set->runs[set->count++] = single;
    return TT_OK;
}

int64_t tt_runs_finish(tt_runs *set)
{
    compact(set);
    if (set->count > 0) {
        qsort(set->runs, set->count, sizeof *set->runs, by_number);
    }
    int64_t total = 0;
    for (int64_t index = 0; index < set->count; index++) {
        set->runs[index].rank = total;
        total += set->runs[index].last - set->runs[index].first + 1;
    }
    return total;
}

const tt_run *tt_runs_nth(const tt_runs *set, int64_t n)
{
    const tt_run *run = set->runs;
    for (int64_t count = set->count; count > 1; count -= count / 2) {
        run += run[count / 2].rank <= n ? count / 2 : 0;
    }
    return run;
}

void tt_runs_free(tt_runs *set)
{
    free(set->runs);
    *set = (tt_runs){0};
}
