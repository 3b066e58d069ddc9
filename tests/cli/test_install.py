"""`cmake --install`, used from outside the checkout. tools/check_installs.py tries the slower routes."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import PROGRAM, ROOT
from suites import write_scene

BUILD = PROGRAM.parents[1]


def run(*command, **options):
    finished = subprocess.run(command, capture_output=True, text=True, **options)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout


def cached(name):
    """A setting of the build."""
    return re.search(rf"^{name}:\w+=(.*)", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE)[1]


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Installed in one folder, and then moved to another."""
    if not (BUILD / "lib/libtripod.so").exists():
        pytest.skip("the program is not in a whole build")
    folder = tmp_path_factory.mktemp("installed")
    run(cached("CMAKE_COMMAND"), "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture
def expected(tripod):
    tripod.env |= {"TRIPOD_DEVICE": "software", "TRIPOD_VALIDATE": "0"}
    return tripod.json("capture", write_scene(tripod), "--size=256x256", "-o", "built.png")["captures"][0]["hash"]


def test_the_installed_command_gives_the_same_pixels_with_only_its_own_libraries(tripod, prefix, expected):
    command = [prefix / "bin/tripod", "capture", "scene.lua", "--size=256x256", "-o", "shot.png", "--json"]
    env = tripod.env | {"LD_DEBUG": "files", "LD_DEBUG_OUTPUT": "loaded"}
    assert json.loads(run(*command, cwd=tripod.folder, env=env))["captures"][0]["hash"] == expected
    loaded = re.findall(r"calling init: (.*)", next(tripod.folder.glob("loaded.*")).read_text())
    others = {Path(path).name for path in loaded if not path.startswith(str(prefix))}
    assert loaded and all(re.match(r"ld-linux|lib(c|dl|m|mvec|pthread|resolv|rt|util)\.so", name) for name in others)


def test_a_separate_project_finds_the_package_and_gets_the_same_pixels(tripod, prefix, expected):
    settings = [f"-D{name}={cached(name)}" for name in ("CMAKE_CXX_COMPILER", "CMAKE_CXX_FLAGS", "CMAKE_MAKE_PROGRAM")]
    cmake = cached("CMAKE_COMMAND")
    run(cmake, ROOT / "examples/library", "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}", *settings, cwd=tripod.folder)
    run(cmake, "--build", tripod.folder)
    assert run("./snapshot", "scene.lua", "shot.png", cwd=tripod.folder, env=tripod.env).strip() == expected


def test_features_stubs_and_completions_are_installed_and_no_library_hides_the_systems(prefix):
    for feature in (ROOT / "features").rglob("*.lua"):
        assert (prefix / "share/tripod" / feature.relative_to(ROOT)).read_bytes() == feature.read_bytes()
    for script in ("bash-completion/completions/tripod", "zsh/site-functions/_tripod", "fish/*/tripod.fish"):
        assert "tonemap" in next((prefix / "share").glob(script)).read_text()
    assert all(path.name.startswith("libtripod.") for path in (prefix / "lib").glob("lib*"))


def test_every_library_that_is_installed_has_a_licence(prefix):
    if not all(Path(json.loads(record.read_text())["extracted_package_dir"]).exists() for record in records()):
        pytest.skip("the package cache, which holds the texts, has been cleaned")
    run(sys.executable, ROOT / "tools/licenses.py", ROOT / ".env", prefix)
    folder = prefix / "share/doc/tripod/third-party"
    assert {"lua", "glm", "mesa-lavapipe", "libstdcxx"} <= {path.name for path in folder.iterdir()}


def records():
    return (ROOT / ".env/conda-meta").glob("*.json")


def test_a_library_in_the_working_folder_is_not_loaded(tripod):
    tripod.write("libm.so.6", "not a library")
    tripod.run("--version")


def test_the_conda_recipe_has_the_projects_versions(tripod):
    recipe = (ROOT / "conda/recipe.yaml").read_text()
    pins = dict(re.findall(r"- ([\w-]+)=(.*)", (ROOT / "environment.yml").read_text()))
    wanted = re.findall(r"- ([\w-]+) ([\d.]+)\.\*", recipe)
    assert "mesa-lavapipe" in dict(wanted)
    assert wanted == [(name, pins[name]) for name, _ in wanted]
    assert re.findall(r'"(.*)"', (ROOT / "conda/variants.yaml").read_text()) == [pins["gxx"], pins["sysroot_linux-64"]]
    assert f"version: {tripod.run('--version').stdout.split()[1]}\n" in recipe
