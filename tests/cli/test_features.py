"""Passes that features declare, run on a device and checked against answers worked out on paper."""

import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples/features"

# At 64x64 a metre is 16 pixels. The wall is 10 m from the eye, and covers pixels 16 to 47 each way.
WALL = """
scene.camera { eye = { 0, 0, 10 }, target = { 0, 0, 0 }, ortho = 4 }
scene.environment { background = "#000000" }
function quad(z, size, material)
  return scene.plane { size = size, position = { 0, 0, z }, rotation = { 90, 0, 0 }, material = material }
end
quad(0, 2, { baseColor = 0.25, unlit = true })
"""
STILL_LIFE = """
scene.plane { size = 4 }
scene.sphere { position = { 0, 0.5, 0.8 }, material = { transmission = 1, roughness = 0.2, thickness = 0.5 } }
scene.box { position = { 0.6, 0.6, 0 }, material = { baseColor = { 1, 0, 0, 0.5 } } }
scene.torus { position = { -0.6, 0.5, 0 }, material = { metallic = 1 } }
"""
CENTRES = (np.arange(64) + 0.5) / 16 - 2


def script(tripod, render, setup="", scene=WALL):
    return tripod.write("scene.lua", f"{scene}\n{setup}\nfunction render(ctx)\n{render}\nend")


def fill(value, fields=""):
    return f"ctx.enqueue {{ name = 'fill', program = 'vec4 fragment(vec2 uv) {{ return {value}; }}', {fields} }}\n"


def show(target):
    return fill("texture(src, uv)", f"inputs = {{ src = {target} }}, phase = 'finish'")


def final(tripod, scene, *arguments, **options):
    return tripod.values(scene, "--allow-empty", *arguments, **options)[..., :3]


def test_the_guide_lists_the_examples_as_they_are():
    listings = re.findall(r"```lua\n(.*?)```", (ROOT / "docs/features.md").read_text(), re.DOTALL)
    assert (EXAMPLES / "slope.lua").read_text() in listings
    assert (EXAMPLES / "glow.lua").read_text() in listings


def test_the_worked_view_measures_a_ramp(tripod):
    scene = tripod.write("ramp.lua", "scene.plane { rotation = { 30, 0, 0 } }")
    view = ["--feature", EXAMPLES / "slope.lua", "--pass", "slope"]
    assert_allclose(np.unique(tripod.values(scene, *view).round(1)), [-1, 30])
    assert tripod.picture(scene, *view)[32, 32].tolist() == [170, 255, 0, 255]


def test_the_worked_effect_spreads_half_the_excess_light_and_is_part_of_the_finish(tripod):
    scene = tripod.write("lamp.lua", WALL + "quad(1, 0.5, { baseColor = 5, unlit = true })")
    glow = ["--feature", EXAMPLES / "glow.lua"]
    plain = final(tripod, scene)
    added = final(tripod, scene, *glow) - plain
    assert added[..., 0].sum() == pytest.approx(0.5 * (plain[32, 32, 0] - 1) * 8 * 8, rel=0.01)
    assert added[32, 42, 0] > 0
    assert_array_equal(final(tripod, scene, *glow, "--no-post"), plain)
    tripod.run("schedule", scene, *glow)


def test_fragment_and_compute_passes_run_in_every_phase_in_order(tripod):
    render = """for i, phase in ipairs { "beforeOpaque", "opaque", "afterOpaque", "transparent", "afterLighting",
                                         "finish" } do
      ctx.enqueue { name = "add", kind = "compute", phase = phase, order = -1, storage = { t = digits }, program =
        "void compute(ivec2 p) { imageStore(t, p, imageLoad(t, p) + n); }", parameters = { n = i } }
      ctx.enqueue { name = "shift", phase = phase, order = -2, output = digits, blend = "multiply", program =
        "vec4 fragment(vec2 uv) { return vec4(10.0); }" }
    end
    """
    setup = "digits = renderer.target { name = 'digits', format = 'r32f', size = { 3, 2 } }"
    assert (final(tripod, script(tripod, render + show("digits.guid"), setup), "--frames", 2)[..., 0] == 123456).all()


