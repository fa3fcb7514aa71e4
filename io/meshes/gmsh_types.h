/* What Gmsh's numbers for the types of element stand for. */
#ifndef TT_IO_MESHES_GMSH_TYPES_H
#define TT_IO_MESHES_GMSH_TYPES_H

#include <stdint.h>

typedef enum tt_gmsh_shape {
    TT_GMSH_UNKNOWN = 0,
    TT_GMSH_NO_VOLUME,
    TT_GMSH_TETRAHEDRON,
    TT_GMSH_HEXAHEDRON,
    TT_GMSH_PRISM,
    TT_GMSH_PYRAMID
} tt_gmsh_shape;

typedef struct tt_gmsh_type {
    tt_gmsh_shape shape;
    int nodes; /* 0 for a shape that is refused */
} tt_gmsh_type;

tt_gmsh_type tt_gmsh_type_of(int64_t number);
/* Of a shape that is refused, with its article. */
const char *tt_gmsh_shape_name(tt_gmsh_shape shape);

#endif
