"""Films of `fly`. The library has no encoder, so frames go through a pipe to ffmpeg."""

import contextlib
import ctypes
import os
import subprocess
from typing import Any

from . import _capi as c
from ._errors import Error

# Players want even sides and 4:2:0 colour, and guess the matrix unless they are told it.
FILTERS = "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p"


class Film:
    """It is written beside its own name, and takes that when it is whole."""

    def __init__(self) -> None:
        self._ffmpeg: subprocess.Popen[bytes] | None = None
        self._name = self._partial = ""

    def _start(self, frame: c.vn_film_frame) -> "subprocess.Popen[bytes]":
        self._name = os.fsdecode(frame.name or b"")
        self._partial = f"{self._name}.{os.getpid()}.part"
        quality, container = (28, "webm") if self._name.lower().endswith(".webm") else (18, "mp4")
        command = (
            f"ffmpeg -loglevel error -y -f rawvideo -pixel_format rgba "
            f"-video_size {frame.width}x{frame.height} -framerate {frame.rate:.9g} -i pipe:0 "
            f"-vf {FILTERS} -colorspace bt709 -color_primaries bt709 -crf {quality} -f {container}"
        )
        try:
            return subprocess.Popen(
                [*command.split(), f"file:{self._partial}"], stdin=subprocess.PIPE
            )
        except FileNotFoundError:
            message = "a film needs ffmpeg, which is not on the PATH; numbered pictures do not"
            raise Error(f"{self._name}: {message}", "unsupported") from None

    def add(self, given: Any, _err: Any) -> None:
        frame: c.vn_film_frame = given.contents
        ffmpeg = self._ffmpeg = self._ffmpeg or self._start(frame)
        assert ffmpeg.stdin
        try:
            ffmpeg.stdin.write(ctypes.string_at(frame.rgba, frame.width * frame.height * 4))
            if frame.number + 1 < frame.count:
                return
            ffmpeg.communicate()
            if ffmpeg.returncode != 0:
                raise BrokenPipeError
            os.replace(self._partial, self._name)
        except OSError as cause:
            raise Error(f"{self._name}: ffmpeg could not write the film", "io_error") from cause

    def drop_unfinished(self) -> None:
        if self._ffmpeg is None:
            return
        with contextlib.suppress(OSError), self._ffmpeg:
            self._ffmpeg.kill()
        with contextlib.suppress(OSError):
            os.unlink(self._partial)
