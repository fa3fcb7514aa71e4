#include "moab.h"

#ifdef OPENMC_DAGMC_ENABLED

#include <map>
#include <mutex>
#include <shared_mutex>

#include "original.h"

namespace tracktally
{

// The meshes whose trees were put off. It changes only while OpenMC reads its input.
static std::map<const openmc::Mesh *, std::once_flag> trees;
// Building a tree changes MOAB's database, which other threads may be sampling sources from.
static std::shared_mutex database;

static void build_tree(const openmc::MOABMesh *mesh)
{
    std::unique_lock lock(database);
    original<void(const openmc::MOABMesh *)>("_ZN6openmc8MOABMesh26prepare_for_point_locationEv")(
        mesh);
}

static void require_tree(const openmc::MOABMesh *mesh)
{
    auto tree = trees.find(mesh);
    if (tree != trees.end()) {
        std::call_once(tree->second, build_tree, mesh);
    }
}

bool is_plain_tetrahedra(const openmc::Mesh &mesh)
{
    return trees.count(&mesh) > 0;
}

} // namespace tracktally

using namespace tracktally;

void openmc::MOABMesh::prepare_for_point_location()
{
    if (ehs_.all_of_type(moab::MBTET) && ehs_.psize() == 1 && verts_.psize() == 1) {
        trees.try_emplace(this);
    } else {
        build_tree(this);
    }
}

int openmc::MOABMesh::get_bin(Position r) const
{
    static auto *const find =
        original<int(const MOABMesh *, Position)>("_ZNK6openmc8MOABMesh7get_binENS_8PositionE");
    require_tree(this);
    return find(this, r);
}

void openmc::MOABMesh::bins_crossed(Position r0, Position r1, const Direction &u, vector<int> &bins,
                                    vector<double> &lengths) const
{
    static auto *const follow = original<void(const MOABMesh *, Position, Position,
                                              const Direction &, vector<int> &, vector<double> &)>(
        "_ZNK6openmc8MOABMesh12bins_crossedENS_8PositionES1_RKS1_RSt6vectorIiSaIiEERS4_IdSaIdEE");
    require_tree(this);
    follow(this, r0, r1, u, bins, lengths);
}

openmc::Position openmc::MOABMesh::sample_element(int32_t bin, uint64_t *seed) const
{
    static auto *const sample = original<Position(const MOABMesh *, int32_t, uint64_t *)>(
        "_ZNK6openmc8MOABMesh14sample_elementEiPm");
    std::shared_lock lock(database);
    return sample(this, bin, seed);
}

#else

bool tracktally::is_plain_tetrahedra(const openmc::Mesh & /*mesh*/)
{
    return false;
}

#endif
