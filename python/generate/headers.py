"""Parses the public headers: the C compiler preprocesses them, and pycparser reads the result."""

import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from pycparser import CParser, c_ast  # type: ignore[import-untyped, unused-ignore]

MACRO_PREFIX = "macro_"

# Stand-ins for the system's headers, whose extensions pycparser cannot read. Only the names of
# these types count.
NAMED_TYPES = ["size_t", *(f"{u}int{bits}_t" for u in ("", "u") for bits in (8, 16, 32, 64))]
SYSTEM_HEADERS = {
    "stdbool.h": "#define bool _Bool\n",
    "stddef.h": "",
    "stdint.h": "#pragma once\n"
    + "".join(f"#define UINT{bits}_MAX {2**bits - 1}U\n" for bits in (8, 16, 32, 64))
    + f"#define SIZE_MAX {2 * sys.maxsize + 1}U\n"
    + "".join(f"typedef int {name};\n" for name in NAMED_TYPES),
}


def preprocess(source: str, folders: list[Path], *flags: str) -> str:
    compiler = shlex.split(os.environ.get("CC", "cc"))
    includes = [f"-I{folder}" for folder in folders]
    command = [*compiler, "-E", "-P", "-nostdinc", "-U__GNUC__", *includes, *flags, "-xc", "-"]
    return subprocess.run(
        command, input=source, stdout=subprocess.PIPE, encoding="utf-8", check=True
    ).stdout


def constant_macros(definitions: str) -> list[str]:
    """Among lines of `#define NAME VALUE`, the project's own that have a value and no argument."""
    lines = [line.split(maxsplit=2) for line in definitions.splitlines()]
    names = [words[1] for words in lines if len(words) == 3]
    return sorted(name for name in names if name.startswith("VN_") and "(" not in name)


def parse(include: Path) -> c_ast.FileAST:
    """All declarations. Each constant macro comes last, as a variable of MACRO_PREFIX + name."""
    source = "".join(f"#include <vernier/{h.name}>\n" for h in sorted(include.glob("vernier/*.h")))
    with tempfile.TemporaryDirectory() as system:
        for name, text in SYSTEM_HEADERS.items():
            Path(system, name).write_text(text)
        folders = [include, Path(system)]
        macros = constant_macros(preprocess(source, folders, "-dM"))
        source += "".join(f"int {MACRO_PREFIX}{name} = {name};\n" for name in macros)
        return CParser().parse(preprocess(source, folders))
