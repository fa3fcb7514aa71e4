"""Prints how long a tally of saved tracks takes, against running OpenMC again.

A rerun is OpenMC's time in active batches. Ours is the whole command, writing an .h5 result.
The exit status is 1 if the results disagree.
"""
import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

STATEPOINT = "statepoint.10.h5"


def write_model(folder: Path, histories: int, mean_free_path: float) -> None:
    import cost  # only this step needs OpenMC's Python module
    model = cost.one_medium(folder, histories, mean_free_path)
    model.tallies = [cost.mesh_tally(folder, tetrahedra=False)]
    model.settings.max_tracks = 2**31 - 1
    model.export_to_model_xml(folder / "model.xml")


def run(folder: Path, *command: str | Path) -> tuple[float, str]:
    """Gives the wall seconds and the output."""
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout[-2000:]}{done.stderr}")
    return time.perf_counter() - start, done.stdout


def rerun(folder: Path, openmc: Path) -> float:
    found = re.search(r"Time in active batches *= *(\S+)", run(folder, openmc)[1])
    assert found is not None
    return float(found[1])


def measure(folder: Path, openmc: Path, program: Path, repeats: int) -> list[float]:
    """Gives the seconds of a rerun, of a tally of tracks.h5, of convert and of a tally of that."""
    mesh = ["--cube", "101,0.25", "--on-edge", "lower"]
    commands = [["tally", "tracks.h5", *mesh, "-o", "own.h5"],
                ["convert", "tracks.h5", "--statepoint", STATEPOINT, "-o", "fast.h5"],
                ["tally", "fast.h5", *mesh, "-o", "converted.h5"]]
    rounds = [[rerun(folder, openmc), *(run(folder, program, *words)[0] for words in commands)]
              for _ in range(repeats)]
    run(folder, program, "compare", "own.h5", "converted.h5", "--deviations")
    run(folder, program, "audit", "tracks.h5", STATEPOINT)
    return [min(seconds) for seconds in zip(*rounds)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="where OpenMC is installed")
    parser.add_argument("program", type=Path, help="tracktally")
    parser.add_argument("--histories", type=float, default=1e5)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--mean-free-paths", type=float, nargs="+", default=[1, 3, 10], help="cm")
    parser.add_argument("--repeats", type=int, default=3, help="the fastest one counts")
    options = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = str(options.threads)
    openmc = options.prefix.resolve() / "bin/openmc"
    print(f"{options.histories:.0f} histories on 101^3 voxels, {options.threads} threads; seconds")
    names = ["free path", "rerun", "own file", "convert", "converted", "share"]
    print("".join(f"{name:>11}" for name in names))
    for path in options.mean_free_paths:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            write_model(folder, int(options.histories), path)
            run(folder, openmc, "--track")
            seconds = measure(folder, openmc, options.program.resolve(), options.repeats)
        row = [path, *seconds, seconds[-1] / seconds[0]]
        print("".join(f"{value:11.2f}" for value in row), flush=True)


if __name__ == "__main__":
    main()
