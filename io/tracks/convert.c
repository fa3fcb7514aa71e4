/* Any tracks to one file of our HDF5 that tallies as they do. */
#include "io/results/provenance.h"
#include "io/tracks/reader.h"
#include "io/tracks/track_datasets.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

typedef struct converter {
    tt_track_reader *reader;
    tt_provenance *provenance;
    tt_output output;
    tt_track_datasets tracks;
    bool is_open;
    unsigned fields;       /* that the file has datasets for */
    unsigned partial;      /* that only some inputs have */
    int64_t first_history; /* the number of position 0 */
    int64_t bad_times;
    char first_bad_time[512];
    tt_kinds kinds;
    double ones[TT_BLOCK_ROWS]; /* for inputs without weights, which are files of rows */
    tt_conversion *report;
} converter;

static tt_status check_path(const tt_track_options *options, const tt_track_details *details,
                            const char *path, tt_error *error)
{
    if (!tt_has_extension(path, ".h5") && !tt_has_extension(path, ".hdf5")) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s: the name of a converted file ends in .h5", path);
    }
    return tt_check_not_an_input(options, details, path, error);
}

static void add_weights(converter *work)
{
    tt_track_datasets_add(&work->tracks, TT_WEIGHT_COLUMN);
    work->fields |= TT_WEIGHT;
    for (int64_t left = work->report->segments; left > 0; left -= TT_BLOCK_ROWS) {
        tt_hdf5_append(&work->tracks.file, work->tracks.field[TT_WEIGHT_COLUMN], H5T_NATIVE_DOUBLE,
                       tt_min(left, TT_BLOCK_ROWS), work->ones);
    }
}

/* The file keeps what all inputs have, and weights if any has them. */
static void fit_datasets(converter *work, unsigned fields)
{
    const bool is_first = work->fields == 0;
    if (!is_first && (fields & ~work->fields & TT_WEIGHT)) {
        add_weights(work);
    }
    work->fields = is_first ? fields : work->fields;
    work->partial |= (fields ^ work->fields) & ~TT_WEIGHT;
    work->fields &= ~work->partial;
    for (int field = 0; field < TT_STORED_FIELDS; field++) {
        const bool is_kept = (tt_column_flag(field) & ~work->fields) == 0;
        if (is_kept && is_first) {
            tt_track_datasets_add(&work->tracks, field);
        } else if (!is_kept && work->tracks.field[field] > 0) {
            tt_track_datasets_remove(&work->tracks, field);
        }
    }
}

static void look_at(converter *work, const tt_arrays *rows)
{
    for (int64_t row = 0; row < rows->count && rows->particle != NULL; row++) {
        if (row == 0 || rows->particle[row] != rows->particle[row - 1]) {
            tt_kinds_add(&work->kinds, rows->particle[row]);
        }
    }
    for (int64_t row = 0; row < rows->count && rows->time != NULL; row++) {
        const double duration = rows->time_end[row] - rows->time[row];
        if (!(duration >= 0 && tt_is_finite(duration)) && work->bad_times++ == 0) {
            tt_track_reader_locate(work->reader, row, work->first_bad_time,
                                   sizeof work->first_bad_time);
        }
    }
}

static tt_status append_chunk(converter *work, tt_error *error)
{
    TT_HDF5_GUARD;
    const tt_array_buffer *chunk = &work->reader->chunk;
    for (int64_t row = 0; row < chunk->count; row++) {
        chunk->history[row] += work->first_history;
    }
    tt_arrays rows = tt_arrays_in(chunk);
    look_at(work, &rows);
    fit_datasets(work, chunk->fields);
    rows.weight = rows.weight != NULL ? rows.weight : work->ones;
    tt_track_datasets_append(&work->tracks, &rows);
    work->report->segments += rows.count;
    return tt_hdf5_status(&work->tracks.file, error);
}

static tt_status copy_rows(converter *work, tt_error *error)
{
    tt_track_reader *reader = work->reader;
    for (int row = 0; row < TT_BLOCK_ROWS; row++) {
        work->ones[row] = 1;
    }
    while (true) {
        tt_track_reader_show(reader, (double)reader->info.bytes_read / 1e6,
                             (double)reader->info.bytes / 1e6, "MB");
        tt_segments chunk;
        TT_TRY(tt_track_reader_next(reader, &chunk, error));
        if (chunk.count == 0) {
            return TT_OK;
        }
        TT_TRY(append_chunk(work, error));
    }
}

/* Whether the histories' numbers are their positions plus one constant, so that the rows can carry
 * them and the names need no table. */
static bool are_consecutive(const tt_history_names *names)
{
    return names->count == 1 && names->runs->position == 0 && names->runs->first.batch == 0;
}

static tt_converted describe_source(tt_track_reader *reader)
{
    const tt_converted *first = &reader->inputs->converted;
    return (tt_converted){
        .batches = reader->has_own_batches || reader->tied_batches > 0 ? reader->info.batches : 0,
        .tied_batches = reader->tied_batches,
        .needs_particle = reader->refuses_mix,
        .is_energy_optional = reader->is_energy_optional,
        .is_openmc =
            reader->inputs->format == TT_OPENMC || (reader->input_count == 1 && first->is_openmc),
        .inactive = tt_max(reader->inactive, first->inactive),
        .warning = reader->info.warning != NULL ? reader->warning : NULL};
}

