// One of OpenMC's structured meshes, as its filter places it, in the library's terms.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "openmc/mesh.h"
#include "openmc/particle.h"
#include "openmc/tallies/filter_mesh.h"
#include "tracktally.h"

namespace tracktally
{

// A particle's last step, in the frame of a mesh.
struct Flight {
    openmc::Position start;
    openmc::Direction direction;
    double length;
};

class Mesh
{
  public:
    // Why OpenMC must keep the tallies on this filter's mesh, or nothing.
    static std::string obstacle(const openmc::MeshFilter &filter);

    // The filter must have no obstacle.
    explicit Mesh(const openmc::MeshFilter &filter);

    // Valid as long as the mesh. Voxels are numbered as OpenMC numbers them.
    tt_mesh_options options() const;
    Flight flight(const openmc::Particle &particle) const;
    // Whether OpenMC's tolerances, and not geometry alone, decide where the flight scores.
    bool is_borderline(const Flight &flight) const;

  private:
    bool touches_curved_surface(const Flight &flight) const;

    tt_mesh_kind kind_ = TT_CARTESIAN;
    int dimensions_;
    std::array<std::vector<double>, 3> edges_;
    openmc::Position translation_, origin_;
    std::vector<double> rotation_;
};

} // namespace tracktally
