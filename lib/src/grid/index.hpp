#pragma once

#include <cstdint>
#include <span>

#include "grid/lookup_batch.hpp"
#include "voxhood/grid.hpp"

namespace voxhood::detail {

void index_async(const Grid& grid, const Locations& queries, std::span<std::uint32_t> indices, Stream stream);

}  // namespace voxhood::detail
