"""The sky, aerial perspective and sunlit fog, against closed forms and against each other."""

import numpy as np
import pytest
from test_effects import CARD, use

WHITE_FLOOR = "scene.plane { size = 100, material = { baseColor = 1, specular = 0 } }\n"


def sun(elevation, fields=""):
    """It stands toward -Z."""
    y, z = np.sin(np.radians(elevation)), np.cos(np.radians(elevation))
    return f'scene.light {{ kind = "directional", direction = {{ 0, {-y}, {z} }}, intensity = 3, {fields} }}\n'


def camera(target, fov=45):
    return f"scene.camera {{ eye = {{ 0, 1, 0 }}, target = {{ {target} }}, fov = {fov} }}\n"


def colors(tripod, script, *arguments, size="32x32"):
    return tripod.values(tripod.write("s.lua", script), "--allow-empty", *arguments, size=size)[..., :3].astype(float)


@pytest.mark.parametrize(("light", "fields"), [(sun(60), "disc = 12"), ("", "clouds = 0.6")], ids=["sun", "clouds"])
def test_the_floor_is_lit_by_just_the_sky_and_sun_that_are_seen(tripod, light, fields):
    script = WHITE_FLOOR + light + use("sky", fields)
    side, tangent = 160, np.tan(np.radians(82))
    above = colors(tripod, script + camera("0, 2, 1e-6", 164), size=f"{side}x{side}")
    y, x = (np.mgrid[:side, :side] + 0.5 - side / 2) * (2 * tangent / side)
    weights = (2 * tangent / side) ** 2 / (1 + x**2 + y**2) ** 2 / np.pi
    lit = colors(tripod, script + camera("0, 0, 0.1"))[16, 16]
    assert lit == pytest.approx((above * weights[..., None]).sum(axis=(0, 1)), rel=0.06)


def test_noon_is_blue_and_white_and_sunset_is_red_and_dim(tripod):
    wall = "scene.plane { position = { 0, 1, 2 }, rotation = { -90, 0, 0 }, material = { specular = 0 } }\n"

    def horizon_and_sunlight(elevation):
        script = wall + sun(elevation) + use("sky", "disc = 0")
        dark = colors(tripod, wall + sun(elevation) + use("sky", "brightness = 0.001") + camera("0, 1, 1"))
        return colors(tripod, script + camera("0, 1.3, -1"))[24, 16], dark[16, 16] / np.cos(np.radians(elevation))

    (noon_sky, noon), (late_sky, late) = horizon_and_sunlight(70), horizon_and_sunlight(2)
    assert noon_sky[2] > noon_sky[1] > noon_sky[0]
    assert late_sky[0] > late_sky[1] > late_sky[2]
    assert noon[2] / noon[0] > 0.7
    assert late[2] / late[0] < 0.1
    assert late[0] < noon[0] / 2


@pytest.mark.parametrize("background", ["transparent", "env"])
def test_the_disc_is_where_the_sun_is(tripod, background):
    script = WHITE_FLOOR + sun(20) + use("sky") + camera("0, 1, -1", 90)
    picture = colors(tripod, script, "--background", background, size="65x65")[..., 1]
    assert np.unravel_index(picture.argmax(), picture.shape) == (int(32.5 * (1 - np.tan(np.radians(20)))), 32)
    assert picture.max() > 100 * np.median(picture)


def test_aerial_perspective_takes_blue_first(tripod):
    script = CARD + "card(0, 1, -50, 9, 9, 1)" + camera("0, 1, -1", 5)
    seen = colors(tripod, script + use("aerial", "distance = 100, blueness = 1, color = 0.25"))[16, 16]
    through = np.exp(-0.5 * (550 / np.array([680, 550, 440])) ** 4)
    assert seen == pytest.approx(through + 0.25 * (1 - through), rel=2e-3)


def test_what_is_very_far_vanishes_into_the_sky(tripod):
    script = CARD + sun(30) + use("sky") + use("aerial", "distance = 1") + camera("1, 1.2, -1", 20)
    hidden = colors(tripod, script + "card(50, 10, -50, 8, 8, 5)")
    error = np.abs(hidden / colors(tripod, script + "card(0, 0, 50, 8, 8, 5)") - 1)
    assert 0 < error[error > 0].mean() < 0.08


def test_fog_glows_with_the_suns_colour_toward_the_sun(tripod):
    script = WHITE_FLOOR + sun(5, "color = { 1, 0.5, 0 }") + use("fog", "density = 100, base = 9")
    toward, away = (colors(tripod, script + camera(f"0, 0.8, {z}"), "--env", "none")[16, 16] for z in (-1, 1))
    assert toward / toward[0] == pytest.approx((1, 0.5, 0), abs=1e-3)
    assert toward[0] > 10 * away[0] > 0


@pytest.mark.parametrize("switch", [("--clear-air",), ("--isolated",), ("--clear-air", "--aa", "taa")], ids=" ".join)
def test_clear_air_is_never_having_added_it(tripod, switch):
    plain = WHITE_FLOOR + "scene.sphere {}" + sun(10) + camera("0, 0.5, -1")
    with_air = plain + "".join(map(use, ("sky", "aerial", "fog", "shafts")))
    assert np.array_equal(*(colors(tripod, script, "--frames", 2, *switch) for script in (with_air, plain)))
