"""Prints what a mesh tally costs in plain OpenMC and in openmc-tracktally.

The cost is a run's time less that of a run with no tally. The exit status is 1 if they disagree.
"""
import argparse
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import openmc

from shaken_cube import shaken_cube, write_vtk

VOXELS, WIDTH, BATCHES = 101, 0.25, 10
CUT_VOXELS = 26  # along each edge of the mesh of tetrahedra


def one_medium(folder: Path, histories: int, mean_free_path: float) -> Any:
    """A point source in a cube of 2 m, with a scattering ratio of 0.9."""
    groups = openmc.mgxs.EnergyGroups([0, 2e7])
    data = openmc.XSdata("medium", groups)
    data.order = 0
    data.set_total([1 / mean_free_path])
    data.set_absorption([0.1 / mean_free_path])
    data.set_scatter_matrix(np.array([[[0.9 / mean_free_path]]]))
    library = openmc.MGXSLibrary(groups)
    library.add_xsdata(data)
    library.export_to_hdf5(str(folder / "groups.h5"))
    medium = openmc.Material()
    medium.set_density("macro", 1.0)
    medium.add_macroscopic("medium")

    model = openmc.Model(materials=openmc.Materials([medium]))
    model.materials.cross_sections = str(folder / "groups.h5")
    world = openmc.model.RectangularParallelepiped(*[-100, 100] * 3, boundary_type="vacuum")
    model.geometry = openmc.Geometry([openmc.Cell(fill=medium, region=-world)])
    model.settings = openmc.Settings(
        energy_mode="multi-group", run_mode="fixed source", batches=BATCHES,
        particles=histories // BATCHES, output={"tallies": False, "summary": False},
        source=openmc.IndependentSource(energy=openmc.stats.Discrete([1e6], [1.0])))
    return model


def mesh_tally(folder: Path, tetrahedra: bool) -> Any:
    reach = VOXELS * WIDTH / 2
    if tetrahedra:
        path = write_vtk(folder / "mesh.vtk", *shaken_cube(CUT_VOXELS, reach))
        mesh = openmc.UnstructuredMesh(path, "moab")
    else:
        mesh = openmc.RegularMesh()
        mesh.dimension = [VOXELS] * 3
        mesh.lower_left, mesh.upper_right = [-reach] * 3, [reach] * 3
    tally = openmc.Tally()
    tally.filters, tally.scores = [openmc.MeshFilter(mesh)], ["flux"]
    return tally


def run(program: Path, folder: Path) -> tuple[float, float]:
    """Gives the wall and CPU seconds of one run."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run([program], cwd=folder, stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (time.perf_counter() - start,
            after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def means(folder: Path) -> Any:
    with openmc.StatePoint(folder / f"statepoint.{BATCHES}.h5") as statepoint:
        return next(iter(statepoint.tallies.values())).mean


def measure(options: argparse.Namespace, mean_free_path: float) -> bool:
    """Prints one table, and tells whether the two tallies agree."""
    plain = options.prefix.resolve() / "bin/openmc"
    programs = {"no tally": plain, "OpenMC": plain, "tracktally": options.program.resolve()}
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        model = one_medium(root, int(options.histories), mean_free_path)
        for name in programs:
            model.tallies = [] if name == "no tally" else [mesh_tally(root, options.tetrahedra)]
            (root / name).mkdir()
            model.export_to_model_xml(root / name / "model.xml")
        seconds = np.min([[run(program, root / name) for name, program in programs.items()]
                          for _ in range(options.repeats)], axis=0)
        ours, theirs = means(root / "tracktally"), means(root / "OpenMC")

    costs = seconds - seconds[0]
    print(f"\nMean free path {mean_free_path} cm")
    print(f"{'seconds':12}{'wall':>10}{'CPU':>10}{'wall cost':>10}{'CPU cost':>10}")
    for name, times, cost in zip(programs, seconds, costs):
        print(f"{name:12}" + "".join(f"{value:10.2f}" for value in (*times, *cost)))
    print(f"{'their cost over ours':32}" + "".join(f"{s:10.1f}" for s in costs[1] / costs[2]))
    # OpenMC may give the first 1e-8 cm of a flight to the next voxel: allow that ten times a bin.
    # In tetrahedra it moves every crossing by as much, and the mean crossing is far over 0.01 cm.
    allowance = (1e-6 if options.tetrahedra else 1e-9) * theirs + 1e-7 / options.histories
    disagreeing = np.count_nonzero(~(abs(ours - theirs) <= allowance))
    print(f"{disagreeing} of {theirs.size} bins disagree", flush=True)
    return not disagreeing


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="where OpenMC is installed")
    parser.add_argument("program", type=Path, help="openmc-tracktally")
    parser.add_argument("--histories", type=float, default=1e6)
    parser.add_argument("--mean-free-paths", type=float, nargs="+", default=[1, 3, 10], help="cm")
    parser.add_argument("--repeats", type=int, default=3, help="the fastest one counts")
    parser.add_argument("--tetrahedra", action="store_true", help="needs an OpenMC with MOAB")
    options = parser.parse_args()
    cells = (f"{6 * CUT_VOXELS ** 3} tetrahedra" if options.tetrahedra
             else f"{VOXELS}^3 voxels of {WIDTH} cm")
    print(f"OpenMC {openmc.__version__}, {options.histories:.0f} histories in {BATCHES} batches, "
          f"{cells}")
    agreements = [measure(options, path) for path in options.mean_free_paths]
    return 0 if all(agreements) else 1


if __name__ == "__main__":
    sys.exit(main())
