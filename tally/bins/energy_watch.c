/* Notices energies that score without an error, yet probably not as the user meant. */
#include "core/error.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* As numbers, energies in MeV seldom pass the first and never the second. */
#define HIGHEST_LIKELY_MEV 100.0
#define HIGHEST_MEV 1e4
#define EV_PER_MEV 1e6

enum { EDGE_FILTER_BITS = 14 };

struct tt_energy_watch {
    const tt_tally_options *options;
    bool is_by_particle;
    double lowest, highest, lowest_on_edge;
    double *edges; /* rising */
    size_t edge_count;
    bool may_be_edge[1 << EDGE_FILTER_BITS]; /* by hash, which spares most energies the search */
};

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

static tt_status add_edges(tt_energy_watch *watch, const double *edges, size_t count,
                           tt_error *error)
{
    const size_t bytes = count * sizeof *edges;
    const size_t held = watch->edge_count;
    if (count == 0 || (count <= held && memcmp(watch->edges + held - count, edges, bytes) == 0)) {
        return TT_OK; /* the responses of one file share their ranges */
    }
    double *all = realloc(watch->edges, held * sizeof *all + bytes);
    if (all == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    watch->edges = all;
    for (size_t n = 0; n < count; n++) {
        all[watch->edge_count++] = edges[n];
        watch->may_be_edge[hash_of(edges[n])] = true;
    }
    return TT_OK;
}

/* Upper edges only, as the lowest edge of all is inside by either rule. */
static tt_status list_edges(tt_energy_watch *watch, tt_error *error)
{
    const tt_tally_options *options = watch->options;
    if (options->groups > 0) {
        TT_TRY(add_edges(watch, options->energy_edges + 1, options->groups, error));
    }
    for (int32_t n = 0; n < options->response_count; n++) {
        const tt_response *response = &options->responses[n];
        if (response->energy_high != NULL) {
            TT_TRY(add_edges(watch, response->energy_high, response->rows, error));
        }
    }
    if (watch->edge_count > 0) {
        qsort(watch->edges, watch->edge_count, sizeof *watch->edges, by_value);
    }
    return TT_OK;
}

tt_status tt_energy_watch_create(const tt_tally *tally, tt_energy_watch **watch, tt_error *error)
{
    TT_NEED(watch, error);
    *watch = NULL;
    TT_NEED(tally, error);
    tt_energy_watch *made = calloc(1, sizeof *made);
    if (made == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    made->options = tt_tally_describe(tally);
    made->is_by_particle = tt_tally_describe_details(tally)->response_particles != NULL;
    made->lowest = made->lowest_on_edge = INFINITY;
    made->highest = -INFINITY;
    const tt_status status = list_edges(made, error);
    if (status != TT_OK) {
        tt_energy_watch_destroy(made);
        return status;
    }
    *watch = made;
    return TT_OK;
}

void tt_energy_watch_destroy(tt_energy_watch *watch)
{
    if (watch != NULL) {
        free(watch->edges);
        free(watch);
    }
}

static bool is_edge(const tt_energy_watch *watch, double energy)
{
    return watch->may_be_edge[hash_of(energy)] &&
           bsearch(&energy, watch->edges, watch->edge_count, sizeof energy, by_value) != NULL;
}

tt_status tt_energy_watch_add(tt_energy_watch *watch, const tt_segments *segments, tt_error *error)
{
    TT_NEED(watch, error);
    TT_NEED(segments, error);
    if (segments->count < 0) {
        return TT_FAIL(error, TT_BAD_INPUT, "the number of segments is negative");
    }
    if (segments->memory == TT_DEVICE) {
        return TT_FAIL(error, TT_BAD_INPUT, "an energy watch takes host arrays only");
    }
    if (segments->count == 0 || segments->energy == NULL ||
        (watch->options->groups == 0 && watch->options->response_count == 0)) {
        return TT_OK;
    }
    TT_NEED(segments->length, error);
    for (int64_t n = 0; n < segments->count; n++) {
        const double energy = segments->energy[n];
        if (energy < watch->lowest) {
            watch->lowest = energy;
        }
        if (energy > watch->highest) {
            watch->highest = energy;
        }
        if (energy < watch->lowest_on_edge && is_edge(watch, energy) && segments->length[n] > 0) {
            watch->lowest_on_edge = energy;
        }
    }
    return TT_OK;
}

void tt_energy_watch_export(const tt_energy_watch *watch, double seen[TT_ENERGY_WATCH_VALUES])
{
    if (watch != NULL && seen != NULL) {
        seen[0] = watch->lowest;
        seen[1] = -watch->highest;
        seen[2] = watch->lowest_on_edge;
    }
}

void tt_energy_watch_import(tt_energy_watch *watch, const double seen[TT_ENERGY_WATCH_VALUES])
{
    if (watch != NULL && seen != NULL) {
        watch->lowest = fmin(watch->lowest, seen[0]);
        watch->highest = fmax(watch->highest, -seen[1]);
        watch->lowest_on_edge = fmin(watch->lowest_on_edge, seen[2]);
    }
}

double tt_energy_watch_edge(const tt_energy_watch *watch)
{
    return watch != NULL && watch->lowest_on_edge < INFINITY ? watch->lowest_on_edge : NAN;
}

/* Whether the tracks lie as far below a table's top as energies in MeV would. */
static bool tracks_look_like_mev(double highest, double top)
{
    return highest > 0 &&
           (highest <= HIGHEST_LIKELY_MEV ? top >= EV_PER_MEV
                                          : highest <= HIGHEST_MEV && top >= highest * EV_PER_MEV);
}

static bool table_looks_like_mev(double highest, double top)
{
    return top <= HIGHEST_MEV && highest > HIGHEST_MEV && highest <= top * EV_PER_MEV;
}

typedef struct unit_check {
    const tt_energy_watch *watch;
    const tt_counts *counts;
    const char *remedy; /* NULL if the tracks state their unit */
    char text[1024];
} unit_check;

#define ADD_TEXT(check, ...)                                                                       \
    snprintf((check)->text + strlen((check)->text), sizeof((check)->text) - strlen((check)->text), \
             __VA_ARGS__)

static void check_groups(unit_check *check)
{
    const tt_tally_options *options = check->watch->options;
    const tt_counts *counts = check->counts;
    if (options->groups == 0) {
        return;
    }
    const double top = options->energy_edges[options->groups];
    if (counts->segments_outside_energy > counts->segments / 2) {
        ADD_TEXT(check, "%" PRId64 " of %" PRId64 " segments miss the energy groups",
                 counts->segments_outside_energy, counts->segments);
    } else if (options->groups > 1 && check->remedy != NULL &&
               tracks_look_like_mev(check->watch->highest, top)) {
        ADD_TEXT(check, "the tracks miss the upper energy groups by far");
    } else {
        return;
    }
    ADD_TEXT(check, "; are both in eV, or is one in MeV?\n  groups  %g to %g eV\n",
             options->energy_edges[0], top);
}

static void check_response(unit_check *check, const tt_response *response, bool many_miss)
{
    const double *highs = response->energy_high != NULL ? response->energy_high : response->energy;
    double low = INFINITY;
    double top = -INFINITY;
    for (int64_t row = 0; row < response->rows; row++) {
        low = fmin(low, response->energy[row]);
        top = fmax(top, highs[row]);
    }
    if (check->remedy != NULL && tracks_look_like_mev(check->watch->highest, top)) {
        ADD_TEXT(
            check,
            "the tracks lie far below the top of response %s; if their energies are in MeV, %s",
            response->name, check->remedy);
    } else if (many_miss && table_looks_like_mev(check->watch->highest, top)) {
        ADD_TEXT(check,
                 "the tracks reach far above response %s; its energies must be in eV, not MeV",
                 response->name);
    } else {
        return;
    }
    ADD_TEXT(check, "\n  table   %g to %g eV\n", low, top);
}

bool tt_energy_watch_warning(const tt_energy_watch *watch, const tt_counts *counts,
                             const char *remedy, char *text, size_t size)
{
    if (watch == NULL || counts == NULL) {
        return false;
    }
    unit_check check = {.watch = watch, .counts = counts, .remedy = remedy};
    check_groups(&check);
    const int64_t in_groups = counts->segments - counts->segments_outside_energy;
    if (in_groups > 0 && counts->segments_without_response >= in_groups) {
        ADD_TEXT(&check, "every segment misses a response's energies (eV or MeV?)%s\n",
                 watch->is_by_particle ? ", materials or particles" : " or materials");
    }
    for (int32_t n = 0; n < watch->options->response_count && check.text[0] == '\0'; n++) {
        check_response(&check, &watch->options->responses[n],
                       counts->segments_without_response > in_groups / 4);
    }
    if (check.text[0] == '\0') {
        return false;
    }
    if (watch->lowest <= watch->highest) { /* it sees none of a device's segments */
        ADD_TEXT(&check, "  tracks  %g to %g eV", watch->lowest, watch->highest);
    }
    snprintf(text, text != NULL ? size : 0, "%s", check.text);
    return true;
}
