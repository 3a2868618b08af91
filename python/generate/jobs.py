"""Writes a function for each job, and a method of `Scene` for each that can work on one.

Names, forms and help come from the library. The tables here add only what is Python's own, and a
job or a form that they lack still gets its function or its keyword.
"""

import ctypes
import itertools
import keyword
import textwrap
import types
from dataclasses import dataclass, replace
from pathlib import Path

OPENING = '''\
"""The jobs as functions and methods. Generated from the library's tables: do not edit."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

from . import _entries
from ._calls import Progress
from ._inputs import Inputs
from ._notebook import Page
from ._results import Capture, Picture, Result, Surface
from ._values import FilePath, Length, Number, Numbers, Pairs, Time, Value

if TYPE_CHECKING:
    from ._handle import Handle
    from ._scene import Scene
'''


@dataclass(frozen=True)
class Option:
    name: str
    form: str | None
    help: str
    repeatable: bool


@dataclass(frozen=True)
class Job:
    summary: str
    options: list[Option]


@dataclass(frozen=True)
class Entry:
    """A function of the package, or a method. `runner` is the one of _entries.py that it calls."""

    name: str
    job: str
    inputs: str = "Files, bytes, file objects or arrays, which form one scene."
    beside_scene: str | None = "More inputs, for this call alone."  # None: there is no method
    returns: str = "Result"
    runner: str = "result"
    summary: str = ""
    without: tuple[str, ...] = ()


SCANS = "The tiles of the scan. The scene is the reference."
BODY = "The body's name, and then any kernels or orbits."
SPECIAL = [
    Entry(
        "render",
        "render",
        returns="Picture",
        runner="picture",
        summary="Draw a picture, and return it as h x w x 4 bytes of sRGB and alpha",
    ),
    Entry(
        "capture",
        "render",
        returns="Capture",
        runner="capture",
        summary="Draw a picture, and return it with each pixel's depth and object",
    ),
    Entry("surface", "surface", returns="Surface", runner="surface"),
    Entry("deviate", "deviate", "The scan, and then the references.", SCANS),
    Entry("verify", "verify", "The scans, if `reference` gives the design.", SCANS),
    Entry("merge", "merge", "The files that `partial` has saved.", None),
    Entry("register", "register", "The moving side, and then the fixed.", "The moving side."),
    Entry(
        "volume",
        "volume",
        "The existing ground, and then any design.",
        "Any design. The scene is the existing ground.",
    ),
    Entry("locate", "locate", BODY, BODY),
    Entry("events", "events", BODY, BODY),
    Entry("witness", "witness", beside_scene=None),
    Entry(
        "show",
        "share",
        returns="Page",
        runner="page",
        summary="Make a page of the web viewer, which a notebook displays",
        without=("output",),
    ),
    Entry("share", "share"),
    Entry(
        "view",
        "view",
        beside_scene="More inputs, which stay.",
        returns="Scene",
        runner="scene",
        summary="Read inputs into a scene, and give it a view that lasts",
    ),
    Entry(
        "load",
        "load",
        beside_scene="More inputs, which stay.",
        returns="Scene",
        runner="scene",
        summary="Read inputs into a scene",
    ),
]

# A scene gets the first two when it is made. The others change it for good, as only `view` may.
OF_A_NEW_SCENE = ("threads", "strict")
LASTING = ("site", "map", "elevation", "stars")

HELP = {"check": "raise CheckFailed unless everything passes"}
BY_NAME = {
    "output": "FilePath",
    "viewer": "FilePath",
    "alignment": "FilePath",
    "crs": "str | int",
    "base": 'Length | Literal["toe"]',
    "unit": "str",
    "msaa": "Literal[1, 4]",
    "scale": "Number | str",
}
FORMS = {
    "Inputs": "FILE FILE.csv PAIRS.csv SURVEY",
    "Length": "M HEIGHT STATION",
    "Number": "N DEG PX FRACTION FACTOR",
    "str": "NAME TEXT KEY ORDER STOREY",
    "str | int": "BODY",
    "Time": "ISO8601",
    "Numbers": "WxH",
    "int | Numbers": "N,N...",
}
BY_FORM = {form: annotation for annotation, forms in FORMS.items() for form in forms.split()}


