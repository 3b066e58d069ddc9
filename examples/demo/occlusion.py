"""Bakes soft shadows: the share of many distant lights that reaches a point, from a depth map for each."""

import numpy as np
from numpy.typing import NDArray
from shapes import Array, Surface, unit

TEXEL = 0.009
SIDE = 400  # Of a depth map, which must cover the whole scene from the origin.


def cone(axis: tuple[float, float, float], half_angle: float, count: int) -> Array:
    """Directions spread evenly around the axis, on a sunflower spiral."""
    steps = np.arange(count) + 0.5
    height = 1 - steps / count * (1 - np.cos(np.radians(half_angle)))
    radius, turn = np.sqrt(1 - height**2), steps * np.pi * (3 - np.sqrt(5))
    return unit(np.stack([radius * np.cos(turn), radius * np.sin(turn), height], axis=1) @ frame(unit(axis)))


def frame(forward: Array) -> Array:
    right = unit(np.cross(forward, (0.1, 0.2, -1)))
    return np.stack([right, np.cross(forward, right), forward])


def scatter(surface: Surface) -> Array:
    """Points on the surface, close enough together to leave no holes in a depth map."""
    grid = surface.positions
    for _ in range(2):
        lengths = np.linalg.norm(np.diff(grid, axis=0), axis=-1).max(axis=1)
        travel = np.concatenate([[0], lengths.cumsum()])
        rows = np.interp(np.arange(0, travel[-1], 0.7 * TEXEL), travel, np.arange(len(grid)))
        before, between = rows.astype(int), (rows % 1)[:, None, None]
        grid = (grid[before] * (1 - between) + grid[before + 1] * between).swapaxes(0, 1)
    return grid.reshape(-1, 3)


def by_component(grids: list[Array]) -> Array:
    return np.ascontiguousarray(np.vstack([grid.reshape(-1, 3) for grid in grids]).T, dtype=np.float32)


def along(axis: Array, vectors: Array) -> Array:
    """Spelled out, since a matrix product this thin spends its time on threads."""
    return np.asarray(axis[0] * vectors[0] + axis[1] * vectors[1] + axis[2] * vectors[2])


def project(points: Array, axes: Array) -> tuple[NDArray[np.intp], Array]:
    """Each point's texel in a depth map, and its height towards the light in texels."""
    x, y, height = (along(axis / TEXEL, points) + SIDE / 2 for axis in axes)
    return y.astype(np.intp) * SIDE + x.astype(np.intp), height


def openness(casters: list[Surface], receivers: list[Surface]) -> list[Array]:
    """For each vertex of each receiver, from 0 in full shadow to 1."""
    blockers = by_component([scatter(surface) for surface in casters])
    normals = by_component([surface.normals for surface in receivers])
    points = by_component([surface.positions for surface in receivers]) + 1.5 * TEXEL * normals

    seen = np.ones(points.shape[1], np.float32)  # Light that bounces off the plinth, of which half is counted.
    total = 2 * seen
    sky, key_light = cone((0, 1, 0), 80, 52), cone((-0.45, 0.85, 0.55), 20, 28)
    for light in np.vstack([sky, key_light]):
        axes = frame(light).astype(np.float32)
        highest = np.zeros(SIDE * SIDE, np.float32)
        np.maximum.at(highest, *project(blockers, axes))
        texels, heights = project(points, axes)
        weight = np.maximum(along(axes[2], normals), 0)
        seen += weight * (highest[texels] < heights + 0.5)
        total += weight
    return np.split(seen / total, np.cumsum([surface.normals.size // 3 for surface in receivers])[:-1])
