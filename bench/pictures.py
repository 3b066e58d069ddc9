"""Checks that a timed run did its work. It reads PNG itself, so that the benchmarks need no image library."""

import struct
import zlib
from pathlib import Path

SIGNATURE = b"\x89PNG\r\n\x1a\n"
ENDING = b"IEND\xaeB`\x82"
# Under any of PNG's filters, a picture of one colour is made of fewer distinct bytes than this.
FEWEST_BYTE_VALUES = 16


class RunFailed(Exception):
    """The run's time must not be counted."""


def filtered_pixels(path: Path) -> bytes:
    data, at, packed = path.read_bytes(), len(SIGNATURE), []
    try:
        while at < len(data):
            length, kind = struct.unpack_from(">I4s", data, at)
            if kind == b"IDAT":
                packed.append(data[at + 8 : at + 8 + length])
            at += length + 12
        return zlib.decompress(b"".join(packed))
    except (struct.error, zlib.error) as error:
        raise RunFailed(f"{path.name} is corrupt: {error}") from error


def check_pictures(paths: list[Path], size: tuple[int, int], frames: int) -> None:
    """Every frame is a whole PNG of the right size, the first shows something, and the camera then moves."""
    if len(paths) != frames:
        raise RunFailed(f"it wrote {len(paths)} pictures instead of {frames}")
    for path in paths:
        data = path.read_bytes()
        if not (data.startswith(SIGNATURE) and data.endswith(ENDING)):
            raise RunFailed(f"{path.name} is not a whole PNG")
        if data[16:24] != struct.pack(">II", *size):
            raise RunFailed(f"{path.name} is not {size[0]}x{size[1]}")
    first = filtered_pixels(paths[0])
    if len(set(first)) < FEWEST_BYTE_VALUES:
        raise RunFailed(f"{paths[0].name} is blank")
    if frames > 1 and filtered_pixels(paths[1]) == first:
        raise RunFailed("its first two frames are the same picture")
