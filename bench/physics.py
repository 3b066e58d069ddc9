"""Times a heap of falling bodies on the null backend, for several numbers of them, and prints a Markdown table."""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from diff import children_cpu
from race import HERE
from table import figure, row

HEAP = """
scene.box {{ size = {{ 400, 1, 400 }}, position = {{ 0, -0.5, 0 }}, body = "static" }}
local side = math.ceil(math.sqrt({count} / 5))
for i = 0, {count} - 1 do
  local make = ({{ scene.box, scene.sphere, scene.capsule }})[i % 3 + 1]
  make {{ position = {{ 1.5 * (i % side), 1.2 + 2.2 * (i // (side * side)), 1.5 * (i // side % side) }},
         rotation = {{ 20 * math.random(), 0, 20 * math.random() }}, body = "dynamic" }}
end
scene.camera {{ eye = {{ 0, 50, 50 }}, target = {{ 0, 0, 0 }} }}
"""


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--bodies", type=int, nargs="+", default=[10, 100, 1000, 4000], help="the sizes of the heaps")
    add("--frames", type=int, default=180, help="frames in each run (%(default)s)")
    add("--runs", type=int, default=3, help="timed runs of each heap (%(default)s)")
    add("--cpu", action="store_true", help="measure user and system time, in place of the wall clock")
    add("--tripod", type=Path, default=HERE.parent / "build/release/bin/tripod", help="the program to time")
    return parser.parse_args()


def time_run(options: argparse.Namespace, scene: Path, frames: int) -> tuple[float, dict[str, int]]:
    """The median seconds, and the counters."""
    clock = children_cpu if options.cpu else time.perf_counter
    command = [options.tripod, "run", scene, "--backend=null", f"--frames={frames}", "--json"]
    seconds = []
    for _ in range(options.runs):
        start = clock()
        report = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
        seconds.append(clock() - start)
    return median(seconds), json.loads(report)["counters"]


def main() -> None:
    options = parse_options()
    print(row(["Bodies", "First frame, ms", "Each later frame, ms", "Contacts in a step"]))
    print(row(["---:"] * 4))
    with tempfile.TemporaryDirectory() as folder:
        scene = Path(folder) / "heap.lua"
        for count in options.bodies:
            scene.write_text(HEAP.format(count=count))
            first, _ = time_run(options, scene, 1)
            whole, counters = time_run(options, scene, options.frames + 1)
            contacts = counters["physics_contacts"] // counters["physics_steps"]
            print(
                row([str(count), figure(1000 * first), figure(1000 * (whole - first) / options.frames), str(contacts)])
            )


if __name__ == "__main__":
    main()
