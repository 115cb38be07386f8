// Stores a grid's voxels in any baseline table, and answers the same lookups as the grid.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <variant>
#include <vector>

#include "voxhood/baselines/table.hpp"
#include "voxhood/grid.hpp"
#include "voxhood/spans.hpp"

namespace voxhood::baselines {

/// What one entry holds.
enum class Cells : std::uint8_t {
  voxels,  ///< As in the papers. The value is the voxel's number.
  bricks,  ///< As in a Grid: 4x4x4 voxels, and the value is their mask.
};

/// Answers as a GridView does. With 64-bit values the cells are bricks. Its data members are private.
template <class TableView>
struct VoxelTableView {
  TableView table;
  Method method;
  Int3 first_voxel;  ///< The lowest voxel of cell (0, 0, 0).
  GridSpace space;

  [[nodiscard]] VOXHOOD_HD bool contains_voxel(Int3 voxel) const {
    constexpr bool kHoldsBricks = sizeof(table.find(0).value) == 8;
    const auto cell = [](std::int32_t coordinate, std::int32_t first) {
      return (static_cast<std::uint32_t>(coordinate) - static_cast<std::uint32_t>(first)) >>
             (kHoldsBricks ? 2 : 0);
    };
    const std::uint32_t x = cell(voxel.x, first_voxel.x);
    const std::uint32_t y = cell(voxel.y, first_voxel.y);
    const std::uint32_t z = cell(voxel.z, first_voxel.z);
    if (x >= kCellLimit.x || y >= kCellLimit.y || z >= kCellLimit.z) return false;
    const auto entry =
        table.find(key_for(method, {static_cast<int>(x), static_cast<int>(y), static_cast<int>(z)}));
    if constexpr (kHoldsBricks) return (entry.value >> detail::cell_index(voxel) & 1) != 0;
    return entry.found;
  }

  [[nodiscard]] VOXHOOD_HD bool contains_point(Double3 point) const {
    return contains_voxel(space.voxel_at(point));
  }
};

/// A copy of a grid's voxels, which later builds of the grid do not change. Move-only.
class VoxelTable {
 public:
  /// Waits for the stream. Throws if the grid's bounds span more cells than kCellLimit.
  VoxelTable(const Grid& grid, Cells cells, const TableSettings& settings, Stream stream = nullptr);

  [[nodiscard]] const GridSpace& space() const { return space_; }
  [[nodiscard]] MemoryResource& memory() const;
  [[nodiscard]] std::size_t bytes() const;

  /// How long the table took to build, not counting the listing of its cells.
  [[nodiscard]] double build_seconds() const { return build_seconds_; }

  /// Calls `use` with the VoxelTableView of whichever table this is.
  template <class Use>
  void with_view(Use use) const {
    const auto use_table = [&, this](const auto& table) {
      std::visit(
          [&, this]<class View>(const View& view) {
            use(VoxelTableView<View>{view, table.method(), first_voxel_, space_});
          },
          table.view());
    };
    std::visit(use_table, table_);
  }

 private:
  friend detail::Context context_of(const VoxelTable& voxels, Stream stream) {
    return std::visit([&](const auto& table) { return context_of(table, stream); }, voxels.table_);
  }

  GridSpace space_;
  Int3 first_voxel_;
  double build_seconds_ = 0;
  std::variant<Table<std::uint32_t>, Table<std::uint64_t>> table_;
};

/// A host copy for voxhood.glsl, to upload to a storage buffer. Throws unless the table is a perfect hash or
/// linear probing. Waits for the stream.
std::vector<std::uint32_t> glsl_block(const VoxelTable& table, Stream stream = nullptr);

/// The same batch queries as on a Grid; see voxhood/queries.hpp.
void contains_voxels_async(const VoxelTable& table, VoxelSpan voxels, std::span<std::uint8_t> answers,
                           Stream stream = nullptr);
void contains_points_async(const VoxelTable& table, PointSpan points, std::span<std::uint8_t> answers,
                           Stream stream = nullptr);

}  // namespace voxhood::baselines
