"""How Vernier's own time and memory grow with its input."""

from collections.abc import Iterator
from pathlib import Path

import scene
from harness import Row, Word, compare, measure, require, same_coverage
from pictures import SIZE


def tenfold(build: Path) -> Iterator[Row]:
    data = build / "bench"
    for kind, count in (("points", 5_000_000), ("triangles", 1_000_000), ("cubes", 100_000)):
        for mode in ("full",) if kind == "cubes" else ("full", "lod"):
            small, large = (
                measure(build / "bench-frames", f"{kind}:{n}", SIZE, 7, mode)
                for n in (count, 10 * count)
            )
            yield compare(f"Frame, {10 * count:,} {kind}, {mode}", large, "A tenth", small, "")
    scene.write_large_las(data / "large.las", 10 * scene.POINTS)
    small, large = (
        measure(build / "vernier", "deviate", data / name, data / "tin.ply")
        for name in ("points.las", "large.las")
    )
    (data / "large.las").unlink()
    yield compare("Deviation, 50M points", large, "A tenth", small, "")


def larger_than_memory(build: Path) -> Iterator[Row]:
    """It needs 5.2 GB of disk."""
    data, count = build / "bench", 200_000_000
    scene.write_large_las(data / "large.las", count)
    view: list[Word] = ["--memory", "700MB", "--background", "000000", "--view", "top", "-o"]
    small, large = (
        measure(build / "vernier", "render", data / f"{name}.las", *view, data / f"{name}.png")
        for name in ("points", "large")
    )
    yield compare(
        "Render, 200M points, --memory 700MB",
        large,
        "5M points",
        small,
        same_coverage(data / "points.png", data / "large.png"),
    )
    small, large = (
        measure(build / "vernier", "deviate", data / name, data / "tin.ply", "--json")
        for name in ("points.las", "large.las")
    )
    (data / "large.las").unlink()
    require(large.printed["count"] == count, "not every point was measured")
    yield compare("Deviation, 200M points", large, "5M points", small, "every point counted")
