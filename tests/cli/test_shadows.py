"""Shadows whose place and depth can be worked out on paper, and a cache that never shows."""

import csv

import numpy as np
import pytest
from gltf_builder import NEAREST, QUAD_UV, TRANSPARENT, Gltf, environment, pixel_centres, quad, sphere

# Looks down -Z at the square from -1 to 1 of a wall at z = 0, from in front of what shades it.
FACING = ("--eye", "0,0,0.5", "--target", "0,0,0", "--ortho", 2, "--env", "none")
SUN = ("--sun", "45,0")  # What is at z = 1 throws its shadow 1 toward -X.
X, Y = pixel_centres()
MARGIN = 5 / 32  # The filter's radius and the lift off the surface.

YARD = """
scene.plane { size = 30 }
scene.box { position = { 0, 1, 0 }, scale = { 1, 2, 1 } }
local ball = scene.sphere { position = { 2, 1, 0 }, segments = 16 }
scene.camera { eye = { 0, 2, 7 }, target = { 0, 0.5, 0 } }
scene.sun { azimuth = 60, elevation = 35 }
"""


def wall():
    model = Gltf()
    model.draw(quad() * 3, model.material())
    return model


def awning(z=1):
    """Out of view; in SUN, its shadow is the square from -1/2 to 1/2."""
    return quad(0.5, 1.5, -0.5, 0.5, z)


def lit_share(tripod, scene, *arguments, **options):
    lit = tripod.values(scene, *arguments, "--shadows", "off", **options)[..., 0]
    return tripod.values(scene, *arguments, "--shadows", "on", **options)[..., 0] / lit


def assert_square(share, half=0.5, x=0.0, margin=MARGIN):
    outside = np.maximum(abs(X - x), abs(Y)) - half
    assert share[outside < -margin].max() < 1e-6
    assert share[outside > margin].min() > 1 - 1e-5
    assert np.isclose((1 - share).mean(), half**2, rtol=0.12)


def hashes(tripod, scene, *arguments):
    report = tripod.json("capture", scene, "-o", "{frame}.png", "--size", "96x64", *arguments)
    return [capture["hash"] for capture in report["captures"]]


def trace(tripod, scene, *arguments, size="96x64"):
    tripod.run("run", scene, "--size", size, "--trace", "trace.csv", *arguments)
    with (tripod.folder / "trace.csv").open() as file:
        rows = list(csv.DictReader(file))
    return {name[7:]: np.array([int(row[name]) for row in rows]) for name in rows[0] if name.startswith("shadow_")}


def test_the_sun_shines_from_where_it_is_told_with_the_light_it_is_given(tripod):
    model = Gltf()
    model.draw(quad(), model.material(extensions={"specular": {"specularFactor": 0}}))
    light = tripod.values(model.save(tripod), *FACING, "--sun", "60,30,2,1,0.5,0.25")
    cosine = np.cos(np.radians(60)) * np.cos(np.radians(30))
    assert np.allclose(light[..., :3], np.array([2, 1, 0.5]) * cosine / np.pi, rtol=1e-3)


@pytest.mark.parametrize(
    ("value", "advice"),
    [
        ("40", "AZIMUTH,ELEVATION"),
        ("40,120", "between -90 and 90"),
        ("1,-1,0.5", "direction"),
        ("40,50,2,red", "#RRGGBB"),
    ],
)
def test_a_mistyped_sun_is_explained(tripod, value, advice):
    assert advice in tripod.run("capture", wall().save(tripod), "-o", "a.png", f"--sun={value}", code=2).stderr


def test_a_caster_behind_the_camera_throws_a_soft_shadow_where_geometry_says(tripod):
    model = wall()
    model.draw(awning()[::-1], model.material())
    scene = model.save(tripod)
    share = lit_share(tripod, scene, *FACING, *SUN)
    assert_square(share)
    assert 3 <= ((share[32, :32] > 0.02) & (share[32, :32] < 0.98)).sum() <= 8
    assert np.allclose(tripod.values(scene, *FACING, *SUN, "--pass", "shadow"), share, atol=0.02)
    assert_square(lit_share(tripod, scene, *FACING, *SUN, "--samples", 3))


