"""Bakes of scenes whose irradiance can be worked out on paper, and what shading makes of them."""

import os
import pty
import shutil
import struct
from pathlib import Path

import numpy as np
import pytest
from gltf_builder import ORTHO, QUAD_UV, Gltf, columns, environment, pixel_centres, quad, sphere, srgb_to_linear

ROOT = Path(__file__).resolve().parents[2]
DARK = ("--env", "none")
BAKED = ("--lightmap", "scene.lightmap")
MATTE = {"extensions": {"specular": {"specularFactor": 0}}}
SUN = {"type": "directional", "intensity": 2}
# The sun shines from 45 degrees toward +X, so a shadow falls as far toward -X as its caster is high.
SLANTED = {"rotation": [0, np.sin(np.pi / 8), 0, np.cos(np.pi / 8)]}


def bake(tripod, scene, *arguments, resolution=32, **options):
    return tripod.json("bake", scene, "-o", "scene.lightmap", "--resolution", resolution, *arguments, **options)


def irradiance(tripod, scene, *arguments, view=ORTHO):
    return tripod.values(scene, "--pass", "lightmap", *BAKED, *view, *arguments)


def flipped(triangles):
    return triangles[::-1]


def box(low, high):
    """Twelve triangles that face outward."""
    faces = [np.roll(quad(z=1) * [side, 1, side], axis, 1) for axis in range(3) for side in (1, -1)]
    return np.add(low, (np.vstack(faces) + 1) / 2 * np.subtract(high, low))


def floor_under_sun(**material):
    gltf = Gltf()
    gltf.draw(quad(), gltf.material(**material), name="floor")
    gltf.light(SUN, name="sun", **SLANTED)
    return gltf


def form_factor(x, y, half, height):
    """From a point to a parallel square centred above the origin: Howell's configuration B-3, corner by corner."""

    def corner(a, b):
        ra, rb = np.hypot(a, height), np.hypot(b, height)
        return (a / ra * np.arctan(b / ra) + b / rb * np.arctan(a / rb)) / (2 * np.pi)

    return sum(corner(half + sx * x, half + sy * y) for sx in (1, -1) for sy in (1, -1))


def test_a_uniform_sky_gives_pi_times_its_radiance_on_every_side_of_a_ball(tripod):
    gltf = Gltf()
    gltf.draw(sphere(), gltf.material(), {"NORMAL": sphere()})
    scene, sky = gltf.save(tripod), environment(tripod, [(1, 0.5, 0.25)])
    bake(tripod, scene, *sky)
    on_ball = np.hypot(*pixel_centres()) < 0.95
    assert np.allclose(irradiance(tripod, scene, *sky)[on_ball], np.pi * np.array([1, 0.5, 0.25]), rtol=0.01)


def test_a_wall_under_half_a_sky_gets_half_of_its_light(tripod):
    gltf = Gltf()
    gltf.draw(quad(), gltf.material())
    scene, sky = gltf.save(tripod), environment(tripod, [(2, 2, 2), (0, 0, 0)])
    bake(tripod, scene, *sky)
    assert np.allclose(irradiance(tripod, scene, *sky), np.pi, rtol=0.02)


def test_an_emitter_lights_a_floor_by_its_form_factor(tripod):
    gltf = Gltf()
    gltf.draw(quad(), gltf.material())
    gltf.draw(flipped(quad(-0.5, 0.5, -0.5, 0.5, z=1)), gltf.material((0, 0, 0), emissiveFactor=[1, 1, 1]))
    scene = gltf.save(tripod)
    bake(tripod, scene, *DARK, resolution=96)
    expected = np.pi * form_factor(*pixel_centres(), 0.5, 1)
    assert np.allclose(irradiance(tripod, scene, *DARK)[2:-2, 2:-2, 0], expected[2:-2, 2:-2], rtol=0.02)


def test_a_canopy_takes_its_form_factor_out_of_the_sky(tripod):
    gltf = Gltf()
    gltf.draw(quad(), gltf.material())
    gltf.draw(flipped(quad(-0.5, 0.5, -0.5, 0.5, z=1)), gltf.material((0, 0, 0)))
    scene, sky = gltf.save(tripod), environment(tripod)
    bake(tripod, scene, *sky, resolution=96)
    expected = np.pi * (1 - form_factor(*pixel_centres(), 0.5, 1))
    assert np.allclose(irradiance(tripod, scene, *sky)[..., 0], expected, rtol=0.02)


