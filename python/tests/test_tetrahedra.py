"""Tetrahedra from arrays, mesh files and results."""

import importlib.util
import unittest
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import tracktally as tt

FILES = Path(__file__).parents[2] / "tests/meshes"
# A box of 1 x 2 x 3 cm, as in those files.
VERTICES = np.array([[x, y, z] for x in (0, 1) for y in (0, 2) for z in (3, 0)])
CELLS = np.array(
    [[0, 1, 3, 5], [3, 0, 5, 4], [4, 5, 3, 7], [3, 0, 4, 2], [7, 3, 4, 2], [7, 4, 6, 2]]
)
FLUX = [0.5, 0.25, 0.25, 0, 0, 0]


def flux_of_one_track(mesh: tt.Mesh) -> list[float]:
    tally = tt.Tally(mesh)
    tally.score([[-1, 0.5, 0.75]], [1, 0, 0], length=5)
    tally.end_batch(histories=1)
    return [float(value) for value in tally.flux().mean[0, :, 0, 0]]


class Tetrahedra(unittest.TestCase):
    def test_arrays_may_have_any_type_and_order(self) -> None:
        mesh = tt.Mesh.tetrahedral(VERTICES.astype("f4"), np.asfortranarray(CELLS, "u2"))
        self.assertEqual((mesh.kind, mesh.shape), ("tetrahedral", (6, 1, 1)))
        assert_array_equal(mesh.vertices, VERTICES)
        assert_array_equal(mesh.connectivity, CELLS)
        assert_allclose(mesh.volumes(), np.ones((6, 1, 1)), rtol=1e-15)
        assert_allclose(flux_of_one_track(mesh), FLUX, rtol=1e-15)

    def test_bad_arrays_are_refused(self) -> None:
        for vertices, cells, message in (
            (VERTICES, CELLS + 1, "cell 2 has node 8"),
            (VERTICES, CELLS + 0.5, "connectivity"),
            (VERTICES, CELLS.T, r"shape \(n, 4\)"),
            (VERTICES[:, :2], CELLS, r"shape \(n, 3\)"),
        ):
            with self.subTest(message), self.assertRaisesRegex(tt.InputError, message):
                tt.Mesh.tetrahedral(vertices, cells)

    def test_a_flat_cell_is_warned_of_and_has_no_flux(self) -> None:
        with self.assertWarnsRegex(tt.MeshWarning, "cell 6 has no volume"):
            mesh = tt.Mesh.tetrahedral(VERTICES, [*CELLS, [0, 1, 2, 3]])
        assert_allclose(flux_of_one_track(mesh), [*FLUX, 0], rtol=1e-15)

    def test_files_are_read_in_their_unit(self) -> None:
        for name in ("binary_22.msh", "binary_51.vtk", "moab.h5m"):
            mesh = tt.Mesh.read(FILES / name, unit="mm")
            assert_array_equal(mesh.vertices[mesh.connectivity], VERTICES[CELLS] / 10)
        with self.assertRaisesRegex(tt.InputError, "hexahedra"):
            tt.Mesh.read(FILES / "hexahedra.h5m")

    def assert_loads(self, path: Path) -> None:
        for box, cells in (((), slice(None)), (np.s_[1:4, :, :], slice(1, 4))):
            result = tt.load(path, box)
            self.assertEqual(result.axes, ("energy", "cell", "j", "k"))
            assert result.vertices is not None and result.connectivity is not None
            assert_array_equal(result.vertices[result.connectivity], VERTICES[CELLS[cells]])
            assert_allclose(result.flux.mean[0, :, 0, 0], FLUX[cells], rtol=1e-15)
            assert_allclose(result.volumes, np.ones_like(result.flux.mean[0]), rtol=1e-15)

    def test_a_csv_result_holds_its_cells(self) -> None:
        self.assert_loads(FILES / "result.csv")

    @unittest.skipUnless(importlib.util.find_spec("h5py"), "no h5py")
    def test_an_hdf5_result_holds_its_cells(self) -> None:
        self.assert_loads(FILES / "result.h5")
