"""Lighting passes and traced rays, as a feature's author uses them."""

import numpy as np
import pytest
from PIL import Image

BALL = """
scene.sphere { material = { baseColor = 0.8, emissive = { 0.1, 0, 0 }, clearcoat = 1, sheenColor = 0.5 } }
scene.box { size = 0.4, position = { 0.3, 0, 0.8 }, material = { baseColor = { 0, 1, 0, 0.5 } } }
scene.light { kind = "directional", direction = { -1, -2, -1 } }
scene.camera { eye = { 0, 0, 3 }, target = { 0, 0, 0 } }
"""
MATTE = """
scene.plane { size = 100, material = { baseColor = 1, specular = 0 } }
scene.camera { eye = { 0, 1, 0.1 }, target = { 0, 0, 0 } }
"""


def with_passes(tripod, scene, *passes):
    body = "".join(f'ctx.enqueue {{ name = "p{i}", {fields} }}\n' for i, fields in enumerate(passes))
    return tripod.write("s.lua", f"{scene}\nfunction render(ctx)\n{body}end")


def lighting(body, before="", fields=""):
    program = f"{before} void lighting(Surface s, inout Indirect light) {{ {body} }}"
    return f'kind = "lighting", program = [[{program}]], {fields}'


def test_taking_away_indirect_light_leaves_the_lamps_and_emission(tripod):
    dark = with_passes(tripod, BALL, lighting("light.diffuse = light.specular = vec3(0.0);"))
    expected = tripod.values(tripod.write("plain.lua", BALL), "--env", "none")
    assert expected[..., 1].max() > 0.1
    assert np.allclose(tripod.values(dark), expected, atol=1e-5)


def test_lighting_passes_chain_in_order_and_keep_their_own_names(tripod):
    shared = """
    #define TWICE(v) (2.0 * (v))
    struct Pair { float r, normal; };  // r is also a parameter
    const float[2] table = float[2](1.0, 2.0), spare = table;
    float amount() { Pair p = Pair(r, normal); return TWICE(vec3(p.r).r) * p.normal / spare[1]; }
    """
    times = lighting("light.diffuse *= amount() * s.normal.y;", shared, "parameters = { r = 3, normal = 1 }, order = 2")
    plus = lighting("light.diffuse += amount();", shared, "parameters = { r = 0.5, normal = 0.5 }, order = 1")
    assert np.allclose(
        tripod.values(with_passes(tripod, MATTE, times, plus), "--env", "none")[..., :3], 0.75, atol=1e-3
    )


def test_the_lighting_phase_sees_this_frames_depth_and_its_reads_are_checked(tripod):
    scene = MATTE + 'local t = renderer.target { name = "t" }'
    shade = lighting("light.diffuse = texelFetch(src, s.pixel, 0).xxx / s.depth;", fields="inputs = { src = t }")
    copy = 'program = "vec4 fragment(vec2 uv) { return texture(d, uv); }", inputs = { d = "@scene.depth" }, output = t'
    early = with_passes(tripod, scene, shade, copy + ', phase = "lighting"')
    assert np.allclose(tripod.values(early, "--env", "none")[..., :3], 1, atol=0.01)
    assert tripod.json("schedule", early)["violations"] == []
    late = tripod.json("schedule", with_passes(tripod, scene, shade, copy), code=1)
    assert [(found["reader"], found["writer"]) for found in late["violations"]] == [("p0", "p1")]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        (lighting("light.diffuse = mistake;"), ["s.lua:", "mistake"]),
        ('kind = "lighting", program = "float f;"', ["p0", "void lighting(Surface s, inout Indirect light)"]),
        (lighting("", fields='output = "@scene.color"'), ["p0", "no output"]),
    ],
    ids=["syntax", "entry", "output"],
)
def test_a_faulty_lighting_pass_is_named(tripod, fields, words):
    message = tripod.run("capture", with_passes(tripod, MATTE, fields), "-o", "a.png", "--size", "8x8", code=2).stderr
    assert all(word in message for word in words), message


