// One of OpenMC's meshes, as its filter places it, in the library's terms.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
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

    // The filter must have no obstacle. Throws std::runtime_error if the library refuses the mesh.
    explicit Mesh(const openmc::MeshFilter &filter);

    // Its voxels are numbered as OpenMC numbers them.
    const tt_mesh *get() const
    {
        return mesh_.get();
    }
    Flight flight(const openmc::Particle &particle, double length) const;
    // Whether OpenMC's tolerances, and not geometry alone, decide where the flight scores.
    bool is_borderline(const Flight &flight) const;

  private:
    // OpenMC finds a flight's first voxel 1e-8 cm ahead of its start, and has tolerances of 1e-10
    // and 1e-14. This stays clear of them all, as a length in cm, an angle and a direction cosine.
    static constexpr double margin = 1e-6;
    // The half-width of the one voxel along an axis that a mesh lacks.
    static constexpr double unbounded = 1e50;

    void read_structure(const openmc::Mesh &host);
    static bool is_near(const std::vector<double> &edges, double value, double reach = margin);
    bool may_run_in_plane(Flight flight) const;
    bool touches_curved_surface(Flight flight) const;

    tt_mesh_kind kind_ = TT_CARTESIAN;
    std::shared_ptr<tt_mesh> mesh_;
    // Of a flight that is not borderline. Collisions and rounded rotation matrices stretch a
    // direction, which OpenMC normalises for tetrahedra only.
    double least_length_ = margin, least_cosine_ = margin, most_stretch_ = 1e-12;
    std::array<std::vector<double>, 3> edges_;
    openmc::Position translation_, origin_;
    std::vector<double> rotation_;
};

// Position's own operators are calls into libopenmc, which cost as much as scoring the flight.
inline openmc::Position difference(const openmc::Position &a, const openmc::Position &b)
{
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}

inline Flight Mesh::flight(const openmc::Particle &particle, double length) const
{
    openmc::Position start = difference(particle.r_last(), translation_);
    openmc::Direction direction = particle.u();
    if (!rotation_.empty()) {
        start = start.rotate(rotation_);
        direction = direction.rotate(rotation_);
    }
    return {difference(start, origin_), direction, length};
}

inline bool Mesh::is_borderline(const Flight &flight) const
{
    const openmc::Direction &u = flight.direction;
    // A particle that is born after its time cutoff flies a negative length.
    if (!(flight.length > least_length_ && flight.length < unbounded &&
          std::abs(u.dot(u) - 1) < most_stretch_)) {
        return true;
    }
    if (std::min({std::abs(u.x), std::abs(u.y), std::abs(u.z)}) < least_cosine_ &&
        may_run_in_plane(flight)) {
        return true;
    }
    return (kind_ == TT_CYLINDRICAL || kind_ == TT_SPHERICAL) && touches_curved_surface(flight);
}

} // namespace tracktally
