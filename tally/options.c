#include "tally/options.h"

#include "core/error.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_RESPONSE_ROWS = 1 << 24 };

static tt_status check_response(const tt_response *response, int number, tt_error *error)
{
    if (response->name == NULL || response->energy == NULL || response->value == NULL) {
        return TT_FAIL(error, TT_BAD_INPUT, "response %d needs a name, energies and values",
                       number);
    }
    if (response->rows < 1 || response->rows > MAX_RESPONSE_ROWS) {
        return TT_FAIL(error, TT_BAD_INPUT, "response %s must have 1 to %d rows", response->name,
                       MAX_RESPONSE_ROWS);
    }
    return TT_OK;
}

static tt_status check(const tt_tally_options *options, tt_error *error)
{
    if (options == NULL || options->mesh == NULL) {
        return TT_FAIL(error, TT_BAD_INPUT, "a tally needs a mesh");
    }
    if (options->groups < 0 || options->groups > TT_MAX_GROUPS) {
        return TT_FAIL(error, TT_BAD_INPUT, "%d energy groups: the limit is %d", options->groups,
                       TT_MAX_GROUPS);
    }
    if (options->response_count < 0 || options->response_count > TT_MAX_RESPONSES) {
        return TT_FAIL(error, TT_BAD_INPUT, "%d responses: the limit is %d",
                       options->response_count, TT_MAX_RESPONSES);
    }
    if ((options->groups > 0 && options->energy_edges == NULL) ||
        (options->response_count > 0 && options->responses == NULL)) {
        return TT_FAIL(error, TT_BAD_INPUT, "groups or responses are counted but not given");
    }
    if ((unsigned)options->edge_rule > TT_EDGE_LOWER ||
        (unsigned)options->storage > TT_STORAGE_SPARSE) {
        return TT_FAIL(error, TT_BAD_INPUT, "unknown edge rule or storage");
    }
    for (int n = 0; n < options->response_count; n++) {
        TT_TRY(check_response(&options->responses[n], n + 1, error));
    }
    return TT_OK;
}

/* NULL for no source; clears `complete` if memory runs out. */
static void *duplicate(const void *source, size_t bytes, bool *complete)
{
    if (source == NULL || bytes == 0) {
        return NULL;
    }
    void *copy = malloc(bytes);
    if (copy == NULL) {
        *complete = false;
        return NULL;
    }
    return memcpy(copy, source, bytes);
}

static void own_arrays(tt_response *response, bool *complete)
{
    const size_t rows = (size_t)response->rows;
    response->name = duplicate(response->name, strlen(response->name) + 1, complete);
    response->energy = duplicate(response->energy, rows * sizeof(double), complete);
    response->energy_high = duplicate(response->energy_high, rows * sizeof(double), complete);
    response->value = duplicate(response->value, rows * sizeof(double), complete);
    response->material = duplicate(response->material, rows * sizeof(int32_t), complete);
}

tt_status tt_options_copy(tt_tally_options *copy, const tt_tally_options *options, tt_error *error)
{
    *copy = (tt_tally_options){0};
    TT_TRY(check(options, error));
    tt_mesh *mesh = NULL;
    TT_TRY(tt_mesh_copy(options->mesh, &mesh, error));
    bool complete = true;
    const char *kernel = options->kernel != NULL ? options->kernel : "auto";
    const size_t edges = options->groups > 0 ? (size_t)options->groups + 1 : 0;
    tt_response *responses = duplicate(
        options->responses, (size_t)options->response_count * sizeof *responses, &complete);
    *copy = *options;
    copy->mesh = mesh;
    copy->kernel = duplicate(kernel, strlen(kernel) + 1, &complete);
    copy->energy_edges = duplicate(options->energy_edges, edges * sizeof(double), &complete);
    copy->responses = responses;
    copy->response_count = responses != NULL ? options->response_count : 0;
    for (int n = 0; n < copy->response_count; n++) {
        own_arrays(&responses[n], &complete);
    }
    return complete ? TT_OK : TT_OUT_OF_MEMORY(error);
}

void tt_options_free(tt_tally_options *copy)
{
    for (int n = 0; n < copy->response_count; n++) {
        const tt_response *response = &copy->responses[n];
        free((void *)response->name);
        free((void *)response->energy);
        free((void *)response->energy_high);
        free((void *)response->value);
        free((void *)response->material);
    }
    free((void *)copy->responses);
    free((void *)copy->energy_edges);
    free((void *)copy->kernel);
    tt_mesh_destroy((tt_mesh *)copy->mesh);
}

