"""Finds Vernier's libraries and data, wherever this package was installed from.

A wheel carries them in `_native`. A conda package or a distribution has them in the prefix that
holds the package. In a checkout they are in `build`, or in the folder that VERNIER_BUILD names.
"""

import ctypes
import functools
import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_CHECKOUT = _PACKAGE.parent.parent


@functools.cache
def prefix() -> Path:
    """The folder that holds `lib` and, once installed, `bin` and `share`."""
    candidates = [_PACKAGE / "_native"]
    if (_CHECKOUT / "CMakeLists.txt").exists():
        candidates.append(Path(os.environ.get("VERNIER_BUILD", _CHECKOUT / "build")))
    candidates += _PACKAGE.parents[3:4]  # of lib/python3.N/site-packages/vernier
    for folder in candidates:
        if (folder / "lib/libvernier_workflow.so.0").exists():
            return folder
    searched = ", ".join(str(folder / "lib") for folder in candidates)
    raise ImportError(f"Vernier's libraries are in none of {searched}")


def command() -> Path:
    """The program `vernier`."""
    installed = prefix() / "bin/vernier"
    return installed if installed.exists() else prefix() / "vernier"


def viewer_page() -> Path | None:
    """The web viewer that `share` fills, unless this build has none."""
    pages = prefix() / "share/vernier/viewer.html", _CHECKOUT / "web/dist/viewer/index.html"
    return next((page for page in pages if page.exists()), None)


def _offer_software_gpu() -> None:
    """Adds a wheel's driver to the machine's own. The Vulkan loader hears of it only so."""
    driver = prefix() / "share/vernier/lavapipe.json"
    added = [path for path in os.environ.get("VK_ADD_DRIVER_FILES", "").split(":") if path]
    if driver.exists() and str(driver) not in added:
        os.environ["VK_ADD_DRIVER_FILES"] = ":".join([*added, str(driver)])


def _quieten_mesa() -> None:
    """Mesa's layer for choosing a device prints errors where there can be no desktop session."""
    may_have_session = os.environ.get("XDG_RUNTIME_DIR", "").startswith("/")
    user_chooses = "MESA_VK_DEVICE_SELECT" in os.environ or "DRI_PRIME" in os.environ
    if not may_have_session and not user_chooses:
        os.environ.setdefault("NODEVICE_SELECT", "1")


@functools.cache
def library() -> ctypes.CDLL:
    """One handle for all public functions: a search in it goes on into the libraries it needs."""
    _offer_software_gpu()
    _quieten_mesa()
    return ctypes.CDLL(str(prefix() / "lib/libvernier_workflow.so.0"))
