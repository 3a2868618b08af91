"""From whatever a user gives as an input to a name for the job, and from that name to a source."""

import codecs
import ctypes
import io
import itertools
import numbers
import os
import re
from collections.abc import Iterable, Iterator
from typing import IO, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _capi as c
from ._arrays import Geometry, Lines, Points, rows
from ._errors import UsageError

Bytes: TypeAlias = bytes | bytearray | memoryview

# The kinds of text that the library takes only under their extensions, by what their start holds.
NUMBER = r"[-+]?[\d.]+(e[-+]?\d+)?"
SIGNS = {
    ".xml": r"\A\s*<",
    ".gltf": r'\A\s*\{[\s\S]*"(accessors|asset)"',
    ".json": r"\A\s*[\[{]",
    "": r"\A(ply|ISO-10303)|^SECTION\s*$",  # which it knows, and which hold rows of numbers too
    ".obj": rf"^v[ \t]+{NUMBER}",
    ".txt": rf"(?<![\d.])[\d.]+[ \t,;]+{NUMBER}[ \t,;]+{NUMBER}",
}


def _likely_extension(content: bytes) -> str:
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    start = content[:16384].decode("utf-16" if is_utf16 else "utf-8-sig", errors="replace")
    if "\0" in start:
        return ""
    flags = re.MULTILINE | re.IGNORECASE
    return next((kind for kind, sign in SIGNS.items() if re.search(sign, start, flags)), "")


class File:
    """A file's content under a name, whose extension chooses the format.

    Without an extension, as for bare bytes, the content's start chooses it.
    """

    def __init__(self, name: str, content: Bytes | str | IO[bytes] | IO[str]) -> None:
        read = content if isinstance(content, Bytes | str) else content.read()
        self.content = read.encode() if isinstance(read, str) else bytes(read)
        self.name = name if os.path.splitext(name)[1] else name + _likely_extension(self.content)

    def __repr__(self) -> str:
        return f"<vernier.File {self.name!r}: {len(self.content):,} bytes>"


Input: TypeAlias = (
    "str | os.PathLike[str] | Bytes | IO[Any] | io.IOBase | File | Geometry | ArrayLike"
)
Inputs: TypeAlias = "Input | Iterable[Input]"


def c_text(value: "str | os.PathLike[Any]") -> bytes:
    try:
        encoded = os.fsencode(value)
    except UnicodeError as cause:
        raise UsageError(f"{value!r} cannot be encoded: {cause}") from None
    if b"\0" in encoded:
        raise UsageError(f"{value!r} holds a NUL character")
    return encoded


def _from_file_object(stream: Any) -> str | File:
    """One that is a whole file on disk goes by its path, so that it can be streamed and can refer
    to its neighbours. Any other is read from where it stands."""
    name = getattr(stream, "name", None)
    name = os.fsdecode(name) if isinstance(name, str | bytes | os.PathLike) else ""
    try:
        is_plain = isinstance(stream, io.BufferedReader) and isinstance(stream.raw, io.FileIO)
        is_whole = is_plain and os.path.isfile(name) and stream.tell() == 0
        if is_whole and os.path.samestat(os.fstat(stream.fileno()), os.stat(name)):
            return name
        stem, extension = os.path.splitext(os.path.basename(name))
        is_unpacked = extension.lower() in (".gz", ".bz2", ".xz")
        return File(stem if is_unpacked else stem + extension or "bytes", stream)
    except ValueError as cause:  # it is closed, not open for reading, or not of its encoding
        raise UsageError(f"{name or 'the file object'} cannot be read: {cause}") from None


def _from_array(values: Any, option: str) -> File | Geometry:
    if option == "pairs":
        table = rows(values, "`pairs`", 6).tolist()
        return File("pairs.csv", "".join(",".join(map(repr, row)) + "\n" for row in table))
    if option == "boundary":
        corners = rows(values, "`boundary`", 3, 2)
        heights = [(0, 0), (0, 3 - corners.shape[1])]
        return Lines(np.pad(corners, heights), closed=True, name="boundary")
    return Lines(values, name=option) if option == "breaklines" else Points(values)


def _is_table(items: list[Any]) -> bool:
    """Whether a list is the rows of one array, and not several inputs."""
    first = items[0]
    is_row = isinstance(first, list | tuple) or (isinstance(first, np.ndarray) and first.ndim == 1)
    return is_row and len(first) > 0 and isinstance(next(iter(first)), numbers.Number)


def each_input(given: Any, option: str) -> Iterator["str | os.PathLike[Any] | File | Geometry"]:
    if isinstance(given, str | os.PathLike | File | Geometry):
        yield given
    elif isinstance(given, Bytes):
        yield File("bytes", given)
    elif hasattr(given, "read"):
        yield _from_file_object(given)
    elif hasattr(given, "__array__"):
        yield _from_array(given, option)
    elif isinstance(given, Iterable):
        items = list(given)
        if items and _is_table(items):
            yield _from_array(items, option)
        else:
            for item in items:
                yield from each_input(item, option)
    else:
        raise UsageError(
            f"an input cannot be of type {type(given).__name__}: give a path, bytes, a file object, "
            "an n x 3 array, or a File, Points, Mesh or Lines"
        )


class Sources(dict[bytes, "tuple[bytes | Geometry, c.vn_geometry | None]"]):
    """The inputs that are in memory, by their names. It keeps them alive."""

    def add(self, item: File | Geometry, taken: Iterable[bytes]) -> bytes:
        """Returns a name that none of them has, nor any of `taken`."""
        stem, extension = os.path.splitext(c_text(item.name))
        if isinstance(item, Geometry):  # the library takes what follows a dot for a format
            stem, extension = stem + extension, b".arrays" if extension else b""
        others = {*self, *taken}
        numbered = (b"%s %d%s" % (stem, number, extension) for number in itertools.count(2))
        name = next(n for n in itertools.chain([stem + extension], numbered) if n not in others)
        self[name] = (item.content, None) if isinstance(item, File) else (item, item._geometry())
        return name

    def open(self, name: bytes, out: Any) -> None:
        """Fills a vn_source, which comes as the path of that name."""
        if name not in self:
            return
        content, geometry = self[name]
        source: c.vn_source = out.contents
        if isinstance(content, bytes):
            source.bytes = np.frombuffer(content, np.uint8).ctypes.data
            source.size = len(content)
        elif geometry:
            source.bytes = ctypes.cast(geometry.positions, ctypes.c_void_p).value
            source.size = geometry.vertex_count * 3 * ctypes.sizeof(ctypes.c_double)
            source.geometry = ctypes.pointer(geometry)
