"""Points, meshes and lines as NumPy arrays, checked and laid out as the library takes them."""

import ctypes
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _capi as c
from ._errors import UsageError

Doubles = NDArray[np.float64]


def pointer(array: NDArray[Any] | None, item: Any) -> Any:
    """It keeps the array alive."""
    return None if array is None else array.ctypes.data_as(ctypes.POINTER(item))


def _numbers(values: Any, what: str) -> NDArray[Any]:
    # Asking for np.ma would import it, which is slow.
    if isinstance(values, np.ndarray) and np.any(getattr(values, "mask", False)):
        raise UsageError(f"{what} has masked values: leave those rows out")
    try:
        array: NDArray[Any] = np.asarray(values)
        if array.dtype.kind == "O":  # such as Decimal
            array = array.astype(np.float64)
    except (TypeError, ValueError) as cause:
        raise UsageError(f"{what} must be an array of numbers: {cause}") from None
    if array.dtype.kind not in "fiu":
        raise UsageError(f"{what} must hold real numbers, not {array.dtype}")
    return array


def rows(values: Any, what: str, *widths: int) -> NDArray[Any]:
    """An array with one of these numbers of columns. One row may come alone, and none as []."""
    array = _numbers(values, what)
    if array.shape == (0,):
        return array.reshape(0, widths[0])
    if array.ndim not in (1, 2) or array.shape[-1] not in widths:
        shapes = " or ".join(f"(n, {width})" for width in widths)
        raise UsageError(f"{what} must have the shape {shapes}, not {array.shape}")
    return np.atleast_2d(array)


def coordinates(values: Any, what: str) -> Doubles:
    """n x 3 doubles, which are not copied if they are that already."""
    fields = getattr(getattr(values, "dtype", None), "names", None) or ()
    if {"x", "y", "z"} <= set(fields):
        values = np.stack([values["x"], values["y"], values["z"]], axis=-1)
    return np.require(rows(values, what, 3), np.float64, ["C", "A"])


def require_in_range(xyz: Doubles, what: str) -> None:
    if xyz.size and not -c.VN_WORLD_LIMIT <= xyz.min() <= xyz.max() <= c.VN_WORLD_LIMIT:
        row = int(np.argmin((np.abs(xyz) <= c.VN_WORLD_LIMIT).all(axis=1)))
        message = (
            f"row {row} of {what} is {xyz[row].tolist()}, which is not finite or is past 1e9 m"
        )
        raise UsageError(message, "out_of_range")


def _whole(array: NDArray[Any], what: str, dtype: DTypeLike, most: int) -> NDArray[Any]:
    """Always a copy, so that it stays as it was checked."""
    is_in_range = not array.size or 0 <= array.min() <= array.max() <= most
    if not is_in_range or (array.dtype.kind == "f" and (array % 1).any()):
        raise UsageError(f"{what} must be whole numbers from 0 to {most}", "out_of_range")
    return array.astype(dtype, order="C")


def _for_each(values: ArrayLike | None, what: str, dtype: Any, count: int) -> NDArray[Any] | None:
    if values is None:
        return None
    array = _numbers(values, what)
    if array.shape != (count,):
        raise UsageError(f"{what} must have the shape ({count},), not {array.shape}")
    return _whole(array, what, dtype, np.iinfo(dtype).max)


def _colors(values: ArrayLike | None, count: int) -> NDArray[np.uint8] | None:
    if values is None:
        return None
    given = rows(values, "`colors`", 3, 4)
    if len(given) not in (1, count):
        raise UsageError(f"`colors` must have one row or {count}, not {len(given)}")
    if given.dtype.kind == "f" and given.size:
        if not 0 <= given.min() <= given.max() <= 1:
            raise UsageError("`colors` that are floats must be from 0 to 1", "out_of_range")
        given = np.rint(given * 255.0)
    colors = np.full((count, 4), 255, np.uint8)
    colors[:, : given.shape[1]] = _whole(given, "`colors`", np.uint8, 255)
    return colors


class Geometry:
    """What points, meshes and lines share. Their arrays can be changed in place, but not swapped."""

    def __init__(self, xyz: ArrayLike, what: str, colors: ArrayLike | None, name: str) -> None:
        self._xyz = coordinates(xyz, what).view()  # whose shape nobody else can set
        require_in_range(self._xyz, what)
        self._colors = _colors(colors, len(self._xyz))
        self.name = name

    @property
    def colors(self) -> NDArray[np.uint8] | None:
        """n x 4 bytes of sRGB and alpha."""
        return _lent(self._colors)

    def _describe(self, primitive: int, indices: NDArray[Any] | None = None) -> c.vn_geometry:
        return c.vn_geometry(
            primitive=primitive,
            vertex_count=len(self._xyz),
            positions=pointer(self._xyz, ctypes.c_double),
            colors=pointer(self._colors, ctypes.c_uint8),
            indices=pointer(indices, ctypes.c_uint32),
            index_count=0 if indices is None else indices.size,
        )

    def _geometry(self) -> c.vn_geometry:
        raise NotImplementedError

    def _indices(self, values: ArrayLike, what: str, corners: int) -> NDArray[np.uint32]:
        return _whole(rows(values, what, corners), what, np.uint32, len(self._xyz) - 1)


