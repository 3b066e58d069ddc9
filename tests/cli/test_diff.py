"""`tripod diff`, on files that other software wrote and on captures."""

import numpy as np
import pytest
from PIL import Image

PRESETS = ["exact", "rounding", "cross-device"]
SCENE = """
scene.sphere {{ material = {{ baseColor = {{ {albedo}, {albedo}, {albedo} }} }} }}
scene.box {{ size = 0.16, position = {{ 0.8, 0.8, 0 }}, visible = {speck} }}
scene.camera {{ eye = {{ 0, 0, 3 }}, target = {{ 0, 0, 0 }}, ortho = 2 }}
"""


def noise(height=48, width=64, channels=3):
    return np.random.default_rng(1).integers(20, 200, (height, width, channels), dtype=np.uint8)


def save(tripod, name, pixels):
    path = tripod.folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(path, lossless=True)
    return name


@pytest.fixture
def pair(tripod):
    """Two pictures that differ in a 10x5 box by 30 levels, and in one pixel by 1."""
    changed = noise()
    changed[4:9, 40:50] += 30
    changed[40, 3] += 1
    return save(tripod, "a.png", noise()), save(tripod, "b.png", changed)


def test_the_same_pixels_in_three_formats_are_identical_and_need_no_device(tripod):
    np.save(tripod.folder / "a.npy", noise())
    for other in (save(tripod, "a.webp", noise()), "a.npy"):
        result = tripod.json("diff", save(tripod, "a.png", noise()), other, env={"TRIPOD_DEVICE": "no such device"})
        assert (result["passed"], result["changed_pixels"], result["psnr"]) == (True, 0, None)


def test_the_statistics_are_those_that_numpy_computes(tripod, pair):
    result = tripod.json("diff", *pair, code=1)
    delta = (tripod.load("b.png") - tripod.load("a.png"))[..., :3]
    assert (result["changed_pixels"], result["max_delta"]) == (51, 30)
    assert result["mean_delta"] == result["mean_change"] == pytest.approx(delta.mean())
    assert result["psnr"] == pytest.approx(10 * np.log10(255**2 / (delta**2).mean()))
    assert [[r["x"], r["y"], r["width"], r["height"]] for r in result["regions"]] == [[40, 4, 10, 5], [3, 40, 1, 1]]
    assert tripod.json("diff", *reversed(pair), code=1)["mean_change"] == pytest.approx(-delta.mean())


def test_json_gives_each_statistic_that_a_tolerance_bounds(tripod, pair):
    result = tripod.json("diff", *pair, "--tolerance", "cross-device", code=1)
    assert (result["outliers"], result["worst_cluster"], result["worst_drift"]) == (50, 50, 1 / 256)
    assert result["outlier_share"] == 50 / (48 * 64)
    assert set(result["tolerance"]) == {"channel", "share", "mean", "cluster", "drift"}


def test_one_sixteen_bit_step_is_a_change(tripod):
    pixels = np.full((8, 8), 30000, np.uint16)
    assert (
        tripod.json("diff", save(tripod, "a.png", pixels), save(tripod, "b.png", pixels + 1), code=1)["max_delta"] < 1
    )


def test_alpha_counts_but_colour_under_zero_alpha_does_not(tripod):
    clear, tinted = np.zeros((2, 8, 8, 4), np.uint8)
    tinted[..., 0] = 200
    tripod.run("diff", save(tripod, "a.png", clear), save(tripod, "b.png", tinted))
    clear[0, 0, 3] = 1
    tripod.run("diff", save(tripod, "a.png", clear), "b.png", code=1)


def test_a_size_mismatch_gives_both_sizes_and_no_measurement(tripod):
    files = save(tripod, "a.png", noise()), save(tripod, "b.png", noise(32, 16))
    text = tripod.run("diff", *files, "-o", "heat.png", code=1).stdout
    assert "64x48" in text and "16x32" in text
    result = tripod.json("diff", *files, code=1)
    assert (result["sizes"], result["changed_pixels"]) == ([[64, 48], [16, 32]], None)


def test_the_heat_map_colours_the_changed_pixels_only(tripod, pair):
    tripod.run("diff", *pair, "-o", "heat.png", code=1)
    coloured = np.ptp(tripod.load("heat.png")[..., :3], axis=2) > 0
    assert (coloured == (tripod.load("a.png") != tripod.load("b.png")).any(axis=2)).all()


