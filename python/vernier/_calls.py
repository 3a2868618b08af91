"""Runs work in the library on a thread of its own, while the caller's thread waits.

Python handles signals only between bytecodes of the main thread, and ctypes drops an exception that
arises in a callback. Here the waiting thread takes Ctrl-C, runs the user's `progress` and raises
what went wrong, and the working thread is never interrupted between making a handle and freeing it.
Work that has been told to stop but does not look soon is left to end by itself: it holds its own
references and locks, and writes no output.

The waiting thread takes no lock in Python code, as threading's Thread and Event do: an interrupt
just after that would leave it locked for good.
"""

import _thread
import atexit
import contextlib
import math
import os
import queue
import sys
import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar

from . import _capi as c
from . import _errors, _gpu
from ._errors import Error, UsageError, VernierWarning

T = TypeVar("T")
Progress = Callable[[str, float], object]

TICK = 0.05  # seconds between looks for a signal, and between reports of one stage
GRACE = 0.5  # seconds that interrupted work gets to tidy up


class Call:
    """What the two threads share."""

    def __init__(self, progress: Progress | None) -> None:
        self.progress = progress
        self.cancelled = False
        self.warnings: list[VernierWarning] = []
        self.failure: BaseException | None = None
        self.is_done = False
        self.has_thread = True
        self.is_reporting = False  # the waiting thread is in `progress`
        self._reports: queue.SimpleQueue[tuple[str, float] | None] = queue.SimpleQueue()
        self._answers: queue.SimpleQueue[None] = queue.SimpleQueue()
        self._stage, self._next_report = "", 0.0

    # ---- On the working thread ----

    def report(self, stage: str, fraction: float) -> bool:
        """Waits until `progress` has seen it, so that an exception stops the work just there."""
        is_due = stage != self._stage or fraction >= 1 or time.monotonic() >= self._next_report
        if self.progress and is_due and not self.cancelled:
            if self.has_thread:
                self._reports.put((stage, fraction))
                self._answers.get()
            else:
                self.progress(stage, fraction)
            self._stage, self._next_report = stage, time.monotonic() + TICK
        return not self.cancelled

    def stop_if_cancelled(self) -> None:
        if self.cancelled:
            raise Error("cancelled", "cancelled")

    def callback(self, prototype: Any, function: Callable[..., Any], failed: Any) -> Any:
        """For the library to call. An exception gives it `failed`, and becomes the call's own."""

        def guarded(_user: int | None, *arguments: Any) -> Any:
            try:
                return function(*arguments)
            except BaseException as failure:  # noqa: BLE001
                self.failure = self.failure or failure
                return failed

        return prototype(guarded)

    def step(self, prototype: Any, function: Callable[..., None]) -> Any:
        """The same for a callback that gives a status."""

        def with_status(*arguments: Any) -> int:
            function(*arguments)
            return c.VN_OK

        return self.callback(prototype, with_status, c.VN_CANCELLED)

    def work(self, work: Callable[["Call"], T], results: list[T]) -> None:
        _running.add(self)
        try:
            self.stop_if_cancelled()
            if _exiting.is_set() and self.has_thread:
                raise SystemExit
            results.append(work(self))
        except BaseException as failure:  # noqa: BLE001
            self.failure = self.failure or failure
        finally:
            _running.discard(self)
            self.is_done = True
            self._reports.put(None)

    # ---- On the waiting thread ----

    def cancel(self) -> None:
        self.cancelled = True
        self._answers.put(None)

    def ends_within(self, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while not self.is_done and time.monotonic() < deadline:
            time.sleep(TICK / 25)
        return self.is_done

    def wait(self) -> None:
        while not self.is_done:
            try:
                report = self._reports.get(timeout=TICK)
            except queue.Empty:
                continue
            if report and self.progress:
                self.is_reporting = True
                self.progress(*report)
                self.is_reporting = False
                self._answers.put(None)


_running: set[Call] = set()
_exiting = threading.Event()
_this_thread = threading.local()


def _start(call: Call, work: Callable[[Call], T], results: list[T]) -> None:
    """Without a thread, as at the interpreter's exit, the work is done here."""
    is_last_words = _exiting.is_set() and threading.current_thread() is threading.main_thread()
    if not is_last_words and not sys.is_finalizing():
        with contextlib.suppress(RuntimeError):
            _thread.start_new_thread(call.work, (work, results))
            return
    call.has_thread = False
    call.work(work, results)


def run(work: Callable[[Call], T], progress: Progress | None = None) -> T:
    """Returns what `work` does, after issuing the warnings that it has left in the call."""
    if progress is not None and not callable(progress):
        raise UsageError("`progress` must be a function of a stage and its fraction")
    outer = getattr(_this_thread, "call", None)
    if outer and outer.progress and not outer.is_done and not outer.cancelled:
        raise UsageError("Vernier cannot be called while it waits for `progress` to return")
    call = Call(progress)
    results: list[T] = []
    try:
        _this_thread.call = call
        _start(call, work, results)
        call.wait()
    except BaseException as stop:
        call.cancel()
        came_from_progress = call.is_reporting and isinstance(stop, Exception)
        call.ends_within(math.inf if came_from_progress else GRACE)
        raise
    _this_thread.call = None
    if call.cancelled:  # by the exit, so this is a daemon thread
        raise SystemExit
    _errors.issue(call.warnings)
    if call.failure:
        try:
            raise call.failure
        finally:
            call.failure = None  # or the traceback keeps a scene alive until a collection
    return results[0]


@atexit.register
def _end_all() -> None:
    """The libraries' own handlers for the exit must not run beside work in them. An interpreter
    that ends by Ctrl-C kills itself instead, so it need not wait."""
    _exiting.set()
    is_interrupted = isinstance(getattr(sys, "last_value", None), KeyboardInterrupt)
    may_leave = is_interrupted and not hasattr(sys, "ps1")
    calls = list(_running)
    for call in calls:
        call.cancel()
    have_ended = [call.ends_within(GRACE if may_leave else math.inf) for call in calls]
    if all(have_ended):
        _gpu.close()


os.register_at_fork(after_in_child=_running.clear)
