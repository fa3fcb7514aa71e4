/* Finds problems whose histories do not end. The graph of groups proves those that cannot; the
 * thickness of cells and a few trial histories find those that take too long. */
#include "core/error.h"
#include "walk/flight.h"
#include "walk/internal.h"

#include <stdlib.h>

enum { ALL_FACES = 63, TRIALS = 256, TRIALS_PER_GROUP = 2 };
/* No new trial starts after this many segments. */
#define TRIAL_BUDGET 1e6

typedef struct survey {
    const tt_regions *regions;
    int32_t materials;
    double *thickness; /* by material: the most that a cell has on all three axes; 0 if unused */
    bool *links;       /* element from * groups + to: whether a material in use scatters so */
    bool reached[TT_MAX_PROBLEM_GROUPS], absorbed[TT_MAX_PROBLEM_GROUPS];
} survey;

static double share(const double *cumulative, int32_t group)
{
    return cumulative[group] - (group > 0 ? cumulative[group - 1] : 0);
}

/* The chance that a collision in a medium scatters into a group. */
static double transfer_chance(const tt_regions *regions, int64_t medium, int32_t to)
{
    return regions->media[medium].scatter_ratio *
           share(regions->transfer + medium * regions->groups, to);
}

static void measure_cells(const survey *found)
{
    const tt_regions *regions = found->regions;
    const uint16_t *material = regions->cell_material;
    const double *x = regions->planes[0];
    const double *y = regions->planes[1];
    const double *z = regions->planes[2];
    for (int32_t k = 0; k < regions->cells[2]; k++) {
        for (int32_t j = 0; j < regions->cells[1]; j++) {
            const double across = fmin(y[j + 1] - y[j], z[k + 1] - z[k]);
            for (int32_t i = 0; i < regions->cells[0]; i++, material++) {
                found->thickness[*material] =
                    fmax(found->thickness[*material], fmin(x[i + 1] - x[i], across));
            }
        }
    }
}

/* Extends the marks to every group that links lead to or, if not `forward`, come from. */
static void spread(const survey *found, bool *marked, bool forward)
{
    const int32_t groups = found->regions->groups;
    int32_t pending[TT_MAX_PROBLEM_GROUPS];
    int32_t count = 0;
    for (int32_t group = 0; group < groups; group++) {
        if (marked[group]) {
            pending[count++] = group;
        }
    }
    while (count > 0) {
        const int32_t group = pending[--count];
        for (int32_t other = 0; other < groups; other++) {
            if (!marked[other] &&
                found->links[forward ? group * groups + other : other * groups + group]) {
                marked[other] = true;
                pending[count++] = other;
            }
        }
    }
}

static void follow_groups(survey *found)
{
    const tt_regions *regions = found->regions;
    const int32_t groups = regions->groups;
    for (int32_t index = 0; index < found->materials * groups; index++) {
        const tt_medium *medium = &regions->media[index];
        const int32_t from = index % groups;
        if (found->thickness[index / groups] > 0 && tt_is_finite(medium->mean_free_path)) {
            found->absorbed[from] |= medium->scatter_ratio < 1;
            for (int32_t to = medium->first_group; to <= medium->last_group; to++) {
                found->links[from * groups + to] |= transfer_chance(regions, index, to) > 0;
            }
        }
    }
    for (int32_t group = 0; group < groups; group++) {
        found->reached[group] = share(regions->spectrum, group) > 0;
    }
    spread(found, found->reached, true);
    spread(found, found->absorbed, false);
}

