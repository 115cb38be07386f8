// Running totals of one scalar of many values, for each Reduction but `first`. The scalar's type is known
// only at run time, so there is one total for all integers and one for all floats.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "layers/raw_memory.hpp"
#include "voxhood/layer_info.hpp"

namespace voxhood::detail {

/// Summing in doubles rounds a float's sum and mean only once. There is one addition for each value read from
/// memory, so even a GeForce's slow doubles are not the bottleneck.
struct FloatTotal {
  double value;

  VOXHOOD_HD static FloatTotal load(ScalarType type, const std::byte* element, std::uint32_t component) {
    return {type == ScalarType::float32 ? load_raw<float>(element, component)
                                        : load_raw<double>(element, component)};
  }

  [[nodiscard]] VOXHOOD_HD FloatTotal joined(FloatTotal other, Reduction reduction) const {
    if (reduction == Reduction::min) return std::isnan(value) || other.value < value ? other : *this;
    if (reduction == Reduction::max) return std::isnan(value) || other.value > value ? other : *this;
    return {value + other.value};
  }

  VOXHOOD_HD void store(ScalarType type, std::byte* element, std::uint32_t component,
                        std::uint32_t divisor) const {
    const double result = divisor == 1 ? value : value / divisor;
    // The back ends produce different NaNs, so store a canonical one.
    if (type == ScalarType::float32 && std::isnan(result)) {
      store_raw(element, component, std::uint32_t{0x7fc0'0000});
    } else if (type == ScalarType::float32) {
      store_raw(element, component, static_cast<float>(result));
    } else if (std::isnan(result)) {
      store_raw(element, component, std::uint64_t{0x7ff8'0000'0000'0000});
    } else {
      store_raw(element, component, result);
    }
  }
};

/// high * 2^32 + low. The halves are summed apart, so 2^31 values of 64 bits cannot overflow.
struct IntegerTotal {
  std::int64_t high;
  std::uint64_t low;

  VOXHOOD_HD static IntegerTotal load(ScalarType type, const std::byte* element, std::uint32_t component) {
    switch (type) {
      case ScalarType::int8:
        return of<std::int64_t>(load_raw<std::int8_t>(element, component));
      case ScalarType::uint8:
        return of<std::int64_t>(load_raw<std::uint8_t>(element, component));
      case ScalarType::int16:
        return of<std::int64_t>(load_raw<std::int16_t>(element, component));
      case ScalarType::uint16:
        return of<std::int64_t>(load_raw<std::uint16_t>(element, component));
      case ScalarType::int32:
        return of<std::int64_t>(load_raw<std::int32_t>(element, component));
      case ScalarType::uint32:
        return of<std::int64_t>(load_raw<std::uint32_t>(element, component));
      case ScalarType::int64:
        return of(load_raw<std::int64_t>(element, component));
      default:
        return of(load_raw<std::uint64_t>(element, component));
    }
  }

  [[nodiscard]] VOXHOOD_HD IntegerTotal joined(IntegerTotal other, Reduction reduction) const {
    const bool is_other_less = other.high < high || (other.high == high && other.low < low);
    if (reduction == Reduction::min) return is_other_less ? other : *this;
    if (reduction == Reduction::max) return is_other_less ? *this : other;
    return {high + other.high, low + other.low};
  }

  VOXHOOD_HD void store(ScalarType type, std::byte* element, std::uint32_t component,
                        std::uint32_t divisor) const {
    const std::uint64_t result =
        divisor == 1 ? (static_cast<std::uint64_t>(high) << 32) + low : rounded_quotient(divisor);
    if (type <= ScalarType::uint8) {
      store_raw(element, component, static_cast<std::uint8_t>(result));
    } else if (type <= ScalarType::uint16) {
      store_raw(element, component, static_cast<std::uint16_t>(result));
    } else if (type <= ScalarType::uint32) {
      store_raw(element, component, static_cast<std::uint32_t>(result));
    } else {
      store_raw(element, component, result);
    }
  }

 private:
  template <class Integer>
  VOXHOOD_HD static IntegerTotal of(Integer value) {
    return {static_cast<std::int64_t>(value >> 32), static_cast<std::uint32_t>(value)};
  }

  /// Long division, modulo 2^64.
  [[nodiscard]] VOXHOOD_HD std::uint64_t rounded_quotient(std::uint32_t divisor) const {
    const std::int64_t remainder = (high % divisor + divisor) % divisor;
    const std::int64_t upper = (high - remainder) / divisor;
    return (static_cast<std::uint64_t>(upper) << 32) +
           ((static_cast<std::uint64_t>(remainder) << 32) + low + divisor / 2) / divisor;
  }
};

}  // namespace voxhood::detail
