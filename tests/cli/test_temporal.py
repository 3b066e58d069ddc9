"""Temporal antialiasing, automatic exposure, supersampling, and how they settle."""

import csv

import numpy as np
import pytest
from gltf_builder import NEAREST, ORTHO, PERSPECTIVE, QUAD_UV, TRANSPARENT, Gltf, environment, quad

TAA = ("--aa", "taa")


def diamond(tripod):
    model = Gltf()
    model.draw(quad() * 0.6, model.unlit((1, 0.5, 0.25)), rotation=[0, 0, np.sin(0.2), np.cos(0.2)])
    return model.save(tripod)


def diamond_coverage(size=64, fine=32):
    steps = (np.arange(size * fine) + 0.5) * 2 / (size * fine) - 1
    turned = (steps[None] - 1j * steps[:, None]) * np.exp(-0.4j)
    return (np.maximum(abs(turned.real), abs(turned.imag)) < 0.6).reshape(size, fine, size, fine).mean((1, 3))


def test_samples_and_taa_approach_the_true_coverage(tripod):
    truth = diamond_coverage()
    edge = (truth > 0) & (truth < 1)

    def error(*options):
        light = tripod.values(diamond(tripod), *ORTHO, *TRANSPARENT, *options)
        assert np.allclose(light[light[..., 3] > 0, :3], [1, 0.5, 0.25], atol=0.01)
        return abs(light[..., 3] - truth)[edge].mean()

    assert error("--samples", 256) < 0.006 < error(*TAA, "--frames", 16) < 0.035 < error() < error("--aa", "off")


def test_samples_leave_a_pass_between_opaque_and_transparent_applied_once(tripod):
    tripod.write(
        "half.lua",
        """function render(ctx) ctx.enqueue { name = "half", phase = "afterOpaque",
      blend = "multiply", program = "vec4 fragment(vec2 uv) { return vec4(0.5, 0.5, 0.5, 1); }" } end""",
    )
    light = tripod.values(diamond(tripod), *ORTHO, "--samples", 5, "--feature", "half.lua")
    assert np.allclose(light[32, 32], [0.5, 0.25, 0.125, 1])


def test_taa_leaves_the_other_passes_at_the_pixels_centre(tripod):
    plain = tripod.values(diamond(tripod), *ORTHO, "--pass", "id")
    assert np.array_equal(tripod.passes(diamond(tripod), ["final", "id"], *ORTHO, *TAA, "--frames", 3)[1], plain)


def speckled_wall(model):
    """Its grey specks span every level, so limiting the history to its neighbours' colours would not hide a ghost."""
    specks = np.random.default_rng(1).integers(0, 256, (128, 128, 1)).repeat(3, 2)
    texture = model.texture(specks, magFilter=NEAREST, minFilter=NEAREST)
    model.draw(quad(z=-0.5) * 2, model.unlit(texture=texture), {"TEXCOORD_0": QUAD_UV})


@pytest.mark.parametrize("camera", [ORTHO, PERSPECTIVE], ids=["ortho", "perspective"])
def test_a_moving_thing_leaves_no_ghost(tripod, camera):
    model = Gltf()
    speckled_wall(model)
    block = model.draw(quad() / 4, model.unlit((1, 0, 0)))
    model.animate((f"/nodes/{block}/translation", [[-0.7, 0, 0], [5.3, 0, 0]]))
    report = tripod.json("capture", model.save(tripod), *camera, *TAA, "--frames", 13, "--size", "64x64", "-o", "a.npy")
    light = np.load(tripod.folder / "a.npy")
    red = light[..., 0] - light[..., 1]
    assert red[26:38, 42:54].min() > 0.99
    assert abs(red[:, :38]).max() < 0.01
    assert 12 * 30 < report["counters"]["history_rejected"] < 12 * 150


def test_history_follows_the_camera_and_stays_sharp(tripod):
    model = Gltf()
    blocks = np.random.default_rng(2).integers(0, 256, (24, 24, 3))
    model.draw(quad() * 2, model.unlit(texture=model.texture(blocks, magFilter=NEAREST)), {"TEXCOORD_0": QUAD_UV})
    request = (model.save(tripod), *PERSPECTIVE, "--walk", "1:0.3:0.3:6", "--frames", 30)
    truth = tripod.values(*request, "--samples", 64)
    assert (
        abs(tripod.values(*request, *TAA) - truth).mean()
        < 0.85 * abs(tripod.values(*request, "--aa", "off") - truth).mean()
    )


