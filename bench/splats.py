"""Makes a million splats that are distributed like a capture's, and times Tripod on them from outside and within."""

import argparse
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from program import program_parser, report_of

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "examples/splats"))
from splat_file import discs, unit, write_splats

Floats = NDArray[np.float64]

VIEWS = {"framed": [], "within": ["--eye", "2.6,1.3,2.2", "--target", "0,0.6,0", "--fov", "55"]}


def surfaces(random: np.random.Generator, count: int) -> tuple[Floats, Floats, Floats]:
    """Positions, normals and typical sizes: boulders on a lawn, finest in the middle, inside a coarse dome."""
    lawn, dome = count * 3 // 10, count // 16
    radius, angle = 5 * random.random(lawn) ** 0.8, random.uniform(0, 2 * np.pi, lawn)
    ground = np.stack([radius * np.cos(angle), random.normal(0, 0.02, lawn), radius * np.sin(angle)], 1)

    outward = unit(random.normal(size=(count - lawn - dome, 3)))
    which = random.integers(0, 40, len(outward))
    centres = random.normal(0, 1, (40, 3)) * [1.1, 0.35, 1.1] + [0, 0.6, 0]
    radii = random.uniform(0.15, 0.5, 40)[which] * (1 + 0.1 * np.sin(9 * outward).sum(1))

    skyward = unit(random.normal(size=(dome, 3)))
    skyward[:, 1] = abs(skyward[:, 1])
    positions = [ground, centres[which] + outward * radii[:, None], skyward * random.uniform(25, 60, (dome, 1))]
    sizes = [0.004 + 0.003 * radius, np.full(len(outward), 0.005), np.full(dome, 0.2)]
    normals = [np.tile([0.0, 1, 0], (lawn, 1)), outward, -skyward]
    return np.concatenate(positions), np.concatenate(normals), np.concatenate(sizes)


def write_capture(path: Path, count: int) -> None:
    """Log-normal sizes, opacities mostly near 0 or 1, harmonics of degree 3, and no order in the file."""
    random = np.random.default_rng(1)
    shuffle = random.permutation(count)
    positions, normals, sizes = (values[shuffle] for values in surfaces(random, count))
    scales = sizes[:, None] * np.exp(random.normal(0, 0.6, (count, 1)) + random.normal(0, 0.5, (count, 3)))
    scales[:, 2] *= 0.15
    harmonics = random.standard_normal((count, 16, 3), np.float32) * 0.04
    harmonics[:, 0] += np.sin(positions * 2.5) * 0.9 + random.normal(0, 0.3, (count, 1))
    turns = discs(unit(normals + random.normal(0, 0.2, (count, 3))), random.uniform(0, 2 * np.pi, count))
    write_splats(path, positions, scales, turns, 1 / (1 + np.exp(-random.normal(0, 2.5, count))), harmonics)


def measure(arguments: argparse.Namespace, scene: Path, view: str, picture: Path) -> str:
    def seconds(*words: str) -> float:
        start = time.perf_counter()
        report_of(arguments, *words)
        return time.perf_counter() - start

    capture = ["capture", str(scene), *VIEWS[view], "-o", str(picture)]
    run = ["run", str(scene), *VIEWS[view], "--turntable=20", "--frames"]
    report = report_of(arguments, *capture)
    start = statistics.median(seconds(*capture) for _ in range(arguments.rounds))
    # The difference of a short run and a long one leaves out starting and stopping.
    short, long = (min(seconds(*run, str(n)) for _ in range(arguments.rounds)) for n in (1, 1 + arguments.frames))
    frame = 1000 * (long - short) / arguments.frames
    return (
        f"| {view} | {report['counters']['splats_in_view']} | {start:.2f} | {frame:.2f} | {report['device']['name']} |"
    )


def main() -> None:
    parser = program_parser(__doc__)
    parser.add_argument("--count", type=int, default=1_000_000)
    parser.add_argument("--frames", type=int, default=5, help="timed in each run; give a GPU 500 or more")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the splats and the pictures")
    arguments = parser.parse_args()
    if min(arguments.count, arguments.frames, arguments.rounds) < 1:
        parser.error("--count, --frames and --rounds must be at least 1")

    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        write_capture(folder / "capture.ply", arguments.count)
        print("| View | Splats in view | Start to PNG, s | A frame, ms | Device |\n|---|---|---|---|---|")
        for view in VIEWS:
            print(measure(arguments, folder / "capture.ply", view, folder / f"{view}.png"), flush=True)


if __name__ == "__main__":
    main()