@pytest.mark.parametrize(("blend", "expected"), [("alpha", 0.625), ("add", 1.25), ("multiply", 0.25), ("replace", 1)])
def test_blend_states(tripod, blend, expected):
    scene = script(tripod, fill(f"vec4(1, 1, 1, {1 if blend in ('replace', 'multiply') else 0.5})", f"blend='{blend}'"))
    assert final(tripod, scene)[32, 32, 0] == expected


@pytest.mark.parametrize(("depth", "expected"), [("always", 27), ("scene", 16), ("nearest", 8), ("equal", 16)])
def test_depth_states_choose_the_fragments_of_a_geometry_pass(tripod, depth, expected):
    layers = WALL + "for _, z in ipairs { 2, 2, -1 } do quad(z, 1, { baseColor = { 0, 0, 0, 0.9 } }) end"
    render = f"""ctx.enqueue {{ name = "sum", geometry = "@geometry.transparent", depth = "{depth}", blend = "add",
      output = sum, material = "vec4 fragment(Surface s) {{ return vec4(s.depth); }}" }}"""
    scene = script(tripod, render + show("sum"), "sum = renderer.target { name = 'sum' }", layers)
    assert final(tripod, scene)[32, 30, 0] == expected


def test_a_geometry_pass_is_not_hidden_by_its_own_surfaces(tripod):
    render = """ctx.enqueue { name = "paint", geometry = "@geometry.all",
      material = "vec4 fragment(Surface s) { return vec4(1); }" }"""
    scene = script(tripod, render, scene=WALL.replace("quad(0,", "--") + "scene.sphere { radius = 2, segments = 24 }")
    assert (final(tripod, scene)[14:50, 14:50] == 1).all()


def test_outputs_parameters_counters_and_scene_buffers(tripod):
    setup = "a, b = renderer.target { name = 'a', scale = 0.5 }, renderer.target { name = 'b', scale = 0.5 }"
    render = """ctx.enqueue { name = "two", outputs = { a, b }, counters = { hits = "wall_pixels" },
      inputs = { d = "@scene.depth", n = "@scene.normal", id = "@scene.id", moved = "@scene.motion" },
      parameters = { m = { 1, 2, 3, 4, 5, 6, 7, 8, 9 } }, program = [[vec4 fragment(vec2 uv) {
        if (isinf(texture(d, uv).x)) discard;
        count(hits, 1u);
        output1 = vec4(m * texture(n, uv).xyz * texture(id, uv).x + texture(moved, uv).x, 1);
        return texture(d, uv); }]] }
    """ + fill("vec4(texture(x, uv).x, texture(y, uv).yz, 1)", "inputs = { x = a, y = b }")
    scene = script(tripod, render, setup)
    assert final(tripod, scene)[[32, 0], [32, 0]].tolist() == [[10, 8, 9], [0, 0, 0]]
    assert tripod.json("capture", scene, "-o", "a.png", "--size", "64x64")["counters"]["wall_pixels"] == 16 * 16


def test_draw_passes_put_triangles_and_lines_behind_and_before_the_scene(tripod):
    render = """
    ctx.enqueue { name = "behind", kind = "draw", triangles = { -9, 0, -1, 9, 0, -1, 0, 9, -1 }, colors = { 1, 0, 0 } }
    ctx.enqueue { name = "line", kind = "draw", mesh = line }
    ctx.enqueue { name = "none", kind = "draw", lines = {} }"""
    setup = "line = renderer.mesh { lines = { { -1.5, -1/32, 1 }, { 1.5, -1/32, 1 } }, colors = { 0, 1, 0 } }"
    expected = np.zeros((64, 64, 3))
    expected[:32] = [1, 0, 0]
    expected[16:48, 16:48] = 0.25
    expected[32, 8:56] = [0, 1, 0]
    assert_allclose(final(tripod, script(tripod, render, setup), "--frames", 2), expected, atol=1e-6)


def test_a_splat_is_an_oriented_gaussian(tripod):
    render = """ctx.enqueue { name = "blob", kind = "splat", splats = { positions = { 0, 0, 1 },
      scales = { 0.5, 0.2, 0.1 }, rotations = { 0, 0, 30 }, colors = { 1, 1, 1, 0.75 } } }"""
    x, y = np.meshgrid(CENTRES, -CENTRES)
    cos, sin, widening = np.cos(np.pi / 6), np.sin(np.pi / 6), 0.3 / 16**2
    squared = (x * cos + y * sin) ** 2 / (0.25 + widening) + (y * cos - x * sin) ** 2 / (0.04 + widening)
    alpha, wall = 0.75 * np.exp(-squared / 2), 0.25 * (np.maximum(abs(x), abs(y)) < 1)
    assert_allclose(final(tripod, script(tripod, render))[..., 0], alpha + (1 - alpha) * wall, atol=2e-3)


