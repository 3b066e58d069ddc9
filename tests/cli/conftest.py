"""Fixtures that run the built command as a user would, on the software device and under the validation layers."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("TRIPOD_TEST_PROGRAM", ROOT / "build/release/bin/tripod"))


class Tripod:
    """The command, working in a folder of its own."""

    def __init__(self, folder):
        self.folder = folder
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("TRIPOD_")}
        self.env |= {
            "TRIPOD_VALIDATE": os.environ.get("TRIPOD_TEST_VALIDATE", "1"),
            "TRIPOD_DEVICE": os.environ.get("TRIPOD_TEST_DEVICE", "software"),
            "TRIPOD_CACHE_DIR": os.environ.get("TRIPOD_TEST_CACHE", str(ROOT / "build/test-cache")),
        }

    def start(self, *arguments, env=None, **options):
        command = [PROGRAM, *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "errors": "replace"}
        return subprocess.Popen(command, cwd=self.folder, env=self.env | (env or {}), **(pipes | options))

    def run(self, *arguments, code=0, **options):
        """Checks the exit code, and returns the finished process."""
        with self.start(*arguments, **options) as process:
            try:
                stdout, stderr = process.communicate(timeout=600)
            finally:
                process.kill()
        assert process.returncode == code, stderr
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def values(self, scene, *arguments, size="64x64", **options):
        """One pass, as .npy holds it."""
        self.run("capture", scene, "-o", "values.npy", "--size", size, *arguments, **options)
        return np.load(self.folder / "values.npy")

    def passes(self, scene, names, *arguments, size="64x64"):
        """Several passes from one render, as .npy holds them."""
        self.run("capture", scene, "-o", "{pass}.npy", "--pass", ",".join(names), "--size", size, *arguments)
        return [np.load(self.folder / f"{name}.npy") for name in names]

    def picture(self, scene, *arguments, size="64x64", **options):
        """One pass, as RGBA integers."""
        self.run("capture", scene, "-o", "picture.png", "--size", size, *arguments, **options)
        return self.load("picture.png")

    def load(self, name):
        with Image.open(self.folder / name) as image:
            return np.asarray(image.convert("RGBA")).astype(int)

    def write(self, name, text):
        """Returns the name, to use as an argument."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return name


@pytest.fixture
def tripod(tmp_path):
    return Tripod(tmp_path)


@pytest.fixture
def assets():
    """The folder of public test files."""
    if not os.environ.get("TRIPOD_TEST_ASSETS"):
        pytest.skip("TRIPOD_TEST_ASSETS is not set")
    return Path(os.environ["TRIPOD_TEST_ASSETS"]).resolve()
