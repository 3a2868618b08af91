"""The C library, bound once. ctypes releases the GIL for every call into it."""

import ctypes
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from . import _capi as c
from . import _installation
from ._errors import Error

if TYPE_CHECKING:
    from ctypes import _Pointer as Pointer

ScenePointer: TypeAlias = "Pointer[c.vn_scene]"
Struct = TypeVar("Struct", bound=ctypes.Structure)

lib = c.Library(_installation.library())


def text(value: bytes | None) -> str:
    return (value or b"").decode(errors="replace")


def error_of(err: c.vn_error, kind: type[Error] = Error) -> Error:
    option = text(lib.vn_error_option(err)) or None
    return kind(text(err.message), text(lib.vn_error_code(err)), option)


def check(function: Callable[..., int], *arguments: Any) -> None:
    """Calls a function whose last parameter is an error record, and raises its failure."""
    err = c.vn_error()
    status = function(*arguments, err)
    if status != c.VN_OK:
        raise error_of(err)


def filled(out: Struct, function: Callable[..., int], *arguments: Any) -> Struct:
    """The same for one that fills `out`, after its other arguments."""
    check(function, *arguments, out)
    return out


def created(kind: type[Struct], function: Callable[..., int], *arguments: Any) -> "Pointer[Struct]":
    """The same for one that makes a handle, which the caller destroys."""
    handle = ctypes.POINTER(kind)()
    check(function, *arguments, handle)
    return handle
