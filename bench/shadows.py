"""Times a scene with a sun, without shadows and with them, and counts the pages of a walk through it."""

import argparse
import csv
import resource
import statistics
import tempfile
import time
from pathlib import Path

from program import program_parser, report_of

WALK = "3:1;4:0:0:45;3:1;5:0:0:36:6;5:0.5:0:0:-6"


def tripod(arguments: argparse.Namespace, *more: str) -> tuple[float, dict[str, int]]:
    """Seconds from start to exit, and the counters."""
    options = [f"--{name}={getattr(arguments, name)}" for name in ("sun", "eye", "target")]

    def clock() -> float:
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return used.ru_utime + used.ru_stime if arguments.cpu else time.perf_counter()

    start = clock()
    report = report_of(arguments, "run", arguments.scene, *options, *more)
    return clock() - start, report["counters"]


def frame_ms(arguments: argparse.Namespace, *more: str) -> float:
    """The difference of a short run and a long one leaves out starting, and drawing the first frame's pages."""
    short, _ = tripod(arguments, "--frames=2", *more)
    long, _ = tripod(arguments, f"--frames={2 + arguments.frames}", *more)
    return float(1000 * (long - short) / arguments.frames)


def compare(arguments: argparse.Namespace) -> None:
    cases = {
        "No sun": ("--sun=none",),
        "Sun, no shadows": ("--shadows=off",),
        "Sun, cached pages": (),
        "Sun, no shadows, walking": ("--shadows=off", f"--walk={WALK}"),
        "Sun, walking": (f"--walk={WALK}",),
    }
    times: dict[str, list[float]] = {name: [] for name in cases}
    for more in cases.values():
        tripod(arguments, *more)
    for _ in range(arguments.rounds):
        for name, more in cases.items():
            times[name].append(frame_ms(arguments, *more))
    print("| Case | Median ms a frame | Range |\n|---|---|---|")
    for name, measured in times.items():
        print(f"| {name} | {statistics.median(measured):.2f} | {min(measured):.2f} to {max(measured):.2f} |")


def walk(arguments: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        trace = Path(folder, "walk.csv")
        _, counters = tripod(arguments, "--frames=1200", f"--walk={WALK}", f"--trace={trace}")
        with trace.open() as file:
            drawn = [int(row["shadow_pages_drawn"]) for row in csv.DictReader(file)]
    print(f"\n20 s of walking: {drawn[0]} pages drawn at first, then at most {max(drawn[1:])} in a frame")
    print({name: count for name, count in counters.items() if name.startswith("shadow_")})


def main() -> None:
    parser = program_parser(__doc__)
    parser.add_argument("scene")
    parser.add_argument("--sun", default="40,65")
    parser.add_argument("--eye", default="-8,2,-0.3")
    parser.add_argument("--target", default="-7.5,2.0625,-0.3")
    parser.add_argument("--frames", type=int, default=20, help="timed in each run; give a GPU 1000 or more")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--cpu", action="store_true", help="count processor time, for a machine that is busy")
    parser.add_argument("--no-walk", action="store_true", help="leave out the 1200 frames of the long walk")
    arguments = parser.parse_args()
    if arguments.frames < 1 or arguments.rounds < 1:
        parser.error("--frames and --rounds must be at least 1")
    compare(arguments)
    if not arguments.no_walk:
        walk(arguments)


if __name__ == "__main__":
    main()
