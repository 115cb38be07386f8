#pragma once

#include "query/lookup_batch.hpp"
#include "voxhood/detail/brick_table.hpp"

namespace voxhood::detail {

/// A batch of lookups in a grid.
struct ContainsJob : LookupBatch<std::uint8_t> {
  const TableHeader* table;
};

}  // namespace voxhood::detail
