"""Time and material bins, in a Tally and in the command's results."""

import importlib.util
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import tracktally as tt

TRACKS = """history,x,y,z,u,v,w,length,energy,material,time,time_end
1,0,0,0,1,0,0,8,5,7,0,4
2,0,0,0,1,0,0,2,50,-1,1,1
"""
MESH = "--x 0:8:2 --y -1:1:1 --z -1:1:1"
# Of those tracks, as [time, material, group, i].
LENGTHS = np.array([[[[1, 0], [0, 0]], [[0, 0], [0, 0]]], [[[1, 1], [0, 0]], [[0, 0], [1, 0]]]])


def two_slabs() -> tt.Mesh:
    return tt.Mesh.cartesian(tt.Even(0, 8, 2), [-1, 1], [-1, 1])


class Time(unittest.TestCase):
    def test_a_tally_gains_an_axis_for_each_filter(self) -> None:
        tally = tt.Tally(
            two_slabs(), time_edges=[0, 1, 3], materials=[7, -1], energy_edges=[1, 10, 100]
        )
        tally.score(
            np.zeros((2, 3)),
            [1, 0, 0],
            [8, 2],
            energy=[5, 50],
            material=[7, -1],
            time=[0, 1],
            time_end=[4, 1],
        )
        tally.end_batch(2)
        assert_array_equal(tally.track_length().mean[..., 0, 0], LENGTHS)
        assert_array_equal(tally.flux(np.s_[1:, :, :]).mean[..., 0, 0], LENGTHS[..., 1:] / 16)
        self.assertEqual(tally.summary()["length_outside_time"], 2)

    def test_mistakes_are_named(self) -> None:
        tally = tt.Tally(two_slabs(), time_edges=[0, 1])
        with self.assertRaisesRegex(tt.InputError, "time"):
            tally.score(np.zeros((1, 3)), [1, 0, 0], 1, time=0)
        with self.assertRaisesRegex(tt.InputError, "earlier") as caught:
            tally.score(np.zeros((2, 3)), [1, 0, 0], 1, time=[0, 2], time_end=1)
        self.assertEqual(caught.exception.segment, 1)
        for materials in (np.zeros(0), np.array([1.5]), np.ones((1, 1)), np.ones(2)):
            with self.assertRaisesRegex(tt.InputError, "material"):
                tt.Tally(two_slabs(), materials=materials)

    def test_results_load_with_their_axes(self) -> None:
        command = Path(os.environ["TT_BUILD"], "tracktally").resolve()
        formats = ["csv", "h5"] if importlib.util.find_spec("h5py") else ["csv"]
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "t.csv").write_text(TRACKS)
            line = (
                f"tally t.csv {MESH} --time 0,1,3 --materials 7,-1 --energy 1,10,100 -o a.csv "
                f"-o a.h5 --and {MESH} --time 0,1,3 -o b.csv -o b.h5"
            )
            subprocess.run([command, *line.split()], cwd=folder, check=True, capture_output=True)
            for extension in formats:
                result = tt.load(Path(folder, f"a.{extension}"))
                self.assertEqual(result.axes, ("time", "material", "energy", "x", "y", "z"))
                assert_allclose(result.flux.mean[..., 0, 0], LENGTHS / 16, rtol=1e-15)
                self.assertEqual(result.materials, (7, -1))
                self.assertEqual(result.edges["energy"].tolist(), [1, 10, 100])
                result = tt.load(Path(folder, f"b.{extension}"), np.s_[1:, :, :])
                self.assertEqual(result.axes, ("time", "energy", "x", "y", "z"))
                assert_allclose(result.flux.deviation[:, 0, 0, 0, 0], [0, 1 / 16], rtol=1e-15)
                self.assertEqual(result.edges["time"].tolist(), [0, 1, 3])
                self.assertEqual(result.axis_units["time"], "s")
