"""Shapes with known answers, at Swiss national-grid coordinates, and the command as an oracle."""

import json
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import vernier
from numpy.typing import NDArray
from vernier import _installation

CHECKOUT = Path(__file__).resolve().parents[2]
CORNER = np.array([2600000.0, 1200000.0, 400.0])
CUBE_CORNERS = np.array([[x, y, z] for z in (0, 1) for y in (0, 1) for x in (0, 1)], float)
CUBE_SIDES = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)]
SLAB_OBJ = "o slab\nv 0 0 1\nv 10 0 1\nv 10 6 1\nv 0 6 1\nf 1 2 3 4\n"


def slab(height: float = 0, name: str = "slab") -> vernier.Mesh:
    """10 m by 6 m, and level."""
    corners = np.array([[0, 0, height], [10, 0, height], [10, 6, height], [0, 6, height]])
    return vernier.Mesh(CORNER + corners, [[0, 1, 2], [0, 2, 3]], name=name)


def cube(east: float = 0, name: str = "cube") -> vernier.Mesh:
    faces = [face for a, b, c, d in CUBE_SIDES for face in ((a, b, c), (a, c, d))]
    return vernier.Mesh(CORNER + CUBE_CORNERS + (east, 0, 0), faces, name=name)


def shots(count: int, spread: float = 0.01) -> NDArray[np.float64]:
    """Over the slab."""
    return CORNER + np.random.default_rng(1).uniform((0, 0, -spread), (10, 6, spread), (count, 3))


def command(*words: object) -> Any:
    """The JSON that the program prints."""
    arguments = [str(word) for word in (_installation.command(), *words, "--json")]
    return json.loads(subprocess.run(arguments, capture_output=True, check=False).stdout)
