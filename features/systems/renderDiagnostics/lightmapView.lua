-- The `lightmap` view: the irradiance that each surface reads from its bake or its MOZ_lightmap.
local views = renderer.captureView

local material = [[
vec4 fragment(Surface s) {
  count(missing, s.lightmapped ? 0u : 1u);
  return vec4(s.lightmapped ? s.lightmap : vec3(-1.0), 1.0);
}]]

-- Light never reaches full red or blue, so no light can be taken for the magenta.
local picture = [[
vec4 picture(vec4 v) {
  return vec4(v.x < 0.0 ? vec3(1.0, 0.0, 1.0) : linear_to_srgb(0.9 * v.rgb / (max(v.r, max(v.g, v.b)) + 3.14159265)), 1.0);
}]]

views.register("lightmap", {
  description = "Baked irradiance, in lux; -1 where the bake did not reach.",
  legend = "black 0, mid grey 1, towards white beyond, magenta not baked",
  channels = 3, picture = picture,
  ensure = function()
    renderer.counter("lightmap_missing", "Pixels of the lightmap view whose surface has no baked light.")
  end,
  render = function(ctx)
    ctx.enqueue {
      name = "lightmap", kind = "geometry", geometry = "@geometry.all", material = material,
      counters = { missing = "lightmap_missing" }, debugChannel = views.channelId("lightmap"),
    }
  end,
})
