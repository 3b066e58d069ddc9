---@meta
-- Annotations for the Lua language server. Add this folder to `workspace.library`; docs/lua.md is the reference.

---@alias tripod.Vector number[] x, y, z
---@alias tripod.Color number[]|number|string Linear {r, g, b} or {r, g, b, a}, a grey level, or sRGB "#RRGGBB"
---@alias tripod.Numbers number[]|number[][] Flat, or a list for each vertex
---@alias tripod.Phase "beforeOpaque"|"lighting"|"opaque"|"afterOpaque"|"transparent"|"afterLighting"|"finish"|"afterAntialiasing"
---@alias tripod.Kind "fragment"|"compute"|"geometry"|"draw"|"splat"|"lighting"
---@alias tripod.Geometry "@geometry.opaque"|"@geometry.transparent"|"@geometry.all"
---@alias tripod.DepthTest "nearest"|"scene"|"equal"|"always"
---@alias tripod.Resource tripod.Target|string|"@scene.color"|"@scene.depth"|"@scene.normal"|"@scene.motion"|"@scene.id"|"@scene.specular"|"@scene.environment"

---@class tripod.Program
---@class tripod.ShaderMaterial
---@class tripod.Mesh
---@class tripod.Splats

---@class tripod.Target
---@field guid string May stand wherever the target does.
---@field name string

---@class tripod.TargetFields
---@field name string
---@field format? "r32f"|"rg32f"|"rgba8"|"rgba16f"|"rgba32f"
---@field scale? number Of the picture's size.
---@field size? integer[] Width and height in pixels, in place of `scale`.
---@field persistent? boolean Keeps its contents across frames.
---@field clear? number|number[]

---@class tripod.Code
---@field source? string GLSL.
---@field file? string A GLSL file, relative to the script.
---@field name? string

---@class tripod.MeshFields
---@field triangles? tripod.Numbers
---@field lines? tripod.Numbers
---@field points? tripod.Numbers
---@field positions? tripod.Numbers The same as `triangles`.
---@field indices? tripod.Numbers From 1.
---@field normals? tripod.Numbers
---@field uvs? tripod.Numbers
---@field colors? tripod.Numbers One for all, or one each.
---@field morphs? { positions: tripod.Numbers, normals: tripod.Numbers? }[] Displacements, mixed by a node's `weights`.

---@class tripod.SplatFields
---@field positions tripod.Numbers
---@field scales number|tripod.Numbers Standard deviations: 1 or 3, for all or for each.
---@field rotations? tripod.Numbers Three angles or a quaternion each.
---@field colors? tripod.Numbers The fourth number is opacity.

---@class tripod.Pass: tripod.MeshFields
---@field name? string Required in ctx.enqueue.
---@field kind? tripod.Kind
---@field phase? tripod.Phase
---@field order? number
---@field program? tripod.Program|string
---@field material? tripod.ShaderMaterial|string
---@field geometry? tripod.Geometry
---@field mesh? tripod.Mesh|tripod.MeshFields
---@field splats? tripod.Splats|tripod.SplatFields
---@field inputs? table<string, tripod.Resource>
---@field storage? table<string, tripod.Resource>
---@field output? tripod.Resource
---@field outputs? tripod.Resource[]
---@field readsPrevious? string|string[] Slots that mean to see earlier contents.
---@field parameters? table<string, number|boolean|tripod.Numbers>
---@field counters? table<string, string> Slot to counter name.
---@field size? integer[] A compute pass's extent.
---@field blend? "replace"|"alpha"|"add"|"multiply"
---@field depth? tripod.DepthTest
---@field cullBackfaces? boolean
---@field reportOverlaps? boolean
---@field sunFilter? number[] Multiplies the directional lights' colour.
---@field traceRays? boolean Gives the GLSL trace_ray, trace_blocked, trace_direct_light and trace_revision.
---@field unsettled? string Why the result will still change in a still scene; a capture warns with it.
---@field debugChannel? integer
---@field postProcessing? boolean
---@field atmospherics? boolean

