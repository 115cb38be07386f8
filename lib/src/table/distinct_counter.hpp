// HyperLogLog (Flajolet, Fusy, Gandouet and Meunier 2007): counts the bricks that did not fit.
#pragma once

#include <cstdint>

#include "voxhood/detail/exec/atomics.hpp"
#include "voxhood/detail/table/brick.hpp"

namespace voxhood::detail {

/// Starts empty when zeroed.
struct DistinctCounter {
  static constexpr std::uint32_t kIndexBits = 10;
  static constexpr std::uint32_t kRegisters = 1U << kIndexBits;

  std::uint32_t ranks[kRegisters];

  /// Any number of threads may add at once.
  VOXHOOD_HD void add(Order order) {
    // Rehash, because the entries that overflow come from crowded ranges of the table's own hash.
    const std::uint32_t hash = mix(hash_in(order) + static_cast<std::uint32_t>(order) * 0x2c1b3c6dU);
    const std::uint32_t stopped = hash | 1U << (32 - kIndexBits);
    const std::uint32_t rank = count_bits(stopped ^ (stopped - 1));
    std::uint32_t& highest = ranks[hash >> (32 - kIndexBits)];
    if (atomic_load(highest) < rank) atomic_max(highest, rank);
  }

  /// The estimate plus a quarter, which is over six standard errors. The usual correction for small counts
  /// is left out, because without it they only come out too high.
  [[nodiscard]] VOXHOOD_HD std::uint64_t upper_estimate() const {
    std::uint64_t scaled_sum = 0;
    for (const std::uint32_t rank : ranks) scaled_sum += std::uint64_t{1} << (32 - rank);
    constexpr double kNumerator = 1.25 * 0.7205 * kRegisters * kRegisters * 0x1p32;
    return static_cast<std::uint64_t>(kNumerator / static_cast<double>(scaled_sum));
  }

  /// The estimate minus the same margin.
  [[nodiscard]] VOXHOOD_HD std::uint64_t lower_estimate() const { return upper_estimate() * 3 / 5; }
};

}  // namespace voxhood::detail
