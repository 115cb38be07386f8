#pragma once

#include "grid/lookup_batch.hpp"
#include "voxhood/detail/table/brick_table.hpp"

namespace voxhood::detail {

/// A batch of lookups in a grid.
struct ContainsJob : LookupBatch<std::uint8_t> {
  const TableHeader* table;
};

}  // namespace voxhood::detail