def test_the_sky_turns_with_the_camera(tripod):
    sky = (*environment(tripod, [(1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 0)] * 4), "--background", "env")
    request = (diamond(tripod), *sky, "--spawn", "0,0,9,0", "--walk", "1:0:0:10:40", "--frames", 20)
    assert abs(tripod.values(*request, *TAA) - tripod.values(*request, "--samples", 16)).mean() < 0.01


def test_a_still_scene_rejects_no_history(tripod):
    scene = tripod.write("s.lua", "scene.plane { size = 4 } scene.torus { position = { 0, 0.5, 0 } }")
    tripod.run("run", scene, *TAA, "--size", "96x64", "--frames", 20, "--assert", "history_rejected==0")


LAMP = """
local glow = scene.material { baseColor = 0, metallic = 1, emissive = 0.01 }
scene.box { material = glow }
scene.settings { exposure = "auto", tonemap = "none" }
scene.environment "none"
function update(dt, time) glow.emissive = time > 0.001 and 0.16 or 0.01 end
"""


def test_exposure_starts_at_middle_grey_and_leaves_the_background(tripod):
    picture = tripod.picture(tripod.write("s.lua", LAMP), *ORTHO, "--background", "#102030")
    assert abs(picture[32, 32, :3] - 118).max() <= 1
    assert list(picture[0, 0]) == [16, 32, 48, 255]


@pytest.mark.parametrize("rate", [20, 60])
def test_exposure_closes_half_the_gap_in_a_quarter_second_whatever_the_step(tripod, rate):
    request = ("run", tripod.write("s.lua", LAMP), *ORTHO, "--size", "32x32", "--fixed-step", f"1/{rate}")
    tripod.run(*request, "--frames", rate, "--trace", "t.csv")
    with open(tripod.folder / "t.csv") as file:
        time, stops = np.array([(row["time"], row["exposure"]) for row in csv.DictReader(file)], float).T
    assert np.allclose(stops, np.log2(0.18 / 0.16) + 4 * 0.5 ** (time / 0.25), atol=0.02)


def test_an_unsettled_capture_says_so(tripod):
    def unsettled(scene, *options):
        warnings = tripod.json("capture", scene, *ORTHO, "--size", "32x32", "-o", "a.png", *options)["warnings"]
        return any("not settled" in warning for warning in warnings)

    assert unsettled(diamond(tripod), *TAA)
    assert unsettled(tripod.write("s.lua", LAMP), "--frames", 10)
    assert not unsettled(diamond(tripod), *TAA, "--frames", 16)
    assert not unsettled(diamond(tripod))


def test_converge_reports_what_separate_captures_show(tripod):
    request = (tripod.write("s.lua", LAMP), *ORTHO, "--fixed-step", 0.25)
    study = tripod.json("converge", *request, "--size", "64x64", "--max-frames", 64)
    steps = study["convergence"]["steps"]
    assert [step["frames"] for step in steps] == [1, 2, 4, 8, 16, 32, 64]
    assert study["counters"]["frames_rendered"] == 64
    four, eight = (tripod.picture(*request, "--frames", count)[..., :3] for count in (4, 8))
    assert (steps[3]["mean"], steps[3]["change"]) == pytest.approx((eight.mean(), abs(eight - four).mean()))
    settled = study["convergence"]["settled_at"]
    assert settled == max(step["frames"] for step in steps[1:] if step["change"] >= 0.35) > 4

    auto = tripod.json("capture", *request, "--size", "64x64", "--frames", "auto", "-o", "auto.png")
    assert auto["frames"] == settled == int(tripod.json("info", "auto.png")["request"]["frames"])
    assert np.array_equal(tripod.load("auto.png"), tripod.picture(*request, "--frames", settled))


def test_without_temporal_effects_the_first_frame_is_final(tripod):
    assert tripod.json("converge", diamond(tripod), "--size", "32x32")["convergence"]["settled_at"] == 1


def test_a_picture_that_never_settles_fails_at_the_cap(tripod):
    request = (diamond(tripod), "--size", "32x32", "--turntable", 90, "--max-frames", 32)
    assert tripod.json("converge", *request, code=1)["convergence"]["settled_at"] is None
    assert "32 frames" in tripod.run("capture", *request, "--frames", "auto", "-o", "a.png", code=1).stderr
    assert not (tripod.folder / "a.png").exists()
