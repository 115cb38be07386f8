// Mean colours by brute force: many points on each triangle, each of which reads one texel.
#pragma once

#include <cmath>
#include <glm/glm.hpp>
#include <map>
#include <memory>

#include "voxhood/io/mesh.hpp"
#include "voxhood/voxhood.hpp"

namespace voxhood::test {

inline glm::dvec4 linear_color(Color color) {
  const auto decoded = [](double share) {
    return share <= 0.04045 ? share / 12.92 : std::pow((share + 0.055) / 1.055, 2.4);
  };
  return {decoded(color.red / 255.0), decoded(color.green / 255.0), decoded(color.blue / 255.0),
          color.alpha / 255.0};
}

/// An image of texel_at(x, y), which the mesh owns.
template <class TexelAt>
ImageView add_image(io::Mesh& mesh, std::uint32_t width, std::uint32_t height, TexelAt texel_at) {
  const auto texels = std::make_shared<std::vector<Color>>();
  for (std::uint32_t y = 0; y < height; ++y) {
    for (std::uint32_t x = 0; x < width; ++x) texels->push_back(texel_at(x, y));
  }
  mesh.appearance.texels.emplace_back(texels);
  return {texels->data(), width, height};
}

/// Each voxel's colour, of a grid with the channels `voxels` and `colors`.
inline std::map<Int3, Color> color_map_of(const Grid& grid) {
  const Attributes attributes = read_attributes(grid);
  std::map<Int3, Color> colors;
  for (std::uint32_t index = 0; index < attributes.index_count; ++index) {
    colors[attributes.voxels[index]] = attributes.colors[index];
  }
  return colors;
}

struct SampledColor {
  glm::dvec3 premultiplied{0};
  double opaque_area = 0;
  double area = 0;
};

inline glm::dvec4 texel_under(const Material& material, glm::dvec2 place) {
  const auto texel = [](double coordinate, std::uint32_t size, Wrap wrap) {
    if (wrap == Wrap::repeat) coordinate -= std::floor(coordinate);
    if (wrap == Wrap::mirror) coordinate = std::abs(std::remainder(coordinate, 2));
    return static_cast<std::size_t>(std::clamp(coordinate * size, 0.0, size - 1.0));
  };
  const auto& map = material.uv_transform;
  const ImageView& image = material.image;
  const std::size_t x = texel(map[0] * place.x + map[1] * place.y + map[2], image.width, material.wrap_u);
  const std::size_t y = texel(map[3] * place.x + map[4] * place.y + map[5], image.height, material.wrap_v);
  return linear_color(image.texels[y * image.width + x]);
}

/// For voxels of size 1, and a mesh whose triangles all have a material and `tex_coord_indices`.
inline std::map<Int3, SampledColor> sampled_colors(const io::Mesh& mesh, int samples_a_triangle) {
  std::map<Int3, SampledColor> voxels;
  const io::Appearance& appearance = mesh.appearance;
  for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
    const Material& material = appearance.materials[appearance.triangle_materials[first / 3]];
    glm::dmat3 positions;
    glm::dmat3x2 places;
    glm::dmat3x4 colors;
    for (int corner = 0; corner < 3; ++corner) {
      const std::size_t at = first + static_cast<std::size_t>(corner);
      const Double3 position = mesh.vertices[mesh.indices[at]];
      const TexCoord place = appearance.tex_coords[appearance.tex_coord_indices[at]];
      positions[corner] = {position.x, position.y, position.z};
      places[corner] = {place.u, place.v};
      colors[corner] = mesh.colors.empty() ? glm::dvec4(1) : linear_color(mesh.colors[mesh.indices[at]]);
    }
    const double area = glm::length(glm::cross(positions[1] - positions[0], positions[2] - positions[0])) / 2;
    const glm::dvec4 tint(material.color[0], material.color[1], material.color[2], material.color[3]);
    for (int sample = 0; sample < samples_a_triangle; ++sample) {
      // A Fibonacci lattice, folded into the triangle.
      glm::dvec2 point((sample + 0.5) / samples_a_triangle, glm::fract(sample * 0.6180339887498949));
      if (point.x + point.y > 1) point = 1.0 - point;
      const glm::dvec3 weights(1 - point.x - point.y, point);
      glm::dvec4 color = tint * (colors * weights);
      if (material.image.texels != nullptr) color *= texel_under(material, places * weights);
      if (material.alpha_mode != AlphaMode::blend) {
        color.a = material.alpha_mode == AlphaMode::opaque || color.a >= material.alpha_cutoff ? 1 : 0;
      }
      // This form keeps a point exactly in a plane of whole coordinates.
      const glm::ivec3 voxel(glm::floor(positions[0] + (positions[1] - positions[0]) * point.x +
                                        (positions[2] - positions[0]) * point.y));
      SampledColor& sum = voxels[{voxel.x, voxel.y, voxel.z}];
      const double share = area / samples_a_triangle;
      sum = {sum.premultiplied + glm::dvec3(color) * color.a * share, sum.opaque_area + color.a * share,
             sum.area + share};
    }
  }
  return voxels;
}

}  // namespace voxhood::test
