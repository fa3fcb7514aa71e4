#include "cli/job/edge_watch.h"

#include "cli/ranks/ranks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static size_t hash_of(double energy)
{
    uint64_t bits;
    memcpy(&bits, &energy, sizeof bits);
    return (bits ^ bits >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> (64 - EDGE_FILTER_BITS);
}

static int by_value(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

static tt_status add_edges(edge_watch *watch, const double *edges, size_t count, tt_error *error)
{
    const size_t bytes = count * sizeof *edges;
    if (count <= watch->count && memcmp(watch->edges + watch->count - count, edges, bytes) == 0) {
        return TT_OK; /* the responses of one file */
    }
    double *all = realloc(watch->edges, watch->count * sizeof *all + bytes);
    if (all == NULL) {
        return FAIL(error, TT_NO_RESOURCE, "out of memory");
    }
    watch->edges = all;
    for (size_t n = 0; n < count; n++) {
        all[watch->count++] = edges[n];
        watch->may_be_edge[hash_of(edges[n])] = true;
    }
    return TT_OK;
}

/* Upper edges only, as the lowest edge of all is inside by either rule. */
tt_status edge_watch_start(edge_watch *watch, const tt_tally_options *options, tt_error *error)
{
    watch->lowest_met = INFINITY;
    if (options->groups > 0) {
        TRY(add_edges(watch, options->energy_edges + 1, options->groups, error));
    }
    for (int32_t n = 0; n < options->response_count; n++) {
        const tt_response *response = &options->responses[n];
        if (response->energy_high != NULL) {
            TRY(add_edges(watch, response->energy_high, response->rows, error));
        }
    }
    if (watch->count > 0) {
        qsort(watch->edges, watch->count, sizeof *watch->edges, by_value);
    }
    return TT_OK;
}

void edge_watch_add(edge_watch *watch, const tt_segments *segments)
{
    for (int64_t n = 0; watch->count > 0 && segments->energy != NULL && n < segments->count; n++) {
        const double energy = segments->energy[n];
        if (watch->may_be_edge[hash_of(energy)] && energy < watch->lowest_met &&
            segments->length[n] > 0 &&
            bsearch(&energy, watch->edges, watch->count, sizeof energy, by_value) != NULL) {
            watch->lowest_met = energy;
        }
    }
}

tt_status edge_watch_gather(edge_watch *watch, tt_error *error)
{
    return ranks_minimum(&watch->lowest_met, 1, error);
}

void edge_watch_warn(const edge_watch *watch)
{
    if (watch->count > 0 && watch->lowest_met < INFINITY) {
        fprintf(stderr,
                "warning: tracks of exactly %.15g eV lie on the edge of a group or a response's "
                "range, and count as above it; --on-edge lower counts them as below, as OpenMC "
                "does, and --on-edge upper keeps this\n",
                watch->lowest_met);
    }
}

void edge_watch_free(edge_watch *watch)
{
    free(watch->edges);
}
