"""What a file can choose and animate besides geometry: scenes, variants, cameras, visibility, points and lines."""

import numpy as np
from gltf_builder import NEAREST, ORTHO, QUAD_UV, TRANSPARENT, Gltf, column, columns, environment, quad


def test_a_variant_swaps_only_the_materials_mapped_to_it(tripod):
    model = Gltf()
    red, green = model.unlit((1, 0, 0)), model.unlit((0, 1, 0))
    model.json["extensions"] = {"KHR_materials_variants": {"variants": [{"name": "plain"}, {"name": "lime"}]}}
    mapping = {"KHR_materials_variants": {"mappings": [{"material": green, "variants": [1]}]}}
    model.add("nodes", mesh=model.mesh(column(0, 2), red, extensions=mapping))
    model.draw(column(1, 2), red)
    assert columns(tripod.values(model.save(tripod), *ORTHO), 2)[:, 1].tolist() == [0, 0]
    assert columns(tripod.values(model.save(tripod), *ORTHO, "--variant", "lime"), 2)[:, 1].tolist() == [1, 0]


def test_only_the_chosen_scene_is_drawn(tripod):
    model = Gltf()
    for index, name in enumerate(["day", "night"]):
        model.add("scenes", name=name, nodes=[model.draw(column(index, 2), model.unlit())])
    model.json["scene"] = 1
    assert list(columns(tripod.values(model.save(tripod), *ORTHO, "--pass", "id"), 2)) == [0, 2]
    assert list(columns(tripod.values(model.save(tripod), *ORTHO, "--pass", "id", "--scene", "day"), 2)) == [1, 0]


def test_a_files_camera_follows_its_animated_node_and_lens(tripod):
    model = Gltf()
    model.draw(quad(), model.unlit())
    lens = {"xmag": 1, "ymag": 1, "znear": 0, "zfar": 50}
    model.add("nodes", camera=model.add("cameras", name="plan", type="orthographic", orthographic=lens))
    model.animate(("/nodes/1/translation", [[0, 0, 2], [2, 0, 8]]), ("/cameras/0/orthographic/ymag", [1, 3]))
    expected = np.full((64, 64), np.inf)
    expected[16:48, :32] = 5
    depth = tripod.values(model.save(tripod), "--camera", "plan", "--pass", "depth", "--frames", 31)
    np.testing.assert_allclose(depth, expected, rtol=1e-6)


def test_a_hidden_node_hides_its_childrens_meshes_and_lights(tripod):
    model = Gltf()
    model.draw(column(0, 2), model.material())
    children = [model.draw(column(1, 2), model.unlit()), model.light({"type": "directional"})]
    model.add("nodes", children=children, extensions={"KHR_node_visibility": {"visible": False}})
    model.animate(("/nodes/3/extensions/KHR_node_visibility/visible", [0, 1]))
    model.json["animations"][0]["samplers"][0]["interpolation"] = "STEP"
    tripod.run(
        "capture",
        model.save(tripod),
        *ORTHO,
        *TRANSPARENT,
        "--env",
        "none",
        "--size",
        "8x8",
        "--strip",
        "0-60/60",
        "-o",
        "{frame}.npy",
    )
    hidden, shown = (columns(np.load(tripod.folder / name), 2) for name in ["0000.npy", "0060.npy"])
    assert hidden.tolist() == [[0, 0, 0, 1], [0, 0, 0, 0]]
    assert shown.min() > 0.2


def test_pointers_animate_materials_even_from_a_factor_of_zero(tripod):
    model = Gltf()
    sliding = model.texture([[0, 255]], magFilter=NEAREST) | {"extensions": {"KHR_texture_transform": {}}}
    materials = [
        model.unlit(),
        model.unlit(texture=sliding),
        model.material((0, 0, 0), extensions={"specular": {"specularFactor": 0}, "clearcoat": {}}),
        model.material(extensions={"transmission": {}, "specular": {"specularFactor": 0}}, roughness=0),
        model.material(extensions={"pbrSpecularGlossiness": {"specularFactor": [0, 0, 0]}}),
    ]
    for index, material in enumerate(materials):
        model.draw(column(index, 5), material, {"TEXCOORD_0": QUAD_UV / 4})
    model.animate(
        ("/materials/0/pbrMetallicRoughness/baseColorFactor", [[0, 0, 0, 1], [0.5, 0.5, 0.5, 1]]),
        (
            "/materials/1/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/offset",
            [[0, 0], [1, 0]],
        ),
        ("/materials/2/extensions/KHR_materials_clearcoat/clearcoatFactor", [0, 1]),
        ("/materials/3/extensions/KHR_materials_transmission/transmissionFactor", [0, 1]),
        ("/materials/4/extensions/KHR_materials_pbrSpecularGlossiness/diffuseFactor", [[0, 0, 0, 1], [0.6, 0, 0, 1]]),
    )
    look = (*ORTHO, *environment(tripod), "--background", "#000000")
    tripod.run("capture", model.save(tripod), *look, "--size", "40x40", "--strip", "0-30/30", "-o", "{frame}.npy")
    first, later = (columns(np.load(tripod.folder / name), 5)[:, 0] for name in ["0000.npy", "0030.npy"])
    assert np.allclose(first, [0, 0, 0, 1, 0], atol=0.005)
    assert np.allclose(later, [0.25, 1, 0.02, 0.5, 0.3], atol=0.005)


def test_points_and_lines_keep_their_colour_and_are_unbroken(tripod):
    model = Gltf()
    model.add("nodes", mesh=model.mesh([[-0.5, 0.5, 0]], model.material((1, 0, 0)), mode=0))
    model.add("nodes", mesh=model.mesh([[-2, -0.9, 0], [2, -0.1, 9]], model.material((0, 1, 0)), mode=1))
    color = tripod.values(model.save(tripod), *ORTHO, *TRANSPARENT)
    point, line = color[:32], color[32:]
    assert point[14:18, 14:18, 3].sum() == point[..., 3].sum() >= 1
    assert (point[point[..., 3] > 0][:, :3] == [1, 0, 0]).all() and (line[line[..., 3] > 0][:, :3] == [0, 1, 0]).all()
    # The line passes behind the eye at x = -2/9.
    assert line[:, :24, 3].sum(0).min() >= 0.75 and line[:, 26:, 3].sum() == 0
