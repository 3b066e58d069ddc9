"""A capture from Python is the command's, with the same pixels, reports and errors."""

import ast
import io
import os
import pickle
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import tripod

SIZE = (48, 32)


def test_one_line_gives_the_commands_picture_and_values(command):
    frame = tripod.capture("still.lua", size=SIZE, passes=["final", "depth", "id"], eye=(1, 2.5, 4), no_post=True)
    flags = ["capture", "still.lua", "--size", "48x32", "--eye", "1,2.5,4", "--no-post"]
    report = command(*flags, "-o", "final.png")
    command(*flags, "--pass", "depth,id", "-o", "{pass}.npy")
    color, depth, ids = frame.values()
    assert (color.dtype, color.shape, depth.dtype, depth.shape) == (np.uint8, (32, 48, 4), np.float32, (32, 48))
    assert np.array_equal(color, np.asarray(Image.open("final.png").convert("RGBA")))
    assert np.array_equal(depth, np.load("depth.npy")) and np.array_equal(ids, np.load("id.npy"))
    assert frame.report["captures"][0]["hash"] == report["captures"][0]["hash"]
    assert frame.report["camera"] == report["camera"]


@pytest.mark.parametrize(("values", "types"), [(True, ["float32"] * 2), (False, ["uint8"] * 2)])
def test_values_chooses_numbers_or_pictures_for_every_pass(values, types):
    frame = tripod.capture("still.lua", size=SIZE, passes="final,depth", values=values)
    assert [array.dtype.name for array in frame.values()] == types


def test_an_output_is_written_in_place_of_arrays():
    name = Path(os.fsdecode(b"caf\xe9.png"))
    frame = tripod.capture("still.lua", size=SIZE, output=name)
    assert len(frame) == 0
    assert np.array_equal(tripod.load_image(name)[..., :3], tripod.capture("still.lua", size=SIZE)["final"][..., :3])


@pytest.mark.parametrize(
    ("scene", "options", "kind"),
    [
        ("absent.glb", {}, tripod.InputError),
        ("still.lua", {"fov": 200}, tripod.InputError),
        ("still.lua", {"pass": "dept"}, tripod.InputError),
        ("still.lua", {"backend": "null"}, tripod.DeviceError),
        ("still.lua", {"assert": "triangles_submitted<1"}, tripod.CheckFailedError),
        ("still.lua", {"eye": "0,9,0", "target": "1,20,0"}, tripod.EmptyViewError),
    ],
)
def test_an_error_is_the_commands_and_pickles(command, scene, options, kind):
    flags = [word for name, value in options.items() for word in (f"--{name}", value)]
    expected = command("capture", scene, "--size", "8x8", "-o", "x.png", *flags)["error"]
    with pytest.raises(kind) as caught:
        tripod.capture(scene, size=(8, 8), **options)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (type(error), error.code, str(error)) == (kind, expected["code"], expected["message"])
    assert (error.result is not None) == (expected["code"] in (1, 4))


def test_a_misspelt_keyword_is_refused():
    with pytest.raises(tripod.InputError, match='no option "sise"'):
        tripod.capture("still.lua", sise=SIZE)


def test_a_reports_warnings_are_pythons_and_point_at_the_caller():
    with pytest.warns(tripod.RenderWarning, match="nothing lights the scene") as warned:
        tripod.capture("still.lua", size=SIZE, env="none")
    assert warned[0].filename == __file__


def test_a_renderers_options_are_defaults_that_a_call_overrides_without_changing_them():
    with tripod.Renderer(size=(8, 6), orbit=(0, 60), values=True) as renderer:
        assert renderer.capture("still.lua", size=SIZE, eye=(0, 2, 4))["final"].shape == (32, 48, 4)
        for same in (renderer, pickle.loads(pickle.dumps(renderer))):
            assert same.capture("still.lua") == tripod.capture("still.lua", size=(8, 6), orbit=(0, 60), values=True)


def test_arrays_outlive_their_renderer_and_are_writable():
    with tripod.Renderer(size=SIZE) as renderer:
        arrays = [renderer.capture("still.lua")["final"], renderer.batch("still.lua", [{}, {}])["final"][1]]
    for array in arrays:
        assert np.array_equal(array, tripod.capture("still.lua", size=SIZE)["final"])
        array[:] = 0


def test_results_show_in_a_notebook():
    frame = tripod.capture("still.lua", size=SIZE)
    assert np.array_equal(np.asarray(Image.open(io.BytesIO(frame._repr_png_())).convert("RGBA")), frame["final"])
    depths = tripod.batch("still.lua", [{"orbit": (60 * i, 60)} for i in range(6)], size=SIZE, passes="depth")
    sheet = np.asarray(Image.open(io.BytesIO(depths._repr_png_())).convert("L"))
    assert np.array_equal(sheet[32:, 48:96] > 0, np.isfinite(depths["depth"][5]))


def test_probe_info_and_devices_give_the_commands_json(command, sliding):
    assert tripod.probe(sliding, (24, 16), size=SIZE) == command("probe", sliding, "24,16", "--size", "48x32")
    assert tripod.info(sliding) == command("info", sliding)
    assert tripod.devices() == command("devices")["devices"]


def test_diff_gives_the_commands_json_for_frames_files_and_folders(command):
    frames = [tripod.capture("still.lua", size=SIZE, exposure=stops) for stops in (0, 0.5)]
    for name, frame in zip("ab", frames, strict=True):
        tripod.save_image(f"{name}/shot.png", frame)
    options = {"flip": True, "region": (0, 0, 40, 30)}
    expected = command("diff", "a/shot.png", "b/shot.png", "--flip", "--region", "0,0,40,30")
    assert expected["request_differences"] and not expected["passed"]
    assert tripod.diff(*frames, **options).report == expected == tripod.diff("a/shot.png", frames[1], **options).report
    assert tripod.diff("a", "b").report == command("diff", "a", "b")
    assert tripod.diff(frames[0]["final"][::2], frames[1]["final"][::2], tolerance="channel=255").passed
    with pytest.raises(tripod.InputError, match="uint8, uint16"):
        tripod.diff(np.zeros((2, 2)), np.zeros((2, 2)))


def test_the_stub_describes_the_native_module():
    def names(body):
        return {node.name for node in body if isinstance(node, ast.FunctionDef | ast.ClassDef)} - {"__init__"}

    stub = ast.parse(Path(tripod.__file__).with_name("_native.pyi").read_text())
    pairs = [(node, getattr(tripod._native, node.name)) for node in stub.body if isinstance(node, ast.ClassDef)]
    for node, native in [(stub, tripod._native), *pairs]:
        assert names(node.body) == {name for name in vars(native) if not name.startswith("_")}
