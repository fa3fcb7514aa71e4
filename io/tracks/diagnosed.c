/* Giving a diagnosis the numbers that the track files have for their histories. */
#include "io/tracks/reader.h"

tt_status tt_track_reader_require_histories(const tt_track_reader *reader, tt_error *error)
{
    return tt_track_reader_ties_histories(reader)
               ? TT_OK
               : TT_FAIL(error, TT_BAD_INPUT,
                         "these tracks do not tell which history each segment is of. A pipe needs "
                         "--histories, a table needs a history column, and OpenMC must run with "
                         "shared_secondary_bank off");
}

tt_status tt_track_reader_number_histories(tt_track_reader *reader, const tt_segments *segments,
                                           tt_tally *tally, tt_error *error)
{
    TT_NEED(reader, error);
    TT_NEED(segments, error);
    TT_NEED(tally, error);
    TT_TRY(tt_track_reader_require_histories(reader, error));
    if (segments->count > 0) {
        TT_NEED(segments->history, error);
    }
    int64_t shift = 0;
    for (int64_t n = 0; n < segments->count; n++) {
        const int64_t position = segments->history[n];
        if (n > 0 && position == segments->history[n - 1]) {
            continue;
        }
        tt_history_identity identity;
        TT_TRY(tt_track_reader_identify(reader, position, &identity, error));
        if (n == 0 || identity.number - position != shift) {
            shift = identity.number - position;
            TT_TRY(tt_tally_number_histories(tally, position, identity.number, error));
        }
    }
    return TT_OK;
}
