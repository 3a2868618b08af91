"""Tests the manual. It runs the examples of README.md, of docs/ and of each command's help on the
files that `make demo` made, and checks what the pages refer to. pages.py says how to write a block.
"""

import argparse
import re
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from examples import Reader
from pages import ROOT, Block, Fault, Page, read_page
from references import check_references, commands_of, help_of, unreached_files

HELP_MARKS = {"view": {"not run": "it opens a window"}, "share": {"needs": "web viewer"}}


def help_page(vernier: Path, command: str) -> Page:
    examples = re.findall(r"^  (vernier .*\n)", help_of(vernier, command), re.MULTILINE)
    block = Block("sh", 1, HELP_MARKS.get(command, {}), "".join(examples))
    return Page(f"vernier {command} --help", blocks=[block])


def check_page(page: Page, build: Path, python: bool) -> bool:
    started = time.monotonic()
    faults = [] if python else list(check_references(build / "vernier", page))
    with tempfile.TemporaryDirectory() as scratch:
        reader = Reader(page, build, Path(scratch))
        try:
            if python:
                reader.follow_python()
            else:
                reader.follow_page()
        except Fault as fault:
            faults.append(fault)
    report = f"{'FAIL' if faults else 'ok':4} {time.monotonic() - started:5.1f} s  {page.name}"
    if reader.skipped:
        report += f" (skipped what needs: {', '.join(sorted(reader.skipped))})"
    print("\n".join([report, *(f"{page.name}:{fault}" for fault in faults)]), flush=True)
    return not faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder, after `make demo`")
    parser.add_argument("pages", type=Path, nargs="*", help="only these pages")
    parser.add_argument("--python", action="store_true", help="run only the Python blocks")
    arguments = parser.parse_intermixed_args()
    build = arguments.build.resolve()

    pages = []
    for path in arguments.pages or [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]:
        try:
            pages.append(read_page(path))
        except Fault as fault:
            sys.exit(f"{path}:{fault}")
    unreached = []
    if arguments.python:
        pages = [page for page in pages if any(b.language == "python" for b in page.blocks)]
    elif not arguments.pages:
        unreached = unreached_files(pages)
        vernier = build / "vernier"
        pages += [help_page(vernier, command) for command in commands_of(vernier)]

    with ThreadPoolExecutor(2) as pool:
        passed = list(pool.map(lambda page: check_page(page, build, arguments.python), pages))
    for path in unreached:
        print(f"FAIL no page links to {path.relative_to(ROOT)}")
    return 0 if passed and all(passed) and not unreached else 1


if __name__ == "__main__":
    sys.exit(main())
