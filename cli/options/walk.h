/* The options that describe a walk, and its tracks chunk by chunk. */
#ifndef TT_CLI_OPTIONS_WALK_H
#define TT_CLI_OPTIONS_WALK_H

#include "cli/command.h"

extern const option_row walk_rows[];

typedef struct walk_request {
    tt_walk *walk;
    int64_t first_history, histories;
    tt_walk_stream *stream;
    unsigned fields;            /* those that tell something */
    tt_extended_segments chunk; /* the tracks of the last call of walk_next_chunk */
    int64_t walked;             /* histories that the chunks so far have reached */
} walk_request;

/* Free `request` whatever the outcome. */
tt_status walk_from_options(const command_line *line, walk_request *request, tt_error *error);
void walk_request_free(walk_request *request);
/* Walks `enough` more segments, or what is left. The chunk is empty at the end. */
tt_status walk_next_chunk(walk_request *request, int64_t enough, tt_error *error);

#endif
