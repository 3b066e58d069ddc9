"""Bounce light and ambient occlusion, against closed forms and invariants."""

import numpy as np
import pytest

# `room` is a closed cube of side 4 k about the origin. A wall of no thickness is a plane that faces in.
HELPERS = """
k = k or 1
function matte(albedo, emission) return { baseColor = albedo, specular = 0, emissive = emission or 0 } end
function room(material, thickness, turn)
  local all = scene.node { rotation = { 0, turn or 0, 0 }, scale = k }
  for _, rotation in ipairs { { 0, 0, 0 }, { 180, 0, 0 }, { 90, 0, 0 }, { -90, 0, 0 }, { 0, 0, 90 }, { 0, 0, -90 } } do
    local wall = { parent = scene.node { parent = all, rotation = rotation }, material = material,
                   position = { 0, -2 - thickness / 2, 0 } }
    wall.size = thickness > 0 and { 4 + 2 * thickness, thickness, 4 + 2 * thickness } or 4
    if thickness > 0 then scene.box(wall) else scene.plane(wall) end
  end
  scene.camera { eye = { k, 0.3 * k, 1.2 * k }, target = { -k, 0, -k }, fov = 100 }
end
"""
GI = 'scene.feature("gi", { probes = 400, rays = 128 })\n'
SUN = 'sun = scene.light { kind = "directional", direction = { -1, -1, 0 }, intensity = 10 }\n'
# A floor, and a wall along x = 0 that the camera looks at.
CORNER = """
scene.plane { size = 40 * k, material = matte(1) }
scene.plane { size = 40 * k, rotation = { 0, 0, -90 }, material = matte(1) }
scene.camera { eye = { 3 * k, 3 * k, 0 }, target = { 0, 0, 0 }, ortho = 4 * k }
"""
DARK = ("--env", "none")


def light(tripod, script, *arguments, scale=1, size="64x64"):
    return tripod.values(tripod.write("s.lua", f"k = {scale}\n{HELPERS}{script}"), *arguments, size=size)[..., :3]


@pytest.fixture
def white_sky(tripod):
    (tripod.folder / "white.hdr").write_bytes(
        b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n" + bytes([128, 128, 128, 129]) * 8
    )
    return ("--env", "white.hdr")


@pytest.mark.parametrize("scale", [0.01, 1, 1000])
def test_a_glowing_room_sums_every_bounce(tripod, scale):
    albedo = np.array([0.8, 0.5, 0.2])
    seen = light(tripod, "room(matte({ 0.8, 0.5, 0.2 }, 0.1), 0.2)\n" + GI, "--frames", 96, scale=scale, size="32x32")
    assert np.allclose(seen, 0.1 / (1 - albedo), rtol=0.02)


def test_a_sunlit_floor_gives_a_wall_half_its_radiance(tripod):
    script = """
    scene.plane { size = 1000, material = matte(0.5) }
    scene.box { size = { 0.1, 0.5, 0.5 }, position = { 0, 2, 0 }, material = matte(1) }
    scene.light { kind = "directional", direction = { 0, -1, 0 }, intensity = 4 }
    scene.camera { eye = { 3, 2, 0 }, target = { 0, 2, 0 }, ortho = 0.4 }
    scene.feature("gi", { probes = 200, min = { -4, 0, -4 }, max = { 4, 4, 4 } })
    """
    assert np.allclose(light(tripod, script, *DARK, "--frames", 32, size="16x16"), 0.5 * 4 / np.pi / 2, rtol=0.04)


@pytest.mark.parametrize(("thickness", "turn"), [(0, 0), (0.02, 0), (0.02, 30), (0.5, 10)])
def test_no_light_leaks_into_a_closed_room(tripod, white_sky, thickness, turn):
    script = f"""
    room({{ baseColor = 0.5, roughness = 0.2, doubleSided = {str(thickness == 0).lower()} }}, {thickness}, {turn})
    scene.plane {{ size = 8, position = {{ 0, -2.6, 0 }} }}
    """
    assert light(tripod, script, *white_sky).min() > 0.4
    inside = light(tripod, script + GI, *white_sky, "--frames", 32)
    assert inside.mean() < 0.001 and inside.max() < 0.05


def test_what_nothing_shelters_keeps_its_light(tripod):
    script = (
        "scene.plane { material = { roughness = 0.3 } }\nscene.camera { eye = { 0, 1, 0.5 }, target = { 0, 0, 0 } }\n"
    )
    assert np.allclose(light(tripod, script + GI, "--frames", 32), light(tripod, script), rtol=0.03)


