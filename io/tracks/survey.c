#include "io/tracks/survey.h"

#include "io/core.h"
#include "io/tracks/converted_batches.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef enum scan_purpose { TAKE_CENSUS, REHEARSE_PLACING } scan_purpose;

static tt_status scan(tt_numbering *numbering, tt_numbered_file *file, scan_purpose purpose,
                      tt_error *error)
{
    tt_row_file *rows;
    tt_status status = tt_numbering_open(numbering, file, &rows, error);
    while (status == TT_OK && (status = rows->next_block(rows, error)) == TT_OK &&
           rows->row_count > 0) {
        if (!numbering->reader->has_begun) {
            tt_track_reader_show(numbering->reader, (double)rows->bytes_read / 1e6,
                                 (double)file->input->bytes / 1e6, "MB counted");
        }
        status = purpose == TAKE_CENSUS ? tt_census_add(&file->census, rows, error)
                                        : tt_numbering_place(numbering, file, rows, error);
    }
    if (rows != NULL) {
        rows->close(rows);
    }
    return status;
}

/* Takes the census again, with the set of the numbers. */
static tt_status collect_numbers(tt_numbering *numbering, tt_numbered_file *file, tt_error *error)
{
    file->census = (tt_census){.remember = true};
    return scan(numbering, file, TAKE_CENSUS, error);
}

static tt_status count(tt_numbering *numbering, tt_numbered_file *file, tt_error *error)
{
    TT_TRY(scan(numbering, file, TAKE_CENSUS, error));
    if (file->histories > 0) {
        file->census.lowest = file->first_history;
        file->census.highest = file->first_history + file->histories - 1;
    } else if (numbering->given == 0 && file->census.unordered) {
        TT_TRY(collect_numbers(numbering, file, error));
        TT_TRY(tt_census_finish(&file->census, error));
    }
    return TT_OK;
}

static tt_status name_by_rank(tt_numbering *numbering, const tt_numbered_file *file,
                              tt_history_names *names, tt_error *error)
{
    /* On a copy, as the file may be in the middle of a visit. */
    tt_numbered_file copy = {.input = file->input};
    const tt_number_set *set = &copy.census.set;
    int64_t numbers;
    tt_status status = collect_numbers(numbering, &copy, error);
    if (status == TT_OK) {
        status = tt_number_set_count(&copy.census.set, &numbers, error);
    }
    for (int64_t at = 0, position = file->start; at < set->count && status == TT_OK; at++) {
        const tt_history_identity identity = {.number = set->ranges[at].key};
        status = tt_history_names_add(names, position, identity, error);
        position += set->ranges[at].value - set->ranges[at].key + 1;
    }
    tt_number_set_free(&copy.census.set);
    return status;
}

tt_status tt_survey_name_histories(tt_numbering *numbering, tt_history_names *names,
                                   tt_error *error)
{
    const int32_t count = numbering->shared ? 1 : numbering->reader->input_count;
    for (const tt_numbered_file *file = numbering->files; file < numbering->files + count; file++) {
        const tt_track_input *input = file->input;
        if (input->converted.has_names && file->placement == TT_BY_NUMBER) {
            TT_TRY(tt_converted_name_histories(&input->converted, input->path, file->start, names,
                                               error));
        } else if (file->placement == TT_BY_NUMBER && file->end > file->start) {
            const tt_history_identity identity = {.number = file->start - file->shift};
            TT_TRY(tt_history_names_add(names, file->start, identity, error));
        } else if (file->placement == TT_BY_RANK && file->input->format != TT_PIPE) {
            TT_TRY(name_by_rank(numbering, file, names, error));
        }
    }
    return TT_OK;
}

static int as_given(const void *left, const void *right)
{
    const tt_track_input *a = ((const tt_numbered_file *)left)->input;
    const tt_track_input *b = ((const tt_numbered_file *)right)->input;
    return (a > b) - (a < b);
}

static int by_lowest(const void *left, const void *right)
{
    const int64_t a = ((const tt_numbered_file *)left)->census.lowest;
    const int64_t b = ((const tt_numbered_file *)right)->census.lowest;
    return a != b ? (a > b) - (a < b) : as_given(left, right);
}

/* Parts of one numbering may be listed in any order, as a shell puts part10 before part2. */
static bool sort_if_disjoint(tt_numbered_file *files, int32_t file_count)
{
    qsort(files, file_count, sizeof *files, by_lowest);
    int64_t highest = -1;
    for (int32_t index = 0; index < file_count; index++) {
        if (files[index].census.rows > 0 && files[index].census.lowest <= highest) {
            qsort(files, file_count, sizeof *files, as_given);
            return false;
        }
        highest = files[index].census.rows > 0 ? files[index].census.highest : highest;
    }
    return true;
}

