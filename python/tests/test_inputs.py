"""Every kind of input, and arrays of every layout."""

import gc
import gzip
import hashlib
import io
import os
import zipfile
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
import vernier
from support import CORNER, SLAB_OBJ, cube, shots, slab

PLY = (
    b"ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
    b"property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n"
    b"0 0 1\n10 0 1\n0 6 1\n3 0 1 2\n"
)
LANDXML = (
    '<LandXML><Units><Metric linearUnit="meter"/></Units><Surfaces><Surface name="slab">'
    '<Definition surfType="TIN"><Pnts><P id="1">0 0 1</P><P id="2">9 0 1</P><P id="3">0 9 1</P>'
    "</Pnts><Faces><F>1 2 3</F></Faces></Definition></Surface></Surfaces></LandXML>"
)


def zipped() -> Any:
    with zipfile.ZipFile("site.zip", "w") as archive:
        archive.writestr("inner/slab.obj", SLAB_OBJ)
    return zipfile.ZipFile("site.zip").open("inner/slab.obj")


def compressed() -> Any:
    Path("slab.obj.gz").write_bytes(gzip.compress(SLAB_OBJ.encode()))
    return gzip.open("slab.obj.gz")


KINDS: dict[str, Callable[[], Any]] = {
    "str": lambda: "slab.obj",
    "a path that is not UTF-8": lambda: Path("slab.obj").rename(os.fsdecode(b"\xe4.obj")),
    "glob": lambda: Path().glob("*.obj"),
    "bytes": lambda: PLY,
    "bytes of OBJ": lambda: SLAB_OBJ.encode(),
    "bytes of LandXML in UTF-16": lambda: LANDXML.encode("utf-16"),
    "memoryview": lambda: memoryview(bytearray(PLY)),
    "BytesIO": lambda: io.BytesIO(PLY),
    "StringIO": lambda: io.StringIO(PLY.decode()),
    "File": lambda: vernier.File("slab.obj", io.StringIO(SLAB_OBJ)),
    "binary file": lambda: Path("slab.obj").open("rb"),  # noqa: SIM115
    "text file": lambda: Path("slab.obj").open(),  # noqa: SIM115
    "zip member": zipped,
    "gzip": compressed,
}


@pytest.mark.parametrize("kind", KINDS)
def test_it_loads(kind: str) -> None:
    Path("slab.obj").write_text(SLAB_OBJ)
    given = KINDS[kind]()
    assert vernier.load(given).distances([1, 1, 1.5]).tolist() == [0.5]
    getattr(given, "close", lambda: None)()


def test_a_table_needs_no_name() -> None:
    assert vernier.load(io.StringIO("x,y,z\n1,2,3.5\n")).points().xyz.tolist() == [[1, 2, 3.5]]


def test_an_open_file_finds_its_neighbours() -> None:
    Path("red.mtl").write_text("newmtl red\nKd 1 0 0\n")
    Path("slab.obj").write_text(f"mtllib red.mtl\nusemtl red\n{SLAB_OBJ}")
    with Path("slab.obj").open("rb") as stream:
        assert vernier.render(stream, size=(9, 9), unlit=True)[4, 4].tolist() == [255, 0, 0, 255]


@pytest.mark.parametrize("given", [b"", b"no format", None, 7, [], {"x": 1}, "a\0.obj"], ids=repr)
def test_what_is_no_input_is_refused(given: Any) -> None:
    with pytest.raises(vernier.Error):
        vernier.load(given)


def test_inputs_of_one_name_stay_apart() -> None:
    Path("slab.obj").write_text(SLAB_OBJ)
    higher = vernier.File("slab.obj", SLAB_OBJ.replace(" 1\n", " 3\n"))
    assert vernier.volume("slab.obj", higher).fill == pytest.approx(120)
    assert vernier.load(higher).volume("slab.obj").cut == pytest.approx(120)
    assert vernier.volume(slab(), slab(1)).fill == pytest.approx(60)
    assert vernier.info(slab(name="v1.json")).models[0].name == "v1.json"


@pytest.mark.usefixtures("demo")
def test_a_streamed_cloud_keeps_its_bytes(recwarn: pytest.WarningsRecorder) -> None:
    scene = vernier.load(bytearray(Path("pavement.laz").read_bytes()), memory=1_000_000)
    gc.collect()
    expected = vernier.render("pavement.laz", memory="1MB", size=(64, 48))
    assert np.array_equal(scene.render(size=(64, 48)), expected)
    with pytest.raises(vernier.Error, match="past the memory budget"):
        scene.points()


