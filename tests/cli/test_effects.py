"""The shipped finish effects and fog, against closed forms and invariants."""

import numpy as np
import pytest

FINISH = ("motion_blur", "dof", "flare", "bloom", "vignette", "grain")
EFFECTS = ("fog", *FINISH)
CLEAR = ("--background", "transparent")

# `card` is an unlit rectangle that faces +Z.
CARD = """
function card(x, y, z, width, height, light)
  return scene.plane { size = { width, height }, position = { x, y, z }, rotation = { 90, 0, 0 },
                       material = { baseColor = 0, specular = 0, emissive = 1, emissiveStrength = light } }
end
"""
# 128 x 128 pixels of this are one metre each.
FLAT = CARD + "scene.camera { eye = { 0, 0, 100 }, target = { 0, 0, 0 }, ortho = 128 }\n"
# Something for every effect to work on, `k` times its natural size.
STAGE = """
local lamp = { emissive = 1, emissiveStrength = 30 }
scene.plane { size = 8 * k }
scene.sphere { radius = 0.1 * k, position = { -0.5 * k, 1.2 * k, 0 }, material = lamp }
scene.cylinder { radius = 0.2 * k, height = k, position = { 0.6 * k, 0.5 * k, 2.5 * k } }
local box = scene.box { size = k, material = { baseColor = "#d04020" } }
scene.camera { eye = { 0, k, 4 * k }, target = { 0, 0.5 * k, 0 } }
function update(dt, time) box.position = { 20 * k * time, 0.5 * k, 0 } end
"""


def use(name, parameters=""):
    return f'scene.feature("{name}", {{ {parameters} }})\n'


def stage(tripod, names, scale=1):
    return tripod.write("stage.lua", f"local k = {scale}\n{STAGE}{''.join(map(use, names))}")


def light(tripod, script, *arguments, size="128x128"):
    """Premultiplied red, and alpha."""
    values = tripod.values(tripod.write("s.lua", script), *CLEAR, "--env", "none", *arguments, size=size)
    return values[..., 0].astype(float) * values[..., 3], values[..., 3]


def spread(profile):
    """The standard deviation, in pixels, of light along one axis."""
    return np.sqrt(np.cov(np.arange(len(profile)), aweights=profile, ddof=0))


@pytest.mark.parametrize(
    ("switches", "kept"),
    [(["--no-post"], ["fog"]), (["--clear-air"], FINISH), (["--no-post", "--clear-air"], [])],
    ids=["no-post", "clear-air", "both"],
)
def test_switching_effects_off_is_never_having_added_them(tripod, switches, kept):
    everything = tripod.values(stage(tripod, EFFECTS), "--frames", 2, *switches)
    assert np.array_equal(everything, tripod.values(stage(tripod, kept), "--frames", 2, *switches))


def test_the_schedule_is_clean_and_its_order_fixed(tripod):
    report = tripod.json("schedule", stage(tripod, reversed(EFFECTS)), "--frames", 2)
    assert report["violations"] == report["unboundPrevious"] == report["unreachable"] == []
    drawn = [step["name"].split(".")[0] for step in report["passes"] if step["kind"] in ("compute", "fragment")]
    assert tuple(dict.fromkeys(drawn)) == EFFECTS


@pytest.mark.parametrize("name", EFFECTS)
def test_an_effect_shows_at_its_defaults_and_leaves_a_far_background_exact(tripod, name):
    request = ("--frames", 2, "--background", "#123456")
    plain, changed = (tripod.picture(stage(tripod, names), *request, size="128x256") for names in ([], [name]))
    assert np.count_nonzero(plain != changed) > 100
    assert (changed[:4] == (0x12, 0x34, 0x56, 255)).all()


def test_the_defaults_follow_the_scale_of_the_scene(tripod):
    small, natural, large = (
        tripod.picture(stage(tripod, EFFECTS, scale), "--frames", 2, size="128x128") for scale in (0.001, 1, 1000)
    )
    assert np.abs(small - natural).mean() < 0.05
    assert np.abs(large - natural).mean() < 0.05


