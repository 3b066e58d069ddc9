"""Races `tripod diff` against other image comparers, taking turns, and prints the medians as a Markdown table."""

import argparse
import resource
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
from PIL import Image
from race import HERE, size_argument
from table import figure, row


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("scene", type=Path, help="the pictures are captures of it")
    add("--capture", default="", metavar="OPTIONS", help="more options for those captures, as --capture='--fov 60'")
    add("--peer", action="append", default=[], metavar="NAME=COMMAND",
        help="may be repeated; the command is given two PNGs, and the diff image's path if one is wanted")  # fmt: skip
    add("--size", action="append", type=size_argument, metavar="WxH", help="may be repeated (1600x900 and 3840x2160)")
    add("--runs", type=int, default=9, help="timed runs of each contender in each race (%(default)s)")
    add("--cpu", action="store_true", help="measure user and system time, in place of the wall clock")
    add("--tripod", type=Path, default=HERE.parent / "build/release/bin/tripod", help="the program to time")
    return parser.parse_args()


def write_pairs(options: argparse.Namespace, size: tuple[int, int], folder: Path) -> dict[str, list[str]]:
    """Pillow writes the files, so that they suit no contender's decoder in particular."""
    shot = folder / "shot.png"
    capture = [options.tripod, "capture", options.scene, f"--size={size[0]}x{size[1]}", "-o", shot]
    subprocess.run([*capture, *shlex.split(options.capture)], check=True, stdout=subprocess.DEVNULL)
    pixels = np.asarray(Image.open(shot).convert("RGB"))
    patched = pixels.copy()
    patched[size[1] * 2 // 5 : size[1] * 3 // 5, size[0] * 2 // 5 : size[0] * 3 // 5] ^= 128
    changes = {"none": pixels, "a patch": patched, "a shift": np.roll(pixels, 2, axis=1)}
    for name, changed in {"first": pixels, **changes}.items():
        Image.fromarray(changed).save(folder / f"{name}.png")
    return {name: [str(folder / "first.png"), str(folder / f"{name}.png")] for name in changes}


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(command: list[str], differ: bool, output: Path | None, cpu: bool) -> float:
    """A run counts only if it gives the right verdict, and the diff image if there is a difference."""
    if output:
        output.unlink(missing_ok=True)
    clock = children_cpu if cpu else time.perf_counter
    start = clock()
    finished = subprocess.run(command, capture_output=True, text=True)
    seconds = clock() - start
    if (finished.returncode != 0) != differ or (output and not output.exists()):
        sys.exit(f"{shlex.join(command)}: exit code {finished.returncode}, or no diff image\n{finished.stderr}")
    return seconds


def race(options: argparse.Namespace, pair: list[str], differ: bool, output: Path | None) -> list[float]:
    """The median seconds of Tripod, then of each peer."""
    last = [str(output)] if output else []
    commands = [[str(options.tripod), "diff", *pair, *(["-o"] if output else []), *last]]
    commands += [[*shlex.split(peer.partition("=")[2]), *pair, *last] for peer in options.peer]
    rounds = [[timed(command, differ, output, options.cpu) for command in commands] for _ in range(options.runs + 1)]
    return [median(times) for times in zip(*rounds[1:], strict=True)]


def main() -> None:
    options = parse_options()
    titles = ["Size", "Change", "Result", "Tripod", *(peer.partition("=")[0] for peer in options.peer), "Lead"]
    print(row(titles), row(["---"] * len(titles)), sep="\n")
    with tempfile.TemporaryDirectory() as folder:
        for size in options.size or [(1600, 900), (3840, 2160)]:
            for change, pair in write_pairs(options, size, Path(folder)).items():
                differ = change != "none"
                for output in [None, Path(folder, "diff.png")] if differ else [None]:
                    ours, *peers = race(options, pair, differ, output)
                    cells = [f"{size[0]}x{size[1]}", change, "diff image" if output else "verdict"]
                    cells += [f"{figure(seconds)} s" for seconds in (ours, *peers)]
                    print(row([*cells, f"{min(peers) / ours:.2f}x" if peers else ""]), flush=True)


if __name__ == "__main__":
    main()
