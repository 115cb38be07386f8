#pragma once

#include <cmath>
#include <cstdint>

#include "voxhood/detail/exec/portable.hpp"

namespace voxhood::detail {

/// A signed integer of 128 bits, which not every compiler has. Its arithmetic wraps.
struct Wide {
  std::uint64_t low;
  std::uint64_t high;

  /// value * 2^shift, for a shift below 64.
  VOXHOOD_HD static constexpr Wide of(std::int64_t value, std::uint32_t shift = 0) {
    return {static_cast<std::uint64_t>(value) << shift,
            static_cast<std::uint64_t>(value >> 1 >> (63 - shift))};
  }

  VOXHOOD_HD friend constexpr Wide operator+(Wide a, Wide b) {
    const std::uint64_t sum = a.low + b.low;
    return {sum, a.high + b.high + (sum < a.low ? 1 : 0)};
  }

  VOXHOOD_HD friend constexpr Wide operator-(Wide a, Wide b) {
    return {a.low - b.low, a.high - b.high - (a.low < b.low ? 1 : 0)};
  }

  VOXHOOD_HD friend constexpr Wide operator*(Wide a, std::int32_t factor) {
    const std::int64_t by = factor;
    return of(static_cast<std::int64_t>(a.low & 0xffff'ffff) * by) +
           of(static_cast<std::int64_t>(a.low >> 32) * by, 32) +
           Wide{0, a.high * static_cast<std::uint64_t>(by)};
  }

  [[nodiscard]] VOXHOOD_HD double to_double() const {
    const bool is_negative = high >> 63 != 0;
    const Wide size = is_negative ? Wide{} - *this : *this;
    const double value = std::fma(static_cast<double>(size.high), 0x1p64, static_cast<double>(size.low));
    return is_negative ? -value : value;
  }

  friend bool operator==(const Wide&, const Wide&) = default;
};

}  // namespace voxhood::detail
