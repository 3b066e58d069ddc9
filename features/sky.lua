-- The sky that the sun makes. It becomes the scene's environment, fills the background, and dims and reddens the
-- sun's own light. Three small tables are made in each frame: the light that is scattered many times, the clear sky
-- by elevation and by angle from the sun, and the environment.
local atmosphere = require("@builtin::systems.effects.atmosphere")
local common = require("@builtin::systems.effects.common")

local stand_in = { direction = { 0.48, 0.64, 0.6 }, color = { 3, 3, 3 } } -- For a scene without a sun.

local glows = renderer.target { name = "sky.glow", format = "rgba32f", size = { 8, 8 } }
local clear = renderer.target { name = "sky.clear", format = "rgba32f", size = { 48, 64 } }

-- Across the table of glows, the sun's cosine goes from 0.16 less than the eye's to 0.16 more. Down it, the height
-- goes to 40 km. Each order of scattering is taken to be a fixed share of the last, so that all sum to a series.
local scatter = common.program(atmosphere.glsl .. [[
  vec3 glow(float height, float sun_cosine) { return vec3(0.0); }

  vec4 fragment(vec2 uv) {
    float cosine = clamp(sun.y + 0.32 * uv.x - 0.16, -1.0, 1.0), height = 40.0 * uv.y * uv.y, i = 0.5;
    vec3 toward = vec3(sqrt(1.0 - cosine * cosine), cosine, 0.0), light = vec3(0.0), returned = vec3(0.0);
    vec3 land = ground * sunlight(planet, cosine) * max(cosine, 0.0) / 3.14159265;
    do {
      float y = 1.0 - i / 5.0;
      Gathered ray = gather(height, vec3(0.0, y, sqrt(1.0 - y * y)), toward, 6.0);
      light += (ray.by_molecules + ray.by_aerosols) * scattering(0.0, 0.0) + float(y < 0.0) * ray.transmittance * land;
      returned += ray.returned;
    } while (++i < 10.0);
    return vec4(light / (10.0 - returned), 1.0);
  } ]])

local march = common.program(atmosphere.glsl .. [[
  vec3 glow(float height, float sun_cosine) {
    return texture(glows, vec2((sun_cosine - sun.y) / 0.32 + 0.5, sqrt(max(height, 0.0) / 40.0))).rgb;
  }

  vec4 fragment(vec2 uv) {
    float y = uv.y * uv.y, around = 1.0 - 2.0 * uv.x * uv.x;
    vec3 direction = vec3(around, 0.0, sqrt(1.0 - around * around)) * sqrt(1.0 - y * y) + vec3(0.0, y, 0.0);
    vec3 toward = vec3(length(sun.xz), sun.y, 0.0);
    Gathered ray = gather(eye_height, direction, toward, 20.0);
    float cosine = dot(direction, toward);
    vec3 once = ray.by_molecules * 0.0596831 * (1.0 + cosine * cosine) + ray.by_aerosols * scattering(cosine, 0.76);
    return vec4(once + ray.scattered_again, 1.0);
  } ]])

local sky = [[
  vec3 clear_sky(vec3 direction) {
    float around = dot(direction.xz, sun.xz) / max(length(direction.xz) * length(sun.xz), 1e-10);
    return texture(table, sqrt(max(vec2(0.5 - 0.5 * around, direction.y), 0.0))).rgb;
  }

  float lattice(vec2 cell) {
    uvec2 bits = floatBitsToUint(cell + 12582912.0) * uvec2(1597334677u, 3812015801u);
    uint mixed = (bits.x ^ bits.y ^ bits.x >> 15) * 1597334677u;
    return uintBitsToFloat(mixed >> 9 | 0x3f800000u) - 1.5;
  }

  float noise(vec2 p) {
    vec2 cell = floor(p), f = smoothstep(0.0, 1.0, p - cell);
    float near = mix(lattice(cell), lattice(cell + vec2(1, 0)), f.x);
    return mix(near, mix(lattice(cell + vec2(0, 1)), lattice(cell + 1.0), f.x), f.y);
  }

  // A thin, broken sheet: its light, and how much of the sky it hides. `blur` is the angle across a pixel.
  vec4 cloud(vec3 direction, float blur) {
    float above = direction.y + 0.09, amount = 0.0, weight = 1.0, footprint = 2.1 * blur / (above * above);
    vec2 p = direction.xz / above * vec2(1.3, 2.1) + 37.0 * seed;
    do {
      float octave = noise(p);
      amount += weight * octave * unit(1.5 - 2.0 * footprint);
      p = mat2(1.68, 1.26, -1.26, 1.68) * p + 0.7 * octave + 11.3;
      footprint *= 2.1;
    } while ((weight *= 0.55) > 0.02);
    float thickness = max(amount + 1.1 * clouds - 0.55, 0.0), cosine = dot(direction, sun);
    float cover = (1.0 - exp(-14.0 * thickness * thickness)) * smoothstep(0.01, 0.2, direction.y);
    // Thin parts pass the light on toward the eye, and thick parts shade themselves.
    float lit = 0.035 * (0.2 + max(sun.y, 0.0) * 3.0) + (0.035 + 0.3 * scattering(cosine, 0.6)) * exp(-4.5 * thickness);
    return vec4(at_clouds * lit + 0.9 * clear_sky(vec3(direction.x, 0.35, direction.z)), cover);
  }

  // Without the sun's disc. Alpha is the share of that which would show.
  vec4 sky(vec3 direction, float blur) {
    vec4 light = vec4(clear_sky(direction), 1.0);
    if (direction.y < 0.0) {
      vec3 sunlit = at_ground * max(sun.y, 0.0) / (3.14159265 * brightness);
      vec3 land = ground * (sunlit + clear_sky(vec3(sun.z, 0.4, -sun.x)));
      light = vec4(mix(land, light.rgb, exp(20.0 * direction.y)), unit(1.0 + direction.y / blur));
    } else if (clouds > 0.0) {
      vec4 sheet = cloud(direction, blur);
      light = mix(light, vec4(sheet.rgb, 0.0), sheet.a);
    }
    return vec4(light.rgb * strength * brightness, light.a);
  }
]]

