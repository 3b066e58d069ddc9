"""Materials and lights, against physics and the formulas of the specifications."""

import itertools

import numpy as np
from gltf_builder import ORTHO, TRANSPARENT, Gltf, column, columns, environment, pixel_centres, sphere


def balls(tripod, materials):
    """A grid of spheres, four to a row."""
    model = Gltf()
    ball = sphere(16)
    for index, material in enumerate(materials):
        place = [index % 4 / 2 - 0.75, 0.75 - index // 4 / 2, 0]
        model.draw(ball / 4, model.material(**material), {"NORMAL": ball}, translation=place)
    return model.save(tripod)


def test_white_spheres_vanish_in_a_white_furnace(tripod):
    cases = itertools.product([0, 0.3, 0.7, 1], [0, 0.25, 0.6, 1])
    scene = balls(tripod, [{"metallic": metallic, "roughness": roughness} for metallic, roughness in cases])
    color = tripod.values(scene, *ORTHO, *TRANSPARENT, *environment(tripod), size="128x128")
    covered = color[color[..., 3] > 0]
    assert len(covered) > 0.7 * 128 * 128
    assert np.allclose(covered[:, :3], 1, atol=0.01)


def test_no_layer_of_a_white_material_makes_or_loses_light(tripod):
    layers = [
        {"clearcoat": {"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.3}},
        {"sheen": {"sheenColorFactor": [1, 1, 1], "sheenRoughnessFactor": 0.5}},
        {"anisotropy": {"anisotropyStrength": 0.8}},
        {"transmission": {"transmissionFactor": 1}, "volume": {"thicknessFactor": 0.2}},
        {"transmission": {"transmissionFactor": 0.5}, "ior": {"ior": 2.4}},
        {"diffuse_transmission": {"diffuseTransmissionFactor": 0.6}},
        {"specular": {"specularFactor": 0.5, "specularColorFactor": [9, 9, 9]}},
        {"pbrSpecularGlossiness": {"specularFactor": [0.3, 0.3, 0.3], "glossinessFactor": 0.4}},
    ]
    cases = [{"extensions": layer, "roughness": r, "doubleSided": True} for layer in layers for r in (0.1, 0.7)]
    color = tripod.values(balls(tripod, cases), *ORTHO, *TRANSPARENT, *environment(tripod), size="128x128")
    assert np.allclose(color[color[..., 3] > 0][:, :3], 1, atol=0.01)


def stripes(*materials):
    model = Gltf()
    for index, material in enumerate(materials):
        model.draw(column(index, len(materials)), model.material(**material))
    return model


def test_a_smooth_surface_reflects_its_f0_head_on(tripod):
    black = {"color": (0, 0, 0), "roughness": 0}
    model = stripes(
        black,
        black | {"extensions": {"ior": {"ior": 2}}},
        black | {"extensions": {"specular": {"specularFactor": 0.5, "specularColorFactor": [1, 2, 100]}}},
        {"color": (0.9, 0.6, 0.2), "metallic": 1, "roughness": 0},
        {"extensions": {"pbrSpecularGlossiness": {"diffuseFactor": [0, 0, 0, 1], "specularFactor": [0.1, 0.5, 0.7]}}},
    )
    seen = columns(tripod.values(model.save(tripod), *ORTHO, *environment(tripod)), 5)[:, :3]
    assert np.allclose(seen, [[0.04] * 3, [1 / 9] * 3, [0.02, 0.04, 0.5], [0.9, 0.6, 0.2], [0.1, 0.5, 0.7]], atol=0.005)


def test_a_film_a_quarter_of_a_wave_thick_cancels_that_colours_reflection(tripod):
    def film(nanometres):
        layer = {"iridescenceFactor": 1, "iridescenceIor": 1.5**0.5, "iridescenceThicknessMaximum": nanometres}
        return {"color": (0, 0, 0), "roughness": 0, "extensions": {"iridescence": layer}}

    quarter = 540 / 4 / 1.5**0.5
    model = stripes(film(0), film(quarter), film(2 * quarter))
    green = columns(tripod.values(model.save(tripod), *ORTHO, *environment(tripod)), 3)[:, 1]
    assert np.allclose(green, [0.04, 0, 0.04], atol=0.004)


MATTE = {"specular": {"specularFactor": 0}}


def test_point_and_spot_lights_fall_off_as_specified(tripod):
    model = stripes({"extensions": MATTE})
    cone = {"innerConeAngle": 0.2, "outerConeAngle": 0.6}
    model.light({"type": "point", "color": [1, 0, 0], "intensity": 3}, translation=[0, 0, 1])
    model.light({"type": "point", "color": [0, 1, 0], "intensity": 3, "range": 1.5}, translation=[0, 0, 1])
    model.light({"type": "spot", "color": [0, 0, 1], "intensity": 3, "spot": cone}, translation=[0, 0, 1])
    color = tripod.values(model.save(tripod), *ORTHO, "--env", "none", "--aa", "off")
    distance = np.hypot(np.hypot(*pixel_centres()), 1)
    window = np.clip(1 - (distance / 1.5) ** 4, 0, 1)
    beam = np.clip((1 / distance - np.cos(0.6)) / (np.cos(0.2) - np.cos(0.6)), 0, 1) ** 2
    expected = np.stack([distance**0, window, beam], -1) * (3 / np.pi / distance**3)[..., None]
    assert np.allclose(color[..., :3], expected, atol=1e-3)


def test_diffuse_transmission_shares_light_between_the_two_sides(tripod):
    leaf = {"diffuseTransmissionFactor": 0.25, "diffuseTransmissionColorFactor": [1, 0.5, 1]}
    model = stripes({"extensions": MATTE}, {"extensions": MATTE | {"diffuse_transmission": leaf}})
    model.light({"type": "directional", "color": [1, 0, 0], "intensity": np.pi}, rotation=[0, 0.5, 0, 0.75**0.5])
    model.light({"type": "directional", "color": [0, 1, 0], "intensity": np.pi}, rotation=[0, 1, 0, 0])
    seen = columns(tripod.values(model.save(tripod), *ORTHO, "--env", "none"), 2)[:, :3]
    assert np.allclose(seen, [[0.5, 0, 0], [0.375, 0.125, 0]], atol=1e-3)


def test_anisotropy_spreads_reflections_along_the_grain_only(tripod):
    model = Gltf()
    for index, turn in enumerate([0, np.pi / 2]):
        grain = {"anisotropy": {"anisotropyStrength": 0.7, "anisotropyRotation": turn}}
        attributes = {"NORMAL": [[0, 0, 1]] * 6, "TANGENT": [[1, 0, 0, 1]] * 6}
        model.draw(column(index, 2), model.material(metallic=1, roughness=0.1, extensions=grain), attributes)
    bright_horizon = environment(tripod, [(0.01,) * 3] * 3 + [(1, 1, 1)] * 2 + [(0.01,) * 3] * 3)
    level, upright = columns(tripod.values(model.save(tripod), *ORTHO, *bright_horizon), 2)[:, 0]
    assert level > 0.8 and upright < 0.55
