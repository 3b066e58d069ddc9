-- The engine's views. Each is registered like anyone's, and declares its pass only while it is selected.
local countingView = require("@builtin::systems.renderDiagnostics.countingView")
local views = renderer.captureView

local function picture(color)
  return renderer.program { source = "vec4 picture(vec4 v) { return vec4(" .. color .. ", 1.0); }" }
end

-- How values are saved and painted. `pad` fills a GLSL expression out to a vec4.
local function style(channels, color, legend, integer, clear)
  local pad = ({ ", 0.0, 0.0, 1.0", ", 0.0, 1.0", ", 1.0" })[channels]
  return {
    channels = channels, format = ({ "r32f", "rg32f", "rgba32f" })[channels], pad = pad, picture = picture(color),
    legend = legend, integer = integer, clear = clear,
  }
end

-- Logarithmic, so that a distant floor does not take the whole range.
local distance = style(1,
  "vec3(isinf(v.x) ? 0.0 : mix(1.0, 0.15, log(max(v.x / max(value_range.x, 1e-3 * value_range.y), 1.0)) / " ..
  "log(clamp(value_range.y / value_range.x, 1.001, 1e3))))",
  "white the nearest in the picture, dark grey the furthest, black nothing", false, math.huge)
local direction = style(3, "v.xyz == vec3(0.0) ? vec3(0.0) : v.xyz * 0.5 + 0.5", "red, green, blue = x, y, z from -1 to 1")
local color = style(3, "linear_to_srgb(clamp(v.rgb, 0.0, 1.0))", "sRGB in a picture, linear as values")
local fraction = style(1, "v.xxx", "black 0, white 1")
local unbounded = style(1, "vec3(1.0 - 1.0 / (1.0 + max(v.x, 0.0)))", "black 0, mid grey 1, towards white beyond")
local identity = style(1, "id_color(uint(v.x))", "a colour for each, black for nothing", true)
local coordinates = style(2, "fract(v.xy), 0.0", "red, green = u, v, repeating")
local nanometres = style(1, "v.xxx / 1200.0", "black 0, white 1200 nm")
local levels = style(1, "v.x < 0.0 ? vec3(0.0) : clamp(1.5 - abs(min(v.x, 8.0) / 2.0 - vec3(3.0, 2.0, 1.0)), 0.0, 1.0)",
  "blue 0 to 2, green 4, red 6 and more, black untextured or nothing", false, -1)
local wires = style(3, "v.rgb", "white edges on grey")
local sides = style(3, "v.rgb", "red back, grey front")

local function surface(name, kind, expression, description, cullBackfaces)
  views.register(name, {
    description = description, legend = kind.legend,
    channels = kind.channels, format = kind.format, integer = kind.integer, clear = kind.clear, picture = kind.picture,
    render = function(ctx)
      ctx.enqueue {
        name = name, kind = "geometry", geometry = "@geometry.all", cullBackfaces = cullBackfaces,
        material = "vec4 fragment(Surface s) { return vec4(" .. expression .. kind.pad .. "); }",
        debugChannel = views.channelId(name),
      }
    end,
  })
end

local function buffer(name, kind, resource, expression, description)
  views.register(name, {
    description = description, legend = kind.legend, channels = kind.channels, format = kind.format, picture = kind.picture,
    render = function(ctx)
      ctx.enqueue {
        name = name, kind = "fragment", phase = "finish", order = 1e9, inputs = { src = resource },
        program = "vec4 fragment(vec2 uv) { vec4 v = texelFetch(src, ivec2(uv * frame.size), 0); return vec4("
          .. expression .. kind.pad .. "); }",
        debugChannel = views.channelId(name),
      }
    end,
  })
end

