#!/usr/bin/python3
"""VTK's own reader and h5py find the same values as the CSV result holds."""
import csv
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

try:
    import h5py
    import numpy
    from vtkmodules import vtkFiltersVerdict, vtkIOXML
    from vtkmodules.util.numpy_support import vtk_to_numpy
except ImportError as missing:
    print(f"needs python3-vtk9 and python3-h5py ({missing})")
    sys.exit(77)

COMMAND = Path(os.environ.get("TT_BUILD", "build"), "tracktally").resolve()
BOX = Path(__file__).resolve().parents[1] / "meshes/text_20.vtk"
EIGENVALUE = Path(__file__).resolve().parents[1] / "openmc/eigenvalue/tracks.h5"
RESPONSE = "µSv/h <a&'b'>"
DATASETS = {"flux": "flux", RESPONSE: RESPONSE.replace("/", "%2F")}
MESHES = [
    ("vtr", "--x -4,-1,0.5,6 --y -5:5:4 --z -3:7:5", ("x", "y", "z")),
    ("vts", "--r 1:7:3 --phi 0:2:4 --z -3:7:5 --origin 1,0,2", ("r", "phi", "z")),
    ("vts", "--r 0:7:3 --theta 0.5:2:4 --phi 0:2:5", ("r", "theta", "phi")),
    # Nearly empty, so in bricks, and longer than a slab, with counts that divide neither.
    ("vtr", "--x -90:90:51 --y -90:90:59 --z -9:9:67", ("x", "y", "z")),
]
Row = dict[str, str]


def run(options: str) -> None:
    subprocess.run([str(COMMAND), "run", "--histories", "30", *options.split()], check=True)


def read_vtk(path: str) -> Any:
    kind = {"vtr": "Rectilinear", "vts": "Structured", "vtu": "Unstructured"}[path[-3:]]
    reader = getattr(vtkIOXML, f"vtkXML{kind}GridReader")()
    reader.SetFileName(path)
    reader.Update()
    return reader.GetOutput()


def read_with_volumes(path: str) -> Any:
    sizes = vtkFiltersVerdict.vtkCellSizeFilter()
    sizes.SetInputData(read_vtk(path))
    sizes.Update()
    return sizes.GetOutput()


def centres_of(grid: Any, corner_count: int) -> Any:
    corners = vtk_to_numpy(grid.GetCells().GetConnectivityArray()).reshape(-1, corner_count)
    return vtk_to_numpy(grid.GetPoints().GetData())[corners].mean(axis=1)


def cell_array(grid: Any, name: str) -> Any:
    return vtk_to_numpy(grid.GetCellData().GetArray(name))


def from_rows(rows: list[Row], shape: tuple[int, ...], column: str) -> Any:
    values = numpy.zeros(shape)
    for row in rows:
        values[tuple(int(row[index]) for index in ("group", "k", "j", "i"))] = float(row[column])
    return values


def check_geometry(grid: Any, edges: list[Any], rows: list[Row]) -> None:
    assert grid.GetDimensions() == tuple(len(axis) for axis in edges)
    for row in rows:
        i, j, k = (int(row[index]) for index in "ijk")
        cell = grid.GetCell(i + (len(edges[0]) - 1) * (j + (len(edges[1]) - 1) * k))
        corners = vtk_to_numpy(cell.GetPoints().GetData())
        centre = [float(row[axis]) for axis in "xyz"]
        # The mean of a curved cell's corners lies a little inside its centre.
        slack = 0.25 if "r" in row else 1e-9
        assert numpy.allclose(corners.mean(axis=0), centre, rtol=0, atol=slack), row


def check_mesh(extension: str, mesh: str, axes: tuple[str, ...]) -> None:
    run(f"{mesh} --energy 1,2e6,1e7 --response r.csv --nonzero -o a.csv -o a.h5 -o a.{extension}")
    with open("a.csv", newline="", encoding="utf-8") as table:
        rows = list(csv.DictReader(table))
    assert len(rows) > 20
    grid = read_vtk(f"a.{extension}")
    assert list(vtk_to_numpy(grid.GetFieldData().GetArray("energy_edges"))) == [1, 2e6, 1e7]
    with h5py.File("a.h5") as file:
        assert file.attrs["filetype"] == "tracktally result" and file.attrs["histories"] == 30
        assert file["provenance/walks"]["seed"][0] == 123
        assert file["mesh"][axes[0]].attrs["units"] == "cm"
        edges = [file["mesh"][axis][:] for axis in axes]
        check_geometry(grid, edges, rows)
        shape = (2, *(len(axis) - 1 for axis in reversed(edges)))
        for name, dataset in DATASETS.items():
            mean, deviation = (from_rows(rows, shape, name + end) for end in ("", "_sd"))
            assert numpy.array_equal(file["results"][dataset], mean)
            assert numpy.array_equal(file["results"][dataset + "_sd"], deviation)
            for group in range(2):
                values = cell_array(grid, f"{name}_g{group}")
                errors = cell_array(grid, f"{name}_g{group}_rel_err")
                assert numpy.array_equal(values, mean[group].ravel())
                assert numpy.allclose(errors * values, deviation[group].ravel(), 1e-14, 0)


