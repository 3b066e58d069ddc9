"""What is seen through transmissive materials."""

import numpy as np
import pytest
from gltf_builder import ORTHO, TRANSPARENT, Gltf, column, columns, environment, pixel_centres, quad

DARK = (*ORTHO, "--env", "none", "--background", "#000000")


def glass(model, color=(1, 1, 1), roughness=0, emissive=(0, 0, 0), **extensions):
    """It reflects nothing, unless `specular` is given."""
    clear = {"transmission": {"transmissionFactor": 1}, "specular": {"specularFactor": 0}}
    return model.material(color, roughness=roughness, emissiveFactor=emissive, extensions=clear | extensions)


def test_glass_tints_loses_its_reflection_and_absorbs_by_beers_law(tripod):
    model = Gltf()
    model.draw(quad(z=-1), model.unlit())
    volume = {"thicknessFactor": 0.2, "attenuationDistance": 0.1, "attenuationColor": [1, 0.5, 0.1]}
    model.draw(column(0, 4), glass(model, (0.2, 0.4, 0.8)))
    model.draw(column(1, 4), glass(model, specular={}))
    model.draw(column(2, 4), glass(model, volume=volume))
    model.draw(column(3, 4) * 2, glass(model, volume=volume), scale=[0.5] * 3)
    seen = columns(tripod.values(model.save(tripod), *DARK), 4)[:, :3]
    assert np.allclose(seen, [[0.2, 0.4, 0.8], [0.96] * 3, [1, 0.25, 0.01], [1, 0.5, 0.1]], atol=0.003)


@pytest.mark.parametrize(
    ("background", "expected"), [("#ff0000", [1, 0, 0]), ("env", [0, 0, 2]), ("transparent", [0, 0, 2])]
)
def test_glass_with_nothing_behind_it_shows_the_background_or_else_the_environment(tripod, background, expected):
    model = Gltf()
    model.draw(quad(), glass(model, (0.5, 0.5, 0.5)))
    seen = tripod.values(model.save(tripod), *ORTHO, *environment(tripod, [(0, 0, 2)]), "--background", background)
    assert np.allclose(seen, [*np.divide(expected, 2), 1], atol=0.01)


def test_a_volume_bends_each_colour_by_snells_law(tripod):
    model = Gltf()
    ramp = np.repeat(quad()[:, :1] / 2 + 0.5, 3, 1)
    model.draw(quad(z=-2), model.unlit(), {"COLOR_0": ramp})
    prism = glass(model, volume={"thicknessFactor": 1}, dispersion={"dispersion": 10})
    model.draw(quad() + quad()[:, :1] * [0, 0, -1], prism)
    seen = tripod.values(model.save(tripod), *DARK)[32, 32, :3]
    bend = np.pi / 4 - np.arcsin(0.5**0.5 / np.array([1.375, 1.5, 1.625]))
    assert np.allclose(seen, (pixel_centres()[0][32, 32] - np.sin(bend)) / 2 + 0.5, atol=0.002)


def test_blur_grows_with_roughness_and_is_the_same_share_of_any_picture(tripod):
    model = Gltf()
    model.draw(quad(0, 1, z=-1), model.unlit())
    for row, roughness in enumerate([0, 0.4, 0.7, 1]):
        model.draw(quad(bottom=0.5 - row / 2, top=1 - row / 2), glass(model, roughness=roughness))
    small, large = (
        tripod.values(model.save(tripod), *DARK, size=f"{n}x{n}")[n // 8 :: n // 4, : n // 2, 0].mean(1)
        for n in (128, 512)
    )
    assert large[0] < 1e-3 and (np.diff(large) > 0.005).all()
    assert np.allclose(small, large, rtol=0.25, atol=0.002)


def test_a_pane_shows_the_glass_behind_it(tripod):
    model = Gltf()
    model.draw(quad(z=-1), model.unlit((0.5, 0.5, 0.5)))
    model.draw(quad(0.01, 1, z=-0.5), glass(model, (0, 1, 1), emissive=(0, 0, 0.25)))
    model.draw(quad(), glass(model, (1, 1, 0.5)))
    seen = tripod.values(model.save(tripod), *DARK)[32, [16, 32, 48], :3]
    assert np.allclose(seen, [[0.5, 0.5, 0.25], [0.125, 0.5, 0.34375], [0, 0.5, 0.375]], atol=0.003)


def test_glass_behind_glass_leaves_no_hole_in_alpha(tripod):
    model = Gltf()
    model.draw(quad(-0.51, 0.51, z=-0.5), glass(model))
    model.draw(quad(), glass(model))
    assert (tripod.values(model.save(tripod), *ORTHO, *TRANSPARENT)[..., 3] == 1).all()
