"""Times what `gi` and `ao` add to a frame, pass by pass, and prints a Markdown table. Other options go to tripod."""

import argparse
import json
import tempfile
from pathlib import Path

from program import program_parser, report_of

# A light that never rests keeps every step of `gi` at work.
MOVING_SUN = """
local sun = scene.light { kind = "directional", intensity = 3 }
function update(dt, time) sun.direction = { math.sin(time), -3, 0.5 } end
"""
STILL_SUN = 'scene.light { kind = "directional", intensity = 3, direction = { 0, -3, 0.5 } }'
BOTH = ["--feature=gi", "--feature=ao"]
CASES = {"neither": (STILL_SUN, []), "still": (STILL_SUN, BOTH), "moving light": (MOVING_SUN, BOTH)}


def median_times(arguments: argparse.Namespace, *words: str) -> dict[str, float]:
    timings = report_of(arguments, *words, "--gpu-profile")["timings"]
    times = {row["pass"]: float(row["median_ms"]) for row in timings}
    return times | {"all": sum(times.values())}


def main() -> None:
    parser = program_parser(__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("--frames", default="256", help="a still scene rests after 96")
    arguments, options = parser.parse_known_args()
    model = arguments.model.resolve()

    columns = []
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder) / "scene.lua"
        for sun, features in CASES.values():
            script.write_text(f"scene.load({json.dumps(str(model), ensure_ascii=False)})\n{sun}")
            command = ["run", str(script), f"--asset-root={model.anchor}", f"--frames={arguments.frames}"]
            columns.append(median_times(arguments, *command, *features, *options))

    print(f"| Median ms | {' | '.join(CASES)} |\n|---|{'---|' * len(CASES)}")
    for name in columns[-1]:
        print(f"| {name} | {' | '.join(f'{times[name]:.3f}' if name in times else '' for times in columns)} |")


if __name__ == "__main__":
    main()
