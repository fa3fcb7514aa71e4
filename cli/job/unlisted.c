#include "cli/job/unlisted.h"

#include "cli/ranks/ranks.h"

#include <math.h>
#include <string.h>

static void add_code(seen_kinds *seen, int32_t code)
{
    int at = 0;
    while (at < seen->count && seen->codes[at] < code) {
        at++;
    }
    if (at == seen->count || seen->codes[at] != code) {
        memmove(&seen->codes[at + 1], &seen->codes[at], (seen->count - at) * sizeof code);
        seen->codes[at] = code;
        seen->count += seen->count < MAX_SEEN_KINDS;
    }
}

void seen_kinds_add(seen_kinds *seen, const tt_extended_segments *segments)
{
    int32_t last = TT_ALL_PARTICLES;
    for (int64_t n = 0; segments->particle != NULL && n < segments->segments.count; n++) {
        if (segments->particle[n] != last && segments->segments.length[n] > 0) {
            last = segments->particle[n];
            add_code(seen, last);
        }
    }
}

tt_status seen_kinds_gather(seen_kinds *seen, tt_error *error)
{
    for (int at = 0; at < MAX_SEEN_KINDS; at++) {
        double lowest = at < seen->count ? (double)seen->codes[at] : HUGE_VAL;
        TRY(ranks_minimum(&lowest, 1, error));
        if (isinf(lowest)) {
            break;
        }
        add_code(seen, (int32_t)lowest);
    }
    return TT_OK;
}

static void warn_of_missing_rows(const seen_kinds *seen, const tt_response *response,
                                 const int32_t *particles)
{
    int missing = 0;
    for (const int32_t *code = seen->codes; code < seen->codes + seen->count; code++) {
        int64_t row = 0;
        while (row < response->rows && particles[row] != *code) {
            row++;
        }
        if (row == response->rows) {
            if (missing++ == 0) {
                fprintf(stderr,
                        "warning: response %s has no rows for, and so leaves out:", response->name);
            }
            char number[16];
            fprintf(stderr, "%s %s", missing > 1 ? "," : "", tt_particle_name(*code, number));
        }
    }
    fputs(missing > 0 ? "\n" : "", stderr);
}

void warn_of_unlisted_kinds(const seen_kinds *seen, const tt_tally *tally, const char *choice)
{
    int32_t wanted = 0;
    tt_error error;
    if (choice == NULL || tt_particle_parse(choice, &wanted, &error) != TT_OK ||
        wanted != TT_ALL_PARTICLES) {
        return;
    }
    const tt_tally_options *options = tt_tally_describe(tally);
    const int32_t *const *particles = tt_tally_describe_details(tally)->response_particles;
    for (int32_t n = 0; n < options->response_count; n++) {
        if (particles != NULL && particles[n] != NULL) {
            warn_of_missing_rows(seen, &options->responses[n], particles[n]);
        } else {
            fprintf(stderr,
                    "warning: response %s has no particle column, so every kind takes its one "
                    "table\n",
                    options->responses[n].name);
        }
    }
}
