"""Writes a large scene as a .glb file. Each fits in a sphere of radius 1.5 around the origin."""

import argparse
import math
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

sys.path.append(str(Path(__file__).resolve().parents[1] / "examples/demo"))
from gltf_writer import GltfWriter, Json  # noqa: E402

Mesh = tuple[dict[str, NDArray[Any]], NDArray[Any]]  # Attributes, and triangles.

COLOURS = [(0.8, 0.3, 0.1), (0.1, 0.4, 0.7), (0.8, 0.7, 0.2), (0.2, 0.6, 0.3), (0.7, 0.7, 0.7)]


class CrowdWriter(GltfWriter):
    def coloured_mesh(self, mesh: Mesh, colour: tuple[float, float, float]) -> None:
        surface = {"baseColorFactor": [*colour, 1], "metallicFactor": 0.2, "roughnessFactor": 0.4}
        self.mesh("mesh", *mesh, self.material({"pbrMetallicRoughness": surface}))

    def replace_nodes(self, nodes: Iterable[Json]) -> None:
        self._document["nodes"], self._document["scenes"][0]["nodes"] = [], []
        for node in nodes:
            self._place(node)


def fluted_ring(triangles: int) -> Mesh:
    """A torus of about that many triangles, of outer radius 1.4, with spiral flutes."""
    across = max(3, round(math.sqrt(triangles / 4)))
    around = max(3, round(triangles / 2 / across))
    u = np.linspace(0, math.tau, around, endpoint=False)[:, None]
    v = np.linspace(0, math.tau, across, endpoint=False)[None, :]
    tube = 0.37 + 0.03 * np.sin(12 * u + 8 * v)
    reach = 1 + tube * np.cos(v)
    positions = np.stack([reach * np.cos(u), tube * np.sin(v), reach * np.sin(u)], axis=-1)

    along_u, along_v = (np.roll(positions, -1, axis) - np.roll(positions, 1, axis) for axis in (0, 1))
    normals = np.cross(along_v, along_u)
    normals /= np.linalg.norm(normals, axis=-1, keepdims=True)

    here = np.arange(around * across, dtype=np.uint32).reshape(around, across)
    next_u, next_v, opposite = np.roll(here, -1, 0), np.roll(here, -1, 1), np.roll(here, -1, (0, 1))
    indices = np.stack([here, next_v, opposite, here, opposite, next_u], axis=-1)
    return {"POSITION": positions.reshape(-1, 3), "NORMAL": normals.reshape(-1, 3)}, indices.reshape(-1, 3)


def cube() -> Mesh:
    """From -1 to 1, with flat faces."""
    positions, normals = [], []
    for normal in (*np.eye(3), *-np.eye(3)):
        right = np.roll(normal, 1)
        up = np.cross(normal, right)
        positions += [normal - right - up, normal + right - up, normal + right + up, normal - right + up]
        normals += [normal] * 4
    indices = 4 * np.arange(6)[:, None] + [0, 1, 2, 0, 2, 3]
    return {"POSITION": np.array(positions), "NORMAL": np.array(normals)}, indices.reshape(-1, 3)


def scatter(count: int) -> Iterator[Json]:
    """Nodes spread evenly over a rippled disc, each turned its own way, and small enough not to hide the others."""
    turns = np.random.default_rng(1).normal(size=(count, 4))
    turns /= np.linalg.norm(turns, axis=1, keepdims=True)
    golden_angle = math.pi * (3 - math.sqrt(5))
    for i, turn in enumerate(turns.tolist()):
        radius, angle = 1.4 * math.sqrt((i + 0.5) / count), i * golden_angle
        at = [radius * math.cos(angle), 0.1 * math.cos(7 * radius), radius * math.sin(angle)]
        yield {"mesh": i % len(COLOURS), "translation": at, "rotation": turn, "scale": [0.8 / math.sqrt(count)] * 3}


def write_scene(kind: str, scale: float, path: Path) -> None:
    gltf = CrowdWriter()
    if kind == "mesh":
        gltf.coloured_mesh(fluted_ring(round(10_000_000 * scale)), COLOURS[0])
    else:
        mesh, count = (cube(), 100_000) if kind == "nodes" else (fluted_ring(10_000), 10_000)
        for colour in COLOURS:
            gltf.coloured_mesh(mesh, colour)
        gltf.replace_nodes(scatter(max(1, round(count * scale))))
    gltf.save(path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "kind",
        choices=["mesh", "nodes", "instances"],
        help="one mesh of 10 million triangles; 100,000 cubes; or 10,000 instances of 10,000 triangles",
    )
    parser.add_argument("output", type=Path, help="the .glb file to write")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of triangles or nodes")
    options = parser.parse_args()
    write_scene(options.kind, options.scale, options.output)
