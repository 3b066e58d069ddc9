"""The HTML report, in a real browser."""

import shutil

import pytest
from browser import Browser
from conftest import Tripod
from suites import run_cases, write_scene, write_suite

CASE = '</script><img src=x onerror="window.injected=1"><!-- {{data}} &amp;'
NODE = "<b onmouseover=alert(1)>cube</b>"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """A folder in which the cube has moved up since the goldens were made."""
    if not shutil.which("chromium"):
        pytest.skip("chromium is not on PATH")
    tripod = Tripod(tmp_path_factory.mktemp("report"))
    write_scene(tripod, "still.lua")
    write_scene(tripod, cube_name=NODE)
    write_suite(tripod, {"scene": "still.lua"}, {"name": CASE, "passes": ["final", "depth"]})
    run_cases(tripod, "--update")
    write_scene(tripod, cube_name=NODE, height=0.5)
    tripod.case = run_cases(tripod, "--html", "report.html", "-o", "out", code=1)[CASE]
    return tripod


@pytest.fixture(scope="module")
def browser(run):
    browser = Browser(shutil.which("chromium"), run.folder / "profile")
    yield browser
    browser.close()


@pytest.fixture
def page(run, browser):
    browser.open(run.folder / "report.html")
    browser.wait_for("viewer.exhibits.actual")
    yield browser
    assert not browser.heard("Runtime.exceptionThrown")


def canvas_point(x, y):
    return f"[{x + 0.5} - viewer.imagePoint(0, 0).x, {y + 0.5} - viewer.imagePoint(0, 0).y].map((v) => v * viewer.zoom)"


def shown_at(page, x, y):
    """The colour that the canvas shows for a pixel of the image."""
    return page.evaluate(f"[...viewer.context.getImageData(...{canvas_point(x, y)}, 1, 1).data]")


def values_at(page, x, y):
    """The golden's and the actual values that the page gives when the mouse is on a pixel."""
    left, top = page.evaluate("(({ x, y }) => [x, y])(viewer.canvas.getBoundingClientRect())")
    across, down = page.evaluate(canvas_point(x, y))
    page.point_at(left + across, top + down)
    page.wait_for("document.getElementById('pixel').textContent.includes(':')")
    return [[float(value) for value in line.split(": ")[1].split()] for line in page.texts("#pixel")[0].splitlines()]


def test_failures_come_first_with_names_as_text_and_nothing_fetched(run, page):
    assert page.texts("#cases button") == [CASE, "still"]
    assert NODE in page.texts(".share span")
    assert page.texts("code") == [run.case["command"], run.case["capture_command"]]
    assert page.evaluate("[window.injected ?? null, document.querySelectorAll('img, b').length]") == [None, 0]
    urls = {request["request"]["url"] for request in page.heard("Network.requestWillBeSent")}
    assert {url for url in urls if not url.startswith("data:")} == {(run.folder / "report.html").as_uri()}


def test_the_slider_the_heat_map_and_blinking_show_the_right_pixels(run, page):
    golden, actual, heat = (
        run.load(run.case["images"][0][role])[36, 16].tolist() for role in ("golden", "actual", "heat_map")
    )
    assert golden != actual != heat
    assert shown_at(page, 16, 36) == golden
    page.press(*["ArrowLeft"] * 10)
    assert shown_at(page, 16, 36) == actual
    page.press("3")
    assert shown_at(page, 16, 36) == heat
    page.press("2")
    for colour in (golden, actual, golden):
        page.wait_for(f"viewer.context.getImageData(...{canvas_point(16, 36)}, 1, 1).data.join() == {colour}.join()")


def test_zooming_to_a_region_gives_each_pixels_values(run, page):
    fitted = page.texts("#fit")
    page.press("r")
    assert page.texts("#fit") != fitted
    assert values_at(page, 16, 36) == [
        run.load(run.case["images"][0][role])[36, 16].tolist() for role in ("golden", "actual")
    ]


def test_a_depth_golden_is_read_in_metres(page):
    page.press("]")
    page.wait_for("viewer.exhibits.actual.type === 'float'")
    assert values_at(page, 16, 36) == [[pytest.approx(2.75)], [float("inf")]]


def test_keys_move_between_cases(page):
    page.press("j")
    assert page.texts("#name") == ["still"] and page.evaluate("document.getElementById('viewer').hidden")
    page.press("j", "k")
    assert page.texts("#name") == [CASE]
