#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "io/scalar_type.hpp"

namespace voxhood::detail {

enum class PcdData : std::uint8_t { ascii, binary, compressed };

struct PcdField {
  ScalarType type{};
  std::size_t column = 0;  ///< The values before it in a point.
  std::size_t offset = 0;  ///< The bytes before it in a point.
  std::size_t bytes = 0;   ///< Of all its values.
};

struct PcdHeader {
  PcdData data = PcdData::ascii;
  std::uint64_t points = 0;
  std::size_t point_columns = 0;
  std::size_t point_bytes = 0;
  std::array<PcdField, 3> position{};
  std::optional<PcdField> color;  ///< Four bytes: blue, green, red and alpha.
  bool has_alpha = false;
  std::size_t lines = 0;
  std::size_t bytes = 0;
};

/// Throws unless the points have x, y and z, and are within the limits.
PcdHeader parse_pcd_header(std::string_view file);

}  // namespace voxhood::detail
