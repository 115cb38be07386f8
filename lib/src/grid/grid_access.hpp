#pragma once

#include <span>

#include "grid/sharer_list.hpp"
#include "layers/channels.hpp"
#include "layers/transfer.hpp"
#include "table/table_limits.hpp"
#include "voxhood/grid.hpp"

namespace voxhood::detail {

/// The library's access to a grid's private members.
struct GridAccess {
  static void check_not_moved(const Grid& grid) { grid.check_not_moved(); }

  /// These two throw if the grid has been moved from.
  static const TableHeader* header(const Grid& grid) { return grid.header(); }
  static const Place& place(const Grid& grid) {
    grid.check_not_moved();
    return grid.place_;
  }

  static const Allocation& table(const Grid& grid) { return grid.table_; }
  static TableHeader* header(Grid& grid) { return grid.table_.data<TableHeader>(); }
  static BuildStatus* status(Grid& grid) { return grid.status_.data(); }
  static const BuildStatus* status(const Grid& grid) { return grid.status_.data(); }
  static GridSettings settings(const Grid& grid) {
    return {grid.space_,        grid.mode_,         grid.channels_, grid.load_factor_, grid.capacity_,
            Backend::automatic, grid.place_.memory, grid.coloring_, grid.cuts_out_};
  }
  static TableLimits limits(const Grid& grid) {
    return {grid.capacity_, grid.channels_.index, grid.load_factor_, 0, grid.has_blocks_};
  }
  static SizedTable sized_table(const Grid& grid) { return {header(grid), limits(grid)}; }

  /// An empty grid whose layers have 64 elements for each brick of capacity.
  static Grid with_blocks(const GridSettings& settings, Stream stream) {
    return {settings, /*has_blocks=*/true, stream};
  }

  /// Makes a scratch grid stand for one with other settings, without allocating. The capacity must not exceed
  /// the one that it was made with.
  static void reuse(Grid& grid, const GridSpace& space, Mode mode, std::uint32_t capacity) {
    grid.space_ = space;
    grid.mode_ = mode;
    grid.capacity_ = capacity;
  }

  static std::span<const Layer> layers(const Grid& grid) { return grid.layers_; }
  static ChannelArrays channels(const Grid& grid) { return channel_arrays_of(grid.layers_); }

  /// Null unless the grid keeps instance ids.
  static Sharers* sharers(const Grid& grid) { return grid.sharers_.data<Sharers>(); }

  /// Null unless a layer is kept across builds.
  static TableHeader* previous_header(const Grid& grid) { return grid.previous_table_.data<TableHeader>(); }

  /// Allocates a layer, and leaves its elements uninitialised. The grid must keep an index. If it throws, the
  /// grid is as it was.
  static const Layer& append_layer(const Context& context, Grid& grid, const LayerInfo& info);

  /// Gives a channel that the grid keeps a name of its own.
  static void rename_channel(Grid& grid, Channel channel, std::string_view name);

  /// The arrays that a query may read. Part 0 is the table, and the layers follow.
  static std::size_t part_count(const Grid& grid) { return 1 + grid.layers_.size(); }

  template <class AnyGrid>
  static auto& part(AnyGrid& grid, std::size_t number) {
    return number == 0 ? grid.table_ : grid.layers_.at(number - 1).elements;
  }

  /// How much of a part is in use.
  static std::size_t used_bytes(const Grid& grid, const TableHeader& header, std::size_t part) {
    return part == 0 ? table_bytes(header)
                     : header.indexed_voxels * grid.layers_.at(part - 1).info.type.bytes();
  }

  /// Adds the rest of `model`'s layers to a grid that has the same channels. Their elements are
  /// uninitialised.
  static void add_layers_like(const Grid& model, Grid& grid, Stream stream);

  /// An empty grid on the current device, with another's layers. The settings must have its channels.
  static Grid empty_like(const Grid& grid, const GridSettings& settings, Stream stream);

  /// The table, the layers and the status, into a grid with the same layers and enough capacity. Waits for
  /// the stream.
  static void copy_contents(const Grid& from, Grid& to, Stream stream);

  static std::size_t reserved_bytes(const Grid& grid) {
    std::size_t bytes = grid.table_.bytes() + grid.previous_table_.bytes() + grid.sharers_.bytes();
    for (const Layer& layer : grid.layers_) bytes += layer.elements.bytes() + layer.previous.bytes();
    return bytes;
  }

  /// Waits for the stream.
  static TableHeader read_header(const Grid& grid, Stream stream) {
    TableHeader copy;
    context_of(grid, stream).copy_and_wait(&copy, header(grid), sizeof copy);
    return copy;
  }
};

}  // namespace voxhood::detail