def check_facets(mesh: str, facets: int) -> None:
    """The facets of each voxel fill it, and carry its values."""
    run(f"{mesh} --energy 1,2e6,1e7 -o a.csv -o a.vtu")
    with open("a.csv", newline="", encoding="utf-8") as table:
        rows = list(csv.DictReader(table))
    grid = read_with_volumes("a.vtu")
    assert grid.GetNumberOfCells() == facets
    volumes = cell_array(grid, "Volume")
    assert volumes.min() > 0
    indices = numpy.stack([cell_array(grid, index) for index in "ijk"], axis=1)
    centres = centres_of(grid, 8)
    for row in rows:
        own = (indices == [int(row[index]) for index in "ijk"]).all(axis=1)
        assert 0.99 < volumes[own].sum() / float(row["volume"]) < 1 + 1e-9, row
        assert (cell_array(grid, f"flux_g{row['group']}")[own] == float(row["flux"])).all()
        errors = cell_array(grid, f"flux_g{row['group']}_rel_err")[own]
        assert numpy.allclose(errors, float(row["rel_err"]), 1e-14, 0)
        distances = numpy.linalg.norm(centres[own] - [float(row[axis]) for axis in "xyz"], axis=1)
        assert distances.min() < 0.6, row


def check_tetrahedra() -> None:
    """Cells keep their order, and get a positive volume however the file turns them."""
    Path("box.vtk").write_text(BOX.read_text().replace("4 7 4 6 2", "4 4 7 6 2"))
    run("--mesh box.vtk --source point:0.5,1,1 -o a.csv -o a.h5 -o a.vtu")
    with open("a.csv", newline="", encoding="utf-8") as table:
        rows = list(csv.DictReader(table))
    grid = read_with_volumes("a.vtu")
    assert numpy.allclose(cell_array(grid, "Volume"), numpy.ones(6), 1e-14, 0)
    flux = from_rows(rows, (1, 1, 1, 6), "flux")
    assert numpy.array_equal(cell_array(grid, "flux"), flux.ravel()) and flux.min() > 0
    centres = [[float(row[axis]) for axis in "xyz"] for row in rows]
    assert numpy.array_equal(centres_of(grid, 4), centres)
    with h5py.File("a.h5") as file:
        assert numpy.array_equal(file["results/flux"], flux)
        corners = file["mesh/vertices"][:][file["mesh/connectivity"][:]]
        assert numpy.array_equal(corners.mean(axis=1), centres)


def check_diagnosis(extension: str, mesh: str) -> None:
    scoring = "--speed 1 --time 0,3,99 --response r.csv --diagnose --nonzero"
    run(f"{mesh} {scoring} -o a.csv -o a.h5 -o a.{extension}")
    with open("a.csv", newline="", encoding="utf-8") as table:
        rows = [row | {"group": row["time_bin"]} for row in csv.DictReader(table)]
    grid = read_vtk(f"a.{extension}")
    with h5py.File("a.h5") as file:
        for figure, empty in {"vov": 0, "top_share": 0, "top_history": -1}.items():
            for name in (figure, f"{RESPONSE}_{figure}"):
                values = file["results"][name.replace("/", "%2F")][:, 0]
                scored = from_rows(rows, values.shape, "flux") > 0
                expected = numpy.where(scored, from_rows(rows, values.shape, name), empty)
                assert scored[1].any() and numpy.array_equal(values, expected)
                for time in range(2):
                    cells = cell_array(grid, f"{name}_t{time}")
                    assert cells.dtype == values.dtype
                    assert numpy.array_equal(cells, expected[time].ravel())


def check_worst_tracks(tracks: Path) -> None:
    """The summary names the dataset of OpenMC's whose flights `extract` draws."""
    line = [str(COMMAND), "tally", str(tracks), *"--inactive 2 --cube 9,3 --diagnose -o a.h5".split()]
    summary = subprocess.run(line, check=True, capture_output=True, text=True).stderr
    named = re.findall(r"history (\d+) \(batch (\d+), generation (\d+), particle (\d+)\)", summary)
    assert len(named) == 5, summary
    only = ",".join(number for number, *_ in named)
    line = [str(COMMAND), "extract", str(tracks), "--inactive", "2", "--only", only, "-o", "a.vtp"]
    subprocess.run(line, check=True)
    reader = vtkIOXML.vtkXMLPolyDataReader()
    reader.SetFileName("a.vtp")
    reader.Update()
    lines = reader.GetOutput()
    points = vtk_to_numpy(lines.GetPoints().GetData())
    ends = points[vtk_to_numpy(lines.GetLines().GetConnectivityArray())].reshape(-1, 2, 3)
    with h5py.File(EIGENVALUE) as file:
        for number, *name in named:
            states = file["_".join(["track", *name])][:]
            places = numpy.stack([states["r"][axis] for axis in "xyz"], axis=1)
            moves = (places[:-1] != places[1:]).any(axis=1)
            own = cell_array(lines, "history") == int(number)
            assert numpy.array_equal(ends[own, 0], places[:-1][moves])
            assert numpy.allclose(ends[own, 1], places[1:][moves], rtol=0, atol=1e-9)
            assert numpy.array_equal(cell_array(lines, "weight")[own], states["wgt"][:-1][moves])


