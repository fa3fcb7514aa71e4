#include "io/tracks/numbering.h"

#include "io/core.h"
#include "io/text/lines.h"

#include <inttypes.h>

tt_status tt_numbering_open(const tt_numbering *numbering, tt_numbered_file *file,
                            tt_row_file **rows, tt_error *error)
{
    const tt_column_options *options = &numbering->reader->columns;
    *rows = NULL;
    if (file->input->format == TT_OUR_HDF5) {
        TT_TRY(
            tt_hdf5_tracks_open(file->input->path, &file->input->converted, options, rows, error));
    } else {
        TT_TRY(tt_text_tracks_open(file->input->path, options, rows, error));
    }
    if ((*rows)->like_particle != NULL && (options->wanted.has_unchosen || options->keeps_all)) {
        tt_track_reader_warn(
            numbering->reader,
            "column \"%.40s\" of %s looks like the kind of particle, and is ignored, so "
            "all kinds are summed; --columns particle=COLUMN and --particle choose one",
            (*rows)->like_particle, (*rows)->name);
    }
    const tt_unit *unit = (*rows)->mentioned;
    if (unit != NULL) {
        tt_track_reader_warn(
            numbering->reader,
            "a title of %s mentions %s, but cm, eV and s are assumed; say which is "
            "right with %s",
            (*rows)->name, unit->name, tt_unit_option(unit->dimension));
    }
    numbering->reader->assumes_ev |= (*rows)->choice.assumes[TT_OF_ENERGY];
    numbering->reader->is_energy_optional |= (*rows)->choice.is_energy_optional;
    for (tt_dimension dimension = 0; dimension < TT_DIMENSIONS; dimension++) {
        if (*(*rows)->choice.left_out[dimension] != '\0') {
            snprintf(numbering->reader->left_out[dimension], sizeof *numbering->reader->left_out,
                     "%s: %s", (*rows)->name, (*rows)->choice.left_out[dimension]);
        }
    }
    file->place_word = (*rows)->place_word;
    file->grouped = (*rows)->fields & TT_HISTORY;
    file->first_history = (*rows)->first_history;
    file->histories = (*rows)->histories;
    file->previous = file->rank = -1;
    file->least = 0;
    file->most = INT64_MAX;
    return TT_OK;
}

bool tt_numbering_must_sort(const tt_numbering *numbering, const tt_numbered_file *file)
{
    return numbering->reader->by_history && (numbering->shared || file->census.unordered);
}

static bool ranks_by_set(const tt_numbered_file *file)
{
    return file->placement == TT_BY_RANK && file->census.set.buckets != NULL;
}

void tt_numbering_narrow(tt_numbered_file *file, int64_t first, int64_t end)
{
    const tt_number_set *set = &file->census.set;
    if (ranks_by_set(file)) {
        file->least = tt_number_set_select(set, first - file->start);
        file->most = tt_number_set_select(set, tt_min(end, file->end) - 1 - file->start);
    }
}

void tt_numbering_lay_out(tt_numbering *numbering, tt_numbered_file *file, int64_t lowest,
                          int64_t highest)
{
    file->start = numbering->next_start;
    if (file->histories > 0) {
        file->placement = TT_BY_NUMBER;
        file->shift = file->start - file->first_history;
        highest = file->first_history + file->histories - 1;
    } else if (numbering->given == 0) {
        file->placement = TT_BY_RANK;
    } else {
        const bool goes_on = file->start > 0 && lowest > numbering->highest;
        file->placement = TT_BY_NUMBER;
        file->less_one = !goes_on && lowest > 0;
        file->shift = goes_on ? numbering->shift : file->start - file->less_one;
    }
    const bool by_number =
        file->placement == TT_BY_NUMBER && (file->census.rows || file->histories);
    file->end = by_number ? highest + file->shift + 1 : file->start + file->census.distinct;
    if (by_number) {
        numbering->highest = highest;
        numbering->shift = file->shift;
    }
    numbering->next_start = tt_min(file->end, TT_MAX_HISTORIES + 1);
}

static tt_status check_position(tt_numbering *numbering, const tt_numbered_file *file,
                                const tt_row_file *rows, int32_t row, int64_t position,
                                tt_error *error)
{
    const tt_track_info *info = &numbering->reader->info;
    const int64_t number = rows->numbers[row];
    if (position >= info->histories && !file->grouped) {
        return TT_ROW_FAIL(rows, row, error,
                           "more rows than histories, and no history column to sort them into "
                           "batches; add that column, or give --batches 1");
    }
    if (position >= info->histories && file->shift > 0) {
        return TT_ROW_FAIL(rows, row, error,
                           "history %" PRId64 " does not fit among %" PRId64 " histories, after "
                           "those of the files before it, which count as other runs since numbers "
                           "repeat; tally each run apart, with all its threads' files and its own "
                           "--histories, then merge",
                           number, info->histories);
    }
    if (position >= info->histories || position < file->start) {
        return TT_ROW_FAIL(rows, row, error,
                           "history %" PRId64 " does not fit among %" PRId64 " histories%s; raise "
                           "--histories, or leave it out to count them",
                           number, info->histories,
                           file->start > 0
                               ? ", after those of the files before it, which count as other runs"
                               : "");
    }
    if (file->scattered) {
        return TT_OK;
    }
    if (position >= numbering->batch_end) {
        const int64_t batch = tt_batch_of(info->histories, info->batches, position);
        numbering->batch_start = tt_batch_start(info->histories, info->batches, batch);
        numbering->batch_end = tt_batch_start(info->histories, info->batches, batch + 1);
    }
    if (position < numbering->batch_start) {
        return TT_ROW_FAIL(rows, row, error,
                           "history %" PRId64 " is out of order, after rows of a later batch; sort "
                           "the rows by history, give --batches 1, or read no pipe",
                           number);
    }
    return TT_OK;
}

