"""When the machine misbehaves, a run ends in the right picture or a clear error, and earlier files stay whole."""

import resource
import signal
import time

import numpy as np
import pytest
from test_failures import refusal
from test_same_bytes import OPTIONS, scene, shoot  # noqa: F401


def test_eight_processes_fill_and_trim_one_cache(tripod, scene):  # noqa: F811
    expected = shoot(tripod, scene)
    # So small that each process evicts what the others are reading.
    cramped = {"TRIPOD_CACHE_DIR": str(tripod.folder / "cache"), "TRIPOD_CACHE_MB": "1", "TRIPOD_VALIDATE": "0"}
    racers = [tripod.start("capture", scene, "-o", f"{n}.png", *OPTIONS, env=cramped) for n in range(8)]
    assert [(racer.communicate(), racer.returncode)[1] for racer in racers] == [0] * 8
    assert {(tripod.folder / f"{n}.png").read_bytes() for n in range(8)} == {expected}


def test_a_kill_while_writing_leaves_each_file_old_or_new_and_whole(tripod):
    box = tripod.write("scene.lua", "scene.box {}")
    job = ("capture", box, "--size", "1024x1024", "--pass", "normal", "--strip", "0-39", "-o", "out/{frame}.npy")
    expected = tripod.values(box, "--pass", "normal", size="1024x1024")
    paths = [tripod.folder / tripod.write(f"out/{frame:04}.npy", "earlier") for frame in range(40)]
    with tripod.start(*job) as process:
        while not list(paths[0].parent.glob(".tripod-*")) and process.poll() is None:
            time.sleep(0.0005)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    for path in paths:
        assert path.read_bytes() == b"earlier" or np.array_equal(np.load(path), expected)


@pytest.mark.parametrize("option", ["-o", "--trace"])
def test_a_full_disk_is_an_error_that_says_so(tripod, option):
    name = "full.png" if option == "-o" else "full.csv"
    (tripod.folder / name).symlink_to("/dev/full")
    box = tripod.write("scene.lua", "scene.box {}")
    arguments = ("capture", box, "-o", name) if option == "-o" else ("run", box, "--trace", name)
    assert "No space left" in tripod.json(*arguments, "--size", "32x32", code=2)["error"]["message"]


def test_a_cache_on_a_full_disk_costs_only_time(tripod, scene):  # noqa: F811
    expected = shoot(tripod, scene)
    room = len(expected) + 1024
    tripod.env["TRIPOD_CACHE_DIR"] = str(tripod.folder / "cache")
    limit = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))}
    tripod.run("capture", scene, "-o", "cramped.png", *OPTIONS, **limit)
    assert (tripod.folder / "cramped.png").read_bytes() == expected
    assert shoot(tripod, scene) == expected


def test_running_out_of_device_memory_is_an_error_that_says_so(tripod):
    hoard = """
    local big = renderer.target { name = "big", format = "rgba32f", size = { 16384, 16384 }, persistent = true }
    return { render = function(ctx)
      ctx.enqueue { name = "fill", program = "vec4 fragment(vec2 uv) { return vec4(1); }", output = big }
    end }"""
    if tripod.env["TRIPOD_DEVICE"] != "software":
        pytest.skip("only the software device's memory can be capped")
    cap = 3 << 30
    limit = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))}
    box = tripod.write("scene.lua", "scene.box {}")
    assert "memory" in refusal(tripod, box, "--feature", tripod.write("hoard.lua", hoard), code=3, **limit)


@pytest.mark.parametrize(
    "hook",
    [
        "while true do string.rep('a', 1e6):find('b') end",
        """ctx.enqueue { name = "spin", program = [[vec4 fragment(vec2 uv) {
             vec2 z = uv;
             while (z.x >= 0.0) while (z.y >= 0.0) while (z.x + z.y >= 0.0) z = abs(sin(z.yx + uv));
             return z.xyxy; }]] }""",
    ],
    ids=["script", "shader"],
)
def test_a_timeout_ends_what_never_would(tripod, hook):
    feature = tripod.write("spin.lua", f"return {{ render = function(ctx) {hook} end }}")
    box = tripod.write("scene.lua", "scene.box {}")
    message = refusal(tripod, box, "--feature", feature, "--timeout", 2, "--size", "512x512", code=3)
    assert "timed out" in message or "time-out" in message
