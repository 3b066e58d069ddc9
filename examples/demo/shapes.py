"""Surfaces swept about the Y axis, as on a lathe, and ways to put them in place."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.floating[Any]]
Points = Sequence[tuple[float, float]]

# The longest edge along a profile: vertices carry the baked shading, so they must be close together.
STEP = 0.025


def unit(vectors: ArrayLike) -> Array:
    array = np.asarray(vectors, dtype=float)
    return np.asarray(array / np.linalg.norm(array, axis=-1, keepdims=True))


@dataclass(frozen=True)
class Surface:
    """A grid of vertices: each array is (rows, columns, components)."""

    material: str
    positions: Array
    normals: Array
    uvs: Array

    def moved(self, offset: ArrayLike) -> Self:
        return replace(self, positions=self.positions + np.asarray(offset))

    def turned(self, axis: ArrayLike, degrees: float) -> Self:
        cross, angle = np.cross(unit(axis), np.eye(3)), np.radians(degrees)
        matrix = np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross
        return replace(self, positions=self.positions @ matrix, normals=self.normals @ matrix)

    def tangents(self) -> Array:
        """Along the rows, as glTF wants them: w is -1 because v grows from each row to the next."""
        forward = np.gradient(self.positions, axis=1)
        return np.insert(unit(np.cross(np.cross(self.normals, forward), self.normals)), 3, -1, axis=-1)

    def triangles(self) -> NDArray[np.intp]:
        rows, columns, _ = self.positions.shape
        corners = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1, None]
        return np.asarray(corners + np.array([0, 1, columns, columns, 1, columns + 1])).reshape(-1, 3)


def rounded(corners: Points, radius: float) -> Array:
    """A polyline with its inner corners cut by parabolas. A large radius makes it one smooth curve."""
    points = np.array(corners, dtype=float)
    t = np.linspace(0, 1, 16 if radius > STEP else 4)[:, None]
    path = [points[0]]
    for before, corner, after in zip(points, points[1:], points[2:], strict=False):
        start, end = (corner + arm * min(0.49, radius / np.hypot(*arm)) for arm in (before - corner, after - corner))
        path.extend((1 - t) ** 2 * start + 2 * t * (1 - t) * corner + t**2 * end)
    path.append(points[-1])
    edges = (np.linspace(a, b, int(np.hypot(*(b - a)) / STEP) + 1, endpoint=False) for a, b in pairwise(path))
    return np.vstack([*edges, points[-1]])


def circle(segments: int, flutes: int = 0, depth: float = 0) -> Array:
    angles = np.linspace(0, 2 * np.pi, segments, endpoint=False)
    outline: Array = np.stack([np.sin(angles), np.cos(angles)], axis=1)
    return outline * (1 + depth * np.cos(flutes * angles[:, None]))


def rectangle(half_width: float, half_depth: float, radius: float) -> Array:
    x, z = half_width, half_depth
    return rounded([(0, z), (x, z), (x, -z), (-x, -z), (-x, z), (0, z)], radius)[:-1]


def sweep(material: str, profile: Array, outline: Array) -> Surface:
    """The profile is (scale, height), from the bottom and around the outside. The outline is (x, z), anticlockwise."""
    ring = outline * np.maximum(profile[:, :1, None], 1e-4)
    grid = np.stack([ring[..., 0], np.broadcast_to(profile[:, 1:], ring.shape[:2]), ring[..., 1]], axis=-1)
    normals = unit(np.cross(np.roll(grid, -1, axis=1) - np.roll(grid, 1, axis=1), np.gradient(grid, axis=0)))
    grid, normals = (np.concatenate([array, array[:, :1]], axis=1) for array in (grid, normals))

    def distances(path: Array) -> Array:
        return np.linalg.norm(np.diff(path, axis=0, prepend=path[:1]), axis=1).cumsum()

    around = distances(np.vstack([outline, outline[:1]]))
    return Surface(material, grid, normals, np.stack(np.meshgrid(around / around[-1], distances(grid[:, 0])), axis=-1))


def lathe(material: str, corners: Points, radius: float = 0.003, outline: Array | None = None) -> Surface:
    segments = 64 if max(scale for scale, _ in corners) > 0.04 else 24
    return sweep(material, rounded(corners, radius), circle(segments) if outline is None else outline)


def cylinder(material: str, radius: float, bottom: float, top: float, outline: Array | None = None) -> Surface:
    return lathe(material, [(0, bottom), (radius, bottom), (radius, top), (0, top)], outline=outline)


def slab(material: str, half_size: tuple[float, float], bottom: float, top: float, corner: float = 0.008) -> Surface:
    return cylinder(material, half_size[1], bottom, top, rectangle(*half_size, corner) / half_size[1])


def ball(material: str, radius: float) -> Surface:
    rows = 40 if radius > 0.04 else 12
    angles = np.linspace(0, np.pi, rows)
    return sweep(material, radius * np.stack([np.sin(angles), -np.cos(angles)], axis=1), circle(2 * rows))


def hoop(material: str, radius: float, thickness: float, height: float) -> Surface:
    inner, y = radius - thickness, height / 2
    corners = [(inner, 0), (inner, -y), (radius, -y), (radius, y), (inner, y), (inner, 0)]
    return lathe(material, corners, 0.002, circle(96))
