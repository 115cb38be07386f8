#pragma once

#include <filesystem>
#include <future>
#include <optional>
#include <string>
#include <vector>

#include "model_files.hpp"
#include "renderer.hpp"
#include "timeline.hpp"

namespace voxhood::view {

struct AppSettings {
  Settings settings;
  std::optional<float> twist;  ///< Without it, the first models decide.
  Backend backend = Backend::automatic;
  RendererSettings renderer;
  std::size_t frames_timed = 30;

  /// Waits for the baselines, and throws what a window would show as a message.
  bool is_unattended = false;
};

/// The viewer without its window and its panels. Points on the screen run from 0 to 1, with y down.
class App {
 public:
  using Loader = void (*(*)(const char*))();

  App(Loader loader, std::vector<Model> models, const AppSettings& start);

  /// Advances the scene and draws it into the renderer's framebuffer. `free_width` is the fraction that no
  /// panel covers.
  void draw(double seconds, glm::ivec2 size, float free_width);

  /// Ends the frame's timing, once the panels are drawn.
  void finish_frame();

  /// Reads on another thread. If a file is faulty, the scene stays and `message` says why.
  void open(std::vector<std::filesystem::path> paths);

  void step();
  void frame_scene() { wants_framing_ = true; }
  void select(glm::vec2 point);

  /// Takes the mesh at a point, for drag_mesh; false if there is none.
  bool grab(glm::vec2 point);
  void drag_mesh(glm::vec2 drag);

  /// Puts the brush on the surface at a point. Within a drag, it skips places close to the last.
  void brush(glm::vec2 point, bool is_dragged);
  void clear_strokes() { timeline_.sculpture().clear(); }

  /// Whether another frame would look the same.
  [[nodiscard]] bool is_idle() const;
  [[nodiscard]] bool is_loading() const { return loading_.valid(); }
  [[nodiscard]] std::string title() const;

  /// How data gets from voxhood to GL, in a few words.
  [[nodiscard]] std::string hand_over() const;

  [[nodiscard]] const gl::Interop& interop() const { return interop_; }
  [[nodiscard]] const Timeline& timeline() const { return timeline_; }
  [[nodiscard]] const Renderer& renderer() const { return renderer_; }
  [[nodiscard]] const Report& report() const { return report_; }
  [[nodiscard]] const StageTimes& times() const { return times_; }

  Settings settings;
  Camera camera;
  std::string message;

 private:
  void take_loaded_models();
  void advance(double seconds);
  [[nodiscard]] Report pick(glm::vec2 point);

  bool keeps_resolution_;  ///< The user has asked for one.
  bool is_unattended_;
  gl::Interop interop_;
  Timeline timeline_;
  Renderer renderer_;
  Inspector inspector_;
  StageTimes times_;
  Report report_{};
  std::future<std::vector<Model>> loading_;
  std::vector<std::filesystem::path> next_paths_;
  TableKind timed_table_ = TableKind::robin_hood;
  bool times_intersections_ = false;

  glm::ivec2 size_{1};
  bool wants_framing_ = true;
  bool wants_step_ = false;
  bool has_built_ = false;
  std::size_t grabbed_mesh_ = 0;
  float grabbed_distance_ = 0;
  glm::vec2 last_stroke_{};
};

}  // namespace voxhood::view
