"""Gaussian splats in NumPy, from the definitions: files to give Tripod, and the pictures that they should make."""

from dataclasses import dataclass, replace
from math import factorial, pi

import numpy as np

TYPE_NAMES = {"f4": "float", "f8": "double", "u1": "uchar", "i2": "short"}
FORMAT_NAMES = {"<": "binary_little_endian", ">": "binary_big_endian", "text": "ascii"}
IDENTITY = np.eye(4)


@dataclass
class Cloud:
    positions: np.ndarray
    scales: np.ndarray
    wxyz: np.ndarray
    opacities: np.ndarray
    harmonics: np.ndarray  # Splat, function, channel.

    def with_degree(self, degree):
        return replace(self, harmonics=self.harmonics[:, : (degree + 1) ** 2])

    def columns(self):
        """As a trainer names and stores them."""
        rest = self.harmonics[:, 1:].transpose(0, 2, 1).reshape(len(self.positions), -1)
        groups = {"f_dc": self.harmonics[:, 0], "f_rest": rest, "scale": np.log(self.scales), "rot": self.wxyz}
        columns = dict(zip("xyz", self.positions.T, strict=True))
        columns["opacity"] = np.log(self.opacities / (1 - self.opacities))
        columns |= {f"{stem}_{i}": column for stem, values in groups.items() for i, column in enumerate(values.T)}
        return {name: column.astype("f4") for name, column in columns.items()}


def plain_splats(positions, colors, scales=0.2, opacities=0.9, wxyz=(1, 0, 0, 0)):
    positions = np.array(positions, float).reshape(-1, 3)
    count = len(positions)
    harmonics = (np.broadcast_to(colors, (count, 3)) - 0.5)[:, None] * 2 * np.sqrt(pi)
    each = [np.broadcast_to(values, (count, *shape)) for values, shape in [(scales, [3]), (wxyz, [4]), (opacities, [])]]
    return Cloud(positions, *each, harmonics)


def random_cloud(count, seed=1, size=0.08):
    random = np.random.default_rng(seed)
    harmonics = random.normal(0, 0.25, (count, 16, 3))
    harmonics[:, 0] = random.uniform(-1.2, 1.2, (count, 3))
    scales = size * np.exp(random.normal(0, 0.7, (count, 3)))
    positions, wxyz = random.uniform(-1, 1, (count, 3)), random.normal(size=(count, 4))
    return Cloud(positions, scales, wxyz, random.uniform(0.02, 0.98, count), harmonics)


def ply(columns, order="<", newline="\n", before=("", b""), after=("", b"")):
    """`before` and `after` are the header lines and the body of other elements."""
    count = len(next(iter(columns.values())))
    header = f"ply\nformat {FORMAT_NAMES[order]} 1.0\n{before[0]}element vertex {count}\n"
    header += "".join(f"property {TYPE_NAMES[values.dtype.str[1:]]} {name}\n" for name, values in columns.items())
    header += f"{after[0]}end_header\n"
    if order == "text":
        rows = zip(*columns.values(), strict=True)
        body = "".join(" ".join(f"{value:.9g}" for value in row) + newline for row in rows).encode()
    else:
        types = [(name, order + values.dtype.str[1:]) for name, values in columns.items()]
        body = np.rec.fromarrays(list(columns.values()), dtype=types).tobytes()
    return header.replace("\n", newline).encode() + before[1] + body + after[1]


def harmonic_basis(directions, degree):
    """Real spherical harmonics with the Condon-Shortley phase, by way of the associated Legendre functions."""
    z, azimuth = directions[:, 2], np.arctan2(directions[:, 1], directions[:, 0])
    functions = []
    for n in range(degree + 1):
        for order in range(-n, n + 1):
            m = abs(order)
            legendre = (-1) ** m * (1 - z * z) ** (m / 2) * np.polynomial.Legendre.basis(n).deriv(m)(z)
            norm = np.sqrt((2 * n + 1) / (4 * pi) * factorial(n - m) / factorial(n + m) * (2 if m else 1))
            functions.append(norm * legendre * (np.sin if order < 0 else np.cos)(m * azimuth))
    return np.stack(functions, 1)


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def rotation(wxyz):
    w, *axis = unit(np.array(wxyz, float))
    cross = np.cross(np.eye(3), axis)
    return np.eye(3) + 2 * w * cross + 2 * cross @ cross


def layers(cloud, transform, eye, size, fov):
    """For each splat: depth, distance, colour, and opacity at every pixel. The camera looks at the origin."""
    forward = unit(-np.array(eye, float))
    right = unit(np.cross(forward, [0, 1, 0]))
    to_view = np.stack([right, np.cross(forward, right), forward])
    focal, half = size[1] / 2 / np.tan(np.radians(fov) / 2), np.array(size) / 2
    pixels = np.stack(np.meshgrid(*(np.arange(side) + 0.5 - side / 2 for side in size)), -1)
    basis = transform[:3, :3]
    offsets = cloud.positions @ basis.T + transform[:3, 3] - eye
    functions = harmonic_basis(unit(offsets @ unit(basis.T).T), round(cloud.harmonics.shape[1] ** 0.5) - 1)
    colors = np.maximum(0.5 + np.einsum("sf,sfc->sc", functions, cloud.harmonics), 0)
    for i, (*across, depth) in enumerate(offsets @ to_view.T):
        if depth <= 0:
            continue
        centre = focal * np.array(across) / depth
        jacobian = np.column_stack([focal * np.eye(2), -np.clip(centre, -1.3 * half, 1.3 * half)]) / depth
        axes = jacobian @ to_view @ basis @ rotation(cloud.wxyz[i]) * cloud.scales[i]
        inverse, away = np.linalg.inv(axes @ axes.T + 0.3 * np.eye(2)), pixels - centre
        alpha = cloud.opacities[i] * np.exp(-0.5 * np.sum(away @ inverse * away, -1))
        yield depth, np.linalg.norm(offsets[i]), colors[i], np.where(alpha < 1 / 255, 0, alpha)


def render(cloud, eye, size, transforms=(IDENTITY,), fov=45, background=0.0, by_distance=False):
    """In the splats' own colour space."""
    found = [layer for transform in transforms for layer in layers(cloud, transform, eye, size, fov)]
    picture = np.zeros((size[1], size[0], 3)) + background
    for _, _, color, alpha in reversed(sorted(found, key=lambda layer: layer[by_distance])):
        picture += alpha[..., None] * (color - picture)
    return picture
