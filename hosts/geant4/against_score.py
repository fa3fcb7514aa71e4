"""Sets our Geant4 tally against /score/ with cellFlux, and prints what each costs.

Runs ./against_score, which make geant4-check builds. The exit status is 1 if the maps differ.
"""

import re
import subprocess
import sys

import numpy as np
from numpy.typing import NDArray

VOXELS = 101
REPEATS = 3
BEAMS = [("gamma", 6, 40000), ("e-", 20, 6000)]  # particle, MeV, events
# In one run both see the same steps, which /score/ cuts at the faces, so only rounding differs.
SAME_RUN_TOLERANCE = 1e-9
# Those cuts change the histories, so separate runs differ by their noise.
SEPARATE_RUNS_TOLERANCE = 0.02


def cpu_seconds(mode: str, particle: str, mev: int, events: int) -> float:
    command = ["./against_score", mode, particle, str(mev), str(VOXELS), str(events)]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return float(re.findall(r"cpu_seconds (\S+)", output)[0])


def last_maps() -> list[NDArray[np.float64]]:
    return [np.loadtxt(f"{name}.txt").reshape(VOXELS, -1) for name in ("tracktally", "score")]


def main() -> int:
    print("| Beam | No tally | tracktally | `/score/` "
          "| One run, worst voxel | Separate runs, total | Separate runs, by depth |")
    print("|---" * 7 + "|")
    agrees = True
    for particle, mev, events in BEAMS:
        cpu_seconds("both", particle, mev, events // 10)
        ours, theirs = last_maps()
        worst = np.abs(ours - theirs).max() / theirs.max()

        modes = ("none", "tracktally", "score")
        rounds = [[cpu_seconds(m, particle, mev, events) for m in modes] for _ in range(REPEATS)]
        ours, theirs = last_maps()
        total = ours.sum() / theirs.sum() - 1
        by_depth = np.abs((ours - theirs).sum(axis=1)).sum() / theirs.sum()

        agrees &= bool(worst < SAME_RUN_TOLERANCE and abs(total) < SEPARATE_RUNS_TOLERANCE)
        times = " | ".join(f"{seconds:.2f} s" for seconds in np.min(rounds, axis=0))
        print(f"| {events:,} {particle} of {mev} MeV | {times} "
              f"| {worst:.0e} | {total:+.2%} | {by_depth:.2%} |", flush=True)
    print("The maps agree." if agrees else "The maps DIFFER.")
    return 0 if agrees else 1


if __name__ == "__main__":
    sys.exit(main())
