/* The cases of tests/cases, on every kernel: as they are, and repeated until tuned paths run. */
#include "core/numbers.h"
#include "tests/support/bins.h"
#include "tests/support/command.h"
#include "tests/support/meshes.h"

#include <glob.h>
#include <jansson.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_EDGES = 256, MAX_ROWS = 4096 };

typedef struct known_case {
    const char *folder;
    tt_mesh *mesh;
    tt_tally_options options;
    double energy_edges[MAX_EDGES];
    tt_buffer segments;
    tt_track_info tracks;
    bin_values means, deviations; /* no deviations if the case gives none */
    double relative, floor;
} known_case;

/* The text after "--name=" among the arguments, or NULL. */
static const char *argument(const json_t *arguments, const char *name)
{
    char start[32];
    const int length = snprintf(start, sizeof start, "--%s=", name);
    for (size_t n = 0; n < json_array_size(arguments); n++) {
        const char *text = json_string_value(json_array_get(arguments, n));
        if (strncmp(text, start, length) == 0) {
            return text + length;
        }
    }
    return NULL;
}

static int64_t count_argument(const json_t *arguments, const char *name)
{
    const char *text = argument(arguments, name);
    return text != NULL ? strtoll(text, NULL, 10) : 0;
}

static tt_axis parse_axis(const char *text, double numbers[MAX_EDGES])
{
    int count = 0;
    char *end = NULL;
    do {
        assert_true(count < MAX_EDGES);
        numbers[count++] = strtod(end != NULL ? end + 1 : text, &end);
    } while (*end != '\0');
    return count == 3 && strchr(text, ':')
               ? (tt_axis)EVEN_AXIS(numbers[0], numbers[1], (int64_t)numbers[2])
               : (tt_axis){.count = count - 1, .edges = numbers};
}

static tt_mesh *parse_mesh(const json_t *arguments)
{
    static const char *const names[][3] = {[TT_CARTESIAN] = {"x", "y", "z"},
                                           [TT_CYLINDRICAL] = {"r", "phi", "z"},
                                           [TT_SPHERICAL] = {"r", "theta", "phi"}};
    tt_mesh_options options = {.kind = argument(arguments, "theta") ? TT_SPHERICAL
                                       : argument(arguments, "r")   ? TT_CYLINDRICAL
                                                                    : TT_CARTESIAN};
    double numbers[3][MAX_EDGES];
    for (int a = 0; a < 3; a++) {
        options.axis[a] = parse_axis(argument(arguments, names[options.kind][a]), numbers[a]);
    }
    return make_mesh(&options);
}

static void read_tracks(known_case *known, const json_t *arguments)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/tracks.csv", known->folder);
    const tt_track_options options = {.paths = (const char *[]){path},
                                      .path_count = 1,
                                      .histories = count_argument(arguments, "histories"),
                                      .batches = count_argument(arguments, "batches")};
    tt_track_reader *reader = NULL;
    EXPECT_OK(tt_track_reader_create(&options, &reader, &error));
    known->tracks = tt_track_reader_info(reader);
    known->segments.fields = TT_ENERGY | TT_WEIGHT | TT_HISTORY;
    tt_segments chunk;
    do {
        EXPECT_OK(tt_track_reader_next(reader, &chunk, &error));
        EXPECT_OK(tt_buffer_append(&known->segments, &chunk, &error));
    } while (chunk.count > 0);
    tt_track_reader_destroy(reader);
}

static bin_values read_expected(const known_case *known, const char *column)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/expected.csv", known->folder);
    const char *const names[] = {"i", "j", "k", "group", column};
    static double table[5][MAX_ROWS];
    size_t rows = 0;
    for (int n = 0; n < 5; n++) {
        rows = read_csv_column(path, names[n], table[n], MAX_ROWS);
    }
    const int64_t voxels = voxel_count(known->mesh);
    const bin_values bins = zero_bins(voxels * tt_max(known->options.groups, 1));
    for (size_t row = 0; row < rows; row++) {
        const int64_t index[] = {(int64_t)table[0][row], (int64_t)table[1][row],
                                 (int64_t)table[2][row]};
        bins.value[(int64_t)table[3][row] * voxels + voxel_number(known->mesh, index)] =
            table[4][row];
    }
    return bins;
}