surface("depth", distance, "s.depth", "Metres along the view axis; +inf for nothing.")
surface("normal", direction, "s.normal", "The shading normal, in world space.")
surface("albedo", color, "s.base_color.rgb", "Base colour, unlit.")
surface("id", identity, "float(s.node + 1u)", "Node index + 1; 0 for nothing.")
surface("material_id", identity, "float(s.material + 1u)", "Material index + 1; 0 for nothing.")
surface("triangle_id", identity, "float(s.triangle + 1u)", "Triangle index + 1; 0 for nothing.")
surface("geometric_normal", direction, "s.geometric_normal", "The triangle's own normal, in world space.")
surface("tangent", direction, "s.tangent.xyz", "The tangent, in world space.")
surface("uv", coordinates, "s.uv", "The first texture coordinates.")
surface("uv1", coordinates, "s.uv1", "The second texture coordinates.")
surface("vertex_color", color, "s.color.rgb", "Vertex colour.")
surface("alpha", fraction, "s.base_color.a", "The alpha of the base colour.")
surface("roughness", fraction, "s.roughness", "Roughness.")
surface("metallic", fraction, "s.metallic", "Metalness.")
surface("occlusion", fraction, "s.occlusion", "The material's ambient occlusion.")
surface("emissive", color, "s.emissive", "Emitted light.")
surface("ior", unbounded, "s.ior", "Index of refraction.")
surface("specular", fraction, "s.specular", "Strength of the specular reflection.")
surface("specular_color", color, "s.specular_color", "Tint of the specular reflection.")
surface("clearcoat", fraction, "s.clearcoat", "Strength of the clear coat.")
surface("clearcoat_roughness", fraction, "s.clearcoat_roughness", "Roughness of the clear coat.")
surface("clearcoat_normal", direction, "s.clearcoat_normal", "The clear coat's normal, in world space.")
surface("sheen_color", color, "s.sheen_color", "Colour of the sheen.")
surface("sheen_roughness", fraction, "s.sheen_roughness", "Roughness of the sheen.")
surface("transmission", fraction, "s.transmission", "Share of light that passes through.")
surface("thickness", unbounded, "s.thickness", "Thickness of the volume.")
surface("attenuation_color", color, "s.attenuation_color", "What white becomes over the attenuation distance.")
surface("attenuation_distance", unbounded, "s.attenuation_distance", "The volume's attenuation distance, in metres.")
surface("dispersion", unbounded, "s.dispersion", "Dispersion: 20 over the Abbe number.")
surface("iridescence", fraction, "s.iridescence", "Strength of the thin film.")
surface("iridescence_ior", unbounded, "s.iridescence_ior", "The thin film's index of refraction.")
surface("iridescence_thickness", nanometres, "s.iridescence_thickness", "The thin film's thickness, in nanometres.")
surface("anisotropy", fraction, "s.anisotropy", "Strength of the anisotropy.")
surface("anisotropy_direction", direction, "s.anisotropy_direction", "Direction of the anisotropy, in world space.")
surface("diffuse_transmission", fraction, "s.diffuse_transmission", "Share of diffuse light that passes through.")
surface("diffuse_transmission_color", color, "s.diffuse_transmission_color", "Tint of diffusely transmitted light.")
surface("mip_level", levels, "s.mip_level", "The mip level of the base colour, or of the first texture; -1 for none.")
surface("wireframe", wires, "vec3(mix(1.0, 0.1 + 0.2 * abs(dot(s.geometric_normal, s.view)), " ..
  "smoothstep(0.25, 1.0, s.edge_distance)))", "The edges of the visible triangles.")
surface("backfaces", sides, "(s.front_facing ? vec3(0.5) : vec3(1.0, 0.0, 0.0))",
  "Which side of each triangle faces the camera, with none culled.", false)
surface("shadow", style(1, "v.x < 0.0 ? vec3(0.0, 0.0, 0.25) : v.xxx", "black shadowed, white lit, blue nothing", false, -1),
  "shadow_lookup(s).x", "The share of the sun that reaches each surface; -1 for nothing.")
surface("shadow_pages", style(3, "v.y == 0.0 ? vec3(0.0) : (0.6 + 0.4 * v.x) * mix(v.y > 1.5 ? vec3(1.0, 0.0, 0.0) : " ..
  "vec3(0.0, 0.8, 0.0), id_color(uint(v.z)), 0.3)", "green answered, red absent, a shade for each page, black no lookup"),
  "shadow_lookup(s)", "Each surface's shadow lookup: visibility, 1 answered or 2 absent, and a number for the page.")

buffer("motion", style(2, "v.xy == vec2(0.0) ? vec3(0.0) : vec3(0.5 + v.xy * frame.size / 32.0, 0.5)",
  "red, green = x, y from -16 to 16 pixels, black still"),
  "@scene.motion", "v.xy", "This frame's uv minus last frame's.")
buffer("nan", style(1, "v.x > 1.5 ? vec3(0.0, 1.0, 1.0) : vec3(v.x, 0.0, v.x)", "magenta NaN, cyan infinite, black finite"),
  "@scene.color", "any(isnan(v)) ? 1.0 : any(isinf(v)) ? 2.0 : 0.0", "Pixels of the lit picture that are NaN (1) or infinite (2).")

require("@builtin::systems.renderDiagnostics.physicsViews")

require("@builtin::systems.renderDiagnostics.lightmapView")

countingView {
  name = "overdraw", description = "Every fragment rasterised, those that lose the depth test included.",
  legend = "black 0, blue 1, cyan 2, green 3, yellow 4, orange 5-6, red 7-9, white 10 and more",
  bands = {
    { color = { 0, 0, 1 } }, { color = { 0, 1, 1 } }, { color = { 0, 1, 0 } }, { color = { 1, 1, 0 } },
    { color = { 1, 0.5, 0 } }, { from = 7, color = { 1, 0, 0 } }, { from = 10, color = { 1, 1, 1 } },
  },
}

countingView {
  name = "zfighting", description = "The opaque surfaces that share the nearest depth.",
  legend = "black 0, dark grey 1, red 2, white 3 and more",
  geometry = "@geometry.opaque", depth = "equal", reportOverlaps = true,
  bands = { { color = { 0.2, 0.2, 0.2 } }, { color = { 1, 0, 0 } }, { color = { 1, 1, 1 } } },
}
