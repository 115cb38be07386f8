#pragma once

#include <filesystem>
#include <future>
#include <optional>
#include <string>
#include <vector>

#include "model_files.hpp"
#include "renderer.hpp"
#include "save_target.hpp"
#include "timeline.hpp"

namespace voxhood::view {

struct AppSettings {
  Settings settings;
  std::vector<std::filesystem::path> paths;  ///< To open; none for the built-in scene.
  std::filesystem::path save_path;
  std::optional<CameraChoice> camera;
  std::optional<float> twist;   ///< Without it, the models decide.
  bool keeps_coloring = false;  ///< If not, files with colours open showing them.
  Backend backend = Backend::automatic;
  RendererSettings renderer;
  std::size_t frames_timed = 30;

  /// Waits for the files and the baselines, and throws what a window would show as a message.
  bool is_unattended = false;
};

/// The viewer without its window and its panels. Points on the screen run from 0 to 1, with y down.
class App {
 public:
  using Loader = void (*(*)(const char*))();

  App(Loader loader, const AppSettings& start);

  /// Advances the scene and draws it into the renderer's framebuffer. `free_width` is the fraction that no
  /// panel covers.
  void draw(double seconds, glm::ivec2 size, float free_width);

  /// Ends the frame's timing, once the panels are drawn.
  void finish_frame();

  /// Reads on another thread. If a file is faulty, the scene stays and `message` says why.
  void open(std::vector<std::filesystem::path> paths);

  /// Writes the voxels to `save_target`, and returns whether it did. If not, `message` says why.
  bool save();

  /// Whether the scene may be dropped. Unsaved strokes go to the path that the viewer was started with. If
  /// that fails or there is none, `message` says so, and only a second call agrees.
  bool may_leave();

  /// Puts the camera in `notice`, as an option.
  void tell_camera();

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
  [[nodiscard]] bool is_unattended() const { return start_.is_unattended; }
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
  SaveTarget save_target;
  std::string message;  ///< Errors and warnings, one a line.
  std::string notice;   ///< What went well.

 private:
  void start_reading(std::vector<std::filesystem::path> paths);
  void take_contents();
  void show(Contents contents);
  void warn(const std::string& warning);
  [[nodiscard]] bool has_unsaved_strokes() const;
  [[nodiscard]] Sight sight() const { return timeline_.sight(settings, camera, size_, free_width_); }
  void advance(double seconds);
  [[nodiscard]] Report pick(glm::vec2 point);

  AppSettings start_;
  bool is_starting_ = true;  ///< Until the first files are read.
  gl::Interop interop_;
  Timeline timeline_;
  Renderer renderer_;
  Inspector inspector_;
  StageTimes times_;
  Report report_{};
  std::future<Contents> loading_;
  std::vector<std::filesystem::path> next_paths_;
  TableKind timed_table_ = TableKind::robin_hood;
  bool times_intersections_ = false;

  glm::ivec2 size_{1};
  float free_width_ = 1;
  bool framed_originals_ = false;
  bool wants_framing_ = true;
  bool wants_step_ = false;
  bool has_built_ = false;
  std::size_t grabbed_mesh_ = 0;
  float grabbed_distance_ = 0;
  glm::vec2 last_stroke_{};

  // Each is a Sculpture::edition.
  std::uint64_t saved_edition_ = 0;
  std::uint64_t warned_edition_ = 0;
};

}  // namespace voxhood::view