local paint = common.program(sky .. [[
  vec4 fragment(vec2 uv) {
    vec2 angles = 3.14159265 * vec2(2.0 * uv.x - 1.0, uv.y);
    return sky(vec3(cos(angles.x) * sin(angles.y), cos(angles.y), sin(angles.x) * sin(angles.y)), 0.025);
  } ]])

local fill = common.program(sky .. [[
  // A disc finer than a pixel is widened, and keeps its light.
  vec3 sun_disc(vec3 direction, float blur) {
    float radius = max(disc, blur), inside = unit((radius - distance(direction, sun)) / blur + 0.5);
    return disc > 0.0 ? frame.sun_color * (inside / (3.14159265 * (radius * radius + blur * blur / 12.0))) : vec3(0.0);
  }

  void compute(ivec2 pixel) {
    vec4 light = imageLoad(picture, pixel);
    // With --background env the sky is there already, but blurred and without the sun.
    bool painted = light.a >= 1.0;
    if (painted && !isinf(at(depths, pixel).x)) return;
    vec3 ray = ray_at(uv_of(pixel)), direction = normalize(ray);
    float blur = max(length(frame.rays[1]) / (frame.size.y * length(ray)), 1e-6);
    vec4 behind = sky(direction, blur);
    vec3 added = behind.a * sun_disc(direction, blur) + (painted ? vec3(0.0) : behind.rgb);
    imageStore(picture, pixel, vec4(light.rgb + added * (painted ? 1.0 : 1.0 - light.a), 1.0));
  } ]])

return {
  description = "The sky that the sun makes, as the background and as the scene's light.",
  parameters = { haze = 1, clouds = 0, seed = 0, ground = false, brightness = 2, disc = 0.53, visible = true },
  render = function(ctx)
    local sun, haze = ctx.sun or stand_in, common.number(ctx, "haze", 0, 100)
    local ground, disc = common.color(ctx, "ground", 0.2), math.rad(common.number(ctx, "disc", 0, 20)) / 2
    local air = { sun = sun.direction, haze = haze, ground = ground }
    local look = {
      sun = sun.direction, strength = sun.color, ground = ground, disc = disc,
      clouds = common.number(ctx, "clouds", 0, 1), seed = common.number(ctx, "seed", 0, 255),
      brightness = common.number(ctx, "brightness", 1e-3, 1e3),
      at_ground = atmosphere.sunlight_at_ground(sun.direction[2], haze),
      at_clouds = atmosphere.sunlight_at_clouds(sun.direction[2], haze),
    }
    local function make(name, pass)
      pass.kind, pass.phase, pass.order = "fragment", "beforeOpaque", -100
      common.enqueue(ctx, name, pass)
    end
    make("sky.scatter", { program = scatter, output = glows, parameters = air })
    make("sky.march", { program = march, inputs = { glows = glows }, output = clear, parameters = air })
    make("sky.paint", {
      program = paint, inputs = { table = clear }, output = "@scene.environment", parameters = look,
      sunFilter = look.at_ground,
    })
    if not ctx.parameters.visible then return end
    common.enqueue(ctx, "sky.fill", {
      program = fill, inputs = { table = clear, depths = "@scene.depth" }, storage = { picture = "@scene.color" },
      parameters = look,
    })
  end,
}
