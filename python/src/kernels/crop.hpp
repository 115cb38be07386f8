// The voxels of a box, in the order of a C array that is indexed by [x, y, z].
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>

#include "arrays/call.hpp"
#include "voxhood/vector.hpp"

namespace voxhood::python {

struct Crop {
  std::array<std::int32_t, 3> start;
  std::array<std::int32_t, 3> extents;

  [[nodiscard]] Shape shape() const { return {extents[0], extents[1], extents[2]}; }
};

/// Calls visit(voxels, first) for consecutive parts of a number of equal crops, where `first` counts the
/// voxels before the part. The parts share their memory, so that a large crop needs little of it.
void for_each_part(const Call& call, const Crop& crop, std::size_t crops,
                   const std::function<void(std::span<Int3>, std::size_t)>& visit);

}  // namespace voxhood::python
