"""The tools of `tripod serve`, through the official MCP client."""

import re

import jsonschema
import numpy as np
import pytest
from agent import connect
from gltf_builder import Gltf, environment, quad
from PIL import Image
from suites import write_scene, write_suite

COMMANDS = {
    "describe": "info",
    "list_views": "passes",
    "capture": "capture",
    "probe": "probe",
    "diff": "diff",
    "check_schedule": "schedule",
    "run_suite": "test",
}


@pytest.fixture
def agent(tripod):
    write_scene(tripod)
    with connect(tripod) as connected:
        yield connected


def write_card(tripod, color):
    model = Gltf()
    model.draw(quad(), model.unlit(color))
    return model.save(tripod, "card.glb")


def test_each_tool_takes_the_options_of_its_command(tripod, agent):
    tools = agent.tools()
    assert tools.keys() == COMMANDS.keys()
    for name, command in COMMANDS.items():
        schema = tools[name].inputSchema
        jsonschema.Draft202012Validator.check_schema(schema)
        options = set(re.findall(r"^ +(?:-\w, +)?--([\w-]+)", tripod.run(command, "--help").stdout, re.MULTILINE))
        assert options - schema["properties"].keys() <= {"help", "json", "dot"}
        assert ("scene" in options) == ("gltf-scene" in schema["properties"])
    capture = tools["capture"].inputSchema
    assert capture["required"] == ["scene"]
    assert capture["properties"]["tonemap"]["enum"] == ["neutral", "aces", "agx", "none"]
    assert [capture["properties"][name]["type"] for name in ("feature", "sheet")] == ["array", "boolean"]


def test_a_capture_returns_the_commands_files_and_report_and_writes_nothing(tripod, agent):
    arguments = {"size": [96, 64], "exposure": 1, "allow_empty": True, "fov": None, "pass": ["final", "normal"]}
    answer = agent.capture("scene.lua", **arguments)
    assert [path.name for path in tripod.folder.iterdir()] == ["scene.lua"]
    report = tripod.json("capture", "scene.lua", "--size=96x64", "--exposure=1", "--pass=final,normal", "-o{pass}.png")
    assert answer.files == [(tripod.folder / capture["path"]).read_bytes() for capture in report["captures"]]
    assert answer.report == report | {"captures": [capture | {"path": None} for capture in report["captures"]]}


def test_a_written_picture_is_shown_once_and_numbers_are_not(tripod, agent):
    answer = agent.capture("scene.lua", strip="0-3", sheet=True, output="shots/sheet.jpg")
    assert answer.files == [(tripod.folder / "shots/sheet.jpg").read_bytes()]
    assert agent.capture("scene.lua", output="quiet.png", inline=False).files == []
    assert agent.capture("scene.lua", output="depth.npy", **{"pass": "depth"}).files == []
    assert np.load(tripod.folder / "depth.npy")[32, 16] == pytest.approx(2.75)


def test_a_long_strip_reports_progress_and_says_what_it_leaves_out(agent):
    steps = []

    async def note(done, total, _):
        steps.append((done, total))

    answer = agent.capture("scene.lua", strip="0-19", on_progress=note)
    assert (len(answer.report["captures"]), len(answer.files)) == (20, 16)
    assert answer.notes[0].startswith("4 of the pictures are not shown")
    assert steps[0] == (1, 20) and steps == sorted(set(steps))


def test_the_inspecting_tools_answer_as_their_commands_do(tripod, agent):
    assert agent.call("describe", scene="scene.lua").report == tripod.json("info", "scene.lua")
    assert agent.call("list_views").report == tripod.json("passes")
    schedule = agent.call("check_schedule", scene="scene.lua", feature=["bloom"]).report
    assert schedule == tripod.json("schedule", "scene.lua", "--feature", "bloom")
    probed = agent.call("probe", scene="scene.lua", pixel=[16, 32], size="64x64").report
    assert probed == tripod.json("probe", "scene.lua", "16,32", "--size", "64x64")
    assert probed["fragments"][0]["node_name"] == "cube"


def test_a_diff_gives_its_verdict_and_heat_map(tripod, agent):
    for name, level in (("a.png", 10), ("b.png", 12)):
        Image.new("L", (8, 8), level).save(tripod.folder / name)
    answer = agent.call("diff", a="a.png", b="b.png", output="heat.png")
    assert answer.files == [(tripod.folder / "heat.png").read_bytes()]
    assert answer.report == tripod.json("diff", "a.png", "b.png", "-o", "heat.png", code=1)
    assert agent.call("diff", a="a.png", b="b.png", tolerance="channel=2").report["passed"]


