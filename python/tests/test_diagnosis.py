"""The diagnosis against NumPy's own moments, from a Tally and from the command's files."""

import importlib.util
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import tracktally as tt

HISTORIES = 60
COMMAND = Path(os.environ.get("TT_BUILD", "build"), "tracktally").resolve()


class Diagnose(unittest.TestCase):
    """Each history crosses a row of voxels from its start, and never reaches the last."""

    def setUp(self) -> None:
        random = np.random.default_rng(3)
        self.length = random.uniform(1, 3, HISTORIES)
        self.weight = random.uniform(1, 2, HISTORIES)
        self.length[17], self.weight[17] = 2, 500
        self.scores = np.clip(self.length[:, None] - np.arange(3), 0, 1) * self.weight[:, None]

    def assert_follows_the_formulas(self, diagnosis: tt.Diagnosis) -> None:
        vov, share, history = (figure.reshape(4) for figure in diagnosis)
        offsets = self.scores - self.scores.mean(axis=0)
        expected = (offsets**4).sum(axis=0) / (offsets**2).sum(axis=0) ** 2 - 1 / HISTORIES
        assert_allclose(vov, [*expected, 0], rtol=1e-10)
        assert_allclose(share, [*(self.scores.max(axis=0) / self.scores.sum(axis=0)), 0])
        assert_array_equal(history, [*self.scores.argmax(axis=0), -1])
        self.assertEqual(history.dtype, np.int64)

    def new_tally(self, diagnose: bool = True) -> tt.Tally:
        mesh = tt.Mesh.cartesian(x=[-1, 1], y=tt.Even(0, 4, 4), z=[-1, 1])
        dose = tt.Response("dose", energy=[1, 9], value=[2, 2])
        return tt.Tally(mesh, responses=[dose], diagnose=diagnose)

    def score(self, tally: tt.Tally, history: np.typing.ArrayLike | None) -> None:
        start = np.zeros((HISTORIES, 3))
        tally.score(start, [0, 1, 0], self.length, weight=self.weight, energy=5, history=history)

    def test_a_tally_with_and_without_a_plan(self) -> None:
        ended, planned = self.new_tally(), self.new_tally()
        self.score(ended, np.arange(HISTORIES))
        ended.end_batch(HISTORIES)
        planned.plan(HISTORIES, 7)
        self.score(planned, np.arange(HISTORIES))
        planned.finish()
        for tally in (ended, planned):
            self.assertEqual(tally.diagnosis().vov.shape, tally.flux().mean.shape)
            self.assert_follows_the_formulas(tally.diagnosis())
            self.assert_follows_the_formulas(tally.diagnosis("dose"))
            self.assertEqual(tally.diagnosis(box=np.s_[:, 1:2, :]).top_history.tolist(), [[[[17]]]])
            verdict = tally.verdict("dose")
            self.assertEqual((verdict.scored_bins, verdict.high_vov_bins), (3, 2))
            worst = verdict.suspects[0]
            self.assertEqual((worst.history, worst.bins), (17, 2))
            self.assertEqual(tally.diagnosis("dose").top_share[worst.index], worst.top_share)

    def test_mistakes(self) -> None:
        with self.assertRaisesRegex(tt.InputError, "histories"):
            self.score(self.new_tally(), None)
        with self.assertRaisesRegex(tt.InputError, "sorted by history"):
            self.score(self.new_tally(), np.arange(HISTORIES)[::-1])
        plain = self.new_tally(diagnose=False)
        self.score(plain, None)
        plain.end_batch(HISTORIES)
        with self.assertRaisesRegex(tt.InputError, "diagnose"):
            plain.diagnosis()

    @unittest.skipUnless(COMMAND.exists(), "the command is not built")
    def test_result_files(self) -> None:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            rows = [
                f"{n},0,0,0,0,1,0,{self.length[n]},{self.weight[n]},5\n" for n in range(HISTORIES)
            ]
            (folder / "t.csv").write_text(
                "history,x,y,z,u,v,w,length,weight,energy\n" + "".join(rows)
            )
            (folder / "r.csv").write_text("energy_low,energy_high,Sv/h\n1,9,2\n")
            line = "tally t.csv --x -1,1 --y 0:4:4 --z -1,1 --response r.csv -o plain.csv --and "
            line += "--x -1,1 --y 0:4:4 --z -1,1 --response r.csv --diagnose -o f.csv -o f.h5"
            subprocess.run([COMMAND, *line.split()], cwd=folder, check=True, capture_output=True)
            self.assertEqual(tt.load(folder / "plain.csv").diagnoses, {})
            for path in ["f.csv", "f.h5"] if importlib.util.find_spec("h5py") else ["f.csv"]:
                result = tt.load(folder / path)
                self.assertEqual(list(result.responses), ["Sv/h"])
                self.assert_follows_the_formulas(result.diagnoses["flux"])
                self.assert_follows_the_formulas(result.diagnoses["Sv/h"])
                box = tt.load(folder / path, np.s_[:, 1:2, :])
                self.assertEqual(box.diagnoses["flux"].top_history.tolist(), [[[[17]]]])
