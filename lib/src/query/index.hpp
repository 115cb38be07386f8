#pragma once

#include <cstdint>
#include <span>

#include "query/lookup_batch.hpp"
#include "voxhood/grid.hpp"

namespace voxhood::detail {

/// Throws unless the grid keeps an index.
void require_index(const Grid& grid);

void index_async(const Grid& grid, const Locations& queries, std::span<std::uint32_t> indices, Stream stream);

}  // namespace voxhood::detail