@pytest.mark.parametrize(("scale", "offset"), [(1e-6, 0), (1e8, 0), (1, 1e8)])
def test_the_shadow_is_the_same_at_any_scale_and_place(tripod, scale, offset):
    model = wall()
    model.draw(awning(), model.material())
    model.add("nodes", children=[0, 1], scale=[scale] * 3, translation=[offset, offset, 0])
    camera = ("--eye", f"{offset},{offset},{scale}", "--target", f"{offset},{offset},0", "--fov", 90)
    share = tripod.values(model.save(tripod), *camera, *SUN, "--pass", "shadow")
    assert_square(share, margin=2 * MARGIN)


def test_masks_cut_holes_in_shadows_and_glass_casts_none(tripod):
    def shadow_of(**material):
        model = wall()
        texture = model.texture([[[255, 255, 255, 0], [255, 255, 255, 200]]], magFilter=NEAREST, minFilter=NEAREST)
        model.draw(awning(), model.material(texture=texture, **material), {"TEXCOORD_0": QUAD_UV})
        return tripod.values(model.save(tripod), *FACING, *SUN, "--pass", "shadow")[32, [24, 40]].tolist()

    assert shadow_of() == [0, 0]
    assert shadow_of(alphaMode="MASK") == shadow_of(alphaMode="BLEND") == [1, 0]
    assert shadow_of(extensions={"transmission": {"transmissionFactor": 1}}) == [1, 1]


def test_a_steep_sun_does_not_leak_in_where_a_wall_meets_a_ceiling(tripod):
    room = """scene.box { size = { 8, 4, 0.15 }, position = { 0, -1.5, -0.075 } }
      scene.box { size = { 8, 0.15, 3.15 }, position = { 0, 0.575, 1.425 } }"""
    share = tripod.values(tripod.write("room.lua", room), *FACING, "--sun", "55,58", "--pass", "shadow")
    assert abs(share[Y < 0.5]).max() < 0.01


def test_a_transparent_surface_receives_shadows(tripod):
    model = Gltf()
    model.draw(quad() * 3, model.material((1, 1, 1, 0.3), alphaMode="BLEND"))
    model.draw(awning(), model.material())
    assert_square(lit_share(tripod, model.save(tripod), *FACING, *SUN, *TRANSPARENT))


@pytest.mark.parametrize("sun", ["0,0", "50,20", "85,0"])
def test_a_lone_convex_surface_does_not_shade_itself(tripod, sun):
    model = Gltf()
    model.draw(sphere(), model.material(), {"NORMAL": sphere()})
    view = ("--eye", "0,0,3", "--target", "0,0,0", "--env", "none", "--sun", sun)
    on, off = (tripod.values(model.save(tripod), *view, "--shadows", s, size="192x192") for s in ("on", "off"))
    assert abs(on - off).max() < 0.03


@pytest.mark.parametrize("light", [{"type": "point"}, {"type": "spot", "spot": {"outerConeAngle": 1.4}}])
def test_a_lamp_throws_a_shadow_that_grows_with_distance(tripod, light):
    model = wall()
    model.draw(quad(0.5, 1, -0.25, 0.25, 0.8), model.material())
    model.light(light, translation=[1.5, 0, 1.6])  # The shadow crosses two faces of its cube.
    assert_square(lit_share(tripod, model.save(tripod), *FACING), margin=1.5 * MARGIN)


def test_only_a_sun_that_the_user_adds_casts_shadows_unasked(tripod):
    def drawn(script, *arguments):
        scene = tripod.write("scene.lua", "scene.box {} " + script)
        return tripod.json("run", scene, "--size", "32x32", *arguments)["counters"]["shadow_pages_drawn"] > 0

    assert drawn("scene.sun { azimuth = 10, elevation = 40 }")
    assert not drawn("scene.sun { shadows = false }")
    assert not drawn("", "--sun", "10,40", "--shadows", "off")
    assert not drawn("", "--sun", "10,40", "--isolated")
    assert not drawn("scene.light { kind = 'directional' }")
    assert drawn("scene.light { kind = 'directional' }", "--shadows", "on")
    assert drawn("scene.light { kind = 'directional', shadows = true }")
    assert not drawn("scene.light { kind = 'directional', shadows = false }", "--shadows", "on")


def test_an_isolated_camera_sees_no_sun(tripod):
    scene = wall().save(tripod)
    assert np.array_equal(tripod.values(scene, *SUN, "--isolated"), tripod.values(scene))