static void load_case(known_case *known)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/case.json", known->folder);
    json_t *json = json_load_file(path, 0, NULL);
    assert_non_null(json);
    const json_t *arguments = json_object_get(json, "args");
    known->relative = json_number_value(json_object_get(json, "rel_tol"));
    known->floor = json_number_value(json_object_get(json, "abs_tol"));
    known->options.mesh = known->mesh = parse_mesh(arguments);
    const char *energy = argument(arguments, "energy");
    if (energy != NULL) {
        known->options.groups = (int32_t)parse_axis(energy, known->energy_edges).count;
        known->options.energy_edges = known->energy_edges;
    }
    read_tracks(known, arguments);
    known->means = read_expected(known, "value");
    if (argument(arguments, "batches") != NULL) {
        known->deviations = read_expected(known, "sd");
    }
    json_decref(json);
}

static void check_cases(const tt_kernel_info *kernel,
                        void (*check)(known_case *, const tt_kernel_info *))
{
    glob_t folders;
    assert_int_equal(glob("tests/cases/*/*", 0, NULL, &folders), 0);
    for (size_t n = 0; n < folders.gl_pathc; n++) {
        known_case known = {.folder = folders.gl_pathv[n], .options.kernel = kernel->name};
        load_case(&known);
        if (kernel_takes(kernel, tt_mesh_describe(known.mesh)->kind)) {
            check(&known, kernel);
        }
        free(known.means.value);
        free(known.deviations.value);
        tt_buffer_free(&known.segments);
        tt_mesh_destroy(known.mesh);
    }
    globfree(&folders);
}

enum { VARIANTS = 4 };

/* Sets one pairing of sums and storage, and returns a name that is valid until the next call. */
static const char *choose_variant(known_case *known, int variant)
{
    static char name[PATH_MAX];
    known->options.exact = variant % 2;
    known->options.storage = variant < 2 ? TT_STORAGE_DENSE : TT_STORAGE_SPARSE;
    snprintf(name, sizeof name, "%s, %s sums, %s storage", known->folder,
             variant % 2 ? "exact" : "plain", variant < 2 ? "dense" : "sparse");
    return name;
}

/* Deviations are square roots of differences, so they are good to 1e-7 of the mean. */
static void expect_deviations(const char *name, const known_case *known, bin_values got)
{
    for (int64_t bin = 0; bin < got.count; bin++) {
        const double expected = known->deviations.value[bin];
        if (!(fabs(got.value[bin] - expected) <=
              known->floor + 1e-7 * fabs(known->means.value[bin]) + 1e-9 * expected)) {
            fail_msg("%s: deviation %d is %.17g, not %.17g", name, (int)bin, got.value[bin],
                     expected);
        }
    }
    free(got.value);
}

static void check_in_batches(known_case *known, const tt_kernel_info *kernel)
{
    (void)kernel;
    const tt_segments segments = tt_buffer_segments(&known->segments);
    for (int variant = 0; variant < VARIANTS; variant++) {
        const char *name = choose_variant(known, variant);
        tt_tally *tally = NULL;
        EXPECT_OK(tt_tally_create(&known->options, &tally, &error));
        EXPECT_OK(tt_tally_plan(tally, known->tracks.histories, known->tracks.batches, 0, &error));
        EXPECT_OK(tt_tally_score_histories(tally, &segments, &error));
        EXPECT_OK(tt_tally_advance(tally, known->tracks.histories, &error));
        expect_bins(name, read_means(tally), known->means, known->relative, known->floor);
        if (known->deviations.value != NULL) {
            expect_deviations(name, known, read_deviations(tally));
        }
        tt_tally_destroy(tally);
    }
}

static void gives_the_known_values(const tt_kernel_info *kernel)
{
    check_cases(kernel, check_in_batches);
}

static void check_repeated(known_case *known, const tt_kernel_info *kernel)
{
    const tt_segments segments = tt_buffer_segments(&known->segments);
    const int64_t times = tt_divide_up(many_segments(kernel), tt_max(segments.count, 1));
    tt_buffer repeated = repeat_segments(&segments, times, kernel->on_gpu ? TT_DEVICE : TT_HOST);
    for (int variant = 0; variant < VARIANTS; variant++) {
        const char *name = choose_variant(known, variant);
        /* A million plain additions round by as much as kernels may differ. */
        const double rounding = known->options.exact ? 0 : 1e-10;
        expect_bins(name, tally_once(&known->options, &repeated, known->tracks.histories * times),
                    known->means, known->relative + rounding, known->floor);
    }
    tt_buffer_free(&repeated);
}

static void gives_the_known_values_when_repeated(const tt_kernel_info *kernel)
{
    check_cases(kernel, check_repeated);
}

int main(void)
{
    static const kernel_test tests[] = {KERNEL_TEST(gives_the_known_values),
                                        KERNEL_TEST(gives_the_known_values_when_repeated)};
    return run_kernel_tests("cases with known values", tests, sizeof tests / sizeof *tests);
}
