/* The histories in the track files of an OpenMC run, in order, and the reading of each. */
#ifndef TT_IO_TRACKS_OPENMC_INDEX_H
#define TT_IO_TRACKS_OPENMC_INDEX_H

#include "io/tracks/openmc_track.h"
#include "io/tracks/reader.h"

enum { TT_ENCODED_TYPE_BYTES = 1024, TT_TRACKS_PER_REPORT = 4096 };

/* Dataset track_BATCH_GENERATION_ID is number ID in group BATCH << 32 | GENERATION. */
typedef struct tt_openmc_index {
    const tt_track_reader *reader;
    const tt_track_input *inputs;
    int32_t file_count;
    hid_t *files; /* each is opened when needed */
    int32_t last_opened;
    hid_t state_type;
    tt_runs set;
    uint64_t *addresses; /* of each dataset's header */
    struct {
        tt_direct_file *file; /* NULL if it is not one for direct reading */
        const tt_track_input *input;
        /* The encoding of a type that libhdf5 has found to be `state_type`. */
        uint8_t type[TT_ENCODED_TYPE_BYTES];
        size_t type_size;
    } direct;
    int64_t reads_by_libhdf5;
    int64_t datasets;
    int64_t first_file_datasets; /* of all its batches */
    bool has_later_batches;      /* than those listed */
} tt_openmc_index;

static inline int64_t tt_run_batch(const tt_run *run)
{
    return run->group >> 32;
}

/* Lists the datasets of batches `first_batch` to `last_batch`. Free the index either way. */
tt_status tt_openmc_index_create(tt_openmc_index *index, const tt_track_reader *reader,
                                 int64_t first_batch, int64_t last_batch, tt_error *error);
void tt_openmc_index_free(tt_openmc_index *index);
/* Points a track, which starts from zeros, at the nth dataset. */
void tt_openmc_seek(const tt_openmc_index *index, int64_t n, tt_openmc_track *track);
/* Reads the nth dataset's particles and, if asked, its states. */
tt_status tt_openmc_read(tt_openmc_index *index, int64_t n, bool states, tt_openmc_track *track,
                         tt_error *error);
/* Writes "tracks.h5, track_1_1_7". */
void tt_openmc_locate(const tt_openmc_index *index, const tt_openmc_track *track, char *text,
                      size_t size);

#endif
