"""A tally's CUDA stream, and the arrays that work on it has yet to use."""

import functools
from collections import OrderedDict
from collections.abc import Collection
from ctypes import CDLL, byref, c_int, c_void_p
from typing import Any, NamedTuple

from ._dlpack import View
from ._library import InputError, ResourceError, library

_LEGACY_DEFAULT = 1  # DLPack and CUDA both take this for stream 0
_NOT_READY, _WITHOUT_TIMING = 600, 2
# A library cannot reuse memory that we hold, so a caller must not get far ahead with new arrays.
_MOST_HELD_BYTES, _FEWEST_HELD_CALLS = 1 << 30, 2


@functools.cache
def _driver() -> CDLL:
    return CDLL("libcuda.so.1")


def _check(result: int) -> None:
    if result != 0:
        raise ResourceError(f"CUDA: error {result} of the driver, on the tally's stream")


class _Loan(NamedTuple):
    views: Collection[View]
    size: int
    returned: c_void_p  # an event


class Stream:
    """Takes a stream of PyTorch, CuPy or cuda.core, or its handle; None is the default stream."""

    def __init__(self, given: Any) -> None:
        handle = given
        if hasattr(given, "__cuda_stream__"):
            handle = given.__cuda_stream__()[1]
        elif given is not None:
            handle = getattr(given, "cuda_stream", getattr(given, "ptr", given))
        if handle is not None and (type(handle) is not int or not 0 <= handle < 1 << 64):
            raise InputError(f"stream must be a CUDA stream or its handle, not {given!r}")
        self.handle: int = handle or 0
        self.for_dlpack: int = handle or _LEGACY_DEFAULT
        self._owner = given
        self.gpu: int | None = None  # once there have been arrays on one
        self._loans: OrderedDict[tuple[int, ...], _Loan] = OrderedDict()
        self._held_bytes = 0

    def require_current_gpu(self, views: dict[str, View]) -> None:
        """The library works on the GPU that is current, which must always be the same."""
        current = c_int(0)  # it stays 0 in a thread that has not chosen one
        _driver().cuCtxGetDevice(byref(current))
        for name, view in views.items():
            if view.gpu not in (None, current.value):
                raise InputError(
                    f"{name} is on GPU {view.gpu}, but GPU {current.value} is current: choose "
                    "one with CUDA_VISIBLE_DEVICES, or as torch.cuda.set_device does"
                )
        if self.gpu not in (None, current.value):
            raise InputError(f"the tally is on GPU {self.gpu}, but GPU {current.value} is current")
        self.gpu = current.value

    def hold(self, views: Collection[View]) -> None:
        """Keeps the arrays until the work queued so far is done, so that none is freed under it."""
        key = tuple(view.address for view in views)
        if key in self._loans:
            self._release(key)
        size = sum(max(map(_span, view.shape, view.strides), default=0) for view in views)
        loan = self._loans[key] = _Loan(views, size, c_void_p())
        self._held_bytes += size
        _check(_driver().cuEventCreate(byref(loan.returned), _WITHOUT_TIMING))
        _check(_driver().cuEventRecord(loan.returned, c_void_p(self.handle)))
        while len(self._loans) > 1:
            key, loan = next(iter(self._loans.items()))
            if self._held_bytes > _MOST_HELD_BYTES and len(self._loans) > _FEWEST_HELD_CALLS:
                _check(_driver().cuEventSynchronize(loan.returned))
            elif _driver().cuEventQuery(loan.returned) == _NOT_READY:
                break
            self._release(key)

    def release_finished(self) -> None:
        """Lets go of the arrays whose work is done."""
        for key, loan in list(self._loans.items()):
            if _driver().cuEventQuery(loan.returned) != _NOT_READY:
                self._release(key)

    def destroy_tally(self, tally: int) -> None:
        """That waits for the tally's work, so the stream and the arrays must outlast it."""
        library.tt_tally_destroy(tally)
        for key in list(self._loans):
            self._release(key)

    def _release(self, key: tuple[int, ...]) -> None:
        loan = self._loans.pop(key)
        self._held_bytes -= loan.size
        _driver().cuEventDestroy_v2(loan.returned)


def _span(count: int, stride: int) -> int:
    return count * abs(stride)
