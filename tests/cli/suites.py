"""A small scene and suite for the tests of `tripod test`."""

import json

SCENE = """
local paint = scene.material {{ name = "paint", baseColor = {{ {red}, 0.1, 0.1 }} }}
local stone = scene.material {{ name = "stone", baseColor = 0.4 }}
if {cube} then
  scene.box {{ name = [[{cube_name}]], size = 0.5, position = {{ -0.5, {height}, 0 }}, material = stone }}
end
scene.sphere {{ name = "ball", radius = 0.3, segments = 16, position = {{ 0.5, 0, 0 }}, material = paint }}
scene.light {{ kind = "directional", direction = {{ 0, -1, -1 }}, intensity = {light} }}
scene.camera {{ eye = {{ 0, 0, 3 }}, target = {{ 0, 0, 0 }}, ortho = 2 }}
"""


def write_scene(tripod, name="scene.lua", **changes):
    """A stone cube 16 pixels wide, to the left of a red ball."""
    usual = {"red": 0.6, "cube": "true", "cube_name": "cube", "height": 0, "light": 1}
    return tripod.write(name, SCENE.format(**usual | changes))


def write_suite(tripod, *cases, name="suite.json", **defaults):
    defaults = {"scene": "scene.lua", "options": {"size": "64x64"}} | defaults
    return tripod.write(name, json.dumps({"version": 1, "goldens": "goldens", "defaults": defaults, "cases": cases}))


def run_cases(tripod, *arguments, **options):
    """The results by name."""
    return {case["name"]: case for case in tripod.json("test", "suite.json", *arguments, **options)["cases"]}


def goldens(tripod):
    """Each file's name, with what changes whenever it is written."""
    return {path.name: (path.stat().st_ino, path.stat().st_mtime_ns) for path in (tripod.folder / "goldens").iterdir()}
