"""`tripod view` in a real window, driven by keys and the mouse, and checked against what the X server shows."""

import random
import shlex
import time

import numpy as np
import pytest
from desktop import Window, eventually, x_server
from gltf_builder import Gltf, quad, sphere

SIZE = "160x120"
TINT = """
local tint = renderer.program { file = "tint.glsl" }
return { render = function(ctx)
  ctx.enqueue { name = "tint", program = tint, inputs = { src = "@scene.color" }, postProcessing = true }
end }"""
SHADER = "vec4 fragment(vec2 uv) { return texture(src, uv) * vec4(%s, 1.0); }"


@pytest.fixture(scope="module")
def display():
    with x_server() as name:
        yield name


def save_scene(tripod, color=(0.8, 0.3, 0.1), name="it's a.glb"):
    gltf = Gltf()
    ball = gltf.draw(sphere(8), gltf.material(color), {"NORMAL": sphere(8)}, name="ball")
    gltf.draw(quad(z=-1), gltf.unlit((0.1, 0.2, 0.9)))
    gltf.animate((f"/nodes/{ball}/translation", [[0, 0, 0], [0, 1, 0]]), times=(0, 0.2))
    gltf.add(
        "nodes",
        camera=gltf.add("cameras", type="perspective", perspective={"yfov": 1, "znear": 0.1}),
        translation=[0, 0, 4],
    )
    return gltf.save(tripod, name)


@pytest.fixture
def scene(tripod):
    return save_scene(tripod)


@pytest.fixture
def view(tripod, display, scene):
    return lambda *arguments: Window(tripod, display, "view", scene, "--size", SIZE, "--no-panel", *arguments)


def captured_by_printed_command(tripod, window):
    window.press("c")
    tripod.run(*shlex.split(window.hears("tripod capture"))[1:])
    return tripod.load("shot.png")


@pytest.mark.parametrize("profile", ["direct", "readback"])
def test_the_x_server_shows_the_pixels_of_a_capture_through_200_resizes_and_a_minimise(tripod, scene, view, profile):
    sizes = random.Random(7)
    with view("--profile", profile, "--animation", "none") as window:
        window.shows(tripod.picture(scene, "--animation", "none", size=SIZE))
        for step in range(200):
            width, height = sizes.randrange(1, 100) * 2 + step % 2, sizes.randrange(1, 120)
            window.do("windowsize", window.id, width, height)
            # The background is drawn in the far corner only once the swapchain has the new size.
            eventually(lambda: window.pixels()[-1, -1].any(), "a frame")
        window.do("windowunmap", "--sync", window.id, "sleep", 0.3, "windowmap", "--sync", window.id)
        window.do("windowsize", window.id, 201, 133, "windowfocus", "--sync", window.id)
        window.shows(tripod.picture(scene, "--animation", "none", size="201x133"))
        counters = window.close()["counters"]
    assert counters["swapchains_built"] > 100
    assert counters["queue_idle_waits"] == 0
    assert (counters["readbacks"] == 0) == (profile == "direct")


@pytest.mark.parametrize("profile", ["direct", "readback"])
def test_a_screenshot_leaves_out_the_panel_and_moves_neither_time_nor_history(tripod, scene, view, profile):
    frames = [tripod.picture(scene, "--aa", "taa", "--frames", count, size="320x240") for count in (1, 3)]
    with view("--profile", profile, "--paused", "--aa", "taa", "--size", "320x240", "-o", "last.png") as window:
        assert np.array_equal(window.screenshot(tripod), frames[0])
        window.press("Tab")
        eventually(lambda: (window.pixels()[:20, :100] == 255).all(-1).any(), "the panel's text")
        assert np.array_equal(window.pixels()[:, 240:], frames[0][:, 240:, :3])
        assert np.array_equal(window.screenshot(tripod), frames[0])
        window.press("Tab", "period", "period")
        window.shows(frames[1])
        assert window.close()["frames"] == 3
    assert np.array_equal(tripod.load("last.png"), frames[1])


