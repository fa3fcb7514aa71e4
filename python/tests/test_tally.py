"""Results through the Python module, against values worked out on paper."""

import doctest
import gc
import math
import re
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import tracktally as tt
from tracktally._library import library


def random_segments(count: int, seed: int = 1) -> dict[str, Any]:
    """Segments that stay within 3 cm of the origin."""
    random = np.random.default_rng(seed)
    direction = random.normal(size=(count, 3))
    return {
        "position": random.uniform(-1, 1, (count, 3)),
        "direction": direction / np.linalg.norm(direction, axis=1, keepdims=True),
        "length": random.uniform(0, 1, count),
        "weight": random.uniform(0.5, 2, count),
    }


def one_batch(mesh: tt.Mesh, segments: dict[str, Any], **options: Any) -> tt.Tally:
    tally = tt.Tally(mesh, **options)
    tally.score(**segments)
    tally.end_batch(1)
    return tally


class MeshTest(unittest.TestCase):
    def test_axes_are_indexed_in_order(self) -> None:
        mesh = tt.Mesh.cartesian([0, 1, 3], tt.Even(0, 3, 3), tt.Even(0, 2, 4))
        segment = {"position": [[0.5, 2.5, 0.75]], "direction": [1, 0, 0], "length": 2}
        tally = one_batch(mesh, segment)
        expected = np.zeros((1, 2, 3, 4))
        expected[0, :, 2, 1] = 0.5, 1.5
        assert_array_equal(tally.track_length().mean, expected)
        assert_array_equal(tally.flux().mean[0, :, 2, 1], [1, 1.5])
        assert_array_equal(tally.flux(np.s_[1:, -1:, 1:3]).mean, [[[[1.5, 0]]]])
        assert_array_equal(mesh.edges[2], [0, 0.5, 1, 1.5, 2])

    def test_every_kind_keeps_the_length_and_the_volume(self) -> None:
        segments = random_segments(2000)
        r, phi = [0, 0.5, 4], tt.Even(0, 2 * math.pi, 5)
        for mesh, volume in [
            (tt.Mesh.cube(7, 1), 343),
            (tt.Mesh.cylindrical(r=r, phi=phi, z=[-4, 1, 4]), 128 * math.pi),
            (tt.Mesh.spherical(r=r, theta=[0, 1, math.pi], phi=phi), 256 / 3 * math.pi),
        ]:
            with self.subTest(mesh.kind):
                flux = one_batch(mesh, segments).flux().mean
                total = segments["length"] @ segments["weight"]
                assert_allclose((flux * mesh.volumes()).sum(), total, rtol=1e-12)
                assert_allclose(mesh.volumes().sum(), volume, rtol=1e-13)

    def test_curved_mesh_sits_at_its_origin(self) -> None:
        mesh = tt.Mesh.spherical(r=[0, 1, 3], origin=(10, 0, 0))
        tally = one_batch(mesh, {"position": [[0, 0, 0]], "direction": [1, 0, 0], "length": 20})
        assert_allclose(tally.track_length().mean.ravel(), [2, 4], rtol=1e-14)

    def test_edge_rule_picks_the_voxel(self) -> None:
        segment = {"position": [[0, 0.5, 0]], "direction": [0, 0, 1], "length": 1}
        for rule, voxel in ("upper", 1), ("lower", 0):
            tally = one_batch(tt.Mesh.cube(2, 1), segment, on_edge=rule)
            self.assertEqual(tally.track_length().mean[0, voxel, 1, 1], 1)

    def test_box_of_a_mesh_too_large_to_hold(self) -> None:
        segment = {"position": [[0, 0.5, 0.5]], "direction": [1, 0, 0], "length": 1.5}
        tally = one_batch(tt.Mesh.cube(4096, 1), segment, storage="sparse")
        gc.collect()
        box = np.s_[2047:2050, 2048:2049, 2048:2049]
        assert_array_equal(tally.flux(box).mean.ravel(), [0, 1, 0.5])
        self.assertEqual(tally.summary()["storage"], "sparse")


