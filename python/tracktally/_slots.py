"""Describes the caller's arrays to C as they are, on the host or on a GPU."""

from ctypes import byref, c_void_p, sizeof
from typing import Any

import numpy as np

from . import _arrays
from ._dlpack import View, is_on_device, view_of
from ._library import InputError, call, library
from ._structs import tt_segments, tt_slots, tt_strided

_TT_DEVICE = 2
_DTYPES = "float64 float32 int8 int16 int32 int64 uint8 uint16 uint32 uint64".split()
_TYPES = {name: 1 + n for n, name in enumerate(_DTYPES)} | {"bool8": 1 + _DTYPES.index("uint8")}
_INTEGERS = ("count", "live", "group", "material", "particle")
_VECTORS = {"position": ("x", "y", "z"), "direction": ("u", "v", "w")}
_VECTORS["end"] = ("x_end", "y_end", "z_end")
_ONLY_IN_SLOTS = {"end", "live", "count", "group", "group_energies"}


def are_needed(given: dict[str, Any]) -> bool:
    """Whether these arguments of Tally.score are more than a tt_segments on the host can hold."""
    return bool(given.keys() & _ONLY_IN_SLOTS) or any(map(is_on_device, given.values()))


def views_of(given: dict[str, Any], stream: int | None) -> dict[str, View]:
    """Views of host arrays or, given DLPack's number for the tally's stream, of device arrays."""
    if stream is None:
        return {name: _host_view(name, values) for name, values in given.items()}
    for name, values in given.items():
        if not is_on_device(values):
            raise InputError(
                f"{name} is on the host, but other arrays are on a GPU: move it there, as an "
                "array of no dimensions if it is one value"
            )
    return {name: view_of(name, values, stream) for name, values in given.items()}


def describe(views: dict[str, View], on_device: bool) -> tt_slots:
    """The caller keeps the views alive while C reads them."""
    shape = views["position"].shape
    if len(shape) != 2 or shape[1] != 3:
        raise InputError(f"position must have shape (n, 3), not {shape}")
    if ("end" in views) == ("direction" in views) or not {"end", "length"} & views.keys():
        raise InputError("give either direction and length, or end")
    slots = tt_slots(sizeof(tt_slots), _TT_DEVICE if on_device else 0, shape[0])
    for name, view in views.items():
        kind = _type_of(name, view)
        if name in _VECTORS:
            stride = _stride_of(name, view, shape)
            for axis, field in enumerate(_VECTORS[name]):
                address = view.address + axis * view.strides[-1]
                setattr(slots, field, tt_strided(address, kind, stride))
            continue
        rows = 1 if name == "count" else shape[0]
        if name == "group_energies":
            rows = slots.group_count = view.shape[0] if view.shape else 1
        setattr(slots, name, tt_strided(view.address, kind, _stride_of(name, view, (rows,))))
    return slots


def outputs_of(mean: Any, deviation: Any, shape: tuple[int, ...], stream: int) -> dict[str, View]:
    """Views of the device arrays that results are to be written to."""
    given = {"mean": mean} if deviation is None else {"mean": mean, "deviation": deviation}
    views = {}
    for name, array in given.items():
        view = view_of(name, array, stream) if is_on_device(array) else None
        if view is None or (view.dtype, view.shape, view.writable) != ("float64", shape, True):
            raise InputError(f"{name} must be a writable float64 array of shape {shape} on a GPU")
        if any(size > 1 and stride == 0 for size, stride in zip(shape, view.strides)):
            raise InputError(f"{name} is broadcast, so its elements share their memory")
        views[name] = view
    if len({view.strides for view in views.values()}) > 1:
        raise InputError("mean and deviation must have the same strides")
    return views


def watch_energies(watch: c_void_p, views: dict[str, View]) -> None:
    """Shows a tt_energy_watch the energies of host slots that have been scored."""
    arrays: dict[str, Any] = {name: view.owner for name, view in views.items()}
    if "energy" not in arrays and not {"group", "group_energies"} <= arrays.keys():
        return
    rows = len(arrays["position"])
    used = slice(np.ravel(arrays.get("count", rows))[0])
    live = np.broadcast_to(arrays.get("live", 1), rows)[used] != 0
    values = np.broadcast_to(arrays.get("energy", arrays.get("group")), rows)[used][live]
    if "energy" not in arrays:
        values = np.ravel(arrays["group_energies"]).take(values.astype(np.int64), mode="clip")
    columns = {"energy": values.astype(np.float64), "length": np.ones(len(values))}
    segments = tt_segments(len(values), **_arrays.addresses(columns))
    call(library.tt_energy_watch_add, watch, byref(segments))


def _host_view(name: str, values: Any) -> View:
    dtype = np.int64 if name in _INTEGERS else np.float64
    array = values
    if name == "live" and np.asarray(values).dtype == bool:
        array = np.asanyarray(values).view(np.uint8)
    readable = type(array) is np.ndarray and array.dtype.isnative and array.flags.aligned
    if not (readable and array.dtype.name in (_DTYPES[2:] if name in _INTEGERS else _DTYPES[:2])):
        array = np.require(_arrays.numbers(name, array, dtype), requirements="A")
    return View(array.ctypes.data, array.dtype.name, array.shape, array.strides, array)


def _type_of(name: str, view: View) -> int:
    if view.dtype not in _TYPES or view.dtype.startswith("float") == (name in _INTEGERS):
        wanted = "integers" if name in _INTEGERS else "float64 or float32"
        raise InputError(f"on a GPU, {name} must hold {wanted}, not {view.dtype}")
    return _TYPES[view.dtype]


def _stride_of(name: str, view: View, shape: tuple[int, ...]) -> int:
    """From one slot to the next: 0 if one row stands for all."""
    if view.shape not in (shape, shape[1:]):
        raise InputError(f"{name} must have shape {shape}, not {view.shape}")
    return view.strides[0] if view.shape == shape else 0