def test_a_still_scene_draws_its_pages_once(tripod):
    lamp = "scene.light { position = { -2, 3, 2 }, intensity = 20, shadows = true }"
    pages = trace(tripod, tripod.write("yard.lua", YARD + lamp), "--frames", 3)
    marked = pages["pages_marked"][0]
    assert pages["pages_drawn"].tolist() == [marked, 0, 0]
    assert pages["pages_resident"].tolist() == [marked] * 3
    assert pages["lookups_answered"].min() > 3000
    assert not pages["lookups_absent"].any()
    assert not pages["pages_invalidated"].any()


def test_a_moving_caster_invalidates_only_the_pages_that_it_is_in(tripod):
    scene = tripod.write("yard.lua", YARD + "function update(dt, time) ball.position = { 2 + time, 1, 0 } end")
    pages = trace(tripod, scene, "--frames", 3, size="640x360")
    assert 0 < pages["pages_invalidated"][2] <= 0.5 * pages["pages_resident"][2]


MOTIONS = {
    "caster": "ball.position = { 2 - 20 * time, 1, 2 }",
    "hiding": "ball.visible = time < 0.03",
    "fading": "veil.baseColor = { 1, 1, 1, 0.9 - 10 * time }",
    "lamp": "lamp.position = { 10 * time, 4, 2 }",
    "second sun": "other.direction = { 10 * time, -1, 0 }",
    "camera": "scene.camera { eye = { 50 * time, 2, 7 - 40 * time } }",
}


@pytest.mark.parametrize("motion", MOTIONS)
def test_a_frame_is_the_same_whether_earlier_ones_were_rendered_or_skipped(tripod, motion):
    props = """
        local veil = scene.material { baseColor = { 1, 1, 1, 0.9 } }
        scene.plane { position = { -2, 3, 1 }, size = 2, material = veil }
        local lamp = scene.light { position = { 0, 4, 2 }, intensity = 30, shadows = true }
        local other = scene.light { kind = "directional", direction = { 0, -1, 0 }, shadows = true }
    """
    scene = tripod.write("yard.lua", f"{YARD} {props} function update(dt, time) {MOTIONS[motion]} end")
    every = hashes(tripod, scene, "--strip", "0-4")
    assert every[0] != every[4]
    assert hashes(tripod, scene, "--frames", 5) == every[4:]


@pytest.mark.parametrize("by", ["morph", "skin"])
def test_a_deformed_caster_takes_its_shadow_with_it(tripod, by):
    model = wall()
    if by == "morph":
        mesh = model.mesh(awning(), model.material(), targets=[{"POSITION": model.accessor([[1, 0, 0]] * 6)}])
        model.add("nodes", mesh=mesh, weights=[0])
        model.animate(("/nodes/1/weights", [0, 1]))
    else:
        skin = model.add("skins", joints=[model.add("nodes"), model.add("nodes")])
        attributes = {"JOINTS_0": [[1, 0, 0, 0]] * 6, "WEIGHTS_0": [[1, 0, 0, 0]] * 6}
        model.draw(awning(), model.material(), attributes, skin=skin)
        model.animate(("/nodes/2/translation", [[0, 0, 0], [1, 0, 0]]))
    run = ("--fixed-step", 0.125, "--frames", 3, "--assert", "shadow_pages_invalidated>0")
    assert_square(tripod.values(model.save(tripod), *FACING, *SUN, *run, "--pass", "shadow"), x=0.25)


def test_past_the_budget_a_coarser_level_answers_and_is_counted(tripod):
    model = wall()
    model.draw(awning(), model.material())
    capture = ("capture", model.save(tripod), *FACING, *SUN, "--size", "512x512", "--pass", "shadow", "-o")
    full, short = tripod.json(*capture, "full.npy"), tripod.json(*capture, "short.npy", "--shadow-pages", 4)
    assert (full["counters"]["shadow_lookups_answered"], full["counters"]["shadow_lookups_absent"]) == (512**2, 0)
    assert (short["counters"]["shadow_lookups_answered"], short["counters"]["shadow_lookups_absent"]) == (0, 512**2)
    assert ["--shadow-pages" in "".join(report["warnings"]) for report in (full, short)] == [False, True]
    assert short["counters"]["shadow_pages_resident"] <= 4 < short["counters"]["shadow_pages_marked"]
    assert_square(np.load(tripod.folder / "short.npy")[4::8, 4::8])


