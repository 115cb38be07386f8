// A shared grid's or field's ranges, as GL takes them.
#pragma once

#include <cstdint>

#include "interop/resident_grid.hpp"
#include "voxhood/gl/shared_grid.hpp"

namespace voxhood::detail {

gl::BufferRange gl_range(const GridBuffer& buffer, const ByteRange& range);
gl::BufferRange gl_range(const GridBuffer& buffer, gl::Part part);

void bind_range(const Resident& resident, std::uint32_t binding, const gl::BufferRange& range);

}  // namespace voxhood::detail
