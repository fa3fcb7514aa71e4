#include "cli/options/filters.h"

#include "cli/options/mesh.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static tt_status space_evenly(const char *text, double **edges, int64_t *count, tt_error *error)
{
    double given[3];
    if (!parse_reals(text, ':', 3, given) || given[2] < 1 || given[2] > TT_MAX_TIME_BINS ||
        given[2] != floor(given[2])) {
        return FAIL(error, TT_BAD_INPUT,
                    "--time needs LO:HI:N in seconds, with 1 to %d bins, not '%.200s'",
                    TT_MAX_TIME_BINS, text);
    }
    *count = (int64_t)given[2];
    *edges = calloc(*count + 1, sizeof **edges);
    if (*edges == NULL) {
        return FAIL(error, TT_NO_RESOURCE, "out of memory");
    }
    for (int64_t n = 0; n <= *count; n++) {
        const long double share = (long double)n / given[2];
        (*edges)[n] = (double)(given[0] * (1 - share) + given[1] * share);
    }
    return TT_OK;
}

static tt_status read_times(const command_line *line, tt_tally_details *details, tt_error *error)
{
    const char *text = option_text(line, "time");
    double *edges = NULL;
    int64_t count = 0;
    const tt_status status = strchr(text, ':') != NULL
                                 ? space_evenly(text, &edges, &count, error)
                                 : option_edges(line, "time", &edges, &count, error);
    details->time_edges = edges;
    details->time_bins = (int32_t)count;
    return status;
}

static tt_status read_materials(const char *text, tt_tally_details *details, tt_error *error)
{
    int32_t *ids = calloc(strlen(text) + 1, sizeof *ids);
    details->materials = ids;
    if (ids == NULL) {
        return FAIL(error, TT_NO_RESOURCE, "out of memory");
    }
    for (const char *rest = text;; rest++) {
        char *end = NULL;
        const long long id = strtoll(rest, &end, 10);
        const char *next = end + strspn(end, " ");
        if (end == rest || id < INT32_MIN || id > INT32_MAX || (*next != ',' && *next != '\0')) {
            return FAIL(
                error, TT_BAD_INPUT,
                "--materials needs the tracks' numbers for them, such as 1,2,7, not '%.200s'",
                text);
        }
        ids[details->material_bins++] = (int32_t)id;
        rest = next;
        if (*rest == '\0') {
            return TT_OK;
        }
    }
}

tt_status filters_from_options(const command_line *line, tt_tally_details *details, tt_error *error)
{
    TRY(option_text(line, "time") != NULL ? read_times(line, details, error) : TT_OK);
    const char *materials = option_text(line, "materials");
    return materials != NULL ? read_materials(materials, details, error) : TT_OK;
}

void filters_free(const tt_tally_details *details)
{
    free((void *)details->time_edges);
    free((void *)details->materials);
}
