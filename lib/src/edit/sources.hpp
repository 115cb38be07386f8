// A source is a set of voxels that can be asked about any brick, from the root down:
//   look(key)       a Node. At level 0 its cells are exact; above, they may name more than hold voxels. It is
//                   full only if no table has a brick there whose attributes could be lost.
//   origin(voxel)   where a voxel's elements of the layers are
//   cells_among(key, wanted)   only for a brush: look(key).cells & wanted
#pragma once

#include <cstdint>

#include "grid/grid_access.hpp"
#include "layers/columns.hpp"
#include "voxhood/detail/collision/voxel_tree.hpp"
#include "voxhood/detail/table/faces.hpp"

namespace voxhood::detail {

/// Without a header it is empty.
struct GridSource {
  const TableHeader* header = nullptr;
  const BuildStatus* status = nullptr;

  static GridSource of(const Grid& grid) { return {GridAccess::header(grid), GridAccess::status(grid)}; }

  /// Any key is allowed.
  [[nodiscard]] VOXHOOD_HD Node look(BrickKey key) const {
    if (header == nullptr || !key.is_in_range()) return {};
    const BrickTable table(header);
    if (table.slot_count() == 0) return {};
    return node_in(table, key);
  }

  [[nodiscard]] VOXHOOD_HD Origin origin(Int3 voxel) const {
    return {header == nullptr ? kNoIndex : BrickTable(header).index_of(voxel)};
  }

  [[nodiscard]] VOXHOOD_HD bool has_overflowed() const { return status != nullptr && status->overflowed; }
};

/// A grid as a brush. With a skin, a brick counts as full only if its neighbours are full too, so that the
/// entire surface gets attributes.
struct BrushSource {
  GridSource a;
  bool has_skin;

  [[nodiscard]] VOXHOOD_HD Node look(BrickKey key) const {
    Node node = a.look(key);
    for (int face = 0; has_skin && node.is_full && face < kFaces; ++face) {
      node.is_full = a.look(brick_beyond(key, face)).is_full;
    }
    return node;
  }

  [[nodiscard]] VOXHOOD_HD std::uint64_t cells_among(BrickKey key, std::uint64_t wanted) const {
    return a.look(key).cells & wanted;
  }
};

struct CombinedSource {
  enum class Rule : std::uint8_t { either, both, only_first };

  GridSource a;
  GridSource b;
  Rule rule;

  [[nodiscard]] VOXHOOD_HD Node look(BrickKey key) const {
    const Node first = a.look(key);
    if (first.cells == 0 && rule != Rule::either) return {};
    const Node second = b.look(key);
    if (rule == Rule::both) return {first.cells & second.cells, first.is_full && second.is_full};
    if (rule == Rule::either) {
      const auto is_uniform = [](const Node& node) { return node.is_full || node.cells == 0; };
      return {first.cells | second.cells,
              (first.is_full || second.is_full) && is_uniform(first) && is_uniform(second)};
    }
    const bool is_exact = key.level == 0 || second.is_full;
    return {is_exact ? first.cells & ~second.cells : first.cells, first.is_full && second.cells == 0};
  }

  [[nodiscard]] VOXHOOD_HD Origin origin(Int3 voxel) const {
    const Origin first = a.origin(voxel);
    return first.index != kNoIndex ? first : Origin{b.origin(voxel).index, /*is_second=*/true};
  }
};

struct SelectedSource {
  GridSource a;
  const std::uint8_t* flags;
  std::size_t flag_count;
  bool keeps_interior;

  [[nodiscard]] VOXHOOD_HD Node look(BrickKey key) const {
    const Node node = a.look(key);
    if (node.is_full) return keeps_interior ? node : Node{};
    if (key.level > 0 || node.cells == 0) return node;
    std::uint32_t index = BrickTable(a.header).indexed(key).first_index;
    std::uint64_t kept = 0;
    for_each_cell(node.cells, [&](std::uint32_t cell) {
      if (index < flag_count && flags[index] != 0) kept |= std::uint64_t{1} << cell;
      ++index;
    });
    return {kept, false};
  }

  [[nodiscard]] VOXHOOD_HD Origin origin(Int3 voxel) const { return a.origin(voxel); }
};

}  // namespace voxhood::detail
