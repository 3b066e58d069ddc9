"""`tripod test`: goldens, assertions, and what a failure says."""

import shlex
from xml.etree import ElementTree

import pytest
from conftest import ROOT
from suites import goldens, run_cases, write_scene, write_suite

GUIDES = ["final", "id", "depth", "albedo"]
POST = "return {{ render = function(ctx) {} end }}"


@pytest.fixture(autouse=True)
def scene(tripod):
    write_scene(tripod)


def first_image_after(tripod, passes, **changes):
    write_suite(tripod, {"passes": passes})
    run_cases(tripod, "--update")
    write_scene(tripod, **changes)
    return run_cases(tripod, code=1)["scene"]["images"][0]


def shares(image, kind):
    return {entry["name"]: entry["share"] for entry in image[kind]}


def test_tripods_own_goldens_hold(tripod):
    tolerance = "exact" if tripod.env["TRIPOD_DEVICE"] == "software" else "cross-device"
    with tripod.start("test", ROOT / "tests/goldens/suite.json", "--tolerance", tolerance) as process:
        output = "".join(process.communicate())
    assert process.returncode == 0 and "orphan" not in output, output


def test_a_missing_golden_fails_until_it_is_written(tripod):
    write_suite(tripod, {"passes": ["final", "depth", "uv.exr", "id.npy"]}, {"name": "strip", "frames": "0-4/4"})
    assert run_cases(tripod, code=1)["scene"]["images"][0]["status"] == "missing"
    assert not (tripod.folder / "goldens").exists()
    assert run_cases(tripod, "--update")["scene"]["status"] == "updated"
    assert set(goldens(tripod)) == {
        *["scene.final.png", "scene.depth.exr", "scene.uv.exr", "scene.id.npy"],
        *["strip.final@0000.png", "strip.final@0004.png"],
    }
    result = tripod.json("test", "suite.json")
    assert (result["counts"]["passed"], result["orphans"]) == (2, [])


def test_the_software_device_is_the_default(tripod):
    write_suite(tripod, {"golden": False})
    result = tripod.json("test", "suite.json", env={"TRIPOD_DEVICE": ""})
    assert result["device"]["kind"] == "software" and "--device=software" in result["cases"][0]["capture_command"]
    tripod.run("test", "suite.json", "--device", "no such device", code=3)


def test_update_rewrites_only_what_changed_and_keeps_orphans(tripod):
    write_suite(tripod, {"name": "a", "passes": ["final", "depth"]}, {"name": "b"}, {"name": "retired"})
    run_cases(tripod, "--update")
    before = goldens(tripod)
    write_scene(tripod, red=0.3)
    write_suite(tripod, {"name": "a", "passes": ["final", "depth"]}, {"name": "b"})
    for part in (["--filter", "a"], ["--shard", "1/2"]):
        assert tripod.json("test", "suite.json", "--update", *part)["orphans"] == ["goldens/retired.final.png"]
    assert [name for name, stamp in before.items() if goldens(tripod)[name] != stamp] == ["a.final.png"]


@pytest.mark.parametrize("script", ["error('broken')", "scene.box { visible = false }"])
def test_update_keeps_the_golden_of_a_case_that_fails(tripod, script):
    write_suite(tripod, {})
    run_cases(tripod, "--update")
    before = goldens(tripod)
    tripod.write("scene.lua", script)
    assert tripod.json("test", "suite.json", "--update", code=1)["orphans"] == []
    assert goldens(tripod) == before


def test_a_bad_case_does_not_stop_the_rest(tripod):
    tripod.write("goldens/corrupt.final.png", "version https://git-lfs.github.com/spec/v1")
    away = {"name": "away", "golden": False, "options": {"target": [0, 0, 9]}}
    allowed = away | {"name": "allowed", "options": away["options"] | {"allow-empty": True}}
    write_suite(tripod, {"scene": "absent.glb"}, {"scene": "none/*.glb"}, {"name": "corrupt"}, away, allowed)
    cases = run_cases(tripod, code=1)
    assert [case["status"] for case in cases.values()] == ["error", "error", "failed", "failed", "passed"]
    assert "git lfs pull" in cases["corrupt"]["images"][0]["problem"]
    assert "nothing is in view" in cases["away"]["failures"][0]


def test_a_cases_pixels_do_not_depend_on_the_cases_before_it(tripod):
    other = {"name": "other", "frames": 3, "passes": ["final", "motion"], "options": {"size": "96x40", "turntable": 90}}
    write_suite(tripod, other, {"name": "plain"})
    run_cases(tripod, "--update")
    run_cases(tripod, "--filter", "plain")
    tripod.run("capture", "scene.lua", "--size", "64x64", "-o", "alone.png")
    tripod.run("diff", "alone.png", "goldens/plain.final.png")