WHOLE = np.array([[1, 2, 3], [4, 5, 0], [7, 1, 9]])
LAYOUTS: dict[str, Any] = {
    **{kind: WHOLE.astype(kind) for kind in ("i1", "u8", "f2", "f4", ">f8", "g")},
    "columns first": np.asfortranarray(WHOLE, float),
    "strided": np.repeat(WHOLE[::-1], 2, axis=1).astype(float)[::-1, ::2],
    "unaligned": np.frombuffer(b"\0" + WHOLE.astype(float).tobytes(), offset=1).reshape(3, 3),
    "records": np.array([(z, x, y) for x, y, z in WHOLE], [(axis, float) for axis in "zxy"]),
    "lists": WHOLE.tolist(),
    "Decimal": [[Decimal(each) for each in row] for row in WHOLE.tolist()],
    "frame": pd.DataFrame(WHOLE),
    "Points": vernier.Points(WHOLE),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_of_points_gives_the_same(layout: str) -> None:
    scene = vernier.load(vernier.File("slab.obj", SLAB_OBJ))
    assert scene.distances(LAYOUTS[layout]).tolist() == [2, -1, 8]
    assert scene.deviate(LAYOUTS[layout]).mean == 3


def test_no_points_give_no_distances() -> None:
    scene = vernier.load(slab())
    assert scene.distances([]).shape == scene.distances(np.empty((0, 3))).shape == (0,)
    with pytest.warns(vernier.VernierWarning, match="nothing_to_draw"):
        empty = vernier.load(np.empty((0, 3)), vernier.Mesh(WHOLE, []))
    with pytest.raises(vernier.Error, match="no visible triangles"):
        empty.distances(CORNER)


REFUSED: list[tuple[Callable[[], Any], str]] = [
    (lambda: vernier.Points(np.zeros((3, 5))), r"shape \(n, 3\), not \(3, 5\)"),
    (lambda: vernier.Points(np.zeros((2, 2, 3))), "shape"),
    (lambda: vernier.Points([[1, 2, 3], [1, 2]]), "array of numbers"),
    (lambda: vernier.Points(WHOLE * 1j), "real numbers"),
    (lambda: vernier.Points(np.ma.MaskedArray(WHOLE, WHOLE == 5)), "masked"),  # type: ignore[no-untyped-call, unused-ignore]
    (lambda: vernier.Points([[1.0, 2, 3], [1, np.nan, 3]]), "row 1 .* not finite"),
    (lambda: vernier.Points(WHOLE, classes=[1, 2]), "shape"),
    (lambda: vernier.Points(WHOLE, classes=[1, 2, 256]), "from 0 to 255"),
    (lambda: vernier.Points(WHOLE, colors=WHOLE * 1.0), "from 0 to 1"),
    (lambda: vernier.Mesh(WHOLE, [[0, 1, 3]]), "from 0 to 2"),
    (lambda: vernier.Mesh(WHOLE, [[0, 1, -1]]), "from 0 to 2"),
    (lambda: vernier.Mesh(WHOLE, [[0, 1, 1.5]]), "whole numbers"),
    (lambda: vernier.Mesh(WHOLE, [[0, 1, 2**32]]), "from 0 to 2"),
]


@pytest.mark.parametrize(("make", "message"), REFUSED)
def test_a_bad_array_is_refused(make: Callable[[], Any], message: str) -> None:
    with pytest.raises(vernier.UsageError, match=message):
        make()


def test_arrays_that_are_spoilt_later_are_still_refused() -> None:
    mesh = slab()
    mesh.faces[1, 2] = 99
    with pytest.raises(vernier.Error, match="index 5 is 99"):
        vernier.load(mesh)
    mesh = slab()
    mesh.vertices[0, 0] = np.nan
    with pytest.raises(vernier.Error):
        vernier.load(mesh)


def test_reading_options_apply_to_arrays() -> None:
    points = vernier.Points(CORNER + [(1, 1, 1), (2, 2, 5)], classes=[2, 5])
    assert vernier.deviate(points, slab(), classes=2, unit="ft").max == pytest.approx(0.3048)
    assert vernier.info(points, crs=2056).models[0].crs == "EPSG:2056"


def test_arrays_serve_as_boundaries_and_pairs() -> None:
    corners = CORNER[:2] + [(1, 1), (5, 1), (5, 4)]
    assert vernier.volume(slab(2), base=400, boundary=corners).cut == pytest.approx(12)
    assert len(vernier.volume(slab(2), base=400, boundary=[corners, corners + (4, 0)]).regions) == 2
    fixed = cube().vertices
    moving = fixed - (3, 2, 1)
    with pytest.warns(vernier.VernierWarning, match="output_rounded"):
        found = vernier.register(
            moving, cube(), pairs=np.hstack([moving, fixed]), pairs_only=True, output="placed.las"
        )
    assert found.translation == pytest.approx([3, 2, 1])
    assert np.abs(vernier.load("placed.las", unit="m").points().xyz - fixed).max() < 1e-4


def test_a_report_has_the_hash_of_an_arrays_coordinates() -> None:
    points = shots(100)
    vernier.load(slab()).deviate(points, report="report.html", size=(32, 32))
    assert hashlib.sha256(points.tobytes()).hexdigest() in Path("report.html").read_text()
