"""One job of the library, with this package as its host. All of it runs on the working thread."""

import contextlib
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from . import _capi as c
from . import _gpu, _results
from ._calls import Call
from ._errors import CheckFailed, Error, UsageError
from ._film import Film
from ._handle import Handle, warnings_of
from ._inputs import Sources
from ._library import ScenePointer, created, error_of, lib, text
from ._results import Result
from ._values import Settings

if TYPE_CHECKING:
    from ctypes import _Pointer as Pointer

HALF_THE_MEMORY = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE") // 2


@dataclass
class Request:
    job: str
    settings: Settings
    take_picture: Callable[[c.vn_job_picture], None] | None = None
    picks_picture: bool = False


@dataclass
class Finished:
    result: Result
    scene: ScenePointer  # as the job has left it
    owner: Handle


def _host(
    call: Call, request: Request, sources: Sources, loan: _gpu.Loan, film: Film
) -> c.vn_job_host:
    def report(activity: bytes, subject: bytes | None, fraction: float) -> bool:
        if not call.progress:
            return not call.cancelled
        return call.report(f"{text(activity)} {text(subject)}".rstrip(), fraction)

    def take_picture(picture: Any, _err: Any) -> None:
        if request.take_picture:
            request.take_picture(picture.contents)

    host = c.vn_job_host(
        memory=HALF_THE_MEMORY,
        picks_picture=request.picks_picture,
        progress=call.callback(c.vn_job_host_progress, report, False),
        lend_gpu=call.step(c.vn_job_host_lend_gpu, loan.lend),
        film_frame=call.step(c.vn_job_host_film_frame, film.add),
    )
    if request.take_picture:
        host.take_picture = call.step(c.vn_job_host_take_picture, take_picture)
    if sources:  # with none, `share` can rely on reading a large cloud again from its path
        host.open_source = call.step(c.vn_job_host_open_source, sources.open)
    return host


def _conclude(call: Call, job: "Pointer[c.vn_job]", err: c.vn_error) -> Result:
    outcome = lib.vn_job_get_outcome(job)
    if err.status != c.VN_OK:
        raise error_of(err, UsageError if outcome == c.VN_JOB_MISUSED else Error)
    call.stop_if_cancelled()
    result = _results.parse(text(lib.vn_job_result(job)))
    if outcome == c.VN_JOB_CHECK_FAILED:
        failure = CheckFailed("the check has failed: see this error's `result`", "check_failed")
        failure.result = result
        raise failure
    return result


@contextlib.contextmanager
def _job(
    call: Call, request: Request, sources: Sources, lent: tuple[Handle, ScenePointer] | None
) -> Iterator[tuple["Pointer[c.vn_job]", c.vn_error]]:
    """A job that has run, and its error record."""
    settings = request.settings.named(sources)
    loan, film, err = _gpu.Loan(lent[1] if lent else None), Film(), c.vn_error()
    host = _host(call, request, sources, loan, film)
    if lent:
        owner, host.scene = lent
        host.fits_view, host.has_time = not owner.is_posed, owner.has_true_sun
    job = created(c.vn_job, lib.vn_job_create, request.job.encode(), host)
    try:
        for name, value in settings:
            if lib.vn_job_set(job, name, value, err) != c.VN_OK:
                raise error_of(err, UsageError)
        err.status = lib.vn_job_run(job, err)
        yield job, err
    finally:
        lib.vn_job_destroy(job)
        loan.end(is_lost=err.status == c.VN_GPU_ERROR)
        film.drop_unfinished()


def on_new_scene(call: Call, request: Request) -> Finished:
    sources = Sources()
    owner = None  # it outlives the job
    with _job(call, request, sources, None) as (job, err):
        scene = lib.vn_job_take_scene(job)
        if scene:
            owner = Handle(scene, sources)
            call.warnings += warnings_of(scene)
        result = _conclude(call, job, err)
    assert owner
    return Finished(result, scene, owner)


@contextlib.contextmanager
def on_scene(
    call: Call, request: Request, owner: Handle, scene: ScenePointer, lasts: bool = False
) -> Iterator[Finished]:
    """The caller is using `owner`. Unless the job `lasts`, it is undone at the end."""
    owner.drop_index()
    sources = Sources(owner.sources)
    with owner.trying(call, scene, lasts):
        with _job(call, request, sources, (owner, scene)) as (job, err):
            result = _conclude(call, job, err)
        yield Finished(result, scene, owner)
        if lasts:
            owner.sources = sources
