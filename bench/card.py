"""The rows for a data-centre GPU: 1920x1080, colour and depth, no level of detail."""

from collections.abc import Iterator
from pathlib import Path

from harness import Row, compare, measure, same_coverage
from pictures import compile_osg

FRAMES = 301  # after seconds of loading, the card takes many of them to reach its speed
POINT_BYTES = 12  # on the GPU: three offsets of 21 bits, and a colour


def frames(build: Path, kind: str, count: int, peer_count: int) -> Iterator[Row]:
    data = build / "bench"
    osg = compile_osg(build)
    for size in sorted({peer_count, count}):
        ours = measure(
            build / "bench-frames", f"{kind}:{size}", "1920x1080", FRAMES, "full", data / "ours.png"
        )
        work = f"Frame, {size:,} {kind}, on {ours.printed['adapter']}"
        if osg and size == peer_count:
            theirs = measure(osg, kind, size, 1920, 1080, FRAMES, data / "osg.ppm")
            yield compare(
                work,
                ours,
                "OpenSceneGraph",
                theirs,
                same_coverage(data / "ours.png", data / "osg.ppm"),
            )
        if kind == "points" and size == count:
            floor = measure(build / "bench-read_once", POINT_BYTES * size)
            yield compare(work, ours, "Reading them once", floor, "")