def read_catalogue(interface: str, library: Path) -> dict[str, Job]:
    """`interface` is the text of the module that binds the library."""
    c = types.ModuleType("_capi")
    exec(interface, c.__dict__)  # noqa: S102
    lib = c.Library(ctypes.CDLL(str(library.resolve())))
    catalogue = {}
    job, info = c.vn_job_info(), c.vn_job_option_info()
    for number in itertools.count():
        if lib.vn_job_get_info(number, job, None) != c.VN_OK:
            break
        options: list[Option] = []
        while lib.vn_job_get_option_info(job.name, len(options), info, None) == c.VN_OK:
            form = info.form and info.form.decode()
            options.append(Option(info.name.decode(), form, info.help.decode(), info.repeatable))
        catalogue[job.name.decode()] = Job(job.summary.decode(), options)
    return catalogue


def annotation(name: str, form: str) -> str:
    if name in BY_NAME or form in BY_FORM:
        return BY_NAME.get(name) or BY_FORM[form]
    if "|" in form:
        return f"Literal{form.split('|')}"
    if "=" in form:
        return "Pairs"
    if "," in form:
        return "Numbers"
    return "FilePath" if "." in form else "Value"


def keyword_of(option: Option) -> str:
    return f"{option.name}_" if keyword.iskeyword(option.name) else option.name


def parameter(option: Option) -> str:
    if option.form is None:
        return f"{keyword_of(option)}: bool = False"
    one = annotation(option.name, option.form)
    may_be_many = option.repeatable and one not in ("Inputs", "Numbers", "Pairs")
    accepted = f"{one} | Iterable[{one}]" if may_be_many else one
    return f"{keyword_of(option)}: {accepted} | None = None"


def docstring(summary: str, arguments: list[tuple[str, str]]) -> str:
    lines = [
        textwrap.fill(f"{name}: {text}", 88, initial_indent="    ", subsequent_indent="        ")
        for name, text in arguments
    ]
    text = "\n".join([f"{summary}.", "", "Args:", *lines])
    return '"""' + text.replace("\\", "\\\\").replace('"""', "'''") + '\n"""'


def help_of(option: Option) -> str:
    text = HELP.get(option.name, option.help).replace("; repeatable", "; one or several", 1)
    return f"{option.form}: {text}" if option.form and "," in option.form else text


def definition(entry: Entry, job: Job, is_method: bool) -> str:
    takes_inputs = any(option.name == "input" for option in job.options)
    options = [each for each in job.options if each.name not in ("input", *entry.without)]
    parameters = [
        *(["self"] if is_method else []),
        "*inputs: Inputs" if takes_inputs else "*",
        *map(parameter, options),
        "progress: Progress | None = None",
    ]
    arguments = [
        *([("inputs", entry.inputs)] if takes_inputs else []),
        *((keyword_of(option), help_of(option)) for option in options),
        ("progress", "called with each stage's words and its fraction; raising stops the job"),
    ]
    body = docstring(entry.summary or job.summary, arguments)
    body += f'\nreturn _entries.{entry.runner}("{entry.job}", locals())'
    head = "".join(f"    {each},\n" for each in parameters)
    return f"def {entry.name}(\n{head}) -> {entry.returns}:\n{textwrap.indent(body, '    ')}"


def method(entry: Entry, job: Job, inputs: str) -> str:
    without = entry.without + OF_A_NEW_SCENE + (() if entry.runner == "scene" else LASTING)
    text = definition(replace(entry, inputs=inputs, without=without), job, is_method=True)
    return textwrap.indent(text, "    ")


def module(catalogue: dict[str, Job]) -> str:
    entries: list[Entry] = []
    for name in catalogue:
        entries += [each for each in SPECIAL if each.job == name] or [Entry(name, name)]
    functions = [definition(each, catalogue[each.job], is_method=False) for each in entries]
    methods = [method(e, catalogue[e.job], e.beside_scene) for e in entries if e.beside_scene]
    return "\n\n\n".join(
        [
            f"{OPENING}\n__all__ = {[each.name for each in entries]}",
            *functions,
            "class SceneJobs:\n    _handle: Handle\n\n" + "\n\n".join(methods) + "\n",
        ]
    )
