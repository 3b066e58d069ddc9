"""KHR_physics_rigid_bodies and KHR_implicit_shapes."""

import numpy as np
import pytest
from gltf_builder import Gltf, sphere
from pytest import approx

G = 9.81
BODIES, SHAPES = "KHR_physics_rigid_bodies", "KHR_implicit_shapes"


class Rigid(Gltf):
    def __init__(self):
        super().__init__()
        self.json |= {"extensionsUsed": [BODIES, SHAPES], "extensionsRequired": [BODIES, SHAPES]}
        self.json["extensions"] = {BODIES: {}, SHAPES: {}}

    def shared(self, kind, extension=BODIES, **item):
        items = self.json["extensions"][extension].setdefault(kind, [])
        items.append(item)
        return len(items) - 1

    def shape(self, kind, **fields):
        """Returns a collider or a trigger."""
        return {"geometry": {"shape": self.shared("shapes", SHAPES, type=kind, **{kind: fields})}}

    def node(self, physics, at=(0, 0, 0), **fields):
        return self.add("nodes", translation=at, extensions={BODIES: physics}, **fields)

    def floor(self, **collider):
        return self.node({"collider": self.shape("box", size=[100, 1, 100]) | collider}, (0, -0.5, 0))

    def run(self, tripod, seconds, scene=None, **options):
        saved = self.save(tripod)
        return tripod.json("run", scene or saved, "--backend", "null", "--frames", round(60 * seconds) + 1, **options)

    def positions(self, tripod, seconds, scene=None):
        return np.array([body["position"] for body in self.run(tripod, seconds, scene)["physics"]["bodies"]])


def test_each_shape_rests_at_its_scaled_height(tripod):
    gltf = Rigid()
    gltf.node({"collider": gltf.shape("plane")})
    ball = gltf.mesh(0.3 * sphere(4), gltf.material(), {"NORMAL": sphere(4)})
    colliders = [
        gltf.shape("sphere"),
        gltf.shape("box", size=[1, 0.4, 1]),
        gltf.shape("capsule"),
        gltf.shape("cylinder", height=0.6, radiusTop=0.1, radiusBottom=0.4),
        {"geometry": {"mesh": ball, "convexHull": True}},
        {"shape": 1},
    ]
    for index, collider in enumerate(colliders):
        gltf.node({"motion": {"inertiaDiagonal": [0, 0, 0]}, "collider": collider}, (5 * index, 2, 1), scale=[2, 2, -2])
    report = gltf.run(tripod, 2)
    assert [body["position"][1] for body in report["physics"]["bodies"]] == approx([1, 0.4, 1, 0.6, 0.6, 1], abs=0.004)
    assert report["warnings"] == []


def test_velocities_are_in_the_nodes_axes_and_a_kinematic_body_keeps_its_own(tripod):
    gltf, quarter = Rigid(), [0, np.sqrt(0.5), 0, np.sqrt(0.5)]
    gltf.node({"motion": {"linearVelocity": [2, 0, 0], "gravityFactor": 0.5}}, rotation=quarter)
    gltf.node({"motion": {"linearVelocity": [2, 0, 0], "isKinematic": True}})
    gltf.node({"motion": {"angularVelocity": [0, np.pi, 0], "centerOfMass": [1, 0, 0], "gravityFactor": 0}})
    assert gltf.positions(tripod, 1) == approx(np.array([[0, -G / 4, -2], [2, 0, 0], [2, 0, 0]]), abs=0.02)


def test_an_animation_overrides_the_simulation(tripod):
    gltf = Rigid()
    node = gltf.node({"motion": {}, "collider": gltf.shape("box")})
    gltf.animate((f"/nodes/{node}/translation", [[0, 0, 0], [4, 0, 0]]), times=(0, 2))
    assert gltf.positions(tripod, 1)[0] == approx([2, 0, 0])


def test_filters_and_materials_belong_to_each_collider_of_a_body(tripod):
    gltf = Rigid()
    gltf.floor(collisionFilter=gltf.shared("collisionFilters", collisionSystems=["land"]))
    ghost = {"collisionFilter": gltf.shared("collisionFilters", notCollideWithSystems=["land"])}
    lander = {"collisionFilter": gltf.shared("collisionFilters", collideWithSystems=["land"])}
    ice = {
        "physicsMaterial": gltf.shared(
            "physicsMaterials", staticFriction=0, dynamicFriction=0, frictionCombine="multiply"
        )
    }
    keel = gltf.node({"collider": gltf.shape("box") | ghost}, (0, -1, 0))
    deck = gltf.node({"collider": gltf.shape("box") | lander | ice})
    gltf.node({"motion": {"linearVelocity": [2, 0, 0]}}, (0, 0.6, 0), children=[keel, deck])
    assert gltf.positions(tripod, 2)[0] == approx([4, 0.5, 0], abs=0.01)


