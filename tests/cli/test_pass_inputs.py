"""What a pass is told of the sun, the camera and the environment, and the places where it may run."""

import numpy as np
import pytest

BOX = "scene.box { rotation = { 20, 30, 0 } }\n"
SUN = 'scene.light { kind = "directional", direction = { 0, -3, -4 }, color = { 1, 0.5, 0.25 }, intensity = 8 }\n'
CLEAR = ("--background", "transparent")


def step(expression, fields=""):
    """A pass that gives each pixel this colour."""
    program = f"vec4 fragment(vec2 uv) {{ return vec4({expression}, 1); }}"
    enqueue = f'ctx.enqueue {{ name = "p", program = "{program}", {fields} }}'
    return f"scene.feature {{ render = function(ctx) {enqueue} end }}\n"


def paint(expression):
    return step(expression, 'phase = "beforeOpaque", output = "@scene.environment"')


def colors(tripod, script, *arguments, size="16x16"):
    return tripod.values(tripod.write("s.lua", script), *arguments, size=size)[..., :3]


def test_passes_and_scripts_see_the_same_sun_unless_it_is_isolated(tripod):
    both = step("uv.x < 0.5 ? frame.sun_direction * frame.sun_color : v", "parameters = { v = product(ctx.sun) }")
    script = f"""{BOX} scene.light {{ kind = "directional", visible = false }} {SUN} {both}
      function product(sun)
        return sun and {{ 0, sun.direction[2] * sun.color[2], sun.direction[3] * sun.color[3] }} or {{ 0, 0, 0 }}
      end"""
    assert np.allclose(colors(tripod, script), (0, 2.4, 1.6), atol=1e-5)
    assert not colors(tripod, script, "--isolated").any()


def test_a_sun_filter_is_a_tinted_sun(tripod):
    side = 't = renderer.target { name = "t" }\n' + step("vec3(0)", "output = t, sunFilter = { 0.25, 0.5, 1 }")
    tinted = SUN.replace("1, 0.5, 0.25", "0.25, 0.25, 0.25")
    assert np.array_equal(colors(tripod, BOX + SUN + side), colors(tripod, BOX + tinted))


def test_passes_know_the_exposure(tripod):
    assert np.allclose(colors(tripod, BOX + step("vec3(1.0 / frame.exposure)"), "--exposure", -3), 1)


@pytest.mark.parametrize("lens", ["fov = 50", "ortho = 3"])
def test_rays_lead_to_the_surface_and_the_previous_camera_to_its_motion(tripod, lens):
    position = "(frame.eye + (frame.origins + frame.rays * texture(d, uv).x) * vec3(uv, 1))"
    clip = f"(frame.previous_view_projection * vec4({position}, 1))"
    error = f"vec3(uv - 0.5 - vec2(0.5, -0.5) * {clip}.xy / {clip}.w - texture(m, uv).xy, {position}.y)"
    script = f"""scene.plane {{ size = 100, position = {{ 0, -1, 0 }} }}
      function update(dt, time) scene.camera {{ eye = {{ 30 * time, 6, 2 }}, target = {{ 0, 0, 0 }}, {lens} }} end"""
    found = colors(
        tripod, script + "\n" + step(error, 'inputs = { d = "@scene.depth", m = "@scene.motion" }'), "--frames", 2
    )
    assert np.allclose(found, (0, 0, -1), atol=2e-3)


def test_a_painted_environment_lights_the_scene_and_answers_lookups(tripod):
    # Light that is linear in height: a matte surface receives two thirds of the slope.
    sky = paint("vec3(1.0 + cos(3.14159265 * uv.y), 2, 2.0 + cos(6.2831853 * uv.x) * sin(3.14159265 * uv.y))")
    floor = "scene.plane { size = 50, material = { baseColor = 1, specular = 0 } }\n"
    floor += "scene.camera { eye = { 0, 2, 1 }, target = { 0, 0, 0 } }\n"
    assert np.allclose(colors(tripod, floor + sky), (5 / 3, 2, 2), rtol=0.02)
    looked_up = colors(tripod, floor + sky + step("environment_radiance(vec3(-0.8, -0.6, 0), 0.0)"))
    assert np.allclose(looked_up, (0.4, 2, 2.8), atol=0.02)


