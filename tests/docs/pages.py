"""Reads a Markdown page into its prose and its fenced blocks.

A page's blocks run in order, in a copy of build/demo and with `vernier` on the PATH:

    sh        must succeed
    console   the same, and each `$ command` must print what stands below it; `...` is anything
    json      must load, if it is a scene file or some keys of one
    c         must compile; statements may use the names of fragment.h
    python    run as one script, with --python; a `text` block right after one is what it prints

A comment on the line before a block is a mark, which changes that:

    <!-- not run: it opens a window -->   the flags of its commands are still checked
    <!-- needs: public data, ffmpeg -->   or `web viewer`, any program or a Python module
    <!-- file: toe.csv -->                the block is saved under that name, for later ones
    <!-- exits: 3 -->                     the status of its last command
"""

import re
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MARKS = ("not run", "needs", "file", "exits")


@dataclass
class Block:
    language: str
    line: int
    marks: dict[str, str] = field(default_factory=dict)
    text: str = ""
    follows_block: bool = False  # no prose stands between it and the one before


@dataclass
class Page:
    name: str
    prose: list[tuple[int, str]] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)


class Fault(Exception):
    """Something on a page is wrong. The message starts with the number of its line."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(f"{line}: {message}")


def read_page(path: Path) -> Page:
    page = Page(str(path.resolve().relative_to(ROOT)))
    marks: dict[str, str] = {}
    block = None
    indent = 0
    after_block = False
    for number, line in enumerate(path.read_text().splitlines(), 1):
        fence = re.fullmatch(r"( *)```(\w*)", line)
        mark = re.fullmatch(r" *<!-- ([a-z ]+): (.+) -->", line)
        if block and fence:
            page.blocks.append(block)
            block, marks, after_block = None, {}, True
        elif block:
            block.text += line[indent:] + "\n"
        elif fence:
            indent = len(fence[1])
            block = Block(fence[2], number, marks, follows_block=after_block)
        elif mark and mark[1] in MARKS:
            marks[mark[1]] = mark[2]
        elif mark:
            raise Fault(number, f"'{mark[1]}' is not one of the marks {MARKS}")
        elif line.strip() and marks:
            raise Fault(number, "a mark must stand right before its block")
        elif line.strip():
            page.prose.append((number, line))
            after_block = False
    if block:
        raise Fault(block.line, "the block is not closed")
    return page
