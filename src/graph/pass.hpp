#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tripod::scene {
struct Scene;
}

namespace tripod::graph {

/// In frame order. The tone curve, though it is listed under `finish`, comes after them all.
enum class Phase {
  before_opaque,
  lighting,
  opaque,
  after_opaque,
  transparent,
  after_lighting,
  finish,
  after_antialiasing
};

/// A `lighting` pass has no dispatch of its own: it is compiled into the scene's shading.
enum class Kind { fragment, compute, geometry, draw, splat, lighting, builtin };

enum class Format { r32f, rg32f, rgba8, rgba16f, rgba32f };

/// Resources are named by these, or by a target's guid.
namespace resource {
inline constexpr std::string_view color = "@scene.color";    ///< Linear, premultiplied by alpha.
inline constexpr std::string_view depth = "@scene.depth";    ///< Metres along the view axis; +inf for nothing.
inline constexpr std::string_view normal = "@scene.normal";  ///< World space; alpha is roughness.
inline constexpr std::string_view motion = "@scene.motion";  ///< This frame's uv minus last frame's.
inline constexpr std::string_view id = "@scene.id";          ///< Node index + 1; 0 for nothing.
/// The share of the light from the mirror direction that a surface reflects.
inline constexpr std::string_view specular = "@scene.specular";
/// Equirectangular. Once a pass has written it, it is the frame's environment.
inline constexpr std::string_view environment = "@scene.environment";
}  // namespace resource

struct Target {
  std::string guid;
  std::string name;
  Format format = Format::rgba16f;
  float scale = 1;                      ///< Of the picture's size, unless `size` is set.
  std::array<std::uint32_t, 2> size{};  ///< In pixels.
  bool persistent = false;              ///< Keeps its contents across frames.
  std::array<float, 4> clear{};         ///< What it holds before anything is written.
};

/// A user's GLSL. `file` and `line` say where its first line is, for error messages.
struct Program {
  std::string source;
  std::string file;
  int line = 1;
};

enum class GeometrySet { opaque, transparent, all };

/// How a value meets what the output holds. `alpha` takes straight alpha; the output is premultiplied.
enum class Blend { replace, alpha, add, multiply };

/// Which of a pixel's fragments a pass shades. Whatever the test, several are blended back to front.
enum class DepthTest {
  nearest,  ///< The nearest of the pass's own.
  scene,    ///< Those not hidden by the scene's opaque surfaces.
  equal,    ///< Those that lie in the plane of the nearest.
  always,
};

struct Pass {
  std::string name;
  Kind kind = Kind::fragment;
  Phase phase = Phase::after_lighting;
  double order = 0;

  std::shared_ptr<const Program> program;  ///< The material, for the kinds that rasterise.
  GeometrySet geometry = GeometrySet::opaque;
  /// What a draw or splat pass rasterises. While the pointer stays the same, so does the device's copy.
  std::shared_ptr<const scene::Scene> shapes;

  std::map<std::string, std::string> inputs;   ///< Slot to resource, read as a sampler2D.
  std::map<std::string, std::string> storage;  ///< Slot to resource, read and written as an image2D.
  /// The first takes fragment()'s result, and the nth after it the shader's global `output1`, `output2`...
  std::vector<std::string> outputs;
  std::vector<std::string> reads_previous;  ///< Slots that mean to see last frame's contents.
  /// By length a float, vec2, vec3, vec4, mat3 or mat4 of that name in the shader.
  std::map<std::string, std::vector<float>> parameters;
  std::map<std::string, std::string> counters;  ///< Slot to counter name; the shader calls count(slot, amount).
  std::array<std::uint32_t, 2> size{};          ///< A compute pass's extent; by default its first storage slot's.

  Blend blend = Blend::replace;
  DepthTest depth = DepthTest::nearest;
  bool cull_backfaces = true;  ///< Of single-sided materials.
  /// Lists, in the report, the nodes of the pixels where two or more of the pass's fragments passed the depth test.
  bool report_overlaps = false;

  std::array<float, 3> sun_filter{1, 1, 1};  ///< Multiplies the directional lights, in a frame that runs the pass.

  bool traces_rays = false;
  std::string unsettled;  ///< If not empty, why what the pass gives will still change in a still scene.

  std::uint32_t debug_channel = 0;  ///< If not 0, the pass runs only when that view is selected.
  bool post_processing = false;
  bool atmospherics = false;
};

/// A second look at the scene, drawn into a target (linear colour) before the queue runs.
struct CameraPass {
  std::string output;
  std::array<double, 3> eye{};
  std::array<double, 3> target{};
  double fov = 45;              ///< Degrees, vertical.
  std::optional<double> ortho;  ///< Height in metres.
  bool isolated = false;        ///< Sees neither the scene's sky nor its sun.
};

/// A debug view. Its passes write `target`, and that is what a capture of it saves.
struct View {
  std::string name;
  std::string description;
  std::string legend;
  std::uint32_t channel = 0;
  std::string target;          ///< A guid.
  std::uint32_t channels = 4;  ///< How many of the target's are saved as values: 1, 2, 3 or 4.
  bool integer = false;        ///< Values are saved as uint32.
  /// `vec4 picture(vec4 value)`, for PNG, JPEG and WebP. Without it the value is only clamped and quantised.
  std::shared_ptr<const Program> picture;
};

/// All that one frame declares.
struct Frame {
  std::map<std::string, Target> targets;  ///< By guid; at least those that the passes and views below name.
  std::vector<CameraPass> cameras;
  std::vector<Pass> dispatches;  ///< Compute passes outside the queue: they run first, in this order.
  std::vector<Pass> queue;       ///< In the order they were enqueued.
};

}  // namespace tripod::graph
