"""What a result file holds, whatever its format."""

from dataclasses import dataclass, field

from ._arrays import Array
from ._diagnosis import Diagnosis
from ._tally import Estimate

COORDINATES = {
    "cartesian": ("x", "y", "z"),
    "cylindrical": ("r", "phi", "z"),
    "spherical": ("r", "theta", "phi"),
    "tetrahedral": ("cell", "j", "k"),
}
_AXIS_UNITS = {"time": "s", "energy": "eV", "theta": "rad", "phi": "rad"} | dict.fromkeys(
    ("material", "cell", "j", "k"), ""
)


@dataclass(frozen=True, eq=False)
class Result:
    """Arrays in `units`, indexed as `axes` says. One batch gives deviations of NaN."""

    kind: str
    origin: tuple[float, ...]
    edges: dict[str, Array] = field(repr=False)
    volumes: Array = field(repr=False)
    flux: Estimate = field(repr=False)
    responses: dict[str, Estimate] = field(repr=False)
    histories: int | None = None
    batches: int | None = None
    # Of tetrahedra, which have no edges in space.
    vertices: Array | None = field(default=None, repr=False)
    connectivity: Array | None = field(default=None, repr=False)
    source_rate: float | None = None
    materials: tuple[int, ...] | None = None  # that of each material bin
    # Of "flux" and each response, if the result has them.
    diagnoses: dict[str, Diagnosis] = field(default_factory=dict, repr=False)

    @property
    def axes(self) -> tuple[str, ...]:
        """The name of each index. Without groups, "energy" has one bin and no edges."""
        further = {"time": "time" in self.edges, "material": self.materials is not None}
        return (*(name for name in further if further[name]), "energy", *COORDINATES[self.kind])

    @property
    def axis_units(self) -> dict[str, str]:
        """The unit of each axis's edges."""
        return {name: _AXIS_UNITS.get(name, "cm") for name in self.axes}

    @property
    def units(self) -> dict[str, str]:
        """The unit of the flux and of each response."""
        per = "source history" if self.source_rate is None else "second"
        responses = dict.fromkeys(self.responses, f"response/cm^2 per {per}")
        return {"flux": f"1/cm^2 per {per}", **responses}
