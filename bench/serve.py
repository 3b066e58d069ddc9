"""Times warm captures through `tripod serve` against the same work in process, taking turns, and prints the medians.

In process is the Python module, which must be on PYTHONPATH: it renders and encodes a PNG, and writes no file. A served
call is timed until the last byte of its response has been read. Both set a request up, so the row for 8x8 pixels, where
there is little else to do, bounds what that costs.
"""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from race import HERE, size_argument
from table import row

import tripod


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("scene", type=Path)
    add("--option", action="append", default=[], metavar="NAME=VALUE", help="may be repeated; paths are absolute")
    add(
        "--size", action="append", type=size_argument, metavar="WxH", help="may be repeated (8x8, 512x512 and 1600x900)"
    )
    add("--runs", type=int, default=31, help="timed captures of each kind at each size (%(default)s)")
    add("--tripod", type=Path, default=HERE.parent / "build/release/bin/tripod", help="the program to time")
    return parser.parse_args()


def call(server: subprocess.Popen[bytes], identifier: int, method: str, params: dict[str, object]) -> bytes:
    assert server.stdin and server.stdout
    request = {"jsonrpc": "2.0", "id": identifier, "method": method, "params": params}
    server.stdin.write(json.dumps(request).encode() + b"\n")
    server.stdin.flush()
    return server.stdout.readline()


def timed[Result](work: Callable[[], Result]) -> tuple[float, Result]:
    start = time.perf_counter()
    result = work()
    return 1000 * (time.perf_counter() - start), result


def race(options: argparse.Namespace, size: tuple[int, int]) -> list[str]:
    """A run counts only if both sides made the same pixels."""
    scene = str(options.scene.resolve())
    settings = dict(option.split("=", 1) for option in options.option) | {"size": f"{size[0]}x{size[1]}"}
    params: dict[str, object] = {"name": "capture", "arguments": {"scene": scene, **settings}}
    command = [options.tripod, "serve", "--root", "/"]
    with (
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=1 << 20) as server,
        tripod.Renderer() as renderer,
    ):

        def in_process() -> tripod.Frame:
            frame = renderer.capture(scene, **settings)
            frame._repr_png_()
            return frame

        call(server, 0, "initialize", {"protocolVersion": "2025-11-25", "capabilities": {}})
        rounds = []
        for run in range(1, options.runs + 3):
            served_ms, response = timed(partial(call, server, run, "tools/call", params))
            own_ms, frame = timed(in_process)
            report = json.loads(json.loads(response)["result"]["content"][0]["text"])
            if "error" in report or report["captures"][0]["hash"] != frame.report["captures"][0]["hash"]:
                sys.exit(f"the served capture failed, or has other pixels: {report}")
            rounds.append((served_ms, own_ms, served_ms - own_ms))
    medians = (f"{median(times):.1f} ms" for times in zip(*rounds[2:], strict=True))
    return [settings["size"], f"{len(response) / 1e6:.2f} MB", *medians]


def main() -> None:
    options = parse_options()
    titles = ["Size", "Response", "Served", "In process", "Extra"]
    print(row(titles), row(["---"] * len(titles)), sep="\n")
    for size in options.size or [(8, 8), (512, 512), (1600, 900)]:
        print(row(race(options, size)), flush=True)


if __name__ == "__main__":
    main()
