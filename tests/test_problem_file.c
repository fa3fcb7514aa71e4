/* Problem files: what they mean, and that each fault is named by its key. */
#include "tests/support/command.h"
#include "tests/support/kernels.h"
#include "tests/support/walks.h"

#include <stdio.h>
#include <string.h>

/* Apostrophes stand for quotation marks. */
static const char sample[] =
    "{'description': 'two groups', 'energies': [2e6, 1],\n"
    " 'materials': [{'id': 4, 'name': 'air', 'total': [0, 0.01]},\n"
    "               {'id': 7, 'total': [1, 2], 'scatter': [[0.5, 0.25], [0, 1.5]]}],\n"
    " 'regions': [{'material': 'air', 'low': [0, 0, 0], 'high': [4, 5, 6]},\n"
    "             {'material': 7, 'low': [1, 1, 1], 'high': [2, 3, 4]}],\n"
    " 'faces': {'y_high': 'reflecting', 'z_low': 'vacuum'},\n"
    " 'source': {'kind': 'beam', 'position': [0, 2, 2], 'direction': [2, 0, 0], 'spectrum': [3, "
    "1]},\n"
    " 'survival_biasing': {'weight_cutoff': 0.25, 'survivor_weight': 0.75}}\n";

static const char *write_changed_sample(const char *from, const char *to)
{
    const char *at = strstr(sample, from);
    assert_non_null(at);
    char text[2 * sizeof sample];
    snprintf(text, sizeof text, "%.*s%s%s", (int)(at - sample), sample, to, at + strlen(from));
    for (char *mark = strchr(text, '\''); mark != NULL; mark = strchr(mark, '\'')) {
        *mark = '"';
    }
    write_text_file("problem.json", text);
    return "problem.json";
}

static bool change_keeps_the_walk(const char *from, const char *to)
{
    const tt_material materials[] = {{4, (double[]){0, 0.01}, NULL},
                                     {7, (double[]){1, 2}, (double[]){0.5, 0.25, 0, 1.5}}};
    const tt_region regions[] = {{{0, 0, 0}, {4, 5, 6}, 4}, {{1, 1, 1}, {2, 3, 4}, 7}};
    tt_walk *meant =
        make_problem_walk(&(tt_problem){.groups = 2,
                                        .energies = (double[]){2e6, 1},
                                        .material_count = 2,
                                        .materials = materials,
                                        .region_count = 2,
                                        .regions = regions,
                                        .reflecting[1][1] = true,
                                        .source = {TT_SOURCE_BEAM, {0, 2, 2}, {0}, {1, 0, 0}},
                                        .spectrum = (double[]){0.75, 0.25},
                                        .weight_cutoff = 0.25,
                                        .survivor_weight = 0.75});
    tt_walk *read = read_walk(write_changed_sample(from, to));
    const bool same = strcmp(tt_walk_describe(meant), tt_walk_describe(read)) == 0;
    tt_walk_destroy(meant);
    tt_walk_destroy(read);
    return same;
}

static void other_spellings_give_the_same_walk(void **state)
{
    (void)state;
    assert_true(change_keeps_the_walk("", ""));
    assert_true(change_keeps_the_walk("", "\xef\xbb\xbf\r\n"));
    assert_true(change_keeps_the_walk("reflecting", "Reflective"));
    assert_true(change_keeps_the_walk("'beam'", "'BEAM'"));
    assert_true(change_keeps_the_walk("'id': 7", "'id': 7.0"));
    assert_true(change_keeps_the_walk("[0, 0, 0]", "[-0.0, 0, 0e3]"));
}

static void other_physics_gives_another_description(void **state)
{
    (void)state;
    assert_false(change_keeps_the_walk("y_high", "y_low"));
    assert_false(change_keeps_the_walk("[0.5, 0.25]", "[0.25, 0.5]"));
    assert_false(change_keeps_the_walk("[2, 3, 4]", "[2, 3, 5]"));
    assert_false(change_keeps_the_walk("[3, 1]", "[1, 3]"));
    assert_false(change_keeps_the_walk("2e6", "3e6"));
    assert_false(change_keeps_the_walk("0.75", "1"));
}