def test_only_persistent_targets_and_early_reads_see_the_last_frame(tripod):
    setup = """kept = renderer.target { name = "kept", persistent = true, clear = 100 }
    late, scratch = renderer.target { name = "late" }, renderer.target { name = "scratch" }
    bump = renderer.program { source = "void compute(ivec2 p) { imageStore(t, p, imageLoad(t, p) + 1.0); }" }
    compute.dispatch { program = bump, storage = { t = kept } }"""
    render = (
        "for _, t in ipairs { kept, scratch } do\n"
        "ctx.enqueue { name = 'bump', kind = 'compute', program = bump, storage = { t = t } } end\n"
        + fill(
            "vec4(texture(a, uv).x, texture(b, uv).x, texture(c, uv).x, 1)",
            "inputs = { a = kept, b = late, c = scratch }, readsPrevious = { 'b' }",
        )
        + fill("vec4(frame.index + 10u)", "output = late")
    )
    scene = script(tripod, render, setup)
    assert final(tripod, scene)[0, 0].tolist() == [102, 0, 1]
    assert final(tripod, scene, "--frames", 4)[0, 0].tolist() == [105, 12, 1]


def test_a_camera_renders_to_a_texture(tripod):
    render = "renderer.camera { output = seen, eye = { 1, 0, 5 }, target = { 1, 0, 0 }, ortho = 4 }\n" + show("seen")
    expected = np.zeros((64, 64))
    expected[16:48, :32] = 0.25
    assert_array_equal(
        final(tripod, script(tripod, render, "seen = renderer.target { name = 'seen' }"))[..., 0], expected
    )


def test_glsl_may_use_any_name_of_its_own_and_long_loops(tripod):
    render = """ctx.enqueue { name = "own", inputs = { src = "@scene.color" }, parameters = { n = 3000 }, program = [[
      #define PI 3.0
      struct Image { float blend; };
      const float P = 2.0;
      float saturate(float x) { return x + 1.0; }
      float start(sampler2D image, vec2 uv) { return texture(image, uv).r; }
      vec4 fragment(vec2 uv) {
        float sum = 0.0;
        for (int i = 0; i < int(n); ++i) sum += 1.0;
        return vec4(Image(saturate(PI * P)).blend, start(src, vec2(0.5)), sum, 1);
      }]] }"""
    assert (final(tripod, script(tripod, render)) == [7, 0.25, 3000]).all()


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("source = [[\nvec4 fragment(vec2 uv) {\n  return vec4(PI); }]]", r"bad\.lua:4: .*'PI'"),
        ("file = 'bad.glsl'", r"bad\.glsl:2: .*'oops'"),
        ("source = 'vec4 other() { return vec4(1); }'", r"bad\.lua:2: .*vec4 fragment\(vec2 uv\)"),
    ],
)
def test_a_glsl_error_names_the_users_file_and_line(tripod, code, message):
    tripod.write("bad.glsl", "vec4 fragment(vec2 uv) {\n  return oops;\n}")
    render = "function render(ctx) ctx.enqueue { name = 'bad', program = p } end"
    feature = tripod.write("bad.lua", f"\nlocal p = renderer.program {{ {code} }}\n{render}")
    run = tripod.run("capture", script(tripod, ""), "--feature", feature, "-o", "a.png", "--size", "8x8", code=2)
    assert re.search(message, run.stderr), run.stderr


@pytest.mark.parametrize("phase", ["afterOpaque", "afterLighting"])
def test_an_identity_pass_changes_no_pixel(tripod, phase):
    plain = tripod.write("plain.lua", STILL_LIFE)
    identity = fill("texture(src, uv)", f"inputs = {{ src = '@scene.color' }}, phase = '{phase}'")
    scene = script(tripod, identity, scene=STILL_LIFE)
    assert_array_equal(tripod.values(scene), tripod.values(plain))
    assert_array_equal(tripod.picture(scene), tripod.picture(plain))


