/* What the files of this folder share. */
#ifndef TT_WALK_INTERNAL_H
#define TT_WALK_INTERNAL_H

#include "walk/walk.h"

/* Lengths stay within these, so that no square or sum of flights leaves the range of a double. */
#define TT_LONGEST 1e100
#define TT_SHORTEST 1e-100

struct tt_walk {
    tt_walk_model model;
    char *tables; /* the one block that the model's pointers lead into, or NULL */
    size_t table_bytes;
    double expected_segments;
    char description[512]; /* the seed, then the physics */
    int physics_start;
};

TT_BEGIN_C
tt_status tt_check_point(const double point[3], const char *name, tt_error *error);
/* Checks a source and copies it with unit direction, and with the corner of a point at the point.
 */
tt_status tt_source_prepare(const tt_source *source, tt_source *prepared, tt_error *error);
/* Writes the seed and the source, then `rest`. */
void tt_walk_set_description(tt_walk *walk, const char *rest);

/* Messages name the keys of a problem file, which are the fields of tt_problem. */
tt_status tt_problem_check(const tt_problem *problem, tt_error *error);
/* The index of the first material with this id, or -1. */
int32_t tt_problem_find_material(const tt_problem *problem, int32_t id);
/* A material's scattering cross section out of a group, into all groups together. */
double tt_problem_scattering(const tt_problem *problem, const tt_material *material, int32_t group);
/* Refuses a problem whose histories could be endless, and estimates their length. */
tt_status tt_problem_check_ending(const tt_walk_model *model, int32_t materials,
                                  double *expected_segments, tt_error *error);

/* Both fill an empty buffer. */
tt_status tt_walk_on_cpu(const tt_walk *walk, int64_t first_history, int64_t count,
                         tt_array_buffer *buffer, tt_error *error);
tt_status tt_walk_on_gpu(const tt_walk *walk, int64_t first_history, int64_t count,
                         tt_array_buffer *buffer, tt_error *error);
TT_END_C

#endif
