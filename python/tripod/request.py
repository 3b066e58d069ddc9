"""What to render. All of it is plain data, and pickles."""

import copy
import os
from collections.abc import Iterable, Mapping
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from .cameras import Camera
from .errors import InputError
from .mesh import Mesh
from .options import PathLike, Texts, Value, to_texts


class Scene:
    """A file, or nothing, with meshes and models added to it and nodes moved."""

    def __init__(self, path: PathLike = "") -> None:
        self.path = os.fspath(path)
        self._parts: dict[str, Mesh | str] = {}
        self._poses: dict[str, tuple[float, ...]] = {}
        self._visible: dict[str, bool] = {}

    def add(self, content: Mesh | PathLike, name: str | None = None, *, pose: ArrayLike | None = None) -> str:
        """Adds a mesh or a glTF file under a new node, or replaces what was added by that name. Returns the name."""
        if name is None:
            name = f"part {len(self._parts)}"
            while name in self._parts:
                name += "+"
        if pose is not None:
            self.move(name, pose)
        self._parts[name] = content if isinstance(content, Mesh) else os.fspath(content)
        return name

    def move(self, node: str | int, pose: ArrayLike) -> None:
        """Sets a node's transform within its parent, to a 4x4 or 3x4 matrix or to a plain translation."""
        given, matrix = np.asarray(pose, np.float64), np.eye(4)
        if given.shape == (3,):
            matrix[:3, 3] = given
        elif given.shape in [(3, 4), (4, 4)]:
            matrix[: len(given)] = given
        else:
            raise InputError(f'moving node "{node}": expected the shape (4, 4), (3, 4) or (3,), not {given.shape}')
        self._poses.pop(str(node), None)  # The latest wins, even over a move of the same node by its other name.
        self._poses[str(node)] = tuple(matrix.ravel().tolist())

    def show(self, node: str | int, visible: bool = True) -> None:
        """Shows or hides a node and all under it."""
        self._visible.pop(str(node), None)
        self._visible[str(node)] = bool(visible)

    def __copy__(self) -> Self:
        other = type(self)(self.path)
        other._parts, other._poses, other._visible = dict(self._parts), dict(self._poses), dict(self._visible)
        return other

    def __repr__(self) -> str:
        return f"<Scene {self.path!r}, {len(self._parts)} added, {len(self._poses)} moved>"

    def _to_native(self) -> _native.Request:
        request = _native.Request(self.path)
        for name, content in self._parts.items():
            request.add(name, content._native if isinstance(content, Mesh) else content)
        for node, pose in self._poses.items():
            request.move(node, pose, None)
        for node, visible in self._visible.items():
            request.move(node, None, visible)
        return request


class Request:
    """A scene as it stands now, with options and perhaps a batch of cameras."""

    def __init__(self, scene: Scene | PathLike, cameras: Iterable[Camera] | None = None, /, **options: Value) -> None:
        if isinstance(cameras, Mapping | np.ndarray):
            raise InputError("a batch takes a list of cameras; opencv_cameras and opengl_cameras make one of matrices")
        self.scene = copy.copy(scene) if isinstance(scene, Scene) else Scene(scene)
        self.cameras = None if cameras is None else [to_texts(camera) for camera in cameras]
        self.options = to_texts(options)

    def __repr__(self) -> str:
        cameras = "" if self.cameras is None else f", {len(self.cameras)} cameras"
        return f"<Request {self.scene.path!r}{cameras}{''.join(f' --{name} {text}' for name, text in self.options)}>"

    def _to_native(self, defaults: Texts) -> _native.Request:
        if not self.scene.path and not self.scene._parts:
            raise InputError("the scene is empty: name a file, or add a mesh")
        request = self.scene._to_native()
        kept = [default for default in defaults if not any(_native.are_rivals(default[0], n) for n, _ in self.options)]
        options = [*kept, *self.options]
        if all(name != "values" for name, _ in options):
            request.set("view-values", "true")
        for name, text in options:
            request.set(name, text)
        return request
