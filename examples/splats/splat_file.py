"""Writes Gaussian splats as the .ply that trainers write."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12))


def discs(normals: Array, spins: Array) -> Array:
    """Quaternions, w first, that spin about z and then carry z to each normal, or to its opposite."""
    x, y, z = (normals * np.where(normals[:, 2:] < 0, -1, 1)).T
    cos, sin = np.cos(spins / 2), np.sin(spins / 2)
    return unit(np.stack([(1 + z) * cos, x * sin - y * cos, x * cos + y * sin, (1 + z) * sin], 1))


def write_splats(path: Path, positions: Array, scales: Array, turns: Array, opacities: Array, harmonics: Array) -> None:
    """`harmonics` is indexed by splat, function and channel."""
    by_channel = harmonics.transpose(0, 2, 1)
    groups = {
        "f_dc": by_channel[:, :, 0],
        "f_rest": by_channel[:, :, 1:].reshape(len(positions), -1),
        "scale": np.log(scales),
        "rot": turns,
    }
    names = ["x", "y", "z", "nx", "ny", "nz", "opacity"]
    names += [f"{stem}_{i}" for stem, values in groups.items() for i in range(values.shape[1])]
    logits = np.log(opacities / (1 - opacities))[:, None]
    table = np.concatenate([positions, 0 * positions, logits, *groups.values()], 1, dtype="<f4")
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(table)}"]
    with path.open("wb") as file:
        file.write("\n".join([*header, *(f"property float {name}" for name in names), "end_header\n"]).encode())
        file.write(np.ascontiguousarray(table).data)
