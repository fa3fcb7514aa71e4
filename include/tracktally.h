/* tracktally: the track-length mesh tally of Monte Carlo particle transport.
 *
 * Lengths are in centimetres, energies in eV and angles in radians. A function that can fail
 * returns a tt_status and describes the failure in its last argument, which may be NULL. The
 * library never prints or exits and shares no state: separate objects are safe on separate
 * threads, and any number of threads may share an object that they take as const.
 * Every destroy and free function accepts NULL. Where another needs a pointer, NULL is bad input;
 * one with no status then does nothing, and returns NULL, 0, empty text or NaN. */
#ifndef TRACKTALLY_H
#define TRACKTALLY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TT_VERSION "1.0.0"
#define TT_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Errors ---- */

/* The values are the command's exit statuses. */
typedef enum tt_status {
    TT_OK = 0,
    TT_BAD_INPUT = 2,
    TT_NO_RESOURCE = 3 /* out of memory or disk, or no usable device */
} tt_status;

typedef struct tt_error {
    tt_status status;
    int64_t segment; /* index of the bad segment in its call, else -1 */
    char message[1024];
} tt_error;

/* The version of the library in use, to set against TT_VERSION. */
TT_API const char *tt_version(void);

/* ---- Segments ---- */

typedef enum tt_memory {
    TT_HOST = 0,
    TT_PINNED, /* page-locked host memory, which a GPU reads without a staging copy */
    TT_DEVICE
} tt_memory;

/* The caller's arrays. Segment n is (x,y,z) + t (u,v,w)/|(u,v,w)| for t from 0 to length.
 * Values must be finite, lengths not negative, and directions of unit length within 1e-3.
 * An array that the tally has no use for is neither read nor checked. */
typedef struct tt_segments {
    int64_t count;
    const double *x, *y, *z, *u, *v, *w, *length;
    const double *energy;    /* needed by energy groups and responses */
    const double *weight;    /* NULL: all 1 */
    const int32_t *material; /* needed by responses that list materials */
    const int64_t *history;  /* needed by tt_tally_score_histories */
    tt_memory memory;
} tt_segments;

/* The optional arrays of a buffer. */
enum { TT_ENERGY = 1, TT_WEIGHT = 2, TT_MATERIAL = 4, TT_HISTORY = 8, TT_ALL_FIELDS = 15 };

/* Segment arrays that the library allocates. Start from zeros and set `memory` and `fields`. */
typedef struct tt_buffer {
    tt_memory memory;
    unsigned fields;
    int64_t count, capacity;
    double *x, *y, *z, *u, *v, *w, *length, *energy, *weight;
    int32_t *material;
    int64_t *history;
} tt_buffer;

/* Makes room for `capacity` segments and keeps those that are there. */
TT_API tt_status tt_buffer_reserve(tt_buffer *buffer, int64_t capacity, tt_error *error);
/* Appends segments from any memory. They must have every field that the buffer has. */
TT_API tt_status tt_buffer_append(tt_buffer *buffer, const tt_segments *segments, tt_error *error);
/* The buffer's segments, valid until it next grows. */
TT_API tt_segments tt_buffer_segments(const tt_buffer *buffer);
/* Frees the arrays and leaves an empty buffer of the same memory and fields. */
TT_API void tt_buffer_free(tt_buffer *buffer);
/* `count` segments from index `first`, without a copy. They must lie within the others. If either
 * number is negative the slice has a count of -1, which every call refuses. */
TT_API tt_segments tt_segments_slice(const tt_segments *segments, int64_t first, int64_t count);

/* ---- Meshes ---- */

typedef enum tt_mesh_kind {
    TT_CARTESIAN = 0, /* x, y, z */
    TT_CYLINDRICAL,   /* r, phi, z */
    TT_SPHERICAL,     /* r, theta, phi */
    TT_TETRAHEDRAL    /* cells x 1 x 1: see tracktally/tetrahedra.h */
} tt_mesh_kind;

#define TT_MAX_AXIS_BINS (INT64_C(1) << 24)
/* Voxels times groups times columns. */
#define TT_MAX_BINS (INT64_C(1) << 41)

/* `count` bins between `count + 1` rising edges or, if `edges` is NULL, even from low to high. */
typedef struct tt_axis {
    int64_t count;
    double low, high;
    const double *edges;
} tt_axis;

