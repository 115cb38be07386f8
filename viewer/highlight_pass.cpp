#include "highlight_pass.hpp"

#include "models.hpp"
#include "palette.hpp"

namespace voxhood::view {
namespace {

/// How many voxels the surface that is shown may lie in front of its triangle, along a slanted ray.
constexpr float kSurfaceSlack = 3;

}  // namespace

HighlightPass::HighlightPass() {
  glEnableVertexArrayAttrib(layout_, 0);
  glVertexArrayAttribFormat(layout_, 0, 3, GL_FLOAT, GL_FALSE, offsetof(Vertex, position));
}

void HighlightPass::draw(const Sight& sight, GLuint scene, glm::vec2 pixel_scale) const {
  const Voxelization& shown = sight.moment->voxelization;
  const auto resolution = static_cast<float>(shown.resolution);
  const float offset = shown.view == View::mesh ? std::max(shown.offset, 0.0F) : 0;
  program_.use();
  program_.set("eye", sight.camera.eye());
  program_.set("to_screen", glm::inverse(sight.lens()));
  program_.set("clip", sight.clipping_plane() / glm::vec4(1, 1, 1, resolution));
  program_.set("slack", (kSurfaceSlack + offset) / resolution);
  program_.set("pixel_scale", pixel_scale);
  glBindTextureUnit(0, scene);
  glBindVertexArray(layout_);
  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  glPointSize(std::max(2.0F, static_cast<float>(sight.size.y) / 300));

  for (const Highlight& highlight : sight.moment->highlights) {
    program_.set("turn", glm::mat3(highlight.transform));
    program_.set("place", glm::vec3(highlight.transform[3]));
    glVertexArrayVertexBuffer(layout_, 0, highlight.vertices, 0, sizeof(Vertex));
    glVertexArrayElementBuffer(layout_, highlight.indices);
    const auto draw_as = [&](GLenum mode, float opacity) {
      glPolygonMode(GL_FRONT_AND_BACK, mode);
      program_.set("color", glm::vec4(kIntersectionColor, opacity));
      glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(highlight.index_count), GL_UNSIGNED_INT, nullptr);
    };
    // Their corners show the triangles that are smaller than a pixel.
    draw_as(GL_POINT, 1);
    draw_as(GL_LINE, 1);
    draw_as(GL_FILL, 0.6F);
  }
  glDisable(GL_BLEND);
}

}  // namespace voxhood::view
