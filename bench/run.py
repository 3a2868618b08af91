"""Runs Vernier and its peers on the same inputs, and prints a table. Usage: run.py BUILD [ROW...]"""

import json
import sys
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import answers
import card
import distances
import growth
import ifc
import loading
import pictures
import scene
import terrain
import verification
from harness import Row, require


def main(build: Path, wanted: list[str]) -> None:
    data = build / "bench"
    usual: dict[str, Iterator[Row]] = {
        "points": pictures.frames(build, "points", scene.POINTS, data / "points.las"),
        "triangles": pictures.frames(build, "triangles", scene.TRIANGLES, data / "tin.ply"),
        "cubes": pictures.frames(build, "cubes", 100_000, "cubes:100000"),
        "building": pictures.building(build, 100_000),
        "camera": pictures.camera_move(build),
        "start-tin": pictures.start_to_png(build, "TIN", data / "tin.obj", data / "tin.obj"),
        "start-points": pictures.start_to_png(
            build, "points", data / "points.las", data / "points.npz"
        ),
        "first-picture": loading.first_picture(build),
        "deviation": answers.deviation(build),
        "verification": verification.rooms(build),
        "surface": terrain.triangulation(build),
        "change": terrain.change(build),
        "stockpile": terrain.stockpile(build),
        "queries": answers.queries(build),
        "python": distances.rows(build),
        "las": answers.reading(build, data / "points.las", "PDAL"),
        "laz": answers.reading(build, data / "points.laz", "lazrs"),
        "ifc": ifc.reading(build),
        "ifc-growth": ifc.growth(build),
        "sky": pictures.solar_system(build),
    }
    on_card = {
        "card-points": card.frames(build, "points", 1_000_000_000, 100_000_000),
        "card-triangles": card.frames(build, "triangles", 100_000_000, 100_000_000),
        "card-cubes": card.frames(build, "cubes", 1_000_000, 1_000_000),
        "card-first-triangles": loading.from_arrays(build, "triangles", 100_000_000, 5000),
        "card-first-points": loading.from_arrays(build, "points", 1_000_000_000, 12_000),
        "card-building": card.building(build, 200_000),
        "card-models": card.moving_models(build, 10_000),
        "card-shadows": card.shaded_tin(build, 20_000_000),
    }
    known = (
        usual
        | on_card
        | {"tenfold": growth.tenfold(build), "200M": growth.larger_than_memory(build)}
    )
    require(set(wanted) <= set(known), f"The rows are {', '.join(known)}")
    data.mkdir(exist_ok=True)
    pictures.share_mesa(build)
    terrain_rows = {"surface", "change", "stockpile"}
    if not wanted or set(wanted) - {
        *on_card,
        *terrain_rows,
        "building",
        "verification",
        "python",
        "ifc",
        "ifc-growth",
    }:
        scene.write_inputs(data)
    print("| Work | Vernier | Against | Speed-up | Peak memory | Check |\n" + "|---" * 6 + "|")
    results = []
    for row in (row for name in wanted or usual for row in known[name]):
        results.append(asdict(row) | {"speed_up": row.peer_ms / row.vernier_ms})
        ours, theirs = (f"{ms:.{0 if ms > 10 else 2}f} ms" for ms in (row.vernier_ms, row.peer_ms))
        memory = f"{row.vernier_mb:.0f} MB" + (f" against {row.peer_mb:.0f}" if row.peer_mb else "")
        print(
            f"| {row.work} | {ours} | {row.peer}: {theirs} | {row.peer_ms / row.vernier_ms:.2f}x | {memory} | {row.check} |",
            flush=True,
        )
    (data / "results.json").write_text(json.dumps(results, indent=2))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
