local bright = renderer.target { name = "bright", scale = 0.5 }
local streaks = renderer.target { name = "streaks", scale = 0.5 }

local excess = renderer.program { source = [[
  vec4 fragment(vec2 uv) { return vec4(max(texture(src, uv).rgb - threshold, 0.0), 0.0); } ]] }

local blur = renderer.program { source = [[
  vec4 fragment(vec2 uv) {
    vec2 texel = direction / vec2(textureSize(src, 0));
    vec4 sum = vec4(0.0);
    for (int i = -7; i <= 7; ++i) sum += texture(src, uv + float(i) * texel) * float(8 - abs(i));
    return sum * (gain / 64.0);
  } ]] }

return {
  parameters = { threshold = 1, strength = 0.5 },
  render = function(ctx)
    ctx.enqueue { name = "glow.bright", order = 90, program = excess, inputs = { src = "@scene.color" },
                  output = bright, parameters = { threshold = ctx.parameters.threshold }, postProcessing = true }
    ctx.enqueue { name = "glow.across", order = 91, program = blur, inputs = { src = bright },
                  output = streaks, parameters = { direction = { 1, 0 }, gain = 1 }, postProcessing = true }
    ctx.enqueue { name = "glow.down", order = 92, program = blur, inputs = { src = streaks },
                  output = "@scene.color", blend = "add",
                  parameters = { direction = { 0, 1 }, gain = ctx.parameters.strength }, postProcessing = true }
  end,
}
