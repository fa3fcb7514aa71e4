#include "io/tracks/openmc_addresses.h"

#include "io/core.h"

#include <stdlib.h>
#include <string.h>

tt_status tt_link_list_add(tt_link_list *list, const tt_link *link, tt_runs *set, tt_error *error)
{
    if (list->count == list->capacity) {
        const int64_t capacity = tt_max(256, 2 * list->capacity);
        tt_link *links = realloc(list->links, capacity * sizeof *links);
        if (links == NULL) {
            return TT_OUT_OF_MEMORY(error);
        }
        *list = (tt_link_list){links, list->count, capacity};
    }
    list->links[list->count++] = *link;
    return tt_runs_add(set, link->group, link->file, link->id, error);
}

/* Runs that share an id are equal. Those of one file never do. */
static int by_place(const void *left, const void *right)
{
    const tt_run *a = left;
    const tt_run *b = right;
    if (a->file != b->file) {
        return a->file < b->file ? -1 : 1;
    }
    if (a->group != b->group) {
        return a->group < b->group ? -1 : 1;
    }
    return (a->first > b->last) - (a->last < b->first);
}

tt_status tt_link_list_order(const tt_link_list *list, const tt_runs *set, uint64_t **addresses,
                             tt_error *error)
{
    if (list->count == 0) {
        return TT_OK;
    }
    tt_run *runs = malloc(set->count * sizeof *runs);
    *addresses = calloc(list->count, sizeof **addresses);
    if (runs == NULL || *addresses == NULL) {
        free(runs);
        return TT_OUT_OF_MEMORY(error);
    }
    qsort(memcpy(runs, set->runs, set->count * sizeof *runs), set->count, sizeof *runs, by_place);
    for (const tt_link *link = list->links; link < list->links + list->count; link++) {
        const tt_run key = {link->group, link->file, link->id, .last = link->id};
        const tt_run *run = bsearch(&key, runs, set->count, sizeof key, by_place);
        (*addresses)[run->rank + link->id - run->first] = link->address;
    }
    free(runs);
    return TT_OK;
}
