"""Each test runs in an empty folder of its own, and fails at a warning that it does not expect."""

import os
import warnings
from collections.abc import Iterator
from pathlib import Path

import pytest
import vernier
from support import CHECKOUT

DEMO = Path(os.environ.get("VERNIER_BUILD", CHECKOUT / "build")).resolve() / "demo"


@pytest.fixture(autouse=True)
def folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[None]:
    monkeypatch.chdir(tmp_path)
    with warnings.catch_warnings():
        warnings.simplefilter("error", vernier.VernierWarning)
        yield


@pytest.fixture
def demo(tmp_path: Path) -> None:
    """Puts the files of `make demo` into that folder."""
    if not (DEMO / "office.ifc").exists():
        pytest.skip(f"{DEMO} is missing: `make demo` makes it")
    for file in DEMO.iterdir():
        (tmp_path / file.name).symlink_to(file)
