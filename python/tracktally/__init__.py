"""Track-length mesh tallies of NumPy arrays. Lengths are in cm, energies in eV, angles in radians.

>>> import tracktally as tt
>>> tally = tt.Tally(tt.Mesh.cartesian(x=[0, 1, 3], y=[0, 1], z=[0, 1]))
>>> tally.score(position=[[0.5, 0.5, 0.5]], direction=[1, 0, 0], length=2)
>>> tally.end_batch(histories=1)
>>> tally.track_length().mean[0, :, 0, 0].tolist()
[0.5, 1.5]
"""

from ._diagnosis import Diagnosis, Suspect, Verdict
from ._library import Error, InputError, ResourceError, kernels, version
from ._load import load
from ._mesh import Even, Mesh, MeshWarning
from ._result import Result
from ._tally import EnergyWarning, Estimate, Particle, Response, Tally

__version__ = version()
__all__ = [
    "Diagnosis",
    "EnergyWarning",
    "Error",
    "Estimate",
    "Even",
    "InputError",
    "Mesh",
    "MeshWarning",
    "Particle",
    "ResourceError",
    "Response",
    "Result",
    "Suspect",
    "Tally",
    "Verdict",
    "kernels",
    "load",
]