---@class tripod.Context
---@field enqueue fun(pass: tripod.Pass)
---@field frame integer
---@field time number
---@field step number
---@field width integer
---@field height integer
---@field camera { eye: tripod.Vector, forward: tripod.Vector, up: tripod.Vector, fov: number, ortho: number? }
---@field bounds { min: tripod.Vector, max: tripod.Vector, center: tripod.Vector, radius: number }
---@field sun? { direction: tripod.Vector, color: number[] } The first directional light; `direction` is toward it.
---@field parameters table

---@class tripod.Feature
---@field render? fun(ctx: tripod.Context)
---@field update? fun(dt: number, time: number, frame: integer)
---@field parameters? table Names and defaults.
---@field name? string
---@field description? string

---@class tripod.View
---@field description? string
---@field legend? string
---@field ensure? fun() Runs once, at first selection.
---@field render? fun(ctx: tripod.Context) Runs only while the view is selected.
---@field channels? 1|2|3|4
---@field integer? boolean
---@field format? "r32f"|"rg32f"|"rgba8"|"rgba16f"|"rgba32f"
---@field clear? number|number[]
---@field picture? tripod.Program|string Defines `vec4 picture(vec4 value)`.

---@class tripod.CountingView
---@field name string
---@field bands { from: integer?, color: number[] }[]
---@field zero_count_color? number[]
---@field depth? tripod.DepthTest
---@field geometry? tripod.Geometry
---@field description? string
---@field legend? string
---@field reportOverlaps? boolean

---@class tripod.Violation
---@field reader string
---@field slot string
---@field resource string
---@field writer string
---@field readerPhase tripod.Phase
---@field readerOrder number
---@field writerPhase tripod.Phase
---@field writerOrder number
---@field message string

---@class tripod.Schedule
---@field passes { name: string, kind: string, phase: tripod.Phase, order: number }[]
---@field violations tripod.Violation[]
---@field unboundPrevious { pass: string, slot: string, message: string }[]
---@field unreachable { pass: string, kind: tripod.Kind, phase: tripod.Phase, message: string }[]

---@class tripod.CameraFields
---@field eye? tripod.Vector
---@field target? tripod.Vector
---@field fov? number Degrees, vertical.
---@field ortho? number Height in metres.
---@field environment? "scene"|"isolated"

---@class tripod.TextureCamera: tripod.CameraFields
---@field output tripod.Target|string

---@class tripod.CaptureViews
---@field register fun(name: string, view?: tripod.View): integer
---@field list fun(): { name: string, description: string, legend: string, channel: integer }[]
---@field channelId fun(name: string): integer
---@field target fun(name: string): string

---@class tripod.Renderer
---@field target fun(fields: tripod.TargetFields): tripod.Target
---@field program fun(code: tripod.Code): tripod.Program
---@field material fun(code: tripod.Code): tripod.ShaderMaterial
---@field mesh fun(fields: tripod.MeshFields): tripod.Mesh
---@field splats fun(fields: tripod.SplatFields): tripod.Splats
---@field counter fun(name: string, description?: string): string
---@field camera fun(camera: tripod.TextureCamera)
---@field addFeature fun(feature: string|tripod.Feature, parameters?: table): table
---@field options fun(given: table?, defaults: table): table
---@field passSchedule fun(): tripod.Schedule
---@field captureView tripod.CaptureViews
renderer = {}

compute = {}

---Runs a compute program once, before the coming frame's queue.
---@param pass tripod.Pass
function compute.dispatch(pass) end

---Asks for the current frame to be captured under this name.
---@param name string
function request_capture(name) end

---`x ^ y`, with the same result on every machine.
---@param x number
---@param y number
---@return number
function math.pow(x, y) end

---@class tripod.Surface
---@field friction? number
---@field restitution? number

---@alias tripod.BodyKind "static"|"dynamic"|"kinematic"|"sensor"

---@class tripod.Body: tripod.Surface
---@field kind? tripod.BodyKind
---@field mass? number Kilograms.
---@field velocity? tripod.Vector
---@field angularVelocity? tripod.Vector Degrees a second.
---@field gravityFactor? number
---@field damping? number

---@alias tripod.ColliderShape "box"|"sphere"|"capsule"|"cylinder"|"convex"|"mesh"

