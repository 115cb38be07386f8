#pragma once

#include <optional>

#include "grid/grid_access.hpp"
#include "grid/host_table.hpp"
#include "grid/preconditions.hpp"

namespace voxhood::detail {

/// A grid for the writers to read: in host memory, and packed as a build leaves it.
class HostGrid {
 public:
  HostGrid(const Grid& grid, Stream stream) : original_(&grid) {
    require_not_overflowed(grid, stream);
    if (grid.backend() != Backend::cpu) copy_ = grid.copy_to(default_memory(Backend::cpu), stream);
    sharers_ = list_sharers(this->grid());
    if (header().is_edited != 0) copy_ = repacked_on_host(this->grid());
  }

  [[nodiscard]] const Grid& grid() const { return copy_ ? *copy_ : *original_; }
  [[nodiscard]] const TableHeader& header() const { return *GridAccess::header(grid()); }
  [[nodiscard]] BrickTable table() const { return BrickTable(&header()); }
  [[nodiscard]] std::span<const ListedSharer> sharers() const { return sharers_; }

 private:
  const Grid* original_;
  std::optional<Grid> copy_;
  std::vector<ListedSharer> sharers_;
};

}  // namespace voxhood::detail
