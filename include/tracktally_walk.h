/* ---- Random walks ---- */

typedef enum tt_source_kind { TT_SOURCE_POINT = 0, TT_SOURCE_BOX, TT_SOURCE_BEAM } tt_source_kind;

typedef struct tt_source {
    tt_source_kind kind;
    double position[3];  /* the point, the start of the beam, or the low corner of the box */
    double corner[3];    /* the high corner of the box */
    double direction[3]; /* of the beam */
} tt_source;

/* An isotropic walk in one medium. */
typedef struct tt_walk_options {
    uint64_t seed;
    double mean_free_path, scatter_ratio;
    double radius; /* of a vacuum sphere about the origin; 0: none */
    double energy;
    tt_source source;
} tt_walk_options;

#define TT_MAX_PROBLEM_GROUPS 2000
#define TT_MAX_PROBLEM_MATERIALS 10000
#define TT_MAX_PROBLEM_REGIONS 100000
/* Materials times groups squared. */
#define TT_MAX_PROBLEM_TRANSFERS (INT64_C(1) << 24)
/* Of the grid that the faces of all regions cut the problem into. */
#define TT_MAX_PROBLEM_CELLS (INT64_C(1) << 26)
/* A walk whose histories run to more segments than this is refused as endless in practice. */
#define TT_MAX_HISTORY_SEGMENTS 1e7

/* Macroscopic cross sections in 1/cm. Scattering is isotropic, and the rest is absorption. */
typedef struct tt_material {
    int32_t id;            /* what its segments carry */
    const double *total;   /* by group; 0 is a void */
    const double *scatter; /* element from * groups + to; NULL: none */
} tt_material;

typedef struct tt_region {
    double low[3], high[3];
    int32_t material; /* an id */
} tt_region;

/* A multigroup problem in a box. */
typedef struct tt_problem {
    int32_t groups;
    const double *energies; /* what the segments of each group carry */
    int32_t material_count;
    const tt_material *materials;
    /* The first region is the whole problem. Each later one covers those before it. */
    int32_t region_count;
    const tt_region *regions;
    bool reflecting[3][2]; /* the low and high face of each axis; false: vacuum */
    tt_source source;
    const double
        *spectrum; /* the source's strength by group, in any unit; NULL: all in the first */
    /* Survival biasing: a collision lowers the weight instead of absorbing, and a weight below
     * the cutoff plays roulette for the survivor's weight. A cutoff of 0: analog absorption. */
    double weight_cutoff, survivor_weight;
} tt_problem;

typedef struct tt_walk tt_walk;

/* Seed 123, mean free path 3, scattering ratio 0.9, 1 MeV, a point source at the origin. */
TT_API tt_walk_options tt_walk_defaults(void);
/* Checks the options, and refuses a walk that could never end. */
TT_API tt_status tt_walk_create(const tt_walk_options *options, tt_walk **walk, tt_error *error);
/* Checks and copies a problem, and refuses one whose histories could never end. */
TT_API tt_status tt_walk_create_problem(const tt_problem *problem, uint64_t seed, tt_walk **walk,
                                        tt_error *error);
/* Reads a problem from JSON, as docs/walk.md describes. This function is in libtracktally-io. */
TT_API tt_status tt_walk_read_problem(const char *path, uint64_t seed, tt_walk **walk,
                                      tt_error *error);
/* Frees a walk. */
TT_API void tt_walk_destroy(tt_walk *walk);
/* Text that is equal for walks that give equal tracks, seed included. Valid as long as the walk. */
TT_API const char *tt_walk_describe(const tt_walk *walk);
/* Replaces the buffer's contents with the tracks of `count` histories from `first_history`, in
 * order. A device buffer is filled by the GPU. The bits depend on the seed and history alone. */
TT_API tt_status tt_walk_histories(const tt_walk *walk, int64_t first_history, int64_t count,
                                   tt_buffer *buffer, tt_error *error);
