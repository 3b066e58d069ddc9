"""The still life's materials, with textures made from filtered noise."""

import numpy as np
from gltf_writer import GltfWriter, Json
from shapes import Array, unit

Colour = tuple[float, float, float]


def noise(seed: int, size: tuple[int, int], grain: tuple[float, float], falloff: float = 2) -> Array:
    """Noise that tiles, with a deviation of 1. Size and grain are in texels, as (down, across)."""
    white = np.random.default_rng(seed).standard_normal(size, dtype=np.float32)
    frequency = np.hypot(np.fft.fftfreq(size[0])[:, None] * grain[0], np.fft.rfftfreq(size[1]) * grain[1])
    field = np.fft.irfft2(np.fft.rfft2(white) / (1 + frequency**2) ** (falloff / 2), size)
    return np.divide(field - field.mean(), field.std())


def blend(a: Colour | Array, b: Colour, amount: Array) -> Array:
    return np.asarray(a + np.subtract(b, a) * amount.clip(0, 1)[..., None])


def normal_map(height: Array) -> Array:
    down, across = (np.roll(height, -1, axis) - np.roll(height, 1, axis) for axis in (0, 1))
    return unit(np.stack([-across, down, np.ones_like(height)], axis=-1)) * 0.5 + 0.5


def marble() -> Array:
    size = (512, 1024)
    y, x = np.mgrid[: size[0], : size[1]]
    colour = blend((0.90, 0.885, 0.86), (0.80, 0.785, 0.765), 0.3 + 0.25 * noise(1, size, (120, 200), 1.5))
    for seed, spacing, width, strength in ((2, 95, 0.09, 0.6), (3, -47, 0.06, 0.3)):
        phase = (0.55 * x + y) / spacing + 0.9 * noise(seed, size, (400, 600), 2.1)
        fading = (0.55 + 0.35 * noise(seed + 2, size, (300, 300), 3)).clip(0, 1)
        colour = blend(colour, (0.45, 0.42, 0.39), strength * fading * np.exp(-np.abs(np.sin(phase)) / width))
    return colour


def pbr(colour: Colour, metallic: float, roughness: float, **textures: Json) -> Json:
    factors = {"baseColorFactor": [*colour, 1], "metallicFactor": metallic, "roughnessFactor": roughness}
    return {"pbrMetallicRoughness": factors | textures}


def extensions(**by_name: Json) -> Json:
    return {"extensions": {f"KHR_materials_{name}": fields for name, fields in by_name.items()}}


def add_materials(gltf: GltfWriter, plinth_occlusion: Array) -> dict[str, int]:
    white, size = (1, 1, 1), (256, 256)
    varnish = extensions(clearcoat={"clearcoatFactor": 0.6, "clearcoatRoughnessFactor": 0.15})

    def bumps(height: Array) -> Json:
        return {"normalTexture": gltf.texture(normal_map(height))}

    def wood(grain: Array) -> Json:
        colour = gltf.texture(blend((0.30, 0.15, 0.08), (0.56, 0.33, 0.17), 0.5 + 0.25 * grain))
        return pbr(white, 0, 0.5, baseColorTexture=colour) | bumps(0.03 * grain) | varnish

    def metal(colour: Colour, roughness: float, wear: Array) -> Json:
        return pbr(colour, 1, roughness, metallicRoughnessTexture=gltf.texture(blend((1, 0.6, 1), white, 0.5 + wear)))

    brushing = noise(7, (1024, 64), (2, 200))
    glaze = blend((0.03, 0.27, 0.33), (0.20, 0.55, 0.55), 0.45 + 0.2 * noise(8, size, (260, 30), 2.4))
    glass = extensions(transmission={"transmissionFactor": 1}, volume={"thicknessFactor": 0.08})
    materials = {
        "marble": pbr(white, 0, 0.35, baseColorTexture=gltf.texture(marble()))
        | {"occlusionTexture": gltf.texture(plinth_occlusion)},
        "slate": pbr((0.018, 0.02, 0.024), 0, 0.55),
        "walnut": wood(noise(6, size, (200, 9), 1.6)),
        "walnut frame": wood(noise(6, (1024, 256), (5, 90), 1.6)),
        "leather": pbr((0.10, 0.012, 0.012), 0, 0.5) | bumps(0.08 * noise(9, (512, 512), (4, 4))),
        "brass": metal((0.93, 0.68, 0.30), 0.26, 0.15 * noise(10, size, (20, 60))),
        "brushed steel": metal((0.62, 0.63, 0.65), 0.33, 0.2 * brushing) | bumps(0.02 * brushing),
        "lens": pbr((0.02, 0.035, 0.08), 1, 0.04) | extensions(clearcoat={"clearcoatFactor": 1}),
        "teal glaze": pbr(white, 0, 0.08, baseColorTexture=gltf.texture(glaze)),
        "cobalt glaze": pbr((0.012, 0.035, 0.20), 0, 0.07) | bumps(0.05 * noise(11, size, (40, 30), 5)),
        "porcelain": pbr((0.85, 0.83, 0.78), 0, 0.12),
        "orange peel": pbr((0.92, 0.26, 0.012), 0, 0.36) | bumps(0.12 * noise(12, (512, 256), (5, 5), 4)),
        "glass": pbr((0.94, 0.98, 0.97), 0, 0) | glass,
    }
    return {name: gltf.material({"name": name} | material) for name, material in materials.items()}
