"""What test_wheel.py runs in a Python of its own: the steps that its arguments name, in order.

`write_files` makes the inputs by pyproj and SpiceyPy. Imports are inside the steps, since their order
is what is being tried.
"""

import io
import os
import sys
import warnings
from pathlib import Path

EAST, NORTH = 700000, 5500000  # of the ramp's corner, in UTM zone 32
SHOT_EAST_OF_CORNER = 30.125
CASSINI = -82
PROBE_KM = [7000.0, -2000.0, 500.0]
TIME = "2000-01-01T13:00:00"


def landxml(code: int, content: str) -> str:
    units = '<Units><Metric linearUnit="meter"/></Units>'
    return f'<LandXML>{units}<CoordinateSystem epsgCode="{code}"/>{content}</LandXML>'


def write_files() -> None:
    """A ramp that rises a metre for each metre east, a shot under it in zone 33, and a probe at rest."""
    import pyproj
    import spiceypy  # type: ignore[import-untyped]

    corners = [(0, 0), (100, 0), (100, 100), (0, 100)]
    points = "".join(
        f'<P id="{number}">{NORTH + y} {EAST + x} {x}</P>'
        for number, (x, y) in enumerate(corners, 1)
    )
    tin = f"<Pnts>{points}</Pnts><Faces><F>1 2 3</F><F>1 3 4</F></Faces>"
    ramp = f'<Surface name="ramp"><Definition surfType="TIN">{tin}</Definition></Surface>'
    Path("ramp.xml").write_text(landxml(32632, f"<Surfaces>{ramp}</Surfaces>"))
    to_zone_33 = pyproj.Transformer.from_crs(32632, 32633)
    east, north = to_zone_33.transform(EAST + SHOT_EAST_OF_CORNER, NORTH + 50)
    shot = f'<CgPoints><CgPoint name="1">{north:.6f} {east:.6f} 0</CgPoint></CgPoints>'
    Path("shot.xml").write_text(landxml(32633, shot))

    kernel = spiceypy.spkopn("probe.bsp", "probe", 0)
    states = [[*PROBE_KM, 0, 0, 0]] * 2
    spiceypy.spkw08(kernel, CASSINI, 399, "ECLIPJ2000", 0, 86400, "rest", 1, 2, states, 0, 86400)
    spiceypy.spkcls(kernel)


def use_vernier() -> None:
    import numpy as np
    import vernier

    warnings.simplefilter("ignore", vernier.VernierWarning)
    scene = vernier.load("ramp.xml")
    picture = scene.render(size=(64, 48), unlit=True, background="000000", software=True)
    assert picture[24, 32, :3].any() and not picture[0, 0, :3].any()
    (distance,) = scene.distances(np.array([[EAST + 30.0, NORTH + 50, 31]]))
    assert abs(distance - 0.5**0.5) < 1e-9

    reprojected = vernier.deviate("shot.xml", "ramp.xml", mode="vertical", output="shot.laz")
    assert abs(reprojected.mean + SHOT_EAST_OF_CORNER) < 1e-4
    assert vernier.info("shot.laz").models[0].points.count == 1
    (state,) = vernier.locate("probe.bsp", name="Cassini", from_="Earth", time=TIME).states
    assert np.allclose(np.array(state.position, float) / 1000, PROBE_KM, rtol=0, atol=1e-6)
    vernier.contour("ramp.xml", interval=10, output="ramp.pdf")
    assert Path("ramp.pdf").read_bytes().startswith(b"%PDF")


def use_neighbours() -> None:
    """Each of these has a copy of some library that the wheel carries."""
    import hashlib
    import sqlite3
    from xml.etree import ElementTree

    import pandas
    import pyproj
    import spiceypy
    from PIL import Image

    assert hashlib.sha256(b"abc").hexdigest().startswith("ba7816bf")
    assert sqlite3.connect(":memory:").execute("select 6 * 7").fetchone() == (42,)
    assert ElementTree.parse("ramp.xml").getroot().tag == "LandXML"
    assert pandas.Series([1, 2, 4]).rolling(2).max().sum() == 6
    for kind in "PNG", "JPEG", "TIFF":
        saved = io.BytesIO()
        Image.new("L", (8, 8), 128).save(saved, kind)
        assert Image.open(saved).getpixel((3, 3)) == 128
    assert abs(pyproj.Transformer.from_crs(4326, 32632).transform(0, 9)[0] - 500000) < 1e-6
    assert spiceypy.ktotal("ALL") == 0, "Vernier's kernels are in SpiceyPy's pool"
    spiceypy.furnsh("probe.bsp")
    assert list(spiceypy.spkgps(CASSINI, 60, "ECLIPJ2000", 399)[0]) == PROBE_KM
    spiceypy.kclear()


def share_all_symbols() -> None:
    """As packages do that have libraries in several parts."""
    sys.setdlopenflags(os.RTLD_NOW | os.RTLD_GLOBAL)


if __name__ == "__main__":
    for step in sys.argv[1:]:
        globals()[step]()
