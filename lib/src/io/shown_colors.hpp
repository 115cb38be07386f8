#pragma once

#include <optional>

#include "io/color_spread.hpp"
#include "io/host_grid.hpp"

namespace voxhood::detail {

/// The colours that a file shows: a voxel's own, or else that of a near voxel of its piece, or else light
/// grey.
class ShownColors {
 public:
  explicit ShownColors(const HostGrid& grid)
      : table_(grid.table()),
        stored_(grid.grid().channels().colors ? GridAccess::channels(grid.grid()).colors : nullptr),
        count_(grid.header().indexed_voxels) {}

  /// The voxel must be set. All voxels of a full cell have one colour. It is quickest brick by brick.
  Color of(Int3 voxel) {
    if (stored_ == nullptr) return kGrey;
    const BrickKey key = BrickKey::of_voxel(voxel);
    if (key.order() != last_order_) {
      last_order_ = key.order();
      last_brick_ = table_.indexed(key);
      if (last_brick_.mask == 0) last_full_color_ = spread().of_full_brick(key);
    }
    if (last_brick_.mask == 0) return or_grey(last_full_color_);
    const std::uint32_t index = last_brick_.index_of(cell_index(voxel));
    return stored_[index] != Color{} ? stored_[index] : or_grey(spread().of_index(index));
  }

 private:
  static constexpr Color kGrey{200, 200, 200, 255};

  static Color or_grey(Color color) { return color == Color{} ? kGrey : color; }

  /// The faces of an uncut solid never need it.
  const ColorSpread& spread() {
    if (!spread_) spread_.emplace(table_, std::span(stored_, count_));
    return *spread_;
  }

  BrickTable table_;
  const Color* stored_;
  std::size_t count_;
  std::optional<ColorSpread> spread_;
  Order last_order_ = kEmptyOrder;
  IndexedBrick last_brick_{};
  Color last_full_color_;
};

}  // namespace voxhood::detail