def test_a_picture_of_several_windows_has_its_shadow_in_each(tripod):
    model = wall()
    model.draw(quad(-2, 4, 0, 2, 1), model.material())
    strip = ("--ortho", 0.008, "--assert", "shadow_lookups_absent==0")
    light = tripod.values(model.save(tripod), *FACING, *SUN, *strip, size="4400x24")[..., 0]
    assert light[:7].max() == 0
    assert light[-7:].min() > 0.5


def test_a_pass_can_ask_for_the_sun_anywhere_in_the_air(tripod):
    model = wall()
    model.draw(awning(), model.material())
    probe = """
        renderer.captureView.register("air", { description = "The sun, half way to the awning.", channels = 1,
          format = "r32f", render = function(ctx)
            ctx.enqueue { name = "air", kind = "fragment", debugChannel = renderer.captureView.channelId("air"),
              program = "vec4 fragment(vec2 uv) { return vec4(sun_visibility(vec3(2.0 * uv - 1.0, 0.25))); }" }
          end })
        return {}
    """
    air = (model.save(tripod), *FACING, "--feature", tripod.write("air.lua", probe), "--pass", "air")
    counted = ("--assert", "shadow_lookups_answered==4096", "--assert", "shadow_lookups_absent==0")
    assert_square(tripod.values(*air, *SUN, *counted), x=0.25)
    assert tripod.values(*air).min() == 1


def test_a_camera_pass_has_shadows_of_its_own(tripod):
    model = wall()
    model.draw(awning(), model.material())
    monitor = """
        local seen = renderer.target { name = "seen", format = "rgba32f" }
        return { render = function(ctx)
          renderer.camera { output = seen, eye = { 0, 0, 0.5 }, target = { 0, 0, 0 }, ortho = 2 }
          ctx.enqueue { name = "show", kind = "fragment", inputs = { src = seen }, output = "@scene.color",
            program = "vec4 fragment(vec2 uv) { return texture(src, uv); }" }
        end }
    """
    elsewhere = ("--eye", "2,2,6", "--env", "none", "--feature", tripod.write("monitor.lua", monitor))
    assert_square(lit_share(tripod, model.save(tripod), *elsewhere, *SUN))


ABOVE = ("--eye", "0,9,0", "--target", "0,0,0", "--ortho", 6, *TRANSPARENT)


def test_the_ground_darkens_by_the_share_of_the_sky_that_a_sphere_hides(tripod):
    model = Gltf()
    model.draw(sphere(48), model.material())
    alpha = tripod.values(model.save(tripod), *ABOVE, "--ground")[..., 3]
    distance = 3 * np.hypot(X, Y)
    ring = (distance > 1.1) & (distance < 1.7)
    assert np.allclose(alpha[ring], (1 + distance[ring] ** 2) ** -1.5, atol=0.03)


def test_the_ground_holds_the_suns_share_of_the_light_in_alpha(tripod):
    model = Gltf()
    model.draw(sphere(), model.material())
    light = (model.save(tripod), *ABOVE, *environment(tripod), "--sun", f"90,30,{2 * np.pi},#fff", "--ground")
    shadowed, open_ = tripod.values(*light)[32, [10, 53]]  # The sun gives as much as the sky does.
    assert shadowed[:3].tolist() == [0, 0, 0]
    assert np.isclose(shadowed[3] - open_[3], 0.5, atol=0.01)
    over_white = tripod.values(*light, "--background", "#fff")[32, 10]
    assert np.allclose(over_white, [*[1 - shadowed[3]] * 3, 1], atol=1e-5)
    assert np.allclose(tripod.values(*light, "--background", "env")[32, 10], over_white, atol=0.01)


def test_the_ground_changes_neither_framing_nor_views(tripod):
    scene = tripod.write("scene.lua", "scene.box {}")
    plain, grounded = (tripod.passes(scene, ["final", "depth", "id"], *more) for more in ((), ("--ground",)))
    assert not np.array_equal(plain[0], grounded[0])
    assert np.array_equal(plain[1], grounded[1])
    assert np.array_equal(plain[2], grounded[2])
