/* The public track reader: tells the formats apart, and checks every segment. */
#include "io/tracks/reader.h"

#include "io/core.h"
#include "io/hdf5.h"
#include "io/text/lines.h"
#include "io/tracks/columns.h"
#include "io/tracks/repeats.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { DEFAULT_BATCHES = 10 };

typedef enum reader_purpose { TO_TALLY, TO_AUDIT, TO_CONVERT } reader_purpose;

static tt_status identify_hdf5(tt_track_input *input, tt_error *error)
{
    TT_HDF5_GUARD;
    hid_t file;
    TT_TRY(tt_hdf5_open(input->path, &file, error));
    char *filetype = tt_hdf5_get_text(file, "filetype");
    tt_status status = TT_OK;
    if (filetype != NULL && strcmp(filetype, TT_TRACKS_FILETYPE) == 0) {
        input->format = TT_OUR_HDF5;
        status = tt_converted_read(&input->converted, file, input->path, error);
    } else if (filetype != NULL && strcmp(filetype, "track") == 0) {
        input->format = TT_OPENMC;
    } else {
        status = TT_FAIL(error, TT_BAD_INPUT,
                         "%s is not a track file: its filetype attribute is \"%.40s\", not "
                         "\"track\" (OpenMC) or \"" TT_TRACKS_FILETYPE "\"",
                         input->path, filetype != NULL ? filetype : "");
    }
    free(filetype);
    tt_hdf5_close(file);
    return status;
}

static tt_status identify(tt_track_input *input, tt_error *error)
{
    struct stat facts = {0};
    if (strcmp(input->path, "-") != 0 && stat(input->path, &facts) != 0) {
        return TT_FAIL(error, TT_BAD_INPUT, "can't open %s: %s", input->path, strerror(errno));
    }
    if (S_ISDIR(facts.st_mode)) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s is a directory; name the track files in it",
                       input->path);
    }
    input->format = S_ISREG(facts.st_mode) ? TT_TEXT : TT_PIPE;
    input->bytes = facts.st_size;
    const bool hdf5 =
        tt_has_extension(input->path, ".h5") || tt_has_extension(input->path, ".hdf5");
    return hdf5 && input->format == TT_TEXT ? identify_hdf5(input, error) : TT_OK;
}

