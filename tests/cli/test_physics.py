"""Bodies, sensors and the views of them, against mechanics that can be worked out on paper."""

import numpy as np
import pytest
from conftest import ROOT
from gltf_builder import ORTHO
from pytest import approx

G = 9.81
STEP = 1 / 240
GROUND = 'scene.box { name = "ground", size = { 200, 1, 200 }, position = { 0, -0.5, 0 }, body = "static" }\n'
YARD = ROOT / "examples/physics/yard.lua"


def simulate(tripod, script, seconds, *arguments):
    """The report of a run with no device, whose last frame is at that time."""
    scene = tripod.write("scene.lua", script)
    return tripod.json("run", scene, "--backend", "null", "--frames", round(60 * seconds) + 1, *arguments)


def bodies(tripod, script, seconds, *arguments):
    return simulate(tripod, script, seconds, *arguments)["physics"]["bodies"]


def printed(tripod, script, seconds, *arguments):
    scene = tripod.write("scene.lua", script)
    run = tripod.run("run", scene, "--backend", "null", "--frames", round(60 * seconds) + 1, *arguments)
    return [line.split("\t") for line in run.stderr.splitlines() if "\t" in line]


def test_a_thrown_body_follows_the_parabola_and_keeps_its_spin(tripod):
    script = (
        "scene.sphere { position = { 0, 10, 0 }, body = { velocity = { 3, 4, 0 }, angularVelocity = { 0, 90, 0 } } }"
    )
    report = simulate(tripod, script, 1)
    (ball,) = report["physics"]["bodies"]
    assert ball["velocity"] == approx([3, 4 - G, 0], abs=1e-9)
    assert ball["position"] == approx([3, 14 - G * (1 + STEP) / 2, 0], abs=1e-9)
    assert ball["rotation"] == approx([0, np.sqrt(0.5), 0, np.sqrt(0.5)], abs=1e-9)
    assert report["counters"]["physics_steps"] == 240 and report["counters"]["physics_bodies"] == 1


def test_the_fixed_step_does_not_change_the_path_while_it_is_whole_steps(tripod):
    script = GROUND + 'scene.box { position = { 0, 2, 0 }, rotation = { 20, 0, 30 }, body = "dynamic" }'
    (fine,), (coarse,) = bodies(tripod, script, 1), bodies(tripod, script, 0.5, "--fixed-step", "1/30")
    assert fine["position"] == approx(coarse["position"], abs=1e-6)


@pytest.mark.parametrize("floor", [GROUND, 'scene.plane { size = 40, body = "static" }\n'])
def test_every_kind_of_collider_comes_to_rest_at_its_own_height(tripod, floor):
    script = """
      local function drop(make, x, fields)
        fields.position, fields.body = { x, 1.5, 0.3 }, "dynamic"
        make(fields)
      end
      drop(scene.box, -9, { size = { 1, 0.4, 1 } })
      drop(scene.sphere, -6, { radius = 0.15, scale = 2 })
      drop(scene.capsule, -3, { radius = 0.25, rotation = { 0, 0, 90 } })
      drop(scene.cone, 0, { height = 1.2, segments = 12 })
      drop(scene.torus, 3, { tube = 0.125, segments = 8, collider = "mesh" })
      drop(scene.cylinder, 6, { height = 0.7 })
      drop(scene.sphere, 9, { scale = { 2, 0.8, 2 } })"""
    rested = bodies(tripod, floor + script, 4)
    assert [body["position"][1] for body in rested] == approx([0.2, 0.3, 0.25, 0.6, 0.125, 0.35, 0.4], abs=0.004)
    assert all(body["asleep"] for body in rested[:2])


def test_a_bounce_rises_by_the_square_of_the_restitution(tripod):
    script = """local ball = scene.sphere { position = { 0, 2.5, 0 }, body = { restitution = 0.8 } }
                function update() print("y", ball.position[2]) end"""
    heights = [float(y) - 0.5 for _, y in printed(tripod, GROUND + script, 1.5)]
    assert max(heights[45:]) == approx(2 * 0.8**2, rel=0.03)


