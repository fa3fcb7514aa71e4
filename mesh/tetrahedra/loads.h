/* Reads the tables into lanes, in as few loads as each processor can. */
#ifndef TT_MESH_TETRAHEDRA_LOADS_H
#define TT_MESH_TETRAHEDRA_LOADS_H

#include "mesh/lanes.h"
#include "mesh/tetrahedra/tables.h"

typedef struct tt_lane_link {
    tt_integers cell, apex;
} tt_lane_link;

/* Component `a` of a vector that is turned so that `steepest` comes last. */
TT_LANE_FUNCTION tt_reals tt_turned(const tt_reals vector[3], tt_integers steepest, int a)
{
    return tt_pick(tt_exceeds(steepest, 1), vector[a],
                   tt_pick(tt_exceeds(steepest, 0), vector[(a + 2) % 3], vector[(a + 1) % 3]));
}

#ifdef TT_LANES
/* One of the two 32-bit numbers that were loaded as a double. */
TT_LANE_FUNCTION tt_integers tt_half_of(tt_reals word, int half)
{
    const bool is_low = (half == 0) == (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
    return (tt_integers)((bit_lanes)word << (is_low ? 32 : 0)) >> 32;
}
#endif

TT_LANE_FUNCTION void tt_load_turned_vertex(const tt_tet_tables *tables, tt_integers vertex,
                                            tt_integers steepest, tt_reals turned[3])
{
#ifdef __CUDA_ARCH__
    const double2 first = __ldg((const double2 *)tables->vertices[vertex].at);
    const double at[3] = {first.x, first.y, __ldg(&tables->vertices[vertex].at[2])};
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        turned[a] = tt_turned(at, steepest, a);
    }
#else
    const double *words = (const double *)tables->vertices;
    const tt_integers first = (steepest + 1 + (steepest >> 1)) & 3;
    tt_look_up_two(words, 4 * vertex + first, &turned[0], &turned[1]);
    turned[2] = tt_look_up(words, 4 * vertex + steepest);
#endif
}

TT_LANE_FUNCTION void tt_load_corners(const tt_tet_tables *tables, tt_integers cell,
                                      tt_integers vertex[4])
{
#ifdef TT_LANES
    tt_reals words[2];
    tt_look_up_two((const double *)tables->corners, cell + cell, &words[0], &words[1]);
    TT_UNROLL
    for (int n = 0; n < 4; n++) {
        vertex[n] = tt_half_of(words[n / 2], n % 2);
    }
#elif defined(__CUDA_ARCH__)
    const int4 words = __ldg((const int4 *)(tables->corners + cell));
    vertex[0] = words.x;
    vertex[1] = words.y;
    vertex[2] = words.z;
    vertex[3] = words.w;
#else
    const tt_corners corners = tables->corners[cell];
    TT_UNROLL
    for (int n = 0; n < 4; n++) {
        vertex[n] = corners.vertex[n];
    }
#endif
}

/* The link of a cell's face that is opposite a corner. The `count` others may include that one. */
TT_LANE_FUNCTION tt_lane_link tt_link_opposite(const tt_tet_tables *tables, tt_integers cell,
                                               tt_integers corner, const tt_integers *others,
                                               int count)
{
    tt_integers place = 4 * cell;
    TT_UNROLL
    for (int n = 0; n < count; n++) {
        place += tt_either(tt_less_integers(others[n], corner), 1, 0);
    }
#ifdef TT_LANES
    const tt_reals word = tt_look_up((const double *)tables->links, place);
    const tt_lane_link link = {tt_half_of(word, 0), tt_half_of(word, 1)};
#elif defined(__CUDA_ARCH__)
    const int2 words = __ldg((const int2 *)(tables->links + place));
    const tt_lane_link link = {words.x, words.y};
#else
    const tt_link loaded = tables->links[place];
    const tt_lane_link link = {loaded.cell, loaded.apex};
#endif
    return link;
}

TT_LANE_FUNCTION tt_integers tt_load_seed(const tt_tet_tables *tables, tt_integers place)
{
#ifdef TT_LANES
    for (int lane = 0; lane < LANES; lane++) {
        place[lane] = tables->seeds[place[lane]];
    }
    return place;
#else
    return tables->seeds[place];
#endif
}

TT_LANE_FUNCTION tt_reals tt_load_clearance(const tt_tet_tables *tables, tt_integers place)
{
#ifdef TT_LANES
    tt_reals clearance = tt_all(0);
    for (int lane = 0; lane < LANES; lane++) {
        clearance[lane] = tables->clearances[place[lane]];
    }
    return clearance;
#else
    return tables->clearances[place];
#endif
}

#endif
