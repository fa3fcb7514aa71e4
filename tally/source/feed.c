#include "tally/source/feed.h"

#include "core/arrays.h"
#include "core/error.h"
#include "walk/walk.h"

#include <math.h>

tt_intake tt_intake_for(const tt_tally_options *options, const tt_tally_details *details)
{
    unsigned fields = TT_WEIGHT | (options->groups > 0 ? TT_ENERGY : 0);
    fields |=
        (details->time_bins > 0 ? TT_TIME : 0) | (details->material_bins > 0 ? TT_MATERIAL : 0);
    for (int n = 0; n < options->response_count; n++) {
        fields |= TT_ENERGY | (options->responses[n].material != NULL ? TT_MATERIAL : 0);
    }
    fields |= details->response_particles != NULL ? TT_PARTICLE : 0;
    return (tt_intake){.fields = fields};
}

void tt_intake_free(tt_intake *intake)
{
    tt_upload_destroy(intake->upload);
    tt_block_free(&intake->gather.block);
    tt_block_free(&intake->inbox.block);
    tt_block_free(&intake->inbox.state);
    tt_block_free(&intake->inbox.pieces);
    tt_block_free(&intake->inbox.leftovers);
    tt_array_buffer_free(&intake->converted);
    tt_block_free(&intake->run_answer);
}

tt_status tt_select_fields(const tt_intake *intake, const tt_extended_segments *given,
                           tt_arrays *selected, tt_error *error)
{
    TT_NEED_SIZE(given, tt_extended_segments, error);
    const tt_segments *segments = &given->segments;
    if ((unsigned)segments->memory > TT_DEVICE) {
        return TT_FAIL(error, TT_BAD_INPUT, "the segments' memory is not a tt_memory");
    }
    if (segments->count < 0 || segments->count >> TT_INDEX_BITS != 0) {
        return TT_FAIL(error, TT_BAD_INPUT, "the segment count is negative or past any memory");
    }
    const unsigned fields = intake->fields;
    *selected = tt_arrays_of(segments);
    selected->energy = fields & TT_ENERGY ? segments->energy : NULL;
    selected->material = fields & TT_MATERIAL ? segments->material : NULL;
    selected->history = NULL;
    selected->time = fields & TT_TIME ? given->time : NULL;
    selected->time_end = fields & TT_TIME ? given->time_end : NULL;
    selected->particle = fields & TT_PARTICLE ? given->particle : NULL;
    if (segments->count == 0) {
        return TT_OK;
    }
    if (!tt_has_required_fields(segments)) {
        return TT_FAIL(error, TT_BAD_INPUT, "segments need the arrays x, y, z, u, v, w and length");
    }
    const unsigned missing = fields & ~tt_optional_arrays(selected);
    if (missing & TT_ENERGY) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "the segments have no energy, which groups and responses need");
    }
    if (missing & TT_MATERIAL) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "the segments have no material, which a response by material needs, as do "
                       "material bins");
    }
    if (missing & TT_TIME) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "the segments have no time and time_end, which time bins need");
    }
    if (missing & TT_PARTICLE) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "the segments have no particle, which a response by particle needs");
    }
    return TT_OK;
}

double tt_segments_per_history(const tt_intake *intake, const tt_walk *walk)
{
    return fmax(tt_walk_expected_segments(walk), intake->segments_per_history);
}

double tt_feed_segments(const tt_intake *intake, const tt_feed *feed)
{
    return feed->walk != NULL ? (double)feed->count * tt_segments_per_history(intake, feed->walk)
                              : (double)feed->segments->count;
}
