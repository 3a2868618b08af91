"""From keywords' values to the text that a job's options take. The library parses and judges it.

A float goes as its shortest decimal, and an int or a Decimal with all its digits.
"""

import datetime
import functools
import numbers
import os
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from . import _capi as c
from ._arrays import Geometry
from ._errors import UsageError
from ._inputs import File, Sources, c_text, each_input
from ._library import lib, text

Number: TypeAlias = "float | Decimal | np.number[Any]"
Length: TypeAlias = "Number | str"  # metres, or text with a unit: "20mm"
Numbers: TypeAlias = "str | Iterable[Length | Numbers]"
Time: TypeAlias = "str | datetime.date | np.datetime64"
FilePath: TypeAlias = "str | os.PathLike[str]"
Pairs: TypeAlias = "str | Iterable[str] | Mapping[str, Any]"
Value: TypeAlias = "Numbers | Number | FilePath | datetime.timedelta"

READ_FORMS = ("FILE", "FILE.csv", "PAIRS.csv", "SURVEY")


class Option(NamedTuple):
    name: str
    form: str  # "" for a switch
    repeatable: bool


@functools.cache
def options_of(job: str) -> dict[str, Option]:
    """Those of all jobs, for ""."""
    found: list[Option] = []
    info = c.vn_job_option_info()
    while lib.vn_job_get_option_info(job.encode() or None, len(found), info, None) == c.VN_OK:
        found.append(Option(text(info.name), text(info.form), bool(info.repeatable)))
    return {option.name: option for option in found}


def _word(value: Any) -> str:
    if isinstance(value, str | os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, np.datetime64):
        is_coarse = np.datetime_data(value.dtype)[0] in ("Y", "M", "W", "D", "h", "m")
        return str(value.astype("datetime64[s]") if is_coarse else value)
    if isinstance(value, datetime.timedelta | np.timedelta64):
        return repr(float(np.timedelta64(value) / np.timedelta64(1, "s")))
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, numbers.Integral | Decimal):
        return str(value)
    if isinstance(value, numbers.Real):
        return repr(float(value)).removesuffix(".0")
    raise UsageError(f"{value!r} is neither text, a number nor a time")


def words(value: Any) -> list[str]:
    """Of a value, or of all that are in it at any depth."""
    if hasattr(value, "__array__") and not isinstance(value, np.generic):
        return [_word(item) for item in np.asarray(value).flat]
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return [word for item in value for word in words(item)]
    return [_word(value)]


def _shorthand(option: Option, value: Any) -> Any:
    """What is natural in Python, and has another spelling on a command line."""
    is_whole = isinstance(value, numbers.Integral)
    if option.name == "crs":
        return f"EPSG:{value}" if is_whole else getattr(value, "to_wkt", lambda: value)()
    if option.form == "SIZE" and is_whole:
        return f"{value / 1000}KB"
    if option.form == "RRGGBB" and not isinstance(value, str):
        return f"{value:06x}" if is_whole else "".join(f"{int(v):02x}" for v in words(value))
    if isinstance(value, Mapping):
        return [f"{key}={word}" for key, values in value.items() for word in words(values)]
    return value


def _texts(option: Option, value: Any) -> list[str]:
    """One for each time that the option is set."""
    if not option.form:
        if not isinstance(value, int | np.bool_):
            raise UsageError(f"{value!r} is neither True nor False")
        return ["true"] if value else []
    given = words(_shorthand(option, value))
    if not option.repeatable:
        if len(given) != 1 and "," not in option.form and option.form != "WxH":
            raise UsageError(f"it takes one value, not {len(given)}")
        return [("x" if option.form == "WxH" else ",").join(given)]
    width = option.form.count(",") + 1
    if width == 1:
        return given
    flat = ",".join(given).split(",") if given else []
    return [",".join(flat[at : at + width]) for at in range(0, len(flat), width)]


def _settings(
    job: str, keywords: Mapping[str, Any]
) -> Iterator[tuple[str, "bytes | File | Geometry"]]:
    for keyword, value in keywords.items():
        option = options_of(job)[keyword.removesuffix("_")]
        if value is None:
            continue
        if _reads(option.name):
            for item in each_input(value, option.name):
                yield option.name, item if isinstance(item, File | Geometry) else c_text(item)
            continue
        try:
            for each in _texts(option, value):
                yield option.name, c_text(each)
        except ValueError as cause:
            raise UsageError(f"`{keyword}`: {cause}", "option_invalid", option.name) from None


class Settings:
    """A job's options, converted on the caller's thread, where file objects are read too."""

    def __init__(self, job: str, keywords: Mapping[str, Any]) -> None:
        self._items = list(_settings(job, keywords))

    def named(self, sources: Sources) -> list[tuple[bytes, bytes]]:
        """Each option with its text. What is in memory joins `sources` under a name of its own."""
        known = set(sources)
        texts = [value for name, value in self._items if isinstance(value, bytes) and _reads(name)]
        settings = []
        for name, value in self._items:
            if not isinstance(value, bytes):
                value = sources.add(value, texts)
            elif value in known and _reads(name):  # a path, which that source must not hide
                value = b"./" + value
            settings.append((name.encode(), value))
        return settings


@functools.cache
def _reads(option: str) -> bool:
    return option != "output" and options_of("")[option].form in READ_FORMS
