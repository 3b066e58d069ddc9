"""A program with a painter of its own: examples/painter."""

import conftest
import numpy as np
import pytest
from desktop import Window, x_server
from PIL import Image

EXAMPLE = conftest.PROGRAM.with_name("triangle")
SIZE = ("--size", "96x64")


@pytest.fixture
def triangle(tripod, monkeypatch):
    if not EXAMPLE.exists():
        pytest.skip("the example is not built")
    monkeypatch.setattr(conftest, "PROGRAM", EXAMPLE)
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR"):
        tripod.env.pop(name, None)
    return tripod


def test_frame_20_matches_its_golden(triangle):
    report = triangle.json("--headless", *SIZE, "--frames", 21, "-o", "shot.png")
    with Image.open(conftest.ROOT / "examples/painter/golden.png") as golden:
        wrong = np.abs(triangle.load("shot.png") - np.asarray(golden.convert("RGBA"))).max(-1)
    assert not wrong.any() if report["device"]["kind"] == "software" else (wrong > 1).mean() < 0.002


def test_frames_are_at_multiples_of_the_step(triangle):
    triangle.run("--headless", *SIZE, "--fixed-step", 1, "--strip", "0-2", "-o", "{frame}.png", "--trace", "rows.csv")
    # The red corner starts at the top, and turns a right angle a second.
    for frame, (x, y) in enumerate([(48, 10), (70, 32), (48, 54)]):
        assert triangle.load(f"000{frame}.png")[y, x, 0] > 200
    assert len((triangle.folder / "rows.csv").read_text().splitlines()) == 1 + 3


def test_the_operator_wins_over_the_code(triangle):
    triangle.run("--headless", "-o", "code.png")
    triangle.run("-o", "variable.png", env={"TRIPOD_HEADLESS": "1", "TRIPOD_SIZE": "32x16"})
    assert (triangle.load("code.png").shape, triangle.load("variable.png").shape) == ((480, 640, 4), (16, 32, 4))


def test_a_capture_that_cannot_be_made_fails(triangle):
    assert "--headless" in triangle.run("-o", "shot.png", code=3).stderr
    assert ".png" in triangle.json("--headless", "-o", "shot.npy", code=2)["error"]["message"]
    assert "-o" in triangle.run("--headless", "--strip", "0-1", code=2).stderr
    assert not list(triangle.folder.iterdir())


@pytest.mark.parametrize(("profile", "readbacks"), [("direct", 1), ("readback", 9)])
def test_both_profiles_save_the_pixels_of_a_headless_run(triangle, profile, readbacks):
    job = (*SIZE, "--frames", 9, "-o", "shot.png")
    expected = triangle.json("--headless", *job)["captures"][0]["hash"]
    report = triangle.json("--surface", "headless", "--profile", profile, *job)
    assert (report["captures"][0]["hash"], report["counters"]["readbacks"]) == (expected, readbacks)


@pytest.mark.parametrize("profile", ["direct", "readback"])
def test_a_window_shows_the_painter_at_any_size(triangle, profile):
    triangle.run("--headless", "--size", "131x77", "--frames", 2, "-o", "expected.png")
    with (
        x_server() as display,
        Window(triangle, display, *SIZE, "--paused", "--no-panel", "--profile", profile) as window,
    ):
        window.press("period")
        window.do("windowsize", window.id, 131, 77)
        window.shows(triangle.load("expected.png"))
        assert np.array_equal(window.screenshot(triangle), triangle.load("expected.png"))
        window.close()
