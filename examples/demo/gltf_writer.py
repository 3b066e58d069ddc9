"""Just enough glTF 2.0 to write a static scene as one .glb file."""

import io
import json
import struct
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Json = dict[str, Any]
Point = tuple[float, float, float]

FLOAT, UNSIGNED_INT = 5126, 5125
VERTEX_DATA, INDEX_DATA = 34962, 34963


class GltfWriter:
    """Each method adds one thing, and returns what other things refer to it by."""

    def __init__(self) -> None:
        self._document: Json = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": []}]}
        self._binary = bytearray()

    def texture(self, pixels: NDArray[np.floating[Any]]) -> Json:
        """Takes grey or RGB values from 0 to 1."""
        png = io.BytesIO()
        Image.fromarray(np.rint(pixels.clip(0, 1) * 255).astype(np.uint8)).save(png, "PNG", compress_level=1)
        image = self._add("images", {"bufferView": self._view(png.getvalue()), "mimeType": "image/png"})
        return {"index": self._add("textures", {"source": image})}

    def material(self, material: Json) -> int:
        for extension in material.get("extensions", {}):
            if extension not in self._document.get("extensionsUsed", []):
                self._add("extensionsUsed", extension)
        return self._add("materials", material)

    def mesh(self, name: str, attributes: dict[str, NDArray[Any]], triangles: NDArray[Any], material: int) -> None:
        """Puts the mesh in the scene. An attribute has one row for each vertex."""
        primitive = {
            "attributes": {key: self._vertex_accessor(values) for key, values in attributes.items()},
            "indices": self._accessor(triangles.astype("<u4").ravel(), INDEX_DATA, UNSIGNED_INT, type="SCALAR"),
            "material": material,
        }
        self._place({"name": name, "mesh": self._add("meshes", {"primitives": [primitive]})})

    def camera(self, name: str, eye: Point, target: Point, fov_degrees: float) -> None:
        """Puts an upright perspective camera in the scene. The field of view is vertical."""
        back = np.subtract(eye, target)
        right = np.cross((0, 1, 0), back)
        columns = [[*axis / np.linalg.norm(axis), 0] for axis in (right, np.cross(back, right), back)]
        lens = {"name": name, "type": "perspective", "perspective": {"yfov": np.radians(fov_degrees), "znear": 0.1}}
        self._place({"camera": self._add("cameras", lens), "matrix": np.ravel([*columns, [*eye, 1]]).tolist()})

    def save(self, path: Path) -> None:
        text = json.dumps(self._document | {"buffers": [{"byteLength": len(self._binary)}]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self._binary), b"BIN\0") + self._binary
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)

    def _add(self, kind: str, item: object) -> int:
        items = self._document.setdefault(kind, [])
        items.append(item)
        return len(items) - 1

    def _place(self, node: Json) -> None:
        self._document["scenes"][0]["nodes"].append(self._add("nodes", node))

    def _view(self, data: bytes, **fields: int) -> int:
        view = {"buffer": 0, "byteOffset": len(self._binary), "byteLength": len(data), **fields}
        self._binary += data + bytes(-len(data) % 4)
        return self._add("bufferViews", view)

    def _accessor(self, values: NDArray[Any], target: int, component: int, **fields: object) -> int:
        view = self._view(values.tobytes(), target=target)
        return self._add("accessors", {"bufferView": view, "componentType": component, "count": len(values), **fields})

    def _vertex_accessor(self, values: NDArray[Any]) -> int:
        floats = values.astype("<f4")
        low, high = floats.min(axis=0).tolist(), floats.max(axis=0).tolist()
        return self._accessor(floats, VERTEX_DATA, FLOAT, type=f"VEC{len(low)}", min=low, max=high)
