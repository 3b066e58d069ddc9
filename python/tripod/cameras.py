"""Cameras from the matrices of other libraries. A camera is a dictionary of options."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from .errors import InputError
from .options import Value

type Camera = Mapping[str, Value]


def _stack(name: str, given: ArrayLike) -> np.ndarray:
    """A row for each camera, or a single row for them all."""
    array = np.asarray(given, np.float64)
    shapes = [(3, 3), (4,)] if name == "intrinsics" else [(4, 4), (3, 4)]
    if array.shape in shapes:
        return array[np.newaxis]
    if array.shape[1:] not in shapes:
        raise InputError(f"{name}: expected the shape {shapes[0]} or {shapes[1]}, or a stack of those: {array.shape}")
    return array


def _cameras(convention: str, **given: ArrayLike | None) -> list[dict[str, Value]]:
    stacks = {name: _stack(name, value) for name, value in given.items() if value is not None}
    counts = {len(stack) for stack in stacks.values()} - {1}
    if len(counts) > 1:
        raise InputError(f"the stacks differ in length: {', '.join(f'{len(s)} of {n}' for n, s in stacks.items())}")
    cameras: list[dict[str, Value]] = [{"convention": convention} for _ in range(counts.pop() if counts else 1)]
    for name, stack in stacks.items():
        for camera, row in zip(cameras, np.broadcast_to(stack, (len(cameras), *stack.shape[1:])), strict=True):
            camera[name] = row
    return cameras


def opencv_cameras(
    intrinsics: ArrayLike, *, poses: ArrayLike | None = None, extrinsics: ArrayLike | None = None
) -> list[dict[str, Value]]:
    """Cameras with y down that look along +z. The first pixel's centre is (0, 0).

    `intrinsics` is the 3x3 camera matrix or (fx, fy, cx, cy). `poses` go from the camera to the world, and
    `extrinsics`, [R|t], the other way. Each argument is one for all the cameras, or a stack with one for each.
    """
    return _cameras("opencv", intrinsics=intrinsics, pose=poses, extrinsics=extrinsics)


def opengl_cameras(
    poses: ArrayLike | None = None,
    *,
    extrinsics: ArrayLike | None = None,
    intrinsics: ArrayLike | None = None,
    projection: ArrayLike | None = None,
) -> list[dict[str, Value]]:
    """Cameras with y up that look along -z. The top left pixel's centre is (0.5, 0.5).

    `extrinsics` are view matrices, and `projection` is a matrix as glFrustum or glOrtho makes it. With neither that
    nor `intrinsics`, the request's `fov` or `ortho` holds.
    """
    return _cameras("opengl", pose=poses, extrinsics=extrinsics, intrinsics=intrinsics, projection=projection)
