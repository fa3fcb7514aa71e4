/* Awkward meshes of tetrahedra, within 6 of the origin, and a slow tally of them. */
#ifndef TT_TESTS_TETRAHEDRA_H
#define TT_TESTS_TETRAHEDRA_H

#include "tests/support/bins.h"

typedef enum tet_sample {
    /* Blocks on the lattice of lattice_segments, with holes, hanging nodes, faces that touch
     * without sharing nodes, and flat cells. */
    TET_BLOCKS,
    TET_SHAKEN_BLOCKS, /* with slivers, and off the lattice but for the blocks' outsides */
    TET_TURNED_BLOCKS, /* rounding parts the touching faces, or pushes them into each other */
    TET_GRADED_CUBE,   /* from plates and needles to cubes, over six decades */
    TET_OVERLAPPING,   /* two cubes that fill a box, a third inside them, and repeated cells */
    TET_SAMPLES
} tet_sample;

tt_mesh *make_tetrahedra(const tt_tetrahedra *tetrahedra);
tt_mesh *make_tet_sample(tet_sample sample);
/* The same cells, with each coordinate times `scale` plus `shift`. */
tt_mesh *move_tetrahedra(const tt_mesh *mesh, double scale, double shift);

/* Weight times length by cell. It clips each segment by the four planes of every cell, in long
 * double, which decides the ties of a lattice exactly. */
bin_values clip_to_every_cell(const tt_mesh *mesh, const tt_buffer *segments, tt_edge_rule rule);

#endif