def test_a_cases_camera_replaces_a_default_that_it_cannot_stand_with(tripod):
    write_suite(tripod, {"options": {"eye": [1, 1, 3]}}, options={"size": [64, 64], "orbit": [30, 60]})
    command = run_cases(tripod, "--update")["scene"]["capture_command"]
    assert "--eye=1,1,3" in command and "--orbit" not in command


def test_every_pass_is_of_the_suites_own_frame(tripod):
    tripod.write("asks.lua", "function update() request_capture('extra') end")
    write_suite(
        tripod, {"frames": "auto", "passes": ["final", "depth"], "options": {"aa": "taa", "feature": "asks.lua"}}
    )
    picture, depth = run_cases(tripod, "--update")["scene"]["images"]
    assert picture["frame"] == depth["frame"] > 0


def test_paths_are_relative_to_the_suite(tripod):
    write_scene(tripod, "deep/model.lua")
    tripod.write("deep/effect.lua", "return {}")
    write_suite(tripod, {"scene": "model.lua", "options": {"feature": ["effect.lua"]}}, name="deep/suite.json")
    tripod.run("test", "deep/suite.json", "--update")
    assert (tripod.folder / "deep/goldens/model.final.png").exists()


def test_any_name_gets_a_golden_of_its_own_inside_the_folder(tripod):
    names = ["a/b", "a+b", "a b", "a_b", "A_B", "../up", "/root", "..", "CON", "é", "è", "x" * 300, "x" * 301]
    write_suite(tripod, *({"name": name} for name in names))
    run_cases(tripod, "--update")
    files = {name.lower() for name in goldens(tripod)}
    assert len(files) == len(names) and all(name.isascii() and not name.startswith((".", "con.")) for name in files)
    assert {path.name for path in tripod.folder.iterdir()} == {"goldens", "scene.lua", "suite.json"}


def test_stray_variables_are_ignored_aloud(tripod):
    write_suite(tripod, {})
    run_cases(tripod, "--update")
    result = tripod.json("test", "suite.json", env={"TRIPOD_SIZE": "8x8", "TRIPOD_OUTPUT": "stray.png"})
    assert {warning.split()[0] for warning in result["warnings"]} >= {"TRIPOD_SIZE", "TRIPOD_OUTPUT"}
    assert not (tripod.folder / "stray.png").exists()


def test_a_tolerance_a_region_and_a_mask_apply_to_their_case(tripod):
    tripod.run("capture", "scene.lua", "--size", "64x64", "--target", "0,0,9", "--allow-empty", "-o", "all.png")
    loose, left = {"name": "loose", "tolerance": "channel=255"}, {"name": "left", "region": [0, 0, 32, 64]}
    write_suite(tripod, loose, left, {"name": "masked", "mask": "all.png", "band": [61, 255]})
    run_cases(tripod, "--update")
    write_scene(tripod, red=0.3)
    cases = run_cases(tripod, code=1)
    assert [case["status"] for case in cases.values()] == ["passed", "passed", "failed"]
    assert cases["masked"]["images"][0]["diff"]["compared_pixels"] < 64 * 64 / 4


def test_a_failure_names_the_node_and_material_under_the_change(tripod):
    image = first_image_after(tripod, ["final"], red=0.624)
    assert (shares(image, "nodes"), shares(image, "materials"), image["causes"]) == ({"ball": 1}, {"paint": 1}, [])
    assert 'nodes: "ball" 100%' in tripod.run("test", "suite.json", code=1).stdout


@pytest.mark.parametrize(
    ("passes", "change", "cause"),
    [
        (GUIDES, {"height": 0.2}, "geometry"),
        (GUIDES, {"red": 0.3}, "material"),
        (GUIDES, {"light": 3}, "lighting"),
        (GUIDES, {"red": 0.3, "cube_name": "renamed"}, "material"),
        (["final", "id"], {"height": 0.2}, "geometry"),
        (["final", "normal"], {"light": 3}, "material or lighting"),
        (["final", "albedo"], {"light": 3}, "geometry or lighting"),
    ],
)
def test_other_goldens_tell_what_kind_of_thing_changed(tripod, passes, change, cause):
    image = first_image_after(tripod, passes, **change)
    assert shares(image, "causes") == {cause: 1}
    assert not any("vanished" in node for node in image["former_nodes"])


def test_the_id_golden_names_a_node_that_was_deleted(tripod):
    image = first_image_after(tripod, ["final", "id"], cube="false")
    assert image["former_nodes"] == [{"name": "cube", "index": 0, "pixels": 256, "share": 1, "vanished": True}]
    assert shares(image, "nodes") == {"background": 1}