const char *tt_interpolation_name(tt_interpolation rule)
{
    static const char *const names[] = {[TT_LOG_LOG] = "log-log",
                                        [TT_LINEAR_LINEAR] = "linear-linear",
                                        [TT_LINEAR_LOG] = "linear-log",
                                        [TT_LOG_LINEAR] = "log-linear",
                                        [TT_HISTOGRAM] = "histogram"};
    return (unsigned)rule <= TT_HISTOGRAM ? names[rule] : NULL;
}

tt_status tt_check_source_rate(double rate, tt_error *error)
{
    return rate >= 0 && rate <= TT_MAX_SOURCE_RATE
               ? TT_OK
               : TT_FAIL(error, TT_BAD_INPUT,
                         "the source rate is %g; it must be above 0 and at most %g", rate,
                         TT_MAX_SOURCE_RATE);
}

/* What no response uses becomes the default, so that it does not tell equal tallies apart. The
 * lists of particles follow their pointers in one allocation. */
static tt_status own_response_details(tt_tally_details *copy, const int32_t *const *particles,
                                      const tt_tally_options *options, tt_error *error)
{
    if (tt_interpolation_name(copy->interpolation) == NULL) {
        return TT_FAIL(error, TT_BAD_INPUT, "unknown interpolation");
    }
    const size_t count = (size_t)options->response_count;
    bool has_points = false;
    size_t rows = 0;
    for (size_t n = 0; n < count; n++) {
        has_points |= options->responses[n].energy_high == NULL;
        rows += particles != NULL && particles[n] != NULL ? options->responses[n].rows : 0;
    }
    copy->interpolation = has_points ? copy->interpolation : TT_LOG_LOG;
    if (rows == 0) {
        return TT_OK;
    }
    const int32_t **lists = calloc(1, count * sizeof *lists + rows * sizeof **lists);
    if (lists == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    int32_t *codes = (int32_t *)(lists + count);
    for (size_t n = 0; n < count; n++) {
        if (particles[n] != NULL) {
            lists[n] = memcpy(codes, particles[n], options->responses[n].rows * sizeof *codes);
            codes += options->responses[n].rows;
        }
    }
    copy->response_particles = lists;
    return TT_OK;
}

static tt_status check_filters(const tt_tally_details *details, tt_error *error)
{
    if (details->time_bins < 0 || details->time_bins > TT_MAX_TIME_BINS) {
        return TT_FAIL(error, TT_BAD_INPUT, "%d time bins: the limit is %d", details->time_bins,
                       TT_MAX_TIME_BINS);
    }
    if (details->material_bins < 0 || details->material_bins > TT_MAX_MATERIAL_BINS) {
        return TT_FAIL(error, TT_BAD_INPUT, "%d material bins: the limit is %d",
                       details->material_bins, TT_MAX_MATERIAL_BINS);
    }
    if ((details->time_bins > 0 && details->time_edges == NULL) ||
        (details->material_bins > 0 && details->materials == NULL)) {
        return TT_FAIL(error, TT_BAD_INPUT, "time or material bins are counted but not given");
    }
    return TT_OK;
}

tt_status tt_details_copy(tt_tally_details *copy, const tt_tally_details *details,
                          const tt_tally_options *options, tt_error *error)
{
    *copy = (tt_tally_details){.size = sizeof *copy};
    if (details == NULL) {
        return TT_OK;
    }
    TT_NEED_SIZE(details, tt_tally_details, error);
    TT_TRY(tt_check_source_rate(details->source_rate, error));
    TT_TRY(check_filters(details, error));
    bool complete = true;
    const size_t time_edges = details->time_bins > 0 ? (size_t)details->time_bins + 1 : 0;
    *copy = *details;
    copy->response_particles = NULL;
    copy->time_edges = duplicate(details->time_edges, time_edges * sizeof(double), &complete);
    copy->materials =
        duplicate(details->materials, (size_t)details->material_bins * sizeof(int32_t), &complete);
    return complete ? own_response_details(copy, details->response_particles, options, error)
                    : TT_OUT_OF_MEMORY(error);
}

void tt_details_free(tt_tally_details *copy)
{
    free((void *)copy->time_edges);
    free((void *)copy->materials);
    free((void *)copy->response_particles);
    *copy = (tt_tally_details){0};
}
