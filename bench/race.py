"""Races Tripod against other renderers, taking turns, and prints the medians as a Markdown table."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from contenders import PLACEHOLDERS, Contender, Job, Peer, Scene, Tripod, measure
from pictures import RunFailed
from table import RACES, Race, Results, heading, result_row

HERE = Path(__file__).resolve().parent
GENERATED = ["mesh", "nodes", "instances"]


def scene_argument(text: str) -> Scene:
    if text in GENERATED:
        return Scene(Path(text), eye="0,1.8,2.4", target="0,-0.2,0")
    path, *points = text.rsplit(":", 2)
    if len(points) != 2:
        raise argparse.ArgumentTypeError(f"{text}: expected PATH:EYE:TARGET, or one of {', '.join(GENERATED)}")
    if not Path(path).is_file():
        raise argparse.ArgumentTypeError(f"{path}: no such file")
    return Scene(Path(path).absolute(), *points)


def peer_argument(text: str) -> Peer:
    try:
        return Peer(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"{text}: {error}") from error


def size_argument(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"(\d+)x(\d+)", text)):
        raise argparse.ArgumentTypeError(f"{text}: expected WxH")
    return int(match[1]), int(match[2])


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("scenes", nargs="*", type=scene_argument, help=f"PATH:EYE:TARGET, or generated: {', '.join(GENERATED)} (all)")
    add("--peer", action="append", default=[], type=peer_argument, metavar="NAME=COMMAND",
        help=f"may be repeated; the command's placeholders are {{{'} {'.join(PLACEHOLDERS)}}}")  # fmt: skip
    add("--race", action="append", choices=RACES, help="may be repeated (all)")
    add("--env", default="studio", help="an .hdr or .exr file (studio)")
    add("--size", type=size_argument, default="1600x900", metavar="WxH", help="(%(default)s)")
    add("--runs", type=int, default=5, help="timed runs of each contender in each race (%(default)s)")
    add("--frames", type=int, default=24, help="in the turntable (%(default)s)")
    add("--scale", type=float, default=1, help="multiplies the size of the generated scenes")
    add("--tripod", type=Path, default=HERE.parent / "build/release/bin/tripod", help="the program to time")
    add("--device", default="auto", help="Tripod's device (%(default)s)")
    add("--timeout", type=float, default=600, help="seconds for one run (%(default)s)")
    add("--keep", type=Path, metavar="FOLDER", help="copy each contender's first picture of each scene here")
    options = parser.parse_intermixed_args()
    if options.runs < 1 or options.frames < 2:
        parser.error("--runs must be at least 1, and --frames at least 2")
    if len({Tripod.name, *(peer.name for peer in options.peer)}) <= len(options.peer):
        parser.error("each peer needs a name of its own")
    return options


def generate(scene: Scene, scale: float, folder: Path) -> Scene:
    """In another process, because the peak memory of this one is the least that its children can report."""
    path = folder / f"{scene.path}.glb"
    subprocess.run([sys.executable, HERE / "scenes.py", scene.path, path, f"--scale={scale}"], check=True)
    return Scene(path, scene.eye, scene.target)


def run_race(race: Race, job: Job, contenders: list[Contender], options: argparse.Namespace, scratch: Path) -> Results:
    """Round 0 is not counted: it brings the programs and the scene into memory, and fills the warm caches."""
    results = Results()
    for round_ in range(options.runs + 1):
        for index, contender in enumerate(contenders):
            with tempfile.TemporaryDirectory(dir=scratch) as name:
                folder = Path(name)
                if contender.name in results.failures or not (command := contender.command(job, folder)):
                    continue
                cache = folder / "cache" if race.cold else scratch / f"cache-{index}"
                try:
                    run = measure(command, job, folder, cache, options.timeout)
                except RunFailed as failure:
                    results.failures[contender.name] = str(failure)
                    results.runs.pop(contender.name, None)
                    continue
                if round_ > 0:
                    results.runs.setdefault(contender.name, []).append(run)
                elif options.keep:
                    options.keep.mkdir(parents=True, exist_ok=True)
                    shutil.copy(min(folder.glob("*.png")), options.keep / f"{job.scene.path.stem}-{contender.name}.png")
    return results


def device_named_in(results: list[Results]) -> str:
    logs = "".join(run.log for result in results for run in result.runs.get(Tripod.name, []))
    match = re.search(r"device: (.*)", logs)
    return match[1] if match else "not known"


def main(options: argparse.Namespace, scratch: Path) -> int:
    """Prints each row as soon as it is known. Fails if any contender did."""
    contenders: list[Contender] = [Tripod(options.tripod.absolute(), options.device), *options.peer]
    names = [contender.name for contender in contenders]
    everything, notes = [], []
    print(heading(names), flush=True)
    for scene in options.scenes or map(scene_argument, GENERATED):
        title = scene.path.stem
        if str(scene.path) in GENERATED:
            title += f" x {options.scale:g}" if options.scale != 1 else ""
            scene = generate(scene, options.scale, scratch)
        for race_name in options.race or RACES:
            race = RACES[race_name]
            job = Job(scene, options.env, options.size, options.frames if race.turntable else 1)
            results = run_race(race, job, contenders, options, scratch)
            for quantity in race.measures:
                print(result_row(title, quantity, results, names), flush=True)
            everything.append(results)
            notes += [f"- {name} failed on {title}, {race_name}: {why}" for name, why in results.failures.items()]
    print(
        f"\nMedians of {options.runs} runs at {options.size[0]}x{options.size[1]}; turntables of {options.frames} "
        f"frames; {len(os.sched_getaffinity(0))} cores. Tripod's device: {device_named_in(everything)}.",
        *notes,
        sep="\n",
    )
    return 1 if notes else 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="tripod-race-") as scratch_folder:
        sys.exit(main(parse_options(), Path(scratch_folder)))
