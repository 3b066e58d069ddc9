"""Times each feature through the command, C++, Python and MCP, and prints the medians as a Markdown table.

Each front writes the same file, and a row counts only if all made the same pixels. The command is timed from process
start; the others keep the device and the scene loaded. Needs `make build TARGET=tripod_bench_capture`, and the Python
module on PYTHONPATH.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

from program import program_parser
from serve import call, timed
from table import row

import tripod

Settings = dict[str, Any]
Figure = tuple[float, str]  # Milliseconds, and the hash of the last picture.

SUN = {"sun": "40,50"}
FEATURES: dict[str, Settings] = {
    "plain": {},
    "views": {"pass": "depth,normal,id"},
    "overdraw": {"pass": "overdraw"},
    "zfighting": {"pass": "zfighting"},
    "exr": {"output": "{pass}{frame}.exr"},
    "jpeg": {"output": "{pass}{frame}.jpg"},
    "webp": {"output": "{pass}{frame}.webp"},
    "strip": {"strip": "0-7", "turntable": "90"},
    "taa": {"aa": "taa", "frames": "8"},
    "samples": {"samples": "4"},
    "shadows": SUN,
    "ground": SUN | {"ground": "true"},
    "ao": {"feature": ["ao"]},
    "gi": {"feature": ["gi"]},
    "reflections": {"feature": ["reflections"]},
    "air": SUN | {"feature": ["sky", "aerial", "fog", "shafts"]},
    "finish": {"feature": ["dof", "motion_blur", "bloom", "flare", "vignette", "grain"]},
    "colliders": {"collide": "meshes", "pass": "physics_context"},
}


def words_of(settings: Settings) -> list[str]:
    lists = {name: value if isinstance(value, list) else [value] for name, value in settings.items()}
    return [f"{name}={value}" for name, values in lists.items() for value in values]


def output_of(command: list[str]) -> str:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(done.stderr)
    return done.stdout


def warm(runs: int, capture: Callable[[], dict[str, Any]]) -> Figure:
    if "error" in (report := capture()):
        sys.exit(report["error"]["message"])
    return median(timed(capture)[0] for _ in range(runs)), report["captures"][-1]["hash"]


def main(options: argparse.Namespace, folder: Path) -> None:
    program = Path(options.tripod).absolute()
    print(row(["Scene", "Feature", "Command", "C++", "Python", "MCP"]), row(["---"] * 6), sep="\n")
    with (
        subprocess.Popen([program, "serve", "--root", "/"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server,
        tripod.Renderer() as renderer,
    ):
        call(server, 0, "initialize", {"protocolVersion": "2025-11-25", "capabilities": {}})

        def served(arguments: Settings) -> Any:
            response = call(server, 1, "tools/call", {"name": "capture", "arguments": arguments})
            return json.loads(json.loads(response)["result"]["content"][0]["text"])

        def figures(scene: str, settings: Settings) -> list[Figure]:
            words = words_of(settings)
            command = [str(program), "capture", scene, "--json", *(f"--{word}" for word in words)]
            in_cpp = [str(program.with_name("tripod_bench_capture")), str(options.runs), scene, *words]
            by_command = warm(options.runs, lambda: json.loads(output_of(command)))
            milliseconds, pixels = output_of(in_cpp).split()
            return [
                by_command,
                (float(milliseconds), pixels),
                warm(options.runs, lambda: renderer.capture(scene, **settings).report),
                warm(options.runs, lambda: served({"scene": scene, "inline": False, **settings})),
            ]

        for scene in options.scenes:
            for feature in options.feature or FEATURES:
                settings = {"size": options.size, "device": options.device, "output": "{pass}{frame}.png"}
                settings |= FEATURES[feature]
                settings["output"] = str(folder / settings["output"])
                times, hashes = zip(*figures(str(scene.resolve()), settings), strict=True)
                if len(set(hashes)) > 1:
                    sys.exit(f"{scene}, {feature}: the fronts made different pixels")
                print(row([scene.stem, feature, *(f"{time:.0f} ms" for time in times)]), flush=True)


if __name__ == "__main__":
    parser = program_parser(__doc__)
    parser.add_argument("scenes", nargs="+", type=Path)
    parser.add_argument("--feature", action="append", choices=FEATURES, help="may be repeated (all)")
    parser.add_argument("--runs", type=int, default=3, help="timed captures through each front (%(default)s)")
    warnings.simplefilter("ignore", tripod.RenderWarning)
    with tempfile.TemporaryDirectory(prefix="tripod-fronts-") as name:
        main(parser.parse_args(), Path(name))
