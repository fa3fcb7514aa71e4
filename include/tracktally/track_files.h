/* Track and response files, and the audit. Part of <tracktally.h>.
 * These functions are in libtracktally-io, which needs HDF5. */
#ifndef TRACKTALLY_TRACK_FILES_H
#define TRACKTALLY_TRACK_FILES_H

#ifndef TRACKTALLY_H
#error "include <tracktally.h>"
#endif

/* ---- Reading tracks: docs/tracks.md and docs/openmc.md describe the formats ---- */

/* Zero is the default of every field but the paths. */
typedef struct tt_track_options {
    const char *const *paths; /* text, our HDF5 or OpenMC's; "-" is standard input */
    int32_t path_count;
    int64_t histories;    /* source histories, with those that left no segment; 0: count them */
    int64_t batches;      /* 0: an OpenMC file's own; else 10, or one a history if fewer */
    int64_t inactive;     /* leading batches of an OpenMC run to leave out */
    const char *particle; /* the kind to take: a name, a PDG code or "all" */
} tt_track_options;

/* Further options, by the rules of the command's. Set `size` to sizeof(tt_track_details); zero is
 * the default of the rest. */
typedef struct tt_track_details {
    size_t size;
    const char *columns; /* "NAME=COLUMN,...": which column of the files holds each of our fields */
    const char *length_unit, *energy_unit, *time_unit; /* of the files, such as "mm" and "MeV" */
    const char *statepoint; /* of the OpenMC run, all of whose tracks the files must then hold */
    /* TT_ENERGY, TT_MATERIAL, TT_TIME and TT_PARTICLE, if the tally uses them: a file that lacks
     * one is then refused. Energies that are not needed are read only from a column named "energy",
     * or in `columns`, if its unit is clear. */
    unsigned needed;
    tt_edge_rule edge_rule; /* the tally's, for a path that begins and ends in a mesh surface */
    /* In place of the options' `particle`, for several tallies: what each would give there, NULL
     * included. The segments are those that any of them takes. */
    const char *const *particles;
    int32_t particle_count;
    /* Positions then never fall, even within a batch: files are sorted, and a pipe must be. */
    bool by_history;
    /* Called now and then while files are opened or converted. `total` is 0 if it is unknown, and
     * `unit`, such as "MB", is constant text. */
    void (*progress)(void *context, double done, double total, const char *unit);
    void *progress_context;
} tt_track_details;

enum { TT_ALL_PARTICLES = 0 };

/* The PDG code of a particle's name, or of a code as text. TT_ALL_PARTICLES for "all". */
TT_API tt_status tt_particle_parse(const char *text, int32_t *code, tt_error *error);
/* A code's name. One that has none is written into `text` as a number. */
TT_API const char *tt_particle_name(int32_t code, char text[16]);

/* What the track files call a history. */
typedef struct tt_history_identity {
    int64_t number;                      /* in its file; for OpenMC's tracks, its position */
    int64_t batch, generation, particle; /* OpenMC's, from 1; all 0 for other tracks */
} tt_history_identity;

typedef struct tt_track_info {
    /* The arguments for tt_tally_plan. A pipe can't be counted ahead, so without the `histories`
     * option that count is 0 until the last chunk is read, and there is one batch: score with
     * tt_tally_score, then call tt_tally_end_batch. */
    int64_t histories, batches;
    int64_t bytes_read, bytes; /* progress; `bytes` is 0 if unknown */
    const char *warning;       /* something assumed that the user should know; NULL if nothing */
} tt_track_info;

typedef struct tt_track_reader tt_track_reader;

/* Opens the files and counts their histories. The options are copied. */
TT_API tt_status tt_track_reader_create(const tt_track_options *options, tt_track_reader **reader,
                                        tt_error *error);
/* The same, with details, which may be NULL. Segments come in cm, eV and s, from any unit. */
TT_API tt_status tt_track_reader_create_with(const tt_track_options *options,
                                             const tt_track_details *details,
                                             tt_track_reader **reader, tt_error *error);