@pytest.mark.parametrize("name", ["bloom", "dof", "flare"])
def test_a_blur_is_the_same_share_of_any_picture(tripod, name):
    script = FLAT + "card(0, 0, 0, 1, 1, 0) card(20, 0, 80, 4, 4, 50)" + use(name, "blur = 0.05" * (name == "dof"))
    small, large = (light(tripod, script, size=f"{side}x{side}")[0].sum(axis=0) for side in (192, 512))
    assert spread(small) / 192 == pytest.approx(spread(large) / 512, rel=0.1)


@pytest.mark.parametrize("size", ["128x128", "203x151"])
def test_bloom_moves_light_and_makes_none(tripod, size):
    lamp = FLAT + "card(3, -5, 0, 4, 4, 50)"
    (before, alpha), (after, _) = (light(tripod, script, size=size) for script in (lamp, lamp + use("bloom")))
    assert after.sum() == pytest.approx(before.sum(), rel=0.005)
    assert after[alpha == 0].sum() > 0.1 * before.sum()


def test_bloom_and_flare_leave_dim_light_alone(tripod):
    dim = FLAT + "card(3, -5, 0, 40, 40, 0.3)"
    assert np.array_equal(light(tripod, dim), light(tripod, dim + use("bloom") + use("flare")))


def test_a_glow_draws_no_dark_line_around_an_antialiased_silhouette(tripod):
    script = FLAT + "card(0, 31.75, 0, 128, 64, 0.3) card(6, 0, 1, 4, 128, 20)" + use("bloom")
    inside, edge, outside = tripod.picture(tripod.write("s.lua", script), size="128x128")[63:66, 64, 0]
    assert inside >= edge >= outside > 150


def test_ghosts_lie_on_the_line_through_the_centre(tripod):
    ghosts, _ = light(tripod, FLAT + "card(24, 24, 0, 2, 2, 100)" + use("flare"))
    rows, columns = np.nonzero(ghosts)
    assert np.abs(rows + columns - 127).max() < 28
    assert ghosts[64 + 24, 64 - 24] > 0


def test_the_vignette_follows_the_cosine_to_the_fourth(tripod):
    gain, _ = light(tripod, FLAT + "card(0, 0, 0, 400, 400, 1)" + use("vignette", "strength = 0.75"), size="96x64")
    y, x = np.mgrid[-31.5:32, -47.5:48]
    np.testing.assert_allclose(gain, np.cos(np.arctan(np.hypot(x, y) / np.hypot(48, 32))) ** 4, rtol=1e-3)


def test_grain_has_its_strength_and_is_a_function_of_frame_and_seed(tripod):
    def grain(frames, seed=0):
        script = FLAT + "card(0, 0, 0, 400, 400, 1)" + use("grain", f"strength = 0.1, size = 0.01, seed = {seed}")
        return light(tripod, script, "--frames", frames)[0].ravel()

    first = grain(1)
    assert (first.mean(), first.std()) == pytest.approx((1, 0.1), abs=0.004)
    assert np.array_equal(first, grain(1))
    for other in (grain(2), grain(1, seed=1)):
        assert abs(np.corrcoef(first, other)[0, 1]) < 0.04


LENS = CARD + "scene.camera { eye = { 0, 0, 0 }, target = { 0, 0, -1 }, fov = 90 }\n"


@pytest.mark.parametrize("behind", ["", "card(0, 0, -40, 200, 200, 0.5)"], ids=["nothing", "wall"])
@pytest.mark.parametrize("middle", ["card(0, 0, -4, 0.3, 0.3, 1)", ""], ids=["centred", "hollow"])
def test_the_plane_at_the_centre_stays_sharp_to_its_antialiased_edges(tripod, behind, middle):
    cards = LENS + behind + middle + "for i = 1, 3 do card(0.77 * i, 0, -4, 0.3, 2.03, i / 3) end\n"
    focus = "focus = 4" if behind and not middle else ""
    sharp, blurred = (
        light(tripod, cards + effect) for effect in ("", use("dof", f"aperture = 1, blur = 0.1, {focus}"))
    )
    np.testing.assert_allclose(blurred, sharp, atol=0.01)


@pytest.mark.parametrize("depth", [2, 16])
def test_a_point_out_of_focus_becomes_the_thin_lens_disc(tripod, depth):
    point = LENS + f"card(0, 0, {-depth}, {depth / 32}, {depth / 32}, 1)"
    disc, _ = light(tripod, point + use("dof", "focus = 4, aperture = 1.5, blur = 0.1"))
    radius = 1.5 / 2 * abs(1 - 4 / depth) * 128 / 8
    assert 2 * spread(disc.sum(axis=0)) == pytest.approx(radius, rel=0.1)
    assert disc.sum() == pytest.approx(4, rel=0.1)


