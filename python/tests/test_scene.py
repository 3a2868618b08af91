"""Scenes: pictures, distances, geometry, and what a call leaves behind."""

import html
import json
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import vernier
from support import CORNER, SLAB_OBJ, command, cube, shots, slab
from vernier import _installation

SMALL = (48, 64)


def test_distances_are_the_closed_form_of_a_box() -> None:
    points = CORNER + np.random.default_rng(2).uniform(-1, 2, (5000, 3))
    beyond = np.abs(points - CORNER - 0.5) - 0.5
    expected = np.linalg.norm(beyond.clip(0), axis=1) + beyond.max(axis=1).clip(None, 0)
    scene = vernier.load(cube())
    assert np.abs(scene.distances(points) - expected).max() < 1e-9
    assert np.abs(scene.distances(points.astype(np.float32)) - expected).max() > 0.01


@pytest.mark.usefixtures("demo")
@pytest.mark.parametrize("mode", ["nearest", "vertical"])
def test_distances_are_those_of_the_command(mode: Any) -> None:
    command("deviate", "pavement.laz", "design.xml", "--mode", mode, "-o", "out.csv")
    table = np.loadtxt("out.csv", delimiter=",", skiprows=1, usecols=range(4), max_rows=20_000)
    points = vernier.load("pavement.laz").points().xyz[: len(table)]
    assert np.abs(points - table[:, :3]).max() < 1e-8
    assert (
        np.abs(vernier.load("design.xml").distances(points, mode=mode) - table[:, 3]).max() < 1e-8
    )


def test_many_points_keep_their_order_and_a_bad_one_its_row() -> None:
    scene, points = vernier.load(slab()), shots(600_000)
    found = scene.deviations(points)
    assert np.abs(found.distances - (points[:, 2] - CORNER[2])).max() < 1e-9
    assert found.ids.all()
    points[599_999, 1] = np.inf
    with pytest.raises(vernier.Error, match="row 599999"):
        scene.distances(points)


def test_deviations_name_their_objects_and_follow_the_options() -> None:
    scene = vernier.load(slab(), slab(2, "roof"))
    points = CORNER + [(5, 3, 0.1), (5, 3, 1.75), (5, 3, 9)]
    found = scene.deviations(points, max_distance="50cm")
    assert found.distances == pytest.approx([0.1, -0.25, np.nan], nan_ok=True)
    assert [found.names.get(each) for each in found.ids] == ["slab", "roof", None]
    assert list(found.to_pandas().object[:2]) == ["slab", "roof"]
    assert scene.distances(points, hide="roof") == pytest.approx([0.1, 1.75, 9])
    assert scene.distances(points) == pytest.approx([0.1, -0.25, 7])
    assert scene.load(slab(8, "sky")).distances(points)[2] == pytest.approx(1)


def test_an_origin_keeps_millimetres_at_any_distance() -> None:
    far = (Decimal("2.5e20"), 0, "1 au")
    scene = vernier.load(vernier.File("slab.obj", SLAB_OBJ), translate=far)
    assert scene.distances([5, 3, 1.001], origin=far) == pytest.approx([0.001], abs=1e-12)
    assert scene.mesh(origin=far).vertices.max(axis=0).tolist() == [10, 6, 1]
    with pytest.raises(vernier.Error, match="origin"):
        scene.mesh()


def test_a_capture_has_colours_depths_and_ids() -> None:
    green = vernier.Mesh(slab().vertices, slab().faces, colors=(0, 255, 0), name="lawn")
    taken = vernier.capture(
        green,
        cube(4),
        eye=CORNER + (5, 3, 7),
        target=CORNER + (5, 3, 0),
        ortho=8,
        size=(120, 80),
        unlit=True,
        background=(1, 2, 3),
    )
    assert taken.color.shape == (80, 120, 4) and taken.color.dtype == np.uint8
    nothing, lawn, box = (0, 0), (20, 20), (65, 55)
    assert taken.color[nothing].tolist() == [1, 2, 3, 255]
    assert taken.color[lawn].tolist() == [0, 255, 0, 255]
    assert [taken.depth[at] for at in (nothing, lawn, box)] == pytest.approx([np.inf, 7, 6])
    assert [taken.names.get(taken.ids[at]) for at in (nothing, lawn, box)] == [None, "lawn", "cube"]


VIEWS: list[dict[str, Any]] = [
    {},
    {"isolate": "bolt", "shadows": True, "fov": 20},
    {"section": ((2600005, 1200005, 452), (0, 0, 1)), "color_by": "class", "view": "east"},
    {"highlight": "office", "xray": True, "ortho": 30},
    {},
]


