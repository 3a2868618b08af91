"""Vernier draws and measures scenes from a millimetre to a galaxy.

    scene = vernier.load("design.xml")
    picture = scene.render(size=(800, 600))
    deviations = scene.distances(points)
    result = vernier.volume("existing.xml", "design.xml")

Each command of the program is a function here, and each flag a keyword. Lengths are metres and
angles degrees. X is east, Y north and Z up.
"""

from . import _capi, _jobs
from ._arrays import Lines, Mesh, Points
from ._errors import CheckFailed, Error, UsageError, VernierWarning
from ._inputs import File
from ._jobs import *
from ._notebook import Page
from ._results import Capture, Deviations, Record, Result, Surface, Table
from ._scene import Scene

__version__ = _capi.VN_VERSION
__all__ = [
    "Capture",
    "CheckFailed",
    "Deviations",
    "Error",
    "File",
    "Lines",
    "Mesh",
    "Page",
    "Points",
    "Record",
    "Result",
    "Scene",
    "Surface",
    "Table",
    "UsageError",
    "VernierWarning",
]
__all__ += _jobs.__all__

# Tracebacks, help() and pickles then show the public names.
for _name in __all__:
    globals()[_name].__module__ = __name__