def test_friction_stops_a_box_and_makes_a_ball_roll_at_five_sevenths(tripod):
    script = """scene.box { size = { 1, 0.2, 1 }, position = { 0, 0.1, 0 },
                            body = { velocity = { 4, 0, 0 }, friction = 0.25 } }
                scene.sphere { position = { 0, 0.5, 5 }, body = { velocity = { 7, 0, 0 } } }"""
    box, ball = bodies(tripod, GROUND + script, 2)
    assert box["position"][0] == approx(4**2 / (2 * 0.25 * G), rel=0.02)
    assert ball["velocity"][0] == approx(5, rel=0.01)


def test_impulses_act_through_the_mass_and_the_moments_of_a_compound(tripod):
    # Two unit cubes, a metre to each side of the body's node, of 6 kg in all: 7 kg m2 about Y.
    script = """scene.physics { gravity = { 0, 0, 0 } }
      local bar = scene.node { body = { mass = 6 } }
      for _, x in ipairs { -1, 1 } do scene.box { parent = bar, position = { x, 0, 0 }, collider = "box" } end
      function update(dt, time, frame)
        if frame > 0 then return end
        bar:applyImpulse({ 0, 0, -12 }, { 1, 0, 0 })
        bar:applyAngularImpulse { 0, 2, 0 }
        print(bar.velocity[3], math.rad(bar.angularVelocity[2]))
      end"""
    assert [float(number) for number in printed(tripod, script, 0)[0]] == approx([-2, 2], rel=1e-5)


def test_an_elastic_collision_of_equals_swaps_their_velocities(tripod):
    script = """scene.physics { gravity = { 0, 0, 0 } }
      scene.sphere { body = { velocity = { 3, 0, 0 }, restitution = 1 } }
      scene.sphere { position = { 2, 0, 0 }, body = "dynamic" }"""
    assert [body["velocity"][0] for body in bodies(tripod, script, 1)] == approx([0, 3], abs=1e-6)


def test_a_bullet_does_not_pass_through_a_sheet(tripod):
    script = """scene.plane { size = 10, body = "static" }
      scene.sphere { radius = 0.02, position = { 1, 3, 0 }, body = { velocity = { 0, -400, 0 } } }"""
    assert bodies(tripod, script, 1)[0]["position"][1] == approx(0.02, abs=0.002)


def test_a_kinematic_body_goes_where_its_node_does_and_carries_what_stands_on_it(tripod):
    script = """local lift = scene.box { size = { 4, 0.2, 4 }, body = "kinematic" }
      scene.box { position = { 0, 0.6, 0 }, body = "dynamic" }
      function update(dt, time)
        local risen = 0.25 * math.max(time - 3, 0) ^ 2
        lift.position = { 2 * risen, risen, 0 }
      end"""
    lift, load = bodies(tripod, script, 5)
    assert lift["position"] == approx([2, 1, 0], abs=1e-9)
    assert load["position"] == approx([2, 1.6, 0], abs=0.02)


def test_a_body_under_a_turned_and_scaled_parent_falls_straight_and_can_be_put_back(tripod):
    script = """local parent = scene.node { rotation = { 0, 0, 90 }, scale = 2, position = { 5, 0, 0 } }
      local ball = scene.sphere { parent = parent, position = { 2, 0, 0 }, body = "dynamic" }
      function update(dt, time, frame)
        if frame == 120 then
          print(table.unpack(ball.position))
          ball:set { position = { 3, 1, 0 }, velocity = { 0, 0, 0 } }
        end
      end"""
    assert [float(x) for x in printed(tripod, GROUND + script, 2)[0]] == approx([0.5, 0, 0], abs=0.002)
    assert bodies(tripod, GROUND + script, 2)[0]["position"] == approx([3, 6, 0], abs=0.002)