@pytest.mark.parametrize("bounces", [0, 1, 16])
def test_light_bounces_in_a_glowing_room_as_a_geometric_series_of_its_textured_albedo(tripod, bounces):
    gltf = Gltf()
    walls = gltf.material(texture=gltf.texture([[[200, 150, 0]]]), emissiveFactor=[1, 1, 1])
    gltf.draw(flipped(box([-1, -1, 0], [1, 1, 2])), walls, {"TEXCOORD_0": np.zeros((36, 2))})
    scene = gltf.save(tripod)
    bake(tripod, scene, *DARK, "--bounces", bounces)
    albedo = srgb_to_linear([200, 150, 0])
    expected = np.pi * (1 - albedo ** (bounces + 1)) / (1 - albedo)
    assert np.allclose(irradiance(tripod, scene, *DARK).mean((0, 1)), expected, rtol=0.01)


def test_baked_lights_look_as_live_ones_do_so_none_is_counted_twice(tripod):
    gltf = floor_under_sun(color=(0.8, 0.6, 0.4), roughness=0.4)
    gltf.light({"type": "point", "intensity": 2, "range": 3}, translation=[0.3, 0, 1])
    gltf.light({"type": "spot", "color": [0, 1, 0], "spot": {"outerConeAngle": 0.7}}, translation=[-0.3, 0, 1.5])
    scene, sky = gltf.save(tripod), environment(tripod)
    bake(tripod, scene, *sky, resolution=64)
    assert np.allclose(tripod.values(scene, *ORTHO, *sky, *BAKED), tripod.values(scene, *ORTHO, *sky), rtol=0.02)


def test_a_normal_map_still_shapes_baked_light(tripod):
    gltf = Gltf()
    bumps = gltf.texture([[[90, 128, 250], [90, 128, 250], [165, 128, 250], [165, 128, 250]]])
    gltf.draw(quad(), gltf.material(normalTexture=bumps, **MATTE), {"TEXCOORD_0": QUAD_UV})
    gltf.light(SUN, **SLANTED)
    scene = gltf.save(tripod)
    bake(tripod, scene, *DARK)
    baked, live = (columns(tripod.values(scene, *ORTHO, *DARK, *more), 2)[:, 0] for more in (BAKED, ()))
    assert live[1] > 1.5 * live[0]
    assert np.allclose(baked, live, rtol=0.08)


def test_the_sun_option_is_baked_with_the_dimmer_studio_that_it_brings(tripod):
    gltf = Gltf()
    gltf.draw(quad(), gltf.material(**MATTE))
    scene, sun = gltf.save(tripod), ("--sun", "0,60")
    bake(tripod, scene, *sun, "--paths", 256)
    live = tripod.values(scene, *ORTHO, *sun, "--shadows", "off")
    assert np.allclose(irradiance(tripod, scene, *sun), np.pi * live[..., :3], rtol=0.02)
    for other, named in [(("--sun", "0,30"), "sun"), ((*sun, "--env", "studio"), "--env")]:
        assert named in tripod.run("run", scene, *BAKED, *other, "--backend", "null", code=2).stderr


def test_a_highlight_stays_live_but_not_in_its_lights_baked_shadow(tripod):
    gltf = floor_under_sun(metallic=1, roughness=0.6)
    gltf.draw(quad(2, 4, -2, 2, z=2), gltf.material((0, 0, 0)))
    gltf.light({"type": "directional", "color": [0, 0, 1]})
    scene = gltf.save(tripod)
    bake(tripod, scene, *DARK, resolution=64)
    (lit, shadowed), (live, _) = (columns(tripod.values(scene, *ORTHO, *DARK, *more), 2) for more in (BAKED, ()))
    assert np.allclose(lit, live, rtol=0.01)
    assert live[0] > 0.01
    assert shadowed[0] == 0
    assert shadowed[2] == pytest.approx(live[2] - live[0], rel=0.01)


def test_the_sky_is_not_reflected_inside_a_closed_room(tripod):
    gltf = Gltf()
    gltf.draw(flipped(box([-1, -1, 0], [1, 1, 2])), gltf.material(metallic=1, roughness=0.2))
    scene = gltf.save(tripod)
    bake(tripod, scene)
    assert tripod.values(scene, *ORTHO, *BAKED)[..., :3].max() == 0


