"""Scenes. Their jobs are generated, and here is what they do with arrays beside those."""

from __future__ import annotations

import ctypes
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Literal, NoReturn, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _calls, _entries, _geometry, _notebook, _running
from . import _capi as c
from ._arrays import Doubles, Lines, Mesh, Points, coordinates, pointer, require_in_range
from ._calls import Call, Progress
from ._errors import Error, UsageError, VernierWarning
from ._handle import Handle, warnings_of
from ._inputs import Sources, c_text
from ._jobs import SceneJobs
from ._library import ScenePointer, check, created, filled, lib, text
from ._results import Deviations
from ._running import Finished, Request
from ._values import Length, Numbers, Pairs, Settings, words

T = TypeVar("T")
Names = str | Iterable[str] | None
Mode = Literal["nearest", "vertical"]

MODES = {"nearest": c.VN_DEVIATION_NEAREST, "vertical": c.VN_DEVIATION_VERTICAL}
POINTS_AT_ONCE = 1 << 19  # between looks at Ctrl-C; a whole number of the library's rounds
LARGEST_IN_NOTEBOOK = 50_000_000  # characters of a page that is displayed without being asked for


def _parsed(out: Any, parse: Callable[..., int], value: Any, keyword: str) -> Any:
    try:
        return filled(out, parse, c_text(",".join(words(value))))
    except Error as cause:
        raise UsageError(f"`{keyword}`: {cause}", "option_invalid", keyword) from None


def _origin(value: Numbers | None) -> c.vn_pos | None:
    return None if value is None else _parsed(c.vn_pos(), lib.vn_pos_parse, value, "origin")


def _limit(value: Length | None) -> float:
    """Metres; 0: none."""
    if value is None:
        return 0
    metres = lib.vn_fixed_to_double(
        _parsed(c.vn_fixed(), lib.vn_fixed_parse, value, "max_distance")
    )
    if metres <= 0:
        raise UsageError("`max_distance` is not above 0", "option_invalid", "max_distance")
    return metres if isinstance(value, str) else float(value)


def _choosing(isolate: Names, hide: Names, where: Pairs | None) -> Request:
    """A job that reads nothing, and only hides what is not chosen."""
    return Request("load", Settings("load", {"isolate": isolate, "hide": hide, "where": where}))


def _share_system(end: Finished, needs_up: bool = False) -> None:
    if end.owner.reprojects:
        check(lib.vn_scene_reproject, end.scene, c.vn_reproject_options(needs_up=needs_up))


