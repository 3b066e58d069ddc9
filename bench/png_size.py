"""Prints how much larger PNGs are than they would be with their rows deflated by libdeflate at level 6."""

import argparse
import ctypes
import struct
import zlib
from pathlib import Path

from table import row


def deflated_rows(png: bytes) -> bytes:
    parts, at = [], 8
    while at < len(png):
        size, kind = struct.unpack_from(">I4s", png, at)
        if kind == b"IDAT":
            parts.append(png[at + 8 : at + 8 + size])
        at += size + 12
    return b"".join(parts)


def size_at_level_6(rows: bytes) -> int:
    library = ctypes.CDLL("libdeflate.so.0")
    library.libdeflate_alloc_compressor.restype = ctypes.c_void_p
    compressor = ctypes.c_void_p(library.libdeflate_alloc_compressor(6))
    room = ctypes.create_string_buffer(len(rows) + len(rows) // 100 + 1000)
    return int(library.libdeflate_zlib_compress(compressor, rows, len(rows), room, len(room)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    print(row(["File", "KB", "With libdeflate", "Excess"]), row(["---"] * 4), sep="\n")
    for path in parser.parse_args().files:
        png = path.read_bytes()
        stream = deflated_rows(png)
        other = len(png) - len(stream) + size_at_level_6(zlib.decompress(stream))
        print(row([path.name, f"{len(png) / 1e3:.0f}", f"{other / 1e3:.0f}", f"{len(png) / other - 1:.1%}"]))
