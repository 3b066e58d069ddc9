"""Light shafts, against the closed form for even dust."""

import numpy as np
import pytest
from test_effects import CARD, use

# The sun is overhead. The eye looks 20 metres along -Z at a black wall. A roof shades half of the way, left of x = 0.
HALL = f"""{CARD} card(0, 0, -20, 40, 40, 0) card(0, 0, 1, 1, 1, 0)
scene.light {{ kind = "directional", direction = {{ 0, -1, 0 }}, color = {{ 1, 0.5, 0.25 }},
              intensity = 4, shadows = true }}
roof = scene.box {{ size = {{ 20, 0.2, 10 }}, position = {{ -10, 6, -10 }} }}
scene.camera {{ eye = {{ 0, 0, 0 }}, target = {{ 0, 0, -1 }}, ortho = 8 }}
"""
DUST = "density = 0.01, reach = 30, base = 50, forward = 0, brightness = 1"


def glow(tripod, script, *arguments):
    return tripod.values(tripod.write("s.lua", script), "--env", "none", *arguments)[..., :3].astype(float)


def test_dust_glows_in_proportion_to_the_length_that_is_lit(tripod):
    seen = glow(tripod, HALL + use("shafts", DUST))[8:56]
    lit = np.array([4, 2, 1]) / (4 * np.pi) * (1 - np.exp(-0.2))
    assert np.allclose(seen[:, 44:], lit, rtol=0.01)
    assert np.allclose(seen[:, 4:20], lit / 2, rtol=0.06)


def test_history_smooths_the_noise_and_follows_the_camera(tripod):
    def frame_8(history):
        slide = "function update(dt, time) local x = 30 * time - 4\n"
        slide += "scene.camera { eye = { x, 0, 0 }, target = { x, 0, -1 } } end\n"
        return glow(tripod, HALL + slide + use("shafts", f"{DUST}, steps = 1, history = {history}"), "--frames", 9)[
            ..., 0
        ]

    alone, kept = frame_8(0), frame_8(0.8)
    half = (1 - np.exp(-0.2)) / (2 * np.pi)
    assert np.abs(kept[:, 4:16] - half).mean() < np.abs(alone[:, 4:16] - half).mean()
    # The roof's edge has moved 32 pixels. Without reprojection its shadow would trail.
    assert kept[:, 28:36].mean() == pytest.approx(alone[:, 28:36].mean(), rel=0.05)


def test_shafts_are_air_and_need_a_sun(tripod):
    for script, switch in ((HALL, "--clear-air"), (HALL.replace('"directional"', '"point"'), "--no-post")):
        assert np.array_equal(glow(tripod, script + use("shafts"), switch), glow(tripod, script, switch))
    tripod.run("schedule", tripod.write("s.lua", HALL + use("shafts")), "--frames", 3)