static int64_t position_of(tt_numbered_file *file, int64_t number)
{
    if (file->placement == TT_BY_NUMBER) {
        return number + file->shift;
    }
    if (file->census.set.count > 0) {
        return file->start + tt_number_set_rank(&file->census.set, number);
    }
    file->rank += number != file->previous;
    file->previous = number;
    return file->start + file->rank;
}

/* A pipe is counted and laid out as it is read. */
static tt_status meet_pipe_block(tt_numbering *numbering, tt_numbered_file *file,
                                 const tt_row_file *rows, tt_error *error)
{
    const bool first = file->census.rows == 0;
    TT_TRY(tt_census_add(&file->census, rows, error));
    if (numbering->given == 0 && file->census.unordered && file->census.no_set) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s: the rows fall out of history order too late for a pipe to be counted; "
                       "give --histories, or read a file",
                       rows->name);
    }
    if (tt_numbering_must_sort(numbering, file)) {
        return TT_FAIL(
            error, TT_BAD_INPUT,
            "%s: the rows are not in history order, and a pipe can't be sorted; save the "
            "tracks to a file",
            rows->name);
    }
    if (first && numbering->given > 0) {
        tt_numbering_lay_out(numbering, file, rows->numbers[0], rows->numbers[0]);
    }
    if (numbering->reader->info.batches == 1 && (!file->grouped || numbering->given == 0)) {
        file->placement = TT_ANYWHERE;
        numbering->reader->tied_batches = 1;
    }
    return TT_OK;
}

/* Ranking a number in a large set misses the cache, so a row is ranked only in its own pass. */
static void keep_wanted(const tt_numbered_file *file, tt_row_file *rows)
{
    const uint64_t span = file->most - file->least;
    for (int32_t row = 0; row < rows->row_count; row++) {
        const int64_t number = rows->numbers[row];
        rows->numbers[row] = (uint64_t)(number - file->least) <= span ? number : -1;
    }
    tt_number_set_prefetch(&file->census.set, rows->numbers, rows->row_count);
}

tt_status tt_numbering_place(tt_numbering *numbering, tt_numbered_file *file, tt_row_file *rows,
                             tt_error *error)
{
    const bool pipe = file->input->format == TT_PIPE;
    if (pipe && rows->row_count > 0) {
        TT_TRY(meet_pipe_block(numbering, file, rows, error));
    }
    if (numbering->reader->keeps_numbers) {
        return TT_OK;
    }
    if (ranks_by_set(file)) {
        keep_wanted(file, rows);
    }
    for (int32_t row = 0; row < rows->row_count; row++) {
        int64_t *number = &rows->numbers[row];
        if (file->placement == TT_ANYWHERE) {
            *number %= tt_max(numbering->given, 1);
            continue;
        }
        if (*number < 0) {
            continue;
        }
        if (*number == 0 && file->less_one) {
            /* The rows so far were placed one too low: harmless, unless that hid a batch's end. */
            file->less_one = false;
            file->shift++;
            TT_TRY(check_position(numbering, file, rows, row, file->end++, error));
        }
        const int64_t position = position_of(file, *number);
        if (position < tt_max(numbering->batch_start, file->start) ||
            position >= numbering->batch_end) {
            TT_TRY(check_position(numbering, file, rows, row, position, error));
        }
        file->end = tt_max(file->end, position + 1);
        *number = position;
    }
    return TT_OK;
}

void tt_numbering_enter(tt_numbering *numbering, tt_numbered_file *file)
{
    if (numbering->reader->has_pipe && numbering->given == 0) {
        file->placement = TT_ANYWHERE;
    } else if (numbering->reader->has_pipe && file->input->format != TT_PIPE) {
        tt_numbering_lay_out(numbering, file, file->census.lowest, file->census.highest);
        file->scattered = tt_numbering_must_sort(numbering, file);
    }
}

tt_status tt_numbering_leave(tt_numbering *numbering, tt_numbered_file *file, tt_error *error)
{
    tt_track_reader *reader = numbering->reader;
    if (file->input->format == TT_PIPE) {
        TT_TRY(tt_census_finish(&file->census, error));
        tt_numbering_warn_ungrouped(numbering, file);
    }
    if (file->input->format == TT_PIPE && numbering->given > 0 && file->census.rows > 0) {
        numbering->next_start = file->end;
        numbering->highest = file->census.highest;
        numbering->shift = file->shift;
    } else if (reader->has_pipe && numbering->given == 0) {
        numbering->next_start += file->histories > 0 ? file->histories : file->census.distinct;
        if (file == &numbering->files[reader->input_count - 1]) {
            return tt_track_reader_plan(reader, numbering->next_start, 1, 0, error);
        }
    }
    return TT_OK;
}

void tt_numbering_warn_ungrouped(tt_numbering *numbering, const tt_numbered_file *file)
{
    if (!file->grouped) {
        tt_track_reader_warn(numbering->reader, "%s has no history column, so %s",
                             tt_input_name(file->input->path),
                             file->placement == TT_ANYWHERE && numbering->given > 0
                                 ? "there is one batch, and no deviations"
                                 : "each row counts as a history");
    }
}
