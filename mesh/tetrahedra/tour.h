/* A tour of the cells whose boxes a line meets. Boxes only spare work: what a search finds depends
 * on the order alone, which is that of the binary tree, nearer half first. */
#ifndef TT_MESH_TETRAHEDRA_TOUR_H
#define TT_MESH_TETRAHEDRA_TOUR_H

#include "mesh/tetrahedra/pierce.h"

/* For TT_MAX_TETRAHEDRA. */
enum { TT_MOST_FORK_ROWS = 10 };

/* The stretch of a line that is searched, measured as forks are. */
typedef struct tt_beam {
    double start[3], direction[3];
    float length, slowness[3];
} tt_beam;

/* The children of a fork that are yet to come, and the halvings whose second half comes first. */
typedef struct tt_agenda {
    uint8_t children, reversed;
} tt_agenda;

typedef struct tt_tour {
    tt_beam beam;
    int32_t place; /* of the fork, in its row */
    int height;
    int highest;                         /* so far */
    tt_agenda agenda[TT_MOST_FORK_ROWS]; /* of that fork and those above it, by height */
} tt_tour;

/* Finite, which the boxes' margin allows for. */
TT_INLINE float tt_rough_slowness(double speed)
{
    return 1 / ((float)speed + copysignf(0x1p-60F, (float)speed));
}

/* A bit for each child whose box the beam may meet. The rounding of floats is within the boxes'
 * margin, plus a share of the distance. */
TT_INLINE uint8_t tt_children_met(const tt_fork *fork, const tt_beam *beam)
{
    float to_base[3];
    float per_step[3];
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        const double start = fork->is_slanted ? tt_slanted(fork, a, beam->start) : beam->start[a];
        const float slowness = fork->is_slanted
                                   ? tt_rough_slowness(tt_slanted(fork, a, beam->direction))
                                   : beam->slowness[a];
        to_base[a] = (float)(fork->base[a] - start) * slowness;
        per_step[a] = fork->step[a] * slowness;
    }
    /* With a table in place of a shift, a CPU takes the children as vectors. */
    const unsigned bit[TT_PRONGS] = {1, 2, 4, 8, 16, 32, 64, 128};
    unsigned met = 0;
    for (int n = 0; n < TT_PRONGS; n++) {
        float enter = 0;
        float leave = beam->length;
        TT_UNROLL
        for (int a = 0; a < 3; a++) {
            const float to_low = to_base[a] + per_step[a] * (float)(fork->sides[a][n] & 0xff);
            const float to_high = to_base[a] + per_step[a] * (float)(fork->sides[a][n] >> 8);
            const float sooner = to_low < to_high ? to_low : to_high;
            const float later = to_low > to_high ? to_low : to_high;
            enter = sooner > enter ? sooner : enter;
            leave = later < leave ? later : leave;
        }
        met |= bit[n] & -(unsigned)(enter <= leave * (1 + 0x1p-19F));
    }
    return (uint8_t)(met & fork->filled);
}

/* If the tour has come up from a child, it leaves that out and goes outwards from it. */
TT_INLINE tt_agenda tt_agenda_of(const tt_fork *fork, const tt_beam *beam, int done)
{
    tt_agenda agenda = {tt_children_met(fork, beam), 0};
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        agenda.reversed |= (uint8_t)(fork->halvings[a] * (beam->direction[a] < 0));
    }
    if (done >= 0) {
        agenda.children &= (uint8_t) ~(1 << done);
        TT_UNROLL
        for (int up = 0; up < 3; up++) {
            const int half = (TT_PRONGS + done) >> up;
            agenda.reversed =
                (uint8_t)((agenda.reversed & ~(1 << half / 2)) | half % 2 << half / 2);
        }
    }
    return agenda;
}

TT_INLINE int tt_take_child(tt_agenda *agenda)
{
    int child = 0;
    TT_UNROLL
    for (int level = 0; level < 3; level++) {
        const int width = 4 >> level;
        child = 2 * child + (agenda->reversed >> ((1 << level) + child) & 1);
        child ^= (agenda->children >> child * width & ((1 << width) - 1)) == 0;
    }
    agenda->children &= (uint8_t) ~(1 << child);
    return child;
}

TT_INLINE void tt_limit_tour(tt_tour *tour, const tt_tet_tables *tables, double length)
{
    tour->beam.length = (float)(length * tables->inverse_size);
}

/* Starts at a cell's leaf, or for TT_NO_CELL at the root. */
TT_INLINE void tt_begin_tour(tt_tour *tour, const tt_needle *needle, double from, double to,
                             int32_t cell)
{
    const tt_tet_tables *tables = needle->tables;
    tt_beam *beam = &tour->beam;
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        beam->direction[a] = needle->direction[a] / needle->norm;
        beam->start[a] = (needle->position[a] - tables->low[a] + from * beam->direction[a]) *
                         tables->inverse_size;
        beam->slowness[a] = tt_rough_slowness(beam->direction[a]);
    }
    tt_limit_tour(tour, tables, to - from);
    tour->height = tour->highest = cell == TT_NO_CELL ? tt_root_height(tables) : 0;
    tour->place = cell == TT_NO_CELL ? 0 : tt_leaf_of(tables, cell);
    tour->agenda[tour->height] =
        tt_agenda_of(tt_fork_at(tables, tour->height, tour->place), beam, -1);
}

/* A CPU asks early for the children that it will visit. */
TT_INLINE void tt_fetch_children(const tt_tet_tables *tables, int height, int32_t place,
                                 unsigned children)
{
#ifndef __CUDA_ARCH__
    if (height == 0) {
        __builtin_prefetch(&tables->corners[tt_first_cell(tables, tables->depth, place)]);
        __builtin_prefetch(&tables->corners[tt_first_cell(tables, tables->depth, place + 1) - 1]);
        return;
    }
    for (; children != 0; children &= children - 1) {
        const tt_fork *child =
            tt_fork_at(tables, height - 1, TT_PRONGS * place + __builtin_ctz(children));
        __builtin_prefetch(child);
        __builtin_prefetch(child->sides);
    }
#endif
}

/* TT_NO_CELL at the end of the tour. */
TT_INLINE int32_t tt_next_cell(tt_tour *tour, const tt_tet_tables *tables)
{
    int height = tour->height;
    int32_t place = tour->place;
    tt_agenda agenda = tour->agenda[height];
    while (height > 0 || agenda.children == 0) {
        int done = -1;
        while (agenda.children == 0 && height < tour->highest) {
            agenda = tour->agenda[++height];
            place >>= 3;
        }
        if (agenda.children != 0) {
            place = TT_PRONGS * place + tt_take_child(&agenda);
            tour->agenda[height--] = agenda;
        } else if (height < tt_root_height(tables)) {
            done = place & (TT_PRONGS - 1);
            place >>= 3;
            tour->highest = ++height;
        } else {
            return TT_NO_CELL;
        }
        agenda = tt_agenda_of(tt_fork_at(tables, height, place), &tour->beam, done);
        tt_fetch_children(tables, height, place, agenda.children);
    }
    tour->height = 0;
    tour->place = place;
    tour->agenda[0].children = (uint8_t)(agenda.children & (agenda.children - 1));
#ifdef __CUDA_ARCH__
    return tt_first_cell(tables, tables->depth, place) + __ffs(agenda.children) - 1;
#else
    return tt_first_cell(tables, tables->depth, place) + __builtin_ctz(agenda.children);
#endif
}

#endif
