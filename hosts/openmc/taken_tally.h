// One of OpenMC's tallies, scored by the library. OpenMC's own code evaluates the filters other
// than the mesh. Each combination of their bins is one of the library's groups, and the product of
// their factors goes into the segment's weight.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "mesh.h"
#include "openmc/tallies/tally.h"

namespace tracktally
{

class TakenTally
{
  public:
    // Takes OpenMC's tally at this index. Throws std::runtime_error if the library refuses it.
    explicit TakenTally(int index);

    // Scores the particle's last step, whose weight times length is `flux`, from any of OpenMC's
    // threads. False: OpenMC must score it.
    bool score(openmc::Particle &particle, double flux);
    // Adds the batch's sums to those that OpenMC holds.
    void hand_back();

    // The tally alone, as OpenMC's scoring function takes it.
    const std::vector<int> &as_list() const
    {
        return as_list_;
    }
    std::string summary() const;

  private:
    struct alignas(64) Thread {
        tt_feeder *feeder = nullptr;
        int64_t borderline_flights = 0;
    };

    void add(const tt_step &step);
    void feed(openmc::Particle &particle, tt_step &step, size_t filter, int64_t group);
    void check(tt_status status, const tt_error &error) const;

    openmc::Tally &host_;
    std::vector<int> as_list_;
    Mesh mesh_;
    std::vector<int32_t> filters_; // all but the mesh, in the tally's order
    // OpenMC's bins are outer x voxels x inner, by the filters before and after the mesh.
    int64_t outer_ = 1, voxels_ = 0, inner_ = 1;
    std::unique_ptr<tt_tally, decltype(&tt_tally_destroy)> tally_{nullptr, tt_tally_destroy};
    std::unique_ptr<tt_collector, decltype(&tt_collector_destroy)> collector_{nullptr,
                                                                              tt_collector_destroy};
    std::vector<Thread> threads_;
};

} // namespace tracktally
