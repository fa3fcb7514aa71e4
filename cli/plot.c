/* tracktally plot */
#include "cli/plot/script.h"

#include <errno.h>
#include <math.h>
#include <spawn.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static tt_status choose_format(const char *path, picture *plot, tt_error *error)
{
    const char *dot = path ? strrchr(path, '.') : NULL;
    if (dot && strcasecmp(dot, ".png") == 0) {
        *plot = (picture){.terminal = "pngcairo", .width = 800, .height = 700};
    } else if (dot && strcasecmp(dot, ".svg") == 0) {
        *plot = (picture){.terminal = "svg", .width = 640, .height = 560};
    } else if (dot && strcasecmp(dot, ".pdf") == 0) {
        *plot = (picture){.terminal = "pdfcairo", .width = 6, .height = 5.25};
    } else {
        return FAIL(error, TT_BAD_INPUT,
                    "plot needs an output (-o) that ends in .png, .svg or .pdf");
    }
    return TT_OK;
}

/* Runs gnuplot, with no shell, between two open files. */
static tt_status run_gnuplot(int script, int image, tt_error *error)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, script, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, image, STDOUT_FILENO);
    char *const arguments[] = {"gnuplot", "--default-settings", NULL};
    pid_t child = 0;
    const int cause = posix_spawnp(&child, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (cause != 0) {
        return FAIL(error, TT_BAD_INPUT,
                    "cannot start gnuplot: %s; install 5.4 or newer (apt-get install gnuplot-nox)",
                    strerror(cause));
    }
    int status = 0;
    if (waitpid(child, &status, 0) < 0 || status != 0) {
        return FAIL(error, TT_NO_RESOURCE,
                    "gnuplot failed to draw the picture; is it 5.4 or newer?");
    }
    return TT_OK;
}

static tt_status fail_scratch(tt_error *error)
{
    return FAIL(error, TT_NO_RESOURCE, "cannot use a temporary file: %s", strerror(errno));
}

static tt_status draw(const picture *plot, tt_view_kind kind, FILE *script, FILE *image,
                      const char *path, tt_error *error)
{
    static void (*const writers[])(FILE *, const picture *) = {[TT_VIEW_MAP] = write_map,
                                                               [TT_VIEW_LINE] = write_line,
                                                               [TT_VIEW_SPECTRUM] = write_spectrum,
                                                               [TT_VIEW_TIME] = write_time_profile};
    writers[kind](script, plot);
    if (fflush(script) != 0 || ferror(script)) {
        return fail_scratch(error);
    }
    rewind(script);
    TRY(run_gnuplot(fileno(script), fileno(image), error));
    const off_t size = lseek(fileno(image), 0, SEEK_END);
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fileno(image), 0);
    if (bytes == MAP_FAILED) {
        return fail_scratch(error);
    }
    const tt_status status = tt_file_write(path, bytes, size, error);
    munmap(bytes, size);
    return status;
}

static bool is_along_time(const command_line *line)
{
    const char *along = option_text(line, "line");
    return along && (strcasecmp(along, "time") == 0 || strcasecmp(along, "t") == 0);
}

static tt_status refuse_clashes(const command_line *line, tt_error *error)
{
    static const char *const clashes[][2] = {
        {"line", "spectrum"},  {"line", "axis"},         {"line", "index"},
        {"line", "unrolled"},  {"spectrum", "axis"},     {"spectrum", "index"},
        {"spectrum", "group"}, {"spectrum", "unrolled"}, {"at", "index"}};
    for (size_t n = 0; n < sizeof clashes / sizeof *clashes; n++) {
        if (option_text(line, clashes[n][0]) && option_text(line, clashes[n][1])) {
            return FAIL(error, TT_BAD_INPUT, "--%s does not go with --%s; leave one out",
                        clashes[n][0], clashes[n][1]);
        }
    }
    if (option_text(line, "per") && !option_text(line, "spectrum") && !is_along_time(line)) {
        return FAIL(error, TT_BAD_INPUT, "--per is for a --spectrum, or --line time");
    }
    if (is_along_time(line) && option_text(line, "time-bin")) {
        return FAIL(error, TT_BAD_INPUT, "--line time does not go with --time-bin; leave one out");
    }
    return TT_OK;
}

