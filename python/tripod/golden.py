"""What pytest's `golden` fixture gives a test."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import InputError
from .images import Diff, diff, load_image, save_image
from .results import Frame


def _file_stem(name: str) -> str:
    """A name that loses anything on the way is marked with its hash."""
    safe = re.sub(r"[^\w\[\]=,.-]", "_", name, flags=re.ASCII)[:150]
    return safe if safe == name else f"{safe}~{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:10]}"


def _by_pass(image: Frame | NDArray[Any]) -> dict[str, Frame]:
    if not isinstance(image, Frame):
        return {"": Frame({"": np.asarray(image)})}
    if not image:
        raise InputError("the frame holds no pixels to compare; capture it without `output`")
    return {name: Frame({name: pixels}, metadata=image.metadata) for name, pixels in image.items()}


@dataclass
class Golden:
    folder: Path
    test: str
    evidence: Callable[[], Path]
    """Makes a folder for the pictures of a failure."""
    tolerance: str = "exact"
    update: bool = False
    _used: set[Path] = field(default_factory=set)

    def __call__(self, image: Frame | NDArray[Any], name: str = "", **criteria: Any) -> None:
        """Fails unless every pass matches its golden. The criteria are those of tripod.diff."""
        __tracebackhide__ = True
        problems = []
        for pass_name, frame in _by_pass(image).items():
            extension = ".png" if frame[pass_name].itemsize <= 2 else ".exr"
            path = self.folder / (_file_stem(".".join(filter(None, [self.test, name, pass_name]))) + extension)
            if path in self._used:
                raise InputError(f"{path}: this test has compared with it already; give each comparison a name")
            self._used.add(path)
            problems += self._check(path, frame, {"tolerance": self.tolerance, **criteria})
        if problems:
            raise AssertionError("\n".join(problems))

    def _check(self, path: Path, frame: Frame, criteria: dict[str, Any]) -> list[str]:
        found = self._compare(path, frame, criteria)
        if isinstance(found, Diff) and found.passed:
            return []
        if self.update:
            save_image(path, frame)
            return []
        actual = self.evidence() / path.name
        save_image(actual, frame)
        lines = [f"{path}:", *found.lines] if isinstance(found, Diff) else [found]
        if isinstance(found, Diff) and found.heat_map is not None:
            save_image(f"{actual}.diff.png", found.heat_map)
            lines.append(f"heat map: {actual}.diff.png")
        return [*lines, f"actual: {actual} (--update-goldens accepts it)"]

    @staticmethod
    def _compare(path: Path, frame: Frame, criteria: dict[str, Any]) -> Diff | str:
        """The text says why there is no golden to compare with. Bad criteria are raised, and so update nothing."""
        if not path.exists():
            return f"missing {path}"
        try:
            load_image(path)
        except InputError as error:
            return str(error)
        return diff(path, frame, **criteria)
