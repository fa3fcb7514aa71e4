#include "cli/options/scoring.h"

#include "cli/options/filters.h"
#include "cli/options/mesh.h"
#include "cli/ranks/ranks.h"

#include <stdlib.h>
#include <string.h>

const option_row scoring_rows[] = {
    {"batches", "B", "equal runs of histories (default 10); B = N is per history", false},
    {"energy", "E0,E1,...", "group edges in eV (default: one group for any energy)", false},
    {"time", "T0,T1,...", "time bins in seconds, or LO:HI:N; a flight is shared among them", false},
    {"materials", "ID,...", "a bin for each of these materials", false},
    {"response", "FILE", "CSV of factors by energy, material and particle; may be repeated", true},
    {"interpolation", "RULE", "log-log (default), linear-linear, linear-log, log-linear, histogram",
     false},
    {"source-rate", "R", "source particles a second: results are then per second", false},
    {"on-edge", "upper|lower", "the bin for a track or energy on an edge; lower is OpenMC's",
     false},
    {"diagnose", NULL, "test the error bars, and name the histories that dominate", false},
    {"exact", NULL, "the same bytes from any kernel, thread count or rank count", false},
    {"storage", "auto|dense|sparse", "sparse allocates only what the tracks reach", false},
    {"kernel", "NAME", "see tracktally kernels (default auto)", false},
    {"profile", NULL, "print where the time went", false},
    {0},
};

/* What tt_tally_options points at until the tally has copied it. */
typedef struct tally_parts {
    tt_mesh *mesh;
    double *energy_edges;
    tt_response_list responses;
    const int32_t *particles[TT_MAX_RESPONSES];
    int32_t kinds[TT_MAX_RESPONSES];
    tt_tally_details details;
} tally_parts;

tt_status option_source_rate(const command_line *line, double *rate, tt_error *error)
{
    TRY(option_real(line, "source-rate", rate, error));
    if (option_text(line, "source-rate") != NULL && !(*rate > 0 && *rate <= TT_MAX_SOURCE_RATE)) {
        return FAIL(error, TT_BAD_INPUT, "--source-rate must be above 0 and at most %g, not %g",
                    TT_MAX_SOURCE_RATE, *rate);
    }
    return TT_OK;
}

static tt_status option_interpolation(const command_line *line, tt_interpolation *rule,
                                      tt_error *error)
{
    const char *names[TT_HISTOGRAM + 2] = {NULL};
    for (tt_interpolation each = 0; each <= TT_HISTOGRAM; each++) {
        names[each] = tt_interpolation_name(each);
    }
    int index = TT_LOG_LOG;
    TRY(option_choice(line, "interpolation", names, &index, error));
    *rule = (tt_interpolation)index;
    return TT_OK;
}

static tt_status read_responses(const command_line *line, tally_parts *parts, tt_error *error)
{
    const char *path = NULL;
    for (int n = 0, response = 0; (path = option_nth(line, "response", n)) != NULL; n++) {
        char warning[1024];
        int32_t kind = TT_ALL_PARTICLES;
        TRY(tt_response_list_read_for(&parts->responses, path, option_text(line, "particle"),
                                      parts->particles, &kind, warning, sizeof warning, error));
        while (response < parts->responses.response_count) {
            parts->kinds[response++] = kind;
        }
        if (*warning != '\0' && rank_index() == 0) {
            fprintf(stderr, "warning: %s\n", warning);
        }
    }
    return TT_OK;
}

static tt_status create_tally(const command_line *line, tally_parts *parts, tt_tally **tally,
                              tt_error *error)
{
    int edge_rule = TT_EDGE_UPPER;
    int storage = TT_STORAGE_AUTO;
    TRY(option_choice(line, "on-edge", (const char *[]){"upper", "lower", NULL}, &edge_rule,
                      error));
    TRY(option_choice(line, "storage", (const char *[]){"auto", "dense", "sparse", NULL}, &storage,
                      error));
    TRY(mesh_from_options(line, &parts->mesh, error));
    char faults[1024];
    if (rank_index() == 0 && tt_mesh_warning(parts->mesh, faults, sizeof faults)) {
        for (char *rest = faults; rest != NULL;) {
            fprintf(stderr, "warning: %s: %s\n", option_text(line, "mesh"), strsep(&rest, "\n"));
        }
    }
    int64_t groups = 0;
    if (option_text(line, "energy") != NULL) {
        TRY(option_edges(line, "energy", &parts->energy_edges, &groups, error));
    }
    TRY(read_responses(line, parts, error));
    const tt_tally_options options = {
        .mesh = parts->mesh,
        .kernel = option_text(line, "kernel"),
        .groups = (int32_t)groups,
        .energy_edges = parts->energy_edges,
        .response_count = parts->responses.response_count,
        .responses = parts->responses.responses,
        .edge_rule = (tt_edge_rule)edge_rule,
        .exact = option_text(line, "exact") != NULL,
        .storage = (tt_storage)storage,
        .profile = option_text(line, "profile") != NULL,
    };
    TRY(filters_from_options(line, &parts->details, error));
    tt_tally_details details = parts->details;
    details.response_particles = parts->particles;
    TRY(option_interpolation(line, &details.interpolation, error));
    TRY(option_source_rate(line, &details.source_rate, error));
    details.diagnose = option_text(line, "diagnose") != NULL;
    return tt_tally_create_with(&options, &details, tally, error);
}

tt_status tally_from_options(const command_line *line, tt_tally **tally,
                             int32_t kinds[TT_MAX_RESPONSES], tt_error *error)
{
    tally_parts parts = {.details.size = sizeof parts.details};
    const tt_status status = create_tally(line, &parts, tally, error);
    memcpy(kinds, parts.kinds, sizeof parts.kinds);
    tt_mesh_destroy(parts.mesh);
    free(parts.energy_edges);
    filters_free(&parts.details);
    tt_response_list_free(&parts.responses);
    return status;
}
