"""Reads a CSV result, also after a spreadsheet has sorted it or saved it again."""

import array
import csv
import math
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ._arrays import Array
from ._diagnosis import Diagnosis, figure_names
from ._library import InputError
from ._mesh import box_ranges
from ._result import COORDINATES, Result
from ._tally import Estimate

_INDICES = ("group", "i", "j", "k")
_PLACES = ("x", "y", "z", "volume")
_CORNERS = tuple(f"{axis}{corner}" for corner in range(4) for axis in "xyz")
_FURTHER_FILTERS = {"time_bin": ("time_low", "time_high"), "material_bin": ("material",)}
_ENERGIES = ("energy_low", "energy_high")
# The writer puts an apostrophe before a name that a spreadsheet would run.
_FORMULA_GUARD = re.compile(r"^'(?=[' ]*[=+\-@])")


def load_csv(path: Path, box: tuple[slice, ...]) -> Result:
    with open(path, encoding="utf-8-sig", newline="") as lines:
        try:
            header, separator, header_line = _find_header(path, lines)
            columns = [name.lower() for name in header]
            kind = _find_kind(path, columns)
            responses = {
                column: _FORMULA_GUARD.sub("", name)
                for column, name in zip(columns, header)
                if f"{column}_sd" in columns and column not in ("flux", "track_length")
            }
            wanted = [*_INDICES, *_PLACES, *(_ENERGIES if _ENERGIES[0] in columns else ())]
            further = [
                name for name in _FURTHER_FILTERS if name in columns and name not in responses
            ]
            wanted += [each for name in further for each in (name, *_FURTHER_FILTERS[name])]
            spans = [prefix + name for name in COORDINATES[kind] for prefix in ("", "d")]
            wanted += _CORNERS if kind == "tetrahedral" else spans
            has_rate = "source_rate" in columns and "source_rate" not in responses
            wanted += ["source_rate"] if has_rate else []
            diagnosed = _find_figures(columns, responses)
            wanted += [name for figures in diagnosed.values() for name in figures]
            deviations = [f"{name}_sd" for name in ("flux", *responses)]
            wanted = list(dict.fromkeys([*wanted, "flux", *responses, *deviations]))
            places = {name: _find_column(path, columns, name) for name in wanted}
            table = _read_rows(path, lines, separator, header_line, places, deviations)
        except UnicodeDecodeError:
            raise InputError(f"{path} is not UTF-8 text; save it as CSV UTF-8") from None
        except csv.Error as error:
            raise InputError(f"{path} is not a CSV file: {error}") from None
    grid = _arrange(path, table, (*further, *_INDICES))
    ranges = box_ranges(box, grid["flux"].shape[-3:])
    i, j, k = (slice(along.start, along.stop) for along in ranges)
    grid = {name: values[..., i, j, k] for name, values in grid.items()}
    vertices, connectivity = _find_cells(grid) if kind == "tetrahedral" else (None, None)
    return Result(
        vertices=vertices,
        connectivity=connectivity,
        kind=kind,
        origin=_find_origin(kind, {name: values.flat[0] for name, values in grid.items()}),
        edges=_find_edges(kind, grid, has_time="time_bin" in further),
        materials=(
            tuple(map(int, _along(grid["material"], -5))) if "material_bin" in further else None
        ),
        volumes=grid["volume"][(0,) * (1 + len(further))],
        flux=Estimate(grid["flux"], grid["flux_sd"]),
        responses={
            name: Estimate(grid[column], grid[f"{column}_sd"]) for column, name in responses.items()
        },
        diagnoses={
            name: Diagnosis(grid[vov], grid[share], grid[history].astype(np.int64))
            for name, (vov, share, history) in diagnosed.items()
        },
        source_rate=_find_rate(path, table["source_rate"]) if has_rate else None,
    )


def _find_header(path: Path, lines: Iterator[str]) -> tuple[list[str], str, int]:
    for number, line in enumerate(lines, 1):
        for separator in ",;\t":
            names = [name.strip() for name in next(csv.reader([line], delimiter=separator))]
            if set(_INDICES) <= {name.lower() for name in names}:
                return names, separator, number
    raise InputError(
        f"{path} is not a result: it has no header with i, j, k and group "
        "between commas, semicolons or tabs"
    )


def _find_kind(path: Path, columns: list[str]) -> str:
    for kind, names in COORDINATES.items():
        if all(f"d{name}" in columns for name in names):
            return kind
    if set(_CORNERS) <= set(columns):
        return "tetrahedral"
    raise InputError(f"{path} lacks the widths of its voxels, such as dx; keep all its columns")