---@class tripod.Collider: tripod.Surface
---@field shape tripod.ColliderShape
---@field size? number|tripod.Vector
---@field radius? number
---@field height? number
---@field offset? tripod.Vector
---@field rotation? number[]
---@field from? tripod.Node Whose meshes it is made from, or fitted to.

---@class tripod.PhysicsFields
---@field gravity? tripod.Vector
---@field rate? number The fewest steps a second.
---@field walker? { radius: number?, height: number?, eye: number?, step: number?, slope: number? }

---@class tripod.Physics
---@field events fun(): { kind: "enter"|"leave", sensor: tripod.Node, body: tripod.Node|"walker" }[]
---@field colliders fun(): tripod.Mesh?
---@field sensors fun(): tripod.Mesh?
physics = {}

---@class tripod.Placement
---@field body? tripod.BodyKind|tripod.Body Only when the node is made.
---@field collider? tripod.ColliderShape|tripod.Collider Only when the node is made.
---@field name? string
---@field position? tripod.Vector
---@field rotation? number[] Degrees about X, then Y, then Z; or a quaternion {x, y, z, w}.
---@field direction? tripod.Vector Where -Z points, in place of `rotation`.
---@field scale? number|tripod.Vector
---@field visible? boolean
---@field parent? tripod.Node Only when the node is made.

---@class tripod.LightFields: tripod.Placement
---@field kind? "directional"|"point"|"spot" Only when the light is made.
---@field color? tripod.Color
---@field intensity? number
---@field range? number
---@field innerCone? number Degrees.
---@field outerCone? number Degrees.
---@field shadows? boolean Only when the light is made.

---@class tripod.Node: tripod.LightFields
---@field weights? number[] Of the morph targets.
---@field set fun(self: tripod.Node, fields: tripod.LightFields): tripod.Node
---@field find fun(self: tripod.Node, name: string): tripod.Node
---@field velocity? tripod.Vector Of the body that carries it.
---@field angularVelocity? tripod.Vector Degrees a second.
---@field applyImpulse fun(self: tripod.Node, impulse: tripod.Vector, point?: tripod.Vector)
---@field applyAngularImpulse fun(self: tripod.Node, impulse: tripod.Vector)
---@field inside fun(self: tripod.Node): (tripod.Node|"walker")[] What is in a sensor.

---@class tripod.TextureFields
---@field file? string
---@field size? integer[] Of `pixels`.
---@field pixels? tripod.Numbers In place of `file`: 1 to 4 numbers each, from 0 to 1, top row first.
---@field wrap? "repeat"|"clamp"|"mirror"
---@field filter? "linear"|"nearest"
---@field offset? number|number[]
---@field scale? number|number[]
---@field rotation? number Degrees.

---@alias tripod.Texture string|tripod.TextureFields

---@class tripod.MaterialFields
---@field name? string
---@field alphaMode? "opaque"|"mask"|"blend"
---@field baseColor? tripod.Color
---@field metallic? number
---@field roughness? number
---@field emissive? tripod.Color
---@field emissiveStrength? number
---@field alphaCutoff? number
---@field doubleSided? boolean
---@field unlit? boolean
---@field normalScale? number
---@field occlusionStrength? number
---@field ior? number
---@field specular? number
---@field specularColor? tripod.Color
---@field clearcoat? number
---@field clearcoatRoughness? number
---@field clearcoatNormalScale? number
---@field sheenColor? tripod.Color
---@field sheenRoughness? number
---@field transmission? number
---@field thickness? number
---@field attenuationDistance? number
---@field attenuationColor? tripod.Color
---@field dispersion? number
---@field iridescence? number
---@field iridescenceIor? number
---@field iridescenceThicknessMin? number
---@field iridescenceThicknessMax? number
---@field anisotropy? number
---@field anisotropyRotation? number
---@field diffuseTransmission? number
---@field diffuseTransmissionColor? tripod.Color
---@field baseColorTexture? tripod.Texture
---@field metallicRoughnessTexture? tripod.Texture
---@field normalTexture? tripod.Texture
---@field occlusionTexture? tripod.Texture
---@field emissiveTexture? tripod.Texture
---@field specularTexture? tripod.Texture
---@field specularColorTexture? tripod.Texture
---@field clearcoatTexture? tripod.Texture
---@field clearcoatRoughnessTexture? tripod.Texture
---@field clearcoatNormalTexture? tripod.Texture
---@field sheenColorTexture? tripod.Texture
---@field sheenRoughnessTexture? tripod.Texture
---@field transmissionTexture? tripod.Texture
---@field thicknessTexture? tripod.Texture
---@field iridescenceTexture? tripod.Texture
---@field iridescenceThicknessTexture? tripod.Texture
---@field anisotropyTexture? tripod.Texture
---@field diffuseTransmissionTexture? tripod.Texture
---@field diffuseTransmissionColorTexture? tripod.Texture