def test_masks_cast_shadows_with_holes_and_blended_surfaces_partial_ones(tripod):
    gltf = floor_under_sun()
    holes = gltf.material((0, 0, 0), texture=gltf.texture([[[0, 0, 0, 0], [0, 0, 0, 255]]]), alphaMode="MASK")
    gltf.draw(quad(2, 3, -2, 2, z=3), holes, {"TEXCOORD_0": QUAD_UV})
    gltf.draw(quad(3, 3.5, -2, 2, z=3), gltf.material((0, 0, 0, 0.25), alphaMode="BLEND"))
    scene = gltf.save(tripod)
    bake(tripod, scene, *DARK, resolution=96)
    assert np.allclose(columns(irradiance(tripod, scene, *DARK), 4)[:, 0] / np.sqrt(2), [1, 0, 0.75, 1], atol=0.01)


def test_the_dark_under_a_solid_does_not_seep_out_around_it(tripod):
    gltf = Gltf()
    gltf.draw(quad(), gltf.material((0, 0, 0)))
    gltf.draw(box([-0.43, -0.37, -0.1], [0.41, 0.47, 0.1]), gltf.material((0, 0, 0)))
    gltf.light(SUN)
    scene = gltf.save(tripod)
    bake(tripod, scene, *DARK, resolution=16)
    assert np.allclose(irradiance(tripod, scene, *DARK), 2, rtol=0.01)


def test_each_instance_and_each_side_has_its_own_light(tripod):
    gltf = Gltf()
    mesh = gltf.mesh(quad(-0.5, 0.5), gltf.material(doubleSided=True))
    gltf.add("nodes", mesh=mesh, translation=[-0.5, 0, 0], scale=[-1, 1, 1])
    gltf.add("nodes", mesh=mesh, translation=[0.5, 0, 0], rotation=[0, np.sin(np.pi / 6), 0, np.cos(np.pi / 6)])
    gltf.light(SUN)
    scene = gltf.save(tripod)
    bake(tripod, scene, *DARK, "--bounces", 0)
    assert np.allclose(columns(irradiance(tripod, scene, *DARK), 2)[:, 0], [2, 1], rtol=0.01)
    behind = irradiance(tripod, scene, *DARK, view=("--eye", "0,0,-4", *ORTHO[2:]))
    assert np.all(behind == 0)


def test_the_turns_of_a_ramp_do_not_share_texels(tripod):
    angles = np.linspace(0, 4 * np.pi, 65)
    inner, outer = (np.stack([r * np.cos(angles), r * np.sin(angles), angles / 20], -1) for r in (0.4, 1))
    gltf = Gltf()
    ramp = np.stack([inner[:-1], outer[:-1], outer[1:], inner[:-1], outer[1:], inner[1:]], 1).reshape(-1, 3)
    gltf.draw(ramp, gltf.material((0, 0, 0)))
    gltf.light(SUN)
    scene = gltf.save(tripod)
    bake(tripod, scene, *DARK, resolution=96)
    x, y = pixel_centres()
    top_turn = (abs(np.hypot(x, y) - 0.7) < 0.2) & ((x < 0) | (abs(y) > 0.15))
    assert np.allclose(irradiance(tripod, scene, *DARK)[top_turn], 2, rtol=0.03)


@pytest.mark.parametrize(
    ("uvs", "usable"),
    [(QUAD_UV, True), (QUAD_UV * 0, False), (np.array([[0, 1], [1, 1], [1, 0], [0, 1], [1, 0], [1, 1]]), False)],
    ids=["clean", "collapsed", "folded"],
)
def test_the_second_uv_set_is_used_if_it_can_be(tripod, uvs, usable):
    gltf = Gltf()
    gltf.draw(quad(), gltf.material(), {"TEXCOORD_0": QUAD_UV, "TEXCOORD_1": uvs})
    gltf.light({"type": "point"}, translation=[0.5, 0, 1])
    scene = gltf.save(tripod)
    report = bake(tripod, scene, *DARK, resolution=64)
    assert report["counters"]["primitives_from_uv1"] == usable
    assert any("unwrapped anew" in warning for warning in report["warnings"]) != usable
    x, y = pixel_centres()
    assert np.allclose(irradiance(tripod, scene, *DARK)[..., 0], ((x - 0.5) ** 2 + y**2 + 1) ** -1.5, rtol=0.02)


