"""Runs with no picture, counters, traces, timings, time-outs and noise."""

import csv
import itertools
import json
import threading

import numpy as np
import pytest

SMALL = ("--size", "16x16")
BOX = "scene.box {}"

# From frame 2 on, a pass counts the frame's index once for each pixel.
COUNTING = """
scene.box {}
function render(ctx)
  if ctx.frame < 2 then return end
  ctx.enqueue { name = "tally", kind = "compute", size = { 4, 4 }, counters = { n = "late", m = "time" },
                program = "void compute(ivec2 pixel) { count(n, frame.index); count(m, 1); }" }
end
"""


def test_a_run_renders_every_frame_and_reads_nothing_back(tripod):
    scene = tripod.write("s.lua", BOX)
    one = tripod.json("capture", scene, *SMALL, "-o", "a.png")["counters"]
    run = tripod.json("run", scene, *SMALL, "--frames", 5)
    assert (one["readbacks"], run["counters"]["readbacks"], run["captures"]) == (1, 0, [])
    assert run["counters"]["pixels_shaded"] == 5 * one["pixels_shaded"] > 0
    assert run["counter_sources"].keys() == run["counters"].keys()
    assert (run["counter_sources"]["pixels_shaded"], run["counter_sources"]["readbacks"]) == ("device", "host")


def test_the_null_backend_never_loads_vulkan(tripod):
    request = ("run", tripod.write("s.lua", COUNTING), *SMALL, "--frames", 3)
    logged = {"LD_DEBUG": "files"}
    assert "libvulkan" in tripod.run(*request, env=logged).stderr
    assert "vulkan" not in tripod.run(*request, "--backend", "null", env=logged).stderr


def test_without_a_device_what_it_would_count_is_not_measured(tripod):
    request = ("run", tripod.write("s.lua", COUNTING), "--backend", "null", "--frames", 3)
    report = tripod.json(*request, "--gpu-profile", "--trace", "t.jsonl")
    assert (report["device"]["kind"], report["timings"]) == ("null", None)
    for name, source in report["counter_sources"].items():
        assert (report["counters"][name] is None) == (source == "device"), name
    row = json.loads((tripod.folder / "t.jsonl").read_text().splitlines()[-1])
    assert (row["late"], row["gpu_ms"], row["pixels_shaded"]) == (None, None, None)
    assert "not measured" in tripod.run(*request, "--assert", "nan_pixels<=0", code=1).stderr


def test_only_a_run_that_lists_null_falls_through_to_it(tripod):
    scene, absent = tripod.write("s.lua", BOX), ("--device", "no such device")
    assert tripod.json("run", scene, *SMALL, "--backend", "vulkan,null")["device"]["kind"] != "null"
    assert tripod.json("run", scene, *absent, "--backend", "vulkan,null")["device"]["kind"] == "null"
    tripod.run("run", scene, *absent, code=3)
    tripod.run("capture", scene, *absent, "--backend", "vulkan,null", "-o", "a.png", code=3)
    tripod.run("capture", scene, "--backend", "null", "-o", "a.png", code=3)
    assert not (tripod.folder / "a.png").exists()


def test_a_step_of_zero_follows_the_wall_clock_in_a_run_only(tripod):
    request = (tripod.write("s.lua", BOX), "--fixed-step", 0, "--frames", 3)
    walk = ("--spawn", "0,0,0,0", "--walk", "1000:1", "--frame-limit", 10)
    assert tripod.json("run", *request, *walk, "--backend", "null")["camera"]["eye"][2] <= -0.2 * 4.5
    tripod.run("capture", *request, "-o", "a.png", code=2)


def test_a_trace_holds_each_value_against_its_own_frame(tripod):
    scene = tripod.write("s.lua", COUNTING)
    report = tripod.json("run", scene, *SMALL, "--frames", 5, "--trace", "t.csv", "--trace", "t.jsonl")
    with open(tripod.folder / "t.csv") as file:
        table = list(csv.DictReader(file))
    lines = [json.loads(line) for line in (tripod.folder / "t.jsonl").read_text().splitlines()]
    assert [row["late"] for row in table] == ["", "", "32", "48", "64"]
    assert [{name: float(cell) for name, cell in row.items() if cell} for row in table] == lines
    assert [(row["frame"], row["time"]) for row in lines] == [(k, k * (1 / 60)) for k in range(5)]
    assert (lines[-1]["counter:time"], report["counters"]["late"]) == (16, 144)