def traced(tripod, scene, result, *arguments):
    """`result` for the ray through each pixel."""
    program = f"""vec4 fragment(vec2 uv) {{
      RayHit hit = trace_ray(frame.eye + frame.origins * vec3(uv, 1), frame.rays * vec3(uv, 1), 1e9);
      return vec4({result}, 1.0); }}"""
    script = with_passes(tripod, scene, f"traceRays = true, program = [[{program}]]")
    return tripod.passes(script, ["final", "depth", "id"], "--background", "transparent", *arguments)


def test_rays_meet_what_the_rasteriser_draws_as_nodes_move(tripod):
    scene = """
    local nodes = {}
    for i = 1, 40 do
      nodes[i] = ({ scene.box, scene.torus, scene.cone })[i % 3 + 1] {
        position = { math.random() * 6 - 3, math.random() * 6 - 3, math.random() * 4 }, visible = i % 7 > 0,
        rotation = { 37 * i, 11 * i, 0 }, scale = { 0.5 + math.random(), i % 2 * 2 - 1, 1 } }
    end
    scene.camera { eye = { 0, 0, 12 }, target = { 0, 0, 0 } }
    function update(dt, time, frame) nodes[frame + 1].position = { frame - 2, 0, 5 } end
    """
    result = "isinf(hit.distance) ? vec3(0) : vec3(hit.distance, hit.node + 1, hit.back)"
    rays, depth, ids = traced(tripod, scene, result, "--strip", "3-3", "--trace", "t.csv")
    same = rays[..., 1] == ids
    assert same.mean() > 0.995 and (ids > 0).mean() > 0.25
    assert np.allclose(rays[same & (ids > 0), 0], depth[same & (ids > 0)], rtol=1e-4)
    assert rays[..., 2].mean() < 0.002


def test_rays_pass_through_holes_and_glass_and_see_textures(tripod):
    texels = np.zeros((8, 8, 4), np.uint8)
    texels[:, :4] = (255, 0, 0, 255)
    Image.fromarray(texels).save(tripod.folder / "half.png")
    scene = """
    local function card(z, material)
      scene.plane { size = 2, position = { 0, 0, z }, rotation = { 90, 0, 0 }, material = material }
    end
    card(2, { transmission = 1 })
    card(1, { alphaMode = "mask", baseColorTexture = { file = "half.png", filter = "nearest" } })
    card(0, { baseColor = 0, emissive = { 0, 0.5, 0 } })
    scene.camera { eye = { 0, 0, 5 }, target = { 0, 0, 0 }, ortho = 2 }
    """
    rays = traced(tripod, scene, "hit.albedo + hit.emission")[0]
    assert np.allclose(rays[:, :32, :3], (1, 0, 0)) and np.allclose(rays[:, 32:, :3], (0, 0.5, 0))


def test_direct_light_falls_off_and_is_shadowed(tripod):
    scene = """
    scene.plane { size = 4 }
    scene.plane { size = { 5, 10 }, position = { 2.5, 1, 0 } }
    scene.light { kind = "point", position = { 0, 2, 0 }, intensity = 8 }
    scene.camera { eye = { 0, 0.5, 1e-6 }, target = { 0, 0, 0 }, ortho = 4 }
    """
    light = traced(tripod, scene, "trace_direct_light(hit.position, hit.normal)")[0][..., 0]
    z, x = (np.mgrid[:64, :64] - 31.5) / 16
    assert np.allclose(light, (x < 0) * 8 * 2 / (x**2 + z**2 + 4) ** 1.5 / np.pi, atol=1e-3)


def test_without_trace_rays_its_names_are_free(tripod):
    own = (
        "program = [[float trace_ray() { return 0.25; } vec4 fragment(vec2 uv) { return vec4(vec3(trace_ray()), 1); }]]"
    )
    assert np.allclose(tripod.values(with_passes(tripod, MATTE, own))[..., 0], 0.25)
