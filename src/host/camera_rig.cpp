#include "host/camera_rig.hpp"

#include <algorithm>
#include <ranges>

#include "base/error.hpp"
#include "base/portable_math.hpp"
#include "scene/choose.hpp"

namespace tripod::host {
namespace {

constexpr double default_fov = 45;
constexpr double framing_margin = 1.06;

/// Cosine and sine, exact at right angles.
glm::dvec2 on_circle(double degrees) {
  const double radians = glm::radians(std::fmod(degrees, 360));
  const glm::dvec2 point(portable::cos(radians), portable::sin(radians));
  return std::fmod(degrees, 90) == 0 ? glm::round(point) : point;
}

glm::dmat3 turn_about_y(double degrees) {
  const glm::dvec2 turn = on_circle(degrees);
  return {turn.x, 0, -turn.y, 0, 1, 0, turn.y, 0, turn.x};
}

glm::dmat3 orbit_axes(const Orbit& orbit) {
  const glm::dvec2 tilt = on_circle(orbit.phi);
  return turn_about_y(orbit.theta) * glm::dmat3(1, 0, 0, 0, tilt.y, -tilt.x, 0, tilt.x, tilt.y);
}

double half_height_of(double fov_radians) { return portable::tan(fov_radians / 2); }

/// A three-quarter view from a little above, turned to the front of a sheet that is seen poorly from there.
Orbit default_orbit(const glm::dvec3& facing) {
  Orbit orbit{.theta = 30, .phi = 70};
  if (glm::length(facing) < 0.9 || glm::dot(facing, orbit_axes(orbit)[2]) > 0.4) return orbit;
  if (std::abs(facing.y) > 0.3) orbit.phi = facing.y > 0 ? 55 : 125;
  const auto seen_from = [&](double theta) { return glm::dot(facing, orbit_axes({theta, orbit.phi})[2]); };
  if (std::abs(facing.y) < 0.85) orbit.theta = std::ranges::max({30.0, 120.0, 210.0, 300.0}, {}, seen_from);
  return orbit;
}

/// Fits the scene's profile between the edges of the picture, so that the distance suits every angle of a turntable.
double framing_distance(const scene::Bounds& bounds, const glm::dvec3& target, const scene::Viewpoint& view,
                        double aspect) {
  if (bounds.radius() == 0) return 1;
  // A point is within an edge while its reach along `back` plus that edge's vector is at most the eye's distance.
  const glm::dmat3 edges = view.axes * (framing_margin / view.half_height);
  const auto reach = [&](const glm::dvec3& edge) { return bounds.profile.reach(view.axes[2] + edge, target); };
  return std::max(
      {reach(edges[0] / aspect), reach(edges[1]), reach(-edges[1]), reach(glm::dvec3(0)) + 0.05 * bounds.radius()});
}

/// The node that carries the camera of that name or index; the name may also be the node's.
int camera_node(const scene::Scene& scene, const std::string& choice) {
  const auto names = scene.cameras | std::views::transform(&scene::Camera::name) | std::ranges::to<std::vector>();
  const auto named = std::ranges::find_if(
      scene.order, [&](int node) { return scene.nodes[node].camera >= 0 && scene.nodes[node].name == choice; });
  if (named != scene.order.end() && !std::ranges::contains(names, choice)) return *named;
  const int camera = scene::choose("camera", names, choice);
  const auto carrier = std::ranges::find(scene.order, camera, [&](int node) { return scene.nodes[node].camera; });
  if (carrier == scene.order.end()) fail("camera {} is on no node of this scene", camera);
  return *carrier;
}

scene::Viewpoint from_file(const scene::Scene& scene, const std::string& choice) {
  const int node = camera_node(scene, choice);
  const scene::Camera& camera = scene.cameras[scene.nodes[node].camera];
  const glm::dmat4 world = scene::place_nodes(scene).world[node];
  const glm::dvec3 back(world[2]), right = glm::cross(glm::dvec3(world[1]), back);
  if (glm::length(right) == 0) fail("the camera's node, {}, is scaled to nothing", node);
  return {.eye = world[3],
          .axes = {glm::normalize(right), glm::normalize(glm::cross(back, right)), glm::normalize(back)},
          .half_height = camera.orthographic ? std::abs(camera.ymag) : half_height_of(camera.yfov),
          .orthographic = camera.orthographic,
          .near = camera.znear,
          .far = camera.zfar};
}

scene::Viewpoint from_options(const CameraSettings& settings, const scene::Bounds& bounds, const glm::dvec3& target,
                              const glm::ivec2& size) {
  scene::Viewpoint view{.half_height = half_height_of(glm::radians(settings.fov.value_or(default_fov)))};
  settings.exact.set_lens(view, size);
  const double aspect = static_cast<double>(size.x) / size.y * view.pixel_aspect;
  if (settings.exact.pose) {
    settings.exact.place(view);
  } else if (settings.eye) {
    if (glm::length(target - *settings.eye) == 0) {
      fail("the eye and the target are both at {},{},{}, so there is no direction to look in; move --eye or --target",
           target.x, target.y, target.z);
    }
    view.eye = *settings.eye;
    view.axes = scene::look_along(target - view.eye);
  } else {
    const Orbit orbit = settings.orbit.value_or(default_orbit(bounds.facing));
    view.axes = orbit_axes(orbit);
    view.eye = target + view.axes[2] * (orbit.radius ? *orbit.radius : framing_distance(bounds, target, view, aspect));
  }
  return view;
}

}  // namespace

scene::Viewpoint place_camera(const CameraSettings& settings, const scene::Scene& posed, const scene::Bounds& framed,
                              const scene::Bounds& bounds, const glm::ivec2& size, double time) {
  const glm::dvec3 target = settings.target.value_or(framed.center());
  scene::Viewpoint view = settings.from_file
                              ? with_context("--camera", [&] { return from_file(posed, *settings.from_file); })
                              : from_options(settings, framed, target, size);
  if (const double angle = settings.turntable * time; angle != 0) {
    view.eye = target + turn_about_y(angle) * (view.eye - target);
    view.axes = turn_about_y(angle) * view.axes;
  }
  if (settings.fov || settings.ortho) {
    view.half_height = settings.ortho ? *settings.ortho / 2 : half_height_of(glm::radians(*settings.fov));
    if (std::exchange(view.orthographic, settings.ortho.has_value()) != view.orthographic) view.near = view.far = 0;
  }
  settings.exact.set_lens(view, size);
  if (view.orthographic ? view.far <= view.near : view.near <= 0) scene::fit_clipping(view, bounds);
  return view;
}

}  // namespace tripod::host
