/* The physics checks: see docs/validation.md. */
#ifndef TT_VALIDATION_VALIDATION_H
#define TT_VALIDATION_VALIDATION_H

#include "tracktally.h"

enum { CASE_COUNT = 9, MAX_POINTS = 32 };

/* A voxel whose value is known. */
typedef struct check_point {
    char name[48];
    double low[3], high[3]; /* in the coordinates of the case's mesh */
    double reference, reference_sd;
    double allowance; /* for comparing a voxel's mean with a point value */
    double wanted_sd; /* relative */
    /* The track length of all histories so far, and its variance. */
    int64_t histories;
    double sum, variance;
} check_point;

typedef struct check_case {
    char name[32];
    tt_walk *walk;
    double scale; /* from track length per history to the unit of the references */
    double chord; /* the typical length of a track through a voxel */
    tt_mesh_kind mesh_kind;
    int point_count;
    check_point points[MAX_POINTS];
} check_case;

/* Reads the problems and their references from the project in the working folder into zeroed
 * cases. The caller destroys the walks, whatever the outcome. */
tt_status cases_load(uint64_t seed, check_case cases[CASE_COUNT], tt_error *error);

/* Scores a first round of histories, then more until every point is precise or time is up. */
tt_status case_sample(check_case *sampled, int64_t first_round, double seconds, tt_error *error);

double point_value(const check_case *owner, const check_point *point);
double point_sd(const check_case *owner, const check_point *point);
/* Whether enough tracks should have crossed the voxel for its deviation to mean something. */
bool point_is_resolved(const check_case *owner, const check_point *point);
bool point_is_precise(const check_case *owner, const check_point *point);

double seconds_now(void);

#endif
