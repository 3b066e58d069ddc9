"""Times a frame of `tripod view` under each present profile, taking turns, and prints a Markdown table."""

import argparse
import statistics
import sys
import time

from program import program_parser, report_of

PROFILES = ["direct", "readback"]
WARM_UP_FRAMES = 10


def seconds_to_view(arguments: argparse.Namespace, profile: str, frames: int) -> tuple[float, str]:
    """From process start to exit; and a row's last cells, from the report."""
    options = [f"--surface={arguments.surface}", f"--profile={profile}", f"--frames={frames}"]
    start = time.perf_counter()
    report = report_of(arguments, "view", arguments.scene, "--turntable=90", "--no-panel", *options)
    seconds = time.perf_counter() - start
    counters = report["counters"]
    if counters["frames_presented"] < frames:
        sys.exit(f"{profile}: only {counters['frames_presented']} of {frames} frames were presented")
    return seconds, f"{counters['readbacks']} | {counters['queue_idle_waits']} | {report['device']['name']}"


def main() -> None:
    parser = program_parser(__doc__)
    parser.add_argument("scene")
    parser.add_argument("--surface", default="headless", help="a desktop's frames wait for its refresh")
    parser.add_argument("--frames", type=int, default=100, help="timed in each run; give a GPU 2000 or more")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    if arguments.frames < 1 or arguments.rounds < 1:
        parser.error("--frames and --rounds must be at least 1")

    milliseconds: dict[str, list[float]] = {profile: [] for profile in PROFILES}
    cells = {profile: seconds_to_view(arguments, profile, WARM_UP_FRAMES)[1] for profile in PROFILES}
    for _ in range(arguments.rounds):
        for profile in PROFILES:
            # The difference of a short run and a long one leaves out starting and stopping.
            short, _ = seconds_to_view(arguments, profile, WARM_UP_FRAMES)
            long, cells[profile] = seconds_to_view(arguments, profile, WARM_UP_FRAMES + arguments.frames)
            milliseconds[profile].append(1000 * (long - short) / arguments.frames)

    print("| Profile | Median ms a frame | Range | Readbacks | Queue-idle waits | Device |\n|---|---|---|---|---|---|")
    for profile, times in milliseconds.items():
        print(
            f"| {profile} | {statistics.median(times):.2f} | {min(times):.2f} to {max(times):.2f} | {cells[profile]} |"
        )


if __name__ == "__main__":
    main()
