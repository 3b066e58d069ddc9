"""What Tripod raises. Each error has the message that the command prints, and its exit code."""

from typing import Any, ClassVar


class Error(Exception):
    """The base of Tripod's errors."""

    code: ClassVar[int]
    result: Any = None
    """What was rendered, if the run finished and only its verdict is bad."""


class CheckFailedError(Error):
    """An assertion on a counter did not hold, or the validation layers found a fault."""

    code = 1


class InputError(Error, ValueError):
    """A bad option or array, a file that cannot be read, or an output that cannot be written."""

    code = 2


class DeviceError(Error):
    """There is no device, or it failed, or the time ran out."""

    code = 3


class EmptyViewError(Error):
    """Nothing was in view. `allow_empty=True` accepts that."""

    code = 4


class RenderWarning(UserWarning):
    """A line of a report's `warnings`, such as a fallback that loading the scene took."""


def error_of(code: int, message: str) -> Error:
    kinds = (CheckFailedError, InputError, DeviceError, EmptyViewError)
    return next(kind for kind in kinds if kind.code == code)(message)
