"""Small OpenMC models, and tallies whose names say what must become of them."""
from pathlib import Path
from typing import Any

import numpy as np
import openmc

GROUP_EDGES = [1e-5, 1e3, 2e7]
TAKEN = "is taken over"


def multigroup_materials(folder: Path) -> Any:
    groups = openmc.mgxs.EnergyGroups(GROUP_EDGES)
    library = openmc.MGXSLibrary(groups)
    materials = openmc.Materials()
    for name, fission in ("fuel", 0.02), ("water", 0.0):
        data = openmc.XSdata(name, groups)
        data.order = 0
        data.set_total([0.3, 0.6])
        data.set_absorption([0.03, 0.1])
        data.set_scatter_matrix(np.array([[[0.2], [0.07]], [[0.0], [0.5]]]))
        if fission:
            data.set_fission([fission / 2, fission])
            data.set_nu_fission([fission, 2.5 * fission])
            data.set_chi([1.0, 0.0])
        data.set_inverse_velocity([1e-9, 1e-8])
        library.add_xsdata(data)
        material = openmc.Material(name=name)
        material.set_density("macro", 1.0)
        material.add_macroscopic(name)
        materials.append(material)
    materials.cross_sections = str(folder / "groups.h5")
    library.export_to_hdf5(materials.cross_sections)
    return materials


def continuous_materials() -> Any:
    fuel, water = openmc.Material(name="fuel"), openmc.Material(name="water")
    for nuclide, share in ("U233", 0.05), ("H1", 0.66), ("O16", 0.33):
        fuel.add_nuclide(nuclide, share)
    water.add_nuclide("H1", 2)
    water.add_nuclide("O16", 1)
    fuel.set_density("g/cm3", 2.0)
    water.set_density("g/cm3", 0.5)
    return openmc.Materials([fuel, water])


def build(materials: Any, multigroup: bool) -> Any:
    """A ball of fuel in a rod of water, in a box. Every wall lies on a surface of some mesh."""
    fuel, water = materials
    ball, rod, floor = openmc.Sphere(r=4), openmc.ZCylinder(r=6), openmc.YPlane(0)
    box = openmc.model.RectangularParallelepiped(-10, 10, -10, 10, -10, 10, boundary_type="vacuum")
    box.zmin.boundary_type = "reflective"
    box.xmin.boundary_type = box.xmax.boundary_type = "periodic"
    box.xmin.periodic_surface = box.xmax
    model = openmc.Model(materials=materials)
    model.geometry = openmc.Geometry([
        openmc.Cell(fill=fuel, region=-ball),
        openmc.Cell(fill=water, region=+ball & -rod & -box),
        openmc.Cell(fill=water, region=+rod & +floor & -box),
        # OpenMC 0.15.3 crashes in a multigroup void.
        openmc.Cell(fill=water if multigroup else None, region=+rod & -floor & -box),
    ])
    settings = model.settings
    settings.energy_mode = "multi-group" if multigroup else "continuous-energy"
    settings.run_mode = "fixed source"
    settings.batches, settings.particles = 4, 400
    settings.output = {"tallies": False, "summary": False}
    energy = openmc.stats.Discrete([2e6], [1.0])
    settings.source = [
        openmc.IndependentSource(space=openmc.stats.Point(), energy=energy, strength=2.0),
        openmc.IndependentSource(space=openmc.stats.Box([-9] * 3, [9] * 3), energy=energy),
        # Within an outer plane and an inner one of the regular mesh.
        openmc.IndependentSource(space=openmc.stats.Point((-8, 0, -9)), energy=energy,
                                 angle=openmc.stats.Monodirectional((0, 0, 1)), strength=0.5),
    ]
    return model


def regular(shape: tuple[int, ...], reach: float = 8.0) -> Any:
    mesh = openmc.RegularMesh()
    mesh.dimension = shape
    mesh.lower_left, mesh.upper_right = [-reach] * len(shape), [reach] * len(shape)
    return mesh


def flux(fate: str, *filters: Any, **settings: Any) -> Any:
    tally = openmc.Tally(name=fate)
    tally.filters = [openmc.MeshFilter(f) if isinstance(f, openmc.MeshBase) else f for f in filters]
    tally.scores = ["flux"]
    for name, value in settings.items():
        setattr(tally, name, value)
    return tally


