"""The process's GPU: opened when a job first comes to draw, and kept with a renderer for each scene.

One thread at a time holds it. A scene can be collected at any moment on any thread, even on the one
that holds it, so nothing waits to destroy a renderer: whoever next lets go of the GPU does that.
"""

import _thread
import collections
import ctypes
import os
import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from . import _capi as c
from ._library import ScenePointer, created, lib

if TYPE_CHECKING:
    from ctypes import _Pointer as Pointer

LONGEST_START = 5  # seconds that the exit waits for a new thread to run


class _State:
    """Both tables go by whether the adapter must be the software one."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.devices: dict[bool, Pointer[c.vn_device]] = {}
        self.renderers: dict[int, dict[bool, Pointer[c.vn_renderer]]] = {}  # by a scene's address
        self.retired: collections.deque[tuple[int, Callable[[], None]]] = collections.deque()
        self.starting: list[None] = []  # one for each thread that is to sweep and has not yet run
        self.is_exiting = False


_state = _State()


def _address(scene: ScenePointer) -> int:
    return ctypes.addressof(scene.contents)


def _destroy_renderers(address: int) -> None:
    for renderer in _state.renderers.pop(address, {}).values():
        lib.vn_renderer_destroy(renderer)


def _destroy_all() -> None:
    for address in list(_state.renderers):
        for renderer in _state.renderers[address].values():
            lib.vn_renderer_destroy(renderer)
        del _state.renderers[address]  # only now may `retire` take the scene for free
    while _state.devices:
        lib.vn_device_destroy(_state.devices.popitem()[1])


def _sweep() -> None:
    while _state.retired and _state.lock.acquire(blocking=False):
        try:
            while _state.retired:
                address, destroy_scene = _state.retired.popleft()
                _destroy_renderers(address)
                destroy_scene()
        finally:
            _state.lock.release()


def _begin_sweep() -> None:
    _state.starting.pop()
    _sweep()


def retire(scene: ScenePointer, destroy_scene: Callable[[], None]) -> None:
    """Calls `destroy_scene` once its renderers are gone."""
    if _address(scene) not in _state.renderers:
        destroy_scene()
        return
    _state.retired.append((_address(scene), destroy_scene))
    if _state.is_exiting or threading.get_ident() != threading.main_thread().ident:
        _sweep()
        return
    _state.starting.append(None)
    try:
        _thread.start_new_thread(_begin_sweep, ())  # here Ctrl-C could leave the lock taken
    except RuntimeError:
        _state.starting.pop()


class Loan:
    """The GPU for one job, from when the job asks for it until `end`."""

    def __init__(self, scene: "ScenePointer | None") -> None:
        self._scene = scene
        self._is_held = False

    def lend(self, software: bool, device: Any, renderer: Any, _err: Any) -> None:
        _state.lock.acquire()
        self._is_held = True
        if software not in _state.devices:
            options = c.vn_device_options(software=software)
            _state.devices[software] = created(c.vn_device, lib.vn_device_create, options)
        device[0] = _state.devices[software]
        if self._scene is None:
            return
        own = _state.renderers.setdefault(_address(self._scene), {})
        if software not in own:
            own[software] = created(c.vn_renderer, lib.vn_renderer_create, device[0], self._scene)
        renderer[0] = own[software]

    def end(self, is_lost: bool) -> None:
        """After a lost device, the next job opens a new one."""
        if not self._is_held:
            return
        try:
            if is_lost:
                _destroy_all()
        finally:
            _state.lock.release()
        _sweep()


def close() -> None:
    """For the exit. Python 3.10 crashes if a thread first runs while the interpreter is ending."""
    _state.is_exiting = True
    deadline = time.monotonic() + LONGEST_START
    while _state.starting and time.monotonic() < deadline:
        time.sleep(0.001)
    with _state.lock:
        _state.retired.clear()  # so that no thread is at them while the process ends
        _destroy_all()


def _forget() -> None:
    """A driver's threads do not come along into a forked child, so its objects are left alone.

    Mesa's handler for the exit would join those threads, and crash. So once Python has finished,
    such a child leaves by `_exit`, as those of multiprocessing do.
    """
    global _state
    if _state.devices or _state.lock.locked():
        libc = ctypes.CDLL(None)
        libc.on_exit(libc["_exit"], None)
    _state = _State()


os.register_at_fork(after_in_child=_forget)
