#pragma once

#include "grid/channel_arrays.hpp"
#include "table/table_room.hpp"
#include "voxhood/grid.hpp"

namespace voxhood::detail {

/// The library's own way into a grid.
struct GridAccess {
  static const Allocation& table(const Grid& grid) { return grid.table_; }
  static const TableHeader* header(const Grid& grid) { return grid.header(); }
  static TableHeader* header(Grid& grid) { return grid.table_.data<TableHeader>(); }
  static BuildStatus* status(Grid& grid) { return grid.status_.data(); }
  static const BuildStatus* status(const Grid& grid) { return grid.status_.data(); }
  static GridSettings settings(const Grid& grid) {
    return {grid.space_,    grid.mode_,         grid.channels_, grid.load_factor_,
            grid.capacity_, Backend::automatic, grid.memory_};
  }
  static TableRoom room(const Grid& grid) {
    return {grid.capacity_, grid.channels_.index, grid.load_factor_};
  }

  static ChannelArrays channels(const Grid& grid) {
    const auto& [voxels, instance_ids, triangle_ids, normals, colors] = grid.attributes_;
    return {voxels.data<Int3>(), instance_ids.data<std::uint32_t>(), triangle_ids.data<std::uint32_t>(),
            normals.data<Float3>(), colors.data<Color>()};
  }

  /// Part 0 is the table, and the channels follow in the order of AttributeArrays.
  template <class AnyGrid>
  static auto& part(AnyGrid& grid, std::size_t number) {
    return number == 0 ? grid.table_ : grid.attributes_.at(number - 1);
  }

  /// How much of a part the last build filled.
  static std::size_t used_bytes(const Grid& grid, const TableHeader& header, std::size_t part);

  /// The table, the channels and the status, into a grid with the same channels and enough room. Waits for
  /// the stream.
  static void copy_contents(const Grid& from, Grid& to, Stream stream);

  static std::size_t reserved_bytes(const Grid& grid) {
    std::size_t bytes = grid.table_.bytes();
    for (const Allocation& channel : grid.attributes_) bytes += channel.bytes();
    return bytes;
  }

  /// Waits for the stream.
  static TableHeader read_header(const Grid& grid, Stream stream) {
    TableHeader header;
    grid.table_.read(&header, sizeof header, stream);
    return header;
  }
};

}  // namespace voxhood::detail
