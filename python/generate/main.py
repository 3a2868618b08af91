"""Writes the two modules of the Python package that follow from the library.

`_capi.py` is the C interface, from the headers. `_jobs.py` has a function for each job, from the
built library's own table of options. So a new field, function, job or option needs no Python.
"""

import argparse
from pathlib import Path

import binding
import jobs

INCLUDE = Path(__file__).resolve().parents[2] / "include"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--library", type=Path, required=True, help="libvernier_workflow.so.0")
    parser.add_argument("--out", type=Path, required=True, help="the package's folder")
    arguments = parser.parse_args()
    interface = binding.module(INCLUDE)
    functions = jobs.module(jobs.read_catalogue(interface, arguments.library))
    arguments.out.mkdir(parents=True, exist_ok=True)
    (arguments.out / "_capi.py").write_text(interface, encoding="utf-8")
    (arguments.out / "_jobs.py").write_text(functions, encoding="utf-8")


if __name__ == "__main__":
    main()
