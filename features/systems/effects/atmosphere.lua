-- The Earth's atmosphere: molecules and aerosols that thin exponentially with height, and a layer of ozone. Lengths
-- are in kilometres, and light is for a sun of strength 1.
local atmosphere = {}

local planet, eye_height, cloud_height = 6360, 0.2, 4
local molecules, molecule_height = { 5.802e-3, 13.558e-3, 33.1e-3 }, 8
local aerosols, aerosol_height = 10e-3, 1.2 -- At a haze of 1.
local ozone, ozone_height = { 9.75e-3, 28.2e-3, 1.28e-3 }, 25 -- Of the whole layer, straight through.

---The length of the way out through an exponential layer, in units of its height at the start's density, for a ray
---that does not descend. It is exact along the horizon, and tends to 1 / cosine above it.
local function air_mass(radius, layer_height, cosine)
  local level = math.sqrt(math.pi / 2 * radius / layer_height)
  local x = level * cosine
  return level / (0.66 * x + math.sqrt(0.1156 * x * x + 1))
end

---The share of the sun's light that reaches a height, from the sine of its elevation.
local function transmittance(height, sine, haze)
  local radius, cosine = planet + height, math.max(sine, 0)
  local function column(layer) return layer * math.exp(-height / layer) * air_mass(radius, layer, cosine) end
  local slant = 1 / math.sqrt(1 - (radius / (planet + ozone_height)) ^ 2 * (1 - cosine * cosine))
  local risen = math.min(math.max((sine + math.sqrt(2 * height / planet)) / 0.01 + 0.5, 0), 1)
  local shares = {}
  for i = 1, 3 do
    local depth = molecules[i] * column(molecule_height) + haze * aerosols * column(aerosol_height) + ozone[i] * slant
    shares[i] = risen * math.exp(-depth)
  end
  return shares
end

function atmosphere.sunlight_at_ground(sine, haze) return transmittance(eye_height, sine, haze) end
function atmosphere.sunlight_at_clouds(sine, haze) return transmittance(cloud_height, sine, haze) end

local function vector(v) return string.format("vec3(%.6e, %.6e, %.6e)", table.unpack(v)) end

---Needs the parameter `haze`.
atmosphere.glsl = string.format([[
  const float planet = %f, eye_height = %f, aerosols = %f, ozone_height = %f;
  const vec2 layers = vec2(%f, %f);
  const vec3 molecules = %s, ozone = %s;
]], planet, eye_height, aerosols, ozone_height, molecule_height, aerosol_height, vector(molecules), vector(ozone)) .. [[
  // The molecules and the aerosols on the way out of the atmosphere, for a ray that does not descend.
  vec2 columns(float radius, float cosine) {
    vec2 level = sqrt(1.5707963 * radius / layers), x = level * cosine;
    return layers * exp((planet - radius) / layers) * level / (0.66 * x + sqrt(0.1156 * x * x + 1.0));
  }

  vec3 sunlight(float radius, float cosine) {
    float lowest = cosine < 0.0 ? radius * sqrt(1.0 - cosine * cosine) : radius;
    vec2 amounts = columns(radius, abs(cosine));
    if (cosine < 0.0) amounts = 2.0 * columns(max(lowest, planet), 0.0) - amounts;
    float inside = min(radius, planet + 0.8 * ozone_height) / (planet + ozone_height);
    float slant = inversesqrt(1.0 - inside * inside * (1.0 - cosine * cosine)) * unit((planet + 40.0 - lowest) / 30.0);
    return unit(1.0 + lowest - planet) * exp(-molecules * amounts.x - haze * aerosols * amounts.y - ozone * slant);
  }

  // What a ray gathers: light scattered once by molecules and by aerosols, each before its phase function, and light
  // scattered more often. `returned` is the share that it would gather of an even glow.
  struct Gathered { vec3 by_molecules, by_aerosols, scattered_again, returned, transmittance; };

  // The light that has been scattered more than once, as an even glow.
  vec3 glow(float height, float sun_cosine);

  Gathered gather(float height, vec3 direction, vec3 sun, float steps) {
    float radius = planet + height, b = radius * direction.y, to_ground = b * b - height * (radius + planet);
    float to_space = b * b + (70.0 - height) * (radius + planet + 70.0);
    float way = b < 0.0 && to_ground > 0.0 ? -b - sqrt(to_ground) : sqrt(to_space) - b;
    Gathered sum = Gathered(vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0), vec3(1.0));
    float i = 0.5;
    do {
      vec3 point = vec3(0.0, radius, 0.0) + direction * (way * i * i / (steps * steps));
      float r = length(point), sun_cosine = dot(point, sun) / r;
      vec2 density = exp(min(planet - r, 0.0) / layers) * vec2(1.0, haze * aerosols);
      float in_ozone = unit(1.0 - abs(r - planet - ozone_height) / 15.0) / 15.0;
      vec3 extinction = molecules * density.x + density.y + ozone * in_ozone;
      vec3 through = exp(-extinction * (2.0 * way * i / (steps * steps)));
      vec3 seen = sum.transmittance * (1.0 - through) / max(extinction, 1e-12), light = sunlight(r, sun_cosine);
      vec3 by_molecules = seen * molecules * density.x, by_aerosols = seen * 0.9 * density.y;
      sum.by_molecules += by_molecules * light;
      sum.by_aerosols += by_aerosols * light;
      sum.scattered_again += (by_molecules + by_aerosols) * glow(r - planet, sun_cosine);
      sum.returned += by_molecules + by_aerosols;
      sum.transmittance *= through;
    } while (++i < steps);
    return sum;
  }
]]

return atmosphere
