"""The present profiles, on a headless surface: these need no display, so they run wherever a driver has one."""

import json

import numpy as np
import pytest
from gltf_builder import Gltf, quad, sphere

SURFACE = ("--surface", "headless", "--size", "97x61")
PROFILES = ["direct", "readback"]


@pytest.fixture
def scene(tripod):
    gltf = Gltf()
    ball = gltf.draw(sphere(8), gltf.material((0.8, 0.3, 0.1)), {"NORMAL": sphere(8)})
    gltf.draw(quad(z=-1), gltf.unlit((0.1, 0.2, 0.9)))
    gltf.animate((f"/nodes/{ball}/translation", [[0, 0, 0], [6, 0, 0]]))
    return gltf.save(tripod)


def hashes(report):
    return [(capture["frame"], capture["hash"]) for capture in report["captures"]]


@pytest.mark.parametrize("look", [(), ("--aa", "taa", "--exposure", "auto"), ("--pass", "normal")])
def test_both_profiles_save_the_pixels_of_a_capture(tripod, scene, look):
    job = (scene, "--frames", 5, "--turntable", 90, *look)
    expected = tripod.picture(*job, size="97x61")
    assert len(np.unique(expected)) > 20
    for profile in PROFILES:
        tripod.run("view", *job, *SURFACE, "--profile", profile, "-o", f"{profile}.png")
        assert np.array_equal(tripod.load(f"{profile}.png"), expected)


def test_a_strip_and_a_trace_are_those_of_a_capture(tripod, scene):
    job = (scene, "--strip", "1-5/2", "--size", "97x61", "-o", "{frame}.png")
    expected = hashes(tripod.json("capture", *job))
    assert len({digest for _, digest in expected}) == 3
    for profile in PROFILES:
        assert hashes(tripod.json("view", *job, *SURFACE, "--profile", profile, "--trace", "rows.csv")) == expected
        assert len((tripod.folder / "rows.csv").read_text().splitlines()) == 1 + 6


@pytest.mark.parametrize(
    ("profile", "output", "readbacks"),
    [("direct", (), 0), ("direct", ("-o", "a.png"), 1), ("readback", ("-o", "a.png"), 12)],
)
def test_direct_reads_back_only_what_is_saved_and_nothing_drains_the_queue(tripod, scene, profile, output, readbacks):
    counters = tripod.json("view", scene, *SURFACE, "--frames", 12, "--profile", profile, *output)["counters"]
    assert (counters["readbacks"], counters["queue_idle_waits"]) == (readbacks, 0)
    assert (counters["frames_presented"], counters["swapchains_built"]) == (12, 1)
    assert counters["frames_overlapped"] == (11 if profile == "direct" else 0)


def test_frames_in_flight_lose_no_counter_and_keep_their_own_rows(tripod, scene):
    job = (scene, "--frames", 6, "--aa", "taa", "--turntable", 400, "--size", "97x61", "--trace", "rows.jsonl")
    columns = []
    for command in (("run", *job), ("view", *job, *SURFACE, "--profile", "direct")):
        tripod.run(*command)
        rows = map(json.loads, (tripod.folder / "rows.jsonl").read_text().splitlines())
        columns.append([(row["frame"], row["history_rejected"]) for row in rows])
    assert columns[0] == columns[1]
    assert len({rejected for _, rejected in columns[0]}) > 2


@pytest.mark.parametrize(
    ("variable", "flag", "active"),
    [("ReadbackCapture", (), "readback"), ("gpu", (), "direct"), ("readback", ("--profile", "DirectGpu"), "direct")],
)
def test_the_log_and_the_report_name_the_profile_that_the_strongest_source_chose(tripod, scene, variable, flag, active):
    done = tripod.run("view", scene, *SURFACE, "--frames", 1, "--json", *flag, env={"TRIPOD_RENDER_PROFILE": variable})
    assert f"profile: {active}" in done.stderr
    assert f'"profile": "{active}"' in done.stdout


def test_an_unknown_profile_is_an_error(tripod, scene):
    error = tripod.run("view", scene, *SURFACE, "--frames", 1, env={"TRIPOD_RENDER_PROFILE": "fast"}, code=2).stderr
    assert "TRIPOD_RENDER_PROFILE=fast" in error and "readback" in error


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ((), "give --frames"),
        (("--frames", 1, "-o", "depth.npy"), ".png"),
        (("--frames", 1, "--pass", "final,depth"), "one view"),
        (("--strip", "0-1"), "-o"),
    ],
)
def test_what_a_window_cannot_do_is_refused(tripod, scene, arguments, advice):
    assert advice in tripod.run("view", scene, *SURFACE, *arguments, code=2).stderr


def test_with_no_display_it_points_to_capture(tripod, scene):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR"):
        tripod.env.pop(name, None)
    error = tripod.run("view", scene, code=3).stderr
    assert "no display" in error and "tripod capture" in error
