#include "window/display.hpp"

#include <SDL3/SDL.h>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <thread>

#include "base/error.hpp"

// All that Vulkan's header needs of Xlib, which SDL opens at run time.
using Display = struct XlibDisplay;
using Window = unsigned long;
using VisualID = unsigned long;
#include <vulkan/vulkan_wayland.h>
#include <vulkan/vulkan_xlib.h>

namespace tripod::window {
namespace {

/// A press that travels fewer points than this is a click.
constexpr double click_travel = 4;

// clang-format off
constexpr std::pair<SDL_Keycode, Action> keys[] = {
    {SDLK_ESCAPE, Action::quit}, {SDLK_RIGHTBRACKET, Action::next_view}, {SDLK_PAGEDOWN, Action::next_view},
    {SDLK_LEFTBRACKET, Action::previous_view}, {SDLK_PAGEUP, Action::previous_view},
    {SDLK_SPACE, Action::pause}, {SDLK_PERIOD, Action::step}, {SDLK_P, Action::screenshot}, {SDLK_F12, Action::screenshot},
    {SDLK_C, Action::print_command}, {SDLK_R, Action::reload}, {SDLK_TAB, Action::toggle_panel}, {SDLK_HOME, Action::home}};
// clang-format on

/// SDL's own call would refuse a machine whose only driver is the bundled one, which the loader does not list.
template <class Info>
gpu::Owned<VkSurfaceKHR> create_surface(const gpu::Instance& instance, const char* function, const Info& info) {
  using Create = VkResult (*)(VkInstance, const Info*, const VkAllocationCallbacks*, VkSurfaceKHR*);
  const auto create = reinterpret_cast<Create>(gpu::loader().get_proc(instance.handle(), function));
  VkSurfaceKHR surface = nullptr;
  gpu::check(create(instance.handle(), &info, nullptr, &surface), "create a surface");
  return {surface, [&instance](VkSurfaceKHR made) { instance.vk.DestroySurfaceKHR(instance.handle(), made, nullptr); }};
}

class HeadlessDisplay final : public Display {
 public:
  const char* extension() const override { return VK_EXT_HEADLESS_SURFACE_EXTENSION_NAME; }

  gpu::Owned<VkSurfaceKHR> open(const gpu::Instance& instance, const std::string&, glm::ivec2 size) override {
    size_ = size;
    return create_surface(instance, "vkCreateHeadlessSurfaceEXT",
                          VkHeadlessSurfaceCreateInfoEXT{.sType = VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT});
  }

  glm::ivec2 size() const override { return size_; }

  Input poll(std::chrono::milliseconds patience) override {
    std::this_thread::sleep_for(patience);
    return {};
  }

 private:
  glm::ivec2 size_{};
};

void read_held_keys(Motion& motion) {
  const bool* held = SDL_GetKeyboardState(nullptr);
  const auto axis = [&](SDL_Scancode more, SDL_Scancode less) { return held[more] - held[less]; };
  motion.move = {axis(SDL_SCANCODE_D, SDL_SCANCODE_A), axis(SDL_SCANCODE_E, SDL_SCANCODE_Q),
                 axis(SDL_SCANCODE_W, SDL_SCANCODE_S)};
  motion.turn = {axis(SDL_SCANCODE_LEFT, SDL_SCANCODE_RIGHT), axis(SDL_SCANCODE_UP, SDL_SCANCODE_DOWN)};
  motion.fast = SDL_GetModState() & SDL_KMOD_SHIFT;
}

class DesktopDisplay final : public Display {
 public:
  explicit DesktopDisplay(std::string_view advice) {
    SDL_SetHint(SDL_HINT_VIDEO_DRIVER, "x11,wayland");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    if (!SDL_Init(SDL_INIT_VIDEO))
      fail(ErrorCode::device, "there is no display to open a window on ({}); {}", SDL_GetError(), advice);
    wayland_ = SDL_GetCurrentVideoDriver() == std::string_view("wayland");
  }
  DesktopDisplay(const DesktopDisplay&) = delete;
  DesktopDisplay& operator=(const DesktopDisplay&) = delete;
  ~DesktopDisplay() override {
    if (window_) SDL_DestroyWindow(window_);
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
  }

  const char* extension() const override {
    return wayland_ ? VK_KHR_WAYLAND_SURFACE_EXTENSION_NAME : VK_KHR_XLIB_SURFACE_EXTENSION_NAME;
  }

