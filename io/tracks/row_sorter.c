#include "io/tracks/row_sorter.h"

#include "io/tracks/pairs.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A sorted stretch of the file, and the part of it that is in memory. */
typedef struct sorted_run {
    int64_t unread, end; /* rows of the file */
    tt_sorted_row *window, *next, *window_end;
} sorted_run;

struct tt_row_sorter {
    tt_sorted_row *rows; /* those not yet written; when merging, the windows */
    int64_t count, taken;
    tt_pair order[TT_SORTED_AT_ONCE]; /* key and index */
    FILE *file;                       /* NULL while all rows fit in memory */
    int64_t written, window_rows;
    sorted_run *heap; /* the run whose row comes next is the first */
    int64_t runs;
};

tt_status tt_row_sorter_create(tt_row_sorter **sorter, tt_error *error)
{
    *sorter = calloc(1, sizeof **sorter);
    if (*sorter != NULL) {
        (*sorter)->rows = malloc(TT_SORTED_AT_ONCE * sizeof(tt_sorted_row));
    }
    return *sorter != NULL && (*sorter)->rows != NULL ? TT_OK : TT_OUT_OF_MEMORY(error);
}

void tt_row_sorter_destroy(tt_row_sorter *sorter)
{
    if (sorter == NULL) {
        return;
    }
    if (sorter->file != NULL) {
        fclose(sorter->file);
    }
    free(sorter->rows);
    free(sorter->heap);
    free(sorter);
}

static const char *temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder != NULL && *folder != '\0' ? folder : "/tmp";
}

static tt_status fail_file(tt_error *error)
{
    return TT_FAIL(error, TT_NO_RESOURCE,
                   "can't sort the rows into batches in %s: %s; set TMPDIR to a folder with room "
                   "for %zu bytes a row, or ask for fewer batches",
                   temporary_folder(), strerror(errno), sizeof(tt_sorted_row));
}

/* It has no name, so it goes with the process. */
static tt_status open_file(tt_row_sorter *sorter, tt_error *error)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/tracktally-XXXXXX", temporary_folder());
    const int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor < 0) {
        return fail_file(error);
    }
    unlink(path);
    sorter->file = fdopen(descriptor, "w+b");
    if (sorter->file == NULL) {
        close(descriptor);
        return TT_OUT_OF_MEMORY(error);
    }
    return TT_OK;
}

static tt_status write_run(tt_row_sorter *sorter, tt_error *error)
{
    if (sorter->file == NULL) {
        TT_TRY(open_file(sorter, error));
    }
    TT_TRY(tt_pairs_sort(sorter->order, sorter->count, error));
    for (int64_t at = 0; at < sorter->count; at++) {
        const tt_sorted_row *row = &sorter->rows[sorter->order[at].value];
        if (fwrite(row, sizeof *row, 1, sorter->file) != 1) {
            return fail_file(error);
        }
    }
    sorter->written += sorter->count;
    sorter->count = 0;
    return fflush(sorter->file) == 0 ? TT_OK : fail_file(error);
}

tt_status tt_row_sorter_add(tt_row_sorter *sorter, const tt_sorted_row *row, tt_error *error)
{
    if (sorter->count == TT_SORTED_AT_ONCE) {
        TT_TRY(write_run(sorter, error));
    }
    sorter->order[sorter->count] = (tt_pair){row->key, sorter->count};
    sorter->rows[sorter->count++] = *row;
    return TT_OK;
}

static tt_status fill_window(const tt_row_sorter *sorter, sorted_run *run, tt_error *error)
{
    const size_t count = tt_min(sorter->window_rows, run->end - run->unread);
    if (fseeko(sorter->file, run->unread * (off_t)sizeof *run->window, SEEK_SET) != 0 ||
        fread(run->window, sizeof *run->window, count, sorter->file) != count) {
        return fail_file(error);
    }
    run->unread += (int64_t)count;
    run->next = run->window;
    run->window_end = run->window + count;
    return TT_OK;
}

static bool precedes(const sorted_run *a, const sorted_run *b)
{
    return a->next->key != b->next->key ? a->next->key < b->next->key : a->end < b->end;
}

static void sift_down(tt_row_sorter *sorter, int64_t parent)
{
    sorted_run *heap = sorter->heap;
    for (int64_t child; (child = 2 * parent + 1) < sorter->runs; parent = child) {
        child += child + 1 < sorter->runs && precedes(&heap[child + 1], &heap[child]);
        if (!precedes(&heap[child], &heap[parent])) {
            return;
        }
        const sorted_run later = heap[parent];
        heap[parent] = heap[child];
        heap[child] = later;
    }
}

tt_status tt_row_sorter_finish(tt_row_sorter *sorter, tt_error *error)
{
    enum { LEAST_WINDOW_ROWS = TT_SORTED_AT_ONCE / 2048 + 1 };
    if (sorter->file == NULL) {
        return tt_pairs_sort(sorter->order, sorter->count, error);
    }
    TT_TRY(write_run(sorter, error));
    const int64_t runs = (sorter->written - 1) / TT_SORTED_AT_ONCE + 1;
    sorter->window_rows = tt_max(TT_SORTED_AT_ONCE / runs, LEAST_WINDOW_ROWS);
    free(sorter->rows);
    sorter->rows = malloc(runs * sorter->window_rows * sizeof *sorter->rows);
    sorter->heap = calloc(runs, sizeof *sorter->heap);
    if (sorter->rows == NULL || sorter->heap == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    sorter->runs = runs;
    for (int64_t at = runs - 1; at >= 0; at--) {
        sorter->heap[at] =
            (sorted_run){.unread = at * TT_SORTED_AT_ONCE,
                         .end = tt_min((at + 1) * TT_SORTED_AT_ONCE, sorter->written),
                         .window = sorter->rows + at * sorter->window_rows};
        TT_TRY(fill_window(sorter, &sorter->heap[at], error));
        sift_down(sorter, at);
    }
    return TT_OK;
}

bool tt_row_sorter_is_empty(const tt_row_sorter *sorter)
{
    return sorter->taken == sorter->written + sorter->count;
}

tt_status tt_row_sorter_take(tt_row_sorter *sorter, tt_sorted_row *row, tt_error *error)
{
    if (sorter->file == NULL) {
        *row = sorter->rows[sorter->order[sorter->taken++].value];
        return TT_OK;
    }
    sorted_run *run = sorter->heap;
    *row = *run->next++;
    sorter->taken++;
    if (run->next == run->window_end && run->unread == run->end) {
        *run = sorter->heap[--sorter->runs];
    } else if (run->next == run->window_end) {
        TT_TRY(fill_window(sorter, run, error));
    }
    sift_down(sorter, 0);
    return TT_OK;
}
