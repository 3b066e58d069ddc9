"""Times a frame of `tripod view` under each present profile, taking turns, and prints a Markdown table."""

import argparse
import json
import statistics
import subprocess
import sys
import time

PROFILES = ["direct", "readback"]
WARM_UP_FRAMES = 10


def seconds_to_view(arguments: argparse.Namespace, profile: str, frames: int) -> tuple[float, str]:
    """From process start to exit; and a row's last cells, from the report."""
    options = {"size": arguments.size, "device": arguments.device, "surface": arguments.surface, "profile": profile}
    command = [
        arguments.tripod,
        "view",
        arguments.scene,
        "--turntable=90",
        f"--frames={frames}",
        "--no-panel",
        "--json",
    ]
    start = time.perf_counter()
    done = subprocess.run([*command, *(f"--{name}={value}" for name, value in options.items())], capture_output=True)
    seconds = time.perf_counter() - start
    if done.returncode != 0:
        sys.exit(done.stderr.decode(errors="replace"))
    report = json.loads(done.stdout)
    counters = report["counters"]
    if counters["frames_presented"] < frames:
        sys.exit(f"{profile}: only {counters['frames_presented']} of {frames} frames were presented")
    return seconds, f"{counters['readbacks']} | {counters['queue_idle_waits']} | {report['device']['name']}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene")
    parser.add_argument("--tripod", default="build/release/bin/tripod", help="the program")
    parser.add_argument("--size", default="1600x900")
    parser.add_argument("--device", default="auto")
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
