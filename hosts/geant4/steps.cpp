/* Steps made by hand, whose scores are known: units, weight, material, time, particle and the
 * true length. */
#include <G4Electron.hh>
#include <G4Event.hh>
#include <G4Gamma.hh>
#include <G4NistManager.hh>
#include <G4RunManager.hh>
#include <G4SystemOfUnits.hh>
#include <array>
#include <cstdio>
#include <tracktally/geant4.hpp>

namespace
{

constexpr int SLABS = 4;
using Slabs = std::array<double, SLABS>;

/* Of weight 2, along x. */
void feed(tracktally::Geant4Feeder &feeder, double from, double to, double path, double energy,
          const char *material)
{
    G4Step step;
    step.GetPreStepPoint()->SetPosition({from, 0, 0});
    step.GetPreStepPoint()->SetWeight(2);
    step.GetPreStepPoint()->SetKineticEnergy(energy);
    step.GetPreStepPoint()->SetMaterial(G4NistManager::Instance()->FindOrBuildMaterial(material));
    step.GetPostStepPoint()->SetPosition({to, 0, 0});
    step.SetStepLength(path);
    feeder.add(&step);
}

bool holds(tt_tally *tally, int group, int column, const Slabs &expected)
{
    Slabs mean;
    tt_error error;
    tracktally::require(tt_tally_read(tally, nullptr, group, column, mean.data(), nullptr, &error),
                        error);
    bool right = true;
    for (int i = 0; i < SLABS; i++) {
        if (!(std::abs(mean[i] - expected[i]) < 1e-12)) {
            std::printf("group %d, column %d, slab %d: %.17g, not %g\n", group, column, i, mean[i],
                        expected[i]);
            right = false;
        }
    }
    return right;
}

void end_two_events(const tracktally::Geant4Tally &tally)
{
    const G4Event event;
    G4Run run;
    run.RecordEvent(&event);
    run.RecordEvent(&event);
    tally.end_run(&run);
}

bool scores_by_time_and_particle(const tt_mesh *mesh)
{
    const double energies[] = {0, 1e7}, times[] = {0, 2e-9, 1}, ten = 10;
    const tt_response of_photons = {"of_photons", 1, &energies[0], &energies[1], &ten, nullptr};
    const int32_t photon = 22;
    const int32_t *const particles[] = {&photon};
    tt_tally_options options{};
    options.mesh = mesh;
    options.response_count = 1, options.responses = &of_photons;
    tt_tally_details details{};
    details.size = sizeof details;
    details.response_particles = particles;
    details.time_bins = 2, details.time_edges = times;
    const tracktally::Geant4Tally tally(options, &details);

    tracktally::Geant4Feeder feeder(tally);
    const G4ParticleDefinition *kinds[] = {G4Gamma::Definition(), G4Electron::Definition()};
    for (const G4ParticleDefinition *kind : kinds) {
        G4Track track(new G4DynamicParticle(kind, {1, 0, 0}, MeV), 0, {});
        G4Step step;
        step.SetTrack(&track);
        step.GetPreStepPoint()->SetWeight(2);
        step.GetPreStepPoint()->SetKineticEnergy(MeV);
        step.GetPreStepPoint()->SetGlobalTime(1 * ns);
        step.GetPostStepPoint()->SetGlobalTime(5 * ns);
        step.GetPostStepPoint()->SetPosition({40 * mm, 0, 0});
        step.SetStepLength(40 * mm);
        feeder.add(&step);
    }
    end_two_events(tally);
    return holds(tally.get(), 0, 0, {2, 0, 0, 0}) && holds(tally.get(), 0, 1, {10, 0, 0, 0}) &&
           holds(tally.get(), 1, 0, {0, 2, 2, 2}) && holds(tally.get(), 1, 1, {0, 10, 10, 10});
}

} // namespace

int main()
{
    const G4RunManager manager; /* a G4Run needs one */
    G4NistManager::Instance()->FindOrBuildMaterial("G4_AIR");
    const auto water = static_cast<int32_t>(
        G4NistManager::Instance()->FindOrBuildMaterial("G4_WATER")->GetIndex());
    const double edges[] = {0, 1e6, 1e7}, ten = 10;
    const tt_response in_water = {"in_water", 1, &edges[0], &edges[2], &ten, &water};
    const tt_axis along = {SLABS, 0, SLABS, nullptr}, across = {1, -1, 1, nullptr};
    const tt_mesh_options slabs = {TT_CARTESIAN, {along, across, across}, {}};
    tt_error error;
    tt_mesh *mesh = nullptr;
    tracktally::require(tt_mesh_create(&slabs, &mesh, &error), error);
    tt_tally_options options{};
    options.mesh = mesh;
    options.groups = 2, options.energy_edges = edges;
    options.response_count = 1, options.responses = &in_water;
    const tracktally::Geant4Tally tally(options);

    tracktally::Geant4Feeder feeder(tally);
    feed(feeder, 5 * mm, 20 * mm, 30 * mm, 900 * keV, "G4_AIR");  /* twice its chord */
    feed(feeder, 35 * mm, 35 * mm, 4 * mm, 2 * MeV, "G4_WATER");  /* back where it began */
    feed(feeder, 25 * mm, 25 * mm, 0, 2 * MeV, "G4_WATER");       /* at rest */
    feed(feeder, NAN, 25 * mm, 1 * mm, 2 * MeV, "G4_WATER");      /* left out */
    feed(feeder, 30 * mm, 20 * mm, 10 * mm, 2 * MeV, "G4_WATER"); /* straight */
    end_two_events(tally);

    const bool right = holds(tally.get(), 0, 0, {1, 2, 0, 0}) && holds(tally.get(), 0, 1, {}) &&
                       holds(tally.get(), 1, 0, {0, 0, 1, 0.4}) &&
                       holds(tally.get(), 1, 1, {0, 0, 10, 4}) && scores_by_time_and_particle(mesh);
    tt_mesh_destroy(mesh);
    return right ? 0 : 1;
}
