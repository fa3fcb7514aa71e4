"""Finds where another library's array lies, through DLPack, without copying it."""

import math
from ctypes import PYFUNCTYPE, Structure, c_char_p, c_int32, c_int64, c_uint8, c_uint16, c_uint32
from ctypes import c_uint64, c_void_p, py_object, pythonapi
from typing import Any, NamedTuple

from ._library import InputError

_CPU, _CUDA, _PINNED, _MANAGED = 1, 2, 3, 13
_KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex", 6: "bool"}
_READ_ONLY, _COPIED = 1, 2

# Prototypes of our own, as other modules set the types of the shared ones.
_capsule_name = PYFUNCTYPE(c_char_p, py_object)(("PyCapsule_GetName", pythonapi))
_capsule_pointer = PYFUNCTYPE(c_void_p, py_object, c_char_p)(("PyCapsule_GetPointer", pythonapi))


class _Tensor(Structure):
    _fields_ = [
        ("data", c_void_p),
        ("device_type", c_int32),
        ("device_id", c_int32),
        ("ndim", c_int32),
        ("code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", c_void_p),
        ("strides", c_void_p),
        ("byte_offset", c_uint64),
    ]


class _VersionedTensor(Structure):
    _fields_ = [
        ("major", c_uint32),
        ("minor", c_uint32),
        ("context", c_void_p),
        ("deleter", c_void_p),
        ("flags", c_uint64),
        ("tensor", _Tensor),
    ]


class View(NamedTuple):
    """An array's memory, which stays valid as long as `owner` is held. Strides are in bytes."""

    address: int
    dtype: str
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    owner: object
    gpu: int | None = None  # None on the host, and in managed memory
    writable: bool = False


def is_on_device(array: Any) -> bool:
    """Whether it is an array outside host memory."""
    where = getattr(array, "__dlpack_device__", None)
    return where is not None and where()[0] not in (_CPU, _PINNED)


def view_of(name: str, array: Any, stream: int | None) -> View:
    """The array's library makes `stream` wait for the work that fills it."""
    if array.__dlpack_device__()[0] not in (_CPU, _CUDA, _PINNED, _MANAGED):
        raise InputError(f"{name} is on a device that is not an NVIDIA GPU: copy it to the host")
    # The capsule is never marked as used, so it gives the memory back when it is collected.
    capsule = _export(name, array, stream)
    kind = _capsule_name(capsule)
    pointer = _capsule_pointer(capsule, kind)
    if kind == b"dltensor":
        tensor, flags = _Tensor.from_address(pointer), 0
    else:
        versioned = _VersionedTensor.from_address(pointer)
        if versioned.major != 1:
            raise InputError(f"{name} comes in version {versioned.major} of DLPack, not 1")
        tensor, flags = versioned.tensor, versioned.flags
    shape = _integers(tensor.shape, tensor.ndim)
    steps = _integers(tensor.strides, tensor.ndim)
    steps = steps or tuple(math.prod(shape[axis + 1 :]) for axis in range(tensor.ndim))
    dtype = f"{_KINDS.get(tensor.code, 'unknown')}{tensor.bits}"
    return View(
        (tensor.data or 0) + tensor.byte_offset,
        dtype if tensor.lanes == 1 else f"{dtype}x{tensor.lanes}",
        shape,
        tuple(step * tensor.bits // 8 for step in steps),
        capsule,
        gpu=tensor.device_id if tensor.device_type == _CUDA else None,
        writable=not flags & (_READ_ONLY | _COPIED),
    )


def _export(name: str, array: Any, stream: int | None) -> object:
    try:
        try:
            return array.__dlpack__(stream=stream, max_version=(1, 0))
        except TypeError:  # how the protocol tells of a library from before version 1
            return array.__dlpack__(stream=stream)
    except (BufferError, RuntimeError) as error:
        raise InputError(f"{name} cannot be shared through DLPack: {error}") from None


def _integers(address: int | None, count: int) -> tuple[int, ...]:
    return tuple((c_int64 * count).from_address(address)) if address else ()
