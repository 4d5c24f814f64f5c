"""The exception that the library raises."""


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