def test_the_heat_map_never_replaces_an_input(tripod, pair):
    assert "is an input" in tripod.run("diff", *pair, "-o", "./b.png", code=2).stderr
    assert tripod.json("diff", *pair, code=1)["changed_pixels"] == 51


def test_a_region_a_mask_and_a_band_narrow_the_comparison(tripod, pair):
    assert tripod.json("diff", *pair, "--region", "0,20,64,28", code=1)["changed_pixels"] == 1
    mask = np.full((48, 64), 255, np.uint8)
    mask[40] = 0
    assert tripod.json("diff", *pair, "--mask", save(tripod, "mask.png", mask), code=1)["changed_pixels"] == 50
    dark = (tripod.load("a.png")[..., :3].mean(axis=2) <= 100).sum()
    assert tripod.json("diff", *pair, "--band", "0,100", code=1)["compared_pixels"] == dark


@pytest.mark.parametrize(
    ("option", "value", "message"),
    [("--region", "1,2,3", "X,Y,WIDTH"), ("--band", "250,255", "no pixel"), ("--tolerance", "loose", "cross-device")],
)
def test_a_bad_option_is_an_error_and_not_a_verdict(tripod, pair, option, value, message):
    assert message in tripod.run("diff", *pair, option, value, code=2).stderr


def test_folders_are_compared_by_name_and_a_missing_or_broken_file_fails(tripod):
    for name in ("a/same.png", "b/same.png", "a/deep/changed.png", "a/lost.png", "b/new.png", "a/broken.png"):
        save(tripod, name, noise())
    save(tripod, "b/deep/changed.png", noise() + 1)
    tripod.write("b/broken.png", "text")
    tripod.write("b/notes.txt", "text")
    files = {file["name"]: file for file in tripod.json("diff", "a", "b/", "-o", "heat", code=1)["files"]}
    assert [name for name, file in files.items() if file["passed"]] == ["same.png"]
    assert (files["lost.png"]["failures"], files["new.png"]["failures"]) == (["only in a"], ["only in b/"])
    assert len(files) == 5 and "not a PNG" in files["broken.png"]["failures"][0]
    assert [path.name for path in (tripod.folder / "heat").rglob("*.png")] == ["changed.png.diff.png"]


def test_folders_without_images_do_not_pass(tripod):
    tripod.write("a/notes.txt", "text")
    assert "holds an image" in tripod.run("diff", "a", "a", code=2).stderr


def test_different_requests_are_reported_first(tripod):
    scene = tripod.write("scene.lua", SCENE.format(albedo=0.5, speck="true"))
    tripod.run("capture", scene, "--size", "32x32", "-o", "a.png")
    tripod.run("capture", scene, "--size", "32x32", "-o", "b.png", "--frames", 3, "--exposure", 1)
    assert "different requests" in tripod.run("diff", "a.png", "b.png", code=1).stdout.splitlines()[0]
    assert tripod.json("diff", "a.png", "b.png", code=1)["request_differences"] == [
        {"name": "exposure", "first": "0", "second": "1"},
        {"name": "frames", "first": "1", "second": "3"},
    ]


def test_every_preset_fails_a_slight_change_of_albedo_and_a_small_missing_object(tripod):
    for name, albedo, speck in (("golden", 0.5, "true"), ("paler", 0.52, "true"), ("missing", 0.5, "false")):
        scene = tripod.write("scene.lua", SCENE.format(albedo=albedo, speck=speck))
        tripod.run("capture", scene, "--size", "560x125", "-o", f"{name}.png")
    assert tripod.json("diff", "golden.png", "missing.png", code=1)["changed_pixels"] <= 11 * 11
    for preset in PRESETS:
        tripod.run("diff", "golden.png", "paler.png", "--tolerance", preset, code=1)
        tripod.run("diff", "golden.png", "missing.png", "--tolerance", preset, code=1)


def test_flip_matches_the_published_figure(tripod, assets):
    result = tripod.json("diff", assets / "flip/tree-ref.png", assets / "flip/tree-test.png", "--flip", code=1)
    assert result["flip_mean"] == pytest.approx(0.133285, abs=1e-4)
