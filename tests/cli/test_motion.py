"""Walks, motion vectors, strips and captures asked for by hand."""

import time

import numpy as np
import pytest
from gltf_builder import ORTHO, PERSPECTIVE, Gltf, pixel_centres, quad
from PIL import Image

SMALL = ("--size", "64x48")
TEMPORAL = ("--aa", "taa", "--exposure", "auto")

# Animation by script, a light that changes, and a shader that reads the time.
BUSY = """
scene.plane { size = 30 }
local box = scene.box { position = { 0, 0.5, 0 }, material = { baseColor = "#d04020" } }
local lamp = scene.light { position = { 0, 3, 2 } }
scene.settings { spawn = { 0, 1.5, 5, 0 }, walk = "0.1:1;1:0:0.5:20:-10" }
function update(dt, time)
  box.rotation = { 0, 90 * time, 0 }
  lamp.intensity = 400 * time
end
function render(ctx)
  ctx.enqueue { name = "pulse", blend = "add",
                program = "vec4 fragment(vec2 uv) { return vec4(uv * frame.time, 0, 0); }" }
end
"""
STILL = "scene.plane { size = 100 } scene.box { position = { 0, 0.5, -12 } }"


def hashes(report):
    return [capture["hash"] for capture in report["captures"]]


def test_a_throttled_run_gives_the_pixels_of_a_free_one(tripod):
    request = ("capture", tripod.write("busy.lua", BUSY), *SMALL, *TEMPORAL, "--strip", "0-3", "-o", "{frame}.png")
    free = hashes(tripod.json(*request))
    start = time.monotonic()
    assert hashes(tripod.json(*request, "--frame-limit", 4)) == free
    assert time.monotonic() - start >= 1
    assert len(set(free)) == 4


@pytest.mark.parametrize("script", [BUSY, STILL], ids=["scripted", "turntable"])
@pytest.mark.parametrize("effects", [TEMPORAL, ("--exposure", "auto"), ("--pass", "motion")], ids=" ".join)
def test_a_frame_of_a_strip_is_a_run_that_ends_there(tripod, script, effects):
    moves = ("--turntable", 200) if script == STILL else ()
    request = ("capture", tripod.write("s.lua", script), *SMALL, *effects, *moves, "-o", "{frame}.npy")
    strip = hashes(tripod.json(*request, "--strip", "3-11/4", "--trace", "every.csv"))
    assert strip[1:] == [hashes(tripod.json(*request, "--frames", k + 1))[0] for k in (7, 11)]


def test_a_walk_follows_its_legs_and_is_rendered_only_where_captured(tripod):
    walk = ("--spawn", "0,1.5,0,0", "--walk", "1:1;1:0:0:90;0.5:1")
    report = tripod.json("capture", tripod.write("s.lua", STILL), *SMALL, *walk, "--frames", 181, "-o", "a.png")
    camera = report["camera"]
    assert np.allclose([camera["eye"], camera["forward"]], [[-2.25, 1.5, -4.5], [-1, 0, 0]])
    ahead = np.reshape(camera["view_projection"], (4, 4)).T @ [-10, 1.5, -4.5, 1]
    assert np.allclose(ahead[[0, 1, 3]], [0, 0, 7.75])
    assert report["counters"]["frames_rendered"] == 1


def test_a_walk_with_no_spawn_starts_at_the_camera(tripod):
    scene = ("run", tripod.write("s.lua", STILL), "--backend", "null", "--eye", "1,2,3", "--target", "5,-1,3")
    camera = tripod.json(*scene, "--walk", "1:1", "--frames", 61)["camera"]
    assert np.allclose([camera["eye"], camera["forward"]], [[5.5, 2, 3], [0.8, -0.6, 0]])


def test_a_recording_replays_to_the_same_pixels(tripod):
    request = ("capture", tripod.write("s.lua", STILL), *SMALL, "--frames", 40, "-o", "a.png")
    walked = tripod.json(*request, "--spawn", "0,1,0,5", "--walk", "0.21:1;1:0.3:1:-33:7", "--record", "walk.txt")
    replayed = tripod.json(*request, "--walk", "walk.txt")
    assert (hashes(replayed), replayed["camera"]) == (hashes(walked), walked["camera"])


def test_the_operators_camera_beats_a_scripts_spawn(tripod):
    report = tripod.json("run", tripod.write("busy.lua", BUSY), "--backend", "null", "--eye", "7,8,9")
    assert report["camera"]["eye"] == [7, 8, 9]


def moving_model(kind):
    """A wall that moves 3 m/s to the right and 1.2 m/s up, by the given means."""
    model, wall, path = Gltf(), quad() * 3, [[0, 0, 0], [3, 1.2, 0]]
    if kind == "node":
        model.animate((f"/nodes/{model.draw(wall, model.unlit())}/translation", path))
    elif kind == "skin":
        joint = model.add("nodes")
        attributes = {"JOINTS_0": [[0] * 4] * 6, "WEIGHTS_0": [[1, 0, 0, 0]] * 6}
        model.draw(wall, model.unlit(), attributes, skin=model.add("skins", joints=[joint]))
        model.animate((f"/nodes/{joint}/translation", path))
    else:
        mesh = model.mesh(wall, model.unlit(), targets=[{"POSITION": model.accessor(path[1:] * 6)}])
        model.animate((f"/nodes/{model.add('nodes', mesh=mesh, weights=[0])}/weights", [0, 1]))
    return model


