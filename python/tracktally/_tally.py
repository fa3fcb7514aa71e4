"""Scoring segments and reading the results."""

import math
import threading
import warnings
from collections.abc import Sequence
from ctypes import addressof, byref, c_int64, c_void_p, create_string_buffer, sizeof
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _slots
from ._arrays import Array
from ._diagnosis import Diagnosis, Suspect, Verdict
from ._dlpack import is_on_device
from ._library import InputError, call, create, library
from ._mesh import Mesh, box_ranges
from ._stream import Stream
from ._structs import tt_box, tt_counts, tt_extended_segments, tt_response, tt_segments, tt_summary
from ._structs import tt_diagnosis, tt_filter_counts, tt_tally_details, tt_tally_options, tt_verdict

_EDGE_RULES = ("upper", "lower")
_STORAGES = ("auto", "dense", "sparse")
_INTERPOLATIONS = ("log-log", "linear-linear", "linear-log", "log-linear", "histogram")
_INTEGER_COLUMNS = {"material": np.int32, "particle": np.int32, "history": np.int64}


class EnergyWarning(RuntimeWarning):
    """Energies seem to be in MeV, or lie exactly on an edge while no `on_edge` was chosen."""


class Particle(IntEnum):
    """The PDG codes of common particles. Any other code will do as well."""

    NEUTRON = 2112
    PHOTON = 22
    ELECTRON = 11
    POSITRON = -11
    PROTON = 2212


@dataclass(frozen=True, eq=False)
class Response:
    """A factor on the track length, by energy, material and particle; zero where it has no row.

    With `energy_high`, a row's value holds from `energy` to `energy_high`. Without it, rows are
    points, joined by the tally's `interpolation`. `particle` holds PDG codes.
    """

    name: str
    energy: ArrayLike
    value: ArrayLike
    energy_high: ArrayLike | None = None
    material: ArrayLike | None = None
    particle: ArrayLike | None = None


class Estimate(NamedTuple):
    """Arrays [group, i, j, k] per source history or second. One batch has deviations of 0.

    Time bins and material bins each add an axis in front, in that order.
    """

    mean: Array
    deviation: Array


