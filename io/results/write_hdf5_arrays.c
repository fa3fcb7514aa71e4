/* The means and deviations of an HDF5 result, as arrays [time, material, group, k, j, i], which
 * lack time and material unless it has such bins. Those of a large and nearly empty mesh are cut
 * into bricks, and only the bricks that hold a score are stored. */
#include "io/core.h"
#include "io/results/diagnosis.h"
#include "io/results/filters.h"
#include "io/results/hdf5_result.h"

#include <stdlib.h>

enum { BRICK_VOXELS = 512, BINS_PER_SCORE_WHEN_SPARSE = 64 };

typedef struct array_writer {
    const tt_write_job *job;
    tt_hdf5 *file;
    hid_t datasets[1 + TT_MAX_RESPONSES][2]; /* of the means and the deviations */
    double values[2][TT_SLAB_VOXELS];
    hid_t figures[1 + TT_MAX_RESPONSES][TT_FIGURES];
    tt_diagnosed_slab diagnosed;
    int64_t brick[3];
    /* The first bin of each brick that is still to write, in no order and with repeats. */
    int64_t *pending, pending_count, pending_capacity;
} array_writer;

/* As near to a cube as the mesh allows. */
static void shape_brick(const tt_binning *binning, int64_t brick[3])
{
    brick[0] = brick[1] = brick[2] = 1;
    for (int round = 0; 1 << round < BRICK_VOXELS; round++) {
        for (int a = 0; a < 3 && brick[0] * brick[1] * brick[2] < BRICK_VOXELS; a++) {
            brick[a] = tt_min(2 * brick[a], binning->size[a]);
        }
    }
}

/* To HDF5, a slash or a lone dot is part of a path: escape them as a URL would. */
static char *name_dataset(const char *name, const char *suffix)
{
    char *escaped = malloc(3 * strlen(name) + strlen(suffix) + 1);
    if (escaped) {
        char *end = escaped;
        for (const char *at = name; *at; at++) {
            const bool special = *at == '/' || *at == '%' || strcmp(name, ".") == 0;
            end += sprintf(end, special ? "%%%02X" : "%c", *at);
        }
        memcpy(end, suffix, strlen(suffix) + 1);
    }
    return escaped;
}

/* Puts a value for each axis of the arrays in HDF5's order, and returns their number. */
static int in_file_order(const tt_binning *binning, const int64_t values[TT_INDICES],
                         hsize_t *ordered)
{
    int rank = 0;
    for (int a = TT_INDICES - 1; a >= 0; a--) {
        if (a <= TT_GROUP || binning->has[a]) {
            ordered[rank++] = values[a];
        }
    }
    return rank;
}

static hid_t type_of(tt_figure figure)
{
    return figure == TT_TOP_HISTORY ? H5T_NATIVE_INT64 : H5T_NATIVE_DOUBLE;
}

static tt_status create_figures(array_writer *writer, hid_t group, tt_hdf5_shape shape,
                                tt_error *error)
{
    const tt_binning *binning = &writer->job->binning;
    const int64_t no_history = -1;
    for (int32_t column = 0; column < binning->columns; column++) {
        for (tt_figure figure = 0; figure < TT_FIGURES; figure++) {
            char *name = name_dataset(column > 0 ? tt_column_name(binning->options, column) : "",
                                      tt_figure_suffix(figure) + (column == 0));
            if (!name) {
                return TT_OUT_OF_MEMORY(error);
            }
            shape.fill = figure == TT_TOP_HISTORY ? &no_history : NULL;
            writer->figures[column][figure] =
                tt_hdf5_dataset(writer->file, group, name, type_of(figure), &shape);
            free(name);
        }
    }
    return TT_OK;
}

static tt_status create_datasets(array_writer *writer, bool in_bricks, tt_error *error)
{
    const tt_binning *binning = &writer->job->binning;
    tt_hdf5 *file = writer->file;
    tt_hdf5_shape shape = {.compress = in_bricks};
    shape.rank = in_file_order(binning, binning->extent, shape.size);
    if (in_bricks) {
        const int64_t *brick = writer->brick;
        in_file_order(binning, (int64_t[]){brick[0], brick[1], brick[2], 1, 1, 1}, shape.chunk);
    }
    const hid_t group = tt_hdf5_group(file, file->root, "results");
    char axes[48];
    snprintf(axes, sizeof axes, "%s%sgroup, k, j, i", binning->has[TT_TIME_BIN] ? "time, " : "",
             binning->has[TT_MATERIAL_BIN] ? "material, " : "");
    tt_hdf5_put_text(file, group, "axes", axes);
    for (int32_t column = 0; column < binning->columns; column++) {
        for (int part = 0; part <= writer->job->has_errors; part++) {
            char *name = name_dataset(tt_column_name(binning->options, column), part ? "_sd" : "");
            if (!name) {
                return TT_OUT_OF_MEMORY(error);
            }
            const hid_t dataset = tt_hdf5_dataset(file, group, name, H5T_NATIVE_DOUBLE, &shape);
            free(name);
            char units[48];
            snprintf(units, sizeof units, "%s/cm^2 per %s", column == 0 ? "1" : "response",
                     writer->job->source_rate > 0 ? "second" : "source history");
            tt_hdf5_put_text(file, dataset, "units", units);
            writer->datasets[column][part] = dataset;
        }
    }
    return writer->job->has_diagnosis ? create_figures(writer, group, shape, error) : TT_OK;
}

