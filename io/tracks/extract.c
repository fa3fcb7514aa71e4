/* The tracks of a few histories, to look at. */
#include "io/tracks/polylines.h"
#include "io/tracks/reader.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct wanted_history {
    int64_t number;
    bool is_found;
} wanted_history;

typedef struct extractor {
    tt_track_reader *reader;
    wanted_history *wanted; /* rising */
    int64_t count;
    tt_array_buffer rows; /* with every array */
    unsigned fields;      /* those that all of the rows had, and weights if any did */
} extractor;

static int by_number(const void *left, const void *right)
{
    const int64_t a = ((const wanted_history *)left)->number;
    const int64_t b = ((const wanted_history *)right)->number;
    return (a > b) - (a < b);
}

static tt_status list_wanted(extractor *work, int64_t count, const int64_t *numbers,
                             tt_error *error)
{
    work->wanted = calloc((size_t)count, sizeof *work->wanted);
    if (work->wanted == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    for (int64_t n = 0; n < count; n++) {
        work->wanted[n].number = numbers[n];
    }
    qsort(work->wanted, (size_t)count, sizeof *work->wanted, by_number);
    for (int64_t n = 0; n < count; n++) {
        if (n == 0 || work->wanted[n].number != work->wanted[n - 1].number) {
            work->wanted[work->count++] = work->wanted[n];
        }
    }
    return TT_OK;
}

/* Has the reader skip what lies before the first position that may be wanted, and after the last.
 */
static tt_status narrow(const extractor *work, tt_error *error)
{
    tt_track_reader *reader = work->reader;
    TT_TRY(tt_track_reader_name_histories(reader, error));
    const tt_history_names *names = &reader->names;
    int64_t first = reader->info.histories;
    int64_t end = 0;
    for (int64_t n = -1; n < names->count; n++) {
        const tt_name_run run = n < 0 ? (tt_name_run){0} : names->runs[n];
        const int64_t next =
            n + 1 < names->count ? names->runs[n + 1].position : reader->info.histories;
        const int64_t shift = run.position - run.first.number;
        const int64_t low = tt_max(work->wanted[0].number + shift, run.position);
        const int64_t high = tt_min(work->wanted[work->count - 1].number + shift + 1, next);
        if (low < high) {
            first = tt_min(first, low);
            end = high;
        }
    }
    return tt_track_reader_select(reader, tt_min(first, end), end, error);
}

static tt_status keep_wanted_rows(extractor *work, tt_error *error)
{
    const tt_arrays chunk = tt_arrays_in(&work->reader->chunk);
    const unsigned fields = work->reader->chunk.fields;
    tt_array_buffer *rows = &work->rows;
    for (int64_t row = 0; row < chunk.count; row++) {
        tt_history_identity identity = {.number = chunk.history[row]};
        if (!work->reader->keeps_numbers) {
            TT_TRY(tt_track_reader_identify(work->reader, chunk.history[row], &identity, error));
        }
        wanted_history *wanted = bsearch(&(wanted_history){.number = identity.number}, work->wanted,
                                         (size_t)work->count, sizeof *wanted, by_number);
        if (wanted == NULL) {
            continue;
        }
        wanted->is_found = true;
        work->fields = rows->count == 0
                           ? fields
                           : (work->fields & fields) | ((work->fields | fields) & TT_WEIGHT);
        if (rows->count == rows->capacity) {
            TT_TRY(tt_array_buffer_reserve(rows, 2 * rows->count + 1, error));
        }
        tt_segment segment = tt_timed_segment_in(&chunk, row);
        segment.history = identity.number;
        tt_array_buffer_put(rows, rows->count++, &segment);
    }
    return TT_OK;
}

static tt_status read_wanted_rows(extractor *work, tt_error *error)
{
    tt_track_reader *reader = work->reader;
    TT_TRY(reader->keeps_numbers ? TT_OK : tt_track_reader_require_histories(reader, error));
    TT_TRY(reader->has_pipe ? TT_OK : narrow(work, error));
    for (tt_segments chunk = {.count = 1}; chunk.count > 0;) {
        TT_TRY(tt_track_reader_next(reader, &chunk, error));
        TT_TRY(keep_wanted_rows(work, error));
    }
    for (int64_t n = 0; n < work->count; n++) {
        if (!work->wanted[n].is_found) {
            return TT_FAIL(error, TT_BAD_INPUT,
                           "history %" PRId64 " has no segment in these tracks; give the files and "
                           "the track options of the tally that named it",
                           work->wanted[n].number);
        }
    }
    return TT_OK;
}

static tt_status write_table(const extractor *work, const char *path, tt_error *error)
{
    const tt_arrays rows = tt_arrays_in(&work->rows);
    const tt_extended_segments segments = tt_extended_of(&rows);
    tt_track_writer *writer = NULL;
    TT_TRY(tt_track_writer_create(path, work->fields, 0, 1, &writer, error));
    tt_status status = tt_track_writer_append_extended(writer, &segments, error);
    if (status == TT_OK) {
        status = tt_track_writer_finish(writer, error);
    }
    tt_track_writer_destroy(writer);
    return status;
}

static tt_status extract(extractor *work, const char *path, tt_error *error)
{
    TT_TRY(read_wanted_rows(work, error));
    const tt_arrays rows = tt_arrays_in(&work->rows);
    return tt_has_extension(path, ".vtp") ? tt_write_polylines(&rows, work->fields, path, error)
                                          : write_table(work, path, error);
}

tt_status tt_tracks_extract(const tt_track_options *options, const tt_track_details *details,
                            int64_t count, const int64_t *numbers, const char *path,
                            int64_t *segments, tt_error *error)
{
    TT_NEED(numbers, error);
    TT_NEED(path, error);
    bool are_numbers = count > 0;
    for (int64_t n = 0; n < count; n++) {
        are_numbers &= numbers[n] >= 0 && numbers[n] < TT_MAX_HISTORIES;
    }
    if (!are_numbers) {
        return TT_FAIL(error, TT_BAD_INPUT, "name one history or more, from 0 to 2^53 - 1");
    }
    if (!tt_has_extension(path, ".csv") && !tt_has_extension(path, ".vtp")) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s: extracted tracks go to a .csv or a .vtp file",
                       path);
    }
    TT_TRY(tt_check_not_an_input(options, details, path, error));
    extractor work = {.rows.fields = TT_ALL_FIELDS | TT_TIME | TT_PARTICLE};
    tt_status status = list_wanted(&work, count, numbers, error);
    if (status == TT_OK) {
        status = tt_track_reader_create_to_convert(options, details, &work.reader, error);
    }
    if (status == TT_OK) {
        status = extract(&work, path, error);
    }
    if (segments != NULL) {
        *segments = work.rows.count;
    }
    tt_track_reader_destroy(work.reader);
    tt_array_buffer_free(&work.rows);
    free(work.wanted);
    return status;
}