def check_series() -> None:
    run("--cube 3,2 --batches 3 -o a&b.pvd -o last.vtr")
    steps = list(ElementTree.parse("a&b.pvd").iter("DataSet"))
    assert [step.attrib["timestep"] for step in steps] == ["1", "2", "3"]
    fluxes = [cell_array(read_vtk(step.attrib["file"]), "flux") for step in steps]
    assert not numpy.array_equal(fluxes[0], fluxes[2])
    assert numpy.array_equal(fluxes[2], cell_array(read_vtk("last.vtr"), "flux"))


def check_time_bins(extension: str, mesh: str) -> None:
    bins = "--speed 2 --time 0,1,2.5,8 --materials 4,0 --energy 1,1e5,1e7"
    run(f"{mesh} {bins} --nonzero -o a.csv -o a.h5 -o a.{extension} -o t.pvd")
    with h5py.File("a.h5") as file:
        assert file["results"].attrs["axes"] == "time, material, group, k, j, i"
        assert list(file["time_edges"]) == [0, 1, 2.5, 8] and list(file["materials"]) == [4, 0]
        flux = file["results/flux"][()]
    wanted = numpy.zeros_like(flux)
    with open("a.csv", newline="", encoding="utf-8") as table:
        for row in csv.DictReader(table):
            indices = ("time_bin", "material_bin", "group", "k", "j", "i")
            wanted[tuple(int(row[index]) for index in indices)] = float(row["flux"])
    assert numpy.array_equal(flux, wanted) and flux[:, 1, 1].any(axis=(1, 2, 3)).all()
    steps = list(ElementTree.parse("t.pvd").iter("DataSet"))
    assert [step.attrib["timestep"] for step in steps] == ["0.5", "1.75", "5.25"]
    whole = read_vtk(f"a.{extension}")
    for time, step in enumerate(steps):
        assert step.attrib["file"] == f"t_{time}.{extension}"
        frame = read_vtk(step.attrib["file"])
        edges = vtk_to_numpy(frame.GetFieldData().GetArray("time_edges"))
        assert list(edges) == [0, 1, 2.5, 8][time : time + 2]
        assert numpy.array_equal(cell_array(frame, "flux_g1_m0"), flux[time, 1, 1].ravel())
        assert numpy.array_equal(cell_array(whole, f"flux_g1_m0_t{time}"), flux[time, 1, 1].ravel())
    subprocess.run([str(COMMAND), "merge", "a.h5", "-o", "m.pvd"], check=True)
    assert Path(f"m_2.{extension}").read_bytes() == Path(f"t_2.{extension}").read_bytes()


def check_source_rate() -> None:
    run("--cube 3,2 -o plain.vtr --and --cube 3,2 --source-rate 2.5e8 -o rate.vtr -o rate.h5")
    plain, scaled = read_vtk("plain.vtr"), read_vtk("rate.vtr")
    assert scaled.GetFieldData().GetArray("source_rate").GetValue(0) == 2.5e8
    assert numpy.allclose(cell_array(scaled, "flux"), 2.5e8 * cell_array(plain, "flux"), 1e-13, 0)
    assert numpy.allclose(cell_array(scaled, "flux_rel_err"), cell_array(plain, "flux_rel_err"))
    with h5py.File("rate.h5") as file:
        assert file.attrs["source_rate"] == 2.5e8 and file.attrs["version"][0] == 2
        assert file["results/flux_sd"].attrs["units"] == "1/cm^2 per second"
        assert numpy.array_equal(file["results/flux"][0].ravel(), cell_array(scaled, "flux"))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        Path("r.csv").write_text(f"energy_low,energy_high,{RESPONSE}\n0,1e7,3\n", encoding="utf-8")
        for mesh in MESHES:
            check_mesh(*mesh)
        check_facets("--r 0:7:3 --z -3:7:2", 3 * 48 * 2)
        check_facets("--r 1:7:3 --phi 0,0.1,2,5 --z -3:7:2 --origin 1,0,2", 3 * (1 + 15 + 23) * 2)
        check_facets("--r 0:7:3 --theta 0,1,pi --phi 0,4,2pi", 3 * (8 + 17) * (31 + 18))
        check_facets("--x -4,-1,0.5,6 --y -5:5:4 --z -3:7:5", 3 * 4 * 5)
        check_tetrahedra()
        check_series()
        for extension, shape, _ in MESHES[1::2]:
            check_diagnosis(extension, shape)
        subprocess.run([COMMAND, "convert", EIGENVALUE, "-o", "fast.h5"], check=True)
        check_worst_tracks(EIGENVALUE)
        check_worst_tracks(Path("fast.h5"))
        check_source_rate()
        check_time_bins("vts", "--r 0:7:3 --phi 0:6:8 --z -3:7:5")
        check_time_bins("vtr", "--x -40:40:31 --y -40:40:29 --z -9:9:17")  # in bricks


if __name__ == "__main__":
    main()
