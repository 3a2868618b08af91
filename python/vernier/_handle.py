"""A scene of the library with all that must live and die with it.

Work on other threads refers to the handle, so it is collected only when none is left.
"""

import contextlib
import os
import sys
import threading
import weakref
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from . import _capi as c
from . import _gpu
from ._calls import Call
from ._errors import Error, VernierWarning
from ._inputs import Sources
from ._library import ScenePointer, check, created, lib, text

if TYPE_CHECKING:
    from ctypes import _Pointer as Pointer

# Reprojecting outlasts a job, so later reports must still tell of it.
LASTING_WARNINGS = ("reprojected",)


def warnings_of(scene: ScenePointer) -> list[VernierWarning]:
    found: list[VernierWarning] = []
    while message := lib.vn_scene_warning(scene, len(found)):
        code = lib.vn_scene_warning_code(scene, len(found))
        option = lib.vn_scene_warning_option(scene, len(found))
        found.append(VernierWarning(text(message), text(code), text(option) or None))
    return found


def _set_warnings(scene: ScenePointer, kept: list[VernierWarning]) -> None:
    lib.vn_scene_clear_warnings(scene)
    for each in kept:
        words = each.code.encode(), each.option and each.option.encode(), each.args[0].encode()
        check(lib.vn_scene_add_coded_warning, scene, *words)


class Handle:
    def __init__(self, scene: ScenePointer, sources: Sources) -> None:
        self._scene: ScenePointer | None = scene
        self._why_gone = "the scene is closed"
        self._lock = threading.Lock()
        self.sources = sources
        self.summary = "of nothing"
        self.is_posed = False  # otherwise each job fits the view anew
        self.has_true_sun = False  # from a time that was stated
        self.reprojects = True
        self.index: Pointer[c.vn_deviation] | None = None  # of the last `distances`
        self.index_key: object = None
        _handles.add(self)

    @contextlib.contextmanager
    def using(self, call: Call) -> Iterator[ScenePointer]:
        with self._lock:
            call.stop_if_cancelled()
            if self._scene is None:
                raise Error(self._why_gone, "stale_handle")
            yield self._scene

    @contextlib.contextmanager
    def trying(self, call: Call, scene: ScenePointer, lasts: bool) -> Iterator[None]:
        """Undoes what is done within, unless it `lasts` and succeeds. New warnings go to `call`."""
        earlier = warnings_of(scene)
        bookmark = created(c.vn_bookmark, lib.vn_bookmark_create, scene)
        is_kept = False
        try:
            yield
            is_kept = lasts
        finally:
            new = warnings_of(scene)[len(earlier) :]
            call.warnings += new
            try:
                if not is_kept:
                    check(lib.vn_bookmark_restore, bookmark)
                    _set_warnings(scene, earlier + [w for w in new if w.code in LASTING_WARNINGS])
            finally:
                lib.vn_bookmark_destroy(bookmark)

    def drop_index(self) -> None:
        index, self.index, self.index_key = self.index, None, None
        lib.vn_deviation_destroy(index)

    def close(self) -> None:
        with self._lock:
            self._release()

    def _release(self) -> None:
        scene, self._scene = self._scene, None
        if scene is None:
            return
        self.summary = "that is closed"
        self.drop_index()
        sources, self.sources = self.sources, Sources()

        def destroy() -> None:
            lib.vn_scene_destroy(scene)
            sources.clear()  # a streamed cloud has read from them until now

        _gpu.retire(scene, destroy)

    def __del__(self, is_finalizing: Callable[[], bool] = sys.is_finalizing) -> None:
        if not is_finalizing():
            self._release()

    def survive_fork(self) -> None:
        """A scene that another thread was working on is half changed, and is left alone."""
        if self._lock.locked():
            self._lock = threading.Lock()
            self._scene = None
            self._why_gone = "another thread was using the scene when this process was forked"


_handles: "weakref.WeakSet[Handle]" = weakref.WeakSet()


def _after_fork() -> None:
    for handle in list(_handles):
        handle.survive_fork()


os.register_at_fork(after_in_child=_after_fork)
