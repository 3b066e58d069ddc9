"""Requests on a real cluster of local processes."""

import os
import signal

import pytest
from distributed import as_completed

import tripod
import tripod.dask


@pytest.fixture
def client(cluster):
    with cluster(n_workers=2, threads_per_worker=2) as client:
        yield client


def test_a_cluster_that_loses_a_worker_midway_gives_a_serial_runs_results(client, sliding):
    scene = tripod.Scene(os.path.abspath(sliding))
    scene.add(tripod.Mesh([[0, 0, 1], [1, 0, 1], [0, 1, 1]], [[0, 1, 2]]), "sail")
    requests = []
    for i in range(40):
        scene.move("sail", (i / 40, 0, 0))
        cameras = [{"orbit": (angle, 80)} for angle in range(-40, 40, 10)] if i % 2 else None
        requests.append(tripod.Request(scene, cameras, size=(32, 32), passes="final,depth", frames=i + 1))
    processes = client.run(os.getpid)

    futures = tripod.dask.submit(client, requests)
    first = next(as_completed(futures))
    [victim] = client.who_has([first])[first.key]
    os.kill(processes[victim], signal.SIGKILL)
    assert not all(future.done() for future in futures)

    assert client.gather(futures) == list(map(tripod.Renderer().render, requests))
    assert processes[victim] not in client.run(os.getpid).values()
    assert max(client.run(lambda: len(tripod.dask._renderers)).values()) == 1

    [failed] = tripod.dask.submit(client, [tripod.Request("absent.glb")])
    with pytest.raises(tripod.InputError, match="absent.glb"):
        failed.result()

    client.wait_for_workers(2)
    assert sorted(client.run(lambda dask_worker: dask_worker.name).values()) == [0, 1]
    dealt = [
        client.submit(lambda: tripod.dask._device_of_worker([3, 5]), workers=[name], pure=False) for name in (0, 1)
    ]
    assert client.gather(dealt) == [3, 5]


def test_each_machine_deals_its_own_gpus_to_its_own_workers():
    workers = {f"{host}:{i}": {"host": host, "name": f"{i}{host}"} for i in range(3) for host in "ab"}
    assert [tripod.dask.device_for(address, workers, [0, 1]) for address in sorted(workers)] == [0, 1, 0] * 2
