"""Reads the arrays of an HDF5 result, which docs/results.md describes."""

import math
import os
from pathlib import Path
from typing import Any

import numpy as np

from ._arrays import Array
from ._diagnosis import Diagnosis, figure_names
from ._library import InputError, ResourceError
from ._mesh import box_ranges, build_mesh
from ._result import COORDINATES, Result
from ._tally import Estimate

_MAJOR_VERSION = 2


def load_hdf5(path: Path, box: tuple[slice, ...]) -> Result:
    try:
        import h5py
    except ImportError:
        raise ResourceError(f"reading {path} needs h5py: pip install h5py") from None
    with h5py.File(path, "r") as file:
        if _text(file.attrs.get("filetype", "")) != "tracktally result":
            raise InputError(f"{path} is not a tracktally result")
        try:
            return _read(path, file, box)
        except KeyError as error:
            raise InputError(f"{path} is damaged: {error}") from None


def _text(value: str | bytes) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def _dataset_name(name: str) -> str:
    return "%2E" if name == "." else name.replace("%", "%25").replace("/", "%2F")


def _check_memory(path: Path, numbers: int) -> None:
    if 8 * numbers > os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"):
        raise ResourceError(
            f"the arrays of {path} take {8e-9 * numbers:.3g} GB, more than this machine has; "
            "give a box, such as np.s_[:, :, 4:5]"
        )


def _read(path: Path, file: Any, box: tuple[slice, ...]) -> Result:
    major = file.attrs["version"][0]
    if major > _MAJOR_VERSION:
        raise InputError(f"{path} is a result of version {major}; install a newer tracktally")
    if "checkpoint" in file.attrs:
        raise InputError(f"{path} is a checkpoint; `tracktally merge` makes a result of it")
    kind = _text(file["mesh"].attrs["kind"])
    origin = tuple(file["mesh"].attrs["origin"].tolist())
    vertices = connectivity = None
    if kind == "tetrahedral":
        shape: tuple[int, ...] = (len(file["mesh"]["volumes"]), 1, 1)
        ranges = box_ranges(box, shape)
        cells = slice(ranges[0].start, ranges[0].stop)
        vertices, connectivity = file["mesh"]["vertices"][()], file["mesh"]["connectivity"][cells]
        edges: dict[str, Array] = {}
    else:
        edges = {name: file["mesh"][name][()] for name in COORDINATES[kind]}
        mesh = build_mesh(kind, origin, **edges)
        shape = mesh.shape
        ranges = box_ranges(box, shape)
        for name, along in zip(COORDINATES[kind], ranges):
            edges[name] = edges[name][along.start : along.stop + 1]
    if "energy_edges" in file:
        edges = {"energy": file["energy_edges"][()], **edges}
    groups = len(edges["energy"]) - 1 if "energy" in edges else 1
    filters: tuple[int, ...] = (groups,)
    materials = tuple(file["materials"][()].tolist()) if "materials" in file else None
    if materials is not None:
        filters = (len(materials), *filters)
    if "time_edges" in file:
        edges = {"time": file["time_edges"][()], **edges}
        filters = (len(edges["time"]) - 1, *filters)
    tables = file["responses"]
    names = [_text(tables[str(n)].attrs["name"]) for n in range(len(tables))]
    diagnosed = [None, *names] if "state/diagnosis" in file else []
    arrays = 2 * (1 + len(names)) + len(Diagnosis._fields) * len(diagnosed)
    _check_memory(path, arrays * math.prod(filters) * math.prod(map(len, ranges)))
    batches = np.asarray(file.attrs["batches"]).item()

    def array(name: str) -> Array:
        dataset = file["results"][name]
        if dataset.shape != (*filters, *reversed(shape)):
            raise InputError(f"{path} is damaged: {name} has not the shape of its mesh and groups")
        i, j, k = (slice(along.start, along.stop) for along in ranges)
        return np.swapaxes(dataset[..., k, j, i], -3, -1)

    def estimate(name: str) -> Estimate:
        mean = array(name)
        return Estimate(mean, array(f"{name}_sd") if batches > 1 else np.full_like(mean, np.nan))

    return Result(
        kind=kind,
        origin=origin,
        edges=edges,
        volumes=(
            mesh.volumes(box) if vertices is None else file["mesh"]["volumes"][cells][:, None, None]
        ),
        flux=estimate("flux"),
        responses={name: estimate(_dataset_name(name)) for name in names},
        diagnoses={
            name or "flux": Diagnosis(*map(array, figure_names(name and _dataset_name(name))))
            for name in diagnosed
        },
        histories=np.asarray(file.attrs["histories"]).item(),
        batches=batches,
        materials=materials,
        vertices=vertices,
        connectivity=connectivity,
        source_rate=np.asarray(file.attrs.get("source_rate")).item(),
    )