static tt_status write_rest(converter *work, tt_error *error)
{
    tt_track_reader *reader = work->reader;
    tt_track_datasets *tracks = &work->tracks;
    tt_converted source = {.is_energy_optional = reader->is_energy_optional};
    if (!reader->keeps_numbers) {
        TT_TRY(tt_track_reader_name_histories(reader, error));
        source = describe_source(reader);
    }
    TT_HDF5_GUARD;
    if (work->fields == 0) {
        fit_datasets(work, TT_ALL_FIELDS | TT_TIME | TT_PARTICLE); /* any tally takes no rows */
    }
    for (int field = 0; field < TT_STORED_FIELDS; field++) {
        if (tracks->field[field] > 0 && !(field == TT_ENERGY_COLUMN && reader->assumes_ev)) {
            tt_track_datasets_put_unit(tracks, field);
        }
    }
    tt_track_datasets_put_version(tracks, true, true);
    if (!reader->keeps_numbers) {
        tt_track_datasets_put_histories(tracks, work->first_history, reader->info.histories);
    }
    work->provenance->streamed = false; /* no files stand for a pipe, and there is no tally */
    TT_TRY(tt_provenance_write(work->provenance, NULL, &tracks->file, error));
    const tt_history_names *names = &reader->names;
    const bool needs_names =
        !are_consecutive(names) || names->runs->first.number != work->first_history;
    tt_converted_write(&source, needs_names ? names : &(tt_history_names){0}, &tracks->file);
    return TT_OK;
}

__attribute__((format(printf, 2, 3))) static void warn(tt_conversion *report, const char *format,
                                                       ...)
{
    char text[sizeof report->warning];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const size_t used = strlen(report->warning);
    snprintf(report->warning + used, sizeof report->warning - used, "%s%s",
             used > 0 ? ". Also, " : "", text);
}

static void write_report(const converter *work)
{
    const tt_track_reader *reader = work->reader;
    tt_conversion *report = work->report;
    report->histories = reader->info.histories;
    report->fields = work->fields;
    if (work->fields & TT_PARTICLE) {
        tt_kinds_name(&work->kinds, report->particle, sizeof report->particle);
    }
    for (tt_dimension dimension = TT_OF_ENERGY; dimension < TT_DIMENSIONS; dimension++) {
        if (*reader->left_out[dimension] != '\0') {
            warn(report, "the %s are left out: %s", dimension == TT_OF_TIME ? "times" : "energies",
                 reader->left_out[dimension]);
        }
    }
    for (int field = 0; field < TT_STORED_FIELDS; field++) {
        if ((tt_column_flag(field) & work->partial) && field != TT_TIME_END_FIELD) {
            warn(report, "column %s is left out, as only some of the files have it",
                 tt_field_name(field));
        }
    }
    if (work->bad_times > 0 && (work->fields & TT_TIME)) {
        warn(report,
             "time bins will refuse the file: %" PRId64
             " segments have times that are no numbers or run backwards, the first at %s",
             work->bad_times, work->first_bad_time);
    }
    if (reader->info.warning != NULL) {
        warn(report, "%s", reader->info.warning);
    }
}

static tt_status convert(converter *work, const tt_track_options *options,
                         const tt_track_details *details, const char *path, tt_error *error)
{
    TT_TRY(check_path(options, details, path, error));
    TT_TRY(tt_track_reader_create_to_convert(options, details, &work->reader, error));
    tt_track_reader *reader = work->reader;
    TT_TRY(tt_provenance_of_files(options->path_count, options->paths, &work->provenance, error));
    if (!reader->has_pipe) {
        TT_TRY(tt_track_reader_name_histories(reader, error));
        work->first_history =
            are_consecutive(&reader->names) ? reader->names.runs->first.number : 0;
    }
    TT_TRY(tt_output_open(&work->output, path, error));
    {
        TT_HDF5_GUARD;
        tt_track_datasets_create(&work->tracks, &work->output);
        work->is_open = true;
    }
    TT_TRY(copy_rows(work, error));
    TT_TRY(write_rest(work, error));
    write_report(work);
    work->is_open = false;
    TT_TRY(tt_hdf5_finish(&work->tracks.file, error));
    return tt_output_commit(&work->output, error);
}

tt_status tt_tracks_convert(const tt_track_options *options, const tt_track_details *details,
                            const char *path, tt_conversion *conversion, tt_error *error)
{
    TT_NEED(path, error);
    tt_conversion unwanted;
    converter *work = calloc(1, sizeof *work);
    if (work == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    work->report = conversion != NULL ? conversion : &unwanted;
    *work->report = (tt_conversion){0};
    const tt_status status = convert(work, options, details, path, error);
    if (work->is_open) {
        tt_hdf5_finish(&work->tracks.file, NULL);
    }
    tt_output_close(&work->output);
    tt_provenance_destroy(work->provenance);
    tt_track_reader_destroy(work->reader);
    free(work);
    return status;
}
