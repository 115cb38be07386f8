#include "mesh_pass.hpp"

namespace voxhood::view {
namespace {

/// As field_surface.glsl declares it.
constexpr GLuint kMeshImageUnit = 1;

}  // namespace

MeshPass::MeshPass() {
  glEnableVertexArrayAttrib(layout_, 0);
  glVertexArrayAttribFormat(layout_, 0, 3, GL_FLOAT, GL_FALSE, 0);
}

void MeshPass::draw(const Sight& sight, glm::ivec2 size, glm::vec2 jitter) {
  if (std::exchange(image_size_, sight.size) != sight.size) {
    image_ = make_texture(GL_RGBA32F, sight.size);
    depth_ = make_texture(GL_DEPTH_COMPONENT32F, sight.size);
    framebuffer_ = make_framebuffer({image_});
    glNamedFramebufferTexture(framebuffer_, GL_DEPTH_ATTACHMENT, depth_, 0);
  }
  start_raster(framebuffer_, size);

  const glm::mat3 lens = sight.lens();
  const auto resolution = static_cast<float>(sight.moment->voxelization.resolution);
  program_.use();
  program_.set("resolution", resolution);
  program_.set("eye", sight.camera.eye() * resolution);
  program_.set("to_screen", to_screen(lens, size, jitter));
  program_.set("clip", sight.clipping_plane());
  program_.set("voxel_pixels", static_cast<float>(size.y) / (2 * glm::length(lens[1])));

  const DrawnMesh& mesh = sight.moment->mesh;
  glVertexArrayVertexBuffer(layout_, 0, mesh.vertices, 0, sizeof(Float3));
  glVertexArrayElementBuffer(layout_, mesh.indices);
  glBindVertexArray(layout_);
  glEnable(GL_DEPTH_TEST);
  glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(3 * mesh.triangle_count), GL_UNSIGNED_INT, nullptr);
  glDisable(GL_DEPTH_TEST);
  glBindTextureUnit(kMeshImageUnit, image_);
}

}  // namespace voxhood::view
