-- The colliders that the simulation holds, alone and over the scene's meshes.
local views = renderer.captureView

local legend = "blue static, orange dynamic, green kinematic, translucent magenta sensors; lightness tells nodes apart"

-- Lightness steps by the golden ratio, so that neighbouring nodes differ most.
local shading = [[
float lit(Surface s) {
  vec3 normal = s.normal * sign(dot(s.normal, s.view));
  return 0.62 + 0.24 * dot(normal, normalize(vec3(0.35, 0.85, 0.4))) + 0.14 * dot(normal, s.view);
}
vec3 paint(Surface s) {
  vec3 hue = s.material == 0u ? vec3(0.1, 0.35, 1.0) : s.material == 1u ? vec3(1.0, 0.5, 0.05)
           : s.material == 2u ? vec3(0.1, 0.9, 0.2) : vec3(1.0, 0.1, 1.0);
  float lightness = 1.0 - float(s.node * 2654435769u >> 16) / 65536.0;
  return mix(hue, vec3(1.0), 0.3 * max(2.0 * lightness - 1.0, 0.0)) * min(0.6 + 0.8 * lightness, 1.0) * lit(s);
}
]]

local solid = shading .. [[
vec4 fragment(Surface s) {
  output1 = vec4(s.depth, float(s.node), 0.0, 0.0);
  return vec4(paint(s), 1.0);
}]]

local grey = shading .. [[
vec4 fragment(Surface s) {
  output1 = vec4(s.depth, float(s.node), 0.0, 0.0);
  return vec4(vec3(0.3 * lit(s)), 1.0);
}]]

local translucent = shading .. [[
vec4 fragment(Surface s) {
  if (s.depth > texelFetch(collider_place, s.pixel, 0).x * 1.0001) discard;
  return vec4(paint(s), s.front_facing ? 0.45 : 0.2);
}]]

-- A collider covers its own node's mesh and what lies behind it. Behind any other mesh it shows as hatching.
-- A darker line parts two nodes, which may be of much the same lightness.
local composite = [[
bool is_another(ivec2 pixel, float node) {
  float there = texelFetch(collider_place, min(pixel, textureSize(collider_place, 0) - 1), 0).y;
  return there != node && !isinf(there);
}
vec4 fragment(vec2 uv) {
  ivec2 pixel = ivec2(uv * frame.size);
  vec4 color = texelFetch(collider_color, pixel, 0);
  vec2 collider_at = texelFetch(collider_place, pixel, 0).xy;
  if (is_another(pixel + ivec2(1, 0), collider_at.y) || is_another(pixel + ivec2(0, 1), collider_at.y)) color.rgb *= 0.7;
#if MESHES
  vec4 mesh = texelFetch(mesh_color, pixel, 0);
  vec2 mesh_at = texelFetch(mesh_place, pixel, 0).xy;
  bool hidden = mesh_at.x < collider_at.x * 0.998 && mesh_at.y != collider_at.y;
  float share = mesh.a == 0.0 ? 1.0 : !hidden ? 0.8 : ((pixel.x + pixel.y) & 7) < 2 ? 0.5 : 0.0;
  color = mix(mesh, color, share * color.a);
#endif
  vec4 sensor = texelFetch(sensor_color, pixel, 0);
  return vec4(color.rgb * (1.0 - sensor.a) + sensor.rgb, 1.0);
}]]

local function register(name, description, with_meshes)
  local layers = {}
  views.register(name, {
    description = description, channels = 3, picture = "vec4 picture(vec4 value) { return vec4(value.rgb, 1.0); }",
    legend = with_meshes and legend .. "; grey meshes, hatched where they hide a collider" or legend,
    ensure = function()
      local function layer(slot, format, clear)
        layers[slot] = renderer.target { name = name .. "." .. slot, format = format, clear = clear }
      end
      layer("sensor_color", "rgba16f")
      for _, kind in ipairs(with_meshes and { "collider", "mesh" } or { "collider" }) do
        layer(kind .. "_color", "rgba8")
        layer(kind .. "_place", "rg32f", math.huge) -- The surface's depth, and its node.
      end
    end,
    render = function(ctx)
      local function enqueue(part, pass)
        pass.name, pass.debugChannel = name .. part, views.channelId(name)
        ctx.enqueue(pass)
      end
      local colliders, sensors = physics.colliders(), physics.sensors()
      if colliders then
        enqueue(".colliders", { kind = "draw", mesh = colliders, material = solid, depth = "nearest",
                                outputs = { layers.collider_color, layers.collider_place } })
      end
      if sensors then
        enqueue(".sensors", { kind = "draw", mesh = sensors, material = translucent, depth = "always", blend = "alpha",
                              inputs = { collider_place = layers.collider_place }, output = layers.sensor_color })
      end
      if with_meshes then
        enqueue(".meshes", { geometry = "@geometry.all", material = grey, outputs = { layers.mesh_color, layers.mesh_place } })
      end
      enqueue("", { program = "#define MESHES " .. (with_meshes and 1 or 0) .. "\n" .. composite, inputs = layers })
    end,
  })
end

register("physics", "The colliders that the simulation holds.", false)
register("physics_context", "Those colliders, over the scene's meshes.", true)
