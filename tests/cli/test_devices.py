"""Which device answers, and what is said when none can."""

import json

import pytest
from gltf_builder import Gltf, quad


@pytest.fixture
def capture(tripod):
    """The arguments of a capture, on a machine whose only system driver is a broken one."""
    driver = {"file_format_version": "1.0.0", "ICD": {"library_path": "./gone.so", "api_version": "1.3.0"}}
    tripod.env["VK_DRIVER_FILES"] = str(tripod.folder / tripod.write("driver.json", json.dumps(driver)))
    model = Gltf()
    model.draw(quad(), model.unlit())
    return ("capture", model.save(tripod), "-o", "shot.png", "--size", "8x8")


@pytest.mark.parametrize("choice", ["auto", "software", "0", "LLVMpipe"])
def test_the_bundled_device_answers_and_is_named_in_the_log_and_the_report(tripod, capture, choice):
    (listed,) = tripod.json("devices")["devices"]
    done = tripod.run(*capture, "--device", choice, "--json")
    assert json.loads(done.stdout)["device"] == {"name": listed["name"], "kind": "software", "driver": listed["driver"]}
    assert listed["name"] in done.stderr


@pytest.mark.parametrize(("choice", "reason"), [("gpu", "no GPU"), ("7", "device 0 is"), ("voodoo", "device 0 is")])
def test_a_device_that_is_not_there_exits_3_and_nothing_stands_in(tripod, capture, choice, reason):
    assert reason in tripod.json(*capture, "--device", choice, code=3)["error"]["message"]
    assert not (tripod.folder / "shot.png").exists()
