#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "voxhood/material.hpp"
#include "voxhood/spans.hpp"

namespace voxhood::io {

/// Owns what an AppearanceView borrows, in host memory. Copies share the images.
struct Appearance {
  std::vector<Material> materials{};
  std::vector<std::uint32_t> triangle_materials{};
  std::vector<TexCoord> tex_coords{};
  std::vector<std::uint32_t> tex_coord_indices{};

  /// The texels that the materials' images point to.
  std::vector<std::shared_ptr<const std::vector<Color>>> texels{};

  [[nodiscard]] AppearanceView view() const {
    return {materials, triangle_materials, tex_coords, tex_coord_indices};
  }
};

}  // namespace voxhood::io
