-- Ruins by a pool at the end of the day, with every shipped effect. Nothing is loaded: the files here make it all.
--   tripod view examples/level/level.lua
--   tripod capture examples/level/level.lua --frames 64 -o level.png
require("noise") -- First, so that its lattice owes nothing to the seeds below.
local shape = require("shape")

-- Each part has a seed of its own, so that changing one leaves the others as they are.
local function build(seed, part)
  math.randomseed(seed)
  return require(part).build()
end

build(1, "ruins")
build(2, "land")
local blow = build(3, "meadow")
shape.add_all()

scene.camera { eye = { 0, 1.75, 0 }, target = { 0, 2.75, -20 }, fov = 46, exposure = 0.5, aa = "taa" }
scene.sun { azimuth = 210.35, elevation = 9, intensity = 10, color = { 1, 0.89, 0.77 } }

scene.feature("gi", { probes = 1024, rays = 256, min = { -22, -0.5, -45 }, max = { 24, 10, 2 } })
scene.feature("ao", { radius = 0.7 })
scene.feature("reflections", { roughness = 0.3, reach = 80 })

scene.feature("sky", { haze = 1.5, clouds = 0.52, brightness = 1.4 })
scene.feature("aerial", { distance = 2200 })
scene.feature("fog", { density = 0.003, base = -18, falloff = 9, backdrop = 3000, sunlight = 0.15 })
scene.feature("shafts", { density = 0.005, reach = 22, base = 1, falloff = 3, forward = 0.5 })

scene.feature("motion_blur", { limit = 0.025 })
scene.feature("dof", { focus = 16, aperture = 0.015 })
scene.feature("flare", { strength = 0.003 })
scene.feature("bloom", { strength = 0.3, threshold = 2.5, limit = 2500 })
scene.feature("vignette", { strength = 0.3 })
scene.feature("grain", { strength = 0.02 })

function update(dt, time) blow(time) end
