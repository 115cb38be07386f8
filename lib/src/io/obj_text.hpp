// tinyobjloader reads whatever it does not understand as zero, so it only gets text that was checked here.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "io/loose_colors.hpp"
#include "io/progress.hpp"

namespace voxhood::detail {

struct CleanObj {
  std::string text;                     ///< Only `v x y z` and `f a b c ...` lines.
  std::vector<std::size_t> face_lines;  ///< Where each face starts in the file, counted from 1.
  std::size_t vertices = 0;
  std::vector<LooseColor> colors;  ///< Up to the last vertex that has one.
};

/// Drops comments and other statements, joins continued lines, and spells each number in one way.
CleanObj clean_obj(std::string_view text, Progress& progress);

}  // namespace voxhood::detail
