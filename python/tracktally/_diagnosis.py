"""Whether error bars can be trusted. docs/diagnosis.md has the formulas."""

from dataclasses import dataclass
from typing import NamedTuple

from ._arrays import Array


class Diagnosis(NamedTuple):
    """Arrays shaped like an Estimate's. A bin without a score has 0, 0 and -1."""

    vov: Array
    top_share: Array
    top_history: Array


@dataclass(frozen=True)
class Suspect:
    """The top history of some failing `bins`. It scored most at `index`, with `top_share`."""

    history: int
    bins: int
    index: tuple[int, ...]
    top_share: float


@dataclass(frozen=True)
class Verdict:
    """Counts of bins. One fails if its relative error or its vov is over 0.1."""

    scored_bins: int
    high_error_bins: int
    high_vov_bins: int
    failing_bins: int
    suspects: tuple[Suspect, ...]


def figure_names(response: str | None) -> list[str]:
    """What result files call the three figures of a response, or of the flux."""
    return [name if response is None else f"{response}_{name}" for name in Diagnosis._fields]