static tt_status choose_bin(const command_line *line, const char *name, int most, int64_t *bin,
                            tt_error *error)
{
    const char *text = option_text(line, name);
    *bin = -1;
    if (text && strcasecmp(text, "all") == 0) {
        *bin = TT_ALL_GROUPS;
    } else if (option_count(line, name, 0, most - 1, bin, error) != TT_OK) {
        return FAIL(error, TT_BAD_INPUT, "--%s needs a whole number from 0 to %d, or all, not '%s'",
                    name, most - 1, text);
    }
    return TT_OK;
}

static tt_status choose_view(const command_line *line, tt_view_options *options, double point[3],
                             tt_error *error)
{
    const char *along = option_text(line, "line");
    const char *at = option_text(line, "at");
    *options = (tt_view_options){.size = sizeof *options,
                                 .kind = along                           ? TT_VIEW_LINE
                                         : option_text(line, "spectrum") ? TT_VIEW_SPECTRUM
                                                                         : TT_VIEW_MAP,
                                 .axis = along ? along : option_text(line, "axis"),
                                 .index = -1,
                                 .at = at ? point : NULL,
                                 .response = option_text(line, "response")};
    if (at && !parse_reals(at, ',', 3, point)) {
        return FAIL(error, TT_BAD_INPUT, "--at needs a point X,Y,Z in cm, not '%s'", at);
    }
    if (is_along_time(line)) {
        options->kind = TT_VIEW_TIME;
        options->axis = NULL;
    }
    TRY(choose_bin(line, "group", TT_MAX_GROUPS, &options->group, error));
    TRY(choose_bin(line, "material-bin", TT_MAX_MATERIAL_BINS, &options->material_bin, error));
    TRY(choose_bin(line, "time-bin", TT_MAX_TIME_BINS, &options->time_bin, error));
    return option_count(line, "index", 0, TT_MAX_AXIS_BINS - 1, &options->index, error);
}

static const char *unit_of(const char *quantity)
{
    if (strcasecmp(quantity, "track_length") == 0) {
        return "cm";
    }
    return strcasecmp(quantity, "flux") == 0 ? "1/cm²" : "response/cm²";
}

static tt_status choose_looks(const command_line *line, picture *plot, tt_error *error)
{
    const char *response = option_text(line, "response");
    plot->source = basename(line->operands[0]);
    plot->quantity = response ? response : "flux";
    const char *unit = option_text(line, "unit");
    plot->unit = unit ? unit : unit_of(plot->quantity);
    plot->title = option_text(line, "title");
    plot->unrolled = option_text(line, "unrolled") != NULL;
    plot->range[0] = plot->range[1] = NAN;
    const char *range = option_text(line, "range");
    if (range &&
        !((parse_reals(range, ':', 2, plot->range) || parse_reals(range, ',', 2, plot->range)) &&
          plot->range[0] < plot->range[1])) {
        return FAIL(error, TT_BAD_INPUT,
                    "--range needs rising values LOW:HIGH, such as 1e-6:1e-2, not '%s'", range);
    }
    static const char *const measures[] = {"lethargy", "eV", "group", NULL};
    static const char *const in_time[] = {"s", "bin", NULL};
    int measure = 0;
    TRY(option_choice(line, "per", is_along_time(line) ? in_time : measures, &measure, error));
    plot->measure = !is_along_time(line) ? (spectrum_measure)measure
                    : measure == 0       ? PER_SECOND
                                         : PER_GROUP;
    return TT_OK;
}

