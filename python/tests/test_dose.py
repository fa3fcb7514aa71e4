"""Responses by particle, their interpolation, and the source rate."""

import importlib.util
import math
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

from numpy.testing import assert_allclose

import tracktally as tt

VOXEL = tt.Mesh.cube(1, 1)


def dose_of(response: tt.Response, energy: Any, particle: Any = None, **options: Any) -> float:
    """The total of segments of 0.5 cm, one for each energy."""
    tally = tt.Tally(VOXEL, responses=[response], **options)
    tally.score([[0, 0, 0]] * len(energy), [1, 0, 0], 0.5, energy=energy, particle=particle)
    tally.end_batch(1)
    return float(tally.response(response.name).mean.item())


class DoseTest(unittest.TestCase):
    def test_each_rule_joins_the_points(self) -> None:
        response = tt.Response("dose", energy=[1e4, 1e6], value=[2, 32])
        values = {
            "log-log": 8,
            "linear-linear": 2 + 30 / 11,
            "linear-log": 17,
            "log-linear": 2 * 16 ** (1 / 11),
            "histogram": 2,
        }
        for rule, value in values.items():
            assert_allclose(dose_of(response, [1e5], interpolation=rule), value / 2, rtol=1e-13)
        with self.assertRaisesRegex(tt.InputError, "interpolation must be one of"):
            tt.Tally(VOXEL, interpolation="cubic")

    def test_each_particle_takes_its_own_rows(self) -> None:
        kinds = [tt.Particle.NEUTRON, tt.Particle.PHOTON]
        response = tt.Response("dose", [0, 0], [2, 30], energy_high=2e7, particle=kinds)
        self.assertEqual(dose_of(response, [1e5] * 4, [2112, 22, 11, 2112]), 17)
        self.assertEqual(dose_of(response, [1e5] * 4, tt.Particle.PHOTON), 60)
        with self.assertRaisesRegex(tt.InputError, "no particle"):
            dose_of(response, [1e5])

    def test_the_rate_multiplies_means_and_deviations(self) -> None:
        tally = tt.Tally(VOXEL, source_rate=1e8)
        tally.plan(2, 2)
        tally.score([[0, 0, 0]] * 2, [1, 0, 0], [0.125, 0.375], history=[0, 1])
        tally.finish()
        assert_allclose([values.item() for values in tally.flux()], [2.5e7, 1.25e7])
        for rate in (0, -1, math.nan, math.inf):
            with self.assertRaisesRegex(tt.InputError, "source.rate"):
                tt.Tally(VOXEL, source_rate=rate)

    def test_a_loaded_result_knows_its_rate(self) -> None:
        command = Path(os.environ["TT_BUILD"], "tracktally").resolve()
        arguments = "run --histories 20 --cube 2,3 -o plain.csv --and --cube 2,3 --source-rate 3e7"
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run(
                [command, *arguments.split(), "-o", "rate.csv", "-o", "rate.h5"],
                cwd=folder,
                env=os.environ | {"LD_PRELOAD": ""},
                check=True,
                capture_output=True,
            )
            plain = tt.load(Path(folder, "plain.csv"))
            self.assertIsNone(plain.source_rate)
            for name in ["rate.csv", "rate.h5"][: 2 if importlib.util.find_spec("h5py") else 1]:
                result = tt.load(Path(folder, name))
                self.assertEqual(result.source_rate, 3e7)
                self.assertEqual(result.units, {"flux": "1/cm^2 per second"})
                assert_allclose(result.flux.mean, 3e7 * plain.flux.mean)