@pytest.mark.parametrize("metallic", [0, 1])
def test_the_specular_buffer_is_what_shading_reflects_of_an_even_sky(tripod, metallic):
    ball = f"scene.sphere {{ material = {{ baseColor = {0.7 * metallic}, metallic = {metallic}, roughness = 0.3 }} }}\n"
    ball += paint("vec3(1)")
    every_buffer = 'inputs = { s = "@scene.specular", a = "@scene.id", b = "@scene.depth", '
    every_buffer += 'c = "@scene.normal", d = "@scene.motion" }'
    buffer = colors(tripod, ball + step("texture(s, uv).rgb", every_buffer), "--aa", "off", *CLEAR)
    assert buffer.max() > 0.04
    assert np.allclose(buffer, colors(tripod, ball, "--aa", "off", *CLEAR), atol=3e-3)


def test_temporal_antialiasing_comes_before_its_namesake_phase(tripod):
    def flicker(phase):
        noise = "texture(src, uv).rgb + float((int(16.0 * uv.x) + int(frame.index)) & 1)"
        return step(noise, f'phase = "{phase}", inputs = {{ src = "@scene.color" }}')

    request = ("--aa", "taa", "--frames", 4, *CLEAR)
    plain = tripod.values(tripod.write("s.lua", BOX), *request, size="16x16")
    after = colors(tripod, BOX + flicker("afterAntialiasing"), *request) - plain[..., :3] * plain[..., 3:]
    assert np.allclose(after[:, ::2], 1, atol=1e-5)
    assert np.allclose(after[:, 1::2], 0, atol=1e-5)
    assert np.allclose(colors(tripod, BOX + flicker("finish"), *request)[0], 0.5, atol=0.2)


def test_a_chain_of_passes_on_the_colour_each_read_the_one_before(tripod):
    mirror = step("texture(src, uv.yx).rgb + vec3(uv.x, 0, 0)", 'inputs = { src = "@scene.color" }')
    found = colors(tripod, BOX + step("vec3(0, uv)") + mirror * 3, "--frames", 2)
    u, v = np.meshgrid(*[(np.arange(16) + 0.5) / 16] * 2)
    assert np.allclose(found, np.dstack([2 * u + v, v, u]), atol=1e-5)


def test_copies_of_a_morphed_mesh_are_the_shapes_that_they_stand_for(tripod):
    camera = "scene.camera { eye = { 1, 1, 6 }, target = { 1, 1, 0 } }\n"
    copies = """local node = scene.mesh { triangles = { 0, 0, 0, 1, 0, 0, 0, 1, 0 },
      morphs = { { positions = { 0, 0, 0, 0, 0, 0, 0, 2, 0 } } },
      instances = { {}, { position = { 2, 0, 0 }, rotation = { 0, 0, 90 }, scale = 0.5 } } }
      function update() node.weights = { 0.5 } end"""
    spelt_out = "scene.mesh { triangles = { 0, 0, 0, 1, 0, 0, 0, 2, 0, 2, 0, 0, 2, 0.5, 0, 1, 0, 0 } }"
    assert np.allclose(
        colors(tripod, camera + copies, size="48x48"), colors(tripod, camera + spelt_out, size="48x48"), atol=1e-4
    )


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ("morphs = { { positions = { 0, 0, 0 } } }", "expected 3 numbers for each of 3 positions"),
        ("morphs = { {} }", "positions"),
        ("instances = {}", "at least one instance"),
        ("instances = { { positon = { 0, 0, 0 } } }", '"position"'),
    ],
)
def test_a_bad_morph_or_instance_is_named(tripod, fields, message):
    script = tripod.write("s.lua", f"scene.mesh {{ triangles = {{ 0, 0, 0, 1, 0, 0, 0, 1, 0 }}, {fields} }}")
    assert message in tripod.run("info", script, code=2).stderr


def test_a_script_can_give_a_texture_its_pixels(tripod):
    texture = 'size = { 2, 1 }, pixels = { { 1, 0, 0 }, { 0, 0.2, 1 } }, filter = "nearest"'
    script = "scene.camera { eye = { 0, 0, 5 }, target = { 0, 0, 0 }, ortho = 1 }\n"
    material = f"unlit = true, baseColorTexture = {{ {texture} }}"
    script += f"scene.plane {{ rotation = {{ 90, 0, 0 }}, material = {{ {material} }} }}"
    found = tripod.picture(tripod.write("s.lua", script), "--tonemap", "none", size="8x8")
    assert found[4, [2, 5], :3].tolist() == [[255, 0, 0], [0, 51, 255]]
    short = tripod.write("s.lua", script.replace("2, 1", "2, 2"))
    assert "for each of 4 pixels, got 6" in tripod.run("info", short, code=2).stderr
