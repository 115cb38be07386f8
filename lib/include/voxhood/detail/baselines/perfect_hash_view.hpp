// Lefebvre and Hoppe, "Perfect Spatial Hashing" (2006). US patent 7,619,623 was granted on the method.
#pragma once

#include <cstdint>

#include "voxhood/baselines/keys.hpp"
#include "voxhood/detail/baselines/key_value.hpp"
#include "voxhood/lookup.hpp"

namespace voxhood::detail {

/// A cubic table whose coordinates wrap around.
class Torus {
 public:
  constexpr Torus() : Torus(1) {}
  constexpr explicit Torus(std::uint32_t side) : side_(side), reciprocal_((1U << 31) / side + 1) {}

  [[nodiscard]] VOXHOOD_HD constexpr std::uint32_t side() const { return side_; }
  [[nodiscard]] VOXHOOD_HD constexpr std::uint32_t volume() const { return side_ * side_ * side_; }

  /// The remainder by the side, without a division. For coordinates from 0 to 2^16.
  [[nodiscard]] VOXHOOD_HD constexpr std::uint32_t wrap(std::int32_t coordinate) const {
    const auto value = static_cast<std::uint32_t>(coordinate);
    return value - scale_hash(2 * value, reciprocal_) * side_;
  }

  [[nodiscard]] VOXHOOD_HD constexpr std::uint32_t index_of(Int3 cell) const {
    return wrap(cell.x) + side_ * (wrap(cell.y) + side_ * wrap(cell.z));
  }

 private:
  std::uint32_t side_;
  std::uint32_t reciprocal_;
};

/// h(p) = (p mod m + scale * offset[p mod r]) mod m on each axis, where p is packed_cell(key).
struct PerfectHashFunction {
  Torus table;         ///< Its side is m.
  Torus offset_table;  ///< Its side is r.
  std::int32_t scale = 1;

  /// `offset` has 8 bits for each axis, x lowest.
  [[nodiscard]] VOXHOOD_HD constexpr std::uint32_t slot_of(Int3 cell, std::uint32_t offset) const {
    const auto along = [&, this](int axis) {
      return scale * static_cast<std::int32_t>(offset >> 8 * axis & 255);
    };
    return table.index_of({cell.x + along(0), cell.y + along(1), cell.z + along(2)});
  }
};

/// Two reads a lookup. A slot's key is its position tag; an unused slot repeats an entry that lies elsewhere.
template <class Value>
struct PerfectHashView {
  PerfectHashFunction function;
  const std::uint32_t* offsets = nullptr;
  const KeyValue<Value>* slots = nullptr;  ///< Null if the table is empty.

  [[nodiscard]] VOXHOOD_HD Lookup<Value> find(std::uint32_t key) const {
    if (slots == nullptr) return {};
    const Int3 cell = baselines::packed_cell(key);
    const std::uint32_t offset = load_constant(offsets + function.offset_table.index_of(cell));
    const KeyValue<Value> slot = load_constant(slots + function.slot_of(cell, offset));
    return {slot.key == key, slot.key == key ? slot.value : 0, 2};
  }
};

}  // namespace voxhood::detail
