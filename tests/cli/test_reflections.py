"""Screen-space reflections, against the mirror image built as geometry."""

import numpy as np
import pytest
from test_effects import use

CAMERA = "scene.camera { eye = { 0, 1.5, 6 }, target = { 0, 0, 0 } }\n"


def poster(y):
    return f"""scene.plane {{ size = {{ 2, 1.5 }}, position = {{ 0, {y}, 0 }}, rotation = {{ 90, 0, 0 }},
                             material = {{ baseColor = {{ 0.8, 0.1, 0 }}, unlit = true }} }}\n"""


def floor(roughness, color=1):
    return f"scene.plane {{ size = 12, material = {{ baseColor = {color}, metallic = 1, roughness = {roughness} }} }}\n"


def colors(tripod, script, *arguments):
    return tripod.values(tripod.write("s.lua", CAMERA + script), "--aa", "off", *arguments, size="96x96")[..., :3]


@pytest.mark.parametrize("lens", [(), ("--ortho", 5)], ids=["perspective", "ortho"])
def test_a_mirror_shows_the_mirror_image_in_place_of_the_environment(tripod, lens):
    image = np.isclose(colors(tripod, poster(-0.75), *lens), (0.8, 0.1, 0), atol=1e-3).all(axis=-1)
    plain = colors(tripod, floor(0) + poster(0.75), *lens)
    mirrored = colors(tripod, floor(0) + poster(0.75) + use("reflections"), *lens)
    assert plain[image][:, 2].min() > 0.05
    assert np.isclose(mirrored[image], (0.8, 0.1, 0), atol=0.02).all(axis=-1).mean() > 0.9
    assert (mirrored != plain)[~image].any(axis=-1).sum() < 0.1 * image.sum()


def test_a_metal_tints_what_it_reflects(tripod):
    seen = colors(tripod, floor(0, "{ 0.25, 1, 1 }") + poster(0.75) + use("reflections"))[62, 48]
    fresnel = 0.25 + 0.75 * (1 - 2.25 / np.hypot(2.25, 6)) ** 5
    assert seen == pytest.approx((0.8 * fresnel, 0.1, 0), abs=0.02)


def test_roughness_blurs_a_reflection_more_the_further_it_is_from_the_contact(tripod):
    def soft_pixels(roughness):
        red = colors(tripod, floor(roughness) + poster(0.75) + use("reflections"), "--env", "none")[..., 0]
        return ((red > 0.05) & (red < 0.7)).sum(axis=1)

    sharp, blurred = soft_pixels(0), soft_pixels(0.35)
    assert sharp[52:70].max() <= 2
    assert blurred[68] > blurred[52] > 0


def test_matte_surfaces_are_left_alone_and_no_switch_skips_the_rest(tripod):
    matte, glossy = floor(0.6) + poster(0.75), floor(0.2) + poster(0.75) + use("reflections")
    assert np.array_equal(colors(tripod, matte + use("reflections")), colors(tripod, matte))
    assert np.array_equal(colors(tripod, glossy, "--no-post", "--clear-air"), colors(tripod, glossy))
    tripod.run("schedule", tripod.write("s.lua", glossy + use("ao") + use("sky")))
