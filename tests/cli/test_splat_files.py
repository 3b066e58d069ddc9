"""Reading Gaussian splats from .ply, as trainers and editors write it."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from splat_reference import plain_splats, ply, random_cloud

COLUMNS = random_cloud(40).columns()
CLEAN = ply(COLUMNS)
FACES = "element face 2\nproperty list uchar int vertex_indices\n"
BINARY_FACES = (b"\x03" + bytes(12)) * 2
XYZ = {name: COLUMNS[name] for name in "xyz"}


def save(tripod, data, name="cloud.ply"):
    (tripod.folder / name).write_bytes(data)
    return name


def without(name):
    return ply({key: values for key, values in COLUMNS.items() if key != name})


def test_every_spelling_of_a_file_gives_the_same_pixels(tripod):
    extra = {"red": np.zeros(40, "u1")} | COLUMNS | {"label": np.full(40, -3, "i2")}
    spellings = {
        "big-endian": ply(COLUMNS, ">"),
        "text": ply(COLUMNS, "text"),
        "text from Windows": b"\xef\xbb\xbf" + ply(COLUMNS, "text", "\r\n", before=(FACES, b"3 0 1 2\r\n\r\n0\r\n")),
        "CRLF header": ply(COLUMNS, newline="\r\n", before=("comment end_header\n\nobj_info x\n", b"")),
        "reversed": ply(dict(reversed(COLUMNS.items()))),
        "doubles": ply({name: values.astype("f8") for name, values in COLUMNS.items()}, ">"),
        "extras": ply(extra, before=(FACES, BINARY_FACES), after=("element camera 1\nproperty float f\n", bytes(4))),
    }
    expected = tripod.values(save(tripod, CLEAN), size="32x32")
    assert expected[..., :3].std() > 0.02
    for name, data in spellings.items():
        assert_array_equal(tripod.values(save(tripod, data, "other.PLY"), size="32x32"), expected, name)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b"solid cube\n", "not a PLY file"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        (CLEAN[:200], "no end_header"),
        (CLEAN[:-300], "holds 38 of the 40 rows"),
        (CLEAN.replace(b"vertex 40", b"vertex 150000000"), "holds 40 of the 150000000 rows"),
        (CLEAN.replace(b"vertex 40", b"vertex 4000000000"), "past the limit"),
        (CLEAN.replace(b"vertex 40", b"vertex -1"), "line 3: expected `element NAME COUNT`"),
        (CLEAN.replace(b"vertex 40", b"vertex 0"), "holds no splats"),
        (CLEAN.replace(b"float x", b"half x"), 'line 4: "half" is not a PLY type'),
        (ply(COLUMNS, "text")[:-20], "line 103: it ends before"),
        (ply(COLUMNS, "text").replace(b"0.", b"0,"), "line 64: .* use decimal points"),
        (ply(XYZ), "plain point cloud"),
        (ply(XYZ, after=(FACES, BINARY_FACES)), "plain mesh"),
        (ply({"packed_position": COLUMNS["x"]}), "compressed splats are not supported"),
        (without("rot_3"), "no property rot_3"),
        (without("f_rest_44"), "44 f_rest properties"),
        (ply(COLUMNS | {"x": np.full(40, np.nan, "f4")}), "every splat"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(tripod, data, message):
    assert re.search(rf"cloud\.ply: .*{message}", tripod.run("info", save(tripod, data), code=2).stderr)


def test_splats_that_are_not_finite_are_counted_and_left_out(tripod):
    spoilt = {name: values.copy() for name, values in COLUMNS.items()}
    for row, name in enumerate(["x", "opacity", "scale_1", "rot_2", "f_dc_0", "f_rest_44"]):
        spoilt[name][row] = np.inf if name in ("scale_1", "f_dc_0") else np.nan
    rest = tripod.values(save(tripod, ply({name: values[6:] for name, values in COLUMNS.items()})))
    assert_array_equal(tripod.values(save(tripod, ply(spoilt))), rest)
    report = tripod.json("run", "cloud.ply", "--backend", "null")
    assert report["counters"]["non_finite_splats"] == 6
    assert "6 of its 40 splats" in report["warnings"][0]


def test_infinite_logarithms_are_a_flat_splat_and_an_opaque_one(tripod):
    columns = plain_splats([0, 0, 0], 1).columns() | {"opacity": np.float32([np.inf]), "scale_2": np.float32([-np.inf])}
    assert tripod.picture(save(tripod, ply(columns)), "--background", "transparent")[32, 32, 3] > 250


def test_info_describes_the_cloud(tripod):
    info = tripod.json("info", save(tripod, ply(random_cloud(40).with_degree(2).columns())))
    assert (info["counts"]["splats"], info["counts"]["points"]) == (40, 0)
    assert info["splat_clouds"] == [
        {"mesh": 0, "splats": 40, "harmonics_degree": 2, "color_space": "srgb", "sorted_by": "depth"}
    ]


@pytest.mark.parametrize("comment", ["", "comment Vertical Axis: z\n"])
def test_a_capture_keeps_the_coordinates_of_its_file(tripod, comment):
    scene = save(tripod, ply(plain_splats([1, 2, 3], 1).columns(), before=(comment, b"")))
    assert_allclose(tripod.json("info", scene)["bounds"]["center"], [1, 2, 3], atol=1e-6)


@pytest.mark.parametrize(("up", "rotation"), [([0, -5, 0], "0, 0, 180"), ([0, 0, 5], "-90, 0, 0")])
def test_a_script_stands_a_capture_upright(tripod, up, rotation):
    cloud = save(tripod, ply(plain_splats(up, 1).columns()))
    scene = tripod.write("upright.lua", f'scene.load("{cloud}", {{ rotation = {{ {rotation} }} }})')
    assert_allclose(tripod.json("info", scene)["bounds"]["center"], [0, 5, 0], atol=1e-6)