/* Adds a file's numbers to those of the files before it. `added` counts them file by file. */
static tt_status unite(tt_numbering *numbering, tt_numbered_file *file, tt_number_set *all,
                       int64_t *added, tt_error *error)
{
    tt_number_set *own = &file->census.set;
    int64_t numbers;
    TT_TRY(collect_numbers(numbering, file, error));
    TT_TRY(tt_number_set_count(own, &numbers, error));
    *added += numbers;
    for (int64_t at = 0; at < own->count; at++) {
        TT_TRY(tt_number_set_add(all, own->ranges[at].key, own->ranges[at].value, error));
    }
    tt_number_set_free(own);
    return TT_OK;
}

/* Threads write a file each, with numbers that interleave but never collide. */
static tt_status share_if_interleaved(tt_numbering *numbering, tt_error *error)
{
    tt_numbered_file *const end = numbering->files + numbering->reader->input_count;
    int64_t lowest = INT64_MAX;
    int64_t highest = 0;
    for (const tt_numbered_file *file = numbering->files; file < end; file++) {
        const tt_census *census = &file->census;
        if (!file->grouped || file->histories > 0 ||
            (census->rows > 0 && census->lowest == lowest)) {
            return TT_OK;
        }
        lowest = census->rows > 0 ? tt_min(lowest, census->lowest) : lowest;
        highest = tt_max(highest, census->highest);
    }
    tt_number_set all = {0};
    int64_t added = 0;
    int64_t distinct = 0;
    tt_status status = TT_OK;
    for (tt_numbered_file *file = numbering->files; file < end && status == TT_OK; file++) {
        status = unite(numbering, file, &all, &added, error);
    }
    if (status == TT_OK) {
        status = tt_number_set_count(&all, &distinct, error);
    }
    tt_number_set_free(&all);
    numbering->shared = status == TT_OK && distinct == added;
    for (tt_numbered_file *file = numbering->files; file < end && numbering->shared; file++) {
        file->placement = TT_BY_NUMBER;
        file->shift = lowest > 0 ? -1 : 0;
        file->end = numbering->next_start = highest + file->shift + 1;
    }
    return status;
}

/* Finds the row at fault now, and not after the scoring of all before it. */
static tt_status check_order(tt_numbering *numbering, tt_numbered_file *file, tt_error *error)
{
    const tt_track_info *info = &numbering->reader->info;
    const bool overflows = file->end > info->histories;
    if (overflows && file->histories > 0) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s stands for %" PRId64 " histories, which do not fit among %" PRId64
                       "; leave out --histories",
                       file->input->path, file->histories, info->histories);
    }
    file->scattered = overflows || numbering->shared || tt_numbering_must_sort(numbering, file);
    if (!overflows && (file->scattered || !file->census.unordered || info->batches == 1)) {
        return TT_OK;
    }
    const tt_status status = scan(numbering, file, REHEARSE_PLACING, error);
    numbering->batch_start = numbering->batch_end = 0;
    file->scattered = status == TT_BAD_INPUT && !overflows;
    return file->scattered ? TT_OK : status;
}

static tt_status lay_out_all(tt_numbering *numbering, int64_t asked_batches, tt_error *error)
{
    tt_track_reader *reader = numbering->reader;
    tt_numbered_file *const end = numbering->files + reader->input_count;
    if (numbering->given > 0 && !sort_if_disjoint(numbering->files, reader->input_count)) {
        TT_TRY(share_if_interleaved(numbering, error));
    }
    bool grouped = true;
    for (tt_numbered_file *file = numbering->files; file < end && !numbering->shared; file++) {
        tt_numbering_lay_out(numbering, file, file->census.lowest, file->census.highest);
        grouped = grouped && file->grouped;
    }
    const int64_t histories =
        numbering->given > 0 ? numbering->given : tt_min(numbering->next_start, TT_MAX_HISTORIES);
    const bool loose = !grouped && numbering->next_start > histories && asked_batches <= 1;
    TT_TRY(tt_check_whole_runs(numbering, error));
    const int64_t natural = loose ? 1 : tt_converted_batches(numbering, histories);
    TT_TRY(tt_track_reader_plan(reader, histories, asked_batches, natural, error));
    reader->tied_batches = loose;
    TT_TRY(tt_check_tied_batches(numbering, error));
    for (tt_numbered_file *file = numbering->files; file < end; file++) {
        if (loose) {
            file->placement = TT_ANYWHERE;
            file->start = 0;
            file->end = histories;
        }
        TT_TRY(check_order(numbering, file, error));
        tt_numbering_warn_ungrouped(numbering, file);
    }
    return TT_OK;
}

