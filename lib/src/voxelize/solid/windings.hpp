// For each brick in the scratch table, how often each step of its tree enters and leaves the solid.
//
// The 64 counts are binary numbers laid out in bit planes, so that one atomic XOR adds to any subset of them,
// and reveals the carries. The lowest plane is all that most bricks need. The others are in a small hash
// table.
#pragma once

#include <cstdint>

#include "raster/build_job.hpp"
#include "table/spilling_set.hpp"
#include "voxelize/solid/crossings.hpp"

namespace voxhood::detail {

/// Starts zeroed.
struct alignas(16) BrickWinding {
  struct Coarse {
    std::uint32_t base;  ///< The winding number before the first cell's step, modulo 2^32.
    std::uint32_t contents;
  };

  std::uint64_t lowest_planes[2];  ///< Leaving, then entering.
  std::uint32_t highest_plane;
  std::uint32_t parent_slot;
  union {
    std::uint32_t lines[6];  ///< At level 0: the net LineCrossings along each axis, late and then early.
    Coarse coarse;
  };
};

/// Starts zeroed.
struct alignas(16) HigherPlane {
  std::uint64_t key;
  std::uint64_t bits;
};

class Windings {
 public:
  /// There must be a BrickWinding for each scratch slot, and plane_slots_for(capacity) planes.
  Windings(const BuildJob& job, BrickWinding* bricks, HigherPlane* planes)
      : bricks_(bricks),
        planes_(planes, job.table.limits.capacity, &job.table.scratch.spill()),
        least_capacity_(&job.table.counters->min_capacity) {}

  static constexpr std::uint32_t plane_slots_for(std::uint32_t capacity) {
    return SpillingSet<HigherPlane>::slots_for(capacity);
  }

  [[nodiscard]] VOXHOOD_HD BrickWinding& operator[](std::uint32_t slot) const { return bricks_[slot]; }

  /// A BrickWinding may lie in two cache lines.
  void prefetch_for(std::uint32_t slot) const {
    prefetch(bricks_ + slot);
    prefetch(&bricks_[slot].lines[5]);
  }

  /// Counts `times` crossings for each of some cells. Any number of threads may add at once.
  VOXHOOD_HD void add(std::uint32_t slot, bool enters, std::uint64_t cells, std::uint32_t times) const {
    for (; times != 0; times &= times - 1) {
      std::uint64_t carry = cells;
      for (std::uint32_t plane = lowest_bit(times); carry != 0 && plane < 32; ++plane) {
        std::uint64_t* const bits =
            plane == 0 ? &bricks_[slot].lowest_planes[enters ? 1 : 0] : claim(slot, enters, plane);
        if (bits == nullptr) return;
        carry &= atomic_xor(*bits, carry);
      }
    }
  }

  /// How much the winding number has changed at a cell of the brick.
  [[nodiscard]] VOXHOOD_HD std::uint32_t change_at(std::uint32_t slot, std::uint32_t cell) const {
    const std::uint64_t path = path_to(cell);
    std::uint32_t change = 0;
    for (std::uint32_t plane = 0; plane <= bricks_[slot].highest_plane; ++plane) {
      change +=
          (count_bits(bits_of(slot, true, plane) & path) - count_bits(bits_of(slot, false, plane) & path))
          << plane;
    }
    return change;
  }

  /// The cells at whose first centre the winding number is not zero.
  [[nodiscard]] VOXHOOD_HD std::uint64_t inside(std::uint32_t slot, std::uint32_t base) const {
    // Most bricks have only two winding numbers. Parity then tells them apart, in all cells at once.
    const std::uint64_t entering = bits_of(slot, true, 0);
    const std::uint64_t leaving = bits_of(slot, false, 0);
    const std::uint64_t changes = entering ^ leaving;
    const std::uint64_t odd = parity_along_paths(changes);
    const bool only_rises = ((entering ^ odd) & changes) == 0;
    const bool only_falls = ((leaving ^ odd) & changes) == 0;
    if (bricks_[slot].highest_plane > 0 || !(only_rises || only_falls)) return inside_by_counting(slot, base);
    return (base != 0 ? ~odd : 0) | (base != (only_rises ? ~0U : 1U) ? odd : 0);
  }

 private:
  [[nodiscard]] VOXHOOD_HD std::uint64_t inside_by_counting(std::uint32_t slot, std::uint32_t base) const {
    std::uint32_t windings[64] = {base};
    for (std::uint32_t plane = 0; plane <= bricks_[slot].highest_plane; ++plane) {
      const std::uint64_t entering = bits_of(slot, true, plane);
      for (std::uint64_t left = entering ^ bits_of(slot, false, plane); left != 0; left &= left - 1) {
        const std::uint32_t cell = lowest_bit(left);
        windings[cell] += ((entering >> cell & 1) != 0 ? 1U : ~0U) << plane;
      }
    }
    std::uint64_t inside = windings[0] != 0 ? 1 : 0;
    VOXHOOD_UNROLL
    for (std::uint32_t cell = 1; cell < 64; ++cell) {
      windings[cell] += windings[cell_before(cell)];
      if (windings[cell] != 0) inside |= std::uint64_t{1} << cell;
    }
    return inside;
  }

  /// Never zero for a higher plane.
  VOXHOOD_HD static std::uint64_t key_of(std::uint32_t slot, bool enters, std::uint32_t plane) {
    return std::uint64_t{slot} << 6 | plane << 1 | (enters ? 1 : 0);
  }

  /// Null if the table of planes is full.
  [[nodiscard]] VOXHOOD_HD std::uint64_t* claim(std::uint32_t slot, bool enters, std::uint32_t plane) const {
    const auto [claimed, is_new] = planes_.claim(key_of(slot, enters, plane));
    if (is_new) {
      atomic_max(bricks_[slot].highest_plane, plane);
      atomic_add(*least_capacity_, 2U);  // That keeps the table half empty.
    }
    return claimed != nullptr ? &claimed->bits : nullptr;
  }

  [[nodiscard]] VOXHOOD_HD std::uint64_t bits_of(std::uint32_t slot, bool enters, std::uint32_t plane) const {
    if (plane == 0) return bricks_[slot].lowest_planes[enters ? 1 : 0];
    const HigherPlane* const found = planes_.find(key_of(slot, enters, plane));
    return found != nullptr ? found->bits : 0;
  }

  BrickWinding* bricks_;
  SpillingSet<HigherPlane> planes_;
  std::uint32_t* least_capacity_;
};

}  // namespace voxhood::detail
