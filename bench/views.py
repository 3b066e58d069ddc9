"""Races many views of a model, colour and depth, into NumPy arrays, against pyrender. Prints a Markdown table.

Each contender runs this same file in a process of its own, and pyrender in its own interpreter.
"""

import argparse
import importlib
import json
import math
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from numpy.typing import NDArray

Poses = NDArray[np.float64]
Render = Callable[[Poses], tuple[NDArray[Any], NDArray[Any]]]

FOV = 45


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("model", help="a .glb file")
    add("--eye", default="0,0,3", help="it circles the target once (%(default)s)")
    add("--target", default="0,0,0", help="(%(default)s)")
    add("--views", type=int, default=1000, help="(%(default)s)")
    add("--side", type=int, default=256, help="in pixels (%(default)s)")
    add("--runs", type=int, default=3, help="timed processes of each contender (%(default)s)")
    add("--pyrender", metavar="COMMAND", help="starts a Python that has pyrender and trimesh")
    add("--packages", default=Path(__file__).parents[1] / "build/release/python", help="the folder that holds tripod")
    add("--as", dest="contender", choices=list(CONTENDERS), help="be one run, and print its figures as JSON")
    return parser.parse_args()


def circle(eye: str, target: str, count: int) -> Poses:
    centre = np.array(target.split(","), float)
    arm = np.array(eye.split(","), float) - centre
    poses = np.tile(np.eye(4), (count, 1, 1))
    for i, pose in enumerate(poses):
        cosine, sine = math.cos(math.tau * i / count), math.sin(math.tau * i / count)
        turned = np.array([[cosine, 0, sine], [0, 1, 0], [-sine, 0, cosine]]) @ arm
        back = turned / np.linalg.norm(turned)
        right = np.array([back[2], 0, -back[0]]) / math.hypot(back[0], back[2])
        pose[:3] = np.c_[right, np.cross(back, right), back, centre + turned]
    return poses


def load_tripod(options: argparse.Namespace) -> Render:
    sys.path.insert(0, str(options.packages))
    import tripod

    renderer = tripod.Renderer(size=(options.side, options.side), passes=["final", "depth"], fov=FOV)

    def render(poses: Poses) -> tuple[NDArray[Any], NDArray[Any]]:
        batch = renderer.batch(options.model, tripod.opengl_cameras(poses))
        return batch["final"], batch["depth"]

    return render


def load_pyrender(options: argparse.Namespace) -> Render:
    """With its 4x MSAA, and a headlight: it has no environment lighting."""
    os.environ.setdefault("PYOPENGL_PLATFORM", "egl")
    pyrender, trimesh = map(importlib.import_module, ["pyrender", "trimesh"])
    meshes = trimesh.load(options.model, force="scene", process=False)
    scene = pyrender.Scene.from_trimesh_scene(meshes, ambient_light=[0.3] * 3)
    camera = scene.add(pyrender.PerspectiveCamera(yfov=math.radians(FOV), znear=0.1, zfar=100))
    light = scene.add(pyrender.DirectionalLight(intensity=3))
    renderer = pyrender.OffscreenRenderer(options.side, options.side)

    def render(poses: Poses) -> tuple[NDArray[Any], NDArray[Any]]:
        shape = (len(poses), options.side, options.side)
        color, depth = np.empty((*shape, 3), np.uint8), np.empty(shape, np.float32)
        for i, pose in enumerate(poses):
            scene.set_pose(camera, pose)
            scene.set_pose(light, pose)
            color[i], depth[i] = renderer.render(scene)
        return color, depth

    return render


CONTENDERS = {"Tripod": load_tripod, "pyrender": load_pyrender}


def run_as_contender(options: argparse.Namespace) -> None:
    poses = circle(options.eye, options.target, options.views)
    render = CONTENDERS[options.contender](options)
    render(poses[:1])
    start, start_cpu = time.perf_counter(), time.process_time()
    _, depth = render(poses)
    figures = {"seconds": time.perf_counter() - start, "cpu": time.process_time() - start_cpu}
    sample = depth[:: len(depth) // 10 + 1]
    print(json.dumps({**figures, "coverage": float(np.mean(np.isfinite(sample) & (sample > 0)))}))


def measure(interpreter: list[str], name: str) -> dict[str, float]:
    start = time.perf_counter()
    done = subprocess.run([*interpreter, __file__, *sys.argv[1:], "--as", name], capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{name} failed:\n{done.stderr}")
    return {**json.loads(done.stdout.splitlines()[-1]), "process": time.perf_counter() - start}


def race(options: argparse.Namespace) -> None:
    interpreters = {"Tripod": [sys.executable]}
    if options.pyrender:
        interpreters["pyrender"] = shlex.split(options.pyrender)
    rounds = [{name: measure(words, name) for name, words in interpreters.items()} for _ in range(options.runs)]
    print("| Renderer | Views a second, once loaded | CPU ms a view | Whole process | Pixels covered |")
    print("|---|---|---|---|---|")
    for name in interpreters:
        run = {key: median(each[name][key] for each in rounds) for key in rounds[0][name]}
        rate, cpu_ms = options.views / run["seconds"], 1000 * run["cpu"] / options.views
        print(f"| {name} | {rate:.0f} | {cpu_ms:.2f} | {run['process']:.2f} s | {run['coverage']:.1%} |")


if __name__ == "__main__":
    given = parse_options()
    (run_as_contender if given.contender else race)(given)
