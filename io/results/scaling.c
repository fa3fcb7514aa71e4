#include "io/results/scaling.h"

#include "io/digits.h"

#include <stdlib.h>
#include <string.h>

bool tt_has_scaling(const tt_tally_details *details)
{
    return details->interpolation != TT_LOG_LOG || details->response_particles != NULL ||
           details->source_rate > 0;
}

void tt_scaling_write(const tt_tally_details *details, tt_hdf5 *file)
{
    if (details->interpolation != TT_LOG_LOG) {
        tt_hdf5_put_text(file, file->root, "interpolation",
                         tt_interpolation_name(details->interpolation));
    }
    if (details->source_rate > 0) {
        tt_hdf5_put_numbers(file, file->root, "source_rate", H5T_NATIVE_DOUBLE, 1,
                            &details->source_rate);
    }
}

static bool read_interpolation(hid_t root, tt_interpolation *rule)
{
    char *name = tt_hdf5_get_text(root, "interpolation");
    while (name && tt_interpolation_name(*rule) &&
           strcmp(name, tt_interpolation_name(*rule)) != 0) {
        ++*rule;
    }
    const bool sound = name && tt_interpolation_name(*rule);
    free(name);
    return sound;
}

bool tt_scaling_read(hid_t root, tt_tally_details *details)
{
    double *rate = &details->source_rate;
    return (H5Aexists(root, "interpolation") == 0 ||
            read_interpolation(root, &details->interpolation)) &&
           (H5Aexists(root, "source_rate") == 0 ||
            (tt_hdf5_get_numbers(root, "source_rate", H5T_NATIVE_DOUBLE, 1, rate) && *rate > 0 &&
             *rate <= TT_MAX_SOURCE_RATE));
}

const char *tt_scaling_difference(const tt_tally_options *options, const tt_tally_details *a,
                                  const tt_tally_details *b)
{
    for (int32_t n = 0; n < options->response_count; n++) {
        const int32_t *own = a->response_particles ? a->response_particles[n] : NULL;
        const int32_t *other = b->response_particles ? b->response_particles[n] : NULL;
        if (own && other ? memcmp(own, other, options->responses[n].rows * sizeof *own) != 0
                         : own != other) {
            return "particles in their responses";
        }
    }
    return a->interpolation != b->interpolation ? "rules for responses (--interpolation)" : NULL;
}

const char *tt_rate_text(double rate, char text[48])
{
    char digits[TT_MAX_DIGITS];
    snprintf(text, 48, "%.*s a second", (int)(tt_put_double(digits, rate) - digits), digits);
    return rate > 0 ? text : "none";
}
