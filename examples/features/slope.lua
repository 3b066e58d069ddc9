local views = renderer.captureView
local material

views.register("slope", {
  description = "How steep each surface is, in degrees.",
  legend = "green level, yellow 45, red upright, black nothing",
  channels = 1,
  clear = -1,
  picture = [[
    vec4 picture(vec4 value) {
      float t = value.x / 45.0;
      return vec4(t < 0.0 ? vec3(0.0) : vec3(t, 2.0 - t, 0.0), 1.0);
    } ]],
  ensure = function()
    material = renderer.material { source = [[
      vec4 fragment(Surface s) {
        vec3 n = s.geometric_normal;
        return vec4(degrees(atan(length(n.xz), abs(n.y))));
      } ]] }
  end,
})

return {
  render = function(ctx)
    ctx.enqueue { name = "slope", kind = "geometry", material = material, geometry = "@geometry.all",
                  debugChannel = views.channelId("slope") }
  end,
}
