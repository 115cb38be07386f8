// How a query hands out its neighbours: up to 32 at a time.
#pragma once

#include <cstdint>

#include "voxhood/vector.hpp"

namespace voxhood::detail {

/// One of the 27 copies of a query in a periodic space, as three digits in base 3.
struct PeriodicImage {
  static constexpr std::uint32_t kUnmoved = 13;

  std::uint32_t digits;

  [[nodiscard]] VOXHOOD_HD Double3 shift(const Double3& period) const {
    const auto along = [](std::uint32_t digit, double length) {
      return digit == 1 ? 0 : length * (static_cast<std::int32_t>(digit) - 1);
    };
    return {along(digits % 3, period.x), along(digits / 3 % 3, period.y), along(digits / 9, period.z)};
  }
};

/// Neighbours among consecutive ranks: bit b of the mask stands for rank `last - b`.
struct NeighborRun {
  std::uint32_t last;
  std::uint32_t mask;
  PeriodicImage image;

  /// Calls visit(rank), in ascending order, until it returns false.
  template <class Visit>
  [[nodiscard]] VOXHOOD_HD bool for_each_rank(Visit visit) const {
    for (std::uint32_t left = mask; left != 0;) {
      const std::uint32_t bit = highest_bit(left);
      left ^= 1U << bit;
      if (!visit(last - bit)) return false;
    }
    return true;
  }

  /// Drops the ranks for which keeps(rank) is false.
  template <class Predicate>
  VOXHOOD_HD void keep_if(Predicate keeps) {
    static_cast<void>(for_each_rank([&, this](std::uint32_t rank) {
      if (!keeps(rank)) mask ^= 1U << (last - rank);
      return true;
    }));
  }
};

}  // namespace voxhood::detail