def test_switches_skip_the_finish_and_the_air_and_nothing_else(tripod):
    flags = {"1": "", "2": "postProcessing = true", "4": "atmospherics = true"}
    scene = script(tripod, "".join(fill(f"vec4({n})", f"blend = 'add', {flag}") for n, flag in flags.items()))
    switches = [[], ["--no-post"], ["--clear-air"], ["--isolated"]]
    assert [final(tripod, scene, *switch)[0, 0, 0] for switch in switches] == [7, 5, 3, 3]


def test_a_compute_pass_of_a_view_leaves_the_scene_alone(tripod):
    render = """ctx.enqueue { name = "x", kind = "compute", storage = { t = "@scene.color" }, debugChannel = column,
      program = "void compute(ivec2 p) { imageStore(t, p, vec4(p.x)); }" }"""
    scene = script(tripod, render, "column = renderer.captureView.register('column', { channels = 1 })")
    tripod.run("capture", scene, "--pass", "final,column", "-o", "{pass}.npy", "--size", "64x64")
    assert (np.load(tripod.folder / "column.npy") == np.arange(64)).all()
    assert np.load(tripod.folder / "final.npy")[32, 32, 0] == 0.25


def test_an_isolated_icon_is_the_same_in_any_world(tripod):
    weather = (
        "scene.light { kind = 'directional', intensity = 5 }\nscene.environment { map = 'none', background = 'env' }"
    )
    foggy = script(tripod, fill("vec4(0.5)", "blend = 'alpha', atmospherics = true"), weather, STILL_LIFE)
    clear = tripod.write("clear.lua", STILL_LIFE)
    assert_array_equal(tripod.values(foggy, "--isolated"), tripod.values(clear, "--isolated"))


def test_a_scripts_missing_texture_is_magenta_when_allowed(tripod):
    scene = tripod.write("box.lua", "scene.box { material = { baseColorTexture = 'wood.png' } }")
    assert_allclose(tripod.values(scene, "--allow-missing", "--pass", "albedo")[32, 32], [1, 0, 1], atol=1e-3)


def test_findings_fail_the_schedule_check_and_are_a_captures_warnings(tripod):
    setup = "t = renderer.target { name = 't' }\nmine = renderer.captureView.register('mine')"
    render = (
        fill("texture(src, uv)", "inputs = { src = t }, readsPrevious = { 'other' }")
        + fill("vec4(1)", "output = t, order = 5")
        + "ctx.enqueue { name = 'early', phase = 'afterOpaque', material = 'x', debugChannel = mine }"
    )
    scene = script(tripod, render, setup)
    report = tripod.json("schedule", scene, "--device", "gpu", code=1)
    assert [(found["slot"], found["resource"], found["writerOrder"]) for found in report["violations"]] == [
        ("src", "t", 5)
    ]
    assert [found["pass"] for found in report["unreachable"]] == ["early"]
    assert "color=red" in tripod.run("schedule", scene, "--dot", code=1).stdout
    warnings = tripod.json("capture", scene, "-o", "a.png", "--size", "8x8", "--frames", 3)["warnings"]
    assert warnings == [found["message"] for found in report["violations"] + report["unboundPrevious"]]


def test_a_half_target_rounds_to_the_nearest_even(tripod):
    """Every exponent around a half's range, with the bits that decide the rounding in all their states."""
    y, x = np.mgrid[:64, :256].astype(np.uint32)
    bits = (y + 90) << 23 | (x >> 2) * 0x20800 & 0x7FF800 | x & 1 | (x & 2) << 30
    program = """vec4 fragment(vec2 uv) {
      int x = int(uv.x * 256), y = int(uv.y * 64);
      return vec4(vec3(intBitsToFloat((y + 90) << 23 | (x >> 2) * 0x20800 & 0x7FF800 | x & 1 | (x & 2) << 30)), 1);
    }"""
    render = f"ctx.enqueue {{ name = 'bits', program = [[{program}]], output = half }}" + show("half")
    scene = script(tripod, render, "half = renderer.target { name = 'half', format = 'rgba16f' }")
    expected = bits.view(np.float32).clip(-65504, 65504).astype(np.float16)
    assert_array_equal(final(tripod, scene, size="256x64")[..., 0], expected)