static tt_status write_box(array_writer *writer, const tt_box *box, int64_t group, tt_error *error)
{
    const tt_write_job *job = writer->job;
    int64_t index[TT_INDICES] = {box->first[0], box->first[1], box->first[2], group};
    tt_split_group(&job->binning, index);
    hsize_t first[TT_INDICES];
    hsize_t count[TT_INDICES];
    in_file_order(&job->binning, index, first);
    in_file_order(&job->binning, (int64_t[]){box->count[0], box->count[1], box->count[2], 1, 1, 1},
                  count);
    for (int32_t column = 0; column < job->binning.columns; column++) {
        TT_TRY(tt_tally_read(job->tally, box, (int32_t)group, column, writer->values[0],
                             writer->values[1], error));
        for (int part = 0; part <= job->has_errors; part++) {
            tt_divide_by_volume(&job->binning, box, writer->values[part]);
            tt_hdf5_write_box(writer->file, writer->datasets[column][part], H5T_NATIVE_DOUBLE,
                              first, count, writer->values[part]);
        }
    }
    for (int32_t column = 0; job->has_diagnosis && column < job->binning.columns; column++) {
        TT_TRY(tt_tally_read_diagnosis(job->tally, box, (int32_t)group, column,
                                       writer->diagnosed.diagnoses, error));
        for (tt_figure figure = 0; figure < TT_FIGURES; figure++) {
            tt_pick_figure(&writer->diagnosed, tt_box_voxels(box), figure);
            tt_hdf5_write_box(writer->file, writer->figures[column][figure], type_of(figure), first,
                              count, writer->diagnosed.values);
        }
    }
    return tt_hdf5_status(writer->file, error);
}

static tt_status write_slabs(array_writer *writer, tt_error *error)
{
    const tt_binning *binning = &writer->job->binning;
    for (int64_t group = 0; group < binning->size[TT_GROUP]; group++) {
        for (tt_box box = {0}; tt_binning_next_slab(binning, &box);) {
            TT_TRY(write_box(writer, &box, group, error));
        }
    }
    return TT_OK;
}

static int order_bins(const void *left, const void *right)
{
    const int64_t a = *(const int64_t *)left;
    const int64_t b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

static tt_status write_pending(array_writer *writer, tt_error *error)
{
    const tt_binning *binning = &writer->job->binning;
    if (writer->pending_count > 0) {
        qsort(writer->pending, writer->pending_count, sizeof *writer->pending, order_bins);
    }
    for (int64_t n = 0; n < writer->pending_count; n++) {
        if (n > 0 && writer->pending[n] == writer->pending[n - 1]) {
            continue;
        }
        int64_t index[4];
        tt_binning_index(binning, writer->pending[n], index);
        tt_box box;
        for (int a = 0; a < 3; a++) {
            box.first[a] = index[a];
            box.count[a] = tt_min(writer->brick[a], binning->size[a] - index[a]);
        }
        TT_TRY(write_box(writer, &box, index[TT_GROUP], error));
    }
    writer->pending_count = 0;
    return TT_OK;
}

/* Notes the brick of a bin. Bins rise, so a layer of bricks is complete when the next begins. */
static tt_status note_brick(array_writer *writer, int64_t bin, tt_error *error)
{
    const int64_t *size = writer->job->binning.size;
    const int64_t *brick = writer->brick;
    int64_t index[4];
    tt_binning_index(&writer->job->binning, bin, index);
    const int64_t plane = size[0] * size[1];
    const int64_t corner =
        bin - index[0] % brick[0] - index[1] % brick[1] * size[0] - index[2] % brick[2] * plane;
    if (writer->pending_count > 0 && corner / plane != writer->pending[0] / plane) {
        TT_TRY(write_pending(writer, error));
    }
    if (writer->pending_count == writer->pending_capacity) {
        writer->pending_capacity = 2 * writer->pending_capacity + TT_STATE_CHUNK_BINS;
        int64_t *grown = realloc(writer->pending, writer->pending_capacity * sizeof *grown);
        if (!grown) {
            return TT_OUT_OF_MEMORY(error);
        }
        writer->pending = grown;
    }
    writer->pending[writer->pending_count++] = corner;
    return TT_OK;
}

static tt_status write_bricks(array_writer *writer, tt_error *error)
{
    const tt_write_job *job = writer->job;
    for (int64_t first = 0; first < job->binning.bins;) {
        int64_t bins[TT_STATE_CHUNK_BINS];
        int64_t count = 0;
        TT_TRY(tt_tally_scored_bins(job->tally, first, TT_STATE_CHUNK_BINS, bins, &count, error));
        for (int64_t n = 0; n < count; n++) {
            TT_TRY(note_brick(writer, bins[n], error));
        }
        first = count == TT_STATE_CHUNK_BINS ? bins[count - 1] + 1 : job->binning.bins;
    }
    return write_pending(writer, error);
}

tt_status tt_write_hdf5_arrays(const tt_write_job *job, int64_t scored_bins, tt_hdf5 *file,
                               tt_error *error)
{
    array_writer *writer = calloc(1, sizeof *writer);
    if (!writer) {
        return TT_OUT_OF_MEMORY(error);
    }
    writer->job = job;
    writer->file = file;
    shape_brick(&job->binning, writer->brick);
    const bool in_bricks =
        job->binning.bins > tt_max(TT_SLAB_VOXELS, BINS_PER_SCORE_WHEN_SPARSE * scored_bins);
    tt_status status = create_datasets(writer, in_bricks, error);
    if (status == TT_OK) {
        status = in_bricks ? write_bricks(writer, error) : write_slabs(writer, error);
    }
    free(writer->pending);
    free(writer);
    return status;
}
