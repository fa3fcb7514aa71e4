// OpenMC's unstructured meshes. MOAB's search tree takes longer to build than most runs take to
// score, so it is put off until OpenMC itself looks for a point or follows a flight in the mesh.
#pragma once

#include "openmc/mesh.h"

namespace tracktally
{

// Whether a filter's mesh is MOAB's, with only tetrahedra, and no gaps in their numbers.
bool is_plain_tetrahedra(const openmc::Mesh &mesh);

} // namespace tracktally
