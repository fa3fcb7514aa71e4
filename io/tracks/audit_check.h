/* One tally of a statepoint, or one kind of particle in it, recomputed and compared. */
#ifndef TT_IO_TRACKS_AUDIT_CHECK_H
#define TT_IO_TRACKS_AUDIT_CHECK_H

#include "io/tracks/statepoint.h"

/* The work behind one finding. The arrays are in the order of our bins, in which each time bin
 * has materials, and each material groups, of its own. */
typedef struct tt_check {
    const tt_flux_tally *flux;
    tt_tally *tally; /* NULL if there is an obstacle */
    int32_t kind;
    bool scored;
    int64_t counts[3], voxels, groups, materials, bins_per_time, bins;
    double *reported, *recomputed;
    /* On tetrahedra, how far OpenMC's nudges may move each bin, at any time; else NULL. */
    tt_tally *nudge_tally;
    double *nudges;
} tt_check;

/* Start from zeros, and free the check whatever the outcome. Bad input is an obstacle to it.
 * `particle` is a bin of the tally's particle filter. */
tt_status tt_check_prepare(tt_check *task, const tt_flux_tally *flux, int64_t particle,
                           const char *kernel, tt_error *error);
/* `filtered` is scratch space. */
tt_status tt_check_score(const tt_check *task, const tt_arrays *segments, tt_array_buffer *filtered,
                         tt_error *error);
/* Fills `recomputed`. The calls below need that. */
tt_status tt_check_finish(tt_check *task, int64_t histories, tt_error *error);
double tt_check_nudge(const tt_check *task, int64_t bin);
void tt_check_compare(const tt_check *task, double strength, double tolerance,
                      tt_audit_finding *finding);
/* Adds a bin's material and time bin, if it has them, to empty text. */
void tt_check_name_filters(const tt_check *task, int64_t bin, char *text, size_t size);
/* Whether OpenMC has other flux than the tracks give, at any strength. */
bool tt_check_lacks_flux(const tt_check *task, const tt_agreement *sums);
void tt_check_free(tt_check *task);

#endif