static tt_status list_inputs(tt_track_reader *reader, const tt_track_options *options,
                             tt_error *error)
{
    reader->inputs = calloc(options->path_count, sizeof *reader->inputs);
    if (reader->inputs == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    while (reader->input_count < options->path_count) {
        if (options->paths[reader->input_count] == NULL) {
            return TT_FAIL(error, TT_BAD_INPUT, "path %d of the track files is NULL",
                           reader->input_count);
        }
        tt_track_input *input = &reader->inputs[reader->input_count];
        input->path = strdup(options->paths[reader->input_count++]);
        if (input->path == NULL) {
            return TT_OUT_OF_MEMORY(error);
        }
        TT_TRY(identify(input, error));
        if ((input->format == TT_OPENMC) != (reader->inputs->format == TT_OPENMC)) {
            return TT_FAIL(error, TT_BAD_INPUT,
                           "of %s and %s only one is OpenMC's, so their batches don't match; "
                           "tally them apart",
                           reader->inputs->path, input->path);
        }
        reader->refuses_mix |= input->format == TT_OPENMC || input->converted.needs_particle;
        if (input->converted.warning != NULL) {
            tt_track_reader_warn(reader, "when %s was converted, %s", input->path,
                                 input->converted.warning);
        }
        reader->has_pipe |= input->format == TT_PIPE;
        reader->info.bytes += input->bytes;
    }
    reader->info.bytes = reader->has_pipe ? 0 : reader->info.bytes;
    return TT_OK;
}

tt_status tt_check_not_an_input(const tt_track_options *options, const tt_track_details *details,
                                const char *path, tt_error *error)
{
    if (options == NULL || options->paths == NULL) {
        return TT_OK; /* the reader refuses these */
    }
    struct stat output;
    for (int32_t index = 0; index <= options->path_count && stat(path, &output) == 0; index++) {
        const char *other = index < options->path_count ? options->paths[index]
                            : details != NULL           ? details->statepoint
                                                        : NULL;
        struct stat input;
        if (other != NULL && stat(other, &input) == 0 && input.st_dev == output.st_dev &&
            input.st_ino == output.st_ino) {
            return TT_FAIL(error, TT_BAD_INPUT, "%s is an input; write to another file", path);
        }
    }
    return TT_OK;
}

static tt_status check_options_fit(const tt_track_reader *reader, const tt_track_options *options,
                                   tt_error *error)
{
    const char *name = tt_input_name(reader->inputs->path);
    if (reader->inputs->format != TT_OPENMC) {
        const char *misfit = reader->audits               ? "an audit"
                             : reader->statepoint != NULL ? "--statepoint"
                             : options->inactive > 0      ? "--inactive"
                                                          : NULL;
        for (int32_t index = 0; index < reader->input_count && misfit != NULL; index++) {
            if (reader->audits || !reader->inputs[index].converted.is_openmc) {
                return TT_FAIL(error, TT_BAD_INPUT,
                               "%s needs OpenMC's track file, and %s is not one", misfit,
                               tt_input_name(reader->inputs[index].path));
            }
        }
        return TT_OK;
    }
    const char *misfit = reader->columns.text != NULL ? "--columns" : NULL;
    for (tt_dimension dimension = 0; dimension < TT_DIMENSIONS; dimension++) {
        const tt_unit *unit = reader->columns.units[dimension];
        misfit = unit != NULL && unit->exponent != 0 ? tt_unit_option(dimension) : misfit;
    }
    return misfit == NULL
               ? TT_OK
               : TT_FAIL(error, TT_BAD_INPUT,
                         "%s is OpenMC's, with fixed columns in cm, eV and s; leave out %s", name,
                         misfit);
}

static tt_status open_reader(tt_track_reader *reader, const tt_track_options *options,
                             const tt_track_details *details, reader_purpose purpose,
                             tt_error *error)
{
    if (options == NULL || options->path_count < 1 || options->paths == NULL) {
        return TT_FAIL(error, TT_BAD_INPUT, "no track file is given");
    }
    if (options->histories < 0 || options->histories > TT_MAX_HISTORIES || options->batches < 0 ||
        options->inactive < 0) {
        return TT_FAIL(error, TT_BAD_INPUT, "histories, batches or inactive is out of range");
    }
    TT_NEED_SIZE(details, tt_track_details, error);
    reader->statepoint = details->statepoint;
    reader->progress = details->progress;
    reader->progress_context = details->progress_context;
    const bool converts = purpose == TO_CONVERT;
    const char *particle = options->particle == NULL && converts ? "all" : options->particle;
    TT_TRY(tt_column_options_parse(&reader->columns, details, particle, error));
    reader->columns.keeps_all = converts;
    TT_TRY(list_inputs(reader, options, error));
    reader->by_history = details->by_history || (converts && !reader->has_pipe);
    reader->keeps_numbers =
        converts && reader->has_pipe && reader->input_count == 1 && options->histories == 0;
    TT_TRY(check_options_fit(reader, options, error));
    const bool openmc = reader->inputs->format == TT_OPENMC;
    if (!openmc) { /* OpenMC's files show a repeat by the names of their tracks */
        TT_TRY(tt_check_repeats(reader, error));
    }
    reader->source = openmc ? &tt_openmc_source : &tt_rows_source;
    return reader->source->open(reader, options, error);
}

static tt_status create(const tt_track_options *options, const tt_track_details *details,
                        reader_purpose purpose, tt_track_reader **reader, tt_error *error)
{
    if (reader == NULL) {
        return TT_FAIL(error, TT_BAD_INPUT, "there is no place for the reader: it is NULL");
    }
    *reader = malloc(sizeof **reader);
    if (*reader == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    **reader = (tt_track_reader){.audits = purpose == TO_AUDIT, .end = INT64_MAX};
    const tt_track_details none = {.size = sizeof none};
    const tt_status status =
        open_reader(*reader, options, details != NULL ? details : &none, purpose, error);
    if (status != TT_OK) {
        tt_track_reader_destroy(*reader);
        *reader = NULL;
    }
    return status;
}

tt_status tt_track_reader_create_for_audit(const tt_track_options *options, const char *statepoint,
                                           unsigned needed, tt_track_reader **reader,
                                           tt_error *error)
{
    const tt_track_details details = {
        .size = sizeof details, .statepoint = statepoint, .needed = needed};
    return create(options, &details, TO_AUDIT, reader, error);
}

tt_status tt_track_reader_create_with(const tt_track_options *options,
                                      const tt_track_details *details, tt_track_reader **reader,
                                      tt_error *error)
{
    return create(options, details, TO_TALLY, reader, error);
}

tt_status tt_track_reader_create_to_convert(const tt_track_options *options,
                                            const tt_track_details *details,
                                            tt_track_reader **reader, tt_error *error)
{
    return create(options, details, TO_CONVERT, reader, error);
}

tt_status tt_track_reader_create(const tt_track_options *options, tt_track_reader **reader,
                                 tt_error *error)
{
    return tt_track_reader_create_with(options, NULL, reader, error);
}

void tt_track_reader_destroy(tt_track_reader *reader)
{
    if (reader == NULL) {
        return;
    }
    if (reader->state != NULL) {
        reader->source->close(reader->state);
    }
    for (int32_t index = 0; index < reader->input_count; index++) {
        free(reader->inputs[index].path);
        free(reader->inputs[index].converted.warning);
    }
    free(reader->inputs);
    tt_column_options_free(&reader->columns);
    tt_array_buffer_free(&reader->chunk);
    tt_history_names_free(&reader->names);
    free(reader);
}

tt_status tt_track_reader_plan(tt_track_reader *reader, int64_t histories, int64_t asked,
                               int64_t natural, tt_error *error)
{
    const char *name = tt_input_name(reader->inputs->path);
    if (histories == 0) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s holds no tracks; if the run left none, give --histories", name);
    }
    if (asked > histories) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "--batches %" PRId64 " is more than the %" PRId64 " histories of %s", asked,
                       histories, name);
    }
    reader->has_own_batches = asked > 0 || natural > 0;
    reader->info.histories = histories;
    reader->info.batches = asked > 0     ? asked
                           : natural > 0 ? natural
                                         : tt_min(DEFAULT_BATCHES, histories);
    return TT_OK;
}