typedef struct tt_mesh_options {
    tt_mesh_kind kind;
    tt_axis axis[3];
    double origin[3]; /* of a curved mesh, whose edges are relative to it */
} tt_mesh_options;

typedef struct tt_mesh tt_mesh;

/* Checks the axes and builds a mesh. The edges are copied. */
TT_API tt_status tt_mesh_create(const tt_mesh_options *options, tt_mesh **mesh, tt_error *error);
/* `count` cubed voxels of the given width, centred on the origin. */
TT_API tt_status tt_mesh_create_cube(int64_t count, double width, tt_mesh **mesh, tt_error *error);
/* Frees a mesh. */
TT_API void tt_mesh_destroy(tt_mesh *mesh);
/* The mesh's kind, origin and axes, each with its edges listed. Valid as long as the mesh. */
TT_API const tt_mesh_options *tt_mesh_describe(const tt_mesh *mesh);
/* The volume of one voxel; NaN if the mesh has no such voxel. */
TT_API double tt_mesh_volume(const tt_mesh *mesh, int64_t i, int64_t j, int64_t k);
/* The x, y, z of a point given in the mesh's own coordinates. */
TT_API void tt_mesh_point(const tt_mesh *mesh, const double coordinates[3], double xyz[3]);
/* A box in x, y, z that holds the mesh. */
TT_API void tt_mesh_bounds(const tt_mesh *mesh, double low[3], double high[3]);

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

/* The same tracks on the host, piece by piece: memory is bounded however long a history is. */
typedef struct tt_walk_stream tt_walk_stream;

/* Starts on `count` histories from `first_history`. The walk must outlive the stream. */
TT_API tt_status tt_walk_stream_create(const tt_walk *walk, int64_t first_history, int64_t count,
                                       tt_walk_stream **stream, tt_error *error);
/* Replaces a host buffer's contents with the next segments: `enough`, and up to 2^17 a thread more.
 * A piece may end inside a history. The last may be short, and is followed by empty ones. */
TT_API tt_status tt_walk_stream_next(tt_walk_stream *stream, int64_t enough, tt_buffer *buffer,
                                     tt_error *error);
/* Frees a stream. */
TT_API void tt_walk_stream_destroy(tt_walk_stream *stream);

/* ---- Kernels ---- */

typedef struct tt_kernel_info {
    const char *name;
    const char *description;
    bool on_gpu;
    bool curved_meshes;
    bool built;
    const char *obstacle; /* why it cannot run here; NULL if it can */
} tt_kernel_info;

/* The number of kernels, built or not. "auto" is not one of them. */
TT_API int tt_kernel_count(void);
/* Describes kernel `index`, from 0. Asking about a GPU kernel starts the CUDA driver. */
TT_API tt_kernel_info tt_kernel_describe(int index);
/* The number of usable GPUs. */
TT_API int tt_device_count(void);
/* Picks the GPU for the calling thread, like cudaSetDevice. Use a tally under one GPU only. */
TT_API tt_status tt_device_select(int index, tt_error *error);

/* ---- Tallies ---- */

/* Where a track that lies in a mesh surface, or an energy on a group edge, scores. */
typedef enum tt_edge_rule {
    TT_EDGE_UPPER = 0, /* bins are [low, high) */
    TT_EDGE_LOWER      /* bins are (low, high], and both outer edges are inside */
} tt_edge_rule;

typedef enum tt_storage { TT_STORAGE_AUTO = 0, TT_STORAGE_DENSE, TT_STORAGE_SPARSE } tt_storage;

#define TT_MAX_GROUPS 100000
#define TT_MAX_RESPONSES 64
#define TT_MAX_HISTORIES (INT64_C(1) << 53)

/* A factor on the track length by energy and, optionally, material; zero where it has no row.
 * With `energy_high`, a row's value holds from `energy` to `energy_high`. Without it, rows are
 * points, joined log-log unless tt_tally_details says otherwise. Rows may come in any
 * order, but those of one material must not overlap. */
typedef struct tt_response {
    const char *name;
    int64_t rows;
    const double *energy, *energy_high, *value;
    const int32_t *material; /* NULL: every material */
} tt_response;