def test_a_sensor_tells_of_what_falls_through_it_and_does_not_slow_it(tripod):
    script = """local gate = scene.box { name = "gate", size = 2, body = "sensor" }
      scene.sphere { name = "ball", position = { 0, 4, 0 }, body = "dynamic" }
      function update(dt, time, frame)
        for _, event in ipairs(physics.events()) do
          print(frame - 1, event.kind, event.sensor.name, event.body.name, #gate:inside())
        end
      end"""
    enter, leave = (int(np.ceil(60 * (np.sqrt(2 * drop / G) - STEP / 2))) for drop in (2.5, 5.5))
    assert printed(tripod, script, 1.5) == [
        [str(enter), "enter", "gate", "ball", "1"],
        [str(leave), "leave", "gate", "ball", "0"],
    ]
    report = simulate(tripod, script, 1.5)
    assert report["physics"]["bodies"][0]["velocity"][1] == approx(-1.5 * G)
    assert report["counters"]["sensor_events"] == 2


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ('scene.box { body = "dinamic" }', 'did you mean "dynamic"'),
        ('scene.box { body = { kind = "static", mass = 2 } }', "mass: only a dynamic body"),
        ('scene.box { collider = { shape = "sphere", size = 2 } }', "size: only a box"),
        ('scene.node { name = "ghost", collider = "box" }', 'node 0 "ghost": there is no mesh to fit the collider to'),
        ('scene.box { body = "dynamic" }:applyImpulse { 1, 0, 0 }', "do this in update()"),
        ('local b = scene.box { body = "static" } function update() b.velocity = { 1, 0, 0 } end', "has no dynamic"),
        ('for _ = 1, 1100 do scene.box { body = "dynamic" } end', "are many in one place?"),
        ("scene.box { body = { velocity = { 1e30, 0, 0 } } }", "has left the world"),
        ('scene.box { body = "dynamic" } scene.settings { fixedStep = 1e6 }', "use a smaller --fixed-step"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(tripod, script, message):
    scene = tripod.write("scene.lua", script)
    assert message in tripod.run("run", scene, "--backend", "null", "--frames", 2, code=2).stderr


def test_a_run_is_the_same_whatever_the_backend_the_threads_or_the_memory(tripod):
    job = ("run", YARD, "--frames", 150)
    first = tripod.json(*job, "--backend", "null")["physics"]
    shuffled = {"GLIBC_TUNABLES": "glibc.malloc.mmap_threshold=64:glibc.malloc.perturb=90:glibc.cpu.hwcaps=-FMA,-AVX2"}
    assert tripod.json(*job, "--backend", "null", "--workers", 1, env=shuffled)["physics"] == first
    assert tripod.json("capture", *job[1:], "--size", "16x16", "-o", "yard.png")["physics"] == first


FAMILIES = """scene.physics { gravity = { 0, 0, 0 } }
  for i, kind in ipairs { "static", "static", "dynamic", "kinematic", "sensor" } do
    scene.box { size = { 0.25, 0.5, 0.25 }, position = { 0.375 * (i - 3), 0, 0 }, body = kind }
  end
  scene.box { size = 0.25, position = { 0, 0.75, 0 } }
  scene.box { size = { 2, 0.125, 0.1 }, position = { 0, -0.1875, -1 }, body = "static" }"""


def test_the_physics_view_paints_each_family_on_black_and_nothing_else(tripod):
    picture = tripod.picture(tripod.write("scene.lua", FAMILIES), "--pass", "physics", *ORTHO)[..., :3]
    one, other, dynamic, kinematic, sensor = picture[28, 8:57:12]
    assert list(np.argsort(one)) == list(np.argsort(other)) == [0, 1, 2] and abs(one.sum() - other.sum()) > 30
    assert list(np.argsort(dynamic)) == [2, 1, 0] and kinematic[1] > 2 * max(kinematic[0], kinematic[2])
    assert sensor[0] == sensor[2] > 2 * sensor[1]
    assert (picture[:24] == 0).all() and (picture[24:36].max(-1) > 0).sum() == 5 * 8 * 12
    # The bar behind shows through the sensor alone.
    assert (picture[38, 8:45:12] == picture[28, 8:45:12]).all() and picture[38, 56, 2] > sensor[2] + 20


def test_the_context_view_and_the_report_show_a_collider_that_is_not_on_its_mesh(tripod):
    script = """scene.box { name = "off", collider = { shape = "box", offset = { 0.25, 0, 0 } } }
      scene.box { name = "small", position = { 5, 0, 0 }, collider = { shape = "sphere", radius = 0.5 } }
      scene.torus { name = "filled", position = { 9, 0, 0 }, radius = 1, tube = 0.1, collider = "convex" }
      for _, make in ipairs { scene.box, scene.sphere, scene.capsule, scene.cone, scene.torus } do
        make { position = { 20, 0, 0 }, rotation = { 10, 20, 30 }, scale = 3, body = "static" }
      end
      local pair = scene.box { size = { 2, 1, 1 }, position = { 30, 0, 0 } }
      for _, x in ipairs { -0.5, 0.5 } do
        scene.node { parent = pair, position = { x, 0, 0 }, collider = { shape = "box", size = 1 } }
      end"""
    job = ("capture", tripod.write("scene.lua", script), "--pass", "physics_context", *ORTHO, "--size", "64x64")
    report = tripod.json(*job, "-o", "context.png")
    filled, small, off = report["physics"]["mismatches"]
    assert (off["name"], off["mesh_outside"], off["collider_away"]) == ("off", approx(0.25), approx(0.25))
    assert (small["name"], small["distance"]) == ("small", approx((np.sqrt(3) - 1) / 2, abs=0.003))
    assert (filled["name"], filled["mesh_outside"], filled["collider_away"]) == ("filled", 0, approx(0.9, abs=0.1))
    assert report["counters"]["collider_mismatches"] == 3
    nothing, mesh, both, collider = tripod.load("context.png")[32, [8, 20, 36, 52], :3]
    assert (nothing == 0).all() and 20 < mesh[0] == mesh[1] == mesh[2] < 100
    assert both[2] > 1.5 * both[0] and collider[2] > both[2]
    assert 'node 0 "off": collider and mesh disagree by 0.25 m' in tripod.run(*job, "-o", "context.png").stderr


def test_mismatches_are_not_measured_unless_colliders_are_drawn_and_none_to_draw_is_said(tripod):
    report = simulate(tripod, GROUND, 0)
    assert report["physics"]["mismatches"] is None and report["counters"]["collider_mismatches"] is None
    report = simulate(tripod, "scene.box {}", 0, "--pass", "physics")
    assert "physics" not in report and "no colliders to draw" in report["warnings"][0]


def test_the_camera_takes_in_where_a_body_goes_and_the_view_follows_the_mesh(tripod):
    scene = tripod.write(
        "scene.lua", "scene.box { body = { velocity = { 4, 8, 0 }, angularVelocity = { 50, 0, 70 } } }"
    )
    ids, colliders = tripod.passes(scene, ["id", "physics"], "--frames", 100)
    assert ids.any() and np.array_equal(ids > 0, colliders.max(-1) > 0)


def test_an_orthographic_view_does_not_clip_a_body_that_has_gone_far(tripod):
    script = "scene.box { body = { velocity = { 0, 0, -100 }, gravityFactor = 0 } }"
    depth = tripod.values(tripod.write("scene.lua", script), "--pass", "depth", "--frames", 61, *ORTHO)
    assert depth[32, 32] == approx(103.5)


def test_the_example_matches_its_goldens(tripod):
    tripod.run("test", ROOT / "examples/physics/suite.json")
