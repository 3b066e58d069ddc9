"""Meshes from arrays."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from .errors import InputError


def _rows(name: str, given: ArrayLike | None, width: int) -> NDArray[np.float32]:
    with np.errstate(over="ignore"):
        array = np.array(np.empty((0, width)) if given is None else given, np.float32, order="C")
    if array.ndim != 2 or array.shape[1] != width:
        raise InputError(f"mesh: {name}: expected the shape (N, {width}), not {array.shape}")
    return array


def _vertex_colors(given: ArrayLike) -> NDArray[np.float32]:
    colors = np.asarray(given)
    if colors.ndim != 2 or colors.shape[1] not in (3, 4):
        raise InputError(f"mesh: colors: expected the shape (N, 3) or (N, 4), not {colors.shape}")
    is_srgb = colors.dtype == np.uint8
    if colors.dtype.kind in "iu" and not is_srgb and colors.max(initial=0) > 1:
        raise InputError(f"mesh: colors: expected uint8, or floats from 0 to 1, not {colors.dtype}")
    rgba = np.ones((len(colors), 4), np.float32)
    rgba[:, : colors.shape[1]] = colors / 255 if is_srgb else colors
    if is_srgb:
        rgba[:, :3] = np.array(_native.srgb_levels(), np.float32)[colors[:, :3]]
    return rgba


def _indices(given: ArrayLike) -> NDArray[np.uint32]:
    faces = np.asarray(given)
    if faces.ndim != 2 or faces.size == 0 or faces.dtype.kind not in "iu":
        raise InputError(f"mesh: faces: expected rows of whole numbers, not {faces.dtype} of shape {faces.shape}")
    for index in (faces.min(), faces.max()):
        if not 0 <= int(index) < 2**32:
            raise InputError(f"mesh: index {index} is out of range")
    return np.array(faces, np.uint32, order="C")


@dataclass(frozen=True, eq=False)
class Material:
    """The core of glTF's material. Colours are linear, and `texture` is an sRGB image of uint8 or uint16."""

    color: tuple[float, ...] = (1, 1, 1, 1)
    _: KW_ONLY
    texture: NDArray[Any] | None = None
    metallic: float = 0
    roughness: float = 0.5
    emissive: tuple[float, ...] = (0, 0, 0)
    unlit: bool = False
    double_sided: bool = False
    blend: bool = False
    """Whether alpha counts."""

    def __post_init__(self) -> None:
        if np.shape(self.color) not in [(3,), (4,)] or np.shape(self.emissive) != (3,):
            raise InputError("material: color takes 3 or 4 numbers, and emissive 3")
        settled = {
            "color": (*map(float, self.color), 1.0)[:4],
            "emissive": tuple(map(float, self.emissive)),
            "texture": None if self.texture is None else np.array(self.texture, order="C"),
            **{name: float(getattr(self, name)) for name in ("metallic", "roughness")},
            **{name: bool(getattr(self, name)) for name in ("unlit", "double_sided", "blend")},
        }
        vars(self).update(settled)


class Mesh:
    """A checked copy of its arrays. It never changes, and any number of scenes may hold it.

    `faces` has rows of 3 indices for triangles or of 2 for lines; without it the vertices are points. Triangles with
    no `normals` are shaded flat. `colors` are RGB or RGBA: sRGB as uint8, and linear as floats.
    """

    def __init__(
        self,
        positions: ArrayLike,
        faces: ArrayLike | None = None,
        *,
        normals: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        material: Material | None = None,
    ) -> None:
        indices = np.empty((0, 1), np.uint32) if faces is None else _indices(faces)
        self.__setstate__(
            (
                _rows("positions", positions, 3),
                indices,
                indices.shape[1],
                _rows("normals", normals, 3),
                _rows("uvs", uvs, 2),
                _rows("colors", None if colors is None else _vertex_colors(colors), 4),
                material or Material(),
            )
        )

    def __getstate__(self) -> tuple[Any, ...]:
        return self._arguments

    def __setstate__(self, arguments: tuple[Any, ...]) -> None:
        self._arguments = arguments
        self._native = _native.Mesh(*arguments)

    def __repr__(self) -> str:
        return f"<Mesh of {len(self._arguments[0])} vertices>"
