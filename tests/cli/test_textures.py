"""How textures are decoded, wrapped and filtered."""

import numpy as np
from gltf_builder import (
    CLAMP,
    LINEAR,
    MIRROR,
    NEAREST,
    ORTHO,
    QUAD_UV,
    REPEAT,
    TRANSPARENT,
    TRILINEAR,
    Gltf,
    column,
    columns,
    quad,
    srgb_to_linear,
)


def textured(tripod, pixels, uv=QUAD_UV, positions=None, **sampler):
    model = Gltf()
    material = model.unlit(texture=model.texture(pixels, **sampler))
    model.draw(quad() if positions is None else positions, material, {"TEXCOORD_0": uv})
    return model.save(tripod)


def test_texels_that_match_pixels_come_out_unchanged(tripod):
    pixels = np.random.default_rng(1).integers(0, 256, (64, 64, 3))
    picture = tripod.picture(textured(tripod, pixels), *ORTHO, "--tonemap", "none", "--aa", "off")
    assert (picture[..., :3] == pixels).all()


def test_colour_is_decoded_before_it_is_filtered(tripod):
    scene = textured(tripod, [[64, 255]], magFilter=LINEAR, wrapS=CLAMP)
    share = np.clip((np.arange(64) + 0.5) / 32 - 0.5, 0, 1)
    dark = srgb_to_linear(64)
    assert np.allclose(tripod.values(scene, *ORTHO, "--aa", "off")[..., 0], dark + (1 - dark) * share, atol=3e-3)


def test_a_distant_checkerboard_is_its_mean_in_linear_light(tripod):
    board = np.indices((256, 256)).sum(0) % 2 * 255
    color = tripod.values(textured(tripod, board, QUAD_UV * 1.37, minFilter=TRILINEAR), *ORTHO)
    assert np.allclose(color[..., :3], 0.5, atol=0.01)


def test_each_wrap_mode_continues_the_texture_its_own_way(tripod):
    model = Gltf()
    for index, wrap in enumerate([REPEAT, CLAMP, MIRROR]):
        texture = model.texture([[0, 255], [255, 0]], magFilter=NEAREST, wrapS=wrap, wrapT=wrap)
        model.draw(column(index, 3), model.unlit(texture=texture), {"TEXCOORD_0": QUAD_UV * 3 - 1})
    seen = tripod.values(model.save(tripod), *ORTHO, size="72x72")[6::12, 2::4, 0]
    texels = np.array([[0, 1, 0, 1, 0, 1], [0, 0, 0, 1, 1, 1], [1, 0, 0, 1, 1, 0]])
    assert np.allclose(seen, np.hstack([row ^ row[:, None] for row in texels]), atol=1e-3)


def test_stripes_stay_sharp_at_a_grazing_angle(tripod):
    # Stripes 4 pixels wide run along a slope on which a pixel covers 2 by 12 texels of them and of finer cross bands.
    rows, across = np.indices((128, 128))
    pixels = np.stack([across // 8 % 2, rows // 2 % 2, rows * 0], -1) * 255
    slope = quad() + quad()[:, 1:2] * [0, 0, -3]
    color = tripod.values(textured(tripod, pixels, QUAD_UV * [1, 6], slope, minFilter=TRILINEAR), *ORTHO)
    assert color[:, 1::8, 0].max() < 0.05 and color[:, 5::8, 0].min() > 0.95
    assert np.allclose(color[..., 1], 0.5, atol=0.1)


def test_a_texture_takes_its_own_uv_set_and_transform(tripod):
    model = Gltf()
    corners = [[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [255, 255, 255]]]
    texture = model.texture(corners, magFilter=NEAREST)
    transforms = [{}, {"offset": [0.5, 0]}, {"scale": [1, 3]}, {"rotation": np.pi / 2}, {"texCoord": 0}]
    for index, transform in enumerate(transforms):
        use = texture | {"texCoord": 1, "extensions": {"KHR_texture_transform": transform}}
        uvs = {"TEXCOORD_0": [[0.75, 0.75]] * 6, "TEXCOORD_1": [[0.25, 0.25]] * 6}
        model.draw(column(index, 5), model.unlit(texture=use), uvs)
    seen = columns(tripod.values(model.save(tripod), *ORTHO), 5)[:, :3]
    assert np.allclose(seen, [[1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 1], [1, 1, 1]], atol=1e-3)


def test_a_mask_cuts_holes_in_every_pass(tripod):
    model = Gltf()
    texture = model.texture([[[255, 0, 0, alpha] for alpha in (0, 100, 110, 255)]], magFilter=NEAREST)
    model.draw(quad(), model.unlit(texture=texture, alphaMode="MASK", alphaCutoff=0.4), {"TEXCOORD_0": QUAD_UV})
    color, ids = tripod.passes(model.save(tripod), ["final", "id"], *ORTHO, *TRANSPARENT)
    assert list(columns(color, 4)[:, 3]) == list(columns(ids, 4)) == [0, 0, 1, 1]


def test_a_normal_map_leans_right_with_red_and_up_with_green(tripod):
    model = Gltf()
    material = model.material(normalTexture=model.texture([[[191, 159, 234]]]))
    attributes = {"TEXCOORD_0": QUAD_UV, "NORMAL": [[0, 0, 1]] * 6}
    model.draw(column(0, 4), material, attributes | {"TANGENT": [[1, 0, 0, 1]] * 6})
    model.draw(column(1, 4), material, attributes)
    model.draw(column(2, 4), material, {"TEXCOORD_0": QUAD_UV})
    model.draw(column(0, 4), material, attributes, scale=[-1, 1, 1])
    normal = columns(tripod.values(model.save(tripod), *ORTHO, "--pass", "normal"), 4)
    assert np.allclose(normal, [[0.5, 0.25, 0.83]] * 3 + [[-0.5, 0.25, 0.83]], atol=0.01)
