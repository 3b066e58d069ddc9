"""Runs native work on a thread of its own, so that the caller waits in Python, where Ctrl-C reaches it at once."""

import atexit
import os
import threading
import weakref
from collections.abc import Callable, Generator
from queue import SimpleQueue

from . import _native
from .errors import DeviceError

_jobs: "weakref.WeakSet[Job[object]]" = weakref.WeakSet()
_sessions: "weakref.WeakSet[_native.Session]" = weakref.WeakSet()
_first_user: int | None = None
_lock = threading.Lock()


def check_process() -> None:
    """The drivers' and the library's threads do not survive a fork, and waiting for them would never end."""
    global _first_user
    _first_user = _first_user or os.getpid()
    if _first_user != os.getpid():
        raise DeviceError(
            "this process was forked from one that had used Tripod, so it cannot use it; start processes with "
            'multiprocessing.get_context("spawn"), or fork before the first use'
        )


def new_session() -> _native.Session:
    session = _native.Session()
    _sessions.add(session)
    return session


class _StoppedError(Exception):
    pass


class Job[Item]:
    """Work that hands over items, and waits to make more until the one before has been taken."""

    def __init__(self, work: Callable[["Job[Item]"], None]) -> None:
        self.stop = _native.Stop()
        self._stopped = False
        self._room = threading.Semaphore()
        self._handed: SimpleQueue[tuple[Item] | BaseException | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._run, args=[work], name="tripod", daemon=True)

    def _run(self, work: Callable[["Job[Item]"], None]) -> None:
        try:
            work(self)
            self._handed.put(None)
        except BaseException as error:
            # Its traceback would keep the session alive.
            self._handed.put(error.with_traceback(None))

    def check(self) -> None:
        if self._stopped:
            raise _StoppedError

    def give(self, item: Item) -> None:
        self.check()
        self._room.acquire()
        self.check()
        self._handed.put((item,))

    def cancel(self) -> None:
        self._stopped = True
        self.stop.request()
        self._room.release()

    def join(self) -> None:
        # The garbage collector may close a generator on any thread, this job's included.
        if self._thread.is_alive() and self._thread is not threading.current_thread():
            self._thread.join()

    def items(self) -> Generator[Item]:
        """Starts the work. Closing the generator stops it and waits; an interrupt stops it and does not."""
        check_process()
        with _lock:
            _jobs.add(self)  # type: ignore[arg-type]
        try:
            self._thread.start()
            while isinstance(handed := self._handed.get(), tuple):
                self._room.release()
                yield handed[0]
                check_process()
        except BaseException as error:
            if _first_user == os.getpid():
                self.cancel()
            if isinstance(error, GeneratorExit):
                self.join()
            raise
        if handed is not None:
            raise handed


def run[Result](work: Callable[[Job[Result]], Result]) -> Result:
    [result] = Job[Result](lambda job: job.give(work(job))).items()
    return result


@atexit.register
def _stop_all() -> None:
    """No thread may be inside the library while the interpreter is torn down."""
    if _first_user != os.getpid():
        return
    with _lock:
        jobs = list(_jobs)
    for job in jobs:
        job.cancel()
    for job in jobs:
        job.join()


def _abandon_sessions() -> None:
    """In a forked child, closing the parent's device would wait for threads that are not there.

    So would the drivers' own exit handlers.
    """
    if _first_user is not None:
        _native.skip_exit_handlers()
    for session in _sessions:
        _native.leak(session)


os.register_at_fork(after_in_child=_abandon_sessions)
