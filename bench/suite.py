"""Races one `tripod test` of many cases against starting another renderer for each, and prints a Markdown table."""

import argparse
import json
import math
import sys
import tempfile
from pathlib import Path
from statistics import median

from contenders import Job, Peer, Scene, execute, measure, split_variables
from pictures import RunFailed
from race import HERE, peer_argument, scene_argument, size_argument
from table import figure, row


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("scenes", nargs="+", type=scene_argument, help="PATH:EYE:TARGET; the cases are shared out among them")
    add("--peer", action="append", default=[], type=peer_argument, metavar="NAME=COMMAND", help="as for race.py")
    add("--cases", type=int, default=200, help="(%(default)s)")
    add("--peer-cases", type=int, help="time a peer on an even sample of this many, and scale up (all)")
    add("--env", default="studio", help="an .hdr or .exr file (studio)")
    add("--size", type=size_argument, default="512x512", metavar="WxH", help="(%(default)s)")
    add("--runs", type=int, default=3, help="timed runs of the suite (%(default)s)")
    add("--tripod", type=Path, default=HERE.parent / "build/release/bin/tripod", help="the program to time")
    add("--timeout", type=float, default=600, help="seconds for one run (%(default)s)")
    return parser.parse_intermixed_args()


def turned(scene: Scene, turns: float) -> Scene:
    """With the eye carried around the target."""
    (x, y, z), (centre_x, _, centre_z) = (map(float, point.split(",")) for point in (scene.eye, scene.target))
    offset = complex(x - centre_x, z - centre_z) * complex(math.cos(math.tau * turns), math.sin(math.tau * turns))
    return Scene(scene.path, f"{centre_x + offset.real:.4f},{y},{centre_z + offset.imag:.4f}", scene.target)


def make_jobs(options: argparse.Namespace) -> list[Job]:
    environment = options.env if options.env == "studio" else str(Path(options.env).absolute())
    places = [divmod(index * len(options.scenes), options.cases) for index in range(options.cases)]
    return [Job(turned(options.scenes[i], rest / options.cases), environment, options.size, 1) for i, rest in places]


def time_suite(options: argparse.Namespace, jobs: list[Job], folder: Path) -> float:
    """Every timed run renders each case, reads its golden and compares the two."""
    cases = [
        {
            "name": str(index),
            "scene": str(job.scene.path),
            "options": {"eye": job.scene.eye, "target": job.scene.target},
        }
        for index, job in enumerate(jobs)
    ]
    defaults = {"options": {"size": options.size, "env": jobs[0].environment}}
    (folder / "suite.json").write_text(json.dumps({"version": 1, "defaults": defaults, "cases": cases}))
    words, variables = split_variables([str(options.tripod), "test", str(folder / "suite.json")], folder / "cache")
    execute([*words, "--update"], variables, folder / "log.txt", options.timeout)
    return median(execute(words, variables, folder / "log.txt", options.timeout)[0] for _ in range(options.runs))


def time_peer(options: argparse.Namespace, peer: Peer, jobs: list[Job], folder: Path) -> float:
    """The peer only renders: it is not charged for comparing."""
    count = min(options.peer_cases or len(jobs), len(jobs))
    seconds = []
    for job in [jobs[0], *(jobs[i * len(jobs) // count] for i in range(count))]:
        shots = Path(tempfile.mkdtemp(dir=folder))
        seconds.append(measure(peer.command(job, shots) or [], job, shots, folder / "cache", options.timeout).seconds)
    return sum(seconds[1:]) * len(jobs) / count


def main() -> None:
    options = parse_options()
    jobs = make_jobs(options)
    with tempfile.TemporaryDirectory() as folder:
        ours = time_suite(options, jobs, Path(folder))
        peers = [time_peer(options, peer, jobs, Path(folder)) for peer in options.peer]
    scaled = f" (scaled from {options.peer_cases} cases)" if options.peer_cases else ""
    titles = ["Cases", "Tripod", *(peer.name + scaled for peer in options.peer), "Lead"]
    cells = [f"{len(jobs)} at {options.size[0]}x{options.size[1]}", *(f"{figure(time)} s" for time in (ours, *peers))]
    print(
        row(titles), row(["---"] * len(titles)), row([*cells, f"{min(peers) / ours:.1f}x" if peers else ""]), sep="\n"
    )


if __name__ == "__main__":
    try:
        main()
    except RunFailed as error:
        sys.exit(f"a run failed: {error}")
