"""Writes the demo's still life: a plate camera on its tripod, with ceramics, metal and glass on a marble plinth."""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
from gltf_writer import GltfWriter
from materials import add_materials
from occlusion import openness
from shapes import Array, Surface, ball, circle, cylinder, hoop, lathe, rectangle, slab

X, Y, Z = np.eye(3)
PLINTH = (1.0, 0.52)  # Half its width and depth. Its top is at height 0.
SMOOTH = 1.0  # A corner radius that turns a profile into one curve.


def place(parts: list[Surface], at: tuple[float, float, float], yaw: float = 0) -> list[Surface]:
    return [part.turned(Y, yaw).moved(at) for part in parts]


def thumbscrew(start: float) -> list[Surface]:
    """Along +X, from `start`."""
    parts = [cylinder("brass", 0.007, 0, 0.02), cylinder("brass", 0.019, 0.014, 0.026, circle(80, 20, 0.05))]
    return [part.moved(start * Y).turned(Z, -90) for part in parts]


def tripod(height: float) -> list[Surface]:
    splay = 23
    length = (height - 0.035) / np.cos(np.radians(splay))
    tip = [(0, -length), (0.006, 0.006 - length), (0.016, 0.05 - length), (0.016, 0.075 - length), (0, 0.075 - length)]
    leg = [
        *(slab("walnut", (0.009, 0.013), -0.62 * length, 0.012, 0.004).moved(x * X) for x in (-0.023, 0.023)),
        slab("walnut", (0.012, 0.011), 0.07 - length, -0.36 * length, 0.004),
        *(slab("brass", (0.036, 0.017), y * length, y * length + 0.028) for y in (-0.6, -0.41)),
        *(part.moved((0.014 - 0.6 * length) * Y) for part in thumbscrew(0.034)),
        *thumbscrew(0.03),
        lathe("brass", tip),
    ]
    hung = [part.turned(X, -splay).moved((0, height - 0.035, 0.06)) for part in leg]
    head = [
        cylinder("brass", 0.055, height - 0.05, height - 0.02),
        cylinder("walnut frame", 0.085, height - 0.022, height - 0.006),
        cylinder("brass", 0.07, height - 0.007, height),
    ]
    return head + [part for yaw in (52, 172, 292) for part in place(hung, (0, 0, 0), yaw)]


def plate_camera() -> list[Surface]:
    """Looks along +Z. The body is modelled along Y and then laid on its bed."""
    square = rectangle(0.1, 0.1, 0.008) * 10
    pleats = [(0.116 - 0.0017 * i - 0.012 * (i % 2), -0.1 + 0.0115 * i) for i in range(19)]
    barrel = [(0.066, 0.13), (0.066, 0.14), (0.05, 0.14), (0.05, 0.185), (0.06, 0.188), (0.06, 0.225)]
    body = [
        slab("walnut frame", (0.135, 0.135), -0.175, -0.098),
        slab("brass", (0.1365, 0.1365), -0.146, -0.138),
        lathe("leather", pleats, 0.002, square),
        slab("walnut frame", (0.102, 0.102), 0.104, 0.132),
        lathe("brass", [*barrel, (0.053, 0.225), (0.051, 0.205)], 0.002),
        cylinder("slate", 0.054, 0.152, 0.174, circle(144, 36, 0.02)),
        lathe("lens", [(0.053, 0.2), (0.03, 0.222), (0, 0.222)], SMOOTH),
        *(ball("brass", 0.007).moved((x, 0.131, z)) for x in (-0.082, 0.082) for z in (-0.082, 0.082)),
    ]
    side = [
        slab("brass", (0.007, 0.16), 0.018, 0.026, 0.003).moved(0.02 * Z),
        slab("brass", (0.004, 0.011), 0.02, 0.19, 0.002).moved(0.118 * Z),
    ]
    screws = [part.turned(Y, yaw) for part in thumbscrew(0.108) for yaw in (0, 180)]
    return [
        slab("walnut", (0.128, 0.185), 0, 0.02).moved(0.005 * Z),
        *(part.turned(X, 90).moved(0.155 * Y) for part in body),
        *(part.moved(x * X) for part in side for x in (-0.107, 0.107)),
        *(part.moved((0, 0.155, 0.118)) for part in screws),
    ]


def armillary() -> list[Surface]:
    radius, centre = 0.2, 0.39
    stem = [(0.05, 0.04), (0.05, 0.05), (0.01, 0.065), (0.012, 0.09), (0.036, 0.12), (0.008, 0.15), (0.012, 0.18)]
    cage = [
        hoop("brass", radius - 0.024, 0.014, 0.006),
        *(hoop("brass", radius - 0.024, 0.012, 0.006).turned(X, 90).turned(Y, yaw) for yaw in (40, 130)),
        *(hoop("brass", 0.126, 0.008, 0.005).moved(y * Y) for y in (-0.115, 0.115)),
        hoop("brushed steel", radius - 0.019, 0.005, 0.042).turned((1, 0, 0.6), 23.4),
        cylinder("brass", 0.004, -radius - 0.02, radius + 0.04),
        ball("brass", 0.012).moved((radius + 0.04) * Y),
        ball("cobalt glaze", 0.062),
    ]
    return [
        lathe("walnut frame", [(0, 0), (0.12, 0), (0.12, 0.02), (0.1, 0.024), (0.095, 0.042), (0, 0.042)], 0.008),
        lathe("brass", [*stem, (0.02, 0.19), (0, 0.195)], SMOOTH),
        hoop("brass", radius + 0.004, 0.02, 0.01).turned(X, 90).moved(centre * Y),
        *(part.turned(Z, -28).moved(centre * Y) for part in cage),
    ]