def _lent(array: NDArray[Any] | None) -> NDArray[Any] | None:
    return None if array is None else array.view()


class Points(Geometry):
    """A cloud. It is an input wherever a file is, and NumPy takes it for its coordinates.

    Args:
        xyz: n x 3 coordinates, or records with the fields x, y and z.
        colors: RGB or RGBA for each point, or one for all: integers to 255, or floats to 1.
        classes: as in LAS, from 0 to 255.
        intensities: from 0 to 65535.
        name: of the model and its object.
    """

    def __init__(
        self,
        xyz: ArrayLike,
        *,
        colors: ArrayLike | None = None,
        classes: ArrayLike | None = None,
        intensities: ArrayLike | None = None,
        name: str = "points",
    ) -> None:
        super().__init__(xyz, "the points", colors, name)
        self._classes = _for_each(classes, "`classes`", np.uint8, len(self))
        self._intensities = _for_each(intensities, "`intensities`", np.uint16, len(self))

    @property
    def xyz(self) -> Doubles:
        return self._xyz.view()

    @property
    def classes(self) -> NDArray[np.uint8] | None:
        return _lent(self._classes)

    @property
    def intensities(self) -> NDArray[np.uint16] | None:
        return _lent(self._intensities)

    def __len__(self) -> int:
        return len(self._xyz)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return self.xyz.astype(dtype or np.float64, copy=bool(copy))

    def __repr__(self) -> str:
        return f"<vernier.Points {self.name!r}: {len(self):,} points>"

    def _geometry(self) -> c.vn_geometry:
        geometry = self._describe(c.VN_POINTS)
        geometry.classes = pointer(self._classes, ctypes.c_uint8)
        geometry.intensities = pointer(self._intensities, ctypes.c_uint16)
        return geometry


class Mesh(Geometry):
    """Triangles. It is an input wherever a file is.

    Args:
        vertices: n x 3 coordinates.
        faces: m x 3 indices of vertices, from 0.
        colors: as in Points, for each vertex.
        name: of the model and its object.
    """

    def __init__(
        self,
        vertices: ArrayLike,
        faces: ArrayLike,
        *,
        colors: ArrayLike | None = None,
        name: str = "mesh",
    ) -> None:
        super().__init__(vertices, "`vertices`", colors, name)
        self._faces = self._indices(faces, "`faces`", 3)

    @property
    def vertices(self) -> Doubles:
        return self._xyz.view()

    @property
    def faces(self) -> NDArray[np.uint32]:
        return self._faces.view()

    def __repr__(self) -> str:
        return f"<vernier.Mesh {self.name!r}: {len(self._faces):,} triangles>"

    def _geometry(self) -> c.vn_geometry:
        return self._describe(c.VN_TRIANGLES, self._faces)


class Lines(Geometry):
    """Line segments, such as breaklines or a boundary. It is an input wherever a file is.

    Args:
        vertices: n x 3 coordinates.
        segments: m x 2 indices of vertices. Without them the vertices are one line, in order.
        closed: that line ends at its start.
        colors: as in Points, for each vertex.
        name: of the model and its object.
    """

    def __init__(
        self,
        vertices: ArrayLike,
        segments: ArrayLike | None = None,
        *,
        closed: bool = False,
        colors: ArrayLike | None = None,
        name: str = "lines",
    ) -> None:
        super().__init__(vertices, "`vertices`", colors, name)
        if segments is None:
            starts = np.arange(len(self._xyz))
            needs_closing = closed and len(starts) > 2 and (self._xyz[0] != self._xyz[-1]).any()
            segments = np.column_stack([starts, np.roll(starts, -1)])[
                : None if needs_closing else -1
            ]
        self._segments = self._indices(segments, "`segments`", 2)

    @property
    def vertices(self) -> Doubles:
        return self._xyz.view()

    @property
    def segments(self) -> NDArray[np.uint32]:
        return self._segments.view()

    def __repr__(self) -> str:
        return f"<vernier.Lines {self.name!r}: {len(self._segments):,} segments>"

    def _geometry(self) -> c.vn_geometry:
        return self._describe(c.VN_LINES, self._segments)
