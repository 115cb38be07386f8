// A carve's brush that also finds the voxels which it lays bare, for reveal.hpp. For portable sources.
#pragma once

#include <cstdint>

#include "edit/morphology.hpp"
#include "edit/walk.hpp"

namespace voxhood::detail {

/// A grid's colours and instance ids. Either may be null.
struct MaterialArrays {
  std::uint32_t* instance_ids;
  Color* colors;

  [[nodiscard]] VOXHOOD_HD VoxelMaterial at(std::uint32_t index) const {
    return {instance_ids != nullptr ? instance_ids[index] : kNoId,
            colors != nullptr ? colors[index] : Color{}};
  }

  VOXHOOD_HD void put(std::uint32_t index, const VoxelMaterial& material) const {
    if (instance_ids != nullptr) instance_ids[index] = material.instance_id;
    if (colors != nullptr) colors[index] = material.color;
  }

  /// Those of some cells of a level-0 brick that have a material.
  [[nodiscard]] VOXHOOD_HD std::uint64_t found_in(IndexedBrick brick, std::uint64_t cells) const {
    std::uint64_t found = 0;
    for_each_cell(cells & brick.mask, [&](std::uint32_t cell) {
      if (at(brick.index_of(cell)).exists()) found |= std::uint64_t{1} << cell;
    });
    return found;
  }
};

template <class Source>
struct BaringSource {
  Source brush;
  GridSource old;
  MaterialArrays materials;
  BareList list;

  [[nodiscard]] VOXHOOD_HD Node look(BrickKey key) const { return brush.look(key); }

  /// Those of a brick's remaining cells that touch a carved one. Above level 0 it may name more. At level 0
  /// it leaves out the voxels that have a material, and lists the others.
  [[nodiscard]] VOXHOOD_HD std::uint64_t lay_bare(BrickKey key, const Node& was,
                                                  std::uint64_t remaining) const {
    const std::uint64_t bare =
        remaining & spread_over_corners([&](std::uint32_t x, std::uint32_t y, std::uint32_t z) {
          return carved_in({key.x + x - 1, key.y + y - 1, key.z + z - 1, key.level},
                           facing<0>(x) & facing<1>(y) & facing<2>(z));
        });
    if (key.level > 0 || bare == 0) return bare;

    const std::uint64_t known =
        was.is_full ? 0 : materials.found_in(BrickTable(old.header).indexed(key), kAllCells);
    const std::uint64_t blank = bare & ~known;
    if (blank == 0) return 0;
    if (const std::uint32_t place = take_number(*list.count); place < list.capacity) {
      list.bricks[place].order = key.order();
      list.bricks[place].blank = blank;
      list.bricks[place].stops = known | ~was.cells;
    }
    return blank;
  }

 private:
  /// The cells that can touch a brick, of the one before (0), at (1) or after it (2).
  template <int Axis>
  VOXHOOD_HD static std::uint64_t facing(std::uint32_t place) {
    return cells_between<Axis>(place == 0 ? 3 : 0, place == 2 ? 0 : 3);
  }

  /// Any key is allowed.
  [[nodiscard]] VOXHOOD_HD std::uint64_t carved_in(BrickKey key, std::uint64_t wanted) const {
    const std::uint64_t covered = key.is_in_range() ? brush.cells_among(key, wanted) : 0;
    return covered != 0 ? covered & old.look(key).cells : 0;
  }
};

}  // namespace voxhood::detail
