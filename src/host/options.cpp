#include "host/options.hpp"

#include <algorithm>
#include <glm/matrix.hpp>
#include <ranges>

#include "base/error.hpp"
#include "host/values.hpp"
#include "sim/walk.hpp"

namespace tripod::host {
namespace {

using Text = std::string_view;
using enum Recorded;

constexpr std::uint32_t most_samples = 4096;
/// A page table has 13 bits for a slot, and the air's pages come on top.
constexpr std::uint32_t most_shadow_pages = 7680;

#ifdef NDEBUG
constexpr Text default_profile = "direct";
#else
constexpr Text default_profile = "readback";
#endif

void set_passes(Settings& s, Text text) {
  for (const Text name : split(text, ',')) {
    if (!std::ranges::contains(s.passes, name)) s.passes.emplace_back(name);
  }
  if (s.passes.empty()) fail("it names no pass (`tripod passes` lists them)");
}

void set_frames(Settings& s, Text text) {
  s.auto_frames = text == "auto";
  if (!s.auto_frames) s.frames = parse_count(text, 1);
}

void set_settle_tolerance(Settings& s, Text text) {
  if (text.ends_with("/255")) text.remove_suffix(4);
  s.settle_tolerance = parse_positive(text);
}

void set_samples(Settings& s, Text text) {
  s.samples = parse_count(text, 1);
  if (s.samples > most_samples) fail("the limit is {}", most_samples);
}

void set_backends(Settings& s, Text text) {
  for (const Text name : split(text, ','))
    s.backends.push_back(static_cast<Backend>(parse_choice(name, {"vulkan", "null"})));
  if (s.backends.empty()) fail("expected vulkan, null or vulkan,null");
}

void set_step(Settings& s, Text text) {
  s.step = parse_number(text);
  if (s.step < 0) fail("it cannot be negative");
}

void set_strip(Settings& s, Text text) {
  const std::vector<Text> parts = split(text, '/');
  const std::vector<Text> ends = split(parts.empty() ? "" : parts[0], '-');
  if (parts.size() > 2 || ends.size() != 2) fail("expected FIRST-LAST or FIRST-LAST/STRIDE");
  s.strip = {parse_count(ends[0]), parse_count(ends[1]), parts.size() == 2 ? parse_count(parts[1], 1) : 1};
  if (s.strip.last < s.strip.first) fail("the last frame comes before the first");
}

void set_fov(Settings& s, Text text) {
  s.camera.fov = parse_number(text);
  if (*s.camera.fov < 1e-4 || *s.camera.fov >= 180) fail("it must be between 0.0001 and 180 degrees");
}

void set_orbit(Settings& s, Text text) {
  const std::vector<double> numbers = parse_numbers(text, 2, 3);
  s.camera.orbit = {numbers[0], numbers[1], numbers.size() == 3 ? std::optional(numbers[2]) : std::nullopt};
  if (s.camera.orbit->radius.value_or(0) < 0) fail("the radius cannot be negative");
}

void set_background(Settings& s, Text text) {
  using enum render::Background;
  s.background = text == "transparent" ? transparent : text == "env" ? environment : color;
  if (s.background == color) s.background_color = parse_color(text);
}

void set_exposure(Settings& s, Text text) {
  s.auto_exposure = text == "auto";
  s.exposure = s.auto_exposure ? 0 : parse_number(text);
  if (std::abs(s.exposure) > 60) fail("it must be between -60 and 60 stops");
}

void set_shadows(Settings& s, Text text) {
  using enum ShadowChoice::Rule;
  const std::size_t choice = parse_choice(text == "true"    ? "on"
                                          : text == "false" ? "off"
                                                            : text,
                                          {"auto", "on", "off"});
  s.shadows.rule = std::array{added_sun, all, none}[choice];
}

void set_shadow_pages(Settings& s, Text text) {
  s.shadow_pages = parse_count(text, 1);
  if (s.shadow_pages > most_shadow_pages) fail("the limit is {}", most_shadow_pages);
}

void set_profile(Settings& s, Text text) {
  const bool direct = parse_choice(text, {"readback", "ReadbackCapture", "direct", "gpu", "DirectGpu"}) >= 2;
  s.profile = direct ? PresentProfile::direct : PresentProfile::readback;
}

// clang-format off
constexpr Option table[] = {
  {{"output", "Output", "PATH", "", "The file to write; its extension picks the format. It may hold {frame} and {pass}."},
   no, [](Settings& s, Text t) { s.output = t; }},
  {{"size", "Output", "WxH", "1600x900", "The picture's size in pixels."},
   as_typed, [](Settings& s, Text t) { s.size = parse_size(t); }},
  {{"pass", "Output", "NAME[,NAME...]", "final", "The views to capture, all from one render."},
   no, set_passes},
  {{"values", "Library", "", "", "Without an output, return numbers as .npy would hold them, instead of pictures."},
   no, [](Settings& s, Text t) { s.values = parse_switch(t); }},
  {{"view-values", "Library", "", "", "Without an output, return every pass but final as numbers."},
   no, [](Settings& s, Text t) { s.view_values = parse_switch(t); }},
  {{"allow-empty", "Output", "", "", "Succeed even if nothing is in view."},
   no, [](Settings& s, Text t) { s.allow_empty = parse_switch(t); }},
  {{"sheet", "Output", "", "", "Put every captured pass and frame on one labelled contact sheet."},
   no, [](Settings& s, Text t) { s.sheet = parse_switch(t); }},

  {{"frames", "Time", "N|auto", "", "Run frames 0 to N-1 (default 1). A capture takes the last; auto waits for its picture to settle."},
   no, set_frames},
  {{"fixed-step", "Time", "SECONDS", "1/60", "Frame k is at time k x step; 0 follows the wall clock, where there is no capture."},
   as_typed, set_step},
  {{"strip", "Time", "FIRST-LAST[/STRIDE]", "", "Capture these frames, inclusive, from one run."},
   no, set_strip},
  {{"animation", "Time", "NAME|INDEX|all|none", "", "The animation to play (default: the first)."},
   as_typed, [](Settings& s, Text t) { s.animation = t; }},
  {{"turntable", "Time", "DEG_PER_S", "", "Carry the eye around the target."},
   as_typed, [](Settings& s, Text t) { s.camera.turntable = parse_number(t); }},
  {{"spawn", "Time", "X,Y,Z,YAW", "", "Where a walk starts; yaw 0 faces -Z (default: the camera's pose)."},
   as_typed, [](Settings& s, Text t) { s.spawn = sim::parse_spawn(t); }},
  {{"walk", "Time", "LEGS|FILE", "", "Walk legs of seconds:forward:strafe:yawRate:pitchRate, joined by ;"},
   as_file_name, [](Settings& s, Text t) { s.walk = t; }},
  {{"collide", "Time", "colliders|meshes|none", "", "What a walk runs into: the scene's colliders (default), every other mesh as well, or nothing."},
   as_typed, [](Settings& s, Text t) { s.collide = static_cast<Collide>(parse_choice(t, {"colliders", "meshes", "none"})); }},

  {{"max-frames", "Settling", "N", "256", "How long the picture is given to settle."},
   no, [](Settings& s, Text t) { s.max_frames = parse_count(t, 2); }},
  {{"settle-tolerance", "Settling", "LEVELS", "0.35", "A settled picture's mean change, of 255, is less than this when its frames double."},
   no, set_settle_tolerance},

  {{"trace", "Measuring", "FILE", "", "Write a row a frame (.csv, .jsonl) or pass timings for Perfetto (.json); may be repeated.", true},
   no, [](Settings& s, Text t) { s.traces.emplace_back(t); }},
  {{"gpu-profile", "Measuring", "", "", "Time each pass on the device."},
   no, [](Settings& s, Text t) { s.gpu_profile = parse_switch(t); }},
  {{"assert", "Measuring", "COUNTER<=N", "", "Fail unless the run's total satisfies this; also <, >=, >, == and !=. May be repeated.", true},
   no, [](Settings& s, Text t) { s.assertions.push_back(parse_assertion(t)); }},
  {{"record", "Measuring", "FILE", "", "Save the camera's input, for --walk to replay."},
   no, [](Settings& s, Text t) { s.recording = t; }},
  {{"frame-limit", "Measuring", "FPS", "", "Run no faster than this. It changes no pixel."},
   no, [](Settings& s, Text t) { s.frame_limit = parse_positive(t); }},

  {{"eye", "Camera", "X,Y,Z", "", "Where the camera stands (default: far enough to see the whole scene)."},
   as_typed, [](Settings& s, Text t) { s.camera.eye = parse_point(t); }},
  {{"target", "Camera", "X,Y,Z", "", "What it looks at (default: the scene's centre)."},
   as_typed, [](Settings& s, Text t) { s.camera.target = parse_point(t); }},
  {{"orbit", "Camera", "THETA,PHI[,RADIUS]", "", "Place the eye around the target: degrees from +Z toward +X, and down from +Y."},
   as_typed, set_orbit},
  {{"camera", "Camera", "NAME|INDEX", "", "Use a camera of the scene."},
   as_typed, [](Settings& s, Text t) { s.camera.from_file = t; }},
  {{"fov", "Camera", "DEG", "", "Vertical field of view (default 45)."},
   as_typed, set_fov},
  {{"ortho", "Camera", "HEIGHT", "", "An orthographic view, this many metres high."},
   as_typed, [](Settings& s, Text t) { s.camera.ortho = parse_positive(t); }},
  {{"pose", "Camera", "MATRIX", "", "Place the camera by its camera-to-world matrix: 12 or 16 numbers, row by row."},
   as_typed, [](Settings& s, Text t) { s.camera.exact.pose = parse_rigid(t); }},
  {{"extrinsics", "Camera", "MATRIX", "", "The same by its inverse, the world-to-camera matrix."},
   as_typed, [](Settings& s, Text t) { s.camera.exact.pose = glm::inverse(parse_rigid(t)); }},
  {{"intrinsics", "Camera", "FX,FY,CX,CY", "", "A pinhole lens, in pixels from the top left; or the 3x3 camera matrix."},
   as_typed, [](Settings& s, Text t) { s.camera.exact.intrinsics = parse_intrinsics(t); }},
  {{"projection", "Camera", "MATRIX", "", "The lens as an OpenGL projection matrix: 16 numbers, row by row."},
   as_typed, [](Settings& s, Text t) { s.camera.exact.projection = parse_projection(t); }},
  {{"convention", "Camera", "opengl|opencv", "", "Whose axes and pixel centres a pose and intrinsics use (default opengl)."},
   as_typed, [](Settings& s, Text t) { s.camera.exact.opencv = parse_choice(t, {"opengl", "opencv"}) == 1; }},

  {{"scene", "Scene", "NAME|INDEX", "", "Which of the file's scenes to draw."},
   as_typed, [](Settings& s, Text t) { s.load.scene = t; }},
  {{"variant", "Scene", "NAME|INDEX", "", "A material variant."},
   as_typed, [](Settings& s, Text t) { s.load.variant = t; }},
  {{"asset-root", "Scene", "FOLDER", "", "Let the scene read files under this folder as well as its own."},
   no, [](Settings& s, Text t) { s.load.asset_root = t; }},
  {{"allow-missing", "Scene", "", "", "Draw a missing texture in magenta instead of failing."},
   as_typed, [](Settings& s, Text t) { s.load.allow_missing = parse_switch(t); }},
  {{"feature", "Scene", "FILE.lua|NAME", "", "Add a render feature; may be repeated.", true},
   as_file_name, [](Settings& s, Text t) { s.features.emplace_back(t); }},

  {{"env", "Look", "FILE|studio|none", "studio", "The lighting: an equirectangular .hdr or .exr, or the built-in studio."},
   as_file_name, [](Settings& s, Text t) { s.environment = t; }},
  {{"lightmap", "Look", "FILE|none", "", "Light the scene by what `tripod bake` made of it."},
   as_file_name, [](Settings& s, Text t) { s.lightmap = t == "none" ? "" : t; }},
  {{"sun", "Look", "AZIMUTH,ELEVATION[,INTENSITY[,#RRGGBB]]", "", "Add a sun that casts shadows: degrees from +Z toward +X, and above the horizon."},
   as_typed, [](Settings& s, Text t) { s.sun = t == "none" || t == "off" ? std::nullopt : std::optional(parse_sun(t)); }},
  {{"shadows", "Look", "auto|on|off", "", "Which lights cast shadows (default auto: the added sun, and lights that ask)."},
   as_typed, set_shadows},
  {{"light-shadows", "Look", "LIGHT=on|off[,...]", "", "Turn one light's shadows on or off, by its name or index; may be repeated.", true},
   as_typed, [](Settings& s, Text t) { s.shadows.add_exceptions(t); }},
  {{"shadow-pages", "Look", "N", "", "The most shadow pages, of 64 KiB, for one view (default 4096); past it shadows are coarser."},
   as_typed, set_shadow_pages},
  {{"ground", "Look", "", "", "Catch shadows on an unseen floor under the scene."},
   as_typed, [](Settings& s, Text t) { s.ground = parse_switch(t); }},
  {{"background", "Look", "transparent|env|#RRGGBB", "#3c3c3c", "What shows where there is nothing. A colour is written exactly."},
   as_typed, set_background},
  {{"tonemap", "Look", "neutral|aces|agx|none", "neutral", "The tone curve."},
   as_typed, [](Settings& s, Text t) { s.tonemap = static_cast<render::Tonemap>(parse_choice(t, {"neutral", "aces", "agx", "none"})); }},
  {{"exposure", "Look", "EV|auto", "0", "Each stop doubles the brightness; auto meters the picture and adapts."},
   as_typed, set_exposure},
  {{"aa", "Look", "msaa|off|taa", "msaa", "Antialiasing."},
   as_typed, [](Settings& s, Text t) { s.antialiasing = static_cast<Antialiasing>(parse_choice(t, {"msaa", "off", "taa"})); }},
  {{"samples", "Look", "N", "", "Average N renders of each frame, in place of --aa."},
   as_typed, set_samples},
  {{"no-post", "Look", "", "", "Skip the passes of the camera's finish. The tone curve stays."},
   as_typed, [](Settings& s, Text t) { s.no_post = parse_switch(t); }},
  {{"clear-air", "Look", "", "", "Skip the scene's air."},
   as_typed, [](Settings& s, Text t) { s.clear_air = parse_switch(t); }},
  {{"isolated", "Look", "", "", "Skip the air, and see neither the scene's sky nor its sun."},
   as_typed, [](Settings& s, Text t) { s.isolated = parse_switch(t); }},

  {{"profile", "Window", "direct|readback", default_profile, "How a frame reaches the window: on the device, or through host memory."},
   no, set_profile},
  {{"surface", "Window", "desktop|headless", "desktop", "Present to a window, or to a surface that shows nothing and needs no display."},
   no, [](Settings& s, Text t) { s.headless_surface = parse_choice(t, {"desktop", "headless"}) == 1; }},
  {{"headless", "Window", "", "", "Open no window and present nothing: capture, or with no output only run."},
   no, [](Settings& s, Text t) { s.headless = parse_switch(t); }},
  {{"no-panel", "Window", "", "", "Start with the panel hidden."},
   no, [](Settings& s, Text t) { s.no_panel = parse_switch(t); }},
  {{"paused", "Window", "", "", "Start paused, on frame 0."},
   no, [](Settings& s, Text t) { s.paused = parse_switch(t); }},

  {{"backend", "Machine", "vulkan|null|vulkan,null", "vulkan", "The first that opens is used; null has no device, and is for `run`."},
   no, set_backends},
  {{"device", "Machine", "auto|gpu|software|INDEX|NAME", "auto", "Where to render; auto takes a GPU if there is one. A suite has a default of its own."},
   no, [](Settings& s, Text t) { s.device = t; }},
  {{"workers", "Machine", "N", "", "Threads for loading and encoding (default: one per core)."},
   no, [](Settings& s, Text t) { s.workers = parse_count(t); }},
  {{"timeout", "Machine", "SECONDS", "", "Give up after this long."},
   no, [](Settings& s, Text t) { s.timeout = parse_positive(t); }},
  {{"validate", "Machine", "", "", "Run under Vulkan's validation layers; any error fails the run."},
   no, [](Settings& s, Text t) { s.validate = parse_switch(t); }},
};
// clang-format on

}  // namespace

std::span<const Option> options() { return table; }

}  // namespace tripod::host

std::span<const tripod::OptionInfo> tripod::request_options() {
  static const auto infos = host::options() | std::views::transform(&host::Option::info) |
                            std::views::filter([](const OptionInfo& info) { return info.group != "Window"; }) |
                            std::ranges::to<std::vector>();
  return infos;
}
