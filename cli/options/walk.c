#include "cli/options/walk.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

const option_row walk_rows[] = {
    {"histories", "N", "source histories; 1e7 is a count", false},
    {"seed", "S", "a track depends on the seed and its history's number (default 123)", false},
    {"first-history", "K", "the number of the first history (default 0)", false},
    {"mfp", "L", "mean free path in cm (default 3)", false},
    {"scatter-ratio", "C", "chance that a collision scatters (default 0.9)", false},
    {"radius", "R", "of a vacuum sphere about the origin (default: none)", false},
    {"source", "SOURCE", "point:X,Y,Z, box:X0,Y0,Z0,X1,Y1,Z1 or beam:X,Y,Z,U,V,W", false},
    {"source-energy", "E", "in eV (default 1e6)", false},
    {"problem", "FILE.json", "regions, groups and source, in place of the five above", false},
    {"speed", "V", "in cm/s, which gives the tracks times; histories start at 0", false},
    {0},
};

static tt_status read_source(const char *text, tt_source *source, tt_error *error)
{
    static const char *const prefixes[] = {
        [TT_SOURCE_POINT] = "point:", [TT_SOURCE_BOX] = "box:", [TT_SOURCE_BEAM] = "beam:"};
    for (int kind = TT_SOURCE_POINT; kind <= TT_SOURCE_BEAM; kind++) {
        const size_t length = strlen(prefixes[kind]);
        double values[6] = {0};
        if (strncasecmp(text, prefixes[kind], length) == 0 &&
            parse_reals(text + length, ',', kind == TT_SOURCE_POINT ? 3 : 6, values)) {
            *source = (tt_source){.kind = (tt_source_kind)kind};
            memcpy(source->position, values, sizeof source->position);
            memcpy(kind == TT_SOURCE_BOX ? source->corner : source->direction, values + 3,
                   sizeof source->corner);
            return TT_OK;
        }
    }
    return FAIL(error, TT_BAD_INPUT,
                "--source needs point:X,Y,Z, box:X0,Y0,Z0,X1,Y1,Z1 or beam:X,Y,Z,U,V,W, not '%s'",
                text);
}

static tt_status read_medium(const command_line *line, tt_walk_options *options, tt_error *error)
{
    TRY(option_real(line, "mfp", &options->mean_free_path, error));
    TRY(option_real(line, "scatter-ratio", &options->scatter_ratio, error));
    TRY(option_real(line, "source-energy", &options->energy, error));
    TRY(option_real(line, "radius", &options->radius, error));
    if (option_text(line, "radius") != NULL && options->radius <= 0) {
        return FAIL(error, TT_BAD_INPUT, "--radius must be above 0; leave it out for no sphere");
    }
    const char *source = option_text(line, "source");
    return source != NULL ? read_source(source, &options->source, error) : TT_OK;
}

static tt_status refuse_medium(const command_line *line, tt_error *error)
{
    static const char *const names[] = {"mfp",    "scatter-ratio", "radius",
                                        "source", "source-energy", NULL};
    for (const char *const *name = names; *name != NULL; name++) {
        if (option_text(line, *name) != NULL) {
            return FAIL(error, TT_BAD_INPUT,
                        "--%s does not go with --problem, whose file sets the media and the source",
                        *name);
        }
    }
    return TT_OK;
}

static tt_status create_walk(const command_line *line, walk_request *request, tt_error *error)
{
    TRY(option_count(line, "histories", 1, TT_MAX_HISTORIES, &request->histories, error));
    if (request->histories == 0) {
        return FAIL(error, TT_BAD_INPUT, "give the number of source histories: --histories N");
    }
    TRY(option_count(line, "first-history", 0, TT_MAX_HISTORIES - request->histories,
                     &request->first_history, error));
    tt_walk_options options = tt_walk_defaults();
    const char *seed = option_text(line, "seed");
    if (seed != NULL && !parse_whole(seed, &options.seed)) {
        return FAIL(error, TT_BAD_INPUT,
                    "--seed needs a whole number from 0 to %" PRIu64 ", not '%s'", UINT64_MAX,
                    seed);
    }
    const char *problem = option_text(line, "problem");
    if (problem != NULL) {
        TRY(refuse_medium(line, error));
        request->fields |= TT_MATERIAL;
        return tt_walk_read_problem(problem, options.seed, &request->walk, error);
    }
    TRY(read_medium(line, &options, error));
    return tt_walk_create(&options, &request->walk, error);
}

tt_status walk_from_options(const command_line *line, walk_request *request, tt_error *error)
{
    *request = (walk_request){.fields = TT_ENERGY | TT_WEIGHT | TT_HISTORY,
                              .chunk.size = sizeof request->chunk};
    TRY(create_walk(line, request, error));
    if (option_text(line, "speed") == NULL) {
        return option_text(line, "time") == NULL
                   ? TT_OK
                   : FAIL(error, TT_BAD_INPUT,
                          "--time needs the particles' --speed in cm/s, such as 1.383e9 for "
                          "neutrons of 1 MeV");
    }
    double speed = 0;
    TRY(option_real(line, "speed", &speed, error));
    request->fields |= TT_TIME;
    return tt_walk_set_speed(request->walk, speed, error);
}

void walk_request_free(walk_request *request)
{
    tt_walk_stream_destroy(request->stream);
    tt_walk_destroy(request->walk);
}

tt_status walk_next_chunk(walk_request *request, int64_t enough, tt_error *error)
{
    if (request->stream == NULL) {
        TRY(tt_walk_stream_create(request->walk, request->first_history, request->histories,
                                  &request->stream, error));
    }
    const tt_segments *chunk = &request->chunk.segments;
    TRY(tt_walk_stream_next_extended(request->stream, enough, &request->chunk, error));
    if (chunk->count > 0) {
        request->walked = chunk->history[chunk->count - 1] + 1 - request->first_history;
    }
    return TT_OK;
}