def _find_figures(columns: list[str], responses: dict[str, str]) -> dict[str, list[str]]:
    """The columns of each diagnosis, under the name of what it is of."""
    if not set(figure_names(None)) <= set(columns) - set(responses):
        return {}
    of_responses = {name: figure_names(column) for column, name in responses.items()}
    return {"flux": figure_names(None), **of_responses}


def _find_column(path: Path, columns: list[str], name: str) -> int:
    if columns.count(name) != 1:
        raise InputError(f"{path} needs one column named {name}, and has {columns.count(name)}")
    return columns.index(name)


def _finite(text: str) -> float:
    number = float(text)
    if not math.isfinite(number):
        raise ValueError(text)
    return number


def _read_rows(
    path: Path,
    lines: Iterator[str],
    separator: str,
    header_line: int,
    places: dict[str, int],
    deviations: list[str],
) -> dict[str, Array]:
    values = array.array("d")
    rows = csv.reader(lines, delimiter=separator)
    decimal_mark = "," if separator == ";" else "."
    for row in filter(lambda cells: "".join(cells).strip(), rows):
        for name, place in places.items():
            try:
                cell = row[place].strip().replace(decimal_mark, ".")
                values.append(math.nan if not cell and name in deviations else _finite(cell))
            except (ValueError, IndexError):
                line = header_line + rows.line_num
                raise InputError(f"{path}, line {line}: {name} needs a finite number") from None
    if not values:
        raise InputError(f"{path} has no rows")
    return dict(zip(places, np.frombuffer(values).reshape(-1, len(places)).T))


def _arrange(path: Path, table: dict[str, Array], axes: tuple[str, ...]) -> dict[str, Array]:
    """Each column as an array, with an axis for each of these indices."""
    indices = np.array([table[name] for name in axes])
    order = np.lexsort(indices[::-1])
    shape = tuple(len(np.unique(index)) for index in indices)
    if math.prod(shape) != len(order) or not np.array_equal(
        indices[:, order], np.indices(shape).reshape(len(shape), -1)
    ):
        raise InputError(
            f"{path} does not list every bin once, as when it was written with --nonzero; "
            "load an .h5 result instead"
        )
    return {name: values[order].reshape(shape) for name, values in table.items()}


def _find_rate(path: Path, rates: Array) -> float:
    if rates[0] <= 0 or np.any(rates != rates[0]):
        raise InputError(f"{path}: source_rate must be above 0, and the same in every row")
    return float(rates[0])


def _along(values: Array, axis: int) -> Array:
    """The values on one axis, at the first bin of all others."""
    return np.asarray(np.moveaxis(values, axis, -1)[(0,) * (values.ndim - 1)])


def _find_edges(kind: str, grid: dict[str, Array], has_time: bool) -> dict[str, Array]:
    edges = {}
    for name, axis, present in (("time", 0, has_time), ("energy", -4, _ENERGIES[0] in grid)):
        if present:
            low, high = (_along(grid[f"{name}_{side}"], axis) for side in ("low", "high"))
            edges[name] = np.append(low, high[-1])
    if kind == "tetrahedral":
        return edges
    for axis, name in enumerate(COORDINATES[kind], -3):
        middle, width = (_along(grid[each], axis) for each in (name, f"d{name}"))
        edges[name] = np.append(middle - width / 2, middle[-1] + width[-1] / 2)
    return edges


def _find_cells(grid: dict[str, Array]) -> tuple[Array, Array]:
    """Vertices and connectivity. Corners at one place become one vertex."""
    corners = np.stack([grid[name].reshape(-1, grid[name].shape[-3])[0] for name in _CORNERS], 1)
    vertices, numbers = np.unique(corners.reshape(-1, 3), axis=0, return_inverse=True)
    return vertices, numbers.reshape(-1, 4)


def _find_origin(kind: str, row: dict[str, float]) -> tuple[float, ...]:
    """A voxel's centre less its middle. The column z of a cylinder already counts from 0."""
    if kind in ("cartesian", "tetrahedral"):
        return (0.0, 0.0, 0.0)
    spherical = kind == "spherical"
    across = row["r"] * (math.sin(row["theta"]) if spherical else 1)
    return (
        float(row["x"] - across * math.cos(row["phi"])),
        float(row["y"] - across * math.sin(row["phi"])),
        float(row["z"] - row["r"] * math.cos(row["theta"])) if spherical else 0.0,
    )
