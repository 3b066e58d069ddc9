-- Depth of field: the thin lens's circle of confusion, gathered at reduced size in a front and a back layer. What is
-- in focus keeps its own pixels. Scattering as one gathers, with a mask for the front layer's silhouette, is from
-- Jimenez, "Next Generation Post Processing in Call of Duty: Advanced Warfare" (2014).
local common = require("@builtin::systems.effects.common")

local most_texels = 8 -- A wider blur is gathered from a smaller image.

-- x is the distance in focus, and y the radius in pixels to which infinity is blurred.
local lens = renderer.target { name = "dof.lens", format = "rg32f", size = { 1, 1 } }

local nearer = common.program [[
  void compute(ivec2 pixel) { imageStore(dst, pixel, min(at(solids, pixel), at(glass, pixel))); } ]]

local set_lens = common.program [[
  // Tap `i` of a sunflower spiral out from the centre, which is densest in the middle.
  const float taps = 512.0;
  const mat2 golden_turn = mat2(-0.7373688, 0.6754903, -0.6754903, -0.7373688);
  float spiral(float i, vec2 direction) { return at(depths, ivec2(0.5 * frame.size * (1.0 + direction * i / taps))).x; }

  float central_depth() {
    vec2 direction = vec2(0.6, 0.8);
    for (float i = 0.0; i < taps; ++i, direction *= golden_turn) {
      float depth = spiral(i, direction);
      if (!isinf(depth)) return depth;
    }
    return dot(frame.depth_range, vec2(0.5));
  }

  // How far out of focus the surfaces in view are, on average, where infinity is 1.
  float mean_defocus(float distance) {
    vec2 direction = vec2(0.6, 0.8), sum = vec2(0.0);
    for (float i = 0.0; i < taps; ++i, direction *= golden_turn) {
      float depth = spiral(i, direction);
      if (!isinf(depth)) sum += vec2(min(abs(1.0 - distance / depth), 8.0), 1.0);
    }
    return sum.x / max(sum.y, 1.0);
  }

  void compute(ivec2 texel) {
    float distance = max(focus > 0.0 ? focus : central_depth(), 1e-20);
    float radius = 0.5 * aperture * frame.size.y / (view_height.x + view_height.y * distance);
    // Without an aperture, the average surface gets a quarter of the widest blur, unless all are nearly in focus.
    if (aperture < 0.0) radius = 0.25 * widest / max(mean_defocus(distance), 0.1);
    imageStore(dst, texel, vec4(distance, radius, 0.0, 0.0));
  } ]]

local confusion = [[
  // The radius of a pixel's circle of confusion, in pixels: negative in front of the focus.
  float confusion(ivec2 pixel) {
    vec2 setting = at(lens, ivec2(0)).xy;
    return clamp(setting.y * (1.0 - setting.x / fringe_depth(depths, pixel)), -widest, widest);
  }
]]

local reduce = common.program(confusion .. [[
  void compute(ivec2 texel) {
    int side = int(block);
    vec4 sum = vec4(0.0);
    float nearest = widest;
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x) {
        sum += finite(at(src, texel * side + ivec2(x, y)));
        nearest = min(nearest, confusion(texel * side + ivec2(x, y)));
      }
    }
    imageStore(colors, texel, sum / (block * block));
    imageStore(radii, texel, vec4(nearest / block, 0.0, 0.0, 0.0));
  } ]])

local gather = common.program [[
  // The share of a disc's light that falls on a texel at this distance from its centre.
  float disc(float radius, float distance) {
    return unit(radius + 0.5 - distance) / max(3.14159265 * (radius * radius + 1.0 / 12.0), 1.0);
  }

  void compute(ivec2 texel) {
    float own = at(radii, texel).x, reach = abs(at(nearby, ivec2((vec2(texel) + 0.5) / tile)).x) + 0.5;
    vec4 front = vec4(0.0), back = vec4(0.0);
    float cover = 0.0, total = 0.0;
    int rows = int(reach), y = -rows;
    do {
      int columns = int(sqrt(max(reach * reach - float(y * y), 0.0))), x = -columns;
      do {
        vec4 color = at(colors, texel + ivec2(x, y));
        float radius = at(radii, texel + ivec2(x, y)).x, distance = length(vec2(x, y));
        // What is in front spreads by its own blur. What is not shows only as far as this texel's blur uncovers it.
        float in_front = unit(own - radius - 0.5);
        float over = in_front * disc(abs(radius), distance);
        float under = (1.0 - in_front) * disc(max(abs(own), 0.5), distance);
        front += over * color;
        cover += over;
        back += under * color;
        total += under;
      } while (++x <= columns);
    } while (++y <= rows);
    imageStore(blurred, texel, front / max(cover, 1.0) + back * (unit(1.0 - cover) / total));
    imageStore(layers, texel, vec4(own, cover, 0.0, 0.0));
  } ]]

