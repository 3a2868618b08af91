"""A Python side of distances.py, timed as distances.c is.

Usage: distances_side.py vernier|open3d|open3d-recentred VERTICES FACES POINTS ANSWERS
"""

import importlib
import json
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from scene import EAST, NORTH

REPEATS = 7


def main(side: str, *paths: str) -> None:
    library = importlib.import_module(side.split("-")[0])
    vertices: Any
    points: Any
    vertices, points = (np.fromfile(path).reshape(-1, 3) for path in (paths[0], paths[2]))
    faces = np.fromfile(paths[1], np.uint32).reshape(-1, 3)
    if side != "vernier":  # it takes only f32, and gets that before the clock starts
        shift = (EAST, NORTH, 0) if side == "open3d-recentred" else (0, 0, 0)
        vertices, points = ((each - shift).astype(np.float32) for each in (vertices, points))

    def prepare() -> Callable[[], Any]:
        if side == "vernier":
            scene = library.load(library.Mesh(vertices, faces))
            return lambda: scene.distances(points)
        rays = library.t.geometry.RaycastingScene()
        rays.add_triangles(vertices, faces)
        queries = library.core.Tensor.from_numpy(points)
        return lambda: rays.compute_distance(queries).numpy()

    start, cpu_start = time.perf_counter(), time.process_time()
    measure = prepare()
    distances = measure()
    seconds = {
        "first_ms": time.perf_counter() - start,
        "first_cpu_ms": time.process_time() - cpu_start,
    }
    times, cpu_start = [], time.process_time()
    for _ in range(REPEATS):
        start = time.perf_counter()
        distances = measure()
        times.append(time.perf_counter() - start)
    seconds |= {
        "ms": statistics.median(times),
        "cpu_ms": (time.process_time() - cpu_start) / REPEATS,
    }
    distances.astype(np.float64).tofile(paths[3])
    print(json.dumps({key: value * 1000 for key, value in seconds.items()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
