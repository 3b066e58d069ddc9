"""Times `tripod bake` on a scene, then a capture with and without the bake, and prints a Markdown table."""

import argparse
import json
import shlex
import subprocess
import tempfile
import time
from pathlib import Path

from diff import children_cpu
from race import HERE
from table import row


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("scene", type=Path, help="what to bake")
    add("--light", default="", metavar="OPTIONS", help="for both the bake and the captures, as --light='--sun 30,60'")
    add("--bake", default="", metavar="OPTIONS", help="for the bake alone, as --bake='--workers 2'")
    add("--capture", default="", metavar="OPTIONS", help="for the captures alone, such as the camera")
    add("--keep", type=Path, metavar="FOLDER", help="where to leave the bake and the pictures")
    add("--tripod", type=Path, default=HERE.parent / "build/release/bin/tripod", help="the program to time")
    return parser.parse_args()


def timed(name: str, command: list[str]) -> str:
    """Prints the command's row, and returns its output."""
    start, cpu = time.perf_counter(), children_cpu()
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    print(row([name, f"{time.perf_counter() - start:.2f}", f"{children_cpu() - cpu:.2f}"]), flush=True)
    return output


def measure(options: argparse.Namespace, folder: Path) -> None:
    lightmap = folder / "scene.lightmap"
    scene = [str(options.scene), *shlex.split(options.light)]
    print(row(["Job", "Seconds", "CPU seconds"]), row(["---"] * 3), sep="\n")
    bake = [str(options.tripod), "bake", *scene, "-o", str(lightmap), "--json", *shlex.split(options.bake)]
    report = json.loads(timed("bake", bake))
    for name, file in {"live": "none", "baked": str(lightmap)}.items():
        capture = [str(options.tripod), "capture", *scene, "--lightmap", file, "-o", str(folder / f"{name}.png")]
        for run in ("first", "second"):
            timed(f"{run} capture, {name}", [*capture, *shlex.split(options.capture)])
    megabytes = lightmap.stat().st_size / 1e6
    print(f"\n{report['counters']['texels']:,} texels of {report['texel_size']:.3g} m, in {megabytes:.1f} MB")


def main() -> None:
    options = parse_options()
    with tempfile.TemporaryDirectory() as scratch:
        measure(options, options.keep or Path(scratch))


if __name__ == "__main__":
    main()
