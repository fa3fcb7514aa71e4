/* Maps the flux of all particles in a water cube from every worker thread, and prints it along the
 * beam's axis.
 *
 *     cmake -S . -B build && cmake --build build && build/flux
 */
#include "phantom.hpp"

#include <G4RunManagerFactory.hh>
#include <G4UserRunAction.hh>
#include <G4UserSteppingAction.hh>
#include <G4VUserActionInitialization.hh>
#include <cstdio>
#include <tracktally/geant4.hpp>

using tracktally::Geant4Tally;

struct Stepping : G4UserSteppingAction {
    tracktally::Geant4Feeder feeder;
    explicit Stepping(const Geant4Tally &tally) : feeder(tally) {}
    void UserSteppingAction(const G4Step *step) override
    {
        feeder.add(step);
    }
};

struct Batches : G4UserRunAction {
    Geant4Tally tally;
    explicit Batches(Geant4Tally shared) : tally(std::move(shared)) {}
    void EndOfRunAction(const G4Run *run) override
    {
        tally.end_run(run);
    }
};

struct Actions : G4VUserActionInitialization {
    Geant4Tally tally;
    explicit Actions(Geant4Tally shared) : tally(std::move(shared)) {}
    void BuildForMaster() const override
    {
        SetUserAction(new Batches(tally));
    }
    void Build() const override
    {
        SetUserAction(new Beam);
        SetUserAction(new Stepping(tally));
        SetUserAction(new Batches(tally)); /* for a run manager without threads */
    }
};

int main()
{
    constexpr int VOXELS = 51, BATCHES = 10, EVENTS = 2000;
    constexpr double WIDTH_CM = 2 * HALF_WIDTH_CM / VOXELS;
    tt_error error;
    tt_mesh *mesh = nullptr;
    tracktally::require(tt_mesh_create_cube(VOXELS, WIDTH_CM, &mesh, &error), error);
    tt_tally_options options{};
    options.mesh = mesh;
    const Geant4Tally tally(options);
    tt_mesh_destroy(mesh);

    const std::unique_ptr<G4RunManager> manager(G4RunManagerFactory::CreateRunManager());
    manager->SetUserInitialization(new Phantom);
    manager->SetUserInitialization(new Physics);
    manager->SetUserInitialization(new Actions(tally));
    manager->Initialize();
    for (int batch = 0; batch < BATCHES; batch++) {
        manager->BeamOn(EVENTS);
    }

    const tt_box axis = {{VOXELS / 2, VOXELS / 2, 0}, {1, 1, VOXELS}};
    double mean[VOXELS], deviation[VOXELS];
    tracktally::require(tt_tally_read(tally.get(), &axis, 0, 0, mean, deviation, &error), error);
    const double volume = WIDTH_CM * WIDTH_CM * WIDTH_CM;
    for (int k = 0; k < VOXELS; k++) {
        std::printf("depth %5.2f cm: flux %.4f +- %.4f /cm2 an event\n", (k + 0.5) * WIDTH_CM,
                    mean[k] / volume, deviation[k] / volume);
    }
}
