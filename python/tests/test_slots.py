"""A transport code's arrays as they are: on the host, and on a GPU from each library at hand."""

import gc
import importlib
import importlib.util
import itertools
import os
import sys
import threading
import time
import unittest
import weakref
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from unittest import mock

import numpy as np
from numpy.testing import assert_array_equal
from test_tally import one_batch, random_segments

import tracktally as tt
from tracktally import _dlpack
from tracktally._library import library

MESH = tt.Mesh.cartesian(tt.Even(-3, 3, 4), tt.Even(-3, 3, 5), tt.Even(-3, 3, 6))
EDGES = [1, 1e3, 1e6, 1e7]


def gpu_library(name: str) -> Any:
    if tt.kernels()["cuda-track"] is not None or importlib.util.find_spec(name) is None:
        raise unittest.SkipTest(f"needs a GPU and {name}")
    return importlib.import_module(name)


class HostTest(unittest.TestCase):
    def put(self, array: Any) -> Any:
        return np.asarray(array)

    def scored(self, segments: dict[str, Any], **options: Any) -> tt.Tally:
        there = {name: self.put(values) for name, values in segments.items()}
        return one_batch(MESH, there, exact=True, **options)

    def expect_like(self, tally: tt.Tally, plain: dict[str, Any], **options: Any) -> None:
        reference = one_batch(MESH, plain, exact=True, kernel="sequential", **options)
        assert_array_equal(tally.flux().mean, reference.flux().mean)
        self.assertEqual(tally.summary()["segments"], len(plain["position"]))

    def test_only_live_rows_below_the_count_are_read(self) -> None:
        segments = {name: values.astype("f4") for name, values in random_segments(3000).items()}
        live = np.arange(3000) % 3 > 0
        wanted = live & (np.arange(3000) < 2500)
        segments["length"][~wanted] = np.nan
        tally = self.scored(segments | {"live": live, "count": np.int32(2500)})
        self.expect_like(tally, {name: values[wanted] for name, values in segments.items()})

    def test_columns_of_one_table_and_a_row_for_all(self) -> None:
        plain: dict[str, Any] = random_segments(500) | {"direction": [0, 0.6, 0.8], "weight": 2.0}
        table = self.put(np.column_stack([plain["length"], plain["position"]]))
        shared = {name: self.put(plain[name]) for name in ("direction", "weight")}
        columns = {"position": table[:, 1:], "length": table[:, 0], "live": self.put(True)}
        self.expect_like(one_batch(MESH, columns | shared, exact=True), plain)

    def test_a_true_path_is_spread_between_the_ends(self) -> None:
        ends = {"position": [[-0.75, 0, 0.5]], "end": [[2.25, 0, 0.5]]}
        paths: list[dict[str, Any]] = [{}, {"length": [6.0]}]
        for path, scale in zip(paths, (1, 2)):
            row = self.scored(ends | path).track_length().mean[0, :, 2, 3]
            assert_array_equal(row, scale * np.array([0, 0.75, 1.5, 0.75]))

    def test_groups_stand_for_energies(self) -> None:
        segments, group = random_segments(300), np.arange(300, dtype=np.int16) % 3
        energies = np.array([5e6, 5e3, 5])
        tally = self.scored(segments | {"group": group}, energy_edges=EDGES)
        self.expect_like(tally, segments | {"energy": energies[::-1][group]}, energy_edges=EDGES)
        listed = segments | {"group": group, "group_energies": energies}
        tally = self.scored(listed, energy_edges=EDGES)
        self.expect_like(tally, segments | {"energy": energies[group]}, energy_edges=EDGES)

    def test_times_materials_and_particles(self) -> None:
        segments, rows = random_segments(300), np.arange(300)
        segments |= {"time": rows / 100, "time_end": rows / 50, "energy": np.full(300, 5.0)}
        segments |= {"material": rows % 3, "particle": np.where(rows % 2, 22, 2112)}
        dose = tt.Response("dose", [1, 1], [2, 3], energy_high=[9, 9], particle=[22, 2112])
        options = {"time_edges": [0, 1, 2, 4], "materials": [2, 0], "responses": [dose]}
        got = self.scored(segments | {"live": True}, **options).response("dose").mean
        expected = one_batch(MESH, segments, exact=True, **options).response("dose").mean
        assert_array_equal(got, expected)
        self.assertTrue(expected.any(axis=(2, 3, 4, 5)).all())

    def test_a_bad_row_is_named(self) -> None:
        segments = random_segments(10) | {"live": np.arange(10) > 2}
        segments["length"][[1, 7]] = -1
        with self.assertRaises(tt.InputError) as caught:
            self.scored(segments).wait()
        self.assertEqual(caught.exception.segment, 7)

    def test_energies_that_miss_the_groups_are_warned_of(self) -> None:
        segments = random_segments(4) | {"energy": [0.5, 0.5, 0.5, 3e6], "live": [1, 1, 1, 0]}
        with self.assertWarnsRegex(tt.EnergyWarning, "3 of 3 segments miss") as caught:
            self.scored(segments, energy_edges=EDGES).flux()
        self.assertNotRegex(str(caught.warning), r"inf|3e\+06")

    def test_bad_arrays_are_refused_by_name(self) -> None:
        good = random_segments(4) | {"live": np.ones(4, bool)}
        bad: list[tuple[str, Any]] = [
            ("position", np.zeros(12)),
            ("direction", np.ones((4, 2))),
            ("end", np.ones((4, 3))),
            ("length", np.ones(3)),
            ("weight", np.ones(4, np.complex64)),
            ("live", np.full(4, 0.5)),
            ("count", [1, 2]),
            ("count", 5),
            ("history", np.arange(4)),
        ]
        for name, values in bad:
            with self.subTest(name), self.assertRaisesRegex(tt.InputError, name):
                self.scored(good | {name: values}).wait()


