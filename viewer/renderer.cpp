#include "renderer.hpp"

#include "palette.hpp"

namespace voxhood::view {
namespace {

constexpr glm::vec3 kSun{-0.42F, 0.78F, 0.464F};
constexpr int kMostCoarseness = 8;

glm::ivec2 groups_for(glm::ivec2 pixels) { return (pixels + 7) / 8; }

}  // namespace

void Renderer::draw(const Sight& sight, StageTimes& times) {
  if (sight.size != size_) resize(sight.size);
  glBindVertexArray(no_vertices_);
  glBindImageTexture(0, surface_, 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA16F);
  glBindImageTexture(1, light_, 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA32F);
  glBindImageTexture(2, mean_, 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA32F);
  glBindImageTexture(3, color_, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
  if (settings_.stage == ShaderStage::automatic) choose_stage(sight, times);
  if (sight != last_sight_) {
    draw_moving(sight, times);
  } else if (!is_refined()) {
    refine(sight, times);
  }
  last_sight_ = sight;

  const glm::ivec2 drawn = size_at(coarseness_);
  glBlitNamedFramebuffer(color_framebuffer_, target_framebuffer_, 0, 0, drawn.x, drawn.y, 0, 0, size_.x,
                         size_.y, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  glBindFramebuffer(GL_FRAMEBUFFER, target_framebuffer_);
  glViewport(0, 0, size_.x, size_.y);
  // The left half is the originals'.
  glScissor(size_.x / 2, 0, size_.x, size_.y);
  if (sight.split > 0) glEnable(GL_SCISSOR_TEST);
  draw_highlights(sight);
  draw_markers(sight, sight.moment->shared_voxels, kSharedColor, /*glows=*/true);
  draw_markers(sight, sight.moment->spheres, kSphereColor, /*glows=*/false);
  draw_markers(sight, sight.moment->contacts, kContactColor, /*glows=*/true);
  glDisable(GL_SCISSOR_TEST);
  times.finish(Stage::shade);
}

void Renderer::resize(glm::ivec2 size) {
  size_ = size;
  surface_ = make_texture(GL_RGBA16F, size);
  light_ = make_texture(GL_RGBA32F, size);
  mean_ = make_texture(GL_RGBA32F, size);
  color_ = make_texture(GL_RGBA8, size);
  target_ = make_texture(GL_RGBA8, size);
  trace_framebuffer_ = make_framebuffer({surface_, light_});
  color_framebuffer_ = make_framebuffer({color_});
  target_framebuffer_ = make_framebuffer({target_});
}

/// A data-centre GPU runs fragment shaders on only a few of its multiprocessors.
void Renderer::choose_stage(const Sight& sight, StageTimes& times) {
  const auto time_of = [&](ShaderStage stage) {
    settings_.stage = stage;
    // The first run compiles.
    for (int run = 0; run < 2; ++run) trace(sight, size_, {0, size_.y}, times);
    return ms_a_pixel_;
  };
  const bool prefers_compute =
      !is_software_renderer() && 2 * time_of(ShaderStage::compute) < time_of(ShaderStage::fragment);
  settings_.stage = prefers_compute ? ShaderStage::compute : ShaderStage::fragment;
}

void Renderer::draw_moving(const Sight& sight, StageTimes& times) {
  const double wanted = std::sqrt(ms_a_pixel_ * size_.x * size_.y / settings_.budget_ms);
  int coarseness = static_cast<int>(std::clamp<double>(std::ceil(wanted), 1, kMostCoarseness));
  // Keeping to the last choice near its limit stops the picture from flickering.
  if (coarseness + 1 == coarseness_ && wanted > coarseness - 0.3) coarseness = coarseness_;
  if (ms_a_pixel_ == 0 && std::isfinite(settings_.budget_ms)) coarseness = kMostCoarseness;
  samples_ = 0;
  next_row_ = 0;
  trace(sight, size_at(coarseness), {0, size_at(coarseness).y}, times);
  light(coarseness);
}

void Renderer::refine(const Sight& sight, StageTimes& times) {
  const double rows =
      std::clamp<double>(settings_.budget_ms / (ms_a_pixel_ * size_.x), 8, std::max(size_.y, 8));
  const int end = std::min(next_row_ + static_cast<int>(rows), size_.y);
  // Rows of sky say little about the rest.
  const double estimate = ms_a_pixel_;
  trace(sight, size_, {next_row_, end}, times);
  ms_a_pixel_ = estimate;
  next_row_ = end % size_.y;
  if (next_row_ == 0) light(1);
}

void Renderer::trace(const Sight& sight, glm::ivec2 size, glm::ivec2 rows, StageTimes& times) {
  const bool is_compute = settings_.stage == ShaderStage::compute;
  std::optional<Program>& program = trace_programs_[{sight.variant(), settings_.stage}];
  if (!program) program = trace_program(sight.variant(), is_compute);
  // The R2 sequence, from the pixel's centre on.
  const glm::vec2 jitter = glm::fract(0.5F + static_cast<float>(samples_) * glm::vec2(0.754878F, 0.569840F));
  const Voxelization& shown = sight.moment->voxelization;
  if (rows.x == 0) rasterize(sight, size, jitter, times);
  sight.apply(*program);
  program->set("size", size);
  program->set("rows", rows);
  program->set("jitter", jitter);
  program->set("resolution", static_cast<float>(shown.resolution));
  program->set("offset", shown.view == View::mesh ? shown.offset : 0.0F);
  program->set("slice_colors", kSliceColors);
  program->set("sun", kSun);
  program->set("coloring", static_cast<int>(sight.look.coloring));
  program->set("casts_shadows", sight.look.has_shadows);
  program->set("casts_occlusion", sight.look.has_occlusion);
  program->set("ramp", kRamp);
  program->set("instance_colors", kInstanceColors);
  if (is_compute) {
    program->dispatch(groups_for({size.x, rows.y - rows.x}));
  } else {
    program->use();
    glBindFramebuffer(GL_FRAMEBUFFER, trace_framebuffer_);
    glViewport(0, rows.x, size.x, rows.y - rows.x);
    glDrawArrays(GL_TRIANGLES, 0, 3);
  }
  ms_a_pixel_ = times.finish(Stage::cast_rays) / (size.x * (rows.y - rows.x));
}

void Renderer::rasterize(const Sight& sight, glm::ivec2 size, glm::vec2 jitter, StageTimes& times) {
  const bool has_mesh = sight.moment->voxelization.view == View::mesh;
  const bool has_originals = sight.split > 0;
  if (!has_mesh && !has_originals) return;
  if (has_mesh) (mesh_pass_ ? *mesh_pass_ : mesh_pass_.emplace()).draw(sight, size, jitter);
  if (has_originals) (original_pass_ ? *original_pass_ : original_pass_.emplace()).draw(sight, size, jitter);
  glBindVertexArray(no_vertices_);
  // Triangles cost the same at any size, so they stay out of the time that chooses one.
  times.finish(Stage::shade);
}

void Renderer::light(int coarseness) {
  coarseness_ = coarseness;
  light_program_.set("size", size_at(coarseness));
  light_program_.set("earlier_samples", samples_);
  light_program_.dispatch(groups_for(size_at(coarseness)));
  if (coarseness == 1) ++samples_;
}

void Renderer::draw_highlights(const Sight& sight) {
  if (sight.moment->highlights.empty()) return;
  if (!highlight_pass_) highlight_pass_.emplace();
  highlight_pass_->draw(sight, mean_, pixel_scale());
  glBindVertexArray(no_vertices_);
}

void Renderer::draw_markers(const Sight& sight, Markers markers, glm::vec3 color, bool glows) {
  if (markers.empty()) return;
  const glm::vec3 eye = sight.camera.eye();
  if (!glows) {
    std::ranges::sort(markers, std::greater{},
                      [&](glm::vec4 marker) { return glm::distance(glm::vec3(marker), eye); });
  }
  fill(markers_, markers);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, kSourceBinding, markers_);
  glBindTextureUnit(0, mean_);
  marker_program_.use();
  marker_program_.set("eye", eye);
  marker_program_.set("lens", sight.lens());
  const auto resolution = static_cast<float>(sight.moment->voxelization.resolution);
  marker_program_.set("clip", sight.clipping_plane() / glm::vec4(1, 1, 1, resolution));
  marker_program_.set("glows", glows);
  marker_program_.set("least_radius", 3 * glm::length(sight.lens()[1]) / static_cast<float>(size_.y));
  marker_program_.set("pixel_scale", pixel_scale());
  marker_program_.set("color", color);
  marker_program_.set("sun", kSun);
  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(6 * markers.size()));
  glDisable(GL_BLEND);
}

}  // namespace voxhood::view
