"""What the package raises, and how it warns."""

import sys
import warnings
from collections.abc import Iterable
from types import FrameType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._results import Result


class Error(Exception):
    """A failure. `code` is its stable name, and `option` the keyword that settles it, if any."""

    def __init__(self, message: str, code: str = "bad_argument", option: str | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.option = option


class UsageError(Error, ValueError):
    """Arguments that make no sense, alone or together."""


class CheckFailed(Error):
    """The job was done and its outputs are written, but its verdict is against."""

    result: "Result"


class VernierWarning(UserWarning):
    """Something was skipped or assumed. `code` and `option` are as in Error."""

    def __init__(self, message: str, code: str = "host", option: str | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.option = option

    def __str__(self) -> str:
        """The code comes first, where a filter's `message` matches."""
        return f"{self.code}: {self.args[0]}"


def issue(found: Iterable[VernierWarning]) -> None:
    """Warns at the line that called the package."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    for warning in found:
        warnings.warn(warning, stacklevel=level)
