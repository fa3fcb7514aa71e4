"""Cartesian, cylindrical, spherical and tetrahedral meshes."""

import math
import os
import warnings
from ctypes import byref, c_double, c_int64, c_void_p, create_string_buffer, sizeof
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays
from ._arrays import Array
from ._library import InputError, create, library, mesh_reader
from ._structs import tt_axis, tt_mesh_options, tt_tetrahedra

_KINDS = ("cartesian", "cylindrical", "spherical", "tetrahedral")


class MeshWarning(RuntimeWarning):
    """Some tetrahedra have no volume, or overlap."""


@dataclass(frozen=True)
class Even:
    """An axis of `count` equal bins from `low` to `high`."""

    low: float
    high: float
    count: int


_FULL_PHI = Even(0, 2 * math.pi, 1)
_FULL_THETA = Even(0, math.pi, 1)


class Mesh:
    """Made by one of the static methods. An axis is an Even or edges."""

    def __init__(self, handle: c_void_p) -> None:
        self._handle = handle
        self._options = tt_mesh_options.from_address(library.tt_mesh_describe(handle))

    @staticmethod
    def cartesian(x: Even | ArrayLike, y: Even | ArrayLike, z: Even | ArrayLike) -> "Mesh":
        """A mesh whose i, j, k follow x, y, z."""
        return build_mesh("cartesian", (0, 0, 0), x=x, y=y, z=z)

    @staticmethod
    def cylindrical(
        *,
        r: Even | ArrayLike,
        phi: Even | ArrayLike = _FULL_PHI,
        z: Even | ArrayLike,
        origin: ArrayLike = (0, 0, 0),
    ) -> "Mesh":
        """A mesh whose i, j, k follow r, phi, z, all relative to `origin`."""
        return build_mesh("cylindrical", origin, r=r, phi=phi, z=z)

    @staticmethod
    def spherical(
        *,
        r: Even | ArrayLike,
        theta: Even | ArrayLike = _FULL_THETA,
        phi: Even | ArrayLike = _FULL_PHI,
        origin: ArrayLike = (0, 0, 0),
    ) -> "Mesh":
        """A mesh whose i, j, k follow r, theta, phi, all relative to `origin`."""
        return build_mesh("spherical", origin, r=r, theta=theta, phi=phi)

    @staticmethod
    def cube(count: int, width: float) -> "Mesh":
        """`count` cubed voxels of the given width, centred on the origin."""
        arguments = _arrays.count("count", count), float(width)
        return Mesh(create(library.tt_mesh_create_cube, library.tt_mesh_destroy, *arguments))

    @staticmethod
    def tetrahedral(vertices: ArrayLike, connectivity: ArrayLike) -> "Mesh":
        """Tetrahedra from points (n, 3) and, for each cell i, four of their numbers from 0."""
        points = _arrays.packed(_arrays.numbers("vertices", vertices))
        cells = _arrays.packed(_arrays.numbers("connectivity", connectivity, np.int64))
        for name, array, width in (("vertices", points, 3), ("connectivity", cells, 4)):
            if array.ndim != 2 or array.shape[1] != width:
                raise InputError(f"{name} must have shape (n, {width}), not {array.shape}")
        arrays = tt_tetrahedra(
            sizeof(tt_tetrahedra), len(points), len(cells), points.ctypes.data, cells.ctypes.data
        )
        handle = create(library.tt_mesh_create_tetrahedra, library.tt_mesh_destroy, byref(arrays))
        return _warn_of_cells(handle)

    @staticmethod
    def read(path: str | os.PathLike[str], unit: str = "cm") -> "Mesh":
        """The tetrahedra of a Gmsh, legacy VTK, MOAB or Exodus II file, or of an .h5 result."""
        arguments = os.fsencode(path), unit.encode()
        return _warn_of_cells(create(mesh_reader(), library.tt_mesh_destroy, *arguments))

    @property
    def kind(self) -> str:
        """One of cartesian, cylindrical, spherical and tetrahedral."""
        return _KINDS[int(self._options.kind)]

    @property
    def shape(self) -> tuple[int, ...]:
        """The number of voxels along i, j and k."""
        return tuple(axis.count for axis in self._options.axis)

    @property
    def edges(self) -> tuple[Array, ...]:
        """The edges of each axis. Tetrahedra have none."""
        if self.kind == "tetrahedral":
            return ()
        return tuple(
            np.array((c_double * (axis.count + 1)).from_address(axis.edges))
            for axis in self._options.axis
        )

    @property
    def vertices(self) -> Array:
        """The points (n, 3) of a tetrahedral mesh."""
        given = self._tetrahedra()
        return np.array((c_double * 3 * given.vertex_count).from_address(given.vertices))

    @property
    def connectivity(self) -> Array:
        """The four vertex numbers of each cell of a tetrahedral mesh."""
        given = self._tetrahedra()
        return np.array((c_int64 * 4 * given.cell_count).from_address(given.cells))

    def _tetrahedra(self) -> tt_tetrahedra:
        address = library.tt_mesh_tetrahedra(self._handle)
        if address is None:
            raise InputError(f"a {self.kind} mesh has edges, not vertices and connectivity")
        return tt_tetrahedra.from_address(address)

    def volumes(self, box: tuple[slice, ...] = ()) -> Array:
        """The volumes [i, j, k] of all voxels, or of those in a box such as np.s_[:, :, 4:5]."""
        along_i, along_j, along_k = box_ranges(box, self.shape)
        i0, j0, k0 = along_i.start, along_j.start, along_k.start

        def volume(i: int, j: int, k: int) -> float:
            return float(library.tt_mesh_volume(self._handle, i, j, k))

        by_i = np.array([volume(i, j0, k0) for i in along_i])
        if self.kind == "tetrahedral":
            return by_i.reshape(-1, 1, 1)
        # On every other kind of mesh a volume is a product of one factor per axis.
        corner = volume(i0, j0, k0)
        by_j = np.array([volume(i0, j, k0) for j in along_j]) / corner
        by_k = np.array([volume(i0, j0, k) for k in along_k]) / corner
        return np.multiply.outer(np.outer(by_i, by_j), by_k)

    def __repr__(self) -> str:
        return f"<{self.kind} Mesh of shape {self.shape}>"


