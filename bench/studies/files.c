/* From a track file in the page cache to sums, against the loop that a user might write. */
#include "bench/scratch.h"
#include "bench/session.h"
#include "core/arrays.h"
#include "core/error.h"
#include "core/numbers.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { MOST_HISTORIES = 50000, CHUNK = 1 << 15, FIELDS = TT_HISTORY | TT_ENERGY | TT_WEIGHT };

typedef struct file_job {
    scratch_path path;
    int64_t histories;
    tt_tally *tally;
} file_job;

static tt_status reset(void *context, tt_error *error)
{
    return tt_tally_reset(((file_job *)context)->tally, error);
}

static tt_status score_chunks(tt_track_reader *reader, tt_tally *tally, tt_error *error)
{
    for (tt_segments chunk = {.count = 1}; chunk.count > 0;) {
        TT_TRY(tt_track_reader_next(reader, &chunk, error));
        TT_TRY(chunk.count > 0 ? tt_tally_score(tally, &chunk, error) : TT_OK);
    }
    return TT_OK;
}

/* The reader counts the histories first, as it does for the command. */
static tt_status read_with_library(void *context, tt_error *error)
{
    const file_job *job = context;
    const tt_track_options options = {(const char *[]){job->path.text}, .path_count = 1};
    tt_track_reader *reader = NULL;
    TT_TRY(tt_track_reader_create(&options, &reader, error));
    const tt_status status = score_chunks(reader, job->tally, error);
    tt_track_reader_destroy(reader);
    return status == TT_OK ? tt_tally_end_batch(job->tally, job->histories, error) : status;
}

static tt_status score_lines(FILE *file, tt_buffer *chunk, tt_tally *tally, tt_error *error)
{
    char line[512];
    TT_TRY(tt_buffer_reserve(chunk, CHUNK, error));
    for (bool more = fgets(line, sizeof line, file) != NULL; more;) { /* past the header */
        chunk->count = 0;
        while (chunk->count < CHUNK && (more = fgets(line, sizeof line, file) != NULL)) {
            double v[10]; /* history, x, y, z, u, v, w, length, energy, weight */
            char *next = line;
            for (int n = 0; n < LENGTH(v); n++, next++) {
                v[n] = strtod(next, &next);
            }
            const tt_segment segment = {
                {v[1], v[2], v[3]}, {v[4], v[5], v[6]}, v[7], v[8], v[9], .history = (int64_t)v[0]};
            tt_buffer_put(chunk, chunk->count++, &segment);
        }
        const tt_segments segments = tt_buffer_segments(chunk);
        TT_TRY(tt_tally_score(tally, &segments, error));
    }
    return TT_OK;
}

static tt_status read_with_strtod(void *context, tt_error *error)
{
    const file_job *job = context;
    FILE *file = fopen(job->path.text, "r");
    if (file == NULL) {
        return TT_FAIL(error, TT_NO_RESOURCE, "cannot read %s", job->path.text);
    }
    tt_buffer chunk = {.fields = FIELDS};
    const tt_status status = score_lines(file, &chunk, job->tally, error);
    tt_buffer_free(&chunk);
    fclose(file);
    return status == TT_OK ? tt_tally_end_batch(job->tally, job->histories, error) : status;
}

static tt_status write_file(const tracks *loaded, const file_job *job, tt_error *error)
{
    const tt_segments segments = tt_buffer_segments(&loaded->host);
    tt_track_writer *writer = NULL;
    TT_TRY(tt_track_writer_create(job->path.text, FIELDS, 0, job->histories, &writer, error));
    tt_status status = tt_track_writer_append(writer, &segments, error);
    status = status == TT_OK ? tt_track_writer_finish(writer, error) : status;
    tt_track_writer_destroy(writer);
    return status;
}

/* `plain` is the time of the first reader measured. */
static tt_status measure(session *bench, const char *name, const task *reading, double *plain,
                         tt_error *error)
{
    const file_job *job = reading->context;
    outcome result = {.part = tracks_largest(&bench->loaded)};
    tt_counts counts;
    struct stat file = {0};
    stat(job->path.text, &file);
    TT_TRY(task_time(reading, NULL, 3, &result.time, error));
    TT_TRY(tt_tally_counts(job->tally, &counts, error));
    TT_TRY(tracks_expect(&bench->loaded, result.part, error));
    TT_TRY(reference_compare(&result.part->expected, job->tally, &result.agreement, error));
    session_judge(bench, name, &result.agreement);
    result.crossings = counts.crossings;
    result.crossings_per_s = (double)counts.crossings / result.time.seconds;
    *plain = *plain > 0 ? *plain : result.time.seconds;
    session_row(bench, &files_study, "%s\t%" PRId64 "\t%.4g\t%.3g\t%s", name, (int64_t)file.st_size,
                (double)file.st_size * 1e-6 / result.time.seconds, *plain / result.time.seconds,
                outcome_cells(&result).text);
    return TT_OK;
}

static tt_status measure_readers(session *bench, const scratch_path *folder, file_job *job,
                                 tt_error *error)
{
    const task plain_loop = {reset, read_with_strtod, .context = job};
    const task library = {reset, read_with_library, .context = job};
    double plain = 0;
    TT_TRY(tt_tally_create(&bench->loaded.scoring, &job->tally, error));
    job->path = scratch_file(folder, "tracks.csv");
    TT_TRY(write_file(&bench->loaded, job, error));
    TT_TRY(measure(bench, "fgets+strtod", &plain_loop, &plain, error));
    TT_TRY(measure(bench, "text", &library, &plain, error));
    job->path = scratch_file(folder, "tracks.h5");
    TT_TRY(write_file(&bench->loaded, job, error));
    return measure(bench, "hdf5", &library, &plain, error);
}

static void run(session *bench)
{
    workload input = workloads[POINT];
    input.fields = FIELDS;
    file_job job = {.histories = tt_min(bench->histories, MOST_HISTORIES)};
    scratch_path folder;
    tt_error error;
    if (session_load(bench, &input, job.histories) &&
        session_check(bench, "files", scratch_create(&folder, &error), &error)) {
        session_check(bench, "files", measure_readers(bench, &folder, &job, &error), &error);
        tt_tally_destroy(job.tally);
        scratch_remove(&folder);
    }
}

EMBED_TEXT(files_script, "plots/files.gp");
const study files_study = {
    .name = "files",
    .summary = "From a track file to the result, for text and HDF5, against fgets and strtod",
    .header = "reader\tbytes\tmegabytes_per_s\tratio_to_strtod\t" OUTCOME_HEADER,
    .keys = 1,
    .figure = "megabytes_per_s",
    .script = files_script,
    .longer = true,
    .run = run};
