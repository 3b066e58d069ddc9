"""Where the camera stands when nobody says."""

import numpy as np
import pytest
from gltf_builder import Gltf, quad, sphere

SHAPES = {
    "ball": sphere(),
    "tower": sphere(4) * [1, 6, 1],
    "plank": sphere(4) * [9, 1, 2],
    "cloud": np.random.default_rng(1).normal(size=(60, 3)) ** 3,
}


def solid(positions):
    model = Gltf()
    model.draw(positions, model.unlit(doubleSided=True), translation=[30, -20, 10], rotation=[0, 0.6, 0, 0.8])
    return model


def swept(tripod, model, *arguments):
    """The share of the picture left free on each side, over a strip of 24 frames."""
    strip = ("--strip", "0-23", "--fixed-step", "1/24", "--pass", "id", "-o", "{frame}.npy")
    tripod.run("capture", model.save(tripod), *strip, *arguments)
    seen = np.any([np.load(path) for path in tripod.folder.glob("*.npy")], 0)
    return np.array([line.argmax() / len(line) for axis in (0, 1) for line in (seen.any(axis), seen.any(axis)[::-1])])


@pytest.mark.parametrize("size", ["160x90", "90x160"])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_turning_model_fills_the_picture_and_never_leaves_it(tripod, shape, size):
    free = swept(tripod, solid(SHAPES[shape]), "--turntable", 360, "--size", size)
    assert 0.01 < free.min() < 0.08


@pytest.mark.parametrize(
    "camera", [("--target", "33,-19,10"), ("--orbit", "0,0"), ("--orbit", "70,130"), ("--fov", 100)], ids=str
)
def test_the_distance_suits_a_chosen_target_direction_or_lens(tripod, camera):
    assert 0 < swept(tripod, solid(SHAPES["plank"]), "--turntable", 360, "--size", "96x96", *camera).min() < 0.15


def test_the_whole_animation_stays_in_the_picture(tripod):
    model = solid(sphere())
    model.animate(("/nodes/0/translation", [[0, 0, 0], [0, 9, 0], [4, 0, 4]]), times=(0, 0.5, 1))
    assert 0.01 < swept(tripod, model, "--size", "96x96").min() < 0.15


def test_a_still_is_the_first_frame_of_a_turntable(tripod):
    scene = solid(SHAPES["cloud"]).save(tripod)
    tripod.run("capture", scene, "-o", "{frame}.png", "--size", "64x64", "--turntable", 90, "--strip", "0-9/9")
    assert (tripod.picture(scene) == tripod.load("0000.png")).all()


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("axis", range(3))
def test_a_single_sided_sheet_is_seen_from_its_front(tripod, axis, side):
    model = Gltf()
    model.draw(np.roll(quad(z=1), axis + 1, 1), model.unlit(), scale=[side] * 3)
    assert tripod.values(model.save(tripod), "--pass", "id").mean() > 0.1
