"""Imports the package from the build folder, and runs it on the software device under the validation layers."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("TRIPOD_TEST_PROGRAM", ROOT / "build/release/bin/tripod"))
PACKAGES = str(PROGRAM.parents[1] / "python")

for name in [name for name in os.environ if name.startswith("TRIPOD_") and not name.startswith("TRIPOD_TEST_")]:
    del os.environ[name]
os.environ |= {
    "TRIPOD_VALIDATE": os.environ.get("TRIPOD_TEST_VALIDATE", "1"),
    "TRIPOD_DEVICE": os.environ.get("TRIPOD_TEST_DEVICE", "software"),
    "TRIPOD_CACHE_DIR": os.environ.get("TRIPOD_TEST_CACHE", str(ROOT / "build/test-cache")),
    "PYTHONPATH": PACKAGES,
}
sys.path[:0] = [PACKAGES, str(ROOT / "tests/cli")]

STILL_LIFE = """
scene.plane { size = 4, material = { baseColor = "#808890" } }
scene.box { name = "box", position = { -0.7, 0.5, 0 }, material = { baseColor = "#c04030" } }
scene.sphere { name = "ball", position = { 0.7, 0.5, 0 }, segments = 12 }
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test works in a folder of its own, which holds still.lua."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "still.lua").write_text(STILL_LIFE)
    return tmp_path


@pytest.fixture
def command():
    """Runs the command, and returns its JSON."""

    def run(*arguments):
        done = subprocess.run([PROGRAM, *map(str, arguments), "--json"], capture_output=True, timeout=600)
        return json.loads(done.stdout)

    return run


@pytest.fixture
def python():
    """Runs another interpreter, with no environment activated, and returns what it printed."""

    def run(*arguments, code=0):
        variables = {name: value for name, value in os.environ.items() if name.startswith(("TRIPOD_", "PYT"))}
        done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, timeout=300, env=variables)
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture
def sliding(folder):
    """A glTF file in which a square slides across another for a second."""
    from gltf_builder import Gltf, quad

    gltf = Gltf()
    normals = {"NORMAL": [[0, 0, 1]] * 6}
    gltf.draw(quad(), gltf.material((0.2, 0.4, 0.8)), normals, name="wall")
    node = gltf.draw(quad(-0.3, 0.3, -0.3, 0.3, 0.5), gltf.material((0.9, 0.5, 0.1)), normals, name="tile")
    gltf.animate((f"/nodes/{node}/translation", [[-0.5, 0, 0], [0.5, 0, 0]]))
    return gltf.save(SimpleNamespace(folder=folder), "sliding.glb")


@pytest.fixture
def cluster(folder):
    """Starts a Dask cluster with no dashboard and every socket on the loopback interface, and gives its client."""
    from distributed import Client, LocalCluster

    @contextmanager
    def start(**options):
        options |= {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None, "local_directory": str(folder)}
        status_page = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
        with LocalCluster(scheduler_kwargs=status_page, **options) as started, Client(started) as client:
            yield client

    return start
