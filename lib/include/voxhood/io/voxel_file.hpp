#pragma once

#include <filesystem>

#include "voxhood/grid.hpp"

namespace voxhood::io {

/// Writes a grid in the format of the path's extension. That is .csv: the header `x,y,z`, then a row for each
/// voxel in ascending order. Waits for the stream. If it throws, any file at the path is as it was.
void write_voxels(const Grid& grid, const std::filesystem::path& path, Stream stream = nullptr);

}  // namespace voxhood::io