local enlarge = common.program(confusion .. [[
  void compute(ivec2 pixel) {
    float radius = confusion(pixel), total = 0.0, cover = 0.0;
    vec2 position = (vec2(pixel) + 0.5) / block + 0.5, f = fract(position);
    ivec2 corner = ivec2(position) - 1;
    vec4 sum = vec4(0.0);
    // Bilinear among the texels that are blurred alike, so that a sharp edge does not leak into the blur behind it.
    for (int i = 0; i < 4; ++i) {
      ivec2 side = ivec2(i & 1, i >> 1);
      vec2 layer = at(layers, corner + side).xy, shares = mix(1.0 - f, f, vec2(side));
      float unlike = layer.x * block - radius, weight = shares.x * shares.y / (1.0 + unlike * unlike * unlike * unlike);
      sum += weight * at(blurred, corner + side);
      cover += weight * layer.y;
      total += weight;
    }
    float blurriness = max(smoothstep(0.5, block, abs(radius)), unit(4.0 * cover / total));
    if (blurriness > 0.0) imageStore(picture, pixel, mix(imageLoad(picture, pixel), sum / total, blurriness));
  } ]])

---The height of the view at a distance d is x + y d.
local function view_height(camera)
  return camera.ortho and { camera.ortho, 0 } or { 0, 2 * math.tan(math.rad(camera.fov) / 2) }
end

return {
  description = "Blurs what is nearer or further than the focus.",
  parameters = { focus = false, aperture = false, blur = 0.012 },
  render = function(ctx)
    local focus, aperture = common.number(ctx, "focus", 1e-12, 1e12, 0), common.number(ctx, "aperture", 0, 1e12, -1)
    local widest = common.number(ctx, "blur", 0, 0.1) * ctx.height
    if widest <= 0.5 or aperture == 0 then return end

    local block = math.max(math.ceil(widest / most_texels), 2)
    local colors, radii = common.target("dof.colors", block), common.target("dof.radii", block)
    local blurred, layers = common.target("dof.blurred", block), common.target("dof.layers", block)
    local glass = common.nearest_depth(ctx, "dof.glass", "@geometry.transparent")
    local depths = common.target("dof.depth", 1, "r32f")
    common.enqueue(ctx, "dof.depth", {
      program = nearer, inputs = { solids = "@scene.depth", glass = glass }, storage = { dst = depths },
    })
    common.enqueue(ctx, "dof.focus", {
      program = set_lens, inputs = { depths = depths }, storage = { dst = lens },
      parameters = { focus = focus, aperture = aperture, widest = widest, view_height = view_height(ctx.camera) },
    })
    common.enqueue(ctx, "dof.reduce", {
      program = reduce, inputs = { src = "@scene.color", depths = depths, lens = lens },
      storage = { colors = colors, radii = radii }, parameters = { widest = widest, block = block },
    })
    local nearby = common.longest_nearby(ctx, "dof", radii, block, most_texels)
    common.enqueue(ctx, "dof.gather", {
      program = gather, inputs = { colors = colors, radii = radii, nearby = nearby },
      storage = { blurred = blurred, layers = layers }, parameters = { tile = most_texels },
    })
    common.enqueue(ctx, "dof.enlarge", {
      program = enlarge, inputs = { blurred = blurred, layers = layers, depths = depths, lens = lens },
      storage = { picture = "@scene.color" }, parameters = { widest = widest, block = block },
    })
  end,
}
