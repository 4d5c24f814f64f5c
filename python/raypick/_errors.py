"""The exception that the library raises, and its warnings."""

import sys
import warnings
from types import FrameType


class Error(ValueError):
    """A value or a file that raypick cannot use. The message names the cause.

    `code` is one of "invalid_argument", "size_mismatch", "out_of_range", "limit_exceeded",
    "unsupported" and "bad_file". A file that cannot be read or written raises `OSError` instead.
    """

    def __init__(self, message: str, code: str = "invalid_argument") -> None:
        super().__init__(message)
        self.code = code


def exception_for(message: str, code: str) -> Exception:
    """What the extension module raises for a `raypick::Error`."""
    return OSError(message) if code == "io_failure" else Error(message, code)


def warn(message: str) -> None:
    """Warns at the line that called the package, however deep in it this is."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame is not None and _is_ours(frame):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)


def _is_ours(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__package__")).partition(".")[0] == __package__
