"""Makes a job ten times larger in each direction, and prints how much its time and memory grow."""

import argparse
import json
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from contenders import execute
from PIL import Image
from scenes import write_scene
from table import row

Job = Callable[[Path, int], list[str]]  # Writes its inputs into the folder, and returns the command's arguments.


def capture(scene: Path, *options: str) -> list[str]:
    return ["capture", str(scene), "-o", str(scene.with_name("shot.png")), *options]


def script(folder: Path, text: str) -> Path:
    (folder / "scene.lua").write_text(text)
    return folder / "scene.lua"


def generated(kind: str, usual: int) -> Job:
    def job(folder: Path, count: int) -> list[str]:
        # In a child, because this process's peak memory is the least that its children can report.
        if (child := os.fork()) == 0:
            write_scene(kind, count / usual, folder / "scene.glb")
            os._exit(0)
        os.waitpid(child, 0)
        return capture(folder / "scene.glb")

    return job


def textures(folder: Path, count: int) -> list[str]:
    random = np.random.default_rng(count)  # No two runs share a texture, so each decodes all of its own.
    for index in range(count):
        noise = Image.fromarray(random.integers(0, 256, (32, 32, 3), np.uint8))
        noise.resize((512, 512)).save(folder / f"{index}.jpg")
    tile = "{ position = { i % 32, 0, i // 32 }, material = { baseColorTexture = i .. '.jpg' } }"
    return capture(script(folder, f"for i = 0, {count - 1} do scene.plane {tile} end"))


def lights(folder: Path, count: int) -> list[str]:
    lamp = "{ position = { 20 * math.random() - 10, 0.5, 20 * math.random() - 10 }, range = 2 }"
    return capture(script(folder, f"scene.plane {{ size = 20 }} for i = 1, {count} do scene.light {lamp} end"))


def layers(folder: Path, count: int) -> list[str]:
    sheet = f"{{ position = {{ 0, i * 37 % {count} / {count}, 0 }}, material = glass }}"
    text = (
        f"glass = scene.material {{ baseColor = {{ 1, 0.5, 0, 0.05 }} }} for i = 1, {count} do scene.plane {sheet} end"
    )
    return capture(script(folder, text), "--orbit", "0,20")


def frames(folder: Path, count: int) -> list[str]:
    options = ["--frames", str(count), "--size", "64x64", "--aa", "taa", "--trace", str(folder / "rows.csv")]
    return capture(script(folder, "scene.torus {}"), "--turntable", "30", *options)


def cases(folder: Path, count: int) -> list[str]:
    script(folder, "scene.torus {}")
    views = [{"size": "64x64", "orbit": [n, 60]} for n in range(count)]
    listed = [{"name": f"c{n}", "scene": "scene.lua", "options": view} for n, view in enumerate(views)]
    (folder / "suite.json").write_text(json.dumps({"version": 1, "cases": listed}))
    return ["test", str(folder / "suite.json"), "--update"]


def pixels(folder: Path, count: int) -> list[str]:
    side = round(count**0.5)
    return capture(script(folder, "scene.torus {}"), "--size", f"{side}x{side}")


DIRECTIONS: dict[str, tuple[Job, int]] = {
    "triangles": (generated("mesh", 10_000_000), 1_000_000),
    "nodes": (generated("nodes", 100_000), 50_000),
    "textures": (textures, 100),
    "lights": (lights, 100),
    "layers": (layers, 20),
    "frames": (frames, 1000),
    "cases": (cases, 200),
    "pixels": (pixels, 16384 * 16384 // 10),
}


def measure(tripod: Path, job: Job, count: int, cache: str, timeout: float) -> tuple[float, float]:
    """Seconds and megabytes."""
    with tempfile.TemporaryDirectory(prefix="tripod-growth-") as name:
        folder = Path(name)
        variables = os.environ | {"TRIPOD_CACHE_DIR": cache}
        return execute([str(tripod), *job(folder, count)], variables, folder / "log.txt", timeout)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directions", nargs="*", choices=DIRECTIONS, help="(all)")
    parser.add_argument("--tripod", type=Path, default=Path(__file__).parents[1] / "build/release/bin/tripod")
    parser.add_argument("--timeout", type=float, default=120, help="seconds for one run (%(default)s)")
    options = parser.parse_args()
    print(row(["Direction", "Usual", "Seconds", "Ten times", "MB", "Ten times"]), row(["---"] * 6), sep="\n")
    for direction in options.directions or DIRECTIONS:
        job, usual = DIRECTIONS[direction]
        with tempfile.TemporaryDirectory(prefix="tripod-growth-") as cache:
            counts = (usual - 1, usual, 10 * usual)  # The first run compiles the shaders.
            _, small, large = (measure(options.tripod, job, count, cache, options.timeout) for count in counts)
        figures = [f"{small[0]:.2f}", f"{large[0]:.2f}", f"{small[1]:.0f}", f"{large[1]:.0f}"]
        print(row([direction, f"{usual:,}", *figures]), flush=True)
