/* Reading whole track files in a test. */
#ifndef TT_TESTS_TRACKS_H
#define TT_TESTS_TRACKS_H

#include "tracktally.h"

#define PATHS(...)                                                                                 \
    .paths = (const char *[]){__VA_ARGS__},                                                        \
    .path_count = sizeof(const char *[]){__VA_ARGS__} / sizeof(const char *)

typedef struct tracks_read {
    tt_buffer segments;
    int64_t histories, batches;
    char warning[512];
} tracks_read;

/* These fail the test unless reading works. The result is valid until the next call. */
const tracks_read *read_tracks(const tt_track_options *options);
const tracks_read *read_positions(const tt_track_options *options, int64_t first, int64_t end);
/* Fails the test unless reading fails as bad input, with `part` in the message. */
void expect_refusal(const tt_track_options *options, const char *part);
/* Fails the test unless the positions, with spaces between, are these. */
void expect_positions(const tracks_read *tracks, const char *positions);

#endif
