"""Opens a result file."""

import os
from pathlib import Path

from ._library import InputError
from ._load_csv import load_csv
from ._load_hdf5 import load_hdf5
from ._result import Result


def load(path: str | os.PathLike[str], box: tuple[slice, ...] = ()) -> Result:
    """Reads an .h5 or .csv result: all voxels, or those in a box such as np.s_[:, :, 4:5]."""
    file = Path(path)
    readers = {".h5": load_hdf5, ".hdf5": load_hdf5, ".csv": load_csv}
    if file.suffix.lower() not in readers:
        raise InputError(f"{file}: load reads results that end in .h5 or .csv")
    try:
        return readers[file.suffix.lower()](file, box)
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror or error}") from None
