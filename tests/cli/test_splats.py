"""Gaussian splats as they are drawn, against closed forms and an implementation in NumPy."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from gltf_builder import Gltf
from numpy.testing import assert_allclose, assert_array_equal
from splat_reference import plain_splats, ply, random_cloud, render, rotation, unit

ROOT = Path(__file__).resolve().parents[2]
FRONT = (0, 0, 4)
ORTHO = ("--ortho", 4)
# With ORTHO at 64x64, a metre is 16 pixels.
CENTRES = (np.arange(64) + 0.5) / 16 - 2


def save(tripod, cloud, name="cloud.ply"):
    (tripod.folder / name).write_bytes(ply(cloud.columns()))
    return name


def camera(eye=FRONT):
    return ("--eye", ",".join(map(str, eye)), "--target", "0,0,0")


def encode(linear):
    return np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * np.maximum(linear, 0) ** (1 / 2.4) - 0.055)


def encoded(tripod, scene, *arguments, eye=FRONT, size="64x64", background="#000000"):
    return encode(tripod.values(scene, *camera(eye), "--background", background, *arguments, size=size)[..., :3])


def assert_matches(picture, expected):
    """Rounding may move a pixel across the cut at the rim of a splat, which is worth 1/255."""
    assert_allclose(picture, expected, atol=5e-3)
    assert abs(picture - expected).mean() < 2e-4
    assert expected.std() > 0.02


def add_cloud(gltf, cloud, **extension):
    values = {"ROTATION": np.roll(unit(cloud.wxyz), -1, 1), "SCALE": cloud.scales, "OPACITY": cloud.opacities}
    for i in range(cloud.harmonics.shape[1]):
        degree = int(i**0.5)
        values[f"SH_DEGREE_{degree}_COEF_{i - degree**2}"] = cloud.harmonics[:, i]
    attributes = {f"KHR_gaussian_splatting:{name}": value for name, value in values.items()}
    gltf.json["extensionsUsed"] = gltf.json["extensionsRequired"] = ["KHR_gaussian_splatting"]
    extensions = {"KHR_gaussian_splatting": {"kernel": "ellipse", "colorSpace": "srgb_rec709_display"} | extension}
    return gltf.mesh(cloud.positions, gltf.material((1, 0, 0)), attributes, mode=0, extensions=extensions)


def test_one_tilted_gaussian_in_perspective_has_its_closed_form(tripod):
    half = np.radians(30) / 2
    cloud = plain_splats([0, 0, 0], [1, 0.5, 0.25], (0.5, 0.2, 0.7), 0.8, (np.cos(half), 0, 0, np.sin(half)))
    pixels_per_metre = 32 / np.tan(np.radians(22.5)) / 4
    x, y = np.meshgrid(np.arange(64) - 31.5, 31.5 - np.arange(64))
    along, across = x * np.cos(2 * half) + y * np.sin(2 * half), y * np.cos(2 * half) - x * np.sin(2 * half)
    squared = along**2 / ((0.5 * pixels_per_metre) ** 2 + 0.3) + across**2 / ((0.2 * pixels_per_metre) ** 2 + 0.3)
    alpha = 0.8 * np.exp(-squared / 2)
    expected = np.where(alpha < 1 / 255, 0, alpha)[..., None] * [1, 0.5, 0.25]
    assert_allclose(encoded(tripod, save(tripod, cloud)), expected, atol=4e-4)


@pytest.mark.parametrize("degree", range(4))
def test_a_random_cloud_matches_numpy_at_each_degree(tripod, degree):
    cloud, eye = random_cloud(300).with_degree(degree), (2.5, 1.5, -2)
    assert_matches(encoded(tripod, save(tripod, cloud), eye=eye, size="101x67"), render(cloud, eye, (101, 67)))


def test_a_cloud_around_the_eye_matches_numpy(tripod):
    cloud, eye = random_cloud(400, size=0.04), (0.3, 0.2, 0.6)
    assert_matches(encoded(tripod, save(tripod, cloud), eye=eye), render(cloud, eye, (64, 64)))


def test_the_order_holds_through_many_chunks_and_bins_and_ties_go_to_the_earlier_splat(tripod):
    cloud = random_cloud(9000, size=0.03).with_degree(0)
    cloud.positions[:, 2] = np.round(cloud.positions[:, 2] * 64) / 64
    scene, size = save(tripod, cloud), (40, 40)
    assert_matches(encoded(tripod, scene, size="40x40"), render(cloud, FRONT, size))
    # More than 256 bins take a second digit. The same focal length shows the same middle.
    wide = encoded(tripod, scene, size="4200x40")
    assert_allclose(wide[:, 2080:2120], encoded(tripod, scene, size="40x40"), atol=5e-3)


def test_a_splat_that_spans_windows_has_no_seam(tripod):
    cloud = plain_splats([0, 0, 0], 1, (200, 1, 1))
    assert_matches(encoded(tripod, save(tripod, cloud), size="4500x8"), render(cloud, FRONT, (4500, 8)))


def test_the_bytes_do_not_depend_on_the_thread_count(tripod):
    scene = save(tripod, random_cloud(20000, size=0.02))
    one, many = (tripod.values(scene, "--workers", workers, size="160x90") for workers in (1, 4))
    assert_array_equal(one, many)


def test_the_default_picture_shows_the_fitted_colours_over_any_background(tripod):
    cloud = random_cloud(60).with_degree(0)
    scene = save(tripod, cloud)
    for level in (0, 128, 255):
        picture = tripod.picture(scene, *camera(), "--background", "#" + f"{level:02x}" * 3)[..., :3]
        assert_allclose(picture, 255 * render(cloud, FRONT, (64, 64), background=level / 255), atol=1.6)
    straight = tripod.picture(scene, *camera(), "--background", "transparent")
    assert_allclose(straight[..., :3] * straight[..., 3:] / 255, 255 * render(cloud, FRONT, (64, 64)), atol=2)


def test_the_neutral_curve_leaves_all_but_the_highlights_as_fitted(tripod):
    cloud = random_cloud(60).with_degree(0)
    picture = tripod.picture(save(tripod, cloud), *camera(), "--tonemap", "neutral", "--background", "#404040")
    assert_allclose(picture[..., :3], 255 * render(cloud, FRONT, (64, 64), background=64 / 255), atol=1.6)


def test_instances_are_placed_turned_and_sorted_together(tripod):
    cloud = random_cloud(120)
    save(tripod, cloud)
    script = """scene.load("cloud.ply", { position = { 0.3, 0, 0 }, rotation = { 0.5, 0.5, -0.5, 0.5 }, scale = 0.7 })
      scene.load("cloud.ply", { scale = { 1, 0.5, 1 } })
      scene.load("cloud.ply", { position = { 0, 0, 1 }, visible = false })"""
    turned = np.eye(4)
    turned[:3] = np.column_stack([rotation([0.5, 0.5, 0.5, -0.5]) * 0.7, [0.3, 0, 0]])
    transforms = [turned, np.diag([1, 0.5, 1, 1])]
    assert_matches(encoded(tripod, tripod.write("scene.lua", script)), render(cloud, FRONT, (64, 64), transforms))


@pytest.mark.parametrize("space", ["srgb", "lin"])
def test_gltf_splats_keep_their_axes_and_are_sorted_by_distance(tripod, space):
    cloud, gltf, moved = random_cloud(200), Gltf(), np.eye(4)
    moved[0, 3] = 0.5
    gltf.add("nodes", mesh=add_cloud(gltf, cloud, colorSpace=f"{space}_rec709_display"), translation=[0.5, 0, 0])
    expected = render(cloud, FRONT, (64, 64), [moved], by_distance=True)
    picture = tripod.values(gltf.save(tripod), *camera(), "--background", "#000000")[..., :3]
    assert_matches(encode(picture) if space == "srgb" else picture, expected)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda primitive: primitive["attributes"].pop("KHR_gaussian_splatting:OPACITY"), "no attribute .*OPACITY"),
        (lambda primitive: primitive["attributes"].pop("KHR_gaussian_splatting:SH_DEGREE_2_COEF_1"), "2_COEF_1"),
        (lambda primitive: primitive.update(mode=4), "must be POINTS"),
    ],
)
def test_incomplete_gltf_splats_are_refused(tripod, spoil, message):
    gltf = Gltf()
    gltf.add("nodes", mesh=add_cloud(gltf, random_cloud(3)))
    spoil(gltf.json["meshes"][0]["primitives"][0])
    assert re.search(rf"primitives\[0\].*{message}", tripod.run("info", gltf.save(tripod), code=2).stderr)


def with_quads(tripod, cloud, quads):
    save(tripod, cloud)
    script = """function quad(x, z, width, color)
      scene.plane { size = { width, 4 }, position = { x, 0, z }, rotation = { 90, 0, 0 },
                    material = { baseColor = color, unlit = true } } end
      scene.settings { tonemap = "none" }
      scene.load("cloud.ply")\n"""
    return tripod.write("scene.lua", script + quads)


def test_a_mesh_hides_the_splats_behind_it_with_a_smooth_edge(tripod):
    cloud = plain_splats([[0, -1, 1], [0, 0, -1]], [[1, 0, 0], [0, 0, 1]], [[0.2] * 3, [500, 500, 0.1]], 0.999)
    picture = tripod.values(with_quads(tripod, cloud, "quad(-1, 0, 2 + 1 / 16, { 0, 1, 0 })"), *camera(), *ORTHO)
    assert_allclose(picture[8, [8, 32, 56], :3], [[0, 1, 0], [0, 0.5, 0.5], [0, 0, 1]], atol=0.01)
    assert picture[48, 31, 0] > 0.9


def test_a_transparent_mesh_veils_the_splats_behind_it_and_not_those_in_front(tripod):
    cloud = plain_splats([[-1, 0, 1], [1, 0, -1]], [1, 0, 0], (0.3, 500, 0.1), 0.9999)
    scene = with_quads(tripod, cloud, "quad(0, 0, 4, { 0, 1, 0, 0.5 }) quad(0, -2, 4, { 0, 0, 1 })")
    picture = tripod.values(scene, *camera(), *ORTHO)
    assert_allclose(picture[32, [16, 32, 48], :3], [[1, 0, 0], [0, 0.5, 0.5], [0.5, 0.5, 0]], atol=0.02)


@pytest.mark.parametrize("projection", [(), ORTHO])
def test_views_show_splats_where_they_pass_half_opaque(tripod, projection):
    cloud = plain_splats([[0, 0, 2], [0, 0, 1], [0, 0, -2]], 0.5, (0.3, 0.3, 0.003), [0.3, 0.4, 0.99])
    scene = with_quads(tripod, cloud, "quad(0, 0, 1, 1)")
    depth, node, normal = tripod.passes(scene, ["depth", "id", "normal"], *camera(), *projection)
    assert_allclose(depth[[32, 2, 32], [32, 32, 2]], [3, 4, np.inf], rtol=1e-5)
    assert 0 < node[32, 32] < node[2, 32] and node[32, 2] == 0
    assert_allclose(normal[32, 32], [0, 0, 1], atol=1e-3)


def test_a_splat_takes_no_shadow_and_mirrors_nothing(tripod):
    cloud = plain_splats([0, 0, 1], [1, 0, 0], 0.3, 0.9999)
    scene = with_quads(tripod, cloud, "quad(0, 0, 4, 1) quad(6, 6, 8, 1) scene.sun { azimuth = 45, elevation = 0 }")
    shadow = tripod.values(scene, *camera(), *ORTHO, "--pass", "shadow")
    assert (shadow[32, 32], shadow[32, 8]) == (1, 0)
    plain, mirroring = (tripod.values(scene, *camera(), *more) for more in ((), ("--feature", "reflections")))
    assert_allclose(mirroring, plain, atol=1e-5)


def test_a_geometry_pass_traces_rays_from_splats(tripod):
    view = """quad(0, -1, 1, 1)
      local material = "vec4 fragment(Surface s) { return vec4(trace_blocked(s.position, vec3(0, 0, -1), 9.0)); }"
      renderer.captureView.register("backed", { channels = 1, clear = -1, render = function(ctx)
        ctx.enqueue { name = "backed", kind = "geometry", geometry = "@geometry.all", material = material,
                      traceRays = true, debugChannel = renderer.captureView.channelId("backed") }
      end })"""
    scene = with_quads(tripod, plain_splats([0, 0, 1], [1, 0, 0], (2, 2, 0.1), 0.9999), view)
    assert tripod.values(scene, *camera(), *ORTHO, "--pass", "backed")[32, [32, 44]].tolist() == [1, 0]


def test_the_probe_names_the_splat_that_views_show(tripod):
    scene = with_quads(tripod, plain_splats([[0, 0, -2], [0, 0, 1]], 0.5, 0.3), "quad(0, 0, 1, 1)")
    both, mesh = (
        tripod.json("probe", scene, pixel, "--size", "64x64", *camera())["fragments"] for pixel in ("33,32", "33,2")
    )
    assert [(each["won"], round(each["depth"], 3)) for each in both + mesh] == [(True, 3), (False, 4), (True, 4)]
    assert (both[0]["node_name"], both[0]["triangle"]) == ("cloud", 1)


def test_splats_are_counted_and_count_as_coverage(tripod):
    scene = save(tripod, plain_splats([[0, 0, 0], [0, 0, 9], [50, 0, 0]], 1, opacities=0.2))
    arguments = ("capture", scene, "-o", "out.png", "--size", "64x64")
    report = tripod.json(*arguments, *camera())
    assert (report["counters"]["splats_submitted"], report["counters"]["splats_in_view"]) == (3, 1)
    lit = render(plain_splats([0, 0, 0], 1, opacities=0.2), FRONT, (64, 64))[..., 0] > 0
    assert report["captures"][0]["coverage"] == pytest.approx(lit.mean(), abs=2e-3)
    tripod.run(*arguments, *camera(), "--pass", "overdraw")
    tripod.run(*arguments, "--eye", "0,0,-4", "--target", "0,0,-5", code=4)


def test_framing_passes_over_floaters_and_a_backdrop(tripod):
    cloud = random_cloud(2000, size=0.02).with_degree(0)
    tight = tripod.json("info", save(tripod, cloud))["bounds"]
    cloud.positions[:100] *= 300
    cloud.scales[100:120] = 5
    cloud.positions[-500:] = 20 * unit(cloud.positions[-500:])
    cloud.scales[-500:] *= 20
    assert_allclose(tight["max"], 1, atol=0.3)
    assert tripod.json("info", save(tripod, cloud))["bounds"]["radius"] == pytest.approx(tight["radius"], rel=0.05)


def test_framing_keeps_a_second_object_far_from_the_first(tripod):
    cloud = random_cloud(2000, size=0.02).with_degree(0)
    cloud.positions[:500, 2] += 20
    assert tripod.json("info", save(tripod, cloud))["bounds"]["max"][2] > 21


def test_a_lone_gaussian_is_framed_whole(tripod):
    alpha = tripod.picture(save(tripod, plain_splats([5, 6, 7], 1)), "--background", "transparent")[..., 3]
    assert alpha[32, 32] > 200 and (alpha > 0).mean() > 0.3 and max(alpha[0].max(), alpha[-1].max()) < 8


@pytest.mark.parametrize(
    ("fields", "combine"),
    [
        ("", lambda near, far, wall: near + (1 - near) * (far * 0.5 + (1 - far) * wall)),
        ('blend = "add", material = faded', lambda near, far, wall: wall + near + far * 0.5),
        ('depth = "nearest"', lambda near, far, wall: near + (1 - near) * wall),
        ('blend = "replace", material = faded', lambda near, far, wall: near),
        ('blend = "multiply", material = faded', lambda near, far, wall: near * far * 0.5 * wall),
    ],
)
def test_a_script_s_splats_take_its_material_and_blend(tripod, fields, combine):
    script = """scene.plane { size = 4, rotation = { 90, 0, 0 }, material = { baseColor = 0.25, unlit = true } }
      local faded = "vec4 fragment(Surface s) { return vec4(s.color.rgb * s.color.a, 1.0); }"
      local blobs = renderer.splats { positions = { 0, 0, 1, 0, 0, 2, 0, 0, -1 }, scales = { 2, 1, 1 },
                                      colors = { 0.5, 0.5, 0.5, 0.5, 1, 1, 1, 0.75, 9, 9, 9, 1 } }
      function render(ctx) ctx.enqueue { name = "blobs", kind = "splat", splats = blobs, FIELDS } end"""
    picture = tripod.values(tripod.write("scene.lua", script.replace("FIELDS", fields)), *camera(), *ORTHO)
    squared = CENTRES**2 + CENTRES[:, None] ** 2
    near, far = (opacity * np.exp(-squared / (2 * size**2 + 0.6 / 256)) for opacity, size in [(0.75, 1), (0.5, 2)])
    assert_allclose(picture[..., 0], combine(near, far, 0.25), atol=1e-4)


def test_the_example_matches_its_goldens(tripod):
    example = ROOT / "examples/splats"
    for name in ("suite.json", "garden.lua"):
        tripod.write(name, (example / name).read_text())
    (tripod.folder / "goldens").symlink_to(example / "goldens")
    subprocess.run([sys.executable, example / "make_tree.py", tripod.folder / "tree.ply"], check=True)
    tripod.run("test", "suite.json", "--device", "software")
