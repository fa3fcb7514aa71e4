"""Writes a mesh of tetrahedra that MOAB reads, for the benchmark and the tests."""
import itertools
from pathlib import Path
from typing import Any

import numpy as np


def shaken_cube(count: int, reach: float) -> tuple[Any, Any]:
    """Vertices and cells of count^3 voxels from -reach to reach, each cut into six tetrahedra.

    Inner vertices are moved at random, and the cells are in random order.
    """
    random = np.random.default_rng(1)
    index = np.indices([count + 1] * 3).reshape(3, -1).T
    inner = np.all((index > 0) & (index < count), axis=1, keepdims=True)
    vertices = (index + inner * random.uniform(-0.15, 0.15, index.shape)) * 2 * reach / count - reach
    steps = (count + 1) ** 2, count + 1, 1
    paths = np.array([np.cumsum([0, *order]) for order in itertools.permutations(steps)])
    corners = np.flatnonzero(np.all(index < count, axis=1))
    return vertices, random.permutation((corners[:, None, None] + paths).reshape(-1, 4))


def write_vtk(path: Path, vertices: Any, cells: Any) -> Path:
    count = len(cells)
    with path.open("w") as file:
        file.write("# vtk DataFile Version 3.0\nmesh\nASCII\nDATASET UNSTRUCTURED_GRID\n")
        np.savetxt(file, vertices, "%.17g", header=f"POINTS {len(vertices)} double", comments="")
        np.savetxt(file, np.insert(cells, 0, 4, axis=1), "%d",
                   header=f"CELLS {count} {5 * count}", comments="")
        file.write(f"CELL_TYPES {count}\n" + "10\n" * count)
    return path
