"""`scene.distances` of the Python package, beside the same calls in C and beside Open3D."""

import math
import subprocess
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import scene
from harness import HERE, Row, Run, Word, compare, in_turns, require
from ifc import install

PACKAGES = ("python=3.12", "open3d=0.19.0", "pycparser")  # 2.5 GB, with another VTK than ours
POINTS, CHECKED = 1_000_000, 20_000
Doubles = NDArray[np.float64]


def to_triangles(a: Doubles, b: Doubles, c: Doubles) -> Doubles:
    """From the origin: to the plane where the foot is inside, and else to the nearest side."""
    normal = np.cross(b - a, c - a)
    is_inside = np.ones(a.shape[:-1], bool)
    to_sides = np.full(a.shape[:-1], np.inf)
    for start, end in ((a, b), (b, c), (c, a)):
        side = end - start
        is_inside &= (np.cross(start, end) * normal).sum(axis=-1) >= 0
        along = (-(start * side).sum(axis=-1) / (side * side).sum(axis=-1)).clip(0, 1)
        to_sides = np.minimum(to_sides, np.linalg.norm(start + along[..., None] * side, axis=-1))
    to_plane = np.abs((a * normal).sum(axis=-1)) / np.linalg.norm(normal, axis=-1)
    return np.where(is_inside, to_plane, to_sides)


def brute_force(points: Doubles, vertices: Doubles, faces: NDArray[np.int64]) -> Doubles:
    """Over the nine cells around each point, which is far nearer to the ground than a cell is wide."""
    cells = math.isqrt(len(faces) // 2)
    own = ((points[:, :2] - (scene.EAST, scene.NORTH)) * cells / scene.SIDE).astype(np.int64)
    steps = [(east, north) for east in (-1, 0, 1) for north in (-1, 0, 1)]
    near = (own[:, None] + steps).clip(0, cells - 1) @ (1, cells)
    corners = vertices[faces.reshape(-1, 2, 3)[near]].reshape(len(points), -1, 3, 3)
    a, b, c = np.moveaxis(corners - points[:, None, None], 2, 0)
    nearest: Doubles = to_triangles(a, b, c).min(axis=1)
    return nearest


def both_rows(ours: Run, peer: str, theirs: Run, check: str) -> Iterator[Row]:
    for work, key in (("1M distances from Python", ""), ("With loading and indexing", "first_")):
        timed = [replace(run, ms=run.printed[f"{key}ms"]) for run in (ours, theirs)]
        cpu = " against ".join(f"{run.printed[f'{key}cpu_ms']:.0f}" for run in timed)
        yield compare(work, timed[0], peer, timed[1], f"{check}; CPU time {cpu} ms")


def rows(build: Path) -> Iterator[Row]:
    data, package = build / "bench", HERE.parent / "python"
    python = data / "open3d/bin/python"
    create = ("micromamba", "create", "-qy", "-p", data / "open3d", "-c", "conda-forge")
    if not install(python, *create, *PACKAGES):
        return
    library = build / "lib/libvernier_workflow.so.0"
    generate: list[Word] = [
        package / "generate/main.py",
        "--library",
        library,
        "--out",
        package / "vernier",
    ]
    subprocess.run(list(map(str, [python, *generate])), check=True)

    vertices, faces = scene.tin(scene.TRIANGLES)
    points = scene.points(POINTS)[0]
    arrays = [data / name for name in ("vertices.f64", "faces.u32", "queries.f64")]
    vertices.tofile(arrays[0])
    faces.astype(np.uint32).tofile(arrays[1])
    points.tofile(arrays[2])
    script: list[Word] = ["env", f"PYTHONPATH={package}", f"VERNIER_BUILD={build.resolve()}"]
    script += [python, HERE / "distances_side.py"]
    sides: dict[str, list[Word]] = {"c": [build / "bench-distances"]}
    sides |= {side: [*script, side] for side in ("vernier", "open3d-recentred", "open3d")}
    commands = [[*words, *arrays, data / f"{side}.f64"] for side, words in sides.items()]
    in_c, ours, recentred, as_given = in_turns(*commands, turns=5)

    answers = {side: np.fromfile(data / f"{side}.f64") for side in sides}
    require(np.array_equal(answers["vernier"], answers["c"]), "Python and C differ")
    checked = slice(None, None, POINTS // CHECKED)
    truth = brute_force(points[checked], vertices, faces)
    errors = {side: np.abs(np.abs(answers[side][checked]) - truth).max() for side in sides}
    require(errors["vernier"] < 1e-8, f"the distances are off by {errors['vernier']} m")

    yield from both_rows(ours, "C", in_c, "the same bits")
    for side, peer, run in (
        ("open3d-recentred", "Open3D, recentred", recentred),
        ("open3d", "Open3D, true coordinates", as_given),
    ):
        check = f"largest error {errors['vernier']:.1e} m against {errors[side]:.1e}"
        yield from both_rows(ours, peer, run, check)