def test_what_moves_is_lit_live_and_shows_as_counted_magenta(tripod):
    gltf = Gltf()
    gltf.draw(quad(-1, 0), gltf.material())
    gltf.draw(quad(0, 1), gltf.material())
    gltf.animate(("/nodes/1/translation", [[0, 0, 0], [0, 0, 1]]))
    scene = gltf.save(tripod)
    assert bake(tripod, scene)["counters"]["moving_nodes"] == 1
    report = tripod.json("capture", scene, *BAKED, *ORTHO, "--size", "64x64", "--pass", "lightmap", "-o", "view.png")
    assert report["counters"]["lightmap_missing"] == 32 * 64
    magenta = (tripod.load("view.png") == [255, 0, 255, 255]).all(-1)
    assert magenta[:, 32:].all()
    assert not magenta[:, :32].any()
    assert np.allclose(tripod.values(scene, *ORTHO, *BAKED)[:, 32:], tripod.values(scene, *ORTHO)[:, 32:], rtol=1e-5)


def test_a_node_that_a_script_moves_later_loses_its_bake(tripod):
    scene = tripod.write(
        "late.lua",
        """scene.settings { lightmap = "scene.lightmap" }
        local box = scene.box {}
        function update(dt, time, frame) if frame == 200 then box.position = { 0.1, 0, 0 } end end""",
    )
    bake(tripod, scene)
    missing = [
        tripod.json("run", scene, "--size", "16x16", "--pass", "lightmap", "--frames", frames)["counters"]
        for frames in (200, 201)
    ]
    assert missing[0]["lightmap_missing"] == 0 < missing[1]["lightmap_missing"]


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ("box.position = { 0.1, 0, 0 }", 'node 0 "box" has moved'),
        ("box.visible = false", 'node 0 "box" has been hidden'),
        ("paint.emissive = { 1, 0, 0 }", 'the material of node 0 "box" has changed'),
        ("lamp.intensity = 0", 'the light of node 1 "lamp" has changed'),
        ("lamp.position = { 0, 3, 0 }", 'node 1 "lamp" has moved'),
    ],
)
def test_a_late_change_to_what_was_baked_is_warned_of(tripod, change, named):
    script = """scene.settings { lightmap = "scene.lightmap" }
      scene.sun {}
      local paint = scene.material {}
      local box = scene.box { name = "box", material = paint }
      local lamp = scene.light { name = "lamp", position = { 0, 2, 0 } }
      local top = scene.box { position = { 2, 0, 0 } }
      function update(dt, time, frame)
        top.rotation = { 0, frame, 0 }
        if frame == 200 then CHANGE end
      end"""
    scene = tripod.write("late.lua", script.replace("CHANGE", change))
    bake(tripod, scene)
    before, after = (tripod.json("run", scene, "--backend", "null", "--frames", frames) for frames in (200, 210))
    assert before["warnings"] == []
    assert after["warnings"] == [f"the baked light is stale: {named} since the bake"]


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda gltf: gltf.json["nodes"][0].update(translation=[0, 0, 0.01]), 'node 0 "floor" has moved'),
        (lambda gltf: gltf.json["nodes"][0].update(mesh=gltf.mesh(quad(top=2), 0)), 'mesh of node 0 "floor" has'),
        (lambda gltf: gltf.json["materials"][0].update(emissiveFactor=[1, 0, 0]), 'material of node 0 "floor"'),
        (lambda gltf: gltf.json["nodes"][1].pop("extensions"), "light of node 1 is gone"),
        (lambda gltf: gltf.draw(quad(), 0, name="rug"), 'mesh of node 2 "rug" is new'),
    ],
)
def test_a_bake_of_a_scene_that_has_changed_is_refused_with_what_changed(tripod, change, named):
    gltf = floor_under_sun()
    bake(tripod, gltf.save(tripod), resolution=8)
    change(gltf)
    assert named in tripod.run("run", gltf.save(tripod), *BAKED, "--backend", "null", code=2).stderr


def test_a_bake_outlives_a_new_name_or_roughness_but_not_another_environment(tripod):
    bake(tripod, floor_under_sun().save(tripod), resolution=8)
    scene = floor_under_sun(roughness=0.2, name="polished").save(tripod, "other.glb")
    tripod.run("run", scene, *BAKED, "--backend", "null")
    assert "--env" in tripod.run("run", scene, *BAKED, *DARK, "--backend", "null", code=2).stderr


