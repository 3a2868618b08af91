"""Runs a page's blocks in order, in a copy of the demo's folder, as a reader would paste them."""

import importlib.util
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from pages import ROOT, Block, Fault, Page

PUBLIC_DATA = Path(os.environ.get("VERNIER_DATA", ROOT.parent / "shared/data"))
INCLUDED = (".", "include", "src", ".deps/env/include")
END_OF_OUTPUT = "\x1e"  # parts what one command or Python block prints from the next one's
# These build, install, fetch or open a window, which a test must not do by a slip on a page.
NEVER_RUN = re.compile(
    r"(?:^|[;&|$] )(make|cmake|npm|npx|pip|\S+ -m pip|conda|micromamba|apt|sudo|git|curl|wget"
    r"|projsync|chromium|jupyter|vernier view)\b",
    re.MULTILINE,
)


def is_shown(shown: str, printed: str) -> bool:
    """Compares word by word, so that a page may break a long line. `...` stands for any words, or
    within a word for the rest of its line."""
    pattern = r"\s*"
    for word in shown.split():
        if word == "...":
            pattern += r"(?:\S+\s+)*?"
        else:
            pattern += ".*?".join(map(re.escape, word.split("..."))) + r"\s+"
    return re.fullmatch(pattern, printed + "\n") is not None


def compare(line: int, shown: str, printed: str) -> None:
    if shown and not is_shown(shown, printed):
        raise Fault(line, f"the page shows\n{shown}\nbut this is printed:\n{printed[:3000]}")


class Reader:
    """One reader of one page, who stands in build/demo of a tree that links to the real one."""

    def __init__(self, page: Page, build: Path, scratch: Path) -> None:
        self.page = page
        self.build = build
        self.folder = scratch / "build/demo"
        self.skipped: set[str] = set()
        shutil.copytree(build / "demo", self.folder)
        for real, copy in (ROOT, scratch), (build, scratch / "build"):
            for entry in real.iterdir():
                if not (copy / entry.name).exists():
                    (copy / entry.name).symlink_to(entry)

    def run(self, line: int, arguments: list[str], status: int = 0) -> str:
        done = subprocess.run(
            arguments,
            cwd=self.folder,
            env=os.environ | {"PATH": f"{self.build}:{os.environ['PATH']}"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=600,
            check=False,
        )
        if done.returncode != status:
            printed = done.stdout[-3000:]
            raise Fault(line, f"the status is {done.returncode}, not {status}:\n{printed}")
        return done.stdout

    def bring_public_data(self, block: Block) -> bool:
        """Copies the files that the block names, with those beside them, which they may refer to."""
        named = [path for path in PUBLIC_DATA.rglob("*.*") if path.name in block.text]
        for folder in {path.parent for path in named}:
            for path in folder.glob("*.*"):
                shutil.copyfile(path, self.folder / path.name)
        return PUBLIC_DATA.is_dir()

    def has(self, need: str, block: Block) -> bool:
        if need == "public data":
            return self.bring_public_data(block)
        if need == "web viewer":
            return (ROOT / "web/dist/viewer/index.html").exists()
        if block.language == "python" and importlib.util.find_spec(need):
            return True
        return shutil.which(need) is not None

    def can_run(self, block: Block) -> bool:
        if "not run" in block.marks:
            return False
        needs = block.marks["needs"].split(", ") if "needs" in block.marks else []
        lacking = {need for need in needs if not self.has(need, block)}
        self.skipped |= lacking
        return not lacking

    def save(self, block: Block) -> None:
        path = self.folder / block.marks["file"]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(block.text)

    def run_shell(self, block: Block) -> None:
        commands, shown = [block.text], [""]
        if block.language == "console":
            parts = re.split(r"^\$ ((?:.*\\\n)*.*\n)", block.text, flags=re.MULTILINE)
            if parts[0]:
                raise Fault(block.line, "a console block starts with '$ '")
            commands, shown = parts[1::2], parts[2::2]
        if unsafe := NEVER_RUN.search("".join(commands)):
            raise Fault(block.line, f"a block with '{unsafe[1]}' must be marked as not run")
        script = "".join(f"{command}printf '{END_OF_OUTPUT}'\n" for command in commands)
        status = int(block.marks.get("exits", 0))
        printed = self.run(block.line, ["bash", "-e", "-o", "pipefail", "-c", script], status)
        outputs = printed.split(END_OF_OUTPUT)
        if len(outputs) < len(commands):
            raise Fault(block.line, f"a command before the last one fails:\n{printed}")
        if "has no effect" in printed and "has no effect" not in block.text:
            raise Fault(block.line, f"the example gives a flag in vain:\n{printed[:3000]}")
        for expected, output in zip(shown, outputs, strict=False):
            compare(block.line, expected, output)

    def load_scene(self, block: Block) -> None:
        is_fragment = block.text.startswith('"')
        text = '{"vernier": 1, ' + block.text + "}" if is_fragment else block.text
        try:
            is_scene = "vernier" in json.loads(text)
        except ValueError as error:
            raise Fault(block.line, f"this is not JSON: {error}") from error
        if is_scene:
            (self.folder / "block.json").write_text(text)
            printed = self.run(block.line, ["vernier", "info", "block.json", "--json"])
            if re.search(r'"(key_unknown|object_not_found)"', printed):
                raise Fault(block.line, f"part of the scene is not read:\n{printed[:3000]}")

    def compile_c(self, blocks: list[Block]) -> None:
        """Definitions are joined into one program. Statements each go into a function."""
        definitions, statements = "", '#include "tests/docs/fragment.h"\n'
        for block in blocks:
            text = f'#line {block.line + 1} "{self.page.name}"\n{block.text}'
            if re.match(r"#include|static |int main|typedef ", block.text):
                definitions += text
            else:
                statements += f"void block_{block.line}(void) {{\n{text}}}\n"
        strict = ["-std=c11", "-Werror", "-fsyntax-only", *(f"-I{ROOT / f}" for f in INCLUDED)]
        for source in filter(None, (definitions, statements)):
            (self.folder / "blocks.c").write_text(source)
            self.run(blocks[0].line, ["cc", *strict, "blocks.c"])

    def follow_page(self) -> None:
        blocks = [block for block in self.page.blocks if self.can_run(block)]
        for block in blocks:
            if "file" in block.marks:
                self.save(block)
            if block.language in ("sh", "console"):
                self.run_shell(block)
            elif block.language == "json":
                self.load_scene(block)
        c_blocks = [block for block in blocks if block.language == "c"]
        if c_blocks:
            self.compile_c(c_blocks)

    def follow_python(self) -> None:
        """The blocks are one script. A text block right after one is what that one prints."""
        script = ""
        shown: list[tuple[int, str]] = []
        for block, after in zip(self.page.blocks, [*self.page.blocks[1:], None], strict=True):
            if "file" in block.marks:
                self.save(block)
            if block.language == "python" and self.can_run(block):
                # Blank lines keep the page's numbers in a traceback.
                script += "\n" * (block.line - script.count("\n"))
                script += f"{block.text}print({END_OF_OUTPUT!r})\n"
                is_output = after and after.follows_block and after.language == "text"
                shown.append((block.line, after.text if after and is_output else ""))
        (self.folder / "page.py").write_text(script)
        printed = self.run(1, [sys.executable, "-u", "page.py"])
        for (line, expected), output in zip(shown, printed.split(END_OF_OUTPUT), strict=False):
            compare(line, expected, output)
