/* A VTK file per batch, and their index, which grows with them. */
#include "io/core.h"
#include "io/results/series_index.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct tt_series {
    tt_tally *tally;
    char index[PATH_MAX];
    int64_t index_bytes; /* as we left it; 0 before the first file */
    int64_t count;
    int64_t batches[TT_MAX_SERIES_FILES];
};

static const char *name_file(const tt_series *series, int64_t batch, char path[PATH_MAX])
{
    const tt_mesh *mesh = tt_tally_describe(series->tally)->mesh;
    return tt_series_file(series->index, tt_mesh_describe(mesh)->kind, batch, path);
}

static tt_status start(tt_series *series, const char *path, tt_error *error)
{
    snprintf(series->index, sizeof series->index, "%s", path);
    char file[PATH_MAX];
    const char *first = name_file(series, 1, file);
    TT_TRY(tt_results_check_with(tt_tally_describe(series->tally),
                                 tt_tally_describe_details(series->tally), 1, &first, NULL, error));
    tt_counts counts;
    TT_TRY(tt_tally_counts(series->tally, &counts, error));
    for (int64_t batch = 1; batch <= counts.batches && batch <= TT_MAX_SERIES_FILES; batch++) {
        if (access(name_file(series, batch, file), F_OK) == 0) {
            series->batches[series->count++] = batch;
        }
    }
    return TT_OK;
}

tt_status tt_series_create(tt_tally *tally, const char *path, tt_series **series, tt_error *error)
{
    TT_NEED(series, error);
    *series = NULL;
    TT_NEED(tally, error);
    TT_NEED(path, error);
    TT_TRY(tt_check_index(path, error));
    tt_series *made = calloc(1, sizeof *made);
    if (!made) {
        return TT_OUT_OF_MEMORY(error);
    }
    made->tally = tally;
    const tt_status status = start(made, path, error);
    if (status == TT_OK) {
        *series = made;
    } else {
        free(made);
    }
    return status;
}

/* Lists the files from `first` on, and ends the index. */
static void list_files(const tt_series *series, int64_t first, tt_output *output)
{
    for (int64_t n = first; n < series->count; n++) {
        char file[PATH_MAX];
        tt_list_in_index(output, (double)series->batches[n],
                         name_file(series, series->batches[n], file));
    }
    tt_output_print(output, TT_INDEX_END);
}

static tt_status write_index(tt_series *series, tt_output *output, tt_error *error)
{
    TT_TRY(tt_output_open(output, series->index, error));
    tt_output_print(output, TT_INDEX_START);
    list_files(series, 0, output);
    const int64_t bytes = output->target ? ftello(output->stream) : 0;
    TT_TRY(tt_output_commit(output, error));
    series->index_bytes = bytes;
    return TT_OK;
}

/* One write, which is taken back if the disk has no room for all of it. */
static bool replace_end(tt_series *series, int file, const char *text, size_t size)
{
    const off_t at = series->index_bytes - (off_t)strlen(TT_INDEX_END);
    if (pwrite(file, text, size, at) == (ssize_t)size) {
        series->index_bytes = at + (off_t)size;
        return true;
    }
    (void)!pwrite(file, TT_INDEX_END, strlen(TT_INDEX_END), at);
    (void)!ftruncate(file, series->index_bytes);
    return false;
}

/* Adds the last file to the index in place, as writing it anew each time takes quadratic time.
 * False if the index is not as we left it, or cannot grow. */
static bool extend_index(tt_series *series)
{
    struct stat index;
    if (series->index_bytes == 0 || stat(series->index, &index) != 0 ||
        index.st_size != series->index_bytes) {
        return false;
    }
    char *text = NULL;
    size_t size = 0;
    tt_output entry = {.stream = open_memstream(&text, &size)};
    if (!entry.stream) {
        return false;
    }
    list_files(series, series->count - 1, &entry);
    bool extended = fclose(entry.stream) == 0 && !entry.failure;
    const int file = open(series->index, O_WRONLY | O_CLOEXEC);
    extended = extended && file >= 0 && replace_end(series, file, text, size);
    free(text);
    return file >= 0 && close(file) == 0 && extended;
}

tt_status tt_series_add(tt_series *series, tt_error *error)
{
    TT_NEED(series, error);
    tt_counts counts;
    TT_TRY(tt_tally_counts(series->tally, &counts, error));
    const bool is_new = series->count == 0 || series->batches[series->count - 1] != counts.batches;
    if (is_new && series->count == TT_MAX_SERIES_FILES) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s: a series holds at most %d files; use fewer batches", series->index,
                       TT_MAX_SERIES_FILES);
    }
    char file[PATH_MAX];
    const char *path = name_file(series, counts.batches, file);
    TT_TRY(tt_results_write(series->tally, 1, &path, NULL, error));
    if (is_new) {
        series->batches[series->count++] = counts.batches;
    }
    if (is_new && extend_index(series)) {
        return TT_OK;
    }
    series->index_bytes = 0;
    tt_output output;
    const tt_status status = write_index(series, &output, error);
    tt_output_close(&output);
    return status;
}

void tt_series_destroy(tt_series *series)
{
    free(series);
}