def test_the_bounce_follows_a_light_and_then_costs_no_rays(tripod):
    scene = "room(matte(0.5), 0.2)\nscene.box { size = 1.5 }\nlamp = scene.light {}\n" + GI
    moves = "function update(dt, time, frame) lamp.position = frame < 40 and { -1, -1, 0 } or { 1, 1, 1 } end"
    stays = "lamp.position = { 1, 1, 1 }"
    moved, still = (light(tripod, scene + rest, *DARK, "--frames", 110, size="16x16") for rest in (moves, stays))
    assert np.allclose(moved, still, rtol=0.01)
    counted = tripod.json("run", "s.lua", "--size", "16x16", "--frames", 50)["counters"]
    assert counted["gi_probes_placed"] > 100 and counted["gi_probes_buried"] > 0
    assert counted["gi_probes_placed"] + counted["gi_probes_buried"] <= 400
    assert counted["gi_rays"] == 128 * counted["gi_probes_placed"]


def test_a_floor_is_lit_as_soon_as_it_is_uncovered(tripod, white_sky):
    script = """
    scene.plane { size = 8, material = matte(1) }
    local box = scene.box { size = 4, position = { 0, 2, 0 } }
    scene.camera { eye = { 0, 1, 0.01 }, target = { 0, 0, 0 }, ortho = 2 }
    function update(dt, time, frame) box.visible = frame < 30 end
    """
    assert light(tripod, script + GI, *white_sky, "--frames", 31, size="16x16").min() > 0.7


def test_the_first_frame_is_near_the_last_and_says_it_has_not_settled(tripod):
    script = "room(matte(0.5), 0.2)\nscene.light {}\n" + GI
    first, last = (light(tripod, script, *DARK, "--frames", frames, size="16x16") for frames in (1, 32))
    assert first.mean() == pytest.approx(last.mean(), rel=0.1)
    capture = ("capture", "s.lua", "-o", "a.png", "--size", "16x16")
    assert "gi has 32 of its 128 rays" in tripod.json(*capture)["warnings"][0]
    assert tripod.json(*capture, "--frames", 32)["warnings"] == []


def test_both_are_reproducible_on_a_clean_schedule_and_are_neither_finish_nor_air(tripod):
    script = CORNER + SUN + GI + 'scene.feature("ao")'
    one = light(tripod, script, "--frames", 3, "--workers", 1)
    assert np.array_equal(one, light(tripod, script, "--frames", 3, "--no-post", "--clear-air"))
    report = tripod.json("schedule", "s.lua", "--frames", 2)
    assert report["violations"] == report["unboundPrevious"] == report["unreachable"] == []


@pytest.mark.parametrize(("scale", "size"), [(0.01, "64x64"), (1, "64x64"), (1000, "600x600")])
def test_a_crease_sees_half_the_sky(tripod, white_sky, scale, size):
    script = CORNER + 'scene.feature("ao", { radius = k, bounce = 0 })'
    seen = light(tripod, script, *white_sky, scale=scale, size=size)[..., 0]
    side = len(seen)
    middle = seen[:, side // 4 : -side // 4]
    assert 0.48 < middle[side // 2 - 1 : side // 2 + 1].mean() < 0.66
    assert middle.std(axis=1).max() < 0.02
    assert np.allclose(middle[: side // 4], 1, atol=0.005)


def test_occlusion_spares_lamps_and_what_is_far_behind(tripod, white_sky):
    ao = 'scene.feature("ao", { radius = 1 })'
    assert np.array_equal(light(tripod, CORNER + SUN + ao, *DARK), light(tripod, CORNER + SUN, *DARK))
    apart = """
    scene.plane { size = 40, material = matte(1) }
    scene.box { position = { 0, 3, 2 }, material = matte(1) }
    scene.camera { eye = { 1, 6, 4 }, target = { 0, 3, 2 } }
    """
    change = np.abs(light(tripod, apart + ao, *white_sky) - light(tripod, apart, *white_sky))
    on_floor = tripod.values("s.lua", "--pass", "id") == 1
    assert change[on_floor].mean() < 1e-4 and change.max() < 0.03


@pytest.mark.parametrize(
    "use", ['"gi", { probes = 1 }', '"gi", { min = 3 }', '"gi", { max = { -99, 0, 0 } }', '"ao", { radius = 0 }']
)
def test_a_bad_parameter_is_named(tripod, use):
    script = tripod.write("s.lua", f"scene.box {{}}\nscene.feature({use})")
    message = tripod.run("schedule", script, code=2).stderr
    assert "parameter" in message and use.split()[2] in message
