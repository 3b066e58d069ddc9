"""Views selected by name, and the probe."""

import struct
import zlib

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

FRONT = "scene.camera { eye = { 0, 0, 10 }, target = { 0, 0, 0 }, ortho = 4 }\n"
SHAPES = """
local veil = { baseColor = { 1, 1, 1, 0.1 }, alphaMode = "mask" }
scene.plane { name = "floor", size = 4, material = { name = "stone", roughness = 0.75 } }
scene.sphere { name = "ball", position = { 0, 0.5, 0 }, material = { doubleSided = true } }
scene.box { name = "veil", position = { 0, 0.5, 0 }, size = 1.5, material = veil }
"""
# grid(name, n, z): a square of n x n cells, z in front of the wall's plane. `width` and `x` place it along the wall.
GRIDS = """
wall = scene.node { rotation = { %s } }
function grid(name, n, z, x, width)
  local corners = {}
  for i = 0, n - 1 do for j = 0, n - 1 do
    for _, c in ipairs { { 0, 0 }, { 1, 0 }, { 1, 1 }, { 0, 0 }, { 1, 1 }, { 0, 1 } } do
      corners[#corners + 1] = { (i + c[1]) / n * (width or 6), (j + c[2]) / n * 6 - 3, z }
    end
  end end
  scene.mesh { name = name, parent = wall, triangles = corners, position = { x or -3, 0, 0 } }
end
"""
CAMERAS = [["--eye", "0,0,10", "--target", "0,0,0", *lens] for lens in ([], ["--ortho", "8"])]


def test_a_views_value_reaches_every_format_untouched(tripod):
    view = """scene.box {}
    local channel = renderer.captureView.register("raw", { description = "Mine." })
    function render(ctx)
      ctx.enqueue { name = "raw", debugChannel = channel,
                    material = "vec4 fragment(Surface s) { return vec4(0.2, -3.0, 1e6 + 0.5, 0.6); }" }
    end"""
    arguments = [tripod.write("raw.lua", view), "--pass", "raw", "--exposure", 3]
    assert_array_equal(tripod.values(*arguments)[32, 32], np.float32([0.2, -3, 1e6 + 0.5, 0.6]))
    assert tripod.picture(*arguments)[32, 32].tolist() == [51, 0, 255, 153]
    hashes = {
        tripod.json("capture", *arguments, "--size", "64x64", "-o", name)["captures"][0]["hash"]
        for name in ("a.exr", "a.npy")
    }
    assert len(hashes) == 1
    assert tripod.json("passes", arguments[0])["passes"][-1] == {"name": "raw", "description": "Mine.", "legend": ""}
    assert "raw" in tripod.run("capture", arguments[0], "--pass", "unheard", "-o", "a.png", code=2).stderr


def test_unselected_views_compile_allocate_and_dispatch_nothing(tripod):
    views = """local t = renderer.target { name = "t" }
    for i = 1, 50 do renderer.captureView.register("v" .. i, { ensure = function() error("selected") end }) end
    function render(ctx) for i = 1, 50 do
      ctx.enqueue { name = "v", program = "not GLSL", inputs = { d = "@scene.depth" }, output = t,
                    debugChannel = renderer.captureView.channelId("v" .. i) }
    end end"""
    capture = ["capture", tripod.write("box.lua", "scene.box {}"), "-o", "a.png", "--size", "64x64"]
    plain, loaded = tripod.json(*capture), tripod.json(*capture, "--feature", tripod.write("views.lua", views))
    assert loaded["captures"] == plain["captures"]
    for counter in ("pipelines_compiled", "target_bytes", "dispatches"):
        assert loaded["counters"][counter] == plain["counters"][counter]


def test_material_views_show_the_materials_inputs(tripod):
    inputs = {"roughness": 0.25, "metallic": 0.5, "clearcoat": 0.75, "sheenRoughness": 0.125, "ior": 1.25}
    material = ", ".join(f"{name} = {value}" for name, value in inputs.items())
    scene = tripod.write("box.lua", f"scene.box {{ material = {{ {material} }} }}")
    views = [name.replace("R", "_r") for name in inputs]
    tripod.run("capture", scene, "--pass", ",".join(views), "-o", "{pass}.npy", "--size", "16x16")
    assert [np.load(tripod.folder / f"{view}.npy")[8, 8] for view in views] == list(inputs.values())


def test_the_depth_picture_spans_what_is_in_view(tripod):
    scene = tripod.write("shapes.lua", SHAPES + "scene.box { position = { 0, -500, 0 } }")
    grey = tripod.picture(scene, "--pass", "depth", "--eye", "0,2,4", "--target", "0,0,0")[..., 0]
    assert (grey[grey > 0].min(), grey.max()) == (38, 255)