/* Closes the files. */
TT_API void tt_track_reader_destroy(tt_track_reader *reader);
/* What is known so far. The warning is valid as long as the reader. */
TT_API tt_track_info tt_track_reader_info(const tt_track_reader *reader);
/* The kinds of particle that the segments are of, in one spelling: "photon", a PDG code that has no
 * name, several with "+" between them, or "all" if that was asked for. Empty if the files don't
 * say. A pipe's are known at its end. The text is valid as long as the reader. */
TT_API const char *tt_track_reader_particle(const tt_track_reader *reader);
/* The same for one of the details' `particles`, from 0. The call above gives the first. */
TT_API const char *tt_track_reader_particle_of(const tt_track_reader *reader, int32_t choice);
/* 0 if a position tells only a segment's batch: with OpenMC's shared secondary bank, in a pipe that
 * is not counted, or where more rows than histories have no history column. */
TT_API int tt_track_reader_ties_histories(const tt_track_reader *reader);
/* Names the history at a position, whether or not it is selected. The first call may read the
 * history numbers again. Those of a pipe are known once they have been read. */
TT_API tt_status tt_track_reader_identify(tt_track_reader *reader, int64_t position,
                                          tt_history_identity *identity, tt_error *error);
/* Has a tally's diagnosis use those numbers. Call it with each chunk, or part of one, before that
 * is scored. The reader must be `by_history`, and is refused if it does not tie histories. */
TT_API tt_status tt_track_reader_number_histories(tt_track_reader *reader,
                                                  const tt_segments *segments, tt_tally *tally,
                                                  tt_error *error);
/* 1 if the files or the details state the unit of every energy, 0 if eV is assumed. */
TT_API int tt_track_reader_states_energy_unit(const tt_track_reader *reader);
/* Keeps to the histories at positions `first` to `end` - 1, and skips the others cheaply. Call it
 * before the first chunk. Pipes can't be shared out. */
TT_API tt_status tt_track_reader_select(tt_track_reader *reader, int64_t first, int64_t end,
                                        tt_error *error);
/* The next chunk of checked host segments, valid until the next call; none marks the end.
 * `history` holds positions, batch after batch, for tt_tally_score_histories. An array that the
 * file lacks is NULL. */
TT_API tt_status tt_track_reader_next(tt_track_reader *reader, tt_segments *segments,
                                      tt_error *error);
/* The same, into a struct whose `size` is set. It has the times if they are needed, and the kinds
 * if they are needed or one is named. */
TT_API tt_status tt_track_reader_next_extended(tt_track_reader *reader,
                                               tt_extended_segments *segments, tt_error *error);
/* Writes where segment `index` of the last chunk came from, such as "tracks.csv, line 12".
 * A negative index gives the file's name alone. */
TT_API void tt_track_reader_locate(const tt_track_reader *reader, int64_t index, char *text,
                                   size_t size);

/* ---- Writing tracks ---- */

typedef struct tt_track_writer tt_track_writer;

/* Starts a .csv or .h5 file for `histories` source histories numbered from `first_history`.
 * `fields` are the optional arrays to write, as in tt_buffer, and TT_TIME and TT_PARTICLE.
 * Histories are always written. */
TT_API tt_status tt_track_writer_create(const char *path, unsigned fields, int64_t first_history,
                                        int64_t histories, tt_track_writer **writer,
                                        tt_error *error);
/* Appends host segments whose `history` holds history numbers. Reading gives the same bits. */
TT_API tt_status tt_track_writer_append(tt_track_writer *writer, const tt_segments *segments,
                                        tt_error *error);
/* The same, for a file with times or kinds of particle. */
TT_API tt_status tt_track_writer_append_extended(tt_track_writer *writer,
                                                 const tt_extended_segments *segments,
                                                 tt_error *error);
/* Completes the file and puts it in place. Until then the path is untouched. */
TT_API tt_status tt_track_writer_finish(tt_track_writer *writer, tt_error *error);
/* Frees the writer, and removes what it wrote unless it was finished. */
TT_API void tt_track_writer_destroy(tt_track_writer *writer);

/* ---- Converting tracks ---- */

