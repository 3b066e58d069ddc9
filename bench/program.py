"""How the benchmarks that time Tripod alone are told of the program, and run it."""

import argparse
import json
import subprocess
import sys
from typing import Any


def program_parser(description: str | None, epilog: str | None = None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, epilog=epilog)
    parser.add_argument("--tripod", default="build/release/bin/tripod", help="the program")
    parser.add_argument("--size", default="1600x900")
    parser.add_argument("--device", default="auto")
    return parser


def report_of(arguments: argparse.Namespace, *words: str) -> dict[str, Any]:
    """Runs a command at the chosen size and on the chosen device. If it fails, the benchmark ends with its message."""
    command = [arguments.tripod, *words, f"--size={arguments.size}", f"--device={arguments.device}", "--json"]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode != 0:
        sys.exit(done.stderr)
    report: dict[str, Any] = json.loads(done.stdout)
    return report
