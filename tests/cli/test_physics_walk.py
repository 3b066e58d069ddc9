"""A walk among colliders."""

import numpy as np
import pytest
from pytest import approx

SPEED = 4.5
EYE = 1.6
GROUND = 'scene.box { size = { 200, 1, 200 }, position = { 0, -0.5, 0 }, body = "static" }\n'
WALL = 'scene.box { name = "wall", size = { 100, 4, 1 }, position = { 0, 2, -5.5 }, body = "static" }\n'


def walk(tripod, script, legs, *arguments, spawn=f"0,{EYE},0,0"):
    frames = round(60 * sum(float(leg.split(":")[0]) for leg in legs.split(";"))) + 1
    scene = tripod.write("scene.lua", script) if isinstance(script, str) else script
    job = ("run", scene, "--backend", "null", f"--spawn={spawn}", "--walk", legs, "--frames", frames)
    return tripod.json(*job, *arguments)


def ramp(degrees):
    """A slope that rises toward -Z from z = -2."""
    y, z = 20 * np.sin(np.radians(degrees)), -2 - 20 * np.cos(np.radians(degrees))
    return (
        f'scene.plane {{ size = 40, position = {{ 0, {y}, {z} }}, rotation = {{ {degrees}, 0, 0 }}, body = "static" }}'
    )


def test_on_open_ground_it_goes_where_a_free_walk_does(tripod):
    legs = "1:1;2:1:0.5:40"
    report, free = walk(tripod, GROUND, legs), walk(tripod, GROUND, legs, "--collide", "none")
    assert report["camera"]["eye"] == approx(free["camera"]["eye"], abs=1e-4)
    assert report["physics"]["walk"]["covered"] == approx(report["physics"]["walk"]["asked"])
    assert report["warnings"] == [] and free["physics"]["walk"] is None


def test_a_wall_stops_it_and_it_says_how_far_it_got(tripod):
    report = walk(tripod, GROUND + WALL, "3:1")
    assert report["camera"]["eye"] == approx([0, EYE, -4.7], abs=1e-3)
    covered = approx(4.7, abs=1e-3)
    assert report["physics"]["walk"] == {
        "asked": approx(13.5), "covered": covered, "stuck_at": 64, "covered_until_stuck": covered
    }  # fmt: skip
    (warning,) = report["warnings"]
    assert 'stuck against node 1 "wall" in frame 64, after 4.70 m' in warning and "4.70 m of 13.50 m" in warning
    assert report["counters"]["walk_blocked_frames"] == 180 - 63


def test_it_slides_along_a_wall_that_it_meets_at_an_angle(tripod):
    report = walk(tripod, GROUND + WALL, "3:1", spawn=f"0,{EYE},0,30")
    assert report["camera"]["eye"] == approx([-3 * SPEED / 2, EYE, -4.7], abs=2e-3) and report["warnings"] == []


def test_it_falls_under_gravity_and_says_if_there_is_nothing_to_land_on(tripod):
    assert walk(tripod, GROUND, "1", spawn="0,20,0,0")["camera"]["eye"][1] == approx(20 - 9.81 / 2, abs=0.03)
    assert walk(tripod, GROUND, "3", spawn="0,20,0,0")["camera"]["eye"][1] == approx(EYE, abs=1e-4)
    assert walk(tripod, GROUND, "0.1", spawn="0,0.5,0,0")["camera"]["eye"][1] == approx(EYE, abs=1e-4)
    assert "fell out of the scene" in walk(tripod, GROUND, "3:1", spawn=f"0,{EYE},-98,0")["warnings"][0]


@pytest.mark.parametrize("collider", ["box", "mesh"])
def test_it_climbs_stairs_and_comes_down_them_but_not_up_a_ledge(tripod, collider):
    def stairs(rise):
        return f"""for i = 1, 8 do
          scene.box {{ size = {{ 4, {rise}, 20 }}, position = {{ 0, {rise} * (i - 0.5), -12 - 0.3 * i }},
                      collider = "{collider}" }}
        end"""

    assert walk(tripod, GROUND + stairs(0.2), "2:1")["camera"]["eye"] == approx([0, EYE + 1.6, -9], abs=0.01)
    assert walk(tripod, GROUND + stairs(0.2), "2:1;2:-1")["camera"]["eye"] == approx([0, EYE, 0], abs=0.01)
    report = walk(tripod, GROUND + stairs(0.45), "2:1")
    assert report["camera"]["eye"][1] == approx(EYE, abs=1e-4) and report["physics"]["walk"]["stuck_at"]


def test_it_walks_up_a_slope_but_slides_down_a_steep_one(tripod):
    height = 7 * np.tan(np.radians(40))
    assert walk(tripod, GROUND + ramp(40), "2:1;1")["camera"]["eye"] == approx([0, EYE + height, -9], abs=0.01)
    report = walk(tripod, GROUND + ramp(55), "2:1")
    assert report["camera"]["eye"][1] <= EYE + 0.35 and report["physics"]["walk"]["stuck_at"]
    assert walk(tripod, GROUND + ramp(55), "4", spawn="0,9,-6,0")["camera"]["eye"][1] == approx(EYE, abs=1e-3)


@pytest.mark.parametrize(("width", "height", "fits"), [(0.62, 1.85, True), (0.56, 3, False), (2, 1.7, False)])
def test_it_goes_through_a_door_only_if_it_fits(tripod, width, height, fits):
    door = f"""for _, side in ipairs {{ -1, 1 }} do
        scene.box {{ size = {{ 4, 4, 0.2 }}, position = {{ side * {2 + width / 2}, 2, -3 }}, body = "static" }}
      end
      scene.box {{ size = {{ 4, 1, 0.2 }}, position = {{ 0, {height + 0.5}, -3 }}, body = "static" }}"""
    assert (walk(tripod, GROUND + door, "2:1")["camera"]["eye"][2] < -3) == fits


def test_it_pushes_a_light_crate_rides_a_platform_and_trips_a_sensor(tripod):
    def crate(mass):
        script = f"scene.box {{ size = {{ 2, 1, 2 }}, position = {{ 0, 0.5, -3 }}, body = {{ mass = {mass} }} }}"
        return walk(tripod, GROUND + script, "2:1")["physics"]["bodies"][0]["position"][2]

    assert crate(10) < -6 and crate(1000) == approx(-3, abs=0.01)
    raft = """scene.box { size = { 3, 1, 3 }, position = { 0, -0.5, 0 },
                          body = { kind = "kinematic", velocity = { 2, 0.5, 0 } } }"""
    assert walk(tripod, raft, "3")["camera"]["eye"] == approx([6, EYE + 1.5, 0], abs=0.05)
    gate = """scene.box { position = { 0, 1, -4 }, body = "sensor" }
      function update() for _, event in ipairs(physics.events()) do assert(event.body == "walker") end end"""
    assert walk(tripod, GROUND + gate, "2:1")["counters"]["sensor_events"] == 2


def test_a_scene_without_colliders_is_solid_only_when_asked(tripod):
    plain = (GROUND + WALL).replace(', body = "static"', "")
    assert walk(tripod, plain, "3:1")["camera"]["eye"][2] == approx(-13.5)
    assert walk(tripod, plain, "3:1", "--collide", "meshes")["camera"]["eye"] == approx([0, EYE, -4.7], abs=1e-3)
