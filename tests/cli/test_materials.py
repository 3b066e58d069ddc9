"""Materials and lights, against physics and the formulas of the specifications."""

import itertools

import numpy as np
from gltf_builder import ORTHO, TRANSPARENT, Gltf, environment, sphere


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