typedef struct tt_conversion {
    int64_t histories, segments;
    unsigned fields;    /* the optional arrays that the file has */
    char particle[128]; /* its kinds, as tt_track_reader_particle spells them */
    char warning[4096]; /* what was assumed or left out; empty if nothing */
} tt_conversion;

/* Writes tracks as one .h5 file that tallies as they do, with energies and times whether or not
 * they are needed, and every kind of particle unless one is chosen. `details` and `conversion` may
 * be NULL. A failure leaves the path untouched. */
TT_API tt_status tt_tracks_convert(const tt_track_options *options, const tt_track_details *details,
                                   const char *path, tt_conversion *conversion, tt_error *error);

/* Writes the segments of the histories with these numbers, as a diagnosis gives them, to a .csv
 * track file or as lines to a .vtp file. Each must have one. `details` and `segments`, which gets
 * their count, may be NULL. */
TT_API tt_status tt_tracks_extract(const tt_track_options *options, const tt_track_details *details,
                                   int64_t count, const int64_t *numbers, const char *path,
                                   int64_t *segments, tt_error *error);

/* ---- Response files ---- */

/* For the fields of the same names in tt_tally_options. Start from zeros. */
typedef struct tt_response_list {
    int32_t response_count;
    tt_response responses[TT_MAX_RESPONSES];
} tt_response_list;

/* Adds the responses of one file to the list. A failure leaves the list as it was. */
TT_API tt_status tt_response_list_read(tt_response_list *list, const char *path, tt_error *error);
/* The same, and writes why the file's energies may not be in the eV that is assumed, or else "". */
TT_API tt_status tt_response_list_read_and_warn(tt_response_list *list, const char *path,
                                                char *warning, size_t size, tt_error *error);
/* The same for a tally of `particle`: a name, a PDG code, "all" or NULL. One kind takes its own
 * rows of a file with a `particle` column. "all" takes every row. Sets particles[n] for each new
 * response n, as `response_particles` of tt_tally_details wants it; the list owns those arrays.
 * `only_kind` may be NULL. It gets the one kind that the rows taken name, or TT_ALL_PARTICLES. */
TT_API tt_status tt_response_list_read_for(tt_response_list *list, const char *path,
                                           const char *particle,
                                           const int32_t *particles[TT_MAX_RESPONSES],
                                           int32_t *only_kind, char *warning, size_t size,
                                           tt_error *error);
/* Frees the responses and leaves an empty list. */
TT_API void tt_response_list_free(tt_response_list *list);

/* ---- Audit: OpenMC's mesh tallies, recomputed from its tracks ---- */

typedef struct tt_audit_options {
    const char *const *track_paths;
    int32_t track_count;
    const char *statepoint_path;
    double relative_tolerance;
    double strength;    /* of a fixed source; 0: the ratio that most bins share, if any */
    const char *kernel; /* NULL: "auto" */
} tt_audit_options;

/* One tally of the statepoint, or one kind of particle in it. Values are OpenMC's means. */
typedef struct tt_audit_finding {
    int32_t id;
    char name[128];
    char particle[32];      /* empty without a particle filter */
    char obstacle[256];     /* why the tally can't be checked; empty if it was */
    tt_agreement agreement; /* the values are OpenMC's, and the references come from the tracks */
    int64_t worst_voxel[3]; /* i, j, k from 0 */
    int32_t worst_group;
} tt_audit_finding;

typedef struct tt_audit {
    int64_t histories, batches; /* active ones */
    double strength;            /* what the recomputed values were multiplied by */
    int32_t finding_count;
    tt_audit_finding *findings;
} tt_audit;

/* Checks every track-length flux tally on a mesh. A disagreement is a finding, not a failure;
 * tracks that are not those of the whole run are a failure. */
TT_API tt_status tt_audit_run(const tt_audit_options *options, tt_audit *audit, tt_error *error);
/* Where the worst bin of a finding, from 0, lies besides its voxel and group, such as "material=7";
 * otherwise empty. Valid as long as the findings. */
TT_API const char *tt_audit_worst_filters(const tt_audit *audit, int32_t finding);
/* Frees the findings. */
TT_API void tt_audit_free(tt_audit *audit);

#endif
