#include "mesh.h"

#include <algorithm>
#include <cmath>

namespace tracktally
{

static const openmc::Mesh &mesh_of(const openmc::MeshFilter &filter)
{
    return *openmc::model::meshes[filter.mesh()];
}

static bool spans(const std::vector<double> &angles, double whole)
{
    return angles.front() == 0 && angles.back() == whole;
}

bool Mesh::is_near(const std::vector<double> &edges, double value)
{
    auto edge = std::lower_bound(edges.begin(), edges.end(), value - margin);
    return edge != edges.end() && *edge <= value + margin;
}

std::string Mesh::obstacle(const openmc::MeshFilter &filter)
{
    const openmc::Mesh *mesh = &mesh_of(filter);
    // On these OpenMC loses or misplaces length, so a right answer would not be its answer.
    const char *partial = "OpenMC's lengths differ from ours on a mesh with a partial angle";
    if (auto *cylinder = dynamic_cast<const openmc::CylindricalMesh *>(mesh)) {
        return spans(cylinder->grid_[1], 2 * M_PI) ? "" : partial;
    }
    if (auto *sphere = dynamic_cast<const openmc::SphericalMesh *>(mesh)) {
        const auto &theta = sphere->grid_[1];
        if (!spans(theta, M_PI) || !spans(sphere->grid_[2], 2 * M_PI)) {
            return partial;
        }
        auto is_flat = [](double angle) { return std::abs(std::cos(angle)) < 1e-3; };
        return std::any_of(theta.begin(), theta.end(), is_flat)
                   ? "OpenMC's lengths differ from ours on a mesh with an edge on the equator"
                   : "";
    }
    if (dynamic_cast<const openmc::RegularMesh *>(mesh) ||
        dynamic_cast<const openmc::RectilinearMesh *>(mesh)) {
        return "";
    }
    return "its mesh is " + mesh->get_mesh_type();
}

Mesh::Mesh(const openmc::MeshFilter &filter)
    : dimensions_(mesh_of(filter).n_dimension_), translation_(filter.translation())
{
#if TT_OPENMC_MINOR >= 16
    rotation_ = filter.rotation();
#endif
    const openmc::Mesh *mesh = &mesh_of(filter);
    if (auto *cylinder = dynamic_cast<const openmc::CylindricalMesh *>(mesh)) {
        kind_ = TT_CYLINDRICAL;
        edges_ = cylinder->grid_;
        origin_ = cylinder->origin_;
    } else if (auto *sphere = dynamic_cast<const openmc::SphericalMesh *>(mesh)) {
        kind_ = TT_SPHERICAL;
        edges_ = sphere->grid_;
        origin_ = sphere->origin_;
    } else if (auto *rectilinear = dynamic_cast<const openmc::RectilinearMesh *>(mesh)) {
        edges_ = rectilinear->grid_;
    } else {
        const auto &regular = dynamic_cast<const openmc::RegularMesh &>(*mesh);
        edges_.fill({-unbounded, unbounded});
        for (int a = 0; a < dimensions_; a++) {
            edges_[a].clear();
            for (int i = 0; i <= regular.shape_[a]; i++) {
                edges_[a].push_back(regular.positive_grid_boundary({i, i, i}, a));
            }
        }
    }
}

tt_mesh_options Mesh::options() const
{
    tt_mesh_options options{};
    options.kind = kind_;
    for (int a = 0; a < 3; a++) {
        options.axis[a].count = static_cast<int64_t>(edges_[a].size()) - 1;
        options.axis[a].edges = edges_[a].data();
    }
    return options;
}

// OpenMC misses crossings of a flight that starts on such a surface, or whose line meets the axis.
bool Mesh::touches_curved_surface(Flight flight) const
{
    const openmc::Position &r = flight.start;
    const openmc::Direction &u = flight.direction;
    bool spherical = kind_ == TT_SPHERICAL;
    double from_axis = std::sqrt(r.x * r.x + r.y * r.y);
    if (is_near(edges_[0], spherical ? r.norm() : from_axis) ||
        std::abs(r.x * u.y - r.y * u.x) < margin) {
        return true;
    }
    if (spherical && edges_[1].size() > 2 && is_near(edges_[1], std::atan2(from_axis, r.z))) {
        return true;
    }
    const auto &phi = edges_[spherical ? 2 : 1];
    return phi.size() > 2 && is_near(phi, M_PI + std::atan2(-r.y, -r.x));
}

} // namespace tracktally
