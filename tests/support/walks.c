#include "tests/support/walks.h"

#include "tests/support/command.h"
#include "tests/support/kernels.h"

tt_walk *make_walk(const tt_walk_options *options)
{
    tt_walk *walk = NULL;
    EXPECT_OK(tt_walk_create(options, &walk, &error));
    return walk;
}

tt_walk *make_problem_walk(const tt_problem *problem)
{
    tt_walk *walk = NULL;
    EXPECT_OK(tt_walk_create_problem(problem, tt_walk_defaults().seed, &walk, &error));
    return walk;
}

tt_walk *read_walk(const char *path)
{
    tt_walk *walk = NULL;
    EXPECT_OK(tt_walk_read_problem(path, tt_walk_defaults().seed, &walk, &error));
    return walk;
}

tt_buffer walk_into(tt_memory memory, const tt_walk *walk, int64_t first_history, int64_t count)
{
    tt_buffer walked = {.memory = memory, .fields = TT_ALL_FIELDS};
    EXPECT_OK(tt_walk_histories(walk, first_history, count, &walked, &error));
    if (memory == TT_HOST) {
        return walked;
    }
    const tt_segments segments = tt_buffer_segments(&walked);
    const tt_buffer copy = repeat_segments(&segments, 1, TT_HOST);
    tt_buffer_free(&walked);
    return copy;
}

tt_buffer use_up_walk(tt_walk *walk, int64_t histories)
{
    const tt_buffer tracks = walk_into(TT_HOST, walk, 0, histories);
    tt_walk_destroy(walk);
    return tracks;
}

void segment_end(const tt_segment *segment, double end[3])
{
    for (int axis = 0; axis < 3; axis++) {
        end[axis] = segment->position[axis] + segment->length * segment->direction[axis];
    }
}

void expect_mean(const tt_buffer *tracks, segment_score *score, double parameter, double expected)
{
    const tt_segments segments = tt_buffer_segments(tracks);
    double sum = 0;
    double squares = 0;
    double of_history = 0;
    for (int64_t index = 0; index < segments.count; index++) {
        const tt_segment segment = tt_segment_at(&segments, index);
        of_history += score(&segment, parameter);
        if (index + 1 == segments.count || segments.history[index + 1] != segment.history) {
            sum += of_history;
            squares += of_history * of_history;
            of_history = 0;
        }
    }
    const double histories = (double)(segments.history[segments.count - 1] + 1);
    const double mean = sum / histories;
    const double margin = 4.5 * sqrt((squares / histories - mean * mean) / (histories - 1));
    if (!(fabs(mean - expected) <= margin && margin <= 0.15 * fabs(expected))) {
        fail_msg("the mean is %.8g within %.2g, and should be %.8g", mean, margin, expected);
    }
}

double path_length(const tt_segment *segment, double unused)
{
    (void)unused;
    return segment->weight * segment->length;
}

void expect_bad_input(tt_status status, const tt_error *error, const char *part)
{
    if (status != TT_BAD_INPUT) {
        fail_msg("status %d instead of a refusal with \"%s\"", status, part);
    }
    expect_text(error->message, part);
}
