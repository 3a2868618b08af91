"""The generated modules, against the C compiler and against the library's own tables."""

import ctypes
import inspect
import keyword
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import vernier
from support import CHECKOUT
from vernier import _capi as c
from vernier._library import lib

HEADERS = sorted((CHECKOUT / "include/vernier").glob("*.h"))
INCLUDES = "".join(f"#include <vernier/{header.name}>\n" for header in HEADERS)


def compile_c(source: str, *flags: str) -> None:
    words = ["cc", "-std=c11", f"-I{CHECKOUT}/include", *flags, "-fsyntax-only", "-xc", "-"]
    done = subprocess.run(words, input=source, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


def c_name(field: str) -> str:
    return field[:-1] if keyword.iskeyword(field[:-1]) and field.endswith("_") else field


def claims() -> Iterator[str]:
    """What ctypes believes, as C expressions."""
    for name, value in vars(c).items():
        if name.startswith("VN_") and isinstance(value, int):
            yield f"{name} == {value}{'U' if value > 0 else ''}"
        if not name.startswith("vn_") or not hasattr(value, "_fields_"):
            continue
        yield f"sizeof({name}) == {ctypes.sizeof(value)}"
        yield f"_Alignof({name}) == {ctypes.alignment(value)}"
        for field, kind in value._fields_:
            member = f"(({name} *)0)->{c_name(field)}"
            is_real = int(kind in (ctypes.c_float, ctypes.c_double))
            yield f"offsetof({name}, {c_name(field)}) == {getattr(value, field).offset}"
            yield f"sizeof({member}) == {ctypes.sizeof(kind)}"
            yield f"_Generic({member}, float: 1, double: 1, default: 0) == {is_real}"


def test_layouts_and_constants_are_the_c_compilers() -> None:
    all_claims = list(claims())
    assert "offsetof(vn_error, message) == 4" in all_claims
    compile_c(INCLUDES + "".join(f'_Static_assert({claim}, "");\n' for claim in all_claims))


def test_every_declared_function_is_bound_with_its_parameters() -> None:
    """GCC lists the prototypes that it sees, each on a line with its parameters' types."""
    compile_c(INCLUDES, "-aux-info", "prototypes")
    declared = {}
    for line in Path("prototypes").read_text().splitlines()[1:]:
        head, parameters = line.split("*/", 1)[1].split(" (", 1)
        depth, count = 0, int(parameters != "void);")
        for letter in parameters:
            depth += (letter == "(") - (letter == ")")
            count += letter == "," and depth == 0
        declared[head.split()[-1].lstrip("*")] = count
    assert declared == {name: len(function.argtypes) for name, function in vars(lib).items()}


def jobs() -> Iterator[tuple[str, set[str]]]:
    job, option, number = c.vn_job_info(), c.vn_job_option_info(), 0
    while lib.vn_job_get_info(number, job, None) == c.VN_OK:
        names: list[str] = []
        while lib.vn_job_get_option_info(job.name, len(names), option, None) == c.VN_OK:
            names.append((option.name or b"").decode())
        yield (job.name or b"").decode(), set(names) - {"input"}
        number += 1


def keywords(function: Callable[..., Any]) -> set[str]:
    parameters = inspect.signature(function).parameters.values()
    found = [each for each in parameters if each.kind is each.KEYWORD_ONLY]
    for each in found:
        assert each.annotation is not each.empty
        assert f" {each.name}: " in (function.__doc__ or "")
    return {c_name(each.name) for each in found} - {"progress"}


def test_every_job_and_option_has_its_function_and_keyword() -> None:
    only_for_loading = {"threads", "strict", "site", "map", "elevation", "stars"}
    assert len(dict(jobs())) >= 21
    for name, options in jobs():
        assert keywords(getattr(vernier, name)) == options, name
        if name not in ("merge", "witness"):
            assert options - keywords(getattr(vernier.Scene, name)) <= only_for_loading, name
