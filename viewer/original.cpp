#include "original.hpp"

#include <array>
#include <glm/gtc/type_ptr.hpp>

namespace voxhood::view {
namespace {

struct Corner {
  std::uint32_t vertex;
  TexCoord place;  ///< In the material's image.
};

TexCoord place_of(std::size_t corner, const Model& model, const Material& material) {
  if (material.image.texels == nullptr) return {};
  const io::Appearance& appearance = model.appearance;
  const auto& indices = appearance.tex_coord_indices.empty() ? model.indices : appearance.tex_coord_indices;
  const auto [u, v] = appearance.tex_coords.at(indices.at(corner));
  const std::array<float, 6>& map = material.uv_transform;
  return {map[0] * u + map[1] * v + map[2], map[3] * u + map[4] * v + map[5]};
}

/// An image past the size that GL 4.5 promises gives every other texel.
Name texture_of(const ImageView& image) {
  constexpr std::uint32_t kMostSide = 16384;
  if (std::max(image.width, image.height) <= kMostSide) {
    return make_srgb_texture({image.width, image.height}, image.texels);
  }
  std::vector<Color> texels;
  for (std::size_t y = 0; y < image.height; y += 2) {
    for (std::size_t x = 0; x < image.width; x += 2) texels.push_back(image.texels[y * image.width + x]);
  }
  return make_srgb_texture({(image.width + 1) / 2, (image.height + 1) / 2}, texels.data());
}

GLint wrap_in_gl(Wrap wrap) {
  return std::array{GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT}.at(static_cast<std::size_t>(wrap));
}

}  // namespace

Original::Original(const Model& model) : primitive_(model.is_cloud ? GL_POINTS : GL_TRIANGLES) {
  const io::Appearance& appearance = model.appearance;
  const std::vector<Material> materials =
      appearance.materials.empty() ? std::vector<Material>(1) : appearance.materials;
  std::vector<std::vector<Corner>> by_material(materials.size());
  for (std::size_t corner = 0; corner < model.indices.size(); corner += model.is_cloud ? 3 : 1) {
    const std::size_t number =
        appearance.triangle_materials.empty() ? 0 : appearance.triangle_materials.at(corner / 3);
    by_material.at(number).push_back({model.indices[corner], place_of(corner, model, materials.at(number))});
  }

  std::vector<Corner> corners;
  for (std::size_t number = 0; number < materials.size(); ++number) {
    const ImageView& image = materials[number].image;
    Name& texture = textures_[image.texels];
    if (image.texels != nullptr && texture == 0) texture = texture_of(image);
    const std::vector<Corner>& own = by_material[number];
    batches_.push_back(
        {materials[number], texture, static_cast<GLint>(corners.size()), static_cast<GLsizei>(own.size())});
    corners.insert(corners.end(), own.begin(), own.end());
  }
  fill(corners_, corners);
  glVertexArrayVertexBuffer(layout_, 0, corners_, 0, sizeof(Corner));
  glVertexArrayAttribIFormat(layout_, 0, 1, GL_UNSIGNED_INT, offsetof(Corner, vertex));
  glVertexArrayAttribFormat(layout_, 1, 2, GL_FLOAT, GL_FALSE, offsetof(Corner, place));
  for (const GLuint attribute : {0U, 1U}) {
    glEnableVertexArrayAttrib(layout_, attribute);
    glVertexArrayAttribBinding(layout_, attribute, 0);
  }
}

void Original::draw(const Program& program) const {
  glBindVertexArray(layout_);
  program.set("is_cloud", primitive_ == GL_POINTS);
  for (const auto& [material, texture, first, count] : batches_) {
    if (texture != 0) {
      glTextureParameteri(texture, GL_TEXTURE_WRAP_S, wrap_in_gl(material.wrap_u));
      glTextureParameteri(texture, GL_TEXTURE_WRAP_T, wrap_in_gl(material.wrap_v));
    }
    glBindTextureUnit(0, texture);
    program.set("has_image", texture != 0);
    program.set("base_color", glm::make_vec4(material.color.data()));
    program.set("alpha_mode", static_cast<int>(material.alpha_mode));
    program.set("alpha_cutoff", material.alpha_cutoff);
    glDrawArrays(primitive_, first, count);
  }
}

}  // namespace voxhood::view