def mesh_tallies() -> list[Any]:
    rectilinear = openmc.RectilinearMesh()
    rectilinear.x_grid, rectilinear.y_grid = [-8, -1, 0.3, 10], [-12, 0, 0.1, 2, 7]
    rectilinear.z_grid = [-10, 0, 5]
    circle, half = np.linspace(0, 2 * np.pi, 9), [0, 1, np.pi]
    theta, z = [0, 0.4, 1.3, 2, np.pi], [-10, -3, 0, 8]
    cylinder, sphere = openmc.CylindricalMesh, openmc.SphericalMesh
    meshes = [
        regular((5, 8, 3)), regular((7, 4)), regular((6,)), rectilinear,
        cylinder([0, 2, 6, 9], z), cylinder([0, 2, 6, 9], z, circle),
        cylinder([2, 3, 7], z, [0, 1, 2 * np.pi], origin=(1, -2, 0.5)),
        sphere([0, 1, 4, 9]), sphere([0, 1, 4, 9], circle, theta),
        sphere([2, 3, 7], [0, np.pi, 2 * np.pi], [0, 1, np.pi], origin=(1, -2, 0.5)),
    ]
    tallies = [flux(TAKEN, mesh) for mesh in meshes]
    for mesh in meshes[0], meshes[6]:
        moved = openmc.MeshFilter(mesh)
        moved.translation = (0.7, -1.1, 2.0)
        if hasattr(moved, "rotation") and mesh is meshes[6]:
            moved.rotation = (10, 20, 30)
        tallies.append(flux(TAKEN, moved))
    return tallies + [
        flux("partial angle", cylinder([0, 2, 6], z, half)),
        flux("partial angle", sphere([0, 2, 6], half)),
        flux("partial angle", sphere([0, 2, 6], circle, [0, 1, 2])),
        flux("equator", sphere([0, 2, 6], circle, [0, np.pi / 2, np.pi])),
    ]


def filter_tallies(model: Any) -> list[Any]:
    mesh = openmc.MeshFilter(regular((4, 3, 5)))
    groups = openmc.EnergyFilter(GROUP_EDGES)
    particles = openmc.ParticleFilter(["photon", "neutron", "electron"])
    dose = openmc.EnergyFunctionFilter([1.0, 1e4, 3e6, 2e7], [1.0, 5.0, 400.0, 600.0])
    dose.interpolation = "log-log"
    signed = openmc.EnergyFunctionFilter([1e-5, 2e7], [-1.0, 30.0])
    materials = openmc.MaterialFilter(model.materials)
    cells = openmc.CellFilter(list(model.geometry.get_all_cells().values()))
    times = openmc.TimeFilter([0, 2e-9, 1e-8, 1e-7, 1])
    taken: list[tuple[Any, ...]] = [
        (mesh, groups), (groups, mesh), (particles, mesh, groups), (groups, mesh, materials),
        (materials, groups, mesh, particles, cells),
        (times, mesh), (mesh, openmc.TimeFilter([1e-9, 5e-9, 1]), groups),
    ]
    if model.settings.energy_mode == "continuous-energy":
        source_on_edge = openmc.EnergyFilter([1.0, 1e3, 1e5, 2e6, 3e6])
        taken += [(mesh, source_on_edge), (dose, particles, mesh), (mesh, signed),
                  (groups, mesh, dose, particles)]
        for rule in sorted(openmc.EnergyFunctionFilter.INTERPOLATION_SCHEMES.values()):
            table = openmc.EnergyFunctionFilter([1.0, 1e2, 1e4, 3e6, 2e7], [2.0, 1.0, 5.0, 40.0, 60.0])
            table.interpolation = rule
            taken.append((mesh, table))
    return [flux(TAKEN, *filters) for filters in taken] + [
        flux(TAKEN, mesh, groups, higher_moments=True),
        flux("no mesh", groups),
        flux("several mesh", mesh, regular((2, 2, 2))),
        flux("type polar", mesh, openmc.PolarFilter(3)),
        flux("other than flux", mesh, groups, scores=["flux", "total"]),
        flux("other than flux", times, mesh, scores=["absorption"]),
        flux("estimator", mesh, estimator="collision"),
    ]
