/* Runs the example's phantom with no tally, with ours, with /score/ and cellFlux, or with both.
 * Prints the CPU seconds of the runs. Each tally's map goes to a file, in cm an event, x fastest.
 *
 *     against_score none|tracktally|score|both PARTICLE MEV VOXELS EVENTS
 */
#include "examples/geant4/phantom.hpp"

#include <G4RunManagerFactory.hh>
#include <G4ScoringManager.hh>
#include <G4UImanager.hh>
#include <G4UserSteppingAction.hh>
#include <G4VUserActionInitialization.hh>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <optional>
#include <tracktally/geant4.hpp>

namespace
{

using tracktally::Geant4Tally;
using tracktally::require;
using Map = std::vector<double>;

constexpr int BATCHES = 10, THREADS = 2;

struct Stepping : G4UserSteppingAction {
    tracktally::Geant4Feeder feeder;
    explicit Stepping(const Geant4Tally &tally) : feeder(tally) {}
    void UserSteppingAction(const G4Step *step) override
    {
        feeder.add(step);
    }
};

struct Actions : G4VUserActionInitialization {
    std::optional<Geant4Tally> tally;
    void Build() const override
    {
        SetUserAction(new Beam);
        if (tally) {
            SetUserAction(new Stepping(*tally));
        }
    }
};

void command(const std::string &text)
{
    if (G4UImanager::GetUIpointer()->ApplyCommand(text) != 0) {
        G4Exception("against_score", "command", FatalErrorInArgument, text.c_str());
    }
}

void open_scoring_mesh(int voxels)
{
    const auto thrice = [](const std::string &word) { return word + " " + word + " " + word; };
    command("/score/create/boxMesh mesh");
    command("/score/mesh/boxSize " + thrice(std::to_string(HALF_WIDTH_CM)) + " cm");
    command("/score/mesh/nBin " + thrice(std::to_string(voxels)));
    command("/score/quantity/cellFlux flux");
    command("/score/close");
}

Geant4Tally make_tally(int voxels)
{
    tt_error error;
    tt_mesh *mesh = nullptr;
    require(tt_mesh_create_cube(voxels, 2 * HALF_WIDTH_CM / voxels, &mesh, &error), error);
    tt_tally_options options{};
    options.mesh = mesh;
    Geant4Tally tally(options);
    tt_mesh_destroy(mesh);
    return tally;
}

/* Geant4's voxels run with z fastest, and hold length over volume, summed over the events. */
Map read_scoring_mesh(int voxels, double events)
{
    const double volume = std::pow(2 * HALF_WIDTH_CM * cm / voxels, 3);
    Map lengths(static_cast<size_t>(voxels) * voxels * voxels);
    const auto scores = G4ScoringManager::GetScoringManager()->GetMesh(0)->GetScoreMap();
    for (const auto &[index, score] : *scores.at("flux")->GetMap()) {
        const int i = index / voxels / voxels, j = index / voxels % voxels, k = index % voxels;
        lengths.at((k * voxels + j) * voxels + i) = score->sum_wx() * volume / cm / events;
    }
    return lengths;
}

void save(const char *path, const Map &lengths)
{
    std::ofstream file(path);
    file.precision(17);
    for (const double length : lengths) {
        file << length << '\n';
    }
}

} // namespace

int main(int argc, char **argv)
{
    const std::string mode = argc == 6 ? argv[1] : "";
    const bool ours = mode == "tracktally" || mode == "both";
    const bool theirs = mode == "score" || mode == "both";
    if (!ours && !theirs && mode != "none") {
        std::fputs("usage: against_score none|tracktally|score|both PARTICLE MEV VOXELS EVENTS\n",
                   stderr);
        return 2;
    }
    /* We need batches for a deviation. /score/ does not, and is spared the cost of more runs. */
    const int batches = mode == "tracktally" ? BATCHES : 1;
    const int voxels = std::stoi(argv[4]), batch_events = std::stoi(argv[5]) / batches;

    const std::unique_ptr<G4RunManager> manager(G4RunManagerFactory::CreateRunManager());
    manager->SetNumberOfThreads(THREADS);
    auto *actions = new Actions;
    if (ours) {
        actions->tally = make_tally(voxels);
    }
    if (theirs) {
        G4ScoringManager::GetScoringManager();
    }
    manager->SetUserInitialization(new Phantom);
    manager->SetUserInitialization(new Physics);
    manager->SetUserInitialization(actions);
    manager->Initialize();
    if (theirs) {
        open_scoring_mesh(voxels);
    }
    command(std::string("/gun/particle ") + argv[2]);
    command(std::string("/gun/energy ") + argv[3] + " MeV");

    const std::clock_t start = std::clock();
    for (int batch = 0; batch < batches; batch++) {
        manager->BeamOn(batch_events);
        if (ours) {
            actions->tally->end_run(manager->GetCurrentRun());
        }
    }
    std::printf("cpu_seconds %.3f\n", static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);

    if (theirs) {
        save("score.txt", read_scoring_mesh(voxels, batch_events));
    }
    if (ours) {
        Map mean(static_cast<size_t>(voxels) * voxels * voxels);
        tt_error error;
        require(tt_tally_read(actions->tally->get(), nullptr, 0, 0, mean.data(), nullptr, &error),
                error);
        save("tracktally.txt", mean);
    }
}