def test_assertions_need_no_golden_and_each_can_fail(tripod):
    tripod.write("twins.lua", 'scene.box { name = "one" } scene.box { name = "other" }')
    nan = "vec4 fragment(vec2 uv) { return vec4(uintBitsToFloat(0x7fc00000u + frame.index)); }"
    tripod.write("nan.lua", POST.format(f'ctx.enqueue {{ name = "nan", program = "{nan}" }}'))
    blank = "vec4 fragment(vec2 uv) { return vec4(1); }"
    late = f'if ctx.frame == 1 then ctx.enqueue {{ name = "late", program = "{blank}", readsPrevious = "src" }} end'
    tripod.write("late.lua", POST.format(late))
    checks = {"no_nan": True, "no_zfighting": True, "clean_schedule": True, "min_coverage": 0.1}
    faults = {
        "coverage": {"assert": {"max_coverage": 0.11}},
        "z-fighting": {"scene": "twins.lua"},
        "NaN": {"options": {"feature": "nan.lua"}, "passes": ["depth"]},
        "schedule": {"options": {"feature": "late.lua"}, "frames": 3},
        "pixels_shaded": {"assert": {"counters": ["list_overflows<=0", "pixels_shaded<=1"]}},
    }
    cases = [fault | {"name": name} for name, fault in faults.items()]
    write_suite(tripod, {"name": "sound"}, *cases, golden=False, **{"assert": checks})
    results = run_cases(tripod, code=1)
    assert results.pop("sound")["status"] == "passed"
    for name, result in results.items():
        assert len(result["failures"]) == 1 and name in result["failures"][0], result
    assert '"other"' in results["z-fighting"]["failures"][0]


def test_no_validation_errors_fails_unless_the_layers_are_loaded(tripod):
    write_suite(tripod, {"name": "checked", "assert": {"no_validation_errors": True}}, {"name": "plain"}, golden=False)
    run_cases(tripod, env={"TRIPOD_VALIDATE": "0"})
    cases = run_cases(tripod, env={"TRIPOD_VALIDATE": "0", "VK_LOADER_LAYERS_DISABLE": "*"}, code=3)
    assert [(name, case["status"]) for name, case in cases.items()] == [("checked", "error"), ("plain", "passed")]


def test_the_commands_reproduce_a_failure_whose_files_are_kept(tripod):
    name = "-it's $(a) [test]"
    write_suite(tripod, {"name": name, "options": {"background": "#123456"}}, {"name": name + " too"})
    run_cases(tripod, "--update")
    write_scene(tripod, red=0.3)
    case = run_cases(tripod, "-o", "out", code=1)[name]
    assert [each["name"] for each in tripod.json(*shlex.split(case["command"])[1:], code=1)["cases"]] == [name]
    image = case["images"][0]
    assert tripod.json(*shlex.split(case["capture_command"])[1:])["captures"][0]["hash"] == image["hash"]
    assert tripod.json("diff", image["golden"], image["actual"], code=1)["regions"] == image["diff"]["regions"]
    assert (tripod.folder / image["heat_map"]).exists()
    run_cases(tripod, "--goldens", "out/actual")
    write_scene(tripod)
    run_cases(tripod, "-o", "out")
    assert not list((tripod.folder / "out").rglob("*.png"))


def test_junit_xml_holds_each_case_with_its_name_as_text(tripod):
    name = '<b a="&">]]>'
    tripod.write("broken.lua", r'error("\1\255")')
    write_suite(tripod, {"name": "good", "golden": False}, {"name": name}, {"scene": "broken.lua"})
    tripod.run("test", "suite.json", "--junit", "out/results.xml", code=1)
    suite = ElementTree.parse(tripod.folder / "out/results.xml").find("testsuite")
    assert [suite.get(count) for count in ("tests", "failures", "errors")] == ["3", "1", "1"]
    outcomes = {case.get("name"): [child.tag for child in case] for case in suite}
    assert outcomes == {"good": [], name: ["failure"], "broken": ["error"]}


def test_a_cameras_matrix_may_be_given_row_by_row(tripod):
    rows = [[1, 0, 0, 0.2], [0, 1, 0, 0], [0, 0, 1, 4]]
    case = {"name": "posed", "scene": tripod.write("box.lua", "scene.box {}")}
    write_suite(tripod, case | {"options": {"pose": sum(rows, [])}})
    tripod.run("test", "suite.json", "--update")
    write_suite(tripod, case | {"options": {"pose": rows}})
    tripod.run("test", "suite.json", "--tolerance", "exact")
