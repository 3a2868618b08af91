"""Runs Vernier and its peers on the same inputs, and prints a table. Usage: run.py BUILD [ROW...]"""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

import scene

POINTS, TRIANGLES, FRAMES = 5_000_000, 1_000_000, 15


@dataclass
class Run:
    milliseconds: float
    peak_mb: float
    output: str


@dataclass
class Row:
    work: str
    peer: str
    vernier_ms: float
    peer_ms: float
    vernier_mb: float
    peer_mb: float
    agreement: str


def measure(*command: str | Path | int, **environment: str) -> Run:
    """Through a fresh launcher, since a child starts with its parent's peak memory."""
    launcher = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True);"
        "print('\\n', time.perf_counter() - start,"
        "resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    arguments = [sys.executable, "-S", "-c", launcher, *map(str, command)]
    done = subprocess.run(
        arguments, capture_output=True, text=True, env=os.environ | environment, check=False
    )
    if done.returncode:
        sys.exit(f"{command[0]} failed:\n{done.stderr}")
    output, seconds, kilobytes = done.stdout.rsplit(maxsplit=2)
    return Run(float(seconds) * 1000, int(kilobytes) / 1024, output)


def median(run: Callable[[], Run]) -> Run:
    return sorted((run() for _ in range(3)), key=lambda done: done.milliseconds)[1]


def last_column(path: Path, record_bytes: int, kind: str) -> NDArray[np.float64]:
    """The last field of the records that end a file."""
    layout = np.dtype([("rest", "u1", record_bytes - np.dtype(kind).itemsize), ("last", kind)])
    start = path.stat().st_size - POINTS * record_bytes
    return np.fromfile(path, layout, offset=start)["last"].astype(np.float64)


def same_coverage(first: Path, second: Path) -> str:
    ours, theirs = (
        np.asarray(Image.open(path).convert("RGB")).any(axis=2) for path in (first, second)
    )
    share = (ours & theirs).sum() / (ours | theirs).sum()
    if share < 0.99:
        sys.exit(f"{first} and {second} share only {share:.1%} of their pixels")
    return f"{share:.2%} of pixels"


def frames_row(build: Path, kind: str, count: int, source: Path) -> Row:
    pictures = [source.with_suffix(f".{side}.png") for side in ("vernier", "vtk")]
    size = f"{scene.WIDTH}x{scene.HEIGHT}"
    ours = measure(build / "bench-frames", source, size, FRAMES, pictures[0])
    script = Path(__file__).with_name("vtk_frames.py")
    theirs = measure(
        sys.executable,
        script,
        kind,
        count,
        FRAMES,
        pictures[1],
        VTK_DEFAULT_OPENGL_WINDOW="vtkEGLRenderWindow",
    )
    results = [json.loads(side.output) for side in (ours, theirs)]
    print(f"Vernier on {results[0]['adapter']}; VTK on {results[1]['adapter']}", file=sys.stderr)
    return Row(
        f"Frame, {count // 10**6}M {kind}",
        "VTK",
        results[0]["frame_ms"],
        results[1]["frame_ms"],
        ours.peak_mb,
        theirs.peak_mb,
        same_coverage(*pictures),
    )


def deviation_row(build: Path, data: Path) -> Row:
    """Whole processes that read the same PLY files and write every point with its distance."""
    cloud, tin, ours_out, theirs_out = (
        data / name for name in ("points.ply", "tin.ply", "deviation.las", "distances.ply")
    )
    scene.write_ply(cloud, scene.points(POINTS)[0], None)
    shifted = ["-O", "-GLOBAL_SHIFT", str(-scene.EAST), str(-scene.NORTH), "0"]
    peer = "CloudCompare -SILENT -AUTO_SAVE OFF -C_EXPORT_FMT PLY -PLY_EXPORT_FMT BINARY_LE".split()
    peer += [*shifted, str(cloud), *shifted, str(tin), "-C2M_DIST", "-SAVE_CLOUDS", "FILE"]
    ours = median(lambda: measure(build / "vernier", "deviate", cloud, tin, "-o", ours_out))
    theirs = median(lambda: measure(*peer, theirs_out, QT_QPA_PLATFORM="offscreen"))
    gap = np.abs(last_column(ours_out, 28, "<f8") - last_column(theirs_out, 28, "<f4")).max()
    if not gap < 0.001:
        sys.exit(f"the deviations differ by up to {gap} m")
    return Row(
        "Deviation, 5M points to 1M triangles",
        "CloudCompare",
        ours.milliseconds,
        theirs.milliseconds,
        ours.peak_mb,
        theirs.peak_mb,
        f"within {gap * 1000:.3f} mm",
    )


def main(build: Path, wanted: list[str]) -> None:
    data = build / "bench"
    data.mkdir(exist_ok=True)
    scene.write_las(data / "points.las", *scene.points(POINTS))
    scene.write_ply(data / "tin.ply", *scene.tin(TRIANGLES))
    benchmarks: dict[str, Callable[[], Row]] = {
        "points": lambda: frames_row(build, "points", POINTS, data / "points.las"),
        "triangles": lambda: frames_row(build, "triangles", TRIANGLES, data / "tin.ply"),
        "deviation": lambda: deviation_row(build, data),
    }
    rows = [benchmarks[name]() for name in wanted or benchmarks]
    (data / "results.json").write_text(json.dumps([asdict(row) for row in rows], indent=2))
    print("| Work | Vernier | Peer | Speed-up | Peak memory | Agreement |\n" + "|---" * 6 + "|")
    for row in rows:
        print(
            f"| {row.work} | {row.vernier_ms:.0f} ms | {row.peer} {row.peer_ms:.0f} ms "
            f"| {row.peer_ms / row.vernier_ms:.2f}x "
            f"| {row.vernier_mb:.0f} MB against {row.peer_mb:.0f} MB | {row.agreement} |"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