/* Zero is the default of every field but `mesh`. Everything is copied, the mesh too. */
typedef struct tt_tally_options {
    const tt_mesh *mesh;
    const char *kernel;         /* a kernel's name, or "auto" */
    int32_t groups;             /* 0: one group that takes any energy */
    const double *energy_edges; /* groups + 1, rising */
    int32_t response_count;
    const tt_response *responses;
    tt_edge_rule edge_rule;
    bool exact; /* integer sums: the same bits from every kernel and order of segments */
    tt_storage storage;
    void *stream; /* the cudaStream_t that all GPU work is queued on */
    bool profile; /* time each phase, at the price of waiting for it */
} tt_tally_options;

/* Sums by bin and column. Bin ((group * nk + k) * nj + j) * ni + i is voxel i, j, k in one energy
 * group. Column 0 is the track length, and column 1 + n is response n. */
typedef struct tt_tally tt_tally;

/* Checks the options and makes an empty tally. */
TT_API tt_status tt_tally_create(const tt_tally_options *options, tt_tally **tally,
                                 tt_error *error);
/* Waits for queued work and frees the tally. */
TT_API void tt_tally_destroy(tt_tally *tally);
/* The tally's own copy of its options, valid as long as the tally. */
TT_API const tt_tally_options *tt_tally_describe(const tt_tally *tally);
/* Forgets all scores, counts and the plan, and keeps the memory. */
TT_API tt_status tt_tally_reset(tt_tally *tally, tt_error *error);

/* Adds segments to the open batch.
 * Host arrays are free again on return, and a bad segment leaves the tally as it was.
 * Device arrays are read in place, in stream order, and the call may return before they are.
 * A bad segment among them is skipped, and the next call that waits reports its index.
 * If scoring fails part way, as for want of memory, ended batches are intact and the open one
 * cannot be ended until it has been discarded. */
TT_API tt_status tt_tally_score(tt_tally *tally, const tt_segments *segments, tt_error *error);
/* Ends the open batch, which stood for `histories` source histories. Waits; if that reports a
 * bad segment, the batch stays open. Planned batches are ended by tt_tally_advance instead. */
TT_API tt_status tt_tally_end_batch(tt_tally *tally, int64_t histories, tt_error *error);
/* Drops the scores of the open batch, and takes a plan back to that batch's first position.
 * Its segments stay in the counts. */
TT_API tt_status tt_tally_discard_batch(tt_tally *tally, tt_error *error);
/* Waits for queued work, and reports a bad device segment or an exact score out of range. */
TT_API tt_status tt_tally_wait(tt_tally *tally, tt_error *error);

/* ---- Planned batches ---- */

/* Lets the tally end batches itself: of `histories` in all, the one at position p (from 0) is in
 * batch floor(p * batches / histories). Scoring starts at position `start`, the first of a batch.
 * Small batches, down to one history each, cost in proportion to their crossings. While an earlier
 * plan's open batch holds scores, `start` must be that batch's first position. */
TT_API tt_status tt_tally_plan(tt_tally *tally, int64_t histories, int64_t batches, int64_t start,
                               tt_error *error);
/* The batch that holds a position; -1 without histories or batches, or if it is negative. */
TT_API int64_t tt_batch_of(int64_t histories, int64_t batches, int64_t position);
/* The first position of a batch; `histories` for the one after the last. -1 without batches, or
 * if a number is negative. */
TT_API int64_t tt_batch_start(int64_t histories, int64_t batches, int64_t batch);
/* Scores segments whose `history` holds positions, and ends the batches that they leave behind.
 * Any order within a batch is fine; a segment of an ended batch is a bad segment. A bad segment
 * leaves the tally as it was. Device arrays are checked first, for which the call waits, and are
 * then read in place, in stream order. */
TT_API tt_status tt_tally_score_histories(tt_tally *tally, const tt_segments *segments,
                                          tt_error *error);
/* Ends every planned batch that lies wholly before `position`; `histories` ends them all. */
TT_API tt_status tt_tally_advance(tt_tally *tally, int64_t position, tt_error *error);
/* Walks and scores `count` histories numbered from `first_history`, in bounded memory. Under a
 * plan they take the next `count` positions and end the batches that they complete; otherwise
 * they go to the open batch. "auto" and "cuda-fused" store no tracks on a GPU. */
TT_API tt_status tt_tally_run(tt_tally *tally, const tt_walk *walk, int64_t first_history,
                              int64_t count, tt_error *error);

/* ---- Results: of ended batches, per source history or `source_rate`, not by volume ---- */

/* Voxels first[a] to first[a] + count[a] - 1 on each axis. */
typedef struct tt_box {
    int64_t first[3], count[3];
} tt_box;

