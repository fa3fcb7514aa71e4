#include "mesh.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <stdexcept>

#include "moab.h"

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

bool Mesh::is_near(const std::vector<double> &edges, double value, double reach)
{
    auto edge = std::lower_bound(edges.begin(), edges.end(), value - reach);
    return edge != edges.end() && *edge <= value + reach;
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
        dynamic_cast<const openmc::RectilinearMesh *>(mesh) || is_plain_tetrahedra(*mesh)) {
        return "";
    }
    return "its mesh is " + mesh->get_mesh_type() + ", but not MOAB's of tetrahedra alone";
}

static std::shared_ptr<tt_mesh> create_tetrahedra(const openmc::UnstructuredMesh &host)
{
    std::vector<double> vertices;
    for (int n = 0; n < host.n_vertices(); n++) {
        openmc::Position vertex = host.vertex(n);
        vertices.insert(vertices.end(), {vertex.x, vertex.y, vertex.z});
    }
    std::vector<int64_t> cells;
    for (int n = 0; n < host.n_bins(); n++) {
        std::vector<int> corners = host.connectivity(n);
        cells.insert(cells.end(), corners.begin(), corners.end());
    }
    tt_tetrahedra arrays{sizeof arrays, host.n_vertices(), host.n_bins(), vertices.data(),
                         cells.data()};
    tt_mesh *made = nullptr;
    tt_error error;
    if (tt_mesh_create_tetrahedra(&arrays, &made, &error) != TT_OK) {
        throw std::runtime_error(error.message);
    }
    std::shared_ptr<tt_mesh> mesh(made, tt_mesh_destroy);
    // Each program would pick its own of the cells.
    if (tt_mesh_faults(made)->overlapping > 0) {
        throw std::runtime_error("cells of its mesh overlap");
    }
    return mesh;
}

// Tallies on one mesh share it.
static std::shared_ptr<tt_mesh> tetrahedra_of(const openmc::UnstructuredMesh &host)
{
    static std::map<int, std::weak_ptr<tt_mesh>> by_id;
    std::shared_ptr<tt_mesh> mesh = by_id[host.id()].lock();
    if (!mesh) {
        by_id[host.id()] = mesh = create_tetrahedra(host);
    }
    return mesh;
}

Mesh::Mesh(const openmc::MeshFilter &filter) : translation_(filter.translation())
{
#if TT_OPENMC_MINOR >= 16
    rotation_ = filter.rotation();
#endif
    if (auto *unstructured = dynamic_cast<const openmc::UnstructuredMesh *>(&mesh_of(filter))) {
        kind_ = TT_TETRAHEDRAL;
        mesh_ = tetrahedra_of(*unstructured);
        // A flight left to OpenMC makes it build its tree, so none is left by mere chance.
        least_length_ = 0;
        least_cosine_ = 1e-14;
        most_stretch_ = 1e-4;
    } else {
        read_structure(mesh_of(filter));
    }
}

void Mesh::read_structure(const openmc::Mesh &host)
{
    const openmc::Mesh *mesh = &host;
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
        for (int a = 0; a < regular.n_dimension_; a++) {
            edges_[a].clear();
            for (int i = 0; i <= regular.shape_[a]; i++) {
                edges_[a].push_back(regular.positive_grid_boundary({i, i, i}, a));
            }
        }
    }
    tt_mesh_options options{};
    options.kind = kind_;
    for (int a = 0; a < 3; a++) {
        options.axis[a].count = static_cast<int64_t>(edges_[a].size()) - 1;
        options.axis[a].edges = edges_[a].data();
    }
    tt_mesh *made = nullptr;
    tt_error error;
    if (tt_mesh_create(&options, &made, &error) != TT_OK) {
        throw std::runtime_error(error.message);
    }
    mesh_.reset(made, tt_mesh_destroy);
}

// Takes a flight that is parallel to a coordinate plane. Faces of cells often are too.
bool Mesh::may_run_in_plane(Flight flight) const
{
    if (kind_ != TT_CARTESIAN) {
        return true;
    }
    for (int a = 0; a < 3; a++) {
        if (std::abs(flight.direction[a]) < margin &&
            is_near(edges_[a], flight.start[a], margin * (1 + flight.length))) {
            return true;
        }
    }
    return false;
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
