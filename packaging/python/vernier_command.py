"""The `vernier` script of a wheel, which gives its process over to the real program.

It stands outside the package, so that a command does not wait for NumPy to be imported.
"""

import os
import signal
import sys


def main() -> None:
    program = os.path.join(os.path.dirname(__file__), "vernier", "_native", "bin", "vernier")
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and exec would keep that
    os.execv(program, ["vernier", *sys.argv[1:]])
