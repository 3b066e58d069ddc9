"""Camera matrices as people paste them."""

import json

import numpy as np
import pytest

POSE = np.array([[0.0, 0, 1, 5], [0, 1, 0, 1.5], [-1, 0, 0, 0], [0, 0, 0, 1]])
LENS = np.array([[500.5, 0, 800], [0, 500.5, 450], [0, 0, 1]])


def camera(tripod, pose, lens, **options):
    scene = tripod.write("scene.lua", "scene.box {}")
    return tripod.json("run", scene, "--backend", "null", f"--pose={pose}", f"--intrinsics={lens}", **options)


def joined(matrix, within, between):
    return between.join(within.join(map(str, row)) for row in matrix)


@pytest.mark.parametrize(
    "printed",
    [
        str,
        lambda matrix: json.dumps(matrix.tolist(), indent=2),
        lambda matrix: joined(matrix, "\t", "\r\n"),
        lambda matrix: f"[{joined(matrix, ' ', '; ')}]",
    ],
)
def test_a_pasted_matrix_is_the_same_camera_as_a_typed_one(tripod, printed):
    typed = camera(tripod, joined(POSE, ",", ","), joined(LENS, ",", ","))["camera"]
    assert typed["eye"] == [5, 1.5, 0]
    assert camera(tripod, printed(POSE), printed(LENS))["camera"] == typed


def test_decimal_commas_are_not_taken_for_separators(tripod):
    assert "--intrinsics" in camera(tripod, POSE, "500,5 500,5 800,5 450", code=2)["error"]["message"]
