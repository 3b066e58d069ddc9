#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <map>
#include <optional>

#include "host/assertion.hpp"
#include "host/exact_camera.hpp"
#include "host/sunlight.hpp"
#include "render/look.hpp"
#include "scene/gltf.hpp"
#include "sim/walker.hpp"
#include "tripod/request.hpp"

namespace tripod::host {

struct Orbit {
  double theta = 0;  ///< Degrees.
  double phi = 0;
  std::optional<double> radius;
};

struct CameraSettings {
  std::optional<glm::dvec3> eye;
  std::optional<glm::dvec3> target;
  std::optional<Orbit> orbit;
  std::optional<double> fov;
  std::optional<double> ortho;
  std::optional<std::string> from_file;
  double turntable = 0;
  ExactCamera exact;  ///< Its parts outrank those above.
};

struct Strip {
  std::uint32_t first = 0;
  std::uint32_t last = 0;
  std::uint32_t stride = 1;

  bool has(std::uint32_t frame) const { return frame >= first && frame <= last && (frame - first) % stride == 0; }
  std::uint32_t count() const { return (last - first) / stride + 1; }
};

enum class Antialiasing { msaa, off, taa };
/// What a walk runs into: the scene's colliders, those and every other mesh, or nothing.
enum class Collide { colliders, meshes, none };
enum class Backend { vulkan, null };
enum class PresentProfile { readback, direct };

inline std::string_view name_of(PresentProfile profile) {
  return profile == PresentProfile::direct ? "direct" : "readback";
}

/// A request's options, resolved and parsed. options.cpp declares each, with its default.
struct Settings {
  std::string output;
  glm::ivec2 size{};
  std::vector<std::string> passes;
  bool values = false;
  bool view_values = false;  ///< The same for every pass but `final`.
  bool allow_empty = false;
  bool sheet = false;

  std::uint32_t frames = 0;
  bool auto_frames = false;
  bool has_strip = false;
  bool open_ended = false;  ///< Nothing says how many frames, so a window stays open.
  std::uint32_t max_frames = 0;
  double settle_tolerance = 0;  ///< Of 255.
  double step = 0;              ///< 0 for the wall clock.
  std::optional<double> frame_limit;
  Strip strip;  ///< The frames to capture: without --strip, the last.

  CameraSettings camera;
  std::optional<sim::Walker> spawn;
  std::optional<std::string> walk;  ///< Legs, or a file of them.
  std::string recording;            ///< Where the input is saved.
  Collide collide{};

  scene::LoadOptions load;
  std::string animation;
  std::vector<std::string> features;
  std::string lightmap;

  std::string environment;
  float environment_share = 1;  ///< Of its light.
  std::optional<Sun> sun;       ///< None for an isolated camera.
  ShadowChoice shadows;
  std::uint32_t shadow_pages = render::Look().shadow_pages;
  bool ground = false;
  render::Background background{};
  glm::vec3 background_color{};  ///< Linear.
  render::Tonemap tonemap{};
  double exposure = 0;  ///< EV.
  bool auto_exposure = false;
  Antialiasing antialiasing{};  ///< Off, if there are several samples.
  std::uint32_t samples = 1;
  bool no_post = false;
  bool clear_air = false;
  bool isolated = false;

  std::vector<std::string> traces;
  bool gpu_profile = false;
  std::vector<Assertion> assertions;

  PresentProfile profile{};
  bool headless = false;
  bool headless_surface = false;
  bool no_panel = false;
  bool paused = false;

  std::vector<Backend> backends;
  std::string device;
  bool validate = false;
  std::uint32_t workers = 0;
  std::optional<double> timeout;

  /// The options that decide the pixels, as text, with paths cut to their file names.
  std::map<std::string, std::string> record;
};

/// `script` is what a scene script chose.
Settings resolve_settings(const Request& request, const Options& script = {});

/// Gives the camera that a request would have with more flags of the group "Camera", without resolving all the rest
/// again. Threads may share it.
using CameraResolver = std::function<CameraSettings(const Options&)>;
CameraResolver camera_resolver(const Request& request, const Options& script);

}  // namespace tripod::host
