"""No order of deleting, closing, forking or leaving, and no use from several threads, crashes.

STRESS_TURNS makes the random scenarios longer.
"""

import signal
import subprocess
import sys
from pathlib import Path

import pytest


def run(scenario: str) -> "subprocess.CompletedProcess[str]":
    script = str(Path(__file__).with_name("scenarios.py"))
    words = [sys.executable, "-Xfaulthandler", "-Wignore::DeprecationWarning", script, scenario]
    return subprocess.run(words, capture_output=True, text=True, timeout=120, check=False)


@pytest.mark.parametrize(
    "scenario",
    [
        "measuring_opens_no_gpu",
        "any_order_of_deletion",
        "collection_while_the_gpu_is_held",
        "threads_share_and_close_scenes",
        "exit_beside_work",
        "exit_before_a_thread_has_run",
        "fork",
        "ctrl_c_stops_a_call",
        "ctrl_c_at_any_moment",
    ],
)
def test_it_ends_cleanly(scenario: str) -> None:
    done = run(scenario)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_later_exit_handler_can_still_draw() -> None:
    done = run("use_after_the_packages_own_exit_handler")
    assert (done.returncode, done.stdout, done.stderr) == (0, "then True\n", "")


def test_ctrl_c_ends_the_process_even_where_the_library_does_not_look() -> None:
    done = run("ctrl_c_ends_the_process_in_a_silent_stage")
    assert (done.returncode, done.stdout) == (-signal.SIGINT, "at work: 1\n")
    assert done.stderr.endswith("KeyboardInterrupt\n")
