/* OpenMC's statepoint: the size of the run, and the tallies that an audit checks. */
#ifndef TT_IO_TRACKS_STATEPOINT_H
#define TT_IO_TRACKS_STATEPOINT_H

#include "io/tracks/openmc_filters.h"

typedef struct tt_statepoint {
    hid_t file;
    bool fixed_source;
    int64_t inactive, last_batch;
    int64_t histories; /* of the active batches */
    int32_t tally_count, *tally_ids;
} tt_statepoint;

/* A track-length flux tally on a mesh. Strides count the rows of OpenMC's results. */
typedef struct tt_flux_tally {
    tt_word name;
    tt_mesh *mesh;
    int64_t groups, time_bins, particle_count; /* 0 without that filter */
    double *energy_edges, *time_edges;
    tt_word *particles;
    tt_segment_filters filters;
    int64_t voxel_stride, group_stride, time_stride, particle_stride, material_stride;
    double *means; /* by row */
} tt_flux_tally;

/* What the options, or the statepoint, say of the run. */
typedef struct tt_stated_run {
    int64_t inactive, last_batch, histories;
} tt_stated_run;

/* `path` may be NULL. Fails if the two disagree. */
tt_status tt_read_stated_run(const char *path, const tt_track_options *options,
                             tt_stated_run *stated, tt_error *error);
/* Close the statepoint whatever the outcome. */
tt_status tt_statepoint_open(tt_statepoint *statepoint, const char *path, tt_error *error);
void tt_statepoint_close(tt_statepoint *statepoint);
/* Fails if there are none. */
tt_status tt_statepoint_list_tallies(tt_statepoint *statepoint, const char *path, tt_error *error);
/* Bad input means that the tally is of another kind, or damaged; the message says which.
 * Free the tally whatever the outcome. */
tt_status tt_statepoint_tally(const tt_statepoint *statepoint, int32_t id, tt_flux_tally *tally,
                              tt_error *error);
void tt_flux_tally_free(tt_flux_tally *tally);
/* Gives the tally the mesh of an open mesh filter, and its rotation. */
tt_status tt_statepoint_mesh(const tt_statepoint *statepoint, hid_t filter, tt_flux_tally *tally,
                             tt_error *error);
/* Opens a group such as "tallies/filters/filter 2". */
hid_t tt_statepoint_group(const tt_statepoint *statepoint, const char *prefix, double id);

#endif
