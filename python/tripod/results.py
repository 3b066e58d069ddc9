"""What a render gives back: arrays by pass, with the report that the command prints for --json."""

import os
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from .errors import RenderWarning, error_of

type Report = dict[str, Any]


def judge[Result](report: Report, result: Result) -> Result:
    """Issues the report's warnings, and raises its error."""
    for message in report["warnings"]:
        warnings.warn(message, RenderWarning, skip_file_prefixes=(os.path.dirname(__file__),))
    if "error" in report:
        error = error_of(**report["error"])
        error.result = result
        raise error
    return result


@dataclass(eq=False, repr=False)
class _Passes(Mapping[str, NDArray[Any]]):
    arrays: dict[str, NDArray[Any]] = field(default_factory=dict)
    report: Report = field(default_factory=dict)

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.arrays[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.arrays)

    def __len__(self) -> int:
        return len(self.arrays)

    def __eq__(self, other: object) -> bool:
        """Whether they hold the same passes with the same bytes."""
        return isinstance(other, type(self)) and self._contents() == other._contents()

    def _contents(self) -> dict[str, object]:
        return {name: (array.shape, array.dtype, array.tobytes()) for name, array in self.items()}

    def __repr__(self) -> str:
        passes = ", ".join(f"{name}: {array.dtype}{list(array.shape)}" for name, array in self.items())
        return f"<{type(self).__name__} {passes}>"


@dataclass(eq=False, repr=False)
class Frame(_Passes):
    """The passes of one frame, top row first. In a notebook it shows as the first of them."""

    index: int = 0
    name: str = ""
    """What a script gave to request_capture(), if that is why the frame was taken."""
    metadata: dict[str, dict[str, str]] = field(default_factory=dict)
    """By pass, the record of the request that a PNG or EXR file keeps."""

    def _repr_png_(self) -> bytes | None:
        return next((_native.picture_png(np.ascontiguousarray(array)) for array in self.values()), None)


@dataclass(eq=False, repr=False, kw_only=True)
class Batch(_Passes):
    """The passes of many views, each an array with the views along its first axis."""

    coverage: NDArray[np.float64]
    """For each view, the share of pixels that show geometry."""
    eyes: NDArray[np.float64]
    view_projections: NDArray[np.float64]
    """For each view, the matrix that takes a column (x, y, z, 1) of the world to OpenGL's clip space."""

    def _repr_png_(self) -> bytes:
        """Up to 16 views of the first pass, four to a row."""
        views = next(iter(self.values()))
        views = views[np.linspace(0, len(views) - 1, min(len(views), 16)).astype(int)]
        columns = min(len(views), 4)
        views = np.concatenate([views, np.zeros((-len(views) % columns, *views.shape[1:]), views.dtype)])
        rows = [np.hstack(list(views[first : first + columns])) for first in range(0, len(views), columns)]
        return _native.picture_png(np.vstack(rows))
