"""How `tripod test` reads a suite. Nothing here renders."""

import json
import re

import jsonschema
import pytest
from conftest import ROOT
from suites import write_suite

SCHEMA = json.loads((ROOT / "docs/suite.schema.json").read_text())


def names(tripod, *arguments, suite="suite.json"):
    return tripod.json("test", suite, "--list", *arguments)["cases"]


def test_comments_a_byte_order_mark_and_crlf_are_read(tripod):
    text = '\ufeff// Chairs\r\n{ "version": 1, /* all */\r\n"cases": [{ "scene": "models\\\\chair.glb" }] }\r\n'
    (tripod.folder / "suite.json").write_bytes(text.encode())
    assert names(tripod) == ["chair"]


def test_globs_and_matrices_expand_in_order_from_the_suites_folder(tripod):
    for model in ("b.glb", "a.glb", "deep/a.glb", ".hidden.glb", "notes.txt"):
        tripod.write(f"in [1]/models/{model}", "")
    matrix = {"tonemap": ["aces", "agx"], "orbit": [[0, 90], None]}
    cases = (
        {"scene": "models/**/*.glb"},
        {"name": "look", "matrix": matrix},
        {"name": "two", "scene": ["x.glb", "y.glb"]},
    )
    assert names(tripod, suite=write_suite(tripod, *cases, name="in [1]/suite.json")) == [
        *["a", "b", "deep/a"],
        *[f"look/tonemap={curve}/orbit={orbit}" for curve in ("aces", "agx") for orbit in ("0,90", "default")],
        *["two/x", "two/y"],
    ]


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ({"tolerence": "exact"}, 'cases[1]: unknown key "tolerence": did you mean "tolerance"?'),
        ({"options": {"tone_map": "aces"}}, 'cases[1].options: unknown option "tone_map": did you mean "tonemap"?'),
        ({"matrix": {"orbt": [1]}}, 'cases[1].matrix: unknown option "orbt": did you mean "orbit"?'),
        ({"assert": {"no_nans": True}}, 'cases[1].assert: unknown key "no_nans": did you mean "no_nan"?'),
        ({"size": "8x8"}, 'cases[1].size: this is an option: put it in "options"'),
        ({"options": {"output": "a.png"}}, 'unknown option "output"'),
        ({"options": {"device": "gpu"}}, "a suite has one device"),
        ({"golden": "no"}, "cases[1].golden: expected true or false"),
        ({"passes": []}, "cases[1].passes: the list is empty"),
        ({"assert": {"min_coverage": 50}}, "cases[1].assert.min_coverage: expected a number from 0 to 1"),
    ],
)
def test_tripod_and_the_schema_both_refuse_a_mistake(tripod, case, message):
    write_suite(tripod, {"name": "good"}, case)
    assert message in tripod.run("test", "suite.json", code=2).stderr
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(json.loads((tripod.folder / "suite.json").read_text()), SCHEMA)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"version": 2, "new": 0}', "reads version 1, not 2"),
        ('{"cases": [{"scene": "a.glb"}]}', 'needs "version": 1'),
        ('{"version": 1, "cases": []}', "cases: the list is empty"),
        ('{"version": 1, "cases": [{}]}', 'cases[0]: it needs a "scene"'),
        ('{"version": 1,\n"cases": [{"scene": "a.glb"},]}', "line 2"),
        ('{"version": 1, "cases": [{"scene": "a.glb", "scene": "b.glb"}]}', '"scene" is given twice'),
        ('{"version": 1, "cases": [{"scene": "a.glb"}, {"scene": "b/a.glb"}]}', 'cases[1]: two cases are named "a"'),
        ('{"version": 1, "cases": [{"scene": "a.glb", "options": {"size": 8}}]}', "cases[0].options.size: expected"),
        ("[" * 1000, "nested more than"),
    ],
)
def test_a_broken_file_gets_a_message_that_names_the_cause(tripod, text, message):
    assert message in tripod.run("test", tripod.write("suite.json", text), code=2).stderr


def test_a_matrix_past_the_limit_is_refused(tripod):
    write_suite(tripod, {"matrix": {"fov": [1 + i / 10 for i in range(400)], "turntable": list(range(400))}})
    assert "more than 100000 cases" in tripod.run("test", "suite.json", code=2).stderr


def test_the_schema_lists_the_keys_and_options_that_tripod_takes(tripod):
    def known(case):
        message = tripod.run("test", write_suite(tripod, case), code=2).stderr
        return set(re.search(r"\(known: (.*)\)", message)[1].split(", "))

    keys = SCHEMA["$defs"]["case"]["properties"]
    assert known({"?": 0}) == set(keys)
    assert known({"assert": {"?": 0}}) == set(keys["assert"]["properties"])
    assert known({"options": {"?": 0}}) == set(SCHEMA["$defs"]["option"]["enum"])


def test_the_example_in_the_manual_and_tripods_own_suite_follow_the_schema(tripod):
    example = re.search(r"```jsonc\n(.*?)```", (ROOT / "docs/suites.md").read_text(), re.DOTALL)[1]
    for text in (example, (ROOT / "tests/goldens/suite.json").read_text()):
        jsonschema.validate(json.loads(re.sub(r"// .*", "", text)), SCHEMA)
        assert names(tripod, suite=tripod.write("suite.json", text))


def test_a_filter_takes_a_name_then_text_or_a_glob_and_must_match(tripod):
    write_suite(tripod, *({"name": name} for name in ("chair", "chair/side", "armchair", "lamp")))
    assert names(tripod, "--filter", "chair") == ["chair"]
    assert names(tripod, "--filter", "hair") == ["chair", "chair/side", "armchair"]
    assert names(tripod, "--filter", "l*", "--filter", "*/side") == ["chair/side", "lamp"]
    assert "matches no case" in tripod.run("test", "suite.json", "--filter", "lamp", "--filter", "sofa", code=2).stderr


def test_shards_share_out_every_case_once(tripod):
    write_suite(tripod, *({"name": name} for name in "abcde"))
    assert [names(tripod, "--shard", f"{i}/3") for i in (1, 2, 3)] == [["a", "d"], ["b", "e"], ["c"]]
    for shard in ("0/3", "4/3", "3"):
        assert f"--shard {shard}" in tripod.run("test", "suite.json", "--shard", shard, code=2).stderr
