"""Installs the last commit by each route, in a folder outside the checkout, and captures a scene with each result.

Every picture must have the pixels that the checkout's own build gives. Run `make build` first: pip and FetchContent
then find most of their objects in ccache. The conda route needs rattler-build and micromamba on PATH.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENV = (ROOT / ".env").resolve()
BUILD = ROOT / "build/release"
SCENE = "scene.lua"
CAPTURE = ["capture", SCENE, "--size=256x256", "--output=shot.png", "--json"]
PYTHON_CAPTURE = f"import tripod; print(tripod.capture({SCENE!r}, size=(256, 256)).report['captures'][0]['hash'])"

type Hashes = dict[str, str]


def build_step(*command: object, folder: Path, **variables: str) -> None:
    """Runs with the checkout's toolchain. Sources under `folder` are cached by their relative paths."""
    toolchain = {
        "PATH": f"{ENV}/bin:{os.environ['PATH']}",
        "CMAKE_PREFIX_PATH": str(ENV),
        "CMAKE_GENERATOR": "Ninja",
        "CXX": f"{ENV}/bin/x86_64-conda-linux-gnu-g++",
        "CCACHE_BASEDIR": str(folder),
    }
    subprocess.run(list(map(str, command)), cwd=folder, env={**os.environ, **toolchain, **variables}, check=True)


def user_step(*command: object, folder: Path) -> str:
    """Runs with no environment activated, and returns what it printed."""
    shutil.copy(ROOT / "tests/goldens/scenes/transmission.lua", folder / SCENE)
    env = {"PATH": "/usr/bin:/bin", "TRIPOD_DEVICE": "software", "TRIPOD_CACHE_DIR": str(folder / "cache")}
    return subprocess.check_output(list(map(str, command)), cwd=folder, env=env, text=True).strip()


def command_hash(program: Path, folder: Path) -> str:
    return str(json.loads(user_step(program, *CAPTURE, folder=folder))["captures"][0]["hash"])


def release_settings() -> list[str]:
    """Those of the checkout's build, as NAME=VALUE. They change no pixel, but ccache tells them apart."""
    preset = json.loads((ROOT / "CMakePresets.json").read_text())["configurePresets"][0]
    return [f"{name}={value}" for name, value in preset["cacheVariables"].items()]


def check_install(_: str, folder: Path) -> Hashes:
    prefix = folder / "prefix"
    build_step("cmake", "--install", BUILD, "--prefix", prefix, folder=folder)
    build_step("cmake", ROOT / "examples/library", "-Bbuild", folder=folder, CMAKE_PREFIX_PATH=str(prefix))
    build_step("cmake", "--build", "build", folder=folder)
    return {
        "cmake --install": command_hash(prefix / "bin/tripod", folder),
        "find_package": user_step("build/snapshot", SCENE, "shot.png", folder=folder),
    }


def check_fetch(url: str, folder: Path) -> Hashes:
    """The first configuration clones. The second builds in that clone, at the path that ccache knows."""
    source = folder / "first/_deps/tripod-src"
    configure = ["cmake", ROOT / "examples/library", f"-DTRIPOD_GIT={url}", *(f"-D{s}" for s in release_settings())]
    build_step(*configure, "-Bfirst", folder=folder)
    build_step(*configure, "-Bbuild/release", f"-DFETCHCONTENT_SOURCE_DIR_TRIPOD={source}", folder=source)
    build_step("cmake", "--build", "build/release", folder=source)
    return {"FetchContent": user_step(source / "build/release/snapshot", SCENE, "shot.png", folder=folder)}


def check_pip(url: str, folder: Path) -> Hashes:
    build_step("python", "-m", "venv", "--system-site-packages", "--without-pip", "venv", folder=folder)
    python = folder / "venv/bin/python"
    settings = ["-Cbuild-dir=build/release", *(f"-Ccmake.define.{setting}" for setting in release_settings())]
    install = ["-m", "pip", "install", "--no-build-isolation", "--no-index", "--verbose", f"git+{url}", *settings]
    build_step(python, *install, folder=folder, TMPDIR=str(folder))
    return {"pip": user_step(python, "-c", PYTHON_CAPTURE, folder=folder)}


def check_conda(url: str, folder: Path) -> Hashes:
    """The recipe's compiler is unpacked anew for each build, so ccache is told to know it by its version."""
    subprocess.run(["git", "clone", "--quiet", url, folder / "source"], check=True)
    launcher = f"env;CCACHE_COMPILERCHECK=%compiler% --version;CCACHE_DIR={ROOT}/build/conda-ccache;{ENV}/bin/ccache"
    build = ["rattler-build", "build", "--recipe=source/conda", "--channel=conda-forge", "--no-build-id"]
    subprocess.run(build, cwd=folder, env=os.environ | {"CMAKE_CXX_COMPILER_LAUNCHER": launcher}, check=True)
    prefix = folder / "prefix"
    channels = ["--override-channels", "-c", f"file://{folder}/output", "-c", "conda-forge"]
    subprocess.run(["micromamba", "create", "--yes", "--prefix", str(prefix), *channels, "tripod"], check=True)
    return {
        "conda, the command": command_hash(prefix / "bin/tripod", folder),
        "conda, Python": user_step(prefix / "bin/python", "-c", PYTHON_CAPTURE, folder=folder),
    }


ROUTES: dict[str, Callable[[str, Path], Hashes]] = {
    "install": check_install,
    "fetch": check_fetch,
    "pip": check_pip,
    "conda": check_conda,
}


def emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to work; its subfolders tripod-* are replaced")
    parser.add_argument("--route", action="append", choices=ROUTES, help="may be repeated (default: all)")
    options = parser.parse_args()
    work = options.folder.resolve()

    results = {"the checkout": command_hash(BUILD / "bin/tripod", emptied(work / "tripod-checkout"))}
    for route in options.route or ROUTES:
        folder = emptied(work / f"tripod-{route}")
        repository = folder / "tripod.git"
        build_step("git", "init", "--quiet", "--bare", "--initial-branch=main", repository, folder=folder)
        build_step("git", "fetch", "--quiet", ROOT, "HEAD:main", folder=repository)
        results |= ROUTES[route](repository.as_uri(), folder)
    for name, pixels in results.items():
        print(f"{name:20} {pixels}")
    if len(set(results.values())) > 1:
        sys.exit("the pixels differ")


if __name__ == "__main__":
    main()
