"""The commands that race, and the measuring of one run of one of them."""

import os
import re
import shlex
import signal
import subprocess
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from pictures import RunFailed, check_pictures

CACHE_VARIABLES = ["TRIPOD_CACHE_DIR", "MESA_SHADER_CACHE_DIR", "XDG_CACHE_HOME", "__GL_SHADER_DISK_CACHE_PATH"]
PLACEHOLDERS = ["scene", "eye", "target", "env", "output", "width", "height", "frames"]


@dataclass(frozen=True)
class Scene:
    path: Path
    eye: str
    target: str


@dataclass(frozen=True)
class Job:
    """With more than one frame, the eye circles the target once."""

    scene: Scene
    environment: str
    size: tuple[int, int]
    frames: int


@dataclass(frozen=True)
class Run:
    seconds: float  # From the start of the process to its exit.
    megabytes: float  # The peak resident size of its largest process.
    steady_fps: float  # From the writing of the first picture to that of the last; 0 for one frame.
    log: str


class Contender(Protocol):
    name: str

    def command(self, job: Job, folder: Path) -> list[str] | None:
        """What writes the job's PNGs into the folder, after any NAME=VALUE words; None if it cannot do the job."""


@dataclass
class Tripod:
    program: Path
    device: str
    name: str = "Tripod"

    def command(self, job: Job, folder: Path) -> list[str]:
        options = {
            "eye": job.scene.eye,
            "target": job.scene.target,
            "env": job.environment,
            "size": f"{job.size[0]}x{job.size[1]}",
            "device": self.device,
            "output": str(folder / "shot_{frame}.png"),
        }
        if job.frames > 1:
            options |= {"turntable": str(360 * 60 / job.frames), "strip": f"0-{job.frames - 1}"}
        words = [f"--{name}={value}" for name, value in options.items()]
        return [str(self.program), "capture", str(job.scene.path), *words]


class Peer:
    def __init__(self, text: str) -> None:
        """Takes NAME=COMMAND. The command is split into words before it is filled in, and no shell sees it."""
        self.name, _, self._template = text.partition("=")
        self._words = shlex.split(self._template)
        if "{scene}" not in self._template or "{output}" not in self._template:
            raise ValueError("expected NAME=COMMAND, with {scene} and {output} in the command")
        if unknown := set(re.findall(r"\{(\w+)\}", self._template)) - set(PLACEHOLDERS):
            raise ValueError(f"unknown placeholder {{{unknown.pop()}}}; there are {', '.join(PLACEHOLDERS)}")

    def command(self, job: Job, folder: Path) -> list[str] | None:
        if job.frames > 1 and "{frames}" not in self._template:
            return None
        scene = job.scene
        values = [scene.path, scene.eye, scene.target, job.environment, folder / "shot.png", *job.size, job.frames]
        fields = dict(zip(PLACEHOLDERS, map(str, values), strict=True))
        return [re.sub(r"\{(\w+)\}", lambda match: fields[match[1]], word) for word in self._words]


def split_variables(words: list[str], cache: Path) -> tuple[list[str], dict[str, str]]:
    """The command proper, and an environment in which every cache is under `cache`."""
    variables = {name: value for name, value in os.environ.items() if not name.startswith("TRIPOD_")}
    for name in CACHE_VARIABLES:
        (cache / name).mkdir(parents=True, exist_ok=True)
        variables[name] = str(cache / name)
    while words and (assignment := re.fullmatch(r"(\w+)=(.*)", words[0])):
        variables[assignment[1]], words = assignment[2], words[1:]
    return words, variables


def execute(words: list[str], variables: dict[str, str], log: Path, timeout: float) -> tuple[float, float]:
    """Returns the seconds and the megabytes. A process group of its own lets a time-out end its children too."""
    with log.open("wb") as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            words, env=variables, stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True
        )
    alarm = threading.Timer(timeout, os.killpg, (process.pid, signal.SIGKILL))
    alarm.start()
    try:
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    except KeyboardInterrupt:
        os.killpg(process.pid, signal.SIGKILL)
        raise
    finally:
        alarm.cancel()
    process.returncode = os.waitstatus_to_exitcode(status)
    if seconds >= timeout:
        raise RunFailed(f"it took more than {timeout:g} s")
    if process.returncode != 0:
        last_lines = log.read_text(errors="replace").strip().splitlines()[-1:]
        raise RunFailed(": ".join([f"exit code {process.returncode}", *last_lines]))
    return seconds, usage.ru_maxrss * 1024 / 1e6


def measure(command: list[str], job: Job, folder: Path, cache: Path, timeout: float) -> Run:
    """Runs a command that writes the job's pictures into the empty folder."""
    log = folder / "log.txt"
    try:
        seconds, megabytes = execute(*split_variables(command, cache), log, timeout)
    except OSError as error:
        raise RunFailed(str(error)) from error
    pictures = sorted(folder.glob("*.png"))
    check_pictures(pictures, job.size, job.frames)
    written = [path.stat().st_mtime for path in pictures]
    span = max(written) - min(written)
    if job.frames > 1 and span == 0:
        raise RunFailed("its frames came too fast for the file system's clock; give more --frames")
    return Run(seconds, megabytes, (job.frames - 1) / span if span else 0, log.read_text(errors="replace"))