def test_overdraw_counts_hidden_fragments_in_flat_bands(tripod):
    stairs = """for i = 1, 11 do
      scene.plane { size = { 8, 8 }, position = { 2 + i / 4, 0, -i }, rotation = { 90, 0, 0 } }
    end"""
    arguments = [tripod.write("stairs.lua", FRONT + stairs), "--pass", "overdraw"]
    assert tripod.values(*arguments)[7, 2:48:4].tolist() == list(range(12))
    black, blue, cyan, green, yellow = [0, 0, 0], [0, 0, 255], [0, 255, 255], [0, 255, 0], [255, 255, 0]
    bands = [black, blue, cyan, green, yellow] + [[255, 128, 0]] * 2 + [[255, 0, 0]] * 3 + [[255, 255, 255]] * 2
    assert tripod.picture(*arguments)[7, 2:48:4, :3].tolist() == bands


@pytest.mark.parametrize("camera", CAMERAS)
@pytest.mark.parametrize("angles", ["0, 0, 0", "25, 50, 17", "-3, 87, 40"])
def test_zfighting_finds_coplanar_faces_and_no_others(tripod, camera, angles):
    def capture(grids):
        scene = tripod.write("wall.lua", GRIDS % angles + grids)
        report = tripod.json("capture", scene, *camera, "--pass", "zfighting", "-o", "z.npy", "--size", "512x512")
        return np.load(tripod.folder / "z.npy"), {
            found["name"]: found["pixels"] for found in report.get("overlaps", [])
        }

    counts, nodes = capture("grid('a', 1, 0) grid('b', 37, 0) grid('behind', 5, -0.001)")
    assert nodes == {"a": (counts == 2).sum(), "b": (counts == 2).sum()}
    assert (counts == 1).sum() < 0.01 * nodes["a"]
    counts, nodes = capture("grid('left', 7, 0, -3, 2.9) grid('right', 23, 0, -0.1, 3.1) grid('near', 3, 0.001, 1, 2)")
    assert counts.max() == 1
    assert not nodes


def test_views_continue_across_raster_windows(tripod):
    twice = "for i = 1, 2 do scene.plane { name = 'n' .. i, size = 9000, rotation = { 90, 0, 0 } } end"
    scene = tripod.write("wide.lua", FRONT + twice)
    report = tripod.json("capture", scene, "--pass", "depth,zfighting", "-o", "{pass}.npy", "--size", "5000x8")
    assert_allclose(np.load(tripod.folder / "depth.npy"), 10, rtol=1e-4)
    assert [found["pixels"] for found in report["overlaps"]] == [40000, 40000]
    fragments = tripod.json("probe", scene, "4999,7", "--size", "5000x8")["fragments"]
    assert_allclose(fragments[0]["position"], [1249.75, -1.75, 0], atol=0.01)


def test_a_probe_agrees_exactly_with_the_views(tripod):
    scene = tripod.write("shapes.lua", SHAPES)
    tripod.run("capture", scene, "--pass", "id,depth,overdraw", "-o", "{pass}.npy", "--size", "64x64")
    ids, depths, counts = (np.load(tripod.folder / f"{view}.npy") for view in ("id", "depth", "overdraw"))
    for x, y in [(0, 0), (20, 38), (33, 29), (31, 31)]:
        fragments = tripod.json("probe", scene, f"{x},{y}", "--size", "64x64")["fragments"]
        assert len(fragments) == counts[y, x]
        winners = [(found["node"] + 1, found["depth"]) for found in fragments if found["won"]]
        assert winners == ([(ids[y, x], float(depths[y, x]))] if ids[y, x] else [])
    assert [(found["node_name"], found["won"]) for found in fragments] == [
        ("veil", False),
        ("ball", True),
        ("ball", False),
        ("floor", False),
    ]
    assert (fragments[-1]["material_name"], fragments[-1]["inputs"]["roughness"]) == ("stone", 0.75)
    assert "outside the 64x64 picture" in tripod.run("probe", scene, "64,0", "--size", "64x64", code=2).stderr


def test_a_probe_lists_a_deep_stack_in_depth_order(tripod):
    stack = "for i = 1, 100 do scene.plane { position = { 0, 0, -(i * 37 % 100) }, rotation = { 90, 0, 0 } } end"
    fragments = tripod.json("probe", tripod.write("stack.lua", FRONT + stack), "8,8", "--size", "16x16")["fragments"]
    assert_allclose([found["depth"] for found in fragments], np.arange(10, 110))


@pytest.mark.parametrize("view", ["final", "depth", "normal"])
def test_a_smooth_pictures_png_is_about_as_small_as_zlib_would_make_it(tripod, view):
    tripod.run("capture", tripod.write("scene.lua", "scene.torus {}"), "--pass", view, "-o", "shot.png")
    png = (tripod.folder / "shot.png").read_bytes()
    stream, at = b"", 8
    while at < len(png):
        size, kind = struct.unpack_from(">I4s", png, at)
        stream += png[at + 8 : at + 8 + size] if kind == b"IDAT" else b""
        at += size + 12
    assert len(stream) < 1.15 * len(zlib.compress(zlib.decompress(stream), 6))