class Tally:
    """Sums weight times track length, and that times each response, by voxel and energy group."""

    def __init__(
        self,
        mesh: Mesh,
        *,
        energy_edges: ArrayLike | None = None,
        responses: Sequence[Response] = (),
        kernel: str = "auto",
        exact: bool = False,
        on_edge: str | None = None,
        storage: str = "auto",
        interpolation: str = "log-log",
        source_rate: float | None = None,
        time_edges: ArrayLike | None = None,
        materials: ArrayLike | None = None,
        diagnose: bool = False,
        stream: object = None,
    ) -> None:
        self._stream = Stream(stream)
        options = tt_tally_options(
            mesh=mesh._handle,
            kernel=kernel.encode(),
            edge_rule=_choice("on_edge", "upper" if on_edge is None else on_edge, _EDGE_RULES),
            exact=exact,
            storage=_choice("storage", storage, _STORAGES),
            stream=self._stream.handle,
        )
        if energy_edges is not None:
            edges = _arrays.sequence("energy_edges", energy_edges, least=2)
            options.groups, options.energy_edges = edges.size - 1, edges.ctypes.data
        tables = [_response_columns(response) for response in responses]
        structs = (tt_response * len(tables))()
        particles = (c_void_p * len(tables))()
        for n, (response, table) in enumerate(zip(responses, tables)):
            columns = _arrays.addresses(table)
            particles[n] = columns.pop("particle", None)
            structs[n] = tt_response(response.name.encode(), table["energy"].size, **columns)
        options.response_count, options.responses = len(structs), addressof(structs)
        details = tt_tally_details(
            size=sizeof(tt_tally_details),
            interpolation=_choice("interpolation", interpolation, _INTERPOLATIONS),
            response_particles=addressof(particles),
            source_rate=0 if source_rate is None else _arrays.positive("source_rate", source_rate),
            diagnose=diagnose,
        )
        if time_edges is not None:
            times = _arrays.sequence("time_edges", time_edges, least=2)
            details.time_bins, details.time_edges = times.size - 1, times.ctypes.data
        if materials is not None:
            ids = _arrays.sequence("materials", materials, least=1, dtype=np.int32)
            details.material_bins, details.materials = ids.size, ids.ctypes.data

        self._handle = create(
            library.tt_tally_create_with, self._stream.destroy_tally, byref(options), byref(details)
        )
        self._lock = threading.Lock()  # C runs without the interpreter's lock
        self._mesh = mesh
        further = [bins for bins in (details.time_bins, details.material_bins) if bins > 0]
        self._filters: tuple[int, ...] = (*further, max(options.groups, 1))
        self._responses = [response.name for response in responses]
        self._planned = 0
        self._diagnoses = diagnose
        self._has_edge_rule = on_edge is not None
        self._energies = self._new_energy_watch()

    @property
    def mesh(self) -> Mesh:
        """The mesh that the tally was made on."""
        return self._mesh

    def score(
        self,
        position: ArrayLike,
        direction: ArrayLike | None = None,
        length: ArrayLike | None = None,
        *,
        end: ArrayLike | None = None,
        live: ArrayLike | None = None,
        count: ArrayLike | None = None,
        group: ArrayLike | None = None,
        group_energies: ArrayLike | None = None,
        energy: ArrayLike | None = None,
        weight: ArrayLike | None = None,
        material: ArrayLike | None = None,
        history: ArrayLike | None = None,
        particle: ArrayLike | None = None,
        time: ArrayLike | None = None,
        time_end: ArrayLike | None = None,
    ) -> None:
        """Adds n segments to the open batch or, after `plan`, to the batches of their `history`.

        `position` and `direction` have shape (n, 3), the others (n,). For all but `position`, one
        row may stand for every segment. A bad segment raises InputError and nothing is scored.

        `end` may replace `direction`, and `group` `energy`. Only the first `count` rows are read,
        and of those the `live` ones. Arrays on a GPU are read in place, without waiting for it:
        there a bad segment is skipped, and raises in the next call that waits.
        """
        given = {name: value for name, value in locals().items() if value is not None}
        del given["self"]
        if direction is None or length is None or _slots.are_needed(given):
            self._score_slots(given)
            self._warn_of_idle_gpu()
            return
        if not self._diagnoses and (history is None) != (self._planned == 0):
            raise InputError("history and plan(histories, batches) go together: use both or none")
        starts = _arrays.numbers("position", position)
        if starts.ndim != 2 or starts.shape[1] != 3:
            raise InputError(f"position must have shape (n, 3), not {starts.shape}")
        directions = _arrays.shaped(
            "direction", _arrays.numbers("direction", direction), starts.shape
        )
        arrays = dict(zip("xyzuvw", map(_arrays.packed, (*starts.T, *directions.T))))
        arrays["length"] = _arrays.column("length", length, len(starts))
        arrays |= _optional_columns(
            len(starts), energy=energy, weight=weight, material=material, history=history
        )
        further = _optional_columns(len(starts), particle=particle, time=time, time_end=time_end)
        segments = tt_segments(len(starts), **_arrays.addresses(arrays))
        extended = tt_extended_segments(
            sizeof(tt_extended_segments), segments, **_arrays.addresses(further)
        )
        function = (
            library.tt_tally_score_extended
            if self._planned == 0
            else library.tt_tally_score_histories_extended
        )
        with self._lock:
            call(function, self._handle, byref(extended))
            call(library.tt_energy_watch_add, self._energies, byref(segments))
        self._warn_of_idle_gpu()

    def end_batch(self, histories: int) -> None:
        """Ends the open batch, which stood for that many source histories."""
        queued = self._stream.gpu is not None
        function = library.tt_tally_queue_end_batch if queued else library.tt_tally_end_batch
        self._call(function, _arrays.count("histories", histories))

    def wait(self) -> None:
        """Waits for the GPU, and raises if a segment there was bad."""
        self._call(library.tt_tally_wait)

    def plan(self, histories: int, batches: int) -> None:
        """Puts history h, counted from 0, in batch floor(h * batches / histories)."""
        total = _arrays.count("histories", histories)
        self._call(library.tt_tally_plan, total, _arrays.count("batches", batches), 0)
        self._planned = total

    def finish(self) -> None:
        """Ends the planned batches that are still open."""
        if self._planned == 0:
            raise InputError("finish() follows plan(); without a plan, call end_batch(histories)")
        self._call(library.tt_tally_advance, self._planned)

    def reset(self) -> None:
        """Forgets all scores and the plan."""
        with self._lock:
            call(library.tt_tally_reset, self._handle)
            self._energies = self._new_energy_watch()
        self._planned = 0

    def track_length(self, box: tuple[slice, ...] = ()) -> Estimate:
        """Weight times length, in all voxels or in a box such as np.s_[:, :, 4:5]."""
        return self._read(0, box, per_volume=False)

    def flux(self, box: tuple[slice, ...] = ()) -> Estimate:
        """The track length over the voxel's volume."""
        return self._read(0, box, per_volume=True)

    def response(self, name: str, box: tuple[slice, ...] = ()) -> Estimate:
        """The named response's score over the voxel's volume."""
        return self._read(self._column(name), box, per_volume=True)

    def diagnosis(self, response: str | None = None, box: tuple[slice, ...] = ()) -> Diagnosis:
        """Of the flux or a response: each bin's variance of the variance, and its top history."""
        column, voxels = self._column(response), self._voxels(box)
        bins: Array = np.empty((*self._filters, *reversed(voxels.count)), np.dtype(tt_diagnosis))
        for group, index in enumerate(np.ndindex(self._filters)):
            output = bins[index].ctypes.data
            self._call(library.tt_tally_read_diagnosis, byref(voxels), group, column, output)
        return Diagnosis(*(bins[name].swapaxes(-3, -1).copy() for name in Diagnosis._fields))

    def verdict(self, response: str | None = None) -> Verdict:
        """Counts the bins whose error bars cannot be trusted, and names the worst histories."""
        found = tt_verdict(sizeof(tt_verdict))
        self._call(library.tt_tally_verdict, self._column(response), byref(found))
        suspects = tuple(
            Suspect(each.history, each.bins, self._index_of(each.bin), each.top_share)
            for each in found.suspects[: found.suspect_count]
        )
        counts = found.scored_bins, found.high_error_bins, found.high_vov_bins, found.failing_bins
        return Verdict(*counts, suspects)

    def read_into(
        self,
        mean: ArrayLike,
        deviation: ArrayLike | None = None,
        *,
        response: str | None = None,
        box: tuple[slice, ...] = (),
    ) -> None:
        """Writes the track length, or a response's score, to GPU arrays, without waiting.

        They are float64, in the shape of `track_length(box).mean`. Nothing is divided by volume.
        """
        column, voxels = self._column(response), self._voxels(box)
        shape = (*self._filters, *voxels.count)
        views = _slots.outputs_of(mean, deviation, shape, self._stream.for_dlpack)
        strides = views["mean"].strides
        steps = (c_int64 * 3)(*(stride // 8 for stride in strides[-3:]))
        with self._lock:
            self._stream.require_current_gpu(views)
            for group, index in enumerate(np.ndindex(self._filters)):
                offset = sum(place * stride for place, stride in zip(index, strides))
                outputs = [view.address + offset for view in views.values()] + [None]
                arguments = byref(voxels), group, column, steps, *outputs[:2]
                call(library.tt_tally_queue_read, self._handle, *arguments)
            self._stream.hold(views.values())

    def summary(self) -> dict[str, Any]:
        """The fields of tt_counts, tt_filter_counts and tt_summary, such as crossings."""
        summary = tt_summary()
        self._call(library.tt_tally_summarize, byref(summary))
        outside = tt_filter_counts(sizeof(tt_filter_counts))
        self._call(library.tt_tally_filter_counts, byref(outside))
        fields = {
            field[0]: getattr(part, field[0])
            for part in (summary.counts, outside, summary)
            for field in part._fields_
            if field[0] not in ("counts", "size")
        }
        kernel = summary.kernel and summary.kernel.decode()
        return fields | {"kernel": kernel, "storage": _STORAGES[summary.storage]}

    def _call(self, function: Any, *arguments: object) -> None:
        with self._lock:
            call(function, self._handle, *arguments)
            self._stream.release_finished()

    def _score_slots(self, given: dict[str, Any]) -> None:
        if "history" in given or self._planned > 0:
            raise InputError(
                "history, which plan() and a diagnosis need, takes host arrays with direction and "
                "length, and no live, count or group; copy GPU arrays to the host, or leave it out "
                "and end each batch with end_batch(histories)"
            )
        on_device = any(map(is_on_device, given.values()))
        views = _slots.views_of(given, self._stream.for_dlpack if on_device else None)
        slots = _slots.describe(views, on_device)
        if slots.capacity == 0:
            return
        with self._lock:
            if on_device:
                self._stream.require_current_gpu(views)
            call(library.tt_tally_score_slots, self._handle, byref(slots))
            if on_device:
                self._stream.hold(views.values())
            else:
                _slots.watch_energies(self._energies, views)

    def _column(self, response: str | None) -> int:
        return 0 if response is None else 1 + _choice("the response", response, self._responses)

    def _voxels(self, box: tuple[slice, ...]) -> tt_box:
        ranges = box_ranges(box, self._mesh.shape)
        return tt_box(tuple(along.start for along in ranges), tuple(map(len, ranges)))

    def _index_of(self, number: int) -> tuple[int, ...]:
        *filters, k, j, i = np.unravel_index(number, (*self._filters, *reversed(self._mesh.shape)))
        return tuple(map(int, (*filters, i, j, k)))

    def _warn_of_idle_gpu(self) -> None:
        with self._lock:
            obstacle = library.tt_tally_gpu_obstacle(self._handle)
        if obstacle is not None:
            warnings.warn(f"the CPU does the scoring: {obstacle.decode()}", RuntimeWarning, 3)

    def _new_energy_watch(self) -> c_void_p:
        return create(library.tt_energy_watch_create, library.tt_energy_watch_destroy, self._handle)

    def _warn_of_energies(self, counts: tt_counts) -> None:
        text = create_string_buffer(1024)
        with self._lock:
            edge = library.tt_energy_watch_edge(self._energies)
            doubts_unit = library.tt_energy_watch_warning(
                self._energies, byref(counts), b"multiply them by 1e6", text, len(text)
            )
        if doubts_unit:
            warnings.warn(text.value.decode(errors="replace"), EnergyWarning, 4)
        if not (math.isnan(edge) or self._has_edge_rule):
            message = (
                f"tracks of exactly {edge:.15g} eV lie on the edge of a group or a response's "
                'range, and count as above it; on_edge="lower" counts them as below, as OpenMC '
                'does, and on_edge="upper" keeps this'
            )
            warnings.warn(message, EnergyWarning, 4)

    def _read(self, column: int, box: tuple[slice, ...], per_volume: bool) -> Estimate:
        counts = tt_counts()
        self._call(library.tt_tally_counts, byref(counts))
        if counts.batches == 0:
            raise InputError("no batch has ended: call end_batch(histories), or finish()")
        voxels = self._voxels(box)
        # C has i varying fastest.
        mean, deviation = np.empty((2, *self._filters, *reversed(voxels.count)))
        for group, index in enumerate(np.ndindex(self._filters)):
            outputs = mean[index].ctypes.data, deviation[index].ctypes.data
            self._call(library.tt_tally_read, byref(voxels), group, column, *outputs)
        estimate = Estimate(mean.swapaxes(-3, -1), deviation.swapaxes(-3, -1))
        if per_volume:
            volumes = self._mesh.volumes(box)
            for values in estimate:
                np.divide(values, volumes, out=values, where=volumes > 0)
        self._warn_of_energies(counts)
        return estimate


def _choice(name: str, value: str, choices: Sequence[str]) -> int:
    if value not in choices:
        raise InputError(f"{name} must be one of {list(choices)}, not {value!r}")
    return choices.index(value)


def _optional_columns(rows: int, **given: ArrayLike | None) -> dict[str, Array]:
    return {
        name: _arrays.column(name, values, rows, _INTEGER_COLUMNS.get(name, np.float64))
        for name, values in given.items()
        if values is not None
    }


def _response_columns(response: Response) -> dict[str, Array]:
    try:
        energy = _arrays.sequence("energy", response.energy, least=1)
        value = _arrays.column("value", response.value, energy.size)
        return {"energy": energy, "value": value} | _optional_columns(
            energy.size,
            energy_high=response.energy_high,
            material=response.material,
            particle=response.particle,
        )
    except InputError as error:
        raise InputError(f"response {response.name!r}: {error}") from None
