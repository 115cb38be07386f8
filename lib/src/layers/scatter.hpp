// Reduces values into a layer's elements. All of it only enqueues.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "voxhood/detail/exec/strided_array.hpp"
#include "voxhood/detail/layers/layer.hpp"

namespace voxhood::detail {

/// All arrays are in the back end's memory.
struct ScatterJob {
  const Layer* layer;
  StridedArray values;
  const std::uint32_t* indices;  ///< Each value's element, or kNoIndex.
  Reduction reduction;
  std::uint64_t* left_out;  ///< Gets how many values have no element. It may be null.
};

/// Throws if the layer's elements cannot be reduced so.
void check_reduction(const Layer& layer, Reduction reduction);

std::size_t scatter_bytes(const Context& context, ElementType type, std::size_t values);

/// `scratch` needs scatter_bytes.
void scatter(const Context& context, const ScatterJob& job, std::byte* scratch);

}  // namespace voxhood::detail