@pytest.mark.usefixtures("demo")
def test_each_picture_of_a_scene_is_as_from_a_fresh_load() -> None:
    inputs = "office.ifc", cube(-3, "bolt")
    scene = vernier.load(*inputs)
    pictures = [scene.render(size=SMALL, **view) for view in VIEWS]
    assert len({picture.tobytes() for picture in pictures}) == len(VIEWS) - 1
    for view, picture in zip(VIEWS, pictures, strict=True):
        assert np.array_equal(picture, vernier.render(*inputs, size=SMALL, **view)), view


def test_a_scene_file_keeps_its_camera_and_its_sun() -> None:
    Path("slab.obj").write_text(SLAB_OBJ)
    model = {"path": "slab.obj", "translate": CORNER.tolist(), "crs": "EPSG:2056"}
    camera = {"eye": (CORNER + (0, -9, 9)).tolist(), "target": CORNER.tolist()}
    scene = {"vernier": 1, "models": [model], "camera": camera, "time": "2026-06-21T05:00:00Z"}
    Path("site.json").write_text(json.dumps(scene))
    site = vernier.load("site.json")
    for time in (None, "2026-06-21T12:00:00Z", None):
        expected = vernier.render("site.json", size=SMALL, time=time)
        assert np.array_equal(site.render(size=SMALL, time=time), expected)


def test_only_load_and_view_last() -> None:
    scene = vernier.load(slab())
    before = scene.render(size=SMALL)
    assert scene.deviate(shots(3000), report="report.html").count == 3000
    assert scene.volume(slab(1, "design")).fill == pytest.approx(60)
    assert not np.array_equal(scene.render(shots(3000), deviation=True, size=SMALL), before)
    with pytest.raises(vernier.Error):
        scene.load(cube(), "absent.obj")
    assert [model.name for model in scene.info().models] == ["slab"]
    assert np.array_equal(scene.render(size=SMALL), before)

    scene.load(cube()).view(hide="slab", eye=CORNER + (0.5, 0.5, 4), target=CORNER + 0.5)
    assert scene.pick(pixel=(0, 0), size=(1, 1)).picks[0].distance == pytest.approx(3)
    assert len(scene.mesh().faces) == 12
    assert repr(scene) == "<vernier.Scene of slab, cube>"


def test_geometry_comes_back_as_it_went_in() -> None:
    points = vernier.Points(
        shots(3), colors=np.eye(3), classes=[2, 6, 9], intensities=[0, 7, 65535]
    )
    ring = vernier.Lines(slab().vertices, closed=True)
    scene = vernier.load(points, slab(), cube(), ring, translate=(0, 0, 100))
    back = scene.points()
    assert np.array_equal(back, points.xyz + (0, 0, 100))
    for name in ("colors", "classes", "intensities"):
        assert np.array_equal(getattr(back, name), getattr(points, name))
    mesh = scene.mesh()
    corners = np.concatenate([each.vertices[each.faces] for each in (slab(), cube())])
    assert np.array_equal(mesh.vertices[mesh.faces], corners + (0, 0, 100))
    assert scene.lines().segments.tolist() == [[0, 1], [1, 2], [2, 3], [3, 0]]
    assert scene.points(isolate="cube").xyz.shape == (0, 3)


def test_a_surface_has_its_mesh() -> None:
    made = vernier.surface(np.vstack([slab().vertices, shots(50)]))
    assert made.mesh.faces.shape == (2 * 54 - 2 - 4, 3)  # by Euler, with four on the hull
    assert vernier.volume(made.mesh, slab()).area == pytest.approx(60)


def test_a_closed_scene_refuses_work() -> None:
    with vernier.load(slab()) as scene:
        picture = scene.render(size=SMALL)
    scene.close()
    assert picture[..., 3].all()
    with pytest.raises(vernier.Error, match="closed"):
        scene.distances(CORNER)


def test_a_notebook_gets_the_viewer_with_the_scene(monkeypatch: pytest.MonkeyPatch) -> None:
    Path("viewer.html").write_text('<p class="&"><!--vernier:share-->')
    monkeypatch.setattr(_installation, "viewer_page", lambda: Path("viewer.html"))
    scene = vernier.load(slab(name='"><b>'))
    shown = scene._repr_html_() or ""
    page = html.unescape(shown.split('srcdoc="')[1].split('"')[0])
    assert page == scene.show().html
    assert ".vnm" in page and "<b>" not in page

    monkeypatch.setattr(_installation, "viewer_page", lambda: None)
    assert 'src="data:image/png;base64,iVBOR' in (scene._repr_html_() or "")
