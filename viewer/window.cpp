#include <glad/gl.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>

#include <deque>

#include "input.hpp"
#include "panels/interface.hpp"
#include "run.hpp"

namespace voxhood::view {
namespace {

[[noreturn]] void refuse_window() {
  const char* cause = nullptr;
  glfwGetError(&cause);
  throw Error(std::string("cannot open a window with OpenGL 4.5 (") +
              (cause != nullptr ? cause : "no cause given") + "); --headless needs none");
}

/// GLFW and its one window, whose context is current.
class Window {
 public:
  explicit Window(glm::ivec2 size) {
    if (glfwInit() == GLFW_FALSE) refuse_window();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    handle_ = glfwCreateWindow(size.x, size.y, "voxhood", nullptr, nullptr);
    if (handle_ == nullptr) refuse_window();
    glfwMakeContextCurrent(handle_);
    if (gladLoadGL(glfwGetProcAddress) == 0) refuse_window();
    glfwSwapInterval(1);
  }

  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window() { glfwTerminate(); }

  operator GLFWwindow*() const { return handle_; }

  [[nodiscard]] glm::ivec2 pixels() const { return ask<int>(glfwGetFramebufferSize); }
  [[nodiscard]] glm::vec2 size() const { return glm::max(ask<int>(glfwGetWindowSize), 1); }

 private:
  template <class Number>
  [[nodiscard]] glm::vec<2, Number> ask(void (*query)(GLFWwindow*, Number*, Number*)) const {
    glm::vec<2, Number> answer{};
    query(handle_, &answer.x, &answer.y);
    return answer;
  }

  GLFWwindow* handle_ = nullptr;
};

/// Takes the window's events one by one. ImGui sees only each frame's last state, which on a slow frame would
/// lose a whole drag.
class Events {
 public:
  Events(const Window& window, App& app, const Interface& interface)
      : window_(&window), app_(&app), interface_(&interface), input_(app) {
    glfwSetWindowUserPointer(window, this);
    glfwSetCursorPosCallback(window, [](GLFWwindow* from, double x, double y) { of(from).move({x, y}); });
    glfwSetMouseButtonCallback(window, [](GLFWwindow* from, int button, int action, int modifiers) {
      of(from).click(button, action, modifiers);
    });
    glfwSetScrollCallback(window, [](GLFWwindow* from, double /*x*/, double y) {
      if (of(from).is_over_scene()) of(from).app_->camera.zoom(static_cast<float>(y));
    });
    glfwSetCharCallback(window, [](GLFWwindow* from, unsigned int letter) {
      if (!is_typing()) of(from).input_.type(letter);
    });
    glfwSetKeyCallback(window, [](GLFWwindow* from, int key, int /*code*/, int action, int /*modifiers*/) {
      if (key == GLFW_KEY_ESCAPE && action == GLFW_PRESS && !is_typing()) {
        glfwSetWindowShouldClose(from, GLFW_TRUE);
      }
    });
    glfwSetDropCallback(window, [](GLFWwindow* from, int count, const char** paths) {
      of(from).app_->open({paths, paths + count});
    });
    glm::dvec2 position{};
    glfwGetCursorPos(window, &position.x, &position.y);
    position_ = position;
    // It passes each event on to the callbacks above.
    ImGui_ImplGlfw_InitForOpenGL(window, true);
  }

  Events(const Events&) = delete;
  Events& operator=(const Events&) = delete;
  ~Events() { ImGui_ImplGlfw_Shutdown(); }

  /// Shows the panels one end of a drag in each frame.
  void start_frame() {
    ImGui_ImplGlfw_NewFrame();
    if (drag_ends_.empty()) return;
    const auto [position, is_down] = drag_ends_.front();
    drag_ends_.pop_front();
    ImGui::GetIO().MousePos = {position.x, position.y};
    ImGui::GetIO().MouseDown[0] = is_down;
  }

  [[nodiscard]] bool is_idle() const { return drag_ends_.empty(); }

 private:
  /// Later versions keep a queue of their own.
  static constexpr bool kImGuiLosesEvents = IMGUI_VERSION_NUM < 18700;

  struct Pointer {
    glm::vec2 position;
    bool is_down;
  };

  static Events& of(GLFWwindow* window) { return *static_cast<Events*>(glfwGetWindowUserPointer(window)); }

  static bool is_typing() { return ImGui::GetIO().WantTextInput; }

  [[nodiscard]] bool is_over_scene() const { return !interface_->covers(position_); }

  void move(glm::vec2 position) {
    position_ = position;
    input_.move(position, window_->size());
  }

  void click(int button, int action, int modifiers) {
    if (kImGuiLosesEvents && button == GLFW_MOUSE_BUTTON_LEFT) {
      const bool ends_drag = drag_ends_.empty() || drag_ends_.back().position != position_;
      if (action == GLFW_PRESS || ends_drag) drag_ends_.push_back({position_, true});
      if (action == GLFW_RELEASE) drag_ends_.push_back({position_, false});
    }
    if (action == GLFW_RELEASE) {
      input_.release(window_->size());
    } else if (is_over_scene()) {
      input_.press(button == GLFW_MOUSE_BUTTON_LEFT, (modifiers & (GLFW_MOD_SHIFT | GLFW_MOD_CONTROL)) != 0,
                   position_, window_->size());
    }
  }

  const Window* window_;
  App* app_;
  const Interface* interface_;
  Input input_;
  glm::vec2 position_{};
  std::deque<Pointer> drag_ends_;
};

}  // namespace

void run_in_window(Options options) {
  const Window window(options.size);
  options.app.renderer.budget_ms = is_software_renderer() ? 50 : 30;
  App app(glfwGetProcAddress, options.app);
  Interface interface(em_for(window.pixels()), static_cast<float>(window.pixels().x) / window.size().x);
  Events events(window, app, interface);

  std::string title;
  Console console;
  int idle_frames = 0;
  for (double last = glfwGetTime(); glfwWindowShouldClose(window) == GLFW_FALSE || !app.may_leave();) {
    glfwSetWindowShouldClose(window, GLFW_FALSE);
    const glm::ivec2 pixels = window.pixels();
    if (pixels.x > 0 && pixels.y > 0) {
      const double now = glfwGetTime();
      events.start_frame();
      interface.draw(app, now - std::exchange(last, now), pixels);
      // Mesa resizes the window's buffers only when they are bound and drawn to.
      glBindFramebuffer(GL_FRAMEBUFFER, 0);
      glViewport(0, 0, pixels.x, pixels.y);
      glClear(GL_COLOR_BUFFER_BIT);
      glBlitNamedFramebuffer(app.renderer().framebuffer(), 0, 0, 0, pixels.x, pixels.y, 0, 0, pixels.x,
                             pixels.y, GL_COLOR_BUFFER_BIT, GL_NEAREST);
      glfwSwapBuffers(window);
    }
    if (std::exchange(title, app.title()) != title) glfwSetWindowTitle(window, title.c_str());
    console.print(app);
    // The panels take a few frames to answer an event.
    idle_frames = (app.is_idle() && events.is_idle()) || pixels.x == 0 ? idle_frames + 1 : 0;
    if (idle_frames > 3) {
      glfwWaitEvents();
      idle_frames = 0;
    } else {
      glfwPollEvents();
    }
  }
  console.print(app);
}

}  // namespace voxhood::view
