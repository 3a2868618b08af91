"""A scene's geometry as arrays, from its source numbers. All of it runs on the working thread."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _capi as c
from ._arrays import Doubles, Lines, Mesh, Points
from ._errors import UsageError
from ._library import ScenePointer, check, filled, lib


@dataclass
class _Part:
    xyz: Doubles
    indices: NDArray[np.uint32] | None
    colors: NDArray[np.uint8] | None
    classes: NDArray[np.uint8] | None
    intensities: NDArray[np.uint16] | None


def visible_objects(scene: ScenePointer) -> Iterator[c.vn_object]:
    for number in range(lib.vn_scene_model_count(scene)):
        model = lib.vn_scene_model(scene, number)
        about = filled(c.vn_model_info(), lib.vn_model_get_info, scene, model)
        for index in range(about.object_count if about.visible and not about.overlay else 0):
            found = lib.vn_model_object(scene, model, index)
            if filled(c.vn_object_info(), lib.vn_object_get_info, scene, found).visible:
                yield found


def _copy(start: Any, *shape: int) -> NDArray[Any] | None:
    return np.ctypeslib.as_array(start, shape).copy() if start else None


def _part(info: c.vn_geometry_info, origin: c.vn_pos | None) -> _Part:
    given = info.geometry.contents
    count = given.vertex_count
    shift = np.ctypeslib.as_ctypes(np.zeros(3))
    lib.vn_pos_delta(info.placement.position, origin or c.vn_pos(), shift)
    rotation = np.array(info.placement.rotation).reshape(3, 3)
    xyz = np.ctypeslib.as_array(given.positions, (count, 3))
    turned = xyz if (rotation == np.eye(3)).all() else xyz @ rotation.T
    return _Part(
        turned + np.array(shift),
        _copy(given.indices, given.index_count),
        _copy(given.colors, count, 4),
        _copy(given.classes, count),
        _copy(given.intensities, count),
    )


def _parts(
    scene: ScenePointer, objects: Iterable[c.vn_object], primitive: int, origin: c.vn_pos | None
) -> list[_Part]:
    parts: list[_Part] = []
    failures: list[BaseException] = []

    def visit(_user: None, info: Any) -> int:
        try:
            given = info.contents.geometry.contents
            if given.primitive == primitive and given.vertex_count:
                parts.append(_part(info.contents, origin))
        except BaseException as failure:  # noqa: BLE001
            failures.append(failure)
        return c.VN_OK

    visitor = c.vn_object_visit_geometry_visit(visit)
    for each in objects:
        check(lib.vn_object_visit_geometry, scene, each, visitor, None)
        if failures:
            raise failures[0]
    if any(np.abs(part.xyz[0]).max() > c.VN_WORLD_LIMIT for part in parts):
        message = "it lies past 1e9 m, where floats lose its detail: give an `origin` near it"
        raise UsageError(message, "out_of_range", "origin")
    return parts


def _joined(arrays: list[Any]) -> Any:
    """None unless every part has it."""
    if not arrays or any(array is None for array in arrays):
        return None
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)


def _vertices(parts: list[_Part]) -> Any:
    return _joined([part.xyz for part in parts]) if parts else []


def _corners(parts: list[_Part], each: int) -> Any:
    """Indices into the joined vertices."""
    pieces: list[NDArray[Any]] = [np.empty(0, np.int64)]
    first = 0
    for part in parts:
        own = np.arange(len(part.xyz)) if part.indices is None else part.indices.astype(np.int64)
        pieces.append(own + first)
        first += len(part.xyz)
    return np.concatenate(pieces).reshape(-1, each)


def points(scene: ScenePointer, objects: Iterable[c.vn_object], origin: c.vn_pos | None) -> Points:
    parts = _parts(scene, objects, c.VN_POINTS, origin)
    return Points(
        _vertices(parts),
        colors=_joined([part.colors for part in parts]),
        classes=_joined([part.classes for part in parts]),
        intensities=_joined([part.intensities for part in parts]),
    )


def mesh(scene: ScenePointer, objects: Iterable[c.vn_object], origin: c.vn_pos | None) -> Mesh:
    parts = _parts(scene, objects, c.VN_TRIANGLES, origin)
    return Mesh(_vertices(parts), _corners(parts, 3), colors=_joined([p.colors for p in parts]))


def lines(scene: ScenePointer, objects: Iterable[c.vn_object], origin: c.vn_pos | None) -> Lines:
    parts = _parts(scene, objects, c.VN_LINES, origin)
    return Lines(_vertices(parts), _corners(parts, 2), colors=_joined([p.colors for p in parts]))
