// A dense copy of one coarse level of a grid, small enough for the L1 cache. A batch of lookups tests it
// first, so most lookups in empty space never read the table.
#pragma once

#include <cstdint>

#include "voxhood/detail/table/brick_table.hpp"

namespace voxhood::detail {

class CoarseMask {
 public:
  /// Eight along each axis. Their coordinates wrap around.
  static constexpr std::uint32_t kBricks = 512;
  static constexpr std::uint32_t kWords = 2 * kBricks;

  /// `words` is the mask's storage. The mask copies the lowest level above 0 at which the bounds span at most
  /// eight bricks.
  VOXHOOD_HD CoarseMask(const BrickTable& table, std::uint32_t* words) : words_(words) {
    const Int3 low = table.lowest_voxel();
    const Int3 high = table.highest_voxel();
    const std::int32_t extent = larger(high.x - low.x, larger(high.y - low.y, high.z - low.z));
    level_ = highest_bit(static_cast<std::uint32_t>(larger(extent / 7, 4))) / 2;
  }

  [[nodiscard]] const std::uint32_t* words() const { return words_; }
  [[nodiscard]] std::uint32_t level() const { return level_; }

  /// Must have run for each brick below kBricks.
  VOXHOOD_HD void fill(const BrickTable& table, std::uint32_t brick) const {
    const BrickKey low = key_of(table.lowest_voxel());
    const BrickKey high = key_of(table.highest_voxel());
    const BrickKey key{low.x + brick % 8, low.y + brick / 8 % 8, low.z + brick / 64, level_};
    if (table.slot_count() == 0 || key.x > high.x || key.y > high.y || key.z > high.z) return;
    const std::uint64_t cells = table.cells_of(key);
    words_[first_word(key)] = static_cast<std::uint32_t>(cells);
    words_[first_word(key) + 1] = static_cast<std::uint32_t>(cells >> 32);
  }

  /// False only if the grid has nothing in the voxel's brick. Outside the bounds it may be either.
  [[nodiscard]] VOXHOOD_HD bool may_contain(Int3 voxel) const {
    const std::uint32_t x = cell_at(voxel.x);
    const std::uint32_t y = cell_at(voxel.y);
    const std::uint32_t z = cell_at(voxel.z);
    return (words_[first_word(key_of(voxel)) | (z >> 1 & 1)] >> cell_index(x, y, z & 1) & 1) != 0;
  }

 private:
  [[nodiscard]] VOXHOOD_HD std::uint32_t cell_at(std::int32_t coordinate) const {
    return (static_cast<std::uint32_t>(coordinate) + kCoordinateLimit) >> 2 * level_;
  }

  [[nodiscard]] VOXHOOD_HD BrickKey key_of(Int3 voxel) const {
    return {cell_at(voxel.x) >> 2, cell_at(voxel.y) >> 2, cell_at(voxel.z) >> 2, level_};
  }

  VOXHOOD_HD static std::uint32_t first_word(BrickKey key) {
    return (key.x & 7) << 1 | (key.y & 7) << 4 | (key.z & 7) << 7;
  }

  std::uint32_t* words_;
  std::uint32_t level_ = 0;
};

}  // namespace voxhood::detail
