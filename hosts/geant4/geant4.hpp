/* Scores Geant4's steps in one tally, from any number of worker threads. Each run is a batch.
 *
 *     once                      tracktally::Geant4Tally tally(options);
 *     in each stepping action   a member tracktally::Geant4Feeder feeder(tally); feeder.add(step);
 *     in EndOfRunAction         tally.end_run(run);
 *
 * The mesh, groups and responses are in cm and eV, in the world's coordinates, and time bins in
 * seconds of global time, with none of Geant4's unit factors. Materials are G4Material::GetIndex(),
 * and particles PDG codes. Failures are G4Exceptions. */
#ifndef TRACKTALLY_GEANT4_HPP
#define TRACKTALLY_GEANT4_HPP

#include <CLHEP/Units/SystemOfUnits.h>
#include <G4Material.hh>
#include <G4Run.hh>
#include <G4Step.hh>
#include <G4Threading.hh>
#include <G4Track.hh>
#include <memory>
#include <tracktally.h>

namespace tracktally
{

/* Ends the program with the library's message if a call has failed. */
inline void require(tt_status status, const tt_error &error)
{
    if (status != TT_OK) {
        G4Exception("tracktally", "TT001", FatalException, error.message);
    }
}

/* Copies share one tally, which lasts until the last of them and of their feeders has gone. */
class Geant4Tally
{
  public:
    explicit Geant4Tally(const tt_tally_options &options, const tt_tally_details *details = nullptr,
                         const tt_collector_options *collector_options = nullptr)
    {
        tt_error error;
        require(tt_tally_create_with(&options, details, &shared->tally, &error), error);
        require(tt_collector_create(shared->tally, collector_options, &shared->collector, &error),
                error);
    }

    /* Ends a batch of the run's events. Workers' calls do nothing, so one run action serves all. */
    void end_run(const G4Run *run) const
    {
        if (G4Threading::IsMasterThread() && run->GetNumberOfEvent() > 0) {
            tt_error error;
            require(tt_collector_flush(shared->collector, &error), error);
            require(tt_tally_end_batch(shared->tally, run->GetNumberOfEvent(), &error), error);
        }
    }

    /* For tt_tally_read, tt_results_write and the like, between runs. */
    tt_tally *get() const
    {
        return shared->tally;
    }

  private:
    friend class Geant4Feeder;
    struct Shared {
        tt_tally *tally = nullptr;
        tt_collector *collector = nullptr;
        ~Shared()
        {
            tt_collector_destroy(collector);
            tt_tally_destroy(tally);
        }
    };
    std::shared_ptr<Shared> shared = std::make_shared<Shared>();
};

/* One worker thread's way into a tally. */
class Geant4Feeder
{
  public:
    explicit Geant4Feeder(const Geant4Tally &tally)
        : owner(tally), edge_rule(tt_tally_describe(tally.get())->edge_rule)
    {
        tt_error error;
        require(tt_feeder_create(owner.shared->collector, &feeder, &error), error);
    }
    Geant4Feeder(const Geant4Feeder &) = delete;
    Geant4Feeder &operator=(const Geant4Feeder &) = delete;
    ~Geant4Feeder()
    {
        tt_feeder_destroy(feeder);
    }

    /* Scores a step's true length, at the weight, energy and material of its start. A step that
     * the library refuses, as for a position that is not finite, is left out with a warning. */
    void add(const G4Step *step)
    {
        if (step->GetStepLength() == 0) {
            return;
        }
        const tt_step segment = segment_of(*step);
        tt_error error;
        const tt_status status = tt_feeder_add(feeder, &segment, &error);
        if (status == TT_BAD_INPUT) {
            G4Exception("tracktally", "TT002", JustWarning, error.message);
        } else {
            require(status, error);
        }
    }

  private:
    /* A path with no chord lies on this share of its length, as it does in a track file. */
    static constexpr double POINT_SHARE = 0x1p-60;

    tt_step segment_of(const G4Step &step) const
    {
        const G4StepPoint &before = *step.GetPreStepPoint();
        const G4ThreeVector start = before.GetPosition() / CLHEP::cm;
        const double path = step.GetStepLength() / CLHEP::cm;
        G4ThreeVector direction = step.GetDeltaPosition() / CLHEP::cm;
        double chord = direction.mag();
        if (chord < path * POINT_SHARE) {
            chord = path * POINT_SHARE;
            direction.set(0, 0, edge_rule == TT_EDGE_LOWER ? -1 : 1);
        } else {
            direction /= chord;
        }

        tt_step segment{};
        segment.size = sizeof segment;
        segment.x = start.x(), segment.y = start.y(), segment.z = start.z();
        segment.u = direction.x(), segment.v = direction.y(), segment.w = direction.z();
        segment.length = chord;
        /* Scattering and fields make a charged path longer than its chord. */
        segment.weight = before.GetWeight() * (path / chord);
        segment.energy = before.GetKineticEnergy() / CLHEP::eV;
        const G4Material *material = before.GetMaterial();
        segment.material = material != nullptr ? static_cast<int32_t>(material->GetIndex()) : -1;
        const G4Track *track = step.GetTrack();
        segment.particle = track != nullptr ? track->GetDefinition()->GetPDGEncoding() : 0;
        segment.time = before.GetGlobalTime() / CLHEP::second;
        segment.time_end = step.GetPostStepPoint()->GetGlobalTime() / CLHEP::second;
        return segment;
    }

    Geant4Tally owner;
    tt_edge_rule edge_rule;
    tt_feeder *feeder = nullptr;
};

} // namespace tracktally

#endif
