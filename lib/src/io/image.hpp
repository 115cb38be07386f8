#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "voxhood/material.hpp"

namespace voxhood::detail {

struct Image {
  std::shared_ptr<const std::vector<Color>> texels;  ///< From the top row down.
  ImageView view;
};

/// Decodes a whole PNG, JPEG, BMP or TGA file. Throws an Error that gives the cause.
Image decode_image(std::string_view file);

}  // namespace voxhood::detail
