"""What test_lifetimes.py runs in processes of their own, since it might crash or hang them."""

import _thread
import atexit
import concurrent.futures
import contextlib
import ctypes
import gc
import itertools
import os
import random
import signal
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import vernier
from support import CORNER, cube, shots, slab
from vernier import _calls

TINY = (16, 12)


def expect_working(scene: vernier.Scene, draws: bool = True) -> None:
    assert abs(scene.distances(CORNER + (5, 3, 0.25))[0] - 0.25) < 1e-9
    assert not draws or scene.capture(size=TINY).ids.any()


def measuring_opens_no_gpu() -> None:
    def has_driver() -> bool:
        return "vulkan" in Path("/proc/self/maps").read_text()

    scene = vernier.load(slab())
    scene.deviate(shots(10))
    scene.pick(pixel=(640, 360))
    expect_working(scene, draws=False)
    assert not has_driver()
    scene.render(size=TINY)
    assert has_driver()
    threads = len(os.listdir("/proc/self/task"))
    scenes = [vernier.load(slab()) for _ in range(3)]
    for each in scenes:
        each.render(size=TINY)
    assert len(os.listdir("/proc/self/task")) <= threads + 1  # another device has several


def any_order_of_deletion() -> None:
    for order in itertools.permutations(["scene", "mesh", "made"]):
        mesh = slab()
        held: dict[str, Any] = {"mesh": mesh, "scene": vernier.load(mesh)}
        del mesh
        held["made"] = held["scene"].capture(size=TINY), held["scene"].mesh()
        held["scene"].cycle = held["scene"]
        for name in order:
            del held[name]
            gc.collect()
            if "scene" in held:
                expect_working(held["scene"])
            if "made" in held:
                assert held["made"][0].ids.any() and held["made"][1].vertices.max() == 2600010


def collection_while_the_gpu_is_held() -> None:
    """The collector then runs inside the library's callbacks."""
    gc.set_threshold(1, 1, 1)
    gc.freeze()
    for _ in range(6):
        scene: Any = vernier.load(slab())
        scene.cycle = scene
        scene.render(size=TINY, progress=lambda *_: gc.collect())


def threads_share_and_close_scenes() -> None:
    scenes = [vernier.load(slab()) for _ in range(2)]
    expected = scenes[0].render(size=TINY)

    def is_right(seed: int) -> bool:
        choose = random.Random(seed)
        at = choose.randrange(len(scenes))
        actions: list[Callable[[vernier.Scene], Any]] = [
            lambda scene: np.array_equal(scene.render(size=TINY), expected),
            lambda scene: (
                scene.capture(cube(), size=TINY, hide="slab").names.popitem()[1] == "cube"
            ),
            lambda scene: np.abs(scene.distances(shots(2000))).max() <= 0.01,
            lambda scene: scene.deviate(shots(100)).count == 100,
            lambda scene: len(scene.mesh().faces) == 2,
        ]
        scene = scenes[at]
        if choose.random() < 0.1:
            scenes[at] = vernier.load(slab())
            if choose.random() < 0.5:
                scene.close()
            return True
        try:
            return bool(choose.choice(actions)(scene))
        except vernier.Error as failure:
            return failure.code == "stale_handle"

    with concurrent.futures.ThreadPoolExecutor(6) as pool:
        assert all(pool.map(is_right, range(int(os.environ.get("STRESS_TURNS", "150")))))


def exit_beside_work() -> None:
    has_begun = threading.Barrier(3)

    def work(scene: vernier.Scene, draws: bool) -> None:
        expect_working(scene, draws)
        has_begun.wait()
        while True:
            scene.render(size=(200, 200)) if draws else scene.distances(shots(100_000))

    for draws in (False, True):
        threading.Thread(target=work, args=(vernier.load(slab()), draws), daemon=True).start()
    has_begun.wait()
    time.sleep(random.uniform(0, 0.05))


def use_after_the_packages_own_exit_handler() -> None:
    scene = vernier.load(slab())
    expect_working(scene)
    atexit.unregister(_calls._end_all)
    atexit.register(lambda: print("then", scene.capture(size=TINY).ids.any()))
    atexit.register(_calls._end_all)
    vars(sys)["left_for_the_very_end"] = scene


def exit_before_a_thread_has_run() -> None:
    """On a busy machine, the thread that frees a scene can start that late."""
    scene = vernier.load(slab())
    expect_working(scene)
    time.sleep(0.1)  # for the working thread to let go of it
    start = _thread.start_new_thread
    waiting: list[object] = []

    def run_late(function: Callable[[], None]) -> None:
        time.sleep(0.5)
        waiting.pop()
        function()

    def start_late(function: Callable[[], None], _arguments: object) -> None:
        waiting.append(function)
        start(run_late, (function,))

    vars(_thread)["start_new_thread"] = start_late
    atexit.unregister(_calls._end_all)
    atexit.register(lambda: waiting and os._exit(1))
    atexit.register(_calls._end_all)
    del scene


def fork() -> None:
    drawn, busy = vernier.load(slab()), vernier.load(slab())
    expect_working(drawn)
    is_held, may_go_on = threading.Event(), threading.Event()

    def hold(*_: object) -> None:
        is_held.set()
        may_go_on.wait()

    holder = threading.Thread(target=lambda: busy.render(size=TINY, progress=hold))
    holder.start()
    is_held.wait()
    child = os.fork()
    if child == 0:
        signal.alarm(60)
        expect_working(drawn)
        with contextlib.suppress(vernier.Error):
            busy.info()
            os._exit(1)
        drawn.close()
        sys.exit(7)
    may_go_on.set()
    holder.join()
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 7
    expect_working(busy)


def ctrl_c_stops_a_call() -> None:
    scene, points = vernier.load(slab()), np.tile(shots(1000), (4000, 1))
    shares: list[float] = []

    def interrupt(stage: str, share: float) -> None:
        if stage.startswith("measuring") and not shares:
            threading.Timer(0.01, os.kill, (os.getpid(), signal.SIGINT)).start()
        shares.extend([share] if stage.startswith("measuring") else [])

    with contextlib.suppress(KeyboardInterrupt):
        scene.distances(points, progress=interrupt)
        raise AssertionError("it went on")
    assert shares[-1] < 1
    expect_working(scene, draws=False)
    assert not _calls._running


def ctrl_c_ends_the_process_in_a_silent_stage() -> None:
    """C's sleep stands for a stage of the library that never reports."""
    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
    try:
        _calls.run(lambda _: ctypes.CDLL(None).sleep(600))
    finally:
        print("at work:", len(_calls._running), flush=True)


def ctrl_c_at_any_moment() -> None:
    scene, points = vernier.load(slab()), shots(2000)
    expect_working(scene)
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    for turn in range(int(os.environ.get("STRESS_TURNS", "150"))):
        with contextlib.suppress(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 10 ** random.uniform(-5, -1.5))
            scene.render(cube(), size=TINY, shadows=True) if turn % 2 else scene.deviate(points)
            vernier.render(slab(), size=TINY) if turn % 3 else vernier.load(slab()).render(
                size=TINY
            )
            time.sleep(1)
    expect_working(scene)
    assert len(scene.info().models) == 1


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would ignore it
    globals()[sys.argv[1]]()
