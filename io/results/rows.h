/* A CSV or HDF5 result, read as a stream of rows that look alike. */
#ifndef TT_IO_RESULTS_ROWS_H
#define TT_IO_RESULTS_ROWS_H

#include "io/results/filters.h"
#include "io/results/tetrahedra.h"

/* A row is an array of doubles: its indices, and then these. NaN: the file does not say. */
enum {
    TT_ROW_CENTRE = TT_INDICES, /* x, y, z */
    TT_ROW_VOLUME = TT_ROW_CENTRE + 3,
    TT_ROW_BOUNDS, /* low and high, of each filter in turn */
    /* In the mesh's coordinates, but z is that of the centre. */
    TT_ROW_MIDDLE = TT_ROW_BOUNDS + 2 * (TT_INDICES - TT_GROUP),
    TT_ROW_WIDTH = TT_ROW_MIDDLE + 3,
    TT_ROW_RATE = TT_ROW_WIDTH + 3,
    TT_ROW_SCORES, /* the mean and the deviation of each quantity */
    TT_MAX_QUANTITIES = 2 + TT_MAX_RESPONSES,
    /* Of a tetrahedron, whose middle and width are those of its box. Sorting drops them. */
    TT_ROW_CORNERS = TT_ROW_SCORES + 2 * TT_MAX_QUANTITIES,
    TT_MAX_ROW = TT_ROW_CORNERS + TT_CORNER_VALUES
};

typedef struct tt_rows {
    const char *path;
    const tt_binning *binning;  /* NULL for CSV, which does not hold the whole mesh */
    const tt_mesh *likely_mesh; /* while it opens */
    bool kind_known;
    bool has[TT_INDICES]; /* of the filters, as in a binning */
    tt_mesh_kind kind;
    double source_rate; /* 0: none */
    int quantity_count;
    const char *names[TT_MAX_QUANTITIES]; /* track_length, flux and the responses */
    bool ended;
    double row[TT_MAX_ROW];
    /* The format's own part. */
    void *reader;
    tt_status (*next)(struct tt_rows *rows, tt_error *error);
    void (*release)(void *reader);
} tt_rows;

/* Opens a result and reads its first row. Close it whatever happens. */
tt_status tt_rows_open(tt_rows *rows, const char *path, tt_error *error);
/* The same for rows that are zeroed or open, without building their tetrahedra again. */
tt_status tt_rows_reopen(tt_rows *rows, const char *path, tt_error *error);
/* Reads the rest into memory, and goes on in order of bins. */
tt_status tt_rows_sort(tt_rows *rows, tt_error *error);
void tt_rows_close(tt_rows *rows);
/* The quantity with this name in any letter case, or -1. */
int tt_rows_find(const tt_rows *rows, const char *name);

static inline tt_status tt_rows_next(tt_rows *rows, tt_error *error)
{
    return rows->next(rows, error);
}

/* The mean, followed by the deviation. */
static inline const double *tt_rows_score(const tt_rows *rows, int quantity)
{
    return &rows->row[TT_ROW_SCORES + 2 * quantity];
}

/* The place in a row of a filter's low bound, which the high one follows. */
static inline int tt_row_bounds(int axis)
{
    return TT_ROW_BOUNDS + 2 * (axis - TT_GROUP);
}

/* Writes the indices of a row as "i=1 j=0 k=2 group=0", with those of further filters. */
const char *tt_row_name(const tt_rows *rows, const double *row, char text[128]);
/* Orders two rows, or anything that starts like one, by their bins. */
int tt_row_order(const void *left, const void *right);
/* Fills in the geometry of a row from its indices. False if they are outside the binning. */
bool tt_row_locate(const tt_binning *binning, double *row);
/* Fills in the middle and width of a tetrahedron. */
void tt_row_enclose(double *row, const double corners[TT_CORNER_VALUES]);

/* A growing list of rows of `width` doubles. */
typedef struct tt_row_list {
    int64_t width, count, capacity;
    double *values;
} tt_row_list;

tt_status tt_row_list_add(tt_row_list *list, const double *row, tt_error *error);

tt_status tt_rows_open_csv(tt_rows *rows, tt_error *error);
tt_status tt_rows_open_hdf5(tt_rows *rows, tt_error *error);

#endif
