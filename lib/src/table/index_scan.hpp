// Writes a finished table's index: a prefix sum of its slots' voxels.
#pragma once

#include <cstddef>
#include <span>

#include "table/table_limits.hpp"
#include "voxhood/detail/exec/context.hpp"

namespace voxhood::detail {

std::size_t index_scan_bytes(const Context& context, const TableLimits& limits);

/// `scratch` needs index_scan_bytes.
void write_index(const Context& context, TableHeader* header, const TableLimits& limits,
                 std::span<std::byte> scratch);

}  // namespace voxhood::detail
