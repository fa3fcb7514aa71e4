#include "io/meshes/gmsh_types.h"

#include <stddef.h>

enum { LONGEST_RUN = 31 };

/* Runs of numbers of one shape, up to the tenth order; the commonest come first. */
static const struct {
    tt_gmsh_shape shape;
    int first, last;
    short nodes[LONGEST_RUN];
} runs[] = {
    {TT_GMSH_TETRAHEDRON, 4, 4, {4}},
    {TT_GMSH_TETRAHEDRON, 11, 11, {10}},
    {TT_GMSH_NO_VOLUME, 1, 3, {2, 3, 4}},
    {TT_GMSH_NO_VOLUME, 8, 10, {3, 6, 9}},
    {TT_GMSH_NO_VOLUME, 15, 16, {1, 8}},
    {TT_GMSH_NO_VOLUME, 20, 28, {9, 10, 12, 15, 15, 21, 4, 5, 6}},
    {TT_GMSH_NO_VOLUME, 36, 66, {16, 25, 36, 12, 16, 20, 28, 36, 45, 55, 66, 49, 64, 81, 100, 121,
                                 18, 21, 24, 27, 30, 24, 28, 32, 36, 40, 7,  8,  9,  10, 11}},
    {TT_GMSH_TETRAHEDRON, 29, 33, {20, 35, 56, 22, 28}},
    {TT_GMSH_TETRAHEDRON, 71, 75, {84, 120, 165, 220, 286}},
    {TT_GMSH_TETRAHEDRON, 79, 83, {34, 40, 46, 52, 58}},
    {TT_GMSH_TETRAHEDRON, 137, 137, {16}},
    {TT_GMSH_HEXAHEDRON, 5, 5, {0}},
    {TT_GMSH_HEXAHEDRON, 12, 12, {0}},
    {TT_GMSH_HEXAHEDRON, 17, 17, {0}},
    {TT_GMSH_HEXAHEDRON, 92, 105, {0}},
    {TT_GMSH_PRISM, 6, 6, {0}},
    {TT_GMSH_PRISM, 13, 13, {0}},
    {TT_GMSH_PRISM, 18, 18, {0}},
    {TT_GMSH_PRISM, 90, 91, {0}},
    {TT_GMSH_PRISM, 106, 117, {0}},
    {TT_GMSH_PYRAMID, 7, 7, {0}},
    {TT_GMSH_PYRAMID, 14, 14, {0}},
    {TT_GMSH_PYRAMID, 19, 19, {0}},
    {TT_GMSH_PYRAMID, 118, 131, {0}},
};

tt_gmsh_type tt_gmsh_type_of(int64_t number)
{
    for (size_t n = 0; n < sizeof runs / sizeof *runs; n++) {
        if (number >= runs[n].first && number <= runs[n].last) {
            return (tt_gmsh_type){runs[n].shape, runs[n].nodes[number - runs[n].first]};
        }
    }
    return (tt_gmsh_type){TT_GMSH_UNKNOWN, 0};
}

const char *tt_gmsh_shape_name(tt_gmsh_shape shape)
{
    return shape == TT_GMSH_HEXAHEDRON ? "a hexahedron"
           : shape == TT_GMSH_PRISM    ? "a prism"
           : shape == TT_GMSH_PYRAMID  ? "a pyramid"
                                       : "of an unknown shape";
}
