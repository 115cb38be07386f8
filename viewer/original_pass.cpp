#include "original_pass.hpp"

namespace voxhood::view {
namespace {

/// As trace.glsl declares them.
constexpr GLuint kOriginalShapeUnit = 2;
constexpr GLuint kOriginalColorUnit = 3;

}  // namespace

void OriginalPass::draw(const Sight& sight, glm::ivec2 size, glm::vec2 jitter) {
  if (std::exchange(image_size_, sight.size) != sight.size) {
    shape_ = make_texture(GL_RGBA32F, sight.size);
    color_ = make_texture(GL_RGBA8, sight.size);
    depth_ = make_texture(GL_DEPTH_COMPONENT32F, sight.size);
    framebuffer_ = make_framebuffer({shape_, color_});
    glNamedFramebufferTexture(framebuffer_, GL_DEPTH_ATTACHMENT, depth_, 0);
  }
  start_raster(framebuffer_, size);

  const auto resolution = static_cast<float>(sight.moment->voxelization.resolution);
  program_.use();
  program_.set("eye", sight.camera.eye() * resolution);
  program_.set("to_screen", to_screen(sight.lens_of_originals(), size, jitter));
  program_.set("clip", sight.clipping_plane());
  program_.set("jitter", jitter);
  glPointSize(2);
  glEnable(GL_DEPTH_TEST);
  for (const PosedOriginal& posed : sight.moment->originals) {
    program_.set("turn", glm::mat3(posed.transform) * resolution);
    program_.set("place", glm::vec3(posed.transform[3]) * resolution);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, kSourceBinding, posed.vertices);
    posed.original->draw(program_);
  }
  glDisable(GL_DEPTH_TEST);
  glBindTextureUnit(kOriginalShapeUnit, shape_);
  glBindTextureUnit(kOriginalColorUnit, color_);
}

}  // namespace voxhood::view