void tt_track_reader_warn(tt_track_reader *reader, const char *format, ...)
{
    int kind = 0;
    while (kind < TT_MAX_WARNINGS && reader->warned[kind] != NULL &&
           reader->warned[kind] != format) {
        kind++;
    }
    if (kind == TT_MAX_WARNINGS || reader->warned[kind] == format) {
        return;
    }
    const size_t used = strlen(reader->warning);
    char text[sizeof reader->warning];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    snprintf(reader->warning + used, sizeof reader->warning - used, "%s%s",
             used > 0 ? ". Also, " : "", text);
    reader->warned[kind] = format;
    reader->info.warning = reader->warning;
}

void tt_track_reader_show(const tt_track_reader *reader, double done, double total,
                          const char *unit)
{
    if (reader->progress != NULL) {
        reader->progress(reader->progress_context, done, total, unit);
    }
}

tt_track_info tt_track_reader_info(const tt_track_reader *reader)
{
    return reader != NULL ? reader->info : (tt_track_info){0};
}

const char *tt_track_reader_particle(const tt_track_reader *reader)
{
    return tt_track_reader_particle_of(reader, 0);
}

const char *tt_track_reader_particle_of(const tt_track_reader *reader, int32_t choice)
{
    if (reader == NULL || choice < 0 || choice >= reader->columns.wanted.choice_count) {
        return "";
    }
    const char *chosen = reader->columns.wanted.choices[choice];
    return *chosen != '\0' ? chosen : reader->unchosen_kinds;
}

int tt_track_reader_ties_histories(const tt_track_reader *reader)
{
    return reader != NULL && reader->tied_batches == 0;
}

tt_status tt_track_reader_name_histories(tt_track_reader *reader, tt_error *error)
{
    const tt_status status =
        reader->names.count == 0 ? reader->source->name_histories(reader, error) : TT_OK;
    if (status != TT_OK) {
        tt_history_names_free(&reader->names);
    }
    return status;
}

