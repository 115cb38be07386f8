// A grid's levels as a query sees them through its filter.
#pragma once

#include <cstdint>

#include "voxhood/detail/collision/vec.hpp"
#include "voxhood/grid_view.hpp"
#include "voxhood/hit.hpp"
#include "voxhood/shapes.hpp"

namespace voxhood::detail {

/// The cell of some level that starts at `low`.
struct Cube {
  Int3 low;
  std::uint32_t level;

  [[nodiscard]] VOXHOOD_HD Aabb box() const {
    const Vec corner = corner_of(low);
    return {corner, corner + Vec::all(1 << 2 * level)};
  }
};

struct Node {
  std::uint64_t cells;
  bool is_full;  ///< If so, all bricks below it are full too, and the table stores none of them.
};

/// The key may be any brick in range. The table must not be empty.
VOXHOOD_HD inline Node node_in(const BrickTable& table, BrickKey key) {
  const std::uint64_t cells = table.mask_of(key.order());
  const bool is_full = cells == 0 && table.lies_in_full_cell(key);
  return {is_full ? kAllCells : cells, is_full};
}

class VoxelTree {
 public:
  VOXHOOD_HD VoxelTree(const GridView& view, const InstanceFilter& filter)
      : table_(view.header_),
        space_(view.space()),
        instance_ids_(view.attributes().instance_ids),
        sharers_(view.sharers_),
        filter_(filter) {}

  [[nodiscard]] VOXHOOD_HD const BrickTable& table() const { return table_; }
  [[nodiscard]] VOXHOOD_HD const GridSpace& space() const { return space_; }
  [[nodiscard]] VOXHOOD_HD bool is_filtered() const { return !filter_.passes_all(); }
  [[nodiscard]] VOXHOOD_HD bool is_empty() const {
    return table_.slot_count() == 0 || (is_filtered() && instance_ids_ == nullptr);
  }
  [[nodiscard]] VOXHOOD_HD Aabb bounds() const {
    return {corner_of(table_.lowest_voxel()), corner_of(table_.highest_voxel()) + Vec::all(1)};
  }

  /// Zero for a brick that the table does not hold. Without a filter, such a brick may be full.
  [[nodiscard]] VOXHOOD_HD std::uint64_t stored_cells(BrickKey key) const {
    return is_filtered() ? filtered(key) : table_.mask_of(key.order());
  }

  /// A brick whose bit is set in its parent.
  [[nodiscard]] VOXHOOD_HD Node child(BrickKey key) const {
    if (is_filtered()) return {filtered(key), false};
    const std::uint64_t cells = table_.mask_of(key.order());
    return {cells != 0 ? cells : kAllCells, cells == 0};
  }

  /// Any brick.
  [[nodiscard]] VOXHOOD_HD Node node(BrickKey key) const {
    if (is_filtered()) return {filtered(key), false};
    return node_in(table_, key);
  }

  /// Whether the voxel that holds a point is set.
  [[nodiscard]] VOXHOOD_HD bool contains(const Vec& point) const {
    if (smallest(point - bounds().low) < 0 || largest(point - bounds().high) >= 0) return false;
    return contains(bounds().voxel_near(point));
  }

  [[nodiscard]] VOXHOOD_HD bool contains(Int3 voxel) const {
    if (!is_filtered()) return table_.contains(voxel);
    const std::uint32_t index = table_.index_of(voxel);
    return index != kNoIndex && (passes(instance_ids_[index]) ||
                                 has_cell(shared_cells(BrickKey::of_voxel(voxel)), cell_index(voxel)));
  }

  /// Converts a hit from voxel space to world space.
  [[nodiscard]] VOXHOOD_HD Hit hit(double distance, const Vec& point, const Vec& normal, Int3 voxel,
                                   bool started_inside) const {
    return {distance * space().voxel_size,
            to_world(space(), point),
            narrowed(normal),
            voxel,
            table_.index_of(voxel),
            true,
            started_inside};
  }

 private:
  [[nodiscard]] VOXHOOD_HD bool passes(std::uint32_t id) const { return id != kNoId && filter_.passes(id); }

  [[nodiscard]] VOXHOOD_HD std::uint64_t filtered(BrickKey key) const {
    const IndexedBrick brick = table_.indexed(key);
    std::uint64_t cells = brick.mask;
    const std::uint32_t* id = instance_ids_ + brick.first_index;
    for (std::uint64_t left = key.level == 0 ? cells : 0; left != 0; left &= left - 1, ++id) {
      if (!passes(*id)) cells ^= left & ~(left - 1);
    }
    return cells == brick.mask ? cells : cells | shared_cells(key);
  }

  [[nodiscard]] VOXHOOD_HD std::uint64_t shared_cells(BrickKey key) const {
    std::uint64_t cells = 0;
    for_each_sharer(sharers_, key.order(),
                    [&, this](const Sharer& sharer) { cells |= passes(sharer.id()) ? sharer.cells : 0; });
    return cells;
  }

  BrickTable table_;
  GridSpace space_;
  const std::uint32_t* instance_ids_;
  const Sharers* sharers_;
  InstanceFilter filter_;
};

/// For queries in single precision. The others would only have more to copy to their stacks.
class FloatTree : public VoxelTree {
 public:
  VOXHOOD_HD FloatTree(const GridView& view, const InstanceFilter& filter)
      : VoxelTree(view, filter), float_space_(view.space_) {}

  [[nodiscard]] VOXHOOD_HD const FloatSpace& float_space() const { return float_space_; }

 private:
  FloatSpace float_space_;
};

/// The lowest level whose bricks are as long as a range of this many voxels.
VOXHOOD_HD inline std::uint32_t level_spanning(std::int32_t voxels) {
  return highest_bit(static_cast<std::uint32_t>(larger(voxels, 2) - 1)) / 2;
}

VOXHOOD_HD inline std::int32_t longest_side(Int3 low, Int3 high) {
  return larger(high.x - low.x, larger(high.y - low.y, high.z - low.z)) + 1;
}

}  // namespace voxhood::detail
