/* A walk as the rest of the library sees it. walk/flight.h has the physics. */
#ifndef TT_WALK_WALK_H
#define TT_WALK_WALK_H

#include "core/arrays.h"
#include "walk/identity.h"
#include "walk/model.h"

TT_BEGIN_C
const tt_walk_model *tt_walk_host_model(const tt_walk *walk);
/* A model whose tables are on the GPU, in `allocation` (NULL if it has none), which the caller
 * frees with tt_device_release. */
tt_status tt_walk_upload(const tt_walk *walk, void *stream, tt_walk_model *device_model,
                         void **allocation, tt_error *error);
/* Roughly how many segments a history has, to size chunks. At least 1. */
double tt_walk_expected_segments(const tt_walk *walk);
/* tt_walk_histories and tt_walk_stream_next. Only a walk with a speed can fill times. */
tt_status tt_walk_fill(const tt_walk *walk, int64_t first_history, int64_t count,
                       tt_array_buffer *buffer, tt_error *error);
tt_status tt_walk_stream_fill(tt_walk_stream *stream, int64_t enough, tt_array_buffer *buffer,
                              tt_error *error);
TT_END_C

#endif
