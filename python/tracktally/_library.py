"""Loads libtracktally, and turns its failures into exceptions."""

import weakref
from ctypes import CDLL, byref, c_bool, c_char_p, c_double, c_int, c_int32, c_int64
from ctypes import c_size_t, c_void_p
from pathlib import Path
from typing import Any

from ._structs import tt_error, tt_kernel_info

_TT_BAD_INPUT = 2
# The result and then the arguments of each function.
_PROTOTYPES: dict[str, tuple[Any, ...]] = {
    "tt_version": (c_char_p,),
    "tt_kernel_count": (c_int,),
    "tt_kernel_describe": (tt_kernel_info, c_int),
    "tt_mesh_create": (c_int, c_void_p, c_void_p, c_void_p),
    "tt_mesh_create_cube": (c_int, c_int64, c_double, c_void_p, c_void_p),
    "tt_mesh_create_tetrahedra": (c_int, c_void_p, c_void_p, c_void_p),
    "tt_mesh_tetrahedra": (c_void_p, c_void_p),
    "tt_mesh_warning": (c_bool, c_void_p, c_void_p, c_size_t),
    "tt_mesh_destroy": (None, c_void_p),
    "tt_mesh_describe": (c_void_p, c_void_p),
    "tt_mesh_volume": (c_double, c_void_p, c_int64, c_int64, c_int64),
    "tt_tally_create_with": (c_int, c_void_p, c_void_p, c_void_p, c_void_p),
    "tt_tally_destroy": (None, c_void_p),
    "tt_tally_reset": (c_int, c_void_p, c_void_p),
    "tt_tally_score_extended": (c_int, c_void_p, c_void_p, c_void_p),
    "tt_tally_end_batch": (c_int, c_void_p, c_int64, c_void_p),
    "tt_tally_plan": (c_int, c_void_p, c_int64, c_int64, c_int64, c_void_p),
    "tt_tally_score_histories_extended": (c_int, c_void_p, c_void_p, c_void_p),
    "tt_tally_advance": (c_int, c_void_p, c_int64, c_void_p),
    "tt_tally_read": (c_int, c_void_p, c_void_p, c_int32, c_int32, c_void_p, c_void_p, c_void_p),
    "tt_tally_read_diagnosis": (c_int, c_void_p, c_void_p, c_int32, c_int32, c_void_p, c_void_p),
    "tt_tally_verdict": (c_int, c_void_p, c_int32, c_void_p, c_void_p),
    "tt_tally_counts": (c_int, c_void_p, c_void_p, c_void_p),
    "tt_tally_filter_counts": (c_int, c_void_p, c_void_p, c_void_p),
    "tt_tally_gpu_obstacle": (c_char_p, c_void_p),
    "tt_tally_summarize": (c_int, c_void_p, c_void_p, c_void_p),
    "tt_tally_score_slots": (c_int, c_void_p, c_void_p, c_void_p),
    "tt_tally_queue_end_batch": (c_int, c_void_p, c_int64, c_void_p),
    "tt_tally_queue_read": (c_int, c_void_p, c_void_p, c_int32, c_int32, *[c_void_p] * 4),
    "tt_tally_wait": (c_int, c_void_p, c_void_p),
    "tt_energy_watch_create": (c_int, c_void_p, c_void_p, c_void_p),
    "tt_energy_watch_destroy": (None, c_void_p),
    "tt_energy_watch_add": (c_int, c_void_p, c_void_p, c_void_p),
    "tt_energy_watch_edge": (c_double, c_void_p),
    "tt_energy_watch_warning": (c_bool, c_void_p, c_void_p, c_char_p, c_void_p, c_size_t),
}

library = CDLL(str(Path(__file__).with_name("libtracktally.so")))
for _name, (_result, *_arguments) in _PROTOTYPES.items():
    getattr(library, _name).restype = _result
    getattr(library, _name).argtypes = _arguments


class Error(Exception):
    """Any failure of tracktally. `segment` is the index of the bad segment, if one is at fault."""

    def __init__(self, message: str, segment: int | None = None) -> None:
        super().__init__(message)
        self.segment = segment


class InputError(Error, ValueError):
    """A bad argument or segment."""


class ResourceError(Error, RuntimeError):
    """Out of memory, or no usable GPU."""


def call(function: Any, *arguments: object) -> None:
    """Calls a function that returns a tt_status and ends in a tt_error."""
    error = tt_error()
    status = function(*arguments, byref(error))
    if status != 0:
        kind = InputError if status == _TT_BAD_INPUT else ResourceError
        segment = error.segment if error.segment >= 0 else None
        raise kind(error.message.decode(errors="replace"), segment)


def create(constructor: Any, destructor: Any, *arguments: object) -> c_void_p:
    """A handle to a new C object, which lives as long as the handle."""
    handle = c_void_p()
    call(constructor, *arguments, byref(handle))
    # Not at exit, when another thread may still be using it.
    weakref.finalize(handle, destructor, handle.value).atexit = False
    return handle


def mesh_reader() -> Any:
    """tt_mesh_read, from a library of its own, as only that needs HDF5."""
    try:
        read = CDLL(str(Path(__file__).with_name("libtracktally-meshes.so"))).tt_mesh_read
    except OSError as error:
        raise ResourceError(
            "reading mesh files needs a tracktally that was built with HDF5 and fast_float: "
            f"install libhdf5-dev and libfast-float-dev, then tracktally again ({error})"
        ) from None
    read.restype, read.argtypes = c_int, (c_char_p, c_char_p, c_void_p, c_void_p)
    return read


def version() -> str:
    """The version of the C library."""
    return str(library.tt_version().decode())


def kernels() -> dict[str, str | None]:
    """Each kernel's name, with the reason why it cannot run here, or None if it can."""
    infos = map(library.tt_kernel_describe, range(library.tt_kernel_count()))
    return {info.name.decode(): info.obstacle and info.obstacle.decode() for info in infos}
