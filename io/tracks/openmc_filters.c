#include "io/tracks/openmc_filters.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A matrix that is further from a rotation changes lengths by more than an audit allows. */
#define ORTHONORMAL 1e-10

/* By ENDF's numbers, which start from 1. */
static const tt_interpolation endf_rules[] = {TT_HISTOGRAM, TT_LINEAR_LINEAR, TT_LINEAR_LOG,
                                              TT_LOG_LINEAR, TT_LOG_LOG};
enum { ENDF_RULES = sizeof endf_rules / sizeof *endf_rules, QUADRATIC = 7, CUBIC = 8 };

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

tt_status tt_filters_read_rotation(tt_segment_filters *filters, hid_t filter, tt_error *error)
{
    int64_t count;
    double *numbers = tt_dataset_numbers(filter, "rotation", &count);
    filters->rotated = count == 9 || count == 12; /* the angles may follow the matrix */
    if (filters->rotated) {
        memcpy(filters->rotation, numbers, sizeof filters->rotation);
    }
    free(numbers);
    for (int row = 0; row < 3; row++) {
        for (int other = 0; other <= row; other++) {
            const double product = dot(filters->rotation[row], filters->rotation[other]);
            if (!(fabs(product - (row == other)) <= ORTHONORMAL)) {
                return TT_FAIL(error, TT_BAD_INPUT,
                               "the matrix of its mesh is not a rotation, to ten digits");
            }
        }
    }
    return TT_OK;
}

tt_status tt_filters_read_function(tt_segment_filters *filters, hid_t filter, tt_error *error)
{
    int64_t values;
    filters->energy = tt_dataset_numbers(filter, "energy", &filters->points);
    filters->value = tt_dataset_numbers(filter, "y", &values);
    const hid_t dataset = H5Dopen2(filter, "y", H5P_DEFAULT);
    int32_t rule = 0;
    const bool stated = tt_hdf5_get_numbers(dataset, "interpolation", H5T_NATIVE_INT32, 1, &rule);
    H5Dclose(dataset);
    const bool is_endf = stated && rule >= 1 && rule <= ENDF_RULES;
    filters->interpolation = is_endf ? endf_rules[rule - 1] : TT_LINEAR_LINEAR;
    filters->degree = rule == QUADRATIC ? 2 : rule == CUBIC ? 3 : 0;
    bool sound = values >= 2 && values > filters->degree && values == filters->points;
    bool has_logarithms = true;
    for (int64_t n = 0; sound && n < values; n++) {
        sound = isfinite(filters->energy[n]) && isfinite(filters->value[n]) &&
                (n == 0 || filters->energy[n] > filters->energy[n - 1]);
        has_logarithms &=
            tt_law_admits(tt_law_of(filters->interpolation), filters->energy[n], filters->value[n]);
    }
    if (!sound) {
        return TT_FAIL(error, TT_BAD_INPUT, "its energy function is damaged");
    }
    if (stated && !is_endf && filters->degree == 0) {
        return TT_FAIL(error, TT_BAD_INPUT, "its energy function has the unknown interpolation %d",
                       rule);
    }
    return has_logarithms ? TT_OK
                          : TT_FAIL(error, TT_BAD_INPUT,
                                    "its energy function takes the logarithm of 0 or less");
}

static int by_id(const void *left, const void *right)
{
    const double a = ((const tt_material_bin *)left)->id;
    const double b = ((const tt_material_bin *)right)->id;
    return (a > b) - (a < b);
}