static void faults_are_named_by_key(void **state)
{
    (void)state;
    const char *const faults[][3] = {
        {"[2, 3, 4]}]", "[2, 3, 4]},]", "problem.json: line 5"},
        {"'id': 7", "'id': 7, 'id': 8", "duplicate object key"},
        {"'faces'", "'boundary'", "problem.json: boundary: unknown key; the keys here are"},
        {"'scatter'", "'Scatter'", "materials[1].Scatter: unknown key"},
        {"[2e6, 1]", "[]", "energies: found []"},
        {"[2e6, 1]", "2e6", "materials[0].total: there are 2; give a list of 1"},
        {"'id': 7, ", "", "materials[1].id: missing"},
        {"'id': 7", "'id': 7.5", "materials[1].id: found 7.5"},
        {"'id': 7", "'id': 4", "materials[1].id: 4 is also the id of materials[0]"},
        {"'id': 7", "'id': 7, 'name': 'air'", "materials[1].name"},
        {"[1, 2]", "[1, '2']", "materials[1].total[1]: found \"2\"; give a number"},
        {"[1, 2]", "[1, -2]", "materials[1].total[1]: -2"},
        {"[0, 1.5]", "[1.5]", "materials[1].scatter[1]: there are 1"},
        {"[0, 1.5]", "[-1, 1.5]", "materials[1].scatter[1][0]: -1"},
        {"[0, 1.5]", "[1, 1.5]", "materials[1].scatter[1]: the row adds up to 2.5"},
        {"'material': 'air'", "'material': 'lead'",
         "regions[0].material: no material has the name"},
        {"'material': 7, ", "", "regions[1].material: give the name or id"},
        {"'material': 7", "'material': 1", "regions[1].material: no material has the id 1"},
        {"[2, 3, 4]", "[2, 1, 4]", "regions[1].high: y = 1 must be above"},
        {"[2, 3, 4]", "[2, 3, 7]", "regions[1]: z = 7 lies outside regions[0]"},
        {"[2, 3, 4]", "null", "regions[1].high: found null"},
        {"'vacuum'", "'periodic'", "faces.z_low: found \"periodic\"; give one of vacuum"},
        {"'beam'", "'point'", "source.direction: unknown key"},
        {"[0, 2, 2]", "[-1, 2, 2]", "source: x = -1 lies outside"},
        {"[2, 0, 0]", "[0, 0, 0]", "source.direction"},
        {"[3, 1]", "[0, 0]", "source.spectrum: all zero"},
        {"[3, 1]", "[3, -1]", "source.spectrum[1]"},
        {"cutoff': 0.25", "cutoff': 0", "survival_biasing.weight_cutoff"},
        {"cutoff': 0.25", "cutoff': -1", "survival_biasing.weight_cutoff"},
        {"0.75", "0.1", "survival_biasing.survivor_weight"},
        {sample, "[1]", "the top level: found"},
        {sample, "", "line 1"},
    };
    tt_walk *walk = NULL;
    tt_error error;
    for (size_t index = 0; index < sizeof faults / sizeof *faults; index++) {
        const char *path = write_changed_sample(faults[index][0], faults[index][1]);
        expect_bad_input(tt_walk_read_problem(path, 1, &walk, &error), &error, faults[index][2]);
        assert_int_equal(tt_walk_read_problem(path, 1, &walk, NULL), TT_BAD_INPUT);
        assert_null(walk);
    }
    expect_bad_input(tt_walk_read_problem("none.json", 1, &walk, &error), &error,
                     "none.json: cannot open");
    expect_bad_input(tt_walk_read_problem(".", 1, &walk, &error), &error, "cannot read");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(other_spellings_give_the_same_walk),
        cmocka_unit_test(other_physics_gives_another_description),
        cmocka_unit_test(faults_are_named_by_key),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