static tt_status check_group(const survey *found, int32_t group, tt_error *error)
{
    const tt_regions *regions = found->regions;
    if (regions->reflecting == ALL_FACES && !found->absorbed[group]) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "faces: the walk would never end: all faces reflect, and nothing absorbs "
                       "group %d or a group that it scatters into; add absorption or a vacuum face",
                       group);
    }
    for (int32_t material = 0; material < found->materials; material++) {
        const int32_t medium = material * regions->groups + group;
        const double depth = found->thickness[material] / regions->media[medium].mean_free_path;
        const double leaving = 1 - transfer_chance(regions, medium, group);
        if (depth * depth / 8 > TT_MAX_HISTORY_SEGMENTS && leaving * TT_MAX_HISTORY_SEGMENTS < 1) {
            return TT_FAIL(error, TT_BAD_INPUT,
                           "materials[%d].scatter[%d]: the walk would never end in practice: a "
                           "region is %.2g mean free paths thick and hardly absorbs this group",
                           material, group, depth);
        }
    }
    return TT_OK;
}

/* Walks up to `histories`, at least one, and gives their mean number of segments. */
static tt_status run_trials(const tt_walk_model *model, int histories, double budget, double *mean,
                            tt_error *error)
{
    double segments = 0;
    int history = 0;
    for (; history < histories && segments <= budget; history++) {
        tt_walker walker;
        tt_segment segment;
        tt_walker_start(&walker, model, true, history);
        while (tt_walker_fly(&walker, model, true, &segment)) {
            if (walker.flight > TT_MAX_HISTORY_SEGMENTS) {
                return TT_FAIL(
                    error, TT_BAD_INPUT,
                    "%s: the walk would never end in practice: a trial history was still "
                    "going after %g segments, in group %d of material %d; add absorption "
                    "or a vacuum face on its way",
                    model->source.kind == TT_SOURCE_BEAM ? "source" : "materials",
                    TT_MAX_HISTORY_SEGMENTS, walker.group, segment.material);
            }
        }
        segments += walker.flight;
    }
    *mean = segments / history;
    return TT_OK;
}

/* Trials start in every group that can be reached, since a rare one may be the trap. Their seeds
 * are fixed, so that the verdict does not depend on the user's. */
static tt_status try_groups(const survey *found, const tt_walk_model *model, tt_error *error)
{
    double budget = 10 * TRIAL_BUDGET;
    for (int32_t group = 0; group < model->regions.groups && budget > 0; group++) {
        tt_walk_model trial = *model;
        trial.seed = (uint64_t)group + 1;
        trial.regions.first_source_group = trial.regions.last_source_group = group;
        if (trial.source.kind == TT_SOURCE_BEAM && share(model->regions.spectrum, group) == 0) {
            trial.source.kind = TT_SOURCE_POINT;
        }
        double mean = 0;
        if (found->reached[group]) {
            TT_TRY(run_trials(&trial, TRIALS_PER_GROUP, TRIAL_BUDGET, &mean, error));
        }
        budget -= TRIALS_PER_GROUP * mean;
    }
    return TT_OK;
}

static tt_status check_survey(survey *found, const tt_walk_model *model, double *expected_segments,
                              tt_error *error)
{
    measure_cells(found);
    follow_groups(found);
    for (int32_t group = 0; group < model->regions.groups; group++) {
        if (found->reached[group]) {
            TT_TRY(check_group(found, group, error));
        }
    }
    tt_walk_model trial = *model;
    trial.seed = 0;
    TT_TRY(run_trials(&trial, TRIALS, TRIAL_BUDGET, expected_segments, error));
    return try_groups(found, model, error);
}

tt_status tt_problem_check_ending(const tt_walk_model *model, int32_t materials,
                                  double *expected_segments, tt_error *error)
{
    const size_t groups = (size_t)model->regions.groups;
    survey found = {.regions = &model->regions,
                    .materials = materials,
                    .thickness = calloc((size_t)materials, sizeof(double)),
                    .links = calloc(groups * groups, sizeof(bool))};
    const tt_status status = found.thickness != NULL && found.links != NULL
                                 ? check_survey(&found, model, expected_segments, error)
                                 : TT_OUT_OF_MEMORY(error);
    free(found.thickness);
    free(found.links);
    return status;
}