@pytest.mark.parametrize("kind", ["node", "skin", "morph"])
def test_motion_is_the_change_of_uv_since_the_last_frame(tripod, kind):
    request = (moving_model(kind).save(tripod), *ORTHO, "--pass", "motion")
    assert np.allclose(tripod.values(*request, "--frames", 9)[..., :2], np.array([3, -1.2]) / 60 / 2, atol=1e-5)
    assert not tripod.values(*request)[..., :2].any()


def test_walking_toward_a_wall_spreads_it_from_the_centre(tripod):
    model = Gltf()
    model.draw(quad() * 3, model.unlit())
    motion = tripod.values(model.save(tripod), *PERSPECTIVE, "--walk", "1:1", "--pass", "motion", "--frames", 2)
    x, y = pixel_centres()
    assert np.allclose(motion[..., :2], np.stack([x, -y], -1) / 2 * (4.5 / 60 / 4), atol=1e-5)


BLINK = """
scene.box { size = 4, position = { 0, 0, -3 }, material = { baseColor = 0, unlit = true } }
local spot = scene.box { size = 0.25, position = { 0.5, -0.5, 0 }, material = { baseColor = 1, unlit = true } }
function update(dt, time, frame)
  spot.visible = frame == 2
  if spot.visible then request_capture("blink") end
end
"""


def test_a_blink_stands_out_in_the_worst_tile(tripod):
    request = ("capture", tripod.write("s.lua", BLINK), *ORTHO, "--size", "64x64", "--tonemap", "none")
    captures = tripod.json(*request, "--strip", "0-4", "-o", "{frame}.png")["captures"]
    changes = [capture.get("change") for capture in captures if "name" not in capture]
    assert changes[0] is None
    assert [change["worst_tile"] for change in changes[1:]] == pytest.approx([0, 255 / 16, 255 / 16, 0])
    assert changes[2]["mean"] == pytest.approx(255 / 64)
    assert changes[2]["tile_at"] == [32, 32]


def test_a_script_can_ask_for_its_frame(tripod):
    request = ("capture", tripod.write("s.lua", BLINK), *ORTHO, *SMALL, "-o", "a.png")
    asked, last = tripod.json(*request, "--frames", 5)["captures"]
    assert (asked["name"], asked["frame"], asked["path"], last["path"]) == ("blink", 2, "a-blink.png", "a.png")
    assert hashes(tripod.json(*request, "--frames", 3)) == [asked["hash"]] * 2 != [last["hash"]] * 2


def test_a_name_asked_for_twice_loses_no_picture(tripod):
    scene = tripod.write("s.lua", 'scene.box {} function update() request_capture("x") end')
    paths = tripod.run("capture", scene, *SMALL, "--frames", 2, "-o", "a.png").stdout.split()
    assert sorted(paths) == ["a-x-0001.png", "a-x.png", "a.png"]


def test_a_strip_to_one_webp_is_an_animation_of_its_frames(tripod):
    request = ("capture", tripod.write("busy.lua", BUSY), *SMALL, "--strip", "0-12/6")
    assert tripod.run(*request, "-o", "all.webp").stdout == "all.webp\n"
    tripod.run(*request, "-o", "{frame}.png")
    with Image.open(tripod.folder / "all.webp") as animation:
        animation.seek(2)
        assert np.array_equal(animation.convert("RGBA"), tripod.load("0012.png"))
        assert (animation.n_frames, animation.info["duration"]) == (3, 100)
    assert "{frame}" in tripod.run(*request, "-o", "all.png", code=2).stderr


def test_a_sheet_holds_every_pass_of_every_frame(tripod):
    request = ("capture", tripod.write("busy.lua", BUSY), *SMALL, "--strip", "0-6/6", "--pass", "final,normal")
    tripod.run(*request, "--sheet", "-o", "sheet.png")
    windows = np.lib.stride_tricks.sliding_window_view(tripod.load("sheet.png"), (4, 64, 4))
    for name in tripod.run(*request, "-o", "{pass}{frame}.png").stdout.split():
        assert (windows == tripod.load(name)[32:36]).all((-1, -2, -3)).any(), name
    assert "for eyes" in tripod.run(*request, "--sheet", "-o", "sheet.npy", code=2).stderr


def test_a_strip_that_fails_keeps_every_frame_before_the_failure(tripod):
    script = "local box = scene.box {} function update(dt, time) assert(time < 2.5 * dt or time == 0) end"
    strip = ("--strip", "0-9", "--size", "32x32", "-o", "{frame}.png")
    assert "assertion failed" in tripod.run("capture", tripod.write("scene.lua", script), *strip, code=2).stderr
    assert sorted(path.name for path in tripod.folder.glob("*.png")) == ["0000.png", "0001.png", "0002.png"]
    assert np.array_equal(tripod.load("0002.png"), tripod.load("0000.png"))
