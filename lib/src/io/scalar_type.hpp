// Binary numbers whose type a file's header names.
#pragma once

#include <cstdint>

#include "io/bytes.hpp"

namespace voxhood::detail {

// clang-format off
enum class ScalarType : std::uint8_t { int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float64 };
// clang-format on

constexpr std::size_t scalar_bytes(ScalarType type) {
  return type == ScalarType::float32 ? 4
                                     : std::min(std::size_t{1} << static_cast<int>(type) / 2, std::size_t{8});
}

/// The caller has made sure that the bytes are there.
inline double scalar_at(std::string_view bytes, std::size_t offset, ScalarType type,
                        bool is_big_endian = false) {
  const auto as = [&]<class Value>(Value) {
    return static_cast<double>(value_at<Value>(bytes, offset, is_big_endian));
  };
  // clang-format off
  switch (type) {
    case ScalarType::int8: return as(std::int8_t{});
    case ScalarType::uint8: return as(std::uint8_t{});
    case ScalarType::int16: return as(std::int16_t{});
    case ScalarType::uint16: return as(std::uint16_t{});
    case ScalarType::int32: return as(std::int32_t{});
    case ScalarType::uint32: return as(std::uint32_t{});
    case ScalarType::int64: return as(std::int64_t{});
    case ScalarType::uint64: return as(std::uint64_t{});
    case ScalarType::float32: return as(float{});
    default: return as(double{});
  }
  // clang-format on
}

}  // namespace voxhood::detail
