#include "tests/support/tracks.h"

#include "core/error.h"
#include "core/fields.h"
#include "tests/support/command.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

static tracks_read last;

static tt_status drain(tt_track_reader *reader, tt_error *error)
{
    tt_extended_segments chunk = {.size = sizeof chunk};
    do {
        TT_TRY(tt_track_reader_next_extended(reader, &chunk, error));
        const tt_arrays arrays = tt_arrays_of_extended(&chunk);
        if (last.segments.count == 0) {
            last.segments.fields = tt_optional_fields(&chunk.segments);
            last.further.fields = tt_optional_arrays(&arrays);
        }
        TT_TRY(tt_buffer_append(&last.segments, &chunk.segments, error));
        TT_TRY(tt_array_buffer_append(&last.further, &arrays, error));
    } while (chunk.segments.count > 0);
    const tt_track_info info = tt_track_reader_info(reader);
    last.histories = info.histories;
    last.batches = info.batches;
    snprintf(last.warning, sizeof last.warning, "%s", info.warning != NULL ? info.warning : "");
    snprintf(last.particle, sizeof last.particle, "%s", tt_track_reader_particle(reader));
    assert_true(info.bytes == 0 || info.bytes_read == info.bytes);
    return TT_OK;
}

static tt_status try_reading(const tt_track_options *options, const tt_track_details *details,
                             int64_t first, int64_t end, tt_error *error)
{
    tt_buffer_free(&last.segments);
    tt_array_buffer_free(&last.further);
    tt_track_reader *reader;
    TT_TRY(tt_track_reader_create_with(options, details, &reader, error));
    tt_status status = tt_track_reader_select(reader, first, end, error);
    if (status == TT_OK) {
        status = drain(reader, error);
    }
    tt_track_reader_destroy(reader);
    return status;
}

static const tracks_read *must_read(const tt_track_options *options,
                                    const tt_track_details *details, int64_t first, int64_t end)
{
    tt_error error;
    if (try_reading(options, details, first, end, &error) != TT_OK) {
        fail_msg("%s", error.message);
    }
    return &last;
}

const tracks_read *read_tracks(const tt_track_options *options)
{
    return must_read(options, NULL, 0, INT64_MAX);
}

const tracks_read *read_tracks_with(const tt_track_options *options,
                                    const tt_track_details *details)
{
    return must_read(options, details, 0, INT64_MAX);
}

const tracks_read *read_positions(const tt_track_options *options, int64_t first, int64_t end)
{
    return must_read(options, NULL, first, end);
}

void expect_refusal(const tt_track_options *options, const char *part)
{
    expect_refusal_with(options, NULL, part);
}

void expect_refusal_with(const tt_track_options *options, const tt_track_details *details,
                         const char *part)
{
    tt_error error;
    if (try_reading(options, details, 0, INT64_MAX, &error) != TT_BAD_INPUT) {
        fail_msg("expected a refusal with \"%s\"", part);
    }
    expect_text(error.message, part);
}

void expect_positions(const tracks_read *tracks, const char *positions)
{
    char text[1024] = "";
    size_t size = 0;
    for (int64_t index = 0; index < tracks->segments.count && size < sizeof text; index++) {
        size += snprintf(text + size, sizeof text - size, index > 0 ? " %lld" : "%lld",
                         (long long)tracks->segments.history[index]);
    }
    assert_string_equal(text, positions);
}

const char *piped(const char *path)
{
    assert_non_null(freopen(path, "r", stdin));
    return "-";
}
