"""Builds the Python package, as a backend for pip (PEP 517) and as a script for `make wheel`.

A wheel carries an installation that stands alone, in `vernier/_native`. pip needs to fetch nothing
for that, since `make wheel` sets up its own tools. With the setting `libraries=PREFIX` the wheel has
just the Python code, for a conda package or a distribution that has installed the libraries there.
"""

import base64
import csv
import hashlib
import io
import os
import platform
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path

from isolation import isolate, output_of

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parent.parent
VERSION = re.findall(r"project\(vernier VERSION (\S+)", (SOURCE / "CMakeLists.txt").read_text())[0]
NAME = f"vernier-{VERSION}"
INFO = f"{NAME}.dist-info"

Settings = Mapping[str, str] | None
Files = dict[str, Path | str]  # for each name in a wheel, its file or its text


def files_below(folder: Path, name_in_wheel: str) -> Files:
    paths = (p for p in folder.rglob("*") if p.is_file() and "__pycache__" not in p.parts)
    return {f"{name_in_wheel}/{path.relative_to(folder)}": path for path in sorted(paths)}


def generate_binding(prefix: Path) -> Files:
    """The modules that are written from the headers, and from the library's table of options."""
    generator = SOURCE / "python/generate/main.py"
    library = prefix / "lib/libvernier_workflow.so.0"
    with tempfile.TemporaryDirectory() as folder:
        output_of(sys.executable, generator, "--library", library, "--out", folder)
        return {
            f"vernier/{path.name}": path.read_text("utf-8")
            for path in sorted(Path(folder).iterdir())
        }


def metadata(licences: list[str]) -> str:
    head = f"Metadata-Version: 2.4\nName: vernier\nVersion: {VERSION}\n"
    listed = "".join(f"License-File: {name}\n" for name in licences)
    description = (SOURCE / "README.md").read_text("utf-8")
    return f"{head}{(HERE / 'METADATA').read_text()}{listed}\n{description}"


def write_wheel(folder: Path, tag: str, prefix: Path, carried: Files) -> str:
    """Writes the Python code for the libraries in `prefix`, and `carried`. Gives the file's name."""
    files = files_below(SOURCE / "python/vernier", "vernier") | generate_binding(prefix) | carried
    files[f"{INFO}/licenses/LICENSE"] = SOURCE / "LICENSE"
    licences = [name.split("/", 2)[2] for name in files if name.startswith(f"{INFO}/licenses/")]
    files[f"{INFO}/METADATA"] = metadata(licences)
    files[f"{INFO}/WHEEL"] = (
        f"Wheel-Version: 1.0\nGenerator: vernier {VERSION}\n"
        f"Root-Is-Purelib: {'false' if carried else 'true'}\nTag: {tag}\n"
    )
    record = io.StringIO()
    rows = csv.writer(record, lineterminator="\n")
    folder.mkdir(parents=True, exist_ok=True)
    draft = folder / f"{NAME}-{tag}.part"
    with zipfile.ZipFile(draft, "w") as wheel:

        def add(name: str, content: bytes) -> None:
            entry = zipfile.ZipInfo(name)  # with a fixed date
            entry.external_attr = (0o100755 if content.startswith(b"\x7fELF") else 0o100644) << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)

        for name, file in files.items():
            content = file.read_bytes() if isinstance(file, Path) else file.encode()
            digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
            rows.writerow([name, f"sha256={digest.decode()}", len(content)])
            add(name, content)
        rows.writerow([f"{INFO}/RECORD", "", ""])
        add(f"{INFO}/RECORD", record.getvalue().encode())
    return draft.rename(draft.with_suffix(".whl")).name


def keep_what_runs(root: Path) -> None:
    """Leaves each library under the one name that it is loaded by, since a wheel has no links."""
    for folder in "lib/cmake", "lib/pkgconfig":
        shutil.rmtree(root / folder)
    for link in root.glob("lib/libvernier_*.so"):
        loaded = link.with_name(os.readlink(link))
        loaded.resolve().replace(loaded)
        link.unlink()


def pack(environment: Path, build: Path, folder: Path) -> str:
    """Writes the wheel that stands alone, from a finished build."""
    with tempfile.TemporaryDirectory(dir=build) as scratch:
        root = Path(scratch, "root")
        subprocess.run([SOURCE / "packaging/gather.sh", environment, build, root], check=True)
        keep_what_runs(root)
        major, minor = isolate(root, environment / "bin/patchelf")
        carried: Files = {"vernier_command.py": HERE / "vernier_command.py"}
        for part in "bin", "lib", "share/proj", "share/vernier":
            carried |= files_below(root / part, f"vernier/_native/{part}")
        carried |= files_below(root / "share/licenses", f"{INFO}/licenses")
        carried[f"{INFO}/entry_points.txt"] = "[console_scripts]\nvernier = vernier_command:main\n"
        tag = f"py3-none-manylinux_{major}_{minor}_{platform.machine()}"
        return write_wheel(folder, tag, build, carried)


def build_wheel(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    settings = config_settings or {}
    if "libraries" in settings:
        return write_wheel(Path(wheel_directory), "py3-none-any", Path(settings["libraries"]), {})
    if platform.system() != "Linux":
        raise RuntimeError("Vernier is built only on Linux so far")
    # pip's isolation is meant for this Python, and would break those that make sets up.
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    # A newer compiler's new warning is no reason to refuse an installation.
    make = ["make", "wheel", "WERROR=OFF", f"WEB={settings.get('web', 'on').upper()}"]
    subprocess.run(make, cwd=SOURCE, env=variables, check=True)
    (wheel,) = SOURCE.glob("build/dist/vernier-*.whl")
    Path(wheel_directory).mkdir(parents=True, exist_ok=True)
    return Path(shutil.copy(wheel, wheel_directory)).name


def build_sdist(sdist_directory: str, config_settings: Settings = None) -> str:
    """Packs the files that git tracks."""
    Path(sdist_directory).mkdir(parents=True, exist_ok=True)
    with tarfile.open(Path(sdist_directory, f"{NAME}.tar.gz"), "w:gz") as archive:
        for name in output_of("git", "-C", SOURCE, "ls-files", "-z").split("\0")[:-1]:
            archive.add(SOURCE / name, f"{NAME}/{name}")
        content = metadata(["LICENSE"]).replace("\n", "\nDynamic: License-File\n", 1).encode()
        entry = tarfile.TarInfo(f"{NAME}/PKG-INFO")
        entry.size = len(content)
        archive.addfile(entry, io.BytesIO(content))
    return f"{NAME}.tar.gz"


if __name__ == "__main__":
    environment, build, folder = (Path(argument).resolve() for argument in sys.argv[1:])
    print(folder / pack(environment, build, folder))
