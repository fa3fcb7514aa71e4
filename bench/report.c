#include "bench/report.h"

#include "bench/process.h"
#include "core/error.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

EMBED_TEXT(plot_style, "plots/style.gp");

void report_path(const report *folders, const char *area, const char *name, const char *extension,
                 char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/%s/%s/%s%s", folders->root, area, folders->machine, name,
             extension);
}

static tt_status cannot_write(const char *path, tt_error *error)
{
    return TT_FAIL(error, TT_NO_RESOURCE, "cannot write %s: %s", path, strerror(errno));
}

tt_status report_file_open(report_file *file, tt_error *error)
{
    snprintf(file->draft, sizeof file->draft, "%s.%d.part", file->path, (int)getpid());
    for (char *slash = strchr(file->draft + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(file->draft, 0777); /* fopen reports a failure that matters */
        *slash = '/';
    }
    file->stream = fopen(file->draft, "we");
    return file->stream ? TT_OK : cannot_write(file->path, error);
}

tt_status report_file_close(report_file *file, tt_status status, tt_error *error)
{
    const bool spoilt = ferror(file->stream) != 0;
    const bool written = fclose(file->stream) == 0 && !spoilt;
    if (status == TT_OK && (!written || rename(file->draft, file->path) != 0)) {
        status = cannot_write(file->path, error);
    }
    if (status != TT_OK) {
        remove(file->draft);
    }
    return status;
}

tt_status report_save(const report *folders, const char *name, const table *rows, tt_error *error)
{
    if (rows->broken) {
        return TT_FAIL(error, TT_NO_RESOURCE, "a row of %s.csv lacks memory or cells", name);
    }
    report_file file;
    report_path(folders, "results", name, ".csv", file.path);
    TT_TRY(report_file_open(&file, error));
    table_write_csv(rows, file.stream);
    return report_file_close(&file, TT_OK, error);
}

bool report_can_plot(void)
{
    return process_run(&(process){.arguments = (const char *[]){"gnuplot", "--version", NULL}}) ==
           0;
}

/* The script comes in and the picture goes out by descriptor, so no path is ever gnuplot text. */
static tt_status run_gnuplot(const char *folder, const char *script, const report_file *picture,
                             tt_error *error)
{
    FILE *input = tmpfile();
    if (input == NULL) {
        return cannot_write("a temporary file", error);
    }
    const process gnuplot = {(const char *[]){"gnuplot", "--default-settings", "/dev/stdin", NULL},
                             folder, input, picture->stream, stderr};
    const bool drawn = fprintf(input, "%s\n%s\n", plot_style, script) > 0 &&
                       fseek(input, 0, SEEK_SET) == 0 && process_run(&gnuplot) == 0;
    fclose(input);
    return drawn ? TT_OK
                 : TT_FAIL(error, TT_NO_RESOURCE, "gnuplot failed on %s; is it 5.4 or newer?",
                           picture->path);
}

tt_status report_plot(const report *folders, const char *name, const char *script, tt_error *error)
{
    char results[PATH_MAX];
    report_path(folders, "results", "", "", results);
    report_file picture;
    report_path(folders, "plots", name, ".png", picture.path);
    TT_TRY(report_file_open(&picture, error));
    return report_file_close(&picture, run_gnuplot(results, script, &picture, error), error);
}
