"""Jobs as functions: their results, options, errors, warnings and progress."""

import datetime
import inspect
import pickle
import shlex
import shutil
import subprocess
import sys
import threading
import warnings
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
import vernier
from support import CORNER, SLAB_OBJ, command, cube, shots, slab

SAME_AS_THE_COMMAND: list[tuple[str, str, dict[str, Any]]] = [
    ("info design.xml shots.csv", "--objects", {"objects": True}),
    ("objects office.ifc", "--where class=IfcColumn", {"where": {"class": "IfcColumn"}}),
    (
        "pick design.xml existing.xml",
        "--size 90x60 --view top --pixel 45,30 --pixel 0,0",
        {"size": (90, 60), "view": "top", "pixel": np.array([[45, 30], [0, 0]])},
    ),
    (
        "select office.ifc",
        "--size 40x30 --rect 0,0,20,20",
        {"size": "40x30", "rect": (0, 0, 20, 20)},
    ),
    (
        "measure existing.xml",
        "--pixel 640,360 --pixel 600,400 --snap",
        {"pixel": [(640, 360), (600.0, 400.0)], "snap": True},
    ),
    (
        "deviate shots.csv design.xml",
        "--mode vertical --tolerance 5mm --pass 0.5",
        {"mode": "vertical", "tolerance": "5mm", "pass_": 0.5},
    ),
    ("volume existing.xml design.xml", "--bulking 1.25", {"bulking": np.float32(1.25)}),
    ("surface shots.csv", "--max-edge 50", {"max_edge": 50}),
    ("contour design.xml", "--interval 2", {"interval": Decimal(2)}),
    ("station alignment.xml", "--points shots.csv", {"points": Path("shots.csv")}),
    ("section alignment.xml design.xml", "--at 40 --at 60.5", {"at": [40, 60.5]}),
    (
        "locate Io solar-system",
        "--from Jupiter --time 2026-06-21T12:00:00Z",
        {"from_": "Jupiter", "time": datetime.datetime(2026, 6, 21, 12)},  # noqa: DTZ001
    ),
    (
        "events Moon solar-system",
        "--find closest --start 2026-01-01 --stop 2026-02-01 --step 86400",
        {
            "find": "closest",
            "start": datetime.date(2026, 1, 1),
            "stop": np.datetime64("2026-02"),
            "step": datetime.timedelta(days=1),
        },
    ),
]


def as_floats(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: as_floats(each) for key, each in value.items() if key != "warnings"}
    if isinstance(value, list):
        return [as_floats(each) for each in value]
    return float(value) if isinstance(value, Decimal) else value


@pytest.mark.usefixtures("demo")
@pytest.mark.parametrize(
    ("words", "flags", "keywords"), SAME_AS_THE_COMMAND, ids=[c[0] for c in SAME_AS_THE_COMMAND]
)
def test_a_function_gives_what_the_command_prints(
    words: str, flags: str, keywords: dict[str, Any], recwarn: pytest.WarningsRecorder
) -> None:
    job, *inputs = words.split()
    expected = command(job, *inputs, *shlex.split(flags))
    assert "error" not in expected
    assert as_floats(getattr(vernier, job)(*inputs, **keywords)) == as_floats(expected)
    assert [getattr(w.message, "code", None) for w in recwarn] == expected["warning_codes"]


def test_partial_results_merge() -> None:
    points = shots(100)
    for number, half in enumerate((points[:50], points[50:])):
        vernier.deviate(half, slab(), partial=f"{number}.json")
    merged = vernier.merge(sorted(Path().glob("*.json")))
    assert merged.count == 100
    assert merged.mean == pytest.approx((points[:, 2] - CORNER[2]).mean(), abs=1e-9)


def test_a_failed_check_raises_with_its_result_and_leaves_its_output() -> None:
    with pytest.raises(vernier.CheckFailed) as caught:
        vernier.deviate(CORNER + (5, 3, 0.5), slab(), check=True, output="out.csv")
    assert caught.value.result.pass_ is False
    assert Path("out.csv").read_text().endswith("2600005,1200003,400.5,0.5,slab\n")


def test_errors_carry_their_codes_even_through_a_pickle() -> None:
    with pytest.raises(vernier.Error, match="absent.obj") as missing:
        vernier.load("absent.obj")
    assert pickle.loads(pickle.dumps(missing.value)).code == missing.value.code == "not_found"
    with pytest.raises(ValueError, match="give either") as misused:
        vernier.pick(slab(), pixel=(1, 1), fov=30, ortho=5)
    assert isinstance(misused.value, vernier.Error)


@pytest.mark.parametrize(
    "keywords",
    [
        {"eye": (1, 2)},
        {"eye": (1, 2, float("nan"))},
        {"eye": (1, 2, None)},
        {"fov": float("inf")},
        {"fov": [30, 40]},
        {"size": (0, 10)},
        {"size": (10.5, 10)},
        {"shadows": "no"},
        {"hide": "a\0b"},
        {"background": (300, 0, 0)},
        {"section": (1, 2, 3, 0, 0, 1, 7)},
        {"time": np.datetime64("NaT", "s")},
    ],
    ids=str,
)
def test_a_bad_value_is_refused_by_its_keyword(keywords: dict[str, Any]) -> None:
    with pytest.raises(vernier.UsageError) as caught:
        vernier.render(slab(), **keywords)
    assert (caught.value.code, caught.value.option) == ("option_invalid", *keywords)


