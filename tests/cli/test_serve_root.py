"""`tripod serve` keeps to its root. Each test has a folder `project`, which is the root, and one beside it."""

import json
import re
import shutil

import pytest
from agent import connect
from gltf_builder import environment
from PIL import Image
from suites import write_scene, write_suite

REFUSAL = "does not lie under the server's --root"


@pytest.fixture
def agent(tripod):
    """Whatever a test does, the other folder stays as it was."""
    other = tripod.folder / "project-other"
    for folder in ("project", "project-other"):
        write_scene(tripod, f"{folder}/scene.lua")
        write_suite(tripod, {"name": "one"}, name=f"{folder}/suite.json")
        Image.new("L", (64, 64), 255).save(tripod.folder / folder / "white.png")
    tripod.write("project-other/feature.lua", "return {}")
    tripod.write("project-other/walk.txt", "1:1")
    tripod.write("project-other/data.bin", 36 * "\0")
    tripod.write("project-other/actual/one.final.png", "an earlier run's")
    shutil.move(tripod.folder / environment(tripod)[1], other / "sky.hdr")
    (tripod.folder / "project/link").symlink_to(other)
    (tripod.folder / "project/linked.png").symlink_to(other / "white.png")

    def contents():
        return {path: path.is_file() and path.read_bytes() for path in other.rglob("*")}

    before = contents()
    with connect(tripod, "--root", "project") as connected:
        yield connected
    assert contents() == before


def ways_out(tripod):
    return ["../project-other", str(tripod.folder / "project-other"), "link", "missing/../link"]


def test_paths_under_the_root_work_however_they_are_spelt(tripod, agent):
    (tripod.folder / "project/same.lua").symlink_to("scene.lua")
    spellings = ["scene.lua", "same.lua", "../project/scene.lua", str(tripod.folder / "project/scene.lua")]
    assert len({agent.capture(scene, output="new/shot.png").hash for scene in spellings}) == 1
    assert (tripod.folder / "project/new/shot.png").exists()


def test_no_argument_of_a_capture_leads_outside(tripod, agent):
    files = {"scene": "scene.lua", "env": "sky.hdr", "feature": "feature.lua", "walk": "walk.txt"}
    files |= {"output": "new/shot.png", "trace": "trace.csv", "record": "walk.txt", "lightmap": "white.png"}
    options = agent.tools()["capture"].inputSchema["properties"]
    paths = {name for name in options if re.match(r"\S*(FILE|PATH|FOLDER)", options[name]["description"])}
    assert paths == {*files, "asset-root"}
    for folder in ways_out(tripod):
        for name, file in files.items():
            arguments = {"scene": "scene.lua", "size": "16x16", "walk": "1:1", name: f"{folder}/{file}"}
            assert REFUSAL in agent.refusal("capture", **arguments), arguments
    assert REFUSAL in agent.refusal("capture", scene="scene.lua", size="16x16", output="linked.png")


def test_a_placeholder_does_not_lead_outside(tripod, agent):
    for name, placeholder in (("0000", "{frame}"), ("final", "{pass}")):
        (tripod.folder / "project" / name).symlink_to("../project-other")
        assert REFUSAL in agent.refusal("capture", scene="scene.lua", size="16x16", output=f"{placeholder}/shot.png")


def test_a_missing_file_outside_gets_the_same_refusal(agent):
    assert REFUSAL in agent.refusal("describe", scene="link/absent.glb")
    assert REFUSAL in agent.refusal("describe", scene="linked.png")


def test_an_asset_root_does_not_widen_it(tripod, agent):
    model = {
        "asset": {"version": "2.0"},
        "buffers": [{"uri": "../project-other/data.bin", "byteLength": 36}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "nodes": [{"mesh": 0}],
        "scenes": [{"nodes": [0]}],
    }
    scenes = {
        "model.gltf": json.dumps(model),
        "loads.lua": 'scene.load "model.gltf"',
        "requires.lua": 'require "link/feature.lua"',
        "paints.lua": 'scene.box { material = { baseColorTexture = "linked.png" } }',
        "misses.lua": 'scene.box { material = { baseColorTexture = "link/absent.png" } }',
    }
    for name, text in scenes.items():
        tripod.run("info", tripod.write(f"project/{name}", text), "--asset-root", ".", "--allow-missing")
        assert REFUSAL in agent.refusal("describe", scene=name, asset_root="..", allow_missing=True), name


def test_no_argument_of_a_diff_leads_outside(tripod, agent):
    for folder in ways_out(tripod):
        assert REFUSAL in agent.refusal("diff", a=folder, b=folder)
        for name in ("a", "b", "mask", "output"):
            assert REFUSAL in agent.refusal("diff", **{"a": "white.png", "b": "white.png", name: f"{folder}/white.png"})


def test_a_suite_does_not_lead_outside(tripod, agent):
    def outcome(**arguments):
        result = agent.portal.call(agent.session.call_tool, "run_suite", {"suite": "suite.json"} | arguments)
        return result.content[0].text

    agent.call("run_suite", suite="suite.json", update=True)
    for arguments in ({"suite": "link/suite.json"}, {"html": "link/a.html"}, {"junit": "link/a.xml"}):
        assert REFUSAL in outcome(**arguments)
    assert REFUSAL in outcome(output="link")
    assert REFUSAL in outcome(goldens="link/new", update=True)
    assert REFUSAL in outcome(goldens="link")
    for case in ({"scene": "link/scene.lua"}, {"scene": "link/*.lua"}, {"scene": "*/*.lua"}, {"mask": "linked.png"}):
        write_suite(tripod, {"name": "one"} | case, name="project/suite.json")
        text = outcome()
        assert REFUSAL in text and "feature" not in text, case


def test_the_cache_is_used_but_cannot_be_named(tripod):
    write_scene(tripod, "project/scene.lua")
    with connect(tripod, "--root", "project", env={"TRIPOD_CACHE_DIR": "cache", "TRIPOD_VALIDATE": "0"}) as agent:
        agent.call("probe", scene="scene.lua", pixel="0,0", env="none")
        entry = next((tripod.folder / "cache/entries").iterdir())
        assert REFUSAL in agent.refusal("describe", scene=str(entry))


def test_a_root_that_is_missing_is_refused(tripod):
    assert "--root absent: No such file" in tripod.run("serve", "--root", "absent", code=2).stderr