class ScoringTest(unittest.TestCase):
    def test_groups_and_responses(self) -> None:
        responses = [
            tt.Response("dose", energy=[1, 100], value=[1, 10000]),
            tt.Response("rate", [0, 0], [5, 7], energy_high=[1e3, 1e3], material=[1, 2]),
        ]
        segments = {
            "position": np.zeros((3, 3)),
            "direction": [0, 0, 1],
            "length": 1,
            "weight": [8, 16, 24],
            "energy": [2, 20, 30],
            "material": [1, 2, 3],
        }
        mesh = tt.Mesh.cube(1, 2)
        tally = one_batch(mesh, segments, energy_edges=[1, 10, 100], responses=responses)
        assert_allclose(tally.flux().mean.ravel(), [1, 5])
        assert_allclose(tally.response("dose").mean.ravel(), [4, 2 * 400 + 3 * 900])
        assert_allclose(tally.response("rate").mean.ravel(), [5, 14])
        self.assertEqual(tally.summary()["segments_without_response"], 1)

    def test_ended_and_planned_batches_give_the_sample_statistics(self) -> None:
        lengths = np.array([1.0, 2, 3, 5, 8, 13])
        by_batch = lengths.reshape(3, 2)
        ended, planned = tt.Tally(tt.Mesh.cube(1, 40)), tt.Tally(tt.Mesh.cube(1, 40))
        for batch in by_batch:
            ended.score(np.zeros((2, 3)), [1, 0, 0], batch)
            ended.end_batch(2)
        planned.plan(histories=6, batches=3)
        planned.score(np.zeros((6, 3)), [1, 0, 0], lengths, history=np.arange(6.0))
        planned.finish()
        for tally in ended, planned:
            mean, deviation = tally.track_length()
            assert_allclose(mean, lengths.mean())
            assert_allclose(deviation, by_batch.mean(axis=1).std(ddof=1) / math.sqrt(3))

    def test_batches_weigh_by_their_histories(self) -> None:
        for exact in False, True:
            tally = tt.Tally(tt.Mesh.cube(1, 4), exact=exact)
            for histories, weight in (1, 5), (3, 3):
                tally.score([[0, 0, 0]], [1, 0, 0], 1, weight=weight)
                tally.end_batch(histories)
            # Means of 5 and 1 about 2: (1 * 9 + 3 * 1) / ((2 - 1) * 4).
            assert_allclose(np.ravel(tally.track_length()), [2, math.sqrt(3)], rtol=1e-14)

    def test_an_exact_score_below_the_range_raises_unless_it_is_negligible(self) -> None:
        segment = {"position": [[0, 0, 0]], "direction": [1, 0, 0], "length": 1}
        tally = one_batch(tt.Mesh.cube(1, 4), segment | {"weight": 1e-80}, exact=True)
        self.assertRaisesRegex(tt.InputError, "below the range", tally.flux)
        self.assertRaisesRegex(tt.InputError, "below the range", tally.summary)
        tally.score([[0, 0, 0]], [1, 0, 0], 1)
        tally.end_batch(1)
        self.assertEqual(tally.track_length().mean.item(), 0.5)

    def test_the_summary_counts_segments_of_a_planned_batch_that_is_open(self) -> None:
        tally = tt.Tally(tt.Mesh.cube(1, 4))
        tally.plan(100, 100)
        tally.score([[0, 0, 0]], [1, 0, 0], 1, history=0)
        self.assertEqual(tally.summary()["segments"], 1)

    def test_a_second_plan_waits_for_the_first_to_finish(self) -> None:
        tally = tt.Tally(tt.Mesh.cube(1, 4))
        for _ in range(2):
            tally.plan(2, 2)
            tally.score(np.zeros((2, 3)), [1, 0, 0], 1, history=[0, 1])
            self.assertRaisesRegex(tt.InputError, "still open", tally.plan, 2, 2)
            tally.finish()
        self.assertEqual(tally.track_length().mean.item(), 1)

    def test_reset_forgets_scores_and_plan(self) -> None:
        tally = tt.Tally(tt.Mesh.cube(1, 4))
        tally.plan(1, 1)
        tally.score([[0, 0, 0]], [1, 0, 0], 2, history=0)
        tally.finish()
        tally.reset()
        tally.score([[0, 0, 0]], [1, 0, 0], 1)
        tally.end_batch(4)
        self.assertEqual(tally.track_length().mean.item(), 0.25)

    def test_exact_sums_are_the_same_from_every_kernel_and_order(self) -> None:
        mesh, segments = tt.Mesh.cube(5, 0.7), random_segments(5000)
        backwards = {name: values[::-1] for name, values in segments.items()}
        expected = one_batch(mesh, segments, exact=True, kernel="sequential").track_length().mean
        usable = [name for name, obstacle in tt.kernels().items() if obstacle is None]
        self.assertIn("openmp", usable)
        for kernel in set(usable) - {"cuda-fused"}:
            tally = one_batch(mesh, backwards, exact=True, kernel=kernel)
            assert_array_equal(tally.track_length().mean, expected, kernel)

    def test_threads_may_share_a_tally(self) -> None:
        mesh, segments = tt.Mesh.cube(5, 0.7), random_segments(5000)
        tally = tt.Tally(mesh)
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda _: tally.score(**segments), range(8)))
        tally.end_batch(8)
        assert_allclose(tally.flux().mean, one_batch(mesh, segments).flux().mean, rtol=1e-12)

    def test_a_gpu_that_stays_idle_is_warned_of(self) -> None:
        tally = tt.Tally(tt.Mesh.cube(2, 1))
        with mock.patch.object(library, "tt_tally_gpu_obstacle", return_value=b"no code for it"):
            with self.assertWarnsRegex(RuntimeWarning, "CPU does the scoring: no code for it"):
                tally.score(**random_segments(4))


