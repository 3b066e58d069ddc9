"""Turns keyword arguments into the command line's options, which the library then parses."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from . import _native
from .errors import InputError

type PathLike = str | os.PathLike[str]
type Value = PathLike | float | np.generic | Iterable[Any] | None
type Texts = tuple[tuple[str, str], ...]


class Option(NamedTuple):
    """An option as `tripod capture --help` lists it."""

    name: str
    group: str
    value: str
    default: str
    help: str
    repeats: bool


# `pass` and `assert` are words of Python.
_KEYWORDS = {"pass": "passes", "assert": "asserts", "feature": "features"}

OPTIONS: Mapping[str, Option] = {
    _KEYWORDS.get(row[0], row[0].replace("-", "_")): Option(*row) for row in _native.options()
}
"""Every option, by its keyword."""

_BY_ANY_NAME = {**OPTIONS, **{option.name: option for option in OPTIONS.values()}}


def text_of(value: Value, separator: str = ",") -> str:
    """The value as it would be typed. A matrix goes row by row."""
    if isinstance(value, str):
        return value
    if isinstance(value, np.ndarray) and value.dtype.kind == "f" and separator == ",":
        return _native.option_text(np.ascontiguousarray(value, np.float64))
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if value is not None and hasattr(value, "tolist"):
        return text_of(value.tolist(), separator)
    if isinstance(value, Iterable):
        return separator.join(map(text_of, value))
    return str(value)


def _strip_text(frames: range) -> str:
    if not frames or frames.step < 0 or frames.start < 0:
        raise InputError(f"strip={frames}: expected one or more frames, rising from 0 or later")
    return f"{frames[0]}-{frames[-1]}/{frames.step}"


def _texts_of(option: Option, value: Value) -> list[str]:
    if option.name == "strip" and isinstance(value, range):
        return [_strip_text(value)]
    if option.repeats and isinstance(value, Iterable) and not isinstance(value, str):
        return [text_of(item) for item in value]
    return [text_of(value, {"size": "x", "walk": ";"}.get(option.name, ","))]


def to_texts(options: Mapping[str, Value]) -> Texts:
    """Leaves out those that are None."""
    texts = []
    for keyword, value in options.items():
        option = _BY_ANY_NAME.get(keyword)
        if option is None:
            raise InputError(f'there is no option "{keyword}" (tripod.OPTIONS lists them)')
        if value is not None:
            texts += [(option.name, text) for text in _texts_of(option, value)]
    return tuple(texts)
