/* A report's pictures and its README.md. */
#include "bench/publish/publish.h"
#include "bench/publish/speeds.h"
#include "bench/study.h"
#include "core/error.h"

#include <glob.h>
#include <string.h>
#include <unistd.h>

enum { MOST_ROWS_UNFOLDED = 20, MOST_ROWS_SHOWN = 150 };

EMBED_TEXT(point_source_script, "validation/point_source.gp");
EMBED_TEXT(kobayashi_script, "validation/kobayashi.gp");

/* Draws a picture if there is a script and its data. A failure is left in `status`. */
static void draw(const report *folders, const char *data, const char *picture, const char *script,
                 tt_status *status, tt_error *error)
{
    char path[PATH_MAX];
    report_path(folders, "results", data, ".csv", path);
    if (script != NULL && access(path, F_OK) == 0) {
        const tt_status drawn = report_plot(folders, picture, script, error);
        *status = drawn == TT_OK ? *status : drawn;
    }
}

static tt_status draw_plots(const report *folders, tt_error *error)
{
    if (!report_can_plot()) {
        fprintf(
            stderr,
            "No plots, as gnuplot is not installed. Install 5.4 or newer (gnuplot-nox), then run\n"
            "`make plots MACHINE=%s` or `tracktally-bench plots --machine %s`.\n",
            folders->machine, folders->machine);
        return TT_OK;
    }
    tt_status status = TT_OK;
    for (int n = 0; n < STUDY_COUNT; n++) {
        draw(folders, studies[n]->name, studies[n]->name, studies[n]->script, &status, error);
    }
    draw(folders, "validation", "validation_point_source", point_source_script, &status, error);
    draw(folders, "validation", "validation_kobayashi", kobayashi_script, &status, error);
    return status;
}

/* Links every picture whose name starts with `name`. */
static void write_pictures(const report *folders, const char *name, FILE *file)
{
    char pattern[PATH_MAX];
    report_path(folders, "plots", name, "*.png", pattern);
    glob_t found = {0};
    if (glob(pattern, 0, NULL, &found) == 0) {
        for (size_t n = 0; n < found.gl_pathc; n++) {
            fprintf(file, "![%s](../../plots/%s%s)\n\n", name, folders->machine,
                    strrchr(found.gl_pathv[n], '/'));
        }
    }
    globfree(&found);
}

static tt_status write_section(const report *folders, const char *name, const char *summary,
                               FILE *file, tt_error *error)
{
    char folder[PATH_MAX];
    report_path(folders, "results", "", "", folder);
    table rows;
    const tt_status status = table_load(&rows, folder, name, error);
    if (status == TT_OK && table_rows(&rows) > 0) {
        fprintf(file, "\n## %s\n\n%s ([%s.csv](%s.csv)).\n\n", name, summary, name, name);
        if (strcmp(name, kernels_study.name) == 0) {
            print_headline(&rows, true, file);
            fputc('\n', file);
        } else if (strcmp(name, tallies_study.name) == 0) {
            print_tally_speeds(&rows, file);
            fputc('\n', file);
        }
        write_pictures(folders, name, file);
        const bool folded = table_rows(&rows) > MOST_ROWS_UNFOLDED;
        if (table_rows(&rows) <= MOST_ROWS_SHOWN) {
            fputs(folded ? "<details><summary>All rows</summary>\n\n" : "", file);
            table_print(&rows, true, file);
            fputs(folded ? "\n</details>\n" : "", file);
        }
    }
    table_free(&rows);
    return status;
}

static tt_status write_findings(const report *folders, FILE *file, tt_error *error)
{
    char folder[PATH_MAX];
    report_path(folders, "results", "", "", folder);
    table kernels = {0};
    table tallies = {0};
    table one_thread = {0};
    tt_status status = table_load(&kernels, folder, kernels_study.name, error);
    status = status == TT_OK ? table_load(&tallies, folder, tallies_study.name, error) : status;
    status =
        status == TT_OK ? table_load(&one_thread, folder, one_thread_study.name, error) : status;
    if (status == TT_OK) {
        print_findings(&kernels, &tallies, &one_thread, file);
    }
    table_free(&kernels);
    table_free(&tallies);
    table_free(&one_thread);
    return status;
}

static tt_status write_readme(const report *folders, FILE *file, tt_error *error)
{
    fprintf(file, "# tracktally on %s\n\n", folders->machine);
    TT_TRY(write_findings(folders, file, error));
    fputs("A crossing is one segment's visit to one voxel. `tracktally-bench` wrote this page from "
          "the CSV files beside it;\n`docs/benchmark.md` gives the method and the meaning of each "
          "column.\n\n## Workloads\n\n",
          file);
    print_workloads(file);
    /* The ceilings are measured first, but the speeds are what a reader came for. */
    for (int n = 0; n < STUDY_COUNT; n++) {
        if (studies[n] != &ceilings_study) {
            TT_TRY(write_section(folders, studies[n]->name, studies[n]->summary, file, error));
        }
    }
    TT_TRY(write_section(folders, "validation", "The walk and tally against published fluxes", file,
                         error));
    TT_TRY(write_section(folders, ceilings_study.name, ceilings_study.summary, file, error));
    return write_section(folders, "machine", "The hardware and the build", file, error);
}

tt_status publish_report(const report *folders, tt_error *error)
{
    const tt_status drawn = draw_plots(folders, error);
    report_file readme;
    report_path(folders, "results", "README", ".md", readme.path);
    TT_TRY(report_file_open(&readme, error));
    TT_TRY(report_file_close(&readme, write_readme(folders, readme.stream, error), error));
    return drawn;
}
