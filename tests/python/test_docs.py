"""The examples of docs/python.md run, in order, as one program."""

import re
from pathlib import Path
from types import SimpleNamespace

from gltf_builder import Gltf, sphere

from tripod.golden import Golden


def test_the_examples_run(folder, cluster):
    gltf = Gltf()
    gltf.draw(sphere(8), gltf.material(), {"NORMAL": sphere(8)})
    gltf.save(SimpleNamespace(folder=folder), "chair.glb")
    examples = re.findall(r"```python\n(.*?)```", (Path(__file__).parents[2] / "docs/python.md").read_text(), re.S)
    names = {}
    exec("\n".join(examples), names)

    names["test_chair"](Golden(folder / "goldens", "test_chair", lambda: folder, update=True))
    assert len(list(Path("goldens").iterdir())) == 3
    with cluster(n_workers=1, processes=False) as client:
        assert [frame["final"].shape for frame in names["turn"](client)] == [(48, 64, 4)] * 4