static tt_status report_kinds(tt_numbering *numbering, tt_error *error)
{
    tt_track_reader *reader = numbering->reader;
    tt_kinds kinds = {0};
    uint64_t named_kinds = 0;
    bool all_say = true;
    for (int32_t index = 0; index < reader->input_count; index++) {
        const tt_census *census = &numbering->files[index].census;
        named_kinds |= census->named_kinds;
        all_say &= census->rows == 0 || census->kinds.count > 0;
        for (int at = 0; at < census->kinds.count; at++) {
            tt_kinds_add(&kinds, census->kinds.codes[at]);
        }
    }
    char names[sizeof reader->unchosen_kinds];
    tt_kinds_name(&kinds, names, sizeof names);
    const int32_t missing = tt_missing_kind(&reader->columns.wanted, named_kinds);
    if (missing != TT_ALL_PARTICLES && kinds.count > 0) {
        char code[16];
        return TT_FAIL(error, TT_BAD_INPUT, "%s%s no particle of the kind %s, only %s",
                       tt_input_name(reader->inputs->path),
                       reader->input_count > 1 ? " and the other files hold" : " holds",
                       tt_particle_name(missing, code), names);
    }
    if (!reader->columns.wanted.has_unchosen) {
        return TT_OK;
    }
    if (kinds.count > 1 && reader->refuses_mix) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s: the run mixes particles (%s); choose one, or all, with --particle",
                       tt_input_name(reader->inputs->path), names);
    }
    if (kinds.count > 1) {
        tt_track_reader_warn(reader,
                             "the tracks mix kinds of particle (%s), and all are summed; "
                             "--particle chooses one",
                             names);
    }
    /* Names that we can't read may stand for one kind or many, and that is no kind to report. */
    const bool all_known = kinds.count > 0 && kinds.codes[kinds.count - 1] != TT_UNKNOWN_PARTICLE;
    if (kinds.count == 1 && !all_known) {
        tt_track_reader_warn(reader, "the particle column holds no kind that is known, and all "
                                     "its rows are summed");
    }
    if (all_say && (all_known || kinds.count > 1)) {
        memcpy(reader->unchosen_kinds, names, sizeof names);
    }
    return TT_OK;
}

/* A thread's file has gaps too, but the others' files fill them. */
static void warn_of_gaps(const tt_numbering *numbering)
{
    int64_t lowest = INT64_MAX;
    int64_t highest = 0;
    int64_t distinct = 0;
    bool has_gaps = false;
    for (int32_t index = 0; index < numbering->reader->input_count; index++) {
        const tt_census *census = &numbering->files[index].census;
        if (census->rows > 0 && numbering->files[index].histories == 0) {
            has_gaps |= census->distinct <= census->highest - census->lowest;
            lowest = tt_min(lowest, census->lowest);
            highest = tt_max(highest, census->highest);
            distinct += census->distinct;
        }
    }
    if (has_gaps && distinct != highest - lowest + 1) {
        tt_track_reader_warn(numbering->reader,
                             "the history numbers, %" PRId64 " to %" PRId64 ", have gaps, and only "
                             "the %" PRId64 " that occur are counted; if the others left no "
                             "segment, the results are too high: give --histories",
                             lowest, highest, distinct);
    }
}

/* Geant4 names a thread's file so. With two threads it has about half of the events. */
static void warn_of_lone_thread(const tt_numbering *numbering)
{
    const tt_numbered_file *file = numbering->files;
    if (numbering->reader->input_count == 1 && 4 * file->census.distinct < 3 * numbering->given &&
        fnmatch("*_nt_*_t[0-9]*", basename(file->input->path), 0) == 0) {
        tt_track_reader_warn(numbering->reader,
                             "%s is one thread's file, but --histories counts a whole run; if the "
                             "run had more threads, list all their files in one tally, as a merge "
                             "would average them",
                             file->input->path);
    }
}

tt_status tt_survey_report(tt_numbering *numbering, tt_error *error)
{
    if (numbering->given == 0) {
        warn_of_gaps(numbering);
    } else {
        warn_of_lone_thread(numbering);
    }
    return report_kinds(numbering, error);
}

tt_status tt_survey(tt_numbering *numbering, int64_t asked_batches, tt_error *error)
{
    tt_track_reader *reader = numbering->reader;
    if (reader->has_pipe && numbering->given == 0 && asked_batches > 1) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "a pipe can't be counted ahead, so --batches needs --histories");
    }
    for (int32_t index = 0; index < reader->input_count; index++) {
        tt_numbered_file *file = &numbering->files[index];
        file->input = &reader->inputs[index];
        file->census.no_set = file->input->format != TT_PIPE || numbering->given > 0;
        if (file->input->format != TT_PIPE) {
            TT_TRY(count(numbering, file, error));
        }
    }
    if (!reader->has_pipe) {
        TT_TRY(lay_out_all(numbering, asked_batches, error));
        return tt_survey_report(numbering, error);
    }
    reader->info.batches = 1;
    reader->tied_batches = numbering->given == 0;
    if (numbering->given > 0) {
        TT_TRY(tt_track_reader_plan(reader, numbering->given, asked_batches, 0, error));
    }
    return tt_check_tied_batches(numbering, error);
}
