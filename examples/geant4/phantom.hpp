/* The Geant4 side of the example, which knows nothing of tracktally: a beam into a water cube. */
#ifndef PHANTOM_HPP
#define PHANTOM_HPP

#include <G4Box.hh>
#include <G4EmStandardPhysics.hh>
#include <G4LogicalVolume.hh>
#include <G4NistManager.hh>
#include <G4PVPlacement.hh>
#include <G4ParticleGun.hh>
#include <G4ParticleTable.hh>
#include <G4SystemOfUnits.hh>
#include <G4VModularPhysicsList.hh>
#include <G4VUserDetectorConstruction.hh>
#include <G4VUserPrimaryGeneratorAction.hh>

constexpr double HALF_WIDTH_CM = 15;

struct Phantom : G4VUserDetectorConstruction {
    G4VPhysicalVolume *Construct() override
    {
        G4VPhysicalVolume *world = place("world", "G4_AIR", 1.2 * HALF_WIDTH_CM * cm, nullptr);
        place("water", "G4_WATER", HALF_WIDTH_CM * cm, world->GetLogicalVolume());
        return world;
    }

  private:
    static G4VPhysicalVolume *place(const char *name, const char *material, double half_width,
                                    G4LogicalVolume *mother)
    {
        auto *box = new G4Box(name, half_width, half_width, half_width);
        auto *volume = new G4LogicalVolume(
            box, G4NistManager::Instance()->FindOrBuildMaterial(material), name);
        return new G4PVPlacement(nullptr, {}, volume, name, mother, false, 0);
    }
};

struct Physics : G4VModularPhysicsList {
    Physics()
    {
        SetVerboseLevel(0);
        RegisterPhysics(new G4EmStandardPhysics(0));
    }
};

/* 6 MeV photons along z, unless /gun/ commands say otherwise. */
class Beam : public G4VUserPrimaryGeneratorAction
{
  public:
    Beam()
    {
        gun.SetParticleDefinition(G4ParticleTable::GetParticleTable()->FindParticle("gamma"));
        gun.SetParticleEnergy(6 * MeV);
        gun.SetParticlePosition({0, 0, -1.1 * HALF_WIDTH_CM * cm});
        gun.SetParticleMomentumDirection({0, 0, 1});
    }
    void GeneratePrimaries(G4Event *event) override
    {
        gun.GeneratePrimaryVertex(event);
    }

  private:
    G4ParticleGun gun;
};

#endif
