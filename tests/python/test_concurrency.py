"""Lazy strips, threads, interrupts and forks."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import tripod

SMALL = {"size": (24, 16), "turntable": 90}
ENDLESS = range(10**9)


def test_a_strip_yields_the_captures_of_its_frames_and_the_renderer_stays_usable_meanwhile(sliding):
    renderer = tripod.Renderer(passes="final,depth", **SMALL)
    seen = []
    for frame in renderer.strip(sliding, range(2, 30, 9)):
        assert frame == renderer.capture(sliding, frames=frame.index + 1)
        seen.append(frame.index)
    assert seen == [2, 11, 20, 29]


def test_a_strip_renders_only_a_few_frames_ahead_and_stops_when_dropped(folder):
    (folder / "fuse.lua").write_text("scene.box {}\nfunction update(_, _, frame) assert(frame < 12, 'too far') end")
    threads = threading.active_count()
    frames = tripod.strip("fuse.lua", ENDLESS, workers=2, output="{frame}.png", **SMALL)
    assert [frame.index for frame in itertools.islice(frames, 2)] == [0, 1]
    tripod.batch("still.lua", [{}] * 30, **SMALL)  # Time for it to run ahead, if it would.
    assert threading.active_count() == threads + 1
    del frames
    assert threading.active_count() <= threads
    assert 2 <= len(list(Path().glob("*.png"))) < 12


def test_a_strip_raises_its_error_after_the_frames_before_it(folder):
    (folder / "fuse.lua").write_text("scene.box {}\nfunction update(_, _, frame) assert(frame < 12, 'too far') end")
    seen = []
    with pytest.raises(tripod.InputError, match="too far"):
        seen.extend(frame.index for frame in tripod.strip("fuse.lua", ENDLESS, workers=2, **SMALL))
    assert seen == list(range(len(seen))) != []


def test_threads_that_share_a_renderer_each_get_their_own_picture(sliding):
    renderer = tripod.Renderer()

    def capture(i):
        return renderer.capture([sliding, "still.lua"][i % 2], size=(16 + i, 16))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(capture, range(12))) == list(map(capture, range(12)))


@pytest.mark.parametrize(
    "call", ["capture('still.lua', frames=10**9, gpu_profile=True", "batch('still.lua', [{}] * 10**5"]
)
def test_other_threads_run_during_a_render_and_ctrl_c_ends_it(python, call):
    code = f"""if True:
        import os, signal, threading, time, tripod
        signal.signal(signal.SIGINT, signal.default_int_handler)
        expected = tripod.capture("still.lua", size=(8, 8))
        def interrupt():
            while threading.active_count() < 3:
                time.sleep(0.01)
            time.sleep(0.3)
            os.kill(os.getpid(), signal.SIGINT)
        threading.Thread(target=interrupt).start()
        try:
            tripod.{call}, size=(8, 8), samples=64)
        except KeyboardInterrupt:
            print(tripod.capture("still.lua", size=(8, 8)) == expected)
    """
    assert python("-c", code) == "True\n"


def test_a_fork_works_before_the_first_use_and_is_refused_clearly_after_it(python):
    code = """if True:
        import os, sys, tripod
        renderer = tripod.Renderer(size=(8, 8))
        for _ in range(2):
            if os.fork() == 0:
                try:
                    print(renderer.capture("still.lua"))
                except tripod.DeviceError as error:
                    print(error)
                renderer.close()
                sys.exit()
            assert os.wait()[1] == 0
            unfinished = renderer.strip("still.lua", range(10**9))
            next(unfinished)
            renderer.capture("still.lua")
    """
    before, after = python("-c", code).splitlines()
    assert before == "<Frame final: uint8[8, 8, 4]>"
    assert "forked" in after and "spawn" in after