def test_a_failed_run_leaves_an_earlier_trace_and_its_inputs(tripod):
    scene, walk = tripod.write("s.lua", BOX), tripod.write("walk.csv", "1:1")
    tripod.run("run", scene, "--walk", walk, "--trace", walk, "--backend", "null", code=2)
    tripod.run("run", scene, "--camera", "none", "--trace", walk, "--backend", "null", code=2)
    assert (tripod.folder / walk).read_text() == "1:1"


def test_the_profile_summarises_the_timeline(tripod):
    request = ("run", tripod.write("s.lua", COUNTING), *SMALL, "--frames", 22)
    timings = {each["pass"]: each for each in tripod.json(*request, "--trace", "t.json")["timings"]}
    events = json.loads((tripod.folder / "t.json").read_text())["traceEvents"]
    durations = sorted(event["dur"] / 1000 for event in events if event["name"] == "tally")
    assert (timings["tally"]["frames"], timings["scene.shade"]["frames"]) == (20, 22)
    assert timings["tally"]["median_ms"] == pytest.approx(np.median(durations), rel=1e-3)
    assert timings["tally"]["p95_ms"] == pytest.approx(durations[18], rel=1e-3)
    assert "tally" in tripod.run(*request, "--gpu-profile").stdout


@pytest.mark.parametrize(
    ("condition", "code"),
    [("<=3", 0), ("<3", 1), (" >= 3", 0), (">3", 1), ("==3", 0), ("==2", 1), ("!=3", 1), ("=<3", 2), ("", 2)],
)
def test_an_assertion_is_a_gate(tripod, condition, code):
    scene = tripod.write("s.lua", BOX)
    tripod.run(
        "run",
        scene,
        "--backend",
        "null",
        "--assert",
        "flat_normals<1",
        "--assert",
        f"passes_scheduled{condition}",
        code=code,
    )


def test_a_capture_asserts_on_every_frame_and_still_writes_its_picture(tripod):
    request = ("capture", tripod.write("s.lua", COUNTING), *SMALL, "--frames", 4, "-o", "a.png")
    assert "it is 80" in tripod.json(*request, "--assert", "late<=79", code=1)["error"]["message"]
    assert (tripod.folder / "a.png").exists()
    message = tripod.run(*request, "--assert", "lat<=0", code=2).stderr
    assert "late" in message
    assert "nan_pixels" in message


def test_a_timeout_ends_a_run_that_is_stuck_in_one_step(tripod):
    scene = tripod.write("s.lua", 'string.find(("a"):rep(200), ("a*"):rep(40) .. "b")')
    assert "timed out" in tripod.json("run", scene, "--backend", "null", "--timeout", 0.1, code=3)["error"]["message"]


NOISE = ("--size", "32x32", "--runs", 3, "--region", "8,8,16,16", "--band", "0,100")


def test_noise_reads_zero(tripod):
    report = tripod.json(
        "noise", tripod.write("s.lua", BOX), *NOISE, "--aa", "taa", "--exposure", "auto", "--frames", 4
    )
    assert (report["runs"], report["distinct"], report["changed_pixels"]) == (3, 1, {"closest": 0, "furthest": 0})
    assert [report[name]["spread"] for name in ("frame_mean", "region_mean", "band_count")] == [0, 0, 0]


def test_noise_sees_a_scene_that_differs_from_run_to_run(tripod):
    def write_scene(count):
        tripod.write("next.lua", f"scene.box {{ material = {{ baseColor = '#0000{count % 251:02x}', unlit = true }} }}")
        (tripod.folder / "next.lua").replace(tripod.folder / "s.lua")

    def keep_changing():
        for count in itertools.takewhile(lambda _: not done.wait(0.01), itertools.count(1)):
            write_scene(count)

    write_scene(0)
    done = threading.Event()
    threading.Thread(target=keep_changing).start()
    try:
        report = tripod.json("noise", "s.lua", *NOISE, "--tonemap", "none", code=1)
    finally:
        done.set()
    assert report["distinct"] > 1
    assert report["changed_pixels"]["furthest"] > 100
    assert report["region_mean"]["spread"] > report["frame_mean"]["spread"] > 0


def test_noise_passes_on_a_runs_error(tripod):
    assert "missing.glb" in tripod.run("noise", "missing.glb", code=2).stderr


def test_a_script_that_fails_in_a_later_frame_loses_no_earlier_picture(tripod):
    scene = tripod.write("s.lua", BOX + "\nfunction update(_, _, frame) assert(frame < 3, 'worn out') end")
    assert "worn out" in tripod.run("capture", scene, *SMALL, "--strip", "0-5", "-o", "out/{frame}.png", code=2).stderr
    assert sorted(path.stem for path in (tripod.folder / "out").iterdir()) == ["0000", "0001", "0002"]
