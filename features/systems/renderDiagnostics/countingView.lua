-- A view that counts, at each pixel, the fragments that pass a depth predicate, and paints the counts in flat bands.

local function glsl_color(color)
  return string.format("vec4(%.9g, %.9g, %.9g, 1.0)", color[1], color[2], color[3])
end

local function is_color(color)
  return type(color) == "table" and tonumber(color[1]) and tonumber(color[2]) and tonumber(color[3])
end

---@param definition tripod.CountingView
---@return integer channel
return function(definition)
  local view = renderer.options(definition, {
    name = false, description = "", legend = "", geometry = "@geometry.all", depth = "always",
    bands = false, zero_count_color = { 0, 0, 0 }, reportOverlaps = false,
  })
  if not is_color(view.zero_count_color) then error("countingView: zero_count_color must be { r, g, b }", 2) end
  if type(view.bands) ~= "table" then error("countingView: bands must be a list of { from =, color = }", 2) end

  local color, previous = glsl_color(view.zero_count_color), 0
  for index, given in ipairs(view.bands) do
    local band = renderer.options(given, { from = previous + 1, color = false })
    if band.from <= previous or not is_color(band.color) then
      error("countingView: band " .. index .. " needs a color { r, g, b }, and a from above the band before it", 2)
    end
    color = string.format("value.x > %.1f ? %s : %s", band.from - 0.5, glsl_color(band.color), color)
    previous = band.from
  end

  return renderer.captureView.register(view.name, {
    description = view.description, legend = view.legend, channels = 1, format = "r32f", integer = true,
    picture = "vec4 picture(vec4 value) { return " .. color .. "; }",
    render = function(ctx)
      ctx.enqueue {
        name = view.name, kind = "geometry", geometry = view.geometry, depth = view.depth, blend = "add",
        material = "vec4 fragment(Surface s) { return vec4(1.0); }",
        reportOverlaps = view.reportOverlaps, debugChannel = renderer.captureView.channelId(view.name),
      }
    end,
  })
end
