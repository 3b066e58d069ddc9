"""Meshes from arrays, added models and moved nodes."""

import pickle
from types import SimpleNamespace

import numpy as np
import pytest
from gltf_builder import QUAD_UV, Gltf, quad

import tripod

FRONT = {"size": (16, 16), "eye": (0, 0, 4), "target": (0, 0, 0), "ortho": 4}
CORNERS = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]]
FACES = [[0, 1, 2], [0, 2, 3]]


def scene_of(mesh):
    scene = tripod.Scene()
    scene.add(mesh, "it")
    return scene


def extent(scene, node):
    """The first and last column and row that show the node."""
    rows, columns = np.nonzero(tripod.capture(scene, passes="id", **FRONT)["id"] == node + 1)
    return [columns.min(), columns.max(), rows.min(), rows.max()] if len(rows) else None


def test_a_mesh_of_arrays_has_the_pixels_of_the_same_mesh_in_a_file(folder):
    random = np.random.default_rng(1)
    texture = random.integers(0, 256, (4, 4, 3), np.uint8)
    normals, colors = np.tile([0.6, 0, 0.8], (6, 1)), random.random((6, 3))
    gltf = Gltf()
    material = gltf.material((0.9, 0.8, 0.7), metallic=0.25, roughness=0.4, texture=gltf.texture(texture))
    gltf.draw(quad(), material, {"NORMAL": normals, "TEXCOORD_0": QUAD_UV, "COLOR_0": colors})
    material = tripod.Material((0.9, 0.8, 0.7), metallic=0.25, roughness=0.4, texture=texture)
    mesh = tripod.Mesh(quad(), [[0, 1, 2], [3, 4, 5]], normals=normals, uvs=QUAD_UV, colors=colors, material=material)
    expected = tripod.capture(gltf.save(SimpleNamespace(folder=folder)), size=(32, 32))
    assert tripod.capture(scene_of(mesh), size=(32, 32)) == expected
    assert tripod.capture(pickle.loads(pickle.dumps(scene_of(mesh))), size=(32, 32)) == expected


def test_meshes_that_differ_only_in_colour_are_not_confused_and_bytes_are_srgb():
    for color in [(200, 100, 30), (10, 20, 250)]:
        mesh = tripod.Mesh(CORNERS, FACES, colors=np.uint8([color] * 4), material=tripod.Material(unlit=True))
        assert tuple(tripod.capture(scene_of(mesh), tonemap="none", **FRONT)["final"][6, 10, :3]) == color


def test_lines_and_points_are_drawn_and_unused_vertices_are_ignored():
    assert extent(scene_of(tripod.Mesh([[np.nan] * 3, [-1, 0.125, 0], [1, 0.125, 0]], [[1, 2]])), 0) == [4, 11, 7, 7]
    assert extent(scene_of(tripod.Mesh([[0, 0, 0], [1, 1, 0]])), 0) == [7, 12, 3, 8]


def test_a_node_moves_and_hides_and_the_file_stays_as_it_was(sliding):
    before = tripod.capture(sliding, **FRONT)
    scene = tripod.Scene(sliding)
    scene.add(tripod.Mesh(CORNERS, FACES), "square", pose=(-2, 1, 0))
    assert (extent(scene, 0), extent(scene, 2)) == ([4, 11, 4, 11], [0, 3, 0, 3])
    scene.move("square", [[0, -2, 0, 2], [1, 0, 0, -2], [0, 0, 1, 1], [0, 0, 0, 1]])
    scene.move("wall", (-1, 0, 0))
    scene.show(1, False)
    assert (extent(scene, 0), extent(scene, 1), extent(scene, 2)) == ([0, 7, 4, 11], None, [8, 15, 12, 15])
    only_moved = tripod.Scene(sliding)
    only_moved.move("tile", (1, 1, 0))
    assert extent(only_moved, 1) == [11, 12, 3, 4]
    assert tripod.capture(sliding, **FRONT) == before


def test_models_are_added_to_a_scene_script_and_framed_with_it(sliding):
    scene = tripod.Scene("still.lua")
    scene.add(sliding, pose=(9, 0, 0))
    assert tripod.info(scene)["bounds"]["max"][0] == 10
    assert {1, 5} <= set(np.unique(tripod.capture(scene, size=(64, 32), passes="id")["id"]))


def test_a_request_keeps_the_scene_as_it_stood():
    positions = np.array(CORNERS, np.float32)
    scene = scene_of(tripod.Mesh(positions, FACES))
    request, expected = tripod.Request(scene, **FRONT), tripod.capture(scene, **FRONT)
    scene.move("it", (1, 0, 0))
    positions *= 2
    assert tripod.Renderer().render(pickle.loads(pickle.dumps(request))) == expected != tripod.capture(scene, **FRONT)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"faces": [[0, 1, 4]]}, "index 4 is out of range"),
        ({"faces": [[0, 1, -1]]}, "index -1 is out of range"),
        ({"faces": [[0, 1, 2**32]]}, "out of range"),
        ({"faces": [[0, 1, 2, 3]]}, "split polygons"),
        ({"faces": [[0.5, 1, 2]]}, "whole numbers"),
        ({"positions": np.transpose(CORNERS)}, r"positions: expected the shape \(N, 3\)"),
        ({"positions": np.empty((0, 3))}, "no vertices"),
        ({"positions": [[0, 0, 1e300]] * 4}, r"positions\[0\] is NaN or infinite"),
        ({"normals": [[0, 0, 1]]}, "normals: expected 3 numbers for each of 4"),
        ({"colors": [[255, 0, 0]] * 4}, "expected uint8"),
        ({"material": tripod.Material((255, 0, 0))}, "color: 255 is not between"),
        ({"material": tripod.Material(texture=np.zeros((2, 2), np.uint8))}, "needs uvs"),
    ],
)
def test_bad_arrays_are_refused_with_the_cause(arguments, message):
    with pytest.raises(tripod.InputError, match=message):
        tripod.Mesh(**{"positions": CORNERS, "faces": FACES, **arguments})


@pytest.mark.parametrize(
    ("node", "pose", "message"),
    [("tle", (0, 0, 0), 'no node "tle".*"tile"'), ("tile", np.ones((4, 4)), "transposed"), (0, [np.inf] * 3, "NaN")],
)
def test_a_bad_move_is_refused_with_the_cause(sliding, node, pose, message):
    scene = tripod.Scene(sliding)
    scene.move(node, pose)
    with pytest.raises(tripod.InputError, match=message):
        tripod.capture(scene, **FRONT)
