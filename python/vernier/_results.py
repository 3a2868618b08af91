"""What jobs return: the command's JSON as dictionaries and lists that know a little more."""

import contextlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._arrays import Doubles, Mesh
from ._errors import UsageError

if TYPE_CHECKING:
    import pandas

Picture: TypeAlias = NDArray[np.uint8]

TIMES = {"time", "begin", "end", "total_begin", "total_end"}
TIME_FORMAT = "%Y-%m-%dT%H:%M:%S.%fZ"
NANOMETRE = Decimal("1e-9")
ALWAYS_HELD = 2.0**24  # metres, below which a double is within a nanometre of any number


class Record(dict[str, Any]):
    """A dictionary whose keys are attributes too. `pass_` stands for the key "pass"."""

    def __getattr__(self, name: str) -> Any:
        for key in (name, name.removesuffix("_")):
            if key in self:
                return self[key]
        raise AttributeError(f"there is no {name!r}, only {', '.join(self)}")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *filter(str.isidentifier, self)]


def _is_vector(value: Any) -> bool:
    is_short_list = type(value) is list and len(value) in (2, 3)
    return is_short_list and all(isinstance(each, int | float | Decimal) for each in value)


def _cells(record: dict[str, Any], prefix: str, exact: bool) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _cells(value, f"{prefix}{key}.", exact)
        elif _is_vector(value):
            for axis, number in zip("xyz", value, strict=False):
                yield f"{prefix}{key}_{axis}", number if exact else float(number)
        else:
            yield prefix + key, value


def _pandas() -> Any:
    try:
        import pandas
    except ImportError as cause:
        raise ImportError("to_pandas needs pandas, which Vernier does not install") from cause
    return pandas


class Table(list[Record]):
    """A list of records."""

    def to_pandas(self, *, exact: bool = False) -> "pandas.DataFrame":
        """A row for each. A vector becomes `position_x` and so on, and a nested record
        `properties.Name`. Coordinates are floats, unless `exact` keeps those that are Decimal.
        Times become timestamps."""
        frame: pandas.DataFrame = _pandas().DataFrame([dict(_cells(r, "", exact)) for r in self])
        for name in TIMES.intersection(frame):
            with contextlib.suppress(ValueError):  # as for a leap second
                frame[name] = _pandas().to_datetime(frame[name], utc=True, format=TIME_FORMAT)
        # A record without some vector has None under the vector's own key.
        return frame.drop(columns=[name for name in frame if f"{name}_x" in frame])


class Result(Record):
    """What `vernier COMMAND --json` prints. Lists of records are Tables.

    A position is a list of three numbers, which are Decimal if floats would be off by more than a
    nanometre.
    """

    def to_pandas(self, table: str | None = None, *, exact: bool = False) -> "pandas.DataFrame":
        """The table of that name, or else the first that has rows. A result that has no table
        becomes one row."""
        tables = {key: rows for key, rows in self.items() if isinstance(rows, Table)}
        if table is None:
            figures = Record({k: v for k, v in self.items() if not k.startswith("warning")})
            is_a_list = tables and "rms" not in self  # a fit has figures even with no pairs
            usual = Table() if is_a_list else Table([figures])
            return next(filter(None, tables.values()), usual).to_pandas(exact=exact)
        if table not in tables:
            raise UsageError(f"there is no table {table!r}, only {', '.join(tables) or 'figures'}")
        return tables[table].to_pandas(exact=exact)


class Surface(Result):
    """The result of `surface`, with its triangles as `mesh`."""

    mesh: Mesh


@dataclass(frozen=True, eq=False, repr=False)
class Capture:
    """A picture with what lies at each pixel's centre."""

    color: Picture
    depth: Doubles  # metres along the view; infinite where there is nothing
    ids: NDArray[np.uint32]  # of objects; 0 where there is nothing
    names: dict[int, str]  # of the objects that show, by id
    result: Result


@dataclass(frozen=True, eq=False)
class Deviations:
    """Each point's signed distance, and the object that it was measured to."""

    distances: Doubles  # NaN for a point that is unmatched
    ids: NDArray[np.uint32]  # 0 for such a one
    names: dict[int, str]  # of those objects, by id

    def to_pandas(self) -> "pandas.DataFrame":
        """A row for each point, with `deviation`, `id` and `object`."""
        columns = {"deviation": self.distances, "id": self.ids}
        frame: pandas.DataFrame = _pandas().DataFrame(columns)
        return frame.assign(object=frame["id"].map(self.names).astype("category"))


class _Large(float):
    """A number that remembers its digits, until it is known whether it is a coordinate."""

    digits: str


def _number(digits: str) -> float:
    value = float(digits)
    if abs(value) < ALWAYS_HELD:
        return value
    large = _Large(value)
    large.digits = digits
    return large


def _position(numbers: list[Any]) -> list[Any]:
    """JSON's whole numbers come as int, with all their digits."""
    if all(abs(each) < ALWAYS_HELD for each in numbers):
        return numbers
    exact = [Decimal(each.digits if isinstance(each, _Large) else repr(each)) for each in numbers]
    is_held = all(abs(each - Decimal(float(each))) <= NANOMETRE for each in exact)
    return [float(each) for each in exact] if is_held else exact


def _settle(value: Any) -> Any:
    if isinstance(value, _Large):
        return float(value)
    if type(value) is not list:
        return value
    if _is_vector(value):
        return _position(value)
    return Table(value) if all(type(v) is Record for v in value) else [_settle(v) for v in value]


def _record(pairs: list[tuple[str, Any]]) -> Record:
    return Record(
        (key, value if key.startswith("warning") else _settle(value)) for key, value in pairs
    )


def parse(text: str) -> Result:
    return Result(json.loads(text, parse_float=_number, object_pairs_hook=_record))
