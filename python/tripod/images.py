"""Reading, writing and comparing images."""

import json
import os
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native, jobs
from .errors import InputError
from .options import PathLike, Value, text_of
from .results import Frame, Report

type Image = PathLike | NDArray[Any] | Frame


def _contents(image: Image) -> tuple[NDArray[Any], dict[str, str]]:
    if isinstance(image, str | os.PathLike):
        return _native.load_image(os.fspath(image))
    if not isinstance(image, Frame):
        return np.ascontiguousarray(image), {}
    if len(image) != 1:
        raise InputError(f"the frame has {len(image)} passes; choose one, as in frame['final']")
    [(name, pixels)] = image.items()
    return np.ascontiguousarray(pixels), image.metadata.get(name, {})


def load_image(path: PathLike) -> NDArray[Any]:
    """A PNG, JPEG, WebP, EXR, HDR, KTX2 or .npy file, top row first."""
    return jobs.run(lambda _: _contents(path)[0])


def save_image(path: PathLike, image: Image) -> None:
    """The extension picks the format. An earlier file is replaced in one step."""
    jobs.run(lambda _: _native.save_image(os.fspath(path), *_contents(image)))


@dataclass(eq=False)
class Diff:
    """A comparison. It prints as `tripod diff` does, and shows in a notebook as its heat map."""

    report: Report
    """As `tripod diff --json` gives it."""
    lines: list[str]
    heat_map: NDArray[np.uint8] | None = None
    """None for folders, and for images of different sizes."""

    @property
    def passed(self) -> bool:
        return bool(self.report["passed"])

    def __bool__(self) -> bool:
        raise TypeError("a Diff is neither true nor false; ask for its `passed`")

    def __repr__(self) -> str:
        return "\n".join(self.lines)

    def _repr_png_(self) -> bytes | None:
        return None if self.heat_map is None else _native.picture_png(self.heat_map)


def diff(
    first: Image,
    second: Image,
    /,
    *,
    tolerance: str = "exact",
    flip: bool = False,
    mask: PathLike = "",
    region: Value = "",
    band: Value = "",
) -> Diff:
    """Compares two arrays, frames or files, or the images in two folders, with the options of `tripod diff`."""
    criteria = _native.Criteria(tolerance, flip, os.fspath(mask), text_of(region), text_of(band))
    paths = [os.fspath(image) for image in (first, second) if isinstance(image, str | os.PathLike)]

    def compare(_: object) -> tuple[str, NDArray[np.uint8] | None]:
        if len(paths) == 2 and any(map(os.path.isdir, paths)):
            return _native.diff_folders(paths[0], paths[1], criteria), None
        return _native.diff_images(*_contents(first), *_contents(second), criteria)

    text, heat_map = jobs.run(compare)
    report = json.loads(text)
    return Diff(report, report.pop("lines"), heat_map)
