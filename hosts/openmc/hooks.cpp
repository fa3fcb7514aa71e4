// libopenmc calls its own functions through the dynamic linker, which prefers the program's. So
// OpenMC's tallies and filters stay as they are, and it reduces, normalises and writes them itself.
#include "hooks.h"

#include <cstdio>
#include <memory>
#include <stdexcept>
#include <vector>

#include "choose.h"
#include "openmc/error.h"
#include "openmc/message_passing.h"
#include "openmc/settings.h"
#include "original.h"
#include "taken_tally.h"

namespace tracktally
{

// One of OpenMC's lists of active track-length tallies, split by who scores them.
struct Shares {
    std::vector<TakenTally *> taken;
    std::vector<int> left;
};

static std::vector<std::unique_ptr<TakenTally>> taken_tallies; // by OpenMC's index; null if left
static Shares untimed, timed;
static bool batch_is_open;

static Shares share(const std::vector<int> &active)
{
    Shares shares;
    for (int index : active) {
        if (static_cast<size_t>(index) < taken_tallies.size() && taken_tallies[index]) {
            shares.taken.push_back(taken_tallies[index].get());
        } else {
            shares.left.push_back(index);
        }
    }
    return shares;
}

static void report(int index, const std::string &text)
{
    // From this level on, OpenMC prints its own results.
    if (openmc::mpi::master && openmc::settings::verbosity >= 4) {
        std::printf(" tracktally: tally %d %s\n", openmc::model::tallies[index]->id(),
                    text.c_str());
        std::fflush(stdout);
    }
}

static void require_ended_batch()
{
    if (batch_is_open) {
        openmc::fatal_error("tracktally: this libopenmc ended a batch without asking for its "
                            "scores. Discard the results, and run plain OpenMC.");
    }
}

void take_tallies()
{
    taken_tallies.resize(openmc::model::tallies.size());
    for (int index = 0; index < static_cast<int>(taken_tallies.size()); index++) {
        std::string reason = reason_to_leave(index);
        if (reason.empty()) {
            try {
                taken_tallies[index] = std::make_unique<TakenTally>(index);
            } catch (const std::runtime_error &refusal) {
                reason = refusal.what();
            }
        }
        report(index, reason.empty() ? "is taken over" : "stays with OpenMC: " + reason);
    }
}

void release_tallies()
{
    require_ended_batch();
    for (int index = 0; index < static_cast<int>(taken_tallies.size()); index++) {
        if (taken_tallies[index]) {
            report(index, taken_tallies[index]->summary() +
                              (openmc::mpi::n_procs > 1 ? ", on rank 0" : ""));
        }
    }
    untimed = timed = {};
    taken_tallies.clear();
}

} // namespace tracktally

using namespace tracktally;

// Starts a batch.
void openmc::setup_active_tallies()
{
    require_ended_batch();
    original<void()>("_ZN6openmc20setup_active_talliesEv")();
    untimed = share(model::active_tracklength_tallies);
    timed = share(model::active_timed_tracklength_tallies);
    batch_is_open = !untimed.taken.empty() || !timed.taken.empty();
}

namespace openmc
{

// Scores a flight, or its part between two time edges. No header of OpenMC declares it.
void score_tracklength_tally_general(Particle &p, double flux, const vector<int> &tallies)
{
    static auto *const score = original<decltype(score_tracklength_tally_general)>(
        "_ZN6openmc31score_tracklength_tally_generalERNS_8ParticleEdRKSt6vectorIiSaIiEE");
    const Shares *shares = &tallies == &model::active_tracklength_tallies         ? &untimed
                           : &tallies == &model::active_timed_tracklength_tallies ? &timed
                                                                                  : nullptr;
    if (!batch_is_open || !shares) {
        score(p, flux, tallies);
        return;
    }
    for (TakenTally *tally : shares->taken) {
        if (!tally->score(p, flux)) {
            score(p, flux, tally->as_list());
        }
    }
    if (!shares->left.empty()) {
        score(p, flux, shares->left);
        return;
    }
    for (FilterMatch &match : p.filter_matches()) { // as that call would have done
        match.bins_present_ = false;
    }
}

} // namespace openmc

// Ends a batch, ahead of the MPI reduction, the triggers and the statepoint.
void openmc::accumulate_tallies()
{
    for (const Shares *shares : {&untimed, &timed}) {
        for (TakenTally *tally : shares->taken) {
            tally->hand_back();
        }
    }
    batch_is_open = false;
    original<void()>("_ZN6openmc18accumulate_talliesEv")();
}
