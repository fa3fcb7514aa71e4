#include "taken_tally.h"

#include <cmath>
#include <numeric>
#include <stdexcept>

#include "openmc/error.h"
#include "openmc/openmp_interface.h"

namespace tracktally
{

static void require(tt_status status, const tt_error &error)
{
    if (status != TT_OK) {
        throw std::runtime_error(error.message);
    }
}

static tt_tally *create_tally(const Mesh &mesh, int64_t groups)
{
    if (groups > TT_MAX_GROUPS) {
        throw std::runtime_error("its filters other than the mesh have more than " +
                                 std::to_string(TT_MAX_GROUPS) + " bins together");
    }
    // Group g takes the "energies" from g to g + 1.
    std::vector<double> edges(groups + 1);
    std::iota(edges.begin(), edges.end(), 0.0);
    tt_tally_options options{};
    options.mesh = mesh.get();
    options.kernel = "openmp";
    options.storage = TT_STORAGE_DENSE;
    if (groups > 1) {
        options.groups = static_cast<int32_t>(groups);
        options.energy_edges = edges.data();
    }
    tt_tally *tally = nullptr;
    tt_error error;
    require(tt_tally_create(&options, &tally, &error), error);
    return tally;
}

TakenTally::TakenTally(int index)
    : host_(*openmc::model::tallies[index]), as_list_{index},
      mesh_(*host_.get_filter<openmc::MeshFilter>()), threads_(openmc::num_threads())
{
    for (int32_t filter_index : host_.filters()) {
        const openmc::Filter &filter = *openmc::model::tally_filters[filter_index];
        if (filter.type() == openmc::FilterType::MESH) {
            voxels_ = filter.n_bins();
        } else {
            filters_.push_back(filter_index);
            (voxels_ == 0 ? outer_ : inner_) *= filter.n_bins();
        }
    }
    tally_.reset(create_tally(mesh_, outer_ * inner_));
    tt_error error;
    tt_collector *collector = nullptr;
    require(tt_collector_create(tally_.get(), nullptr, &collector, &error), error);
    collector_.reset(collector);
    for (Thread &thread : threads_) {
        require(tt_feeder_create(collector, &thread.feeder, &error), error);
    }
}

void TakenTally::check(tt_status status, const tt_error &error) const
{
    if (status != TT_OK) {
        openmc::fatal_error("tracktally: tally " + std::to_string(host_.id()) + ": " +
                            error.message);
    }
}

inline void TakenTally::add(const tt_step &step)
{
    tt_error error;
    tt_status status = tt_feeder_add(threads_[openmc::thread_num()].feeder, &step, &error);
    if (status != TT_OK) {
        check(status, error);
    }
}

bool TakenTally::score(openmc::Particle &particle, double flux)
{
    if (flux == 0) {
        return true;
    }
    bool is_finite = true; // a log-log table with a 0 gives NaN, which the library refuses
    // Tallies share the matches of a step, as they do in OpenMC.
    for (int32_t index : filters_) {
        openmc::FilterMatch &match = particle.filter_matches(index);
        if (!match.bins_present_) {
            match.bins_.clear();
            match.weights_.clear();
            openmc::model::tally_filters[index]->get_all_bins(particle, host_.estimator_, match);
            match.bins_present_ = true;
        }
        if (match.bins_.empty()) {
            return true;
        }
        is_finite = is_finite && std::isfinite(match.weights_[0]);
    }
    // Not from the flight's end, which OpenMC is still working out: the wait would show.
    Flight flight = mesh_.flight(particle, flux / particle.wgt());
    if (!is_finite || mesh_.is_borderline(flight)) {
        threads_[openmc::thread_num()].borderline_flights++;
        return false;
    }
    const openmc::Position &r = flight.start;
    const openmc::Direction &u = flight.direction;
    tt_step step{};
    step.size = sizeof step;
    step.x = r.x, step.y = r.y, step.z = r.z;
    step.u = u.x, step.v = u.y, step.w = u.z;
    step.length = flight.length;
    step.weight = particle.wgt();
    if (filters_.empty()) {
        add(step);
    } else {
        feed(particle, step, 0, 0);
    }
    return true;
}

// Feeds the step once for each combination of the bins that it matches, from this filter on.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the tally has filters
void TakenTally::feed(openmc::Particle &particle, tt_step &step, size_t filter, int64_t group)
{
    if (filter == filters_.size()) {
        step.energy = static_cast<double>(group) + 0.5;
        add(step);
        return;
    }
    const openmc::FilterMatch &match = particle.filter_matches(filters_[filter]);
    int bins = openmc::model::tally_filters[filters_[filter]]->n_bins();
    double weight = step.weight;
    for (size_t n = 0; n < match.bins_.size(); n++) {
        step.weight = weight * match.weights_[n];
        feed(particle, step, filter + 1, group * bins + match.bins_[n]);
    }
}

void TakenTally::hand_back()
{
    // A bin holds the batch's value, and then the sums of its powers.
    static_assert(static_cast<int>(openmc::TallyResult::VALUE) == 0);
    double *values = host_.results_.data();
    auto width = static_cast<int64_t>(host_.results_.shape()[2]);
    std::vector<int64_t> offsets;
    for (int64_t group = 0; group < outer_ * inner_; group++) {
        offsets.push_back((group / inner_ * voxels_ * inner_ + group % inner_) * width);
    }
    const tt_mesh_options &mesh = *tt_mesh_describe(mesh_.get());
    int64_t row = inner_ * width * mesh.axis[0].count;
    tt_batch_arrays arrays{
        sizeof arrays, &values, {inner_ * width, row, row * mesh.axis[1].count, 0}, offsets.data()};
    tt_error error;
    check(tt_collector_flush(collector_.get(), &error), error);
    check(tt_tally_take_batch(tally_.get(), &arrays, &error), error);
}

std::string TakenTally::summary() const
{
    tt_counts counts;
    tt_error error;
    check(tt_tally_counts(tally_.get(), &counts, &error), error);
    int64_t borderline = 0;
    for (const Thread &thread : threads_) {
        borderline += thread.borderline_flights;
    }
    return "scored " + std::to_string(counts.segments) + " segments, and left " +
           std::to_string(borderline) + " borderline ones to OpenMC";
}

} // namespace tracktally
