"""The wheel of `make wheel` as a file, and as installed under a path with spaces and run with no
variable set. The dynamic linker's own log shows that its libraries keep to themselves."""

import base64
import csv
import email
import hashlib
import json
import os
import re
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest
import wheel_trial

CHECKOUT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("VERNIER_BUILD", CHECKOUT / "build")).resolve()
SYSTEM_LIBRARIES = re.compile(r"(lib(c|m|dl|rt|pthread|resolv|gcc_s)|ld-linux.*|linux-vdso)\.so.*")
PIP = "-m", "pip", "--quiet", "--disable-pip-version-check", "--no-cache-dir"
# What pyproj and SpiceyPy need to find their own files. This PROJ is older than the wheel's.
ACTIVE_CONDA = {
    "PROJ_DATA": f"{sys.base_prefix}/share/proj",
    "LD_LIBRARY_PATH": f"{sys.base_prefix}/lib",
    "CSPICE_SHARED_LIB": f"{sys.base_prefix}/lib/libcspice.so",
}

pytestmark = pytest.mark.skipif(not (BUILD / "dist").exists(), reason="`make wheel` has not run")


def run(*command: str | Path, cwd: Path | None = None, **variables: str) -> str:
    done = subprocess.run(
        command, cwd=cwd, env=variables, capture_output=True, encoding="utf-8", check=False
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel() -> Path:
    (only,) = (BUILD / "dist").iterdir()
    return only


@pytest.fixture(scope="module")
def home(wheel: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Has the trial's files, and the wheel in `venv`."""
    folder = tmp_path_factory.mktemp("wheel") / "a home of é"
    run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", folder / "venv")
    run(folder / "venv/bin/python", *PIP, "install", "--no-index", wheel)
    try_steps(folder, "write_files", **ACTIVE_CONDA)
    return folder


def try_steps(home: Path, *steps: str, **variables: str) -> None:
    run(home / "venv/bin/python", wheel_trial.__file__, *steps, cwd=home, **variables)


def crossings(log_folder: Path) -> set[str]:
    """The symbols that LD_DEBUG saw bound into the wheel from outside, or out of it past glibc."""
    log = "".join(path.read_text() for path in log_folder.glob("bindings.*"))
    bindings = re.findall(r"binding file (.*) \[0\] to (.*) \[0\]: \w+ symbol `(.*?)'", log)
    assert any("_native" in giver and name == "vn_geo" for _, giver, name in bindings)
    of_glibc = {name for _, giver, name in bindings if SYSTEM_LIBRARIES.fullmatch(Path(giver).name)}
    # The driver may take X's functions, which it calls only for a window.
    harmless = of_glibc | {"environ"} | {name for *_, name in bindings if name.startswith("xcb_")}
    return {
        f"{Path(taker).name} takes {name} from {giver}"
        for taker, giver, name in bindings
        if ("_native" in taker) != ("_native" in giver) and name not in harmless
    }


def test_the_record_and_the_metadata_are_true(wheel: Path) -> None:
    name, version, tag = wheel.stem.split("-", 2)
    info = f"{name}-{version}.dist-info"
    with zipfile.ZipFile(wheel) as archive:
        *rows, last = csv.reader(archive.read(f"{info}/RECORD").decode().splitlines())
        assert [row[0] for row in (*rows, last)] == archive.namelist()
        build_paths = {os.fsencode(path.resolve()) for path in (CHECKOUT, CHECKOUT / ".deps")}
        for path, digest, size in rows:
            content = archive.read(path)
            encoded = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode()
            assert (digest, int(size)) == (f"sha256={encoded.rstrip('=')}", len(content))
            assert not any(folder + b"/" in content for folder in build_paths), path

        assert email.message_from_bytes(archive.read(f"{info}/WHEEL"))["Tag"] == tag
        metadata = email.message_from_bytes(archive.read(f"{info}/METADATA"))
        assert run(BUILD / "vernier", "--version").split() == [
            metadata["Name"],
            metadata["Version"],
        ]
        licences = metadata.get_all("License-File", [])
        assert all(f"{info}/licenses/{licence}" in archive.namelist() for licence in licences)
        for package in "LICENSE", "cspice", "laszip", "libllvm", "mesa", "proj", "wgpu":
            assert any(licence.startswith(package) for licence in licences), package


def test_the_tag_names_all_that_the_system_must_have(wheel: Path, home: Path) -> None:
    (native,) = home.glob("venv/lib/*/site-packages/vernier/_native")
    binaries = [*native.glob("bin/*"), *native.glob("lib/*")]
    headers = run("objdump", "--private-headers", *binaries, PATH=os.environ["PATH"])
    needed = set(re.findall(r"NEEDED +(\S+)", headers)) - {path.name for path in binaries}
    assert [name for name in needed if not SYSTEM_LIBRARIES.fullmatch(name)] == []
    newest = max(map(int, re.findall(r"GLIBC_2\.(\d+)", headers)))
    assert f"-py3-none-manylinux_2_{newest}_{os.uname().machine}.whl" in wheel.name


def test_the_command_does_each_kind_of_job(home: Path) -> None:
    def job(line: str) -> str:
        return run(home / "venv/bin/vernier", *line.split(), "--json", cwd=home)

    assert "llvmpipe" in job("render ramp.xml --size 64x48 --software -o ramp.png")
    mean = json.loads(job("deviate shot.xml ramp.xml --mode vertical"))["mean"]
    assert mean == pytest.approx(-wheel_trial.SHOT_EAST_OF_CORNER, abs=1e-4)
    located = json.loads(job(f"locate Cassini probe.bsp --from Earth --time {wheel_trial.TIME}"))
    assert located["states"][0]["position"] == [km * 1000 for km in wheel_trial.PROBE_KM]
    job("contour ramp.xml --interval 10 -o plan.pdf")
    assert (home / "plan.pdf").read_bytes().startswith(b"%PDF")
    job("share ramp.xml -o ramp.html")
    assert 'id="vernier-share"' in (home / "ramp.html").read_text("utf-8")


def test_the_software_gpu_is_the_wheels_own(home: Path, tmp_path: Path) -> None:
    try_steps(home, "use_vernier", LD_DEBUG="files", LD_DEBUG_OUTPUT=str(tmp_path / "files"))
    log = "".join(path.read_text() for path in tmp_path.glob("files.*"))
    assert re.search(rf"calling init: {re.escape(str(home))}/.*vulkan_lvp", log)
    assert "/.deps/env/" not in log


@pytest.mark.parametrize("first", ["use_vernier", "use_neighbours"])
def test_other_packages_keep_their_own_libraries(home: Path, tmp_path: Path, first: str) -> None:
    second = "use_neighbours" if first == "use_vernier" else "use_vernier"
    variables = ACTIVE_CONDA | {"LD_DEBUG": "bindings", "LD_DEBUG_OUTPUT": f"{tmp_path}/bindings"}
    try_steps(home, "share_all_symbols", first, second, first, **variables)
    assert crossings(tmp_path) == set()


@pytest.mark.parametrize("origin", ["system", "conda"])
def test_another_cxx_library_makes_no_difference(home: Path, tmp_path: Path, origin: str) -> None:
    of_system = run("c++", "-print-file-name=libstdc++.so.6", PATH=os.environ["PATH"]).strip()
    library = of_system if origin == "system" else f"{sys.base_prefix}/lib/libstdc++.so.6"
    log = str(tmp_path / "bindings")
    try_steps(home, "use_vernier", LD_PRELOAD=library, LD_DEBUG="bindings", LD_DEBUG_OUTPUT=log)
    assert crossings(tmp_path) == set()


def test_pip_builds_from_a_source_archive_for_installed_libraries(tmp_path: Path) -> None:
    """pip's whole road through the backend, but for `make wheel`, which the other tests try."""
    path = os.environ["PATH"]
    hook = f"import backend; backend.build_sdist({str(tmp_path)!r})"
    run(sys.executable, "-c", hook, cwd=CHECKOUT / "packaging/python", PATH=path)
    (source,) = tmp_path.glob("vernier-*.tar.gz")
    with tarfile.open(source) as archive:
        assert any(name.endswith("/PKG-INFO") for name in archive.getnames())
    options = "--no-index", "--no-deps", "--no-build-isolation", f"-Clibraries={BUILD}"
    run(sys.executable, *PIP, "wheel", *options, source, cwd=tmp_path, PATH=path)
    (built,) = tmp_path.glob("vernier-*-py3-none-any.whl")
    with zipfile.ZipFile(built) as archive:
        assert {"vernier/_capi.py", "vernier/py.typed"} <= set(archive.namelist())
        assert not any("_native" in name for name in archive.namelist())
