// Copies rows of numbers from any strides and type to others.
#pragma once

#include <cstddef>
#include <cstdint>

#include "voxhood/detail/exec/context.hpp"
#include "voxhood/layer_info.hpp"

namespace voxhood::python {

/// Rows that lie along any number of axes, and count through them as a C array's do. Strides are in bytes.
struct SourceRows {
  static constexpr std::uint32_t kMaxAxes = 8;
  static constexpr std::size_t kMaxOwnBytes = 128;

  const std::byte* first = nullptr;  ///< Null if the numbers are in `own`.
  ScalarType scalar = ScalarType::float64;
  std::int64_t column_stride = 0;
  std::uint32_t axes = 1;
  std::int64_t extents[kMaxAxes] = {};
  std::int64_t strides[kMaxAxes] = {};

  /// A few numbers from the host, which travel with the launch so that a graph can capture them.
  alignas(8) std::byte own[kMaxOwnBytes] = {};
};

struct TargetRows {
  std::byte* first;
  ScalarType scalar;
  std::uint32_t width;
  std::size_t stride;
};

/// Integers are clamped to a narrower type. Reals never become integers.
void convert(const detail::Context& context, std::size_t rows, const SourceRows& source,
             const TargetRows& target);

}  // namespace voxhood::python