def test_a_suite_is_updated_passes_and_then_blames_what_was_edited(tripod, agent):
    write_suite(tripod, {"name": "one"}, {"name": "two"})
    assert agent.call("run_suite", suite="suite.json", list=True, filter=["tw"]).report == {"cases": ["two"]}
    assert agent.call("run_suite", suite="suite.json", update=True).report["counts"]["updated"] == 2
    tripod.run("test", "suite.json")
    write_scene(tripod, red=0.2)
    answer = agent.call("run_suite", suite="suite.json", filter="one", output="out")
    assert not answer.report["passed"]
    assert answer.report["cases"][0]["images"][0]["nodes"][0]["name"] == "ball"
    assert len(answer.files) == 1


@pytest.mark.parametrize(
    "code, arguments",
    [
        (2, {"scene": "absent.glb"}),
        (2, {"scene": "broken.lua"}),
        (2, {"size": "big"}),
        (2, {"eye": "0,0,1", "orbit": "0,90"}),
        (2, {"pass": "nromal"}),
        (1, {"assert": "frames_rendered>5"}),
        (4, {"eye": "0,0,3", "target": "0,0,9"}),
    ],
)
def test_a_bad_call_gets_the_commands_error_and_the_next_works(tripod, agent, code, arguments):
    tripod.write("broken.lua", "scene.box {")
    arguments = {"scene": "scene.lua", "size": "64x64"} | arguments
    flags = [f"--{name}={value}" for name, value in arguments.items() if name != "scene"]
    error = tripod.json("capture", arguments["scene"], "-o", "shot.png", *flags, code=code)["error"]
    assert agent.refusal("capture", code, **arguments) == error["message"]
    assert agent.call("list_views").report["passes"]


def test_a_mistaken_argument_is_named(agent):
    assert 'did you mean "size"' in agent.refusal("capture", scene="scene.lua", szie="64x64")
    assert '"pixel" is missing' in agent.refusal("probe", scene="scene.lua")
    assert "eye: expected" in agent.refusal("capture", scene="scene.lua", eye={"x": 1})


def test_pipelines_outlast_their_call_and_no_setting_does(tripod):
    write_scene(tripod)
    write_suite(tripod, {"name": "one", "golden": False})
    with connect(tripod, env={"TRIPOD_BACKGROUND": "#ff0000"}) as agent:
        first = agent.capture("scene.lua")
        assert list(first.pictures[0][0, 0]) == [255, 0, 0, 255]
        other = {"aa": "taa", "frames": 3, "exposure": "auto", "background": "env", "env": environment(tripod)[1]}
        assert agent.capture("scene.lua", feature=["vignette"], workers=1, orbit="30,60", **other).hash != first.hash
        assert "TRIPOD_BACKGROUND is ignored" in agent.call("run_suite", suite="suite.json").report["warnings"][0]
        first.report["counters"]["pipelines_compiled"] = 0
        assert agent.capture("scene.lua") == first


def test_edits_to_a_model_a_script_and_an_environment_are_noticed(tripod, agent):
    tripod.write("room.lua", 'scene.load "card.glb"')
    for color in ((1, 0, 0), (0, 1, 0)):
        write_card(tripod, color)
        for scene in 2 * ("card.glb", "room.lua"):
            picture = agent.capture(scene, tonemap="none").pictures[0]
            assert list(picture[32, 32, :3]) == [255 * part for part in color]
    hashes = set()
    for red, sky in ((0.6, 1), (0.2, 1), (0.2, 2)):
        write_scene(tripod, red=red)
        _, env = environment(tripod, ((sky, 1, 1),))
        fresh = tripod.json("capture", "scene.lua", "--size=64x64", "--env", env, "-o", "shot.png")["captures"][0]
        assert [agent.capture("scene.lua", env=env).hash for _ in range(2)] == 2 * [fresh["hash"]]
        hashes.add(fresh["hash"])
    assert len(hashes) == 3


def test_a_script_with_state_starts_afresh_in_each_call(tripod, agent):
    script = """
    local box, steps = scene.box {}, 0
    scene.camera { eye = { 0, 0, 5 }, target = { 0, 0, 0 } }
    function update() steps = steps + 1; box.position = { steps / 10, 0, 0 } end
    """
    tripod.write("moving.lua", script)
    hashes = [agent.capture("moving.lua", frames=frames).hash for frames in (2, 5, 2)]
    assert hashes[0] == hashes[2] != hashes[1]
