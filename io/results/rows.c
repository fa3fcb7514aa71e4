#include "io/results/rows.h"

#include "io/core.h"
#include "io/results/writers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static tt_status open_on(tt_rows *rows, const char *path, const tt_mesh *likely, tt_error *error)
{
    *rows = (tt_rows){.path = path, .likely_mesh = likely};
    for (int n = 0; n < TT_MAX_ROW; n++) {
        rows->row[n] = n < TT_INDICES ? 0 : NAN;
    }
    if (tt_is_vtk(path)) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s: VTK files are only written; use a .csv or .h5 result", path);
    }
    TT_TRY(tt_has_extension(path, ".h5") || tt_has_extension(path, ".hdf5")
               ? tt_rows_open_hdf5(rows, error)
               : tt_rows_open_csv(rows, error));
    return tt_rows_next(rows, error);
}

tt_status tt_rows_open(tt_rows *rows, const char *path, tt_error *error)
{
    return open_on(rows, path, NULL, error);
}

tt_status tt_rows_reopen(tt_rows *rows, const char *path, tt_error *error)
{
    tt_mesh *kept = NULL;
    if (rows->reader && rows->binning && rows->binning->tetrahedra) {
        TT_TRY(tt_mesh_copy(rows->binning->options->mesh, &kept, error));
    }
    tt_rows_close(rows);
    const tt_status status = open_on(rows, path, kept, error);
    tt_mesh_destroy(kept);
    return status;
}

void tt_rows_close(tt_rows *rows)
{
    if (rows->reader) {
        rows->release(rows->reader);
    }
    rows->reader = NULL;
}

int tt_rows_find(const tt_rows *rows, const char *name)
{
    int quantity = rows->quantity_count - 1;
    while (quantity >= 0 && strcasecmp(rows->names[quantity], name) != 0) {
        quantity--;
    }
    return quantity;
}

const char *tt_row_name(const tt_rows *rows, const double *row, char text[128])
{
    int used = sprintf(text, "i=%d j=%d k=%d", (int)row[0], (int)row[1], (int)row[2]);
    for (int a = TT_GROUP; a < TT_INDICES; a++) {
        if (a == TT_GROUP || rows->has[a]) {
            used += sprintf(text + used, " %s=%d", tt_filter_names_of(a)->index, (int)row[a]);
        }
    }
    return text;
}

int tt_row_order(const void *left, const void *right)
{
    const double *a = left;
    const double *b = right;
    int n = TT_INDICES - 1;
    while (n > 0 && a[n] == b[n]) {
        n--;
    }
    return (a[n] > b[n]) - (a[n] < b[n]);
}

void tt_row_enclose(double *row, const double corners[TT_CORNER_VALUES])
{
    for (int a = 0; a < 3; a++) {
        const double *at = &corners[a];
        const double low = fmin(fmin(at[0], at[3]), fmin(at[6], at[9]));
        const double high = fmax(fmax(at[0], at[3]), fmax(at[6], at[9]));
        row[TT_ROW_MIDDLE + a] = (low + high) / 2;
        row[TT_ROW_WIDTH + a] = high - low;
    }
}

bool tt_row_locate(const tt_binning *binning, double *row)
{
    int64_t index[TT_INDICES];
    for (int a = 0; a < TT_INDICES; a++) {
        index[a] = (int64_t)row[a];
        if (index[a] >= binning->extent[a]) {
            return false;
        }
    }
    const tt_tally_options *options = binning->options;
    for (int a = 0; a < 3; a++) {
        const tt_axis *axis = &binning->mesh->axis[a];
        row[TT_ROW_MIDDLE + a] = tt_axis_middle(axis, index[a]);
        row[TT_ROW_WIDTH + a] = axis->edges[index[a] + 1] - axis->edges[index[a]];
    }
    tt_mesh_point(options->mesh, &row[TT_ROW_MIDDLE], &row[TT_ROW_CENTRE]);
    if (binning->mesh->kind == TT_CYLINDRICAL) {
        row[TT_ROW_MIDDLE + 2] = row[TT_ROW_CENTRE + 2];
    }
    if (binning->tetrahedra) {
        double corners[TT_CORNER_VALUES];
        tt_cell_corners(binning->tetrahedra, index[0], corners);
        tt_cell_centre(corners, &row[TT_ROW_CENTRE]);
        tt_row_enclose(row, corners);
    }
    row[TT_ROW_VOLUME] = tt_mesh_volume(options->mesh, index[0], index[1], index[2]);
    for (int a = TT_GROUP; a < TT_INDICES; a++) {
        tt_filter_bounds(binning, a, index[a], &row[tt_row_bounds(a)]);
    }
    return true;
}

tt_status tt_row_list_add(tt_row_list *list, const double *row, tt_error *error)
{
    if (list->count == list->capacity) {
        const int64_t capacity = 2 * list->capacity + 1;
        double *values = realloc(list->values, capacity * list->width * sizeof *values);
        if (!values) {
            return TT_OUT_OF_MEMORY(error);
        }
        list->values = values;
        list->capacity = capacity;
    }
    memcpy(&list->values[list->count++ * list->width], row, list->width * sizeof *row);
    return TT_OK;
}

typedef struct sorted_reader {
    tt_rows source; /* kept open, since it owns the names */
    tt_row_list list;
    int64_t position;
} sorted_reader;

static tt_status next_sorted(tt_rows *rows, tt_error *error)
{
    (void)error;
    sorted_reader *sorted = rows->reader;
    const tt_row_list *list = &sorted->list;
    rows->ended = sorted->position == list->count;
    if (!rows->ended) {
        memcpy(rows->row, &list->values[sorted->position++ * list->width],
               list->width * sizeof *list->values);
    }
    return TT_OK;
}

static void release_sorted(void *reader)
{
    sorted_reader *sorted = reader;
    tt_rows_close(&sorted->source);
    free(sorted->list.values);
    free(sorted);
}

tt_status tt_rows_sort(tt_rows *rows, tt_error *error)
{
    sorted_reader *sorted = malloc(sizeof *sorted);
    if (!sorted) {
        return TT_OUT_OF_MEMORY(error);
    }
    *sorted = (sorted_reader){*rows, {.width = TT_ROW_SCORES + 2 * rows->quantity_count}, 0};
    rows->reader = sorted;
    rows->next = next_sorted;
    rows->release = release_sorted;
    tt_row_list *list = &sorted->list;
    while (!sorted->source.ended) {
        TT_TRY(tt_row_list_add(list, sorted->source.row, error));
        TT_TRY(tt_rows_next(&sorted->source, error));
    }
    if (list->count > 0) {
        qsort(list->values, list->count, list->width * sizeof *list->values, tt_row_order);
    }
    return tt_rows_next(rows, error);
}