/* Reads one group and column of a box (NULL: the whole mesh), i varying fastest. `deviation`, of
 * the mean, may be NULL; it weighs each batch by its histories, and is 0 with fewer than two.
 * Reading a bin whose exact sums have dropped bits that matter is an error; the arrays are filled
 * all the same. */
TT_API tt_status tt_tally_read(tt_tally *tally, const tt_box *box, int32_t group, int32_t column,
                               double *mean, double *deviation, tt_error *error);
/* Lists, rising, up to `capacity` bins from `first_bin` on that hold a score. Fewer than
 * `capacity` means that there are no more. The cost follows the memory in use, not the mesh. */
TT_API tt_status tt_tally_scored_bins(tt_tally *tally, int64_t first_bin, int64_t capacity,
                                      int64_t *bins, int64_t *count, tt_error *error);
/* Reads every column of the listed bins: element n * columns + column. `deviation` may be NULL. */
TT_API tt_status tt_tally_read_bins(tt_tally *tally, int64_t count, const int64_t *bins,
                                    double *mean, double *deviation, tt_error *error);

/* What went into a tally. Counts of separate tallies add up. */
typedef struct tt_counts {
    int64_t histories, batches; /* ended ones */
    int64_t segments, crossings;
    int64_t segments_outside_energy;   /* in no energy group */
    int64_t segments_without_response; /* not those: some response has no value for them */
    /* Weight times length, of all segments and of those in no group. Never exact sums. */
    double length, length_outside_energy;
} tt_counts;

/* Waits, and gives the counts. */
TT_API tt_status tt_tally_counts(tt_tally *tally, tt_counts *counts, tt_error *error);

typedef struct tt_summary {
    tt_counts counts;
    double length_inside;     /* weight times length in all bins, not per history */
    int64_t bins;             /* voxels times groups */
    int64_t scored_bins;      /* with a track length other than 0 */
    int64_t converged_bins;   /* scored, with a relative error under 10% */
    double mean_square_error; /* relative, over scored bins; figure of merit: 1 / (this * time) */
    const char *kernel;       /* the last one that scored */
    tt_storage storage;       /* dense or sparse */
    int64_t bytes;            /* that the sums take up in host memory */
} tt_summary;

/* Sums up the tally, in one pass over its bins. */
TT_API tt_status tt_tally_summarize(tt_tally *tally, tt_summary *summary, tt_error *error);

/* Why kernel "auto" stayed on the CPU though this machine's GPU would have paid, as when the build
 * has no code for it or the sums do not fit. Otherwise NULL. Valid as long as the tally. */
TT_API const char *tt_tally_gpu_obstacle(const tt_tally *tally);

typedef struct tt_phase {
    const char *name;
    double seconds;
} tt_phase;

/* Where the time has gone under `profile`: points at the phases and returns their number. */
TT_API int tt_tally_phases(const tt_tally *tally, const tt_phase **phases);

/* ---- Energies that score, but probably not as meant: in MeV, or exactly on an edge ---- */

/* Apart from the tally, so that only a caller who wants the warnings pays for the pass. */
typedef struct tt_energy_watch tt_energy_watch;

/* Watches for a tally's groups and responses. The tally must outlive its use. */
TT_API tt_status tt_energy_watch_create(const tt_tally *tally, tt_energy_watch **watch,
                                        tt_error *error);
/* Frees a watch. */
TT_API void tt_energy_watch_destroy(tt_energy_watch *watch);
/* Notes the energies of host segments. */
TT_API tt_status tt_energy_watch_add(tt_energy_watch *watch, const tt_segments *segments,
                                     tt_error *error);
/* The lowest energy of a track that was exactly an edge of a group or of a response's range, where
 * the edge rule decides its bin. NaN if there was none. */
TT_API double tt_energy_watch_edge(const tt_energy_watch *watch);
/* Whether the tracks and the tally's tables seem to be in different units, given the tally's
 * counts. If so, writes why to `text`, in several lines. `remedy` tells the user what to do about
 * tracks in MeV; NULL means that they are known to be in eV. */
TT_API bool tt_energy_watch_warning(const tt_energy_watch *watch, const tt_counts *counts,
                                    const char *remedy, char *text, size_t size);