class OnGpu(HostTest):
    library: Any

    def put(self, array: Any) -> Any:
        return self.library.asarray(np.asarray(array))

    def test_host_arrays_among_them_are_refused(self) -> None:
        with self.assertRaisesRegex(tt.InputError, "direction is on the host"):
            tt.Tally(MESH).score(self.put(np.zeros((1, 3))), [1, 0, 0], self.put(1.0))


class JaxTest(OnGpu):
    @classmethod
    def setUpClass(cls) -> None:
        os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
        jax = gpu_library("jax")
        jax.config.update("jax_enable_x64", True)
        cls.library = jax.numpy


class TorchTest(OnGpu):
    @classmethod
    def setUpClass(cls) -> None:
        cls.library = gpu_library("torch")

    def put(self, array: Any) -> Any:
        return self.library.as_tensor(np.asarray(array), device="cuda")

    def test_arrays_outlive_the_work_that_reads_them(self) -> None:
        torch, plain = self.library, random_segments(1000)
        stream = torch.cuda.Stream()
        tally = tt.Tally(MESH, exact=True, stream=stream)
        there = {name: self.put(values) for name, values in plain.items()}
        tally.score(**there)
        tally.end_batch(1)
        torch.full_like(there["length"], np.nan)  # loading a kernel would wait for the stream
        with torch.cuda.stream(stream):
            torch.cuda._sleep(10**9)
        tally.score(**there)
        allocated = torch.cuda.memory_allocated()
        there = {name: torch.full_like(there.pop(name), np.nan) for name in plain}
        self.assertFalse(stream.query())
        self.assertGreater(torch.cuda.memory_allocated(), allocated)
        tally.end_batch(1)
        tally.wait()
        self.assertEqual(torch.cuda.memory_allocated(), allocated)
        reference = one_batch(MESH, plain, exact=True, kernel="sequential")
        reference.score(**plain)
        reference.end_batch(1)
        assert_array_equal(tally.flux().mean, reference.flux().mean)


