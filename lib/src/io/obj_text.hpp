// tinyobjloader reads whatever it does not understand as zero, so it only gets text that was checked here.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace voxhood::detail {

struct CleanObj {
  std::string text;                     ///< Only `v x y z` and `f a b c ...` lines.
  std::vector<std::size_t> face_lines;  ///< Where each face starts in the file, counted from 1.
};

/// Drops a byte-order mark, comments and other statements, and joins continued lines.
CleanObj clean_obj(std::string_view file);

[[noreturn]] void refuse_line(std::size_t line, const std::string& cause);

}  // namespace voxhood::detail
