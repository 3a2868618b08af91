"""Keeps a wheel's libraries apart from other copies of them in a Python process.

The dynamic linker knows a library by its name alone, so pyproj's libproj would stand in for ours,
or ours for it. New file names end that. But a copy that the interpreter links, or that a package
loads with RTLD_GLOBAL, still takes over symbols one by one, and C++'s unique symbols are shared
whatever the flags. So the symbols get new names too.
"""

import re
import subprocess
import tempfile
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

LOADER = "libvulkan.so.1"
PRIVATE_LOADER = "libvn-vulkan.1"  # of the same length, since wgpu has the name in its code
DRIVER = "libvulkan_lvp.so"
RUN_PATH = "$ORIGIN/../lib"

# A process must have one unwinder, and every system with glibc has this one.
UNWINDER = "libgcc_s.so.1"
# Looked up by name at run time, or the linker's own.
FIXED_SYMBOLS = re.compile(r"vn_.*|vk[A-Z_].*|_init|_fini|_end|_edata|__bss_start")
# The window shares its X connection with a real GPU's driver, so they must share these functions.
SHARED_LIBRARIES = re.compile(r"libxcb.*|libX11-xcb.*")


@dataclass
class Binary:
    """What a library or a program takes from others, and what it gives."""

    path: Path
    needs: list[str]
    defines: set[str]
    takes_from_system: dict[str, str]  # each symbol's version, such as GLIBC_2.34


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def read_binary(path: Path, patchelf: Path) -> Binary:
    binary = Binary(path, output_of(patchelf, "--print-needed", path).split(), set(), {})
    listing = output_of("nm", "--dynamic", "--with-symbol-versions", "--portability", path)
    for line in listing.splitlines():
        symbol, kind = line.split()[:2]
        name, _, version = symbol.partition("@")
        if version.startswith(("GLIBC_", "GCC_")):
            binary.takes_from_system[name] = version
        elif kind not in "UwvA":  # undefined, weakly so, or the name of a version
            binary.defines.add(name)
    return binary


def with_needs(names: Iterable[str], binaries: dict[str, Binary]) -> set[str]:
    """Those binaries, and all of `binaries` that loading them brings."""
    found: set[str] = set()
    waiting = list(names)
    while waiting:
        name = waiting.pop()
        if name in binaries and name not in found:
            found.add(name)
            waiting += binaries[name].needs
    return found


def private_symbols(private: Iterable[str], binaries: dict[str, Binary]) -> set[str]:
    symbols: set[str] = set()
    for name in private:
        if not SHARED_LIBRARIES.fullmatch(name):
            symbols |= binaries[name].defines
    for binary in binaries.values():
        symbols -= binary.takes_from_system.keys()
    return {symbol for symbol in symbols if not FIXED_SYMBOLS.fullmatch(symbol)}


def rewrite(binary: Binary, names: dict[str, str], symbol_map: str, patchelf: Path) -> None:
    """patchelf gets one kind of change at a time, as it can corrupt a file when given several."""
    path = binary.path
    changes = [["--rename-dynamic-symbols", symbol_map], ["--force-rpath", "--set-rpath", RUN_PATH]]
    replaced = [("--replace-needed", old, names[old]) for old in binary.needs if old in names]
    if replaced:
        changes.append([word for replacement in replaced for word in replacement])
    if path.name in names:
        changes.append(["--set-soname", names[path.name]])
    for change in changes:
        output_of(patchelf, *change, path)
    path.rename(path.with_name(names.get(path.name, path.name)))


def replace_in_file(path: Path, old: str, new: str) -> None:
    content = path.read_bytes()
    if old.encode() not in content:
        raise RuntimeError(f"{path} no longer names {old}")
    path.write_bytes(content.replace(old.encode(), new.encode()))


def isolate(root: Path, patchelf: Path) -> tuple[int, int]:
    """Rewrites the installation at `root`, and gives the oldest glibc that it runs on."""
    (root / "lib" / UNWINDER).unlink()
    paths = [*root.glob("bin/*"), *root.glob("lib/*")]
    binaries = {path.name: read_binary(path, patchelf) for path in paths}
    own = {name for name in binaries if name.startswith("libvernier")}
    # The rest are the window's, which is a process of its own and opens some by their usual names.
    private = with_needs([*own, LOADER, DRIVER], binaries) - own
    names = {name: name.replace("lib", "libvn-", 1) for name in private} | {LOADER: PRIVATE_LOADER}

    replace_in_file(root / "lib/libwgpu_native.so", LOADER, PRIVATE_LOADER)
    replace_in_file(root / "share/vernier/lavapipe.json", DRIVER, names[DRIVER])
    with tempfile.NamedTemporaryFile("w") as symbol_map, ThreadPoolExecutor() as pool:
        symbol_map.writelines(f"{old} vn.{old}\n" for old in private_symbols(private, binaries))
        symbol_map.flush()
        list(pool.map(lambda b: rewrite(b, names, symbol_map.name, patchelf), binaries.values()))

    versions = {v for binary in binaries.values() for v in binary.takes_from_system.values()}
    releases = re.findall(r"GLIBC_(\d+)\.(\d+)", " ".join(versions))
    return max((int(major), int(minor)) for major, minor in releases)
