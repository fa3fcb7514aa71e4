#include "io/tracks/converted_batches.h"

#include "io/tracks/statepoint.h"

#include <inttypes.h>

tt_status tt_narrow_to_stated_run(tt_track_reader *reader, const tt_track_options *options,
                                  tt_error *error)
{
    if (reader->statepoint == NULL && options->inactive == 0) {
        return TT_OK;
    }
    tt_stated_run stated;
    TT_TRY(tt_read_stated_run(reader->statepoint, options, &stated, error));
    int64_t histories = 0;
    for (int32_t index = 0; index < reader->input_count; index++) {
        tt_track_input *input = &reader->inputs[index];
        TT_TRY(tt_converted_narrow(&input->converted, input->path, stated.inactive,
                                   stated.last_batch, error));
        histories += input->converted.window.histories;
    }
    if (reader->statepoint != NULL && (histories != stated.histories || reader->input_count > 1)) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s holds %" PRId64 " active histories and the statepoint %" PRId64
                       "; convert all files of that run into one, with max_tracks high enough",
                       reader->inputs->path, reader->inputs->converted.window.histories,
                       stated.histories);
    }
    return TT_OK;
}

int64_t tt_converted_batches(const tt_numbering *numbering, int64_t histories)
{
    const int32_t count = numbering->reader->input_count;
    const tt_numbered_file *first = numbering->files;
    const int64_t first_batches = first->input->converted.batches;
    if (first_batches == 0 || histories != numbering->next_start) {
        return 0;
    }
    const int64_t size = first->histories / first_batches;
    int64_t batches = 0;
    for (const tt_numbered_file *file = first; file < first + count; file++) {
        const int64_t own = file->input->converted.batches;
        if (count > 1 &&
            (own == 0 || file->histories % own != 0 || file->histories / own != size)) {
            return 0;
        }
        batches += own;
    }
    return batches;
}

/* Whether each batch of the plan that starts within the file starts with one of the file's. */
static bool keeps_batches_whole(const tt_track_info *plan, const tt_numbered_file *file)
{
    const int64_t tied = file->input->converted.tied_batches;
    const int64_t first = tt_min(file->start, plan->histories - 1);
    for (int64_t batch = tt_batch_of(plan->histories, plan->batches, first) + 1;
         batch < plan->batches; batch++) {
        const int64_t start = tt_batch_start(plan->histories, plan->batches, batch) - file->start;
        if (start >= file->histories) {
            break;
        }
        if (start !=
            tt_batch_start(file->histories, tied, tt_batch_of(file->histories, tied, start))) {
            return false;
        }
    }
    return true;
}

tt_status tt_check_whole_runs(const tt_numbering *numbering, tt_error *error)
{
    const tt_track_reader *reader = numbering->reader;
    bool are_openmc = true;
    for (int32_t index = 0; index < reader->input_count; index++) {
        are_openmc &= reader->inputs[index].converted.is_openmc;
    }
    if (are_openmc && numbering->given > numbering->next_start) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s holds only %" PRId64 " of the %" PRId64 " source particles of "
                       "--histories; convert all files of that run into one, with max_tracks "
                       "high enough",
                       reader->inputs->path, numbering->next_start, numbering->given);
    }
    return TT_OK;
}

tt_status tt_check_tied_batches(const tt_numbering *numbering, tt_error *error)
{
    tt_track_reader *reader = numbering->reader;
    for (int32_t index = 0; index < reader->input_count; index++) {
        const tt_numbered_file *file = &numbering->files[index];
        const int64_t tied = file->input->converted.tied_batches;
        if (tied == 0) {
            continue;
        }
        /* Beside a pipe, a file has no positions yet. */
        const bool is_alone = reader->input_count == 1 && file->histories == reader->info.histories;
        if (reader->info.batches > 1 &&
            (reader->has_pipe || !keeps_batches_whole(&reader->info, file))) {
            return TT_FAIL(error, TT_BAD_INPUT,
                           "%s ties segments to batches but not to histories, so --batches must "
                           "divide its %" PRId64 "%s",
                           file->input->path, tied,
                           is_alone ? "" : "; tally it alone and without --histories, then merge");
        }
        reader->tied_batches = is_alone ? tied : reader->info.batches;
    }
    return TT_OK;
}
