"""Renders requests on a Dask cluster, with one renderer for each worker. It needs the `distributed` package."""

import threading
import weakref
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from distributed import Client, Future, Worker, get_client, get_worker

from . import devices
from .renderer import Renderer
from .request import Request
from .results import Batch, Frame

_renderers: "weakref.WeakKeyDictionary[Worker, Renderer]" = weakref.WeakKeyDictionary()
_lock = threading.Lock()


def device_for(address: str, workers: Mapping[str, Mapping[str, Any]], gpus: Sequence[int]) -> int:
    """Deals a machine's GPUs out to its workers, in the order of their names, which outlast a restart."""
    neighbours = [other for other in workers if workers[other]["host"] == workers[address]["host"]]
    neighbours.sort(key=lambda other: str(workers[other]["name"]))
    return gpus[neighbours.index(address) % len(gpus)]


def _device_of_worker(gpus: Sequence[int]) -> int | None:
    if len(gpus) < 2:
        return None
    return device_for(get_worker().address, get_client().scheduler_info(n_workers=-1)["workers"], gpus)


def render(request: Request) -> Frame | Batch:
    """Renders on the worker that it runs on. Call it from a task of your own to reduce the pixels where they are."""
    worker = get_worker()
    with _lock:
        if worker not in _renderers:
            gpus = [device["index"] for device in devices() if device["kind"] == "gpu" and device["usable"]]
            _renderers[worker] = Renderer(device=_device_of_worker(gpus))
    return _renderers[worker].render(request)


def submit(client: Client, requests: Iterable[Request], **options: Any) -> "list[Future[Frame | Batch]]":
    """A future for each request, in order. The options are those of Client.map."""
    # A request names files, which may have changed since an equal one was rendered.
    return client.map(render, list(requests), **{"pure": False, **options})