class CupyTest(OnGpu):
    @classmethod
    def setUpClass(cls) -> None:
        cls.library = gpu_library("cupy")

    def test_reversed_arrays(self) -> None:
        plain = random_segments(100)
        there = {name: self.put(values)[::-1] for name, values in plain.items()}
        self.expect_like(one_batch(MESH, there, exact=True), plain)

    def test_nothing_waits_for_the_stream_and_results_stay_on_the_gpu(self) -> None:
        cupy, stream = self.library, self.library.cuda.Stream(non_blocking=True)
        dose = [tt.Response("dose", [1, 1e7], [2, 2])]
        tally = tt.Tally(MESH, energy_edges=EDGES, responses=dose, stream=stream)
        box = np.s_[1:, :, 2:4]
        with stream:
            banks = [
                {name: self.put(values) for name, values in bank.items()}
                for bank in (random_segments(99, n) | {"energy": 5 * 1e3**n} for n in range(3))
            ]
            mean, deviation = cupy.empty((2, 3, 3, 5, 2))
            opened = threading.Event()
            for bank in banks:
                tally.score(**bank)
                tally.end_batch(99)
                tally.read_into(mean, deviation, response="dose", box=box)
                if bank is banks[0]:
                    stream.launch_host_func(opened.wait, 10)
            waited = stream.done
            opened.set()
            stream.synchronize()
        self.assertFalse(waited)
        for got, expected in zip((mean, deviation), tally.track_length(box)):
            self.assertTrue(expected.any())
            np.testing.assert_allclose(got.get(), 2 * expected, rtol=1e-12)

    def test_results_on_tetrahedra_in_time_keep_their_order(self) -> None:
        corners = list(itertools.product((-2, 2), repeat=3))
        cells = [(0, a, a + b, 7) for a, b in itertools.permutations((4, 1, 2), 2)]
        tally = tt.Tally(tt.Mesh.tetrahedral(corners, cells), time_edges=[0, 1, 3])
        segments = random_segments(999) | {"time": 0.0, "time_end": 2.5}
        tally.score(**{name: self.put(values) for name, values in segments.items()})
        tally.end_batch(7)
        mean = self.library.empty((2, 1, *tally.mesh.shape))
        tally.read_into(mean)
        assert_array_equal(mean.get(), tally.track_length().mean)
        self.assertGreater(np.count_nonzero(mean.get()), 6)

    def test_unfit_outputs_are_refused(self) -> None:
        tally, good = tt.Tally(MESH), self.library.zeros((1, 4, 5, 6))
        for bad in good.get(), good[0], good.astype("f4"), self.library.asfortranarray(good):
            self.assertRaisesRegex(tt.InputError, "deviation must", tally.read_into, good, bad)


del OnGpu  # or it would be run itself


class ProtocolTest(unittest.TestCase):
    def test_a_view_is_of_the_array_itself_and_keeps_it(self) -> None:
        whole = np.zeros((4, 6), np.float32)
        for array in whole, whole[1:, ::-2], whole.T, whole[2, 3, ...]:
            view = _dlpack.view_of("array", array, None)
            self.assertEqual(view[:4], (array.ctypes.data, "float32", array.shape, array.strides))
        kept = weakref.ref(whole)
        del whole, array
        self.assertIsNotNone(kept())
        del view
        gc.collect()
        self.assertIsNone(kept())

    def test_another_maker_s_gpu_is_refused(self) -> None:
        other = type("OnRocm", (), {"__dlpack_device__": lambda _: (10, 0)})()
        with self.assertRaisesRegex(tt.InputError, "position.*not an NVIDIA GPU"):
            tt.Tally(MESH).score(other, other, other)

    def test_a_stream_must_be_one(self) -> None:
        for stream in "default", -1, 1.5:
            self.assertRaisesRegex(tt.InputError, "stream", tt.Tally, MESH, stream=stream)

    def test_a_stream_outlasts_its_tally(self) -> None:
        stream = type("Stream", (), {"ptr": 0})()
        kept, alive = weakref.ref(stream), []
        tally = tt.Tally(MESH, stream=stream)
        destroy = library.tt_tally_destroy

        def spy(handle: int) -> None:
            alive.append(kept() is not None)
            destroy(handle)

        with mock.patch.object(library, "tt_tally_destroy", spy):
            del stream, tally
        self.assertEqual((alive, kept()), ([True], None))

    def test_scoring_lets_other_threads_run(self) -> None:
        tally, segments = tt.Tally(MESH, kernel="sequential"), random_segments(20_000)
        ends = {"position": segments["position"], "end": segments["direction"]}
        # With no forced switch, this thread can find the tally busy only while C has let go.
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1000)
        seen = False
        with ThreadPoolExecutor(1) as pool:
            calls = [pool.submit(tally.score, **ends) for _ in range(200)]
            while not seen and not calls[-1].done():
                time.sleep(1e-4)
                seen = tally._lock.locked()
            pool.shutdown(cancel_futures=True)
        self.assertTrue(seen)
