"""From light to the file: backgrounds, alpha and tone curves."""

import numpy as np
import pytest
from gltf_builder import ORTHO, TRANSPARENT, Gltf, column, columns, environment, quad, sphere, srgb_to_linear


def ball(tripod, color=(1, 1, 1), **material):
    model = Gltf()
    model.draw(sphere() * 0.8, model.unlit(color, **material))
    return model.save(tripod)


@pytest.mark.parametrize(
    ("color", "look"),
    [
        ("#0180fe", ()),
        ("#ffffff", ("--tonemap", "aces", "--exposure", 3)),
        ("#0a0b37", ("--tonemap", "agx", "--exposure=-2")),
    ],
)
def test_a_background_colour_is_written_exactly(tripod, color, look):
    picture = tripod.picture(ball(tripod), *ORTHO, "--background", color, *look)
    assert (picture[:4] == [*bytes.fromhex(color[1:]), 255]).all()


@pytest.mark.parametrize("alpha", [1, 0.4])
def test_edges_keep_the_surfaces_colour_under_straight_alpha(tripod, alpha):
    color = [200, 100, 50]
    scene = ball(tripod, (*srgb_to_linear(color), alpha), alphaMode="BLEND" if alpha < 1 else "OPAQUE")
    picture = tripod.picture(scene, *ORTHO, *TRANSPARENT, "--tonemap", "none")
    covered = picture[..., 3] > 0
    assert np.allclose(np.unique(picture[..., 3]), np.arange(5) / 4 * alpha * 255, atol=0.51)
    assert (picture[covered][:, :3] == color).all()
    assert (picture[~covered] == 0).all()


def test_the_environment_is_seen_the_right_way_up(tripod):
    sky = environment(tripod, [(1, 0, 0), (0, 0, 2)])
    color = tripod.values(ball(tripod), *sky, "--background", "env", "--orbit", "0,90,9")
    assert np.allclose(color[[0, -1], 0], [[1, 0, 0, 1], [0, 0, 2, 1]], atol=0.02)


def test_the_neutral_curve_takes_off_only_the_reflection_and_never_clips(tripod):
    model = Gltf()
    for index, strength in enumerate([0.2, 0.7, 2, 8]):
        glow = {"emissive_strength": {"emissiveStrength": strength}}
        model.draw(column(index, 4), model.material((0, 0, 0), emissiveFactor=[1, 1, 1], extensions=glow))
    seen = columns(tripod.picture(model.save(tripod), *ORTHO, "--env", "none"), 4)[:, 0]
    highlights = [1 - 0.24**2 / (peak - 0.04 + 0.24 - 0.76) for peak in (2, 8)]
    assert np.allclose(srgb_to_linear(seen), [0.16, 0.66, *highlights], atol=0.005)


def test_each_stop_of_exposure_doubles_the_light(tripod):
    model = Gltf()
    model.draw(quad(), model.unlit((0.1, 0.2, 0.4)))
    assert np.allclose(tripod.values(model.save(tripod), *ORTHO, "--exposure", 2), [0.4, 0.8, 1.6, 1])
