// Finding a perfect spatial hash's table sizes and offsets, on the CPU.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "voxhood/baselines/perfect_hash_view.hpp"

namespace voxhood::detail {

struct PerfectOffsets {
  baselines::PerfectHashFunction function;
  std::vector<std::uint32_t> offsets;
};

/// There must be keys, all different. `offset_values` is how many values an offset can take on each axis;
/// tests lower it, to meet scaled offsets without 2^24 keys.
PerfectOffsets find_perfect_offsets(std::span<const std::uint32_t> keys, bool is_compact,
                                    std::uint32_t offset_values = 256);

}  // namespace voxhood::detail
