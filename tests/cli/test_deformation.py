"""Skins, morph targets, instances and animation, as they reach the picture."""

import numpy as np
from gltf_builder import ORTHO, Gltf, column, columns, pixel_centres, quad


def test_a_skin_blends_all_its_joints_and_ignores_its_own_node(tripod):
    model = Gltf()
    heights = np.array([0.1, 0.2, -0.4, 0.8, 1.6, -0.3])
    weights = np.array([0.3, 0.1, 0.1, 0.1, 0.25, 0.15, 0, 0])
    joints = [model.add("nodes", translation=[0, 0, z]) for z in heights]
    bind = np.eye(4)
    bind[3, 2] = 0.5
    skin = model.add("skins", joints=joints, inverseBindMatrices=model.accessor([bind] * 6))
    attributes = {"JOINTS_0": [[0, 1, 2, 3]] * 6, "JOINTS_1": [[4, 5, 0, 0]] * 6}
    attributes |= {"WEIGHTS_0": [weights[:4]] * 6, "WEIGHTS_1": [weights[4:]] * 6}
    model.draw(quad(), model.unlit(), attributes, skin=skin, translation=[9, 9, 9])
    depth = tripod.values(model.save(tripod), *ORTHO, "--pass", "depth")
    assert np.allclose(depth, 4 - 0.5 - heights @ weights[:6], atol=1e-5)


def test_a_turning_joint_turns_positions_and_normals(tripod):
    model = Gltf()
    joint = model.add("nodes")
    attributes = {"JOINTS_0": [[0] * 4] * 6, "WEIGHTS_0": [[1, 0, 0, 0]] * 6, "NORMAL": [[0, 0, 1]] * 6}
    model.draw(quad() * 2, model.unlit(), attributes, skin=model.add("skins", joints=[joint]))
    model.animate(("/nodes/0/rotation", [[0, 0, 0, 1], [0, 0.5**0.5, 0, 0.5**0.5]]))
    depth, normal = tripod.passes(model.save(tripod), ["depth", "normal"], *ORTHO, "--frames", 21)
    assert np.allclose(depth, 4 + pixel_centres()[0] * np.tan(np.pi / 6), atol=1e-4)
    assert np.allclose(normal, [0.5, 0, 0.75**0.5], atol=1e-3)


def test_each_node_morphs_a_shared_mesh_by_its_own_weights(tripod):
    model = Gltf()
    lift = {"POSITION": model.accessor([[0, 0, 1]] * 6)}
    lean = {"NORMAL": model.accessor([[1, 0, 0]] * 6), "COLOR_0": model.accessor([[0, -1, 0]] * 6)}
    attributes = {"NORMAL": [[0, 0, 1]] * 6, "COLOR_0": [[1, 1, 1]] * 6}
    mesh = model.mesh(column(0, 2), model.unlit(), attributes, targets=[lift, lean])
    model.add("nodes", mesh=mesh, weights=[0.25, 0])
    model.add("nodes", mesh=mesh, weights=[-1, 0.75], translation=[1, 0, 0])
    depth, normal, albedo = tripod.passes(model.save(tripod), ["depth", "normal", "albedo"], *ORTHO)
    assert np.allclose(columns(depth, 2), [3.75, 5])
    assert np.allclose(columns(normal, 2), [[0, 0, 1], [0.6, 0, 0.8]], atol=1e-3)
    assert np.allclose(columns(albedo, 2), [[1, 1, 1], [1, 0.25, 1]])


def test_instances_are_placed_within_their_node_even_when_mirrored(tripod):
    model = Gltf()
    places = {"TRANSLATION": model.accessor([[0, 0, 1], [0, 0, 2]]), "SCALE": model.accessor([[1, 1, 1], [-1, 1, 1]])}
    instancing = {"EXT_mesh_gpu_instancing": {"attributes": places}}
    model.draw(column(0, 3), model.unlit(), scale=[1, 1, 0.5], extensions=instancing)
    assert list(columns(tripod.values(model.save(tripod), *ORTHO, "--pass", "depth"), 3)) == [3.5, np.inf, 3]
