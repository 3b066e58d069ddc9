"""The pytest plugin, run as a project would run it."""

from pathlib import Path

import numpy as np
import pytest

import tripod
from tripod.golden import Golden

TEST = """
import pytest, tripod

@pytest.mark.parametrize("side", ["a/b"])
def test_still(golden, side):
    golden(tripod.capture("still.lua", size=(24, 16), passes=["final", "depth"], exposure=EXPOSURE))
"""


def test_a_golden_fails_while_missing_is_written_by_the_flag_and_catches_a_change(python, folder, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")

    def run(exposure, *flags, code=0):
        (folder / "test_shots.py").write_text(TEST.replace("EXPOSURE", str(exposure)))
        return python("-B", "-m", "pytest", "-p", "pytest_tripod", "--basetemp=tmp", *flags, code=code)

    assert "missing" in run(0, code=1)
    assert not Path("goldens").exists()
    run(0, "--update-goldens")
    assert sorted(path.suffix for path in Path("goldens/test_shots").iterdir()) == [".exr", ".png"]
    failure = run(0.1, code=1)
    assert '"exposure": "0" against "0.1"' in failure
    assert len(list(Path("tmp").glob("golden0/*.png"))) == 2
    run(0.1, "-o", "golden_tolerance=channel=20")


def test_the_plugin_does_not_import_tripod(python):
    assert python("-c", "import pytest_tripod, sys; print({'tripod', 'numpy'} & set(sys.modules))") == "set()\n"


@pytest.fixture
def make_golden(folder):
    return lambda **options: Golden(folder / "goldens", "case", lambda: folder / "evidence", **options)


@pytest.mark.parametrize(("shape", "dtype"), [((3, 5), "u4"), ((3, 5, 2), "f4"), ((3, 5, 4), "f4"), ((3, 5, 3), "u2")])
def test_an_array_of_any_pass_is_kept_exactly(make_golden, shape, dtype):
    array = (np.random.default_rng(0).random(shape) * 60000).astype(dtype)
    make_golden(update=True)(array)
    make_golden()(array)
    array[1, 1] += 1
    with pytest.raises(AssertionError, match="different"):
        make_golden()(array)


def test_an_update_rewrites_only_what_fails(make_golden, folder):
    path, grey = folder / "goldens/case.png", np.full((4, 4), 100, np.uint8)
    make_golden(update=True)(grey)
    make_golden(update=True)(grey + 1, tolerance="channel=1")
    assert np.array_equal(tripod.load_image(path), grey)
    path.write_text("version https://git-lfs.github.com/spec/v1")
    with pytest.raises(AssertionError, match="case.png"):
        make_golden()(grey)
    make_golden(update=True)(grey + 9)
    assert np.array_equal(tripod.load_image(path), grey + 9)


def test_two_comparisons_cannot_share_a_golden(make_golden):
    golden = make_golden(update=True)
    golden(np.zeros((2, 2), np.uint8))
    golden(np.ones((2, 2), np.uint8), "other")
    with pytest.raises(tripod.InputError, match="give each comparison a name"):
        golden(np.ones((2, 2), np.uint8))
