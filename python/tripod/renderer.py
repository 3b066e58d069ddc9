"""The renderer, which keeps a device and recent scenes loaded."""

import json
import operator
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from . import _native, jobs
from .cameras import Camera
from .errors import CheckFailedError, InputError
from .options import PathLike, Value, to_texts
from .request import Request, Scene
from .results import Batch, Frame, Report, judge


def _capture_frames(
    session: _native.Session, request: _native.Request, stop: _native.Stop, take: Callable[[Frame], None]
) -> Report:
    """Hands over each frame once all its passes have come."""
    gathering: list[Frame] = []

    def add(text: str, image: tuple[NDArray[Any], dict[str, str]] | None) -> None:
        capture = json.loads(text)
        index, name = capture["frame"], capture.get("name", "")
        if gathering and (gathering[0].index, gathering[0].name) != (index, name):
            take(gathering.pop())
        if not gathering:
            gathering.append(Frame(index=index, name=name, report={"captures": []}))
        frame = gathering[0]
        frame.report["captures"].append(capture)
        if image:
            frame.arrays[capture["pass"]], frame.metadata[capture["pass"]] = image

    report: Report = json.loads(session.capture(request, stop, add))
    for frame in gathering:
        take(frame)
    return report


def _capture(session: _native.Session, request: _native.Request, stop: _native.Stop) -> Frame:
    last = Frame()

    def keep(frame: Frame) -> None:
        nonlocal last
        if frame.name:
            return
        if last.arrays:
            raise InputError("a capture returns one frame; Renderer.strip yields several, and output= writes them")
        last = frame

    report = _capture_frames(session, request, stop, keep)
    last.report = report
    return last


def _batch(made: tuple[str, dict[str, NDArray[Any]], NDArray[np.uint8], NDArray[np.uint8]]) -> Batch:
    report, arrays, coverage, cameras = made
    numbers = cameras.view(np.float64)
    return Batch(
        arrays,
        json.loads(report),
        coverage=coverage.view(np.float64)[:, 0],
        eyes=numbers[:, :3],
        view_projections=numbers[:, -16:].reshape(-1, 4, 4).transpose(0, 2, 1),
    )


class Renderer:
    """Keeps a device, its shaders and recent scenes loaded. What it renders never depends on what it rendered before.

    Its options are the defaults of every call. Threads may share it, and their calls take turns.
    """

    def __init__(self, **options: Value) -> None:
        self._defaults = to_texts(options)
        self._turn = threading.Lock()
        self._idle: list[_native.Session] = []

    def render(self, request: Request) -> Frame | Batch:
        """A batch if the request has cameras, and otherwise a frame."""
        result = self._render(request)
        return judge(result.report, result)

    def capture(self, scene: Scene | PathLike, /, **options: Value) -> Frame:
        """Renders one frame. `final` is a picture of uint8, and other passes hold their values."""
        frame = self.render(Request(scene, **options))
        assert isinstance(frame, Frame)
        return frame

    def batch(self, scene: Scene | PathLike, cameras: Iterable[Camera], /, **options: Value) -> Batch:
        """Renders a view for each camera. Each has the pixels of a capture with that camera's options."""
        batch = self.render(Request(scene, cameras, **options))
        assert isinstance(batch, Batch)
        return batch

    def strip(self, scene: Scene | PathLike, frames: range | str, /, **options: Value) -> Generator[Frame]:
        """Yields frames of one run, rendering only a few ahead. Closing or dropping the generator stops the run."""
        return self._strip(Request(scene, strip=frames, **options)._to_native(self._defaults))

    def probe(self, scene: Scene | PathLike, pixel: tuple[int, int], /, **options: Value) -> Report:
        """Every fragment at the pixel (x, y), nearest first, as `tripod probe --json` gives them."""
        x, y = (max(-(10**9), min(operator.index(number), 10**9)) for number in pixel)
        request = Request(scene, **options)._to_native(self._defaults)
        report: Report = json.loads(self._call(lambda session, _: session.probe(request, x, y)))
        return judge(report, report)

    def info(self, scene: Scene | PathLike, /, **options: Value) -> Report:
        """Describes a scene, or says how an image was made, as `tripod info --json` does."""
        request = Request(scene, **options)._to_native(self._defaults)
        report: Report = json.loads(self._call(lambda session, _: session.info(request)))
        return report

    def close(self) -> None:
        """Lets go of the device and the scenes. A later call loads them again."""
        self._idle.clear()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        return {"_defaults": self._defaults}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(vars(Renderer()), **state)

    def _render(self, request: Request) -> Frame | Batch:
        native, cameras = request._to_native(self._defaults), request.cameras
        if cameras is None:
            return self._call(lambda session, stop: _capture(session, native, stop))
        return _batch(self._call(lambda session, stop: session.batch(native, cameras, stop)))

    @contextmanager
    def _session(self) -> Iterator[_native.Session]:
        try:
            session = self._idle.pop()
        except IndexError:
            session = jobs.new_session()
        reusable = True
        try:
            yield session
        except CheckFailedError:
            reusable = False  # The validation layers never forget an error.
            raise
        finally:
            if reusable:
                self._idle.append(session)

    def _call[Result](self, work: Callable[[_native.Session, _native.Stop], Result]) -> Result:
        def in_turn(job: jobs.Job[Result]) -> Result:
            with self._turn, self._session() as session:
                job.check()
                return work(session, job.stop)

        return jobs.run(in_turn)

    def _strip(self, request: _native.Request) -> Generator[Frame]:
        reports: list[Report] = []

        # A strip waits on its reader, who may well call the renderer meanwhile: so it takes a session, but no turn.
        def work(job: jobs.Job[Frame]) -> None:
            with self._session() as session:
                reports.append(_capture_frames(session, request, job.stop, job.give))

        yield from jobs.Job(work).items()
        judge(reports[0], None)
