"""A private X server, and a person at one of its windows."""

import contextlib
import json
import os
import queue
import shutil
import struct
import subprocess
import threading
import time

import numpy as np
import pytest

PATIENCE = 120


@contextlib.contextmanager
def x_server():
    """Gives the value for DISPLAY."""
    if not all(map(shutil.which, ["Xvfb", "xdotool", "xwd"])):
        pytest.skip("needs Xvfb, xdotool and xwd")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield ":" + str(int(server.stdout.readline()))
        finally:
            server.terminate()


def eventually(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.02)
    return result


class Window:
    """Runs a command that opens a window. Use it in a `with`."""

    def __init__(self, tripod, display, *arguments, **options):
        self.env = {"DISPLAY": display}
        self.process = tripod.start(*arguments, "--json", env=self.env, **options)
        self.lines = queue.Queue()
        self.log = []
        self.reader = threading.Thread(target=self.read_log, daemon=True)

    def read_log(self):
        for line in self.process.stderr:
            self.log.append(line)
            self.lines.put(line)
        self.lines.put(None)

    def __enter__(self):
        self.reader.start()
        try:
            self.id = eventually(self.find, "the window").split()[0]
            self.do("windowfocus", "--sync", self.id)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.reader.join()
        self.process.__exit__(None, None, None)

    def x(self, *command):
        assert self.process.poll() is None, "".join(self.log)
        return subprocess.run(list(map(str, command)), env=os.environ | self.env, capture_output=True, timeout=PATIENCE)

    def find(self):
        return self.x("xdotool", "search", "--onlyvisible", "--name", " - Tripod$").stdout.decode()

    def do(self, *words):
        self.x("xdotool", *words).check_returncode()

    def press(self, *keys):
        self.do("key", *keys)

    def point(self, x, y):
        self.do("mousemove", "--window", self.id, x, y)

    def drag(self, button, start, end):
        self.point(*start)
        self.do("mousedown", button)
        self.point(*end)
        self.do("mouseup", button)

    def hears(self, text):
        """The next line of the log that holds the text, without the program's name."""
        while (line := self.lines.get(timeout=PATIENCE)) is not None:
            if text in line:
                return line.removeprefix("tripod: ").strip()
        raise AssertionError(f"the program ended without saying {text!r}:\n{''.join(self.log)}")

    def pixels(self):
        """What the X server shows, as RGB integers."""
        dump = self.x("xwd", "-silent", "-id", self.id).stdout
        if not dump:  # Its size changed while it was being read.
            return self.pixels()
        header = struct.unpack(">25I", dump[:100])
        width, height, row_bytes = header[4], header[5], header[12]
        rows = np.frombuffer(dump[-height * row_bytes :], np.uint8).reshape(height, -1, 4)
        return rows[:, :width, 2::-1].astype(int)

    def shows(self, picture):
        eventually(lambda: np.array_equal(self.pixels(), picture[..., :3]), "the window to show the picture")

    def screenshot(self, tripod):
        self.press("p")
        return tripod.load(self.hears("saved ").removeprefix("saved "))

    def close(self, code=0):
        """Returns the report."""
        self.do("keydown", "Escape", "keyup", "Escape")
        output = self.process.stdout.read()
        assert self.process.wait(PATIENCE) == code, "".join(self.log)
        return json.loads(output)