class Scene(SceneJobs):
    """Models that are read once, for any number of pictures and measurements.

    `vernier.load` makes one. Only `load` and `view` change it: the inputs and options of any other
    method are for that call alone. A measurement brings models of several coordinate systems into
    one, and that lasts. Threads that share a scene take turns.
    """

    def __init__(self) -> None:
        """An empty scene."""
        self._handle = Handle(created(c.vn_scene, lib.vn_scene_create, None), Sources())

    @classmethod
    def _around(cls, handle: Handle) -> Scene:
        scene = cls.__new__(cls)
        scene._handle = handle
        return scene

    def _read(self, read: Callable[[ScenePointer], T]) -> T:
        def work(call: Call) -> T:
            with self._handle.using(call) as scene:
                return read(scene)

        return _calls.run(work)

    # ---- Distances ----

    def distances(
        self,
        points: ArrayLike,
        *,
        mode: Mode = "nearest",
        max_distance: Length | None = None,
        origin: Numbers | None = None,
        isolate: Names = None,
        hide: Names = None,
        where: Pairs | None = None,
        progress: Progress | None = None,
    ) -> Doubles:
        """Each point's signed distance in metres from the visible triangles, as `deviate` has it.

        Positive is outside a solid or above a terrain, and an unmatched point gets NaN. It uses all
        cores and no GPU. The index that the first call builds serves the next ones.

        Args:
            points: n x 3 coordinates in the scene's system, in metres.
            mode: to the nearest point of the surface, or straight up or down.
            max_distance: points farther away are unmatched.
            origin: an exact position that the points are relative to.
            isolate: measure against only these objects or models.
            hide: and not against these.
            where: only against objects of that class, storey or property.
            progress: called with the stage's words and its fraction; raising stops the work.
        """
        chosen = _choosing(isolate, hide, where)
        return self._measure(points, mode, max_distance, origin, chosen, progress, False).distances

    def deviations(
        self,
        points: ArrayLike,
        *,
        mode: Mode = "nearest",
        max_distance: Length | None = None,
        origin: Numbers | None = None,
        isolate: Names = None,
        hide: Names = None,
        where: Pairs | None = None,
        progress: Progress | None = None,
    ) -> Deviations:
        """As `distances`, with the object that each point was measured to."""
        chosen = _choosing(isolate, hide, where)
        return self._measure(points, mode, max_distance, origin, chosen, progress, True)

    def _index(
        self, call: Call, scene: ScenePointer, mode: Mode, limit: float, chosen: Request
    ) -> Any:
        owner = self._handle
        key = mode, limit, chosen.settings.named(Sources())
        if owner.index_key != key:
            call.report("indexing the scene", 0)
            call.stop_if_cancelled()
            with _running.on_scene(call, chosen, owner, scene) as end:
                _share_system(end, needs_up=mode == "vertical")
                options = c.vn_deviation_options(mode=MODES[mode], max_distance=limit)
                owner.index = created(c.vn_deviation, lib.vn_deviation_create, scene, options)
                owner.index_key = key
        return owner.index

    def _measure(
        self,
        points: ArrayLike,
        mode: Mode,
        max_distance: Length | None,
        origin: Numbers | None,
        chosen: Request,
        progress: Progress | None,
        with_objects: bool,
    ) -> Deviations:
        if mode not in MODES:
            raise UsageError(
                f"`mode`: {mode!r} is none of nearest|vertical", "option_invalid", "mode"
            )
        xyz, limit, start = coordinates(points, "the points"), _limit(max_distance), _origin(origin)
        distances = np.empty(len(xyz), np.float64)
        ids = np.empty(len(xyz) if with_objects else 0, np.uint32)

        def add(index: Any, first: int) -> None:
            some = xyz[first : first + POINTS_AT_ONCE]
            given = start, pointer(some, ctypes.c_double), len(some)
            objects = pointer(ids[first:], c.vn_object) if with_objects else None
            out = pointer(distances[first:], ctypes.c_double), objects
            try:
                check(lib.vn_deviation_add_points, index, *given, *out)
            except Error:
                require_in_range(xyz, "the points")  # which counts rows from the very first
                raise

        def work(call: Call) -> Deviations:
            with self._handle.using(call) as scene:
                index = self._index(call, scene, mode, limit, chosen)
                for first in range(0, len(xyz), POINTS_AT_ONCE):
                    call.report("measuring the points", first / len(xyz))
                    call.stop_if_cancelled()
                    add(index, first)
                call.report("measuring the points", 1)
                return Deviations(distances, ids, _names(scene, ids) if with_objects else {})

        return _calls.run(work, progress)

    # ---- Geometry as arrays ----

    def _gather(self, gather: Callable[..., T], origin: Numbers | None, chosen: Request) -> T:
        start = _origin(origin)

        def finish(end: Finished) -> T:
            _share_system(end)
            return gather(end.scene, _geometry.visible_objects(end.scene), start)

        return _entries.perform(chosen, {"self": self}, finish)

    def points(
        self,
        *,
        isolate: Names = None,
        hide: Names = None,
        where: Pairs | None = None,
        origin: Numbers | None = None,
    ) -> Points:
        """A copy of the visible points, in metres and in source order, less any that are withheld.

        Colours, classes and intensities are there if all of those points have them. The keywords
        are as in `distances`. A cloud that is streamed, for being past `memory`, is refused.
        """
        return self._gather(_geometry.points, origin, _choosing(isolate, hide, where))

    def mesh(
        self,
        *,
        isolate: Names = None,
        hide: Names = None,
        where: Pairs | None = None,
        origin: Numbers | None = None,
    ) -> Mesh:
        """As `points`, for the visible triangles. Each instance is there in its place."""
        return self._gather(_geometry.mesh, origin, _choosing(isolate, hide, where))

    def lines(
        self,
        *,
        isolate: Names = None,
        hide: Names = None,
        where: Pairs | None = None,
        origin: Numbers | None = None,
    ) -> Lines:
        """As `points`, for the visible line segments."""
        return self._gather(_geometry.lines, origin, _choosing(isolate, hide, where))

    # ---- The scene itself ----

    @property
    def warnings(self) -> list[VernierWarning]:
        """What was skipped or assumed in making the scene. Each was also issued once."""
        return self._read(warnings_of)

    def close(self) -> None:
        """Frees the scene now, and not when it is collected. Later calls raise Error."""
        _calls.run(lambda _: self._handle.close())

    def __enter__(self) -> Scene:  # noqa: PYI034
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a scene cannot be copied or pickled: load its inputs again")

    def __repr__(self) -> str:
        """It asks the library nothing, so that a debugger can show a scene that is at work."""
        return f"<vernier.Scene {self._handle.summary}>"

    def _repr_html_(self) -> str | None:
        """The web viewer, or a picture where that cannot be had."""
        try:
            page = self.show()
            if len(page.html) <= LARGEST_IN_NOTEBOOK:
                return page._repr_html_()
            reason = f"the viewer would add {len(page.html) / 1e6:.0f} MB, and `show()` gives it"
        except Error as failure:
            if failure.code == "stale_handle":
                return None
            reason = str(failure)
        with tempfile.TemporaryDirectory() as folder:
            self.render(output=Path(folder, "scene.png"), size=(960, 540))
            return _notebook.still(Path(folder, "scene.png").read_bytes(), reason)


def _names(scene: ScenePointer, ids: NDArray[np.uint32]) -> dict[int, str]:
    return {
        number: text(
            filled(c.vn_object_info(), lib.vn_object_get_info, scene, c.vn_object(number)).name
        )
        for number in np.unique(ids).tolist()
        if number
    }