---@class tripod.Material: tripod.MaterialFields
---@field set fun(self: tripod.Material, fields: tripod.MaterialFields): tripod.Material

---@class tripod.Painted: tripod.Placement
---@field material? tripod.Material|tripod.MaterialFields

---@class tripod.ModelFields: tripod.Painted
---@field file? string
---@field scene? string|integer
---@field variant? string|integer
---@field animation? string|integer

---@class tripod.Shape: tripod.Painted
---@field instances? { position: tripod.Vector?, rotation: number[]?, scale: number|tripod.Vector? }[]

---@class tripod.FlatShape: tripod.Shape
---@field size? number|number[]

---@class tripod.RoundShape: tripod.Shape
---@field radius? number
---@field height? number Of a cylinder, a cone or a capsule.
---@field tube? number A torus's smaller radius.
---@field segments? integer

---@class tripod.MeshNode: tripod.Shape, tripod.MeshFields
---@field mesh? tripod.Mesh

---@class tripod.Finish
---@field tonemap? "neutral"|"aces"|"agx"|"none"
---@field exposure? number|"auto"
---@field aa? "msaa"|"off"|"taa"
---@field postProcessing? boolean
---@field atmospherics? boolean

---@class tripod.SceneCamera: tripod.CameraFields, tripod.Finish
---@field name? string Adds a camera for --camera, in place of aiming the main one.

---@class tripod.Settings: tripod.Finish
---@field size? integer[]|string
---@field samples? integer
---@field fixedStep? number
---@field lightmap? string A file that `tripod bake` made.
---@field camera? string|integer
---@field animation? string|integer
---@field orbit? number[]
---@field turntable? number
---@field spawn? number[]
---@field walk? string
---@field sun? number[]|string
---@field shadows? boolean|"auto"|"on"|"off"
---@field ground? boolean
---@field collide? "colliders"|"meshes"|"none"

---@class tripod.Scene
---@field load fun(file: string|tripod.ModelFields, fields?: tripod.ModelFields): tripod.Node
---@field node fun(fields?: tripod.Placement): tripod.Node
---@field box fun(fields?: tripod.FlatShape): tripod.Node
---@field plane fun(fields?: tripod.FlatShape): tripod.Node
---@field sphere fun(fields?: tripod.RoundShape): tripod.Node
---@field cylinder fun(fields?: tripod.RoundShape): tripod.Node
---@field cone fun(fields?: tripod.RoundShape): tripod.Node
---@field capsule fun(fields?: tripod.RoundShape): tripod.Node
---@field torus fun(fields?: tripod.RoundShape): tripod.Node
---@field mesh fun(fields: tripod.MeshNode): tripod.Node
---@field light fun(fields?: tripod.LightFields): tripod.Node
---@field material fun(fields?: tripod.MaterialFields): tripod.Material
---@field find fun(name: string): tripod.Node
---@field findMaterial fun(name: string): tripod.Material
---@field camera fun(fields: tripod.SceneCamera): tripod.Node?
---@field environment fun(fields: string|{ map: string?, background: string? })
---@field physics fun(fields: tripod.PhysicsFields)
---@field sun fun(fields?: { azimuth: number?, elevation: number?, intensity: number?, color: tripod.Color?, shadows: boolean? })
---@field settings fun(fields: tripod.Settings)
---@field feature fun(feature: string|tripod.Feature, parameters?: table): table
scene = {}
