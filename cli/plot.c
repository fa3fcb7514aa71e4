/* tracktally plot */
#include "cli/plot/script.h"

#include <errno.h>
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
        return FAIL(error, TT_NO_RESOURCE, "gnuplot failed to draw the slice; is it 5.4 or newer?");
    }
    return TT_OK;
}

static tt_status fail_scratch(tt_error *error)
{
    return FAIL(error, TT_NO_RESOURCE, "cannot use a temporary file: %s", strerror(errno));
}

static tt_status draw(const picture *plot, FILE *script, FILE *image, const char *path,
                      tt_error *error)
{
    write_script(script, plot);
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

static int plot_result(const command_line *line, tt_error *error)
{
    const char *path = option_text(line, "output");
    picture plot;
    TRY(choose_format(path, &plot, error));
    TRY(check_output_path(line, path, error));
    tt_slice_options options = {.axis = option_text(line, "axis"),
                                .index = -1,
                                .group = -1,
                                .response = option_text(line, "response")};
    TRY(option_count(line, "index", 0, TT_MAX_AXIS_BINS - 1, &options.index, error));
    TRY(option_count(line, "group", 0, TT_MAX_GROUPS - 1, &options.group, error));
    TRY(tt_slice_read(line->operands[0], &options, &plot.slice, error));
    plot.source = basename(line->operands[0]);
    plot.quantity = options.response ? options.response : "flux";

    FILE *files[2] = {tmpfile(), tmpfile()};
    const tt_status status =
        files[0] && files[1] ? draw(&plot, files[0], files[1], path, error) : fail_scratch(error);
    for (int n = 0; n < 2; n++) {
        if (files[n]) {
            fclose(files[n]);
        }
    }
    tt_slice_free(&plot.slice);
    return status;
}

static const option_row plot_options[] = {
    {.name = "output", .value = "PICTURE", .help = ".png, .svg or .pdf"},
    {.name = "axis",
     .value = "NAME",
     .help = "held fixed: x, y, z, r, theta or phi (z; phi if curved)"},
    {.name = "index",
     .value = "N",
     .help = "the layer on that axis, from 0 (that of the highest value)"},
    {.name = "group", .value = "G", .help = "the energy group, from 0 (that of the highest value)"},
    {.name = "response", .value = "NAME", .help = "draw this response instead of the flux"},
    {0}};

const command plot_command = {
    .name = "plot",
    .usage = "RESULT -o PICTURE [OPTIONS]",
    .summary = "Draw a slice of a result and its relative error, with gnuplot.",
    .details = "The result is .csv or .h5. A curved mesh is drawn in its own coordinates.",
    .groups = {{"Options", plot_options}},
    .min_operands = 1,
    .max_operands = 1,
    .run = plot_result,
};