#define TT_ENERGY_WATCH_VALUES 3
/* Gives what a watch has seen. The minimum of each value over several watches stands for all. */
TT_API void tt_energy_watch_export(const tt_energy_watch *watch,
                                   double seen[TT_ENERGY_WATCH_VALUES]);
/* Adds what another watch has seen. */
TT_API void tt_energy_watch_import(tt_energy_watch *watch,
                                   const double seen[TT_ENERGY_WATCH_VALUES]);

/* ---- State: to save, merge or reduce tallies that share mesh, groups, responses, `exact` ---- */

typedef enum tt_part { TT_ENDED_BATCHES = 0, TT_OPEN_BATCH } tt_part;

/* The 64-bit words of a bin's state. For each column in turn: the sum of the scores and then, of
 * ended batches, the sum of the squared batch scores per history. Each sum is the bits of a
 * double or, if exact, 9 (for squares 18) signed digits as docs/exact.md describes. */
TT_API int32_t tt_tally_state_words(const tt_tally *tally, tt_part part);
/* Like tt_tally_scored_bins, with the state of each bin. Equal exact sums give equal words. */
TT_API tt_status tt_tally_export(tt_tally *tally, tt_part part, int64_t first_bin, int64_t capacity,
                                 int64_t *bins, int64_t *words, int64_t *count, tt_error *error);
/* Adds the exported state of distinct bins. Ended batches need tt_tally_add_counts afterwards, and
 * are all taken to have the mean size of those that it counts. */
TT_API tt_status tt_tally_import(tt_tally *tally, tt_part part, int64_t count, const int64_t *bins,
                                 const int64_t *words, tt_error *error);
/* Adds another tally's counts. */
TT_API void tt_tally_add_counts(tt_tally *tally, const tt_counts *counts);

/* What a bin's state may hold beyond those words. Only the calls below carry it. Each extra
 * follows them, in this order, with a value for each column. */
enum {
    /* Of ended batches that differ in size: the squares, each times its batch's histories. */
    TT_EXTRA_WEIGHTED_SQUARES = 1,
    /* Of exact sums that met a value below their range: the bits of a double, which counts the
     * scores that were cut. */
    TT_EXTRA_LOSSES = 2,
    /* Of a tally that diagnoses: 8 words and, if exact, 96 digits. See docs/diagnosis.md. */
    TT_EXTRA_DIAGNOSIS = 4,
    TT_ALL_EXTRAS = 7
};

/* Waits, and gives the extras that a part has now. */
TT_API tt_status tt_tally_extras(tt_tally *tally, tt_part part, unsigned *extras, tt_error *error);
/* The words of a bin's state with those extras; 0 if the part cannot have them. */
TT_API int32_t tt_tally_state_width(const tt_tally *tally, tt_part part, unsigned extras);
/* Like tt_tally_export, with the extras, which must be those that the part has. */
TT_API tt_status tt_tally_export_state(tt_tally *tally, tt_part part, unsigned extras,
                                       int64_t first_bin, int64_t capacity, int64_t *bins,
                                       int64_t *words, int64_t *count, tt_error *error);
/* Like tt_tally_import, given the extras and, for ended batches, the counts of the tally that the
 * words came from. Add those with tt_tally_add_counts after its last bins. */
TT_API tt_status tt_tally_import_state(tt_tally *tally, tt_part part, unsigned extras,
                                       const tt_counts *counts, int64_t count, const int64_t *bins,
                                       const int64_t *words, tt_error *error);

/* ---- Comparison ---- */

typedef struct tt_agreement {
    int64_t bins, disagreeing;
    /* The bin that uses most of its allowance, or -1; its values; its difference over allowance. */
    int64_t worst_bin;
    double worst_value, worst_reference, worst_excess;
    double max_relative_difference; /* among bins that differ by more than the floor */
    double total, reference_total;
} tt_agreement;

/* Adds one bin to a comparison that starts from zeros. The bin agrees if
 * |value - reference| <= relative_tolerance * |reference| + floor; NaN never does. */
TT_API void tt_agreement_add(tt_agreement *agreement, int64_t bin, double value, double reference,
                             double relative_tolerance, double floor);

#include "tracktally/extensions.h"

#include "tracktally/collector.h"
#include "tracktally/diagnosis.h"
#include "tracktally/mesh_files.h"
#include "tracktally/result_files.h"
#include "tracktally/slots.h"
#include "tracktally/tetrahedra.h"
#include "tracktally/track_files.h"

#ifdef __cplusplus
}
#endif
#endif
