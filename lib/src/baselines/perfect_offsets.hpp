// Finding a perfect spatial hash's table sizes and offsets, on the CPU.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "voxhood/detail/baselines/perfect_hash_view.hpp"

namespace voxhood::detail {

struct PerfectOffsets {
  PerfectHashFunction function;
  std::vector<std::uint32_t> offsets;
};

struct PerfectSearch {
  bool is_compact = false;

  /// How many values an offset can take on each axis. Tests lower it, to meet scaled offsets without 2^24
  /// keys.
  std::uint32_t offset_values = 256;

  std::function<void(double)> on_progress{};
};

/// There must be keys, all different.
PerfectOffsets find_perfect_offsets(std::span<const std::uint32_t> keys, const PerfectSearch& search);

}  // namespace voxhood::detail
