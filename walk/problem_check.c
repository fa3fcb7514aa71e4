/* Checks the values of a problem, before anything is built from them. */
#include "core/error.h"
#include "core/segment.h"
#include "walk/internal.h"

#include <inttypes.h>
#include <stdio.h>

/* Lets a row of decimal numbers add up to its total, and no more than that. */
#define SCATTER_ROUNDING 1e-12

static bool is_amount(double value)
{
    return value >= 0 && value <= TT_LONGEST;
}

int32_t tt_problem_find_material(const tt_problem *problem, int32_t id)
{
    for (int32_t index = 0; index < problem->material_count; index++) {
        if (problem->materials[index].id == id) {
            return index;
        }
    }
    return -1;
}

double tt_problem_scattering(const tt_problem *problem, const tt_material *material, int32_t group)
{
    double sum = 0;
    for (int32_t to = 0; to < problem->groups && material->scatter != NULL; to++) {
        sum += material->scatter[group * problem->groups + to];
    }
    const double total = material->total[group];
    return fabs(sum - total) <= SCATTER_ROUNDING * total ? total : sum;
}

static tt_status check_count(const char *key, const void *list, int32_t count, int32_t most,
                             tt_error *error)
{
    if (list == NULL || count < 1 || count > most) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s: there are %d; give from 1 to %d", key,
                       list == NULL ? 0 : count, most);
    }
    return TT_OK;
}

static tt_status check_sizes(const tt_problem *problem, tt_error *error)
{
    TT_TRY(
        check_count("energies", problem->energies, problem->groups, TT_MAX_PROBLEM_GROUPS, error));
    TT_TRY(check_count("materials", problem->materials, problem->material_count,
                       TT_MAX_PROBLEM_MATERIALS, error));
    TT_TRY(check_count("regions", problem->regions, problem->region_count, TT_MAX_PROBLEM_REGIONS,
                       error));
    if ((int64_t)problem->material_count * problem->groups * problem->groups >
        TT_MAX_PROBLEM_TRANSFERS) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "materials: %d matrices of %d groups pass the limit of %" PRId64
                       " elements; use fewer materials or groups",
                       problem->material_count, problem->groups, TT_MAX_PROBLEM_TRANSFERS);
    }
    return TT_OK;
}

static tt_status check_cross_sections(const tt_problem *problem, int32_t index, int32_t group,
                                      tt_error *error)
{
    const tt_material *material = &problem->materials[index];
    const double total = material->total[group];
    if (!is_amount(total)) {
        return TT_FAIL(error, TT_BAD_INPUT, "materials[%d].total[%d]: %g is not from 0 to %g",
                       index, group, total, TT_LONGEST);
    }
    for (int32_t to = 0; to < problem->groups && material->scatter != NULL; to++) {
        const double value = material->scatter[group * problem->groups + to];
        if (!is_amount(value)) {
            return TT_FAIL(error, TT_BAD_INPUT,
                           "materials[%d].scatter[%d][%d]: %g is not from 0 to %g", index, group,
                           to, value, TT_LONGEST);
        }
    }
    const double scattering = tt_problem_scattering(problem, material, group);
    if (scattering > total) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "materials[%d].scatter[%d]: the row adds up to %.15g, more than the total "
                       "%.15g; a row lists the scattering out of one group",
                       index, group, scattering, total);
    }
    return TT_OK;
}

static tt_status check_material(const tt_problem *problem, int32_t index, tt_error *error)
{
    const tt_material *material = &problem->materials[index];
    const int32_t first = tt_problem_find_material(problem, material->id);
    if (first != index) {
        return TT_FAIL(error, TT_BAD_INPUT, "materials[%d].id: %d is also the id of materials[%d]",
                       index, material->id, first);
    }
    if (material->total == NULL) {
        return TT_FAIL(error, TT_BAD_INPUT, "materials[%d].total: missing", index);
    }
    for (int32_t group = 0; group < problem->groups; group++) {
        TT_TRY(check_cross_sections(problem, index, group, error));
    }
    return TT_OK;
}