def vase() -> list[Surface]:
    outside = [(0, 0), (0.09, 0), (0.085, 0.03), (0.17, 0.17), (0.185, 0.33), (0.05, 0.44), (0.035, 0.55), (0.07, 0.62)]
    body = lathe("teal glaze", [*outside, (0.058, 0.622), (0.025, 0.55), (0, 0.5)], SMOOTH, circle(160, 20, 0.022))
    return [body, hoop("brass", 0.092, 0.02, 0.016).moved(0.008 * Y)]


def bowl_of_oranges() -> list[Surface]:
    outside = [(0.06, 0.012), (0.13, 0.025), (0.19, 0.08), (0.2, 0.115)]
    inside = [(0.193, 0.115), (0.183, 0.083), (0.125, 0.035), (0, 0.022)]
    heap = [(-0.072, 0.105, 0.04), (0.068, 0.105, 0.048), (0.004, 0.105, -0.082), (0, 0.205, 0.002)]
    return [
        cylinder("porcelain", 0.075, 0, 0.018),
        lathe("cobalt glaze", outside, SMOOTH),
        lathe("porcelain", inside, SMOOTH),
        hoop("brass", 0.202, 0.01, 0.005).moved(0.115 * Y),
        *(part.turned((1, 0, i - 1), 25 * i + 20).moved(at) for i, at in enumerate(heap) for part in orange()),
    ]


def orange() -> list[Surface]:
    return [ball("orange peel", 0.066), cylinder("walnut", 0.006, 0.06, 0.0675, circle(20, 5, 0.3))]


def canister() -> list[Surface]:
    lid = [(0.085, 0.232), (0.085, 0.262), (0.03, 0.272), (0, 0.272)]
    return [
        cylinder("brushed steel", 0.082, 0, 0.23),
        lathe("brushed steel", [(0, 0.232), *lid], 0.005),
        ball("walnut frame", 0.019).moved(0.288 * Y),
    ]


def crystal_ball() -> list[Surface]:
    stand = [(0, 0), (0.07, 0), (0.07, 0.01), (0.045, 0.018), (0.056, 0.04), (0.05, 0.04), (0, 0.02)]
    return [lathe("brass", stand), ball("glass", 0.1).moved(0.125 * Y)]


def still_life() -> dict[str, list[Surface]]:
    return {
        "tripod": place(tripod(0.64), (-0.05, 0, -0.1)),
        "camera": place(plate_camera(), (-0.05, 0.64, -0.1), -28),
        "armillary": place(armillary(), (0.62, 0, -0.2), 5),
        "vase": place(vase(), (-0.62, 0, -0.16)),
        "bowl": place(bowl_of_oranges(), (0.45, 0, 0.24)),
        "orange": place([part.turned(X, 40) for part in orange()], (0.13, 0.066, 0.37)),
        "canister": place(canister(), (-0.77, 0, 0.18)),
        "crystal ball": place(crystal_ball(), (-0.43, 0, 0.27)),
    }


def plinth() -> list[Surface]:
    x, z = PLINTH
    top = slab("marble", PLINTH, -0.045, 0, 0.3)
    return [
        replace(top, uvs=top.positions[..., ::2] / PLINTH * 0.498 + 0.5),
        slab("brass", (x - 0.01, z - 0.01), -0.057, -0.045, 0.295),
        slab("slate", (x - 0.025, z - 0.025), -0.11, -0.057, 0.29),
    ]


def plinth_texels() -> Surface:
    """A vertex for each texel of the plinth's occlusion texture."""
    uvs = np.stack(np.meshgrid((np.arange(384) + 0.5) / 384, (np.arange(180) + 0.5) / 180), axis=-1)
    positions = np.insert((2 * uvs - 1) * PLINTH, 1, -0.01, axis=-1)
    return Surface("marble", positions, np.broadcast_to(Y, positions.shape), uvs)


def soften(shade: Array) -> Array:
    for axis in (0, 1, 0, 1):
        shade = (np.roll(shade, 1, axis) + shade + np.roll(shade, -1, axis)) / 3
    return np.asarray(0.12 + 0.88 * (shade / shade.max()) ** 1.7)


def write_scene(path: Path) -> None:
    named = [(name, part) for name, parts in still_life().items() for part in parts]
    parts, texels = [part for _, part in named], plinth_texels()
    casters = [part for part in parts if part.material != "glass"]
    *shades, plinth_shade = openness(casters, [*parts, texels])

    gltf = GltfWriter()
    materials = add_materials(gltf, soften(plinth_shade.reshape(texels.uvs.shape[:2])))

    def add(name: str, part: Surface, **more: Array) -> None:
        part = part.turned(Y, 18)  # To face a little to the left of where the automatic camera stands.
        grids = {"POSITION": part.positions, "NORMAL": part.normals, "TANGENT": part.tangents(), "TEXCOORD_0": part.uvs}
        attributes = {key: grid.reshape(-1, grid.shape[-1]) for key, grid in grids.items()}
        gltf.mesh(f"{name}: {part.material}", attributes | more, part.triangles(), materials[part.material])

    for (name, part), shade in zip(named, shades, strict=True):
        tint = np.ones_like(shade) if part.material == "glass" else (0.35 + 0.8 * shade).clip(0, 1)
        add(name, part, COLOR_0=np.stack([tint] * 3, axis=1))
    for part in plinth():
        add("plinth", part)
    gltf.camera("portrait", eye=(1.55, 1.17, 2.75), target=(0.02, 0.305, 0), fov_degrees=25)
    gltf.save(path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the .glb file to write")
    write_scene(parser.parse_args().output)