class EnergyWarningTest(unittest.TestCase):
    """The tests run under -W error, so a warning that is not expected fails."""

    def scored(self, energy: list[float], **options: Any) -> tt.Tally:
        segments = {"position": np.zeros((len(energy), 3)), "direction": [1, 0, 0], "length": 1}
        return one_batch(tt.Mesh.cube(1, 4), segments | {"energy": energy}, **options)

    def test_tracks_in_mev(self) -> None:
        dose = [tt.Response("dose", [1e-3, 2e7], [3, 600])]
        with self.assertWarnsRegex(tt.EnergyWarning, "dose.*MeV, multiply") as caught:
            self.scored([0.01, 14], responses=dose).response("dose")
        self.assertEqual(caught.filename, __file__)
        with self.assertWarnsRegex(tt.EnergyWarning, "upper energy groups"):
            self.scored([0.01, 14], energy_edges=[0, 1e3, 2e7]).flux()
        self.scored([0.01, 14e6], responses=dose, energy_edges=[0, 1e3, 2e7]).flux()

    def test_tables_in_mev(self) -> None:
        with self.assertWarnsRegex(tt.EnergyWarning, "must be in eV"):
            self.scored([2, 14e6], responses=[tt.Response("dose", [1e-9, 20], [3, 600])]).flux()
        with self.assertWarnsRegex(tt.EnergyWarning, "2 of 2 segments miss"):
            self.scored([1e5, 14e6], energy_edges=[0, 1, 20]).track_length()

    def test_a_source_on_an_edge_until_a_rule_is_chosen(self) -> None:
        edges = [0, 2e6, 2e7]
        tally = self.scored([2e6], energy_edges=edges)
        with self.assertWarnsRegex(tt.EnergyWarning, 'exactly 2000000 eV.*on_edge="lower"'):
            assert_array_equal(tally.track_length().mean.ravel(), [0, 1])
        for rule, lengths in ("upper", [0, 1]), ("lower", [1, 0]):
            chosen = self.scored([2e6], energy_edges=edges, on_edge=rule)
            assert_array_equal(chosen.track_length().mean.ravel(), lengths)
        tally.reset()
        tally.score([[0, 0, 0]], [1, 0, 0], 1, energy=1e6)
        tally.end_batch(1)
        assert_array_equal(tally.track_length().mean.ravel(), [1, 0])