def pendulum(*limits, **joint):
    """A small weight on an arm of a metre, hinged about Z at the origin, and let go from along +X."""
    gltf = Rigid()
    locked = [{"linearAxes": [0, 1, 2], "min": 0, "max": 0}, {"angularAxes": [0, 1], "min": 0, "max": 0}]
    hinge = gltf.shared("physicsJoints", limits=[*locked, *limits], **joint)
    pivot = gltf.node({}, (-1, 0, 0))
    gltf.node({"motion": {"mass": 1}, "collider": gltf.shape("sphere", radius=0.2)}, (1, 0, 0), children=[pivot])
    gltf.node({"joint": {"joint": hinge, "connectedNode": pivot}})
    return gltf


def test_a_hinge_swings_in_a_pendulums_time_and_stops_at_its_limit(tripod):
    quarter_period = 1.8541 * np.sqrt((1 + 0.4 * 0.2**2) / G)
    x, y, z = pendulum().positions(tripod, 0.6)[0]
    assert (x, y, z) == approx([-(0.6 - quarter_period) * np.sqrt(2 * G), -1, 0], abs=0.02)
    stopped = pendulum({"angularAxes": [2], "min": -0.5, "max": 1}).positions(tripod, 2)[0]
    assert stopped == approx([np.cos(0.5), -np.sin(0.5), 0], abs=0.01)


def test_what_is_not_supported_is_counted_and_named(tripod):
    gltf = pendulum({"angularAxes": [0, 2], "max": 0.5}, drives=[{"type": "angular", "mode": "force", "axis": 2}])
    gltf.node({"collider": gltf.shape("teapot")})
    report = gltf.run(tripod, 0)
    assert (report["counters"]["ignored_joint_parts"], report["counters"]["ignored_physics"]) == (2, 1)
    warnings = "\n".join(report["warnings"])
    assert all(where in warnings for where in ["limits[2]: a cone", "drives[0]: drives", 'shapes[1].type: a "teapot"'])


@pytest.mark.parametrize(
    ("physics", "message"),
    [
        ({"collider": {"geometry": {"shape": 3}}}, "geometry.shape"),
        ({"motion": {"mass": -1}}, "motion.mass: cannot be negative"),
        ({"collider": {"geometry": {"node": 0}}}, "node 0: there are no triangles"),
        ({"joint": {"joint": 0, "connectedNode": 0}}, "joint.joint"),
    ],
)
def test_a_broken_file_is_refused_with_the_place(tripod, physics, message):
    gltf = Rigid()
    gltf.node(physics)
    assert message in gltf.run(tripod, 0, code=2)["error"]["message"]


def test_a_script_keeps_the_physics_of_each_copy_and_hears_a_compound_trigger_once(tripod):
    gltf = Rigid()
    hull = gltf.add("nodes", mesh=gltf.mesh(0.3 * sphere(4), gltf.material()), translation=[50, 0, 0])
    gltf.node(
        {"motion": {"inertiaDiagonal": [0, 0, 0]}, "collider": {"geometry": {"node": hull, "convexHull": True}}},
        (0, 4, 0),
    )
    parts = [gltf.node({"trigger": gltf.shape("box")}, (0, y, 0)) for y in (1.5, 2.4)]
    gltf.node({"trigger": {"nodes": parts}}, name="shaft", children=parts)
    script = """scene.box { size = 20, position = { 0, -10, 0 }, body = "static" }
      scene.load("scene.glb")
      scene.load("scene.glb", { position = { 5, 0, 0 }, scale = 2 })
      function update() for _, event in ipairs(physics.events()) do assert(event.sensor.name == "shaft") end end"""
    report = gltf.run(tripod, 3, tripod.write("scene.lua", script))
    first, second = (body["position"] for body in report["physics"]["bodies"])
    assert (first, second) == (approx([0, 0.3, 0], abs=0.004), approx([5, 0.6, 0], abs=0.004))
    assert report["counters"]["sensor_events"] == 4
