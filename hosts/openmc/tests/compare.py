"""Runs models in plain OpenMC and in openmc-tracktally with one seed, and compares statepoints.

    compare.py OPENMC_PREFIX PROGRAM [unittest's arguments]

The continuous-energy cases need OPENMC_CROSS_SECTIONS, with H1, O16, U233 and photon data.
"""
import contextlib
import os
import re
import subprocess
import sys
import tempfile
import unittest
import warnings
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import openmc

import models
from models import TAKEN, flux, regular
from shaken_cube import shaken_cube, write_vtk

PREFIX, PROGRAM = (Path(argument).resolve() for argument in sys.argv[1:3])
BUILT_WITH = (PREFIX / "lib/cmake/OpenMC/OpenMCTargets.cmake").read_text()
HAS_MPI, HAS_MOAB = "MPI::" in BUILT_WITH, "dagmc" in BUILT_WITH
BUILDS_TREE = "Building adaptive k-d tree"


def datasets(path: Path) -> dict[str, Any]:
    found: dict[str, Any] = {}

    def note(name: str, item: Any) -> None:
        if isinstance(item, h5py.Dataset) and not name.startswith("runtime"):
            found[name] = item[()]

    with h5py.File(path) as file:
        file.visititems(note)
    return found


class Comparison(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        warnings.simplefilter("ignore", openmc.IDWarning)  # of equal filters, which it merges
        openmc.reset_auto_ids()
        self.tolerance = 1e-12  # of a bin, as a share of the largest
        self.use(models.build(models.multigroup_materials(self.folder), multigroup=True))

    def use(self, model: Any) -> None:
        self.model, self.settings = model, model.settings
        model.tallies = models.mesh_tallies() + models.filter_tallies(model)

    def use_continuous_energy(self) -> None:
        if "OPENMC_CROSS_SECTIONS" not in os.environ:
            self.skipTest("OPENMC_CROSS_SECTIONS is not set")
        self.use(models.build(models.continuous_materials(), multigroup=False))

    def use_eigenvalue(self) -> None:
        self.settings.run_mode = "eigenvalue"
        self.settings.batches, self.settings.inactive = 5, 2
        self.settings.generations_per_batch = 2
        self.settings.source = openmc.IndependentSource(space=openmc.stats.Box([-2] * 3, [2] * 3))

    def use_weight_windows(self) -> None:
        lower = np.geomspace(0.5, 0.02, 27).reshape(3, 3, 3)
        self.settings.weight_windows = openmc.WeightWindows(
            regular((3, 3, 3), 10), lower, upper_bound_ratio=4.0, energy_bounds=[0, 2e7])
        self.settings.weight_window_checkpoints = {"surface": True, "collision": True}
        self.settings.particles = 200

    def unstructured(self, vertices: Any, cells: Any, **options: Any) -> Any:
        if not HAS_MOAB:
            self.skipTest("this OpenMC has no MOAB")
        self.tolerance = 1e-7  # OpenMC moves every crossing of a face by 1e-8 cm
        path = self.folder / f"mesh{len(list(self.folder.glob('*.vtk')))}.vtk"
        return openmc.UnstructuredMesh(write_vtk(path, vertices, cells), "moab", **options)

    def use_tetrahedra(self) -> Any:
        """A cube with a hollow, given in mm, and with a vertex at the point source."""
        vertices, cells = shaken_cube(4, 80)
        vertices[len(vertices) // 2] = 0
        solid = np.linalg.norm(vertices[cells].mean(axis=1) - [40, 0, 0], axis=1) > 30
        mesh = self.unstructured(vertices, cells[solid], length_multiplier=0.1)
        moved = openmc.MeshFilter(mesh)
        moved.translation = (0.7, -1.1, 2.0)
        groups, times = openmc.EnergyFilter(models.GROUP_EDGES), openmc.TimeFilter([0, 1e-8, 1])
        self.model.tallies = [flux(TAKEN, mesh), flux(TAKEN, groups, moved),
                              flux(TAKEN, times, mesh, groups)]
        self.settings.particles = 100
        return mesh

    def launch(self, name: str, program: Path, *arguments: str, ranks: int = 1) -> str:
        folder = self.folder / name
        folder.mkdir(exist_ok=True)
        self.model.export_to_model_xml(folder / "model.xml")
        launcher = [str(PREFIX / "bin/mpiexec"), "-n", str(ranks)] if ranks > 1 else []
        done = subprocess.run([*launcher, str(program), "--threads", "3", *arguments], cwd=folder,
                              env={**os.environ, "OMP_WAIT_POLICY": "passive"},
                              capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stdout[-2000:] + done.stderr)
        self.assertNotIn("non-deterministic", done.stderr)  # as when the fission bank overflows
        return done.stdout

    def compare(self, *arguments: str, ranks: int = 1) -> list[str]:
        """Checks each tally's fate and every statepoint, and gives the statepoints' names."""
        self.launch("plain", PREFIX / "bin/openmc", *arguments, ranks=ranks)
        output = self.launch("ours", PROGRAM, *arguments, ranks=ranks)
        for tally in self.model.tallies:
            said = re.findall(rf"tracktally: tally {tally.id} (.*)", output)
            self.assertIn(tally.name, said[0])
            if tally.name == TAKEN:
                scored, borderline = map(int, re.findall(r"\d+", said[1])[:2])
                self.assertGreater(scored, borderline, f"tally {tally.id}")
        names = sorted(path.name for path in self.folder.glob("plain/statepoint*"))
        self.assertTrue(names)
        self.assertEqual(names, sorted(path.name for path in self.folder.glob("ours/statepoint*")))
        for name in names:
            self.assert_same(self.folder / "ours" / name, self.folder / "plain" / name)
        return names

    def assert_same(self, path: Path, plain_path: Path) -> None:
        ours, plain = datasets(path), datasets(plain_path)
        self.assertEqual(ours.keys(), plain.keys())
        for tally in self.model.tallies:
            self.assertTrue(plain[f"tallies/tally {tally.id}/results"].any(), tally.id)
        for name, expected in plain.items():
            with self.subTest(file=path.name, dataset=name):
                if name.endswith("/results"):
                    for power in range(expected.shape[2]):
                        sums = expected[..., power]
                        np.testing.assert_allclose(ours[name][..., power], sums, rtol=1e-9,
                                                   atol=self.tolerance * np.nanmax(abs(sums)))
                elif np.asarray(expected).dtype.kind == "f":
                    np.testing.assert_allclose(ours[name], expected, rtol=1e-9)
                else:
                    np.testing.assert_array_equal(ours[name], expected)

    def test_fixed_source(self) -> None:
        self.settings.statepoint = {"batches": [1, 4]}
        self.assertEqual(len(self.compare()), 2)

    def test_eigenvalue(self) -> None:
        self.use_eigenvalue()
        self.compare()

    def test_lattice_on_mesh_planes(self) -> None:
        fuel, water = self.model.materials
        pin = openmc.ZCylinder(r=1)
        universe = openmc.Universe(cells=[openmc.Cell(fill=fuel, region=-pin),
                                          openmc.Cell(fill=water, region=+pin)])
        lattice = openmc.RectLattice()
        lattice.lower_left, lattice.pitch = (-10, -10), (2.5, 2.5)
        lattice.universes = [[universe] * 8] * 8
        box = openmc.model.RectangularParallelepiped(*[-10, 10] * 3, boundary_type="reflective")
        core = openmc.Cell(fill=lattice, region=-box)
        self.model.geometry = openmc.Geometry([core])
        self.settings.source = self.settings.source[1]  # 0.15.3 loses those born on a lattice edge
        nested = openmc.CellFilter([core, *universe.cells.values()])  # a flight matches two
        self.model.tallies = models.mesh_tallies() + [flux(TAKEN, nested, regular((8, 8, 2), 10))]
        self.compare()

    def test_beam_between_planes(self) -> None:
        self.settings.source = self.settings.source[2]
        self.settings.source[0].space = openmc.stats.Box((-7, -7, -9), (7, 7, -9))
        self.model.tallies = [flux(TAKEN, regular((5, 8, 3)))]
        self.compare()
        left = re.findall(r"left (\d+) borderline", self.launch("ours", PROGRAM))
        self.assertLess(int(left[0]), self.settings.particles / 10)

    def test_event_based(self) -> None:
        self.compare("--event")

    def test_run_from_python(self) -> None:
        self.model.tallies = [flux(TAKEN, regular((5, 5, 5)))]
        means = []
        for program in PREFIX / "bin/openmc", PROGRAM:
            path = self.model.run(cwd=self.folder / program.name, openmc_exec=str(program),
                                  threads=1, output=False)
            with openmc.StatePoint(path) as statepoint:
                means.append(statepoint.get_tally(name=TAKEN).mean)
        np.testing.assert_allclose(means[1], means[0], rtol=1e-9)

    def test_weight_windows(self) -> None:
        self.use_weight_windows()
        if hasattr(self.settings, "shared_secondary_bank"):
            self.settings.shared_secondary_bank = False
        self.compare()

    def test_shared_secondary_bank(self) -> None:
        if not hasattr(self.settings, "shared_secondary_bank"):
            self.skipTest("this OpenMC has none")
        self.use_weight_windows()
        self.settings.shared_secondary_bank = True
        self.compare()

    def test_weight_window_generator(self) -> None:
        self.settings.weight_window_generators = openmc.WeightWindowGenerator(
            regular((2, 2, 2)), models.GROUP_EDGES, on_the_fly=False)
        self.compare()
        self.assertIn("it generates weight windows", self.launch("ours", PROGRAM))

    def test_survival_biasing_and_time_cutoff(self) -> None:
        self.settings.survival_biasing = True
        self.settings.cutoff = {"time_neutron": 5e-8}
        self.compare()

    def test_birth_after_the_time_cutoff(self) -> None:
        """OpenMC moves such a particle backwards, and scores a negative length."""
        self.settings.cutoff = {"time_neutron": 1e-8}
        self.settings.source[1].time = openmc.stats.Uniform(0, 1.2e-8)
        self.model.tallies = [flux(TAKEN, regular((5, 8, 3)))]
        self.compare()

    def test_another_library_is_refused(self) -> None:
        library = self.folder / "libopenmc.so"
        library.write_bytes((PREFIX / "lib" / library.name).read_bytes() + bytes(1))
        done = subprocess.run([PROGRAM], cwd=self.folder, capture_output=True, text=True, check=False,
                              env={**os.environ, "LD_LIBRARY_PATH": f"{self.folder}:{PREFIX}/lib"})
        self.assertEqual(done.returncode, 1)
        self.assertIn(f"{library} is not the library", done.stderr)

    def test_triggers(self) -> None:
        triggers = [openmc.Trigger("rel_err", 0.05), openmc.Trigger("rel_err", 1, ignore_zeros=True)]
        for fate, trigger in zip((TAKEN, "ignores zeros"), triggers):
            trigger.scores = ["flux"]
            self.model.tallies.append(flux(fate, regular((2, 2, 2)), triggers=[trigger]))
        self.settings.trigger_active, self.settings.trigger_max_batches = True, 60
        self.settings.trigger_batch_interval = 1
        last = int(self.compare()[-1].split(".")[1])
        self.assertTrue(self.settings.batches < last < 60, last)

    def restart(self, ranks: int = 1) -> None:
        self.settings.statepoint = {"batches": [3, self.settings.batches]}
        self.settings.sourcepoint = {"batches": [3, self.settings.batches]}
        first, last = self.compare(ranks=ranks)
        for name in "plain", "ours":
            (self.folder / name / last).unlink()
        self.assertIn(last, self.compare("--restart", first, ranks=ranks))

    def test_restart(self) -> None:
        self.restart()

    def test_eigenvalue_restart(self) -> None:
        self.use_eigenvalue()
        self.restart()

    def test_separate_tallies(self) -> None:
        self.model.tallies = [flux("separate", regular((2, 2, 2)))]
        path = self.folder / "model.xml"
        self.model.export_to_model_xml(path)
        separate = "<tallies><assume_separate>true</assume_separate>"
        path.write_text(path.read_text().replace("<tallies>", separate))
        self.compare(str(path))

    def test_random_ray(self) -> None:
        with contextlib.chdir(self.folder):
            self.model = openmc.examples.random_ray_lattice()
        self.model.materials.cross_sections = str(self.folder / "mgxs.h5")
        self.model.settings.batches, self.model.settings.inactive = 3, 1
        self.model.tallies = [flux("random ray", regular((2, 2), 1.26))]
        self.compare()

    def test_too_many_groups(self) -> None:
        times = openmc.TimeFilter(np.linspace(0, 1, 50002))
        groups = openmc.EnergyFilter(models.GROUP_EDGES)
        self.model.tallies = [flux("more than 100000", regular((1, 1, 1)), groups, times)]
        self.compare()

    def test_tetrahedra(self) -> None:
        mesh = self.use_tetrahedra()
        self.settings.source = [self.settings.source[0], openmc.IndependentSource(
            space=openmc.stats.MeshSpatial(mesh), energy=self.settings.source[0].energy)]
        self.compare(ranks=2 if HAS_MPI else 1)
        self.assertNotIn(BUILDS_TREE, self.launch("ours", PROGRAM))

    def test_tetrahedra_with_a_direction_that_has_drifted(self) -> None:
        self.use_tetrahedra()
        stretched = np.array([0.6, 0.48, 0.64]) * (1 + 1e-10)  # as after many collisions
        path = self.folder / "source.h5"
        openmc.write_source_file([openmc.SourceParticle((1, 2, 3), stretched, E=2e6)], path)
        self.settings.source = openmc.FileSource(path)
        self.compare()
        self.assertNotIn(BUILDS_TREE, self.launch("ours", PROGRAM))

    def test_tetrahedra_with_a_beam_in_a_face(self) -> None:
        self.use_tetrahedra()
        self.settings.source[2].space = openmc.stats.Point((-8, 1, -9))
        self.compare()
        self.assertEqual(self.launch("ours", PROGRAM).count(BUILDS_TREE), 1)

    def test_tetrahedra_that_openmc_scores_too(self) -> None:
        mesh = self.use_tetrahedra()
        self.settings.source = self.settings.source[:2]
        vertices, cells = shaken_cube(1, 5)
        twice = self.unstructured(np.vstack([vertices, vertices + 1]), np.vstack([cells, cells + 8]))
        self.model.tallies += [flux("estimator", mesh, estimator="collision"),
                               flux("overlap", twice)]
        self.compare()

    @unittest.skipUnless(HAS_MPI, "this OpenMC has no MPI")
    def test_ranks(self) -> None:
        self.compare(ranks=2)

    @unittest.skipUnless(HAS_MPI, "this OpenMC has no MPI")
    def test_ranks_eigenvalue_restart(self) -> None:
        self.use_eigenvalue()
        self.restart(ranks=2)

    @unittest.skipUnless(HAS_MPI, "this OpenMC has no MPI")
    def test_ranks_without_reduction(self) -> None:
        self.settings.no_reduce = True
        self.model.tallies = [tally for tally in self.model.tallies if not tally.higher_moments]
        self.compare(ranks=2)

    def test_continuous_energy_with_photons(self) -> None:
        self.use_continuous_energy()
        self.settings.photon_transport = True
        self.settings.particles = 200
        self.compare()

    def test_energy_function_that_is_not_finite(self) -> None:
        self.use_continuous_energy()
        table = openmc.EnergyFunctionFilter([1e-5, 1e-2, 2e7], [0.0, 1.0, 2.0])
        table.interpolation = "log-log"  # NaN from the 0
        self.model.tallies = [flux(TAKEN, regular((5, 8, 3)), table)]
        last = self.compare()[-1]
        sums = datasets(self.folder / "ours" / last)[f"tallies/tally {self.model.tallies[0].id}/results"]
        self.assertTrue(np.isnan(sums).any())

    def test_continuous_energy_eigenvalue(self) -> None:
        self.use_continuous_energy()
        self.use_eigenvalue()
        self.settings.particles = 200
        self.compare()


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[3:])