def _warn_of_cells(handle: c_void_p) -> Mesh:
    text = create_string_buffer(1024)
    if library.tt_mesh_warning(handle, text, len(text)):
        warnings.warn(text.value.decode(errors="replace"), MeshWarning, 3)
    return Mesh(handle)


def box_ranges(box: tuple[slice, ...], shape: tuple[int, ...]) -> list[range]:
    parts = box or (slice(None),) * 3
    if isinstance(parts, tuple) and [type(part) for part in parts] == [slice] * 3:
        ranges = [range(size)[part] for size, part in zip(shape, parts)]
        if all(len(along) > 0 and along.step == 1 for along in ranges):
            return ranges
    raise InputError(f"box must be three slices of step 1 that meet {shape}, not {box}")


def build_mesh(kind: str, origin: ArrayLike, **axes: Even | ArrayLike) -> Mesh:
    options = tt_mesh_options(kind=_KINDS.index(kind))
    options.origin[:] = _arrays.column("origin", origin, 3)
    edges = {}
    for index, (name, axis) in enumerate(axes.items()):
        if isinstance(axis, Even):
            count = _arrays.count(f"the count of {name}", axis.count)
            options.axis[index] = tt_axis(count, axis.low, axis.high)
        else:
            edges[name] = _arrays.sequence(name, axis, least=2)
            options.axis[index] = tt_axis(edges[name].size - 1, edges=edges[name].ctypes.data)
    return Mesh(create(library.tt_mesh_create, library.tt_mesh_destroy, byref(options)))