static tt_status check_inside(const tt_problem *problem, const double low[3], const double high[3],
                              const char *key, tt_error *error)
{
    const tt_region *whole = &problem->regions[0];
    for (int axis = 0; axis < 3; axis++) {
        if (low[axis] < whole->low[axis] || high[axis] > whole->high[axis]) {
            return TT_FAIL(error, TT_BAD_INPUT,
                           "%s: %c = %.15g lies outside regions[0], which is the whole problem and "
                           "spans %.15g to %.15g",
                           key, "xyz"[axis],
                           low[axis] < whole -> low[axis] ? low[axis] : high[axis],
                           whole -> low[axis], whole -> high[axis]);
        }
    }
    return TT_OK;
}

static tt_status check_region(const tt_problem *problem, int32_t index, tt_error *error)
{
    const tt_region *region = &problem->regions[index];
    char key[32];
    snprintf(key, sizeof key, "regions[%d]", index);
    TT_TRY(tt_check_point(region->low, key, error));
    TT_TRY(tt_check_point(region->high, key, error));
    for (int axis = 0; axis < 3; axis++) {
        if (!(region->high[axis] - region->low[axis] >= TT_SHORTEST)) {
            return TT_FAIL(error, TT_BAD_INPUT, "%s.high: %c = %.15g must be above low, %.15g", key,
                           "xyz"[axis], region -> high[axis], region -> low[axis]);
        }
    }
    if (tt_problem_find_material(problem, region->material) < 0) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s.material: no material has the id %d", key,
                       region->material);
    }
    return check_inside(problem, region->low, region->high, key, error);
}

static tt_status check_groups(const tt_problem *problem, tt_error *error)
{
    bool emits = problem->spectrum == NULL;
    for (int32_t group = 0; group < problem->groups; group++) {
        if (!tt_is_finite(problem->energies[group])) {
            return TT_FAIL(error, TT_BAD_INPUT, "energies[%d]: %g is not finite", group,
                           problem->energies[group]);
        }
        const double strength = problem->spectrum ? problem->spectrum[group] : 0;
        if (!is_amount(strength)) {
            return TT_FAIL(error, TT_BAD_INPUT, "source.spectrum[%d]: %g is not from 0 to %g",
                           group, strength, TT_LONGEST);
        }
        emits = emits || strength > 0;
    }
    return emits ? TT_OK
                 : TT_FAIL(error, TT_BAD_INPUT, "source.spectrum: all zero; some group must emit");
}

static tt_status check_roulette(const tt_problem *problem, tt_error *error)
{
    const double cutoff = problem->weight_cutoff;
    if (cutoff != 0 && !(cutoff >= TT_SHORTEST && cutoff <= 1)) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "survival_biasing.weight_cutoff: %g is not from %g to 1", cutoff,
                       TT_SHORTEST);
    }
    if (cutoff != 0 &&
        !(problem->survivor_weight >= cutoff && is_amount(problem->survivor_weight))) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "survival_biasing.survivor_weight: %g must be finite and at least the "
                       "cutoff, %g",
                       problem->survivor_weight, cutoff);
    }
    return TT_OK;
}

tt_status tt_problem_check(const tt_problem *problem, tt_error *error)
{
    TT_TRY(check_sizes(problem, error));
    TT_TRY(check_groups(problem, error));
    for (int32_t index = 0; index < problem->material_count; index++) {
        TT_TRY(check_material(problem, index, error));
    }
    for (int32_t index = 0; index < problem->region_count; index++) {
        TT_TRY(check_region(problem, index, error));
    }
    tt_source source;
    TT_TRY(tt_source_prepare(&problem->source, &source, error));
    TT_TRY(check_inside(problem, source.position, source.corner, "source", error));
    return check_roulette(problem, error);
}
