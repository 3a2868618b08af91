"""Checks what a page refers to: links, anchors, images, files of the tree, C names and flags."""

import re
import subprocess
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from pages import ROOT, Fault, Page, read_page

LINK = re.compile(r"\]\(([^)\s]+)\)|<img src=\"([^\"]+)\"")
TREE_PATH = re.compile(
    r"(app|bench|examples|include|modules|scripts|shaders|src|tests|tools)/[\w./-]+"
)
VERNIER_CALL = re.compile(r"(?:^|[\s/])vernier ([a-z]+)\b([^|;&\n]*)")
FLAG = re.compile(r"(?<!\S)(--[a-z][a-z-]*|-o)\b")


@cache
def anchors_of(path: Path) -> set[str]:
    """As GitHub makes them from headings."""
    headings = (line.lstrip("# ") for _, line in read_page(path).prose if line.startswith("#"))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page: Page) -> Iterator[tuple[int, Path, str]]:
    """The line, the file and the anchor of each link within the tree."""
    here = ROOT / page.name
    for number, line in page.prose:
        for link in LINK.finditer(line):
            target, _, anchor = (link[1] or link[2]).partition("#")
            if "://" not in target:
                yield number, (here.parent / target).resolve() if target else here, anchor


def check_links(page: Page) -> Iterator[Fault]:
    for number, target, anchor in links_of(page):
        if not target.exists():
            yield Fault(number, f"there is no {target}")
        elif anchor and anchor not in anchors_of(target):
            yield Fault(number, f"{target.name} has no heading for #{anchor}")


@cache
def help_of(vernier: Path, command: str) -> str:
    """Empty if there is no such command."""
    return subprocess.run(
        [vernier, command, "--help"], capture_output=True, text=True, check=False
    ).stdout


@cache
def commands_of(vernier: Path) -> list[str]:
    overview = help_of(vernier, "help").partition("\nAn INPUT")[0]
    return re.findall(r"^  ([a-z]+) ", overview, re.MULTILINE)


def flags_of(vernier: Path, command: str) -> set[str]:
    return set(re.findall(r"^  (-[a-z-]+)", help_of(vernier, command), re.MULTILINE))


def check_calls(vernier: Path, number: int, text: str) -> Iterator[Fault]:
    """Each command in a shell text exists, and takes the flags that it is given."""
    for command, arguments in VERNIER_CALL.findall(text.replace("\\\n", " ")):
        if command not in commands_of(vernier):
            yield Fault(number, f"there is no command '{command}'")
            continue
        for flag in set(FLAG.findall(arguments)) - flags_of(vernier, command):
            yield Fault(number, f"{command} takes no {flag}")


@cache
def c_names() -> set[str]:
    headers = (path for folder in ("include", "src") for path in (ROOT / folder).rglob("*.h"))
    return {name for path in headers for name in re.findall(r"(?i)\bvn_\w+", path.read_text())}


def check_code_spans(vernier: Path, page: Page) -> Iterator[Fault]:
    all_flags = {"--version", "--man", "--completion"}.union(
        *(flags_of(vernier, command) for command in commands_of(vernier))
    )
    shown_files = {block.marks.get("file") for block in page.blocks}
    for number, line in page.prose:
        for span in set(re.findall(r"`([^`]+)`", line)) - shown_files:
            first_word = span.split(" ")[0]
            if first_word == "vernier":
                yield from check_calls(vernier, number, span.replace("\\|", "/"))
            elif first_word in commands_of(vernier):
                yield from check_calls(vernier, number, "vernier " + span.replace("\\|", "/"))
            elif FLAG.fullmatch(first_word) and first_word not in all_flags:
                yield Fault(number, f"no command takes {first_word}")
            elif TREE_PATH.fullmatch(span) and not (ROOT / span).exists():
                yield Fault(number, f"there is no {span}")
            elif re.fullmatch(r"(?i)vn_\w+", span) and span not in c_names():
                yield Fault(number, f"no header has {span}")


def check_references(vernier: Path, page: Page) -> Iterator[Fault]:
    yield from check_links(page)
    yield from check_code_spans(vernier, page)
    for block in page.blocks:
        if block.language == "sh":
            yield from check_calls(vernier, block.line, block.text)
        elif block.language == "console":
            typed = re.findall(r"^\$ (?:.*\\\n)*.*\n", block.text, re.MULTILINE)
            yield from check_calls(vernier, block.line, "".join(typed))


def unreached_files(pages: list[Page]) -> list[Path]:
    """Pages and images under docs/ to which no other page links."""
    reached = {
        target for page in pages for _, target, _ in links_of(page) if target != ROOT / page.name
    }
    return [path for path in (ROOT / "docs").rglob("*.*") if path not in reached]
