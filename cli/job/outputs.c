#include "cli/job/outputs.h"

#include "cli/ranks/ranks.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const option_row output_rows[] = {
    {"output", "OUT", ".csv, .h5, .vtr, .vts, .vtu, or .pvd by batch or --time; may repeat", true},
    {"nonzero", NULL, "a CSV file lists only the bins that scored", false},
    {0},
};

static bool ends_with(const char *path, const char *end)
{
    return strlen(path) >= strlen(end) && strcasecmp(path + strlen(path) - strlen(end), end) == 0;
}

bool outputs_follow_batches(const job_tally *part)
{
    return part->series_path != NULL && tt_tally_describe_details(part->tally)->time_bins == 0;
}

bool outputs_include(const job_tally *part, const char *extension)
{
    bool found = false;
    for (int n = 0; n < part->path_count; n++) {
        found |= ends_with(part->paths[n], extension);
    }
    return found;
}

/* The file of the tally's series that has this number, as tt_series names it. */
static const char *series_file(const job_tally *part, long number, char file[PATH_MAX])
{
    const char *index = part->series_path;
    const bool is_faceted = ends_with(index, ".vtu.pvd");
    const tt_mesh_kind kind = tt_mesh_describe(tt_tally_describe(part->tally)->mesh)->kind;
    const bool is_curved = kind == TT_CYLINDRICAL || kind == TT_SPHERICAL;
    const char *grid = kind == TT_CARTESIAN ? "vtr" : is_curved ? "vts" : "vtu";
    snprintf(file, PATH_MAX, "%.*s_%ld.%s",
             (int)(strlen(index) - strlen(is_faceted ? ".vtu.pvd" : ".pvd")), index, number,
             is_faceted ? "vtu" : grid);
    return file;
}

bool outputs_reach(const job_tally *part, const char *path)
{
    const char *output = NULL;
    bool found = false;
    for (int n = 0; (output = option_nth(&part->line, "output", n)) != NULL; n++) {
        found |= is_same_place(path, output);
    }
    const char *number = strrchr(path, '_');
    char file[PATH_MAX];
    return found || (part->series_path != NULL && number != NULL &&
                     is_same_place(path, series_file(part, strtol(number + 1, NULL, 10), file)));
}

/* A file of `part` that `other` would write too, or NULL. */
static const char *find_shared_file(const job_tally *part, const job_tally *other,
                                    char file[PATH_MAX])
{
    const char *path = NULL;
    for (int n = 0; (path = option_nth(&part->line, "output", n)) != NULL; n++) {
        if (outputs_reach(other, path)) {
            return path;
        }
    }
    return part->series_path != NULL && outputs_reach(other, series_file(part, 1, file)) ? file
                                                                                         : NULL;
}

static tt_status refuse_shared_files(const tally_job *job, const job_tally *part, tt_error *error)
{
    for (const job_tally *earlier = job->tallies; earlier < part; earlier++) {
        char file[PATH_MAX];
        const char *shared = find_shared_file(part, earlier, file);
        shared = shared != NULL ? shared : find_shared_file(earlier, part, file);
        if (shared != NULL) {
            return FAIL(error, TT_BAD_INPUT,
                        "tally %d would write %.800s too; give each tally outputs of its own",
                        earlier->number, shared);
        }
    }
    return TT_OK;
}

static tt_status list_outputs(const tally_job *job, job_tally *part, tt_error *error)
{
    if (option_text(&part->line, "output") == NULL) {
        return FAIL(error, TT_BAD_INPUT, "name a result to write, such as -o flux.csv");
    }
    part->paths = calloc(part->line.option_count, sizeof *part->paths);
    if (part->paths == NULL) {
        return FAIL(error, TT_NO_RESOURCE, "out of memory");
    }
    const char *path = NULL;
    for (int n = 0; (path = option_nth(&part->line, "output", n)) != NULL; n++) {
        if (rank_index() == 0) {
            TRY(check_output_path(job->line, path, error));
        }
        const bool is_series = ends_with(path, ".pvd");
        if (is_series && part->series_path != NULL) {
            return FAIL(error, TT_BAD_INPUT, "%s would be a second series; give one", path);
        }
        part->series_path = is_series ? path : part->series_path;
        if (!is_series || !outputs_follow_batches(part)) {
            part->paths[part->path_count++] = path;
        }
    }
    return TT_OK;
}

static tt_write_options write_options(const job_tally *part)
{
    return (tt_write_options){.nonzero = option_text(&part->line, "nonzero") != NULL,
                              .provenance = part->provenance};
}

tt_status outputs_open(const tally_job *job, job_tally *part, tt_error *error)
{
    TRY(list_outputs(job, part, error));
    if (rank_index() > 0) {
        return TT_OK;
    }
    TRY(refuse_shared_files(job, part, error));
    if (part->path_count > 0) {
        const tt_write_options options = write_options(part);
        TRY(tt_results_check_with(tt_tally_describe(part->tally),
                                  tt_tally_describe_details(part->tally), part->path_count,
                                  part->paths, &options, error));
    }
    warn_of_outputs(&part->line, part->tally);
    return TT_OK;
}

tt_status outputs_prepare(const tally_job *job, job_tally *part, tt_error *error)
{
    if (!outputs_follow_batches(part) || rank_index() > 0) {
        return TT_OK;
    }
    if (job->batches > TT_MAX_SERIES_FILES) {
        return FAIL(error, TT_BAD_INPUT,
                    "%s would list %" PRId64 " files, and the limit is %d; give fewer --batches",
                    part->series_path, job->batches, TT_MAX_SERIES_FILES);
    }
    return tt_series_create(part->tally, part->series_path, &part->series, error);
}

tt_status outputs_write(const job_tally *part, tt_error *error)
{
    const tt_write_options options = write_options(part);
    return part->path_count > 0
               ? tt_results_write(part->tally, part->path_count, part->paths, &options, error)
               : TT_OK;
}