class InputTest(unittest.TestCase):
    def test_any_layout_and_type_gives_the_same_result(self) -> None:
        mesh = tt.Mesh.cube(5, 0.7)
        plain = {name: v.astype("f4").astype("f8") for name, v in random_segments(100).items()}
        expected = one_batch(mesh, plain, exact=True).flux().mean
        layouts: dict[str, Any] = {
            "single": lambda v: v.astype("f4"),
            "big-endian": lambda v: v.astype(">f8"),
            "by column": np.asfortranarray,
            "strided": lambda v: v.repeat(2, axis=0)[::2],
            "unaligned": lambda v: np.frombuffer(b"." + v.tobytes(), offset=1).reshape(v.shape),
            "list": lambda v: v.tolist(),
        }
        for layout, convert in layouts.items():
            segments = {name: convert(values) for name, values in plain.items()}
            assert_array_equal(one_batch(mesh, segments, exact=True).flux().mean, expected, layout)

    def test_no_segments_score_nothing(self) -> None:
        self.assertFalse(one_batch(tt.Mesh.cube(2, 1), random_segments(0)).flux().mean.any())

    def test_bad_segment_is_reported_by_index_and_nothing_scores(self) -> None:
        tally, segments = tt.Tally(tt.Mesh.cube(5, 1)), random_segments(10)
        segments["length"][7] = np.nan
        with self.assertRaisesRegex(tt.InputError, "length") as caught:
            tally.score(**segments)
        self.assertEqual(caught.exception.segment, 7)
        tally.end_batch(1)
        self.assertFalse(tally.flux().mean.any())

    def test_bad_arrays_are_refused_by_name(self) -> None:
        masked = np.ones(4).view(np.ma.MaskedArray)
        masked[1] = np.ma.masked
        bad: list[tuple[str, Any]] = [
            ("position", np.zeros((3, 4))),
            ("position", np.zeros(12)),
            ("direction", np.ones((5, 3))),
            ("direction", 1),
            ("length", np.ones(3)),
            ("length", np.ones(1)),
            ("length", np.ones((4, 1))),
            ("length", None),
            ("weight", np.ones(4, complex)),
            ("weight", ["1"] * 4),
            ("weight", masked),
            ("material", [1, 2, 3, 1.5]),
            ("material", [1, 2, 3, np.nan]),
            ("material", [1, 2, 3, 2**32]),
            ("history", [0, 1, 2, 3]),
        ]
        tally = tt.Tally(tt.Mesh.cube(2, 1))
        for name, values in bad:
            with self.subTest(name, values=values), self.assertRaisesRegex(tt.InputError, name):
                tally.score(**random_segments(4) | {name: values})

    def test_bad_calls_name_their_cause(self) -> None:
        mesh = tt.Mesh.cube(2, 1)
        tally = one_batch(mesh, random_segments(4))
        calls: list[tuple[str, Any]] = [
            ("y must list 2", lambda: tt.Mesh.cartesian([0, 1], [0], [0, 1])),
            ("edge", lambda: tt.Mesh.cartesian([0, 2, 1], [0, 1], [0, 1])),
            ("count", lambda: tt.Mesh.cube(2**64 + 2, 1)),
            ("storage", lambda: tt.Tally(mesh, storage="thin")),
            ("kernel", lambda: tt.Tally(mesh, kernel="fastest")),
            ("'r': value", lambda: tt.Tally(mesh, responses=[tt.Response("r", [1, 2], [1])])),
            ("energ", lambda: one_batch(mesh, random_segments(4), energy_edges=[0, 1])),
            ("no batch has ended", lambda: tt.Tally(mesh).flux()),
            ("plan", tally.finish),
            ("histories", lambda: tally.end_batch(-1)),
            ("'dose'", lambda: tally.response("dose")),
            ("box", lambda: tally.flux(np.s_[2:, :, :])),
            ("box", lambda: tally.flux(np.s_[::-1, :, :])),
        ]
        for cause, function in calls:
            with self.subTest(cause), self.assertRaisesRegex(tt.InputError, cause):
                function()


class ManualTest(unittest.TestCase):
    def test_the_docstring_example(self) -> None:
        self.assertEqual(doctest.testmod(tt), (0, 5))

    def test_the_examples_of_the_manual_run(self) -> None:
        page = Path("docs/python.md").read_text()
        names: dict[str, Any] = {}
        exec("".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
        self.assertEqual(names["flux"].mean.shape, (1, 21, 21, 21))
