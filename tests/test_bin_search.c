/* The bucketed search, and the filters and responses on it, against plain scans. */
#include "tally/kernels/job.h"
#include "tests/support/kernels.h"
#include "tests/support/random.h"

enum { MOST = 200, ROUNDS = 300, STYLES = 5 };

/* Even in the logarithm, even, crowded in one place, of both signs, or over every decade. */
static void rising_numbers(random_stream *random, int style, int count, double *numbers)
{
    const double firsts[STYLES] = {1e-5, 0, 6.67, -3, 5e-324};
    numbers[0] = firsts[style];
    for (int n = 1; n < count; n++) {
        const double last = numbers[n - 1];
        const double u = random_uniform(random, 0.5, 1);
        const double nexts[STYLES] = {last * (1 + u), last + u,
                                      n % 50 ? nextafter(last, HUGE_VAL) : last * 1e3, last + 0.125,
                                      last * 1e3 * u};
        numbers[n] = nexts[style];
    }
}

/* On an edge, next to it, or some way off. */
static double near_an_edge(random_stream *random, const double *edges, int count)
{
    const double edge = edges[random_integer(random, 0, count - 1)];
    const double choices[] = {edge,
                              nextafter(edge, HUGE_VAL),
                              nextafter(edge, -HUGE_VAL),
                              edge * random_uniform(random, 0.5, 2),
                              -edge,
                              DBL_MAX};
    return choices[random_integer(random, 0, 5)];
}

static void an_energy_is_in_the_group_that_a_scan_finds(void **state)
{
    (void)state;
    random_stream random = {1};
    double edges[MOST + 1];
    for (int round = 0; round < ROUNDS; round++) {
        const int groups = (int)random_integer(&random, 1, round % 3 ? MOST : 3);
        const tt_edge_rule rule = round % 2 ? TT_EDGE_LOWER : TT_EDGE_UPPER;
        rising_numbers(&random, round % STYLES, groups + 1, edges);
        const tt_tally_options options = {
            .groups = groups, .energy_edges = edges, .edge_rule = rule};
        tt_filters filters;
        EXPECT_OK(tt_filters_create(&filters, &options, &error));
        for (int n = 0; n < MOST; n++) {
            const double e = near_an_edge(&random, edges, groups + 1);
            int expected = -1;
            for (int g = 0; g < groups; g++) {
                const bool inside = rule == TT_EDGE_UPPER ? e >= edges[g] && e < edges[g + 1]
                                                          : e > edges[g] && e <= edges[g + 1];
                expected = inside || (g == 0 && e == edges[0]) ? g : expected;
            }
            assert_int_equal(tt_filter_bin(&filters, &(tt_segment){.energy = e}), expected);
        }
        assert_true(tt_filter_bin(&filters, &(tt_segment){.energy = NAN}) < groups);
        assert_int_equal(tt_filter_bin(&filters, &(tt_segment){.energy = HUGE_VAL}), -1);
        if (round % STYLES == 0) {
            assert_int_equal(filters.filter[TT_FILTER_ENERGY].edges.first_step, 1);
        }
        tt_tables_free(&filters.tables);
    }
}

/* NaN where there is none. */
static double scanned_range(const tt_response *response, tt_edge_rule rule, const tt_segment *at)
{
    double value = NAN;
    for (int64_t row = response->rows - 1; row >= 0; row--) {
        const double high = response->energy_high[row];
        if (response->material[row] == at->material && at->energy >= response->energy[row] &&
            (at->energy < high || (rule == TT_EDGE_LOWER && at->energy == high))) {
            value = response->value[row];
        }
    }
    return value;
}

static void a_response_has_the_value_that_a_scan_finds(void **state)
{
    (void)state;
    static const int32_t names[] = {INT32_MIN, -1, 0, 1, 7, INT32_MAX};
    random_stream random = {2};
    double edges[MOST + 1];
    double values[MOST];
    int32_t materials[MOST];
    for (int round = 0; round < ROUNDS; round++) {
        const int rows = (int)random_integer(&random, 1, round % 3 ? MOST : 3);
        const tt_edge_rule rule = round % 2 ? TT_EDGE_LOWER : TT_EDGE_UPPER;
        rising_numbers(&random, round % STYLES, rows + 1, edges);
        for (int row = 0; row < rows; row++) {
            values[row] = row + 1;
            materials[row] = names[random_integer(&random, 0, 5)];
        }
        const tt_response response = {"ranges", rows, edges, edges + 1, values, materials};
        const tt_tally_options options = {
            .response_count = 1, .responses = &response, .edge_rule = rule};
        tt_responses responses;
        EXPECT_OK(tt_responses_create(&responses, &options, &(tt_tally_details){0}, &error));
        for (int n = 0; n < MOST; n++) {
            const tt_segment at = {.energy = near_an_edge(&random, edges, rows + 1),
                                   .material = n % 8 ? names[random_integer(&random, 0, 5)] : 3};
            const double expected = scanned_range(&response, rule, &at);
            bool covered = true;
            const double value = tt_response_at(&responses, 0, &at, &(tt_shared_log){0}, &covered);
            assert_true(covered ? value == expected : value == 0 && isnan(expected));
        }
        tt_tables_free(&responses.tables);
    }
}

static void ranges_of_columns_give_the_factors_and_the_count_of_all(void **state)
{
    (void)state;
    const double wide[] = {1, 10, 1e3};
    const double narrow[] = {2, 20, 100};
    const tt_response curves[] = {{"square", 3, wide, NULL, (const double[]){1, 100, 1e6}, NULL},
                                  {"same points", 3, wide, NULL, wide, NULL},
                                  {"other points", 3, narrow, NULL, narrow, NULL}};
    tt_job job = {0};
    const tt_tally_options options = {.response_count = 3, .responses = curves};
    EXPECT_OK(tt_responses_create(&job.responses, &options, &(tt_tally_details){0}, &error));
    const double energies[] = {1, 5, 10, 50, 100, 500, 1e3};
    for (int n = 0; n < 7 * 4; n++) {
        const double e = energies[n / 4];
        const tt_segment segment = {.energy = e, .weight = 2};
        const bool covered = e >= 2 && e <= 100;
        const double expected[] = {2, 2 * e * e, 2 * e, 2 * e * covered};
        const int width = 1 + n % 4;
        double factors[4];
        tt_counters counters = {0};
        for (int first = 0; first < 4; first += width) {
            tt_column_factors(&job, &segment, first, (int)tt_min(first + width, 4), factors + first,
                              1, &counters);
        }
        for (int column = 0; column < 4; column++) {
            assert_true(fabs(factors[column] - expected[column]) <= 1e-14 * expected[column]);
        }
        assert_int_equal(counters.without_response, !covered);
    }
    tt_tables_free(&job.responses.tables);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_energy_is_in_the_group_that_a_scan_finds),
        cmocka_unit_test(a_response_has_the_value_that_a_scan_finds),
        cmocka_unit_test(ranges_of_columns_give_the_factors_and_the_count_of_all)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
