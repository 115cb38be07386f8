#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "highlight_pass.hpp"
#include "mesh_pass.hpp"
#include "original_pass.hpp"
#include "shaders.hpp"
#include "stage_times.hpp"

namespace voxhood::view {

struct RendererSettings {
  ShaderStage stage = ShaderStage::automatic;

  /// The time budget for a frame's rays. To keep to it, a moving picture gets fewer pixels, and a still one
  /// is refined over several frames.
  double budget_ms = HUGE_VAL;

  int samples = 1;  ///< For each pixel of a still picture.
};

/// Draws a sight into a framebuffer of its own.
class Renderer {
 public:
  explicit Renderer(const RendererSettings& settings) : settings_(settings) {}

  /// Leaves that framebuffer bound.
  void draw(const Sight& sight, StageTimes& times);

  [[nodiscard]] bool is_refined() const { return samples_ >= settings_.samples; }
  [[nodiscard]] ShaderStage stage() const { return settings_.stage; }

  /// How many of the target's pixels one ray covers, each way.
  [[nodiscard]] int coarseness() const { return coarseness_; }

  [[nodiscard]] GLuint framebuffer() const { return target_framebuffer_; }

 private:
  void resize(glm::ivec2 size);
  void choose_stage(const Sight& sight, StageTimes& times);
  void draw_moving(const Sight& sight, StageTimes& times);
  void refine(const Sight& sight, StageTimes& times);
  void trace(const Sight& sight, glm::ivec2 size, glm::ivec2 rows, StageTimes& times);
  void rasterize(const Sight& sight, glm::ivec2 size, glm::vec2 jitter, StageTimes& times);
  void light(int coarseness);
  void draw_highlights(const Sight& sight);
  void draw_markers(const Sight& sight, Markers markers, glm::vec3 color, bool glows);
  [[nodiscard]] glm::ivec2 size_at(int coarseness) const { return (size_ + coarseness - 1) / coarseness; }

  /// From the target's pixels to those of the picture that was traced.
  [[nodiscard]] glm::vec2 pixel_scale() const { return glm::vec2(size_at(coarseness_)) / glm::vec2(size_); }

  RendererSettings settings_;
  std::map<std::pair<Variant, ShaderStage>, std::optional<Program>> trace_programs_;
  std::optional<MeshPass> mesh_pass_;
  std::optional<OriginalPass> original_pass_;
  std::optional<HighlightPass> highlight_pass_;
  Program light_program_ = light_program();
  Program marker_program_ = marker_program();
  Name no_vertices_ = make_vertex_array();
  Name markers_ = make_buffer();

  // All have the target's size. A coarse picture takes their lower left part.
  glm::ivec2 size_{};
  Name surface_;
  Name light_;
  Name mean_;
  Name color_;
  Name target_;
  Name trace_framebuffer_;
  Name color_framebuffer_;
  Name target_framebuffer_;

  std::optional<Sight> last_sight_;
  double ms_a_pixel_ = 0;
  int coarseness_ = 1;
  int samples_ = 0;  ///< At full size.
  int next_row_ = 0;
};

}  // namespace voxhood::view