@pytest.mark.parametrize("camera", [("--turntable", 40), ("--camera", 0), ("--ortho", 4)])
def test_the_printed_command_captures_what_the_controls_led_to(tripod, view, camera):
    with view(*camera) as window:
        window.screenshot(tripod)
        window.press("space")
        window.hears("paused")
        start = captured_by_printed_command(tripod, window)
        window.shows(start)
        window.drag(1, (80, 60), (60, 70))
        window.drag(2, (80, 60), (85, 62))
        window.drag(3, (80, 60), (83, 61))
        window.do("click", 5, "keydown", "s", "sleep", 0.2, "keyup", "s")
        window.press("bracketright")
        window.hears("view ")
        moved = captured_by_printed_command(tripod, window)
        window.shows(moved)
        window.press("bracketleft")
        window.hears("view final")
        assert not np.array_equal(window.screenshot(tripod), start)
        window.press("Home")
        window.shows(start)
        window.close()


def test_a_click_names_what_the_probe_command_finds(tripod, scene, view):
    nearest = tripod.json("probe", scene, "80,70", "--size", SIZE)["fragments"][0]
    with view("--paused") as window:
        window.screenshot(tripod)
        window.drag(1, (80, 70), (80, 70))
        assert window.hears("pixel") == "pixel 80,70"
        found = window.hears("won")
        assert '"ball"' in found and found.endswith(f"triangle {nearest['triangle']}")
        window.drag(1, (2, 2), (2, 2))
        assert window.hears("pixel") == "pixel 2,2: no fragment"


def test_saving_reloads_and_an_error_keeps_the_last_good_picture(tripod, scene, view):
    job = ("--feature", tripod.write("tint.lua", TINT))
    tripod.write("tint.glsl", SHADER % "1, 0, 1")
    with view("--paused", *job) as window:
        window.shows(good := tripod.picture(scene, *job, size=SIZE))
        for name, text in [("tint.glsl", SHADER % "oops"), ("tint.lua", "return {"), (scene, "not a scene")]:
            before = (tripod.folder / name).read_bytes()
            tripod.write(name, text)
            window.hears(name)
            eventually(lambda: tuple(window.pixels()[0, 0]) == (0x90, 0x1C, 0x1C), "the error's red band")
            assert np.array_equal(window.screenshot(tripod), good)
            (tripod.folder / name).write_bytes(before)
            window.hears("reloaded")
            window.shows(good)
        tripod.write("tint.glsl", SHADER % "0, 1, 1")
        window.shows(tripod.picture(scene, *job, size=SIZE))
        save_scene(tripod, (0.1, 0.9, 0.1))
        window.shows(tripod.picture(scene, *job, size=SIZE))
        window.close()


def test_a_script_that_fails_later_stops_time_until_it_is_mended(tripod, view):
    script = "return { update = function(dt, time, frame) if frame == %d then error('late fault') end end }"
    with view("--feature", tripod.write("late.lua", script % 3)) as window:
        window.hears("late fault")
        window.press("c")
        assert "--frames=3 " in window.hears("tripod capture")
        tripod.write("late.lua", script % 9)
        window.hears("reloaded")
        window.hears("late fault")
        assert window.close()["frames"] == 9


def test_a_recording_replays_to_the_frame_that_the_window_ended_on(tripod, scene, view):
    with view("--paused", "--record", "walk.txt", "-o", "last.png") as window:
        window.screenshot(tripod)
        window.do("keydown", "s", "keydown", "Left", "key", "period", "period", "period", "sleep", 0.3)
        window.do("keyup", "s", "keyup", "Left")
        window.drag(3, (80, 60), (86, 57))
        window.press("period")
        window.screenshot(tripod)
        frames = window.close()["frames"]
    assert np.array_equal(
        tripod.picture(scene, "--walk", "walk.txt", "--frames", frames, size=SIZE), tripod.load("last.png")
    )
    assert not np.array_equal(tripod.picture(scene, "--frames", frames, size=SIZE), tripod.load("last.png"))


def test_time_stands_still_while_the_window_is_minimised(tripod, view):
    def rows():
        return len((tripod.folder / "rows.csv").read_text().splitlines())

    def unchanged():
        before = rows()
        time.sleep(0.5)
        return rows() == before

    with view("--trace", "rows.csv") as window:
        window.screenshot(tripod)
        window.do("windowunmap", "--sync", window.id)
        eventually(unchanged, "frames to stop")
        stopped_at = rows()
        window.do("windowmap", "--sync", window.id)
        eventually(lambda: rows() > stopped_at, "frames to go on")


def test_closing_before_a_strip_is_written_fails(view):
    with view("--paused", "--strip", "5-6", "-o", "{frame}.png") as window:
        assert "closed" in window.close(code=2)["error"]["message"]