@pytest.mark.parametrize("behind", ["", "card(0, 0, -50, 200, 200, 0)"], ids=["nothing", "wall"])
@pytest.mark.parametrize(("pixels", "shutter"), [(16, 0.5), (32, 0.5), (24, 1)])
def test_a_streak_is_as_long_as_the_way_gone_while_the_shutter_is_open(tripod, behind, pixels, shutter):
    script = FLAT + behind + use("motion_blur", f"shutter = {shutter}, limit = 0.25") + "bar = card(0, 0, 0, 4, 64, 1)"
    script += f"function update(dt, time, frame) bar.position = {{ {pixels} * (frame - 1), 0, 0 }} end"
    streak = light(tripod, script, "--frames", 2)[0].sum(axis=0)
    assert np.sqrt(12 * spread(streak) ** 2 - 4**2) == pytest.approx(pixels * shutter, rel=0.06)
    assert streak.sum() == pytest.approx(4 * 64, rel=0.05)


def test_motion_blur_changes_nothing_that_stands_still(tripod):
    still = "scene.plane { size = 8 } scene.torus { position = { 0, 1, 0 } }\n"
    plain, blurred = (
        tripod.values(tripod.write("s.lua", still + effect), "--frames", 3) for effect in ("", use("motion_blur"))
    )
    assert np.array_equal(plain, blurred)


@pytest.mark.parametrize("projection", ["fov = 90", "ortho = 20"])
@pytest.mark.parametrize("eye_height", [-1, 3])
def test_fog_is_the_integral_of_its_density(tripod, projection, eye_height):
    script = CARD + "card(0, 0, -10, 100, 100, 1)" + use("fog", "density = 0.1, base = 0.5, falloff = 2, color = 0.25")
    script += f"scene.camera {{ eye = {{ 0, {eye_height}, 0 }}, target = {{ 0, {eye_height}, -1 }}, {projection} }}"
    seen, _ = light(tripod, script, size="64x64")
    y, x = np.mgrid[31.5:-32:-1, -31.5:32] * 10 / 32
    along = 1 if "ortho" in projection else (np.arange(500) + 0.5) / 500
    length = 10 if "ortho" in projection else np.sqrt(x**2 + y**2 + 100)
    density = 0.1 * np.exp(-np.maximum(eye_height + y[..., None] * along - 0.5, 0) / 2)
    through = np.exp(-density.mean(axis=-1) * length)
    np.testing.assert_allclose(seen, through + 0.25 * (1 - through), atol=1e-3)


@pytest.mark.parametrize("behind", ["", "card(0, 0, -200, 400, 400, 0.6)"], ids=["nothing", "wall"])
@pytest.mark.parametrize("covered", [0.25, 0.75])
def test_fog_keeps_an_edge_antialiased(tripod, behind, covered):
    fog = use("fog", "density = 0.01, base = 1000, color = 1")
    seen, _ = light(tripod, FLAT + behind + f"card({covered - 32}, 0, 90, 64, 200, 0.1)" + fog)
    near, edge, far = seen[64, 63:66]
    assert edge == pytest.approx(covered * near + (1 - covered) * far, abs=0.005)


def test_glass_with_nothing_behind_it_is_fogged_at_its_own_depth(tripod):
    script = FLAT + "card(500, 0, -900, 1, 1, 0)" + use("fog", "density = 0.01, base = 1000, color = 1")
    script += "scene.box { size = 50, material = { baseColor = { 0, 0, 0, 0.5 }, unlit = true } }"
    seen, alpha = light(tripod, script)
    assert (seen[64, 64], alpha[64, 64]) == pytest.approx((0.5 * (1 - np.exp(-0.75)), 0.5), abs=0.005)


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("bloom", "strength = 2", "strength must be a number from 0 to 1"),
        ("dof", "focus = 'near'", "focus must be a number"),
        ("fog", "color = 'grey'", "color must be"),
    ],
)
def test_a_bad_parameter_is_named(tripod, name, parameters, message):
    script = tripod.write("s.lua", "scene.box {}" + use(name, parameters))
    assert message in tripod.run("capture", script, "-o", "x.png", code=2).stderr
