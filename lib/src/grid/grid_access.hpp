#pragma once

#include "table/table_room.hpp"
#include "voxhood/grid.hpp"

namespace voxhood::detail {

/// The library's own way into a grid.
struct GridAccess {
  static const Allocation& table(const Grid& grid) { return grid.table_; }
  static const TableHeader* header(const Grid& grid) { return grid.header(); }
  static TableHeader* header(Grid& grid) { return grid.table_.data<TableHeader>(); }
  static BuildStatus* status(Grid& grid) { return grid.status_.data(); }
  static TableRoom room(const Grid& grid) { return {grid.capacity_, grid.load_factor_}; }

  /// Waits for the stream.
  static TableHeader read_header(const Grid& grid, Stream stream) {
    TableHeader header;
    grid.table_.read(&header, sizeof header, stream);
    return header;
  }
};

}  // namespace voxhood::detail
