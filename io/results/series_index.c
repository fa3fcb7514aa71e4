#include "io/results/series_index.h"

#include "io/digits.h"
#include "io/results/xml.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#define FACETED ".vtu.pvd"

bool tt_is_faceted_series(const char *index)
{
    const size_t length = strlen(index);
    return length >= strlen(FACETED) && strcasecmp(index + length - strlen(FACETED), FACETED) == 0;
}

tt_status tt_check_index(const char *index, tt_error *error)
{
    if (!tt_has_extension(index, ".pvd") || !tt_xml_allows(basename(index))) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s: the name of a series must be UTF-8 and end in .pvd", index);
    }
    return tt_output_check(index, error);
}

const char *tt_series_file(const char *index, tt_mesh_kind kind, int64_t number,
                           char path[PATH_MAX])
{
    const bool faceted = tt_is_faceted_series(index);
    snprintf(path, PATH_MAX, "%.*s_%" PRId64 "%s",
             (int)(strlen(index) - strlen(faceted ? FACETED : ".pvd")), index, number,
             faceted ? ".vtu" : tt_vtk_extension(kind));
    return path;
}

void tt_list_in_index(tt_output *index, double time, const char *path)
{
    char digits[TT_MAX_DIGITS];
    tt_output_print(index, "<DataSet timestep=\"%.*s\" file=\"",
                    (int)(tt_put_double(digits, time) - digits), digits);
    tt_xml_write(index, basename(path));
    tt_output_print(index, "\"/>\n");
}

tt_status tt_write_time_series(const tt_write_job *job, const char *index, tt_output *outputs,
                               tt_error *error)
{
    const tt_tally_details *details = job->binning.details;
    tt_output *list = &outputs[details->time_bins];
    TT_TRY(tt_output_open(list, index, error));
    tt_output_print(list, TT_INDEX_START);
    for (int32_t bin = 0; bin < details->time_bins; bin++) {
        char path[PATH_MAX];
        tt_series_file(index, job->binning.mesh->kind, bin, path);
        TT_TRY(tt_output_open(&outputs[bin], path, error));
        TT_TRY(tt_write_vtk_of_time(job, bin, &outputs[bin], error));
        TT_TRY(tt_output_finish(&outputs[bin], error));
        tt_list_in_index(list, details->time_edges[bin] / 2 + details->time_edges[bin + 1] / 2,
                         path);
    }
    tt_output_print(list, TT_INDEX_END);
    return tt_output_finish(list, error);
}
