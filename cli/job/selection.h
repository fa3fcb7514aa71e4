/* The segments of one kind of particle, out of a chunk that serves several tallies. */
#ifndef TT_CLI_JOB_SELECTION_H
#define TT_CLI_JOB_SELECTION_H

#include "cli/command.h"

/* Start from zeros. */
typedef struct particle_selection {
    tt_extended_segments chosen;
    int64_t *index; /* of each among those given; its allocation holds their arrays too */
    int64_t capacity;
} particle_selection;

/* Replaces `chosen`. The segments must have particles. */
tt_status select_particle(particle_selection *selection, const tt_extended_segments *given,
                          int32_t particle, tt_error *error);
void selection_free(particle_selection *selection);

#endif
