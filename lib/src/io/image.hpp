#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "voxhood/material.hpp"

namespace voxhood::detail {

struct Image {
  std::shared_ptr<const std::vector<Color>> texels;  ///< From the top row down.
  ImageView view;
};

/// The sums over one model's images so far. The limits that docs/gltf.md states apply to them.
struct ImageTotals {
  std::uint64_t bytes = 0;
  std::uint64_t texels = 0;
};

/// Decodes a whole PNG, JPEG, BMP or TGA file, and adds it to the totals. Throws an Error that gives the
/// cause.
Image decode_image(std::string_view file, ImageTotals& totals);

/// For a model's only image.
inline Image decode_image(std::string_view file) {
  ImageTotals totals;
  return decode_image(file, totals);
}

}  // namespace voxhood::detail
