"""The example level."""

from conftest import ROOT


def test_the_level_uses_every_shipped_effect_on_a_clean_schedule(tripod):
    report = tripod.json("schedule", ROOT / "examples/level/level.lua", "--frames", 3)
    assert report["violations"] == report["unboundPrevious"] == report["unreachable"] == []
    used = {step["name"].split(".")[0] for step in report["passes"]}
    assert used >= {"gi", "ao", "reflections", "aerial", "sky", "fog", "shafts"}
    assert used >= {"motion_blur", "dof", "flare", "bloom", "vignette", "grain"}


def test_the_level_matches_its_goldens(tripod):
    tripod.run("test", ROOT / "examples/level/suite.json", "--device", "software")
