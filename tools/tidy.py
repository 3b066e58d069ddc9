"""Runs clang-tidy, in parallel, on the files that have not already passed as they are now.

A pass is recorded in the user's cache folder, under a hash of the checks, the flags, the file and everything it
includes. The hash holds no path outside the checkout's own, so every checkout shares the record.
"""

import argparse
import hashlib
import json
import os
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENV = (ROOT / ".env").resolve()
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tripod-tidy"

# What the environment's GCC knows without being told.
TOOLCHAIN = [
    "-std=gnu++23",
    "--target=x86_64-conda-linux-gnu",
    f"--gcc-toolchain={ENV}",
    f"--sysroot={ENV}/x86_64-conda-linux-gnu/sysroot",
    f"-isystem{ENV}/include",
]
# Parsing these once, instead of for each file, saves a third of the time.
PRECOMPILED = """algorithm array bit charconv cmath filesystem format functional future map memory mutex optional random
ranges span string thread unordered_map variant vector"""


@dataclass(frozen=True)
class Unit:
    source: Path
    target: str  # The object file, as Ninja names it.
    flags: list[str]


def preprocessor_flags(command: str) -> list[str]:
    """The rest of a GCC command line is about code generation, and Clang does not know all of it."""
    words = shlex.split(command.replace(" -isystem ", " -isystem"))
    return [word for word in words if word.startswith(("-D", "-I", "-isystem"))]


def read_units(build: Path) -> dict[Path, Unit]:
    """Generated sources are left out."""
    units = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"])
        if not source.is_relative_to(build):
            target = os.path.relpath(build / entry["output"], build)
            units[source] = Unit(source, target, preprocessor_flags(entry["command"]))
    return units


def read_inputs(build: Path, units: list[Unit], jobs: int) -> dict[str, list[str]]:
    """The files each target is compiled from. Ninja learns them by compiling, so the targets are built first."""
    targets = [unit.target for unit in units]
    subprocess.run(["ninja", f"-j{jobs}", *targets], cwd=build, check=True)
    listing = subprocess.check_output(["ninja", "-t", "deps", *targets], cwd=build, text=True)
    blocks = [block.splitlines() for block in listing.strip().split("\n\n")]
    return {lines[0].partition(": #deps")[0]: [line.strip() for line in lines[1:]] for lines in blocks}


def portable(text: str) -> str:
    return text.replace(str(ENV), "<env>").replace(str(ROOT), "<root>")


@cache
def fingerprint(folder: Path, name: str) -> str:
    path = (folder / name).resolve()
    return portable(str(path)) + hashlib.sha256(path.read_bytes()).hexdigest()


def record_of(unit: Unit, build: Path, inputs: list[str]) -> Path:
    tools = [fingerprint(ROOT, name) for name in (".clang-tidy", "tools/tidy.py")]
    files = sorted({fingerprint(build, name) for name in inputs})
    key = "\n".join([tidy_version(), *tools, *map(portable, unit.flags), *files])
    return PASSED / hashlib.sha256(key.encode()).hexdigest()


@cache
def tidy_version() -> str:
    return subprocess.check_output(["clang-tidy", "--version"], text=True).partition("Host CPU")[0]


def precompile(folder: Path) -> Path:
    header, output = folder / "standard.hpp", folder / "standard.pch"
    header.write_text("".join(f"#include <{name}>\n" for name in PRECOMPILED.split()))
    subprocess.run(["clang++", *TOOLCHAIN, "-fpch-instantiate-templates", "-c", header, "-o", output], check=True)
    return output


def check(unit: Unit, record: Path, precompiled: Path) -> bool:
    command = [
        "clang-tidy",
        "--quiet",
        str(unit.source),
        "--",
        *TOOLCHAIN,
        *unit.flags,
        "-include-pch",
        str(precompiled),
    ]
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if result.returncode == 0:
        record.touch()
    else:
        print(f"{unit.source.relative_to(ROOT)} fails:\n{result.stdout}", flush=True)
    return result.returncode == 0


def count_failures(units: dict[Path, Unit], jobs: int) -> int:
    """Takes each unit under the record that its passing creates."""
    PASSED.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(jobs) as pool:
        precompiled = precompile(Path(folder))
        return list(pool.map(lambda record: check(units[record], record, precompiled), units)).count(False)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help=".cpp files; their headers are checked too (default: all)")
    parser.add_argument("--build", type=Path, required=True, help="a configured build folder")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    build = options.build.resolve()

    subprocess.run(["ninja", "--quiet", "build.ninja"], cwd=build, check=True)  # Finds new files.
    known = read_units(build)
    if unknown := [str(path) for path in options.files if path.resolve() not in known]:
        parser.error(f"not a source file of the build: {', '.join(unknown)}")
    units = [known[path.resolve()] for path in options.files or known]

    inputs = read_inputs(build, units, options.jobs)
    records = {record_of(unit, build, inputs[unit.target]): unit for unit in units}
    stale = {record: unit for record, unit in records.items() if not record.exists()}
    print(f"clang-tidy: checking {len(stale)} files; {len(records) - len(stale)} are unchanged", flush=True)
    failures = count_failures(stale, options.jobs) if stale else 0
    print(f"clang-tidy: findings in {failures} of {len(records)} files")
    return 1 if failures else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except subprocess.CalledProcessError as error:
        sys.exit(f"{error.cmd[0]} failed")