def test_an_output_never_replaces_an_input() -> None:
    Path("shots.csv").write_text("1,1,1\n")
    with pytest.raises(vernier.Error) as caught:
        vernier.deviate("shots.csv", slab(), output="shots.csv")
    assert caught.value.code == "output_is_input"


def test_each_warning_comes_once_with_its_code_at_the_callers_line() -> None:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        scene = vernier.load(vernier.File("slab.obj", SLAB_OBJ), z_up=True)
        line = inspect.stack()[0].lineno - 1
        scene.info()
        scene.distances([1, 1, 1])
    (warning,) = caught
    assert isinstance(warning.message, vernier.VernierWarning)
    assert (warning.message.code, warning.message.option) == ("option_has_no_effect", "z_up")
    assert (warning.filename, warning.lineno) == (__file__, line)
    with pytest.warns(vernier.VernierWarning, match="^option_has_no_effect: `y_up`"):
        scene.info(y_up=True)
    assert [each.option for each in scene.warnings] == ["z_up"]


def test_positions_past_a_double_are_decimal() -> None:
    far = Decimal("250000000000000000000.001")
    extent = vernier.info(cube(), translate=(far, 0, 0)).models[0].triangles
    assert extent.min == [Decimal("250000000000002600000.001"), 1200000, 400]
    assert float(extent.min[0]) == float(extent.max[0])
    assert extent.max[0] - extent.min[0] == 1
    near = vernier.info(cube(), translate=("0.25", 0, 0)).models[0].triangles
    assert type(near.min[0]) is float


def test_tables_become_frames() -> None:
    picks = vernier.pick(slab(), pixel=[(640, 360), (0, 0)], translate=("1e20", 0, 0))
    frame = picks.to_pandas()
    assert list(frame.hit) == [True, False]
    assert frame.position_z.dtype == float and frame.position_z[0] == 400
    assert picks.to_pandas(exact=True).position_x[0] == picks.picks[0].position[0]
    assert vernier.info(slab()).models.to_pandas()["triangles.max_x"][0] == 2600010
    assert vernier.volume(slab(), slab(2)).to_pandas().fill[0] == pytest.approx(120)
    with pytest.raises(vernier.UsageError, match="only picks"):
        picks.to_pandas("rows")
    assert pickle.loads(pickle.dumps(picks)).picks[0].object == "slab"


def test_times_go_in_and_come_out_as_timestamps() -> None:
    times = pd.date_range("2026-06-21", periods=3, freq="90min", tz="UTC")
    assert list(vernier.locate("Moon", "solar-system", time=times).to_pandas().time) == list(times)


def test_pandas_is_not_needed() -> None:
    script = (
        "import sys; sys.modules['pandas'] = None; import vernier; r = vernier.info([[1, 2, 3]])"
    )
    words = [sys.executable, "-c", f"{script}; print(len(r.models)); r.to_pandas()"]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    assert done.stdout == "1\n"
    assert done.stderr.endswith("to_pandas needs pandas, which Vernier does not install\n")


def test_progress_comes_on_the_callers_thread() -> None:
    seen: list[tuple[str, float, threading.Thread]] = []
    vernier.volume(
        shots(5000),
        slab(),
        progress=lambda stage, share: seen.append((stage, share, threading.current_thread())),
    )
    assert "overlaying slab" in {stage for stage, _, _ in seen}
    assert all(0 <= share <= 1 and on is threading.current_thread() for _, share, on in seen)


def test_an_exception_in_progress_stops_the_job_and_is_raised() -> None:
    scene = vernier.load(slab())
    with pytest.raises(ZeroDivisionError):
        scene.deviate(shots(10), output="out.csv", progress=lambda *_: 1 / 0)
    assert not list(Path().iterdir())
    with pytest.raises(vernier.UsageError, match="progress"):
        scene.distances(shots(10), progress=lambda *_: scene.close())
    assert scene.deviate(shots(10)).count == 10


@pytest.mark.parametrize("job", ["locate", "events"])
def test_a_long_search_or_table_can_be_stopped(job: str) -> None:
    def stop_under_way(stage: str, share: float) -> None:
        if not stage.startswith("reading") and share < 1:
            raise TimeoutError

    span = {"start": "2026-01-01", "stop": "2026-01-02", "step": 100}
    kind = {"find": "closest"} if job == "events" else {}
    with pytest.raises(TimeoutError):
        getattr(vernier, job)("Moon", "solar-system", **span, **kind, progress=stop_under_way)


def test_a_film_needs_ffmpeg_and_appears_whole(monkeypatch: pytest.MonkeyPatch) -> None:
    Path("slab.obj").write_text(SLAB_OBJ)
    flight = '{"vernier": 1, "models": [{"path": "slab.obj"}], "flight": [%s, %s]}'
    keys = [f'{{"at": {at}, "eye": [{at + 1}, 1, 1], "target": [0, 0, 0]}}' for at in (0, 1)]
    Path("flight.json").write_text(flight % tuple(keys))
    scene = vernier.load("flight.json")
    if shutil.which("ffmpeg"):
        assert scene.fly(output="film.mp4", frames=3, size=(33, 20)).frames == 3
        assert Path("film.mp4").read_bytes()[4:8] == b"ftyp"
    monkeypatch.setenv("PATH", "")
    with pytest.raises(vernier.Error, match="needs ffmpeg"):
        scene.fly(output="other.mp4", frames=3, size=(33, 20))
    assert not list(Path().glob("other*"))
