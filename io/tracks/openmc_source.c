/* Segments from OpenMC's states. */
#include "io/core.h"
#include "io/hdf5_guard.h"
#include "io/tracks/openmc_batches.h"
#include "io/tracks/openmc_lengths.h"
#include "io/tracks/particles.h"

#include <stdio.h>
#include <stdlib.h>

/* A chunk ends with the dataset that takes it to either size. */
enum { CHUNK_SEGMENTS = 1 << 15, CHUNK_DATASETS = 1 << 12 };

typedef struct openmc_source {
    tt_openmc_index index;
    tt_openmc_batches run;
    tt_openmc_track track;
    tt_lengths lengths;
    int32_t only_kind;    /* that a tally which chose none takes: the first particle's */
    uint64_t named_kinds; /* those of the wanted ones that have been seen, as bits */
    int64_t next;         /* dataset */
    int64_t chunk_first;  /* the chunk's first dataset, and where each one's segments end */
    int64_t chunk_ends[CHUNK_DATASETS];
} openmc_source;

static tt_status open_run(tt_track_reader *reader, const tt_track_options *options, tt_error *error)
{
    TT_HDF5_GUARD;
    openmc_source *source = reader->state = calloc(1, sizeof *source);
    if (source == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    const unsigned used = reader->columns.keeps_all ? ~0U : reader->columns.needed;
    reader->chunk.fields = TT_ALL_FIELDS | (used & (TT_TIME | TT_PARTICLE));
    TT_TRY(tt_openmc_plan(&source->run, reader, &source->index, options, &source->track, error));
    reader->tied_batches = source->run.shared_bank ? source->run.batches : 0;
    if (reader->columns.wanted.has_unchosen) {
        TT_TRY(tt_openmc_read(&source->index, 0, false, &source->track, error));
        source->only_kind = source->track.kinds[0];
        char code[16];
        snprintf(reader->unchosen_kinds, sizeof reader->unchosen_kinds, "%s",
                 tt_particle_name(source->only_kind, code));
    }
    return TT_OK;
}

static void close_run(void *state)
{
    TT_HDF5_GUARD;
    openmc_source *source = state;
    tt_lengths_free(&source->lengths);
    tt_openmc_track_free(&source->track);
    tt_openmc_index_free(&source->index);
    free(source);
}

static tt_status fail_track(const openmc_source *source, const char *cause, tt_error *error)
{
    char place[512];
    tt_openmc_locate(&source->index, &source->track, place, sizeof place);
    return TT_FAIL(error, TT_BAD_INPUT, "%s: %s", place, cause);
}

static tt_status add_flight(tt_track_reader *reader, const tt_state *state, int32_t kind,
                            int64_t position, tt_error *error)
{
    openmc_source *source = reader->state;
    tt_array_buffer *chunk = &reader->chunk;
    tt_segment segment = {.energy = state->energy,
                          .weight = state->weight,
                          .material = state->material,
                          .history = position,
                          .particle = kind,
                          .time = state->time,
                          .time_end = state[1].time};
    memcpy(segment.position, state->position, sizeof segment.position);
    memcpy(segment.direction, state->direction, sizeof segment.direction);
    TT_TRY(tt_flight_length(&source->lengths, &source->index, state, kind, &segment.length, error));
    if (isnan(segment.length) && tt_is_finite(tt_square_norm(state[1].position)) &&
        tt_is_finite(tt_square_norm(state->position))) {
        char cause[320];
        snprintf(cause, sizeof cause,
                 "a flight crosses a periodic wall, and its length can't be known: no flights show "
                 "the period, and its time (%g s) is too coarse, or no unbroken flight at %g eV in "
                 "material %d gives the speed",
                 state->time, state->energy, state->material);
        return fail_track(source, cause, error);
    }
    tt_array_buffer_put(chunk, chunk->count++, &segment);
    return TT_OK;
}

static tt_status fail_mixed(const openmc_source *source, int32_t other, tt_error *error)
{
    char names[2][16];
    char cause[128];
    snprintf(cause, sizeof cause,
             "the run mixes particles (%s, %s); choose one, or all, with --particle",
             tt_particle_name(source->only_kind, names[0]), tt_particle_name(other, names[1]));
    return fail_track(source, cause, error);
}

static tt_status add_dataset(tt_track_reader *reader, int64_t position, tt_error *error)
{
    openmc_source *source = reader->state;
    tt_array_buffer *chunk = &reader->chunk;
    const tt_wanted_kinds *choice = &reader->columns.wanted;
    const tt_openmc_track *track = &source->track;
    TT_TRY(tt_openmc_read(&source->index, source->next, true, &source->track, error));
    if (tt_is_secondary(track) && !source->run.shared_bank) {
        return fail_track(source,
                          "a secondary lies among the source particles, so the histories "
                          "can't be counted",
                          error);
    }
    const int64_t needed = chunk->count + track->offsets[track->particles];
    if (needed > chunk->capacity) {
        TT_TRY(tt_array_buffer_reserve(chunk, needed + CHUNK_SEGMENTS, error));
    }
    for (int32_t particle = 0; particle < track->particles; particle++) {
        const int32_t kind = track->kinds[particle];
        const int32_t last = track->offsets[particle + 1] - 1;
        const uint64_t named = tt_named_bit(choice, kind);
        const bool wanted = named != 0 || tt_wants_every_kind(choice);
        if (choice->has_unchosen && kind != source->only_kind && track->offsets[particle] < last) {
            return fail_mixed(source, kind, error);
        }
        source->named_kinds |= named;
        for (int32_t at = track->offsets[particle]; wanted && at < last; at++) {
            TT_TRY(add_flight(reader, &track->states[at], kind, position, error));
        }
    }
    return TT_OK;
}

static tt_status next_chunk(tt_track_reader *reader, tt_error *error)
{
    TT_HDF5_GUARD;
    openmc_source *source = reader->state;
    tt_array_buffer *chunk = &reader->chunk;
    const int64_t datasets = source->index.datasets;
    for (; source->next < datasets && chunk->count < CHUNK_SEGMENTS; source->next++) {
        source->chunk_first = chunk->count == 0 ? source->next : source->chunk_first;
        if (source->next - source->chunk_first == CHUNK_DATASETS) {
            break;
        }
        const int64_t position =
            tt_openmc_position(&source->run, reader, &source->index, source->next);
        if (position >= reader->first && position < reader->end) {
            TT_TRY(add_dataset(reader, position, error));
        }
        source->chunk_ends[source->next - source->chunk_first] = chunk->count;
    }
    reader->info.bytes_read =
        (int64_t)((double)reader->info.bytes * ((double)source->next / (double)datasets));
    const bool whole = reader->first == 0 && reader->end >= reader->info.histories;
    const int32_t missing = tt_missing_kind(&reader->columns.wanted, source->named_kinds);
    if (chunk->count == 0 && missing != TT_ALL_PARTICLES && whole && !reader->audits) {
        char name[16];
        return TT_FAIL(error, TT_BAD_INPUT, "%s holds no particle of the kind %s%s",
                       reader->inputs->path, tt_particle_name(missing, name),
                       source->run.batches == 1 ? "; did max_tracks cut it before the secondaries?"
                                                : "");
    }
    return TT_OK;
}

static void locate_flight(const tt_track_reader *reader, int64_t index, char *text, size_t size)
{
    const openmc_source *source = reader->state;
    int64_t dataset = 0;
    while (source->chunk_ends[dataset] <= index) {
        dataset++;
    }
    tt_openmc_track track = {0};
    tt_openmc_seek(&source->index, source->chunk_first + dataset, &track);
    if (index < 0) {
        snprintf(text, size, "%s", reader->inputs[track.run->file].path);
    } else {
        tt_openmc_locate(&source->index, &track, text, size);
    }
}

static tt_status name_histories(tt_track_reader *reader, tt_error *error)
{
    const openmc_source *source = reader->state;
    const tt_runs *set = &source->index.set;
    for (const tt_run *run = set->runs; run < set->runs + set->count; run++) {
        if (source->run.shared_bank && run > set->runs &&
            tt_run_batch(run - 1) == tt_run_batch(run)) {
            continue; /* all of a batch lies at its first position */
        }
        const int64_t position =
            tt_openmc_position(&source->run, reader, &source->index, run->rank);
        const tt_history_identity identity = {.number = position,
                                              .batch = tt_run_batch(run),
                                              .generation = run->group & UINT32_MAX,
                                              .particle = run->first};
        TT_TRY(tt_history_names_add(&reader->names, position, identity, error));
    }
    return TT_OK;
}

const tt_track_source tt_openmc_source = {open_run, next_chunk, locate_flight, name_histories,
                                          close_run};