  gpu::Owned<VkSurfaceKHR> open(const gpu::Instance& instance, const std::string& title, glm::ivec2 size) override {
    window_ = SDL_CreateWindow(title.c_str(), size.x, size.y, SDL_WINDOW_RESIZABLE | SDL_WINDOW_HIGH_PIXEL_DENSITY);
    if (!window_) fail(ErrorCode::device, "could not open a window: {}", SDL_GetError());
    if (density() != 1) {
      const glm::ivec2 points = glm::round(glm::dvec2(size) / density());
      SDL_SetWindowSize(window_, points.x, points.y);
    }
    SDL_SyncWindow(window_);
    return wayland_ ? wayland_surface(instance) : xlib_surface(instance);
  }

  glm::ivec2 size() const override {
    glm::ivec2 size(0);
    if (!(SDL_GetWindowFlags(window_) & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN)))
      SDL_GetWindowSizeInPixels(window_, &size.x, &size.y);
    return size;
  }

  double scale() const override { return SDL_GetWindowDisplayScale(window_); }

  Input poll(std::chrono::milliseconds patience) override {
    Input input;
    SDL_Event event;
    for (bool more = SDL_WaitEventTimeout(&event, patience.count()); more; more = SDL_PollEvent(&event))
      read(event, input);
    read_held_keys(input.motion);
    return input;
  }

 private:
  double density() const { return SDL_GetWindowPixelDensity(window_); }
  void* native(const char* name) const {
    return SDL_GetPointerProperty(SDL_GetWindowProperties(window_), name, nullptr);
  }

  gpu::Owned<VkSurfaceKHR> wayland_surface(const gpu::Instance& instance) const {
    return create_surface(instance, "vkCreateWaylandSurfaceKHR",
                          VkWaylandSurfaceCreateInfoKHR{
                              .sType = VK_STRUCTURE_TYPE_WAYLAND_SURFACE_CREATE_INFO_KHR,
                              .display = static_cast<wl_display*>(native(SDL_PROP_WINDOW_WAYLAND_DISPLAY_POINTER)),
                              .surface = static_cast<wl_surface*>(native(SDL_PROP_WINDOW_WAYLAND_SURFACE_POINTER))});
  }

  gpu::Owned<VkSurfaceKHR> xlib_surface(const gpu::Instance& instance) const {
    const ::Window id = SDL_GetNumberProperty(SDL_GetWindowProperties(window_), SDL_PROP_WINDOW_X11_WINDOW_NUMBER, 0);
    return create_surface(
        instance, "vkCreateXlibSurfaceKHR",
        VkXlibSurfaceCreateInfoKHR{.sType = VK_STRUCTURE_TYPE_XLIB_SURFACE_CREATE_INFO_KHR,
                                   .dpy = static_cast<::Display*>(native(SDL_PROP_WINDOW_X11_DISPLAY_POINTER)),
                                   .window = id});
  }

  void read_drag(const SDL_MouseMotionEvent& drag, Motion& motion) {
    const glm::dvec2 points(drag.xrel, drag.yrel), heights = points * density() / std::max<double>(size().y, 1);
    travel_ += glm::length(points);
    if ((drag.state & SDL_BUTTON_LMASK) && travel_ >= click_travel) motion.orbit += heights;
    if (drag.state & SDL_BUTTON_MMASK) motion.pan += heights;
    if (drag.state & SDL_BUTTON_RMASK) motion.look += heights;
  }

  void read(const SDL_Event& event, Input& input) {
    switch (event.type) {
      case SDL_EVENT_QUIT: input.actions.push_back(Action::quit); break;
      case SDL_EVENT_WINDOW_EXPOSED: input.exposed = true; break;
      case SDL_EVENT_MOUSE_WHEEL: input.motion.zoom += event.wheel.y; break;
      case SDL_EVENT_MOUSE_MOTION: read_drag(event.motion, input.motion); break;
      case SDL_EVENT_MOUSE_BUTTON_DOWN: travel_ = 0; break;
      case SDL_EVENT_MOUSE_BUTTON_UP:
        if (event.button.button == SDL_BUTTON_LEFT && travel_ < click_travel)
          input.click = glm::dvec2(event.button.x, event.button.y) * density();
        break;
      case SDL_EVENT_KEY_DOWN:
        for (const auto& [key, action] : keys) {
          if (key == event.key.key && (!event.key.repeat || action == Action::step)) input.actions.push_back(action);
        }
        break;
      default: break;
    }
  }

  SDL_Window* window_ = nullptr;
  bool wayland_ = false;
  double travel_ = 0;  ///< Of the pointer, since a button went down.
};

}  // namespace

std::unique_ptr<Display> desktop_display(std::string_view advice) { return std::make_unique<DesktopDisplay>(advice); }
std::unique_ptr<Display> headless_display() { return std::make_unique<HeadlessDisplay>(); }

}  // namespace tripod::window
