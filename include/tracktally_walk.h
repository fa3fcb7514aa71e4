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

typedef struct tt_walk tt_walk;

/* Seed 123, mean free path 3, scattering ratio 0.9, 1 MeV, a point source at the origin. */
TT_API tt_walk_options tt_walk_defaults(void);
/* Checks the options, and refuses a walk that could never end. */
TT_API tt_status tt_walk_create(const tt_walk_options *options, tt_walk **walk, tt_error *error);
/* Frees a walk. */
TT_API void tt_walk_destroy(tt_walk *walk);
/* Text that is equal for walks that give equal tracks, seed included. Valid as long as the walk. */
TT_API const char *tt_walk_describe(const tt_walk *walk);
/* Replaces the buffer's contents with the tracks of `count` histories from `first_history`, in
 * order. A device buffer is filled by the GPU. The bits depend on the seed and history alone. */
TT_API tt_status tt_walk_histories(const tt_walk *walk, int64_t first_history, int64_t count,
                                   tt_buffer *buffer, tt_error *error);
