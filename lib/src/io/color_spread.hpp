#pragma once

#include <functional>
#include <queue>
#include <span>
#include <unordered_map>
#include <vector>

#include "voxhood/detail/table/brick_table.hpp"

namespace voxhood::detail {

/// Spreads a grid's colours to the voxels that have none, by Dijkstra's method over bricks and full cells. A
/// colour passes only between set voxels that share a face, so it never crosses a gap to another solid. Time
/// and memory follow the table, not the volume. What no colour reaches keeps the zero colour.
class ColorSpread {
 public:
  ColorSpread(const BrickTable& table, std::span<const Color> colors);

  [[nodiscard]] Color of_index(std::uint32_t index) const { return colors_[index]; }

  /// The brick must lie in a full cell.
  [[nodiscard]] Color of_full_brick(BrickKey key) const;

 private:
  /// How many voxels a colour has come, and the brick that it has reached.
  using Arrival = std::pair<std::uint64_t, Order>;

  [[nodiscard]] BrickKey largest_full_brick_around(BrickKey key) const;
  [[nodiscard]] std::uint64_t colored_cells(const IndexedBrick& brick) const;

  void spread_within(const IndexedBrick& brick);
  void pass_on(BrickKey key, std::uint64_t distance);

  template <class ColorBehind>
  void enter(BrickKey key, int direction, std::uint64_t distance, ColorBehind color_behind);

  BrickTable table_;
  std::vector<Color> colors_;
  std::unordered_map<Order, Color> full_colors_;
  std::priority_queue<Arrival, std::vector<Arrival>, std::greater<>> arrivals_;
  std::vector<BrickKey> entering_;
};

}  // namespace voxhood::detail
