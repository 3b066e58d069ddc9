-- An arm turns about a hub, and carries a ball that grows and changes colour.
scene.cylinder { name = "hub", radius = 0.45, height = 0.2, rotation = { 90, 0, 0 } }
local pivot = scene.node { name = "pivot" }
scene.box { name = "arm", parent = pivot, position = { 0.6, 0, 0.2 }, scale = { 1.2, 0.15, 0.1 } }
local paint = scene.material { name = "paint" }
local ball = scene.sphere { name = "ball", parent = pivot, position = { 1.2, 0, 0.2 }, material = paint }
scene.camera { eye = { 0, 0.5, 3 }, target = { 0, 0.5, 0 } }

function update(_, time)
  pivot.rotation = { 0, 0, 180 * time }
  ball.scale = 0.6 + 0.4 * time
  paint.baseColor = { 1 - time, 0.1, time }
end