/* A group that starts at 0 eV is infinitely wide in lethargy. */
static tt_status settle_measure(const command_line *line, picture *plot, tt_error *error)
{
    const double lowest = plot->view.axes[0].low;
    if (plot->measure != PER_LETHARGY || lowest > 0) {
        return TT_OK;
    }
    if (option_text(line, "per")) {
        return FAIL(error, TT_BAD_INPUT,
                    "a group that starts at %g eV has no width in lethargy; give --per eV", lowest);
    }
    plot->measure = PER_EV;
    return TT_OK;
}

static int plot_result(const command_line *line, tt_error *error)
{
    const char *path = option_text(line, "output");
    picture plot;
    tt_view_options options;
    double point[3];
    TRY(choose_format(path, &plot, error));
    TRY(check_output_path(line, path, error));
    TRY(refuse_clashes(line, error));
    TRY(choose_view(line, &options, point, error));
    TRY(choose_looks(line, &plot, error));
    TRY(tt_view_read(line->operands[0], &options, &plot.view, error));

    FILE *files[2] = {tmpfile(), tmpfile()};
    tt_status status = files[0] && files[1] ? TT_OK : fail_scratch(error);
    if (status == TT_OK && options.kind == TT_VIEW_SPECTRUM) {
        status = settle_measure(line, &plot, error);
    }
    if (status == TT_OK) {
        status = draw(&plot, options.kind, files[0], files[1], path, error);
    }
    if (status == TT_OK && plot.view.sums_groups) {
        fputs("note: the sum is drawn without errors, as the bins of a history are correlated; "
              "a tally without --energy, --time or --materials has them\n",
              stderr);
    }
    for (int n = 0; n < 2; n++) {
        if (files[n]) {
            fclose(files[n]);
        }
    }
    tt_view_free(&plot.view);
    return status;
}

static const option_row view_options[] = {
    {.name = "axis",
     .value = "NAME",
     .help = "a map holds it fixed: x, y, z, r, theta or phi (z; phi if curved)"},
    {.name = "index", .value = "N", .help = "the map's layer on that axis, from 0"},
    {.name = "line", .value = "NAME", .help = "draw a profile along this axis, or time, instead"},
    {.name = "spectrum", .help = "draw the groups of one voxel instead"},
    {.name = "at", .value = "X,Y,Z", .help = "a point that any of these passes through, in cm"},
    {.name = "group", .value = "G", .help = "the energy group, from 0, or all for their sum"},
    {.name = "time-bin", .value = "N", .help = "likewise, of a result with --time"},
    {.name = "material-bin", .value = "N", .help = "likewise, of a result with --materials"},
    {.name = "response", .value = "NAME", .help = "draw this response instead of the flux"},
    {0}};

static const option_row picture_options[] = {
    {.name = "output", .value = "PICTURE", .help = ".png, .svg or .pdf"},
    {.name = "title", .value = "TEXT", .help = "in place of the file's name"},
    {.name = "unit", .value = "TEXT", .help = "of a response times the flux, such as pSv"},
    {.name = "range", .value = "LOW:HIGH", .help = "of the values; logarithmic if 100-fold"},
    {.name = "per",
     .value = "WIDTH",
     .help = "of a spectrum: lethargy, eV or group; in time: s or bin"},
    {.name = "unrolled", .help = "draw a curved map in its own coordinates, not in real space"},
    {0}};

const command plot_command = {
    .name = "plot",
    .usage = "RESULT -o PICTURE [OPTIONS]",
    .summary = "Draw a map, profile or spectrum of a result, with its errors.",
    .details = "The result is .csv or .h5. What is not chosen passes through the highest bin.\n"
               "Tetrahedra are cut at a point, and take no --index. It needs gnuplot.",
    .groups = {{"What to draw", view_options}, {"The picture", picture_options}},
    .min_operands = 1,
    .max_operands = 1,
    .run = plot_result,
};
