"""The manual's commands run, its links lead somewhere, and its reference has every option."""

import re
import shutil
from pathlib import Path

import manual
import pytest
import test_help
from conftest import ROOT
from gltf_builder import Gltf, sphere
from PIL import Image
from splat_reference import ply, random_cloud
from suites import write_scene, write_suite

# Every command that the manual shows is run, unless it begins with one of these.
NOT_RUN = {
    r"(make|micromamba|rattler-build|pip|tar|\.env/bin/cmake) ": "builds or installs: tools/check_installs.py does",
    r"(tripod/bin/|build/fuzz/|TRIPOD_TEST_PROGRAM=)": "needs a bundle, or another build",
    r"python3? bench/": "is a benchmark",
    r"(claude|codex) mcp add ": "changes another program's settings",
    r"(cd|git worktree|python make_tree\.py) ": "makes or finds a file, for which there is a stand-in",
    r"triangle\b": "is the example painter, which test_painter.py runs",
    r"tripod test examples/": "renders a whole example, which has a test of its own",
}

# The options that make a job big, and what the test gives them where the manual gives them anything.
SMALL = {"--size": "64x36", "--frames": "5", "--strip": "0-4/2", "--runs": "2"}

REFERENCE = ROOT / "docs/commands.md"


def every_page(test):
    return pytest.mark.parametrize("page", manual.PAGES, ids=lambda page: page.name)(test)


def is_run(words):
    return not any(re.match(rule, " ".join(words)) for rule in NOT_RUN)


def write_model(tripod, name):
    """A ball on a floor, which is in view from wherever the manual stands."""
    gltf = Gltf()
    material = gltf.material((0.8, 0.3, 0.2))
    gltf.draw(sphere(6), material, translation=[0, 2, 0])
    gltf.draw(sphere(4), material, scale=[12, 0.1, 12])
    gltf.add("nodes", name="portrait", camera=0, translation=[0, 2, 6])
    gltf.add("cameras", name="portrait", type="perspective", perspective={"yfov": 0.8, "znear": 0.1})
    gltf.save(tripod, name)


def write_stand_in(tripod, name):
    """A small file of the kind that the name says."""
    path = tripod.folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    shipped = ROOT / "examples/features" / name
    match path.suffix:
        case ".glb":
            write_model(tripod, name)
        case ".ply":
            path.write_bytes(ply(random_cloud(50, size=0.3).columns()))
        case ".lua" if shipped.exists():
            shutil.copy(shipped, path)
        case ".lua":
            tripod.write(name, "scene.plane { size = 40 } scene.box {} scene.camera { eye = { 0, 2, 4 } }")
        case ".txt":
            shutil.copy(ROOT / name, path)
        case ".png":
            Image.new("RGB", (64, 36), "purple").save(path)
        case ".json":
            write_scene(tripod, str(Path(name).with_name("scene.lua")))
            write_suite(tripod, {"name": "one"}, name=name)


def inputs(words):
    """The files that a command reads."""
    written = {after for before, after in zip(words, words[1:], strict=False) if before in ("-o", "--trace")}
    return [word for word in words if re.search(r"\.(glb|ply|lua|txt|png|json)$", word) and word not in written]


def shrunk(words):
    """The same command as a small job, with its window on a surface that needs no display."""
    words = [SMALL.get(before, word) for before, word in zip(["", *words], words, strict=False)]
    names_pixels = words[0] == "probe" or "--region" in words
    variables = {} if names_pixels else {"TRIPOD_SIZE": SMALL["--size"]}
    if words[0] == "view":
        variables |= {"TRIPOD_SURFACE": "headless", "TRIPOD_FRAMES": SMALL["--frames"]}
    return words + (["--resolution", "64"] if words[0] == "bake" else []), variables


@pytest.mark.parametrize(
    "page", [page for page in manual.PAGES if any(map(is_run, manual.commands(page)))], ids=lambda page: page.name
)
def test_a_pages_commands_run_in_order(tripod, page):
    tripod.folder /= "project"  # Some commands name the folder above.
    tripod.folder.mkdir()
    tripod.env["TRIPOD_VALIDATE"] = "0"
    for program, *words in filter(is_run, manual.commands(page)):
        assert program == "tripod", "NOT_RUN has no rule for this program"
        missing = [name for name in inputs(words) if not (tripod.folder / name).exists()]
        for name in missing:
            assert not name.startswith("examples/") or (ROOT / name).exists(), name
            write_stand_in(tripod, name)
        arguments, variables = shrunk(words)
        unlike_pictures = words[0] == "diff" and len(missing) == 1
        tripod.run(*arguments, env=variables, code=1 if unlike_pictures else 0)


@every_page
def test_a_pages_lua_runs(tripod, page):
    for script in (text for language, text in manual.BLOCK.findall(page.read_text()) if language == "lua"):
        for name in re.findall(r'"(\w+\.(?:glb|ply|lua))"', script):
            write_stand_in(tripod, name)
        tripod.run("run", tripod.write("listing.lua", script), "--backend", "null", "--frames", 90)


def test_every_rule_that_keeps_a_command_from_running_is_needed():
    shown = [" ".join(words) for page in manual.PAGES for words in manual.commands(page)]
    assert [rule for rule in NOT_RUN if not any(re.match(rule, line) for line in shown)] == []


@every_page
def test_a_page_hides_no_command_in_a_block_without_a_language(page):
    assert all(language for language, _ in manual.BLOCK.findall(page.read_text()))


@every_page
def test_a_pages_links_and_anchors_resolve(page):
    links = list(manual.links(page))
    assert [path for path, _ in links if not path.exists()] == []
    assert [(path.name, anchor) for path, anchor in links if anchor and anchor not in manual.anchors(path)] == []


def test_the_readme_leads_to_every_page_and_a_page_shows_every_picture():
    assert set(manual.PAGES) - {path for path, _ in manual.links(ROOT / "README.md")} == {ROOT / "README.md"}
    assert set(ROOT.glob("docs/images/*")) <= {path for page in manual.PAGES for path, _ in manual.links(page)}


def test_the_reference_has_every_command_and_option_and_no_other(tripod):
    rows = re.findall(r"^\| \[`(\w+)[^|]*\|[^|]*\|(.*)\|$", REFERENCE.read_text(), re.MULTILINE)
    own = {command: set(re.findall(r"--[\w-]+", options)) for command, options in rows}
    shared = set(re.findall(r"^\| `(?:-o, )?(--[\w-]+)", REFERENCE.read_text(), re.MULTILINE))
    taken = {
        command: test_help.options(tripod, command) - {"--help", "--json"} for command in test_help.commands(tripod)
    }
    assert shared == taken["capture"]
    assert own == {command: options - shared for command, options in taken.items()}


def test_the_page_that_the_reference_gives_for_an_option_tells_of_it():
    rows = re.findall(r"^\| `(?:-o, )?(--[\w-]+).*\]\(([\w.]+)", REFERENCE.read_text(), re.MULTILINE)
    assert len(rows) > 40
    assert [option for option, page in rows if option not in (REFERENCE.parent / page).read_text()] == []


def test_the_table_of_views_has_every_view(tripod):
    page = (ROOT / "docs/views.md").read_text()
    assert [view["name"] for view in tripod.json("passes")["passes"] if f"`{view['name']}`" not in page] == []
