/* Reading whole track files in a test. */
#ifndef TT_TESTS_TRACKS_H
#define TT_TESTS_TRACKS_H

#include "core/arrays.h"

#define PATHS(...)                                                                                 \
    .paths = (const char *[]){__VA_ARGS__},                                                        \
    .path_count = sizeof(const char *[]){__VA_ARGS__} / sizeof(const char *)
#define OPTIONS(...) (&(tt_track_options){__VA_ARGS__})
#define DETAILS(...) (&(tt_track_details){.size = sizeof(tt_track_details), __VA_ARGS__})

typedef struct tracks_read {
    tt_buffer segments;
    tt_array_buffer further; /* the same, with any times and kinds */
    int64_t histories, batches;
    char warning[2048], particle[128];
} tracks_read;

/* These fail the test unless reading works. The result is valid until the next call. */
const tracks_read *read_tracks(const tt_track_options *options);
const tracks_read *read_tracks_with(const tt_track_options *options,
                                    const tt_track_details *details);
const tracks_read *read_positions(const tt_track_options *options, int64_t first, int64_t end);
/* Fails the test unless reading fails as bad input, with `part` in the message. */
void expect_refusal(const tt_track_options *options, const char *part);
void expect_refusal_with(const tt_track_options *options, const tt_track_details *details,
                         const char *part);
/* Fails the test unless the positions, with spaces between, are these. */
void expect_positions(const tracks_read *tracks, const char *positions);
/* Puts a file on standard input, and returns the path that reads it. */
const char *piped(const char *path);

#endif
