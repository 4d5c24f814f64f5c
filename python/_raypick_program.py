"""Starts the `raypick` program of a wheel. It is outside the package, so as not to load NumPy."""

import os
import signal
import sys


def main() -> None:
    program = os.path.join(os.path.dirname(__file__), "raypick", "bin", "raypick")
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(program, ["raypick", *sys.argv[1:]])