tt_status tt_track_reader_identify(tt_track_reader *reader, int64_t position,
                                   tt_history_identity *identity, tt_error *error)
{
    TT_NEED(reader, error);
    TT_NEED(identity, error);
    if (reader->tied_batches > 0) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s ties its segments to batches, but not to histories",
                       tt_input_name(reader->inputs->path));
    }
    if (position < 0 || position >= reader->info.histories) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "position %" PRId64 " is not among %" PRId64 " histories", position,
                       reader->info.histories);
    }
    TT_TRY(tt_track_reader_name_histories(reader, error));
    *identity = tt_history_names_find(&reader->names, position);
    return TT_OK;
}

int tt_track_reader_states_energy_unit(const tt_track_reader *reader)
{
    return reader != NULL && !reader->assumes_ev;
}

tt_status tt_track_reader_select(tt_track_reader *reader, int64_t first, int64_t end,
                                 tt_error *error)
{
    if (reader == NULL || first < 0 || end < first) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "select needs a reader, and positions that rise from 0");
    }
    if (reader->has_begun) {
        return TT_FAIL(error, TT_BAD_INPUT, "select the positions before the first chunk is read");
    }
    if (reader->has_pipe && (first > 0 || end < reader->info.histories)) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "a pipe can't be shared out; save the tracks to a file");
    }
    reader->first = first;
    reader->end = reader->has_pipe ? INT64_MAX : end;
    return TT_OK;
}

static tt_status read_chunk(tt_track_reader *reader, tt_error *error)
{
    reader->chunk.count = 0;
    if (reader->has_pipe) {
        tt_history_names_free(&reader->names); /* a pipe is laid out as it is read */
    }
    TT_TRY(reader->source->next(reader, error));
    tt_arrays checked = tt_arrays_in(&reader->chunk);
    if (!(reader->columns.needed & TT_TIME)) {
        checked.time = checked.time_end = NULL;
    }
    tt_error fault;
    if (tt_arrays_check(&checked, &fault) != TT_OK) {
        const tt_segment segment = tt_timed_segment_in(&checked, fault.segment);
        char place[512];
        tt_track_reader_locate(reader, fault.segment, place, sizeof place);
        tt_segment_explain(&segment, fault.message, sizeof fault.message);
        return TT_FAIL(error, TT_BAD_INPUT, "%s: %s", place, fault.message);
    }
    return TT_OK;
}

tt_status tt_track_reader_next_extended(tt_track_reader *reader, tt_extended_segments *segments,
                                        tt_error *error)
{
    if (reader == NULL || segments == NULL) {
        return TT_FAIL(error, TT_BAD_INPUT, "the reader, or the place for its segments, is NULL");
    }
    TT_NEED_SIZE(segments, tt_extended_segments, error);
    *segments = (tt_extended_segments){.size = sizeof *segments};
    reader->has_begun = true;
    /* To go on after a failure would skip the rest of its chunk unseen. */
    tt_error *failure = &reader->failure;
    if (failure->status == TT_OK) {
        failure->status = read_chunk(reader, failure);
    }
    if (failure->status != TT_OK) {
        reader->chunk.count = 0;
        return TT_FAIL(error, failure->status, "%s", failure->message);
    }
    const tt_arrays chunk = tt_arrays_in(&reader->chunk);
    *segments = tt_extended_of(&chunk);
    return TT_OK;
}

tt_status tt_track_reader_next(tt_track_reader *reader, tt_segments *segments, tt_error *error)
{
    tt_extended_segments chunk = {.size = sizeof chunk};
    const tt_status status =
        tt_track_reader_next_extended(reader, segments != NULL ? &chunk : NULL, error);
    if (segments != NULL) {
        *segments = chunk.segments;
    }
    return status;
}

void tt_track_reader_locate(const tt_track_reader *reader, int64_t index, char *text, size_t size)
{
    if (reader == NULL) {
        snprintf(text, size, "no file");
    } else if (reader->chunk.count == 0) {
        snprintf(text, size, "%s", tt_input_name(reader->inputs->path));
    } else {
        reader->source->locate(reader, index < reader->chunk.count ? index : -1, text, size);
    }
}
