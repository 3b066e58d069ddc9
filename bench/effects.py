"""Prints what each shipped effect adds to a frame of a scene, or with --passes where a scene's own frame goes."""

import argparse
import json
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

from program import program_parser, report_of

FEATURES = ["ao", "gi", "reflections", "sky", "aerial", "fog", "shafts"]
FEATURES += ["motion_blur", "dof", "flare", "bloom", "vignette", "grain"]
# Motion blur has nothing to do unless the camera moves.
UNSHADOWED = ["--sun=60,50", "--turntable=20", "--shadows=off"]
SHADOWED = [*UNSHADOWED[:2], "--shadows=on"]
WARM_UP_FRAMES = 4


def run(arguments: argparse.Namespace, frames: int, options: list[str]) -> dict[str, Any]:
    return report_of(arguments, "run", arguments.scene, f"--frames={frames}", *arguments.options, *options)


def device_ms(arguments: argparse.Namespace, options: list[str]) -> float:
    """The median frame's, by the device's timestamps."""
    with tempfile.TemporaryDirectory() as folder:
        trace = Path(folder, "frames.jsonl")
        run(arguments, WARM_UP_FRAMES + arguments.frames, [*options, "--gpu-profile", f"--trace={trace}"])
        times: list[float] = [json.loads(row)["gpu_ms"] for row in trace.read_text().splitlines()]
    return statistics.median(times[WARM_UP_FRAMES:])


def wall_ms(arguments: argparse.Namespace) -> float:
    """A frame's, unprofiled and with the host's work: the difference between a long run and a short one."""

    def seconds(frames: int) -> float:
        start = time.perf_counter()
        run(arguments, frames, [])
        return time.perf_counter() - start

    short = seconds(WARM_UP_FRAMES)
    frames: int = arguments.frames
    return 1000 * (seconds(WARM_UP_FRAMES + frames) - short) / frames


def print_effects(arguments: argparse.Namespace) -> None:
    plain, shadowed = device_ms(arguments, UNSHADOWED), device_ms(arguments, SHADOWED)
    print(
        f"| Effect | ms a frame |\n|---|---|\n| The scene alone | {plain:.2f} |\n| Shadows | {shadowed - plain:+.2f} |"
    )
    for name in FEATURES:
        options, without = (SHADOWED, shadowed) if name == "shafts" else (UNSHADOWED, plain)
        print(f"| `{name}` | {device_ms(arguments, [*options, f'--feature={name}']) - without:+.2f} |", flush=True)
    everything = [*SHADOWED, *(f"--feature={name}" for name in FEATURES)]
    print(f"| The scene with all of them | {device_ms(arguments, everything):.2f} |")


def print_passes(arguments: argparse.Namespace) -> None:
    report = run(arguments, WARM_UP_FRAMES + arguments.frames, ["--gpu-profile"])
    print("| Pass | Median ms |\n|---|---|")
    for timing in report["timings"]:
        print(f"| `{timing['pass']}` | {timing['median_ms']:.3f} |")
    print(f"\n{wall_ms(arguments):.2f} ms a frame by the wall clock, unprofiled, on {report['device']['name']}")


def main() -> None:
    parser = program_parser(__doc__, epilog="Other options, such as --eye=X,Y,Z, go to tripod.")
    parser.add_argument("scene")
    parser.add_argument("--frames", type=int, default=20, help="timed in each run; with --passes, give a GPU 1000")
    parser.add_argument("--passes", action="store_true", help="add nothing to the scene, and time each of its passes")
    arguments, others = parser.parse_known_args()
    arguments.options = others
    if arguments.frames < 1:
        parser.error("--frames must be at least 1")
    (print_passes if arguments.passes else print_effects)(arguments)


if __name__ == "__main__":
    main()
