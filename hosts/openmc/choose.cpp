#include "choose.h"

#include "mesh.h"
#include "openmc/settings.h"
#include "openmc/weight_windows.h"

namespace tracktally
{

// OpenMC's own code evaluates every filter but the mesh. Add one here once compare.py tests it.
static bool is_tested(openmc::FilterType type)
{
    using Type = openmc::FilterType;
    return type == Type::ENERGY || type == Type::ENERGY_FUNCTION || type == Type::PARTICLE ||
           type == Type::MATERIAL || type == Type::CELL || type == Type::TIME;
}

static std::string filter_obstacle(const openmc::Tally &tally)
{
    int meshes = 0;
    for (int32_t index : tally.filters()) {
        const openmc::Filter &filter = *openmc::model::tally_filters[index];
        if (filter.type() == openmc::FilterType::MESH) {
            meshes++;
        } else if (!is_tested(filter.type())) {
            return "it has a filter of type " + filter.type_str();
        }
    }
    if (meshes != 1) {
        return meshes == 0 ? "it has no mesh filter" : "it has several mesh filters";
    }
    return Mesh::obstacle(*tally.get_filter<openmc::MeshFilter>());
}

// Where a wall lies on a mesh plane, rounding decides whether the bin behind it is 0 or 1e-16.
static std::string reader_of_empty_bins(int index)
{
    for (const auto &generator : openmc::variance_reduction::weight_windows_generators) {
        if (generator->tally_idx_ == index) {
            return "it generates weight windows";
        }
    }
    for (const openmc::Trigger &trigger : openmc::model::tallies[index]->triggers_) {
        if (trigger.ignore_zeros) {
            return "it has a trigger that ignores zeros";
        }
    }
    return "";
}

std::string reason_to_leave(int index)
{
    const openmc::Tally &tally = *openmc::model::tallies[index];
    if (openmc::settings::solver_type != openmc::SolverType::MONTE_CARLO) {
        return "the run uses the random ray solver";
    }
    if (openmc::settings::assume_separate) {
        return "the run assumes that tallies are separate";
    }
    if (tally.scores_ != std::vector<int>{openmc::SCORE_FLUX}) {
        return "it has a score other than flux";
    }
    if (tally.type_ != openmc::TallyType::VOLUME ||
        tally.estimator_ != openmc::TallyEstimator::TRACKLENGTH) {
        return "its estimator is not track length";
    }
    if (tally.nuclides_ != std::vector<int>{-1}) {
        return "it lists nuclides";
    }
    if (tally.deriv_ != openmc::C_NONE) {
        return "it has a derivative";
    }
    std::string obstacle = filter_obstacle(tally);
    return obstacle.empty() ? reader_of_empty_bins(index) : obstacle;
}

} // namespace tracktally
