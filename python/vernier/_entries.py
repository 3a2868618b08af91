"""What the generated functions and methods call, one for each kind of thing that they return.

Each gets its caller's `locals()`: the options, and `inputs`, `progress` and `self` if there is one.
"""

import ctypes
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from . import _calls, _geometry, _installation, _running
from . import _capi as c
from ._arrays import pointer
from ._calls import Call
from ._errors import UsageError
from ._inputs import each_input
from ._library import ScenePointer, check, filled, lib, text
from ._notebook import Page
from ._results import Capture, Picture, Result, Surface
from ._running import Finished, Request
from ._values import Settings

if TYPE_CHECKING:
    from ._scene import Scene

T = TypeVar("T")
Arguments = dict[str, Any]

MOST_NAMES = 5  # of models, in a scene's repr


def _request(job: str, arguments: Arguments) -> Request:
    keywords = {k: v for k, v in arguments.items() if k not in ("self", "inputs", "progress")}
    if arguments.get("inputs"):
        keywords["input"] = [x for given in arguments["inputs"] for x in each_input(given, "input")]
        if not keywords["input"]:
            raise UsageError("the list of inputs is empty")
    if job == "share" and keywords["viewer"] is None:
        keywords["viewer"] = _installation.viewer_page()
    return Request(job, Settings(job, keywords))


def perform(
    request: Request, arguments: Arguments, finish: Callable[[Finished], T], lasts: bool = False
) -> T:
    """`finish` sees the scene as the job has left it."""

    def work(call: Call) -> T:
        if "self" not in arguments:
            return finish(_running.on_new_scene(call, request))
        owner = arguments["self"]._handle
        with (
            owner.using(call) as scene,
            _running.on_scene(call, request, owner, scene, lasts) as end,
        ):
            return finish(end)

    return _calls.run(work, arguments.get("progress"))


def result(job: str, arguments: Arguments) -> Result:
    return perform(_request(job, arguments), arguments, lambda end: end.result)


def _color(drawn: c.vn_job_picture) -> Picture:
    return np.ctypeslib.as_array(drawn.rgba, (drawn.height, drawn.width, 4)).copy()


def picture(job: str, arguments: Arguments) -> Picture:
    taken: list[Picture] = []
    request = _request(job, arguments)
    request.take_picture = lambda drawn: taken.append(_color(drawn))
    return perform(request, arguments, lambda _: taken[0])


def capture(job: str, arguments: Arguments) -> Capture:
    taken: dict[str, Any] = {}

    def take(drawn: c.vn_job_picture) -> None:
        shape = drawn.height, drawn.width
        depth, ids = np.empty(shape, np.float64), np.empty(shape, np.uint32)
        check(lib.vn_pick_depths, drawn.pick, pointer(depth, ctypes.c_double), depth.size)
        check(lib.vn_pick_ids, drawn.pick, pointer(ids, c.vn_object), ids.size)
        taken.update(color=_color(drawn), depth=depth, ids=ids)

    request = _request(job, arguments)
    request.take_picture, request.picks_picture = take, True
    found = perform(request, arguments, lambda end: end.result)
    return Capture(**taken, names={row.id: row.object for row in found.ids}, result=found)


def surface(job: str, arguments: Arguments) -> Surface:
    def finish(end: Finished) -> Surface:
        made = Surface(end.result)
        last = lib.vn_scene_model(end.scene, lib.vn_scene_model_count(end.scene) - 1)
        made.mesh = _geometry.mesh(end.scene, [lib.vn_model_object(end.scene, last, 0)], None)
        return made

    return perform(_request(job, arguments), arguments, finish)


def page(job: str, arguments: Arguments) -> Page:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        output = Path(folder, "scene.html")
        result(job, {**arguments, "output": output})
        return Page(output.read_text(encoding="utf-8"))


def _summary(scene: ScenePointer) -> str:
    count = lib.vn_scene_model_count(scene)
    models = [lib.vn_scene_model(scene, number) for number in range(min(count, MOST_NAMES))]
    names = [text(filled(c.vn_model_info(), lib.vn_model_get_info, scene, m).name) for m in models]
    more = f" and {count - len(names)} more" if count > len(names) else ""
    return f"of {', '.join(names) or 'nothing'}{more}"


def scene(_job: str, arguments: Arguments) -> "Scene":
    """`load` runs `view` too, which also places the inputs and brings the planets for a mission."""
    from ._scene import Scene

    def finish(end: Finished) -> Scene:
        end.owner.is_posed |= end.result.posed
        end.owner.has_true_sun |= "sun" in end.result
        end.owner.summary = _summary(end.scene)
        end.owner.reprojects &= not arguments["no_reproject"]
        return arguments["self"] if "self" in arguments else Scene._around(end.owner)

    return perform(_request("view", arguments), arguments, finish, lasts=True)