def test_a_damaged_bake_is_refused(tripod):
    scene = floor_under_sun().save(tripod)
    bake(tripod, scene, resolution=8)
    path = tripod.folder / "scene.lightmap"
    whole = path.read_bytes()
    cases = [(b"", "not a lightmap"), (whole[:20], "cut short"), (whole[:-1], "cut short"), (whole + b"\0", "checksum")]
    cases.append((whole[:8] + struct.pack("<I", 2) + whole[12:], "version 2"))
    for at in [*range(12, 48, 3), *range(48, len(whole), 197)]:
        cases.append((whole[:at] + bytes([whole[at] ^ 128]) + whole[at + 1 :], "damaged"))
    for content, cause in cases:
        path.write_bytes(content)
        assert cause in tripod.run("run", scene, *BAKED, "--backend", "null", code=2).stderr


def test_a_version_1_file_still_opens(tripod):
    seen = tripod.values(ROOT / "tests/cli/lightmaps/version1.lua", "--pass", "lightmap", *ORTHO)
    assert np.allclose(seen[32, 32], [3, 1.5, 0.75], rtol=0.01)


def test_a_bake_needs_no_device_and_is_the_same_on_any_number_of_threads(tripod):
    files = set()
    for workers in (1, 2, 5):
        bake(tripod, ROOT / "examples/lightmap/room.lua", "--workers", workers, env={"TRIPOD_DEVICE": "no such device"})
        files.add((tripod.folder / "scene.lightmap").read_bytes())
    assert len(files) == 1


def test_a_bake_that_fails_leaves_the_files_as_they_were(tripod):
    scene = floor_under_sun().save(tripod)
    tripod.run("bake", scene, "--resolution", 8)
    before = {path: path.read_bytes() for path in tripod.folder.iterdir()}
    assert tripod.folder / "scene.lightmap" in before
    assert "limit" in tripod.run("bake", scene, "--resolution", 5000, code=2).stderr
    assert "made from" in tripod.run("bake", scene, "-o", scene, code=2).stderr
    assert "timed out" in tripod.run("bake", scene, "--paths", 65536, "--timeout", 0.2, code=3).stderr
    assert {path: path.read_bytes() for path in tripod.folder.iterdir()} == before


def test_a_terminal_shows_the_progress(tripod):
    screen, terminal = pty.openpty()
    with tripod.start("bake", floor_under_sun().save(tripod), "--resolution", 8, stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        while b"100 of 100" not in shown:
            shown += os.read(screen, 4096)
        process.communicate()
    os.close(screen)
    assert process.returncode == 0
    assert b"50 of 100" in shown


@pytest.mark.parametrize("unlit", [False, True])
@pytest.mark.parametrize("from_script", [False, True])
def test_moz_lightmap_takes_the_place_of_the_environments_diffuse_light(tripod, unlit, from_script):
    gltf = Gltf()
    material = gltf.unlit((0.5, 0.5, 0.5)) if unlit else gltf.material((0.5, 0.5, 0.5), **MATTE)
    texels = np.repeat([[[255, 128, 0], [0, 64, 255]]], 4, 1)
    gltf.json["materials"][material]["extensions"]["MOZ_lightmap"] = gltf.texture(texels) | {"intensity": 3}
    gltf.json["extensionsUsed"] = gltf.json["extensionsRequired"] = ["MOZ_lightmap"]
    gltf.draw(quad(), material, {"TEXCOORD_0": QUAD_UV * 0, "TEXCOORD_1": QUAD_UV})
    scene = gltf.save(tripod)
    if from_script:
        scene = tripod.write("a.lua", 'scene.box { position = { 9, 0, 0 } } scene.load("scene.glb")')
    final, seen = tripod.passes(scene, ["final", "lightmap"], *ORTHO)
    light = 3 * srgb_to_linear(texels[0, [0, -1]])
    assert np.allclose(columns(seen, 2), np.pi * light, rtol=0.01)
    assert np.allclose(columns(final, 2)[:, :3], 0.5 * light, rtol=0.01, atol=1e-3)


def test_the_example_matches_its_goldens(tripod):
    shutil.copytree(ROOT / "examples/lightmap", tripod.folder / "example")
    tripod.run("bake", "example/room.lua", "-o", "example/room.lightmap", "--resolution", 256)
    tripod.run("test", "example/suite.json")
