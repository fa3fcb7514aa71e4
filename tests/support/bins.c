#include "tests/support/bins.h"

#include "core/numbers.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

int64_t voxel_count(const tt_mesh *mesh)
{
    const tt_axis *axis = tt_mesh_describe(mesh)->axis;
    return axis[0].count * axis[1].count * axis[2].count;
}

int64_t voxel_number(const tt_mesh *mesh, const int64_t index[3])
{
    const tt_axis *axis = tt_mesh_describe(mesh)->axis;
    return (index[2] * axis[1].count + index[1]) * axis[0].count + index[0];
}

bin_values zero_bins(int64_t count)
{
    const bin_values bins = {count, calloc(count, sizeof(double))};
    if (bins.value == NULL) {
        abort();
    }
    return bins;
}

static bin_values read_all(tt_tally *tally, bool deviations, bool may_underflow)
{
    const tt_tally_options *options = tt_tally_describe(tally);
    const int64_t voxels = voxel_count(options->mesh);
    const tt_tally_details *details = tt_tally_describe_details(tally);
    const int32_t groups = (int32_t)(tt_max(options->groups, 1) * tt_max(details->time_bins, 1) *
                                     tt_max(details->material_bins, 1));
    const int32_t slices = groups * (1 + options->response_count);
    const bin_values bins = zero_bins(voxels * slices);
    double *unwanted_means = deviations ? zero_bins(voxels).value : NULL;
    for (int32_t slice = 0; slice < slices; slice++) {
        double *wanted = bins.value + slice * voxels;
        tt_error error;
        if (tt_tally_read(tally, NULL, slice % groups, slice / groups,
                          deviations ? unwanted_means : wanted, deviations ? wanted : NULL,
                          &error) != TT_OK &&
            !(may_underflow && strstr(error.message, "below the range"))) {
            fail_msg("%s", error.message);
        }
    }
    free(unwanted_means);
    return bins;
}

bin_values read_means(tt_tally *tally)
{
    return read_all(tally, false, false);
}

bin_values read_cut_means(tt_tally *tally)
{
    unsigned extras = 0;
    EXPECT_OK(tt_tally_extras(tally, TT_ENDED_BATCHES, &extras, &error));
    return read_all(tally, false, extras & TT_EXTRA_LOSSES);
}

bin_values read_deviations(tt_tally *tally)
{
    return read_all(tally, true, false);
}

bin_values read_cut_deviations(tt_tally *tally)
{
    return read_all(tally, true, true);
}

bin_values tally_once(const tt_tally_options *options, const tt_buffer *segments, int64_t histories)
{
    const tt_segments all = tt_buffer_segments(segments);
    tt_tally *tally = NULL;
    EXPECT_OK(tt_tally_create(options, &tally, &error));
    EXPECT_OK(tt_tally_score(tally, &all, &error));
    EXPECT_OK(tt_tally_end_batch(tally, histories, &error));
    const bin_values means = read_cut_means(tally);
    tt_tally_destroy(tally);
    return means;
}

void expect_bins(const char *what, bin_values got, bin_values expected, double relative_tolerance,
                 double floor)
{
    assert_int_equal(got.count, expected.count);
    tt_agreement agreement = {0};
    for (int64_t bin = 0; bin < got.count; bin++) {
        tt_agreement_add(&agreement, bin, got.value[bin], expected.value[bin], relative_tolerance,
                         floor);
    }
    free(got.value);
    if (agreement.disagreeing > 0) {
        fail_msg("%s: %" PRId64 " of %" PRId64 " bins differ; bin %" PRId64 " is %.17g, not %.17g",
                 what, agreement.disagreeing, agreement.bins, agreement.worst_bin,
                 agreement.worst_value, agreement.worst_reference);
    }
}