tt_status tt_filters_read_materials(tt_segment_filters *filters, hid_t filter, tt_error *error)
{
    int64_t count;
    double *ids = tt_dataset_numbers(filter, "bins", &count);
    tt_material_bin *materials = filters->materials = calloc(count + 1, sizeof *materials);
    for (int64_t bin = 0; materials != NULL && bin < count; bin++) {
        materials[bin] = (tt_material_bin){ids[bin], bin};
    }
    free(ids);
    if (materials == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    filters->material_count = count;
    qsort(materials, count, sizeof *materials, by_id);
    for (int64_t n = 1; n < count; n++) {
        if (materials[n].id == materials[n - 1].id) {
            return TT_FAIL(error, TT_BAD_INPUT, "it lists material %.0f twice", materials[n].id);
        }
    }
    return TT_OK;
}

void tt_filters_free(tt_segment_filters *filters)
{
    free(filters->energy);
    free(filters->value);
    free(filters->materials);
}

bool tt_filters_exist(const tt_segment_filters *filters)
{
    return filters->rotated || filters->points > 0 || filters->material_count > 0;
}

/* By OpenMC's rule: (low, high], with both outer edges inside. -1 outside. */
static int64_t find_interval(const double *edges, int64_t intervals, double energy)
{
    if (energy < edges[0] || energy > edges[intervals]) {
        return -1;
    }
    int64_t low = 0;
    for (int64_t high = intervals; high - low > 1;) {
        const int64_t middle = (low + high) / 2;
        if (edges[middle] < energy) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Lagrange's polynomial through an interval's ends, the next point and, if cubic, the one before.
 * At the ends of the table it takes further points from within. */
static double polynomial_at(const tt_segment_filters *filters, int64_t interval, double energy)
{
    const int32_t degree = filters->degree;
    const int64_t first = tt_min(tt_max(interval - (degree - 2), 0), filters->points - 1 - degree);
    const double *x = &filters->energy[first];
    double sum = 0;
    for (int n = 0; n <= degree; n++) {
        double term = filters->value[first + n];
        for (int other = 0; other <= degree; other++) {
            term *= other == n ? 1 : (energy - x[other]) / (x[n] - x[other]);
        }
        sum += term;
    }
    return sum;
}

static double function_at(const tt_segment_filters *filters, double energy)
{
    const int64_t at = find_interval(filters->energy, filters->points - 1, energy);
    if (at < 0) {
        return 0;
    }
    if (filters->degree > 0) {
        return polynomial_at(filters, at, energy);
    }
    const double *x = &filters->energy[at];
    const double *y = &filters->value[at];
    const tt_interval interval =
        tt_interval_between(tt_law_of(filters->interpolation), x[0], y[0], x[1], y[1]);
    return tt_interval_value(&interval, energy, &(tt_shared_log){0, 0});
}

static int64_t find_material(const tt_segment_filters *filters, int32_t id)
{
    const tt_material_bin key = {.id = id};
    const tt_material_bin *found =
        bsearch(&key, filters->materials, filters->material_count, sizeof key, by_id);
    return found != NULL ? found->bin : -1;
}

static void place_segment(const tt_segment_filters *filters, const tt_arrays *segments, int64_t n,
                          tt_array_buffer *kept)
{
    const double *shift = filters->translation;
    const double start[3] = {segments->x[n] - shift[0], segments->y[n] - shift[1],
                             segments->z[n] - shift[2]};
    const double direction[3] = {segments->u[n], segments->v[n], segments->w[n]};
    double *const starts[3] = {kept->x, kept->y, kept->z};
    double *const directions[3] = {kept->u, kept->v, kept->w};
    for (int axis = 0; axis < 3; axis++) {
        const double *row = filters->rotation[axis];
        starts[axis][kept->count] = filters->rotated ? dot(row, start) : start[axis];
        directions[axis][kept->count] = filters->rotated ? dot(row, direction) : direction[axis];
    }
    kept->length[kept->count] = segments->length[n];
    if (segments->time != NULL) {
        kept->time[kept->count] = segments->time[n];
        kept->time_end[kept->count] = segments->time_end[n];
    }
}

tt_status tt_filters_apply(const tt_segment_filters *filters, int64_t groups, const double *edges,
                           const tt_arrays *segments, tt_array_buffer *kept, tt_error *error)
{
    if (segments->energy == NULL || segments->weight == NULL || segments->material == NULL) {
        return TT_FAIL(error, TT_BAD_INPUT, "the tracks lack energies, weights or materials");
    }
    kept->count = 0;
    tt_array_buffer_set_fields(kept,
                               TT_ENERGY | TT_WEIGHT | (segments->time != NULL ? TT_TIME : 0));
    TT_TRY(tt_array_buffer_reserve(kept, segments->count, error));
    for (int64_t n = 0; n < segments->count; n++) {
        const double energy = segments->energy[n];
        const int64_t group = edges != NULL ? find_interval(edges, groups, energy) : 0;
        const int64_t material =
            filters->material_count > 0 ? find_material(filters, segments->material[n]) : 0;
        if (group < 0 || material < 0) {
            continue;
        }
        place_segment(filters, segments, n, kept);
        kept->energy[kept->count] = (double)(material * groups + group) + 0.5;
        kept->weight[kept->count++] =
            segments->weight[n] * (filters->points > 0 ? function_at(filters, energy) : 1);
    }
    return TT_OK;
}
